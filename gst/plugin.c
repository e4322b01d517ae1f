/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * plugin-opencl:
 *
 * Spreads video frames over the OpenCL devices of a machine, and hands them on
 * in order. Loading or inspecting the plugin calls no driver.
 */

#include "elements/gstclcompositor.h"
#include "elements/gstclconvert.h"
#include "elements/gstcldeviceprovider.h"
#include "elements/gstclfilter.h"
#include "elements/gstclgrayscale.h"
#include "elements/gstclmixer.h"
#include "elements/gstcltensor.h"

static gboolean
plugin_init (GstPlugin *plugin)
{
  return GST_ELEMENT_REGISTER (clgrayscale, plugin) &&
      GST_ELEMENT_REGISTER (clconvert, plugin) &&
      GST_ELEMENT_REGISTER (clfilter, plugin) &&
      GST_ELEMENT_REGISTER (clmixer, plugin) &&
      GST_ELEMENT_REGISTER (clcompositor, plugin) &&
      GST_ELEMENT_REGISTER (cltensor, plugin) &&
      GST_DEVICE_PROVIDER_REGISTER (cldeviceprovider, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl,
    "Video filters that run on all OpenCL devices", plugin_init, VERSION,
    "LGPL", PACKAGE, "Unknown package origin")
