/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Measures an element between a source of random frames and a sink. The source
 * writes each frame once, so its own cost is not in the figures. */

#include <gst/base/gstpushsrc.h>

#include "measure.h"

#define MAX_IN_FLIGHT 1024

G_DECLARE_FINAL_TYPE (BenchSrc, bench_src, BENCH, SRC, GstPushSrc)

typedef struct
{
  GstMemory *memory; /* a plain reference keeps it readable, and recyclable */
  const guint8 *data;
  gint64 sent;
} Sent;

struct _BenchSrc
{
  GstPushSrc parent;
  const Options *options;
  guint index;
  GstMemory **memories; /* unless the element's pool is used */
  guint64 n_sent, n_received;
  gint64 next_due;
  GCond wake;
  gboolean flushing; /* object lock */
  GstVideoInfo out_info;
  Sent sent[MAX_IN_FLIGHT];
  gint rounds; /* atomic: through all buffers */
  gint checked; /* atomic: the first frame is through */
  gint whole_checks; /* atomic: frames still to check in every pixel */
};

G_DEFINE_TYPE (BenchSrc, bench_src, GST_TYPE_PUSH_SRC)

static gboolean
bench_src_negotiate (GstBaseSrc *src)
{
  g_autoptr (GstCaps) caps =
      gst_video_info_to_caps (&BENCH_SRC (src)->options->info);

  return gst_base_src_set_caps (src, caps);
}

static gboolean
bench_src_decide_allocation (GstBaseSrc *src, GstQuery *query)
{
  const Options *options = BENCH_SRC (src)->options;
  g_autoptr (GstBufferPool) pool = NULL;

  while (gst_query_get_n_allocation_pools (query) > 0) {
    if (!pool)
      gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
    gst_query_remove_nth_allocation_pool (query, 0);
  }
  if (g_str_equal (options->source, "pool"))
    gst_query_add_allocation_pool (
        query, pool, options->info.size, options->buffers, options->buffers);
  return GST_BASE_SRC_CLASS (bench_src_parent_class)
      ->decide_allocation (src, query);
}

/* Fills a memory that is new, and returns where its bytes are. */
static guint8 *
fill_once (GstMemory *memory, guint64 seed)
{
  const GQuark key = g_quark_from_static_string ("bench-data");
  guint8 *data = gst_mini_object_get_qdata (GST_MINI_OBJECT (memory), key);
  GstMapInfo map;

  if (!data && gst_memory_map (memory, &map, GST_MAP_WRITE)) {
    fill_random (data = map.data, map.size, seed);
    gst_memory_unmap (memory, &map);
    gst_mini_object_set_qdata (GST_MINI_OBJECT (memory), key, data, NULL);
  }
  return data;
}

static GstFlowReturn
bench_src_create (GstPushSrc *src, GstBuffer **buffer)
{
  BenchSrc *self = BENCH_SRC (src);
  const Options *options = self->options;
  g_autoptr (GstBufferPool) pool =
      gst_base_src_get_buffer_pool (GST_BASE_SRC (src));
  GstMemory **own = &self->memories[self->n_sent % options->buffers];
  Sent *sent = &self->sent[self->n_sent % MAX_IN_FLIGHT];
  const gsize size = options->info.size;

  if (options->rate) {
    /* A camera does not catch up on the time before the first frame was
     * through. */
    self->next_due = self->n_sent > 0 && g_atomic_int_get (&self->checked)
        ? self->next_due + G_USEC_PER_SEC / options->rate
        : g_get_monotonic_time () + G_USEC_PER_SEC / options->rate;
    GST_OBJECT_LOCK (self);
    while (!self->flushing &&
        g_cond_wait_until (
            &self->wake, GST_OBJECT_GET_LOCK (self), self->next_due))
      continue;
    GST_OBJECT_UNLOCK (self);
  }
  const gint64 asked = g_get_monotonic_time ();

  if (pool) {
    GstFlowReturn flow = gst_buffer_pool_acquire_buffer (pool, buffer, NULL);

    if (flow != GST_FLOW_OK)
      return flow;
    sent->data = fill_once (gst_buffer_peek_memory (*buffer, 0), self->n_sent);
  } else {
    *own = *own ? *own : gst_allocator_alloc (NULL, size, NULL);
    sent->data = fill_once (*own, self->n_sent);
    *buffer = gst_buffer_new ();
    gst_buffer_append_memory (*buffer,
        g_str_equal (options->source, "foreign")
            ? gst_memory_ref (*own)
            : gst_memory_new_wrapped (
                  0, (gpointer) sent->data, size, 0, size, NULL, NULL));
  }

  /* A compositor matches frames by time, and its output is not checked. */
  if (options->inputs) {
    GST_BUFFER_DURATION (*buffer) =
        GST_SECOND * options->info.fps_d / options->info.fps_n;
    GST_BUFFER_PTS (*buffer) = self->n_sent * GST_BUFFER_DURATION (*buffer);
  } else {
    sent->memory = gst_buffer_get_memory (*buffer, 0);
  }

  /* A live frame is also delayed while the source waits for a buffer. */
  sent->sent = options->rate ? asked : g_get_monotonic_time ();
  GST_BUFFER_OFFSET (*buffer) = self->n_sent++;
  if (self->n_sent % options->buffers == 0)
    g_atomic_int_inc (&self->rounds);
  return GST_FLOW_OK;
}

static gboolean
bench_src_unlock (GstBaseSrc *src)
{
  GST_OBJECT_LOCK (src);
  BENCH_SRC (src)->flushing = TRUE;
  g_cond_signal (&BENCH_SRC (src)->wake);
  GST_OBJECT_UNLOCK (src);
  return TRUE;
}

static void
bench_src_init (BenchSrc *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

static void
bench_src_class_init (BenchSrcClass *klass)
{
  static GstStaticPadTemplate template = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw"));

  gst_element_class_add_static_pad_template (
      GST_ELEMENT_CLASS (klass), &template);
  GST_BASE_SRC_CLASS (klass)->negotiate = bench_src_negotiate;
  GST_BASE_SRC_CLASS (klass)->decide_allocation = bench_src_decide_allocation;
  GST_BASE_SRC_CLASS (klass)->unlock = bench_src_unlock;
  GST_PUSH_SRC_CLASS (klass)->create = bench_src_create;
}

static void
check_cells (GstBuffer *buffer, const GstVideoInfo *info, gsize step)
{
  const GstStructure *meta = gst_custom_meta_get_structure (
      gst_buffer_get_custom_meta (buffer, "GstClResultsMeta"));
  gsize size, total = 0;
  const guint32 *cells = g_bytes_get_data (
      g_value_get_boxed (gst_structure_get_value (meta, "data")), &size);

  for (gsize i = 0; i < size / sizeof *cells; i += step)
    total += cells[i];
  if (total != (gsize) info->width * info->height)
    g_error ("the cells hold %" G_GSIZE_FORMAT " pixels", total);
}

static GstPadProbeReturn
on_output (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  BenchSrc *self = data;
  const Options *options = self->options;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (probe);
  const Sent *sent = &self->sent[self->n_received % MAX_IN_FLIGHT];
  GstVideoFrame frame;

  if (self->n_received == 0 && !g_str_equal (options->check, "tensor")) {
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

    gst_video_info_from_caps (&self->out_info, caps);
  }

  meter_add (self->index, g_get_monotonic_time () - sent->sent);
  if (GST_BUFFER_OFFSET (buffer) != self->n_received++)
    g_error ("frame %" G_GUINT64_FORMAT " is out of order",
        GST_BUFFER_OFFSET (buffer));

  const gboolean whole = g_atomic_int_get (&self->whole_checks) > 0;
  if (g_str_has_prefix (options->check, "histogram")) {
    check_cells (buffer, &options->info,
        g_str_has_suffix (options->check, "3d") ? 2 : 1);
  } else if (g_str_equal (options->check, "tensor")) {
    if (gst_buffer_get_size (buffer) != options->to.size)
      g_error ("a tensor has the wrong size");
  } else if (gst_video_frame_map (
                 &frame, &self->out_info, buffer, GST_MAP_READ)) {
    check_frame (options->check,
        &(Picture){ &options->info, sent->data, options->info.stride[0] },
        &(Picture){ &self->out_info, frame.data[0], frame.info.stride[0] },
        whole);
    gst_video_frame_unmap (&frame);
  } else {
    g_error ("an output cannot be read");
  }

  gst_memory_unref (sent->memory);
  if (whole)
    g_atomic_int_add (&self->whole_checks, -1);
  g_atomic_int_set (&self->checked, TRUE);
  return GST_PAD_PROBE_OK;
}

static GstBusSyncReply
on_message (GstBus *bus, GstMessage *message, gpointer data)
{
  GError *error;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    g_error ("%s", error->message);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

void
watch_errors (GstElement *pipeline)
{
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), on_message, NULL, NULL);
}

GstElement *
make_source (const Options *options)
{
  BenchSrc *src = g_object_new (bench_src_get_type (), NULL);

  src->options = options;
  src->memories = g_new0 (GstMemory *, options->buffers);
  return GST_ELEMENT (src);
}

gboolean
source_is_warm (GstElement *source)
{
  return g_atomic_int_get (&BENCH_SRC (source)->rounds) >= 2;
}

static BenchSrc *
start_pipeline (const Options *options, guint index)
{
  g_autofree gchar *line = g_strdup_printf (
      "%s ! fakesink name=sink sync=false enable-last-sample=false",
      options->element);
  GstElement *pipeline = gst_parse_launch (line, NULL);
  BenchSrc *src = BENCH_SRC (make_source (options));
  g_autoptr (GstPad) first =
      gst_bin_find_unlinked_pad (GST_BIN (pipeline), GST_PAD_SINK);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");

  src->index = index;
  gst_bin_add (GST_BIN (pipeline), GST_ELEMENT (src));
  gst_pad_link (GST_BASE_SRC_PAD (src), first);
  gst_pad_add_probe (
      sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, on_output, src, NULL);
  watch_errors (pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return src;
}

G_GNUC_BEGIN_IGNORE_DEPRECATIONS
gboolean
read_stats (GstObject *element, GString *frames)
{
  g_autoptr (GstStructure) stats = NULL;
  gboolean started = TRUE;

  if (!g_object_class_find_property (G_OBJECT_GET_CLASS (element), "stats"))
    return TRUE;

  g_object_get (element, "stats", &stats, NULL);
  const GValueArray *devices =
      g_value_get_boxed (gst_structure_get_value (stats, "devices"));
  for (guint i = 0; i < devices->n_values; i++) {
    const GstStructure *device = gst_value_get_structure (&devices->values[i]);

    started &=
        !g_str_equal (gst_structure_get_string (device, "state"), "starting");
    if (frames)
      g_string_append_printf (frames, "%s%" G_GUINT64_FORMAT, i ? ", " : "",
          g_value_get_uint64 (gst_structure_get_value (device, "frames")));
  }
  return started;
}
G_GNUC_END_IGNORE_DEPRECATIONS

static GstObject *
element_of (BenchSrc *src)
{
  return GST_OBJECT_PARENT (GST_PAD_PEER (GST_BASE_SRC_PAD (src)));
}

void
measure_pipelines (const Options *options)
{
  const guint count = CLAMP (options->pipelines, 1, MAX_STREAMS);
  g_autoptr (GString) extra = g_string_new (", \"devices\": [");
  BenchSrc *sources[MAX_STREAMS];

  for (guint i = 0; i < count; i++)
    sources[i] = start_pipeline (options, i);

  /* Until each input has been written, and each device has joined. */
  for (guint i = 0; i < count; i++) {
    while (!g_atomic_int_get (&sources[i]->checked) ||
        !read_stats (element_of (sources[i]), NULL) ||
        !source_is_warm (GST_ELEMENT (sources[i])))
      g_usleep (10000);
  }
  meter_run (options);

  read_stats (element_of (sources[0]), extra);
  g_string_append_c (extra, ']');
  g_atomic_int_set (&sources[0]->whole_checks, options->whole_checks);
  while (g_atomic_int_get (&sources[0]->whole_checks) > 0)
    g_usleep (1000);
  const gint64 stop = g_get_monotonic_time ();
  for (guint i = 0; i < count; i++)
    gst_element_set_state (GST_ELEMENT_PARENT (sources[i]), GST_STATE_NULL);
  g_string_append_printf (extra, ", \"stop\": %f",
      (gdouble) (g_get_monotonic_time () - stop) / 1e3);
  meter_print (count, extra->str);
}

void
measure_first_frame (const Options *options)
{
  /* Loading GStreamer's own plugins is not the element's time. */
  gst_object_unref (gst_element_factory_make ("fakesink", NULL));

  const gint64 start = g_get_monotonic_time ();
  BenchSrc *source = start_pipeline (options, 0);
  while (!g_atomic_int_get (&source->checked))
    g_usleep (1000);
  meter_print_one (start);
  gst_element_set_state (GST_ELEMENT_PARENT (source), GST_STATE_NULL);
}
