/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernel filter's properties, and the child that makes its parameters
 * controllable. */

#include "gstclkernelfilter-private.h"
#include "output/gstclmessenger.h"
#include "user/gstclcontrols.h"

#define PRIV(object) GST_CL_KERNEL_FILTER_CAST (object)->priv

enum
{
  PROP_0,
  PROP_LOCATION,
  PROP_SOURCE,
  PROP_KERNEL,
  PROP_BUILD_OPTIONS,
  PROP_FORMATS,
  PROP_GROUP_SIZE,
  PROP_PARAMETERS,
  PROP_OUTPUT,
  PROP_GRID,
  PROP_RESULTS_SIZE,
  PROP_POST_RESULTS,
  PROP_ACCUMULATE,
};

static GObjectClass *parent_class;

GstClKernelSource *
gst_cl_kernel_filter_load (GstClKernelFilter *self, GError **error)
{
  GstClKernelFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  g_autofree gchar *location = g_strdup (priv->location);
  g_autofree gchar *text = g_strdup (priv->source);
  g_autofree gchar *kernel = g_strdup (priv->kernel);
  g_autofree gchar *options = g_strdup (priv->options);
  const GstClCallSettings settings = priv->settings;
  GST_OBJECT_UNLOCK (self);

  g_autoptr (GstClKernelSource) source =
      gst_cl_kernel_source_load (location, text, kernel, options, error);
  return source && gst_cl_call_check_settings (source, &settings, error)
      ? g_steal_pointer (&source)
      : NULL;
}

static void
warn (GObject *object, gboolean new_kernel, GError **error)
{
  g_prefix_error (error, "%s",
      new_kernel ? "The kernel stays as it was. "
                 : "The parameters stay as they were. ");
  gst_cl_post_warning (GST_ELEMENT (object), *error);
}

static void
change (GObject *object, gboolean new_kernel, const GstStructure *changes,
    gboolean forget)
{
  g_autoptr (GstClKernelSource) source = NULL;
  g_autoptr (GError) error = NULL;

  if ((new_kernel &&
          !(source = gst_cl_kernel_filter_load (
                GST_CL_KERNEL_FILTER_CAST (object), &error))) ||
      !gst_cl_kernel_switch_change (
          PRIV (object)->kernels, source, changes, forget, &error)) {
    warn (object, new_kernel, &error);
  }
}

/* This follows each g_object_set(), so a kernel and its parameters can change
 * together. */
static void
apply_changes (GObject *object, guint count, GParamSpec **pspecs)
{
  GstClKernelFilterPrivate *priv = PRIV (object);

  GST_OBJECT_LOCK (object);
  g_autoptr (GstStructure) changes = g_steal_pointer (&priv->changes);
  const gboolean new_kernel = priv->new_kernel && priv->started,
                 forget = priv->forget;
  priv->new_kernel = priv->forget = FALSE;
  GST_OBJECT_UNLOCK (object);

  if (new_kernel || changes)
    change (object, new_kernel, changes, forget);
  parent_class->dispatch_properties_changed (object, count, pspecs);
}

static gchar **
get_string (GstClKernelFilterPrivate *priv, guint id)
{
  gchar **const strings[] = { [PROP_LOCATION] = &priv->location,
    [PROP_SOURCE] = &priv->source,
    [PROP_KERNEL] = &priv->kernel,
    [PROP_BUILD_OPTIONS] = &priv->options,
    [PROP_FORMATS] = &priv->formats,
    [PROP_GROUP_SIZE] = &priv->group_size };

  return id < G_N_ELEMENTS (strings) ? strings[id] : NULL;
}

/* While it plays, a file takes the place of a text, and a text that of a file.
 */
static void
set_string (GstClKernelFilterPrivate *priv, guint id, const gchar *text)
{
  gchar **string = get_string (priv, id);

  g_free (*string);
  *string = text && *text ? g_strdup (text) : NULL;
  priv->new_kernel |= id <= PROP_BUILD_OPTIONS;
  if (priv->started && *string && id <= PROP_SOURCE)
    g_clear_pointer (
        id == PROP_SOURCE ? &priv->location : &priv->source, g_free);
}

/* NULL forgets all values. */
static void
note_parameters (GstClKernelFilterPrivate *priv, const GstStructure *changes)
{
  if (!priv->changes)
    priv->changes = gst_structure_new_empty ("parameters");
  if (!changes)
    gst_structure_remove_all_fields (priv->changes);
  priv->forget |= !changes;
  gst_cl_structure_merge (priv->changes, changes);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClKernelFilterPrivate *priv = PRIV (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_PARAMETERS:
      note_parameters (priv, gst_value_get_structure (value));
      break;
    case PROP_OUTPUT:
      priv->output = g_value_get_enum (value);
      break;
    case PROP_GRID:
      priv->grid = g_value_get_enum (value);
      break;
    case PROP_RESULTS_SIZE:
      priv->results_size = g_value_get_uint (value);
      break;
    case PROP_POST_RESULTS:
      priv->post_results = g_value_get_boolean (value);
      break;
    case PROP_ACCUMULATE:
      priv->accumulate = g_value_get_boolean (value);
      break;
    default:
      if (get_string (priv, id))
        set_string (priv, id, g_value_get_string (value));
      else
        G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClKernelFilterPrivate *priv = PRIV (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_PARAMETERS:
      g_value_take_boxed (
          value, gst_cl_kernel_switch_get_given (priv->kernels));
      break;
    case PROP_OUTPUT:
      g_value_set_enum (value, (gint) priv->output);
      break;
    case PROP_GRID:
      g_value_set_enum (value, (gint) priv->grid);
      break;
    case PROP_RESULTS_SIZE:
      g_value_set_uint (value, priv->results_size);
      break;
    case PROP_POST_RESULTS:
      g_value_set_boolean (value, priv->post_results);
      break;
    case PROP_ACCUMULATE:
      g_value_set_boolean (value, priv->accumulate);
      break;
    default:
      if (get_string (priv, id))
        g_value_set_string (value, *get_string (priv, id));
      else
        G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
install_enums (GObjectClass *object_class)
{
  static const GEnumValue outputs[] = {
    { GST_CL_OUTPUT_SAME, "A frame of the input's format", "same" },
    { GST_CL_OUTPUT_GRAY8, "A GRAY8 frame", "gray8" },
    { GST_CL_OUTPUT_PASSTHROUGH,
        "None: the input is handed on, with the results", "passthrough" },
    { GST_CL_OUTPUT_ANY,
        "A frame of the size and format that downstream asks for", "any" },
    { 0, NULL, NULL },
  };
  static const GEnumValue grids[] = {
    { GST_CL_GRID_2D, "A work item for each pixel, by x and y", "2d" },
    { GST_CL_GRID_PIXELS, "One dimension, with a work item for each pixel",
        "pixels" },
    { GST_CL_GRID_BYTES, "One dimension, with a work item for each byte",
        "bytes" },
    { 0, NULL, NULL },
  };
  GType output_type = g_enum_register_static ("GstClOutput", outputs);
  GType grid_type = g_enum_register_static ("GstClGrid", grids);

  g_object_class_install_property (object_class, PROP_OUTPUT,
      g_param_spec_enum ("output", "Output", "What the kernel writes",
          output_type, GST_CL_OUTPUT_SAME, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_GRID,
      g_param_spec_enum ("grid", "Grid", "How the kernel is launched",
          grid_type, GST_CL_GRID_2D, GST_CL_PARAM_READY));
  gst_type_mark_as_plugin_api (output_type, 0);
  gst_type_mark_as_plugin_api (grid_type, 0);
}

void
gst_cl_kernel_filter_install_properties (GObjectClass *object_class)
{
  g_autoptr (GString) about_kernel =
      g_string_new ("The kernel's name, where the source holds several. With "
                    "no source, a shipped one: ");

  parent_class = g_type_class_peek_parent (object_class);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->dispatch_properties_changed = apply_changes;

  gst_cl_shipped_list (about_kernel);
  g_object_class_install_property (object_class, PROP_LOCATION,
      g_param_spec_string ("location", "Location",
          "The OpenCL C file that holds the kernel (4 MiB at most)", NULL,
          GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_SOURCE,
      g_param_spec_string ("source", "Source",
          "The OpenCL C text that holds the kernel, in place of a file", NULL,
          GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_KERNEL,
      g_param_spec_string ("kernel", "Kernel",
          g_intern_string (about_kernel->str), NULL, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_BUILD_OPTIONS,
      g_param_spec_string ("build-options", "Build options",
          "Options for the OpenCL compiler", NULL, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_FORMATS,
      g_param_spec_string ("formats", "Formats",
          "Comma-separated formats that the kernel is written for (unset: "
          "8-bit RGB and gray, and GRAY16_LE)",
          NULL, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_GROUP_SIZE,
      g_param_spec_string ("group-size", "Group size",
          "The size of a work group, such as 16x16 or 64 (unset: the one that "
          "the kernel requires, or any)",
          NULL, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_PARAMETERS,
      g_param_spec_boxed ("parameters", "Parameters",
          "Values of the kernel's arguments by name, such as \"p,amount=0.5\". "
          "Setting merges",
          GST_TYPE_STRUCTURE, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_RESULTS_SIZE,
      g_param_spec_uint ("results-size", "Results size",
          "How many uints the kernel's \"results\" argument holds "
          "(" G_STRINGIFY (GST_CL_MAX_RESULTS_SIZE) " at most)",
          0, G_MAXUINT, 0, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_POST_RESULTS,
      g_param_spec_boolean ("post-results", "Post results",
          "Post each frame's results as an \"opencl-results\" element message",
          FALSE, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_ACCUMULATE,
      g_param_spec_boolean ("accumulate", "Accumulate",
          "Add each frame's results to the totals that \"get-totals\" gives",
          FALSE, GST_CL_PARAM_PLAYING));
  install_enums (object_class);
}

/* A shipped kernel's defaults count as values. */
static GstStructure *
get_values (GstObject *object)
{
  GstClKernelFilterPrivate *priv = PRIV (object);
  GstStructure *values = gst_cl_kernel_switch_get_given (priv->kernels);

  GST_OBJECT_LOCK (object);
  const GstClShipped *shipped = priv->location || priv->source
      ? NULL
      : gst_cl_shipped_find (priv->kernel);
  GST_OBJECT_UNLOCK (object);

  if (shipped)
    gst_cl_shipped_add_defaults (shipped, values);
  return values;
}

static void
set_value (GstObject *object, const gchar *name, gdouble value)
{
  g_autoptr (GError) error = NULL;

  if (!gst_cl_kernel_switch_control (
          PRIV (object)->kernels, name, value, &error))
    warn (G_OBJECT (object), FALSE, &error);
}

/* An object's properties are fixed, so other parameters need another child. The
 * earlier ones go on working. */
static GObject *
get_child_by_index (GstChildProxy *proxy, guint index)
{
  static const GstClControlsCallbacks callbacks = { get_values, set_value };
  GstClKernelFilterPrivate *priv = PRIV (proxy);
  g_autoptr (GstStructure) values = get_values (GST_OBJECT (proxy));
  const GType type = gst_cl_controls_get_type (values);
  GObject *child = NULL;

  if (index > 0)
    return NULL;

  GST_OBJECT_LOCK (proxy);
  for (GList *link = priv->controls; link; link = link->next)
    child = G_OBJECT_TYPE (link->data) == type ? link->data : child;
  if (!child)
    priv->controls = g_list_append (priv->controls,
        child = G_OBJECT (
            gst_cl_controls_new (type, GST_OBJECT (proxy), &callbacks)));
  GST_OBJECT_UNLOCK (proxy);
  return gst_object_ref (child);
}

static guint
get_children_count (GstChildProxy *proxy)
{
  return 1;
}

void
gst_cl_kernel_filter_init_child_proxy (GstChildProxyInterface *iface)
{
  iface->get_child_by_index = get_child_by_index;
  iface->get_children_count = get_children_count;
}

void
gst_cl_kernel_filter_sync (GstClBaseFilter *self, GstClockTime time)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (GList) controls = g_list_copy (PRIV (self)->controls);
  GST_OBJECT_UNLOCK (self);

  for (GList *link = controls; link && GST_CLOCK_TIME_IS_VALID (time);
       link = link->next)
    gst_object_sync_values (link->data, time);
}
