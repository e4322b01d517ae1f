/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclprofile.h"

#define MAX_PROFILES 256

static GHashTable *profiles;
static GQueue by_use; /* most recent first */

guint64
gst_cl_profile_extend_key (guint64 key, guint64 value)
{
  key = (key ^ value) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return key ^ key >> 29;
}

GstClProfile *
gst_cl_profile_acquire (guint64 key)
{
  if (!profiles)
    profiles = g_hash_table_new_full (
        g_int64_hash, g_int64_equal, NULL, g_atomic_rc_box_release);

  GstClProfile *self = g_hash_table_lookup (profiles, &key);
  if (self) {
    g_queue_unlink (&by_use, &self->link);
  } else {
    self = g_atomic_rc_box_new0 (GstClProfile);
    self->key = key;
    self->link.data = self;
    g_hash_table_insert (profiles, &self->key, self);
  }

  g_queue_push_head_link (&by_use, &self->link);
  if (by_use.length > MAX_PROFILES)
    g_hash_table_remove (profiles,
        &((GstClProfile *) g_queue_pop_tail_link (&by_use)->data)->key);
  return gst_cl_profile_ref (self);
}

GstClProfile *
gst_cl_profile_ref (GstClProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
gst_cl_profile_unref (GstClProfile *self)
{
  g_atomic_rc_box_release (self);
}
