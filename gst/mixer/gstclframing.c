/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclframing.h"

/* No picture reaches the canvas from further away, and sums of these fit an
 * int. */
#define FAR (2 * GST_CL_MAX_LAYER_SIDE)

static gint
scale_side (gint side, gint n, gint d)
{
  return (gint) MIN (
      gst_util_uint64_scale_int (side, n, d), GST_CL_MAX_LAYER_SIDE);
}

static gint
choose_side (gint wanted, gint own, const GstClSizing *sizing)
{
  return wanted < 0 || (wanted == 0 && sizing->zero_is_unscaled) ? own : wanted;
}

/* Relative to the corner of the box. */
static GstVideoRectangle
fit (const GstClFraming *self, const GstVideoInfo *picture,
    const GstClSizing *sizing)
{
  const gboolean keeps = self->policy == GST_CL_SIZING_KEEP_ASPECT_RATIO;
  GstVideoRectangle box = { 0, 0,
    choose_side (self->box.w, picture->width, sizing),
    choose_side (self->box.h, picture->height, sizing) },
                    fitted = { 0 };
  gint n, d;

  /* The shape that it is to have, in the canvas's pixels. */
  if (box.w == 0 || box.h == 0 ||
      !gst_video_calculate_display_ratio ((guint *) &n, (guint *) &d,
          keeps ? picture->width : box.w, keeps ? picture->height : box.h,
          picture->par_n, picture->par_d, sizing->par_n, sizing->par_d))
    return fitted;
  if ((gint64) box.w * d == (gint64) box.h * n)
    return box;

  if (keeps) {
    const GstVideoRectangle shape = { 0, 0, box.w, scale_side (box.w, d, n) };

    if (shape.h > 0)
      gst_video_center_rect (&shape, &box, &fitted, TRUE);
    return fitted;
  }
  if (box.h % n != 0 && box.w % d == 0)
    box.h = scale_side (box.w, d, n);
  else
    box.w = scale_side (box.h, n, d);
  return box;
}

GstVideoRectangle
gst_cl_framing_place (const GstClFraming *self, const GstVideoInfo *picture,
    const GstClSizing *sizing)
{
  GstVideoRectangle area = fit (self, picture, sizing);

  area.x += CLAMP (self->box.x, -FAR, FAR);
  area.y += CLAMP (self->box.y, -FAR, FAR);
  return area;
}

GstVideoRectangle
gst_cl_framing_measure (const GstClFraming *self, const GstVideoInfo *picture,
    const GstClSizing *sizing)
{
  const GstVideoRectangle area = fit (self, picture, sizing);

  if (area.w == 0 || area.h == 0)
    return (GstVideoRectangle){ 0 };
  return (GstVideoRectangle){ .w = area.w +
        MAX (MIN (self->box.x, FAR) + 2 * area.x, 0),
    .h = area.h + MAX (MIN (self->box.y, FAR) + 2 * area.y, 0) };
}
