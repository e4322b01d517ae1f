/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the layer knows of each OpenCL object. Thread-safe. */

#pragma once

#include <CL/cl_layer.h>

#include "rules.h"

typedef struct
{
  gint device;
  guint generation; /* of the device, when its context was made */
  guint refs;
  const gchar *host; /* what a buffer wraps */
  gsize size;
  gconstpointer mapping;
  gpointer imported; /* the memory that a buffer stands for */
  Spell busy; /* a queue's or an event's pretended work */
  gboolean marked; /* a program's or a kernel's text holds FAULT_MARK */
  gboolean failed; /* an event's pretended status */
} Object;

extern const cl_icd_dispatch *driver;

void objects_add_device (cl_device_id id);

/* A copy of the record; one with NO_DEVICE if there is none. */
Object objects_get (gconstpointer handle);

/* Records @handle, unless it is NULL, as a child of @parent. */
void objects_add (gpointer handle, gconstpointer parent, Object extra);
void objects_ref (gpointer handle);
void objects_unref (gpointer handle);

/* Begins a call on @handle: applies the rules, and returns what is left for the
 * caller to do. A lost context gives FAULT_ERROR. */
Fault objects_enter (
    const gchar *call, gconstpointer handle, gboolean is_command);

/* Records a command's event. A slow device is busy with each frame's first
 * launch. */
void objects_add_command (cl_command_queue queue, cl_event event,
    gboolean starts_frame, gboolean failed);

void objects_count_upload (gconstpointer data, gsize size);
void objects_note_mapping (cl_mem buffer, gconstpointer data);
gboolean objects_is_mapping (gconstpointer data);
gboolean objects_overlap_a_wrap (const gchar *host, gsize size);
