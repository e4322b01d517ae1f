/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclplanes.h"

#include "model/gstclformat.h"
#include "os/gstclerror.h"
#include "os/gstclsystem.h"
#include "device/gstclsurface.h"

static gboolean
has_own_map (const GstVideoMeta *meta)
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

/* Of a format with no accessor, the rows count with their usual padding. A
 * palette and a plane of tiles are one long row. */
static GstClPlane
get_shape (const GstVideoInfo *info, guint index, const GstVideoMeta *meta)
{
  const gsize end = index + 1 < GST_VIDEO_INFO_N_PLANES (info)
      ? info->offset[index + 1]
      : info->size;
  const gsize size = end - info->offset[index];
  const gint stride = info->stride[index];
  GstClLayout layout;

  if (gst_cl_format_get (info->finfo)->has_accessor) {
    gst_cl_layout_init (&layout, info);
    return layout.planes[index];
  }
  if (index > 0 && GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info->finfo))
    return (GstClPlane){ size, 1, size };
  if (!GST_VIDEO_FORMAT_INFO_IS_TILED (info->finfo))
    return (GstClPlane){ stride, size / stride, stride };

  /* Its stride holds the numbers of tiles. */
  const gint tiles = meta ? meta->stride[index] : stride;
  const gsize all = MAX (size,
      size / GST_VIDEO_TILE_X_TILES (stride) / GST_VIDEO_TILE_Y_TILES (stride) *
          GST_VIDEO_TILE_X_TILES (tiles) * GST_VIDEO_TILE_Y_TILES (tiles));
  return (GstClPlane){ all, 1, all };
}

/* Takes @hint. */
static gboolean
refuse_size (GstBuffer *buffer, const GstVideoInfo *info, guint64 needed,
    gchar *hint, GError **error)
{
  g_autofree gchar *owned = hint;

  return GST_CL_REFUSE (error, FRAME,
      "A buffer has %" G_GSIZE_FORMAT
      " bytes, but a %dx%d %s frame needs %" G_GUINT64_FORMAT "%s",
      gst_buffer_get_size (buffer), info->width, info->height,
      GST_VIDEO_INFO_NAME (info), needed, owned ? owned : "");
}

static gboolean
check_without_meta (GstBuffer *buffer, const GstVideoInfo *info, GError **error)
{
  if (gst_buffer_get_size (buffer) >= info->size)
    return TRUE;

  const GstClPlane first = get_shape (info, 0, NULL);
  gchar *hint = first.stride == first.row
      ? NULL
      : g_strdup_printf (". Rows need padding to %" G_GSIZE_FORMAT
                         " bytes, or a GstVideoMeta that gives their stride",
            first.stride);
  return refuse_size (buffer, info, info->size, hint, error);
}

static gboolean
check_plane (const GstVideoMeta *meta, const GstVideoInfo *info, guint index,
    GError **error)
{
  const gboolean has_accessor = gst_cl_format_get (info->finfo)->has_accessor;
  const GstClPlane plane = get_shape (info, index, meta);
  const gsize size = gst_buffer_get_size (meta->buffer),
              offset = meta->offset[index];
  const gint stride = meta->stride[index];
  const guint64 step = ABS ((gint64) stride);
  const guint64 above = stride < 0 ? step * (plane.rows - 1) : 0;
  guint64 needed;

  if (!has_accessor && stride <= 0)
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoMeta has a stride of %d, which a %s frame cannot "
        "have",
        stride, GST_VIDEO_INFO_NAME (info));
  if (has_accessor && step < plane.row)
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoMeta has a stride of %d, but a row takes "
        "%" G_GSIZE_FORMAT " bytes",
        stride, plane.row);

  if (!g_uint64_checked_add (
          &needed, offset, gst_cl_plane_get_span (&plane, step) - above))
    needed = G_MAXUINT64;
  if (offset >= above && needed <= size)
    return TRUE;

  if (stride < 0)
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoMeta has a stride of %d and the offset "
        "%" G_GSIZE_FORMAT ", but %u rows of %" G_GSIZE_FORMAT
        " bytes do not lie so in %" G_GSIZE_FORMAT " bytes",
        stride, offset, plane.rows, plane.row, size);
  return refuse_size (meta->buffer, info, needed,
      g_strdup_printf (" with the offset %" G_GSIZE_FORMAT
                       " and the stride %d of its GstVideoMeta",
          offset, stride),
      error);
}

gboolean
gst_cl_planes_check (
    GstBuffer *buffer, const GstVideoInfo *info, guint planes, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  if (!meta)
    return check_without_meta (buffer, info, error);

  if (meta->format != GST_VIDEO_INFO_FORMAT (info) ||
      meta->width < (guint) info->width ||
      meta->height < (guint) GST_VIDEO_INFO_FIELD_HEIGHT (info))
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoMeta says %s %ux%u, but the caps say %s %dx%d",
        gst_video_format_to_string (meta->format), meta->width, meta->height,
        GST_VIDEO_INFO_NAME (info), info->width, info->height);

  for (guint i = 0; !has_own_map (meta) && i < GST_VIDEO_INFO_N_PLANES (info);
       i++) {
    if (planes & GST_CL_PLANE_BIT (i) && !check_plane (meta, info, i, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
copy_plane (GstVideoMeta *meta, const GstClPlane *plane, guint index,
    GstBuffer *copy, GError **error)
{
  const gboolean own = has_own_map (meta);
  gint stride = meta->stride[index];
  GstMapInfo map;
  guint8 *top;

  /* The usual function maps only the memory in which the top row starts. */
  if (own ? !gst_video_meta_map (
                meta, index, &map, (gpointer *) &top, &stride, GST_MAP_READ)
          : !gst_buffer_map (meta->buffer, &map, GST_MAP_READ))
    return GST_CL_REFUSE (error, FRAME, "%s",
        own ? "A buffer's GstVideoMeta cannot map it for reading"
            : "An input buffer cannot be mapped for reading");
  if (!own)
    top = map.data + meta->offset[index];

  for (guint y = 0; y < plane->rows; y++)
    gst_buffer_fill (copy, plane->offset + y * plane->stride,
        top + (gssize) y * stride, plane->row);

  if (own)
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
  return upwards || has_own_map (meta);
}

GstClInput *
gst_cl_planes_map (
    GstBuffer *buffer, const GstVideoInfo *info, guint planes, GError **error)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  g_autoptr (GstBuffer) copy = NULL;
  GstClLayout layout;

  if (!gst_cl_planes_check (buffer, info, planes, error))
    return NULL;

  if (gst_cl_is_surface (buffer)) {
    GstClInput *input = gst_cl_input_new (buffer);

    input->surface = gst_buffer_get_memory (buffer, 0);
    return input;
  }

  gst_cl_layout_init (&layout, info);
  if (meta && needs_copy (meta)) {
    if (!(copy = copy_to_usual_layout (meta, &layout, planes, error)))
      return NULL;
    meta = NULL;
  }

  g_autoptr (GstClInput) input = gst_cl_input_new (copy ? copy : buffer);
  for (guint i = 0; i < layout.n_planes; i++) {
    const GstClPlane *plane = &layout.planes[i];
    const gsize stride = meta ? (gsize) meta->stride[i] : plane->stride;

    if (planes & GST_CL_PLANE_BIT (i) &&
        !gst_cl_input_map (input, i, meta ? meta->offset[i] : plane->offset,
            gst_cl_plane_get_span (plane, stride), stride, error))
      return NULL;
  }
  return g_steal_pointer (&input);
}

gboolean
gst_cl_planes_lie_as_usual (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gboolean usual = !meta || !has_own_map (meta);

  for (guint i = 0; meta && i < GST_VIDEO_INFO_N_PLANES (info); i++)
    usual &= meta->offset[i] == info->offset[i] &&
        meta->stride[i] == info->stride[i];
  return usual;
}
