/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltensorinfo.h"

#include "model/gstcllayout.h"
#include "os/gstclerror.h"

#define META_NAME "GstClTensorMeta"

const GEnumValue gst_cl_tensor_layouts[] = {
  { 0, "As downstream asks, or else nchw", "auto" },
  { GST_CL_TENSOR_NCHW, "A plane for each channel", "nchw" },
  { GST_CL_TENSOR_NHWC, "The channels of a pixel lie together", "nhwc" },
  { 0, NULL, NULL },
};

const GEnumValue gst_cl_tensor_types[] = {
  { 0, "As downstream asks, or else float32", "auto" },
  { GST_CL_TENSOR_FLOAT32, "Floats of 32 bits", "float32" },
  { GST_CL_TENSOR_FLOAT16, "Floats of 16 bits", "float16" },
  { GST_CL_TENSOR_UINT8, "The samples from 0 to 255", "uint8" },
  { 0, NULL, NULL },
};

const GEnumValue gst_cl_tensor_channels[] = {
  { 0, "gray if downstream asks for one channel, or else rgb", "auto" },
  { GST_CL_TENSOR_RGB, "Red, green and blue", "rgb" },
  { GST_CL_TENSOR_BGR, "Blue, green and red", "bgr" },
  { GST_CL_TENSOR_GRAY, "Luma, with the weights of BT.601", "gray" },
  { 0, NULL, NULL },
};

static gboolean
take_type (GstClTensorInfo *self, const gchar *text, GError **error)
{
  g_autofree gchar *name = g_strstrip (g_ascii_strdown (text, -1));
  guint type = GST_CL_TENSOR_UINT8;

  while (type && !g_str_equal (name, gst_cl_tensor_types[type].value_nick))
    type--;
  if (!type)
    return GST_CL_REFUSE (error, ARGUMENT,
        "Downstream asks for types=%s, and data-type can only be float32, "
        "float16 or uint8",
        text);
  if (self->type && self->type != type)
    return GST_CL_REFUSE (error, ARGUMENT,
        "Downstream asks for types=%s, and data-type is %s", text,
        gst_cl_tensor_types[self->type].value_nick);
  self->type = type;
  return TRUE;
}

/* Sets the first three, which are 1 where they are left out. NNStreamer fills
 * the rest with 1 or with 0. */
static gboolean
parse_dimensions (const gchar *text, gint sizes[3], GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", -1);

  sizes[0] = sizes[1] = sizes[2] = 1;
  for (guint i = 0; parts[i]; i++) {
    guint64 size;

    if (!g_ascii_string_to_unsigned (g_strstrip (parts[i]), 10, i < 2,
            i < 3 ? GST_CL_MAX_SIDE : 1, &size, NULL))
      return GST_CL_REFUSE (error, ARGUMENT,
          "Downstream asks for dimensions=%s. A tensor holds one picture, as "
          "W:H:C:1 or C:W:H:1, whose sides have 1 to %d pixels",
          text, GST_CL_MAX_SIDE);
    if (i < 3)
      sizes[i] = MAX ((gint) size, 1);
  }
  return TRUE;
}

/* The property that the shape of @other contradicts, with its value, or NULL.
 */
static gchar *
find_contradiction (const GstClTensorInfo *self, const GstClTensorInfo *other)
{
  if (self->layout && self->layout != other->layout)
    return g_strconcat (
        "layout is ", gst_cl_tensor_layouts[self->layout].value_nick, NULL);
  if (self->channels &&
      gst_cl_tensor_info_count_channels (self) !=
          gst_cl_tensor_info_count_channels (other))
    return g_strconcat ("channels is ",
        gst_cl_tensor_channels[self->channels].value_nick, NULL);
  if (self->width && self->width != other->width)
    return g_strdup_printf ("width is %d", self->width);
  if (self->height && self->height != other->height)
    return g_strdup_printf ("height is %d", self->height);
  return NULL;
}

static gboolean
take_dimensions (GstClTensorInfo *self, const gchar *text, GError **error)
{
  g_autofree gchar *contradiction = NULL;
  gint sizes[3];

  if (!parse_dimensions (text, sizes, error))
    return FALSE;

  for (GstClTensorLayout layout = GST_CL_TENSOR_NCHW;
       layout <= GST_CL_TENSOR_NHWC; layout++) {
    const gboolean planar = layout == GST_CL_TENSOR_NCHW;
    const gint channels = sizes[planar ? 2 : 0];
    const GstClTensorInfo shape = { sizes[!planar], sizes[1 + !planar], layout,
      .channels = channels == 1 ? GST_CL_TENSOR_GRAY : GST_CL_TENSOR_RGB };

    if (channels != 1 && channels != 3)
      continue;
    g_free (contradiction);
    if ((contradiction = find_contradiction (self, &shape)))
      continue;

    self->width = shape.width;
    self->height = shape.height;
    self->layout = layout;
    self->channels = self->channels ? self->channels : shape.channels;
    return TRUE;
  }
  return GST_CL_REFUSE (error, ARGUMENT,
      "Downstream asks for dimensions=%s, and %s", text,
      contradiction ? contradiction
                    : "a picture has 1 or 3 channels, as W:H:C:1 or C:W:H:1");
}

/* Gives @take the field @name, if @fields have it. */
static gboolean
take_field (GstClTensorInfo *self, const GstStructure *fields,
    const gchar *name,
    gboolean (*take) (GstClTensorInfo *, const gchar *, GError **),
    GError **error)
{
  const gchar *text = gst_structure_get_string (fields, name);

  if (!gst_structure_has_field (fields, name))
    return TRUE;
  if (!text)
    return GST_CL_REFUSE (error, ARGUMENT,
        "Downstream's field %s is no string; write it as %s=(string)...", name,
        name);
  return take (self, text, error);
}

/* What downstream has written stays as it is, since it compares the text. */
static void
complete (GstClTensorInfo *self, const GstVideoInfo *in, GstStructure *fields)
{
  self->width = self->width ? self->width : in->width;
  self->height = self->height ? self->height : in->height;
  self->layout = MAX (self->layout, GST_CL_TENSOR_NCHW);
  self->type = MAX (self->type, GST_CL_TENSOR_FLOAT32);
  self->channels = MAX (self->channels, GST_CL_TENSOR_RGB);

  const guint channels = gst_cl_tensor_info_count_channels (self);
  g_autofree gchar *dimensions = self->layout == GST_CL_TENSOR_NCHW
      ? g_strdup_printf ("%d:%d:%u:1", self->width, self->height, channels)
      : g_strdup_printf ("%u:%d:%d:1", channels, self->width, self->height);
  if (!gst_structure_has_field (fields, "types"))
    gst_structure_set (fields, "types", G_TYPE_STRING,
        gst_cl_tensor_types[self->type].value_nick, NULL);
  if (!gst_structure_has_field (fields, "dimensions"))
    gst_structure_set (fields, "dimensions", G_TYPE_STRING, dimensions, NULL);
  gst_structure_fixate_field_nearest_fraction (
      fields, "framerate", in->fps_n, in->fps_d);
}

GstCaps *
gst_cl_tensor_info_negotiate (GstClTensorInfo *self, const GstVideoInfo *in,
    GstCaps *offers, GError **error)
{
  g_autoptr (GstCaps) single = gst_caps_normalize (gst_caps_ref (offers));

  /* The first tells of its fault, unless another fits. */
  for (guint i = 0; i < gst_caps_get_size (single); i++) {
    const GstStructure *fields = gst_caps_get_structure (single, i);
    GstClTensorInfo tried = *self;

    if (!take_field (&tried, fields, "types", take_type, i ? NULL : error) ||
        !take_field (
            &tried, fields, "dimensions", take_dimensions, i ? NULL : error))
      continue;

    GstCaps *caps = gst_caps_copy_nth (single, i);
    g_clear_error (error);
    *self = tried;
    complete (self, in, gst_caps_get_structure (caps, 0));
    return gst_caps_fixate (caps);
  }
  return NULL;
}

void
gst_cl_tensor_register_meta (void)
{
  static const gchar *no_tags[] = { NULL };

  /* An application may have registered it, to be able to look for it. */
  if (!gst_meta_get_info (META_NAME))
    gst_meta_register_custom (META_NAME, no_tags, NULL, NULL, NULL);
}

void
gst_cl_tensor_add_meta (GstBuffer *buffer, const GstClPlacement *placement)
{
  gdouble x[3] = { 0, 1, 0 }, y[3] = { 0, 0, 1 };

  for (guint i = 0; i < G_N_ELEMENTS (x); i++)
    gst_cl_placement_map_back (placement, &x[i], &y[i]);
  gst_structure_set (gst_custom_meta_get_structure (
                         gst_buffer_add_custom_meta (buffer, META_NAME)),
      "xx", G_TYPE_DOUBLE, x[1] - x[0], "xy", G_TYPE_DOUBLE, x[2] - x[0], "x0",
      G_TYPE_DOUBLE, x[0], "yx", G_TYPE_DOUBLE, y[1] - y[0], "yy",
      G_TYPE_DOUBLE, y[2] - y[0], "y0", G_TYPE_DOUBLE, y[0], NULL);
}
