/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclframes.h"

#include "os/gstclsystem.h"

static gboolean
check_meta (const GstVideoMeta *meta, const GstVideoInfo *info, GError **error)
{
  return (meta->format == GST_VIDEO_INFO_FORMAT (info) &&
             meta->width >= (guint) info->width &&
             meta->height >= (guint) GST_VIDEO_INFO_FIELD_HEIGHT (info)) ||
      GST_CL_REFUSE (error, FRAME,
          "A buffer's GstVideoMeta says %s %ux%u, but the caps say %s %dx%d",
          gst_video_format_to_string (meta->format), meta->width, meta->height,
          GST_VIDEO_INFO_NAME (info), info->width, info->height);
}

static gboolean
map_plane (GstClInput *input, const GstVideoInfo *info, const GstClPlane *plane,
    guint index, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (input->buffer);
  const gsize size = gst_buffer_get_size (input->buffer);

  if (meta && meta->stride[index] < (gssize) plane->row)
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoMeta has a stride of %d, but a row takes "
        "%" G_GSIZE_FORMAT " bytes",
        meta->stride[index], plane->row);

  const gsize offset = meta ? meta->offset[index] : plane->offset;
  const gsize stride = meta ? (gsize) meta->stride[index] : plane->stride;
  const guint64 span = gst_cl_plane_get_span (plane, stride);
  guint64 needed = info->size;

  if (meta && !g_uint64_checked_add (&needed, offset, span))
    needed = G_MAXUINT64;
  if (size >= needed)
    return gst_cl_input_map (input, index, offset, span, stride, error);

  g_autofree gchar *hint = NULL;
  if (meta)
    hint = g_strdup_printf (" with the offset %" G_GSIZE_FORMAT
                            " and the stride %" G_GSIZE_FORMAT
                            " of its GstVideoMeta",
        offset, stride);
  else if (stride != plane->row)
    hint = g_strdup_printf (". Rows need padding to %" G_GSIZE_FORMAT
                            " bytes, or a GstVideoMeta that gives their stride",
        stride);

  return GST_CL_REFUSE (error, FRAME,
      "A buffer has %" G_GSIZE_FORMAT
      " bytes, but a %dx%d %s frame needs %" G_GUINT64_FORMAT "%s",
      size, info->width, info->height, GST_VIDEO_INFO_NAME (info), needed,
      hint ? hint : "");
}

gboolean
gst_cl_meta_has_own_map (const GstVideoMeta *meta)
{
  static gsize usual;

  if (g_once_init_enter (&usual)) {
    g_autoptr (GstBuffer) sample = gst_buffer_new ();

    g_once_init_leave (&usual,
        (gsize) gst_buffer_add_video_meta (
            sample, 0, GST_VIDEO_FORMAT_GRAY8, 1, 1)
            ->map);
  }
  return (gsize) meta->map != usual;
}

/* The usual map function checks only that the top row starts in the buffer. */
static gboolean
map_rows (GstVideoMeta *meta, const GstClPlane *plane, guint index,
    GstMapInfo *map, const guint8 **top, gint *stride, GError **error)
{
  if (gst_cl_meta_has_own_map (meta))
    return gst_video_meta_map (
               meta, index, map, (gpointer *) top, stride, GST_MAP_READ) ||
        GST_CL_REFUSE (
            error, FRAME, "A buffer's GstVideoMeta cannot map it for reading");

  const gsize size = gst_buffer_get_size (meta->buffer),
              offset = meta->offset[index];
  const guint64 step = ABS ((gint64) meta->stride[index]);
  const guint64 above = meta->stride[index] < 0 ? step * (plane->rows - 1) : 0;

  if (step < plane->row || offset < above || offset > size ||
      gst_cl_plane_get_span (plane, step) - above > size - offset)
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoMeta has a stride of %d and the offset "
        "%" G_GSIZE_FORMAT ", but %u rows of %" G_GSIZE_FORMAT
        " bytes do not lie so in %" G_GSIZE_FORMAT " bytes",
        meta->stride[index], offset, plane->rows, plane->row, size);
  if (!gst_buffer_map (meta->buffer, map, GST_MAP_READ))
    return GST_CL_REFUSE (
        error, FRAME, "An input buffer cannot be mapped for reading");

  *top = map->data + offset;
  *stride = meta->stride[index];
  return TRUE;
}

static gboolean
copy_plane (GstVideoMeta *meta, const GstClPlane *plane, guint index,
    GstBuffer *copy, GError **error)
{
  const guint8 *top;
  GstMapInfo map;
  gint stride;

  if (!map_rows (meta, plane, index, &map, &top, &stride, error))
    return FALSE;

  for (guint y = 0; y < plane->rows; y++)
    gst_buffer_fill (copy, plane->offset + y * plane->stride,
        top + (gssize) y * stride, plane->row);

  if (gst_cl_meta_has_own_map (meta))
    gst_video_meta_unmap (meta, index, &map);
  else
    gst_buffer_unmap (meta->buffer, &map);
  return TRUE;
}

static GstBuffer *
copy_to_usual_layout (
    GstVideoMeta *meta, const GstClLayout *layout, guint planes, GError **error)
{
  GstMemory *memory = gst_cl_memory_new (layout->size, NULL, error);
  g_autoptr (GstBuffer) copy = gst_buffer_new ();

  if (!memory)
    return NULL;

  gst_buffer_append_memory (copy, memory);
  gst_buffer_memset (copy, 0, 0, layout->size);
  for (guint i = 0; i < layout->n_planes; i++) {
    if (planes & GST_CL_PLANE_BIT (i) &&
        !copy_plane (meta, &layout->planes[i], i, copy, error))
      return NULL;
  }
  return g_steal_pointer (&copy);
}

static gboolean
needs_copy (const GstVideoMeta *meta)
{
  gboolean upwards = FALSE;

  for (guint i = 0; i < meta->n_planes; i++)
    upwards |= meta->stride[i] < 0;
  return upwards || gst_cl_meta_has_own_map (meta);
}

GstClInput *
gst_cl_frame_map (GstBuffer *buffer, const GstVideoInfo *info,
    const GstClLayout *layout, guint planes, GError **error)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  g_autoptr (GstBuffer) copy = NULL;

  if (meta &&
      (!check_meta (meta, info, error) ||
          (needs_copy (meta) &&
              !(copy = copy_to_usual_layout (meta, layout, planes, error)))))
    return NULL;

  g_autoptr (GstClInput) input = gst_cl_input_new (copy ? copy : buffer);
  for (guint i = 0; i < layout->n_planes; i++) {
    if (planes & GST_CL_PLANE_BIT (i) &&
        !map_plane (input, info, &layout->planes[i], i, error))
      return NULL;
  }
  return g_steal_pointer (&input);
}

gboolean
gst_cl_frame_check_whole (
    GstBuffer *buffer, const GstVideoInfo *info, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const gsize size = gst_buffer_get_size (buffer);
  guint64 needed = meta ? 0 : info->size;

  if (meta && !check_meta (meta, info, error))
    return FALSE;
  if (meta && gst_cl_meta_has_own_map (meta))
    return TRUE;

  /* Each plane needs its usual bytes, and what a longer stride adds. A tiled
   * format's stride holds the numbers of tiles. */
  for (guint i = 0; meta && i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    const gsize usual =
        (i + 1 < GST_VIDEO_INFO_N_PLANES (info) ? info->offset[i + 1]
                                                : info->size) -
        info->offset[i];
    const gint stride = meta->stride[i];
    guint64 span = usual;

    if (stride <= 0 || meta->offset[i] > size)
      return GST_CL_REFUSE (error, FRAME,
          "A buffer's GstVideoMeta has a stride of %d and the offset "
          "%" G_GSIZE_FORMAT ", which a %s frame cannot have",
          stride, meta->offset[i], GST_VIDEO_INFO_NAME (info));
    if (GST_VIDEO_FORMAT_INFO_IS_TILED (info->finfo))
      span = MAX (span,
          usual / GST_VIDEO_TILE_X_TILES (info->stride[i]) /
              GST_VIDEO_TILE_Y_TILES (info->stride[i]) *
              GST_VIDEO_TILE_X_TILES (stride) *
              GST_VIDEO_TILE_Y_TILES (stride));
    else if (i == 0 || !GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo))
      span = (guint64) stride * (usual / info->stride[i] - 1) + info->stride[i];
    needed = MAX (needed, meta->offset[i] + span);
  }

  return size >= needed ||
      GST_CL_REFUSE (error, FRAME,
          "A buffer has %" G_GSIZE_FORMAT
          " bytes, but a %dx%d %s frame needs %" G_GUINT64_FORMAT,
          size, info->width, info->height, GST_VIDEO_INFO_NAME (info), needed);
}

gboolean
gst_cl_frame_get_crop (GstBuffer *buffer, const GstVideoInfo *info,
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
gst_cl_frame_copy_metadata (GstBuffer *output, const GstVideoInfo *out,
    GstBuffer *input, const GstVideoInfo *in)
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
