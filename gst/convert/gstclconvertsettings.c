/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclconvertsettings.h"

#include "model/gstclformat.h"

#define PAR "pixel-aspect-ratio"

GstClConvertSettings *
gst_cl_convert_settings_new (void)
{
  static const GstClConvertSettings defaults = { .fit = GST_CL_FIT_LETTERBOX,
    .threads = 1,
    .method = GST_CL_METHOD_BILINEAR,
    .antialias = TRUE,
    .chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR,
    .border_color = GST_CL_OPAQUE_BLACK,
    .alpha_value = 1,
    .color.tone_map = TRUE };

  return gst_cl_convert_settings_copy (&defaults);
}

GstClConvertSettings *
gst_cl_convert_settings_copy (const GstClConvertSettings *self)
{
  if (self->color.lut)
    gst_cl_cube_ref (self->color.lut);
  return g_atomic_rc_box_dup (sizeof *self, (gpointer) self);
}

GstClConvertSettings *
gst_cl_convert_settings_ref (GstClConvertSettings *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
settings_clear (gpointer data)
{
  g_clear_pointer (
      &((GstClConvertSettings *) data)->color.lut, gst_cl_cube_unref);
}

void
gst_cl_convert_settings_unref (GstClConvertSettings *self)
{
  g_atomic_rc_box_release_full (self, settings_clear);
}

gboolean
gst_cl_color_options_equal (
    const GstClColorOptions *a, const GstClColorOptions *b)
{
  return a->tone_map == b->tone_map && a->gamma_mode == b->gamma_mode &&
      a->primaries_mode == b->primaries_mode && a->lut == b->lut;
}

gboolean
gst_cl_convert_settings_sample_alike (
    const GstClConvertSettings *a, const GstClConvertSettings *b)
{
  return a->direction == b->direction && a->method == b->method &&
      a->antialias == b->antialias &&
      a->chroma_resampler == b->chroma_resampler && a->dither == b->dither &&
      a->border_color == b->border_color && a->alpha_mode == b->alpha_mode &&
      a->alpha_value == b->alpha_value &&
      gst_cl_color_options_equal (&a->color, &b->color);
}

gboolean
gst_cl_convert_settings_change_any_frame (const GstClConvertSettings *self)
{
  return (self->crop_left | self->crop_right | self->crop_top |
             self->crop_bottom) != 0 ||
      gst_cl_direction_turns (gst_cl_direction_get (self->direction)) ||
      self->color.lut || self->alpha_mode != GST_VIDEO_ALPHA_MODE_COPY;
}

/* As videoconvert, it gives an input with no alpha the value in any mode. */
gboolean
gst_cl_convert_settings_change_alpha (const GstClConvertSettings *self,
    const GstVideoInfo *in, const GstVideoInfo *out)
{
  if (!gst_cl_has_alpha (out))
    return FALSE;
  if (gst_cl_has_alpha (in) && self->alpha_mode != GST_VIDEO_ALPHA_MODE_MULT)
    return self->alpha_mode == GST_VIDEO_ALPHA_MODE_SET;
  return self->alpha_value < 1;
}

gboolean
gst_cl_convert_settings_crop (
    const GstClConvertSettings *self, GstVideoRectangle *area, GError **error)
{
  if (self->crop_left >= area->w - self->crop_right)
    return GST_CL_REFUSE (error, ARGUMENT,
        "crop-left=%d and crop-right=%d leave nothing of a width of %d",
        self->crop_left, self->crop_right, area->w);
  if (self->crop_top >= area->h - self->crop_bottom)
    return GST_CL_REFUSE (error, ARGUMENT,
        "crop-top=%d and crop-bottom=%d leave nothing of a height of %d",
        self->crop_top, self->crop_bottom, area->h);

  *area = (GstVideoRectangle){ area->x + self->crop_left,
    area->y + self->crop_top, area->w - self->crop_left - self->crop_right,
    area->h - self->crop_top - self->crop_bottom };
  return TRUE;
}

gboolean
gst_cl_convert_settings_reshape (
    const GstClConvertSettings *self, GstVideoInfo *info, GError **error)
{
  const GstClDirection direction = gst_cl_direction_get (self->direction);
  const gint par_n = info->par_n, par_d = info->par_d;
  GstVideoRectangle area = { 0, 0, info->width, info->height };

  if (!gst_cl_convert_settings_crop (self, &area, error))
    return FALSE;
  if (direction.transposes &&
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return GST_CL_REFUSE (error, ARGUMENT,
        "video-direction cannot turn alternate fields on their side; put a "
        "deinterlacer first");

  area = gst_cl_direction_transpose (direction, area);
  info->width = area.w;
  info->height = area.h;
  info->par_n = direction.transposes ? par_d : par_n;
  info->par_d = direction.transposes ? par_n : par_d;
  return TRUE;
}

/* A side that is not fixed is left open. */
static gboolean
lengthen (GstStructure *fields, const gchar *name, gint64 pixels)
{
  gint side;

  if (pixels == 0)
    return TRUE;
  if (!gst_structure_get_int (fields, name, &side)) {
    gst_structure_remove_field (fields, name);
    return TRUE;
  }
  gst_structure_set (fields, name, G_TYPE_INT,
      (gint) CLAMP (side + pixels, 0, G_MAXINT), NULL);
  return side + pixels > 0;
}

static void
transpose_fields (GstStructure *fields)
{
  g_autoptr (GstStructure) given = gst_structure_copy (fields);
  gint n, d;

  gst_structure_remove_fields (fields, "width", "height", PAR, NULL);
  if (gst_structure_has_field (given, "width"))
    gst_structure_set_value (
        fields, "height", gst_structure_get_value (given, "width"));
  if (gst_structure_has_field (given, "height"))
    gst_structure_set_value (
        fields, "width", gst_structure_get_value (given, "height"));
  if (gst_structure_get_fraction (given, PAR, &n, &d) && n > 0)
    gst_structure_set (fields, PAR, GST_TYPE_FRACTION, d, n, NULL);
}

gboolean
gst_cl_convert_settings_reshape_fields (const GstClConvertSettings *self,
    GstPadDirection direction, GstStructure *fields)
{
  const gboolean transposes = gst_cl_direction_get (self->direction).transposes;
  const gint64 sign = direction == GST_PAD_SINK ? -1 : 1;

  if (transposes && direction == GST_PAD_SRC)
    transpose_fields (fields);
  if (!lengthen (
          fields, "width", sign * self->crop_left + sign * self->crop_right) ||
      !lengthen (
          fields, "height", sign * self->crop_top + sign * self->crop_bottom))
    return FALSE;
  if (transposes && direction == GST_PAD_SINK)
    transpose_fields (fields);
  return TRUE;
}
