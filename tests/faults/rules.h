/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The layer's rules and its clock, apart from OpenCL. Called with the lock. */

#pragma once

#include "faults.h"

#define MAX_DEVICES 64
#define NO_DEVICE (-1)

/* Each byte of the UUID of the GPU in cuda.c. */
#define CUDA_UUID 0xcd

typedef enum
{
  FAULT_NONE,
  FAULT_ERROR,
  FAULT_BLOCK,
  FAULT_LOSE,
  FAULT_STATUS,
  FAULT_LATE,
} FaultKind;

/* A time that faults_clear() cuts short. */
typedef struct
{
  gint64 until;
  guint epoch;
} Spell;

typedef struct
{
  FaultKind kind;
  gint code;
  Spell spell;
} Fault;

typedef struct
{
  gint64 slow;
  gchar *name;
  guint64 max_alloc;
  const struct Profile *profile; /* or NULL */
  gboolean no_images;
  guint8 pci, amd_pci; /* its bus, or 0 */
  guint8 uuid;
} Pose;

extern GMutex faults_lock;
extern FaultCounts faults_counts;
extern Pose faults_poses[MAX_DEVICES];

/* The fault for this call, if any. Only a command can be late or have a status.
 */
Fault rules_match (const gchar *call, gint device, gboolean is_command);

gboolean spell_holds (Spell spell);

/* Releases the lock while it waits. */
void spell_wait (Spell spell);
Spell spell_until (gint64 time);
