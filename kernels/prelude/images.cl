/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Images hold normalised numbers. A kernel that was written for whole ones gets
 * the same samples through these, where it would otherwise read nonsense. */

#ifdef __IMAGE_SUPPORT__
#define GST_IMAGE_FUNCTION static inline __attribute__ ((overloadable))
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
    write_imagef (image, at, \
        convert_float4 (value) / (GST_DST_DEEP ? 65535.0f : 255.0f)); \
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
