/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltotals.h"

#include <string.h>

#include "os/gstclsystem.h"

void
gst_cl_totals_clear (GstClTotals *self)
{
  g_free (self->sums);
  g_mutex_clear (&self->lock);
}

void
gst_cl_totals_reset (GstClTotals *self)
{
  g_mutex_lock (&self->lock);
  self->frames = 0;
  if (self->sums)
    memset (self->sums, 0, self->count * sizeof *self->sums);
  g_mutex_unlock (&self->lock);
}

gboolean
gst_cl_totals_add (GstClTotals *self, GBytes *results, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);
  const guint32 *numbers = g_bytes_get_data (results, NULL);
  const gsize count = g_bytes_get_size (results) / sizeof *numbers;

  if (count != self->count) {
    g_free (self->sums);
    self->sums = g_try_new0 (guint64, count);
    self->count = self->sums ? count : 0;
    self->frames = 0;
  }
  if (!self->sums)
    return gst_cl_refuse_memory (count * sizeof *self->sums, error);

  guint64 *sums = self->sums;
  for (gsize i = 0; i < count; i++)
    sums[i] += numbers[i];
  self->frames++;
  return TRUE;
}

GstStructure *
gst_cl_totals_get (GstClTotals *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);
  g_autoptr (GBytes) data =
      g_bytes_new (self->sums, self->count * sizeof *self->sums);

  return gst_structure_new ("opencl-totals", "frames", G_TYPE_UINT64,
      self->frames, "data", G_TYPE_BYTES, data, NULL);
}
