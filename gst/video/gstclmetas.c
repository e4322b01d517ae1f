/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmetas.h"

#include "model/gstcllayout.h"
#include "os/gstclerror.h"

gboolean
gst_cl_metas_get_crop (GstBuffer *buffer, const GstVideoInfo *info,
    GstClCrop *crop, GError **error)
{
  const GstVideoCropMeta *area = gst_buffer_get_video_crop_meta (buffer);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const guint width = meta ? meta->width : (guint) info->width,
              height = meta ? meta->height : (guint) info->height;

  *crop = (GstClCrop){ 0 };
  if (!area ||
      (area->x == 0 && area->y == 0 && area->width == (guint) info->width &&
          area->height == (guint) info->height))
    return TRUE;

  if (area->width == 0 || area->height == 0 ||
      (guint64) area->x + area->width > width ||
      (guint64) area->y + area->height > height ||
      MAX (width, height) > GST_CL_MAX_SIDE)
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoCropMeta asks for %ux%u at %u,%u of a frame of "
        "%ux%u. It must lie inside the frame, whose sides may have %d pixels "
        "at most",
        area->width, area->height, area->x, area->y, width, height,
        GST_CL_MAX_SIDE);

  *crop = (GstClCrop){ width, height,
    { (gint) area->x, (gint) area->y, (gint) area->width,
        (gint) area->height } };
  return TRUE;
}

gboolean
gst_cl_meta_stays_true (GType api)
{
  static const gchar *const unchanged[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };
  const gchar *const *tags = gst_meta_api_type_get_tags (api);

  /* It has no tag in 1.22, and would keep an input's parent from its pool. */
  if (api == GST_PARENT_BUFFER_META_API_TYPE)
    return FALSE;

  for (; tags && *tags; tags++) {
    if (!g_strv_contains (unchanged, *tags))
      return FALSE;
  }
  return TRUE;
}

void
gst_cl_metas_copy (GstBuffer *output, const GstVideoInfo *out, GstBuffer *input,
    const GstVideoInfo *in)
{
  const gboolean scaled = in->width != out->width || in->height != out->height;
  GstVideoMetaTransform scale = { (GstVideoInfo *) in, (GstVideoInfo *) out };
  GstMetaTransformCopy whole = { FALSE, 0, -1 };
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_copy_into (
      output, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  while ((meta = gst_buffer_iterate_meta (input, &state))) {
    if (!meta->info->transform_func ||
        !gst_cl_meta_stays_true (meta->info->api))
      continue;

    if (scaled &&
        gst_meta_api_type_has_tag (meta->info->api,
            g_quark_from_static_string (GST_META_TAG_VIDEO_SIZE_STR)))
      meta->info->transform_func (output, meta, input,
          gst_video_meta_transform_scale_get_quark (), &scale);
    else
      meta->info->transform_func (
          output, meta, input, g_quark_from_static_string ("gst-copy"), &whole);
  }
}
