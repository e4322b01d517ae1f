/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclframes.h"

static gboolean
check_meta (const GstVideoMeta *meta, const GstVideoInfo *info, gsize row,
    GError **error)
{
  if (meta->format != GST_VIDEO_INFO_FORMAT (info) ||
      meta->width < (guint) info->width ||
      meta->height < (guint) info->height) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_FRAME,
        "A buffer's GstVideoMeta says %s %ux%u, but the caps say %s %dx%d",
        gst_video_format_to_string (meta->format), meta->width, meta->height,
        GST_VIDEO_INFO_NAME (info), info->width, info->height);
    return FALSE;
  }
  if (meta->stride[0] < (gssize) row) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_FRAME,
        "A buffer's GstVideoMeta has a stride of %d, but a row takes "
        "%" G_GSIZE_FORMAT " bytes",
        meta->stride[0], row);
    return FALSE;
  }
  return TRUE;
}

GstClInput *
gst_cl_frame_map (GstBuffer *buffer, const GstVideoInfo *info, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const gsize row = (gsize) info->width * GST_VIDEO_INFO_COMP_PSTRIDE (info, 0);
  const gsize size = gst_buffer_get_size (buffer);

  if (meta && !check_meta (meta, info, row, error))
    return NULL;

  const gsize offset = meta ? meta->offset[0] : 0;
  const gsize stride = meta ? meta->stride[0] : info->stride[0];
  const guint64 span = (guint64) stride * (info->height - 1) + row;
  guint64 needed = info->size;

  if (meta && !g_uint64_checked_add (&needed, offset, span))
    needed = G_MAXUINT64;
  if (size >= needed)
    return gst_cl_input_new (buffer, offset, span, stride, error);

  g_autofree gchar *hint = NULL;
  if (meta)
    hint = g_strdup_printf (" with the offset %" G_GSIZE_FORMAT
                            " and the stride %" G_GSIZE_FORMAT
                            " of its GstVideoMeta",
        offset, stride);
  else if (stride != row)
    hint = g_strdup_printf (". Rows need padding to %" G_GSIZE_FORMAT
                            " bytes, or a GstVideoMeta that gives their stride",
        stride);

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_FRAME,
      "A buffer has %" G_GSIZE_FORMAT
      " bytes, but a %dx%d %s frame needs %" G_GUINT64_FORMAT "%s",
      size, info->width, info->height, GST_VIDEO_INFO_NAME (info), needed,
      hint ? hint : "");
  return NULL;
}

GstMemory *
gst_cl_frame_new_chroma (const GstVideoInfo *out)
{
  const gsize size = out->size - (gsize) out->stride[0] * out->height;

  if (size == 0)
    return NULL;

  gpointer data = memset (g_malloc (size), GST_CL_NEUTRAL_CHROMA, size);
  return gst_memory_new_wrapped (
      GST_MEMORY_FLAG_READONLY, data, size, 0, size, data, g_free);
}

GstBuffer *
gst_cl_frame_share_plane (GstClInput *input, const GstVideoInfo *out,
    GstMemory *chroma, gboolean may_add_meta)
{
  const gsize size = input->stride * out->height;
  const gsize usual_size = (gsize) out->stride[0] * out->height;

  if ((size != usual_size && !may_add_meta) ||
      input->data + size > input->map.data + input->map.size)
    return NULL;

  /* The wrapper keeps the whole buffer, so its pool gets it back intact. */
  GstBuffer *output = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY,
      (gpointer) input->data, size, 0, size, gst_cl_input_ref (input),
      (GDestroyNotify) gst_cl_input_unref);
  if (chroma)
    gst_buffer_append_memory (output, gst_memory_ref (chroma));

  if (may_add_meta) {
    GstVideoInfo layout = *out;

    layout.stride[0] = (gint) input->stride;
    for (guint i = 1; i < GST_VIDEO_INFO_N_PLANES (out); i++)
      layout.offset[i] += size - usual_size;
    gst_buffer_add_video_meta_full (output, GST_VIDEO_FRAME_FLAG_NONE,
        GST_VIDEO_INFO_FORMAT (out), out->width, out->height,
        GST_VIDEO_INFO_N_PLANES (out), layout.offset, layout.stride);
  }
  return output;
}

static gboolean
stays_true (GType api)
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
gst_cl_frame_copy_metadata (GstBuffer *output, GstBuffer *input)
{
  GstMetaTransformCopy whole = { FALSE, 0, -1 };
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_copy_into (
      output, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  while ((meta = gst_buffer_iterate_meta (input, &state))) {
    if (meta->info->transform_func && stays_true (meta->info->api))
      meta->info->transform_func (
          output, meta, input, g_quark_from_static_string ("gst-copy"), &whole);
  }
}
