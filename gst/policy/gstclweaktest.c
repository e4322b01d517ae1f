/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclweaktest.h"

#define EPOCH_FRAMES 64
#define EPOCH_TIME (40 * GST_MSECOND)

/* Tries come after 2 epochs at first, and after 64 in the end. */
#define MAX_PATIENCE 5

static void
end_epoch (GstClWeakTest *self, gdouble rate, gboolean saturated)
{
  if (self->trying) {
    gboolean better = rate > self->rate;

    if (!better)
      self->left_out = !self->left_out;
    self->patience = better ? 1 : MIN (self->patience + 2, MAX_PATIENCE);
    self->trying = FALSE;
    self->epochs = 0;
  } else if (++self->epochs >= 2U << self->patience && saturated) {
    self->rate = rate;
    self->left_out = !self->left_out;
    self->trying = TRUE;
  }
}

void
gst_cl_weak_test_count (
    GstClWeakTest *self, gboolean saturated, GstClockTime now)
{
  if (self->frames++ == 0)
    self->epoch_start = now;
  if (saturated)
    self->saturated++;
  if (self->frames <= EPOCH_FRAMES || now - self->epoch_start < EPOCH_TIME)
    return;

  end_epoch (self, (self->frames - 1) / (gdouble) (now - self->epoch_start),
      self->saturated > self->frames / 2);
  self->frames = self->saturated = 0;
}
