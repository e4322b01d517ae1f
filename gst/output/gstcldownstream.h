/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What downstream has said in its last answer to an allocation query. Any
 * thread. */

#pragma once

#include "gstcloutput.h"

typedef struct
{
  GstAllocationParams params;
  guint buffers; /* that it holds at least */
  gboolean takes_video_meta;
  gboolean takes_recipes; /* and the element wants to send them */
} GstClDownstream;

/* Asks, and keeps the answer. The query is serialized, so no frame may be
 * leaving. */
void gst_cl_output_ask_downstream (GstClOutput *self, GstCaps *caps);

GstClDownstream gst_cl_output_get_downstream (GstClOutput *self);

/* Whether the buffers of @plan have the alignment and padding that it wants. */
gboolean gst_cl_output_pool_suits (GstClOutput *self, const GstClPlan *plan);

/* Adds to upstream's allocation @query those of downstream's metas that survive
 * the element, and the one that invites recipes if it @takes_recipes. */
void gst_cl_output_propose_metas (
    GstClOutput *self, GstQuery *query, gboolean takes_recipes);
