/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcallargs.h"

#include "gstclbinding.h"

gboolean
gst_cl_call_takes (const GstClCall *self, const gchar *parameter)
{
  gboolean takes = FALSE;

  for (guint i = 0; i < self->list->n_kernels; i++)
    takes |= gst_cl_member_takes_parameter (&self->members[i], parameter);
  return takes;
}

gboolean
gst_cl_call_rounds (const GstClCall *self, const gchar *parameter)
{
  for (guint i = 0; i < self->list->n_kernels; i++) {
    const GstClParam *param =
        gst_cl_signature_find (self->members[i].signature, parameter);

    if (param && param->scalar != GST_CL_SCALAR_FLOAT)
      return TRUE;
  }
  return FALSE;
}

/* A single kernel can say more about a name that it does not know. */
static gboolean
check_names (
    const GstClCall *self, const GstStructure *parameters, GError **error)
{
  for (gint i = 0;
       self->list->n_kernels > 1 && i < gst_structure_n_fields (parameters);
       i++) {
    const gchar *name = gst_structure_nth_field_name (parameters, i);

    if (!gst_cl_call_takes (self, name)) {
      g_autofree gchar *reason =
          g_strdup_printf ("none takes the parameter \"%s\"", name);

      return gst_cl_call_refuse (self, NULL, reason, error);
    }
  }
  return TRUE;
}

static gboolean
is_taken (GQuark field, GValue *value, gpointer member)
{
  return gst_cl_member_takes_parameter (member, g_quark_to_string (field));
}

/* Sets the items of @all for the member's own passes. */
static gboolean
bind_member (const GstClCall *self, GstClMember *member,
    const GstStructure *given, const GPtrArray *previous, GPtrArray *all,
    GError **error)
{
  const gboolean tuned = gst_cl_member_is_tuned (member);
  g_autoptr (GstStructure) parameters = gst_structure_copy (given);
  GstClBinding binding = { member->signature, &member->frame_args,
    member->site.in.finfo,
    (tuned ? &member->site.in : &member->site.out)->finfo, parameters,
    member->site.settings.results_size,
    previous ? previous->pdata[member->first_pass] : NULL };
  gboolean light = FALSE;

  if (self->list->n_kernels > 1)
    gst_structure_filter_and_map_in_place (parameters, is_taken, member);
  if (member->source->shipped &&
      !gst_cl_shipped_complete (member->source->shipped, &member->site.out,
          parameters, &binding.results_size, &light, error))
    return FALSE;

  for (guint plane = 0; plane < self->assembly.n_planes; plane++) {
    g_autoptr (GError) reason = NULL;
    GstClArgs *args = gst_cl_bind (&binding, &reason);

    if (reason)
      return gst_cl_call_refuse (self, member, reason->message, error);
    args->light = light && tuned;
    binding.previous = all->pdata[member->first_pass + plane] = args;

    /* The first kernel's passes hold the results of all. */
    GstClArgs *first = all->pdata[self->members->first_pass + plane];
    first->results_size = MAX (first->results_size, args->results_size);
    args->results_back = member->first_pass - self->members->first_pass;
    args->results_size = args == first ? args->results_size : 0;
  }
  return TRUE;
}

/* Each of its passes uses one plane of an image. */
static void
choose_planes (GstClArgs *args, const GstClPass *pass)
{
  for (guint i = 0; i < args->n_args; i++)
    args->args[i].plane = g_bit_nth_lsf (
        gst_cl_pass_get_use (pass, args->args[i].use)->planes, -1);
}

static void
unref_args (gpointer args)
{
  if (args)
    gst_cl_args_unref (args);
}

GPtrArray *
gst_cl_call_bind (const GstClCall *self, const GstStructure *parameters,
    const GPtrArray *previous, GError **error)
{
  const GstClTask *task = self->assembly.task;
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func (unref_args);

  if (!check_names (self, parameters, error))
    return NULL;

  g_ptr_array_set_size (all, (gint) task->n_passes);
  for (guint i = 0; i < self->list->n_kernels; i++) {
    if (!bind_member (
            self, &self->members[i], parameters, previous, all, error))
      return NULL;
  }
  for (guint pass = 0; pass < task->n_passes; pass++) {
    if (!all->pdata[pass])
      all->pdata[pass] = gst_cl_args_new_for_planes (0);
    choose_planes (all->pdata[pass], &task->passes[pass]);
  }
  return g_steal_pointer (&all);
}
