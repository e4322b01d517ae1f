/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclconvertproperties.h"

#include "os/gstclsystem.h"
#include "video/gstclhooks.h"
#include "video/gstclmetas.h"

#define FLAGS (GST_CL_PARAM_PLAYING | GST_PARAM_CONTROLLABLE)
#define FIELD(name) G_STRUCT_OFFSET (GstClConvertSettings, name)

/* An orientation that no tag has given. */
#define UNTAGGED GST_VIDEO_ORIENTATION_AUTO

enum
{
  PROP_0,
  PROP_DIRECTION,
  PROP_LUT,
  PROP_ALPHA_VALUE,
  PROP_FIRST_PLAIN,
};

struct _GstClConvertProperties
{
  GstObject *owner;

  GMutex lock;
  GstClConvertSettings *wanted, *accepted; /* the second may be NULL */
  GstVideoOrientationMethod direction; /* as it was set */
  gchar *lut;
  gboolean started;
  GstVideoOrientationMethod tagged[2]; /* by GstTagScope */
  gboolean tags_were_reset;
};

static GType
get_method_type (void)
{
  static const GEnumValue methods[] = {
    { GST_CL_METHOD_NEAREST, "The nearest sample", "nearest" },
    { GST_CL_METHOD_BILINEAR, "A triangle filter", "bilinear" },
    { GST_CL_METHOD_BICUBIC, "The Catmull-Rom spline", "bicubic" },
    { GST_CL_METHOD_LANCZOS, "Lanczos with three lobes", "lanczos" },
    { GST_CL_METHOD_NEAREST, "The same as nearest", "nearest-neighbour" },
    { GST_CL_METHOD_BICUBIC, "The same as bicubic", "4-tap" },
    { GST_CL_METHOD_BILINEAR2, "The same as bilinear", "bilinear2" },
    { GST_CL_METHOD_SINC, "The same as lanczos", "sinc" },
    { GST_CL_METHOD_HERMITE, "The cubic with B = 0 and C = 0", "hermite" },
    { GST_CL_METHOD_SPLINE, "The cubic with B = 1 and C = 0", "spline" },
    { GST_CL_METHOD_CATROM, "The same as bicubic", "catrom" },
    { GST_CL_METHOD_MITCHELL, "The cubic with B = 1/3 and C = 1/3",
        "mitchell" },
    { 0, NULL, NULL },
  };

  return gst_cl_register_enum ("GstClMethod", methods);
}

/* Of the plain properties, a pad has so many. */
#define N_PLAIN_OF_PAD 7

/* Each is a field of the settings with the size of an int. */
static const struct
{
  const gchar *name, *nick, *blurb;
  glong field;
  GType type;
  GType (*get_enum) (void);
} plain[] = {
  { "crop-left", "Crop left", "Pixels that are cut off the input's left",
      FIELD (crop_left), G_TYPE_INT },
  { "crop-right", "Crop right", "Pixels that are cut off the input's right",
      FIELD (crop_right), G_TYPE_INT },
  { "crop-top", "Crop top", "Pixels that are cut off the input's top",
      FIELD (crop_top), G_TYPE_INT },
  { "crop-bottom", "Crop bottom", "Pixels that are cut off the input's bottom",
      FIELD (crop_bottom), G_TYPE_INT },
  { "method", "Method", "How a picture is scaled", FIELD (method), G_TYPE_ENUM,
      get_method_type },
  { "antialias", "Antialias", "Widen the filter when a picture shrinks",
      FIELD (antialias), G_TYPE_BOOLEAN },
  { "tone-map", "Tone map",
      "Convert between HDR and SDR where the caps ask for that",
      FIELD (color.tone_map), G_TYPE_BOOLEAN },
  { "border-color", "Border color", "The colour of the borders, as ARGB",
      FIELD (border_color), G_TYPE_UINT },
  { "gamma-mode", "Gamma mode", "Whether one transfer is converted to another",
      FIELD (color.gamma_mode), G_TYPE_ENUM, gst_video_gamma_mode_get_type },
  { "primaries-mode", "Primaries mode",
      "Whether primaries are converted to others", FIELD (color.primaries_mode),
      G_TYPE_ENUM, gst_video_primaries_mode_get_type },
  { "alpha-mode", "Alpha mode", "What alpha-value does to the input's alpha",
      FIELD (alpha_mode), G_TYPE_ENUM, gst_video_alpha_mode_get_type },
  { "chroma-resampler", "Chroma resampler",
      "nearest repeats chroma, and all others interpolate it linearly",
      FIELD (chroma_resampler), G_TYPE_ENUM,
      gst_video_resampler_method_get_type },
  { "dither", "Dither", "All but none are an ordered dither", FIELD (dither),
      G_TYPE_ENUM, gst_video_dither_method_get_type },
  { "n-threads", "Threads",
      "For the formats that go through the host; 0 is one for each core",
      FIELD (threads), G_TYPE_UINT },
};

static GParamSpec *
make_plain_spec (guint index, gint usual)
{
#define NAMES plain[index].name, plain[index].nick, plain[index].blurb
  switch (plain[index].type) {
    case G_TYPE_INT:
      return g_param_spec_int (NAMES, 0, G_MAXINT, usual, FLAGS);
    case G_TYPE_UINT:
      return g_param_spec_uint (NAMES, 0, G_MAXUINT, (guint) usual, FLAGS);
    case G_TYPE_BOOLEAN:
      return g_param_spec_boolean (NAMES, usual, FLAGS);
    default:
      return g_param_spec_enum (NAMES, plain[index].get_enum (), usual, FLAGS);
  }
}

guint
gst_cl_convert_properties_install (GObjectClass *klass)
{
  const gboolean of_pad = GST_IS_PAD_CLASS (klass);
  g_autoptr (GstClConvertSettings) usual = gst_cl_convert_settings_new ();

  g_object_class_install_property (klass, PROP_DIRECTION,
      g_param_spec_enum ("video-direction", "Video direction",
          "How the picture is turned; auto follows the image-orientation tag",
          GST_TYPE_VIDEO_ORIENTATION_METHOD, usual->direction, FLAGS));
  g_object_class_install_property (klass, PROP_LUT,
      g_param_spec_string ("lut", "LUT",
          "A .cube file, which is applied to the output's colours", NULL,
          GST_CL_PARAM_PLAYING));
  if (!of_pad)
    g_object_class_install_property (klass, PROP_ALPHA_VALUE,
        g_param_spec_double ("alpha-value", "Alpha value",
            "The alpha that is set or multiplied by", 0, 1, usual->alpha_value,
            FLAGS));
  for (guint i = 0; i < (of_pad ? N_PLAIN_OF_PAD : G_N_ELEMENTS (plain)); i++)
    g_object_class_install_property (klass, PROP_FIRST_PLAIN + i,
        make_plain_spec (i, G_STRUCT_MEMBER (gint, usual, plain[i].field)));
  return PROP_FIRST_PLAIN + G_N_ELEMENTS (plain);
}

GstClConvertProperties *
gst_cl_convert_properties_new (GstObject *owner)
{
  GstClConvertProperties *self = g_new (GstClConvertProperties, 1);

  *self =
      (GstClConvertProperties){ owner, .wanted = gst_cl_convert_settings_new (),
        .tagged = { UNTAGGED, UNTAGGED } };
  g_mutex_init (&self->lock);
  self->wanted->applies_crop_meta = TRUE;
  return self;
}

void
gst_cl_convert_properties_free (GstClConvertProperties *self)
{
  g_clear_pointer (&self->accepted, gst_cl_convert_settings_unref);
  gst_cl_convert_settings_unref (self->wanted);
  g_free (self->lut);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* With the lock. The wanted settings, which nobody else has yet. */
static GstClConvertSettings *
edit (GstClConvertProperties *self)
{
  g_autoptr (GstClConvertSettings) old = self->wanted;

  return self->wanted = gst_cl_convert_settings_copy (old);
}

/* With the lock. */
static void
update_direction (GstClConvertProperties *self)
{
  GstVideoOrientationMethod direction = self->direction;

  if (direction == GST_VIDEO_ORIENTATION_AUTO)
    direction = self->tagged[GST_TAG_SCOPE_STREAM];
  if (direction == UNTAGGED)
    direction = self->tagged[GST_TAG_SCOPE_GLOBAL];
  if (direction != self->wanted->direction)
    edit (self)->direction = direction;
}

/* Reads it only if it is @needed. */
static gboolean
set_lut (GstClConvertProperties *self, const gchar *path, gboolean needed,
    GError **error)
{
  GstClCube *lut = NULL;

  if (needed && path && *path && !(lut = gst_cl_cube_load (path, error)))
    return FALSE;

  GST_CL_LOCKED (&self->lock);
  GstClColorOptions *color = &edit (self)->color;
  g_clear_pointer (&color->lut, gst_cl_cube_unref);
  color->lut = lut;
  g_free (self->lut);
  self->lut = g_strdup (path);
  return TRUE;
}

static void
warn_of_old_value (GstClConvertProperties *self, const GError *error)
{
  const gboolean of_pad = GST_IS_PAD (self->owner);
  g_autoptr (GstObject) element = of_pad ? gst_object_get_parent (self->owner)
                                         : gst_object_ref (self->owner);
  g_autofree gchar *text = g_strdup_printf ("%s%s%s. The old value stays",
      of_pad ? GST_OBJECT_NAME (self->owner) : "", of_pad ? ": " : "",
      error->message);

  if (element)
    gst_cl_post (GST_ELEMENT (element), GST_MESSAGE_WARNING, error->code, text);
}

static gboolean
is_started (GstClConvertProperties *self)
{
  GST_CL_LOCKED (&self->lock);
  return self->started;
}

void
gst_cl_convert_properties_set (
    GstClConvertProperties *self, guint id, const GValue *value)
{
  g_autoptr (GError) error = NULL;

  if (id == PROP_LUT) {
    if (!set_lut (self, g_value_get_string (value), is_started (self), &error))
      warn_of_old_value (self, error);
    return;
  }

  GST_CL_LOCKED (&self->lock);
  if (id == PROP_DIRECTION) {
    self->direction = g_value_get_enum (value);
    update_direction (self);
  } else if (id == PROP_ALPHA_VALUE) {
    edit (self)->alpha_value = g_value_get_double (value);
  } else {
    g_auto (GValue) number = G_VALUE_INIT;

    g_value_transform (value, g_value_init (&number, G_TYPE_INT));
    G_STRUCT_MEMBER (gint, edit (self), plain[id - PROP_FIRST_PLAIN].field) =
        g_value_get_int (&number);
  }
}

void
gst_cl_convert_properties_get (
    GstClConvertProperties *self, guint id, GValue *value)
{
  GST_CL_LOCKED (&self->lock);

  if (id == PROP_DIRECTION) {
    g_value_set_enum (value, self->direction);
  } else if (id == PROP_LUT) {
    g_value_set_string (value, self->lut);
  } else if (id == PROP_ALPHA_VALUE) {
    g_value_set_double (value, self->wanted->alpha_value);
  } else {
    g_auto (GValue) number = G_VALUE_INIT;

    g_value_set_int (g_value_init (&number, G_TYPE_INT),
        G_STRUCT_MEMBER (
            gint, self->wanted, plain[id - PROP_FIRST_PLAIN].field));
    g_value_transform (&number, value);
  }
}

void
gst_cl_convert_properties_trim_edges (GstClConvertProperties *self)
{
  self->wanted->trims_edges = TRUE;
}

void
gst_cl_convert_properties_set_fit (GstClConvertProperties *self, GstClFit fit)
{
  GST_CL_LOCKED (&self->lock);
  edit (self)->fit = fit;
}

gboolean
gst_cl_convert_properties_start (GstClConvertProperties *self, GError **error)
{
  g_mutex_lock (&self->lock);
  g_autofree gchar *path = g_strdup (self->lut);
  self->started = TRUE;
  g_mutex_unlock (&self->lock);

  if (set_lut (self, path, TRUE, error))
    return TRUE;
  gst_cl_convert_properties_stop (self);
  return FALSE;
}

/* With the lock. */
static void
forget_tags (GstClConvertProperties *self)
{
  self->tagged[GST_TAG_SCOPE_STREAM] = self->tagged[GST_TAG_SCOPE_GLOBAL] =
      UNTAGGED;
  update_direction (self);
}

void
gst_cl_convert_properties_stop (GstClConvertProperties *self)
{
  GST_CL_LOCKED (&self->lock);

  self->started = FALSE;
  g_clear_pointer (&self->accepted, gst_cl_convert_settings_unref);
  forget_tags (self);
}

static gboolean
suits (const GstClConvertSettings *settings, const GstVideoInfo *shown,
    GError **error)
{
  GstVideoInfo info = *shown;

  return gst_cl_convert_settings_reshape (settings, &info, error);
}

/* With the lock. FALSE if the old geometry is no better. */
static gboolean
restore_geometry (GstClConvertProperties *self, const GstVideoInfo *shown)
{
  const GstClConvertSettings *old = self->accepted;

  if (!old || !suits (old, shown, NULL))
    return FALSE;

  GstClConvertSettings *wanted = edit (self);
  wanted->crop_left = old->crop_left;
  wanted->crop_right = old->crop_right;
  wanted->crop_top = old->crop_top;
  wanted->crop_bottom = old->crop_bottom;
  if (!suits (wanted, shown, NULL))
    self->direction = wanted->direction = old->direction;
  return TRUE;
}

gboolean
gst_cl_convert_properties_accept (GstClConvertProperties *self,
    const GstClVideo *video, GstBuffer *frame, gboolean *changed,
    GError **error)
{
  g_autoptr (GError) refusal = NULL;
  GstVideoInfo shown = video->info;
  GstClCrop meta = { 0 };

  if (frame && gst_cl_metas_get_crop (frame, &video->info, &meta, NULL) &&
      meta.width) {
    shown.width = MIN (shown.width, meta.area.w);
    shown.height = MIN (shown.height, meta.area.h);
  }

  g_mutex_lock (&self->lock);
  const gboolean ok =
      suits (self->wanted, &shown, &refusal) || restore_geometry (self, &shown);
  *changed = ok && self->wanted != self->accepted;
  if (*changed) {
    g_clear_pointer (&self->accepted, gst_cl_convert_settings_unref);
    self->accepted = gst_cl_convert_settings_ref (self->wanted);
  }
  g_mutex_unlock (&self->lock);

  if (!ok)
    g_propagate_error (error, g_steal_pointer (&refusal));
  else if (refusal)
    warn_of_old_value (self, refusal);
  return ok;
}

GstClConvertSettings *
gst_cl_convert_properties_get_wanted (GstClConvertProperties *self)
{
  GST_CL_LOCKED (&self->lock);
  return gst_cl_convert_settings_ref (self->wanted);
}

GstClConvertSettings *
gst_cl_convert_properties_get_accepted (GstClConvertProperties *self)
{
  GST_CL_LOCKED (&self->lock);
  return gst_cl_convert_settings_ref (
      self->accepted ? self->accepted : self->wanted);
}

GstEvent *
gst_cl_convert_properties_follow_event (
    GstClConvertProperties *self, GstEvent *event)
{
  GST_CL_LOCKED (&self->lock);
  GstVideoOrientationMethod direction;
  GstTagList *tags = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    forget_tags (self);
  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG)
    gst_event_parse_tag (event, &tags);
  if (!tags || !gst_video_orientation_from_tag (tags, &direction))
    return event;

  self->tagged[gst_tag_list_get_scope (tags)] = direction;
  update_direction (self);
  self->tags_were_reset = self->direction == GST_VIDEO_ORIENTATION_AUTO;
  if (!self->tags_were_reset)
    return event;

  tags = gst_tag_list_copy (tags);
  gst_tag_list_add (
      tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);
  gst_event_unref (event);
  return gst_event_new_tag (tags);
}

gboolean
gst_cl_convert_properties_has_stale_tags (GstClConvertProperties *self)
{
  GST_CL_LOCKED (&self->lock);
  const gboolean resets = self->direction == GST_VIDEO_ORIENTATION_AUTO,
                 stale = resets != self->tags_were_reset;

  self->tags_were_reset = resets;
  return stale &&
      (self->tagged[GST_TAG_SCOPE_STREAM] != UNTAGGED ||
          self->tagged[GST_TAG_SCOPE_GLOBAL] != UNTAGGED);
}
