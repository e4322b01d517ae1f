/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkerneljobs.h"

#include "gstclkernelproperties.h"
#include "gstclresults.h"
#include "model/gstclformat.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clkernel", "Calls of users' kernels");

/* What a frame has got when it went in. It keeps that if it is reprocessed. */
typedef struct
{
  GstClKernelList *list;
  GstClParameters *parameters;
  gboolean bypass; /* then it has nothing more */
  GstClCarry *carry;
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
  GstClAdapter adapter;
} Calls;

/* What a plan says of its frames as a rule. */
typedef struct
{
  GstClPassThrough passes_through;
  gboolean has_passes, needs_pixels;
} Traits;

static void
values_free (gpointer data)
{
  Values *self = data;

  g_clear_pointer (&self->list, gst_cl_kernel_list_unref);
  g_clear_pointer (&self->parameters, gst_cl_parameters_unref);
  g_clear_pointer (&self->carry, gst_cl_carry_unref);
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
  gst_cl_adapter_clear (&self->adapter);
  g_free (self);
}

/* The first input stands in for one that is missing. */
static GstClSite
get_site (const GstClPlan *plan, const GstClFrameSet *frames)
{
  const Calls *self = plan->data;
  GstClSite site = { self->kernel->settings,
    gst_cl_stream_get_owner (plan->stream), plan->pool, self->adapter.in->info,
    self->adapter.out->info };

  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++) {
    const GstClPicture *other = gst_cl_frame_set_get (frames, i + 1);

    site.other_sizes[i][0] = (other ? &other->info : &site.in)->width;
    site.other_sizes[i][1] = (other ? &other->info : &site.in)->height;
  }
  return site;
}

/* A pool belongs to one plan. */
static gboolean
suits (
    const GstClCall *call, const GstClKernelList *list, const GstClSite *site)
{
  return call && call->list == list && call->site.pool == site->pool &&
      !(call->guessing &&
          g_atomic_int_get (&list->rows) == GST_CL_ROWS_PADDED) &&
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

  if (!call->assembly.task) {
    if (!gst_cl_stream_poll (stream, call->draft, &drafted, error) || !drafted)
      return FALSE;
    if (!gst_cl_call_design (call, drafted, parameters->values, error))
      return FALSE;
  }
  return gst_cl_stream_poll (stream, call->assembly.task, &built, error) &&
      built;
}

static Traits
get_traits (const GstClPlan *plan, const GstClKernelList *list, gboolean bypass)
{
  const Calls *self = plan->data;
  const gboolean writes =
      !bypass && gst_cl_call_has_output (list, self->kernel->settings.output);
  const gboolean keeps = !writes && self->adapter.keeps_frames;

  return (
      Traits){ keeps ? GST_CL_PASS_THROUGH_WHOLE : GST_CL_PASS_THROUGH_NOTHING,
    !(keeps && bypass),
    self->kernel->mixes ||
        !gst_cl_format_get (plan->in->stored.finfo)->has_accessor ||
        (!bypass &&
            (gst_cl_kernel_list_count_previous (list) > 0 ||
                (!writes && !keeps))) };
}

/* Builds the kernel that waits, while the running one goes on. */
static void
follow_switch (GstClUserKernel *kernel, GstClPlan *plan, const GstClSite *site)
{
  g_autoptr (GstClKernelList) next = NULL;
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
    GST_DEBUG_OBJECT (kernel->element, "the kernel of %s takes over",
        next->kernels[0]->origin);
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

  if (!suits (self->call, values->list, site)) {
    g_autoptr (GstClCall) call = gst_cl_call_new (values->list, site);
    g_autoptr (GPtrArray) drafted = NULL;

    if ((flow = gst_cl_stream_prepare (plan->stream, call->draft, &drafted)) !=
        GST_FLOW_OK)
      return flow;
    if (!gst_cl_call_design (call, drafted, values->parameters->values, error))
      return GST_FLOW_ERROR;
    set_call (self, call);
  }

  flow = self->prepared
      ? GST_FLOW_OK
      : gst_cl_stream_prepare (plan->stream, self->call->assembly.task, NULL);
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
      kernel->kernels, &values->list, &values->parameters);
  values->bypass = g_atomic_int_get (&kernel->bypass);

  const Traits traits = get_traits (plan, values->list, values->bypass);
  plan->outdated |= plan->passes_through != traits.passes_through ||
      plan->has_passes != traits.has_passes ||
      plan->needs_pixels != traits.needs_pixels;
  if (values->bypass) {
    gst_cl_user_kernel_forget_frames (kernel);
    return GST_FLOW_OK;
  }

  const GstFlowReturn flow = prepare (plan, values, site, error);
  if (flow != GST_FLOW_OK)
    return flow;

  gst_cl_kernel_switch_note_call (kernel->kernels, self->call);
  gst_cl_user_kernel_sync (kernel, frames->stream_time);
  gst_cl_kernel_switch_refresh (
      kernel->kernels, values->list, &values->parameters);
  gst_cl_advice_give (
      &kernel->advice, kernel->element, frames, &self->adapter, values->list);

  values->carry = gst_cl_carry_new (kernel->carry, self->call);
  g_clear_pointer (&kernel->carry, gst_cl_carry_unref);
  kernel->carry = gst_cl_carry_ref (values->carry);
  return gst_cl_history_advance (&kernel->history, frames,
             gst_cl_kernel_list_count_previous (values->list), values->previous,
             error)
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
  g_clear_pointer (&kernel->introduced, gst_cl_kernel_list_unref);
  kernel->introduced = gst_cl_kernel_list_ref (call->list);
  for (guint i = 0; i < job->task->n_passes; i++)
    job->stamps[i].checked = job->task->passes[i].unwritten_warning != NULL;
  for (guint i = 0; i < call->assembly.warnings->len; i++)
    gst_cl_post (kernel->element, GST_MESSAGE_WARNING, GST_CL_ERROR_ARGUMENT,
        call->assembly.warnings->pdata[i]);
}

/* The first picture stands in for a further input that is missing, and for the
 * earlier frames of one that is reprocessed in another size. */
static GstClPicture *
get_picture (const GstClPlan *plan, const GstClFrameSet *frames, guint role)
{
  GstClPicture *picture = role >= GST_CL_ROLE_OTHER
      ? gst_cl_frame_set_get (frames, role - GST_CL_ROLE_OTHER + 1)
      : ((Values *) frames->values)->previous[role - GST_CL_ROLE_PREVIOUS];

  return picture &&
          (role >= GST_CL_ROLE_OTHER ||
              gst_cl_picture_has_shape (picture, &plan->in->stored))
      ? picture
      : gst_cl_frame_set_get (frames, 0);
}

static guint32
get_inputs (const GstClFrameSet *frames)
{
  guint32 inputs = !frames->stands_in;

  for (guint i = 1; i < frames->pictures->len; i++)
    inputs |= gst_cl_frame_set_get (frames, i) ? 1U << i : 0;
  return inputs;
}

/* The job of the kernels, with no pictures yet. */
static GstClJob *
make_job (const Calls *self, const GstClFrameSet *frames)
{
  const GstClCall *call = self->call;
  Values *values = frames->values;
  GstClJob *job =
      gst_cl_job_new (call->assembly.task, frames->number, frames->pts);

  for (guint i = 0; i < self->args->len; i++) {
    job->args[i] = gst_cl_args_ref (self->args->pdata[i]);
    job->stamps[i].inputs = get_inputs (frames);
  }
  values->watched = call->guessing &&
      g_atomic_int_get (&values->list->rows) != GST_CL_ROWS_PACKED;
  if (values->watched)
    job->stamps[call->guessing->first_pass].watched = TRUE;

  /* A frame that is reprocessed in another size has no state. */
  g_autoptr (GstClCarry) carry = gst_cl_carry_suits (values->carry, call)
      ? gst_cl_carry_ref (values->carry)
      : gst_cl_carry_new (NULL, call);
  gst_cl_carry_bind (carry, call, job);
  return job;
}

static GstFlowReturn
bind_kernels (GstClPlan *plan, GstClFrameSet *frames, gboolean again,
    GstClJob **job, GError **error)
{
  Calls *self = plan->data;
  GstFlowReturn flow = GST_FLOW_OK;

  if (!bind_parameters (self, ((Values *) frames->values)->parameters, error))
    return GST_FLOW_ERROR;

  *job = make_job (self, frames);
  if (!again && self->kernel->introduced != self->call->list)
    introduce (self->kernel, self->call, *job);
  for (guint role = GST_CL_ROLE_PREVIOUS;
       flow == GST_FLOW_OK && role < GST_CL_N_FRAME_ROLES; role++) {
    if (gst_cl_call_get_image (self->call, role))
      flow = gst_cl_adapter_bind_input (&self->adapter, frames,
          get_picture (plan, frames, role), self->call, role, job, error);
  }
  return flow;
}

static GstFlowReturn
bind_frames (
    GstClPlan *plan, GstClFrameSet *frames, GstClJob **result, GError **error)
{
  Calls *self = plan->data;
  const GstClSite site = get_site (plan, frames);
  const gboolean again = frames->values != NULL;
  GstFlowReturn flow =
      again ? GST_FLOW_OK : take_values (plan, frames, &site, error);
  const gboolean runs = !((Values *) frames->values)->bypass;
  g_autoptr (GstClJob) job = NULL;

  if (again && runs)
    flow = prepare (plan, frames->values, &site, error);
  if (flow == GST_FLOW_OK && runs)
    flow = bind_kernels (plan, frames, again, &job, error);
  if (flow == GST_FLOW_OK)
    flow = gst_cl_adapter_bind_ends (&self->adapter, frames, &job, error);
  if (flow == GST_FLOW_OK)
    *result = g_steal_pointer (&job);
  return flow;
}

/* The first frame that was watched settles it for the kernel. */
static gboolean
confirm (
    GstClPlan *plan, const GstClFrameSet *frames, const GstClResult *result)
{
  const Values *values = frames->values;

  if (!values || !values->watched)
    return TRUE;
  if (g_atomic_int_compare_and_exchange (&values->list->rows,
          GST_CL_ROWS_UNKNOWN,
          result->padded ? GST_CL_ROWS_PADDED : GST_CL_ROWS_PACKED))
    GST_DEBUG ("the kernel of %s expects %s rows",
        values->list->kernels[0]->origin, result->padded ? "padded" : "packed");
  return g_atomic_int_get (&values->list->rows) == GST_CL_ROWS_PACKED;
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
  gst_cl_results_add_meta (buffer, kernel->element, frames->number, data);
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
  g_autoptr (GstClKernelList) list = NULL;
  Calls *calls = g_new0 (Calls, 1);

  calls->kernel = kernel;
  gst_cl_kernel_switch_get (kernel->kernels, &list, NULL);
  plan->funcs = &funcs;
  plan->data = calls;
  gst_cl_adapter_init (
      &calls->adapter, plan, kernel->used_formats, kernel->settings.output);

  const Traits traits =
      get_traits (plan, list, g_atomic_int_get (&kernel->bypass));
  plan->passes_through = traits.passes_through;
  plan->has_passes = traits.has_passes;
  plan->needs_pixels = traits.needs_pixels;
}
