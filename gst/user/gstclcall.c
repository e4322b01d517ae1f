/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcall.h"

#include "gstclbinding.h"
#include "gstclkernels.h"
#include "convert/gstclaccessors.h"
#include "convert/gstclcolor.h"
#include "model/gstclformat.h"

/* A plane of one of the task's images. */
typedef struct
{
  guint image, plane;
} Place;

/* Where the kernel has each plane of each of its frames. */
typedef Place Places[GST_CL_N_ROLES][GST_CL_MAX_PLANES];

gboolean
gst_cl_call_has_output (const GstClKernelSource *source, GstClOutputKind output)
{
  return output != GST_CL_OUTPUT_PASSTHROUGH &&
      (output != GST_CL_OUTPUT_SAME || !source->shipped ||
          gst_cl_shipped_has_output (source->shipped));
}

gboolean
gst_cl_call_check_settings (const GstClKernelSource *source,
    const GstClCallSettings *settings, GError **error)
{
  return !source->shipped ||
      (settings->output != GST_CL_OUTPUT_ANY &&
          settings->grid.kind == GST_CL_GRID_2D && !settings->grid.group[0]) ||
      GST_CL_REFUSE (error, ARGUMENT,
          "The shipped kernel \"%s\" has a work item for each pixel of the "
          "input. Leave grid and group-size unset, and use a clconvert in "
          "place of output=any",
          source->kernel);
}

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

static gboolean
gains_alpha (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return !GST_VIDEO_INFO_HAS_ALPHA (in) && GST_VIDEO_INFO_HAS_ALPHA (out);
}

static GString *
begin_text (
    const GstClCall *self, const GstVideoInfo *in, const GstVideoInfo *out)
{
  const GstClComponent *sample = gst_cl_format_get (in->finfo)->components;
  GString *text = g_string_new (NULL);

  gst_cl_accessors_define_pixels (text, in, out);
  define_weights (text, in, out);
  if (gains_alpha (&self->site.in, &self->site.out) &&
      !GST_VIDEO_INFO_HAS_ALPHA (in))
    g_string_append (text, "#define GST_OPAQUE\n");
  if (sample->depth + sample->shift < 8 * sample->size)
    g_string_append_printf (
        text, "#define GST_WHITE %uu\n", (1U << sample->depth) - 1);
  return g_string_append (text, "#line 1 \"pixels.cl\"\n" GST_CL_KERNEL_PIXELS);
}

static gboolean
is_tuned (const GstClCall *self)
{
  return self->source->shipped &&
      gst_cl_shipped_is_tuned (self->source->shipped) &&
      GST_VIDEO_INFO_COMP_PSTRIDE (&self->site.in, 0) <= 4 &&
      !GST_VIDEO_INFO_IS_YUV (&self->site.in);
}

/* A kernel with work groups is launched itself, so it has to return from the
 * launch that warms the driver up. */
static void
append_with_groups (const GstClCall *self, GString *text)
{
  gst_cl_kernel_source_append (self->source, text, self->signature->kernel,
      "\n#define GST_CL_GUARDED\nif (gst_cl_is_idle ()) return;");
  g_string_append (text,
      "\n#ifndef GST_CL_GUARDED\n#error A kernel with work groups must be "
      "written out, but a macro makes this one.\n#endif\n");
}

/* @prelude is what @grid needs. Without a grid, the pass is only inspected. */
static GstClPass *
add_kernel_pass (const GstClCall *self, GstClTask *task, const GstClGrid *grid,
    const gchar *prelude)
{
  const GstClKernelSource *kernel = self->source;
  const GstClUses uses =
      gst_cl_names_get_uses (kernel->expansion.names, kernel->kernel);
  g_autoptr (GString) text = begin_text (
      self, &self->site.in, is_tuned (self) ? &self->site.in : &self->site.out);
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

  if (is_tuned (self)) {
    source.shape = GST_CL_LAUNCH_TUNED;
    gst_cl_shipped_append_tuned (kernel->shipped, text);
  } else if (grid && grid->group[0]) {
    source.shape = GST_CL_LAUNCH_GROUPS;
    source.kernel = self->signature->kernel;
    memcpy (source.group, grid->group, sizeof grid->group);
    append_with_groups (self, text);
  } else {
    gst_cl_kernel_source_append (kernel, text, NULL, NULL);
  }
  source.text = text->str;

  GstClPass *pass = gst_cl_task_add_pass (task, self->site.owner, &source, 0);
  pass->banded = TRUE;
  pass->trusted = kernel->shipped != NULL;
  return pass;
}

GstClCall *
gst_cl_call_new (GstClKernelSource *source, const GstClSite *site)
{
  GstClCall *self = g_atomic_rc_box_new0 (GstClCall);

  self->source = gst_cl_kernel_source_ref (source);
  self->site = *site;
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->draft = gst_cl_task_new_between (&site->in, &site->out, site->pool);
  add_kernel_pass (self, self->draft, NULL, "");
  gst_cl_task_read (self->draft, 0, GST_CL_PLANE_BIT (0));
  return self;
}

GstClCall *
gst_cl_call_ref (GstClCall *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
call_clear (gpointer data)
{
  GstClCall *self = data;

  gst_cl_kernel_source_unref (self->source);
  gst_cl_task_unref (self->draft);
  g_clear_pointer (&self->task, gst_cl_task_unref);
  g_clear_pointer (&self->signature, gst_cl_signature_unref);
  g_ptr_array_unref (self->warnings);
}

void
gst_cl_call_unref (GstClCall *self)
{
  g_atomic_rc_box_release_full (self, call_clear);
}

GstVideoInfo
gst_cl_call_get_info (const GstClCall *self, guint role)
{
  GstVideoInfo info =
      role == GST_CL_ROLE_OUTPUT ? self->site.out : self->site.in;

  if (role >= GST_CL_ROLE_OTHER) {
    const guint *size = self->site.other_sizes[role - GST_CL_ROLE_OTHER];

    gst_video_info_set_format (
        &info, GST_VIDEO_INFO_FORMAT (&self->site.in), size[0], size[1]);
    info.colorimetry = self->site.in.colorimetry;
  }
  return info;
}

static GstVideoInfo
get_rgba_info (gboolean deep, guint width, guint height)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info,
      deep ? GST_VIDEO_FORMAT_RGBA64_LE : GST_VIDEO_FORMAT_RGBA, width, height);
  return info;
}

/* An image is RGBA, unless it is gray or a plane. A gray input of a coloured
 * output has three equal channels, and the input's fourth byte is no alpha. */
static gboolean
needs_rgba_image (const GstClCall *self, guint role, const GstVideoInfo *info)
{
  const GstVideoInfo *out = &self->site.out;

  if (GST_VIDEO_INFO_IS_GRAY (info))
    return role != GST_CL_ROLE_OUTPUT && GST_VIDEO_INFO_IS_RGB (out);
  return GST_VIDEO_INFO_IS_RGB (info) &&
      (GST_VIDEO_INFO_FORMAT (info) != GST_VIDEO_FORMAT_RGBx ||
          gains_alpha (info, out));
}

/* The frame with @role as the kernel has it, which may be in another format.
 * Images and tuned kernels have the input's range throughout. */
static GstVideoInfo
get_own_info (const GstClCall *self, guint role)
{
  GstVideoInfo info = gst_cl_call_get_info (self, role);

  if (is_tuned (self))
    return self->site.in;
  if (!self->frame_args.images || GST_VIDEO_INFO_IS_YUV (&info))
    return info;

  if (needs_rgba_image (self, role, &info))
    info = get_rgba_info (
        GST_VIDEO_INFO_COMP_DEPTH (&info, 0) > 8, info.width, info.height);
  info.colorimetry.range = gst_cl_has_limited_range (&self->site.in)
      ? GST_VIDEO_COLOR_RANGE_16_235
      : GST_VIDEO_COLOR_RANGE_0_255;
  return info;
}

static gboolean
needs_repacking (const GstClCall *self, guint role)
{
  const GstVideoInfo info = gst_cl_call_get_info (self, role),
                     own = get_own_info (self, role);

  return info.finfo != own.finfo ||
      gst_cl_has_limited_range (&info) != gst_cl_has_limited_range (&own);
}

static void
add_helper_pass (
    GstClCall *self, const GstClSource *source, Place from, Place to)
{
  /* Of a pair of planes, the one that is an image by itself has the size. */
  gst_cl_task_add_pass (
      self->task, self->site.owner, source, to.plane ? from.image : to.image)
      ->trusted = TRUE;
  gst_cl_task_read (self->task, from.image, GST_CL_PLANE_BIT (from.plane));
  gst_cl_task_write (self->task, to.image, GST_CL_PLANE_BIT (to.plane));
}

/* Adds the passes between the frame with @role and the kernel's @own planes. */
static void
add_helper_passes (GstClCall *self, guint role, const Place *own)
{
  const GstVideoInfo info = gst_cl_call_get_info (self, role),
                     own_info = get_own_info (self, role);
  const gboolean inwards = role != GST_CL_ROLE_OUTPUT;

  for (guint i = 0; i < self->n_passes; i++) {
    const Place given = { self->images[role], i };

    if (own[i].image == given.image)
      continue;

    g_autoptr (GString) text = begin_text (
        self, inwards ? &info : &own_info, inwards ? &own_info : &info);
    if (i == 0)
      g_string_append (text, GST_CL_KERNEL_REPACK);
    else
      g_string_printf (text,
          "#define WIDEN %d\ntypedef %s __attribute__ ((aligned (1))) "
          "Sample;\n%s",
          inwards,
          GST_VIDEO_INFO_COMP_DEPTH (&info, 0) > 8 ? "ushort" : "uchar",
          GST_CL_KERNEL_PAIRS);
    add_helper_pass (self,
        &(GstClSource){ text->str, .origin = i ? "pairs.cl" : "repack.cl" },
        inwards ? given : own[i], inwards ? own[i] : given);
  }
}

/* Whether an argument gives that @measure of the frame with @role. */
static gboolean
takes (const GstClCall *self, guint role, const gchar *measure)
{
  for (guint i = 0; i < self->signature->n_params; i++) {
    const gchar *found;

    if (gst_cl_frame_args_find_measure (&self->frame_args,
            self->signature->params[i].name, &found) == (gint) role &&
        g_str_equal (found, measure))
      return TRUE;
  }
  return FALSE;
}

static gboolean
takes_size (const GstClCall *self, guint role)
{
  return takes (self, role, "width") && takes (self, role, "height");
}

/* The frame that has a work item for each pixel. */
static guint
get_covered_role (const GstClCall *self)
{
  return self->frame_args.frames[GST_CL_ROLE_OUTPUT] &&
          self->site.settings.grid.kind != GST_CL_GRID_INPUT
      ? GST_CL_ROLE_OUTPUT
      : GST_CL_ROLE_INPUT;
}

/* That of its grid. */
static gboolean
knows_size (const GstClCall *self)
{
  const GstClUses uses = gst_cl_names_get_uses (
      self->source->expansion.names, self->signature->kernel);

  if (self->frame_args.images && (uses & GST_CL_USES_IMAGE_SIZE))
    return TRUE;
  if (self->site.in.width != self->site.out.width ||
      self->site.in.height != self->site.out.height)
    return takes_size (self, get_covered_role (self));
  return takes_size (self, GST_CL_ROLE_INPUT) ||
      takes_size (self, GST_CL_ROLE_OUTPUT);
}

static gboolean
lacks_stride (const GstClCall *self, guint role)
{
  return self->frame_args.frames[role] && !takes (self, role, "stride");
}

/* Unknown where any stride will do. A kernel that lacks one stride may use
 * another for it, and earlier frames share one. */
static GstClRows
choose_rows (GstClCall *self)
{
  gboolean lacks_any = FALSE, has_previous = FALSE;
  GstClLayout out;

  if (self->frame_args.images ||
      gst_cl_grid_is_line (&self->site.settings.grid))
    return GST_CL_ROWS_PACKED;

  for (guint role = 0; role < GST_CL_N_ROLES; role++) {
    const gboolean previous =
        role >= GST_CL_ROLE_PREVIOUS && role < GST_CL_ROLE_OTHER;

    has_previous |= previous && self->frame_args.frames[role];
    lacks_any |= !previous && lacks_stride (self, role);
  }
  if (!lacks_any)
    return has_previous ? GST_CL_ROWS_PACKED : GST_CL_ROWS_UNKNOWN;

  const GstClRows known = g_atomic_int_get (&self->source->rows);
  if (known != GST_CL_ROWS_UNKNOWN)
    return known;

  /* What it writes shows which it expects. What it reads does not. */
  gst_cl_layout_init (&out, &self->site.out);
  self->guesses_rows = lacks_stride (self, GST_CL_ROLE_OUTPUT) &&
      out.planes[0].row < out.planes[0].stride && out.height > 1;
  return !self->guesses_rows && self->source->rounds_width ? GST_CL_ROWS_PADDED
                                                           : GST_CL_ROWS_PACKED;
}

/* Sets @own to where the kernel has its planes. */
static void
add_frame (GstClCall *self, guint role, GstClRows rows, Place *own)
{
  const GstVideoInfo info = gst_cl_call_get_info (self, role);
  const guint image = role <= GST_CL_ROLE_OUTPUT
      ? role
      : gst_cl_task_add_image (self->task, GST_CL_IMAGE_INPUT, &info);

  self->images[role] = image;
  for (guint i = 0; i < self->n_passes; i++) {
    const GstClPlane plane = self->task->images[image].layout.planes[i];
    const GstVideoInfo own_info = i == 0
        ? get_own_info (self, role)
        : get_rgba_info (plane.sample_size > 1, gst_cl_plane_get_width (&plane),
              plane.rows);

    own[i] = (Place){ image, i };
    if (i == 0 ? needs_repacking (self, role) : plane.channels == 2)
      own[i] = (Place){ gst_cl_task_add_image (
          self->task, GST_CL_IMAGE_SCRATCH, &own_info) };
    self->task->images[own[i].image].packed = rows == GST_CL_ROWS_PACKED;
    self->task->images[own[i].image].padded = rows == GST_CL_ROWS_PADDED;
  }
}

static gchar *
make_unwritten_warning (const GstClCall *self)
{
  static const gchar *const causes[] = {
    "If it finds its pixel by get_global_id (0) alone, set grid=pixels",
    "If it reads and writes one byte for each work item, set grid=bytes",
    "If it has two dimensions, set grid=2d",
    "If get_global_id (0) is its column, set grid=2d",
    "If it has a work item for each pixel of the output, set grid=2d",
  };

  return g_strdup_printf (
      "The kernel \"%s\" has left most of its first output unwritten. %s.%s",
      self->signature->kernel, causes[self->site.settings.grid.kind],
      GST_VIDEO_INFO_IS_RGB (&self->site.out)
          ? " If it makes gray of colour, set output=gray8. If it was written "
            "for gray input, set formats=GRAY8"
          : "");
}

static gboolean
add_plane_pass (GstClCall *self, Places own, guint plane, GError **error)
{
  const Place covered = own[get_covered_role (self)][plane];
  g_autoptr (GString) prelude = g_string_new (NULL);
  GstClGrid grid;

  if (!gst_cl_grid_init (&grid, &self->site.settings.grid, self->signature,
          gst_cl_names_get_uses (
              self->source->expansion.names, self->signature->kernel),
          &self->task->images[covered.image].layout.planes[covered.plane],
          knows_size (self), prelude, error))
    return FALSE;

  GstClPass *pass = add_kernel_pass (self, self->task, &grid, prelude->str);
  pass->width = grid.width;
  pass->height = grid.height;
  if (plane == 0 && !pass->trusted &&
      self->frame_args.frames[GST_CL_ROLE_OUTPUT]) {
    pass->unwritten_warning = make_unwritten_warning (self);
    pass->cut_warning = g_strdup_printf (
        "The kernel \"%s\" has left the last rows or columns of its first "
        "output unwritten. "
        "If get_global_id (0) is its row, set grid=transposed. If it has a "
        "work item for each pixel of the input, set grid=input",
        self->signature->kernel);
  }
  if (plane == 0 && grid.guessed)
    g_ptr_array_add (self->warnings,
        g_strdup_printf ("The kernel \"%s\" has local memory, but states no "
                         "size for its work groups. It gets %ux%u; set "
                         "group-size to what it was written for",
            self->signature->kernel, grid.group[0], grid.group[1]));

  for (guint role = 0; role < GST_CL_N_ROLES; role++) {
    if (!self->frame_args.frames[role])
      continue;

    const Place place = own[role][plane];
    const GstClPlane *shape =
        &self->task->images[place.image].layout.planes[place.plane];
    (role == GST_CL_ROLE_OUTPUT ? gst_cl_task_write : gst_cl_task_read) (
        self->task, place.image, GST_CL_PLANE_BIT (place.plane));
    pass->source.image_samples |=
        self->frame_args.images ? shape->sample_size : 0;
  }
  return TRUE;
}

static gboolean
check_frames (const GstClCall *self, GError **error)
{
  const GstVideoInfo *in = &self->site.in, *out = &self->site.out;
  const gboolean has_output =
      self->frame_args.frames[GST_CL_ROLE_OUTPUT] != NULL;

  if (!self->frame_args.images &&
      (GST_VIDEO_INFO_IS_YUV (in) || GST_VIDEO_INFO_IS_YUV (out)))
    return GST_CL_REFUSE (error, ARGUMENT,
        "only a kernel that takes images runs on %s; set formats to RGB or "
        "gray ones, and put a clconvert before it",
        GST_VIDEO_INFO_NAME (GST_VIDEO_INFO_IS_YUV (in) ? in : out));
  if (has_output && in->finfo != out->finfo &&
      (GST_VIDEO_INFO_IS_YUV (in) || GST_VIDEO_INFO_IS_YUV (out)))
    return GST_CL_REFUSE (error, ARGUMENT,
        "it runs plane by plane, and cannot make %s of %s; use a clconvert for "
        "that",
        GST_VIDEO_INFO_NAME (out), GST_VIDEO_INFO_NAME (in));

  for (guint role = 0; self->site.settings.grid.kind == GST_CL_GRID_BYTES &&
       role < GST_CL_N_ROLES;
       role++) {
    const GstClParam *frame = self->frame_args.frames[role];

    if (frame && frame->size > 1)
      return GST_CL_REFUSE (error, ARGUMENT,
          "grid=bytes has a work item for each byte, and \"%s\" points to a "
          "%s; set grid=pixels",
          frame->name, frame->type);
  }

  for (guint role = GST_CL_ROLE_OTHER;
       !self->frame_args.images && role < GST_CL_N_ROLES; role++) {
    const guint *size = self->site.other_sizes[role - GST_CL_ROLE_OTHER],
                number = role - GST_CL_ROLE_OTHER + 1;

    if (self->frame_args.frames[role] &&
        (size[0] != (guint) in->width || size[1] != (guint) in->height) &&
        !takes_size (self, role))
      return GST_CL_REFUSE (error, ARGUMENT,
          "sink_%u has %ux%u and sink_0 has %dx%d; give both one size, or have "
          "the kernel take %s_width and %s_height",
          number, size[0], size[1], in->width, in->height,
          self->frame_args.frames[role]->name,
          self->frame_args.frames[role]->name);
  }
  return TRUE;
}

static gboolean
design (GstClCall *self, const GstStructure *parameters, GError **error)
{
  const gboolean has_output =
      gst_cl_call_has_output (self->source, self->site.settings.output);
  Places own = { 0 };

  if (!gst_cl_frame_args_find (&self->frame_args, self->signature, parameters,
          has_output, self->site.settings.mixes, error) ||
      !check_frames (self, error))
    return FALSE;
  if (has_output && GST_VIDEO_INFO_IS_YUV (&self->site.out) &&
      !gst_cl_color_is_alike (&self->site.in, &self->site.out))
    g_ptr_array_add (self->warnings,
        g_strdup_printf ("The kernel \"%s\" runs plane by plane, so its output "
                         "keeps the input's matrix and range, although its "
                         "caps state others. Put a clconvert behind it",
            self->signature->kernel));
  if (self->frame_args.unsure)
    g_ptr_array_add (self->warnings,
        g_strdup_printf ("Nothing says which pointer of the kernel \"%s\" is "
                         "the input, so \"%s\" is taken for it, and \"%s\" for "
                         "the output. Declare the input const",
            self->signature->kernel,
            self->frame_args.frames[GST_CL_ROLE_INPUT]->name,
            self->frame_args.frames[GST_CL_ROLE_OUTPUT]->name));

  const GstClRows rows = choose_rows (self);
  self->task = gst_cl_task_new_between (
      &self->site.in, &self->site.out, self->site.pool);
  self->task->images[GST_CL_ROLE_INPUT].exposed = self->frame_args.unsure;
  self->n_passes = GST_VIDEO_INFO_N_PLANES (&self->site.out);
  for (guint role = 0; role < GST_CL_N_ROLES; role++) {
    if (self->frame_args.frames[role])
      add_frame (self, role, rows, own[role]);
    if (self->frame_args.frames[role] && role != GST_CL_ROLE_OUTPUT)
      add_helper_passes (self, role, own[role]);
  }

  self->first_pass = self->task->n_passes;
  for (guint plane = 0; plane < self->n_passes; plane++) {
    if (!add_plane_pass (self, own, plane, error))
      return FALSE;
  }

  if (has_output)
    add_helper_passes (self, GST_CL_ROLE_OUTPUT, own[GST_CL_ROLE_OUTPUT]);
  return TRUE;
}

static gboolean
refuse_call (const GstClCall *self, const GError *reason, GError **error)
{
  g_autofree gchar *listed = gst_cl_signature_to_string (self->signature);

  g_assert (reason);
  return GST_CL_REFUSE (error, ARGUMENT,
      "Cannot call the kernel \"%s\": %s. It is declared %s",
      self->signature->kernel, reason->message, listed);
}

gboolean
gst_cl_call_design (GstClCall *self, GstClSignature *signature,
    const GstStructure *parameters, GError **error)
{
  g_autoptr (GError) reason = NULL;

  self->signature = gst_cl_signature_ref (signature);
  return design (self, parameters, &reason) ||
      refuse_call (self, reason, error);
}

/* Each of its passes uses one plane of an image. */
static void
choose_planes (GstClArgs *args, const GstClPass *pass)
{
  for (guint i = 0; i < args->n_args; i++)
    args->args[i].plane = g_bit_nth_lsf (
        gst_cl_pass_get_use (pass, args->args[i].use)->planes, -1);
}

GPtrArray *
gst_cl_call_bind (const GstClCall *self, const GstStructure *given,
    const GPtrArray *previous, GError **error)
{
  g_autoptr (GPtrArray) all =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_args_unref);
  g_autoptr (GstStructure) parameters = gst_structure_copy (given);
  GstClBinding binding = { self->signature, &self->frame_args,
    self->site.in.finfo,
    (is_tuned (self) ? &self->site.in : &self->site.out)->finfo, parameters,
    self->site.settings.results_size,
    previous ? previous->pdata[self->first_pass] : NULL };
  g_autoptr (GError) reason = NULL;
  gboolean light = FALSE;

  if (self->source->shipped &&
      !gst_cl_shipped_complete (self->source->shipped, parameters,
          &binding.results_size, &light, error))
    return NULL;

  for (guint pass = 0; pass < self->task->n_passes; pass++) {
    const gboolean is_kernel = pass - self->first_pass < self->n_passes;
    GstClArgs *args = is_kernel ? gst_cl_bind (&binding, &reason)
                                : gst_cl_args_new_for_planes (0);

    if (!args) {
      refuse_call (self, reason, error);
      return NULL;
    }
    args->light = light && is_tuned (self);
    binding.previous = is_kernel ? args : binding.previous;
    choose_planes (args, &self->task->passes[pass]);
    g_ptr_array_add (all, args);
  }
  return g_steal_pointer (&all);
}
