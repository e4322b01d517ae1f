/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes a tensor of RGB or gray samples. The table has the bits of the value of
 * each of 256 samples, for each channel in the tensor's order. So nothing is
 * calculated here, and every device gives the same bytes. */

typedef struct
{
  global const uchar *in; /* a row */
  global uchar *out; /* that of the first channel */
  global const uint *table;
  int channels, is_reversed, value_size;
  int step; /* to the next pixel, in values */
  size_t gap; /* to the next channel, likewise */
} Row;

/* @shape has the channels, whether they are reversed, the size of a value, and
 * the rows of a channel's plane, or 0 if the channels of a pixel lie together.
 */
#define PARAMS \
  global const uchar *src, global uchar *dst, int src_stride, int dst_stride, \
      global const uint *table, int4 shape, int width, int top
#define ROW(number) \
  { \
    src + (size_t) (number) *src_stride, dst + (size_t) (number) *dst_stride, \
        table, shape.x, shape.y, shape.z, shape.w ? 1 : shape.x, \
        shape.w ? (size_t) shape.w *width : 1 \
  }

/* Runs the statement with the type of a value as Value. */
#define WITH_TYPE(row, ...) \
  if ((row)->value_size == 4) { \
    typedef uint Value; \
    __VA_ARGS__; \
  } else if ((row)->value_size == 2) { \
    typedef ushort Value; \
    __VA_ARGS__; \
  } else { \
    typedef uchar Value; \
    __VA_ARGS__; \
  }

#define SAMPLES(row, c) \
  ((row)->in + ((row)->is_reversed ? (row)->channels - 1 - (c) : (c)))
#define VALUES(row, c) ((global Value *) (row)->out + (c) * (row)->gap)

#ifndef GST_CL_ROWS
kernel void
gst_cl_pixels (PARAMS)
{
  const Row row = ROW (get_global_id (1) + top);
  const int x = get_global_id (0);

  for (int c = 0; x < width && c < row.channels; c++) {
    const uint bits = table[256 * c + SAMPLES (&row, c)[x * row.channels]];

    WITH_TYPE (&row, VALUES (&row, c)[x * row.step] = bits)
  }
}

#else
/* The steps are constants in each call. A processor's own gathers are slower
 * than this. */
static inline __attribute__ ((always_inline)) void
look_up (const Row *row, int c, ptrdiff_t width, int channels, int step)
{
  global const uchar *restrict in = SAMPLES (row, c);
  global const uint *restrict table = row->table + 256 * c;

  WITH_TYPE (
      row, global Value *restrict out = VALUES (row, c);
      _Pragma (
          "clang loop vectorize(disable) unroll_count(8)") for (ptrdiff_t x = 0;
                                                                x < width; x++)
          out[x * step] = table[in[x * channels]])
}

ROWS_KERNEL void
gst_cl_rows (PARAMS, int rows)
{
  const int strip = get_global_id (1), strips = get_global_size (1);

  for (int y = top + rows * strip / strips;
       y < top + rows * (strip + 1) / strips; y++) {
    const Row row = ROW (y);

    for (int c = 0; c < row.channels; c++) {
      if (row.channels == 1)
        look_up (&row, c, width, 1, 1);
      else if (row.step == 1)
        look_up (&row, c, width, 3, 1);
      else
        look_up (&row, c, width, 3, 3);
    }
  }
}
#endif
