/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclprofile.h"

#define MAX_PROFILES 256

struct _GstClProfile
{
  guint64 key;
  GList link;
  GstClCosts *costs[GST_CL_MAX_DEVICES]; /* NULL until a device is measured */

  /* The same kernels with any values, which stands in until then. Or a value
   * that changes with each frame would leave all devices unmeasured. */
  GstClProfile *general;
};

static GHashTable *profiles;
static GQueue by_use; /* most recent first */

guint64
gst_cl_profile_extend_key (guint64 key, guint64 value)
{
  key = (key ^ value) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return key ^ key >> 29;
}

GstClProfile *
gst_cl_profile_acquire (guint64 kernels, guint64 values)
{
  const guint64 key =
      values ? gst_cl_profile_extend_key (kernels, values) : kernels;
  GstClProfile *general = values ? gst_cl_profile_acquire (kernels, 0) : NULL;
  if (!profiles)
    profiles = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL,
        (GDestroyNotify) gst_cl_profile_unref);

  GstClProfile *self = g_hash_table_lookup (profiles, &key);
  if (self) {
    g_queue_unlink (&by_use, &self->link);
    g_clear_pointer (&general, gst_cl_profile_unref);
  } else {
    self = g_atomic_rc_box_new0 (GstClProfile);
    self->key = key;
    self->general = general;
    self->link.data = self;
    g_hash_table_insert (profiles, &self->key, self);
  }

  g_queue_push_head_link (&by_use, &self->link);
  if (by_use.length > MAX_PROFILES)
    g_hash_table_remove (profiles,
        &((GstClProfile *) g_queue_pop_tail_link (&by_use)->data)->key);
  return g_atomic_rc_box_acquire (self);
}

static void
profile_clear (gpointer data)
{
  GstClProfile *self = data;

  for (guint i = 0; i < GST_CL_MAX_DEVICES; i++)
    g_free (self->costs[i]);
  g_clear_pointer (&self->general, gst_cl_profile_unref);
}

void
gst_cl_profile_unref (GstClProfile *self)
{
  g_atomic_rc_box_release_full (self, profile_clear);
}

GstClTiming
gst_cl_profile_get_timing (const GstClProfile *self, guint device, guint64 size)
{
  if (self->costs[device])
    return gst_cl_costs_get (self->costs[device], size);
  if (!self->general)
    return (GstClTiming){ 0 };

  GstClTiming timing = gst_cl_profile_get_timing (self->general, device, size);
  timing.estimated = TRUE;
  return timing;
}

void
gst_cl_profile_add (GstClProfile *self, guint device, guint64 size,
    GstClockTime sample, gboolean probe, GstClockTime now)
{
  for (; self; self = self->general) {
    if (!self->costs[device])
      self->costs[device] = g_new0 (GstClCosts, 1);
    gst_cl_costs_add (self->costs[device], size, sample, probe, now);
  }
}
