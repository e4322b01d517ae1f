/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The entry points of a tuned form. See common.cl. */

#ifdef GST_CL_ROWS
/* A family that pays for each start defines this as more than 1. */
#ifndef MERGED_STRIPS
#define MERGED_STRIPS 1
#endif

ROWS_KERNEL __attribute__ ((min_vector_width (512))) void
gst_cl_rows (PARAMS, int columns, int top, int rows)
{
  const int strip = get_global_id (1), strips = get_global_size (1);
  const int merged = MERGED_STRIPS;

  if (columns > 0 && strip % merged == 0)
    filter_rows (ARGS, top + rows * strip / strips,
        top + rows * LEAST (strip + merged, strips) / strips);
}

#elif defined(SHARED)
kernel void
gst_cl_pixels (PARAMS, int columns)
{
  local uint4 memory[SHARED];

  if (columns > 0)
    filter_pixel (ARGS, memory);
}

#else
/* The short form is as fast as the bus. */
kernel void
gst_cl_pixels (PARAMS, int columns)
{
  if ((int) get_global_id (0) < columns)
    SHORT_FORM;
}
#endif
