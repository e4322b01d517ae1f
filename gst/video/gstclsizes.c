/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsizes.h"

#include <math.h>

#define PAR "pixel-aspect-ratio"

/* What the thinnest picture with square pixels needs. */
#define MAX_COVER (1 << 28)

static gint
to_side (gdouble pixels)
{
  return (gint) lround (CLAMP (pixels, 1, G_MAXINT));
}

static gint
get_nearest (const GstStructure *fields, const gchar *name, gint wanted)
{
  g_autoptr (GstStructure) copy = gst_structure_copy (fields);

  gst_structure_fixate_field_nearest_int (copy, name, wanted);
  gst_structure_get_int (copy, name, &wanted);
  return wanted;
}

/* As near as can be to the one that keeps the shape at that size. */
static gdouble
fixate_par (
    const GstVideoInfo *in, GstStructure *fields, gint width, gint height)
{
  gint n, d;

  if (!gst_util_fraction_multiply (
          in->width * height, in->height * width, in->par_n, in->par_d, &n, &d))
    gst_util_double_to_fraction ((gdouble) in->width * height * in->par_n /
            in->height / width / in->par_d,
        &n, &d);

  if (gst_structure_has_field (fields, PAR))
    gst_structure_fixate_field_nearest_fraction (fields, PAR, n, d);
  else if (n != d || in->par_n != in->par_d)
    gst_structure_set (fields, PAR, GST_TYPE_FRACTION, n, d, NULL);
  gst_structure_get_fraction (fields, PAR, &n, &d);
  return (gdouble) n / d;
}

GstVideoRectangle
gst_cl_size_fixate (const GstVideoInfo *in, GstStructure *fields)
{
  GstVideoRectangle size = { .w = get_nearest (fields, "width", in->width),
    .h = get_nearest (fields, "height", in->height) };
  const gdouble shape = (gdouble) in->width * in->par_n / in->height /
      in->par_d / fixate_par (in, fields, size.w, size.h);
  const gint width = to_side (size.h * shape),
             height = to_side (size.w / shape);
  const gint near_width = get_nearest (fields, "width", width),
             near_height = get_nearest (fields, "height", height);

  if (near_width != width &&
      (near_height == height ||
          gst_structure_has_field_typed (fields, "width", G_TYPE_INT)))
    size.h = near_height;
  else
    size.w = near_width;

  gst_structure_set (
      fields, "width", G_TYPE_INT, size.w, "height", G_TYPE_INT, size.h, NULL);
  return size;
}

/* The width of @in over its height, in the pixels of @out. */
static gdouble
get_shape (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return (gdouble) in->width * in->par_n * out->par_d / in->height / in->par_d /
      out->par_n;
}

GstVideoRectangle
gst_cl_size_cover (const GstVideoInfo *in, const GstVideoInfo *out)
{
  const gdouble shape = get_shape (in, out);
  const gint width =
                 CLAMP (to_side (out->height * shape), out->width, MAX_COVER),
             height = width > out->width
      ? out->height
      : CLAMP (to_side (out->width / shape), out->height, MAX_COVER);

  return (GstVideoRectangle){ (out->width - width) / 2,
    (out->height - height) / 2, width, height };
}

GstVideoRectangle
gst_cl_size_fit (const GstVideoInfo *in, const GstVideoInfo *out)
{
  const gdouble shape = get_shape (in, out);
  gint width = MIN (to_side (out->height * shape), out->width),
       height = MIN (to_side (out->width / shape), out->height);

  /* Either side may be the one that was rounded. */
  if (width == out->width && to_side (out->height * shape) == width)
    height = out->height;
  if (height == out->height && to_side (out->width / shape) == height)
    width = out->width;

  /* The picture starts with a chroma sample, and with the top field. */
  const gint across = 1 << out->finfo->w_sub[1],
             down = (GST_VIDEO_INFO_IS_INTERLACED (out) ? 2 : 1)
      << out->finfo->h_sub[1];
  return (
      GstVideoRectangle){ GST_ROUND_DOWN_N ((out->width - width) / 2, across),
    GST_ROUND_DOWN_N ((out->height - height) / 2, down), width, height };
}
