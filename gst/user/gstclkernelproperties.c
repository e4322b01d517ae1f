/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelproperties.h"

#include "gstclcontrols.h"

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
  PROP_BUFFERS,
  PROP_BYPASS,
};

GstClKernelList *
gst_cl_user_kernel_load (GstClUserKernel *self, GError **error)
{
  g_mutex_lock (&self->lock);
  g_autofree gchar *location = g_strdup (self->location);
  g_autofree gchar *text = g_strdup (self->source);
  g_autofree gchar *kernel = g_strdup (self->kernel);
  g_autofree gchar *options = g_strdup (self->options);
  g_autoptr (GstStructure) buffers =
      self->buffers ? gst_structure_copy (self->buffers) : NULL;
  const GstClCallSettings settings = self->settings;
  self->new_kernel = FALSE;
  g_mutex_unlock (&self->lock);

  g_autoptr (GstClKernelList) list =
      gst_cl_kernel_list_load (location, text, kernel, options, buffers, error);
  if (!list || !gst_cl_call_check_settings (list, &settings, error))
    return NULL;
  return g_steal_pointer (&list);
}

static void
warn (GstClUserKernel *self, gboolean new_kernel, GError **error)
{
  g_prefix_error (error, "%s",
      new_kernel ? "The kernel stays as it was. "
                 : "The parameters stay as they were. ");
  gst_cl_post_warning (self->element, *error);
}

void
gst_cl_user_kernel_apply_changes (GstClUserKernel *self)
{
  g_autoptr (GstClKernelList) list = NULL;
  g_autoptr (GError) error = NULL;

  g_mutex_lock (&self->lock);
  g_autoptr (GstStructure) changes = g_steal_pointer (&self->changes);
  const gboolean new_kernel = self->new_kernel && self->started,
                 forget = self->forget;
  self->forget = FALSE;
  g_mutex_unlock (&self->lock);

  if (new_kernel)
    list = gst_cl_user_kernel_load (self, &error);
  if (!error && (list || changes))
    gst_cl_kernel_switch_change (self->kernels, list, changes, forget, &error);
  if (error)
    warn (self, new_kernel, &error);
}

/* This follows each g_object_set(), so a kernel and its parameters can change
 * together. */
static void
dispatch_properties_changed (GObject *object, guint count, GParamSpec **pspecs)
{
  GObjectClass *base = g_type_class_peek (GST_TYPE_ELEMENT);

  gst_cl_user_kernel_apply_changes (gst_cl_user_kernel_of (object));
  base->dispatch_properties_changed (object, count, pspecs);
}

static gchar **
get_string (GstClUserKernel *self, guint id)
{
  gchar **const strings[] = { [PROP_LOCATION] = &self->location,
    [PROP_SOURCE] = &self->source,
    [PROP_KERNEL] = &self->kernel,
    [PROP_BUILD_OPTIONS] = &self->options,
    [PROP_FORMATS] = &self->formats,
    [PROP_GROUP_SIZE] = &self->group_size };

  return id < G_N_ELEMENTS (strings) ? strings[id] : NULL;
}

/* While it plays, a file takes the place of a text, and a text that of a file.
 */
static void
set_string (GstClUserKernel *self, guint id, const gchar *text)
{
  gchar **string = get_string (self, id);

  g_free (*string);
  *string = text && *text ? g_strdup (text) : NULL;
  self->new_kernel |= id <= PROP_BUILD_OPTIONS;
  if (self->started && *string && id <= PROP_SOURCE)
    g_clear_pointer (
        id == PROP_SOURCE ? &self->location : &self->source, g_free);
}

/* NULL forgets all values. */
static void
note_parameters (GstClUserKernel *self, const GstStructure *changes)
{
  if (!self->changes)
    self->changes = gst_structure_new_empty ("parameters");
  if (!changes)
    gst_structure_remove_all_fields (self->changes);
  self->forget |= !changes;
  gst_cl_structure_merge (self->changes, changes);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (object);
  GST_CL_LOCKED (&self->lock);

  switch (id) {
    case PROP_PARAMETERS:
      note_parameters (self, gst_value_get_structure (value));
      break;
    case PROP_OUTPUT:
      self->output = g_value_get_enum (value);
      break;
    case PROP_GRID:
      self->grid = g_value_get_enum (value);
      break;
    case PROP_RESULTS_SIZE:
      self->results_size = g_value_get_uint (value);
      break;
    case PROP_POST_RESULTS:
      self->post_results = g_value_get_boolean (value);
      break;
    case PROP_ACCUMULATE:
      self->accumulate = g_value_get_boolean (value);
      break;
    case PROP_BUFFERS:
      gst_clear_structure (&self->buffers);
      self->buffers = g_value_dup_boxed (value);
      self->new_kernel = TRUE;
      break;
    case PROP_BYPASS:
      g_atomic_int_set (&self->bypass, g_value_get_boolean (value));
      break;
    default:
      if (get_string (self, id))
        set_string (self, id, g_value_get_string (value));
      else
        G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (object);
  GST_CL_LOCKED (&self->lock);

  switch (id) {
    case PROP_PARAMETERS:
      g_value_take_boxed (
          value, gst_cl_kernel_switch_get_given (self->kernels));
      break;
    case PROP_OUTPUT:
      g_value_set_enum (value, (gint) self->output);
      break;
    case PROP_GRID:
      g_value_set_enum (value, (gint) self->grid);
      break;
    case PROP_RESULTS_SIZE:
      g_value_set_uint (value, self->results_size);
      break;
    case PROP_POST_RESULTS:
      g_value_set_boolean (value, self->post_results);
      break;
    case PROP_ACCUMULATE:
      g_value_set_boolean (value, self->accumulate);
      break;
    case PROP_BUFFERS:
      g_value_set_boxed (value, self->buffers);
      break;
    case PROP_BYPASS:
      g_value_set_boolean (value, g_atomic_int_get (&self->bypass));
      break;
    default:
      if (get_string (self, id))
        g_value_set_string (value, *get_string (self, id));
      else
        G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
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
    { GST_CL_GRID_TRANSPOSED, "A work item for each pixel, by y and x",
        "transposed" },
    { GST_CL_GRID_INPUT, "A work item for each pixel of the input, by x and y",
        "input" },
    { 0, NULL, NULL },
  };
  GType output_type = gst_cl_register_enum ("GstClOutput", outputs);
  GType grid_type = gst_cl_register_enum ("GstClGrid", grids);

  g_object_class_install_property (object_class, PROP_OUTPUT,
      g_param_spec_enum ("output", "Output", "What the kernel writes",
          output_type, GST_CL_OUTPUT_SAME, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_GRID,
      g_param_spec_enum ("grid", "Grid", "How the kernel is launched",
          grid_type, GST_CL_GRID_2D, GST_CL_PARAM_READY));
}

void
gst_cl_user_kernel_install_properties (GObjectClass *object_class)
{
  g_autoptr (GString) about_kernel = g_string_new (
      "The kernel's name, where the source holds several, or comma-separated "
      "names that run in that order. With no source, shipped ones: ");

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->dispatch_properties_changed = dispatch_properties_changed;

  gst_cl_shipped_list (about_kernel, TRUE);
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
  g_object_class_install_property (object_class, PROP_BUFFERS,
      g_param_spec_boxed ("buffers", "Buffers",
          "Buffers that the kernels share, with their bytes for each pixel, "
          "such as \"b,gradient=8\". An argument \"previous_gradient\" makes "
          "that one a state",
          GST_TYPE_STRUCTURE, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_BYPASS,
      g_param_spec_boolean ("bypass", "Bypass",
          "Hand the input on, and run no kernel", FALSE,
          GST_CL_PARAM_PLAYING | GST_PARAM_CONTROLLABLE));
  install_enums (object_class);
}

/* A shipped kernel's defaults count as values. */
static GstStructure *
get_values (GstObject *element)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (element);
  GstStructure *values = gst_cl_kernel_switch_get_given (self->kernels);
  GST_CL_LOCKED (&self->lock);
  g_auto (GStrv) names = gst_cl_kernel_list_split (
      self->location || self->source ? NULL : self->kernel);

  for (gchar **name = names; *name; name++) {
    const GstClShipped *shipped = gst_cl_shipped_find (*name);

    if (shipped)
      gst_cl_shipped_add_defaults (shipped, values);
  }
  return values;
}

static void
set_value (GstObject *element, const gchar *name, gdouble value)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (element);
  g_autoptr (GError) error = NULL;

  if (!gst_cl_kernel_switch_control (self->kernels, name, value, &error))
    warn (self, FALSE, &error);
}

/* An object's properties are fixed, so other parameters need another child. The
 * earlier ones go on working. */
GObject *
gst_cl_user_kernel_get_child (GstElement *element)
{
  static const GstClControlsCallbacks callbacks = { get_values, set_value };
  GstClUserKernel *self = gst_cl_user_kernel_of (element);
  g_autoptr (GstStructure) values = get_values (GST_OBJECT (element));
  const GType type = gst_cl_controls_get_type (values);
  GST_CL_LOCKED (&self->lock);

  for (GList *link = self->controls; link; link = link->next) {
    if (G_OBJECT_TYPE (link->data) == type)
      return gst_object_ref (link->data);
  }
  self->controls = g_list_append (self->controls,
      gst_cl_controls_new (type, GST_OBJECT (element), &callbacks));
  return gst_object_ref (g_list_last (self->controls)->data);
}

void
gst_cl_user_kernel_sync (GstClUserKernel *self, GstClockTime time)
{
  g_mutex_lock (&self->lock);
  g_autoptr (GList) controls = g_list_copy (self->controls);
  g_mutex_unlock (&self->lock);

  for (GList *link = controls; link && GST_CLOCK_TIME_IS_VALID (time);
       link = link->next)
    gst_object_sync_values (link->data, time);
}
