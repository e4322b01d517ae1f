/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Metas and events that hold coordinates go where the pixels go. */

#include "convert.h"
#include "rig.h"

#define GRAY(width, height) \
  "video/x-raw,format=GRAY8,framerate=25/1,pixel-aspect-ratio=1/" \
  "1,width=" #width ",height=" #height

/* Each input is 1280x720. */
static const struct
{
  const gchar *element, *in, *out;
  GstVideoRectangle crop, area;
  guint corner; /* of the area, at which the marked one starts: 1 is right, 2 is
                   down */
} ways[] = {
  { "clconvert", GRAY (1280, 720), GRAY (640, 360),
      .area = { 200, 50, 100, 50 } },
  { "clconvert", GRAY (1280, 720), GRAY (640, 640),
      .area = { 200, 190, 100, 50 } },
  { "clconvert add-borders=false", GRAY (1280, 720), GRAY (640, 720),
      .area = { 200, 100, 100, 100 } },
  { "clconvert", GRAY (640, 360), GRAY (640, 360), { 300, 60, 640, 360 },
      { 100, 40, 200, 100 } },
  { "clconvert", GRAY (640, 360), GRAY (320, 320), { 300, 60, 640, 360 },
      { 50, 90, 100, 50 } },
  { "clconvert crop-left=300 crop-right=340 video-direction=90r",
      GRAY (1280, 720), GRAY (360, 320), .area = { 260, 50, 50, 100 }, 1 },
  { "clconvert crop-top=80 video-direction=180", GRAY (1280, 720),
      GRAY (1280, 640), .area = { 680, 520, 200, 100 }, 3 },
  { "clconvert crop-left=40 video-direction=90l", GRAY (640, 360),
      GRAY (400, 600), { 300, 60, 640, 360 }, { 60, 340, 100, 200 }, 2 },
};

static const GstVideoRectangle marked = { 400, 100, 200, 100 };

static GstBuffer *
make_marked_frame (const GstVideoRectangle *crop)
{
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, (gsize) 1280 * 720, NULL);
  g_autoptr (GstBuffer) pixel = gst_buffer_new_memdup ("abcdefgh", 8);

  gst_buffer_memset (buffer, 0, 0, G_MAXSIZE);
  for (gsize y = marked.y; y < (gsize) marked.y + marked.h; y++)
    gst_buffer_memset (buffer, y * 1280 + marked.x, 255, marked.w);
  gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_GRAY8, 1280, 720);
  gst_buffer_add_video_region_of_interest_meta (
      buffer, "face", marked.x, marked.y, marked.w, marked.h)
      ->id = 7;

  gst_buffer_add_video_meta (
      pixel, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 2, 1);
  g_autoptr (GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw (
          pixel, marked.x, marked.y, marked.w, marked.h, 0);
  g_autoptr (GstVideoOverlayComposition) overlay =
      gst_video_overlay_composition_new (rectangle);
  gst_buffer_add_video_overlay_composition_meta (buffer, overlay);

  if (crop->w) {
    GstVideoCropMeta *meta = gst_buffer_add_video_crop_meta (buffer);

    *meta =
        (GstVideoCropMeta){ meta->meta, crop->x, crop->y, crop->w, crop->h };
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "cut off", 0, 0, 50, 50);
  }
  return buffer;
}

static void
check_area (GstVideoRectangle got, GstVideoRectangle wanted)
{
  fail_unless (memcmp (&got, &wanted, sizeof got) == 0, "%dx%d at %d,%d", got.w,
      got.h, got.x, got.y);
}

static GstVideoRectangle
find_white (GstBuffer *buffer, const GstVideoInfo *info)
{
  gint left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  for (gint i = 0; i < info->width * info->height; i++) {
    if (map.data[i] < 128)
      continue;
    left = MIN (left, i % info->width);
    right = MAX (right, i % info->width + 1);
    top = MIN (top, i / info->width);
    bottom = i / info->width + 1;
  }
  gst_buffer_unmap (buffer, &map);
  return (GstVideoRectangle){ left, top, right - left, bottom - top };
}

static Rig *
start_way (guint index)
{
  use_pocl (1, "");
  Rig *rig = rig_new ("%s", ways[index].element);

  gst_harness_set_caps_str (rig->h, ways[index].in, ways[index].out);
  return rig;
}

GST_START_TEST (test_metas_follow_their_pixels)
{
  g_autoptr (Rig) rig = start_way (__i__);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, make_marked_frame (&ways[__i__].crop));
  const GstVideoInfo out = rig_get_output (rig);
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta_id (output, 7);
  const GstVideoOverlayCompositionMeta *overlay =
      gst_buffer_get_video_overlay_composition_meta (output);
  GstVideoRectangle area;

  check_area (find_white (output, &out), ways[__i__].area);
  fail_unless (region && overlay);
  check_area ((GstVideoRectangle){ (gint) region->x, (gint) region->y,
                  (gint) region->w, (gint) region->h },
      ways[__i__].area);
  fail_unless_equals_int (gst_buffer_get_n_meta (output,
                              GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      1);
  gst_video_overlay_rectangle_get_render_rectangle (
      gst_video_overlay_composition_get_rectangle (overlay->overlay, 0),
      &area.x, &area.y, (guint *) &area.w, (guint *) &area.h);
  check_area (area, ways[__i__].area);

  /* Its two pixels lie along the longer side. */
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw (
      gst_video_overlay_composition_get_rectangle (overlay->overlay, 0), 0);
  fail_unless_equals_int (
      gst_buffer_get_video_meta (pixels)->height, area.h > area.w ? 2 : 1);
  fail_if (gst_buffer_memcmp (
      pixels, 0, ways[__i__].corner & 2 ? "efghabcd" : "abcdefgh", 8));
}
GST_END_TEST;

GST_START_TEST (test_pointer_goes_back_to_its_pixel)
{
  g_autoptr (Rig) rig = start_way (__i__);
  const GstVideoRectangle area = ways[__i__].area;
  const guint corner = ways[__i__].corner;
  gdouble x = 0, y = 0;
  GstEvent *event;

  gst_buffer_unref (gst_harness_push_and_pull (
      rig->h, make_marked_frame (&ways[__i__].crop)));
  gst_harness_push_upstream_event (rig->h,
      gst_navigation_event_new_mouse_move (area.x + (corner & 1 ? area.w : 0),
          area.y + (corner & 2 ? area.h : 0), 0));
  while ((event = gst_harness_try_pull_upstream_event (rig->h))) {
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates (event, &x, &y);
    gst_event_unref (event);
  }
  fail_unless (x == marked.x && y == marked.y, "%g,%g", x, y);
}
GST_END_TEST;

static Suite *
coordinates_suite (void)
{
  Suite *suite = suite_create ("coordinates");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_metas_follow_their_pixels, G_N_ELEMENTS (ways));
  add_shared_test (
      tc, test_pointer_goes_back_to_its_pixel, G_N_ELEMENTS (ways));
  return suite;
}

GST_CHECK_MAIN (coordinates);
