/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcaller.h"

#include "gstclbasefilter-private.h"
#include "gstclhistory.h"
#include "gstclinputsmeta.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clcaller", "Calls of users' kernels");

/* While the formats change, the inputs differ for a few frames. */
#define QUIET_CONVERSIONS 25

struct _GstClCaller
{
  GstClBaseFilter *element;
  GstClKernelSwitch *kernels;
  GstClCallSettings settings;
  GstClSyncFunc sync;

  /* Streaming thread. */
  GstClHistory history;
  guint unlike; /* frames in a row with inputs of two formats */
  GstClCall *candidate; /* of the kernel that waits, or NULL */
  GstClKernelSource *introduced; /* the last that has had a frame, or NULL */
};

/* All that one frame's job is made of, beside its plan and its input. */
typedef struct
{
  GstClKernelSource *source;
  GstClParameters *parameters;
  GstCaps *caps; /* of the earlier frames */
  GstBuffer *previous[GST_CL_MAX_PREVIOUS];
  GstSample *first, *others[GST_CL_MAX_OTHERS]; /* of a mixer */
  GstVideoInfo *infos[GST_CL_MAX_OTHERS]; /* of the others that are there */
} Moment;

/* A plan's latest call. */
typedef struct
{
  GstClCall *call;
  gboolean prepared;
  GstClParameters *parameters; /* NULL until it is bound */
  GPtrArray *args;
} Bound;

GstClCaller *
gst_cl_caller_new (GstClBaseFilter *element, GstClKernelSwitch *kernels,
    const GstClCallSettings *settings, GstClSyncFunc sync)
{
  return g_memdup2 (&(GstClCaller){ element, kernels, *settings, sync },
      sizeof (GstClCaller));
}

void
gst_cl_caller_flush (GstClCaller *self)
{
  gst_cl_history_clear (&self->history);
}

void
gst_cl_caller_free (GstClCaller *self)
{
  gst_cl_history_clear (&self->history);
  g_clear_pointer (&self->candidate, gst_cl_call_unref);
  g_clear_pointer (&self->introduced, gst_cl_kernel_source_unref);
  g_free (self);
}

static void
moment_clear (gpointer data)
{
  Moment *self = data;

  g_clear_pointer (&self->source, gst_cl_kernel_source_unref);
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  gst_clear_caps (&self->caps);
  g_clear_pointer (&self->first, gst_sample_unref);
  for (guint i = 0; i < GST_CL_MAX_PREVIOUS; i++)
    gst_clear_buffer (&self->previous[i]);
  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++) {
    g_clear_pointer (&self->others[i], gst_sample_unref);
    g_clear_pointer (&self->infos[i], gst_video_info_free);
  }
}

static void
moment_unref (Moment *self)
{
  g_atomic_rc_box_release_full (self, moment_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Moment, moment_unref)

static void
bound_free (gpointer data)
{
  g_autofree Bound *self = data;

  gst_cl_call_unref (self->call);
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  g_clear_pointer (&self->args, g_ptr_array_unref);
}

static Bound *
attach (GstClPlan *plan, GstClCall *call)
{
  g_clear_pointer (&plan->data, bound_free);
  plan->data = g_memdup2 (&(Bound){ gst_cl_call_ref (call) }, sizeof (Bound));
  plan->free_data = bound_free;
  return plan->data;
}

/* The first input stands in for one that is missing. */
static GstClSite
get_site (const GstClCaller *self, const GstClPlan *plan, const Moment *moment)
{
  GstClSite site = { self->settings, plan->owner, plan->task->pool, plan->in,
    plan->out };

  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++) {
    const GstVideoInfo *info = moment->infos[i] ? moment->infos[i] : &plan->in;

    site.other_sizes[i][0] = info->width;
    site.other_sizes[i][1] = info->height;
  }
  return site;
}

/* A pool belongs to one plan. */
static gboolean
suits (const GstClCall *call, const GstClKernelSource *source,
    const GstClSite *site)
{
  return call && call->source == source && call->site.pool == site->pool &&
      memcmp (call->site.other_sizes, site->other_sizes,
          sizeof site->other_sizes) == 0;
}

/* Takes the candidate as far as it goes with no wait. TRUE once it is built. */
static gboolean
advance_candidate (
    GstClCaller *self, const GstClParameters *parameters, GError **error)
{
  GstClStream *stream = self->element->priv->stream;
  GstClCall *call = self->candidate;
  g_autoptr (GPtrArray) probed = NULL;
  g_autoptr (GPtrArray) built = NULL;

  if (!call->task &&
      (!gst_cl_stream_poll (stream, call->probe, &probed, error) || !probed ||
          !gst_cl_call_design (
              call, probed->pdata[0], parameters->values, error)))
    return FALSE;
  return gst_cl_stream_poll (stream, call->task, &built, error) && built;
}

static void
follow_change (GstClCaller *self, GstClPlan *plan, const GstClSite *site)
{
  g_autoptr (GstClKernelSource) next = NULL;
  g_autoptr (GstClParameters) parameters = NULL;
  g_autoptr (GError) error = NULL;

  if (!gst_cl_kernel_switch_get_next (self->kernels, &next, &parameters))
    return;
  if (!suits (self->candidate, next, site)) {
    g_clear_pointer (&self->candidate, gst_cl_call_unref);
    self->candidate = gst_cl_call_new (next, site);
  }

  if (advance_candidate (self, parameters, &error) &&
      gst_cl_kernel_switch_adopt (self->kernels, self->candidate, &error)) {
    GST_DEBUG_OBJECT (
        self->element, "the kernel of %s takes over", next->origin);
    attach (plan, self->candidate);
    gst_cl_base_filter_reconfigure (self->element);
  } else if (!error) {
    return;
  } else if (gst_cl_kernel_switch_reject (self->kernels, next)) {
    g_prefix_error (&error, "The kernel stays as it was. ");
    gst_cl_post_warning (GST_ELEMENT (self->element), error);
  }
  g_clear_pointer (&self->candidate, gst_cl_call_unref);
}

/* Gives the plan a call of the moment's kernel that a device has built. */
static GstFlowReturn
prepare (GstClCaller *self, GstClPlan *plan, const Moment *moment,
    const GstClSite *site, GError **error)
{
  GstClStream *stream = self->element->priv->stream;
  Bound *bound = plan->data;
  g_autoptr (GPtrArray) probed = NULL;
  g_autoptr (GPtrArray) built = NULL;
  GstFlowReturn flow;

  if (!bound || !suits (bound->call, moment->source, site)) {
    g_autoptr (GstClCall) call = gst_cl_call_new (moment->source, site);

    if ((flow = gst_cl_stream_prepare (stream, call->probe, &probed)) !=
        GST_FLOW_OK)
      return flow;
    if (!gst_cl_call_design (
            call, probed->pdata[0], moment->parameters->values, error))
      return GST_FLOW_ERROR;
    bound = attach (plan, call);
  }

  flow = bound->prepared
      ? GST_FLOW_OK
      : gst_cl_stream_prepare (stream, bound->call->task, &built);
  bound->prepared = flow == GST_FLOW_OK;
  return flow;
}

static gboolean
bind_parameters (Bound *self, GstClParameters *parameters, GError **error)
{
  if (self->parameters == parameters)
    return TRUE;

  GPtrArray *args =
      gst_cl_call_bind (self->call, parameters->values, self->args, error);
  if (!args)
    return FALSE;

  g_clear_pointer (&self->args, g_ptr_array_unref);
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  self->args = args;
  self->parameters = gst_cl_parameters_ref (parameters);
  return TRUE;
}

/* Fills in what can change from frame to frame. The kernel is prepared first,
 * so that it is known which values are whole numbers. */
static GstFlowReturn
capture (GstClCaller *self, GstClPlan *plan, GstBuffer *buffer, Moment *moment,
    GError **error)
{
  const GstSegment *segment = &self->element->priv->segment;

  if (self->settings.mixes)
    gst_cl_inputs_meta_get (buffer, &moment->first, moment->others);
  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++) {
    if (moment->others[i])
      gst_cl_parse_caps (moment->infos[i] = gst_video_info_new (),
          gst_sample_get_caps (moment->others[i]));
  }

  const GstClSite site = get_site (self, plan, moment);
  follow_change (self, plan, &site);
  gst_cl_kernel_switch_get (
      self->kernels, &moment->source, &moment->parameters);
  const GstFlowReturn flow = prepare (self, plan, moment, &site, error);
  if (flow != GST_FLOW_OK)
    return flow;

  gst_cl_kernel_switch_note_call (self->kernels, ((Bound *) plan->data)->call);
  if (segment->format == GST_FORMAT_TIME)
    self->sync (self->element,
        gst_segment_to_stream_time (
            segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer)));
  gst_cl_kernel_switch_refresh (
      self->kernels, moment->source, &moment->parameters);

  moment->caps = gst_caps_ref (plan->in_caps);
  return gst_cl_history_advance (&self->history, plan, buffer,
             moment->source->n_previous, moment->previous, error)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

/* A reference to the frame with @role, which is to be of @info. */
static GstBuffer *
get_frame (const Moment *moment, const GstClPlan *plan, guint role,
    const GstVideoInfo *info, GstBuffer *input, GError **error)
{
  if (role < GST_CL_ROLE_OTHER)
    return gst_buffer_ref (gst_caps_is_equal (moment->caps, plan->in_caps)
            ? moment->previous[role - GST_CL_ROLE_PREVIOUS]
            : input);

  GstSample *other = moment->others[role - GST_CL_ROLE_OTHER];
  if (!other)
    return gst_buffer_ref (input);

  const GstVideoInfo *own = moment->infos[role - GST_CL_ROLE_OTHER];
  if (own->finfo == info->finfo)
    return gst_buffer_ref (gst_sample_get_buffer (other));

  g_autoptr (GstClHostStep) step = gst_cl_host_step_new (own, info, NULL);
  return gst_cl_host_step_run (step, gst_sample_get_buffer (other), error);
}

static void
warn_of_unlike_inputs (
    GstClCaller *self, const GstClPlan *plan, const Moment *moment)
{
  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++) {
    const GstVideoFormatInfo *format =
        moment->infos[i] ? moment->infos[i]->finfo : plan->in.finfo;

    if (format == plan->in.finfo)
      continue;
    if (++self->unlike == QUIET_CONVERSIONS)
      GST_ELEMENT_WARNING (self->element, STREAM, FORMAT,
          ("sink_%u has %s and sink_0 has %s, so it is converted on the host, "
           "which is slow. Put a clconvert and the same caps before each",
              i + 1, format->name, GST_VIDEO_INFO_NAME (&plan->in)),
          (NULL));
    return;
  }
  self->unlike = 0;
}

static gboolean
map_further_inputs (
    GstClJob *job, const GstClPlan *plan, GstBuffer *buffer, GError **error)
{
  const GstClCall *call = ((Bound *) plan->data)->call;

  for (guint role = GST_CL_ROLE_PREVIOUS; role < GST_CL_N_ROLES; role++) {
    if (!call->frame_args.frames[role])
      continue;

    const GstClImage *image = &job->task->images[call->images[role]];
    const GstVideoInfo info = gst_cl_call_get_info (call, role);
    g_autoptr (GstBuffer) frame =
        get_frame (job->state, plan, role, &info, buffer, error);
    job->inputs[call->images[role]] = frame
        ? gst_cl_frame_map (frame, &info, &image->layout, image->planes, error)
        : NULL;
    if (!job->inputs[call->images[role]])
      return FALSE;
  }
  return TRUE;
}

/* A kernel's first frame shows what could not be known of it before. */
static void
introduce (GstClCaller *self, const GstClCall *call, GstClJob *job)
{
  g_clear_pointer (&self->introduced, gst_cl_kernel_source_unref);
  self->introduced = gst_cl_kernel_source_ref (call->source);
  job->stamps[call->first_pass].checked =
      job->task->passes[call->first_pass].unwritten_warning != NULL;
  for (guint i = 0; i < call->warnings->len; i++)
    gst_cl_post_warning (GST_ELEMENT (self->element),
        &(GError){
            GST_CL_ERROR, GST_CL_ERROR_ARGUMENT, call->warnings->pdata[i] });
}

GstFlowReturn
gst_cl_caller_make_job (GstClCaller *self, GstClPlan *plan, GstBuffer *buffer,
    guint64 frame, const GstClJob *earlier, GstClJob **result, GError **error)
{
  g_autoptr (Moment) moment = earlier ? g_atomic_rc_box_acquire (earlier->state)
                                      : g_atomic_rc_box_new0 (Moment);
  GstFlowReturn flow;

  if (earlier) {
    const GstClSite site = get_site (self, plan, moment);

    flow = prepare (self, plan, moment, &site, error);
  } else {
    flow = capture (self, plan, buffer, moment, error);
  }
  if (flow != GST_FLOW_OK)
    return flow;

  Bound *bound = plan->data;
  if (!bind_parameters (bound, moment->parameters, error))
    return GST_FLOW_ERROR;

  g_autoptr (GstClJob) job =
      gst_cl_job_new (bound->call->task, frame, GST_BUFFER_PTS (buffer));
  gst_cl_job_set_state (job, g_steal_pointer (&moment), moment_clear);
  for (guint i = 0; i < bound->args->len; i++)
    job->args[i] = gst_cl_args_ref (bound->args->pdata[i]);
  if (!map_further_inputs (job, plan, buffer, error))
    return GST_FLOW_ERROR;
  if (!earlier)
    warn_of_unlike_inputs (self, plan, job->state);
  if (!earlier && self->introduced != bound->call->source)
    introduce (self, bound->call, job);
  *result = g_steal_pointer (&job);
  return GST_FLOW_OK;
}
