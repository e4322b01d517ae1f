/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbinding.h"

#include "gstclvalues.h"

#define MAX_LOCAL_ITEMS (1 << 24)
#define LENGTH "_length"

typedef struct
{
  const gchar *name;
  const gchar *declaration;
  GstClArgKind kind;
  GstClSpace space;
  guint size;
  guint role;
} Builtin;

static const Builtin builtins[] = {
  { "width", "int ", GST_CL_ARG_WIDTH, GST_CL_SPACE_VALUE, 4 },
  { "height", "int ", GST_CL_ARG_HEIGHT, GST_CL_SPACE_VALUE, 4 },
  { "stride", "int ", GST_CL_ARG_STRIDE, GST_CL_SPACE_VALUE, 4 },
  { "frame", "ulong ", GST_CL_ARG_FRAME, GST_CL_SPACE_VALUE, 8 },
  { "pts", "ulong ", GST_CL_ARG_PTS, GST_CL_SPACE_VALUE, 8 },
  { "age", "uint ", GST_CL_ARG_AGE, GST_CL_SPACE_VALUE, 4 },
  { "inputs", "uint ", GST_CL_ARG_INPUTS, GST_CL_SPACE_VALUE, 4 },
  { "results", "global uint *", GST_CL_ARG_RESULTS, GST_CL_SPACE_GLOBAL, 4 },
};

static gboolean
is_integer (const GstClParam *param)
{
  return param->scalar == GST_CL_SCALAR_SIGNED ||
      param->scalar == GST_CL_SCALAR_UNSIGNED;
}

/* Indexing by x with a type of another size runs off the frame. */
static gboolean
check_pixel_type (
    const GstClParam *param, const GstVideoFormatInfo *format, GError **error)
{
  static const gchar *const fitting[] = { NULL, "uchar *",
    "uchar * or ushort *", "uchar *",
    "uchar *, uchar4 * or uint *", [8] = "uchar *, ushort * or ushort4 *" };
  static const gchar *const written_for[] = {
    [2] = "GRAY16_LE", [4] = "RGBx", [8] = "RGBA64_LE"
  };
  const guint pixel = format->pixel_stride[0];

  if (is_integer (param) &&
      (param->size == 1 || param->size == pixel ||
          param->size * 8 == format->depth[0]))
    return TRUE;

  const gchar *other =
      is_integer (param) && param->size <= 8 ? written_for[param->size] : NULL;
  return GST_CL_REFUSE (error, ARGUMENT,
      "\"%s\" is declared %s *, which does not fit %s pixels of %u byte%s; "
      "declare it %s%s%s",
      param->name, param->type, format->name, pixel, pixel > 1 ? "s" : "",
      fitting[pixel], other ? ", or set formats=" : "", other ? other : "");
}

static gboolean
bind_frame (const GstClBinding *binding, guint role, GstClArgs *args,
    GstClArg *arg, GError **error)
{
  const GstClParam *param = binding->frame_args->frames[role];
  const gboolean is_output = role == GST_CL_ROLE_OUTPUT;

  *arg = (GstClArg){ param->space == GST_CL_SPACE_IMAGE ? GST_CL_ARG_IMAGE
                                                        : GST_CL_ARG_PLANE,
    gst_cl_frame_args_get_use (binding->frame_args, role) };
  if (role >= GST_CL_N_FRAME_ROLES)
    return TRUE;
  if (!is_output)
    args->alignment = MAX (args->alignment, param->size);
  return binding->frame_args->images ||
      check_pixel_type (param, is_output ? binding->out : binding->in, error);
}

static gboolean
bind_local (
    const GstClParam *param, const GValue *value, GstClArg *arg, GError **error)
{
  gdouble length;

  if (!value || !gst_cl_value_to_double (value, &length) ||
      !(length >= 1 && length <= MAX_LOCAL_ITEMS) || length != (guint) length)
    return GST_CL_REFUSE (error, ARGUMENT,
        "\"%s\" is local memory; give its number of %s as in "
        "parameters=\"p,%s=256\"",
        param->name, param->size ? "items" : "bytes", param->name);

  arg->kind = GST_CL_ARG_LOCAL;
  arg->size = (gsize) length * MAX (param->size, 1);
  return TRUE;
}

static gboolean
bind_parameter (const GstClBinding *binding, guint index, const GValue *value,
    GstClArg *arg, GError **error)
{
  const GstClParam *param = &binding->signature->params[index];
  const GstClArg *previous =
      binding->previous ? &binding->previous->args[index] : NULL;

  if (param->is_pointer && !param->is_const)
    return GST_CL_REFUSE (error, ARGUMENT,
        "the table \"%s\" must be declared constant or global const",
        param->name);

  if (!(arg->bytes = gst_cl_value_to_bytes (value, param, error))) {
    g_prefix_error (error,
        "the parameter \"%s\" does not fit %s%s: ", param->name,
        param->declaration, param->name);
    return FALSE;
  }

  if (!param->is_pointer)
    return TRUE;

  arg->kind = param->space == GST_CL_SPACE_CONSTANT ? GST_CL_ARG_CONSTANT_TABLE
                                                    : GST_CL_ARG_TABLE;
  if (previous && previous->tag &&
      (previous->bytes == arg->bytes ||
          g_bytes_equal (previous->bytes, arg->bytes))) {
    g_bytes_unref (arg->bytes);
    arg->bytes = g_bytes_ref (previous->bytes);
    arg->tag = gst_cl_tag_ref (previous->tag);
  } else {
    arg->tag = gst_cl_tag_new ();
  }
  return TRUE;
}

static gboolean
find_builtin (
    const GstClFrameArgs *frame_args, const gchar *name, Builtin *found)
{
  const gchar *measure;
  const gint role = gst_cl_frame_args_find_measure (frame_args, name, &measure);

  for (guint i = 0; i < G_N_ELEMENTS (builtins); i++) {
    if (role >= 0 ? g_str_equal (measure, builtins[i].name)
                  : builtins[i].kind != GST_CL_ARG_STRIDE &&
                g_str_equal (name, builtins[i].name)) {
      *found = builtins[i];
      found->role = MAX (role, GST_CL_ROLE_INPUT);
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
refuse_unbound (
    const GstClBinding *binding, const GstClParam *param, GError **error)
{
  const gchar *rest;

  if (param->is_pointer && !param->is_const)
    return GST_CL_REFUSE (error, ARGUMENT,
        "\"%s\" is writable, which only the output and \"results\" may be%s. "
        "To make it a buffer, set buffers=\"b,%s=4\"",
        param->name,
        binding->frame_args->frames[GST_CL_ROLE_OUTPUT]
            ? "; declare a table const"
            : "; with output=passthrough there is no output",
        param->name);
  if (gst_cl_role_from_name (param->name, &rest) >= GST_CL_ROLE_OTHER &&
      !*rest && param->is_pointer)
    return GST_CL_REFUSE (error, ARGUMENT,
        "\"%s\" is a further input; use clmixer for that", param->name);
  if (param->space == GST_CL_SPACE_GLOBAL &&
      g_str_has_prefix (param->name, "previous_"))
    return GST_CL_REFUSE (error, ARGUMENT,
        "the argument \"%s\" has no value; for a state, name its buffer as in "
        "buffers=\"b,%s=%u\"",
        param->name, param->name + strlen ("previous_"), param->size);
  return GST_CL_REFUSE (error, ARGUMENT,
      "the argument \"%s\" has no value; give one as in "
      "parameters=\"p,%s=%s\", or use a built-in name (width, height, "
      "src_stride, dst_stride, frame, pts, age, results)",
      param->name, param->name, param->is_pointer ? "<1,2,3>" : "1");
}

/* The table whose items an argument such as "weights_length" counts, or NULL.
 */
static const GstClParam *
find_counted (const GstClBinding *binding, const gchar *name)
{
  if (!g_str_has_suffix (name, LENGTH) ||
      gst_structure_has_field (binding->parameters, name))
    return NULL;

  g_autofree gchar *stem = g_strndup (name, strlen (name) - strlen (LENGTH));
  const GstClParam *table = gst_cl_signature_find (binding->signature, stem);
  return table && table->is_pointer && table->space != GST_CL_SPACE_LOCAL &&
          gst_structure_has_field (binding->parameters, stem)
      ? table
      : NULL;
}

/* After the @table has been bound. */
static gboolean
bind_length (const GstClBinding *binding, GstClArgs *args, guint index,
    const GstClParam *table, GError **error)
{
  const GstClParam *param = &binding->signature->params[index];
  const guint32 length =
      g_bytes_get_size (args->args[table - binding->signature->params].bytes) /
      MAX (table->size, 1);

  args->args[index].bytes = g_bytes_new (&length, sizeof length);
  return (is_integer (param) && !param->is_pointer && param->lanes == 1 &&
             param->size == sizeof length) ||
      GST_CL_REFUSE (error, ARGUMENT,
          "the built-in argument must be declared int %s", param->name);
}

static gboolean
bind_builtin (const GstClBinding *binding, const GstClParam *param,
    GstClArg *arg, GError **error)
{
  Builtin builtin;

  if (!find_builtin (binding->frame_args, param->name, &builtin))
    return refuse_unbound (binding, param, error);
  if (!is_integer (param) || param->lanes != 1 || param->size != builtin.size ||
      param->space != builtin.space)
    return GST_CL_REFUSE (error, ARGUMENT,
        "the built-in argument must be declared %s%s", builtin.declaration,
        param->name);
  if (builtin.kind == GST_CL_ARG_RESULTS && binding->results_size == 0)
    return GST_CL_REFUSE (error, ARGUMENT,
        "it takes \"results\", but results-size is 0; set that to the number "
        "of uints it writes");

  *arg = (GstClArg){ builtin.kind,
    gst_cl_frame_args_get_use (binding->frame_args, builtin.role) };
  /* With no output, its stride and its size are 0. */
  if (builtin.role != GST_CL_ROLE_INPUT &&
      !binding->frame_args->frames[builtin.role])
    *arg = (GstClArg){ .bytes = g_bytes_new_take (
                           g_new0 (gint32, 1), sizeof (gint32)) };
  return TRUE;
}

static gboolean
check_names (const GstClBinding *binding, GError **error)
{
  for (gint i = 0; i < gst_structure_n_fields (binding->parameters); i++) {
    const gchar *name = gst_structure_nth_field_name (binding->parameters, i);
    const GstClParam *param = gst_cl_signature_find (binding->signature, name);

    if (!param ||
        gst_cl_frame_args_get_role (binding->frame_args, param) >= 0 ||
        param->space == GST_CL_SPACE_SAMPLER)
      return GST_CL_REFUSE (error, ARGUMENT,
          "the parameter \"%s\" names no argument that takes a value", name);
  }
  return TRUE;
}

static gboolean
bind_one (
    const GstClBinding *binding, GstClArgs *args, guint index, GError **error)
{
  const GstClParam *param = &binding->signature->params[index];
  const GValue *value =
      gst_structure_get_value (binding->parameters, param->name);
  const gint role = gst_cl_frame_args_get_role (binding->frame_args, param);
  GstClArg *arg = &args->args[index];

  if (role >= 0)
    return bind_frame (binding, role, args, arg, error);
  if (param->space == GST_CL_SPACE_LOCAL)
    return bind_local (param, value, arg, error);
  if (value)
    return bind_parameter (binding, index, value, arg, error);
  if (param->space != GST_CL_SPACE_SAMPLER &&
      param != binding->frame_args->number)
    return bind_builtin (binding, param, arg, error);

  arg->kind = param == binding->frame_args->number ? GST_CL_ARG_SHORT_FRAME
                                                   : GST_CL_ARG_SAMPLER;
  return TRUE;
}

GstClArgs *
gst_cl_bind (const GstClBinding *binding, GError **error)
{
  g_autoptr (GstClArgs) args = gst_cl_args_new (binding->signature->n_params);
  gboolean ok = check_names (binding, error);

  args->local_size = binding->signature->local_size;
  args->results_size = binding->results_size * sizeof (guint32);
  for (guint i = 0; ok && i < args->n_args; i++)
    ok = find_counted (binding, binding->signature->params[i].name) ||
        bind_one (binding, args, i, error);
  for (guint i = 0; ok && i < args->n_args; i++) {
    const GstClParam *table =
        find_counted (binding, binding->signature->params[i].name);

    ok = !table || bind_length (binding, args, i, table, error);
  }
  return ok ? g_steal_pointer (&args) : NULL;
}
