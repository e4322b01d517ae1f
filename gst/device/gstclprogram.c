/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A program is launched through entry points that take the kernel's arguments
 * and then the frame's width:
 *
 *   gst_cl_pixels  one work item a pixel; those past the width do nothing
 *   gst_cl_groups  the same without that test, which would stop a CPU's
 *                  compiler from vectorising; for whole work groups only
 *   gst_cl_rows    one work item a row
 *
 * A source with its own entries defines the first for a GPU, or the last where
 * GST_CL_ROWS is defined. They take the band's top row after the width, and are
 * launched with no offset, for which PoCL would compile them again.
 *
 * A tuned source does the same, but its rows are strips, and it takes the
 * band's number of rows too. Its gst_cl_pixels has an offset in place of the
 * top row.
 *
 * For a per-pixel kernel the first is generated, and for a CPU the second too.
 * So the work-group size never varies, which spares PoCL a compilation for
 * each, and a width of 0 warms a driver up without running any of the user's
 * code. */

#include <string.h>

#include "gstclcompiler.h"
#include "gstclprogram-private.h"
#include "gstclsignals.h"
#include "model/gstcllayout.h"
#include "model/gstclsystem.h"

#define CPU_GROUP_WIDTH 64
#define GPU_GROUP_WIDTH 256
#define STRIP_ROWS 32

typedef enum
{
  SHAPE_PIXELS,
  SHAPE_GROUPS_AND_EDGE,
  SHAPE_ROWS,
} Shape;

struct _GstClProgram
{
  GstClContext *context;
  GstClSignature *signature;
  cl_program handle;
  Shape shape;
  gsize group_width;
  guint width_index;
  guint n_band_args; /* of the width, the top row and the rows; without the top
                        row it needs an offset */
  GAsyncQueue *launchers;
};

struct _GstClLauncher
{
  GstClProgram *program;
  GstClActivity *activity;
  cl_kernel main;
  cl_kernel edge;
};

static void
launcher_free (gpointer data)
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
            program->handle, entries[program->shape]) ||
        (program->shape == SHAPE_GROUPS_AND_EDGE &&
            !GST_CL_CREATE (activity, error, self->edge, clCreateKernel,
                program->handle, entries[SHAPE_PIXELS]))) {
      launcher_free (self);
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
  size_t offset[2];
  size_t size[2];
} Range;

static gboolean
enqueue_range (GstClLauncher *self, cl_command_queue queue, cl_kernel kernel,
    Range range, cl_event *event, GError **error)
{
  const size_t group[2] = { self->program->group_width, 1 };

  return GST_CL_CALL (self->activity, error, clEnqueueNDRangeKernel, queue,
      kernel, 2, range.offset, range.size, group, 0, NULL, event);
}

gboolean
gst_cl_launcher_enqueue (GstClLauncher *self, cl_command_queue queue,
    guint width, guint top, guint rows, GstClLaunch *launch, GError **error)
{
  const GstClProgram *program = self->program;
  const gsize group = program->group_width;
  const gsize whole = width / group * group;
  const gsize edge = whole < width ? group : 0;
  const cl_int band[3] = { (cl_int) width, (cl_int) top, (cl_int) rows };
  const guint items =
      program->n_band_args == 3 ? (rows + STRIP_ROWS - 1) / STRIP_ROWS : rows;
  gsize main_width = whole + edge;

  *launch = (GstClLaunch){ 0 };
  if (!set_band_args (self, band, error))
    return FALSE;

  if (program->shape == SHAPE_ROWS)
    main_width = 1;
  else if (program->shape == SHAPE_GROUPS_AND_EDGE)
    main_width = whole;

  if (main_width > 0) {
    if (!enqueue_range (self, queue, self->main,
            (Range){ { 0, program->n_band_args > 1 ? 0 : top },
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

static gchar *
generate_entry_points (const GstClSignature *signature, Shape shape)
{
  GString *text = g_string_new ("\n\n#line 1 \"generated entry points\"\n");
  g_autoptr (GString) declared = g_string_new (NULL);
  g_autoptr (GString) passed = g_string_new (NULL);

  for (guint i = 0; i < signature->n_params; i++) {
    g_string_append_printf (
        declared, "%sgst_cl_%u, ", signature->params[i].declaration, i);
    g_string_append_printf (passed, "%sgst_cl_%u", i ? ", " : "", i);
  }

  g_string_append_printf (text,
      "kernel void gst_cl_pixels (%sint gst_cl_width)\n"
      "{ if ((int) get_global_id (0) < gst_cl_width) %s (%s); }\n",
      declared->str, signature->kernel, passed->str);
  if (shape == SHAPE_GROUPS_AND_EDGE)
    g_string_append_printf (text,
        "kernel void gst_cl_groups (%sint gst_cl_width)\n"
        "{ if (gst_cl_width > 0) %s (%s); }\n",
        declared->str, signature->kernel, passed->str);
  return g_string_free (text, FALSE);
}

static gboolean
compile_own_entries (GstClProgram *self, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  const GstClDeviceInfo *info = self->context->info;
  /* Mesa's llvmpipe works like a GPU, and ends a work item's loops without a
   * word after 65535 rounds in all. */
  const gboolean cpu =
      info->type == GST_CL_DEVICE_CPU && !strstr (info->name, "llvmpipe");
  g_autofree gchar *text =
      g_strconcat (cpu ? "#define GST_CL_ROWS\n" : "", source->text, NULL);

  self->shape = cpu ? SHAPE_ROWS : SHAPE_PIXELS;
  self->group_width = cpu ? 1 : GPU_GROUP_WIDTH;
  self->n_band_args = source->shape == GST_CL_LAUNCH_OWN_ENTRIES ? 2
      : cpu                                                      ? 3
                                                                 : 1;
  if (!(self->handle = gst_cl_compile (
            self->context, text, source->options, activity, error)) ||
      !(self->signature = gst_cl_inspect (self->handle, NULL, activity, error)))
    return FALSE;

  /* The entry's name and last arguments differ from device to device, and must
   * not show. */
  g_free (self->signature->kernel);
  self->signature->kernel =
      g_strdup (source->kernel ? source->kernel : source->origin);
  self->width_index = self->signature->n_params - self->n_band_args;
  gst_cl_signature_truncate (self->signature, self->width_index);
  return TRUE;
}

static gboolean
compile_per_pixel (GstClProgram *self, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  const gboolean cpu = self->context->info->type == GST_CL_DEVICE_CPU;

  self->shape = cpu ? SHAPE_GROUPS_AND_EDGE : SHAPE_PIXELS;
  self->n_band_args = 1;
  self->group_width = cpu ? CPU_GROUP_WIDTH : GPU_GROUP_WIDTH;
  if (!(self->handle = gst_cl_compile (
            self->context, source->text, source->options, activity, error)) ||
      !(self->signature =
              gst_cl_inspect (self->handle, source->kernel, activity, error)))
    return FALSE;

  g_autofree gchar *entry_points =
      generate_entry_points (self->signature, self->shape);
  g_autofree gchar *text = g_strconcat (source->text, entry_points, NULL);
  self->width_index = self->signature->n_params;
  GST_CL_CLEAR (activity, self->handle, clReleaseProgram);
  self->handle =
      gst_cl_compile (self->context, text, source->options, activity, error);
  return self->handle != NULL;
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

  while (self->group_width > 1 &&
      self->group_width > MIN (limit, info->max_group_width))
    self->group_width /= 2;
  return TRUE;
}

static gboolean
warm_up_kernel (GstClLauncher *launcher, cl_command_queue queue,
    cl_kernel kernel, GError **error)
{
  /* PoCL loads a kernel anew for a grid larger than all before, or for the
   * first offset that is not zero. That takes seconds, and version 3 aborts if
   * it happens while the kernel is running. So the widest case goes first. */
  return (launcher->program->n_band_args > 1 ||
             enqueue_range (launcher, queue, kernel,
                 (Range){ { 0, 1 }, { GST_CL_MAX_SIDE, 1 } }, NULL, error)) &&
      enqueue_range (launcher, queue, kernel,
          (Range){ { 0, 0 }, { GST_CL_MAX_SIDE, 1 } }, NULL, error) &&
      GST_CL_CALL (launcher->activity, error, clFinish, queue);
}

static gboolean
set_idle_args (GstClLauncher *launcher, cl_mem scratch, GError **error)
{
  static const cl_long16 zero;
  const GstClProgram *self = launcher->program;

  for (guint i = 0; i < self->width_index; i++) {
    const GstClParam *param = &self->signature->params[i];

    if (param->is_pointer
            ? !gst_cl_launcher_set_arg (
                  launcher, i, sizeof (cl_mem), &scratch, error)
            : !gst_cl_launcher_set_arg (launcher, i, param->size, &zero, error))
      return FALSE;
  }
  return set_band_args (launcher, (const cl_int[3]){ 0 }, error);
}

static gboolean
warm_up (GstClProgram *self, GstClActivity *activity, GError **error)
{
  GstClLauncher *launcher = gst_cl_launcher_acquire (self, activity, error);
  cl_context context = self->context->handle;
  cl_command_queue queue = NULL;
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
      set_idle_args (launcher, scratch, error) &&
      warm_up_kernel (launcher, queue, launcher->main, error) &&
      (!launcher->edge ||
          warm_up_kernel (launcher, queue, launcher->edge, error));

  if (!ok && queue)
    GST_CL_CALL (activity, NULL, clFinish, queue);
  GST_CL_CLEAR (activity, scratch, clReleaseMemObject);
  GST_CL_CLEAR (activity, queue, clReleaseCommandQueue);
  gst_cl_launcher_release (launcher);
  return ok;
}

GstClProgram *
gst_cl_program_build (GstClContext *context, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  GstClProgram *self = g_atomic_rc_box_new0 (GstClProgram);

  self->context = gst_cl_context_ref (context);
  self->launchers = g_async_queue_new_full (launcher_free);

  gst_cl_activity_enter (activity, GST_CL_STAGE_BUILD);
  gst_cl_signals_guard_begin ();
  /* PoCL runs the linker, and aborts if it cannot. */
  gboolean ok = gst_cl_check_spare_threads (1, error) &&
      (source->shape == GST_CL_LAUNCH_PER_PIXEL
              ? compile_per_pixel
              : compile_own_entries) (self, source, activity, error) &&
      warm_up (self, activity, error);
  gst_cl_signals_guard_end ();

  if (!ok)
    g_clear_pointer (&self, gst_cl_program_unref);
  return self;
}

GstClProgram *
gst_cl_program_ref (GstClProgram *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
program_clear (gpointer data)
{
  GstClProgram *self = data;

  g_async_queue_unref (self->launchers);
  g_clear_pointer (&self->handle, clReleaseProgram);
  g_clear_pointer (&self->signature, gst_cl_signature_unref);
  gst_cl_context_unref (self->context);
}

void
gst_cl_program_unref (GstClProgram *self)
{
  g_atomic_rc_box_release_full (self, program_clear);
}

GstClSignature *
gst_cl_program_get_signature (GstClProgram *self)
{
  return self->signature;
}
