/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsurfaces.h"

#include "gstclcaps.h"
#include "gstclmetas.h"
#include "gstcloffers.h"
#include "gstclplanes.h"

GstCaps *
gst_cl_caps_to_host (GstCaps *caps)
{
  GstCaps *host = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (host); i++) {
    if (gst_cl_features_are_surface (gst_caps_get_features (host, i)))
      gst_caps_set_features (host, i, NULL);
  }
  return host;
}

GstCaps *
gst_cl_caps_to_surfaces (GstCaps *caps, GstPadDirection direction)
{
  static GstStaticCaps inputs = GST_STATIC_CAPS (
                           GST_CL_CAPS (GST_CL_SURFACE_INPUTS)),
                       outputs = GST_STATIC_CAPS (
                           GST_CL_CAPS (GST_CL_SURFACE_OUTPUTS));
  g_autoptr (GstCaps) possible =
      gst_static_caps_get (direction == GST_PAD_SINK ? &inputs : &outputs);
  GstCaps *surfaces = gst_caps_make_writable (
      gst_caps_intersect_full (caps, possible, GST_CAPS_INTERSECT_FIRST));

  for (guint i = 0; i < gst_caps_get_size (surfaces); i++)
    gst_caps_set_features (
        surfaces, i, gst_caps_features_new_single (GST_CL_SURFACE_FEATURE));
  return surfaces;
}

static gboolean
leaves_only_surfaces (GstCaps *filter)
{
  gboolean has_surface = FALSE;

  for (guint i = 0; i < gst_caps_get_size (filter); i++) {
    const GstCapsFeatures *features = gst_caps_get_features (filter, i);

    if (gst_caps_features_is_any (features) ||
        !gst_cl_features_are_foreign (features))
      return FALSE;
    has_surface |= gst_cl_features_are_surface (features);
  }
  return has_surface;
}

GstCaps *
gst_cl_offer_surfaces (GstPad *pad, GstCaps *filter, GstCaps *offers,
    GstClAnswerFunc answer, gpointer data)
{
  if (filter ? !leaves_only_surfaces (filter) : !gst_cl_pad_is_loose (pad))
    return offers;

  /* A second question with no filter would double those of each neighbour. */
  g_autoptr (GstCaps) wanted = filter ? gst_cl_caps_to_host (filter) : NULL;
  g_autoptr (GstCaps) host =
      filter ? answer (data, wanted) : gst_caps_ref (offers);
  return gst_caps_merge (
      offers, gst_cl_caps_to_surfaces (host, GST_PAD_DIRECTION (pad)));
}

static void
add_meta (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoInfo copy = *info;

  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_INFO_FORMAT (info), info->width, info->height,
      GST_VIDEO_INFO_N_PLANES (info), copy.offset, copy.stride);
}

GstBuffer *
gst_cl_surfaces_wrap (GstBuffer *buffer, const GstClVideo *video)
{
  const GstVideoInfo *stated = video->is_surface && gst_cl_surfaces_load (NULL)
      ? gst_cl_surface_describe (buffer)
      : NULL;

  if (!stated)
    return buffer;
  if (!gst_buffer_get_video_meta (buffer))
    add_meta (buffer = gst_buffer_make_writable (buffer), stated);

  /* A crop meta may show any part of a frame that is larger than its caps. */
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoInfo whole = gst_buffer_get_video_crop_meta (buffer)
      ? gst_cl_info_change (&video->info, GST_VIDEO_INFO_FORMAT (&video->info),
            CLAMP (meta->width, 1, GST_CL_MAX_SIDE),
            CLAMP (meta->height, 1, GST_CL_MAX_SIDE))
      : video->info;

  /* The usual check tells what is wrong with it. */
  if (!gst_cl_planes_check (buffer, &whole, GST_CL_ALL_PLANES, NULL))
    return buffer;

  GstBuffer *stand_in = gst_buffer_new ();
  gst_buffer_append_memory (stand_in, gst_cl_surface_new (buffer, &whole));
  add_meta (stand_in, &whole);
  gst_cl_metas_copy (stand_in, buffer, NULL);
  gst_buffer_unref (buffer);
  return stand_in;
}
