/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libyuv and the hardware's limits, as bare loops. Each thread takes whole
 * frames, which is the way that favours them most. */

#include <CL/cl.h>
#include <libyuv/convert.h>

#include "measure.h"

/* Transfers kept in flight by the upload loop. */
#define UPLOAD_SLOTS 3

typedef struct
{
  const Options *options;
  guint8 **frames;
  gint next; /* atomic */
  gint stop; /* atomic */
  guint64 sink; /* so that reading is not optimised away */
} Work;

static const guint8 *
next_frame (Work *work)
{
  return g_atomic_int_get (&work->stop)
      ? NULL
      : work->frames[g_atomic_int_add (&work->next, 1) %
            work->options->buffers];
}

static gpointer
run_libyuv (gpointer data)
{
  Work *work = data;
  const GstVideoInfo *in = &work->options->info;
  const guint8 *frame;
  GstVideoInfo out;

  gst_video_info_set_format (
      &out, GST_VIDEO_FORMAT_GRAY8, in->width, in->height);
  guint8 *gray = g_malloc (out.size);
  while ((frame = next_frame (work))) {
    gint64 start = g_get_monotonic_time ();

    RAWToJ400 (
        frame, in->stride[0], gray, out.stride[0], in->width, in->height);
    meter_add (0, g_get_monotonic_time () - start);
    check_frame ("near-gray", &(Picture){ in, frame, in->stride[0] },
        &(Picture){ &out, gray, out.stride[0] }, FALSE);
  }
  g_free (gray);
  return NULL;
}

static gpointer
run_memory (gpointer data)
{
  Work *work = data;
  const guint8 *frame;

  while ((frame = next_frame (work))) {
    gint64 start = g_get_monotonic_time ();
    guint64 sum = 0;

    /* One byte brings in its whole cache line. */
    for (gsize i = 0; i < work->options->info.size; i += 64)
      sum += frame[i];
    __atomic_store_n (&work->sink, sum, __ATOMIC_RELAXED);
    meter_add (0, g_get_monotonic_time () - start);
  }
  return NULL;
}

static void
check_code (cl_int code)
{
  if (code != CL_SUCCESS)
    g_error ("the upload loop met OpenCL error %d", code);
}

static cl_device_id
find_gpu (void)
{
  cl_platform_id platforms[16];
  cl_device_id device;
  cl_uint count = 0;

  check_code (clGetPlatformIDs (G_N_ELEMENTS (platforms), platforms, &count));
  for (guint i = 0; i < MIN (count, G_N_ELEMENTS (platforms)); i++) {
    if (clGetDeviceIDs (platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) ==
        CL_SUCCESS)
      return device;
  }
  g_error ("there is no GPU");
}

static gpointer
run_upload (gpointer data)
{
  Work *work = data;
  const gsize size = work->options->info.size;
  cl_device_id device = find_gpu ();
  cl_event events[UPLOAD_SLOTS] = { NULL };
  gint64 starts[UPLOAD_SLOTS] = { 0 };
  const guint8 *frame;
  cl_int code;

  cl_context context = clCreateContext (NULL, 1, &device, NULL, NULL, &code);
  check_code (code);
  cl_command_queue queue = clCreateCommandQueue (context, device, 0, &code);
  cl_mem target =
      clCreateBuffer (context, CL_MEM_READ_WRITE, size, NULL, &code);
  for (gint i = 0; i < work->options->buffers; i++) {
    clCreateBuffer (context, CL_MEM_USE_HOST_PTR, size, work->frames[i], &code);
    check_code (code);
  }

  for (guint slot = 0; (frame = next_frame (work));
       slot = (slot + 1) % UPLOAD_SLOTS) {
    if (events[slot]) {
      check_code (clWaitForEvents (1, &events[slot]));
      clReleaseEvent (events[slot]);
      meter_add (0, g_get_monotonic_time () - starts[slot]);
    }
    starts[slot] = g_get_monotonic_time ();
    check_code (clEnqueueWriteBuffer (
        queue, target, CL_FALSE, 0, size, frame, 0, NULL, &events[slot]));
    check_code (clFlush (queue));
  }
  clFinish (queue);
  return NULL;
}

void
measure_peer (const Options *options)
{
  GThreadFunc run = g_str_equal (options->peer, "libyuv") ? run_libyuv
      : g_str_equal (options->peer, "memory")             ? run_memory
                                                          : run_upload;
  g_autoptr (GPtrArray) frames =
      g_ptr_array_new_with_free_func (g_aligned_free);
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  Work work = { options };

  for (gint i = 0; i < options->buffers; i++) {
    g_ptr_array_add (frames, g_aligned_alloc (1, options->info.size, 4096));
    fill_random (frames->pdata[i], options->info.size, i);
  }
  work.frames = (guint8 **) frames->pdata;

  for (gint i = 0; i < options->threads; i++)
    g_ptr_array_add (threads, g_thread_new ("peer", run, &work));
  while (g_atomic_int_get (&work.next) < options->buffers)
    g_usleep (10000);
  g_usleep ((gulong) (options->warm_up * G_USEC_PER_SEC));

  meter_start ();
  g_usleep ((gulong) (options->seconds * G_USEC_PER_SEC));
  meter_stop ();

  g_atomic_int_set (&work.stop, TRUE);
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
  meter_print (1, "");
}
