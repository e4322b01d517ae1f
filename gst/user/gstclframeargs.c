/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclframeargs.h"

#include <string.h>

#define PREFIX "(?i)^(?:[a-z]_|p(?=(?-i)[A-Z])|_+)?"
#define OUTPUT_NAME \
  PREFIX "(?:dst|dest|out|result)|(?:_|(?-i)(?=[A-Z]))(?:dst|dest|out|output|" \
         "result)$"
#define PLAIN_OUTPUT_NAME \
  PREFIX "(?:dst|dest|out|output)(?:$|_?(?:img|image|buf))"
#define INPUT_NAME \
  PREFIX "(?:src|source|in$|in_|input|(?-i)in[A-Z])|(?:_|(?-i)(?=[A-Z]))(?:" \
         "src|in|input)$"

gint
gst_cl_role_from_name (const gchar *name, const gchar **rest)
{
  const gboolean previous = g_str_has_prefix (name, "previous");
  const gchar *digits = previous       ? name + strlen ("previous")
      : g_str_has_prefix (name, "src") ? name + strlen ("src")
                                       : "";

  if (*digits < '1' || *digits > '9')
    return -1;

  const guint64 number = g_ascii_strtoull (digits, (gchar **) rest, 10);
  if (number > (previous ? GST_CL_MAX_PREVIOUS : GST_CL_MAX_OTHERS))
    return -1;
  return (previous ? GST_CL_ROLE_PREVIOUS : GST_CL_ROLE_OTHER) + (gint) number -
      1;
}

gint
gst_cl_frame_args_get_role (const GstClFrameArgs *self, const GstClParam *param)
{
  for (gint role = 0; role < GST_CL_N_ROLES; role++) {
    if (self->frames[role] == param)
      return role;
  }
  return -1;
}

guint
gst_cl_frame_args_get_use (const GstClFrameArgs *self, guint role)
{
  guint use = 0;

  for (guint i = 0; i < role; i++)
    use += i == GST_CL_ROLE_INPUT || self->frames[i];
  return use;
}

/* An argument's own name goes before the usual ones. */
static gint
find_frame (const GstClFrameArgs *self, const gchar *name)
{
  const gchar *rest;
  const gint usual = gst_cl_role_from_name (name, &rest);

  for (gint role = 0; role < GST_CL_N_ROLES; role++) {
    if (self->frames[role] && g_str_equal (self->frames[role]->name, name))
      return role;
  }
  if (usual >= 0)
    return !*rest && self->frames[usual] ? usual : -1;
  return g_str_equal (name, "src") ? GST_CL_ROLE_INPUT
      : g_str_equal (name, "dst")  ? GST_CL_ROLE_OUTPUT
                                   : -1;
}

gint
gst_cl_frame_args_find_measure (
    const GstClFrameArgs *self, const gchar *name, const gchar **measure)
{
  const gchar *joint = strrchr (name, '_');
  g_autofree gchar *frame = joint ? g_strndup (name, joint - name) : NULL;

  *measure = joint ? joint + 1 : name;
  if (!g_str_equal (*measure, "width") && !g_str_equal (*measure, "height") &&
      (!joint || !g_str_equal (*measure, "stride")))
    return -1;
  return joint ? find_frame (self, frame) : GST_CL_ROLE_INPUT;
}

static gboolean
is_called (const GstClParam *param, const gchar *pattern)
{
  return g_regex_match_simple (pattern, param->name, 0, 0);
}

/* "src1" is the first input of a kernel that has no "src", and of any that
 * takes images. */
static gint
get_named_role (const GstClFrameArgs *self, const GstClSignature *signature,
    const GstClParam *param, gboolean mixes)
{
  const gchar *rest;
  const gint role = gst_cl_role_from_name (param->name, &rest);

  if (role < 0 || *rest ||
      (role < GST_CL_ROLE_OTHER
              ? param == signature->params && !self->images && !self->loose
              : !mixes || self->images ||
                  (!self->frames[GST_CL_ROLE_INPUT] && !self->loose)))
    return -1;
  return role;
}

/* Gives @param the first place for a further input that is free. */
static gboolean
add_other (GstClFrameArgs *self, const GstClParam *param, GError **error)
{
  for (guint role = GST_CL_ROLE_OTHER; role < GST_CL_N_FRAME_ROLES; role++) {
    if (!self->frames[role]) {
      self->frames[role] = param;
      return TRUE;
    }
  }
  return GST_CL_REFUSE (
      error, ARGUMENT, "it has more than %d inputs", 1 + GST_CL_MAX_OTHERS);
}

static gboolean
place_image (GstClFrameArgs *self, const GstClParam *param,
    const GstClFrameRules *rules, GError **error)
{
  const gboolean has_output = rules->has_output;
  const guint role = param->is_const ? GST_CL_ROLE_INPUT : GST_CL_ROLE_OUTPUT;

  if (!param->is_const && (!has_output || self->frames[role]))
    return GST_CL_REFUSE (error, ARGUMENT, "\"%s\" is write_only, but %s",
        param->name,
        has_output ? "only one image can be the output"
                   : "with output=passthrough there is no output");
  if (!self->frames[role]) {
    self->frames[role] = param;
    return TRUE;
  }
  return rules->mixes
      ? add_other (self, param, error)
      : GST_CL_REFUSE (error, ARGUMENT,
            "the image \"%s\" is a second input; use clmixer for "
            "that, or call it previous1 for the frame before",
            param->name);
}

static gboolean
find_images (GstClFrameArgs *self, const GstClSignature *signature,
    const GstClFrameRules *rules, GError **error)
{
  const GstClParam *params = signature->params;
  const gboolean has_output = rules->has_output;

  for (guint i = 0; i < signature->n_params; i++) {
    const gint role =
        get_named_role (self, signature, &params[i], rules->mixes);

    if (params[i].space != GST_CL_SPACE_IMAGE)
      continue;
    if (role >= 0 && params[i].is_const)
      self->frames[role] = &params[i];
    else if (!place_image (self, &params[i], rules, error))
      return FALSE;
  }

  if (self->frames[GST_CL_ROLE_OUTPUT] == params && signature->n_params > 1 &&
      g_str_equal (params[1].declaration, "uint ") && !self->loose)
    self->number = &params[1];
  if (self->loose)
    return TRUE;
  if (!self->frames[GST_CL_ROLE_INPUT] && !has_output)
    return GST_CL_REFUSE (
        error, ARGUMENT, "it needs a read_only image2d_t for the input");
  if (!self->frames[GST_CL_ROLE_INPUT] ||
      (has_output && !self->frames[GST_CL_ROLE_OUTPUT]))
    return GST_CL_REFUSE (error, ARGUMENT,
        "it needs a read_only image2d_t for the input and a write_only one for "
        "the output, or pointers for both; for a kernel with no output, set "
        "output=passthrough");
  return TRUE;
}

/* The first two pointers. */
static void
order_pair (GstClFrameArgs *self)
{
  const GstClParam *first = self->frames[GST_CL_ROLE_INPUT],
                   *second = self->frames[GST_CL_ROLE_OUTPUT];
  const gboolean reversed = second->is_const ||
      (!first->is_const && !is_called (second, OUTPUT_NAME) &&
          (is_called (first, PLAIN_OUTPUT_NAME) ||
              (is_called (first, OUTPUT_NAME) &&
                  is_called (second, INPUT_NAME))));

  if (reversed) {
    self->frames[GST_CL_ROLE_INPUT] = second;
    self->frames[GST_CL_ROLE_OUTPUT] = first;
  }
  self->unsure = !reversed && !first->is_const &&
      !is_called (first, INPUT_NAME) && !is_called (second, OUTPUT_NAME);
}

static gboolean
find_pointers (GstClFrameArgs *self, const GstClSignature *signature,
    const GstClFrameRules *rules, GError **error)
{
  const gboolean has_output = rules->has_output, mixes = rules->mixes;
  const GstClParam **input = &self->frames[GST_CL_ROLE_INPUT],
                   **output = &self->frames[GST_CL_ROLE_OUTPUT];

  for (guint i = 0; i < signature->n_params; i++) {
    const GstClParam *param = &signature->params[i];
    const gint role = get_named_role (self, signature, param, mixes);

    if (param->space != GST_CL_SPACE_GLOBAL ||
        g_str_equal (param->name, "results") ||
        gst_cl_frame_args_get_role (self, param) >= 0 ||
        (param->is_const && (*input || self->loose) &&
            gst_structure_has_field (rules->parameters, param->name)))
      continue;
    /* In (src1, src2, dst) the first has been taken for the input. */
    if (role >= 0 &&
        (role < GST_CL_ROLE_OTHER || self->loose ||
            (*input &&
                gst_cl_role_from_name (
                    (*input)->name, &(const gchar *){ NULL }) < 0)))
      self->frames[role] = param;
    else if (!*input)
      *input = param;
    else if (has_output && !*output && !(param->is_const && (*input)->is_const))
      *output = param;
    else if (mixes && param->is_const && !add_other (self, param, error))
      return FALSE;
  }

  if (!*input && !self->loose)
    return GST_CL_REFUSE (error, ARGUMENT,
        "the first argument must be the input, such as global const uchar "
        "*src");
  if (has_output && !*output && !self->loose)
    return GST_CL_REFUSE (error, ARGUMENT,
        "the second argument must be the output, such as global uchar *dst; "
        "for a kernel with none, set output=passthrough");
  if (*output)
    order_pair (self);
  else if (has_output && *input && !(*input)->is_const)
    *output = g_steal_pointer (input);
  return TRUE;
}

static void
find_buffers (GstClFrameArgs *self, const GstClSignature *signature,
    const GstClNamedBuffer *buffers)
{
  for (guint i = 0; buffers && buffers[i].name; i++) {
    for (guint state = 0; state < 2; state++) {
      g_autofree gchar *name =
          g_strconcat (state ? "previous_" : "", buffers[i].name, NULL);
      const GstClParam *param = gst_cl_signature_find (signature, name);

      if (param && param->space == GST_CL_SPACE_GLOBAL) {
        self->frames[(state ? GST_CL_ROLE_STATE : GST_CL_ROLE_BUFFER) + i] =
            param;
        self->loose = TRUE;
      }
    }
  }
}

/* A kernel that wrote them could not be run twice. */
static gboolean
check_inputs_are_const (const GstClFrameArgs *self, GError **error)
{
  for (guint role = GST_CL_ROLE_PREVIOUS; role < GST_CL_N_ROLES; role++) {
    if (self->frames[role] && !self->frames[role]->is_const &&
        (role < GST_CL_ROLE_BUFFER || role >= GST_CL_ROLE_STATE))
      return GST_CL_REFUSE (error, ARGUMENT,
          "\"%s\" is an input, and must be declared global const",
          self->frames[role]->name);
  }
  return TRUE;
}

gboolean
gst_cl_frame_args_find (GstClFrameArgs *self, const GstClSignature *signature,
    const GstClFrameRules *rules, GError **error)
{
  *self = (GstClFrameArgs){ .loose = rules->in_list };
  for (guint i = 0; i < signature->n_params; i++)
    self->images |= signature->params[i].space == GST_CL_SPACE_IMAGE;
  find_buffers (self, signature, rules->buffers);
  return (self->images ? find_images : find_pointers) (
             self, signature, rules, error) &&
      check_inputs_are_const (self, error);
}
