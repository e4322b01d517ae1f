/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "wall.h"

#include <gst/app/app.h>

Wall *
wall_new (const gchar *line, const gchar *out_caps)
{
  Wall *self = g_new0 (Wall, 1);

  self->pipeline = launch (
      "%s name=mix ! %s ! appsink name=out sync=false wait-on-eos=false", line,
      out_caps);
  GST_INFO ("%s ! %s", line, out_caps);
  self->mixer = child_of (self->pipeline, "mix");
  self->sink = child_of (self->pipeline, "out");
  self->log = log_new (self->pipeline);
  return self;
}

void
wall_free (Wall *self)
{
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  for (guint i = 0; i < self->count; i++) {
    gst_object_unref (self->pads[i]);
    gst_buffer_unref (self->pictures[i]);
  }
  gst_object_unref (self->pipeline);
  log_free (self->log);
  g_free (self);
}

void
wall_add (Wall *self, const gchar *caps, const gchar *settings)
{
  const guint i = self->count++;
  const GstVideoInfo *info = &self->infos[i];
  GstMapInfo map;

  GST_INFO ("a picture in %s", caps);
  self->infos[i] = info_of (caps);
  self->pictures[i] = gst_buffer_new_allocate (NULL, info->size, NULL);
  fail_unless (gst_buffer_map (self->pictures[i], &map, GST_MAP_WRITE));
  fill_random (map.data, map.size, info->width + 1000 * i);
  gst_buffer_unmap (self->pictures[i], &map);

  self->sources[i] =
      gst_element_factory_make_full ("appsrc", "format", GST_FORMAT_TIME, NULL);
  gst_util_set_object_arg (G_OBJECT (self->sources[i]), "caps", caps);
  gst_bin_add (GST_BIN (self->pipeline), self->sources[i]);
  self->pads[i] = gst_element_request_pad_simple (self->mixer, "sink_%u");
  wall_set (self, i, "%s", settings);
  fail_unless_equals_int (
      gst_pad_link (self->sources[i]->srcpads->data, self->pads[i]),
      GST_PAD_LINK_OK);
  gst_element_sync_state_with_parent (self->sources[i]);
}

void
wall_set (Wall *self, guint index, const gchar *settings, ...)
{
  va_list args;

  va_start (args, settings);
  g_autofree gchar *text = g_strdup_vprintf (settings, args);
  va_end (args);

  GST_INFO ("%s of %s gets %s", GST_PAD_NAME (self->pads[index]),
      G_OBJECT_TYPE_NAME (self->mixer), text);
  g_auto (GStrv) words = g_strsplit_set (text, " =", -1);
  for (gchar **word = words; *word; word += 2) {
    fail_unless (g_object_class_find_property (
                     G_OBJECT_GET_CLASS (self->pads[index]), word[0]) != NULL);
    gst_util_set_object_arg (G_OBJECT (self->pads[index]), word[0], word[1]);
  }
}

static void
play (Wall *self)
{
  if (GST_STATE_TARGET (self->pipeline) != GST_STATE_PLAYING)
    gst_element_set_state (self->pipeline, GST_STATE_PLAYING);
}

void
wall_push (Wall *self, guint index, guint count)
{
  const GstClockTime duration = GST_SECOND / self->infos[index].fps_n;

  play (self);
  for (guint i = 0; i < count; i++) {
    GstBuffer *buffer = gst_buffer_copy_deep (self->pictures[index]);

    GST_BUFFER_PTS (buffer) = self->pushed[index]++ * duration;
    GST_BUFFER_DURATION (buffer) = duration;
    gst_app_src_push_buffer (GST_APP_SRC (self->sources[index]), buffer);
  }
}

void
wall_end (Wall *self, guint index)
{
  play (self);
  gst_app_src_end_of_stream (GST_APP_SRC (self->sources[index]));
}

GstSample *
wall_pull (Wall *self)
{
  GstSample *sample = gst_app_sink_try_pull_sample (
      GST_APP_SINK (self->sink), PATIENCE * GST_USECOND);

  fail_unless (sample || gst_app_sink_is_eos (GST_APP_SINK (self->sink)));
  fail_unless_equals_int (log_count (self->log, GST_MESSAGE_ERROR, ""), 0);
  return sample;
}

GstSample *
wall_step (Wall *self)
{
  for (guint i = 0; i < self->count; i++)
    wall_push (self, i, 1);

  GstSample *sample = wall_pull (self);
  fail_unless (sample != NULL);
  return sample;
}
