/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpainter.h"

#include <math.h>

#include "gstclconverter.h"
#include "gstclcover.h"
#include "model/gstclformat.h"
#include "model/gstclstack.h"

/* The first picture of a frame set would give the output its flags and metas.
 */
#define PICTURE_OF(pad) ((pad) + 1)

#define BACKGROUND GST_CL_MAX_LAYERS
#define FLOW_NOT_YET GST_FLOW_CUSTOM_SUCCESS

/* The values of a frame set. */
typedef struct
{
  GstClBackground background;
  gboolean hurries;
  GArray *layers; /* of GstClLayer, from the bottom up */
} Scene;

typedef struct
{
  GstClConverter *converter; /* NULL before the pad's first picture */
  GstClVideo *ready_for; /* a device has the program for it; or NULL */
} Brush;

typedef struct
{
  GstClPlan *plan;
  Brush brushes[GST_CL_MAX_LAYERS + 1];
  GstClConvertSettings *plain;
  GstClPicture *background; /* NULL before the first frame */
  GstClBackground kind; /* of that */
  GstClStack stack;
} Painter;

static void
layer_clear (gpointer data)
{
  gst_cl_convert_settings_unref (((GstClLayer *) data)->settings);
}

static void
scene_free (gpointer data)
{
  g_array_unref (((Scene *) data)->layers);
  g_free (data);
}

void
gst_cl_frame_set_add_canvas (
    GstClFrameSet *frames, GstClBackground background, gboolean hurries)
{
  Scene *scene = frames->values = g_new (Scene, 1);

  *scene = (Scene){ background, hurries,
    g_array_new (FALSE, FALSE, sizeof (GstClLayer)) };
  g_array_set_clear_func (scene->layers, layer_clear);
  frames->free_values = scene_free;
}

void
gst_cl_frame_set_add_layer (
    GstClFrameSet *frames, const GstClLayer *layer, GstClPicture *picture)
{
  g_array_append_vals (((Scene *) frames->values)->layers, layer, 1);
  gst_cl_frame_set_put (frames, PICTURE_OF (layer->pad), picture);
}

static void
painter_free (gpointer data)
{
  g_autofree Painter *self = data;

  for (guint i = 0; i < G_N_ELEMENTS (self->brushes); i++) {
    g_clear_pointer (&self->brushes[i].converter, gst_cl_converter_free);
    g_clear_pointer (&self->brushes[i].ready_for, gst_cl_video_unref);
  }
  gst_cl_convert_settings_unref (self->plain);
  gst_cl_picture_unref (self->background);
  gst_cl_stack_clear (&self->stack);
}

/* Also for a picture that is hidden, so that nothing is built when it moves
 * into view. */
static GstFlowReturn
prepare_brush (Painter *self, const Scene *scene, const GstClLayer *layer,
    const GstClPicture *picture, GError **error)
{
  const GstVideoInfo *canvas = &self->plan->dst;
  const GstClStroke dot = { canvas, { 0, 0, canvas->width, canvas->height },
    { 0, 0, 1, 1 } };
  Brush *brush = &self->brushes[layer->pad];
  g_autoptr (GPtrArray) built = NULL;

  if (gst_cl_video_equal (brush->ready_for, picture->video))
    return GST_FLOW_OK;
  if (!brush->converter)
    brush->converter =
        gst_cl_converter_new (self->plan, canvas, layer->settings);

  GstClTask *task = gst_cl_converter_aim (
      brush->converter, picture, layer->settings, &dot, error);
  if (!task)
    return GST_FLOW_ERROR;
  if (scene->hurries && layer->pad != BACKGROUND &&
      gst_cl_stream_poll (self->plan->stream, task, &built, NULL) && !built)
    return FLOW_NOT_YET;

  const GstFlowReturn flow =
      gst_cl_stream_prepare (self->plan->stream, task, NULL);
  g_clear_pointer (&brush->ready_for, gst_cl_video_unref);
  brush->ready_for =
      flow == GST_FLOW_OK ? gst_cl_video_ref (picture->video) : NULL;
  return flow;
}

/* As compositor, it looks at the canvas's alpha only if the background is
 * transparent. */
static GstClStroke
choose_stroke (
    const Painter *self, const GstClLayer *layer, const GstClPicture *picture)
{
  const gboolean keeps_alpha = gst_cl_has_alpha (&self->plan->out->info),
                 is_opaque =
                     layer->alpha == 1 && !gst_cl_has_alpha (&picture->info);
  GstClStroke stroke = { &self->plan->dst, layer->to,
    .blend = GST_CL_BLEND_ONTO_OPAQUE,
    .opacity = (gint) lround (layer->alpha * GST_CL_OPAQUE) };

  if (is_opaque || layer->operator== GST_CL_OPERATOR_SOURCE) {
    stroke.blend = GST_CL_BLEND_REPLACE;
    stroke.opacity = keeps_alpha ? stroke.opacity : GST_CL_OPAQUE;
  } else if (keeps_alpha && self->kind == GST_CL_BACKGROUND_TRANSPARENT) {
    stroke.blend = layer->operator== GST_CL_OPERATOR_ADD ? GST_CL_BLEND_ADD
                                                         : GST_CL_BLEND_OVER;
  }
  return stroke;
}

/* Puts its job before the @jobs of the layers above, unless nothing of it can
 * be seen. */
static GstFlowReturn
bind_layer (Painter *self, const GstClFrameSet *frames, const GstClLayer *layer,
    GstClPicture *picture, GstClCover *cover, GPtrArray *jobs, GError **error)
{
  const GstFlowReturn flow =
      prepare_brush (self, frames->values, layer, picture, error);
  GstClConverter *converter = self->brushes[layer->pad].converter;
  GstClStroke stroke = choose_stroke (self, layer, picture);

  if (flow != GST_FLOW_OK)
    return flow == FLOW_NOT_YET ? GST_FLOW_OK : flow;
  stroke.window = gst_cl_cover_get_window (cover, layer->to);
  if (stroke.window.w == 0 || layer->alpha == 0)
    return GST_FLOW_OK;
  if (stroke.blend == GST_CL_BLEND_REPLACE)
    gst_cl_cover_hide (cover, layer->to);

  GstClJob *job =
      gst_cl_converter_aim (converter, picture, layer->settings, &stroke, error)
      ? gst_cl_converter_make_job (converter, frames, picture, error)
      : NULL;
  if (!job)
    return GST_FLOW_ERROR;
  g_ptr_array_insert (jobs, 0, job);
  return gst_cl_frame_set_map (frames, picture, job, GST_CL_INPUT, error)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

static GstFlowReturn
bind_layers (
    Painter *self, const GstClFrameSet *frames, GPtrArray *jobs, GError **error)
{
  const GstVideoInfo *canvas = &self->plan->dst;
  const GArray *layers = ((Scene *) frames->values)->layers;
  const GstClLayer ground = { BACKGROUND, self->plain,
    { 0, 0, canvas->width, canvas->height }, GST_CL_OPERATOR_SOURCE, 1 };
  g_auto (GstClCover) cover = gst_cl_cover_start (canvas);

  for (guint i = layers->len; i-- > 0;) {
    const GstClLayer *layer = &g_array_index (layers, GstClLayer, i);
    const GstFlowReturn flow = bind_layer (self, frames, layer,
        gst_cl_frame_set_get (frames, PICTURE_OF (layer->pad)), &cover, jobs,
        error);

    if (flow != GST_FLOW_OK) {
      g_prefix_error (error, "sink_%u: ", layer->pad);
      return flow;
    }
  }
  return bind_layer (
      self, frames, &ground, self->background, &cover, jobs, error);
}

static GstFlowReturn
paint (
    GstClPlan *plan, GstClFrameSet *frames, GstClJob **result, GError **error)
{
  const Scene *scene = frames->values;
  Painter *self = plan->data;
  g_autoptr (GPtrArray) jobs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_job_unref);
  gboolean is_new;

  if (!self->background || self->kind != scene->background) {
    gst_cl_picture_unref (self->background);
    self->kind = scene->background;
    if (!(self->background = gst_cl_background_new (
              self->kind, &plan->dst, plan->pool, error)))
      return GST_FLOW_ERROR;
  }

  GstFlowReturn flow = bind_layers (self, frames, jobs, error);
  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GstClJob) job = gst_cl_stack_join (&self->stack, jobs, &is_new);
  flow = is_new ? gst_cl_stream_prepare (plan->stream, job->task, NULL) : flow;
  if (flow == GST_FLOW_OK)
    *result = g_steal_pointer (&job);
  else
    gst_cl_stack_clear (&self->stack);
  return flow;
}

void
gst_cl_plan_use_painter (GstClPlan *plan)
{
  static const GstClPlanFuncs funcs = { paint, .free_data = painter_free };
  Painter *self = g_new0 (Painter, 1);

  self->plan = plan;
  self->plain = gst_cl_convert_settings_new ();
  plan->funcs = &funcs;
  plan->data = self;
  plan->has_passes = TRUE;
}
