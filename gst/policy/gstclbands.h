/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts a frame into bands of rows that each run for about
 * GST_CL_BAND_TIME, so that no launch nears a display driver's watchdog.
 * A plain state machine, for one thread. */

#pragma once

#include <gst/gst.h>

#define GST_CL_BAND_TIME (20 * GST_MSECOND)

typedef struct
{
  guint height;
  guint top; /* of the next band */
  guint limit; /* on the next band's rows */
  guint ceiling; /* on any band's rows */
  gdouble row_time; /* the slowest row of this frame so far, in ns */
} GstClBands;

/* @row_time is what the last frame ended with, or 0 if there was none. */
void gst_cl_bands_init (GstClBands *self, guint height, gdouble row_time);

/* The kernel's parameters have changed since: start small again. */
void gst_cl_bands_distrust (GstClBands *self);

/* For a kernel that is known to be light: equal bands, with no measuring. */
void gst_cl_bands_init_light (GstClBands *self, guint width, guint height);

/* The rows of the band at self->top; 0 at the end. */
guint gst_cl_bands_peek (const GstClBands *self);

/* Moves past that band. It ran for @time, which may be GST_CLOCK_TIME_NONE. */
void gst_cl_bands_advance (GstClBands *self, GstClockTime time);

/* Into how many strips a CPU cuts a band of @rows. It
 * has that many @cores, for @sharers runs. */
guint gst_cl_bands_count_strips (
    guint width, guint rows, guint cores, guint sharers);
