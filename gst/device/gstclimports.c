/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclimports.h"

#include <dlfcn.h>
#include <unistd.h>

/* Of cl_khr_external_memory_opaque_fd, which older headers lack. */
#define OPAQUE_FD 0x2060

#define ACQUIRE "clEnqueueAcquireExternalMemObjectsKHR"
#define RELEASE "clEnqueueReleaseExternalMemObjectsKHR"

typedef cl_mem (*CreateFunc) (cl_context context, const cl_ulong *properties,
    cl_mem_flags flags, size_t size, void *host, cl_int *code);
typedef cl_int (*HandOverFunc) (cl_command_queue queue, cl_uint count,
    const cl_mem *handles, cl_uint n_waits, const cl_event *waits,
    cl_event *event);

static HandOverFunc
find_function (const GstClContext *context, const gchar *name)
{
  return (HandOverFunc) clGetExtensionFunctionAddressForPlatform (
      context->info->platform_id, name);
}

cl_mem
gst_cl_import (GstClContext *context, gint fd, gsize size,
    GstClActivity *activity, GError **error)
{
  /* A loader for OpenCL 1.2 lacks it, and is enough for all else. */
  const CreateFunc create =
      (CreateFunc) dlsym (RTLD_DEFAULT, "clCreateBufferWithProperties");
  const cl_ulong properties[] = { OPAQUE_FD, fd, 0 };
  cl_int code = CL_INVALID_OPERATION;
  cl_mem handle = NULL;

  activity->call = "clCreateBufferWithProperties";
  if (create && find_function (context, ACQUIRE) &&
      find_function (context, RELEASE))
    handle = create (
        context->handle, properties, CL_MEM_READ_WRITE, size, NULL, &code);
  if (!gst_cl_activity_check (activity, code, error))
    close (fd);
  return handle;
}

void
gst_cl_imports_add (GstClImports *self, cl_mem handle)
{
  for (guint i = 0; i < self->handles->len; i++) {
    if (g_array_index (self->handles, cl_mem, i) == handle)
      return;
  }
  g_array_append_val (self->handles, handle);
}

/* Those from @first to before @end. */
static gboolean
hand_over (const GstClImports *self, const GstClContext *context,
    const gchar *name, guint first, guint end, GstClCommands *commands,
    GError **error)
{
  commands->activity->call = name;
  return gst_cl_activity_check (commands->activity,
             find_function (context, name) (commands->queue, end - first,
                 &g_array_index (self->handles, cl_mem, first), 0, NULL,
                 &commands->event),
             error) &&
      gst_cl_commands_add (commands, commands->event);
}

gboolean
gst_cl_imports_acquire (GstClImports *self, const GstClContext *context,
    GstClCommands *commands, GError **error)
{
  if (self->acquired == self->handles->len)
    return TRUE;

  gst_cl_activity_enter (commands->activity, GST_CL_STAGE_IMPORT);
  if (!hand_over (self, context, ACQUIRE, self->acquired, self->handles->len,
          commands, error))
    return FALSE;
  self->acquired = self->handles->len;
  return TRUE;
}

gboolean
gst_cl_imports_release (GstClImports *self, const GstClContext *context,
    GstClCommands *commands, GError **error)
{
  gboolean ok = TRUE;

  if (self->acquired > 0) {
    gst_cl_activity_enter (commands->activity, GST_CL_STAGE_EXPORT);
    ok = hand_over (self, context, RELEASE, 0, self->acquired, commands, error);
  }
  self->acquired = 0;
  g_array_set_size (self->handles, 0);
  return ok;
}
