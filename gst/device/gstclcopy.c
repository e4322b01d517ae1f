/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcopy.h"

#include <string.h>

#define PIECE_SIZE (512 << 10)
#define MAX_HELPERS 7

/* Helpers that come too late find no piece, so nobody waits for them. */
typedef struct
{
  GstClPlane plane;
  guint8 *to;
  const guint8 *from;
  gsize to_stride, from_stride;
  guint piece_rows;
  gint next_row; /* atomic */

  GMutex lock;
  GCond done;
  guint rows_left;
} Copy;

static void
copy_piece (const Copy *self, gsize top, guint rows)
{
  guint8 *to = self->to + top * self->to_stride;
  const guint8 *from = self->from + top * self->from_stride;

  if (self->to_stride == self->from_stride) {
    memcpy (to, from, (rows - 1) * self->to_stride + self->plane.row);
    return;
  }
  for (gsize y = 0; y < rows; y++)
    memcpy (to + y * self->to_stride, from + y * self->from_stride,
        self->plane.row);
}

static void
copy_pieces (Copy *self)
{
  guint top, copied = 0;

  while ((top = g_atomic_int_add (&self->next_row, self->piece_rows)) <
      self->plane.rows) {
    const guint rows = MIN (self->piece_rows, self->plane.rows - top);

    copy_piece (self, top, rows);
    copied += rows;
  }

  g_mutex_lock (&self->lock);
  if ((self->rows_left -= copied) == 0)
    g_cond_signal (&self->done);
  g_mutex_unlock (&self->lock);
}

static void
copy_clear (gpointer data)
{
  g_mutex_clear (&((Copy *) data)->lock);
  g_cond_clear (&((Copy *) data)->done);
}

static void
help (gpointer copy, gpointer unused)
{
  copy_pieces (copy);
  g_atomic_rc_box_release_full (copy, copy_clear);
}

static gpointer
make_helpers (gpointer unused)
{
  return g_thread_pool_new (
      help, NULL, (gint) g_get_num_processors (), FALSE, NULL);
}

void
gst_cl_copy_rows (const GstClPlane *plane, guint8 *to, gsize to_stride,
    const guint8 *from, gsize from_stride)
{
  static GOnce once = G_ONCE_INIT;
  GThreadPool *pool = g_once (&once, make_helpers, NULL);
  const guint piece_rows = MAX (PIECE_SIZE / plane->row, 1);
  const guint helpers = MIN (MIN (plane->rows / piece_rows / 2, MAX_HELPERS),
      (guint) g_thread_pool_get_max_threads (pool) - 1);
  Copy *self = g_atomic_rc_box_new (Copy);

  *self = (Copy){ *plane, to, from, to_stride, from_stride, piece_rows,
    .rows_left = plane->rows };
  g_mutex_init (&self->lock);
  g_cond_init (&self->done);
  for (guint i = 0;
       i < helpers && g_thread_pool_unprocessed (pool) < MAX_HELPERS; i++)
    g_thread_pool_push (pool, g_atomic_rc_box_acquire (self), NULL);
  copy_pieces (self);

  g_mutex_lock (&self->lock);
  while (self->rows_left > 0)
    g_cond_wait (&self->done, &self->lock);
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, copy_clear);
}
