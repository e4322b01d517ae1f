/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "taps.h"

#include "convert.h"
#include "video/gstclsizes.h"
#include "device/gstclcopy.h"

#define TAP_KEY "tap"

typedef struct
{
  GstSample *input, *output; /* in their usual layouts */
  GstVideoRectangle crop;
  gint method, direction, left, top, bottom;
  gboolean add_borders, antialias;
  gboolean changes_colors; /* in a way that the reference is not told of */
} Tap;

static GstVideoInfo
read_caps (GstCaps *caps)
{
  g_autofree gchar *text = gst_caps_to_string (caps);

  return info_of (text);
}

static GstBuffer *
copy_pixels (GstBuffer *buffer, GstCaps *caps)
{
  const GstVideoInfo info = read_caps (caps);
  GstBuffer *copy = gst_buffer_new_wrapped (g_malloc0 (info.size), info.size);
  GstVideoFrame from, to;
  GstClLayout layout;

  /* A map may fail at a flush. */
  if (!gst_video_frame_map (&from, &info, buffer, GST_MAP_READ))
    return copy;
  fail_unless (gst_video_frame_map (&to, &info, copy, GST_MAP_WRITE));

  /* gst_video_frame_copy() would lose the last V of an odd YUY2 row. */
  gst_cl_layout_init (&layout, &info);
  for (guint i = 0; i < layout.n_planes; i++)
    gst_cl_copy_rows (&layout.planes[i], to.data[i], to.info.stride[i],
        from.data[i], from.info.stride[i]);
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
  return copy;
}

gchar *
describe_frame (GstBuffer *buffer, GstCaps *caps)
{
  const gboolean is_tensor = gst_structure_has_name (
      gst_caps_get_structure (caps, 0), "other/tensors");
  g_autoptr (GstBuffer) pixels =
      is_tensor ? gst_buffer_ref (buffer) : copy_pixels (buffer, caps);
  GString *text = g_string_new (NULL);
  gpointer state = NULL;
  GstMapInfo map;
  GstMeta *meta;

  fail_unless (gst_buffer_map (pixels, &map, GST_MAP_READ));
  g_autofree gchar *sum =
      g_compute_checksum_for_data (G_CHECKSUM_MD5, map.data, map.size);
  gst_buffer_unmap (pixels, &map);

  g_string_printf (text, "%s for %" GST_TIME_FORMAT, sum,
      GST_TIME_ARGS (GST_BUFFER_DURATION (buffer)));
  while ((meta = gst_buffer_iterate_meta (buffer, &state))) {
    const GstVideoRegionOfInterestMeta *region = (gpointer) meta;

    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
      g_string_append_printf (text, ", region %ux%u at %u,%u", region->w,
          region->h, region->x, region->y);
    else if (gst_meta_info_is_custom (meta->info) &&
        gst_custom_meta_has_name ((GstCustomMeta *) meta, "GstClResultsMeta"))
      g_string_append_printf (text, ", results %x",
          g_bytes_hash (g_value_get_boxed (gst_structure_get_value (
              gst_custom_meta_get_structure ((GstCustomMeta *) meta),
              "data"))));
  }
  if (is_tensor) {
    g_autofree gchar *map_back =
        gst_structure_to_string (gst_custom_meta_get_structure (
            gst_buffer_get_custom_meta (buffer, "GstClTensorMeta")));

    g_string_append_printf (text, ", %s", map_back);
  }
  return g_string_free (text, FALSE);
}

static void
read_properties (Tap *tap, GObject *element)
{
  static const gchar *const colors[] = { "dither", "chroma-resampler",
    "border-color", "gamma-mode", "primaries-mode", "alpha-value", "tone-map",
    "lut" };

  g_object_get (element, "method", &tap->method, "add-borders",
      &tap->add_borders, "video-direction", &tap->direction, "crop-left",
      &tap->left, "crop-top", &tap->top, "crop-bottom", &tap->bottom,
      "antialias", &tap->antialias, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (colors); i++) {
    g_auto (GValue) value = G_VALUE_INIT;

    g_object_get_property (element, colors[i], &value);
    tap->changes_colors |= !g_param_value_defaults (
        g_object_class_find_property (G_OBJECT_GET_CLASS (element), colors[i]),
        &value);
  }
}

static GstPadProbeReturn
keep_first (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstBuffer) pixels = copy_pixels (info->data, caps);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (info->data);
  Tap *tap = data;

  GST_BUFFER_PTS (pixels) = GST_BUFFER_PTS (info->data);
  *(GST_PAD_IS_SINK (pad) ? &tap->input : &tap->output) =
      gst_sample_new (pixels, caps, NULL, NULL);
  if (GST_PAD_IS_SRC (pad))
    return GST_PAD_PROBE_REMOVE;

  read_properties (tap, G_OBJECT (GST_PAD_PARENT (pad)));
  if (crop)
    tap->crop = (GstVideoRectangle){ (gint) crop->x, (gint) crop->y,
      (gint) crop->width, (gint) crop->height };
  return GST_PAD_PROBE_REMOVE;
}

static void
tap_free (gpointer data)
{
  g_autofree Tap *tap = data;

  g_clear_pointer (&tap->input, gst_sample_unref);
  g_clear_pointer (&tap->output, gst_sample_unref);
}

void
tap_conversion (GstElement *element)
{
  if (!g_str_equal (G_OBJECT_TYPE_NAME (element), "GstClConvert"))
    return;

  Tap *tap = g_new0 (Tap, 1);
  g_object_set_data_full (G_OBJECT (element), TAP_KEY, tap, tap_free);
  for (GList *link = element->pads; link; link = link->next)
    gst_pad_add_probe (
        link->data, GST_PAD_PROBE_TYPE_BUFFER, keep_first, tap, NULL);
}

static gboolean
is_hdr (const GstVideoInfo *info)
{
  return info->colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
      info->colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

gdouble
get_tapped_error (GstElement *element)
{
  static const gchar *const methods[] = { "nearest", "bilinear", "bicubic",
    "lanczos" };
  const Tap *tap = g_object_get_data (G_OBJECT (element), TAP_KEY);

  if (!tap || !tap->output || tap->changes_colors ||
      GST_BUFFER_PTS (gst_sample_get_buffer (tap->input)) !=
          GST_BUFFER_PTS (gst_sample_get_buffer (tap->output)))
    return -1;

  const GstVideoInfo in = read_caps (gst_sample_get_caps (tap->input)),
                     out = read_caps (gst_sample_get_caps (tap->output));
  const GstVideoRectangle whole = tap->crop.w
      ? tap->crop
      : (GstVideoRectangle){ 0, 0, in.width, in.height };
  const gint direction = tap->direction % GST_VIDEO_ORIENTATION_AUTO;
  const gboolean on_side = conversion_transposes (direction);
  Conversion conversion = { &in, NULL, methods[tap->method],
    .fields = GST_VIDEO_INFO_IS_INTERLACED (&in) && !on_side,
    .from = { whole.x + tap->left, whole.y + tap->top, whole.w - tap->left,
        whole.h - tap->top - tap->bottom },
    .direction = direction, .narrow = !tap->antialias };
  GstVideoInfo shown = in;

  /* The suite "colors" has the reference for tone mapping. */
  if (conversion.from.w <= 0 ||
      (in.colorimetry.transfer != out.colorimetry.transfer &&
          (is_hdr (&in) || is_hdr (&out))))
    return -1;

  shown.par_n = on_side ? in.par_d : in.par_n;
  shown.par_d = on_side ? in.par_n : in.par_d;
  shown.width = on_side ? conversion.from.h : conversion.from.w;
  shown.height = on_side ? conversion.from.w : conversion.from.h;
  if (tap->add_borders)
    conversion.to = gst_cl_size_fit (&shown, &out);
  return get_error (
      conversion, gst_sample_get_buffer (tap->input), tap->output);
}
