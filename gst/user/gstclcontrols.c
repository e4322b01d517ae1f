/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcontrols.h"

#include "gstclvalues.h"

typedef struct
{
  GstObject parent;
  const GstClControlsCallbacks *callbacks;
} Controls;

/* A property's name has dashes, so its nick is the parameter's. */
static void
controls_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  g_autoptr (GstObject) parent = gst_object_get_parent (GST_OBJECT (object));

  if (parent)
    ((Controls *) object)
        ->callbacks->set (
            parent, g_param_spec_get_nick (pspec), g_value_get_double (value));
}

static void
controls_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_autoptr (GstObject) parent = gst_object_get_parent (GST_OBJECT (object));
  g_autoptr (GstStructure) parameters =
      parent ? ((Controls *) object)->callbacks->get (parent) : NULL;
  const GValue *given = parameters
      ? gst_structure_get_value (parameters, g_param_spec_get_nick (pspec))
      : NULL;
  gdouble number;

  if (given && gst_cl_value_to_double (given, &number))
    g_value_set_double (value, number);
}

static void
controls_class_init (gpointer klass, gpointer names)
{
  GObjectClass *object_class = klass;

  object_class->set_property = controls_set_property;
  object_class->get_property = controls_get_property;
  for (guint i = 0; ((gchar **) names)[i]; i++) {
    const gchar *name = ((gchar **) names)[i];

    g_object_class_install_property (object_class, i + 1,
        g_param_spec_double (name, name, "A parameter of the kernel",
            -G_MAXDOUBLE, G_MAXDOUBLE, 0,
            G_PARAM_READWRITE | GST_PARAM_CONTROLLABLE |
                GST_PARAM_MUTABLE_PLAYING));
  }
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (*(const gchar *const *) a, *(const gchar *const *) b);
}

/* The names are interned. Those that cannot be a property's are left out. */
static GPtrArray *
list_numbers (const GstStructure *parameters)
{
  GPtrArray *names = g_ptr_array_new ();
  gdouble number;

  for (gint i = 0; i < gst_structure_n_fields (parameters); i++) {
    const gchar *name = gst_structure_nth_field_name (parameters, i);

    if (gst_cl_value_to_double (
            gst_structure_get_value (parameters, name), &number) &&
        g_regex_match_simple (
            "^(?!name$|parent$)[A-Za-z][A-Za-z0-9_]*$", name, 0, 0))
      g_ptr_array_add (names, (gpointer) g_intern_string (name));
  }
  g_ptr_array_sort (names, compare_names);
  g_ptr_array_add (names, NULL);
  return names;
}

GType
gst_cl_controls_get_type (const GstStructure *parameters)
{
  static GMutex lock;
  g_autoptr (GPtrArray) names = list_numbers (parameters);
  g_autofree gchar *joined = g_strjoinv ("+", (gchar **) names->pdata);
  g_autofree gchar *name = g_strconcat ("GstClParameters+", joined, NULL);
  const GTypeInfo info = { sizeof (GstObjectClass),
    .class_init = controls_class_init, .class_data = names->pdata,
    .instance_size = sizeof (Controls) };

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  /* The class is made at once, while the names are there. */
  if (!g_type_from_name (name))
    g_type_class_ref (g_type_register_static (GST_TYPE_OBJECT, name, &info, 0));
  return g_type_from_name (name);
}

GstObject *
gst_cl_controls_new (
    GType type, GstObject *parent, const GstClControlsCallbacks *callbacks)
{
  Controls *self = g_object_new (type, "name", "parameters", NULL);

  self->callbacks = callbacks;
  gst_object_set_parent (&self->parent, parent);
  return &self->parent;
}
