/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Other libraries and the hardware's limits, as bare loops. Each thread takes
 * whole frames, which is the way that favours them most. */

#include <CL/cl.h>
#include <libyuv/convert.h>

#include "converters.h"
#include "measure.h"

/* Transfers kept in flight by the upload loop. */
#define UPLOAD_SLOTS 3

/* The hardware's own prefetching stops at each page's end. */
#define PREFETCH_LINES 32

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
run_conversion (gpointer data)
{
  Work *work = data;
  const Options *options = work->options;
  guint8 *output = g_aligned_alloc (1, options->to.size + 4096, 4096);
  gpointer context = NULL;
  const guint8 *frame;

  while ((frame = next_frame (work))) {
    gint64 start = g_get_monotonic_time ();

    if (g_str_equal (options->peer, "libyuv"))
      convert_with_libyuv (&options->info, frame, &options->to, output);
    else
      convert_with_swscale (
          &context, &options->info, frame, &options->to, output);
    meter_add (0, g_get_monotonic_time () - start);
  }
  g_aligned_free (output);
  return NULL;
}

/* Reads three bytes and writes one, as gray does, with no work to speak of. */
static gpointer
run_memory (gpointer data)
{
  typedef guint64 Line __attribute__ ((vector_size (64)));
  Work *work = data;
  const gsize lines = work->options->info.size / 3 / sizeof (Line);
  Line *out = g_aligned_alloc (lines, sizeof (Line), 4096);
  const guint8 *frame;

  while ((frame = next_frame (work))) {
    const Line *in = (const Line *) frame;
    gint64 start = g_get_monotonic_time ();

    for (gsize i = 0; i < lines; i++, in += 3) {
      for (guint j = 0; j < 3; j++)
        __builtin_prefetch (in + PREFETCH_LINES + j);
      out[i] = in[0] ^ in[1] ^ in[2];
    }
    __atomic_store_n (&work->sink, out[lines / 2][0], __ATOMIC_RELAXED);
    meter_add (0, g_get_monotonic_time () - start);
  }
  g_aligned_free (out);
  return NULL;
}

static void
check_code (cl_int code)
{
  if (code != CL_SUCCESS)
    g_error ("a bare loop met OpenCL error %d", code);
}

static cl_device_id
find_device (cl_device_type type)
{
  cl_platform_id platforms[16];
  cl_device_id device;
  cl_uint count = 0;

  check_code (clGetPlatformIDs (G_N_ELEMENTS (platforms), platforms, &count));
  for (guint i = 0; i < MIN (count, G_N_ELEMENTS (platforms)); i++) {
    if (clGetDeviceIDs (platforms[i], type, 1, &device, NULL) == CL_SUCCESS)
      return device;
  }
  g_error ("there is no such device");
}

/* With a conversion, its output is downloaded meanwhile. */
static gpointer
run_upload (gpointer data)
{
  Work *work = data;
  const gsize size = work->options->info.size;
  cl_device_id device = find_device (CL_DEVICE_TYPE_GPU);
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

  const gsize back = work->options->to.size;
  guint8 *output = g_aligned_alloc (UPLOAD_SLOTS, back + 1, 4096);
  cl_command_queue down = clCreateCommandQueue (context, device, 0, &code);
  cl_mem source =
      clCreateBuffer (context, CL_MEM_READ_WRITE, back + 1, NULL, &code);
  clCreateBuffer (
      context, CL_MEM_USE_HOST_PTR, UPLOAD_SLOTS * (back + 1), output, &code);
  check_code (code);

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
    if (back) {
      cl_event uploaded = events[slot];

      check_code (clEnqueueReadBuffer (down, source, CL_FALSE, 0, back,
          output + slot * back, 1, &uploaded, &events[slot]));
      check_code (clFlush (down));
      clReleaseEvent (uploaded);
    }
  }
  clFinish (queue);
  clFinish (down);
  return NULL;
}

/* All that any program must do before its first frame is gray. */
static void
measure_launch (const GstVideoInfo *in)
{
  const gchar *text =
      "kernel void gray (global const uchar *in, global uchar *out) {"
      "  size_t i = get_global_id (0);"
      "  out[i] = (9798 * in[3 * i] + 19235 * in[3 * i + 1] + 3735 * in[3 * i "
      "+ 2] + 16384) >> 15; }";
  const size_t pixels = (size_t) in->width * in->height;
  g_autofree guint8 *frame = g_malloc0 (in->size);
  const gint64 start = g_get_monotonic_time ();
  cl_device_id device = find_device (CL_DEVICE_TYPE_ALL);
  cl_int code;

  cl_context context = clCreateContext (NULL, 1, &device, NULL, NULL, &code);
  cl_command_queue queue = clCreateCommandQueue (context, device, 0, &code);
  cl_program program =
      clCreateProgramWithSource (context, 1, &text, NULL, &code);
  check_code (clBuildProgram (program, 1, &device, NULL, NULL, NULL));
  cl_kernel kernel = clCreateKernel (program, "gray", &code);
  const cl_mem buffers[] = {
    clCreateBuffer (context, CL_MEM_USE_HOST_PTR, in->size, frame, &code),
    clCreateBuffer (context, CL_MEM_WRITE_ONLY, pixels, NULL, &code),
  };

  for (guint i = 0; i < G_N_ELEMENTS (buffers); i++)
    check_code (clSetKernelArg (kernel, i, sizeof (cl_mem), &buffers[i]));
  check_code (clEnqueueNDRangeKernel (
      queue, kernel, 1, NULL, &pixels, NULL, 0, NULL, NULL));
  check_code (clFinish (queue));
  meter_print_one (start);
}

void
measure_peer (const Options *options)
{
  if (g_str_equal (options->peer, "launch")) {
    measure_launch (&options->info);
    return;
  }
  GThreadFunc run = g_str_equal (options->peer, "upload") ? run_upload
      : g_str_equal (options->peer, "memory")             ? run_memory
      : options->to.size                                  ? run_conversion
                                                          : run_libyuv;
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
