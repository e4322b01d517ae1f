/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmembertext.h"

#include "gstclkernels.h"
#include "convert/gstclaccessors.h"
#include "convert/gstclcolor.h"
#include "model/gstclformat.h"

/* What gst_write() needs for an output with another range, or for a gray one
 * that is not BT.601. */
static void
define_weights (GString *text, const GstVideoInfo *in, const GstVideoInfo *out)
{
  const GstVideoColorMatrix matrix = out->colorimetry.matrix;
  const GstClLuma luma = gst_cl_color_get_luma (in, out, matrix);
  const gboolean gray = GST_VIDEO_INFO_IS_GRAY (out);
  const gboolean other_weights = gray && GST_VIDEO_INFO_IS_RGB (in) &&
      gst_cl_matrix_names_weights (matrix) &&
      matrix != GST_VIDEO_COLOR_MATRIX_BT601;

  if ((!luma.changes_range && !other_weights) || GST_VIDEO_INFO_IS_YUV (out))
    return;
  if (gray && GST_VIDEO_INFO_COMP_DEPTH (out, 0) == 8) {
    g_string_append_printf (text, "#define GST_GRAY_WEIGHTS %d, %d, %d, %d\n",
        luma.red, luma.green, luma.blue, luma.bias);
    return;
  }

  const GstClLuma exact = gst_cl_color_get_levels (in, out, matrix);
  g_string_append_printf (text, "#define GST_LEVELS %d, %d, %d, %d\n",
      exact.red, exact.green, exact.blue, exact.bias);
}

static GString *
begin_text (
    const GstClMember *self, const GstVideoInfo *in, const GstVideoInfo *out)
{
  const GstClComponent *sample = gst_cl_format_get (in->finfo)->components;
  GString *text = g_string_new (NULL);

  gst_cl_accessors_define_pixels (text, in, out);
  define_weights (text, in, out);
  if (gst_cl_gains_alpha (&self->site.in, &self->site.out) &&
      !gst_cl_has_alpha (in))
    g_string_append (text, "#define GST_OPAQUE\n");
  if (sample->depth + sample->shift < 8 * sample->size)
    g_string_append_printf (
        text, "#define GST_WHITE %uu\n", (1U << sample->depth) - 1);
  return g_string_append (text, "#line 1 \"pixels.cl\"\n" GST_CL_KERNEL_PIXELS);
}

/* A kernel with work groups is launched itself, so it has to return from the
 * launch that warms the driver up. With such a return before a barrier, PoCL
 * miscompiles a kernel that has several ways to its end. So the kernel's own
 * returns jump to one last statement, except in C++, which forbids the jump.
 * The loop is for a return with an expression. */
static void
append_with_groups (const GstClMember *self, GString *text)
{
  const GstClInsertion guard = { self->signature->kernel,
    .first = "\n#define GST_CL_GUARDED\nif (gst_cl_is_idle ()) return;",
    .before = "\n#ifndef __cplusplus\n"
              "#pragma clang diagnostic ignored \"-Wdangling-else\"\n"
              "#define return for (int gst_cl_done = 0;; gst_cl_done = 1) "
              "if (gst_cl_done) goto gst_cl_end; else\n#endif\n",
    .after = "\n#undef return\ngst_cl_end: { volatile int gst_cl_met = 0; }" };

  gst_cl_kernel_source_append (self->source, text, &guard);
  g_string_append (text,
      "\n#ifndef GST_CL_GUARDED\n#error A kernel with work groups must be "
      "written out, but a macro makes this one.\n#endif\n");
}

GstClPass *
gst_cl_member_add_kernel_pass (const GstClMember *self, GstClTask *task,
    const GstClGrid *grid, const gchar *prelude)
{
  const GstClKernelSource *kernel = self->source;
  const GstClUses uses =
      gst_cl_names_get_uses (kernel->expansion.names, kernel->kernel);
  g_autoptr (GString) text = begin_text (self, &self->site.in,
      gst_cl_member_is_tuned (self) ? &self->site.in : &self->site.out);
  GstClSource source = { .kernel = kernel->kernel,
    .options = kernel->expansion.options,
    .origin = kernel->origin,
    .inspect_only = !grid && (uses & GST_CL_USES_GROUPS),
    .needs_images = (uses & GST_CL_USES_IMAGES) != 0 };

  if (grid && grid->group[0] && self->frame_args.images)
    g_string_append (text, "#define GST_GUARD_WRITES\n");
  if (gst_cl_names_find (kernel->expansion.names, "image2d_t"))
    g_string_append (text, "#line 1 \"images.cl\"\n" GST_CL_KERNEL_IMAGES);
  g_string_append (text, prelude);

  if (gst_cl_member_is_tuned (self)) {
    source.shape = GST_CL_LAUNCH_TUNED;
    gst_cl_shipped_append_tuned (kernel->shipped, text);
  } else if (grid && grid->group[0]) {
    source.shape = GST_CL_LAUNCH_GROUPS;
    source.kernel = self->signature->kernel;
    memcpy (source.group, grid->group, sizeof grid->group);
    append_with_groups (self, text);
  } else {
    gst_cl_kernel_source_append (kernel, text, NULL);
  }
  source.text = text->str;

  GstClPass *pass = gst_cl_task_add_pass (task, self->site.owner, &source, 0);
  pass->banded = TRUE;
  pass->trusted = kernel->shipped != NULL;
  return pass;
}

void
gst_cl_member_add_helper_pass (const GstClMember *self, GstClTask *task,
    guint role, guint plane, guint grid)
{
  const GstVideoInfo info = gst_cl_member_get_info (self, role),
                     own = gst_cl_member_get_own_info (self, role);
  const gboolean inwards = role != GST_CL_ROLE_OUTPUT;
  g_autoptr (GString) text =
      begin_text (self, inwards ? &info : &own, inwards ? &own : &info);

  if (plane == 0)
    g_string_append (text, GST_CL_KERNEL_REPACK);
  else
    g_string_printf (text,
        "#define WIDEN %d\ntypedef %s __attribute__ ((aligned (1))) "
        "Sample;\n%s",
        inwards, GST_VIDEO_INFO_COMP_DEPTH (&info, 0) > 8 ? "ushort" : "uchar",
        GST_CL_KERNEL_PAIRS);
  gst_cl_task_add_pass (task, self->site.owner,
      &(GstClSource){ text->str, .origin = plane ? "pairs.cl" : "repack.cl" },
      grid)
      ->trusted = TRUE;
}
