/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The planes of an input buffer, mapped for reading. Reference counted. */

#pragma once

#include "gstcllayout.h"
#include "gstclloans.h"
#include "gstcltag.h"

typedef struct
{
  GstMemory *memory; /* NULL if the plane is not mapped */
  GstMapInfo map;
  const guint8 *data;
  gsize stride;
} GstClInputPlane;

typedef struct
{
  GstBuffer *buffer; /* NULL once detached */
  GstClLoans *loans; /* a loan that it gives back at its end, or NULL */
  GstClTag *tag; /* owned, if devices are to keep the planes; or NULL */
  GstClInputPlane planes[GST_CL_MAX_PLANES];
  GstMemory *surface; /* owned, in place of those: see device/gstclsurface.h */

  /* Of a promise: */
  GstBufferPool *pool; /* owned: for the attempts that may keep it */
  gboolean queued; /* the job that keeps it has been submitted */
  gint broken; /* atomic: that job was lost before it had */
} GstClInput;

/* With no plane mapped yet. */
GstClInput *gst_cl_input_new (GstBuffer *buffer);
GstClInput *gst_cl_input_ref (GstClInput *self);
void gst_cl_input_unref (GstClInput *self);

/* An input that a job has yet to make, as its image with the role
 * GST_CL_IMAGE_STATE. Later jobs may name it at once, and wait for it. */
GstClInput *gst_cl_input_promise (GstBufferPool *pool);

/* The next two need the engine's lock. */
static inline gboolean
gst_cl_input_is_awaited (const GstClInput *self)
{
  return self->pool && !self->tag;
}

/* Gives a promise the buffer and the tag of @made. Only the first call counts,
 * so a frame that runs twice changes nothing. */
void gst_cl_input_fulfil (
    GstClInput *self, GstClInput *made, const GstClLayout *layout);

/* Maps @size bytes from @offset, which must lie inside the buffer. */
gboolean gst_cl_input_map (GstClInput *self, guint plane, gsize offset,
    gsize size, gsize stride, GError **error);

/* Gives the buffer up while a device may still read its memory. Returns it, or
 * NULL if it has to stay. One thread at a time. */
GstBuffer *gst_cl_input_detach (GstClInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClInput, gst_cl_input_unref)
