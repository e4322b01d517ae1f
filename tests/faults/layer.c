/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The functions that the loader calls in place of the driver's. */

#include <CL/cl_ext.h>
#include <string.h>

#include "imports.h"
#include "objects.h"
#include "profiles.h"

#ifndef CL_DEVICE_TOPOLOGY_AMD
#define CL_DEVICE_TOPOLOGY_AMD 0x4037
#endif

const cl_icd_dispatch *driver;

/* Returns from the function if the rules make it fail. */
#define ENTER(name, handle) \
  Fault fault = objects_enter (#name, handle, FALSE); \
  if (fault.kind == FAULT_ERROR) \
  return fault.code

#define ENTER_CREATE(name, handle) \
  Fault fault = objects_enter (#name, handle, FALSE); \
  if (fault.kind == FAULT_ERROR) \
  return *code = fault.code, NULL

#define UNPACK(...) __VA_ARGS__
#define INFO_PARAMS cl_uint what, size_t size, void *value, size_t *size_ret
#define INFO_ARGS what, size, value, size_ret
#define EVENT_PARAMS cl_uint n_waits, const cl_event *waits, cl_event *event

#define PLAIN(name, type, params, args) \
  static cl_int wrap_##name (type handle, UNPACK params) \
  { \
    ENTER (name, handle); \
    return driver->name (handle, UNPACK args); \
  }

/* A release that fails releases all the same, so that leaks can be counted. */
#define RELEASE(name, type) \
  static cl_int wrap_##name (type handle) \
  { \
    Fault fault = objects_enter (#name, handle, FALSE); \
    objects_unref (handle); \
    cl_int code = driver->name (handle); \
    return fault.kind == FAULT_ERROR ? fault.code : code; \
  }

#define CREATE(name, result, type, params, args) \
  static result wrap_##name (type handle, UNPACK params, cl_int *code) \
  { \
    ENTER_CREATE (name, handle); \
    result created = driver->name (handle, UNPACK args, code); \
    objects_add (created, handle, (Object){ 0 }); \
    return created; \
  }

/* @note runs for a command that is enqueued, and is TRUE if it starts a frame.
 * One with no event has no status, and runs. PoCL aborts later if a warm-up is
 * skipped. */
#define COMMAND(name, params, args, note) \
  NAMED_COMMAND (name, #name, params, args, note)
#define NAMED_COMMAND(name, call, params, args, note) \
  static cl_int wrap_##name ( \
      cl_command_queue queue, UNPACK params, EVENT_PARAMS) \
  { \
    Fault fault = objects_enter (call, queue, TRUE); \
    if (fault.kind == FAULT_ERROR) \
      return fault.code; \
    if (fault.kind == FAULT_LATE) \
      hold_queue (queue, fault.spell); \
    cl_int code = fault.kind == FAULT_STATUS && event \
        ? driver->clEnqueueMarkerWithWaitList (queue, n_waits, waits, event) \
        : driver->name (queue, UNPACK args, n_waits, waits, event); \
    if (code == CL_SUCCESS && event) \
      objects_add_command (queue, *event, note, fault.kind == FAULT_STATUS); \
    return code; \
  }

typedef struct
{
  cl_event event;
  Spell spell;
} Gate;

static void
wait_out (Spell spell)
{
  g_mutex_lock (&faults_lock);
  spell_wait (spell);
  g_mutex_unlock (&faults_lock);
}

static gpointer
open_gate (gpointer data)
{
  g_autofree Gate *gate = data;

  wait_out (gate->spell);
  driver->clSetUserEventStatus (gate->event, CL_COMPLETE);
  driver->clReleaseEvent (gate->event);
  return NULL;
}

/* What follows on the queue really runs late, and touches memory then. */
static void
hold_queue (cl_command_queue queue, Spell spell)
{
  Gate *gate = g_new (Gate, 1);
  cl_context context;

  driver->clGetCommandQueueInfo (
      queue, CL_QUEUE_CONTEXT, sizeof (cl_context), &context, NULL);
  *gate = (Gate){ driver->clCreateUserEvent (context, NULL), spell };
  driver->clEnqueueBarrierWithWaitList (queue, 1, &gate->event, NULL);
  g_thread_unref (g_thread_new ("gate", open_gate, gate));
}

static gboolean
note_launch (const size_t *offset)
{
  g_mutex_lock (&faults_lock);
  faults_counts.launches++;
  g_mutex_unlock (&faults_lock);
  return !offset || (offset[0] == 0 && offset[1] == 0);
}

static const Profile *
get_profile (gconstpointer handle)
{
  return faults_poses[MAX (objects_get (handle).device, 0)].profile;
}

static gboolean
note_upload (cl_mem buffer, gconstpointer data, gsize size)
{
  objects_count_upload (data, size);
  profile_note_transfer (get_profile (buffer), data, size);
  return FALSE;
}

static gboolean
note_download (cl_mem buffer, gconstpointer data, gsize size)
{
  const gboolean in_place = objects_get (buffer).host == data;

  profile_note_transfer (get_profile (buffer), data, size);
  g_mutex_lock (&faults_lock);
  faults_counts.reads_in_place += in_place;
  faults_counts.downloads++;
  g_mutex_unlock (&faults_lock);
  return FALSE;
}

/* clang-format off */
PLAIN (clGetPlatformInfo, cl_platform_id, (INFO_PARAMS), (INFO_ARGS))
PLAIN (clGetProgramInfo, cl_program, (INFO_PARAMS), (INFO_ARGS))
PLAIN (clGetKernelInfo, cl_kernel, (INFO_PARAMS), (INFO_ARGS))
PLAIN (clGetEventProfilingInfo, cl_event, (INFO_PARAMS), (INFO_ARGS))
PLAIN (clGetSupportedImageFormats, cl_context,
    (cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
        cl_image_format *formats, cl_uint *count),
    (flags, type, room, formats, count))
PLAIN (clGetKernelArgInfo, cl_kernel,
    (cl_uint index, INFO_PARAMS), (index, INFO_ARGS))
PLAIN (clGetProgramBuildInfo, cl_program,
    (cl_device_id device, INFO_PARAMS), (device, INFO_ARGS))
PLAIN (clGetKernelWorkGroupInfo, cl_kernel,
    (cl_device_id device, INFO_PARAMS), (device, INFO_ARGS))
PLAIN (clBuildProgram, cl_program,
    (cl_uint count, const cl_device_id *devices, const char *options,
        void (*notify) (cl_program, void *), void *data),
    (count, devices, options, notify, data))

RELEASE (clReleaseContext, cl_context)
RELEASE (clReleaseCommandQueue, cl_command_queue)
RELEASE (clReleaseMemObject, cl_mem)
RELEASE (clReleaseProgram, cl_program)
RELEASE (clReleaseKernel, cl_kernel)
RELEASE (clReleaseEvent, cl_event)
RELEASE (clReleaseSampler, cl_sampler)

CREATE (clCreateCommandQueue, cl_command_queue, cl_context,
    (cl_device_id device, cl_command_queue_properties flags), (device, flags))
CREATE (clCreateSampler, cl_sampler, cl_context,
    (cl_bool normalised, cl_addressing_mode edge, cl_filter_mode filter),
    (normalised, edge, filter))
CREATE (clCreateImage, cl_mem, cl_context,
    (cl_mem_flags flags, const cl_image_format *format,
        const cl_image_desc *description, void *host),
    (flags, format, description, host))
CREATE (clCreateKernel, cl_kernel, cl_program, (const char *name), (name))

NAMED_COMMAND (clEnqueueNDRangeKernel,
    event && objects_get (kernel).marked ? "marked-launch" : "clEnqueueNDRangeKernel",
    (cl_kernel kernel, cl_uint dimensions, const size_t *offset,
        const size_t *size, const size_t *group),
    (kernel, dimensions, offset, size, group), note_launch (offset))
COMMAND (clEnqueueWriteBuffer,
    (cl_mem buffer, cl_bool block, size_t offset, size_t size,
        const void *data),
    (buffer, block, offset, size, data), note_upload (buffer, data, size))
COMMAND (clEnqueueWriteBufferRect,
    (cl_mem buffer, cl_bool block, const size_t *to, const size_t *from,
        const size_t *region, size_t to_row, size_t to_slice, size_t from_row,
        size_t from_slice, const void *data),
    (buffer, block, to, from, region, to_row, to_slice, from_row, from_slice,
        data),
    note_upload (buffer, data, region[0] * region[1]))
COMMAND (clEnqueueReadBuffer,
    (cl_mem buffer, cl_bool block, size_t offset, size_t size, void *data),
    (buffer, block, offset, size, data),
    note_download (buffer, data, size))
COMMAND (clEnqueueReadBufferRect,
    (cl_mem buffer, cl_bool block, const size_t *from, const size_t *to,
        const size_t *region, size_t from_row, size_t from_slice, size_t to_row,
        size_t to_slice, void *data),
    (buffer, block, from, to, region, from_row, from_slice, to_row, to_slice,
        data),
    note_download (buffer, data, region[0] * region[1]))
COMMAND (clEnqueueCopyBufferRect,
    (cl_mem source, cl_mem target, const size_t *from, const size_t *to, const size_t *region,
        size_t from_row, size_t from_slice, size_t to_row, size_t to_slice),
    (source, target, from, to, region, from_row, from_slice, to_row, to_slice), FALSE)
COMMAND (clEnqueueCopyBufferToImage,
    (cl_mem buffer, cl_mem image, size_t offset, const size_t *origin,
        const size_t *region),
    (buffer, image, offset, origin, region), FALSE)
COMMAND (clEnqueueCopyImageToBuffer,
    (cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region,
        size_t offset),
    (image, buffer, origin, region, offset), FALSE)
COMMAND (clEnqueueUnmapMemObject,
    (cl_mem buffer, void *data), (buffer, data), FALSE)
COMMAND (clEnqueueFillBuffer,
    (cl_mem buffer, const void *fill, size_t unit, size_t offset, size_t size),
    (buffer, fill, unit, offset, size), FALSE)
/* clang-format on */

static cl_int
wrap_clGetPlatformIDs (cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
  ENTER (clGetPlatformIDs, NULL);
  return driver->clGetPlatformIDs (room, platforms, count);
}

static cl_int
wrap_clGetDeviceIDs (cl_platform_id platform, cl_device_type type, cl_uint room,
    cl_device_id *ids, cl_uint *count)
{
  ENTER (clGetDeviceIDs, NULL);

  cl_int code = driver->clGetDeviceIDs (platform, type, room, ids, count);
  for (guint i = 0;
       code == CL_SUCCESS && ids && count && i < MIN (room, *count); i++)
    objects_add_device (ids[i]);
  return code;
}

static cl_int
answer (gconstpointer data, size_t length, size_t size, void *value,
    size_t *size_ret)
{
  if (size_ret)
    *size_ret = length;
  if (value && size < length)
    return CL_INVALID_VALUE;
  if (value)
    memcpy (value, data, length);
  return CL_SUCCESS;
}

static cl_int
wrap_clGetDeviceInfo (cl_device_id device, INFO_PARAMS)
{
  static const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
  static const cl_bool no = CL_FALSE;

  ENTER (clGetDeviceInfo, device);
  const Pose *pose = &faults_poses[MAX (objects_get (device).device, 0)];
  const Profile *profile = pose->profile;
  const gchar *extension = pose->uuid == CUDA_UUID
      ? "cl_khr_device_uuid cl_khr_external_memory_opaque_fd"
      : pose->uuid    ? "cl_khr_device_uuid"
      : pose->pci     ? "cl_khr_pci_bus_info"
      : pose->amd_pci ? "cl_amd_device_attribute_query"
                      : NULL;
  const guint8 topology[24] = { 1, [21] = pose->amd_pci };
  guint8 uuid[CL_UUID_SIZE_KHR];

  memset (uuid, pose->uuid, sizeof uuid);
  if (profile && what == CL_DEVICE_TYPE)
    return answer (&gpu, sizeof gpu, size, value, size_ret);
  if (profile && what == CL_DEVICE_HOST_UNIFIED_MEMORY)
    return answer (
        &profile->unified, sizeof profile->unified, size, value, size_ret);
  if (profile && what == CL_DEVICE_VENDOR_ID)
    return answer (
        &profile->vendor, sizeof profile->vendor, size, value, size_ret);
  if (profile && what == CL_DEVICE_VERSION)
    return answer (
        profile->version, strlen (profile->version) + 1, size, value, size_ret);
  if (pose->pci && what == CL_DEVICE_PCI_BUS_INFO_KHR)
    return answer (&(cl_device_pci_bus_info_khr){ .pci_bus = pose->pci },
        sizeof (cl_device_pci_bus_info_khr), size, value, size_ret);
  if (pose->amd_pci && what == CL_DEVICE_TOPOLOGY_AMD)
    return answer (topology, sizeof topology, size, value, size_ret);
  if (pose->no_images && what == CL_DEVICE_IMAGE_SUPPORT)
    return answer (&no, sizeof no, size, value, size_ret);
  if (pose->name && what == CL_DEVICE_NAME)
    return answer (pose->name, strlen (pose->name) + 1, size, value, size_ret);
  if (pose->max_alloc && what == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    return answer (
        &pose->max_alloc, sizeof pose->max_alloc, size, value, size_ret);
  if (extension && what == CL_DEVICE_EXTENSIONS)
    return answer (extension, strlen (extension) + 1, size, value, size_ret);
  if (pose->uuid && what == CL_DEVICE_UUID_KHR)
    return answer (uuid, sizeof uuid, size, value, size_ret);
  return driver->clGetDeviceInfo (device, INFO_ARGS);
}

static cl_context
wrap_clCreateContext (const cl_context_properties *properties, cl_uint count,
    const cl_device_id *devices,
    void (*notify) (const char *, const void *, size_t, void *), void *data,
    cl_int *code)
{
  ENTER_CREATE (clCreateContext, devices[0]);

  cl_context context =
      driver->clCreateContext (properties, count, devices, notify, data, code);
  objects_add (context, devices[0], (Object){ 0 });
  return context;
}

static cl_program
wrap_clCreateProgramWithSource (cl_context context, cl_uint count,
    const char **texts, const size_t *sizes, cl_int *code)
{
  ENTER_CREATE (clCreateProgramWithSource, context);

  if (g_getenv ("CL_FAULTS_DUMP") && !sizes) {
    g_autofree gchar *path = g_strdup_printf (
        "%s/%08x.cl", g_getenv ("CL_FAULTS_DUMP"), g_str_hash (texts[0]));

    g_file_set_contents (path, texts[0], -1, NULL);
  }

  cl_program program =
      driver->clCreateProgramWithSource (context, count, texts, sizes, code);
  objects_add (program, context,
      (Object){ .marked = !sizes && strstr (texts[0], "FAULT_MARK") });
  g_mutex_lock (&faults_lock);
  faults_counts.programs++;
  g_mutex_unlock (&faults_lock);
  return program;
}

static cl_mem
wrap_clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size,
    void *host, cl_int *code)
{
  ENTER_CREATE (clCreateBuffer, context);

  if (flags & CL_MEM_USE_HOST_PTR &&
      (*code = profile_note_wrap (get_profile (context), flags, host, size)) !=
          CL_SUCCESS)
    return NULL;

  cl_mem buffer = driver->clCreateBuffer (context, flags, size, host, code);
  objects_add (buffer, context,
      (Object){
          .host = flags & CL_MEM_USE_HOST_PTR ? host : NULL, .size = size });
  g_mutex_lock (&faults_lock);
  faults_counts.tables += (flags & CL_MEM_COPY_HOST_PTR) != 0;
  faults_counts.buffers += !(flags &
      (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR));
  g_mutex_unlock (&faults_lock);
  return buffer;
}

static void *
wrap_clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer, cl_bool block,
    cl_map_flags flags, size_t offset, size_t size, EVENT_PARAMS, cl_int *code)
{
  Fault fault = objects_enter ("clEnqueueMapBuffer", queue, TRUE);

  /* It blocks, so a command that fails or is late shows in the call. */
  if (fault.kind == FAULT_ERROR || fault.kind == FAULT_STATUS)
    return *code = fault.code, NULL;
  if (fault.kind == FAULT_LATE)
    wait_out (fault.spell);

  void *data = driver->clEnqueueMapBuffer (
      queue, buffer, block, flags, offset, size, n_waits, waits, event, code);
  objects_note_mapping (buffer, data);
  return data;
}

static cl_int
wrap_clRetainMemObject (cl_mem buffer)
{
  ENTER (clRetainMemObject, buffer);
  objects_ref (buffer);
  return driver->clRetainMemObject (buffer);
}

static cl_int
wrap_clSetKernelArg (
    cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  Fault fault = objects_enter (
      objects_get (kernel).marked ? "marked-argument" : "clSetKernelArg",
      kernel, FALSE);

  return fault.kind == FAULT_ERROR
      ? fault.code
      : driver->clSetKernelArg (kernel, index, size, value);
}

static cl_int
wrap_clFlush (cl_command_queue queue)
{
  ENTER (clFlush, queue);
  return driver->clFlush (queue);
}

/* A real driver fails a wait only once the commands are over. */
static cl_int
wrap_clFinish (cl_command_queue queue)
{
  Fault fault = objects_enter ("clFinish", queue, FALSE);
  cl_int code = driver->clFinish (queue);

  return fault.kind == FAULT_ERROR ? fault.code : code;
}

static cl_int
wrap_clWaitForEvents (cl_uint count, const cl_event *events)
{
  ENTER (clWaitForEvents, events[0]);

  cl_int code = driver->clWaitForEvents (count, events);
  for (guint i = 0; i < count; i++) {
    const Object event = objects_get (events[i]);

    wait_out (event.busy);
    if (event.failed)
      code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  return code;
}

static cl_int
wrap_clGetEventInfo (cl_event handle, INFO_PARAMS)
{
  ENTER (clGetEventInfo, handle);
  const Object event = objects_get (handle);
  cl_int code = driver->clGetEventInfo (handle, INFO_ARGS);
  cl_int *status = value;

  if (code == CL_SUCCESS && what == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      *status == CL_COMPLETE) {
    g_mutex_lock (&faults_lock);
    if (spell_holds (event.busy))
      *status = CL_RUNNING;
    else if (event.failed)
      *status = CL_OUT_OF_RESOURCES;
    g_mutex_unlock (&faults_lock);
  }
  return code;
}

cl_int
clGetLayerInfo (cl_layer_info what, size_t size, void *value, size_t *size_ret)
{
  static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

  return what == CL_LAYER_API_VERSION
      ? answer (&version, sizeof version, size, value, size_ret)
      : CL_INVALID_VALUE;
}

#define WRAP(name) .name = wrap_##name

cl_int
clInitLayer (cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
    const cl_icd_dispatch **layer)
{
  static const cl_icd_dispatch wrappers = {
    WRAP (clGetPlatformIDs),
    WRAP (clGetPlatformInfo),
    WRAP (clGetDeviceIDs),
    WRAP (clGetDeviceInfo),
    WRAP (clCreateContext),
    WRAP (clReleaseContext),
    WRAP (clCreateCommandQueue),
    WRAP (clReleaseCommandQueue),
    WRAP (clCreateBuffer),
    WRAP (clRetainMemObject),
    WRAP (clReleaseMemObject),
    WRAP (clCreateProgramWithSource),
    WRAP (clBuildProgram),
    WRAP (clGetProgramInfo),
    WRAP (clGetProgramBuildInfo),
    WRAP (clReleaseProgram),
    WRAP (clCreateKernel),
    WRAP (clGetKernelInfo),
    WRAP (clGetKernelArgInfo),
    WRAP (clGetKernelWorkGroupInfo),
    WRAP (clSetKernelArg),
    WRAP (clReleaseKernel),
    WRAP (clEnqueueNDRangeKernel),
    WRAP (clEnqueueWriteBuffer),
    WRAP (clEnqueueWriteBufferRect),
    WRAP (clEnqueueReadBuffer),
    WRAP (clEnqueueReadBufferRect),
    WRAP (clEnqueueCopyBufferRect),
    WRAP (clEnqueueCopyBufferToImage),
    WRAP (clEnqueueCopyImageToBuffer),
    WRAP (clGetSupportedImageFormats),
    WRAP (clCreateImage),
    WRAP (clCreateSampler),
    WRAP (clReleaseSampler),
    WRAP (clEnqueueFillBuffer),
    WRAP (clEnqueueMapBuffer),
    WRAP (clEnqueueUnmapMemObject),
    WRAP (clFlush),
    WRAP (clFinish),
    WRAP (clWaitForEvents),
    WRAP (clGetEventInfo),
    WRAP (clGetEventProfilingInfo),
    WRAP (clReleaseEvent),
    .clCreateBufferWithProperties = imports_create_buffer,
    .clGetExtensionFunctionAddressForPlatform = imports_find_function,
  };

  driver = target;
  *layer = &wrappers;
  *count_ret = MIN (count, sizeof wrappers / sizeof (gpointer));
  if (g_getenv ("CL_FAULTS"))
    faults_add (g_getenv ("CL_FAULTS"));
  return CL_SUCCESS;
}
