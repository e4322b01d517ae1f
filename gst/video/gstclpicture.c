/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpicture.h"

#include "device/gstclcopy.h"
#include "gstclbayer.h"
#include "model/gstclformat.h"
#include "os/gstclsystem.h"

GstClPicture *
gst_cl_picture_new (GstBuffer *buffer, GstClVideo *video, GstClLoans *loans)
{
  GstClPicture *self = g_atomic_rc_box_new (GstClPicture);

  *self = (GstClPicture){ buffer, gst_cl_video_ref (video), video->stored,
    loans ? gst_cl_loans_ref (loans) : NULL };
  if (video->bayer)
    gst_cl_bayer_set_rows (&self->info, buffer);
  return self;
}

GstClPicture *
gst_cl_picture_new_like (
    const GstClPicture *other, GstBuffer *buffer, const GstVideoInfo *info)
{
  GstClPicture *self = gst_cl_picture_new (
      buffer, other->video, buffer == other->buffer ? other->loans : NULL);

  self->info = *info;
  return self;
}

GstClPicture *
gst_cl_picture_new_black (GstClVideo *video, GError **error)
{
  const GstVideoInfo *info = &video->info;
  g_autoptr (GstBuffer) pixels = gst_buffer_new_allocate (NULL, 4, NULL);
  GstVideoInfo one;

  /* It is a black pixel, stretched. */
  gst_video_info_set_format (&one, GST_VIDEO_FORMAT_RGB, 1, 1);
  gst_buffer_memset (pixels, 0, 0, G_MAXSIZE);
  g_autoptr (GstClHostStep) step = gst_cl_host_step_new (&one, info, NULL);
  GstBuffer *black = gst_cl_host_step_run (step, pixels, error);

  return black ? gst_cl_picture_new (black, video, NULL) : NULL;
}

GstClPicture *
gst_cl_picture_ref (GstClPicture *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
picture_clear (gpointer data)
{
  GstClPicture *self = data;

  if (self->lent)
    gst_cl_loans_give_back (self->loans);
  g_clear_pointer (&self->loans, gst_cl_loans_unref);
  g_clear_pointer (&self->tag, gst_cl_tag_unref);
  gst_cl_video_unref (self->video);
  gst_buffer_unref (self->buffer);
}

void
gst_cl_picture_unref (GstClPicture *self)
{
  if (self)
    g_atomic_rc_box_release_full (self, picture_clear);
}

/* Takes @tag. */
static void
offer_tag (GstClPicture *self, GstClTag *tag)
{
  if (!g_atomic_pointer_compare_and_exchange (&self->tag, NULL, tag))
    gst_cl_tag_unref (tag);
}

static GstClTag *
get_tag (const GstClPicture *self)
{
  GstClTag *tag = g_atomic_pointer_get ((GstClTag **) &self->tag);

  return tag ? gst_cl_tag_ref (tag) : NULL;
}

void
gst_cl_picture_expect_again (GstClPicture *self)
{
  offer_tag (self, gst_cl_tag_new ());
}

void
gst_cl_picture_share_tag (GstClPicture *self, const GstClPicture *other)
{
  GstClTag *tag = get_tag (other);

  if (tag)
    offer_tag (self, tag);
}

gboolean
gst_cl_picture_repeats (const GstClPicture *self, const GstClPicture *other)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (self->buffer),
                     *other_meta = gst_buffer_get_video_meta (other->buffer);
  const guint count = gst_buffer_n_memory (self->buffer);

  if (self->video != other->video ||
      count != gst_buffer_n_memory (other->buffer))
    return FALSE;
  for (guint i = 0; i < count; i++) {
    if (gst_buffer_peek_memory (self->buffer, i) !=
        gst_buffer_peek_memory (other->buffer, i))
      return FALSE;
  }
  if (!meta || !other_meta)
    return !meta && !other_meta;

  /* A meta can make several pictures of one memory. */
  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&self->info); i++) {
    if (meta->offset[i] != other_meta->offset[i] ||
        meta->stride[i] != other_meta->stride[i])
      return FALSE;
  }
  return TRUE;
}

GstClPicture *
gst_cl_picture_convert (const GstClPicture *self, const GstVideoInfo *info,
    GstClHostStep **step, GError **error)
{
  GstBuffer *converted = gst_cl_host_step_run (
      gst_cl_host_step_ensure (step, &self->info, info), self->buffer, error);

  return converted ? gst_cl_picture_new_like (self, converted, info) : NULL;
}

GstClInput *
gst_cl_picture_map (const GstClPicture *self, guint planes, GError **error)
{
  GstClInput *input =
      gst_cl_planes_map (self->buffer, &self->info, planes, error);

  if (input)
    input->tag = get_tag (self);
  if (input && self->lent)
    input->loans = gst_cl_loans_lend (self->loans);
  return input;
}

static GstBuffer *
copy_on_host (const GstClPicture *self, GstBufferPool *pool, GError **error)
{
  g_autoptr (GstClHostStep) step =
      gst_cl_host_step_new (&self->info, &self->info, pool);

  return gst_cl_host_step_run (step, self->buffer, error);
}

GstBuffer *
gst_cl_picture_copy_planes (const GstClPicture *self, const GstVideoInfo *info,
    guint planes, GstBufferPool *pool, GError **error)
{
  g_autoptr (GstBuffer) copy = NULL;
  GstClLayout layout;
  GstMapInfo map;

  if (!gst_cl_format_get (info->finfo)->has_accessor)
    return copy_on_host (self, pool, error);

  g_autoptr (GstClInput) input = gst_cl_picture_map (self, planes, error);
  if (!input)
    return NULL;
  if (gst_buffer_pool_acquire_buffer (pool, &copy, NULL) != GST_FLOW_OK ||
      !gst_buffer_map (copy, &map, GST_MAP_WRITE)) {
    gst_cl_refuse_memory (info->size, error);
    return NULL;
  }

  gst_cl_layout_init (&layout, info);
  for (guint i = 0; i < layout.n_planes; i++) {
    const GstClPlane *plane = &layout.planes[i];

    if (planes & GST_CL_PLANE_BIT (i))
      gst_cl_copy_rows (plane, map.data + plane->offset, plane->stride,
          input->planes[i].data, input->planes[i].stride);
  }
  gst_cl_layout_fill_rest (&layout, planes, map.data);
  gst_buffer_unmap (copy, &map);
  return g_steal_pointer (&copy);
}
