/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A program's text, and how it is launched. A plain value. */

#pragma once

#include <glib.h>

typedef enum
{
  /* The kernel is written for one pixel. It gets generated entry points that
   * keep it inside the frame. */
  GST_CL_LAUNCH_PER_PIXEL,
  /* The text has entry points of its own: see gstclprogram.c. */
  GST_CL_LAUNCH_OWN_ENTRIES,
  /* The same, with a strip of rows for each of a CPU's work items. */
  GST_CL_LAUNCH_TUNED,
  /* The kernel itself is launched, in whole work groups. It returns at once
   * from a launch of three dimensions, which warms the driver up. */
  GST_CL_LAUNCH_GROUPS,
} GstClLaunchShape;

typedef struct
{
  gchar *text;
  gchar *kernel; /* NULL: the only one */
  gchar *options; /* for the compiler, or NULL */
  gchar *origin; /* for messages: a file's name, say */
  GstClLaunchShape shape;
  gboolean inspect_only; /* only its signature is wanted, so it cannot be run */
  gboolean needs_images;
  guint group[2]; /* for GST_CL_LAUNCH_GROUPS */
  guint image_samples; /* the set of the sizes of its images' samples: 1, 2 or
                          both; 0 if it has none */
} GstClSource;

void gst_cl_source_copy (GstClSource *self, const GstClSource *other);
void gst_cl_source_clear (GstClSource *self);
gboolean gst_cl_source_equal (const GstClSource *a, const GstClSource *b);
