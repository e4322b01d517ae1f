/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldiscovery.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <string.h>

#include "os/gstcldebug.h"
#include "os/gstclsignals.h"
#include "os/gstclsystem.h"
#include "policy/gstclroutes.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("cldiscovery", "OpenCL device discovery");

#define MAX_PLATFORMS 32
#define MAX_SCANS 3

/* ROCm gives a PCI address in this way only. Few headers have it. */
#define TOPOLOGY_AMD 0x4037
#define TOPOLOGY_PCIE 1

typedef struct
{
  cl_uint type;
  cl_uchar unused[17], bus, device, function;
} Topology;

/* PoCL starts a thread for each core, and aborts if it cannot. To ask for all
 * of them would shut out a machine with many cores, a tight limit and no PoCL.
 */
#define MAX_SPARE_THREADS 8
#define INSTALL_HINT \
  "Install your GPU vendor's OpenCL driver, or PoCL to run on the CPU " \
  "(the package pocl-opencl-icd on Debian and Ubuntu, pocl elsewhere)"

typedef struct
{
  GstClActivity *activity;
  GPtrArray *devices;
  GString *empty; /* platforms with no device */
  GString *faults; /* calls that failed */
  gboolean incomplete; /* a device could not be queried */
} Scan;

static void
device_info_free (gpointer data)
{
  GstClDeviceInfo *info = data;

  g_free (info->name);
  g_free (info->platform);
  g_free (info->version);
  g_free (info->driver);
  g_free (info->uuid);
  g_free (info->bus);
  g_free (info->problem);
  g_free (info);
}

static void
append_item (GString *list, const gchar *item)
{
  g_string_append_printf (list, "%s%s", list->len ? "; " : "", item);
}

static gchar *
query_text (GstClActivity *activity, cl_device_id id, cl_device_info what,
    GError **error)
{
  size_t size = 0;

  if (!GST_CL_CALL (activity, error, clGetDeviceInfo, id, what, 0, NULL, &size))
    return NULL;

  g_autofree gchar *text = g_malloc0 (size + 1);
  if (!GST_CL_CALL (
          activity, error, clGetDeviceInfo, id, what, size, text, NULL))
    return NULL;
  return g_strstrip (g_utf8_make_valid (text, -1));
}

#define QUERY(what, value, error) \
  GST_CL_CALL (activity, error, clGetDeviceInfo, info->device_id, what, \
      sizeof (value), &(value), NULL)

static void
query_identity (
    GstClActivity *activity, GstClDeviceInfo *info, const gchar *extensions)
{
  static const guint8 no_uuid[CL_UUID_SIZE_KHR];
  guint8 uuid[CL_UUID_SIZE_KHR];
  cl_device_pci_bus_info_khr bus;
  Topology topology;

  if (strstr (extensions, "cl_khr_device_uuid") &&
      QUERY (CL_DEVICE_UUID_KHR, uuid, NULL) &&
      memcmp (uuid, no_uuid, sizeof uuid) != 0)
    info->uuid = gst_cl_format_uuid (uuid);

  if (strstr (extensions, "cl_khr_pci_bus_info") &&
      QUERY (CL_DEVICE_PCI_BUS_INFO_KHR, bus, NULL))
    info->bus = g_strdup_printf ("%04x:%02x:%02x.%x", bus.pci_domain,
        bus.pci_bus, bus.pci_device, bus.pci_function);
  else if (strstr (extensions, "cl_amd_device_attribute_query") &&
      QUERY (TOPOLOGY_AMD, topology, NULL) && topology.type == TOPOLOGY_PCIE)
    info->bus = g_strdup_printf (
        "0000:%02x:%02x.%x", topology.bus, topology.device, topology.function);
}

/* Returns the problem, if there is one. */
static gchar *
check_version (const gchar *version)
{
  if (!g_str_has_prefix (version, "OpenCL 1.0") &&
      !g_str_has_prefix (version, "OpenCL 1.1"))
    return NULL;

  return g_strdup_printf ("its driver has %s, and 1.2 is needed. %s", version,
      strstr (version, "Mesa")
          ? "That is Mesa's Clover. Use rusticl from the package "
            "mesa-opencl-icd, 23.1 or later, with RUSTICL_ENABLE=radeonsi for "
            "an AMD GPU, or install rocm-opencl-icd; or pocl-opencl-icd to run "
            "on the CPU"
          : "Install a newer driver from the device's vendor, or the package "
            "pocl-opencl-icd to run on the CPU");
}

static gboolean
query_device (GstClActivity *activity, GstClDeviceInfo *info, GError **error)
{
  g_autofree gchar *extensions = NULL;
  cl_uint vendor;
  cl_device_type type;
  cl_bool unified, images;
  size_t item_sizes[16];

  if (!(info->name =
              query_text (activity, info->device_id, CL_DEVICE_NAME, error)) ||
      !(info->driver = query_text (
            activity, info->device_id, CL_DRIVER_VERSION, error)) ||
      !QUERY (CL_DEVICE_VENDOR_ID, vendor, error) ||
      !(info->version = query_text (
            activity, info->device_id, CL_DEVICE_VERSION, error)) ||
      !(extensions = query_text (
            activity, info->device_id, CL_DEVICE_EXTENSIONS, error)) ||
      !QUERY (CL_DEVICE_TYPE, type, error) ||
      !QUERY (CL_DEVICE_HOST_UNIFIED_MEMORY, unified, error) ||
      !QUERY (CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units, error) ||
      !QUERY (CL_DEVICE_GLOBAL_MEM_SIZE, info->memory, error) ||
      !QUERY (CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_buffer, error) ||
      !QUERY (CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, info->max_constant, error) ||
      !QUERY (CL_DEVICE_LOCAL_MEM_SIZE, info->max_local, error) ||
      !QUERY (CL_DEVICE_IMAGE_SUPPORT, images, error) ||
      (images &&
          (!QUERY (CL_DEVICE_IMAGE2D_MAX_WIDTH, info->max_image[0], error) ||
              !QUERY (
                  CL_DEVICE_IMAGE2D_MAX_HEIGHT, info->max_image[1], error))) ||
      !QUERY (CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes, error))
    return FALSE;

  if (type & CL_DEVICE_TYPE_GPU)
    info->type = GST_CL_DEVICE_GPU;
  else if (type & CL_DEVICE_TYPE_CPU)
    info->type = GST_CL_DEVICE_CPU;
  else
    info->type = GST_CL_DEVICE_ACCELERATOR;

  /* PoCL-Remote repeats what the server's device says of its own host. */
  info->shares_memory = unified && !strstr (info->version, "remote");
  gst_cl_routes_init (info, vendor);
  info->problem = check_version (info->version);
  info->imports =
      strstr (extensions, "cl_khr_external_memory_opaque_fd") != NULL;
  info->takes_turns = strstr (info->version, "Oclgrind") != NULL;
  info->max_group_width = item_sizes[0];
  query_identity (activity, info, extensions);
  return TRUE;
}

static gboolean
is_same_device (gconstpointer first, gconstpointer second)
{
  const GstClDeviceInfo *a = first, *b = second;

  if (a->device_id == b->device_id)
    return TRUE;
  /* A driver that is of no use must not hide one that is. */
  if (a->problem)
    return FALSE;
  /* One platform lists no device twice, but may give its partitions or its
   * like CPU devices one address or UUID. */
  if (a->platform_id == b->platform_id)
    return FALSE;
  return (a->uuid && g_strcmp0 (a->uuid, b->uuid) == 0) ||
      (a->bus && g_strcmp0 (a->bus, b->bus) == 0);
}

static void
add_device (Scan *scan, cl_platform_id platform, const gchar *platform_name,
    cl_device_id id)
{
  GstClDeviceInfo *info = g_new0 (GstClDeviceInfo, 1);
  g_autoptr (GError) error = NULL;

  info->index = scan->devices->len;
  info->platform = g_strdup (platform_name);
  info->platform_id = platform;
  info->device_id = id;

  /* A device that cannot be queried keeps its place, so that the indices of
   * the others do not move. */
  if (!query_device (scan->activity, info, &error)) {
    scan->incomplete = TRUE;
    info->problem = g_strdup (error->message);
    if (!info->name)
      info->name = g_strdup ("unnamed");
  }

  if (scan->devices->len == GST_CL_MAX_DEVICES ||
      g_ptr_array_find_with_equal_func (
          scan->devices, info, is_same_device, NULL)) {
    GST_INFO ("leaving out %s of %s", info->name, platform_name);
    device_info_free (info);
    return;
  }

  GST_INFO ("device %u: %s (%s), %s memory, route %s", info->index, info->name,
      platform_name, info->shares_memory ? "shared" : "own",
      gst_cl_route_name (info->route));
  g_ptr_array_add (scan->devices, info);
}

static void
scan_platform (Scan *scan, cl_platform_id platform)
{
  GstClActivity *activity = scan->activity;
  cl_device_id ids[GST_CL_MAX_DEVICES];
  gchar raw_name[256] = "";
  g_autoptr (GError) error = NULL;
  cl_uint count = 0;
  cl_int code = CL_SUCCESS;

  if (GST_CL_CALL (activity, &error, clGetPlatformInfo, platform,
          CL_PLATFORM_NAME, sizeof raw_name - 1, raw_name, NULL)) {
    activity->call = "clGetDeviceIDs";
    code = clGetDeviceIDs (
        platform, CL_DEVICE_TYPE_ALL, G_N_ELEMENTS (ids), ids, &count);
  }

  g_autofree gchar *name = g_utf8_make_valid (raw_name, -1);
  if (code == CL_DEVICE_NOT_FOUND) {
    append_item (scan->empty, name);
  } else if (error || !gst_cl_activity_check (activity, code, &error)) {
    g_prefix_error (&error, "platform \"%s\", ", name);
    append_item (scan->faults, error->message);
  } else {
    for (guint i = 0; i < MIN (count, G_N_ELEMENTS (ids)); i++)
      add_device (scan, platform, name, ids[i]);
  }
}

/* Returns TRUE if no call failed. */
static gboolean
scan_all (Scan *scan)
{
  cl_platform_id platforms[MAX_PLATFORMS];
  g_autoptr (GError) error = NULL;
  cl_uint count = 0;

  g_ptr_array_set_size (scan->devices, 0);
  g_string_truncate (scan->empty, 0);
  g_string_truncate (scan->faults, 0);
  scan->incomplete = FALSE;

  scan->activity->call = "clGetPlatformIDs";
  cl_int code = clGetPlatformIDs (MAX_PLATFORMS, platforms, &count);
  if (code == CL_PLATFORM_NOT_FOUND_KHR)
    return TRUE;
  if (!gst_cl_activity_check (scan->activity, code, &error)) {
    append_item (scan->faults, error->message);
    return FALSE;
  }

  for (guint i = 0; i < MIN (count, MAX_PLATFORMS); i++)
    scan_platform (scan, platforms[i]);

  return !scan->incomplete && scan->faults->len == 0;
}

GPtrArray *
gst_cl_discover (GstClActivity *activity, gchar **warning, GError **error)
{
  g_autoptr (GPtrArray) devices =
      g_ptr_array_new_with_free_func (device_info_free);
  g_autoptr (GString) empty = g_string_new (NULL);
  g_autoptr (GString) faults = g_string_new (NULL);
  Scan scan = { activity, devices, empty, faults };

  gst_cl_activity_enter (activity, GST_CL_STAGE_DISCOVERY);
  if (!gst_cl_check_spare_threads (
          MIN (g_get_num_processors (), MAX_SPARE_THREADS) + 2, error))
    return NULL;

  gst_cl_signals_guard_begin ();
  /* Applications often install their handlers right after a state change.
   * Loading a driver can hold them up until just before it installs its own,
   * too close for the guard to tell the two apart. So they go first. */
  g_usleep (10 * G_TIME_SPAN_MILLISECOND);

  /* The list stands for the life of the process: a passing fault must not
   * cost a device. */
  for (guint i = 1; !scan_all (&scan) && i < MAX_SCANS; i++)
    g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  gst_cl_signals_guard_end ();

  if (devices->len > 0) {
    if (faults->len)
      *warning =
          g_strdup_printf ("An OpenCL platform is left out: %s", faults->str);
    return g_steal_pointer (&devices);
  }

  if (faults->len)
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL device could be listed: %s", faults->str);
  else if (empty->len)
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL platform has a device (%s). " INSTALL_HINT ". PoCL lists no "
        "device if it cannot create its cache folder: set POCL_CACHE_DIR to a "
        "writable one. Rusticl needs RUSTICL_ENABLE",
        empty->str);
  else
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL platform is installed. " INSTALL_HINT);
  return NULL;
}
