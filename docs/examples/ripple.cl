/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* In the convention of FFmpeg's program_opencl. */
kernel void
ripple (write_only image2d_t dst, unsigned int index, read_only image2d_t src)
{
  const sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  int2 at = (int2) (get_global_id (0), get_global_id (1));
  float phase = 30.0f * at.y / get_image_height (dst) + 0.2f * index;
  int shift = 0.02f * get_image_width (src) * sin (phase);
  int2 from = at * get_image_dim (src) / get_image_dim (dst);

  write_imagef (dst, at, read_imagef (src, sampler, from + (int2) (shift, 0)));
}
