/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* balance and background. See common.cl. */

#if defined(TUNED_BALANCE)
#define SETTINGS , BALANCE_PARAMS
#define VALUES , BALANCE_ARGS
#define SHORT_FORM balance (FRAME_ARGS VALUES)
#else
#define SETTINGS \
  , global const int *previous_mean, global int *mean, global uint *results, \
      uint age, int share, uchar level
#define VALUES , previous_mean, mean, results, age, share, level
#define SHORT_FORM background (FRAME_ARGS, width VALUES)
#endif

#if defined(GST_CL_ROWS) && defined(TUNED_BALANCE)
INLINE void
adjust_row (
    global const Sample *in, global Sample *out, int width, BALANCE_PARAMS)
{
  ALONG (x, width) {
    uint red = channel_at (in, x, 0), green = channel_at (in, x, 1),
         blue = channel_at (in, x, 2);

    adjust (&red, &green, &blue, BALANCE_ARGS);
#if CHANNELS == 4
    ((global Word *) out)[x] = red << 8 * SRC_R | green << 8 * SRC_G |
        blue << 8 * SRC_B |
        (((global const Word *) in)[x] & 255u << 8 * FOURTH);
#elif CHANNELS == 3
    out[3 * x + SRC_R] = red;
    out[3 * x + SRC_G] = green;
    out[3 * x + SRC_B] = blue;
#else
    out[x] = GST_LUMA (red, green, blue);
#endif
  }
}

/* Each loop knows whether it has a curve. */
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  for (int y = top; y < bottom; y++) {
    if (curve_length > 1)
      adjust_row (SRC_ROW (y), DST_ROW (y), width, gain, offset, cosine,
          red_to_blue, blue_to_red, curve, 2);
    else
      adjust_row (SRC_ROW (y), DST_ROW (y), width, gain, offset, cosine,
          red_to_blue, blue_to_red, curve, 1);
  }
}

#elif defined(GST_CL_ROWS)
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample line[MAX_SIDE] ALIGNED;
  uint changed = 0;

  for (int y = top; y < bottom; y++) {
    const Index row = (Index) y * width;

    load_lumas (line, SRC_ROW (y), width);
    ALONG (x, width) {
      const bool moved = follow (
          line[x], previous_mean[row + x], mean + row + x, age, share, level);

      line[x] = moved ? GST_MAX : 0;
      changed += moved;
    }
    store_grays (DST_ROW (y), line, SRC_ROW (y), width);
  }
  atomic_add (results, changed);
}
#endif
