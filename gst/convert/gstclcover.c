/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcover.h"

#define RIGHT(area) ((area).x + (area).w)
#define BOTTOM(area) ((area).y + (area).h)

static GstVideoRectangle
between (gint left, gint top, gint right, gint bottom)
{
  return left < right && top < bottom
      ? (GstVideoRectangle){ left, top, right - left, bottom - top }
      : (GstVideoRectangle){ 0 };
}

GstVideoRectangle
gst_cl_rectangle_intersect (GstVideoRectangle a, GstVideoRectangle b)
{
  return between (MAX (a.x, b.x), MAX (a.y, b.y), MIN (RIGHT (a), RIGHT (b)),
      MIN (BOTTOM (a), BOTTOM (b)));
}

static GstVideoRectangle
get_whole (const GstVideoInfo *canvas)
{
  return (GstVideoRectangle){ 0, 0, canvas->width, canvas->height };
}

static void
add (GArray *open, GstVideoRectangle area)
{
  if (area.w > 0)
    g_array_append_val (open, area);
}

GstClCover
gst_cl_cover_start (const GstVideoInfo *canvas)
{
  GstClCover self = { canvas,
    g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle)) };

  add (self.open, get_whole (canvas));
  return self;
}

void
gst_cl_cover_clear (GstClCover *self)
{
  g_array_unref (self->open);
}

GstVideoRectangle
gst_cl_cover_get_window (const GstClCover *self, GstVideoRectangle area)
{
  const GstVideoInfo *canvas = self->canvas;
  const gint across = 1 << canvas->finfo->w_sub[1],
             down = 1 << canvas->finfo->h_sub[1];
  gint left = canvas->width, top = canvas->height, right = 0, bottom = 0;

  for (guint i = 0; i < self->open->len; i++) {
    const GstVideoRectangle seen = gst_cl_rectangle_intersect (
        area, g_array_index (self->open, GstVideoRectangle, i));

    if (seen.w == 0)
      continue;
    left = MIN (left, GST_ROUND_DOWN_N (seen.x, across));
    top = MIN (top, GST_ROUND_DOWN_N (seen.y, down));
    right = MAX (right, GST_ROUND_UP_N (RIGHT (seen), across));
    bottom = MAX (bottom, GST_ROUND_UP_N (BOTTOM (seen), down));
  }
  return gst_cl_rectangle_intersect (
      between (left, top, right, bottom), get_whole (canvas));
}

void
gst_cl_cover_hide (GstClCover *self, GstVideoRectangle area)
{
  const GstVideoInfo *canvas = self->canvas;
  const gint across = 1 << canvas->finfo->w_sub[1],
             down = 1 << canvas->finfo->h_sub[1];
  const GstVideoRectangle cells = between (GST_ROUND_UP_N (area.x, across),
      GST_ROUND_UP_N (area.y, down),
      RIGHT (area) >= canvas->width ? canvas->width
                                    : GST_ROUND_DOWN_N (RIGHT (area), across),
      BOTTOM (area) >= canvas->height ? canvas->height
                                      : GST_ROUND_DOWN_N (BOTTOM (area), down));

  for (guint i = self->open->len; i-- > 0;) {
    const GstVideoRectangle old = g_array_index (
                                self->open, GstVideoRectangle, i),
                            hole = gst_cl_rectangle_intersect (old, cells);

    if (hole.w == 0)
      continue;
    g_array_remove_index_fast (self->open, i);
    add (self->open, between (old.x, old.y, RIGHT (old), hole.y));
    add (self->open, between (old.x, hole.y, hole.x, BOTTOM (hole)));
    add (
        self->open, between (RIGHT (hole), hole.y, RIGHT (old), BOTTOM (hole)));
    add (self->open, between (old.x, BOTTOM (hole), RIGHT (old), BOTTOM (old)));
  }
}
