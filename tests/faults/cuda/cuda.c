/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A stand-in for libcuda.so.1 with one GPU, on which GStreamer's own CUDA
 * library, cudaupload and cudadownload run.
 *
 * The host cannot read its memory, and a copy is made only when it is waited
 * for. The layer's rules hold for the calls of the plugin's threads. It is a
 * breach if the plugin calls on any other thread, or with no context. */

#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "objects.h"

#define INVALID_VALUE 1
#define OUT_OF_MEMORY 2
#define NOT_READY 600
#define LAUNCH_FAILED 719
#define NOT_SUPPORTED 801

#define MEMORY_HOST 1
#define PITCH 512
#define GRANULARITY (64 << 10)

/* Set in each of the GPU's addresses. */
#define ON_GPU (G_GUINT64_CONSTANT (1) << 62)
/* Set in those of the memory that it shares with OpenCL. */
#define SHARED (G_GUINT64_CONSTANT (1) << 61)

typedef struct
{
  gsize x, y;
  gint type;
  guint8 *host;
  guint64 device;
  gpointer array;
  gsize stride;
} CopyEnd;

typedef struct
{
  CopyEnd from, to;
  gsize row, rows;
} Copy;

static _Thread_local GQueue pending; /* of Copy */
static _Thread_local guint pushed;
static _Thread_local gboolean asked;

static gboolean
is_engine_thread (void)
{
  gchar name[16] = "";

  prctl (PR_GET_NAME, name);
  return g_str_has_prefix (name, "cl-");
}

static void
count (guint *counter, gboolean when)
{
  g_mutex_lock (&faults_lock);
  *counter += when;
  g_mutex_unlock (&faults_lock);
}

/* Returns from the function if the rules make it fail. */
#define ENTER(name) \
  if (is_engine_thread () && \
      objects_enter (#name, NULL, FALSE).kind == FAULT_ERROR) \
  return g_str_equal (#name, "cuMemCreate") ? OUT_OF_MEMORY : LAUNCH_FAILED

/* The same for a function that only the plugin calls. */
#define ENTER_OWN(name) \
  count (&faults_counts.breaches, !is_engine_thread ()); \
  ENTER (name)

static guint8 *
to_host (guint64 address)
{
  g_assert_true (address & ON_GPU);
  return GSIZE_TO_POINTER (address & ~(ON_GPU | SHARED));
}

static guint8 *
find_row (const CopyEnd *end, gsize row)
{
  return (end->type == MEMORY_HOST ? end->host : to_host (end->device)) +
      (end->y + row) * end->stride + end->x;
}

static void
finish_copies (void)
{
  while (pending.length > 0) {
    g_autofree Copy *copy = g_queue_pop_head (&pending);

    for (gsize y = 0; y < copy->rows; y++)
      memcpy (find_row (&copy->to, y), find_row (&copy->from, y), copy->row);
  }
  asked = FALSE;
}

gint
cuMemcpy2DAsync_v2 (const Copy *copy, gpointer stream)
{
  const gboolean on_bus =
      copy->from.type == MEMORY_HOST || copy->to.type == MEMORY_HOST;

  ENTER (cuMemcpy2DAsync);
  if (!on_bus && (copy->to.device & SHARED)) {
    ENTER (import_copy);
  } else if (!on_bus && (copy->from.device & SHARED)) {
    ENTER (export_copy);
  }
  if (copy->from.stride < copy->row || copy->to.stride < copy->row)
    return INVALID_VALUE;
  count (&faults_counts.breaches, pushed == 0);
  count (on_bus ? &faults_counts.cuda_transfers : &faults_counts.cuda_copies,
      is_engine_thread ());
  g_queue_push_tail (&pending, g_memdup2 (copy, sizeof *copy));
  return 0;
}

gint
cuStreamSynchronize (gpointer stream)
{
  finish_copies ();
  return 0;
}

gint
cuMemcpy2D_v2 (const Copy *copy)
{
  const gint code = cuMemcpy2DAsync_v2 (copy, NULL);

  finish_copies ();
  return code;
}

gint
cuStreamQuery (gpointer stream)
{
  ENTER_OWN (cuStreamQuery);
  if (!asked) {
    asked = TRUE;
    return NOT_READY;
  }
  finish_copies ();
  return 0;
}

gint
cuMemAllocHost_v2 (gpointer *data, gsize size)
{
  *data = g_malloc (size);
  return 0;
}

gint
cuMemFreeHost (gpointer data)
{
  g_free (data);
  return 0;
}

gint
cuMemAllocPitch_v2 (
    guint64 *address, gsize *pitch, gsize row, gsize rows, guint unit)
{
  ENTER (cuMemAllocPitch);
  *pitch = (row + PITCH - 1) / PITCH * PITCH;
  *address = (guintptr) memset (g_malloc (*pitch * rows), 0x5a, *pitch * rows) |
      ON_GPU;
  return 0;
}

gint
cuMemFree_v2 (guint64 address)
{
  g_free (to_host (address));
  return 0;
}

gint
cuMemGetAllocationGranularity (gsize *unit, gconstpointer kind, gint option)
{
  ENTER_OWN (cuMemGetAllocationGranularity);
  *unit = GRANULARITY;
  return 0;
}

gint
cuMemCreate (guint64 *handle, gsize size, gconstpointer kind, guint64 flags)
{
  ENTER_OWN (cuMemCreate);
  *handle = memfd_create ("cuda", MFD_CLOEXEC);
  return size % GRANULARITY || ftruncate ((gint) *handle, (off_t) size)
      ? INVALID_VALUE
      : 0;
}

gint
cuMemRelease (guint64 handle)
{
  return close ((gint) handle);
}

gint
cuMemAddressReserve (
    guint64 *address, gsize size, gsize alignment, guint64 hint, guint64 flags)
{
  ENTER_OWN (cuMemAddressReserve);
  *address = (guintptr) mmap (
                 NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) |
      ON_GPU | SHARED;
  return 0;
}

gint
cuMemMap (
    guint64 address, gsize size, gsize offset, guint64 handle, guint64 flags)
{
  ENTER_OWN (cuMemMap);
  return mmap (to_host (address), size, PROT_NONE, MAP_SHARED | MAP_FIXED,
             (gint) handle, 0) == MAP_FAILED;
}

gint
cuMemSetAccess (guint64 address, gsize size, gconstpointer access, gsize n)
{
  ENTER_OWN (cuMemSetAccess);
  return mprotect (to_host (address), size, PROT_READ | PROT_WRITE);
}

gint
cuMemUnmap (guint64 address, gsize size)
{
  ENTER_OWN (cuMemUnmap);
  return mprotect (to_host (address), size, PROT_NONE);
}

gint
cuMemAddressFree (guint64 address, gsize size)
{
  return munmap (to_host (address), size);
}

gint
cuMemExportToShareableHandle (
    gint *fd, guint64 handle, gint type, guint64 flags)
{
  ENTER_OWN (cuMemExportToShareableHandle);
  *fd = dup ((gint) handle);
  return 0;
}

gint
cuDeviceGetUuid_v2 (guint8 *uuid, gint device)
{
  ENTER_OWN (cuDeviceGetUuid);
  memset (uuid, CUDA_UUID, 16);
  return 0;
}

gint
cuInit (guint flags)
{
  ENTER (cuInit);
  return 0;
}

gint
cuCtxCreate_v2 (gpointer *context, guint flags, gint device)
{
  *context = &faults_counts;
  pushed++;
  return 0;
}

gint
cuCtxPushCurrent_v2 (gpointer context)
{
  pushed++;
  return 0;
}

gint
cuCtxPopCurrent_v2 (gpointer *context)
{
  if (context)
    *context = &faults_counts;
  return pushed-- == 0;
}

gint
cuGetErrorName (gint code, const gchar **name)
{
  *name =
      code == LAUNCH_FAILED ? "CUDA_ERROR_LAUNCH_FAILED" : "CUDA_ERROR_UNKNOWN";
  return 0;
}

gint
cuGetErrorString (gint code, const gchar **text)
{
  return cuGetErrorName (code, text);
}

#define ANSWERS(name, type, value) \
  gint name (type answer) \
  { \
    *answer = value; \
    return 0; \
  }

#define RETURNS(name, code) \
  gint name (void) { return code; }

/* clang-format off */
ANSWERS (cuDriverGetVersion, gint *, 11040)
ANSWERS (cuDeviceGetCount, gint *, 1)
ANSWERS (cuDeviceGet, gint *, 0)
ANSWERS (cuDeviceGetAttribute, gint *, PITCH)
ANSWERS (cuDeviceGetName, gchar *, 0)
ANSWERS (cuDeviceCanAccessPeer, gint *, 0)
ANSWERS (cuStreamCreate, gpointer *, &faults_counts)
RETURNS (cuStreamDestroy, 0)
RETURNS (cuCtxDestroy_v2, 0)

/* GStreamer wants to find these. */
RETURNS (cuCtxEnablePeerAccess, NOT_SUPPORTED)
RETURNS (cuCtxDisablePeerAccess, NOT_SUPPORTED)
RETURNS (cuMemAlloc_v2, NOT_SUPPORTED)
RETURNS (cuModuleLoadData, NOT_SUPPORTED)
RETURNS (cuModuleUnload, NOT_SUPPORTED)
RETURNS (cuModuleGetFunction, NOT_SUPPORTED)
RETURNS (cuTexObjectCreate, NOT_SUPPORTED)
RETURNS (cuTexObjectDestroy, NOT_SUPPORTED)
RETURNS (cuLaunchKernel, NOT_SUPPORTED)
RETURNS (cuGLGetDevices_v2, NOT_SUPPORTED)
RETURNS (cuGraphicsMapResources, NOT_SUPPORTED)
RETURNS (cuGraphicsUnmapResources, NOT_SUPPORTED)
RETURNS (cuGraphicsUnregisterResource, NOT_SUPPORTED)
RETURNS (cuGraphicsGLRegisterImage, NOT_SUPPORTED)
RETURNS (cuGraphicsGLRegisterBuffer, NOT_SUPPORTED)
RETURNS (cuGraphicsResourceSetMapFlags_v2, NOT_SUPPORTED)
RETURNS (cuGraphicsSubResourceGetMappedArray, NOT_SUPPORTED)
RETURNS (cuGraphicsResourceGetMappedPointer_v2, NOT_SUPPORTED)
/* clang-format on */
