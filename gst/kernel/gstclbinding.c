/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbinding.h"

#include "gstclvalues.h"

static const struct
{
  const gchar *name;
  const gchar *declaration;
  GstClArgKind kind;
  GstClSpace space;
  guint size;
  guint use;
} builtins[] = {
  { "width", "int ", GST_CL_ARG_WIDTH, GST_CL_SPACE_VALUE, 4 },
  { "height", "int ", GST_CL_ARG_HEIGHT, GST_CL_SPACE_VALUE, 4 },
  { "src_stride", "int ", GST_CL_ARG_STRIDE, GST_CL_SPACE_VALUE, 4 },
  { "dst_stride", "int ", GST_CL_ARG_STRIDE, GST_CL_SPACE_VALUE, 4, 1 },
  { "frame", "ulong ", GST_CL_ARG_FRAME, GST_CL_SPACE_VALUE, 8 },
  { "pts", "ulong ", GST_CL_ARG_PTS, GST_CL_SPACE_VALUE, 8 },
  { "results", "global uint *", GST_CL_ARG_RESULTS, GST_CL_SPACE_GLOBAL, 4 },
};

static gboolean
is_integer (const GstClParam *param)
{
  return param->scalar == GST_CL_SCALAR_SIGNED ||
      param->scalar == GST_CL_SCALAR_UNSIGNED;
}

static guint
count_frames (const GstClBinding *binding)
{
  return binding->out == GST_VIDEO_FORMAT_UNKNOWN ? 1 : 2;
}

/* Indexing by x with a type of another size runs off the frame. */
static gboolean
check_pixel_type (
    const GstClParam *param, GstVideoFormat format, GError **error)
{
  static const gchar *const fitting[] = { NULL, "uchar *",
    "uchar * or ushort *", "uchar *", "uchar *, uchar4 * or uint *" };
  const guint pixel = gst_video_format_get_info (format)->pixel_stride[0];

  if (is_integer (param) && (param->size == 1 || param->size == pixel))
    return TRUE;

  return GST_CL_REFUSE (error, ARGUMENT,
      "\"%s\" is declared %s *, which does not fit %s pixels of %u byte%s; "
      "declare it %s",
      param->name, param->type, gst_video_format_to_string (format), pixel,
      pixel > 1 ? "s" : "", fitting[pixel]);
}

static gboolean
bind_frames (const GstClBinding *binding, GstClArgs *args, GError **error)
{
  const GstClParam *params = binding->signature->params;
  const guint count = binding->signature->n_params;

  if (count < 1 || params[0].space != GST_CL_SPACE_GLOBAL ||
      !params[0].is_pointer)
    return GST_CL_REFUSE (error, ARGUMENT,
        "the first argument must be the input, such as global const uchar "
        "*src");
  if (!check_pixel_type (&params[0], binding->in, error))
    return FALSE;

  args->args[0].kind = GST_CL_ARG_PLANE;
  args->alignment = params[0].size;
  if (count_frames (binding) == 1)
    return TRUE;

  if (count < 2 || params[1].space != GST_CL_SPACE_GLOBAL ||
      params[1].is_const || g_str_equal (params[1].name, "results"))
    return GST_CL_REFUSE (error, ARGUMENT,
        "the second argument must be the output, such as global uchar *dst; "
        "for a kernel with none, set output=passthrough");

  args->args[1] = (GstClArg){ GST_CL_ARG_PLANE, .use = 1 };
  return check_pixel_type (&params[1], binding->out, error);
}

static gboolean
bind_parameter (const GstClBinding *binding, guint index, const GValue *value,
    GstClArg *arg, GError **error)
{
  const GstClParam *param = &binding->signature->params[index];
  GBytes *previous =
      binding->previous ? binding->previous->args[index].bytes : NULL;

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

  /* Devices know a table that they have by its address. */
  if (previous && previous != arg->bytes &&
      g_bytes_equal (previous, arg->bytes)) {
    g_bytes_unref (arg->bytes);
    arg->bytes = g_bytes_ref (previous);
  }

  if (param->is_pointer)
    arg->kind = param->space == GST_CL_SPACE_CONSTANT
        ? GST_CL_ARG_CONSTANT_TABLE
        : GST_CL_ARG_TABLE;
  return TRUE;
}

static gboolean
bind_builtin (const GstClBinding *binding, const GstClParam *param,
    GstClArg *arg, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (builtins); i++) {
    if (!g_str_equal (param->name, builtins[i].name))
      continue;

    arg->kind = builtins[i].kind;
    arg->use = builtins[i].use;
    if (!is_integer (param) || param->lanes != 1 ||
        param->size != builtins[i].size || param->space != builtins[i].space)
      return GST_CL_REFUSE (error, ARGUMENT,
          "the built-in argument must be declared %s%s",
          builtins[i].declaration, param->name);
    if (arg->kind == GST_CL_ARG_RESULTS && binding->results_size == 0)
      return GST_CL_REFUSE (error, ARGUMENT,
          "it takes \"results\", but results-size is 0; set that to the number "
          "of uints it writes");

    /* With no output, its stride is 0. */
    if (arg->use >= count_frames (binding))
      *arg = (GstClArg){ .bytes = g_bytes_new_take (
                             g_new0 (gint32, 1), sizeof (gint32)) };
    return TRUE;
  }

  if (param->is_pointer && !param->is_const)
    return GST_CL_REFUSE (error, ARGUMENT,
        "\"%s\" is writable, which only the output and \"results\" may be%s",
        param->name,
        count_frames (binding) == 1
            ? "; with output=passthrough there is no output"
            : "");
  return GST_CL_REFUSE (error, ARGUMENT,
      "the argument \"%s\" has no value; give one as in "
      "parameters=\"p,%s=%s\", or use a built-in name "
      "(width, height, src_stride, dst_stride, frame, pts, results)",
      param->name, param->name, param->is_pointer ? "<1,2,3>" : "1");
}

static gboolean
check_names (const GstClBinding *binding, GError **error)
{
  for (gint i = 0; i < gst_structure_n_fields (binding->parameters); i++) {
    const gchar *name = gst_structure_nth_field_name (binding->parameters, i);
    gboolean known = FALSE;

    for (guint j = count_frames (binding); j < binding->signature->n_params;
         j++)
      known |= g_str_equal (name, binding->signature->params[j].name);
    if (!known)
      return GST_CL_REFUSE (error, ARGUMENT,
          "the parameter \"%s\" names no argument that takes a value", name);
  }
  return TRUE;
}

static gboolean
bind_all (const GstClBinding *binding, GstClArgs *args, GError **error)
{
  if (!bind_frames (binding, args, error) || !check_names (binding, error))
    return FALSE;

  for (guint i = count_frames (binding); i < args->n_args; i++) {
    const GstClParam *param = &binding->signature->params[i];
    const GValue *value =
        gst_structure_get_value (binding->parameters, param->name);

    if (value ? !bind_parameter (binding, i, value, &args->args[i], error)
              : !bind_builtin (binding, param, &args->args[i], error))
      return FALSE;
  }
  return TRUE;
}

GstClArgs *
gst_cl_bind (const GstClBinding *binding, GError **error)
{
  g_autoptr (GstClArgs) args = gst_cl_args_new (binding->signature->n_params);
  g_autoptr (GError) reason = NULL;

  args->results_size = binding->results_size * sizeof (guint32);
  if (bind_all (binding, args, &reason))
    return g_steal_pointer (&args);

  g_autofree gchar *listed = gst_cl_signature_to_string (binding->signature);
  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_ARGUMENT,
      "Cannot call the kernel \"%s\": %s. It is declared %s",
      binding->signature->kernel, reason->message, listed);
  return NULL;
}
