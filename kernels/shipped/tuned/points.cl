/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* invert, threshold, motion and sobel. See common.cl. */

#if defined(TUNED_INVERT)
#define SETTINGS
#define VALUES
#define SHORT_FORM invert (FRAME_ARGS)
#elif defined(TUNED_THRESHOLD)
#define SETTINGS , uchar level
#define VALUES , level
#define SHORT_FORM threshold (FRAME_ARGS, level)
#elif defined(TUNED_MOTION)
#define SETTINGS \
  , global const uchar *previous1, global uint *results, uchar level
#define VALUES , previous1, results, level
#define SHORT_FORM \
  motion (src, dst, previous1, src_stride, dst_stride, results, level)
#else
#define SETTINGS
#define VALUES
#define SHORT_FORM sobel (SHORT_ARGS)
#endif

#if defined(GST_CL_ROWS) && defined(TUNED_INVERT)
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  for (int y = top; y < bottom; y++) {
    global const Sample *in = SRC_ROW (y);
    global Sample *out = DST_ROW (y);

#if CHANNELS == 4
    ALONG (x, width)
      ((global Word *) out)[x] =
          ((global const Word *) in)[x] ^ ~(255u << 8 * FOURTH);
#else
    ALONG (i, SAMPLES)
      out[i] = ~in[i];
#endif
  }
}

#elif defined(GST_CL_ROWS) && defined(TUNED_THRESHOLD)
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample line[MAX_SIDE] ALIGNED;

  for (int y = top; y < bottom; y++) {
    load_lumas (line, SRC_ROW (y), width);
    ALONG (x, width)
      line[x] = line[x] >= (Sample) (level * (GST_MAX / 255)) ? GST_MAX : 0;
    store_grays (DST_ROW (y), line, SRC_ROW (y), width);
  }
}

#elif defined(GST_CL_ROWS) && defined(TUNED_MOTION)
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample line[MAX_SIDE] ALIGNED, before[MAX_SIDE] ALIGNED;
  uint changed = 0;

  for (int y = top; y < bottom; y++) {
    load_lumas (line, SRC_ROW (y), width);
    load_lumas (before,
        (global const Sample *) (previous1 + (Index) y * src_stride), width);
    ALONG (x, width) {
      const Sample gap = MOST (line[x], before[x]) - LEAST (line[x], before[x]);
      const bool moved = gap > (Sample) (level * (GST_MAX / 255));

      line[x] = moved ? GST_MAX : 0;
      changed += moved;
    }
    store_grays (DST_ROW (y), line, SRC_ROW (y), width);
  }
  atomic_add (results, changed);
}

#elif defined(GST_CL_ROWS)
#if SRC_PIXEL_SIZE == 2
typedef int Slope;
#else
typedef short Slope;
#endif

INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample lumas[3][MAX_SIDE + 128] ALIGNED, edges[MAX_SIDE] ALIGNED;

  for (int y = top - 2; y < bottom; y++) {
    const Sample *up = lumas[(y + 2) % 3] + 64,
                 *level = lumas[(y + 3) % 3] + 64;
    Sample *down = lumas[(y + 4) % 3] + 64;
    load_lumas (down, SRC_ROW (y + 1), width);
    PAD_LINE (down, 1, 1);
    if (y < top)
      continue;

    const Index one = NEXT_PIXEL / CHANNELS;
    ALONG (x, width) {
      const Slope falling = down[x + one] - up[x - one],
                  rising = up[x + one] - down[x - one];
      const Slope across =
                      falling + rising + 2 * (level[x + one] - level[x - one]),
                  along = falling - rising + 2 * (down[x] - up[x]);
      const Slope edge =
          MOST (across, (Slope) -across) + MOST (along, (Slope) -along);

      edges[x] = LEAST (edge, (Slope) GST_MAX);
    }
    store_grays (DST_ROW (y), edges, SRC_ROW (y), width);
  }
}
#endif
