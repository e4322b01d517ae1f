/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Descriptions of work. All are reference counted, and immutable once shared,
 * so any thread may use them. None holds an OpenCL object. */

#pragma once

#include <gst/gst.h>

#include "gstcldeviceinfo.h"
#include "gstclerror.h"

#define GST_CL_MAX_SIDE 16384
#define GST_CL_NEUTRAL_CHROMA 128

/* A program's text. A user's kernel is written for one pixel, is wrapped in
 * entry points that keep it inside the frame, and may be heavy or faulty. One
 * of ours has its own entry points (see gstclprogram.c) and is light. */
typedef struct
{
  gchar *text;
  gchar *kernel; /* NULL: the only one */
  gchar *options;
  gchar *origin; /* for messages: a file's name, say */
  gboolean from_user;
} GstClSource;

/* What stays the same from frame to frame. */
typedef struct
{
  GstClSource source;
  guint width, height;
  gsize src_row; /* bytes of pixels in a row */
  gsize dst_row;
  gsize dst_stride;
  gsize chroma_offset; /* the output is neutral chroma from here on; 0: none */
  GstBufferPool *pool; /* never blocks; NULL if the kernel has no output */
} GstClTask;

typedef enum
{
  GST_CL_ARG_VALUE,
  GST_CL_ARG_TABLE,
  GST_CL_ARG_CONSTANT_TABLE,
  GST_CL_ARG_SRC,
  GST_CL_ARG_DST,
  GST_CL_ARG_RESULTS,
  GST_CL_ARG_WIDTH,
  GST_CL_ARG_HEIGHT,
  GST_CL_ARG_SRC_STRIDE,
  GST_CL_ARG_DST_STRIDE,
  GST_CL_ARG_FRAME,
  GST_CL_ARG_PTS,
} GstClArgKind;

typedef struct
{
  GstClArgKind kind;
  GBytes *bytes; /* of a value or a table */
} GstClArg;

/* Where each of a kernel's arguments comes from. */
typedef struct
{
  gsize results_size; /* in bytes */
  guint src_alignment; /* that the kernel's input pointer needs */
  guint n_args;
  GstClArg args[];
} GstClArgs;

/* A mapped plane of an input buffer. */
typedef struct
{
  gint refcount;
  GstBuffer *buffer; /* NULL once detached */
  GstMemory *memory;
  GstMapInfo map;
  const guint8 *data;
  gsize stride;
} GstClInput;

/* One frame's work. A plain value that owns a reference to each part. */
typedef struct
{
  GstClTask *task;
  GstClArgs *args;
  GstClInput *input;
  guint64 frame;
  guint64 pts;
} GstClJob;

void gst_cl_source_copy (GstClSource *self, const GstClSource *other);
void gst_cl_source_clear (GstClSource *self);
gboolean gst_cl_source_equal (const GstClSource *a, const GstClSource *b);

GstClTask *gst_cl_task_new (void);
GstClTask *gst_cl_task_ref (GstClTask *self);
void gst_cl_task_unref (GstClTask *self);

/* The memory that a frame takes on a device. @args may be NULL. */
guint64 gst_cl_task_get_footprint (
    const GstClTask *self, const GstClArgs *args);

/* Checks the device's limits, as some drivers report no breach. */
gboolean gst_cl_task_fits (const GstClTask *self, const GstClArgs *args,
    const GstClDeviceInfo *device, GError **error);

GstClArgs *gst_cl_args_new (guint n_args);
GstClArgs *gst_cl_args_ref (GstClArgs *self);
void gst_cl_args_unref (GstClArgs *self);

/* Maps @size bytes from @offset, which must lie inside @buffer. */
GstClInput *gst_cl_input_new (
    GstBuffer *buffer, gsize offset, gsize size, gsize stride, GError **error);
GstClInput *gst_cl_input_ref (GstClInput *self);
void gst_cl_input_unref (GstClInput *self);
gboolean gst_cl_input_is_shared (GstClInput *self);

/* Lets the buffer go while a device may still read its memory. One thread
 * calls this, once. */
void gst_cl_input_detach (GstClInput *self);

void gst_cl_job_copy (GstClJob *self, const GstClJob *other);
void gst_cl_job_clear (GstClJob *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClTask, gst_cl_task_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClArgs, gst_cl_args_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClInput, gst_cl_input_unref)
