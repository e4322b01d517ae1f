/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A .cube file, and the tables that are made of it. */

#include "convert/gstclcurves.h"
#include "fuzz.h"

void
fuzz (GString *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClConvertSettings) settings = gst_cl_convert_settings_new ();
  GstClVideo video = { 0 };

  settings->color.lut = gst_cl_cube_parse (text, "fuzz.cube", &error);
  g_assert (!settings->color.lut != !error);
  if (error)
    return;

  gst_video_info_set_format (&video.info, GST_VIDEO_FORMAT_RGB, 1, 1);
  g_bytes_unref (gst_cl_curves_new (&(GstClConversion){
      &video, &video.info, &video.info, .settings = settings }));
}
