/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:provider-cldeviceprovider
 * @title: cldeviceprovider
 *
 * Lists the OpenCL devices, with the indices that the "devices" property
 * takes. Each creates a clgrayscale that is bound to it.
 *
 * ## Example command
 * |[
 * gst-device-monitor-1.0 Compute/OpenCL
 * ]|
 */

#include "gstcldeviceprovider.h"

#include "gstclgrayscale.h"
#include "engine/gstclengine.h"
#include "os/gstcldebug.h"
#include "mixer/gstclbasemixer.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("cldeviceprovider", "OpenCL device provider");

#define DEVICE_CLASS "Compute/OpenCL"
#define PROBE_TIMEOUT (10 * GST_SECOND)

struct _GstClComputeDevice
{
  GstDevice parent;
  guint index;
};

struct _GstClDeviceProvider
{
  GstDeviceProvider parent;
};

G_DEFINE_TYPE (GstClComputeDevice, gst_cl_compute_device, GST_TYPE_DEVICE)
G_DEFINE_TYPE (
    GstClDeviceProvider, gst_cl_device_provider, GST_TYPE_DEVICE_PROVIDER)
GST_DEVICE_PROVIDER_REGISTER_DEFINE (cldeviceprovider, "cldeviceprovider",
    GST_RANK_MARGINAL, GST_TYPE_CL_DEVICE_PROVIDER);

static gboolean
gst_cl_compute_device_reconfigure_element (
    GstDevice *device, GstElement *element)
{
  if (!(GST_IS_CL_BASE_FILTER (element) || GST_IS_CL_BASE_MIXER (element)) ||
      GST_STATE (element) > GST_STATE_READY)
    return FALSE;

  g_autofree gchar *index =
      g_strdup_printf ("%u", GST_CL_COMPUTE_DEVICE (device)->index);
  g_object_set (element, "devices", index, NULL);
  return TRUE;
}

static GstElement *
gst_cl_compute_device_create_element (GstDevice *device, const gchar *name)
{
  GstElement *element = gst_element_factory_make ("clgrayscale", name);

  if (element)
    gst_cl_compute_device_reconfigure_element (device, element);
  return element;
}

static void
gst_cl_compute_device_init (GstClComputeDevice *self)
{
}

static void
gst_cl_compute_device_class_init (GstClComputeDeviceClass *klass)
{
  GST_DEVICE_CLASS (klass)->create_element =
      gst_cl_compute_device_create_element;
  GST_DEVICE_CLASS (klass)->reconfigure_element =
      gst_cl_compute_device_reconfigure_element;
}

static GstDevice *
create_device (const GstClDeviceInfo *info, GstCaps *caps)
{
  g_autoptr (GstStructure) properties = gst_structure_new ("opencl-device",
      "index", G_TYPE_UINT, info->index, "name", G_TYPE_STRING, info->name,
      "platform", G_TYPE_STRING, info->platform, "type", G_TYPE_STRING,
      gst_cl_device_type_name (info->type), "uuid", G_TYPE_STRING,
      info->uuid ? info->uuid : "", "memory", G_TYPE_UINT64, info->memory,
      "version", G_TYPE_STRING, info->version ? info->version : "", "driver",
      G_TYPE_STRING, info->driver ? info->driver : "", "route", G_TYPE_STRING,
      gst_cl_route_name (info->route), NULL);
  GstClComputeDevice *device = g_object_new (GST_TYPE_CL_COMPUTE_DEVICE,
      "display-name", info->name, "device-class", DEVICE_CLASS, "caps", caps,
      "properties", properties, NULL);

  device->index = info->index;
  return GST_DEVICE (device);
}

static GList *
gst_cl_device_provider_probe (GstDeviceProvider *provider)
{
  g_autoptr (GError) error = NULL;
  const GPtrArray *infos = gst_cl_engine_list_devices (PROBE_TIMEOUT, &error);
  GList *devices = NULL;

  if (!infos) {
    GST_WARNING_OBJECT (provider, "%s", error->message);
    return NULL;
  }

  GstElementClass *element_class = g_type_class_ref (GST_TYPE_CL_GRAYSCALE);
  g_autoptr (GstCaps) caps = gst_pad_template_get_caps (
      gst_element_class_get_pad_template (element_class, "sink"));
  g_type_class_unref (element_class);

  for (guint i = 0; i < infos->len; i++)
    devices = g_list_append (devices, create_device (infos->pdata[i], caps));
  return devices;
}

static void
gst_cl_device_provider_init (GstClDeviceProvider *self)
{
}

static void
gst_cl_device_provider_class_init (GstClDeviceProviderClass *klass)
{
  GstDeviceProviderClass *provider_class = GST_DEVICE_PROVIDER_CLASS (klass);

  provider_class->probe = gst_cl_device_provider_probe;
  gst_device_provider_class_set_static_metadata (provider_class,
      "OpenCL device provider", DEVICE_CLASS, "Lists the OpenCL devices",
      "The gst-opencl project");
}
