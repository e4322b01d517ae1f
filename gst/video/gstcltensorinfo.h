/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A network's input: its caps, which are NNStreamer's, and its meta. Plain
 * values. */

#pragma once

#include "gstclmetas.h"

#define GST_CL_TENSOR_CAPS \
  "other/tensors, format = (string) static, num_tensors = (int) 1, " \
  "framerate = " GST_VIDEO_FPS_RANGE

/* In each of these, 0 leaves the choice open. */
typedef enum
{
  GST_CL_TENSOR_NCHW = 1,
  GST_CL_TENSOR_NHWC,
} GstClTensorLayout;

typedef enum
{
  GST_CL_TENSOR_FLOAT32 = 1,
  GST_CL_TENSOR_FLOAT16,
  GST_CL_TENSOR_UINT8,
} GstClTensorType;

typedef enum
{
  GST_CL_TENSOR_RGB = 1,
  GST_CL_TENSOR_BGR,
  GST_CL_TENSOR_GRAY,
} GstClTensorChannels;

extern const GEnumValue gst_cl_tensor_layouts[], gst_cl_tensor_types[],
    gst_cl_tensor_channels[];

typedef struct
{
  gint width, height; /* 0 is open too */
  GstClTensorLayout layout;
  GstClTensorType type;
  GstClTensorChannels channels;

  /* Of each channel, in the tensor's order. */
  gdouble mean[3], std[3];
} GstClTensorInfo;

static inline guint
gst_cl_tensor_info_count_channels (const GstClTensorInfo *self)
{
  return self->channels == GST_CL_TENSOR_GRAY ? 1 : 3;
}

/* In bytes. */
static inline guint
gst_cl_tensor_info_get_value_size (const GstClTensorInfo *self)
{
  return self->type == GST_CL_TENSOR_FLOAT32 ? 4
      : self->type == GST_CL_TENSOR_FLOAT16  ? 2
                                             : 1;
}

/* Fills in what @self leaves open: from the first of downstream's @offers that
 * agrees with it, and else from @in. Returns the fixed caps. The error names
 * the field and the property that disagree. */
GstCaps *gst_cl_tensor_info_negotiate (GstClTensorInfo *self,
    const GstVideoInfo *in, GstCaps *offers, GError **error);

void gst_cl_tensor_register_meta (void);
void gst_cl_tensor_add_meta (
    GstBuffer *buffer, const GstClPlacement *placement);
