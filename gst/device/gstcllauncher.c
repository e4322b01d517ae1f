/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclimages.h"
#include "gstclprogram-private.h"
#include "policy/gstclbands.h"

/* A tuned kernel that pays for each start merges such strips itself. */
#define TUNED_STRIP_ROWS 32

struct _GstClLauncher
{
  GstClProgram *program;
  GstClActivity *activity;
  cl_kernel main;
  cl_kernel edge;
};

void
gst_cl_launcher_free (gpointer data)
{
  GstClLauncher *self = data;

  g_clear_pointer (&self->main, clReleaseKernel);
  g_clear_pointer (&self->edge, clReleaseKernel);
  g_free (self);
}

GstClLauncher *
gst_cl_launcher_acquire (
    GstClProgram *program, GstClActivity *activity, GError **error)
{
  static const gchar *const entries[] = { "gst_cl_pixels", "gst_cl_groups",
    "gst_cl_rows" };
  GstClLauncher *self = g_async_queue_try_pop (program->launchers);

  if (!self) {
    self = g_new0 (GstClLauncher, 1);
    self->program = program;
    if (!GST_CL_CREATE (activity, error, self->main, clCreateKernel,
            program->handle,
            program->shape == GST_CL_SHAPE_OWN_GROUPS
                ? program->signature->kernel
                : entries[program->shape]) ||
        (program->shape == GST_CL_SHAPE_GROUPS_AND_EDGE &&
            !GST_CL_CREATE (activity, error, self->edge, clCreateKernel,
                program->handle, entries[GST_CL_SHAPE_PIXELS]))) {
      gst_cl_launcher_free (self);
      return NULL;
    }
  }
  self->activity = activity;
  return self;
}

void
gst_cl_launcher_release (GstClLauncher *self)
{
  g_async_queue_push (self->program->launchers, self);
}

gboolean
gst_cl_launcher_set_arg (GstClLauncher *self, guint index, gsize size,
    gconstpointer value, GError **error)
{
  return GST_CL_CALL (self->activity, error, clSetKernelArg, self->main, index,
             size, value) &&
      (!self->edge ||
          GST_CL_CALL (self->activity, error, clSetKernelArg, self->edge, index,
              size, value));
}

static gboolean
set_band_args (GstClLauncher *self, const cl_int band[3], GError **error)
{
  for (guint i = 0; i < self->program->n_band_args; i++) {
    if (!gst_cl_launcher_set_arg (self, self->program->width_index + i,
            sizeof *band, &band[i], error))
      return FALSE;
  }
  return TRUE;
}

typedef struct
{
  size_t offset[3];
  size_t size[3]; /* the third is 0, or 1 for a launch with three dimensions */
} Range;

static gboolean
enqueue_range (GstClLauncher *self, cl_command_queue queue, cl_kernel kernel,
    Range range, cl_event *event, GError **error)
{
  const size_t group[3] = { self->program->group_width,
    self->program->group_height, 1 };

  return GST_CL_CALL (self->activity, error, clEnqueueNDRangeKernel, queue,
      kernel, 2 + range.size[2], range.offset, range.size, group, 0, NULL,
      event);
}

/* In the second dimension. */
static guint
count_items (
    const GstClProgram *program, guint width, guint rows, guint sharers)
{
  if (program->shape != GST_CL_SHAPE_ROWS)
    return rows * program->group_height;
  if (program->is_tuned)
    return (rows + TUNED_STRIP_ROWS - 1) / TUNED_STRIP_ROWS;
  return gst_cl_bands_count_strips (
      width, rows, program->context->info->compute_units, sharers);
}

gboolean
gst_cl_launcher_enqueue (GstClLauncher *self, cl_command_queue queue,
    guint width, guint top, guint rows, guint sharers, GstClLaunch *launch,
    GError **error)
{
  const GstClProgram *program = self->program;
  const gsize group = program->group_width;
  const gsize whole = width / group * group;
  const gsize edge = whole < width ? group : 0;
  const cl_int band[3] = { (cl_int) width, (cl_int) top, (cl_int) rows };
  const guint items = count_items (program, width, rows, sharers);
  gsize main_width = whole + edge;

  *launch = (GstClLaunch){ 0 };
  if (!set_band_args (self, band, error))
    return FALSE;

  if (program->shape == GST_CL_SHAPE_ROWS)
    main_width = 1;
  else if (program->shape == GST_CL_SHAPE_GROUPS_AND_EDGE)
    main_width = whole;

  if (main_width > 0) {
    if (!enqueue_range (self, queue, self->main,
            (Range){
                { 0,
                    program->n_band_args > 1 ? 0
                                             : top * program->group_height },
                { main_width, items } },
            &launch->events[0], error))
      return FALSE;
    launch->n_events++;
  }
  if (self->edge && edge > 0) {
    if (!enqueue_range (self, queue, self->edge,
            (Range){ { whole, top }, { edge, rows } },
            &launch->events[launch->n_events], error))
      return FALSE;
    launch->n_events++;
  }
  return TRUE;
}

static gboolean
limit_group_width (GstClLauncher *launcher, cl_kernel kernel, GError **error)
{
  GstClProgram *self = launcher->program;
  const GstClDeviceInfo *info = self->context->info;
  size_t limit = 1;

  if (!GST_CL_CALL (launcher->activity, error, clGetKernelWorkGroupInfo, kernel,
          info->device_id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
          NULL))
    return FALSE;

  if (self->shape == GST_CL_SHAPE_OWN_GROUPS)
    return (self->group_width * self->group_height <= limit &&
               self->group_width <= info->max_group_width) ||
        GST_CL_REFUSE (error, BUILD,
            "its work groups of %" G_GSIZE_FORMAT "x%" G_GSIZE_FORMAT
            " are too large, as the device allows %zu work items; set a "
            "smaller group-size",
            self->group_width, self->group_height,
            MIN (limit, info->max_group_width));
  while (self->group_width > 1 &&
      self->group_width > MIN (limit, info->max_group_width))
    self->group_width /= 2;
  return TRUE;
}

static gboolean
warm_up_kernel (GstClLauncher *launcher, cl_command_queue queue,
    cl_kernel kernel, GError **error)
{
  const GstClProgram *program = launcher->program;
  const gboolean own = program->shape == GST_CL_SHAPE_OWN_GROUPS;
  const size_t width = own ? (gsize) 2 * GST_CL_MAX_SIDE /
          program->group_width * program->group_width
                           : GST_CL_MAX_SIDE,
               height = program->group_height;

  /* PoCL loads a kernel anew for a grid larger than all before, or for the
   * first offset that is not zero. That takes seconds, and version 3 aborts if
   * it happens while the kernel is running. So the widest case goes first. */
  return (program->n_band_args > 1 ||
             enqueue_range (launcher, queue, kernel,
                 (Range){ { 0, height }, { width, height, own } }, NULL,
                 error)) &&
      enqueue_range (launcher, queue, kernel,
          (Range){ { 0, 0 }, { width, height, own } }, NULL, error) &&
      GST_CL_CALL (launcher->activity, error, clFinish, queue);
}

static gboolean
set_idle_arg (GstClLauncher *launcher, guint index, cl_mem scratch,
    GstClImages *images, GError **error)
{
  static const GstClPlane pixel = { 4, 1, .channels = 4, .sample_size = 1 };
  static const cl_long16 zero;
  const GstClParam *param = &launcher->program->signature->params[index];
  gpointer object = scratch;

  if (param->space == GST_CL_SPACE_VALUE)
    return gst_cl_launcher_set_arg (launcher, index, param->size, &zero, error);
  if (param->space == GST_CL_SPACE_LOCAL)
    return gst_cl_launcher_set_arg (launcher, index, sizeof zero, NULL, error);
  if (param->space == GST_CL_SPACE_IMAGE)
    object = gst_cl_images_take (images, &pixel, launcher->activity, error);
  else if (param->space == GST_CL_SPACE_SAMPLER)
    object = gst_cl_images_get_sampler (images, launcher->activity, error);
  return object &&
      gst_cl_launcher_set_arg (launcher, index, sizeof object, &object, error);
}

static gboolean
set_idle_args (GstClLauncher *launcher, cl_mem scratch, GstClImages *images,
    GError **error)
{
  for (guint i = 0; i < launcher->program->width_index; i++) {
    if (!set_idle_arg (launcher, i, scratch, images, error))
      return FALSE;
  }
  return set_band_args (launcher, (const cl_int[3]){ 0 }, error);
}

gboolean
gst_cl_launcher_warm_up (
    GstClProgram *self, GstClActivity *activity, GError **error)
{

  GstClLauncher *launcher = gst_cl_launcher_acquire (self, activity, error);
  cl_context context = self->context->handle;
  cl_command_queue queue = NULL;
  GstClImages images = { self->context };
  cl_mem scratch = NULL;

  if (!launcher)
    return FALSE;

  gboolean ok = limit_group_width (launcher, launcher->main, error) &&
      (!launcher->edge ||
          limit_group_width (launcher, launcher->edge, error)) &&
      GST_CL_CREATE (activity, error, queue, clCreateCommandQueue, context,
          self->context->info->device_id, 0) &&
      GST_CL_CREATE (activity, error, scratch, clCreateBuffer, context,
          CL_MEM_READ_WRITE, sizeof (cl_long16), NULL) &&
      set_idle_args (launcher, scratch, &images, error) &&
      warm_up_kernel (launcher, queue, launcher->main, error) &&
      (!launcher->edge ||
          warm_up_kernel (launcher, queue, launcher->edge, error));

  if (!ok && queue)
    GST_CL_CALL (activity, NULL, clFinish, queue);
  gst_cl_images_clear (&images);
  GST_CL_CLEAR (activity, scratch, clReleaseMemObject);
  GST_CL_CLEAR (activity, queue, clReleaseCommandQueue);
  gst_cl_launcher_release (launcher);
  return ok;
}
