/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds edges in four kernels, with floats between them. Run it with
 * kernel=gray,smooth,slope,thin buffers="b,luma=4,soft=4,gradient=8" and a
 * `level`. */

/* The border's pixels repeat outwards. */
#define AT(dx, dy) \
  (clamp (y + (dy), 0, height - 1) * width + clamp (x + (dx), 0, width - 1))

kernel void
gray (global const uchar *src, int src_stride, int width, global float *luma)
{
  int x = get_global_id (0), y = get_global_id (1);

  luma[y * width + x] =
      (float) gst_luma (gst_read (src, src_stride, x, y)) / GST_MAX;
}

kernel void
smooth (global const float *luma, global float *soft, int width, int height)
{
  int x = get_global_id (0), y = get_global_id (1);
  float sum = 0;

  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += luma[AT (dx, dy)] * (dx ? 1 : 2) * (dy ? 1 : 2);
  soft[y * width + x] = sum / 16;
}

kernel void
slope (global const float *soft, global float2 *gradient, int width, int height)
{
  int x = get_global_id (0), y = get_global_id (1);

  gradient[y * width + x] = (float2) (soft[AT (1, 0)] - soft[AT (-1, 0)],
      soft[AT (0, 1)] - soft[AT (0, -1)]);
}

/* White where the slope is above `level`, and steepest across the edge. */
kernel void
thin (global const float2 *gradient, global uchar *dst, int dst_stride,
    int width, int height, float level)
{
  int x = get_global_id (0), y = get_global_id (1);
  float2 here = gradient[y * width + x];
  int dx = fabs (here.x) >= fabs (here.y), dy = !dx;
  float most =
      fmax (length (gradient[AT (dx, dy)]), length (gradient[AT (-dx, -dy)]));
  uint value = length (here) > level && length (here) >= most ? GST_MAX : 0;

  gst_write (dst, dst_stride, x, y, (uint4) (value, value, value, GST_MAX));
}
