/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcube.h"

#include <math.h>
#include <string.h>

#include "os/gstclfile.h"

#define BLANKS " \t\v\f"

/* No real table comes near it, and it keeps every number a float. */
#define MAX_NUMBER 1e30

/* Resolve's video range, which is that of ten bits. */
#define VIDEO_BLACK (64 / 1023.0)
#define VIDEO_SPAN (876 / 1023.0)

typedef struct
{
  GstClCube *cube;
  const gchar *origin;
  guint line;
  gdouble domain[2][3]; /* of the first table */
  gboolean has_domain, video_in, video_out;
} Parser;

G_GNUC_PRINTF (3, 4)
static gboolean
refuse (const Parser *self, GError **error, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *reason = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return GST_CL_REFUSE (error, SOURCE, "The LUT file \"%s\", line %u: %s",
      self->origin, self->line, reason);
}

static gboolean
read_numbers (const Parser *self, const gchar *text, guint count,
    gdouble *numbers, GError **error)
{
  gboolean ok = TRUE;

  for (guint i = 0; ok && i < count; i++) {
    gchar *end;

    numbers[i] = g_ascii_strtod (text, &end);
    ok = end > text && strchr (BLANKS, *end) && fabs (numbers[i]) < MAX_NUMBER;
    text = end;
  }
  if (ok && text[strspn (text, BLANKS)] == '\0')
    return TRUE;
  return refuse (self, error,
      "it must have %u number%s, with a point before any decimals", count,
      count > 1 ? "s" : "");
}

static guint
count_entries (const GstClCube *self)
{
  return self->curves.size +
      self->cube.size * self->cube.size * self->cube.size;
}

static gboolean
read_entry (const Parser *self, const gchar *text, GError **error)
{
  const guint wanted = count_entries (self->cube);
  gdouble numbers[3] = { 0 };

  if (wanted == 0)
    return refuse (
        self, error, "LUT_3D_SIZE or LUT_1D_SIZE must come before the numbers");
  if (self->cube->entries->len == wanted)
    return refuse (
        self, error, "its size allows only %u lines of numbers", wanted);
  if (!read_numbers (self, text, 3, numbers, error))
    return FALSE;

  const gfloat entry[3] = { (gfloat) numbers[0], (gfloat) numbers[1],
    (gfloat) numbers[2] };
  g_array_append_vals (self->cube->entries, entry, 1);
  return TRUE;
}

static gboolean
read_size (const Parser *self, const gchar *text, GstClCubeTable *table,
    guint most, GError **error)
{
  gdouble size = 0;

  if (table->size > 0 || self->cube->entries->len > 0)
    return refuse (
        self, error, "a size may come only once, and before the numbers");
  if (!read_numbers (self, text, 1, &size, error))
    return FALSE;
  if (size < 2 || size > most || size != floor (size))
    return refuse (
        self, error, "the size must be a whole number from 2 to %u", most);
  table->size = (guint) size;
  return TRUE;
}

static gboolean
read_range (const Parser *self, const gchar *text, GstClCubeTable *table,
    GError **error)
{
  gdouble range[2] = { 0 };

  if (!read_numbers (self, text, 2, range, error))
    return FALSE;
  if (range[0] >= range[1])
    return refuse (self, error, "the range must end above its start");
  for (guint c = 0; c < 3; c++) {
    table->least[c] = range[0];
    table->most[c] = range[1];
  }
  return TRUE;
}

static gboolean
read_keyword (
    Parser *self, const gchar *word, const gchar *rest, GError **error)
{
#define IS(keyword) (g_ascii_strcasecmp (word, keyword) == 0)
  GstClCube *cube = self->cube;

  if (IS ("LUT_1D_SIZE"))
    return read_size (
        self, rest, &cube->curves, GST_CL_CUBE_MAX_1D_SIZE, error);
  if (IS ("LUT_3D_SIZE"))
    return read_size (self, rest, &cube->cube, GST_CL_CUBE_MAX_3D_SIZE, error);
  if (IS ("LUT_1D_INPUT_RANGE"))
    return read_range (self, rest, &cube->curves, error);
  if (IS ("LUT_3D_INPUT_RANGE"))
    return read_range (self, rest, &cube->cube, error);
  if (IS ("DOMAIN_MIN") || IS ("DOMAIN_MAX")) {
    self->has_domain = TRUE;
    return read_numbers (self, rest, 3, self->domain[IS ("DOMAIN_MAX")], error);
  }

  if (IS ("LUT_IN_VIDEO_RANGE"))
    self->video_in = TRUE;
  else if (IS ("LUT_OUT_VIDEO_RANGE"))
    self->video_out = TRUE;
  else if (!IS ("TITLE"))
    return refuse (
        self, error, "\"%.40s\" is no keyword of a .cube file", word);
  return TRUE;
}

static gboolean
read_line (Parser *self, gchar *line, GError **error)
{
  line[strcspn (line, "#")] = '\0';
  line += strspn (line, BLANKS);
  if (*line == '\0')
    return TRUE;
  if (strchr ("+-.0123456789", *line))
    return read_entry (self, line, error);

  const gsize length = strcspn (line, BLANKS "\"");
  g_autofree gchar *word = g_strndup (line, length);
  return read_keyword (self, word, line + length, error);
}

/* Such a table takes or gives the levels of video, and ours go from 0 to 1. */
static void
apply_video_ranges (const Parser *self, GstClCubeTable *first)
{
  GstClCube *cube = self->cube;
  gfloat *numbers = (gfloat *) cube->entries->data;

  for (guint c = 0; self->video_in && c < 3; c++) {
    first->least[c] = (first->least[c] - VIDEO_BLACK) / VIDEO_SPAN;
    first->most[c] = (first->most[c] - VIDEO_BLACK) / VIDEO_SPAN;
  }
  for (guint i = cube->cube.size ? 3 * cube->curves.size : 0;
       self->video_out && i < 3 * cube->entries->len; i++)
    numbers[i] = (gfloat) ((numbers[i] - VIDEO_BLACK) / VIDEO_SPAN);
}

static gboolean
finish (const Parser *self, GError **error)
{
  GstClCube *cube = self->cube;
  GstClCubeTable *first = cube->curves.size ? &cube->curves : &cube->cube;

  if (first->size == 0)
    return refuse (
        self, error, "the file ends with no LUT_3D_SIZE or LUT_1D_SIZE");
  if (cube->entries->len < count_entries (cube))
    return refuse (self, error,
        "the file ends after %u of its %u lines of numbers", cube->entries->len,
        count_entries (cube));

  for (guint c = 0; self->has_domain && c < 3; c++) {
    first->least[c] = self->domain[0][c];
    first->most[c] = self->domain[1][c];
    if (first->least[c] >= first->most[c])
      return refuse (self, error,
          "the file ends with a DOMAIN_MAX that is not above its DOMAIN_MIN");
  }
  apply_video_ranges (self, first);
  cube->curves.entries = (const gfloat (*)[3]) cube->entries->data;
  cube->cube.entries = cube->curves.entries + cube->curves.size;
  return TRUE;
}

GstClCube *
gst_cl_cube_parse (GString *text, const gchar *origin, GError **error)
{
  g_autoptr (GstClCube) self = g_atomic_rc_box_new (GstClCube);
  Parser parser = { self, origin, .domain[1] = { 1, 1, 1 } };

  *self = (GstClCube){ { .most = { 1, 1, 1 } }, { .most = { 1, 1, 1 } },
    g_array_new (FALSE, FALSE, 3 * sizeof (gfloat)) };
  if (text->len > GST_CL_CUBE_MAX_FILE_SIZE) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SIZE,
        "The LUT file \"%s\" is over the limit of %d bytes", origin,
        GST_CL_CUBE_MAX_FILE_SIZE);
    return NULL;
  }
  if (!gst_cl_file_decode (text, "LUT", origin, error))
    return NULL;

  gchar *line = text->str, *const end = line + text->len;
  do {
    const gsize length = strcspn (line, "\n");

    line[length] = '\0';
    parser.line++;
    if (!read_line (&parser, line, error))
      return NULL;
    line += length + 1;
  } while (line < end);
  return finish (&parser, error) ? g_steal_pointer (&self) : NULL;
}

GstClCube *
gst_cl_cube_load (const gchar *path, GError **error)
{
  g_autoptr (GString) text =
      gst_cl_file_read (path, "LUT", GST_CL_CUBE_MAX_FILE_SIZE, error);
  g_autofree gchar *name = g_filename_display_name (path);

  return text ? gst_cl_cube_parse (text, name, error) : NULL;
}

GstClCube *
gst_cl_cube_ref (GstClCube *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
cube_clear (gpointer data)
{
  g_array_unref (((GstClCube *) data)->entries);
}

void
gst_cl_cube_unref (GstClCube *self)
{
  g_atomic_rc_box_release_full (self, cube_clear);
}
