/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkerneljobs.h"

#include "gstclkernelproperties.h"
#include "gstclresults.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clkernel", "Calls of users' kernels");

/* What a frame has got when it went in. It keeps that if it is reprocessed. */
typedef struct
{
  GstClKernelSource *source;
  GstClParameters *parameters;
  GstClPicture *previous[GST_CL_MAX_PREVIOUS];
  gboolean watched; /* its last job was */
} Values;

/* What a plan keeps from frame to frame. */
typedef struct
{
  GstClUserKernel *kernel;
  GstClCall *call; /* NULL before the first frame */
  gboolean prepared;
  GstClParameters *parameters; /* NULL until the call is bound */
  GPtrArray *args;
  GstClOtherInput others[GST_CL_MAX_OTHERS];
} Calls;

static void
values_free (gpointer data)
{
  Values *self = data;

  g_clear_pointer (&self->source, gst_cl_kernel_source_unref);
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  for (guint i = 0; i < GST_CL_MAX_PREVIOUS; i++)
    gst_cl_picture_unref (self->previous[i]);
  g_free (self);
}

/* @call may be NULL. */
static void
set_call (Calls *self, GstClCall *call)
{
  g_clear_pointer (&self->call, gst_cl_call_unref);
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  g_clear_pointer (&self->args, g_ptr_array_unref);
  self->call = call ? gst_cl_call_ref (call) : NULL;
  self->prepared = FALSE;
}

static void
calls_free (gpointer data)
{
  Calls *self = data;

  set_call (self, NULL);
  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++)
    gst_cl_other_input_clear (&self->others[i]);
  g_free (self);
}

/* The first input stands in for one that is missing. */
static GstClSite
get_site (const GstClUserKernel *kernel, const GstClPlan *plan,
    const GstClFrameSet *frames)
{
  GstClSite site = { kernel->settings, gst_cl_stream_get_owner (plan->stream),
    plan->pool, plan->in->info, plan->out->info };

  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++) {
    const GstClPicture *other = gst_cl_frame_set_get (frames, i + 1);

    site.other_sizes[i][0] = (other ? &other->info : &site.in)->width;
    site.other_sizes[i][1] = (other ? &other->info : &site.in)->height;
  }
  return site;
}

/* A pool belongs to one plan. */
static gboolean
suits (const GstClCall *call, const GstClKernelSource *source,
    const GstClSite *site)
{
  return call && call->source == source && call->site.pool == site->pool &&
      !(call->guesses_rows &&
          g_atomic_int_get (&source->rows) == GST_CL_ROWS_PADDED) &&
      memcmp (call->site.other_sizes, site->other_sizes,
          sizeof site->other_sizes) == 0;
}

/* Takes @call as far as it goes with no wait. TRUE once it is built. */
static gboolean
advance_call (GstClCall *call, GstClStream *stream,
    const GstClParameters *parameters, GError **error)
{
  g_autoptr (GPtrArray) drafted = NULL;
  g_autoptr (GPtrArray) built = NULL;

  if (!call->task) {
    if (!gst_cl_stream_poll (stream, call->draft, &drafted, error) || !drafted)
      return FALSE;
    if (!gst_cl_call_design (
            call, drafted->pdata[0], parameters->values, error))
      return FALSE;
  }
  return gst_cl_stream_poll (stream, call->task, &built, error) && built;
}

static gboolean
needs_pixels (const GstClUserKernel *kernel, const GstClKernelSource *source)
{
  return kernel->mixes || source->n_previous > 0;
}

static GstClPassThrough
get_pass_through (
    const GstClUserKernel *kernel, const GstClKernelSource *source)
{
  return gst_cl_call_has_output (source, kernel->settings.output)
      ? GST_CL_PASS_THROUGH_NOTHING
      : GST_CL_PASS_THROUGH_WHOLE;
}

/* Builds the kernel that waits, while the running one goes on. */
static void
follow_switch (GstClUserKernel *kernel, GstClPlan *plan, const GstClSite *site)
{
  g_autoptr (GstClKernelSource) next = NULL;
  g_autoptr (GstClParameters) parameters = NULL;
  g_autoptr (GError) error = NULL;

  if (!gst_cl_kernel_switch_get_next (kernel->kernels, &next, &parameters))
    return;
  if (!suits (kernel->candidate, next, site)) {
    g_clear_pointer (&kernel->candidate, gst_cl_call_unref);
    kernel->candidate = gst_cl_call_new (next, site);
  }

  if (advance_call (kernel->candidate, plan->stream, parameters, &error) &&
      gst_cl_kernel_switch_adopt (kernel->kernels, kernel->candidate, &error)) {
    GST_DEBUG_OBJECT (
        kernel->element, "the kernel of %s takes over", next->origin);
    set_call (plan->data, kernel->candidate);
  } else if (!error) {
    return;
  } else if (gst_cl_kernel_switch_reject (kernel->kernels, next)) {
    g_prefix_error (&error, "The kernel stays as it was. ");
    gst_cl_post_warning (kernel->element, error);
  }
  g_clear_pointer (&kernel->candidate, gst_cl_call_unref);
}

/* Gives the plan a call of the kernel in @values that a device has built. */
static GstFlowReturn
prepare (GstClPlan *plan, const Values *values, const GstClSite *site,
    GError **error)
{
  Calls *self = plan->data;
  GstFlowReturn flow;

  if (!suits (self->call, values->source, site)) {
    g_autoptr (GstClCall) call = gst_cl_call_new (values->source, site);
    g_autoptr (GPtrArray) drafted = NULL;

    if ((flow = gst_cl_stream_prepare (plan->stream, call->draft, &drafted)) !=
        GST_FLOW_OK)
      return flow;
    if (!gst_cl_call_design (
            call, drafted->pdata[0], values->parameters->values, error))
      return GST_FLOW_ERROR;
    set_call (self, call);
  }

  flow = self->prepared
      ? GST_FLOW_OK
      : gst_cl_stream_prepare (plan->stream, self->call->task, NULL);
  self->prepared = flow == GST_FLOW_OK;
  return flow;
}

/* Gives @frames their values. The kernel is prepared first, so that it is known
 * which of its parameters are whole numbers. */
static GstFlowReturn
take_values (GstClPlan *plan, GstClFrameSet *frames, const GstClSite *site,
    GError **error)
{
  Calls *self = plan->data;
  GstClUserKernel *kernel = self->kernel;
  Values *values = frames->values = g_new0 (Values, 1);

  frames->free_values = values_free;
  follow_switch (kernel, plan, site);
  gst_cl_kernel_switch_get (
      kernel->kernels, &values->source, &values->parameters);
  plan->outdated |=
      plan->needs_pixels != needs_pixels (kernel, values->source) ||
      plan->passes_through != get_pass_through (kernel, values->source);

  const GstFlowReturn flow = prepare (plan, values, site, error);
  if (flow != GST_FLOW_OK)
    return flow;

  gst_cl_kernel_switch_note_call (kernel->kernels, self->call);
  gst_cl_user_kernel_sync (kernel, frames->stream_time);
  gst_cl_kernel_switch_refresh (
      kernel->kernels, values->source, &values->parameters);
  gst_cl_advice_give (&kernel->advice, kernel->element, frames, values->source);
  return gst_cl_history_advance (&kernel->history, frames,
             values->source->n_previous, values->previous, error)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

static gboolean
bind_parameters (Calls *self, GstClParameters *parameters, GError **error)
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

/* A kernel's first frame shows what could not be known of it before. */
static void
introduce (GstClUserKernel *kernel, const GstClCall *call, GstClJob *job)
{
  g_clear_pointer (&kernel->introduced, gst_cl_kernel_source_unref);
  kernel->introduced = gst_cl_kernel_source_ref (call->source);
  job->stamps[call->first_pass].checked =
      job->task->passes[call->first_pass].unwritten_warning != NULL;
  for (guint i = 0; i < call->warnings->len; i++)
    gst_cl_post (kernel->element, GST_MESSAGE_WARNING, GST_CL_ERROR_ARGUMENT,
        call->warnings->pdata[i]);
}

static GstFlowReturn
bind_input (GstClPlan *plan, GstClFrameSet *frames, guint role, GstClJob **job,
    GError **error)
{
  Calls *self = plan->data;

  if (role >= GST_CL_ROLE_OTHER)
    return gst_cl_other_input_bind (&self->others[role - GST_CL_ROLE_OTHER],
        plan, frames, self->call, role, job, error);

  /* A frame that is reprocessed in another size stands in for those before it.
   */
  GstClPicture *picture =
      ((Values *) frames->values)->previous[role - GST_CL_ROLE_PREVIOUS];
  if (!gst_cl_picture_has_shape (picture, &plan->in->info))
    picture = gst_cl_frame_set_get (frames, 0);
  return gst_cl_frame_set_map (
             frames, picture, *job, self->call->images[role], error)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

static GstFlowReturn
bind_frames (
    GstClPlan *plan, GstClFrameSet *frames, GstClJob **result, GError **error)
{
  Calls *self = plan->data;
  const GstClSite site = get_site (self->kernel, plan, frames);
  const gboolean again = frames->values != NULL;
  GstFlowReturn flow = again ? prepare (plan, frames->values, &site, error)
                             : take_values (plan, frames, &site, error);

  if (flow != GST_FLOW_OK)
    return flow;

  Values *values = frames->values;
  if (!bind_parameters (self, values->parameters, error))
    return GST_FLOW_ERROR;

  g_autoptr (GstClJob) job =
      gst_cl_job_new (self->call->task, frames->number, frames->pts);
  for (guint i = 0; i < self->args->len; i++)
    job->args[i] = gst_cl_args_ref (self->args->pdata[i]);
  values->watched = self->call->guesses_rows &&
      g_atomic_int_get (&values->source->rows) != GST_CL_ROWS_PACKED;
  job->stamps[self->call->first_pass].watched = values->watched;
  if (!again && self->kernel->introduced != self->call->source)
    introduce (self->kernel, self->call, job);

  for (guint role = GST_CL_ROLE_PREVIOUS; role < GST_CL_N_ROLES; role++) {
    if (self->call->frame_args.frames[role] &&
        (flow = bind_input (plan, frames, role, &job, error)) != GST_FLOW_OK)
      return flow;
  }
  *result = g_steal_pointer (&job);
  return GST_FLOW_OK;
}

/* The first frame that was watched settles it for the kernel. */
static gboolean
confirm (
    GstClPlan *plan, const GstClFrameSet *frames, const GstClResult *result)
{
  const Values *values = frames->values;

  if (!values || !values->watched)
    return TRUE;
  if (g_atomic_int_compare_and_exchange (&values->source->rows,
          GST_CL_ROWS_UNKNOWN,
          result->padded ? GST_CL_ROWS_PADDED : GST_CL_ROWS_PACKED))
    GST_DEBUG ("the kernel of %s expects %s rows", values->source->origin,
        result->padded ? "padded" : "packed");
  return g_atomic_int_get (&values->source->rows) == GST_CL_ROWS_PACKED;
}

static gboolean
add_results (GstClPlan *plan, const GstClFrameSet *frames,
    const GPtrArray *results, GstBuffer *buffer, GError **error)
{
  GstClUserKernel *kernel = ((Calls *) plan->data)->kernel;
  g_autoptr (GBytes) data = gst_cl_results_add_up (results);

  g_mutex_lock (&kernel->lock);
  const gboolean post = kernel->post_results, accumulate = kernel->accumulate;
  g_mutex_unlock (&kernel->lock);

  if (accumulate && !gst_cl_totals_add (&kernel->totals, data, error))
    return FALSE;
  gst_cl_results_add_meta (buffer, frames->number, data);
  if (post)
    gst_cl_results_post (kernel->element, frames, data);
  return TRUE;
}

void
gst_cl_user_kernel_build_plan (GstElement *element, GstClPlan *plan)
{
  static const GstClPlanFuncs funcs = { bind_frames, add_results, calls_free,
    confirm };
  GstClUserKernel *kernel = gst_cl_user_kernel_of (element);
  g_autoptr (GstClKernelSource) source = NULL;
  Calls *calls = g_new0 (Calls, 1);

  calls->kernel = kernel;
  gst_cl_kernel_switch_get (kernel->kernels, &source, NULL);
  plan->funcs = &funcs;
  plan->data = calls;
  plan->has_passes = TRUE;
  plan->passes_through = get_pass_through (kernel, source);
  plan->needs_pixels = needs_pixels (kernel, source);
}
