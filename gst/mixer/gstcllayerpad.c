/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllayerpad.h"

#include "os/gstclsystem.h"
#include "video/gstclhooks.h"

#define FLAGS (GST_CL_PARAM_PLAYING | GST_PARAM_CONTROLLABLE)

/* The conversion's come before these. */
enum
{
  PROP_XPOS = 100,
  PROP_YPOS,
  PROP_WIDTH,
  PROP_HEIGHT,
  PROP_SIZING_POLICY,
  PROP_OPERATOR,
  PROP_ALPHA,
};

struct _GstClLayerPad
{
  GstClMixerPad parent;
  GstClConvertProperties *conversion;

  /* Object lock. */
  GstClFraming framing;
  GstClOperator operator;
  gdouble alpha;
  GstClPlacement shown; /* of the last picture; all 0 if there was none */

  GstClVideo *known; /* for the aggregator's thread; or NULL */
};

G_DEFINE_TYPE (GstClLayerPad, gst_cl_layer_pad, GST_TYPE_CL_MIXER_PAD)

GstClConvertProperties *
gst_cl_layer_pad_get_conversion (GstClLayerPad *self)
{
  return self->conversion;
}

gboolean
gst_cl_layer_pad_needs_alpha (GstClLayerPad *self)
{
  GST_CL_LOCKED (GST_OBJECT_GET_LOCK (self));
  return self->operator== GST_CL_OPERATOR_ADD;
}

gboolean
gst_cl_layer_pad_navigate (GstClLayerPad *self, GstEvent *event)
{
  gdouble x, y;

  GST_OBJECT_LOCK (self);
  const GstClPlacement shown = self->shown;
  GST_OBJECT_UNLOCK (self);

  if (!gst_navigation_event_get_coordinates (event, &x, &y) || x < shown.to.x ||
      x >= shown.to.x + shown.to.w || y < shown.to.y ||
      y >= shown.to.y + shown.to.h)
    return FALSE;

  GstEvent *own = gst_event_copy (event);
  gst_cl_placement_map_back (&shown, &x, &y);
  gst_navigation_event_set_coordinates (own, x, y);
  return gst_pad_push_event (GST_PAD (self), own);
}

gboolean
gst_cl_layer_pad_has_changed (GstClLayerPad *self)
{
  g_autoptr (GstClVideo) old = self->known;

  self->known = gst_cl_mixer_pad_get_video (&self->parent);
  return !gst_cl_video_equal (old, self->known);
}

/* A crop that leaves nothing is left for the picture's turn. */
GstVideoRectangle
gst_cl_layer_pad_measure (
    GstClLayerPad *self, const GstClVideo *video, const GstClSizing *sizing)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_wanted (self->conversion);
  GstVideoInfo picture = video->info;
  GST_CL_LOCKED (GST_OBJECT_GET_LOCK (self));

  gst_cl_convert_settings_reshape (settings, &picture, NULL);
  return gst_cl_framing_measure (&self->framing, &picture, sizing);
}

/* Sets the @placement of @picture, and returns its layer. */
static GstClLayer
make_layer (GstClLayerPad *self, const GstClPicture *picture,
    const GstClSizing *sizing, GstClPlacement *placement)
{
  GstClConvertSettings *settings =
      gst_cl_convert_properties_get_accepted (self->conversion);
  GstVideoInfo shape = picture->video->info;
  GST_CL_LOCKED (GST_OBJECT_GET_LOCK (self));

  *placement = gst_cl_placement_fill (&shape, &shape);
  placement->direction = gst_cl_direction_get (settings->direction);
  gst_cl_convert_settings_crop (settings, &placement->from, NULL);
  gst_cl_convert_settings_reshape (settings, &shape, NULL);
  placement->to = gst_cl_framing_place (&self->framing, &shape, sizing);
  return (GstClLayer){
    self->parent.index, settings, placement->to, self->operator, self->alpha };
}

gboolean
gst_cl_layer_pad_add_to (GstClLayerPad *self, GstClFrameSet *frames,
    const GstClSizing *sizing, GError **error)
{
  GstClPlacement placement = { 0 };
  gboolean unused;
  g_autoptr (GstClPicture) picture =
      gst_cl_mixer_pad_use_picture (&self->parent, &unused);

  if (picture &&
      !gst_cl_convert_properties_accept (
          self->conversion, picture->video, picture->buffer, &unused, error)) {
    g_prefix_error (error, "%s: ", GST_PAD_NAME (self));
    return FALSE;
  }
  if (picture) {
    const GstClLayer layer = make_layer (self, picture, sizing, &placement);

    gst_cl_frame_set_add_layer (frames, &layer, g_steal_pointer (&picture));
  }

  GST_CL_LOCKED (GST_OBJECT_GET_LOCK (self));
  self->shown = placement;
  return TRUE;
}

static gint *
find_number (GstClLayerPad *self, guint id)
{
  gint *const numbers[] = { &self->framing.box.x, &self->framing.box.y,
    &self->framing.box.w, &self->framing.box.h };

  return numbers[id - PROP_XPOS];
}

static void
gst_cl_layer_pad_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClLayerPad *self = GST_CL_LAYER_PAD (object);

  if (id < PROP_XPOS) {
    gst_cl_convert_properties_set (self->conversion, id, value);
    return;
  }

  GST_CL_LOCKED (GST_OBJECT_GET_LOCK (self));
  if (id == PROP_SIZING_POLICY)
    self->framing.policy = g_value_get_enum (value);
  else if (id == PROP_OPERATOR)
    self->operator= g_value_get_enum (value);
  else if (id == PROP_ALPHA)
    self->alpha = g_value_get_double (value);
  else
    *find_number (self, id) = g_value_get_int (value);
}

static void
gst_cl_layer_pad_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClLayerPad *self = GST_CL_LAYER_PAD (object);

  if (id < PROP_XPOS) {
    gst_cl_convert_properties_get (self->conversion, id, value);
    return;
  }

  GST_CL_LOCKED (GST_OBJECT_GET_LOCK (self));
  if (id == PROP_SIZING_POLICY)
    g_value_set_enum (value, self->framing.policy);
  else if (id == PROP_OPERATOR)
    g_value_set_enum (value, self->operator);
  else if (id == PROP_ALPHA)
    g_value_set_double (value, self->alpha);
  else
    g_value_set_int (value, *find_number (self, id));
}

static void
gst_cl_layer_pad_finalize (GObject *object)
{
  GstClLayerPad *self = GST_CL_LAYER_PAD (object);

  gst_cl_convert_properties_free (self->conversion);
  g_clear_pointer (&self->known, gst_cl_video_unref);
  G_OBJECT_CLASS (gst_cl_layer_pad_parent_class)->finalize (object);
}

static void
gst_cl_layer_pad_init (GstClLayerPad *self)
{
  self->parent.is_layer = TRUE;
  self->conversion = gst_cl_convert_properties_new (GST_OBJECT (self));
  self->framing.box.w = self->framing.box.h = -1;
  self->operator= GST_CL_OPERATOR_OVER;
  self->alpha = 1;
}

static void
gst_cl_layer_pad_class_init (GstClLayerPadClass *klass)
{
  static const GEnumValue policies[] = {
    { GST_CL_SIZING_NONE, "The picture fills the width and the height",
        "none" },
    { GST_CL_SIZING_KEEP_ASPECT_RATIO, "It keeps its shape, and lies amid them",
        "keep-aspect-ratio" },
    { 0, NULL, NULL },
  };
  static const GEnumValue operators[] = {
    { GST_CL_OPERATOR_SOURCE, "Replace what is below, and its alpha",
        "source" },
    { GST_CL_OPERATOR_OVER, "Blend with what is below", "over" },
    { GST_CL_OPERATOR_ADD, "The same, but add the two alphas", "add" },
    { 0, NULL, NULL },
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = gst_cl_layer_pad_set_property;
  object_class->get_property = gst_cl_layer_pad_get_property;
  object_class->finalize = gst_cl_layer_pad_finalize;

  gst_cl_convert_properties_install (object_class);
  g_object_class_install_property (object_class, PROP_XPOS,
      g_param_spec_int ("xpos", "X position", "The picture's left edge",
          G_MININT, G_MAXINT, 0, FLAGS));
  g_object_class_install_property (object_class, PROP_YPOS,
      g_param_spec_int ("ypos", "Y position", "The picture's top edge",
          G_MININT, G_MAXINT, 0, FLAGS));
  g_object_class_install_property (object_class, PROP_WIDTH,
      g_param_spec_int ("width", "Width",
          "The picture's width; -1 keeps the input's", G_MININT,
          GST_CL_MAX_LAYER_SIDE, -1, FLAGS));
  g_object_class_install_property (object_class, PROP_HEIGHT,
      g_param_spec_int ("height", "Height",
          "The picture's height; -1 keeps the input's", G_MININT,
          GST_CL_MAX_LAYER_SIDE, -1, FLAGS));
  g_object_class_install_property (object_class, PROP_SIZING_POLICY,
      g_param_spec_enum ("sizing-policy", "Sizing policy",
          "How the picture is fitted to its width and height",
          gst_cl_register_enum ("GstClSizingPolicy", policies),
          GST_CL_SIZING_NONE, FLAGS));
  g_object_class_install_property (object_class, PROP_OPERATOR,
      g_param_spec_enum ("operator", "Operator",
          "How the picture goes onto those below",
          gst_cl_register_enum ("GstClOperator", operators),
          GST_CL_OPERATOR_OVER, FLAGS));
  g_object_class_install_property (object_class, PROP_ALPHA,
      g_param_spec_double (
          "alpha", "Alpha", "How opaque the picture is", 0, 1, 1, FLAGS));
  gst_type_mark_as_plugin_api (GST_TYPE_CL_LAYER_PAD, 0);
}
