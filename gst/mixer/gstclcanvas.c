/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcanvas.h"

#include "model/gstcllayout.h"
#include "video/gstclcaps.h"

#define PAR "pixel-aspect-ratio"

/* With no input. */
#define USUAL_WIDTH 320
#define USUAL_HEIGHT 240

static GstClSizing
get_sizing (GstCaps *downstream, gboolean zero_is_unscaled)
{
  GstClSizing sizing = { 1, 1, zero_is_unscaled };

  if (gst_caps_get_size (downstream) > 0) {
    g_autoptr (GstStructure) fields =
        gst_structure_copy (gst_caps_get_structure (downstream, 0));

    if (gst_structure_has_field (fields, PAR))
      gst_structure_fixate_field_nearest_fraction (fields, PAR, 1, 1);
    gst_structure_get_fraction (fields, PAR, &sizing.par_n, &sizing.par_d);
  }
  return sizing;
}

static gboolean
takes_format (GstCaps *downstream, const GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_caps_new_simple (
      "video/x-raw", "format", G_TYPE_STRING, GST_VIDEO_INFO_NAME (info), NULL);

  return !downstream || gst_caps_can_intersect (downstream, caps);
}

static gboolean
is_translucent (const GstClVideo *video)
{
  return GST_VIDEO_INFO_HAS_ALPHA (&video->stored);
}

/* Sets @best, which starts zeroed, to an input in the format that most pixels
 * have. Formats with alpha come first. FALSE if @downstream, which may be NULL,
 * takes none. */
static gboolean
choose_format (const GPtrArray *pads, GstCaps *downstream, GstVideoInfo *best)
{
  g_autoptr (GHashTable) pixels = g_hash_table_new (NULL, NULL);
  gboolean has_alpha = FALSE;
  gsize most = 0;

  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstClVideo) video = gst_cl_mixer_pad_get_video (pads->pdata[i]);

    if (!video || !takes_format (downstream, &video->info) ||
        (has_alpha && !is_translucent (video)))
      continue;

    const GstVideoInfo *info = &video->info;
    const gsize count =
        GPOINTER_TO_SIZE (g_hash_table_lookup (pixels, info->finfo)) +
        (gsize) info->width * info->height;
    const gboolean brings_alpha = !has_alpha &&
        (is_translucent (video) ||
            gst_cl_layer_pad_needs_alpha (pads->pdata[i]));

    g_hash_table_insert (
        pixels, (gpointer) info->finfo, GSIZE_TO_POINTER (count));
    has_alpha |= brings_alpha;
    if (brings_alpha && !is_translucent (video)) {
      gst_video_info_set_format (best, GST_VIDEO_FORMAT_ARGB, 1, 1);
    } else if (brings_alpha || count > most) {
      *best = *info;
      most = count;
    }
  }
  return best->finfo != NULL;
}

/* The size that has room for all pictures, and the highest of their rates. */
static void
make_room (
    GstVideoInfo *canvas, const GPtrArray *pads, const GstClSizing *sizing)
{
  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstClVideo) video = gst_cl_mixer_pad_get_video (pads->pdata[i]);
    const GstVideoRectangle size = video
        ? gst_cl_layer_pad_measure (pads->pdata[i], video, sizing)
        : (GstVideoRectangle){ 0 };

    if (size.w == 0)
      continue;
    canvas->width = CLAMP (size.w, canvas->width, GST_CL_MAX_SIDE);
    canvas->height = CLAMP (size.h, canvas->height, GST_CL_MAX_SIDE);
    if (gst_util_fraction_compare (video->info.fps_n, video->info.fps_d,
            canvas->fps_n, canvas->fps_d) > 0) {
      canvas->fps_n = video->info.fps_n;
      canvas->fps_d = video->info.fps_d;
    }
  }
}

GstClVideo *
gst_cl_canvas_choose (const GPtrArray *pads, GstCaps *downstream,
    gboolean zero_is_unscaled, gboolean needed)
{
  const GstClSizing sizing = get_sizing (downstream, zero_is_unscaled);
  GstVideoInfo best = { 0 }, canvas;

  if (choose_format (pads, downstream, &best) ||
      choose_format (pads, NULL, &best)) {
    gst_video_info_set_format (&canvas, GST_VIDEO_INFO_FORMAT (&best), 1, 1);
    canvas.colorimetry = best.colorimetry;
    canvas.chroma_site = best.chroma_site;
    make_room (&canvas, pads, &sizing);
  } else if (needed) {
    gst_video_info_set_format (
        &canvas, GST_VIDEO_FORMAT_I420, USUAL_WIDTH, USUAL_HEIGHT);
  } else {
    return NULL;
  }

  canvas.par_n = sizing.par_n;
  canvas.par_d = sizing.par_d;
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&canvas);
  gst_structure_remove_field (
      gst_caps_get_structure (caps, 0), "interlace-mode");
  if (canvas.par_n == canvas.par_d)
    gst_structure_remove_field (gst_caps_get_structure (caps, 0), PAR);
  return gst_cl_video_new (caps);
}

gboolean
gst_cl_canvas_transform (GstElement *element, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  if (choice == GST_CL_CHOICE_SECOND)
    gst_cl_fields_open (fields);
  return TRUE;
}

/* Another size shows more or less of the layers, and scales none. */
gboolean
gst_cl_canvas_fixate (
    GstElement *element, const GstVideoInfo *in, GstStructure *fields)
{
  const gboolean has_par = gst_structure_has_field (fields, PAR);

  gst_structure_fixate_field_nearest_int (fields, "width", in->width);
  gst_structure_fixate_field_nearest_int (fields, "height", in->height);
  if (has_par)
    gst_structure_fixate_field_nearest_fraction (
        fields, PAR, in->par_n, in->par_d);
  else
    gst_structure_set (
        fields, PAR, GST_TYPE_FRACTION, in->par_n, in->par_d, NULL);
  gst_cl_fields_follow (fields, in);
  if (!has_par && in->par_n == in->par_d)
    gst_structure_remove_field (fields, PAR);
  return TRUE;
}
