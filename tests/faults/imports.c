/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "imports.h"

#include <sys/mman.h>
#include <unistd.h>

#include "objects.h"

static void
unmap (cl_mem buffer, void *data)
{
  g_autofree Object *object = data;

  munmap (object->imported, object->size);
}

cl_mem
imports_create_buffer (cl_context context, const cl_ulong *properties,
    cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
  const Fault fault =
      objects_enter ("clCreateBufferWithProperties", context, FALSE);
  const gint fd = (gint) properties[1];

  if (fault.kind == FAULT_ERROR)
    return *code = fault.code, NULL;

  const Object object = { .size = size,
    .imported = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) };
  cl_mem buffer = driver->clCreateBuffer (context, flags, size, NULL, code);

  g_assert_true (object.imported != MAP_FAILED);
  close (fd);
  driver->clSetMemObjectDestructorCallback (
      buffer, unmap, g_memdup2 (&object, sizeof object));
  objects_add (buffer, context, object);
  g_mutex_lock (&faults_lock);
  faults_counts.imports++;
  g_mutex_unlock (&faults_lock);
  return buffer;
}

static cl_int
hand_over (gboolean acquires, cl_command_queue queue, cl_uint count,
    const cl_mem *buffers, cl_event *event)
{
  const Fault fault =
      objects_enter (acquires ? "clEnqueueAcquireExternalMemObjectsKHR"
                              : "clEnqueueReleaseExternalMemObjectsKHR",
          queue, TRUE);

  if (fault.kind == FAULT_ERROR)
    return fault.code;
  for (guint i = 0; i < count; i++) {
    const Object object = objects_get (buffers[i]);

    g_assert_nonnull (object.imported);
    if (acquires)
      driver->clEnqueueWriteBuffer (queue, buffers[i], CL_FALSE, 0, object.size,
          object.imported, 0, NULL, NULL);
    else
      driver->clEnqueueReadBuffer (queue, buffers[i], CL_FALSE, 0, object.size,
          object.imported, 0, NULL, NULL);
  }

  const cl_int code =
      driver->clEnqueueMarkerWithWaitList (queue, 0, NULL, event);
  objects_add_command (queue, *event, FALSE, fault.kind == FAULT_STATUS);
  return code;
}

static cl_int
acquire (cl_command_queue queue, cl_uint count, const cl_mem *buffers,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  return hand_over (TRUE, queue, count, buffers, event);
}

static cl_int
release (cl_command_queue queue, cl_uint count, const cl_mem *buffers,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  return hand_over (FALSE, queue, count, buffers, event);
}

void *
imports_find_function (cl_platform_id platform, const char *name)
{
  if (g_str_equal (name, "clEnqueueAcquireExternalMemObjectsKHR"))
    return acquire;
  if (g_str_equal (name, "clEnqueueReleaseExternalMemObjectsKHR"))
    return release;
  return driver->clGetExtensionFunctionAddressForPlatform (platform, name);
}
