/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcljob.h"

#define BUFFER_LIMIT "CL_DEVICE_MAX_MEM_ALLOC_SIZE"

GstClJob *
gst_cl_job_new (GstClTask *task, guint64 frame, guint64 pts)
{
  GstClJob *self = g_new (GstClJob, 1);

  *self = (GstClJob){ 1, gst_cl_task_ref (task),
    g_new0 (GstClInput *, task->n_images), g_new0 (GstClArgs *, task->n_passes),
    g_new (GstClStamp, task->n_passes), frame };
  for (guint i = 0; i < task->n_passes; i++)
    self->stamps[i] = (GstClStamp){ frame, pts };
  return self;
}

GstClJob *
gst_cl_job_ref (GstClJob *self)
{
  g_atomic_int_inc (&self->refcount);
  return self;
}

void
gst_cl_job_unref (GstClJob *self)
{
  if (!g_atomic_int_dec_and_test (&self->refcount))
    return;

  for (guint i = 0; i < self->task->n_images; i++)
    g_clear_pointer (&self->inputs[i], gst_cl_input_unref);
  for (guint i = 0; i < self->task->n_passes; i++)
    g_clear_pointer (&self->args[i], gst_cl_args_unref);
  g_clear_object (&self->outlet);
  gst_cl_task_unref (self->task);
  g_free (self->inputs);
  g_free (self->args);
  g_free (self->stamps);
  g_free (self);
}

void
gst_cl_job_take_over (
    GstClJob *self, const GstClJob *part, guint first_image, guint first_pass)
{
  for (guint i = 0; i < part->task->n_images; i++) {
    if (part->inputs[i])
      self->inputs[first_image + i] = gst_cl_input_ref (part->inputs[i]);
  }
  for (guint i = 0; i < part->task->n_passes; i++) {
    self->args[first_pass + i] = gst_cl_args_ref (part->args[i]);
    self->stamps[first_pass + i] = part->stamps[i];
  }
}

static guint64
get_results_size (const GstClTask *task, GstClArgs *const *args)
{
  guint64 size = 0;

  for (guint i = 0; args && i < task->n_passes; i++)
    size += args[i]->results_size;
  return size;
}

gboolean
gst_cl_job_has_state (const GstClJob *self)
{
  gboolean found = FALSE;

  for (guint i = 0; i < self->task->n_images; i++)
    found |= self->task->images[i].role == GST_CL_IMAGE_STATE;
  return found;
}

gboolean
gst_cl_job_is_due (const GstClJob *self)
{
  return get_results_size (self->task, self->args) > 0 ||
      gst_cl_job_has_state (self);
}

gboolean
gst_cl_job_is_ready (const GstClJob *self)
{
  for (guint i = 0; i < self->task->n_images; i++) {
    if (gst_cl_job_reads (self, i) && gst_cl_input_is_awaited (self->inputs[i]))
      return FALSE;
  }
  return TRUE;
}

void
gst_cl_job_break_promises (GstClJob *self)
{
  for (guint i = 0; i < self->task->n_images; i++) {
    if (self->task->images[i].role == GST_CL_IMAGE_STATE &&
        gst_cl_input_is_awaited (self->inputs[i]))
      g_atomic_int_set (&self->inputs[i]->broken, TRUE);
  }
}

gboolean
gst_cl_job_is_stranded (const GstClJob *self)
{
  for (guint i = 0; i < self->task->n_images; i++) {
    if (gst_cl_job_reads (self, i) &&
        g_atomic_int_get (&self->inputs[i]->broken))
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cl_job_is_watched (const GstClJob *self)
{
  gboolean watched = FALSE;

  for (guint i = 0; i < self->task->n_passes; i++)
    watched |= self->stamps[i].watched;
  return watched;
}

gboolean
gst_cl_job_can_be_recipe (const GstClJob *self)
{
  return gst_cl_task_get_output (self->task) ==
      &self->task->images[GST_CL_OUTPUT] &&
      !gst_cl_job_is_due (self) && !gst_cl_job_is_watched (self);
}

guint64
gst_cl_job_get_footprint (const GstClJob *self)
{
  return gst_cl_task_get_footprint (self->task, NULL) +
      get_results_size (self->task, self->args);
}

static gboolean
check_limit (const gchar *what, guint64 size, const gchar *limit_name,
    guint64 limit, GError **error)
{
  return size <= limit ||
      GST_CL_REFUSE (error, SIZE,
          "%s needs %" G_GUINT64_FORMAT
          " bytes, and the limit is %" G_GUINT64_FORMAT " (%s)",
          what, size, limit, limit_name);
}

static gboolean
image_fits (
    const GstClLayout *layout, const GstClDeviceInfo *device, GError **error)
{
  return (layout->width <= device->max_image[0] &&
             layout->height <= device->max_image[1]) ||
      GST_CL_REFUSE (error, SIZE,
          "its images have %" G_GSIZE_FORMAT "x%" G_GSIZE_FORMAT
          " pixels at most (CL_DEVICE_IMAGE2D_MAX_WIDTH and _HEIGHT)",
          device->max_image[0], device->max_image[1]);
}

static gboolean
args_fit (const GstClTask *task, const GstClPass *pass, const GstClArgs *args,
    const GstClDeviceInfo *device, GError **error)
{
  guint64 local = args->local_size;

  for (guint i = 0; i < args->n_args; i++) {
    const GstClArg *arg = &args->args[i];

    local += arg->size;
    if (arg->kind == GST_CL_ARG_IMAGE &&
        !image_fits (
            &task->images[gst_cl_pass_get_use (pass, arg->use)->image].layout,
            device, error))
      return FALSE;

    if (arg->kind == GST_CL_ARG_TABLE &&
        !check_limit ("a table", g_bytes_get_size (arg->bytes), BUFFER_LIMIT,
            device->max_buffer, error))
      return FALSE;
    if (arg->kind == GST_CL_ARG_CONSTANT_TABLE &&
        !check_limit ("a constant table", g_bytes_get_size (arg->bytes),
            "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", device->max_constant, error))
      return FALSE;
  }
  return check_limit ("local memory", local, "CL_DEVICE_LOCAL_MEM_SIZE",
             device->max_local, error) &&
      check_limit ("results-size", args->results_size, BUFFER_LIMIT,
          device->max_buffer, error);
}

static gchar *
describe_frame (const GstClTask *task)
{
  guint count = 0;
  const GstClLayout *largest = NULL;

  for (guint i = 0; i < task->n_images; i++) {
    const GstClImage *image = &task->images[i];

    if (image->role != GST_CL_IMAGE_INPUT || image->name)
      continue;
    if (count++ == 0 || image->layout.size > largest->size)
      largest = &image->layout;
  }
  return count < 2
      ? g_strdup ("the frame with its output")
      : g_strdup_printf ("a frame made of %u pictures of up to %ux%u", count,
            largest->width, largest->height);
}

/* "gradient (16588800 bytes), mean (8294400 bytes)", or nothing. */
static GString *
list_buffers (const GstClTask *task)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < task->n_images; i++) {
    if (task->images[i].name)
      g_string_append_printf (text, "%s%s (%" G_GSIZE_FORMAT " bytes)",
          text->len ? ", " : "", task->images[i].name,
          task->images[i].layout.size);
  }
  return text;
}

static gboolean
images_fit (const GstClTask *task, guint64 results_size,
    const GstClDeviceInfo *device, GError **error)
{
  guint64 largest;
  const guint64 footprint =
      gst_cl_task_get_footprint (task, &largest) + results_size;

  if (largest <= device->max_buffer && footprint <= device->memory)
    return TRUE;

  g_autoptr (GString) buffers = list_buffers (task);
  g_autofree gchar *frame = describe_frame (task);
  g_autofree gchar *one = buffers->len
      ? g_strconcat (
            "the largest of the frame and the buffers ", buffers->str, NULL)
      : g_strdup ("the frame");
  g_autofree gchar *all = g_strconcat (
      frame, buffers->len ? " and the buffers " : "", buffers->str, NULL);
  return check_limit (one, largest, BUFFER_LIMIT, device->max_buffer, error) &&
      check_limit (
          all, footprint, "CL_DEVICE_GLOBAL_MEM_SIZE", device->memory, error);
}

gboolean
gst_cl_task_fits (const GstClTask *task, GstClArgs *const *args,
    const GstClDeviceInfo *device, GError **error)
{
  if (!images_fit (task, get_results_size (task, args), device, error))
    return FALSE;

  for (guint i = 0; args && i < task->n_passes; i++) {
    if (!args_fit (task, &task->passes[i], args[i], device, error))
      return FALSE;
  }
  return TRUE;
}
