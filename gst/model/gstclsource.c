/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsource.h"

void
gst_cl_source_copy (GstClSource *self, const GstClSource *other)
{
  *self = *other;
  self->text = g_strdup (other->text);
  self->kernel = g_strdup (other->kernel);
  self->options = g_strdup (other->options);
  self->origin = g_strdup (other->origin);
}

void
gst_cl_source_clear (GstClSource *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->kernel, g_free);
  g_clear_pointer (&self->options, g_free);
  g_clear_pointer (&self->origin, g_free);
}

gboolean
gst_cl_source_equal (const GstClSource *a, const GstClSource *b)
{
  return a->shape == b->shape && a->inspect_only == b->inspect_only &&
      a->group[0] == b->group[0] && a->group[1] == b->group[1] &&
      a->image_samples == b->image_samples &&
      g_strcmp0 (a->kernel, b->kernel) == 0 &&
      g_strcmp0 (a->options, b->options) == 0 &&
      g_strcmp0 (a->text, b->text) == 0;
}
