/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One input frame, with the caps that it came in. Reference counted, and
 * immutable except that it may get a tag. */

#pragma once

#include "gstclhoststep.h"
#include "gstclplanes.h"

typedef struct
{
  GstBuffer *buffer;
  GstClVideo *video;
  GstVideoInfo info; /* of what the buffer holds */
  GstClLoans
      *loans; /* of the pad that it came from; NULL for a buffer of ours */
  gboolean lent; /* it counts among those */
  GstClTag *tag; /* atomic, and set once; NULL unless jobs will name it again */
} GstClPicture;

/* Takes @buffer. @loans may be NULL. */
GstClPicture *gst_cl_picture_new (
    GstBuffer *buffer, GstClVideo *video, GstClLoans *loans);

/* The same picture, as @buffer holds it in the form @info. Takes @buffer. */
GstClPicture *gst_cl_picture_new_like (
    const GstClPicture *other, GstBuffer *buffer, const GstVideoInfo *info);

/* Opaque black. */
GstClPicture *gst_cl_picture_new_black (GstClVideo *video, GError **error);

GstClPicture *gst_cl_picture_ref (GstClPicture *self);

/* @self may be NULL. */
void gst_cl_picture_unref (GstClPicture *self);

/* Has devices keep it for later jobs, as long as it lives. Any thread. */
void gst_cl_picture_expect_again (GstClPicture *self);

/* Says that it has the pixels of @other, which devices may have. */
void gst_cl_picture_share_tag (GstClPicture *self, const GstClPicture *other);

/* Whether both are the same memory, which neither lets anyone write. */
gboolean gst_cl_picture_repeats (
    const GstClPicture *self, const GstClPicture *other);

/* The same picture in the form @info, made on the host by *@step, which is kept
 * for the next. It has no metas. */
GstClPicture *gst_cl_picture_convert (const GstClPicture *self,
    const GstVideoInfo *info, GstClHostStep **step, GError **error);

/* Whether it has the format and the size of @info. */
static inline gboolean
gst_cl_picture_has_shape (const GstClPicture *self, const GstVideoInfo *info)
{
  return self->info.finfo == info->finfo && self->info.width == info->width &&
      self->info.height == info->height;
}

/* Maps the set of @planes. A picture that is lent stays so while they are. */
GstClInput *gst_cl_picture_map (
    const GstClPicture *self, guint planes, GError **error);

/* A buffer of @pool with the usual layout of @info. It has the @planes of
 * @self, which @info must store alike, and the rest blank. */
GstBuffer *gst_cl_picture_copy_planes (const GstClPicture *self,
    const GstVideoInfo *info, guint planes, GstBufferPool *pool,
    GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClPicture, gst_cl_picture_unref)
