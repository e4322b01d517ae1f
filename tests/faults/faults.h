/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An OpenCL layer that makes real drivers misbehave. Load it with
 * OPENCL_LAYERS, and give it rules in CL_FAULTS or through faults_add().
 *
 * Rules are separated by ";". Each is a list of words and key=value pairs.
 *
 * Whom it applies to:
 *   device=N     the Nth device listed; else all, and calls that have none
 *
 * What a device is like:
 *   profile=NAME a GPU that follows the rules of a driver in profiles.c
 *   discrete     profile=nvidia, which has memory of its own
 *   pci=N        is on that PCI bus; amd-pci=N says so as ROCm does
 *   no-images    says that it has none
 *   slow=MS      takes this long for each frame, one frame at a time
 *   name=TEXT    with %XX escapes
 *   uuid=N       has a UUID whose bytes are all N
 *   imports      has the UUID of the GPU in cuda.c, and imports its memory
 *   max-alloc=N  CL_DEVICE_MAX_MEM_ALLOC_SIZE
 *
 * When a fault strikes:
 *   call=NAME    in this function; else in any. A kernel whose text holds
 *                FAULT_MARK is given its arguments by "marked-argument", and
 *                is run by "marked-launch". CUDA's copies within the GPU, to
 *                and from OpenCL, are also "import_copy" and "export_copy"
 *   site=OFFSET  when called from this address in the plugin
 *   nth=N        from the Nth such call (1)
 *   count=N      this many times (1); 0 is without end
 *   chance=N     in one of N such calls, at random, without end
 *
 * What it is, each for ms=MS or else until faults_clear():
 *   fault=error   the call returns code=CODE (CL_OUT_OF_RESOURCES)
 *   fault=memory  the call returns CL_OUT_OF_HOST_MEMORY
 *   fault=block   the call does not return
 *   fault=lose    the device's contexts fail for good, and new ones meanwhile
 *   fault=status  the command does not run, and its event has a negative status
 *   fault=late    the command does not start
 *
 * Each program's text is saved in the folder CL_FAULTS_DUMP, if that is set.
 *
 * All functions are thread-safe. */

#pragma once

#include <glib.h>

typedef struct
{
  guint struck; /* faults so far */
  guint objects; /* alive, of all kinds */
  guint contexts; /* ever created */
  guint wrappers; /* alive, with CL_MEM_USE_HOST_PTR */
  guint tables; /* ever created with CL_MEM_COPY_HOST_PTR */
  guint uploads;
  guint pinned_uploads; /* from inside a wrapper */
  guint staged_uploads; /* from a mapped buffer */
  guint64 uploaded; /* bytes */
  guint downloads;
  guint reads_in_place; /* of those, into the memory that the buffer wraps */
  guint hidden_copies; /* that a profile makes of wraps */
  guint breaches; /* of a profile's rules, or of those in cuda.c */
  guint launches; /* that have an event, so no warm-up */
  guint programs; /* ever created */
  guint buffers; /* ever created, of the device's own memory */
  guint64 allocated; /* bytes, of all buffers that are alive */
  guint imports; /* of memory, ever */
  guint cuda_copies; /* that the plugin has asked for, within the GPU */
  guint cuda_transfers; /* and over its bus */
  guint calls;
} FaultCounts;

void faults_add (const gchar *rules);

/* Forgets all faults and ends those under way. Devices stay as they pose. */
void faults_clear (void);

FaultCounts faults_get_counts (void);

/* All but those of objects that are alive. */
void faults_reset_counts (void);

/* Starts to note call sites; then returns a line "NAME OFFSET" for each. */
void faults_record_sites (void);
gchar *faults_get_sites (void);
