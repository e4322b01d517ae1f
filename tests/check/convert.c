/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "convert.h"

GstVideoInfo
info_of (const gchar *caps)
{
  g_autoptr (GstCaps) parsed = gst_caps_from_string (caps);
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, parsed), "%s", caps);

  /* GStreamer forgets this in caps that have no colorimetry. */
  const gchar *site = gst_structure_get_string (
      gst_caps_get_structure (parsed, 0), "chroma-site");
  if (site)
    info.chroma_site = gst_video_chroma_site_from_string (site);
  return info;
}

GstBuffer *
make_noise (const gchar *caps)
{
  const gsize size = info_of (caps).size;
  /* GStreamer reads two bytes past a frame of UYVP with an odd width. */
  guint8 *data = g_malloc0 (size + 2);

  fill_random (data, size, g_str_hash (caps));
  return gst_buffer_new_wrapped (data, size);
}

GstSample *
convert_buffer (const gchar *element, const gchar *in_caps,
    const gchar *out_caps, GstBuffer *buffer)
{
  g_autoptr (Rig) rig = rig_new ("%s", element);

  gst_harness_set_caps_str (rig->h, in_caps, out_caps);
  const GstFlowReturn flow = gst_harness_push (rig->h, gst_buffer_ref (buffer));
  if (flow == GST_FLOW_ERROR)
    log_expect (rig->log, GST_MESSAGE_UNKNOWN, element, in_caps, NULL);
  fail_unless (
      flow == GST_FLOW_OK, "%s refuses %s to %s", element, in_caps, out_caps);
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);

  fail_unless (output != NULL, "%s makes nothing of %s to %s", element, in_caps,
      out_caps);
  return gst_sample_new (output, caps, NULL, NULL);
}

gdouble
get_error (Conversion conversion, GstBuffer *input, GstSample *sample)
{
  GstBuffer *output = gst_sample_get_buffer (sample);
  GstMapInfo from, to;
  g_autofree gchar *caps = gst_caps_to_string (gst_sample_get_caps (sample));
  const GstVideoInfo out = info_of (caps);

  fail_unless (gst_buffer_map (input, &from, GST_MAP_READ));
  fail_unless (gst_buffer_map (output, &to, GST_MAP_READ));
  fail_unless (to.size >= out.size);
  conversion.out = &out;

  const gdouble error = conversion_get_error (&conversion, from.data, to.data);
  gst_buffer_unmap (output, &to);
  gst_buffer_unmap (input, &from);
  return error;
}

gboolean
have_same_bytes (GstBuffer *a, GstBuffer *b)
{
  gpointer data;
  gsize size;

  gst_buffer_extract_dup (a, 0, gst_buffer_get_size (a), &data, &size);
  const gboolean same = size == gst_buffer_get_size (b) &&
      gst_buffer_memcmp (b, 0, data, size) == 0;
  g_free (data);
  return same;
}

GstSample *
convert_on_both (const gchar *element, const gchar *in_caps,
    const gchar *out_caps, GstBuffer *input)
{
  g_autofree gchar *pocl =
      g_strconcat (element, " devices=", select_vendor (DRIVER_POCL), NULL);
  g_autofree gchar *rusticl =
      g_strconcat (element, " devices=", select_vendor (DRIVER_RUSTICL), NULL);
  GstSample *sample = convert_buffer (pocl, in_caps, out_caps, input);
  g_autoptr (GstSample) other = have ("rusticl")
      ? convert_buffer (rusticl, in_caps, out_caps, input)
      : NULL;

  fail_unless (!other ||
          have_same_bytes (
              gst_sample_get_buffer (sample), gst_sample_get_buffer (other)),
      "%s: the drivers differ on %s to %s", element, in_caps, out_caps);
  return sample;
}

void
append_pixels (GByteArray *all, GstSample *sample)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  GstCaps *caps = gst_sample_get_caps (sample);
  GstVideoFrame frame;
  GstVideoInfo info;
  GstMapInfo map;

  if (!gst_structure_has_name (
          gst_caps_get_structure (caps, 0), "video/x-raw")) {
    fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
    g_byte_array_append (all, map.data, map.size);
    gst_buffer_unmap (buffer, &map);
    return;
  }

  gst_video_info_from_caps (&info, caps);
  fail_unless (gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ));
  for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES (&frame); i++) {
    for (gsize y = 0; y < (gsize) GST_VIDEO_FRAME_COMP_HEIGHT (&frame, i); y++)
      g_byte_array_append (all,
          (guint8 *) frame.data[i] + y * frame.info.stride[i],
          GST_VIDEO_FRAME_COMP_WIDTH (&frame, i) *
              GST_VIDEO_FRAME_COMP_PSTRIDE (&frame, i));
  }
  gst_video_frame_unmap (&frame);
}
