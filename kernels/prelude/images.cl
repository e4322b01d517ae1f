/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Images hold normalised numbers. A kernel that was written for whole ones gets
 * the same samples through these, where it would otherwise read nonsense. */

#ifdef __IMAGE_SUPPORT__
#define GST_IMAGE_FUNCTION static inline __attribute__ ((overloadable))

/* Samples of 10 or 12 bits lie at the bottom of their words, and the grid of a
 * kernel with work groups may reach beyond the output. */
#if defined(GST_WHITE) || defined(GST_GUARD_WRITES)
#define GST_STRETCH ((GST_SRC_DEEP ? 65535.0f : 255.0f) / GST_MAX)

GST_IMAGE_FUNCTION float4
gst_stretch (float4 stored)
{
  return (float4) (stored.x * GST_STRETCH, stored.yzw);
}

GST_IMAGE_FUNCTION void
gst_write_imagef (write_only image2d_t image, int2 at, float4 value)
{
#ifdef GST_WHITE
  value.x = clamp (value.x, 0.0f, 1.0f) / GST_STRETCH;
#endif
  if (at.x >= 0 && at.y >= 0 && at.x < get_image_width (image) &&
      at.y < get_image_height (image))
    write_imagef (image, at, value);
}

GST_IMAGE_FUNCTION float4
gst_read_imagef (read_only image2d_t image, sampler_t sampler, int2 at)
{
  return gst_stretch (read_imagef (image, sampler, at));
}

GST_IMAGE_FUNCTION float4
gst_read_imagef (read_only image2d_t image, sampler_t sampler, float2 at)
{
  return gst_stretch (read_imagef (image, sampler, at));
}

GST_IMAGE_FUNCTION float4
gst_read_imagef (read_only image2d_t image, int2 at)
{
  return gst_stretch (read_imagef (image, at));
}

#undef read_imagef
#undef write_imagef
#define read_imagef gst_read_imagef
#define write_imagef gst_write_imagef
#endif

#ifdef GST_WHITE
#define GST_DST_MAX GST_WHITE
#else
#define GST_DST_MAX (GST_DST_DEEP ? 65535u : 255u)
#endif

#define GST_IMAGE_FUNCTIONS(read, write, type) \
  GST_IMAGE_FUNCTION type read ( \
      read_only image2d_t image, sampler_t sampler, int2 at) \
  { \
    return convert_##type##_rte ( \
        read_imagef (image, sampler, at) * (float) GST_MAX); \
  } \
  GST_IMAGE_FUNCTION type read ( \
      read_only image2d_t image, sampler_t sampler, float2 at) \
  { \
    return convert_##type##_rte ( \
        read_imagef (image, sampler, at) * (float) GST_MAX); \
  } \
  GST_IMAGE_FUNCTION type read (read_only image2d_t image, int2 at) \
  { \
    return convert_##type##_rte (read_imagef (image, at) * (float) GST_MAX); \
  } \
  GST_IMAGE_FUNCTION void write ( \
      write_only image2d_t image, int2 at, type value) \
  { \
    write_imagef (image, at, convert_float4 (value) / (float) GST_DST_MAX); \
  }

GST_IMAGE_FUNCTIONS (gst_read_imageui, gst_write_imageui, uint4)
GST_IMAGE_FUNCTIONS (gst_read_imagei, gst_write_imagei, int4)

#undef read_imageui
#undef write_imageui
#undef read_imagei
#undef write_imagei
#define read_imageui gst_read_imageui
#define write_imageui gst_write_imageui
#define read_imagei gst_read_imagei
#define write_imagei gst_write_imagei
#endif
