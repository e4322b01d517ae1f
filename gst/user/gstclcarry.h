/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What one frame is handed of the state, and what it leaves for the next.
 * Reference counted and immutable. */

#pragma once

#include "gstclcall.h"

typedef struct _GstClCarry GstClCarry;

/* For the frame of @call that follows the one of @last, which may be NULL. The
 * state starts anew unless that suits @call. */
GstClCarry *gst_cl_carry_new (const GstClCarry *last, const GstClCall *call);
GstClCarry *gst_cl_carry_ref (GstClCarry *self);
void gst_cl_carry_unref (GstClCarry *self);

/* Whether it is of the same kernels, on frames of the same size. */
gboolean gst_cl_carry_suits (const GstClCarry *self, const GstClCall *call);

/* Gives a @job of @call, which it suits, its state and its age. */
void gst_cl_carry_bind (
    const GstClCarry *self, const GstClCall *call, GstClJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClCarry, gst_cl_carry_unref)
