/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Measures a whole launch line whose sources never end, by the frames that all
 * of its sinks get. */

#include "measure.h"

/* Each sink has had that many before the time counts. */
#define WARM_FRAMES 30

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc ((gint *) count);
  meter_add (0, 0);
  return GST_PAD_PROBE_OK;
}

static void
pause_until (gint64 deadline, const gchar *what)
{
  if (g_get_monotonic_time () > deadline)
    g_error ("%s", what);
  g_usleep (10000);
}

void
measure_line (const Options *options)
{
  static gint counts[MAX_STREAMS];
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (options->line, &error);
  guint sinks = 0;

  if (error)
    g_error ("%s", error->message);
  for (GList *link = GST_BIN_CHILDREN (pipeline); link; link = link->next) {
    if (GST_OBJECT_FLAG_IS_SET (link->data, GST_ELEMENT_FLAG_SINK))
      gst_pad_add_probe (GST_ELEMENT (link->data)->sinkpads->data,
          GST_PAD_PROBE_TYPE_BUFFER, count_frame, &counts[sinks++], NULL);
  }
  watch_errors (pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  const gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;
  for (guint i = 0; i < sinks; i++) {
    while (g_atomic_int_get (&counts[i]) < WARM_FRAMES)
      pause_until (deadline, "A sink gets no frames");
  }
  for (GList *link = GST_BIN_CHILDREN (pipeline); link; link = link->next) {
    while (g_str_has_prefix (G_OBJECT_TYPE_NAME (link->data), "GstCl") &&
        !read_stats (link->data, NULL))
      pause_until (deadline, "A device is still starting");
  }

  meter_run (options);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  meter_print (1, "");
}
