/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbands.h"

#include "model/gstcllayout.h"

#define LIGHT_BAND_PIXELS (16 << 20)

/* Cheap rows say little about those below them, so bands grow by steps, and
 * the first frame is cut into many whatever its top rows cost. */
#define MAX_GROWTH 2
#define FIRST_FRAME_BANDS 64

#define STRIPS_PER_CORE 2
#define STRIP_PIXELS (192 << 10)
#define MIN_STRIP_ROWS 4

static guint
rows_in_band_time (gdouble row_time, guint most)
{
  return (guint) CLAMP (
      (gdouble) GST_CL_BAND_TIME / row_time, 1, MIN (most, GST_CL_MAX_SIDE));
}

void
gst_cl_bands_init (GstClBands *self, guint height, gdouble row_time)
{
  *self = (GstClBands){
    .height = height, .limit = 1, .ceiling = MAX (height / FIRST_FRAME_BANDS, 1)
  };
  if (row_time > 0)
    self->limit = self->ceiling = rows_in_band_time (row_time, height);
}

void
gst_cl_bands_distrust (GstClBands *self)
{
  self->limit = MAX (self->limit / FIRST_FRAME_BANDS, 1);
}

void
gst_cl_bands_init_light (GstClBands *self, guint width, guint height)
{
  *self = (GstClBands){ .height = height,
    .limit = MAX (LIGHT_BAND_PIXELS / width, 1) };
}

guint
gst_cl_bands_peek (const GstClBands *self)
{
  guint left = self->height - self->top;
  guint bands = (left + self->limit - 1) / self->limit;

  /* Equal shares: a sliver at the end would be timed as all overhead. */
  return left ? (left + bands - 1) / bands : 0;
}

void
gst_cl_bands_advance (GstClBands *self, GstClockTime time)
{
  guint rows = gst_cl_bands_peek (self);

  self->top += rows;
  if (!GST_CLOCK_TIME_IS_VALID (time))
    return;

  gdouble row_time = (gdouble) MAX (time, 1) / rows;
  self->row_time = MAX (self->row_time, row_time);
  self->limit =
      rows_in_band_time (row_time, MIN (rows * MAX_GROWTH, self->ceiling));
}

/* Cores that share a small frame spend their time on waking each other. */
guint
gst_cl_bands_count_strips (guint width, guint rows, guint cores, guint sharers)
{
  const guint wanted =
      MAX (STRIPS_PER_CORE * cores / sharers, width * rows / STRIP_PIXELS);

  return CLAMP (wanted, 1, MAX (rows / MIN_STRIP_ROWS, 1));
}
