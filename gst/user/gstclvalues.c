/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclvalues.h"

#include <float.h>
#include <math.h>

#include "os/gstclerror.h"

/* A double holds every whole number up to this. */
#define MAX_EXACT 9007199254740992.0

typedef struct
{
  gdouble real;
  gboolean whole; /* and the next two are exact */
  gboolean negative;
  guint64 magnitude;
} Number;

static Number
from_unsigned (guint64 value)
{
  return (Number){ (gdouble) value, TRUE, FALSE, value };
}

static Number
from_signed (gint64 value)
{
  return (Number){ (gdouble) value, TRUE, value < 0,
    value < 0 ? -(guint64) value : (guint64) value };
}

static Number
from_real (gdouble value)
{
  if (fabs (value) <= MAX_EXACT && value == floor (value) &&
      !(value == 0 && signbit (value)))
    return from_signed ((gint64) value);
  return (Number){ .real = value, .whole = value == 0 };
}

/* What GStreamer leaves as a string: C's suffixes, and anything quoted. */
static gboolean
parse_number (const gchar *text, Number *number)
{
  const gboolean negative = *text == '-';
  const gchar *digits = text + (negative || *text == '+');
  gchar *end;

  errno = 0;
  guint64 magnitude = g_ascii_strtoull (
      digits, &end, g_ascii_strncasecmp (digits, "0x", 2) == 0 ? 16 : 10);
  if (g_ascii_isdigit (*digits) && errno == 0 && !end[strspn (end, "uUlL")]) {
    *number = from_unsigned (magnitude);
    number->negative = negative && magnitude > 0;
    number->real *= negative ? -1 : 1;
    return TRUE;
  }

  gdouble real = g_ascii_strtod (text, &end);
  if (end == text)
    return FALSE;
  end += *end == 'f' || *end == 'F';
  if (*end == '/' && !strchr (end + 1, '/') && parse_number (end + 1, number) &&
      number->real != 0) {
    *number = from_real (real / number->real);
    return TRUE;
  }
  *number = from_real (real);
  return *end == '\0';
}

static gboolean
read_number (const GValue *value, const GstClParam *param, Number *number)
{
  g_auto (GValue) wide = G_VALUE_INIT;

  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value))) {
    case G_TYPE_INT:
      /* GStreamer parses 0xff00ff00 as a negative int. */
      if (param->scalar == GST_CL_SCALAR_UNSIGNED && param->scalar_size >= 4) {
        *number = from_unsigned ((guint32) g_value_get_int (value));
        return TRUE;
      }
      G_GNUC_FALLTHROUGH;
    case G_TYPE_CHAR:
    case G_TYPE_LONG:
    case G_TYPE_INT64:
    case G_TYPE_BOOLEAN:
      g_value_transform (value, g_value_init (&wide, G_TYPE_INT64));
      *number = from_signed (g_value_get_int64 (&wide));
      return TRUE;
    case G_TYPE_UCHAR:
    case G_TYPE_UINT:
    case G_TYPE_ULONG:
    case G_TYPE_UINT64:
      g_value_transform (value, g_value_init (&wide, G_TYPE_UINT64));
      *number = from_unsigned (g_value_get_uint64 (&wide));
      return TRUE;
    case G_TYPE_STRING:
      return g_value_get_string (value) &&
          parse_number (g_value_get_string (value), number);
    default:
      if (!G_VALUE_HOLDS_FLOAT (value) && !G_VALUE_HOLDS_DOUBLE (value) &&
          !GST_VALUE_HOLDS_FRACTION (value))
        return FALSE;
      g_value_transform (value, g_value_init (&wide, G_TYPE_DOUBLE));
      *number = from_real (g_value_get_double (&wide));
      return TRUE;
  }
}

static gboolean
append_integer (GByteArray *bytes, const Number *number,
    const GstClParam *param, GError **error)
{
  const gboolean is_signed = param->scalar == GST_CL_SCALAR_SIGNED;
  const guint64 most = G_MAXUINT64 >> (64 - 8 * param->scalar_size + is_signed);
  const guint64 least = is_signed ? most + 1 : 0;

  if (!number->whole && fabs (number->real) > MAX_EXACT &&
      param->scalar_size == 8)
    return GST_CL_REFUSE (error, ARGUMENT,
        "a number this large is exact only with its type, as in "
        "(guint64)0xff00ff00ff00ff00");
  if (!number->whole || number->magnitude > (number->negative ? least : most))
    return GST_CL_REFUSE (error, ARGUMENT,
        "%g is not a whole number from %s%" G_GUINT64_FORMAT
        " to %" G_GUINT64_FORMAT,
        number->real, is_signed ? "-" : "", least, most);

  const guint64 bits =
      number->negative ? -number->magnitude : number->magnitude;
  const gsize skip =
      G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof bits - param->scalar_size : 0;
  g_byte_array_append (
      bytes, (const guint8 *) &bits + skip, param->scalar_size);
  return TRUE;
}

static gboolean
append_scalar (GByteArray *bytes, const GValue *value, const GstClParam *param,
    GError **error)
{
  Number number;

  if (!read_number (value, param, &number)) {
    g_autofree gchar *text = gst_value_serialize (value);

    return GST_CL_REFUSE (error, ARGUMENT, "%.40s is not a number",
        text ? text : G_VALUE_TYPE_NAME (value));
  }

  if (param->scalar != GST_CL_SCALAR_FLOAT)
    return append_integer (bytes, &number, param, error);

  const gboolean single = param->scalar_size == sizeof (gfloat);
  if (single && isfinite (number.real) && fabs (number.real) > FLT_MAX)
    return GST_CL_REFUSE (
        error, ARGUMENT, "%g is too large for a float", number.real);

  const gfloat narrow = single ? (gfloat) number.real : 0;
  g_byte_array_append (bytes,
      single ? (const guint8 *) &narrow : (const guint8 *) &number.real,
      param->scalar_size);
  return TRUE;
}

/* Nested arrays count as one long one; a plain value as an array of one. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
static void
flatten (const GValue *value, GPtrArray *items)
{
  if (GST_VALUE_HOLDS_ARRAY (value)) {
    for (guint i = 0; i < gst_value_array_get_size (value); i++)
      flatten (gst_value_array_get_value (value, i), items);
  } else if (G_VALUE_HOLDS (value, g_value_array_get_type ())) {
    const GValueArray *array = g_value_get_boxed (value);

    for (guint i = 0; array && i < array->n_values; i++)
      flatten (&array->values[i], items);
  } else {
    g_ptr_array_add (items, (gpointer) value);
  }
}
G_GNUC_END_IGNORE_DEPRECATIONS

static gboolean
append_numbers (GByteArray *bytes, const GValue *value, const GstClParam *param,
    GError **error)
{
  static const guint8 padding[sizeof (gdouble)];
  g_autoptr (GPtrArray) items = g_ptr_array_new ();

  if (param->scalar == GST_CL_SCALAR_OTHER)
    return GST_CL_REFUSE (
        error, ARGUMENT, "a table of this type can be given only as GBytes");

  flatten (value, items);
  const gboolean plain = g_ptr_array_find (items, value, NULL);

  /* One number fills a whole vector, as in OpenCL C. */
  while (plain && items->len < param->lanes)
    g_ptr_array_add (items, (gpointer) value);

  if (param->is_pointer && plain)
    return GST_CL_REFUSE (
        error, ARGUMENT, "a table takes an array such as <1,2,3>, or GBytes");
  if (param->is_pointer ? items->len == 0 || items->len % param->lanes
                        : items->len != param->lanes)
    return GST_CL_REFUSE (error, ARGUMENT, "it takes %s%u number%s, not %u",
        param->is_pointer ? "one or more groups of " : "", param->lanes,
        param->lanes > 1 ? "s" : "", items->len);

  for (guint i = 0; i < items->len; i++) {
    if (!append_scalar (bytes, items->pdata[i], param, error))
      return FALSE;
    if (param->lanes == 3 && i % 3 == 2)
      g_byte_array_append (bytes, padding, param->scalar_size);
  }
  return TRUE;
}

static gboolean
check_table_size (GBytes *table, const GstClParam *param, GError **error)
{
  const gsize size = table ? g_bytes_get_size (table) : 0;

  if (size == 0)
    return GST_CL_REFUSE (error, ARGUMENT, "the table is empty");
  if (param->size && size % param->size)
    return GST_CL_REFUSE (error, ARGUMENT,
        "%" G_GSIZE_FORMAT " bytes are not a whole number of items of %u bytes",
        size, param->size);
  return TRUE;
}

GBytes *
gst_cl_value_to_bytes (
    const GValue *value, const GstClParam *param, GError **error)
{
  if (param->is_pointer && G_VALUE_HOLDS (value, G_TYPE_BYTES))
    return check_table_size (g_value_get_boxed (value), param, error)
        ? g_value_dup_boxed (value)
        : NULL;

  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  if (!append_numbers (bytes, value, param, error))
    return NULL;
  return g_byte_array_free_to_bytes (g_steal_pointer (&bytes));
}

gboolean
gst_cl_value_to_double (const GValue *value, gdouble *number)
{
  Number read = { 0 };
  const gboolean is_number = read_number (
      value, &(GstClParam){ .scalar = GST_CL_SCALAR_FLOAT }, &read);

  *number = read.real;
  return is_number;
}
