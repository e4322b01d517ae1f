/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "profiles.h"

#include <string.h>

#include "objects.h"

#define LARGE_TRANSFER (64 << 10)

static const Profile profiles[] = {
  { "nvidia", "OpenCL 3.0 CUDA", 0x10de, CL_FALSE, .alignment = 1 },
  { "intel", "OpenCL 3.0 NEO ", 0x8086, CL_TRUE, .needs_writable = TRUE,
      .copies_unwritable = TRUE, .alignment = 64 },
  { "arc", "OpenCL 3.0 NEO ", 0x8086, CL_FALSE, .wraps_waste = TRUE },
  { "rocm", "OpenCL 2.0 ", 0x1002, CL_FALSE, .needs_writable = TRUE,
      .alignment = 1, .needs_mapped = TRUE },
  { "mali", "OpenCL 3.0 v1.r32p1", 0x13b5, CL_TRUE, .wraps_waste = TRUE },
  { "pi", "OpenCL 3.0 ", 0x14e4, CL_TRUE, .wraps_waste = TRUE },
  { "jetson", "OpenCL 1.2 PoCL HSTR: CUDA-sm_72", 0x10de, CL_TRUE,
      .alignment = 1, .wraps_exclude = TRUE },
  { "clover", "OpenCL 1.1 Mesa 22.3.6", 0x1002, CL_FALSE },
};

const Profile *
profile_find (const gchar *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (profiles); i++) {
    if (g_str_equal (name, profiles[i].name))
      return &profiles[i];
  }
  return NULL;
}

static gboolean
is_writable (gconstpointer address)
{
  g_autofree gchar *maps = NULL;

  g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL);
  for (gchar *line = maps; line && *line; line = strchr (line, '\n') + 1) {
    const guint64 start = g_ascii_strtoull (line, &line, 16),
                  end = g_ascii_strtoull (line + 1, &line, 16);

    if ((guintptr) address >= start && (guintptr) address < end)
      return line[2] == 'w';
  }
  return FALSE;
}

static void
count (guint *counter, gboolean when)
{
  g_mutex_lock (&faults_lock);
  *counter += when;
  g_mutex_unlock (&faults_lock);
}

cl_int
profile_note_wrap (
    const Profile *self, cl_mem_flags flags, const gchar *host, gsize size)
{
  if (!self)
    return CL_SUCCESS;

  const gboolean unwritable = self->needs_writable && !is_writable (host);
  const gboolean fails = unwritable &&
      !(self->copies_unwritable && flags & CL_MEM_READ_ONLY &&
          flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY));

  count (&faults_counts.breaches,
      fails || self->wraps_waste ||
          (self->wraps_exclude && objects_overlap_a_wrap (host, size)));
  count (&faults_counts.hidden_copies,
      !fails &&
          (unwritable || !self->alignment ||
              ((guintptr) host | size) % self->alignment));
  return fails ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

void
profile_note_transfer (const Profile *self, gconstpointer host, gsize size)
{
  count (&faults_counts.breaches,
      self && self->needs_mapped && size >= LARGE_TRANSFER &&
          !objects_is_mapping (host));
}
