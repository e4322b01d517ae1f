/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where the bytes of one run after another lie on the device, and by which
 * route they travel. For the device layer, and for one thread. */

#pragma once

#include "gstclbuffercache.h"
#include "gstclimports.h"
#include "gstclpins.h"

/* A plane as the kernels see it. */
typedef struct
{
  cl_mem handle;
  gsize stride;
} GstClDevicePlane;

/* An entry of the device's cache that the run has taken. */
typedef struct
{
  GstClKept *kept;
  gboolean to_publish;
  guint image, plane; /* unless it is a table */
} GstClTaken;

typedef struct
{
  GstClContext *context;
  GstClPins *pins;
  GstClBufferCache on_device, staging;
  GstClWaitEstimate upload_wait;

  /* The current run. */
  GstClRun *run;
  GstClCommands *commands;
  GArray *planes; /* GST_CL_MAX_PLANES of GstClDevicePlane for each image */
  GArray *borrowed; /* of cl_mem: wrappers, and tables that are not kept */
  GArray *taken; /* of GstClTaken */
  GPtrArray *held; /* of GstClPin */
  GstClImports imports;
} GstClRoom;

/* Borrows @context and @pins, which may be NULL. Calls no driver. */
void gst_cl_room_init (GstClRoom *self, GstClContext *context, GstClPins *pins);
void gst_cl_room_clear (GstClRoom *self);

void gst_cl_room_begin (
    GstClRoom *self, GstClRun *run, GstClCommands *commands);

/* When the device has let go of the run's memory. */
void gst_cl_room_end (GstClRoom *self);

static inline GstClDevicePlane *
gst_cl_room_get_plane (GstClRoom *self, guint image, guint plane)
{
  return &g_array_index (
      self->planes, GstClDevicePlane, image * GST_CL_MAX_PLANES + plane);
}

/* A buffer that is the run's until it ends. */
cl_mem gst_cl_room_reserve (GstClRoom *self, gsize size, GError **error);

/* The same for host memory. NULL if the bytes are to be copied instead. */
cl_mem gst_cl_room_wrap (GstClRoom *self, gboolean writes, gconstpointer data,
    gsize size, gboolean may_grow);

/* For a @plane whose @span bytes lie at @data, and are not wrapped. @staged is
 * set to the room that it goes through, or to NULL. */
gboolean gst_cl_room_prepare_copy (GstClRoom *self, const GstClPlane *plane,
    gconstpointer data, gsize span, guint8 **staged, GError **error);

/* Takes the entry of the device's cache for a plane with @tag, or returns NULL
 * if there is no room. The entry lasts until the next is taken. */
const GstClTaken *gst_cl_room_take_kept (
    GstClRoom *self, GstClTag *tag, guint image, guint plane);
