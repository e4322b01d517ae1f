/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "converters.h"

#include <libswscale/swscale.h>
#include <libyuv.h>

#define IN1 from, in->stride[0]
#define IN2 IN1, from + in->offset[1], in->stride[1]
#define IN3 IN2, from + in->offset[2], in->stride[2]
#define OUT1 to, out->stride[0]
#define OUT2 OUT1, to + out->offset[1], out->stride[1]
#define OUT3 OUT2, to + out->offset[2], out->stride[2]
#define SIZE in->width, in->height
#define TO_SIZE out->width, out->height, kFilterBox
#define PAIR(a, b) (GST_VIDEO_FORMAT_##a << 8 | GST_VIDEO_FORMAT_##b)

static int
call_libyuv (const GstVideoInfo *in, const guint8 *from,
    const GstVideoInfo *out, guint8 *to)
{
  switch (GST_VIDEO_INFO_FORMAT (in) << 8 | GST_VIDEO_INFO_FORMAT (out)) {
    case PAIR (NV12, BGRx):
      return NV12ToARGB (IN2, OUT1, SIZE);
    case PAIR (I420, BGRx):
      return I420ToARGB (IN3, OUT1, SIZE);
    case PAIR (YUY2, BGRx):
      return YUY2ToARGB (IN1, OUT1, SIZE);
    case PAIR (UYVY, BGRx):
      return UYVYToARGB (IN1, OUT1, SIZE);
    case PAIR (P010_10LE, BGRx):
      return P010ToARGBMatrix ((const guint16 *) from, in->stride[0] / 2,
          (const guint16 *) (from + in->offset[1]), in->stride[1] / 2, OUT1,
          &kYuvH709Constants, SIZE);
    case PAIR (NV12, RGB):
      return NV12ToRAW (IN2, OUT1, SIZE);
    case PAIR (RGB, I420):
      return RAWToI420 (IN1, OUT3, SIZE);
    case PAIR (BGRx, NV12):
      return ARGBToNV12 (IN1, OUT2, SIZE);
    case PAIR (BGRx, I420):
      return ARGBToI420 (IN1, OUT3, SIZE);
    case PAIR (BGRx, YUY2):
      return ARGBToYUY2 (IN1, OUT1, SIZE);
    case PAIR (BGRx, UYVY):
      return ARGBToUYVY (IN1, OUT1, SIZE);
    case PAIR (NV12, I420):
      return NV12ToI420 (IN2, OUT3, SIZE);
    case PAIR (I420, NV12):
      return I420ToNV12 (IN3, OUT2, SIZE);
    case PAIR (YUY2, NV12):
      return YUY2ToNV12 (IN1, OUT2, SIZE);
    case PAIR (UYVY, I420):
      return UYVYToI420 (IN1, OUT3, SIZE);
    case PAIR (I420, YUY2):
      return I420ToYUY2 (IN3, OUT1, SIZE);
    case PAIR (NV12, NV12):
      return NV12Scale (IN2, SIZE, OUT2, TO_SIZE);
    case PAIR (I420, I420):
      return I420Scale (IN3, SIZE, OUT3, TO_SIZE);
    case PAIR (BGRx, BGRx):
      return ARGBScale (IN1, SIZE, OUT1, TO_SIZE);
    default:
      return -1;
  }
}

void
convert_with_libyuv (const GstVideoInfo *in, const guint8 *from,
    const GstVideoInfo *out, guint8 *to)
{
  if (call_libyuv (in, from, out, to) != 0)
    g_error ("libyuv does not convert this pair");
}

static enum AVPixelFormat
get_pixel_format (const GstVideoInfo *info)
{
  switch (GST_VIDEO_INFO_FORMAT (info)) {
    case GST_VIDEO_FORMAT_NV12:
      return AV_PIX_FMT_NV12;
    case GST_VIDEO_FORMAT_I420:
      return AV_PIX_FMT_YUV420P;
    case GST_VIDEO_FORMAT_YUY2:
      return AV_PIX_FMT_YUYV422;
    case GST_VIDEO_FORMAT_UYVY:
      return AV_PIX_FMT_UYVY422;
    case GST_VIDEO_FORMAT_P010_10LE:
      return AV_PIX_FMT_P010LE;
    case GST_VIDEO_FORMAT_RGB:
      return AV_PIX_FMT_RGB24;
    case GST_VIDEO_FORMAT_BGRx:
      return AV_PIX_FMT_BGR0;
    default:
      g_error ("%s is not among libswscale's formats here",
          GST_VIDEO_INFO_NAME (info));
  }
}

void
convert_with_swscale (gpointer *context, const GstVideoInfo *in,
    const guint8 *from, const GstVideoInfo *out, guint8 *to)
{
  const guint8 *sources[GST_VIDEO_MAX_PLANES];
  guint8 *targets[GST_VIDEO_MAX_PLANES];

  for (guint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
    sources[i] = from + in->offset[i];
    targets[i] = to + out->offset[i];
  }
  if (!*context)
    *context = sws_getContext (SIZE, get_pixel_format (in), out->width,
        out->height, get_pixel_format (out), SWS_BILINEAR, NULL, NULL, NULL);
  if (!*context ||
      sws_scale (*context, sources, in->stride, 0, in->height, targets,
          out->stride) != out->height)
    g_error ("libswscale does not convert this pair");
}
