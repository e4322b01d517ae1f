/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All that a conversion depends on beside its caps. Reference counted, and
 * immutable once shared. */

#pragma once

#include "gstclcube.h"
#include "gstcltaps.h"
#include "video/gstcldirection.h"

#define GST_CL_OPAQUE_BLACK 0xff000000U

/* What is done where a picture has another shape than its output. */
typedef enum
{
  GST_CL_FIT_STRETCH,
  GST_CL_FIT_LETTERBOX,
  GST_CL_FIT_CROP,
} GstClFit;

typedef struct
{
  gboolean tone_map;
  GstVideoGammaMode gamma_mode;
  GstVideoPrimariesMode primaries_mode;
  GstClCube *lut; /* owned, or NULL */
} GstClColorOptions;

typedef struct
{
  gint crop_left, crop_right, crop_top, crop_bottom;
  GstVideoOrientationMethod direction;
  GstClFit fit;
  guint threads;

  /* How samples are made, wherever the picture lies. */
  GstClMethod method;
  gboolean antialias;
  GstVideoResamplerMethod chroma_resampler;
  GstVideoDitherMethod dither;
  guint border_color;
  GstVideoAlphaMode alpha_mode;
  gdouble alpha_value;
  GstClColorOptions color;

  /* No property sets these. */
  gboolean applies_crop_meta;
  gboolean trims_edges; /* a widened filter ends there, as Pillow's does */
  gboolean gray; /* see gst_cl_color_matrix_init() */
  GstVideoColorMatrix gray_weights;
  gboolean by_gray_kernel; /* see gstclgray.h */
} GstClConvertSettings;

/* They have the defaults of the properties. */
GstClConvertSettings *gst_cl_convert_settings_new (void);
GstClConvertSettings *gst_cl_convert_settings_copy (
    const GstClConvertSettings *self);
GstClConvertSettings *gst_cl_convert_settings_ref (GstClConvertSettings *self);
void gst_cl_convert_settings_unref (GstClConvertSettings *self);

gboolean gst_cl_color_options_equal (
    const GstClColorOptions *a, const GstClColorOptions *b);

/* Whether both make the same samples of the same rectangles. */
gboolean gst_cl_convert_settings_sample_alike (
    const GstClConvertSettings *a, const GstClConvertSettings *b);

/* Whether they may change a frame even where the caps stay. */
gboolean gst_cl_convert_settings_change_any_frame (
    const GstClConvertSettings *self);

/* Whether they change the alpha of frames that go from @in to @out. */
gboolean gst_cl_convert_settings_change_alpha (const GstClConvertSettings *self,
    const GstVideoInfo *in, const GstVideoInfo *out);

/* Cuts the crop off @area. If it leaves nothing, the error names the
 * properties. */
gboolean gst_cl_convert_settings_crop (
    const GstClConvertSettings *self, GstVideoRectangle *area, GError **error);

/* Gives @info the size and the pixel aspect ratio that it has once it is
 * cropped and turned. Nothing else of it is changed. */
gboolean gst_cl_convert_settings_reshape (
    const GstClConvertSettings *self, GstVideoInfo *info, GError **error);

/* The same for the @fields of caps, or the other way round for those of the
 * source pad. FALSE if nothing is left. */
gboolean gst_cl_convert_settings_reshape_fields (
    const GstClConvertSettings *self, GstPadDirection direction,
    GstStructure *fields);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (
    GstClConvertSettings, gst_cl_convert_settings_unref)
