/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelswitch.h"

#include <math.h>

#include "os/gstclsystem.h"

struct _GstClKernelSwitch
{
  GMutex lock;
  GstStructure *given; /* the parameters while it is stopped */

  GstStructure *left_over; /* its names are parameters that were set for an
                              earlier kernel */

  /* While it is started: */
  GstClKernelList *list;
  GstClParameters *parameters;
  GstClCall *call; /* NULL before the first frame */
  const gchar *refused; /* interned: the controlled parameter whose last value
                           did not fit, or NULL */

  /* While a kernel waits: */
  GstClKernelList *next;
  GstClParameters *next_parameters; /* those that were set with it or since */
  gboolean inherits; /* the running kernel's */
};

GstClKernelSwitch *
gst_cl_kernel_switch_new (void)
{
  GstClKernelSwitch *self = g_new0 (GstClKernelSwitch, 1);

  g_mutex_init (&self->lock);
  self->given = gst_structure_new_empty ("parameters");
  self->left_over = gst_structure_new_empty ("parameters");
  return self;
}

void
gst_cl_kernel_switch_free (GstClKernelSwitch *self)
{
  gst_structure_free (self->given);
  gst_structure_free (self->left_over);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gboolean
gst_cl_kernel_switch_start (
    GstClKernelSwitch *self, GstClKernelList *list, GError **error)
{
  GST_CL_LOCKED (&self->lock);

  if ((self->parameters = gst_cl_parameters_new (NULL, self->given, error)))
    self->list = gst_cl_kernel_list_ref (list);
  return self->list != NULL;
}

static void
drop_next (GstClKernelSwitch *self)
{
  g_clear_pointer (&self->next, gst_cl_kernel_list_unref);
  g_clear_pointer (&self->next_parameters, gst_cl_parameters_unref);
}

static GstStructure *
get_given (const GstClKernelSwitch *self)
{
  GstStructure *given =
      gst_structure_copy (self->list ? self->parameters->given : self->given);

  if (self->next && !self->inherits)
    gst_structure_remove_all_fields (given);
  if (self->next)
    gst_cl_structure_merge (given, self->next_parameters->given);
  return given;
}

static void
forget_left_overs (GstClKernelSwitch *self, const GstStructure *set_anew)
{
  for (gint i = 0; set_anew && i < gst_structure_n_fields (set_anew); i++)
    gst_structure_remove_field (
        self->left_over, gst_structure_nth_field_name (set_anew, i));
}

void
gst_cl_kernel_switch_stop (GstClKernelSwitch *self)
{
  GST_CL_LOCKED (&self->lock);
  GstStructure *given = get_given (self);

  gst_structure_free (self->given);
  self->given = given;
  if (self->next) {
    gst_cl_structure_merge (self->left_over, self->parameters->given);
    forget_left_overs (self, self->next_parameters->given);
  }
  drop_next (self);
  g_clear_pointer (&self->call, gst_cl_call_unref);
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  g_clear_pointer (&self->list, gst_cl_kernel_list_unref);
}

static gboolean
keeps_all (gconstpointer keeps, const gchar *name)
{
  return GPOINTER_TO_INT (keeps);
}

static gboolean
is_taken_by (gconstpointer call, const gchar *name)
{
  return call && gst_cl_call_takes (call, name);
}

/* Takes @parameters. */
static gboolean
try_parameters (GstClKernelSwitch *self, const GstClCall *call,
    GstClParameters *parameters, GError **error)
{
  g_autoptr (GstClParameters) owned = parameters;
  g_autoptr (GPtrArray) args =
      call ? gst_cl_call_bind (call, parameters->values, NULL, error) : NULL;

  if (call && !args)
    return FALSE;
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  self->parameters = g_steal_pointer (&owned);
  return TRUE;
}

static void
change_next (GstClKernelSwitch *self, GstClKernelList *list,
    const GstClParameters *changes, gboolean forget)
{
  g_autoptr (GstClParameters) old = self->next_parameters;

  self->inherits = !forget && (!old || self->inherits);
  self->next_parameters = gst_cl_parameters_select (
      old ? old : changes, keeps_all, GINT_TO_POINTER (!forget), changes);
  if (list) {
    g_clear_pointer (&self->next, gst_cl_kernel_list_unref);
    self->next = gst_cl_kernel_list_ref (list);
  }
}

gboolean
gst_cl_kernel_switch_change (GstClKernelSwitch *self, GstClKernelList *list,
    const GstStructure *changes, gboolean forget, GError **error)
{
  g_autoptr (GError) unread = NULL;
  g_autoptr (GstClParameters) read =
      gst_cl_parameters_new (NULL, changes, &unread);
  GST_CL_LOCKED (&self->lock);

  if (list && !self->call && self->list)
    gst_cl_structure_merge (self->left_over, self->parameters->given);
  forget_left_overs (self, changes);
  if (!self->list) {
    if (forget)
      gst_structure_remove_all_fields (self->given);
    gst_cl_structure_merge (self->given, changes);
    return TRUE;
  }
  if (!read) {
    g_propagate_error (error, g_steal_pointer (&unread));
    return FALSE;
  }

  /* Before the first frame there is nothing to go on with. */
  if (list && !self->call) {
    gst_cl_kernel_list_unref (self->list);
    self->list = gst_cl_kernel_list_ref (g_steal_pointer (&list));
  }
  if (list || self->next)
    change_next (self, list, read, forget);
  /* While a kernel waits, the running one follows the values that suit it. */
  return list ||
      try_parameters (self, self->call,
          gst_cl_parameters_select (
              self->parameters, keeps_all, GINT_TO_POINTER (!forget), read),
          self->next ? NULL : error) ||
      self->next;
}

GstStructure *
gst_cl_kernel_switch_get_given (GstClKernelSwitch *self)
{
  GST_CL_LOCKED (&self->lock);

  return get_given (self);
}

gboolean
gst_cl_kernel_switch_control (
    GstClKernelSwitch *self, const gchar *name, gdouble value, GError **error)
{
  GST_CL_LOCKED (&self->lock);
  g_autoptr (GstStructure) change =
      gst_structure_new ("parameters", name, G_TYPE_DOUBLE,
          self->call && gst_cl_call_rounds (self->call, name) ? round (value)
                                                              : value,
          NULL);

  if (!self->list)
    gst_cl_structure_merge (self->given, change);
  if (!self->list || (self->call && !is_taken_by (self->call, name)))
    return TRUE;

  const gboolean told = self->refused == g_intern_string (name);
  const gboolean fits = try_parameters (self, self->call,
      gst_cl_parameters_new (self->parameters, change, NULL),
      told ? NULL : error);
  if (told || !fits)
    self->refused = fits ? NULL : g_intern_string (name);
  return fits || told;
}

void
gst_cl_kernel_switch_get (GstClKernelSwitch *self, GstClKernelList **list,
    GstClParameters **parameters)
{
  GST_CL_LOCKED (&self->lock);

  *list = self->list ? gst_cl_kernel_list_ref (self->list) : NULL;
  if (parameters)
    *parameters = gst_cl_parameters_ref (self->parameters);
}

void
gst_cl_kernel_switch_refresh (GstClKernelSwitch *self,
    const GstClKernelList *list, GstClParameters **parameters)
{
  GST_CL_LOCKED (&self->lock);

  if (list == self->list) {
    gst_cl_parameters_unref (*parameters);
    *parameters = gst_cl_parameters_ref (self->parameters);
  }
}

static void
set_call (GstClKernelSwitch *self, GstClCall *call)
{
  g_clear_pointer (&self->call, gst_cl_call_unref);
  self->call = gst_cl_call_ref (call);
}

static gboolean
is_of_use (gconstpointer data, const gchar *name)
{
  const GstClKernelSwitch *self = data;

  return !gst_structure_has_field (self->left_over, name) ||
      is_taken_by (self->call, name);
}

void
gst_cl_kernel_switch_note_call (GstClKernelSwitch *self, GstClCall *call)
{
  GST_CL_LOCKED (&self->lock);

  if (call->list != self->list || call == self->call)
    return;

  set_call (self, call);
  if (gst_structure_n_fields (self->left_over) > 0) {
    g_autoptr (GstClParameters) all = self->parameters;

    self->parameters = gst_cl_parameters_select (all, is_of_use, self, NULL);
    gst_structure_remove_all_fields (self->left_over);
  }
}

gboolean
gst_cl_kernel_switch_get_next (GstClKernelSwitch *self, GstClKernelList **list,
    GstClParameters **parameters)
{
  GST_CL_LOCKED (&self->lock);

  if (!self->next)
    return FALSE;
  *list = gst_cl_kernel_list_ref (self->next);
  *parameters = gst_cl_parameters_select (self->parameters, keeps_all,
      GINT_TO_POINTER (self->inherits), self->next_parameters);
  return TRUE;
}

gboolean
gst_cl_kernel_switch_adopt (
    GstClKernelSwitch *self, GstClCall *call, GError **error)
{
  GST_CL_LOCKED (&self->lock);

  if (self->next != call->list ||
      !try_parameters (self, call,
          gst_cl_parameters_select (self->parameters, is_taken_by,
              self->inherits ? call : NULL, self->next_parameters),
          error))
    return FALSE;

  gst_cl_kernel_list_unref (self->list);
  self->list = g_steal_pointer (&self->next);
  drop_next (self);
  set_call (self, call);
  return TRUE;
}

gboolean
gst_cl_kernel_switch_reject (
    GstClKernelSwitch *self, const GstClKernelList *list)
{
  GST_CL_LOCKED (&self->lock);
  const gboolean waits = self->next == list;

  if (waits)
    drop_next (self);
  return waits;
}
