/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Beside cameras, encoders, queues and caps that change: wherever videoconvert
 * delivers every frame, so do our elements. And whatever happens to a random
 * pipeline, its frames are those that it makes with no chain and no fault. */

#include "camera.h"
#include "rig.h"
#include "player.h"

#define SIZES \
  "video/x-raw,width=160,height=120", "video/x-raw,width=80,height=60"
#define GRAY_FORMATS "video/x-raw,format=GRAY8", "video/x-raw,format=I420"

/* A pipeline with a sink called "out", and what is done to it as frames reach
 * the element called "watch", or the sink if there is none. */
typedef struct
{
  const gchar *line;
  const gchar *caps[2]; /* for the capsfilter "change", in turn */
  guint change_every;
  guint reconfigure_every;
  guint seek_at;
  gboolean unheard; /* the event of a change gets no further than "cl" */

  /* Out: */
  gint frames, changes; /* atomic */
  gint delivered; /* atomic: since the last seek */
  GstElement *pipeline;
} Scene;

static _Thread_local gboolean changing;

static void
change_caps (Scene *scene)
{
  g_autoptr (GstElement) filter =
      gst_bin_get_by_name (GST_BIN (scene->pipeline), "change");

  changing = TRUE;
  gst_util_set_object_arg (G_OBJECT (filter), "caps",
      scene->caps[(g_atomic_int_add (&scene->changes, 1) + 1) % 2]);
  changing = FALSE;
}

/* As if the thread that carries it had lost its core. */
static GstPadProbeReturn
drop_news_of_change (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  return changing ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
watch (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Scene *scene = data;
  const guint frames = g_atomic_int_add (&scene->frames, 1) + 1;

  if (scene->change_every && frames % scene->change_every == 0)
    change_caps (scene);
  if (scene->reconfigure_every && frames % scene->reconfigure_every == 0)
    gst_pad_push_event (pad, gst_event_new_reconfigure ());
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
count (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Scene *scene = data;

  if (info->type & GST_PAD_PROBE_TYPE_BUFFER)
    g_atomic_int_inc (&scene->delivered);
  else if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP)
    g_atomic_int_set (&scene->delivered, 0);
  return GST_PAD_PROBE_OK;
}

static void
add_probes (Scene *scene)
{
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (scene->pipeline), "out");
  g_autoptr (GstElement) watched =
      gst_bin_get_by_name (GST_BIN (scene->pipeline), "watch");

  gst_pad_add_probe ((watched ? watched : sink)->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, watch, scene, NULL);
  gst_pad_add_probe (sink->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_FLUSH, count, scene,
      NULL);
}

/* Returns the frames that reached the sink, or -1 after an error or after
 * @patience with no frame. */
static gint
play (Scene *scene, gint64 patience)
{
  g_autoptr (GstElement) pipeline = scene->pipeline =
      launch ("%s", scene->line);
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "cl");
  g_autoptr (Log) log = log_new (pipeline);
  gint64 deadline = g_get_monotonic_time () + patience;
  gint seen = scene->frames = scene->changes = scene->delivered = 0;

  add_probes (scene);
  if (scene->unheard)
    gst_pad_add_probe (element->sinkpads->data,
        GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, drop_news_of_change, NULL, NULL);
  if (scene->seek_at) {
    gst_element_set_state (pipeline, GST_STATE_PAUSED);
    while (g_atomic_int_get (&scene->frames) == 0 &&
        g_get_monotonic_time () < deadline)
      g_usleep (500);
    gst_element_seek (pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
        GST_SEEK_TYPE_SET, scene->seek_at * FRAME_TIME, GST_SEEK_TYPE_SET,
        (scene->seek_at + 40) * FRAME_TIME);
  }

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (!log_count (log, GST_MESSAGE_EOS | GST_MESSAGE_ERROR, "") &&
      g_get_monotonic_time () < deadline) {
    const gint frames = g_atomic_int_get (&scene->frames);

    if (frames != seen)
      deadline = g_get_monotonic_time () + patience;
    seen = frames;
    g_usleep (500);
  }

  const gboolean whole = log_count (log, GST_MESSAGE_EOS, "") &&
      !log_count (log, GST_MESSAGE_ERROR, "");
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
  if (element && whole)
    check_frames_add_up (element);
  return whole ? scene->delivered : -1;
}

#define CAMERA(settings) \
  "testcamera num-buffers=100 " settings " ! video/x-raw,format="
#define KEEPER "appsink name=out sync=false wait-on-eos=false"
#define SCALED \
  "videotestsrc num-buffers=100 ! video/x-raw,format=RGB ! videoscale ! "
#define CHANGE(caps) " ! capsfilter name=change caps=video/x-raw," caps
#define OUT " ! fakesink name=out"

static const Scene scenes[] = {
  /* Upstream's buffers are few, and downstream keeps frames. */
  { CAMERA ("") "NV12 ! clgrayscale name=cl ! x264enc" OUT },
  { CAMERA ("hidden=true") "NV12 ! clgrayscale name=cl ! x264enc" OUT },
  { CAMERA ("") "GRAY8 ! clgrayscale name=cl ! " KEEPER },
  { CAMERA ("") "RGB ! clfilter name=cl kernel=histogram ! " KEEPER },
  { CAMERA (
      "hidden=true") "RGB ! clfilter name=cl kernel=histogram ! " KEEPER },
  { CAMERA ("") "NV12 ! clgrayscale name=cl ! video/x-raw,format=I420 ! tee "
                "! " KEEPER,
      .reconfigure_every = 10 },
  /* Downstream changes its mind. */
  { SCALED "queue max-size-buffers=5 ! clgrayscale name=cl" CHANGE (
        "width=160,height=120 caps-change-mode=delayed") OUT,
      { SIZES }, 25 },
  { SCALED "clgrayscale name=cl" CHANGE ("width=160,height=120") OUT, { SIZES },
      10 },
  { SCALED "clfilter name=cl kernel=histogram" CHANGE ("width=160,height=120")
          OUT,
      { SIZES }, 10 },
  { SCALED "clgrayscale name=cl" CHANGE ("format=GRAY8") OUT, { GRAY_FORMATS },
      3 },
  /* Upstream makes more frames before the news would reach it. */
  { SCALED "clgrayscale name=cl" CHANGE ("width=160,height=120") OUT, { SIZES },
      40, .unheard = TRUE },
  { SCALED "clmixer name=cl kernel=blend" CHANGE ("width=160,height=120") OUT,
      { SIZES }, 40, .unheard = TRUE },
  /* The allocation query has other caps than the frames. */
  { "videotestsrc num-buffers=100 ! rgb2bayer ! capssetter replace=true "
    "join=false "
    "caps=video/x-raw,format=GRAY8,width=320,height=240,framerate=30/1 ! "
    "clgrayscale name=cl" OUT },
};

GST_START_TEST (test_every_frame_is_delivered)
{
  Scene scene = scenes[__i__];

  if ((strstr (scene.line, "x264enc") && !have ("x264enc")) ||
      (strstr (scene.line, "rgb2bayer") && !have ("rgb2bayer")))
    return;
  use_pocl (2, "slow=1");
  camera_register ();
  fail_unless_equals_int (play (&scene, PATIENCE / 4), 100);
}
GST_END_TEST;

GST_START_TEST (test_frames_in_flight_are_made_again_for_new_caps)
{
  static const guint8 red[] = { 255, 0, 0, 0 };

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale stall-timeout=0");

  rig_set_input (rig, "RGBx", 8, 8);
  rig_pass (rig, 1);
  faults_add ("call=clEnqueueNDRangeKernel fault=late");
  GstBuffer *input = make_frame (&rig->in, 1);
  for (gsize i = 0; i < rig->in.size; i += sizeof red)
    gst_buffer_fill (input, i, red, sizeof red);
  gst_buffer_add_video_region_of_interest_meta (input, "face", 4, 4, 2, 2);
  fail_unless_equals_int (gst_harness_push (rig->h, input), GST_FLOW_OK);

  gst_harness_set_sink_caps_str (
      rig->h, "video/x-raw,format=GRAY8,colorimetry=bt709,width=4,height=4");
  faults_clear ();
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
  fail_unless_equals_int (rig_get_output (rig).width, 4);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (output), FRAME_TIME);
  fail_unless_equals_int (gst_buffer_memcmp (output, 12, "\77\77\77\77", 4), 0);
  fail_unless_equals_int (
      gst_buffer_get_video_region_of_interest_meta (output)->x, 2);
}
GST_END_TEST;

#define PICK(dice, ...) \
  ((const gchar *[]){ __VA_ARGS__ }[g_rand_int_range ( \
      dice, 0, G_N_ELEMENTS (((const gchar *[]){ __VA_ARGS__ })))])

/* Appends all that follows the element. */
static void
invent_downstream (GRand *dice, GString *line, Scene *scene, gboolean gray)
{
  static const gchar *const changes[][2] = { { SIZES }, { GRAY_FORMATS } };
  const gboolean encodes =
      have ("x264enc") && g_rand_int_range (dice, 0, 4) == 0;

  g_string_append (
      line, PICK (dice, "", "", " ! queue", " ! queue max-size-buffers=2"));
  if (g_rand_boolean (dice)) {
    memcpy (scene->caps, changes[gray && g_rand_boolean (dice)],
        sizeof scene->caps);
    scene->change_every = g_rand_int_range (dice, 2, 20);
    /* After a queue it is luck whether the frames in that get through. */
    g_string_append_printf (line,
        " ! capsfilter name=change caps=%s caps-change-mode=%s", scene->caps[0],
        strstr (line->str, "queue") ? "delayed"
                                    : PICK (dice, "delayed", "immediate"));
  }
  g_string_append (line, " ! identity name=watch");

  /* A query that waits behind a branch in preroll would deadlock any element.
   */
  const gboolean branches = g_rand_boolean (dice);
  if (branches)
    g_string_append_printf (line,
        " ! tee name=t t. ! queue ! %s async=false t. ! queue",
        PICK (dice, "fakesink", "appsink sync=false wait-on-eos=false"));
  if (encodes)
    g_string_append (line,
        " ! videoconvert ! video/x-raw,format=I420 ! x264enc "
        "speed-preset=superfast threads=1 rc-lookahead=12");
  g_string_append (line, PICK (dice, OUT, " ! " KEEPER));
  g_string_append (line, branches ? " async=false" : "");
}

GST_START_TEST (test_random_pipelines_deliver_what_videoconvert_does)
{
  const guint first = from_environment ("CL_TEST_SEED", 1),
              seeds =
                  from_environment ("CL_TEST_PIPELINES", few_or_all (40, 100));
  guint compared = 0;

  use_pocl (2, "device=0 slow=1; device=1 discrete");
  camera_register ();
  for (guint seed = first; seed < first + seeds; seed++) {
    g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
    const gchar *ours = PICK (dice, "clgrayscale", "clgrayscale",
        "clfilter kernel=invert", "clfilter kernel=histogram");
    const gboolean gray = g_str_equal (ours, "clgrayscale");
    g_autoptr (GString) line = g_string_new (PICK (dice, "videotestsrc",
        "testcamera", "testcamera spare=1", "testcamera hidden=true"));
    Scene scene = { .reconfigure_every = g_rand_int_range (dice, 0, 3) ? 0 : 7,
      .seek_at = g_rand_int_range (dice, 0, 3) ? 0 : 20 };

    g_string_append_printf (line,
        " num-buffers=%d ! video/x-raw,framerate=25/1,format=%s",
        scene.seek_at ? -1 : 40,
        gray ? PICK (dice, "NV12", "RGB", "GRAY8", "YUY2")
             : PICK (dice, "RGB", "GRAY8"));
    g_string_append (line, PICK (dice, "", " ! videoscale"));
    g_string_append (
        line, PICK (dice, "", " ! queue", " ! queue max-size-buffers=5"));
    g_string_append (line, " ! videoconvert name=other");
    invent_downstream (dice, line, &scene, gray);

    scene.line = line->str;
    if (play (&scene, G_TIME_SPAN_SECOND / 5) != 40)
      continue;

    g_autofree gchar *element = g_strconcat (ours, " name=cl", NULL);
    g_string_replace (line, "videoconvert name=other", element, 1);
    scene.line = line->str;
    const gint frames = play (&scene, PATIENCE / 4);
    fail_unless (
        frames == 40, "seed %u: %d frames from %s", seed, frames, line->str);
    compared++;
  }
  fail_unless (
      compared > seeds / 4, "only %u pipelines were compared", compared);
  g_print ("%u of %u pipelines were compared\n", compared, seeds);
}
GST_END_TEST;

static GstPadProbeReturn
refuse_progressive (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_BUFFER_OFFSET (info->data) != 1)
    return GST_PAD_PROBE_OK;

  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_NOT_NEGOTIATED;
  gst_buffer_unref (info->data);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_frame_that_cannot_be_made_again_is_counted_and_no_error)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale stall-timeout=0");

  rig_set_caps (rig,
      "video/x-raw,format=RGB,width=8,height=8,interlace-mode=progressive");
  rig_pass (rig, 1);
  gst_pad_add_probe (rig->h->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      refuse_progressive, NULL, NULL);
  faults_add ("call=clEnqueueNDRangeKernel fault=late");
  rig_push (rig, 1);
  gst_harness_set_sink_caps_str (
      rig->h, "video/x-raw,interlace-mode=interleaved");
  faults_clear ();
  WAIT_UNTIL (get_stat (rig->h->element, "frames-dropped") == 1);

  rig->pulled++;
  rig_set_caps (rig,
      "video/x-raw,format=RGB,width=8,height=8,interlace-mode=interleaved");
  rig_pass (rig, 2);
  check_frames_add_up (rig->h->element);
}
GST_END_TEST;

/* A camera waits for all of its buffers when it renegotiates. */
GST_START_TEST (test_recipes_leave_a_queue_that_holds_some_back)
{
  g_autofree gchar *line =
      g_strdup_printf (CAMERA ("") "RGB,framerate=25/1 ! %s name=cl ! queue "
                                   "min-threshold-buffers=3 ! clgrayscale" OUT,
          __i__ ? "clmixer kernel=blend" : "clfilter kernel=invert");

  use_pocl (1, "");
  camera_register ();
  fail_unless_equals_int (
      play (&(Scene){ line, .reconfigure_every = 10 }, PATIENCE), 100);
}
GST_END_TEST;

static guint compared_frames, compared_conversions;

/* A picture may shrink to less than the crop that it has. */
static gboolean
is_refused (const Record *record)
{
  return record->fault && strstr (record->fault, "leave nothing");
}

/* NULL if all is as it should be. */
static gchar *
find_fault (const Scenario *scenario)
{
  g_autoptr (Record) plain = record_scenario (scenario, TRUE);

  if (is_refused (plain))
    return NULL;
  if (plain->fault)
    return g_strconcat ("with fuse=false on one device, ", plain->fault, NULL);

  g_autoptr (Record) record = record_scenario (scenario, FALSE);
  compared_conversions += plain->conversions;
  for (guint i = 0; !record->fault && i < SCENARIO_FRAMES; i++) {
    const Arrival *wanted = &plain->arrivals[i], *got = &record->arrivals[i];

    if (!got->trail || got->trail != wanted->trail)
      continue;
    compared_frames++;
    if (!g_str_equal (got->content, wanted->content))
      return g_strdup_printf (
          "frame %u is %s, but with fuse=false on one device %s", i,
          got->content, wanted->content);
  }
  return is_refused (record) ? NULL : g_strdup (record->fault);
}

static gboolean
fails (const Scenario *scenario)
{
  g_autofree gchar *fault = find_fault (scenario);

  return fault != NULL;
}

GST_START_TEST (test_random_scenarios_are_exact)
{
  const guint first = from_environment ("CL_TEST_SEED", 1),
              seeds =
                  from_environment ("CL_TEST_SCENARIOS", few_or_all (12, 100));

  use_pocl (2, "device=1 discrete");
  camera_register ();
  for (guint seed = first; seed < first + seeds; seed++) {
    g_autoptr (Scenario) scenario = scenario_draw (seed);
    g_autofree gchar *whole = scenario_describe (scenario);

    /* For a crash or a deadlock. */
    g_print ("seed %u: %s\n", seed, whole);

    g_autofree gchar *fault = find_fault (scenario);
    if (!fault)
      continue;

    g_print ("seed %u fails: %s\n", seed, fault);
    scenario_shrink (scenario, fails);
    g_autofree gchar *least = scenario_describe (scenario);
    fail ("seed %u: %s. This is enough for it: %s", seed, fault, least);
  }
  g_print ("%u frames and %u conversions were compared, and %u faults struck\n",
      compared_frames, compared_conversions, faults_get_counts ().struck);
  fail_unless (seeds < 10 ||
      (compared_frames > 4 * seeds && compared_conversions > seeds / 2));
}
GST_END_TEST;

static Suite *
neighbours_suite (void)
{
  Suite *suite = suite_create ("neighbours");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (
      tc, test_every_frame_is_delivered, 0, G_N_ELEMENTS (scenes));
  tcase_add_test (tc, test_frames_in_flight_are_made_again_for_new_caps);
  tcase_add_test (tc, test_random_pipelines_deliver_what_videoconvert_does);
  tcase_add_test (
      tc, test_frame_that_cannot_be_made_again_is_counted_and_no_error);
  tcase_add_loop_test (
      tc, test_recipes_leave_a_queue_that_holds_some_back, 0, 2);
  tcase_add_test (tc, test_random_scenarios_are_exact);
  return suite;
}

GST_CHECK_MAIN (neighbours);
