/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine on its own, with a task of three passes: it turns the three planes
 * of an I420 frame into one sum, halves that, and adds a second input. */

#include "engine/gstclstream.h"
#include "rig.h"

#define WIDTH 70
#define HEIGHT 10
#define XY "int x = get_global_id (0), y = get_global_id (1);"

enum
{
  YUV,
  ADDED,
  SUM,
  HALF,
  OUT
};

static const struct
{
  const gchar *text;
  guint reads[2], write;
  gboolean banded;
  guint n_args;
  GstClArg args[9];
} passes[] = {
#define PLANE(use, plane) \
  { GST_CL_ARG_PLANE, use, plane }, { GST_CL_ARG_STRIDE, use, plane }
  { "kernel void sum (global uchar *o, int os, global const uchar *l, int ls, "
    "global const uchar *u, int us, global const uchar *v, int vs) {" XY
    "o[y * os + x] = l[y * ls + x] + 3 * u[y / 2 * us + x / 2] + 5 * v[y / 2 * "
    "vs + x / 2]; }",
      { YUV, YUV }, SUM, FALSE, 8,
      { PLANE (0, 0), PLANE (1, 0), PLANE (1, 1), PLANE (1, 2) } },
  { "kernel void halve (global uchar *o, int os, global const uchar *i, int "
    "is, int width, global uint *results) {" XY
    "o[y * os + x] = i[2 * y * is + 2 * x] ^ i[(2 * y + 1) * is + width - 1 - "
    "x]; atomic_inc (results); }",
      { SUM, SUM }, HALF, TRUE, 6,
      { PLANE (0, 0), PLANE (1, 0), { GST_CL_ARG_WIDTH, 1 },
          { GST_CL_ARG_RESULTS } } },
  { "kernel void add (global uchar *o, int os, global const uchar *a, int as, "
    "global const uchar *b, int bs) {" XY
    "o[y * os + x] = a[y * as + x] + b[y * bs + x]; }",
      { HALF, ADDED }, OUT, FALSE, 6,
      { PLANE (0, 0), PLANE (1, 0), PLANE (2, 0) } },
};

static GstVideoInfo yuv, small;

static GstClTask *
make_task (GstClStream *stream)
{
  GstClTask *task = gst_cl_task_new ();
  GstVideoInfo large;

  gst_video_info_set_format (&yuv, GST_VIDEO_FORMAT_I420, WIDTH, HEIGHT);
  gst_video_info_set_format (&large, GST_VIDEO_FORMAT_GRAY8, WIDTH, HEIGHT);
  gst_video_info_set_format (
      &small, GST_VIDEO_FORMAT_GRAY8, WIDTH / 2, HEIGHT / 2);
  gst_cl_task_add_image (task, GST_CL_IMAGE_INPUT, &yuv);
  gst_cl_task_add_image (task, GST_CL_IMAGE_INPUT, &small);
  gst_cl_task_add_image (task, GST_CL_IMAGE_SCRATCH, &large);
  gst_cl_task_add_image (task, GST_CL_IMAGE_SCRATCH, &small);
  gst_cl_task_add_image (task, GST_CL_IMAGE_OUTPUT, &small);
  task->pool = make_pool (&small, 16);

  for (guint i = 0; i < G_N_ELEMENTS (passes); i++) {
    const GstClSource source = { (gchar *) passes[i].text, .origin = "a test" };

    gst_cl_task_add_pass (
        task, gst_cl_stream_get_owner (stream), &source, passes[i].write)
        ->banded = passes[i].banded;
    gst_cl_task_write (task, passes[i].write, 1);
    for (guint j = 0; j < 2; j++)
      gst_cl_task_read (
          task, passes[i].reads[j], passes[i].reads[j] == YUV ? 7 : 1);
  }
  return task;
}

static GstClInput *
make_input (const GstClImage *image, const GstVideoInfo *info, guint seed)
{
  g_autoptr (GstBuffer) buffer = make_frame (info, seed);
  GstClInput *input = gst_cl_input_new (buffer);

  for (guint i = 0; i < image->layout.n_planes; i++) {
    const GstClPlane *plane = &image->layout.planes[i];

    fail_unless (gst_cl_input_map (input, i, plane->offset,
        gst_cl_plane_get_size (plane), plane->stride, NULL));
  }
  return input;
}

static guint8
sum_at (const GstClInputPlane *planes, gsize x, gsize y)
{
  return planes[0].data[y * planes[0].stride + x] +
      3 * planes[1].data[y / 2 * planes[1].stride + x / 2] +
      5 * planes[2].data[y / 2 * planes[2].stride + x / 2];
}

static void
check_result (const GstClJob *job, const GstClResult *result)
{
  const GstClInputPlane *planes = job->inputs[YUV]->planes;
  g_autofree guint8 *wanted = g_malloc0 (small.size);

  for (gsize y = 0; y < HEIGHT / 2; y++) {
    for (gsize x = 0; x < WIDTH / 2; x++)
      wanted[y * small.stride[0] + x] =
          (sum_at (planes, 2 * x, 2 * y) ^
              sum_at (planes, WIDTH - 1 - x, 2 * y + 1)) +
          job->inputs[ADDED]->planes[0].data[y * small.stride[0] + x];
  }
  fail_unless (result->frame == job->frame && !result->lost);
  fail_unless_equals_int (
      gst_buffer_memcmp (result->output, 0, wanted, small.size), 0);
  fail_unless (!result->results->pdata[0] && !result->results->pdata[2]);
  fail_unless_equals_int (
      *(const guint32 *) g_bytes_get_data (result->results->pdata[1], NULL),
      WIDTH / 2 * (HEIGHT / 2));
}

static void
pass_job (GstClStream *stream, GstClTask *task, guint number)
{
  g_autoptr (GstClJob) job = gst_cl_job_new (task, number, 0);
  GstClResult result;

  job->inputs[YUV] = make_input (&task->images[YUV], &yuv, number);
  job->inputs[ADDED] = make_input (&task->images[ADDED], &small, number + 100);
  for (guint i = 0; i < task->n_passes; i++) {
    job->args[i] = gst_cl_args_new (passes[i].n_args);
    memcpy (job->args[i]->args, passes[i].args,
        passes[i].n_args * sizeof (GstClArg));
  }
  job->args[1]->results_size = sizeof (guint32);

  fail_unless_equals_int (
      gst_cl_stream_submit (
          stream, GST_MINI_OBJECT (gst_buffer_new ()), gst_cl_job_ref (job)),
      GST_FLOW_OK);
  fail_unless (gst_cl_stream_pop (stream, &result));
  check_result (job, &result);
  gst_cl_result_clear (&result);
}

GST_START_TEST (test_three_passes_are_exact_through_a_device_failure)
{
  use_path (__i__, 1, "");

  g_autoptr (GstClStream) stream =
      gst_cl_stream_open ("test", "all", &(GstClSettings){ 0 }, FALSE, NULL);
  g_autoptr (GstClTask) task = make_task (stream);
  g_autoptr (GPtrArray) signatures = NULL;

  fail_unless_equals_int (
      gst_cl_stream_prepare (stream, task, &signatures), GST_FLOW_OK);
  fail_unless_equals_string (
      ((GstClSignature *) signatures->pdata[1])->kernel, "halve");

  /* Each plane of the inputs goes up once, and no scratch image moves. */
  pass_job (stream, task, 0);
  fail_unless_equals_int (
      faults_get_counts ().uploads, __i__ == DRIVER_POCL ? 0 : 4);

  for (guint nth = 1; nth <= 3; nth++) {
    g_autofree gchar *rule = g_strdup_printf (
        "call=clEnqueueNDRangeKernel nth=%u fault=status", nth);

    pass_job (stream, task, 2 * nth - 1);
    faults_add (rule);
    pass_job (stream, task, 2 * nth);
    fail_unless_equals_int (faults_get_counts ().contexts, 1 + nth);
  }
  gst_cl_stream_close (stream);
  gst_buffer_pool_set_active (task->pool, FALSE);
}
GST_END_TEST;

static Suite *
passes_suite (void)
{
  Suite *suite = suite_create ("passes");

  tcase_add_loop_test (add_case (suite),
      test_three_passes_are_exact_through_a_device_failure, 0, N_PATHS);
  return suite;
}

GST_CHECK_MAIN (passes);
