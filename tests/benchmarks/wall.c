/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Measures a compositor called "mix". Its inputs fill a square grid on an
 * output of the size that the options convert to. The launch line may give it
 * more, which lie on top. */

#include <math.h>

#include "measure.h"

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  meter_add (0, 0);
  return GST_PAD_PROBE_OK;
}

static GstElement *
add_input (GstElement *mixer, const Options *options, gint index)
{
  const gint side = (gint) ceil (sqrt (options->inputs)),
             width = options->to.width / side,
             height = options->to.height / side;
  g_autoptr (GstPad) pad = gst_element_request_pad_simple (mixer, "sink_%u");
  GstElement *source = make_source (options);

  g_object_set (pad, "xpos", index % side * width, "ypos",
      index / side * height, "width", width, "height", height, "zorder", 0,
      NULL);
  gst_bin_add (GST_BIN (GST_ELEMENT_PARENT (mixer)), source);
  gst_pad_link (source->srcpads->data, pad);
  return source;
}

void
measure_wall (const Options *options)
{
  g_autofree gchar *line = g_strdup_printf (
      "%s ! fakesink name=sink sync=false enable-last-sample=false",
      options->element);
  g_autoptr (GstElement) pipeline = gst_parse_launch (line, NULL);
  g_autoptr (GstElement) mixer =
      gst_bin_get_by_name (GST_BIN (pipeline), "mix");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  GstElement *last = NULL;

  for (gint i = 0; i < options->inputs; i++)
    last = add_input (mixer, options, i);
  gst_pad_add_probe (
      sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_frame, NULL, NULL);
  watch_errors (pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  while (!source_is_warm (last) || !read_stats (GST_OBJECT (mixer), NULL))
    g_usleep (10000);
  meter_run (options);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  meter_print (1, "");
}
