/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelfilter-private.h"
#include "user/gstclresults.h"

#define PRIV(object) GST_CL_KERNEL_FILTER_CAST (object)->priv

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstClKernelFilter, gst_cl_kernel_filter,
    GST_TYPE_CL_BASE_FILTER,
    G_ADD_PRIVATE (GstClKernelFilter) G_IMPLEMENT_INTERFACE (
        GST_TYPE_CHILD_PROXY, gst_cl_kernel_filter_init_child_proxy))

/* The formats that @text names, in any case, as caps write them. */
static gchar *
parse_formats (const gchar *text, GError **error)
{
  g_auto (GStrv) known = g_strsplit (GST_CL_KERNEL_FORMATS, ", ", -1);
  g_auto (GStrv) names = g_strsplit_set (text ? text : "", ", \t{}\"", -1);
  g_autoptr (GString) formats = g_string_new (NULL);

  for (gchar **name = names; *name; name++) {
    gchar **match = known;

    while (*match && g_ascii_strcasecmp (*match, *name) != 0)
      match++;
    if (*match) {
      g_string_append_printf (
          formats, "%s%s", formats->len ? ", " : "", *match);
    } else if (**name) {
      g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_ARGUMENT,
          "formats names \"%s\", which no kernel can be given. There are: %s",
          *name, GST_CL_KERNEL_FORMATS);
      return NULL;
    }
  }
  return g_strdup (formats->len ? formats->str : GST_CL_USUAL_KERNEL_FORMATS);
}

/* Called with the object lock. */
static gboolean
take_settings (GstClKernelFilter *self, GError **error)
{
  GstClKernelFilterPrivate *priv = self->priv;

  priv->settings =
      (GstClCallSettings){ priv->output, { priv->grid }, priv->results_size,
        ((GstClKernelFilterClass *) G_OBJECT_GET_CLASS (self))->mixes };
  if (priv->results_size > GST_CL_MAX_RESULTS_SIZE)
    return GST_CL_REFUSE (error, SIZE,
        "results-size is %u, and the limit is %d", priv->results_size,
        GST_CL_MAX_RESULTS_SIZE);
  g_free (priv->used_formats);
  return (priv->used_formats = parse_formats (priv->formats, error)) &&
      gst_cl_grid_parse_group (&priv->settings.grid, priv->group_size, error);
}

static gboolean
gst_cl_kernel_filter_start (GstClBaseFilter *filter, GError **error)
{
  GstClKernelFilterPrivate *priv = PRIV (filter);
  g_autoptr (GstClKernelSource) source = NULL;

  GST_OBJECT_LOCK (filter);
  const gboolean valid =
      take_settings (GST_CL_KERNEL_FILTER_CAST (filter), error);
  GST_OBJECT_UNLOCK (filter);
  if (!valid ||
      !(source = gst_cl_kernel_filter_load (
            GST_CL_KERNEL_FILTER_CAST (filter), error)) ||
      !gst_cl_kernel_switch_start (priv->kernels, source, error))
    return FALSE;

  priv->caller = gst_cl_caller_new (
      filter, priv->kernels, &priv->settings, gst_cl_kernel_filter_sync);
  gst_cl_totals_reset (&priv->totals);
  GST_OBJECT_LOCK (filter);
  priv->started = TRUE;
  GST_OBJECT_UNLOCK (filter);
  return TRUE;
}

static void
gst_cl_kernel_filter_stop (GstClBaseFilter *filter)
{
  GST_OBJECT_LOCK (filter);
  PRIV (filter)->started = FALSE;
  GST_OBJECT_UNLOCK (filter);
  g_clear_pointer (&PRIV (filter)->caller, gst_cl_caller_free);
  gst_cl_kernel_switch_stop (PRIV (filter)->kernels);
}

static void
gst_cl_kernel_filter_flush (GstClBaseFilter *filter)
{
  gst_cl_caller_flush (PRIV (filter)->caller);
}

static GstClOutput
get_output (GstClBaseFilter *filter)
{
  GST_OBJECT_LOCK (filter);
  const GstClOutput output = PRIV (filter)->started
      ? PRIV (filter)->settings.output
      : PRIV (filter)->output;
  GST_OBJECT_UNLOCK (filter);
  return output;
}

/* A list with a mistake is left to the start, which can tell of it. */
static gchar *
gst_cl_kernel_filter_get_formats (
    GstClBaseFilter *filter, GstPadDirection direction)
{
  GstClKernelFilterPrivate *priv = PRIV (filter);

  if (direction == GST_PAD_SRC && get_output (filter) == GST_CL_OUTPUT_GRAY8)
    return g_strdup ("GRAY8");

  GST_OBJECT_LOCK (filter);
  gchar *formats = priv->started ? g_strdup (priv->used_formats)
                                 : parse_formats (priv->formats, NULL);
  GST_OBJECT_UNLOCK (filter);
  return formats ? formats : g_strdup (GST_CL_KERNEL_FORMATS);
}

static gboolean
gst_cl_kernel_filter_keeps_caps (GstClBaseFilter *filter)
{
  const GstClOutput output = get_output (filter);

  return output == GST_CL_OUTPUT_SAME || output == GST_CL_OUTPUT_PASSTHROUGH;
}

/* For any output, the first choice is the input's caps. */
static gboolean
gst_cl_kernel_filter_transform (GstClBaseFilter *filter,
    GstPadDirection direction, GstClChoice choice, GstStructure *fields)
{
  if (get_output (filter) == GST_CL_OUTPUT_GRAY8) {
    gst_cl_fields_set_formats (fields, NULL);
    return choice == GST_CL_CHOICE_FIRST;
  }
  if (choice == GST_CL_CHOICE_SECOND)
    gst_cl_fields_open (fields);
  return TRUE;
}

static gboolean
gst_cl_kernel_filter_fixate (
    GstClBaseFilter *filter, const GstVideoInfo *in, GstStructure *fields)
{
  if (get_output (filter) == GST_CL_OUTPUT_ANY)
    gst_cl_fields_follow (fields, in);
  return TRUE;
}

static void
gst_cl_kernel_filter_add_passes (GstClBaseFilter *filter, GstClPlan *plan)
{
  g_autoptr (GstClKernelSource) source = NULL;

  gst_cl_kernel_switch_get (PRIV (filter)->kernels, &source, NULL);
  gst_cl_plan_expect_passes (
      plan, gst_cl_call_has_output (source, get_output (filter)));
  plan->needs_pixels = source->n_previous > 0;
  plan->holds_inputs = PRIV (filter)->settings.mixes;
}

static GstFlowReturn
gst_cl_kernel_filter_make_job (GstClBaseFilter *filter, GstClPlan *plan,
    GstBuffer *buffer, guint64 frame, const GstClJob *earlier, GstClJob **job,
    GError **error)
{
  return gst_cl_caller_make_job (
      PRIV (filter)->caller, plan, buffer, frame, earlier, job, error);
}

static gboolean
gst_cl_kernel_filter_add_results (GstClBaseFilter *filter, GstBuffer *buffer,
    const GstClResult *result, const GstSegment *segment, GError **error)
{
  g_autoptr (GBytes) data = gst_cl_results_add_up (result->results);

  GST_OBJECT_LOCK (filter);
  const gboolean post = PRIV (filter)->post_results,
                 accumulate = PRIV (filter)->accumulate;
  GST_OBJECT_UNLOCK (filter);

  if (accumulate && !gst_cl_totals_add (&PRIV (filter)->totals, data, error))
    return FALSE;
  gst_cl_results_add_meta (buffer, result->frame, data);
  if (post)
    gst_cl_results_post (
        GST_ELEMENT (filter), buffer, segment, result->frame, data);
  return TRUE;
}

static GstStructure *
gst_cl_kernel_filter_get_totals (GstClKernelFilter *self)
{
  return gst_cl_totals_get (&self->priv->totals);
}

static void
gst_cl_kernel_filter_reset_totals (GstClKernelFilter *self)
{
  gst_cl_totals_reset (&self->priv->totals);
}

static void
gst_cl_kernel_filter_dispose (GObject *object)
{
  g_clear_list (&PRIV (object)->controls, (GDestroyNotify) gst_object_unparent);
  G_OBJECT_CLASS (gst_cl_kernel_filter_parent_class)->dispose (object);
}

static void
gst_cl_kernel_filter_finalize (GObject *object)
{
  GstClKernelFilterPrivate *priv = PRIV (object);
  gchar *const strings[] = { priv->location, priv->source, priv->kernel,
    priv->options, priv->formats, priv->group_size, priv->used_formats };

  for (guint i = 0; i < G_N_ELEMENTS (strings); i++)
    g_free (strings[i]);
  gst_clear_structure (&priv->changes);
  gst_cl_kernel_switch_free (priv->kernels);
  gst_cl_totals_clear (&priv->totals);
  G_OBJECT_CLASS (gst_cl_kernel_filter_parent_class)->finalize (object);
}

static void
gst_cl_kernel_filter_init (GstClKernelFilter *self)
{
  self->priv = gst_cl_kernel_filter_get_instance_private (self);
  self->priv->kernels = gst_cl_kernel_switch_new ();
  g_mutex_init (&self->priv->totals.lock);
}

static void
gst_cl_kernel_filter_class_init (GstClKernelFilterClass *klass)
{
  static GstStaticPadTemplate src_template =
      GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
          GST_STATIC_CAPS (GST_CL_CAPS (GST_CL_KERNEL_FORMATS)));
  GstClBaseFilterClass *filter_class = GST_CL_BASE_FILTER_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = gst_cl_kernel_filter_dispose;
  G_OBJECT_CLASS (klass)->finalize = gst_cl_kernel_filter_finalize;
  filter_class->start = gst_cl_kernel_filter_start;
  filter_class->stop = gst_cl_kernel_filter_stop;
  filter_class->flush = gst_cl_kernel_filter_flush;
  filter_class->get_formats = gst_cl_kernel_filter_get_formats;
  filter_class->keeps_caps = gst_cl_kernel_filter_keeps_caps;
  filter_class->transform = gst_cl_kernel_filter_transform;
  filter_class->fixate = gst_cl_kernel_filter_fixate;
  filter_class->add_passes = gst_cl_kernel_filter_add_passes;
  filter_class->make_job = gst_cl_kernel_filter_make_job;
  filter_class->add_results = gst_cl_kernel_filter_add_results;

  gst_element_class_add_static_pad_template (
      GST_ELEMENT_CLASS (klass), &src_template);
  gst_cl_kernel_filter_install_properties (G_OBJECT_CLASS (klass));
  gst_cl_results_register_meta ();

  /**
   * GstClKernelFilter::get-totals:
   *
   * Returns: (transfer full): "frames", and "data" with a 64-bit sum for each
   * result
   */
  g_signal_new_class_handler ("get-totals", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
      G_CALLBACK (gst_cl_kernel_filter_get_totals), NULL, NULL, NULL,
      GST_TYPE_STRUCTURE, 0);
  g_signal_new_class_handler ("reset-totals", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
      G_CALLBACK (gst_cl_kernel_filter_reset_totals), NULL, NULL, NULL,
      G_TYPE_NONE, 0);
  gst_type_mark_as_plugin_api (GST_TYPE_CL_KERNEL_FILTER, 0);
}
