/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmetas.h"

#include "model/gstcllayout.h"
#include "os/gstclerror.h"
#include <string.h>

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

GstClPlacement
gst_cl_placement_fill (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return (GstClPlacement){ { 0, 0, in->width, in->height },
    { 0, 0, out->width, out->height }, .width = out->width,
    .height = out->height };
}

void
gst_cl_placement_map_back (const GstClPlacement *self, gdouble *x, gdouble *y)
{
  const GstClDirection direction = self->direction;
  const GstVideoRectangle from =
      gst_cl_direction_transpose (direction, self->from);
  const gdouble right = (*x - self->to.x) * from.w / self->to.w,
                down = (*y - self->to.y) * from.h / self->to.h;

  *(direction.transposes ? y : x) =
      from.x + (direction.mirrors_x ? from.w - right : right);
  *(direction.transposes ? x : y) =
      from.y + (direction.mirrors_y ? from.h - down : down);
}

/* Rounded down, as GStreamer scales its metas. */
static GstVideoRectangle
map_area (const GstClPlacement *self, GstVideoRectangle given)
{
  const GstClDirection direction = self->direction;
  const GstVideoRectangle from = gst_cl_direction_transpose (
                              direction, self->from),
                          area = gst_cl_direction_transpose (direction, given),
                          *to = &self->to;
  const gint64 x = (gint64) area.x - from.x, y = (gint64) area.y - from.y;

  return (GstVideoRectangle){ to->x +
        (gint) ((direction.mirrors_x ? from.w - x - area.w : x) * to->w /
            from.w),
    to->y +
        (gint) ((direction.mirrors_y ? from.h - y - area.h : y) * to->h /
            from.h),
    (gint) ((gint64) area.w * to->w / from.w),
    (gint) ((gint64) area.h * to->h / from.h) };
}

static void
copy_meta (GstBuffer *output, GstBuffer *input, GstMeta *meta)
{
  meta->info->transform_func (output, meta, input,
      g_quark_from_static_string ("gst-copy"),
      &(GstMetaTransformCopy){ FALSE, 0, -1 });
}

/* It is cut to the part that is shown. */
static void
place_region (GstBuffer *output, const GstVideoRegionOfInterestMeta *region,
    const GstClPlacement *placement)
{
  const GstVideoRectangle *from = &placement->from;
  const gint64 left = MAX ((gint64) region->x, from->x),
               right = MIN ((gint64) region->x + region->w, from->x + from->w);
  const gint64 top = MAX ((gint64) region->y, from->y),
               bottom = MIN ((gint64) region->y + region->h, from->y + from->h);

  if (right - left < (region->w > 0) || bottom - top < (region->h > 0))
    return;

  const GstVideoRectangle area = map_area (placement,
      (GstVideoRectangle){ (gint) left, (gint) top, (gint) (right - left),
          (gint) (bottom - top) });
  const gint x = MAX (area.x, 0), y = MAX (area.y, 0),
             width = MIN (area.x + area.w, placement->width) - x,
             height = MIN (area.y + area.h, placement->height) - y;

  if (width < (area.w > 0) || height < (area.h > 0))
    return;

  GstVideoRegionOfInterestMeta *placed =
      gst_buffer_add_video_region_of_interest_meta_id (
          output, region->roi_type, x, y, width, height);
  placed->id = region->id;
  placed->parent_id = region->parent_id;
  for (GList *link = region->params; link; link = link->next)
    gst_video_region_of_interest_meta_add_param (
        placed, gst_structure_copy (link->data));
}

/* Of pixels with four bytes, which have a GstVideoMeta. */
static GstBuffer *
turn_pixels (GstBuffer *pixels, GstClDirection direction)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
  const gsize width = direction.transposes ? meta->height : meta->width,
              height = direction.transposes ? meta->width : meta->height;
  guint32 *data = g_new0 (guint32, width * height);
  GstBuffer *turned = gst_buffer_new_wrapped (data, 4 * width * height);
  GstMapInfo map;

  gst_buffer_add_video_meta (turned, 0, meta->format, width, height);
  if (!gst_buffer_map (pixels, &map, GST_MAP_READ))
    return turned;
  for (gsize i = 0; i < width * height; i++) {
    const gsize x = direction.mirrors_x ? width - 1 - i % width : i % width,
                y = direction.mirrors_y ? height - 1 - i / width : i / width;

    memcpy (&data[i],
        map.data + meta->offset[0] +
            (direction.transposes ? x * meta->stride[0] + 4 * y
                                  : y * meta->stride[0] + 4 * x),
        4);
  }
  gst_buffer_unmap (pixels, &map);
  return turned;
}

static GstVideoOverlayRectangle *
place_rectangle (
    GstVideoOverlayRectangle *rectangle, const GstClPlacement *placement)
{
  const GstVideoOverlayFormatFlags flags =
      gst_video_overlay_rectangle_get_flags (rectangle);
  GstVideoOverlayRectangle *placed;
  GstVideoRectangle area;

  if (gst_cl_direction_turns (placement->direction)) {
    g_autoptr (GstBuffer) pixels = turn_pixels (
        gst_video_overlay_rectangle_get_pixels_unscaled_raw (rectangle, flags),
        placement->direction);

    placed = gst_video_overlay_rectangle_new_raw (pixels, 0, 0, 1, 1, flags);
    gst_video_overlay_rectangle_set_global_alpha (
        placed, gst_video_overlay_rectangle_get_global_alpha (rectangle));
  } else {
    placed = gst_video_overlay_rectangle_copy (rectangle);
  }

  gst_video_overlay_rectangle_get_render_rectangle (
      rectangle, &area.x, &area.y, (guint *) &area.w, (guint *) &area.h);
  area = map_area (placement, area);
  gst_video_overlay_rectangle_set_render_rectangle (
      placed, area.x, area.y, MAX (area.w, 1), MAX (area.h, 1));
  return placed;
}

static void
place_overlay (GstBuffer *output, const GstVideoOverlayCompositionMeta *meta,
    const GstClPlacement *placement)
{
  g_autoptr (GstVideoOverlayComposition) overlay =
      gst_video_overlay_composition_new (NULL);

  for (guint i = 0;
       i < gst_video_overlay_composition_n_rectangles (meta->overlay); i++) {
    g_autoptr (GstVideoOverlayRectangle) placed = place_rectangle (
        gst_video_overlay_composition_get_rectangle (meta->overlay, i),
        placement);

    gst_video_overlay_composition_add_rectangle (overlay, placed);
  }
  gst_buffer_add_video_overlay_composition_meta (output, overlay);
}

/* Any other meta can only be told of a change of size. */
static void
scale_meta (GstBuffer *output, GstBuffer *input, GstMeta *meta,
    const GstClPlacement *placement)
{
  const GstVideoRectangle *from = &placement->from, *to = &placement->to;
  GstVideoInfo in, out;

  if (from->x != 0 || from->y != 0 || to->x != 0 || to->y != 0 ||
      gst_cl_direction_turns (placement->direction))
    return;
  gst_video_info_set_format (&in, GST_VIDEO_FORMAT_GRAY8, from->w, from->h);
  gst_video_info_set_format (&out, GST_VIDEO_FORMAT_GRAY8, to->w, to->h);
  meta->info->transform_func (output, meta, input,
      gst_video_meta_transform_scale_get_quark (),
      &(GstVideoMetaTransform){ &in, &out });
}

void
gst_cl_metas_copy (
    GstBuffer *output, GstBuffer *input, const GstClPlacement *placement)
{
  const gboolean turns =
      placement && gst_cl_direction_turns (placement->direction);
  const gboolean moves = turns ||
      (placement &&
          memcmp (&placement->from, &placement->to, sizeof placement->to) != 0);
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_copy_into (
      output, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  while ((meta = gst_buffer_iterate_meta (input, &state))) {
    const GType api = meta->info->api;

    if (!meta->info->transform_func || !gst_cl_meta_stays_true (api))
      continue;

    if (moves && api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
      place_region (output, (GstVideoRegionOfInterestMeta *) meta, placement);
    else if (moves && api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
      place_overlay (
          output, (GstVideoOverlayCompositionMeta *) meta, placement);
    else if (moves &&
        gst_meta_api_type_has_tag (
            api, g_quark_from_static_string (GST_META_TAG_VIDEO_SIZE_STR)))
      scale_meta (output, input, meta, placement);
    else if (!turns ||
        !gst_meta_api_type_has_tag (api,
            g_quark_from_static_string (GST_META_TAG_VIDEO_ORIENTATION_STR)))
      copy_meta (output, input, meta);
  }
}
