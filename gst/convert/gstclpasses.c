/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpasses.h"

#include "gstclaccessors.h"
#include "gstclcurves.h"
#include "gstclprogramtext.h"

enum
{
  USE_INPUT,
  USE_OUTPUT,
  USE_SCRATCH,
};

#define PLACE_MAKES_COLUMNS 3
#define N_ARGS (5 + 4 * GST_CL_MAX_PLANES + 2)

static void
forget_args (GstClPasses *self)
{
  g_clear_pointer (&self->args[0], gst_cl_args_unref);
  g_clear_pointer (&self->args[1], gst_cl_args_unref);
}

static void
forget_setup (GstClPasses *self)
{
  forget_args (self);
  g_clear_pointer (&self->setup, g_bytes_unref);
  g_clear_pointer (&self->tag, gst_cl_tag_unref);
}

static void
forget_curves (GstClPasses *self)
{
  g_clear_pointer (&self->curves, g_bytes_unref);
  g_clear_pointer (&self->curves_tag, gst_cl_tag_unref);
}

void
gst_cl_passes_clear (GstClPasses *self)
{
  forget_setup (self);
  forget_curves (self);
  g_clear_pointer (&self->settings, gst_cl_convert_settings_unref);
  g_clear_pointer (&self->task, gst_cl_task_unref);
}

static void
follow_settings (GstClPasses *self, const GstClConversion *conversion)
{
  g_autoptr (GstClConvertSettings) old = self->settings;
  const GstClColorOptions *color = &conversion->settings->color;

  self->settings = gst_cl_convert_settings_ref (conversion->settings);
  if (old && !gst_cl_convert_settings_sample_alike (old, self->settings))
    forget_setup (self);
  if (old && gst_cl_color_options_equal (&old->color, color))
    return;

  forget_curves (self);
  if (gst_cl_curves_are_needed (
          color, conversion->video, &conversion->out->colorimetry)) {
    self->curves = gst_cl_curves_new (conversion);
    self->curves_tag = gst_cl_tag_new ();
  }
}

static void
make_setup (GstClPasses *self, const GstClConversion *conversion)
{
  const GstClSetupNeeds before = self->needs;

  forget_setup (self);
  self->setup = gst_cl_setup_new (conversion, &self->needs, &self->heavy);
  self->tag = gst_cl_tag_new ();
  self->from = conversion->from;
  self->to = conversion->to;
  if (memcmp (&before, &self->needs, sizeof before) != 0)
    g_clear_pointer (&self->task, gst_cl_task_unref);
}

static void
make_task (GstClPasses *self, const GstClConversion *conversion,
    GstClOwner *owner, GstBufferPool *pool)
{
  const GstClSetupNeeds *needs = &self->needs;
  const GstVideoInfo *in = conversion->in, *out = conversion->out;
  const guint height = GST_VIDEO_INFO_FIELD_HEIGHT (out),
              cell_width = gst_cl_cell_get_width (out->finfo);
  g_autofree gchar *text =
      gst_cl_conversion_make_text (conversion, needs->dst_planes);
  const GstClSource source = { text, .origin = "the conversion kernel",
    .shape = GST_CL_LAUNCH_OWN_ENTRIES };
  GstClTask *task = self->task = gst_cl_task_new_between (
      in, conversion->stroke ? conversion->stroke->canvas : out, pool);
  const guint scratch = needs->scratch_rows
      ? gst_cl_task_add_bytes (task, GST_CL_IMAGE_SCRATCH,
            in->width * sizeof (gint32), needs->scratch_rows)
      : 0;

  for (gint makes_columns = scratch > 0; makes_columns >= 0; makes_columns--) {
    GstClPass *pass =
        gst_cl_task_add_pass (task, owner, &source, GST_CL_OUTPUT);

    pass->trusted = pass->banded = TRUE;
    pass->width = makes_columns ? (guint) in->width
                                : (out->width + cell_width - 1) / cell_width;
    pass->height = makes_columns
        ? needs->filtered_rows
        : (guint) GST_VIDEO_SUB_SCALE (out->finfo->h_sub[1], (gint) height);
    gst_cl_task_read (task, GST_CL_INPUT, needs->src_planes);
    gst_cl_task_write (
        task, GST_CL_OUTPUT, makes_columns ? 0 : needs->dst_planes);
    if (scratch)
      (makes_columns ? gst_cl_task_write : gst_cl_task_read) (
          task, scratch, GST_CL_PLANE_BIT (0));
  }
}

/* One of the set of @planes stands in for those that the kernel does not touch.
 */
static GstClArg *
set_planes (GstClArg *arg, guint use, guint planes)
{
  for (guint i = 0; i < 2 * GST_CL_MAX_PLANES; i++) {
    const guint plane = i % GST_CL_MAX_PLANES;

    *arg++ = (GstClArg){ i == plane ? GST_CL_ARG_PLANE : GST_CL_ARG_STRIDE, use,
      planes & GST_CL_PLANE_BIT (plane) ? plane
                                        : (guint) g_bit_nth_lsf (planes, -1) };
  }
  return arg;
}

static GstClArgs *
make_args (
    const GstClPasses *self, const GstVideoInfo *in, gboolean makes_columns)
{
  const guint scratch = self->needs.scratch_rows ? USE_SCRATCH : USE_OUTPUT;
  GstClArgs *args = gst_cl_args_new (N_ARGS);
  GstClArg *arg = args->args;
  gint32 *place = g_memdup2 (self->place, sizeof self->place);

  place[PLACE_MAKES_COLUMNS] = makes_columns;
  *arg++ = (GstClArg){ GST_CL_ARG_TABLE, .bytes = g_bytes_ref (self->setup),
    .tag = gst_cl_tag_ref (self->tag) };

  /* The setup stands in for curves that are not read. */
  *arg++ = (GstClArg){ GST_CL_ARG_TABLE,
    .bytes = g_bytes_ref (self->curves ? self->curves : self->setup),
    .tag = gst_cl_tag_ref (self->curves ? self->curves_tag : self->tag) };
  *arg++ = (GstClArg){ GST_CL_ARG_VALUE,
    .bytes = g_bytes_new_take (place, sizeof self->place),
    .costs_nothing = TRUE };
  *arg++ = (GstClArg){ GST_CL_ARG_WIDTH, USE_INPUT };
  *arg++ = (GstClArg){ GST_CL_ARG_HEIGHT, USE_INPUT };
  arg = set_planes (arg, USE_INPUT, self->needs.src_planes);
  arg = set_planes (arg, USE_OUTPUT, self->needs.dst_planes);
  *arg++ = (GstClArg){ GST_CL_ARG_PLANE, scratch };
  *arg = (GstClArg){ GST_CL_ARG_STRIDE, scratch };

  args->light = !self->heavy;
  if (GST_VIDEO_INFO_COMP_DEPTH (in, 0) > 8)
    args->alignment =
        GST_VIDEO_INFO_FORMAT (in) == GST_VIDEO_FORMAT_v210 ? 4 : 2;
  return args;
}

void
gst_cl_passes_update (GstClPasses *self, const GstClConversion *conversion,
    gint field, GstClOwner *owner, GstBufferPool *pool)
{
  const GstVideoInfo *in = conversion->in;
  const GstClStroke stroke =
      conversion->stroke ? *conversion->stroke : (GstClStroke){ 0 };
  GstClConversion moved = *conversion;

  /* A crop that moves by whole chroma samples keeps its setup. */
  const gint32 place[8] = {
    GST_ROUND_DOWN_N (moved.from.x, 1 << in->finfo->w_sub[1]),
    GST_VIDEO_INFO_IS_INTERLACED (in)
        ? 0
        : GST_ROUND_DOWN_N (moved.from.y, 1 << in->finfo->h_sub[1]),
    field, FALSE, stroke.blend, stroke.opacity, stroke.window.x, stroke.window.y
  };
  moved.from.x -= place[0];
  moved.from.y -= place[1];

  follow_settings (self, conversion);
  if (self->width != moved.out->width || self->height != moved.out->height) {
    forget_setup (self);
    g_clear_pointer (&self->task, gst_cl_task_unref);
    self->width = moved.out->width;
    self->height = moved.out->height;
  }
  if (!self->setup ||
      memcmp (&self->from, &moved.from, sizeof moved.from) != 0 ||
      memcmp (&self->to, &moved.to, sizeof moved.to) != 0)
    make_setup (self, &moved);
  if (!self->task)
    make_task (self, conversion, owner, pool);
  if (self->args[0] && memcmp (self->place, place, sizeof place) == 0)
    return;

  forget_args (self);
  memcpy (self->place, place, sizeof place);
  for (guint i = 0; i < self->task->n_passes; i++)
    self->args[i] = make_args (self, in, i + 1 < self->task->n_passes);
}
