/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clmixer
 * @title: clmixer
 *
 * Runs an OpenCL C kernel over the frames of several streams, which it matches
 * by time as compositor does. It has the properties of clfilter. sink_0 is the
 * kernel's input, and sets the output's size and rate.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! clmixer name=mix kernel=blend ! \
 *     videoconvert ! autovideosink videotestsrc pattern=ball ! mix.
 * ]|
 */

#include "gstclmixer.h"

#include "user/gstclframeargs.h"
#include "user/gstcluserkernel.h"

struct _GstClMixer
{
  GstClBaseMixer parent;
};

G_DEFINE_TYPE (GstClMixer, gst_cl_mixer, GST_TYPE_CL_BASE_MIXER)
GST_ELEMENT_REGISTER_DEFINE (
    clmixer, "clmixer", GST_RANK_NONE, GST_TYPE_CL_MIXER);

static void
gst_cl_mixer_init (GstClMixer *self)
{
  gst_cl_user_kernel_attach (GST_ELEMENT (self), TRUE);
}

static void
gst_cl_mixer_class_init (GstClMixerClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  klass->parent_class.hooks = gst_cl_user_kernel_install (element_class);
  klass->parent_class.get_own_child = gst_cl_user_kernel_get_child;
  klass->parent_class.max_pads = 1 + GST_CL_MAX_OTHERS;

  gst_cl_add_kernel_templates (
      element_class, GST_CL_KERNEL_FORMATS, GST_TYPE_CL_MIXER_PAD);
  gst_element_class_set_static_metadata (element_class, "OpenCL video mixer",
      "Filter/Editor/Video/Compositor/Hardware",
      "Runs an OpenCL C kernel over the frames of several streams on all "
      "OpenCL devices",
      "The gst-opencl project");
}
