/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class as a GStreamer element: order, events, queries and flow. */

#include "rig.h"

GST_START_TEST (test_as_many_frames_leave_before_eos_as_came)
{
  static const guint counts[] = { 0, 1, 2, 5, 7, 33 };

  use_pocl (2, "device=0 slow=3; device=1 slow=7 discrete");
  for (guint i = 0; i < G_N_ELEMENTS (counts); i++) {
    g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

    rig_push (rig, counts[i]);
    rig_expect_eos (rig);
    fail_unless_equals_int (gst_harness_buffers_in_queue (rig->h), counts[i]);
    rig_pull (rig, counts[i]);
    fail_unless_equals_uint64 (
        get_stat (rig->h->element, "frames-in"), counts[i]);
    fail_unless_equals_uint64 (
        get_stat (rig->h->element, "frames-out"), counts[i]);
  }
}
GST_END_TEST;

GST_START_TEST (test_one_frame_leaves_without_a_second)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 1);
}
GST_END_TEST;

static GstPadProbeReturn
note_item (GstPad *pad, GstPadProbeInfo *info, gpointer order)
{
  if (info->type & GST_PAD_PROBE_TYPE_BUFFER)
    g_string_append (order, "frame ");
  else
    g_string_append_printf (order, "%s ",
        GST_IS_EVENT (info->data) ? GST_EVENT_TYPE_NAME (info->data)
                                  : GST_QUERY_TYPE_NAME (info->data));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_events_and_queries_keep_their_place)
{
  use_pocl (1, "slow=10");
  g_autoptr (GString) order = g_string_new (NULL);
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  GstSegment segment;

  rig_pass (rig, 1);
  gst_pad_add_probe (rig->h->sinkpad,
      GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM | GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM |
          GST_PAD_PROBE_TYPE_PUSH,
      note_item, order, NULL);
  gst_segment_init (&segment, GST_FORMAT_TIME);

  rig_push (rig, 2);
  gst_harness_push_event (rig->h, gst_event_new_gap (GST_SECOND, FRAME_TIME));
  rig_push (rig, 1);
  gst_harness_push_event (rig->h, gst_event_new_segment (&segment));
  rig_push (rig, 2);
  gst_pad_peer_query (rig->h->srcpad, drain);
  fail_unless (g_str_has_prefix (order->str,
                   "frame frame gap frame segment frame frame drain "),
      "%s", order->str);
}
GST_END_TEST;

static GstPadProbeReturn
check_against_caps (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo in, out;

  gst_video_info_from_caps (&out, caps);
  gst_video_info_set_format (&in, GST_VIDEO_FORMAT_RGB, out.width, out.height);
  g_autoptr (GstBuffer) input = make_frame (&in, (*(guint *) count)++);
  fail_unless_equals_uint64 (gst_buffer_get_size (info->data), out.size);
  check_pixels (input, &in, info->data, &out, reference_gray, NULL);
  return GST_PAD_PROBE_DROP;
}

GST_START_TEST (test_old_frames_leave_before_new_caps)
{
  static const gint sizes[][2] = { { 854, 480 }, { 1280, 720 }, { 2, 2 } };

  use_path (__i__, 2, "slow=5");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");
  guint count = 0;

  gst_pad_add_probe (rig->h->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      check_against_caps, &count, NULL);
  for (guint i = 0; i < 4; i++) {
    rig_set_input (rig, "RGB", sizes[i % 3][0], sizes[i % 3][1]);
    rig_push (rig, 4);
  }
  rig_expect_eos (rig);
  fail_unless_equals_int (count, 16);
}
GST_END_TEST;

GST_START_TEST (test_downstream_changes_the_format)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 2);
  fail_unless_equals_string (rig_get_output (rig).finfo->name, "GRAY8");
  gst_harness_set_sink_caps_str (rig->h, "video/x-raw,format=RGB");
  rig_pass (rig, 2);
  fail_unless_equals_string (rig_get_output (rig).finfo->name, "RGB");
}
GST_END_TEST;

GST_START_TEST (test_caps_query_carries_downstreams_wishes_up)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");
  g_autoptr (GstCaps) wanted = gst_caps_from_string (
      "video/x-raw,format=BGRx,width=100,height=[1,16384],framerate=30/1");

  gst_harness_set_sink_caps_str (
      rig->h, "video/x-raw,format=BGRx,width=100,framerate=30/1");
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (rig->h->srcpad, NULL);
  g_autoptr (GstCaps) first = gst_caps_copy_nth (caps, 0);
  g_autoptr (GstCaps) wishes =
      gst_caps_from_string ("video/x-raw,width=100,framerate=30/1; "
                            "video/x-bayer,width=100,framerate=30/1");

  fail_unless (
      gst_caps_is_equal (first, wanted) && gst_caps_is_subset (caps, wishes),
      "%s", gst_caps_to_string (caps));
}
GST_END_TEST;

GST_START_TEST (test_proposed_pool_is_page_aligned)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->in);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  GstBuffer *buffer;
  GstMapInfo map;

  fail_unless (gst_pad_peer_query (rig->h->srcpad, query));
  fail_unless (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);

  gst_buffer_pool_set_active (pool, TRUE);
  fail_unless_equals_int (
      gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
  gst_buffer_map (buffer, &map, GST_MAP_READ);
  fail_unless_equals_int ((guintptr) map.data % 4096, 0);
  fail_unless_equals_int (map.size, rig->in.size);
  gst_buffer_unmap (buffer, &map);
  gst_buffer_unref (buffer);
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

GST_START_TEST (test_output_that_is_still_shared_is_not_reused)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  g_autoptr (GstBuffer) input = make_frame (&rig->in, 99);
  GstBuffer *output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
  g_autoptr (GstBuffer) shallow = gst_buffer_copy (output);
  GstVideoInfo out = rig_get_output (rig);

  gst_buffer_unref (output);
  rig_pass (rig, 10);
  check_pixels (input, &rig->in, shallow, &out, reference_gray, NULL);
}
GST_END_TEST;

GST_START_TEST (test_metadata_stays_with_its_frame)
{
  use_pocl (2, "device=0 slow=2; device=1 slow=9");
  g_autoptr (Rig) rig =
      rig_new_rgb (__i__ ? "clfilter kernel=histogram"
                         : "clgrayscale scheduler=round-robin");
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-test");

  for (guint i = 0; i < 12; i++) {
    GstBuffer *input = make_frame (&rig->in, i);

    GST_BUFFER_DTS (input) = i;
    GST_BUFFER_OFFSET_END (input) = i + 1;
    GST_BUFFER_FLAG_SET (
        input, i % 3 ? 0 : GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER);
    gst_buffer_add_video_region_of_interest_meta (input, "face", i, 2, 3, 4);
    gst_buffer_add_reference_timestamp_meta (input, clock, i, 0);
    gst_buffer_add_video_time_code_meta_full (
        input, 25, 1, NULL, 0, 0, 0, 0, i, 0);
    fail_unless_equals_int (gst_harness_push (rig->h, input), GST_FLOW_OK);
  }

  for (guint i = 0; i < 12; i++) {
    g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);

    fail_unless (GST_BUFFER_PTS (output) == i * FRAME_TIME &&
        GST_BUFFER_DTS (output) == i &&
        GST_BUFFER_DURATION (output) == FRAME_TIME);
    fail_unless (GST_BUFFER_OFFSET (output) == i &&
        GST_BUFFER_OFFSET_END (output) == i + 1);
    fail_unless_equals_int (
        GST_BUFFER_FLAG_IS_SET (output, GST_BUFFER_FLAG_MARKER), i % 3 == 0);
    fail_unless_equals_int (
        gst_buffer_get_video_region_of_interest_meta (output)->x, i);
    fail_unless_equals_uint64 (
        gst_buffer_get_reference_timestamp_meta (output, clock)->timestamp, i);
    fail_unless_equals_int (
        gst_buffer_get_video_time_code_meta (output)->tc.frames, i);
  }
}
GST_END_TEST;

GST_START_TEST (test_late_frames_are_dropped_with_a_message)
{
  const gboolean qos = __i__;

  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_rgb (qos ? "clgrayscale" : "clgrayscale qos=false");

  rig_pass (rig, 1);
  gst_harness_push_upstream_event (rig->h,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2.0, 3 * FRAME_TIME + 1, 0));
  rig_push (rig, 4);

  g_autoptr (GstBuffer) next = gst_harness_pull (rig->h);
  fail_unless_equals_uint64 (GST_BUFFER_OFFSET (next), qos ? 4 : 1);
  fail_unless_equals_int (GST_BUFFER_IS_DISCONT (next), qos);
  fail_unless_equals_int (
      log_count (rig->log, GST_MESSAGE_QOS, ""), qos ? 3 : 0);
  fail_unless_equals_uint64 (
      get_stat (rig->h->element, "frames-dropped"), qos ? 3 : 0);
}
GST_END_TEST;

GST_START_TEST (test_latency_is_a_frame_and_then_only_rises)
{
  use_pocl (1, "slow=100");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  gst_harness_set_upstream_latency (rig->h, GST_SECOND);
  fail_unless_equals_uint64 (
      gst_harness_query_latency (rig->h), GST_SECOND + FRAME_TIME);

  WAIT_UNTIL (
      (rig_pass (rig, 1), log_count (rig->log, GST_MESSAGE_LATENCY, "") > 0));
  const GstClockTime raised = gst_harness_query_latency (rig->h);
  fail_unless (raised >= GST_SECOND + 100 * GST_MSECOND);

  faults_add ("slow=0");
  rig_pass (rig, 20);
  fail_unless (gst_harness_query_latency (rig->h) >= raised);
}
GST_END_TEST;

static GstPadProbeReturn
answer (GstPad *pad, GstPadProbeInfo *info, gpointer flow)
{
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GPOINTER_TO_INT (flow);
  gst_buffer_unref (info->data);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_downstreams_flow_goes_back_upstream)
{
  static const GstFlowReturn flows[] = { GST_FLOW_EOS, GST_FLOW_NOT_LINKED,
    GST_FLOW_NOT_NEGOTIATED, GST_FLOW_ERROR };

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  for (guint i = 0; i < G_N_ELEMENTS (flows); i++) {
    gulong probe = gst_pad_add_probe (rig->h->sinkpad,
        GST_PAD_PROBE_TYPE_BUFFER, answer, GINT_TO_POINTER (flows[i]), NULL);

    WAIT_UNTIL (
        gst_harness_push (rig->h, make_frame (&rig->in, 0)) == flows[i]);
    gst_pad_remove_probe (rig->h->sinkpad, probe);
    rig_flush (rig);
    rig_pass (rig, 2);
  }
}
GST_END_TEST;

GST_START_TEST (test_flow_error_after_the_last_frame_is_posted)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  gst_pad_add_probe (rig->h->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, answer,
      GINT_TO_POINTER (__i__ ? GST_FLOW_NOT_LINKED : GST_FLOW_NOT_NEGOTIATED),
      NULL);
  rig_push (rig, 1);
  rig_expect_eos (rig);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_ERROR, ""), 1);
}
GST_END_TEST;

GST_START_TEST (test_flush_keeps_sticky_events)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale stall-timeout=0");

  rig_pass (rig, 1);
  faults_add ("call=clEnqueueNDRangeKernel fault=late");
  rig_push (rig, 1);
  gst_harness_push_event (rig->h,
      gst_event_new_tag (gst_tag_list_new (GST_TAG_TITLE, "kept", NULL)));
  rig_flush (rig);
  faults_clear ();
  rig_pass (rig, 1);

  g_autoptr (GstEvent) tag =
      gst_pad_get_sticky_event (rig->h->sinkpad, GST_EVENT_TAG, 0);
  fail_unless (tag);
}
GST_END_TEST;

static GstPadProbeReturn
count_item (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc ((gint *) count);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_caps_that_a_flush_interrupts_are_no_error)
{
  use_pocl (1, "call=clFlush fault=block");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw,format=RGB,width=8,height=8,framerate=25/1");
  g_autoptr (GstEvent) event = gst_event_new_caps (caps);
  gint arrived = 0;

  /* Caps wait only where the window has no room for another event. */
  rig_push (rig, 1);
  for (guint i = 0; i < 256; i++)
    gst_harness_push_event (rig->h, gst_event_new_gap (0, 0));
  gst_pad_store_sticky_event (rig->h->srcpad, event);
  gst_pad_add_probe (rig->h->element->sinkpads->data,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, count_item, &arrived, NULL);
  GThread *pusher = rig_push_in_thread (rig);
  WAIT_UNTIL (g_atomic_int_get (&arrived) > 0);

  gst_pad_send_event (
      rig->h->element->sinkpads->data, gst_event_new_flush_start ());
  fail_unless_equals_int (
      GPOINTER_TO_INT (g_thread_join (pusher)), GST_FLOW_FLUSHING);
}
GST_END_TEST;

GST_START_TEST (test_sink_pad_alone_can_be_reactivated)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  GstPad *pad = rig->h->element->sinkpads->data;

  rig_pass (rig, 1);
  fail_unless (
      gst_pad_set_active (pad, FALSE) && gst_pad_set_active (pad, TRUE));
  gst_harness_push_event (rig->h, gst_event_new_stream_start ("again"));
  rig_set_input (rig, "RGB", 8, 8);
  rig_pass (rig, 2);
}
GST_END_TEST;

static gdouble
get_busy (Rig *rig)
{
  g_autoptr (GstStructure) device = get_device (rig->h->element, 0);

  return g_value_get_double (gst_structure_get_value (device, "busy"));
}

static guint
get_in_flight (Rig *rig)
{
  g_autoptr (GstStructure) device = get_device (rig->h->element, 0);

  return g_value_get_uint (gst_structure_get_value (device, "in-flight"));
}

GST_START_TEST (test_stats_show_the_load_and_account_for_every_frame)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale stall-timeout=0");
  g_autoptr (Rig) idle = rig_new_rgb ("clgrayscale stall-timeout=0");

  rig_pass (rig, 1);
  faults_add ("call=clEnqueueNDRangeKernel count=0 fault=late");
  rig_push (rig, 3);
  WAIT_UNTIL (get_busy (idle) == 1);
  fail_unless (get_in_flight (rig) == 2 && get_in_flight (idle) == 0);

  rig_flush (rig);
  faults_clear ();
  WAIT_UNTIL (get_busy (rig) == 0);
  fail_unless_equals_int (get_in_flight (rig), 0);
  fail_unless_equals_uint64 (get_stat (rig->h->element, "frames-flushed"), 3);

  fail_unless_equals_int (
      gst_harness_push (rig->h, gst_buffer_new ()), GST_FLOW_ERROR);
  check_frames_add_up (rig->h->element);
}
GST_END_TEST;

GST_START_TEST (test_empty_gap_buffer_goes_on_as_a_gap)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  GstBuffer *gap = gst_buffer_new ();
  GstClockTime time = 0;
  GstEvent *event;

  rig_pass (rig, 1);
  GST_BUFFER_PTS (gap) = FRAME_TIME;
  GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
  fail_unless_equals_int (gst_harness_push (rig->h, gap), GST_FLOW_OK);
  rig_pass (rig, 1);

  while ((event = gst_harness_try_pull_event (rig->h))) {
    if (GST_EVENT_TYPE (event) == GST_EVENT_GAP)
      gst_event_parse_gap (event, &time, NULL);
    gst_event_unref (event);
  }
  fail_unless_equals_uint64 (time, FRAME_TIME);
  check_frames_add_up (rig->h->element);
}
GST_END_TEST;

/* No frame ends, so whatever waits for the window to empty fails the test. */
GST_START_TEST (test_new_caps_and_reconfigures_wait_for_no_frame)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_rgb ("clgrayscale frames-per-device=3 stall-timeout=0");
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->in);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  guint count = 1;

  rig_pass (rig, 1);
  gst_pad_add_probe (rig->h->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      check_against_caps, &count, NULL);
  faults_add ("call=clEnqueueNDRangeKernel count=0 fault=late");
  rig_push (rig, 1);
  gst_harness_push_upstream_event (rig->h, gst_event_new_reconfigure ());
  fail_unless (gst_pad_peer_query (rig->h->srcpad, query));
  rig_push (rig, 1);
  rig_set_input (rig, "RGB", 33, 7);
  rig_push (rig, 1);

  WAIT_UNTIL (faults_get_counts ().struck == 3);
  faults_clear ();
  rig_expect_eos (rig);
  fail_unless_equals_int (count, 4);
}
GST_END_TEST;

GST_START_TEST (test_caps_with_no_frame_rate_are_accepted)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  rig_set_caps (rig, "video/x-raw,format=RGB,width=8,height=8");
  rig_pass (rig, 1);
}
GST_END_TEST;

GST_START_TEST (test_flush_sends_no_sticky_event_again)
{
  use_pocl (1, "");
  g_autoptr (GString) order = g_string_new (NULL);
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  gst_harness_push_event (rig->h,
      gst_event_new_tag (gst_tag_list_new (GST_TAG_TITLE, "once", NULL)));
  rig_pass (rig, 1);
  gst_pad_add_probe (rig->h->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
      note_item, order, NULL);
  rig_flush (rig);
  rig_pass (rig, 1);
  fail_unless_equals_string (order->str, "segment frame ");
}
GST_END_TEST;

/* What a capsfilter answers when it is changed during the query. */
static GstPadProbeReturn
answer_nothing_once (GstPad *pad, GstPadProbeInfo *info, gpointer done)
{
  g_autoptr (GstCaps) nothing = gst_caps_new_empty ();

  if (GST_QUERY_TYPE (info->data) != GST_QUERY_CAPS ||
      !g_atomic_int_compare_and_exchange ((gint *) done, FALSE, TRUE))
    return GST_PAD_PROBE_OK;
  gst_query_set_caps_result (info->data, nothing);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_query_that_meets_a_change_is_asked_again)
{
  gint done = FALSE;

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  rig_pass (rig, 1);
  gst_pad_add_probe (rig->h->sinkpad,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
      answer_nothing_once, &done, NULL);

  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (rig->h->srcpad, NULL);
  fail_unless (done && !gst_caps_is_empty (caps));
}
GST_END_TEST;

GST_START_TEST (test_eos_that_downstream_says_once_is_kept)
{
  use_pocl (1, "");
  for (guint round = 0; round < 30; round++) {
    g_autoptr (GstElement) pipeline =
        launch ("videotestsrc num-buffers=300 ! clgrayscale ! identity "
                "eos-after=5 ! fakesink name=sink");
    g_autoptr (GstStructure) stats = NULL;
    g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
    guint64 rendered = 0;

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    gst_message_unref (gst_bus_timed_pop_filtered (
        bus, PATIENCE * GST_USECOND, GST_MESSAGE_EOS));
    g_object_get (child_of (pipeline, "sink"), "stats", &stats, NULL);
    gst_element_set_state (pipeline, GST_STATE_NULL);
    gst_structure_get_uint64 (stats, "rendered", &rendered);
    fail_unless_equals_uint64 (rendered, 4);
  }
}
GST_END_TEST;

GST_START_TEST (test_allocation_query_after_a_stop_is_refused)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->srcpad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);

  rig_pass (rig, 1);
  gst_element_set_state (rig->h->element, GST_STATE_READY);
  fail_if (gst_pad_peer_query (rig->h->srcpad, query));
}
GST_END_TEST;

static Suite *
flow_suite (void)
{
  Suite *suite = suite_create ("flow");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_as_many_frames_leave_before_eos_as_came);
  tcase_add_loop_test (tc, test_one_frame_leaves_without_a_second, 0, N_PATHS);
  tcase_add_test (tc, test_events_and_queries_keep_their_place);
  tcase_add_loop_test (tc, test_old_frames_leave_before_new_caps, 0, N_PATHS);
  tcase_add_test (tc, test_downstream_changes_the_format);
  tcase_add_test (tc, test_caps_query_carries_downstreams_wishes_up);
  tcase_add_test (tc, test_proposed_pool_is_page_aligned);
  tcase_add_test (tc, test_output_that_is_still_shared_is_not_reused);
  tcase_add_loop_test (tc, test_metadata_stays_with_its_frame, 0, 2);
  tcase_add_loop_test (tc, test_late_frames_are_dropped_with_a_message, 0, 2);
  tcase_add_test (tc, test_latency_is_a_frame_and_then_only_rises);
  tcase_add_test (tc, test_downstreams_flow_goes_back_upstream);
  tcase_add_loop_test (
      tc, test_flow_error_after_the_last_frame_is_posted, 0, 2);
  tcase_add_test (tc, test_caps_that_a_flush_interrupts_are_no_error);
  tcase_add_test (tc, test_sink_pad_alone_can_be_reactivated);
  tcase_add_test (tc, test_flush_keeps_sticky_events);
  tcase_add_test (tc, test_stats_show_the_load_and_account_for_every_frame);
  tcase_add_test (tc, test_empty_gap_buffer_goes_on_as_a_gap);
  tcase_add_test (tc, test_new_caps_and_reconfigures_wait_for_no_frame);
  tcase_add_test (tc, test_caps_with_no_frame_rate_are_accepted);
  tcase_add_test (tc, test_flush_sends_no_sticky_event_again);
  tcase_add_test (tc, test_query_that_meets_a_change_is_asked_again);
  tcase_add_test (tc, test_eos_that_downstream_says_once_is_kept);
  tcase_add_test (tc, test_allocation_query_after_a_stop_is_refused);
  return suite;
}

GST_CHECK_MAIN (flow);
