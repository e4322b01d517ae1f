/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What discovery has found out about a device. */

#pragma once

#include <glib.h>

/* Sets of devices are the bits of a guint64. */
#define GST_CL_MAX_DEVICES 64
#define GST_CL_DEVICE_BIT(index) (G_GUINT64_CONSTANT (1) << (index))

typedef enum
{
  GST_CL_DEVICE_GPU,
  GST_CL_DEVICE_CPU,
  GST_CL_DEVICE_ACCELERATOR,
} GstClDeviceType;

/* The ways in which a plane gets to a device, or back. */
typedef enum
{
  GST_CL_ROUTE_WRITE, /* the driver copies it; every driver can */
  GST_CL_ROUTE_STAGE, /* it is copied to memory that the driver has mapped, and
                         goes from there */
  GST_CL_ROUTE_PIN, /* it is pinned where it lies, and goes from there */
  GST_CL_ROUTE_WRAP, /* the device works on it where it lies */
} GstClRoute;

/* Immutable once discovered, so any thread may read it. */
typedef struct
{
  guint index;
  GstClDeviceType type;
  gchar *name;
  gchar *platform;
  gchar *version, *driver; /* as the driver states them; NULL if it does not */
  gchar *uuid; /* NULL if the driver has none */
  gchar *bus; /* the PCI address, or NULL */
  gchar *problem; /* why the device cannot be used, or NULL */
  gboolean shares_memory;
  gboolean
      imports; /* it can work on memory that a file descriptor stands for */
  gboolean takes_turns; /* its driver serves one thread at a time */
  GstClRoute route; /* the best that it has */
  guint wrap_alignment; /* of the address and the size */
  guint compute_units;
  guint64 memory;
  guint64 max_buffer;
  guint64 max_constant;
  guint64 max_local;
  gsize max_group_width;
  gsize max_image[2]; /* 0 if it has no images */
  gpointer platform_id;
  gpointer device_id;
} GstClDeviceInfo;

const gchar *gst_cl_device_type_name (GstClDeviceType type);
const gchar *gst_cl_route_name (GstClRoute route);

#define GST_CL_UUID_SIZE 16

/* The caller frees it. */
gchar *gst_cl_format_uuid (const guint8 uuid[GST_CL_UUID_SIZE]);
