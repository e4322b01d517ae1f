/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a video-direction does to a picture. Plain values. */

#pragma once

#include <gst/video/video.h>

/* The picture is first transposed, and then mirrored. */
typedef struct
{
  gboolean transposes, mirrors_x, mirrors_y;
} GstClDirection;

/* Nothing for "auto" and "custom". */
static inline GstClDirection
gst_cl_direction_get (GstVideoOrientationMethod method)
{
  static const GstClDirection all[GST_VIDEO_ORIENTATION_CUSTOM + 1] = {
    [GST_VIDEO_ORIENTATION_90R] = { TRUE, TRUE, FALSE },
    [GST_VIDEO_ORIENTATION_180] = { FALSE, TRUE, TRUE },
    [GST_VIDEO_ORIENTATION_90L] = { TRUE, FALSE, TRUE },
    [GST_VIDEO_ORIENTATION_HORIZ] = { FALSE, TRUE, FALSE },
    [GST_VIDEO_ORIENTATION_VERT] = { FALSE, FALSE, TRUE },
    [GST_VIDEO_ORIENTATION_UL_LR] = { TRUE, FALSE, FALSE },
    [GST_VIDEO_ORIENTATION_UR_LL] = { TRUE, TRUE, TRUE },
  };

  return all[method];
}

static inline gboolean
gst_cl_direction_turns (GstClDirection self)
{
  return self.transposes || self.mirrors_x || self.mirrors_y;
}

static inline GstVideoRectangle
gst_cl_direction_transpose (GstClDirection self, GstVideoRectangle area)
{
  return self.transposes ? (GstVideoRectangle){ area.y, area.x, area.h, area.w }
                         : area;
}
