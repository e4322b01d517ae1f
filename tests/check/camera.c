/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "camera.h"

#include <gst/base/gstpushsrc.h>

#include "rig.h"

G_DECLARE_FINAL_TYPE (Camera, camera, TEST, CAMERA, GstPushSrc)

struct _Camera
{
  GstPushSrc parent;
  guint spare, frames, padding;
  gboolean hidden, plain, noise, crop, region;
  GstVideoInfo info;
  guint frame;
  guint buffers;
  GstBuffer *token; /* each frame that is out holds it */
  gint flushing; /* atomic */
};

G_DEFINE_TYPE (Camera, camera, GST_TYPE_PUSH_SRC)

static gboolean
await_at_most (Camera *self, guint out)
{
  while ((guint) GST_MINI_OBJECT_REFCOUNT_VALUE (self->token) > out + 1) {
    if (g_atomic_int_get (&self->flushing))
      return FALSE;
    g_usleep (500);
  }
  return TRUE;
}

static GstCaps *
camera_fixate (GstBaseSrc *src, GstCaps *caps)
{
  caps = gst_caps_make_writable (gst_caps_truncate (caps));
  gst_structure_fixate_field_nearest_int (
      gst_caps_get_structure (caps, 0), "width", 160);
  gst_structure_fixate_field_nearest_int (
      gst_caps_get_structure (caps, 0), "height", 120);
  return gst_caps_fixate (caps);
}

static gboolean
camera_decide_allocation (GstBaseSrc *src, GstQuery *query)
{
  Camera *self = TEST_CAMERA (src);
  g_autoptr (GstBufferPool) pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  guint least = 0;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  fail_unless (gst_video_info_from_caps (&self->info, caps));
  fail_unless (gst_video_info_align (
      &self->info, &(GstVideoAlignment){ .padding_right = self->padding }));
  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &least, NULL);
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);

  /* A query that a flush has ended gives no minimum. */
  self->buffers = MAX (least, 1) + self->spare;
  gst_buffer_pool_config_set_params (
      config, caps, self->info.size, 0, self->buffers);
  gst_buffer_pool_set_config (pool, config);
  gst_query_add_allocation_pool (
      query, pool, self->info.size, 0, self->buffers);
  return self->hidden || await_at_most (self, 0);
}

typedef struct
{
  gpointer data;
  GstBuffer *token;
} Frame;

static void
frame_free (gpointer data)
{
  g_autofree Frame *frame = data;

  g_free (frame->data);
  gst_buffer_unref (frame->token);
}

static void
fill_frame (Camera *self, GstBuffer *buffer)
{
  GstVideoInfo *info = &self->info;
  const guint width = info->width, height = info->height;
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_WRITE));
  if (self->noise)
    fill_random (map.data, map.size, self->frame);
  else
    memset (map.data, (guint8) self->frame, map.size);
  gst_buffer_unmap (buffer, &map);

  if (self->padding)
    gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (info),
        width, height, GST_VIDEO_INFO_N_PLANES (info), info->offset,
        info->stride);
  if (self->region)
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", width / 3, height / 3, width / 2, height / 2);
  if (self->crop) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    *crop = (GstVideoCropMeta){ crop->meta, (self->frame + 1) % (width / 4 + 1),
      height / 16 * 4, width - width / 4, height - height / 16 * 4 };
  }
}

/* Like a driver's, its memory cannot be replaced while anyone holds it. */
static GstFlowReturn
camera_create (GstPushSrc *src, GstBuffer **buffer)
{
  Camera *self = TEST_CAMERA (src);
  g_autoptr (GstBufferPool) pool =
      gst_base_src_get_buffer_pool (GST_BASE_SRC (src));
  const gsize size = self->info.size;

  if (self->frames && self->frame >= self->frames)
    return GST_FLOW_EOS;
  if (!await_at_most (self, self->buffers - 1))
    return GST_FLOW_FLUSHING;

  GstFlowReturn flow = self->hidden
      ? GST_FLOW_OK
      : gst_buffer_pool_acquire_buffer (pool, buffer, NULL);
  if (flow != GST_FLOW_OK)
    return flow;
  if (self->hidden)
    *buffer = gst_buffer_new ();

  if (!self->plain) {
    Frame *frame = g_new (Frame, 1);

    *frame = (Frame){ g_malloc (size), gst_buffer_ref (self->token) };
    gst_buffer_replace_all_memory (*buffer,
        gst_memory_new_wrapped (
            0, frame->data, size, 0, size, frame, frame_free));
  }
  fill_frame (self, *buffer);
  GST_BUFFER_PTS (*buffer) = self->frame * FRAME_TIME;
  GST_BUFFER_DURATION (*buffer) = FRAME_TIME;
  self->frame++;
  return GST_FLOW_OK;
}

static gboolean
camera_is_seekable (GstBaseSrc *src)
{
  return TRUE;
}

static gboolean
camera_do_seek (GstBaseSrc *src, GstSegment *segment)
{
  TEST_CAMERA (src)->frame = segment->start / FRAME_TIME;
  segment->time = segment->start;
  return TRUE;
}

static gboolean
camera_unlock (GstBaseSrc *src)
{
  g_atomic_int_set (&TEST_CAMERA (src)->flushing, TRUE);
  return TRUE;
}

static gboolean
camera_unlock_stop (GstBaseSrc *src)
{
  g_atomic_int_set (&TEST_CAMERA (src)->flushing, FALSE);
  return TRUE;
}

/* A property's id is the offset of its member. */
static void
camera_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  G_STRUCT_MEMBER (guint, object, id) = G_VALUE_HOLDS_UINT (value)
      ? g_value_get_uint (value)
      : (guint) g_value_get_boolean (value);
}

static void
camera_finalize (GObject *object)
{
  gst_buffer_unref (TEST_CAMERA (object)->token);
  G_OBJECT_CLASS (camera_parent_class)->finalize (object);
}

static void
camera_init (Camera *self)
{
  self->token = gst_buffer_new ();
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

#define INSTALL(name, type, ...) \
  g_object_class_install_property (object_class, \
      G_STRUCT_OFFSET (Camera, name), \
      g_param_spec_##type (#name, NULL, NULL, __VA_ARGS__, \
          G_PARAM_WRITABLE | G_PARAM_CONSTRUCT))

static void
camera_class_init (CameraClass *klass)
{
  static GstStaticPadTemplate template = GST_STATIC_PAD_TEMPLATE ("src",
      GST_PAD_SRC, GST_PAD_ALWAYS,
      GST_STATIC_CAPS ("video/x-raw, format = { NV12, RGB, GRAY8, YUY2, I420, "
                       "A420, P010_10LE, RGBA, BGRx, ARGB64 }, width = [ 1, "
                       "4096 ], height = [ 1, 4096 ], framerate = 25/1"));
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseSrcClass *src_class = GST_BASE_SRC_CLASS (klass);

  object_class->set_property = camera_set_property;
  object_class->finalize = camera_finalize;
  INSTALL (spare, uint, 1, 64, 4);
  INSTALL (frames, uint, 0, G_MAXUINT, 0);
  INSTALL (padding, uint, 0, 64, 0);
  INSTALL (hidden, boolean, FALSE);
  INSTALL (plain, boolean, FALSE);
  INSTALL (noise, boolean, FALSE);
  INSTALL (crop, boolean, FALSE);
  INSTALL (region, boolean, FALSE);
  gst_element_class_add_static_pad_template (
      GST_ELEMENT_CLASS (klass), &template);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "Test camera", "Source/Video", "Has few buffers",
      "The gst-opencl project");
  src_class->fixate = camera_fixate;
  src_class->decide_allocation = camera_decide_allocation;
  src_class->is_seekable = camera_is_seekable;
  src_class->do_seek = camera_do_seek;
  src_class->unlock = camera_unlock;
  src_class->unlock_stop = camera_unlock_stop;
  GST_PUSH_SRC_CLASS (klass)->create = camera_create;
}

void
camera_register (void)
{
  fail_unless (gst_element_register (
      NULL, "testcamera", GST_RANK_NONE, camera_get_type ()));
}
