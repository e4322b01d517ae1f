/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds room for all that a run's passes write, and brings the output, the
 * state and the results back. For the device layer, and for one thread. */

#pragma once

#include "gstclroom.h"
#include "gstclsurface-private.h"

typedef struct
{
  GstClRoom *room;
  GArray *targets; /* the host's buffers of the current run */
  GArray *results; /* a cl_mem for each pass */
  GstClDelivery *delivery; /* NULL unless its output is a surface */
} GstClDownloads;

/* Borrows @room. Neither calls the driver. */
void gst_cl_downloads_init (GstClDownloads *self, GstClRoom *room);
void gst_cl_downloads_clear (GstClDownloads *self);

/* Before the passes. It fills the planes that none of them writes. */
gboolean gst_cl_downloads_prepare (GstClDownloads *self, GError **error);
cl_mem gst_cl_downloads_get_results (GstClDownloads *self, guint pass);

/* After the passes. */
gboolean gst_cl_downloads_enqueue (GstClDownloads *self, GError **error);

/* Once those have ended: makes the host's buffers whole, and the surface. */
gboolean gst_cl_downloads_complete (GstClDownloads *self, GError **error);

/* When the device has let go of the run's memory. */
void gst_cl_downloads_end (GstClDownloads *self);
