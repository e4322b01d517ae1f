/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelcaps.h"
#include "gstclkerneljobs.h"
#include "gstclkernelproperties.h"
#include "gstclresults.h"

static gboolean
take_settings (GstClUserKernel *self, GError **error)
{
  GST_CL_LOCKED (&self->lock);

  self->settings = (GstClCallSettings){ self->output, { self->grid },
    self->results_size, self->mixes };
  if (self->results_size > GST_CL_MAX_RESULTS_SIZE)
    return GST_CL_REFUSE (error, SIZE,
        "results-size is %u, and the limit is %d", self->results_size,
        GST_CL_MAX_RESULTS_SIZE);

  g_free (self->used_formats);
  self->used_formats = gst_cl_kernel_parse_formats (self->formats, error);
  if (!self->used_formats)
    return FALSE;
  return gst_cl_grid_parse_group (
      &self->settings.grid, self->group_size, error);
}

static void
set_started (GstClUserKernel *self, gboolean started)
{
  GST_CL_LOCKED (&self->lock);

  self->started = started;
}

static gboolean
start (GstElement *element, GError **error)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (element);

  if (!take_settings (self, error))
    return FALSE;

  g_autoptr (GstClKernelList) list = gst_cl_user_kernel_load (self, error);
  if (!list || !gst_cl_kernel_switch_start (self->kernels, list, error))
    return FALSE;

  gst_cl_totals_reset (&self->totals);
  set_started (self, TRUE);

  /* Another thread may have set a kernel while this one was loaded. */
  gst_cl_user_kernel_apply_changes (self);
  return TRUE;
}

static void
flush (GstElement *element)
{
  gst_cl_user_kernel_forget_frames (gst_cl_user_kernel_of (element));
}

static void
let_go (GstElement *element)
{
  gst_cl_history_let_go (&gst_cl_user_kernel_of (element)->history);
}

static void
stop (GstElement *element)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (element);

  set_started (self, FALSE);
  flush (element);
  self->advice = (GstClAdvice){ 0 };
  g_clear_pointer (&self->candidate, gst_cl_call_unref);
  g_clear_pointer (&self->introduced, gst_cl_kernel_list_unref);
  gst_cl_kernel_switch_stop (self->kernels);
}

static GstStructure *
get_totals (GstElement *element)
{
  return gst_cl_totals_get (&gst_cl_user_kernel_of (element)->totals);
}

static void
reset_totals (GstElement *element)
{
  gst_cl_totals_reset (&gst_cl_user_kernel_of (element)->totals);
}

/* The children point to their parent, so they go before it is finalized. */
static void
drop_children (gpointer data, GObject *element)
{
  GstClUserKernel *self = data;

  g_clear_list (&self->controls, (GDestroyNotify) gst_object_unparent);
}

static void
user_kernel_free (gpointer data)
{
  GstClUserKernel *self = data;
  gchar *const strings[] = { self->location, self->source, self->kernel,
    self->options, self->formats, self->group_size, self->used_formats };

  for (guint i = 0; i < G_N_ELEMENTS (strings); i++)
    g_free (strings[i]);
  gst_clear_structure (&self->buffers);
  gst_clear_structure (&self->changes);
  gst_cl_kernel_switch_free (self->kernels);
  gst_cl_totals_clear (&self->totals);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
gst_cl_user_kernel_attach (GstElement *element, gboolean mixes)
{
  GstClUserKernel *self = g_new0 (GstClUserKernel, 1);

  self->element = element;
  self->mixes = mixes;
  self->kernels = gst_cl_kernel_switch_new ();
  g_mutex_init (&self->lock);
  g_mutex_init (&self->totals.lock);
  g_object_weak_ref (G_OBJECT (element), drop_children, self);
  g_object_set_qdata_full (
      G_OBJECT (element), GST_CL_USER_KERNEL_KEY, self, user_kernel_free);
}

const GstClHooks *
gst_cl_user_kernel_install (GstElementClass *klass)
{
  static GstClHooks hooks = { .build_plan = gst_cl_user_kernel_build_plan,
    .start = start,
    .stop = stop,
    .flush = flush,
    .let_go = let_go };

  hooks.caps = gst_cl_kernel_get_caps_rules ();
  gst_cl_user_kernel_install_properties (G_OBJECT_CLASS (klass));
  gst_cl_results_register_meta ();

  g_signal_new_class_handler ("get-totals", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION, G_CALLBACK (get_totals), NULL, NULL,
      NULL, GST_TYPE_STRUCTURE, 0);
  g_signal_new_class_handler ("reset-totals", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION, G_CALLBACK (reset_totals), NULL,
      NULL, NULL, G_TYPE_NONE, 0);
  return &hooks;
}
