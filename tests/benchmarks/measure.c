/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "conversion.h"
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define SAMPLES_PER_FRAME 4

/* The inputs in rotation are far more than the caches hold. */
#define ROTATION_SIZE MAX (400L << 20, 4 * sysconf (_SC_LEVEL3_CACHE_SIZE))

static GMutex lock;
static GArray *delays;
static gboolean running;
static guint frames[MAX_STREAMS];
static gint64 started, last_frame, longest_gap;
static gdouble elapsed, cpu;

static gdouble
cpu_seconds (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (gdouble) (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
      (gdouble) (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

void
meter_start (void)
{
  g_mutex_lock (&lock);
  delays = g_array_new (FALSE, FALSE, sizeof (gint64));
  cpu = cpu_seconds ();
  started = last_frame = g_get_monotonic_time ();
  running = TRUE;
  g_mutex_unlock (&lock);
}

void
meter_add (guint stream, gint64 delay_us)
{
  g_mutex_lock (&lock);
  if (running) {
    gint64 now = g_get_monotonic_time ();

    longest_gap = MAX (longest_gap, now - last_frame);
    last_frame = now;
    frames[stream % MAX_STREAMS]++;
    g_array_append_val (delays, delay_us);
  }
  g_mutex_unlock (&lock);
}

void
meter_stop (void)
{
  g_mutex_lock (&lock);
  running = FALSE;
  elapsed = (gdouble) (g_get_monotonic_time () - started) / 1e6;
  cpu = cpu_seconds () - cpu;
  g_mutex_unlock (&lock);
}

void
meter_run (const Options *options)
{
  g_usleep ((gulong) (options->warm_up * G_USEC_PER_SEC));
  meter_start ();
  g_usleep ((gulong) (options->seconds * G_USEC_PER_SEC));
  meter_stop ();
}

static gint
compare (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) -
      (*(const gint64 *) a < *(const gint64 *) b);
}

static gdouble
delay_ms (gdouble quantile)
{
  return delays->len ? (gdouble) g_array_index (delays, gint64,
                           (guint) (quantile * (delays->len - 1) + 0.5)) /
          1e3
                     : 0;
}

void
meter_print (guint streams, const gchar *extra)
{
  guint fewest = delays->len;
  struct rusage usage;

  for (guint i = 0; i < streams; i++)
    fewest = MIN (fewest, frames[i]);
  getrusage (RUSAGE_SELF, &usage);
  g_array_sort (delays, compare);
  printf ("{\"fps\": %f, \"least_fps\": %f, \"cores\": %f, \"p50\": %f, "
          "\"p99\": %f, \"max\": %f, \"gap\": %f, \"mib\": %ld%s}\n",
      delays->len / elapsed, fewest / elapsed, cpu / elapsed, delay_ms (0.5),
      delay_ms (0.99), delay_ms (1), (gdouble) longest_gap / 1e3,
      usage.ru_maxrss / 1024, extra);
}

void
meter_print_one (gint64 start)
{
  const gint64 delay = g_get_monotonic_time () - start;

  delays = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_array_append_val (delays, delay);
  frames[0] = 1;
  elapsed = (gdouble) delay / 1e6;
  cpu = cpu_seconds ();
  meter_print (1, "");
}

void
check_frame (
    const gchar *kind, const Picture *in, const Picture *out, gboolean whole)
{
  KernelSettings settings = { .tolerance =
                                  g_str_equal (kind, "near-gray") ? 2 : 0 };
  const Reference filter = reference_find (kind, &settings);
  const gint width = in->info->width, pixels = width * in->info->height;
  const gint step =
      whole ? (settings.radius > 0 ? 101 : 1) : pixels / SAMPLES_PER_FRAME + 1;

  /* Other converters have other filters, and a reference for noise takes too
   * long for each frame. */
  if (g_str_equal (kind, "none") || g_str_equal (kind, "converted")) {
    if (whole && g_str_equal (kind, "converted") &&
        conversion_get_error (&(Conversion){ in->info, out->info, "bilinear" },
            in->data, out->data) > 1)
      g_error ("a converted frame is wrong");
    return;
  }

  for (gint i = pixels - 1; i >= 0; i -= step) {
    const Pixel wanted = (filter ? filter : reference_gray) (
        in, i % width, i / width, &settings);
    const Pixel got = picture_get (out, i % width, i / width);

    if (!pixel_is_near (got, wanted, out->info, &settings))
      g_error ("pixel %d,%d is %u, not %u", i % width, i / width, got.v[0],
          wanted.v[0]);
  }
}

static void
list_devices (void)
{
  g_autoptr (GstDeviceProvider) provider =
      gst_device_provider_factory_get_by_name ("cldeviceprovider");
  GList *devices = gst_device_provider_get_devices (provider);

  for (GList *link = devices; link; link = link->next) {
    g_autoptr (GstStructure) properties =
        gst_device_get_properties (link->data);

    printf ("%s %s\n", gst_structure_get_string (properties, "type"),
        gst_structure_get_string (properties, "name"));
  }
  g_list_free_full (devices, gst_object_unref);
}

static void
measure (const Options *options)
{
  if (options->line)
    measure_line (options);
  else if (options->pictures)
    measure_pictures (options);
  else if (options->inputs)
    measure_wall (options);
  else if (options->resizes)
    measure_resizing (options);
  else if (options->first_frame)
    measure_first_frame (options);
  else if (options->element)
    measure_pipelines (options);
  else if (options->peer)
    measure_peer (options);
  else
    list_devices ();
}

int
main (int argc, char **argv)
{
  Options options = { .source = "pool",
    .check = "gray",
    .threads = 1,
    .pipelines = 1,
    .whole_checks = 1,
    .warm_up = 0.5,
    .seconds = 1 };
  gint width = 1920, height = 1080, to_width = 0, to_height = 0;
  const gchar *format = "RGB", *to_format = NULL, *colorimetry = NULL;
  const GOptionEntry entries[] = {
    { "element", 0, 0, G_OPTION_ARG_STRING, &options.element,
        "What to measure, as a launch line" },
    { "line", 0, 0, G_OPTION_ARG_STRING, &options.line,
        "Or a whole line, whose sources never end" },
    { "peer", 0, 0, G_OPTION_ARG_STRING, &options.peer,
        "Or: libyuv, swscale, memory, upload, launch" },
    { "source", 0, 0, G_OPTION_ARG_STRING, &options.source,
        "pool (the element's), foreign (recurring), fresh (never recurring)" },
    { "check", 0, 0, G_OPTION_ARG_STRING, &options.check,
        "gray, near-gray, a shipped kernel at its defaults, converted, tensor, "
        "none" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format, "Of the input" },
    { "colorimetry", 0, 0, G_OPTION_ARG_STRING, &colorimetry, "Of the input" },
    { "to-format", 0, 0, G_OPTION_ARG_STRING, &to_format,
        "What a peer converts to, in place of gray" },
    { "to-width", 0, 0, G_OPTION_ARG_INT, &to_width, "With that" },
    { "to-height", 0, 0, G_OPTION_ARG_INT, &to_height, "With that" },
    { "width", 0, 0, G_OPTION_ARG_INT, &width, "In pixels" },
    { "height", 0, 0, G_OPTION_ARG_INT, &height, "In pixels" },
    { "threads", 0, 0, G_OPTION_ARG_INT, &options.threads, "Of a peer" },
    { "pipelines", 0, 0, G_OPTION_ARG_INT, &options.pipelines,
        "How many run at once" },
    { "buffers", 0, 0, G_OPTION_ARG_INT, &options.buffers,
        "Input frames in rotation" },
    { "rate", 0, 0, G_OPTION_ARG_INT, &options.rate,
        "Frames a second of a live source" },
    { "pictures", 0, 0, G_OPTION_ARG_INT, &options.pictures,
        "Push this many of as many sizes through appsrc" },
    { "resizes", 0, 0, G_OPTION_ARG_INT, &options.resizes,
        "Change the size, the crop and the method for this many live frames" },
    { "inputs", 0, 0, G_OPTION_ARG_INT, &options.inputs,
        "Of a compositor called mix, in a grid" },
    { "first-frame", 0, 0, G_OPTION_ARG_INT, &options.first_frame,
        "1: time the start, up to the first frame" },
    { "whole-checks", 0, 0, G_OPTION_ARG_INT, &options.whole_checks,
        "Frames to check in every pixel, after measuring" },
    { "warm-up", 0, 0, G_OPTION_ARG_DOUBLE, &options.warm_up,
        "Seconds before measuring" },
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options.seconds,
        "Seconds to measure" },
    { NULL },
  };
  g_autoptr (GOptionContext) context =
      g_option_context_new ("- with no element or peer, lists the devices");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error))
    g_error ("%s", error->message);

  gst_init (NULL, NULL);
  gst_video_info_set_format (
      &options.info, gst_video_format_from_string (format), width, height);
  if (colorimetry)
    gst_video_colorimetry_from_string (&options.info.colorimetry, colorimetry);
  if (to_format)
    gst_video_info_set_format (&options.to,
        gst_video_format_from_string (to_format), to_width, to_height);
  options.info.fps_n = options.inputs ? 25 : options.rate;
  if (options.buffers == 0)
    options.buffers =
        CLAMP ((gint) (ROTATION_SIZE / options.info.size), 12, 480);

  measure (&options);
  return 0;
}
