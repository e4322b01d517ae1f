/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* histogram and histogram3d. Each strip of rows, or each work group, counts by
 * itself, and adds that to the results at its end. See common.cl. */

#define LEVEL(luma) ((luma) >> (SRC_PIXEL_SIZE == 2 ? 8 : 0))

#ifdef TUNED_HISTOGRAM
#define SETTINGS
#define VALUES
#else
#define SETTINGS , int bins
#define VALUES , bins
#define SHORT_FORM histogram3d (FRAME_ARGS, bins)
#define MERGED_STRIPS 4
#endif

#if defined(TUNED_HISTOGRAM) && !defined(GST_CL_ROWS)
#define SHARED (256 / 4)
#define GROUP_ROWS 16

INLINE void
filter_pixel (PARAMS, local uint4 *memory)
{
  local uint *counts = (local uint *) memory;
  const int x = get_global_id (0), y = get_global_id (1);
  const int top = get_global_offset (1), bottom = top + get_global_size (1);

  /* Of that many rows, the first one's groups count all. */
  const int end = (y - top) % GROUP_ROWS ? y : min (y + GROUP_ROWS, bottom);
  for (int i = get_local_id (0); end > y && i < 256; i += get_local_size (0))
    counts[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int row = y; x < width && row < end; row++)
    atomic_inc (&counts[LEVEL (gst_luma (gst_read (src, src_stride, x, row)))]);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = get_local_id (0); end > y && i < 256; i += get_local_size (0)) {
    if (counts[i])
      atomic_add (&results[i], counts[i]);
  }
}

#elif defined(TUNED_HISTOGRAM)
/* Neighbours are often alike, and would wait for each other's count. */
#define WAYS 4

INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample lumas[MAX_SIDE] ALIGNED;
  uint counts[WAYS][256] = { 0 };

  for (int y = top; y < bottom; y++) {
    Index x = 0;

    load_lumas (lumas, SRC_ROW (y), width);
    for (; x + WAYS <= width; x += WAYS) {
      EACH (way, WAYS)
        counts[way][LEVEL (lumas[x + way])]++;
    }
    for (; x < width; x++)
      counts[0][LEVEL (lumas[x])]++;
  }

  for (int i = 0; i < 256; i++) {
    uint count = 0;

    EACH (way, WAYS)
      count += counts[way][i];
    if (count)
      atomic_add (&results[i], count);
  }
}

#elif defined(GST_CL_ROWS)
/* With more cells than these, each pixel goes straight to the results. */
#define OWN_CELLS (32 * 32 * 32)

/* A pixel's cell, with its level in the lowest byte. */
#define BIN(value) ((value) * (uint) bins >> (SRC_PIXEL_SIZE == 2 ? 16 : 8))
#define SORT(red, green, blue) \
  (((BIN (red) * (uint) bins + BIN (green)) * (uint) bins + BIN (blue)) << 8 | \
      LEVEL (GST_LUMA (red, green, blue)))

INLINE void
add_to_cell (global uint *results, uint cell, uint pixels, uint levels)
{
  atomic_add (&results[2 * cell], pixels);
  atomic_add (&results[2 * cell + 1], levels);
}

INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  const int cells = bins * bins * bins, own = cells <= OWN_CELLS ? cells : 0;
  uint sums[OWN_CELLS][2];
  uint pixels[MAX_SIDE] ALIGNED;

  for (int i = 0; i < own; i++)
    sums[i][0] = sums[i][1] = 0;
  for (int y = top; y < bottom; y++) {
    global const Sample *in = SRC_ROW (y);

    MAP_PIXELS (uint, pixels, in, SORT);
    for (Index x = 0; own && x < width; x++) {
      const uint pixel = pixels[x];

      sums[pixel >> 8][0]++;
      sums[pixel >> 8][1] += pixel & 255;
    }
    for (Index x = 0; !own && x < width; x++)
      add_to_cell (results, pixels[x] >> 8, 1, pixels[x] & 255);
  }

  for (int i = 0; i < own; i++) {
    if (sums[i][0])
      add_to_cell (results, i, sums[i][0], sums[i][1]);
  }
}
#endif
