/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclgray.h"

#include "gstclaccessors.h"
#include "gstclcolor.h"
#include "gstclkernels.h"
#include "video/gstclcaps.h"

/* It reads these too, so that they give the same bytes with and without a
 * converter upstream. */
#define OTHER_INPUTS \
  "UYVY, YVYU, NV21, NV16, NV61, NV24, Y444, Y42B, Y41B, YUV9, YVU9"

static gboolean
is_one_of (const GstVideoInfo *info, const gchar *formats)
{
  g_auto (GStrv) names = g_strsplit (formats, ", ", -1);

  return g_strv_contains (
      (const gchar *const *) names, GST_VIDEO_INFO_NAME (info));
}

gboolean
gst_cl_gray_suits (const GstClVideo *in, const GstVideoInfo *out)
{
  if (in->bayer)
    return FALSE;
  if (is_one_of (out, GST_CL_GRAY_OUTPUTS))
    return is_one_of (&in->info,
        GST_CL_RGB_FORMATS ", " GST_CL_GRAY_INPUTS ", " OTHER_INPUTS);
  return in->info.finfo == out->finfo && is_one_of (out, GST_CL_RGB_FORMATS);
}

void
gst_cl_gray_update (GstClPasses *passes, const GstClConversion *conversion,
    GstClOwner *owner, GstBufferPool *pool)
{
  if (passes->task)
    return;

  const GstClLuma luma = gst_cl_color_get_luma (
      conversion->in, conversion->out, conversion->settings->gray_weights);
  const gint32 weights[4] = { luma.red, luma.green, luma.blue, luma.bias };
  g_autoptr (GString) text = g_string_new (NULL);

  gst_cl_accessors_define_pixels (text, conversion->in, conversion->out);
  g_string_append (text, GST_CL_KERNEL_GRAYSCALE);

  const GstClSource source = { .text = text->str,
    .origin = "the grayscale kernel",
    .shape = GST_CL_LAUNCH_OWN_ENTRIES };
  GstClTask *task = passes->task =
      gst_cl_task_new_between (conversion->in, conversion->out, pool);
  gst_cl_task_add_pass (task, owner, &source, GST_CL_OUTPUT)->trusted = TRUE;
  gst_cl_task_read (task, GST_CL_INPUT, GST_CL_PLANE_BIT (0));
  gst_cl_task_write (task, GST_CL_OUTPUT, GST_CL_PLANE_BIT (0));

  passes->args[0] = gst_cl_args_new_for_planes (1);
  passes->args[0]->args[4] = (GstClArg){ GST_CL_ARG_VALUE,
    .bytes = g_bytes_new (weights, sizeof weights), .costs_nothing = TRUE };
}
