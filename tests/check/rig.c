/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

#include <gst/base/gstaggregator.h>

G_GNUC_PRINTF (1, 0)
static GstElement *
launch_valist (const gchar *format, va_list args)
{
  g_autofree gchar *line = g_strdup_vprintf (format, args);
  g_autoptr (GError) error = NULL;
  GstElement *element = gst_parse_launch (line, &error);

  fail_if (error, "%s: %s", line, error->message);
  confine_to_driver (element);
  return gst_object_ref_sink (element);
}

GstElement *
launch (const gchar *line, ...)
{
  va_list args;

  va_start (args, line);
  GstElement *element = launch_valist (line, args);
  va_end (args);
  return element;
}

void
run_to_eos (GstElement *pipeline)
{
  g_autoptr (Log) log = log_new (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  log_expect (log, GST_MESSAGE_EOS, NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
  fail_unless_equals_int (log_count (log, GST_MESSAGE_ERROR, ""), 0);
}

Rig *
rig_new_for (GstElement *element)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->log = log_new (element);
  rig->h = gst_harness_new_with_element (element,
      gst_element_get_pad_template (element, "sink_%u") ? "sink_0" : "sink",
      "src");
  rig->reference = reference_gray;

  /* A live mixer would repeat frames by the clock. */
  if (GST_IS_AGGREGATOR (element))
    gst_harness_set_live (rig->h, FALSE);
  return rig;
}

Rig *
rig_new (const gchar *line, ...)
{
  va_list args;

  va_start (args, line);
  g_autoptr (GstElement) element = launch_valist (line, args);
  va_end (args);
  return rig_new_for (element);
}

Rig *
rig_new_rgb (const gchar *line)
{
  Rig *rig = rig_new ("%s", line);

  rig_set_input (rig, "RGB", 64, 48);
  return rig;
}

void
rig_free (Rig *rig)
{
  gst_harness_teardown (rig->h);
  log_free (rig->log);
  g_free (rig);
}

void
rig_set_caps (Rig *rig, const gchar *text)
{
  GstCaps *caps = gst_caps_from_string (text);

  fail_unless (gst_video_info_from_caps (&rig->in, caps));
  gst_harness_set_src_caps (rig->h, caps);
}

void
rig_set_input (Rig *rig, const gchar *format, gint width, gint height)
{
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=25/1", format, width,
      height);

  rig_set_caps (rig, caps);
}

GstBuffer *
make_frame (const GstVideoInfo *info, guint number)
{
  guint8 *data = g_malloc (info->size);

  fill_random (data, info->size, number);
  GstBuffer *buffer = gst_buffer_new_wrapped (data, info->size);
  GST_BUFFER_PTS (buffer) = number * FRAME_TIME;
  GST_BUFFER_DURATION (buffer) = FRAME_TIME;
  GST_BUFFER_OFFSET (buffer) = number;
  return buffer;
}

void
rig_push (Rig *rig, guint count)
{
  for (guint i = 0; i < count; i++) {
    if (gst_harness_push (rig->h, make_frame (&rig->in, rig->pushed++)) !=
        GST_FLOW_OK)
      log_expect (rig->log, GST_MESSAGE_UNKNOWN, "a push that succeeds", NULL);
  }
}

GstVideoInfo
rig_get_output (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);
  GstVideoInfo info;

  fail_unless (caps);
  if (!gst_structure_has_name (
          gst_caps_get_structure (caps, 0), "other/tensors")) {
    fail_unless (gst_video_info_from_caps (&info, caps));
    return info;
  }

  /* That of rig_new_tensor (), whose rows have no padding. */
  info = rig->in;
  info.stride[0] = info.width * GST_VIDEO_INFO_COMP_PSTRIDE (&info, 0);
  info.size = (gsize) info.stride[0] * info.height;
  return info;
}

void
check_pixels (GstBuffer *input, const GstVideoInfo *in, GstBuffer *output,
    const GstVideoInfo *out, Reference reference,
    const KernelSettings *settings)
{
  GstVideoFrame from, to;

  fail_unless (gst_video_frame_map (&from, in, input, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, out, output, GST_MAP_READ));
  const Picture source = { in, from.data[0], from.info.stride[0] };
  const Picture result = { out, to.data[0], to.info.stride[0] };

  for (gint y = 0; y < in->height; y++) {
    for (gint x = 0; x < in->width; x++) {
      Pixel wanted =
          reference_store (reference (&source, x, y, settings), in, out);
      Pixel got = picture_get (&result, x, y);

      if (!pixel_is_near (got, wanted, out, settings))
        fail ("%s to %s at %dx%d: pixel %d,%d is %u %u %u %u, not %u %u %u %u",
            GST_VIDEO_INFO_NAME (in), GST_VIDEO_INFO_NAME (out), in->width,
            in->height, x, y, got.v[0], got.v[1], got.v[2], got.v[3],
            wanted.v[0], wanted.v[1], wanted.v[2], wanted.v[3]);
    }
  }
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
}

void
rig_pull (Rig *rig, guint count)
{
  for (guint i = 0; i < count; i++) {
    g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
    g_autoptr (GstBuffer) input = make_frame (&rig->in, rig->pulled);
    GstVideoInfo out = rig_get_output (rig);

    fail_unless (output);
    if (!rig->loses_offsets)
      fail_unless_equals_uint64 (GST_BUFFER_OFFSET (output), rig->pulled);
    rig->pulled++;
    check_pixels (
        input, &rig->in, output, &out, rig->reference, &rig->settings);
  }
}

void
rig_pass (Rig *rig, guint count)
{
  rig_push (rig, count);
  rig_pull (rig, count);
}

void
rig_pass_until_used (Rig *rig, guint device)
{
  rig_pass (rig, 1);

  const guint64 before = get_device_stat (rig->h->element, device, "frames");
  WAIT_UNTIL ((rig_pass (rig, 20),
      get_device_stat (rig->h->element, device, "frames") > before));
}

void
rig_flush (Rig *rig)
{
  GstSegment segment;
  GstBuffer *buffer;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  fail_unless (gst_harness_push_event (rig->h, gst_event_new_flush_start ()));
  while ((buffer = gst_harness_try_pull (rig->h)))
    gst_buffer_unref (buffer);
  fail_unless (
      gst_harness_push_event (rig->h, gst_event_new_flush_stop (TRUE)));

  /* A mixer starts at a running time of 0. */
  if (GST_IS_AGGREGATOR (rig->h->element))
    gst_pad_set_offset (rig->h->srcpad, -(gint64) (rig->pushed * FRAME_TIME));
  fail_unless (
      gst_harness_push_event (rig->h, gst_event_new_segment (&segment)));
  rig->pulled = rig->pushed;
}

void
rig_expect_eos (Rig *rig)
{
  fail_unless (gst_harness_push_event (rig->h, gst_event_new_eos ()));
  while (TRUE) {
    g_autoptr (GstEvent) event = gst_harness_pull_event (rig->h);

    fail_unless (event);
    if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
      return;
  }
}

guint64
get_stat (GstElement *element, const gchar *name)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 value = 0;

  g_object_get (element, "stats", &stats, NULL);
  fail_unless (gst_structure_has_name (stats, "application/x-opencl-stats"));
  fail_unless (gst_structure_get_uint64 (stats, name, &value));
  return value;
}

void
check_frames_add_up (GstElement *element)
{
  fail_unless_equals_uint64 (get_stat (element, "frames-out") +
          get_stat (element, "frames-dropped") +
          get_stat (element, "frames-flushed"),
      get_stat (element, "frames-in"));
}

GstStructure *
get_device (GstElement *element, guint nth)
{
  g_autoptr (GstStructure) stats = NULL;

  g_object_get (element, "stats", &stats, NULL);
  const GValue *value = gst_structure_get_value (stats, "devices");
  fail_unless_equals_string (G_VALUE_TYPE_NAME (value), "GValueArray");

  const GValueArray *devices = g_value_get_boxed (value);
  return nth < devices->n_values ? g_value_dup_boxed (&devices->values[nth])
                                 : NULL;
}

guint64
get_device_stat (GstElement *element, guint nth, const gchar *name)
{
  g_autoptr (GstStructure) device = get_device (element, nth);
  guint64 value = 0;

  fail_unless (device && gst_structure_get_uint64 (device, name, &value));
  return value;
}

gboolean
device_is (GstElement *element, guint nth, const gchar *state)
{
  g_autoptr (GstStructure) device = get_device (element, nth);

  return device &&
      g_str_equal (gst_structure_get_string (device, "state"), state);
}

static gpointer
push_until_refused (gpointer data)
{
  Rig *rig = data;
  GstFlowReturn flow;

  while ((flow = gst_harness_push (
              rig->h, make_frame (&rig->in, rig->pushed++))) == GST_FLOW_OK)
    continue;
  return GINT_TO_POINTER (flow);
}

GThread *
rig_push_in_thread (Rig *rig)
{
  return g_thread_new ("pusher", push_until_refused, rig);
}

GstBufferPool *
make_pool (const GstVideoInfo *info, guint buffers)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  GstBufferPool *pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (
      config, caps, info->size, buffers, buffers);
  fail_unless (gst_buffer_pool_set_config (pool, config) &&
      gst_buffer_pool_set_active (pool, TRUE));
  return pool;
}

Rig *
rig_new_filter (const gchar *source, const gchar *settings, const gchar *format)
{
  g_autoptr (GstElement) element = launch ("clfilter %s", settings);

  g_object_set (element, "source", source, NULL);
  Rig *rig = rig_new_for (element);
  rig_set_input (rig, format, 67, 5);
  return rig;
}

static Pixel
reference_same (
    const Picture *picture, gint x, gint y, const KernelSettings *settings)
{
  return picture_get (picture, x, y);
}

Rig *
rig_new_mixer (const gchar *settings)
{
  Rig *rig = rig_new ("clmixer kernel=blend %s", settings);

  rig->reference = reference_same;
  return rig;
}

Rig *
rig_new_compositor (const gchar *settings)
{
  Rig *rig = rig_new ("clcompositor %s", settings);

  g_object_set (GST_PAD_PEER (rig->h->srcpad), "alpha", 0.999, NULL);
  rig->reference = reference_same;
  rig->loses_offsets = TRUE;
  return rig;
}

Rig *
rig_new_tensor (const gchar *settings)
{
  Rig *rig = rig_new ("cltensor layout=nhwc data-type=uint8 %s", settings);

  rig->reference = reference_same;
  return rig;
}

Rig *
rig_new_stateful_filter (const gchar *settings)
{
  static const gchar source[] =
      "kernel void k (global const uchar *src, global uchar *dst,\n"
      "    int src_stride, int dst_stride, int width, uint age,\n"
      "    global const uint *previous_seen, global uint *seen,\n"
      "    global uint *results) {\n"
      "  int x = get_global_id (0), y = get_global_id (1);\n"
      "  int at = y * width + x;\n"
      "  seen[at] += previous_seen[at] + at + 1;\n"
      "  bool right = seen[at] == (age + 1) * (at + 1);\n"
      "  for (int i = x * SRC_PIXEL_SIZE; i < (x + 1) * SRC_PIXEL_SIZE; i++)\n"
      "    dst[y * dst_stride + i] = right ? ~src[y * src_stride + i] : 0;\n"
      "  atomic_inc (results); }";
  g_autoptr (GstElement) element =
      launch ("clfilter buffers=b,seen=4 results-size=1 %s", settings);

  g_object_set (element, "source", source, NULL);
  Rig *rig = rig_new_for (element);
  rig->reference = reference_invert;
  return rig;
}

Rig *
rig_new_uncached_filter (void)
{
  g_autofree gchar *salt = g_uuid_string_random ();
  Rig *rig = rig_new ("clfilter kernel=invert build-options=-DSALT=%.8s", salt);

  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", 67, 5);
  return rig;
}

GBytes *
get_results (GstBuffer *buffer)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, "GstClResultsMeta");

  fail_unless (meta &&
      gst_structure_has_field (gst_custom_meta_get_structure (meta), "frame"));
  return g_value_get_boxed (
      gst_structure_get_value (gst_custom_meta_get_structure (meta), "data"));
}

GstBuffer *
make_frame_with_layout (
    const GstVideoInfo *info, gsize size, gsize offset, gint stride)
{
  GstVideoInfo sized = *info;

  sized.size = size;
  GstBuffer *buffer = make_frame (&sized, stride);
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (info),
      info->width, info->height, 1, (gsize[4]){ offset }, (gint[4]){ stride });
  return buffer;
}

void
rig_push_from_pool (Rig *rig, GstBufferPool *pool)
{
  g_autoptr (GstBuffer) content = make_frame (&rig->in, rig->pushed);
  GstMemory *memory;
  GstBuffer *buffer;
  GstMapInfo map;

  fail_unless_equals_int (
      gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
  memory = gst_buffer_peek_memory (buffer, 0);
  fail_unless (gst_memory_map (memory, &map, GST_MAP_WRITE),
      "the pool gave memory that a device still reads");
  gst_buffer_extract (content, 0, map.data, map.size);
  gst_memory_unmap (memory, &map);
  gst_buffer_copy_into (buffer, content, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  rig->pushed++;
  fail_unless_equals_int (gst_harness_push (rig->h, buffer), GST_FLOW_OK);
}

guint
from_environment (const gchar *name, guint usual)
{
  return g_getenv (name) ? g_ascii_strtoull (g_getenv (name), NULL, 10) : usual;
}

Rig *
rig_new_bin (const gchar *line)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) bin =
      gst_parse_bin_from_description (line, TRUE, &error);

  fail_if (error, "%s: %s", line, error->message);
  confine_to_driver (bin);
  return rig_new_for (gst_object_ref_sink (bin));
}

GstElement *
child_of (GstElement *bin, const gchar *name)
{
  GstElement *child = gst_bin_get_by_name (GST_BIN (bin), name);

  fail_unless (child, "no element is called %s", name);
  gst_object_unref (child);
  return child;
}
