/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcaps.h"

#include <gst/base/gstaggregator.h>

#include "gstclbayer.h"
#include "gstclsizes.h"
#include "gstcltensorinfo.h"

#include "device/gstclsurface.h"

#define BAYER_CAPS(formats) \
  "video/x-bayer, format = (string) { " formats " }, " GST_CL_SIZES
#define MOSAICS \
  "; " BAYER_CAPS (GST_CL_BAYER_FORMATS) "; " BAYER_CAPS ( \
      GST_CL_DEEP_BAYER_FORMATS)

#define SURFACES(formats) \
  "; video/x-raw(" GST_CL_SURFACE_FEATURE "), format = (string) { " formats \
  " }, " GST_CL_SIZES
#define SURFACES_IN SURFACES (GST_CL_SURFACE_INPUTS)
#define SURFACES_OUT SURFACES (GST_CL_SURFACE_OUTPUTS)

static void
parse_formats (GValue *list, const gchar *formats)
{
  g_autofree gchar *text = g_strdup_printf ("{ %s }", formats);

  gst_value_deserialize (g_value_init (list, GST_TYPE_LIST), text);
}

/* All but one that is @left_out. The caller frees them. */
static gchar *
list_formats (const gchar *preferred, GstVideoFormat left_out)
{
  g_auto (GStrv) first = g_regex_split_simple (", *", preferred, 0, 0);
  GString *names = g_string_new (preferred);
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw (&count);

  for (guint i = 0; i < count; i++) {
    const gchar *name = gst_video_format_to_string (formats[i]);

    if (formats[i] != left_out &&
        !g_strv_contains ((const gchar *const *) first, name))
      g_string_append_printf (names, ", %s", name);
  }
  return g_string_free (names, FALSE);
}

/* Takes the @text of its caps. */
static void
add_template (
    GstElementClass *klass, const gchar *name, GType type, gchar *text)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (klass,
      gst_pad_template_new_with_gtype (name,
          g_str_equal (name, "src") ? GST_PAD_SRC : GST_PAD_SINK,
          strchr (name, '%') ? GST_PAD_REQUEST : GST_PAD_ALWAYS, caps, type));
  g_free (text);
}

/* The text of its caps. */
static gchar *
describe_raw (const gchar *preferred)
{
  g_autofree gchar *formats =
      list_formats (preferred, GST_VIDEO_FORMAT_UNKNOWN);

  return g_strdup_printf (
      GST_CL_CAPS ("%s") "; video/x-raw(" GST_CAPS_FEATURE_FORMAT_INTERLACED
                         "), format = (string) { %s }, interlace-mode = "
                         "(string) alternate, " GST_CL_SIZES,
      formats, formats);
}

void
gst_cl_add_open_templates (
    GstElementClass *klass, const gchar *preferred, gboolean foreign)
{
  g_autofree gchar *raw = describe_raw (preferred);
  const gchar *last = foreign ? "; video/x-raw(ANY)" : "";

  add_template (klass, "sink", GST_TYPE_PAD,
      g_strconcat (raw, MOSAICS, SURFACES_IN, last, NULL));
  add_template (
      klass, "src", GST_TYPE_PAD, g_strconcat (raw, SURFACES_OUT, last, NULL));
}

void
gst_cl_add_tensor_templates (GstElementClass *klass)
{
  g_autofree gchar *raw = describe_raw ("I420, NV12, " GST_CL_RGB_FORMATS);

  add_template (klass, "sink", GST_TYPE_PAD,
      g_strconcat (raw, MOSAICS, SURFACES_IN, NULL));
  add_template (klass, "src", GST_TYPE_PAD, g_strdup (GST_CL_TENSOR_CAPS));
}

void
gst_cl_add_kernel_templates (
    GstElementClass *klass, const gchar *preferred, GType mixer_pad_type)
{
  g_autofree gchar *formats =
      list_formats (preferred, GST_VIDEO_FORMAT_UNKNOWN);
  g_autofree gchar *raw = g_strdup_printf (GST_CL_CAPS ("%s"), formats);

  if (mixer_pad_type)
    add_template (
        klass, "sink_%u", mixer_pad_type, g_strconcat (raw, SURFACES_IN, NULL));
  else
    add_template (klass, "sink", GST_TYPE_PAD,
        g_strconcat (raw, MOSAICS, SURFACES_IN, NULL));
  add_template (klass, "src",
      mixer_pad_type ? GST_TYPE_AGGREGATOR_PAD : GST_TYPE_PAD,
      g_strconcat (raw, SURFACES_OUT, NULL));
}

void
gst_cl_add_canvas_templates (
    GstElementClass *klass, GType sink_type, GType src_type)
{
  /* An upstream that could give alpha should. */
  g_autofree gchar *in = list_formats (
      "BGRA, RGBA, ARGB, ABGR, AYUV, I420, NV12", GST_VIDEO_FORMAT_UNKNOWN);

  /* No picture can start amid the six pixels that v210 packs together. */
  g_autofree gchar *out =
      list_formats ("I420, NV12, " GST_CL_RGB_FORMATS, GST_VIDEO_FORMAT_v210);

  add_template (klass, "sink_%u", sink_type,
      g_strdup_printf (GST_CL_CAPS ("%s") MOSAICS SURFACES_IN, in));
  add_template (klass, "src", src_type,
      g_strdup_printf (GST_CL_CAPS ("%s") SURFACES_OUT, out));
}

gboolean
gst_cl_features_are_foreign (const GstCapsFeatures *features)
{
  if (gst_caps_features_is_any (features))
    return TRUE;

  for (guint i = 0; i < gst_caps_features_get_size (features); i++) {
    const gchar *name = gst_caps_features_get_nth (features, i);

    if (!g_str_equal (name, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY) &&
        !g_str_equal (name, GST_CAPS_FEATURE_FORMAT_INTERLACED))
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cl_features_are_surface (const GstCapsFeatures *features)
{
  return gst_caps_features_get_size (features) == 1 &&
      g_str_equal (
          gst_caps_features_get_nth (features, 0), GST_CL_SURFACE_FEATURE);
}

GstCaps *
gst_cl_caps_select (GstCaps *caps, gboolean foreign)
{
  GstCaps *selected = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (gst_cl_features_are_foreign (gst_caps_get_features (caps, i)) ==
        foreign)
      gst_caps_append (selected, gst_caps_copy_nth (caps, i));
  }
  return selected;
}

gboolean
gst_cl_fields_allow (const GstStructure *fields, const gchar *formats)
{
  g_auto (GValue) list = G_VALUE_INIT;

  parse_formats (&list, formats);
  return gst_value_intersect (
      NULL, gst_structure_get_value (fields, "format"), &list);
}

void
gst_cl_fields_set_formats (GstStructure *fields, const gchar *formats)
{
  GValue list = G_VALUE_INIT;

  gst_structure_remove_fields (fields, "colorimetry", "chroma-site", NULL);
  if (!formats) {
    gst_structure_remove_field (fields, "format");
  } else {
    parse_formats (&list, formats);
    gst_structure_take_value (fields, "format", &list);
  }
}

void
gst_cl_fields_open (GstStructure *fields)
{
  gst_cl_fields_set_formats (fields, NULL);
  gst_structure_remove_fields (
      fields, "width", "height", "pixel-aspect-ratio", NULL);
}

static gboolean
has_same_family (const GstVideoInfo *a, const GstVideoInfo *b)
{
  return GST_VIDEO_INFO_IS_RGB (a) == GST_VIDEO_INFO_IS_RGB (b) &&
      GST_VIDEO_INFO_IS_YUV (a) == GST_VIDEO_INFO_IS_YUV (b);
}

/* The input's, with the matrix and range that are usual for another kind of
 * format. */
static GstVideoColorimetry
choose_colorimetry (const GstVideoInfo *in, const GstVideoInfo *out)
{
  GstVideoColorimetry colorimetry = out->colorimetry;

  if (has_same_family (in, out))
    return in->colorimetry;
  if (in->colorimetry.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    colorimetry.primaries = in->colorimetry.primaries;
  if (in->colorimetry.transfer != GST_VIDEO_TRANSFER_UNKNOWN)
    colorimetry.transfer = in->colorimetry.transfer;

  /* Then luma is all that is read. */
  if (GST_VIDEO_INFO_IS_GRAY (out) && GST_VIDEO_INFO_IS_YUV (in))
    colorimetry.matrix = in->colorimetry.matrix;
  return colorimetry;
}

/* Takes @value, which may be NULL. */
static void
prefer (GstStructure *fields, const gchar *name, gchar *value)
{
  if (value && gst_structure_has_field (fields, name))
    gst_structure_fixate_field_string (fields, name, value);
  else if (value)
    gst_structure_set (fields, name, G_TYPE_STRING, value, NULL);
  g_free (value);
}

void
gst_cl_fields_follow (GstStructure *fields, const GstVideoInfo *in)
{
  const GstVideoFormat format = gst_video_format_from_string (
      gst_structure_get_string (fields, "format"));
  const GstVideoRectangle size = gst_cl_size_fixate (in, fields);
  GstVideoInfo out;

  gst_video_info_set_format (&out, format, size.w, size.h);
  out.colorimetry = choose_colorimetry (in, &out);
  prefer (fields, "colorimetry",
      gst_video_colorimetry_to_string (&out.colorimetry));

  if (GST_VIDEO_INFO_IS_YUV (&out) && out.finfo->w_sub[1] > 0) {
    const gboolean same = in->finfo->w_sub[1] == out.finfo->w_sub[1] &&
        in->finfo->h_sub[1] == out.finfo->h_sub[1];

    prefer (fields, "chroma-site",
        gst_video_chroma_site_to_string ((same ? in : &out)->chroma_site));
  }
}
