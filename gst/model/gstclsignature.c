/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsignature.h"

#include <string.h>

static const struct
{
  const gchar *name;
  GstClScalar scalar;
  guint size;
} scalars[] = {
  { "char", GST_CL_SCALAR_SIGNED, 1 },
  { "uchar", GST_CL_SCALAR_UNSIGNED, 1 },
  { "short", GST_CL_SCALAR_SIGNED, 2 },
  { "ushort", GST_CL_SCALAR_UNSIGNED, 2 },
  { "int", GST_CL_SCALAR_SIGNED, 4 },
  { "uint", GST_CL_SCALAR_UNSIGNED, 4 },
  { "long", GST_CL_SCALAR_SIGNED, 8 },
  { "ulong", GST_CL_SCALAR_UNSIGNED, 8 },
  { "float", GST_CL_SCALAR_FLOAT, 4 },
  { "double", GST_CL_SCALAR_FLOAT, 8 },
};

GstClSignature *
gst_cl_signature_new (const gchar *kernel, guint n_params)
{
  GstClSignature *self = g_atomic_rc_box_new0 (GstClSignature);

  self->kernel = g_strdup (kernel);
  self->n_params = n_params;
  self->params = g_new0 (GstClParam, n_params);
  return self;
}

GstClSignature *
gst_cl_signature_ref (GstClSignature *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
gst_cl_signature_truncate (GstClSignature *self, guint n_params)
{
  while (self->n_params > n_params) {
    GstClParam *param = &self->params[--self->n_params];

    g_free (param->name);
    g_free (param->type);
    g_free (param->declaration);
  }
}

static void
signature_clear (gpointer data)
{
  GstClSignature *self = data;

  gst_cl_signature_truncate (self, 0);
  g_free (self->params);
  g_free (self->kernel);
}

void
gst_cl_signature_unref (GstClSignature *self)
{
  g_atomic_rc_box_release_full (self, signature_clear);
}

static void
parse_type (GstClParam *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (scalars); i++) {
    if (!g_str_has_prefix (self->type, scalars[i].name))
      continue;

    const gchar *suffix = self->type + strlen (scalars[i].name);
    guint64 lanes = 1;
    if (*suffix &&
        !g_ascii_string_to_unsigned (suffix, 10, 2, 16, &lanes, NULL))
      continue;

    self->scalar = scalars[i].scalar;
    self->scalar_size = scalars[i].size;
    self->lanes = lanes;
    self->size = self->scalar_size * (lanes == 3 ? 4 : lanes);
  }
}

void
gst_cl_param_init (GstClParam *self, const gchar *name, const gchar *type,
    GstClSpace space, gboolean is_const)
{
  static const gchar *const spaces[] = { "", "global ", "constant ", "local ",
    "write_only ", "" };
  g_autofree gchar *bare = g_strstrip (g_strndup (type, strcspn (type, "*")));

  self->name = g_strdup (name);
  self->type = g_str_has_prefix (bare, "unsigned ")
      ? g_strconcat ("u", bare + strlen ("unsigned "), NULL)
      : g_strdup (bare);
  self->space = space;
  self->is_const = is_const || space == GST_CL_SPACE_CONSTANT;
  self->is_pointer = strchr (type, '*') != NULL;
  self->declaration = g_strconcat (
      space == GST_CL_SPACE_IMAGE && is_const ? "read_only " : spaces[space],
      is_const && space == GST_CL_SPACE_GLOBAL ? "const " : "", self->type,
      self->is_pointer ? " *" : " ", NULL);
  parse_type (self);
}

const GstClParam *
gst_cl_signature_find (const GstClSignature *self, const gchar *name)
{
  for (guint i = 0; i < self->n_params; i++) {
    if (g_str_equal (self->params[i].name, name))
      return &self->params[i];
  }
  return NULL;
}

gchar *
gst_cl_signature_to_string (const GstClSignature *self)
{
  GString *text = g_string_new (self->kernel);

  g_string_append (text, " (");
  for (guint i = 0; i < self->n_params; i++)
    g_string_append_printf (text, "%s%s%s", i ? ", " : "",
        self->params[i].declaration, self->params[i].name);
  g_string_append_c (text, ')');
  return g_string_free (text, FALSE);
}
