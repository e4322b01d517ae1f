/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcoverage.h"

#include "os/gstclsystem.h"

/* In a smaller frame, a kernel's border would look like a cut. */
#define MIN_SIDE 32

/* No two are alike, so a flat picture matches few of them. */
static const guint8 pattern[16] = { 0x51, 0x7b, 0x63, 0x8d, 0x47, 0x95, 0x6d,
  0x83, 0x59, 0x9b, 0x71, 0x4d, 0x89, 0x5f, 0x77, 0x69 };

/* A fill takes whole patterns only. A plane that has lost its padding lies in a
 * buffer of the device's, and all of that is looked at. */
static gsize
get_size (const GstClDevicePlane *target, const GstClPlane *plane)
{
  if (target->stride < plane->stride)
    return gst_cl_plane_get_room (plane);
  return target->stride * plane->rows / sizeof pattern * sizeof pattern;
}

gboolean
gst_cl_coverage_begin (const GstClDevicePlane *target, const GstClPlane *plane,
    GstClCommands *commands, GError **error)
{
  const gsize size = get_size (target, plane);

  return size == 0 ||
      GST_CL_ENQUEUE (commands, error, clEnqueueFillBuffer, target->handle,
          pattern, sizeof pattern, 0, size);
}

gboolean
gst_cl_coverage_end (const GstClDevicePlane *target, const GstClPlane *plane,
    GBytes **copy, GstClCommands *commands, GError **error)
{
  const gsize size = get_size (target, plane);
  gpointer data = g_try_malloc (size);

  if (!data)
    return size == 0 || gst_cl_refuse_memory (size, error);
  *copy = g_bytes_new_take (data, size);
  return GST_CL_ENQUEUE (commands, error, clEnqueueReadBuffer, target->handle,
      CL_FALSE, 0, size, data);
}

typedef struct
{
  const guint8 *data;
  gsize size;
} Copy;

/* Among @count bytes from @start. Those beyond the copy count as written. */
static gsize
count_unwritten (const Copy *copy, gsize start, gsize count)
{
  gsize unwritten = 0;

  for (gsize i = start; i < MIN (start + count, copy->size); i++)
    unwritten += copy->data[i] == pattern[i % sizeof pattern];
  return unwritten;
}

/* A kernel that merely overruns its last packed row has also written where the
 * padding would be, and stops soon. */
static gboolean
has_padded_rows (const Copy *copy, const GstClPlane *plane)
{
  const gsize packed_end = plane->row * plane->rows,
              end = gst_cl_plane_get_span (plane, plane->stride);
  const gsize padding = plane->stride - plane->row, beyond = end - packed_end;
  const gsize written = beyond - count_unwritten (copy, packed_end, beyond);
  gsize gaps = 0;

  for (guint y = 0; y + 1 < plane->rows; y++)
    gaps += count_unwritten (copy, y * plane->stride + plane->row, padding);
  return written > 0 &&
      (2 * gaps > beyond || (beyond > plane->row && 2 * written > beyond));
}

/* Whether there is a band of more than a sixteenth at the right or at the
 * bottom that is unwritten, with none to match it at the other side. */
static gboolean
is_cut (const Copy *copy, const GstClPlane *plane, gsize stride)
{
  const gsize columns = plane->row / 16 + 1, rows = plane->rows / 16 + 1;
  gsize left = 0, right = 0, top = 0, bottom = 0;

  /* The copy may lack the end of the last row. */
  const guint known = MIN (plane->rows, copy->size / stride);
  for (guint y = 0; y < known; y++) {
    left += count_unwritten (copy, y * stride, columns);
    right += count_unwritten (copy, y * stride + plane->row - columns, columns);
    top += y < rows ? count_unwritten (copy, y * stride, plane->row) : 0;
    bottom +=
        y + rows >= known ? count_unwritten (copy, y * stride, plane->row) : 0;
  }
  return (right == columns * known && 2 * left < right) ||
      (bottom == rows * plane->row && 2 * top < bottom);
}

GstClCoverage
gst_cl_coverage_judge (
    const GstClDevicePlane *target, const GstClPlane *plane, GBytes *bytes)
{
  const Copy copy = { g_bytes_get_data (bytes, NULL),
    g_bytes_get_size (bytes) };
  gsize unwritten = 0;

  if (target->stride < plane->stride && has_padded_rows (&copy, plane))
    return GST_CL_COVERAGE_PADDED;

  for (guint y = 0; y < plane->rows; y++)
    unwritten += count_unwritten (&copy, y * target->stride, plane->row);
  if (unwritten > plane->row * plane->rows / 2)
    return GST_CL_COVERAGE_LITTLE;
  return plane->row >= MIN_SIDE && plane->rows >= MIN_SIDE &&
          is_cut (&copy, plane, target->stride)
      ? GST_CL_COVERAGE_CUT
      : GST_CL_COVERAGE_WHOLE;
}
