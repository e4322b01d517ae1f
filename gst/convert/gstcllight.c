/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllight.h"

#include <math.h>

#define PQ GST_VIDEO_TRANSFER_SMPTE2084
#define HLG GST_VIDEO_TRANSFER_ARIB_STD_B67

/* In cd/m². */
#define PQ_FULL 10000
#define USUAL_PEAK 1000
#define SDR_WHITE 203

/* BT.1886, with no black level. */
#define DISPLAY_GAMMA 2.4

static gboolean
is_hdr (GstVideoTransferFunction transfer)
{
  return transfer == PQ || transfer == HLG;
}

static gboolean
crosses_hdr (GstVideoTransferFunction from, GstVideoTransferFunction to)
{
  return to != GST_VIDEO_TRANSFER_UNKNOWN && from != to &&
      (is_hdr (from) || is_hdr (to));
}

gboolean
gst_cl_light_needs_tone_map (
    const GstClVideo *in, const GstVideoColorimetry *out)
{
  return in->states_transfer &&
      crosses_hdr (in->info.colorimetry.transfer, out->transfer);
}

void
gst_cl_light_drop_levels (const GstVideoInfo *in, GstStructure *fields)
{
  const gchar *written = gst_structure_get_string (fields, "colorimetry");
  GstVideoColorimetry out;

  if (written && gst_video_colorimetry_from_string (&out, written) &&
      is_hdr (in->colorimetry.transfer) &&
      crosses_hdr (in->colorimetry.transfer, out.transfer))
    gst_structure_remove_fields (
        fields, "content-light-level", "mastering-display-info", NULL);
}

gdouble
gst_cl_light_get_full (GstVideoTransferFunction transfer)
{
  if (transfer == PQ)
    return PQ_FULL;
  return transfer == HLG ? USUAL_PEAK : SDR_WHITE;
}

gdouble
gst_cl_light_get_peak (const GstClVideo *video)
{
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel content;

  if (video->info.colorimetry.transfer != PQ)
    return gst_cl_light_get_full (video->info.colorimetry.transfer);
  if (gst_video_content_light_level_from_caps (&content, video->caps) &&
      content.max_content_light_level > 0)
    return MIN (content.max_content_light_level, PQ_FULL);

  /* It counts in ten-thousandths. */
  if (gst_video_mastering_display_info_from_caps (&display, video->caps) &&
      display.max_display_mastering_luminance > 0)
    return MIN (display.max_display_mastering_luminance / 1e4, PQ_FULL);
  return USUAL_PEAK;
}

/* These name a camera's curve, and a display has another. */
static gboolean
is_television (GstVideoTransferFunction transfer)
{
  return transfer == GST_VIDEO_TRANSFER_BT709 ||
      transfer == GST_VIDEO_TRANSFER_BT601 ||
      transfer == GST_VIDEO_TRANSFER_BT2020_10 ||
      transfer == GST_VIDEO_TRANSFER_BT2020_12 ||
      transfer == GST_VIDEO_TRANSFER_SMPTE240M;
}

gdouble
gst_cl_light_decode (GstVideoTransferFunction transfer, gdouble signal)
{
  return is_television (transfer)
      ? pow (signal, DISPLAY_GAMMA)
      : gst_video_transfer_function_decode (transfer, signal);
}

gdouble
gst_cl_light_encode (GstVideoTransferFunction transfer, gdouble light)
{
  return is_television (transfer)
      ? pow (light, 1 / DISPLAY_GAMMA)
      : gst_video_transfer_function_encode (transfer, light);
}

/* Above a knee, a spline in PQ's signal takes the one peak to the other. */
gdouble
gst_cl_light_compress (gdouble light, gdouble from, gdouble to)
{
  const gdouble full = gst_cl_light_encode (PQ, from / PQ_FULL),
                top = gst_cl_light_encode (PQ, to / PQ_FULL) / full,
                knee = 1.5 * top - 0.5,
                signal = gst_cl_light_encode (PQ, light / PQ_FULL) / full;

  if (from <= to || signal <= knee)
    return MIN (light, to);

  const gdouble t = MIN ((signal - knee) / (1 - knee), 1), rest = 1 - t;
  const gdouble bent = rest * rest * (knee * (1 + 2 * t) + (1 - knee) * t) +
      t * t * (3 - 2 * t) * top;
  return PQ_FULL * gst_cl_light_decode (PQ, bent * full);
}

typedef struct
{
  gdouble x, y, z;
} Color;

static gdouble
get_volume (Color a, Color b, Color c)
{
  return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
      a.z * (b.x * c.y - b.y * c.x);
}

/* How much of the primary @index there is in @color, by Cramer's rule. */
static gdouble
get_share (const Color primaries[3], guint index, Color color)
{
  const Color b = primaries[(index + 1) % 3], c = primaries[(index + 2) % 3];

  return get_volume (color, b, c) / get_volume (primaries[index], b, c);
}

/* In XYZ. They add up to white. */
static void
get_primaries (GstVideoColorPrimaries name, Color primaries[3])
{
  const GstVideoColorPrimariesInfo *info =
      gst_video_color_primaries_get_info (name);
  const Color white = { info->Wx / info->Wy, 1,
    (1 - info->Wx - info->Wy) / info->Wy };
  const Color hues[3] = { { info->Rx, info->Ry, 1 - info->Rx - info->Ry },
    { info->Gx, info->Gy, 1 - info->Gx - info->Gy },
    { info->Bx, info->By, 1 - info->Bx - info->By } };

  for (guint i = 0; i < 3; i++) {
    const gdouble share = get_share (hues, i, white);

    primaries[i] =
        (Color){ share * hues[i].x, share * hues[i].y, share * hues[i].z };
  }
}

gboolean
gst_cl_light_convert_primaries (GstVideoColorPrimaries from,
    GstVideoColorPrimaries to, gdouble matrix[3][3])
{
  const gboolean differ = from != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN &&
      to != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN &&
      !gst_video_color_primaries_is_equivalent (from, to);
  Color in[3], out[3];

  get_primaries (differ ? from : GST_VIDEO_COLOR_PRIMARIES_BT709, in);
  get_primaries (differ ? to : GST_VIDEO_COLOR_PRIMARIES_BT709, out);
  for (guint i = 0; i < 3; i++) {
    for (guint j = 0; j < 3; j++)
      matrix[i][j] = get_share (out, i, in[j]);
  }
  return differ;
}
