/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The part of the work that stays the same from frame to frame: images, and
 * the passes that read and write them. Reference counted, and immutable once
 * shared, so any thread may use it. */

#pragma once

#include "gstcllayout.h"
#include "gstclowner.h"
#include "gstclsource.h"

/* The images that an element's task starts with. */
#define GST_CL_INPUT 0
#define GST_CL_OUTPUT 1

typedef enum
{
  GST_CL_IMAGE_INPUT, /* each job brings its own, or none for a blank one */
  GST_CL_IMAGE_SCRATCH, /* it exists on the device only, for one attempt */
  GST_CL_IMAGE_OUTPUT, /* one at most, in a buffer from the task's pool */
  GST_CL_IMAGE_STATE, /* it is left for a later job: see gst_cl_input_promise()
                       */
} GstClImageRole;

typedef struct
{
  GstClImageRole role;
  GstClLayout layout; /* an input's own strides may differ */
  guint planes; /* those that a pass uses; no other is moved */
  guint
      written; /* of those. Unless it is an input, the rest are read as blank */
  gboolean
      packed; /* on the device its rows have no padding; FALSE by default */
  gboolean
      padded; /* or they have exactly that of its layout; FALSE by default */
  gboolean exposed; /* an input that a kernel might write, so a device gets a
                       copy; FALSE by default */
  const gchar *
      name; /* interned: of a buffer that the user has named; NULL by default */
} GstClImage;

typedef struct
{
  guint image;
  guint planes;
  gboolean
      writes; /* else it reads them. All passes together write every pixel. */
} GstClUse;

/* One kernel's launch over a grid. The task owns all of it. */
typedef struct
{
  GstClSource source;
  GstClOwner *owner;
  guint width, height; /* of the grid; with work groups, the height counts rows
                          of those */
  /* For a checked frame, or NULL: if it leaves most unwritten, or its last rows
   * or columns. */
  gchar *unwritten_warning, *cut_warning;
  GArray *uses; /* of GstClUse */

  /* It may be heavy, so it is launched in bands that are sized by their time.
   * FALSE by default. */
  gboolean banded;
  /* It ends, and stays inside its buffers, so no fault is blamed on it. FALSE
   * by default. */
  gboolean trusted;
} GstClPass;

typedef struct
{
  gint refcount;
  guint n_images, n_passes;
  GstClImage *images;
  GstClPass *passes;
  GstBufferPool
      *pool; /* owned, and never blocks; it may be NULL if nothing is output */
} GstClTask;

/* Over the planes that are used. */
#define GST_CL_FOR_EACH_PLANE(task, image, plane) \
  for (guint image = 0; (image) < (task)->n_images; (image)++) \
    for (guint plane = 0; (plane) < GST_CL_MAX_PLANES; (plane)++) \
      if ((task)->images[image].planes & GST_CL_PLANE_BIT (plane))

/* As it lies in a buffer of the device's. */
static inline GstClPlane
gst_cl_image_get_device_plane (const GstClImage *image, guint index)
{
  GstClPlane plane = image->layout.planes[index];

  plane.stride = image->packed ? plane.row : plane.stride;
  return plane;
}

GstClTask *gst_cl_task_new (void);

/* With the two images that an element's task starts with. */
GstClTask *gst_cl_task_new_between (
    const GstVideoInfo *in, const GstVideoInfo *out, GstBufferPool *pool);
GstClTask *gst_cl_task_ref (GstClTask *self);
void gst_cl_task_unref (GstClTask *self);

/* Whether anyone but the caller holds it. */
gboolean gst_cl_task_is_shared (GstClTask *self);

/* Returns the image's index. */
guint gst_cl_task_add_image (
    GstClTask *self, GstClImageRole role, const GstVideoInfo *info);

/* The same for an image of one plane that is no video, and may be larger. */
guint gst_cl_task_add_bytes (
    GstClTask *self, GstClImageRole role, gsize row, guint rows);

/* Adds a pass that runs a copy of @source over the pixels of the image @grid.
 * The result is valid until the next pass is added. */
GstClPass *gst_cl_task_add_pass (
    GstClTask *self, GstClOwner *owner, const GstClSource *source, guint grid);

/* The same for a copy of @pass, with its uses as they are. */
GstClPass *gst_cl_task_copy_pass (GstClTask *self, const GstClPass *pass);

/* Appends the images and passes of @other. What those write as their output
 * goes to the image @output instead. */
void gst_cl_task_append (GstClTask *self, const GstClTask *other, guint output);

static inline const GstClUse *
gst_cl_pass_get_use (const GstClPass *self, guint index)
{
  return &g_array_index (self->uses, GstClUse, index);
}

/* These add a use to the last pass. */
void gst_cl_task_read (GstClTask *self, guint image, guint planes);
void gst_cl_task_write (GstClTask *self, guint image, guint planes);

/* The image that passes write for the caller, or NULL. */
const GstClImage *gst_cl_task_get_output (const GstClTask *self);

gboolean gst_cl_task_is_trusted (const GstClTask *self);

/* The bytes of the planes that are used. @largest, unless NULL, is set to those
 * of the largest. */
guint64 gst_cl_task_get_footprint (const GstClTask *self, guint64 *largest);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClTask, gst_cl_task_unref)
