/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclnames.h"

struct _GstClNames
{
  GPtrArray *all;
  GHashTable *by_text;
  GString *key; /* scratch */

  /* Once resolved. */
  GstClUses of_text, of_kernels;
  gboolean has_kernel;
};

static const struct
{
  const gchar *pattern;
  GstClUses uses;
} builtins[] = {
  { "get_global_size", GST_CL_USES_SIZE },
  { "get_global_offset", GST_CL_USES_SIZE },
  { "get_global_linear_id", GST_CL_USES_SIZE },
  { "local", GST_CL_USES_LOCAL | GST_CL_USES_GROUPS },
  { "__local", GST_CL_USES_LOCAL | GST_CL_USES_GROUPS },
  { "get_local_id", GST_CL_USES_GROUPS },
  { "get_local_size", GST_CL_USES_GROUPS },
  { "get_local_linear_id", GST_CL_USES_GROUPS },
  { "get_enqueued_local_size", GST_CL_USES_GROUPS },
  { "get_group_id", GST_CL_USES_GROUPS },
  { "get_num_groups", GST_CL_USES_GROUPS },
  { "barrier", GST_CL_USES_GROUPS },
  /* By their verbs, since work_group_size is many an author's own name. */
  { "work_group_barrier", GST_CL_USES_GROUPS },
  { "work_group_all", GST_CL_USES_GROUPS },
  { "work_group_any", GST_CL_USES_GROUPS },
  { "work_group_broadcast", GST_CL_USES_GROUPS },
  { "work_group_reduce_*", GST_CL_USES_GROUPS },
  { "work_group_scan_*", GST_CL_USES_GROUPS },
  { "sub_group_*", GST_CL_USES_GROUPS },
  { "intel_sub_group_*", GST_CL_USES_GROUPS },
  { "get_sub_group_*", GST_CL_USES_GROUPS },
  { "get_*_sub_group*", GST_CL_USES_GROUPS },
  { "async_work_group_*", GST_CL_USES_GROUPS },
  { "wait_group_events", GST_CL_USES_GROUPS },
  { "get_image_dim", GST_CL_USES_IMAGE_SIZE },
  { "get_image_width", GST_CL_USES_IMAGE_SIZE },
  { "get_image_height", GST_CL_USES_IMAGE_SIZE },
  { "image2d_t", GST_CL_USES_IMAGES },
};

static void
name_free (gpointer data)
{
  GstClName *name = data;

  g_slist_free (name->users);
  g_free (name);
}

GstClNames *
gst_cl_names_new (void)
{
  GstClNames *self = g_new0 (GstClNames, 1);

  self->all = g_ptr_array_new_with_free_func (name_free);
  self->by_text = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->key = g_string_new (NULL);
  return self;
}

void
gst_cl_names_free (GstClNames *self)
{
  g_ptr_array_unref (self->all);
  g_hash_table_unref (self->by_text);
  g_string_free (self->key, TRUE);
  g_free (self);
}

GstClName *
gst_cl_names_add_nameless (GstClNames *self)
{
  GstClName *name = g_new0 (GstClName, 1);

  g_ptr_array_add (self->all, name);
  return name;
}

GstClName *
gst_cl_names_add (GstClNames *self, const gchar *text, gsize length)
{
  g_string_append_len (g_string_truncate (self->key, 0), text, (gssize) length);
  GstClName *name = g_hash_table_lookup (self->by_text, self->key->str);

  if (name)
    return name;

  gchar *key = g_strdup (self->key->str);
  name = gst_cl_names_add_nameless (self);
  name->text = key;
  g_hash_table_insert (self->by_text, key, name);

  for (guint i = 0; i < G_N_ELEMENTS (builtins); i++) {
    if (*key == *builtins[i].pattern &&
        g_pattern_match_simple (builtins[i].pattern, key))
      name->uses = builtins[i].uses;
  }
  return name;
}

void
gst_cl_name_add_user (GstClName *self, GstClName *user)
{
  if (!self->users || self->users->data != user)
    self->users = g_slist_prepend (self->users, user);
}

/* A name is visited again only when it gains a use, so the time is linear. */
void
gst_cl_names_resolve (GstClNames *self)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_extend (pending, self->all, NULL, NULL);
  while (pending->len > 0) {
    GstClName *name = g_ptr_array_steal_index (pending, pending->len - 1);

    for (GSList *link = name->users; link; link = link->next) {
      GstClName *user = link->data;

      if (name->uses & ~user->uses) {
        user->uses |= name->uses;
        g_ptr_array_add (pending, user);
      }
    }
  }

  for (guint i = 0; i < self->all->len; i++) {
    GstClName *name = self->all->pdata[i];

    g_clear_pointer (&name->users, g_slist_free);
    self->of_text |= name->uses;
    self->of_kernels |= name->is_kernel ? name->uses : 0;
    self->has_kernel |= name->is_kernel;
  }
}

const GstClName *
gst_cl_names_find (const GstClNames *self, const gchar *text)
{
  return g_hash_table_lookup (self->by_text, text);
}

GstClUses
gst_cl_names_get_uses (const GstClNames *self, const gchar *kernel)
{
  if (!kernel)
    return self->has_kernel ? self->of_kernels : self->of_text;

  const GstClName *name = gst_cl_names_find (self, kernel);
  return name && name->defined ? name->uses : self->of_text;
}
