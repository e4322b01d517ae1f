/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltaskstate.h"

#include "gstcllock.h"

#define BAND_TIME(self, pass, device) \
  (&(self)->band_times[(pass) *GST_CL_MAX_DEVICES + (device)])

GstClTaskState *
gst_cl_task_state_new (GstClTask *task, const GstClTaskState *previous)
{
  GstClTaskState *self = g_new0 (GstClTaskState, 1);
  gboolean same = previous && previous->task->n_passes == task->n_passes;

  self->task = gst_cl_task_ref (task);
  self->kernels = g_new (GstClKernel *, task->n_passes);
  self->band_times =
      g_new0 (GstClBandTime, (gsize) task->n_passes * GST_CL_MAX_DEVICES);
  self->trusted = gst_cl_task_is_trusted (task);

  for (guint i = 0; i < task->n_passes; i++) {
    const GstClPass *pass = &task->passes[i];

    self->kernels[i] = gst_cl_catalog_acquire (pass);
    same = same && self->kernels[i] == previous->kernels[i];
    self->key = gst_cl_profile_extend_key (self->key, self->kernels[i]->id);
  }
  self->told = same ? previous->told : 0;
  return self;
}

void
gst_cl_task_state_free (GstClTaskState *self)
{
  for (guint i = 0; i < self->task->n_passes; i++) {
    gst_cl_catalog_release (self->kernels[i]);
    for (guint j = 0; j < GST_CL_MAX_DEVICES; j++)
      gst_cl_defer (
          BAND_TIME (self, i, j)->args, (GDestroyNotify) gst_cl_args_unref);
  }
  gst_cl_defer (self->task, (GDestroyNotify) gst_cl_task_unref);

  g_free (self->band_times);
  g_free (self->kernels);
  g_free (self);
}

gboolean
gst_cl_task_state_is_built (const GstClTaskState *self, guint device)
{
  gboolean built = TRUE;

  for (guint i = 0; i < self->task->n_passes; i++)
    built &= self->kernels[i]->devices[device].program != NULL;
  return built;
}

gboolean
gst_cl_task_state_is_proven (const GstClTaskState *self)
{
  gboolean proven = TRUE;

  for (guint i = 0; i < self->task->n_passes; i++)
    proven &= self->kernels[i]->proven;
  return proven;
}

GstClKernel *
gst_cl_task_state_find_refused (const GstClTaskState *self, guint device)
{
  for (guint i = 0; i < self->task->n_passes; i++) {
    if (self->kernels[i]->devices[device].refusal)
      return self->kernels[i];
  }
  return NULL;
}

gchar *
gst_cl_task_state_describe (const GstClTaskState *self)
{
  g_autoptr (GHashTable) named =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < self->task->n_passes; i++) {
    g_autofree gchar *kernel = gst_cl_kernel_describe (self->kernels[i]);

    if (g_hash_table_add (named, g_strdup (kernel)))
      g_string_append_printf (text, "%s%s", i ? " and " : "", kernel);
  }
  return g_string_free (text, FALSE);
}

/* A radius changes the cost, and so does a frame that is on a GPU already. So
 * may a table's length, but hardly its content. */
GstClProfile *
gst_cl_task_state_get_profile (const GstClTaskState *self, const GstClJob *job)
{
  guint64 values = (guintptr) job->gpu;

  for (guint i = 0; i < self->task->n_passes; i++) {
    for (guint j = 0; j < job->args[i]->n_args; j++) {
      const GstClArg *arg = &job->args[i]->args[j];

      if (arg->bytes && !arg->costs_nothing)
        values = gst_cl_profile_extend_key (values,
            arg->kind == GST_CL_ARG_VALUE ? g_bytes_hash (arg->bytes)
                                          : g_bytes_get_size (arg->bytes));
    }
  }
  return gst_cl_profile_acquire (self->key, values);
}

GstClRun *
gst_cl_task_state_new_run (
    const GstClTaskState *self, const GstClJob *job, guint device)
{
  GstClRun *run = gst_cl_run_new (job);

  for (guint i = 0; i < run->n_passes; i++) {
    const GstClBandTime *known = BAND_TIME (self, i, device);

    run->passes[i] = (GstClRunPass){
      gst_cl_program_ref (self->kernels[i]->devices[device].program),
      known->row_time, known->args != job->args[i]
    };
  }
  return run;
}

void
gst_cl_task_state_note_run (
    GstClTaskState *self, const GstClRun *run, guint device)
{
  for (guint i = 0; i < run->n_passes; i++) {
    GstClBandTime *known = BAND_TIME (self, i, device);

    self->kernels[i]->proven = TRUE;
    known->row_time = run->passes[i].row_time;
    if (known->args != run->job->args[i]) {
      gst_cl_defer (known->args, (GDestroyNotify) gst_cl_args_unref);
      known->args = gst_cl_args_ref (run->job->args[i]);
    }
  }
}
