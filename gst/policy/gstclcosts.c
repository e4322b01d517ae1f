/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcosts.h"

#define NONE (-1)

static gint
class_of (guint64 size)
{
  gint class = 0;

  while ((size >>= 1) > 0 && class < GST_CL_SIZE_CLASSES - 1)
    class ++;
  return class;
}

static gint
find_nearest (const GstClCosts *self, gint class, gint excluded)
{
  for (gint distance = 0; distance < GST_CL_SIZE_CLASSES; distance++) {
    for (gint side = 1; side >= -1; side -= 2) {
      const gint other = class + side * distance;

      if (other >= 0 && other < GST_CL_SIZE_CLASSES && other != excluded &&
          self->sizes[other])
        return other;
    }
  }
  return NONE;
}

/* A cost has a fixed part and one that grows with the size. Two sizes tell them
 * apart; with one, all of it is taken to grow. */
static gdouble
get_slope (const GstClCosts *self, gint class, gint other)
{
  const gdouble cost = (gdouble) self->timings[class].cost,
                size = (gdouble) self->sizes[class];

  if (other == NONE)
    return cost / size;

  const gdouble slope = (cost - (gdouble) self->timings[other].cost) /
      (size - (gdouble) self->sizes[other]);
  return CLAMP (slope, 0, cost / size);
}

GstClTiming
gst_cl_costs_get (const GstClCosts *self, guint64 size)
{
  const gint class = class_of (size),
             nearest = find_nearest (self, class, NONE);

  if (nearest == NONE)
    return (GstClTiming){ 0 };

  GstClTiming timing = self->timings[nearest];
  if (size != self->sizes[nearest]) {
    const gdouble slope =
        get_slope (self, nearest, find_nearest (self, class, nearest));

    timing.cost = (GstClockTime) MAX ((gdouble) timing.cost +
            slope * ((gdouble) size - (gdouble) self->sizes[nearest]),
        1);
    timing.estimated = nearest != class;
  }
  return timing;
}

void
gst_cl_costs_add (GstClCosts *self, guint64 size, GstClockTime sample,
    gboolean probe, GstClockTime now)
{
  const gint class = class_of (size);

  if (self->sizes[class])
    self->timings[class] = gst_cl_costs_get (self, size);
  self->sizes[class] = size;
  gst_cl_timing_add (&self->timings[class], sample, probe, now);
}
