/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Injects each kind of fault at each place where the plugin calls OpenCL, on
 * both data paths, with and without a second device. The places are found by
 * runs that record them. With an argument N, every Nth case runs, and else a
 * sample. */

#include <gst/base/gstaggregator.h>
#include <unistd.h>

#include "rig.h"

/* Between them the arguments, the layouts and the trace reach every call. */
static const gchar kernel[] =
    "kernel void k (global const uchar *src, global uchar *dst, int "
    "src_stride, int dst_stride,\n"
    "    constant uchar *white, ulong frame, int zero, global uint *results) "
    "{\n"
    "  int x = get_global_id (0), y = get_global_id (1);\n"
    "  dst[y * dst_stride + x] = white[zero] - src[y * src_stride + x]; "
    "atomic_inc (results); }";

#define SHORT_PATIENCE "scheduler=round-robin stall-timeout=150"
#define SETTINGS \
  "parameters=\"p,white=<255>,zero=0\" results-size=1 " \
  "trace-file=/dev/null " SHORT_PATIENCE

static const struct
{
  const gchar *rule;
  gboolean passes; /* so that even a single device must deliver */
  gboolean commands_only;
} kinds[] = {
  { "fault=error", TRUE },
  { "fault=memory", TRUE },
  { "fault=block ms=200", TRUE },
  { "fault=block", FALSE },
  { "fault=lose ms=100", TRUE },
  { "fault=lose", FALSE },
  { "fault=status", TRUE, TRUE },
  { "fault=late ms=200", TRUE, TRUE },
  { "fault=late", FALSE, TRUE },
};

/* Later ones add only the places that earlier ones on their path miss. */
typedef struct
{
  Driver path;
  gboolean gray;
  gboolean after_failure; /* for the calls that clean up */

  /* A scene with this has all its places, whatever others have. */
  Rig *(*make) (const gchar *settings);
} Scene;

static const Scene scenes[] = {
  { DRIVER_POCL },
  { DRIVER_POCL_DISCRETE },
  { DRIVER_POCL_DISCRETE, .gray = TRUE },
  { DRIVER_POCL, .after_failure = TRUE },
  { DRIVER_POCL_DISCRETE, .after_failure = TRUE },
  { DRIVER_POCL_DISCRETE, .make = rig_new_mixer },
  { DRIVER_POCL_DISCRETE, .make = rig_new_compositor },
  { DRIVER_POCL, .make = rig_new_stateful_filter },
  { DRIVER_POCL_DISCRETE, .make = rig_new_stateful_filter },
  { DRIVER_POCL_DISCRETE, .make = rig_new_tensor },
};

typedef struct
{
  gchar call[64];
  gchar site[32];
  guint scene;
  guint kind;
  guint devices;
} Case;

static GArray *cases;
static guint earlier_faults;

static gboolean
has_struck (void)
{
  return faults_get_counts ().struck > earlier_faults;
}

static gboolean
is_over (Rig *rig, gboolean may_fail)
{
  /* Builds take their time, so the limit is set only once all is lost. */
  if (may_fail && has_struck ())
    g_object_set (rig->h->element, "recovery-timeout", 300, NULL);
  if (log_count (rig->log, GST_MESSAGE_ERROR, "") == 0)
    return gst_harness_buffers_in_queue (rig->h) > 0;

  log_expect (rig->log, may_fail ? GST_MESSAGE_ERROR : GST_MESSAGE_UNKNOWN,
      " stage: ",
      log_count (rig->log, GST_MESSAGE_ERROR, "the first call") ? "" : " cl",
      NULL);
  return TRUE;
}

typedef struct
{
  Rig *rig;
  GstBuffer *buffer;
} Push;

static gpointer
push (gpointer data)
{
  return GINT_TO_POINTER (gst_harness_push (
      ((Push *) data)->rig->h, gst_buffer_ref (((Push *) data)->buffer)));
}

/* FALSE if the stream has ended with an error. */
static gboolean
pass_frame (Rig *rig, gboolean may_fail)
{
  const guint number = rig->pushed++;
  g_autoptr (GstBuffer) input = number % 4 < 2
      ? make_frame (&rig->in, number)
      : make_frame_with_layout (
            &rig->in, 4 * rig->in.size, 0, 2 * rig->in.stride[0]);
  Push job = { rig, input };

  GST_BUFFER_OFFSET (input) = number;
  GST_BUFFER_PTS (input) = number * FRAME_TIME;
  GThread *pusher = g_thread_new ("pusher", push, &job);
  WAIT_UNTIL (is_over (rig, may_fail));
  g_thread_join (pusher);

  g_autoptr (GstBuffer) output = gst_harness_try_pull (rig->h);
  if (!output)
    return FALSE;

  fail_unless_equals_uint64 (GST_BUFFER_PTS (output), number * FRAME_TIME);
  GstVideoInfo out = rig_get_output (rig);
  check_pixels (input, &rig->in, output, &out, rig->reference, NULL);
  if (rig->reference == reference_invert)
    fail_unless_equals_int (
        *(const guint32 *) g_bytes_get_data (get_results (output), NULL),
        rig->in.width * rig->in.height);
  return TRUE;
}

static void
pass_frames (Rig *rig, guint count, gboolean may_fail)
{
  for (guint i = 0; i < count && pass_frame (rig, may_fail); i++)
    continue;
}

static Rig *
start (const Scene *scene, guint devices, const gchar *rule)
{
  use_path (scene->path, devices, rule);
  if (scene->after_failure)
    faults_add ("device=0 call=clFlush fault=error");

  Rig *rig = scene->gray ? rig_new ("clgrayscale " SHORT_PATIENCE)
      : scene->make      ? scene->make (SHORT_PATIENCE)
                         : rig_new_filter (kernel, SETTINGS, "GRAY8");
  if (!scene->gray && !scene->make)
    rig->reference = reference_invert;

  /* Large enough to be pinned, and with an edge beside whole work groups. */
  rig_set_input (rig,
      scene->gray || scene->make == rig_new_tensor ? "RGB" : "GRAY8",
      scene->gray ? 63 : 16383, 5);
  return rig;
}

static void
print_sites (const Scene *scene, gint file)
{
  faults_record_sites ();
  g_autoptr (Rig) rig = start (scene, 1, "");

  pass_frames (rig, 12, FALSE);
  WAIT_UNTIL (scene->path == DRIVER_POCL || scene->gray ||
      faults_get_counts ().wrappers > 0);
  g_autofree gchar *sites = faults_get_sites ();
  fail_unless (write (file, sites, strlen (sites)) == (gssize) strlen (sites));
}

GST_START_TEST (test_fault)
{
  const Case *self = &g_array_index (cases, Case, __i__);
  const gboolean has_device = !g_str_has_prefix (self->call, "clGetPlatform") &&
      !g_str_equal (self->call, "clGetDeviceIDs");
  const gboolean hangs_discovery =
      (!has_device || g_str_equal (self->call, "clGetDeviceInfo")) &&
      g_str_equal (kinds[self->kind].rule, "fault=block");
  const gboolean loses_discovery =
      g_str_equal (self->call, "clGetDeviceInfo") &&
      g_str_has_prefix (kinds[self->kind].rule, "fault=lose");
  const gboolean may_fail = hangs_discovery ||
      (self->devices == 1 && (!kinds[self->kind].passes || loses_discovery));
  /* On any device, since some calls are made for the first frame only. */
  g_autofree gchar *rule = g_strdup_printf (
      "call=%s site=%s %s", self->call, self->site, kinds[self->kind].rule);

  GST_INFO ("case %d: %u devices in scene %u, %s", __i__, self->devices,
      self->scene, rule);
  earlier_faults = scenes[self->scene].after_failure;
  g_autoptr (Rig) rig = start (&scenes[self->scene], self->devices, rule);

  WAIT_UNTIL (!pass_frame (rig, may_fail) || has_struck ());
  fail_unless (has_struck ());
  if (log_count (rig->log, GST_MESSAGE_ERROR, "") == 0)
    pass_frames (rig, 4, may_fail);

  /* A mixer sends EOS itself after an error. */
  if (!GST_IS_AGGREGATOR (rig->h->element) ||
      log_count (rig->log, GST_MESSAGE_ERROR, "") == 0)
    rig_expect_eos (rig);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->h), 0);
  faults_clear ();
}
GST_END_TEST;

/* A test that runs in a child, and leaves the sites in a pipe. */
static gint sites_pipe[2];

GST_START_TEST (test_no_fault) { print_sites (&scenes[__i__], sites_pipe[1]); }
GST_END_TEST;

static gint
compare_cases (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Case));
}

static gboolean
is_last_release (const gchar *call)
{
  return g_str_equal (call, "clReleaseContext");
}

static gboolean
is_covered (const gchar *call, const gchar *site, Driver path)
{
  for (guint i = 0; i < cases->len; i++) {
    const Case *known = &g_array_index (cases, Case, i);

    if (g_str_equal (known->call, call) &&
        (is_last_release (call) || g_str_equal (known->site, site)) &&
        scenes[known->scene].path == path)
      return TRUE;
  }
  return FALSE;
}

static gboolean
add_cases (guint scene)
{
  Suite *suite = suite_create ("sites");
  gchar sites[16384] = "";

  tcase_add_loop_test (
      add_case (suite), test_no_fault, (gint) scene, (gint) scene + 1);
  if (pipe (sites_pipe) != 0 ||
      gst_check_run_suite (suite, "sites", __FILE__) != 0 ||
      read (sites_pipe[0], sites, sizeof sites - 1) <= 0)
    return FALSE;

  g_auto (GStrv) words = g_strsplit_set (g_strstrip (sites), " \n", -1);
  for (gchar **word = words; *word; word += 2) {
    if (!scenes[scene].make &&
        is_covered (word[0], word[1], scenes[scene].path))
      continue;

    for (guint i = 0; i < 2 * G_N_ELEMENTS (kinds); i++) {
      Case one = { .scene = scene, .kind = i / 2, .devices = 1 + i % 2 };

      g_strlcpy (one.call, word[0], sizeof one.call);
      /* Whichever thread is last releases these, so their place varies. */
      g_strlcpy (
          one.site, is_last_release (word[0]) ? "0" : word[1], sizeof one.site);
      if (!kinds[one.kind].commands_only ||
          g_str_has_prefix (one.call, "clEnqueue"))
        g_array_append_val (cases, one);
    }
  }
  return TRUE;
}

int
main (int argc, char **argv)
{
  /* The step of a sample shares no factor with the number of cases at a site.
   */
  const guint step = argc > 1 ? g_ascii_strtoull (argv[1], NULL, 10)
                              : (guint) few_or_all (211, 47),
              first = argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : 0;

  gst_check_init (&argc, &argv);
  cases = g_array_new (FALSE, FALSE, sizeof (Case));
  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++) {
    if (!add_cases (i))
      return 1;
  }
  g_array_sort (cases, compare_cases);

  Suite *suite = suite_create ("sweep");
  TCase *tc = add_case (suite);
  for (guint i = first; i < cases->len; i += MAX (step, 1))
    tcase_add_loop_test (tc, test_fault, (gint) i, (gint) i + 1);
  return gst_check_run_suite (suite, "sweep", __FILE__) != 0;
}
