/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values that the matrix takes, for a piece of a row on a CPU.
 *
 * A transposed picture is made in tiles. The input is resampled along its own
 * rows, each of which gives a column of the tile. */

#ifdef GST_CL_ROWS
/* In cells. The last piece of a row may be half as long again. */
#define PIECE 1536

/* All has to fit a stack of 2 MiB, which threads get where stacks have no
 * limit. */
#define TILE_CELLS (128 / MOST_SAMPLES)
#define TILE_ROWS (WIDE ? 64 : 128)

/* With room for steps that run past the end. */
#define LINE_FOR(cells) ((cells) *MOST_SAMPLES + 5 * LANES)
#define LINE LINE_FOR (PIECE * 3 / 2)

typedef VECTOR (Value, 8) Eight;

/* Of one lattice. */
typedef struct
{
  /* Weights of 0 may reach as far again beyond the last column. */
  Value columns[5 * COLUMNS] ALIGNED, room[4][LINE] ALIGNED;
  Value *lines[4];

  Value tile[4][TILE_ROWS][LINE_FOR (TILE_CELLS)] ALIGNED;
  int tile_x, tile_y;
} Piece;

/* With the set of @resamplers, of which the first takes the input's pixels. */
INLINE void
resample_lines (const Job *job, int lattice, int resamplers, int x, int count,
    int y, Piece *piece)
{
  EACH (c, 4)
    piece->lines[c] = piece->room[c];
  EACH (from, 1 + (CHROMA_X > 0)) {
    const int r = 2 * lattice + from;

    if (HAS (resamplers, from) && RESAMPLER (job, r)->components)
      resample (job, r, x, count, y, piece->columns, piece->lines);
  }
}

/* Of eight lines, whose first values are @from and @to. */
INLINE void
transpose (const Value *from, Value *to)
{
  Eight lines[8], mixed[8];

  EACH (i, 8)
    lines[i] = *(const Eight *) (from + i * TILE_ROWS);
  EACH (round, 3) {
    EACH (i, 4) {
      mixed[2 * i] = SHUFFLE (lines[i], lines[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * i + 1] =
          SHUFFLE (lines[i], lines[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    EACH (i, 8)
      lines[i] = mixed[i];
  }
  EACH (i, 8)
    *(Eight *) (to + i * LINE_FOR (TILE_CELLS)) = lines[i];
}

/* For @count samples of so many @rows, as far as they are no border. */
STEP void
fill_tile (const Job *job, int lattice, int x, int count, int y, int rows,
    Piece *piece)
{
  global const GstClLattice *area = &job->setup->lattices[lattice];
  const int components = RESAMPLER (job, 2 * lattice)->components |
      RESAMPLER (job, 2 * lattice + 1)->components;
  const int first = MOST (area->left - x, 0),
            end = LEAST (area->right - x, count);
  Value columns[4][8][TILE_ROWS] ALIGNED;

  piece->tile_x = x;
  piece->tile_y = y;
  for (int i = first; i < end; i++) {
    resample_lines (job, lattice, ~0, y, rows, x + i, piece);
#pragma nounroll
    for (int c = 0; c < 4; c++) {
      const int length = HAS (components, c) ? rows : 0;

#pragma nounroll
      for (int j = 0; j < length; j += LANES)
        *(Values *) &columns[c][i % 8][j] =
            *(const Values *) (piece->lines[c] + j);
#pragma nounroll
      for (int j = 0; (i % 8 == 7 || i == end - 1) && j < length; j += 8)
        transpose (&columns[c][0][j], &piece->tile[c][j][i / 8 * 8]);
    }
  }
}

STEP void
map_lines (const Job *job, int count, Piece *piece)
{
  for (int x = 0; x < count; x += 8 * BATCH) {
    Ints colors[3 * BATCH];

#pragma nounroll
    for (int i = 0; i < BATCH; i++) {
      EACH (c, 3)
        colors[3 * i + c] =
            CONVERT (Ints, ((const Eight *) (piece->lines[c] + x))[i]);
    }
    apply_curves (job->curves, colors);
#pragma nounroll
    for (int i = 0; i < BATCH; i++) {
      EACH (c, 3)
        ((Eight *) (piece->room[c] + x))[i] =
            CONVERT (Eight, colors[3 * i + c]);
    }
  }
  EACH (c, 3)
    piece->lines[c] = piece->room[c];
}

/* Points the lines of @piece to @count values from the output's sample @x on.
 */
INLINE void
find_values (const Job *job, int lattice, int resamplers, int x, int count,
    int y, Piece *piece)
{
  if (job->setup->transposes) {
    EACH (c, 4)
      piece->lines[c] = &piece->tile[c][y - piece->tile_y][x - piece->tile_x];
  } else {
    resample_lines (job, lattice, resamplers, x, count, y, piece);
  }
  if (job->setup->has_curves)
    map_lines (job, count, piece);
}
#endif
