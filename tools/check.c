/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests and times each OpenCL device on a few frames, and prints a report. */

#include <gst/app/app.h>
#include <gst/video/video.h>
#include <stdlib.h>

#define WIDTH 1920
#define HEIGHT 1080
#define SIZE ((gsize) WIDTH * HEIGHT * 3)
#define FRAMES 24
#define SECONDS_TO_WAIT 90

typedef struct
{
  const gchar *name;
  const gchar *line; /* with a ? for the device's index */
  gsize step; /* bytes in a pixel of the output */
} Job;

/* Each makes gray of RGB, in its own way. */
static const Job jobs[] = {
  { "gray", "clgrayscale devices=?", 1 },
  { "chain",
      "clfilter devices=? kernel=invert ! clconvert devices=? ! "
      "video/x-raw,format=BGRx ! clfilter devices=? kernel=invert ! "
      "clgrayscale devices=?",
      1 },
  { "images",
      "clfilter devices=? source=\"kernel void k (read_only image2d_t a, "
      "write_only image2d_t b) { int2 at = (int2) (get_global_id (0), "
      "get_global_id (1)); write_imageui (b, at, (uint4) gst_luma "
      "(read_imageui (a, at))); }\"",
      3 },
};

static GstBuffer *
make_frame (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  GstBuffer *buffer = gst_buffer_new_allocate (
      NULL, SIZE, &(GstAllocationParams){ .align = 63 });
  GstMapInfo map;

  gst_buffer_map (buffer, &map, GST_MAP_WRITE);
  for (gsize i = 0; i < SIZE; i++)
    map.data[i] = g_rand_int (dice);
  gst_buffer_unmap (buffer, &map);
  return buffer;
}

static gboolean
is_gray_of (GstBuffer *output, gsize step, GstBuffer *input)
{
  GstMapInfo in, out;

  if (!gst_buffer_map (output, &out, GST_MAP_READ))
    return FALSE;
  gst_buffer_map (input, &in, GST_MAP_READ);

  gboolean right = out.size == SIZE / 3 * step;
  for (gsize i = 0; right && i < SIZE / 3; i++)
    right = out.data[i * step] ==
        (9798 * in.data[3 * i] + 19235 * in.data[3 * i + 1] +
            3735 * in.data[3 * i + 2] + 16384) >>
            15;
  gst_buffer_unmap (input, &in);
  gst_buffer_unmap (output, &out);
  return right;
}

/* Appends each warning and error to @trouble. FALSE after an error. */
static gboolean
note_messages (GstElement *pipeline, GString *trouble)
{
  for (;;) {
    g_autoptr (GstMessage) message = gst_bus_pop_filtered (
        GST_ELEMENT_BUS (pipeline), GST_MESSAGE_WARNING | GST_MESSAGE_ERROR);
    g_autoptr (GError) error = NULL;

    if (!message)
      return TRUE;
    gst_structure_get (gst_message_get_structure (message), "gerror",
        G_TYPE_ERROR, &error, NULL);
    g_string_append_printf (trouble, "\n    %s", error->message);
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
      return FALSE;
  }
}

/* The last of @count frames, or NULL. */
static GstSample *
pass (GstElement *pipeline, GstBuffer *frame, guint count, GString *trouble)
{
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "in");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstSample) sample = NULL;

  for (guint i = 0; i < count; i++)
    gst_app_src_push_buffer (GST_APP_SRC (source), gst_buffer_ref (frame));
  for (guint waited = 0; count > 0 && waited < SECONDS_TO_WAIT;) {
    g_clear_pointer (&sample, gst_sample_unref);
    sample = gst_app_sink_try_pull_sample (GST_APP_SINK (sink), GST_SECOND);
    if (!note_messages (pipeline, trouble))
      return NULL;
    count -= sample != NULL;
    waited += sample == NULL;
  }
  if (!sample)
    g_string_append (trouble, "\n    No frame has come.");
  return g_steal_pointer (&sample);
}

static gboolean
try_job (const Job *job, guint device, GstBuffer *frame)
{
  g_autofree gchar *index = g_strdup_printf ("%u", device);
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GString) trouble = g_string_new (NULL);

  g_string_printf (line,
      "appsrc name=in max-bytes=0 "
      "caps=video/x-raw,format=RGB,width=%d,height=%d,framerate=0/1 ! %s ! "
      "appsink name=out sync=false max-buffers=2",
      WIDTH, HEIGHT, job->line);
  g_string_replace (line, "?", index, 0);
  g_autoptr (GstElement) pipeline = gst_parse_launch (line->str, NULL);
  const gint64 start = g_get_monotonic_time ();
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstSample) first = pass (pipeline, frame, 1, trouble);
  const gint64 built = g_get_monotonic_time ();
  g_autoptr (GstSample) warm =
      first ? pass (pipeline, frame, FRAMES, trouble) : NULL;
  const gint64 warmed = g_get_monotonic_time ();
  g_autoptr (GstSample) last =
      warm ? pass (pipeline, frame, FRAMES, trouble) : NULL;
  const gint64 end = g_get_monotonic_time ();
  const gboolean right = last &&
      is_gray_of (gst_sample_get_buffer (first), job->step, frame) &&
      is_gray_of (gst_sample_get_buffer (last), job->step, frame);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (right)
    g_print ("  %-7s right; first frame after %.1f s, then %.0f frames/s%s\n",
        job->name, (gdouble) (built - start) / 1e6,
        FRAMES * 1e6 / (gdouble) (end - warmed), trouble->str);
  else
    g_print ("  %-7s %s%s\n", job->name, last ? "WRONG PIXELS" : "FAILED",
        trouble->str);
  return right;
}

static gboolean
try_device (GstDevice *device, GstBuffer *frame)
{
  g_autoptr (GstStructure) about = gst_device_get_properties (device);
  const guint index =
      g_value_get_uint (gst_structure_get_value (about, "index"));
  gboolean right = TRUE;

  g_print ("device %u: %s (%s)\n  %s; %s; driver %s; route %s\n", index,
      gst_structure_get_string (about, "name"),
      gst_structure_get_string (about, "type"),
      gst_structure_get_string (about, "platform"),
      gst_structure_get_string (about, "version"),
      gst_structure_get_string (about, "driver"),
      gst_structure_get_string (about, "route"));
  for (guint i = 0; i < G_N_ELEMENTS (jobs); i++)
    right &= try_job (&jobs[i], index, frame);
  return right;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GstDeviceProvider) provider =
      gst_device_provider_factory_get_by_name ("cldeviceprovider");
  g_autofree gchar *gstreamer = gst_version_string ();
  g_autofree gchar *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  if (!provider) {
    g_printerr ("GStreamer does not find the plugin. Set GST_PLUGIN_PATH.\n");
    return EXIT_FAILURE;
  }

  g_autoptr (GstBuffer) frame = make_frame ();
  g_autolist (GstDevice) devices = gst_device_provider_get_devices (provider);
  gboolean right = TRUE;
  g_print (PACKAGE " " VERSION ", %s, %s, %u cores; frames of %dx%d\n",
      gstreamer, system ? system : "an unknown system", g_get_num_processors (),
      WIDTH, HEIGHT);
  for (GList *link = devices; link; link = link->next)
    right &= try_device (link->data, frame);

  /* An element tells why there is none. */
  if (!devices)
    right = try_job (jobs, 0, frame);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
