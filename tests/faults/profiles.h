/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the drivers of other machines say of themselves, and what they do with
 * the host's memory, by their sources and guides. Thread-safe. */

#pragma once

#include <CL/cl.h>
#include <glib.h>

typedef struct Profile
{
  const gchar *name, *version;
  cl_uint vendor;
  cl_bool unified;

  /* A wrap of memory that cannot be written fails; unless the host gives up its
   * access, where that @copies_unwritable. */
  gboolean needs_writable, copies_unwritable;
  guint alignment; /* a wrap is a copy unless its address and size are
                      multiples; 0: always */
  gboolean wraps_waste; /* memory, and speed no transfer up */
  gboolean wraps_exclude; /* each other, where they overlap */
  gboolean needs_mapped; /* memory, for a large transfer to be fast */
} Profile;

/* NULL if there is none of that name. */
const Profile *profile_find (const gchar *name);

/* These count what a call costs or breaches. @self may be NULL. */
cl_int profile_note_wrap (
    const Profile *self, cl_mem_flags flags, const gchar *host, gsize size);
void profile_note_transfer (
    const Profile *self, gconstpointer host, gsize size);
