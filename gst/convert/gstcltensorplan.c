/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltensorplan.h"

#include <math.h>

#include "gstclkernels.h"

#define LEVELS 256

typedef struct
{
  GstClConverter *converter;
  GstClTask *task; /* of the lookup */
  GstClArgs *args;
  gboolean prepared;
  GstClChain chain;
} Maker;

/* The nearest. @value is within its range. */
static guint32
to_float16 (gdouble value)
{
  const gint exponent = MAX (ilogb (value), -14);

  return (value < 0) << 15 |
      (((exponent + 14) << 10) + lrint (ldexp (fabs (value), 10 - exponent)));
}

static GBytes *
make_table (const GstClTensorInfo *tensor)
{
  guint32 bits[3][LEVELS];

  for (guint i = 0; i < 3 * LEVELS; i++) {
    const guint c = i / LEVELS, sample = i % LEVELS;
    const gdouble value = (sample / 255.0 - tensor->mean[c]) / tensor->std[c];

    if (tensor->type == GST_CL_TENSOR_FLOAT32)
      memcpy (&bits[c][sample], &(gfloat){ (gfloat) value }, sizeof (gfloat));
    else
      bits[c][sample] =
          tensor->type == GST_CL_TENSOR_FLOAT16 ? to_float16 (value) : sample;
  }
  return g_bytes_new (bits, sizeof bits);
}

static void
make_lookup (Maker *self, const GstClPlan *plan)
{
  static const GstClSource source = { GST_CL_KERNEL_TENSOR,
    .origin = "the tensor kernel", .shape = GST_CL_LAUNCH_OWN_ENTRIES };
  const GstClTensorInfo *tensor = &plan->out->tensor;
  const gint channels = (gint) gst_cl_tensor_info_count_channels (tensor),
             planes = tensor->layout == GST_CL_TENSOR_NCHW ? channels : 1;
  const gint32 shape[4] = { channels, tensor->channels == GST_CL_TENSOR_BGR,
    (gint) gst_cl_tensor_info_get_value_size (tensor),
    planes > 1 ? tensor->height : 0 };
  const guint rows = planes * tensor->height;
  GstClTask *task = self->task = gst_cl_task_new ();

  task->pool = gst_object_ref (plan->pool);
  gst_cl_task_add_image (task, GST_CL_IMAGE_INPUT, &plan->dst);
  gst_cl_task_add_bytes (
      task, GST_CL_IMAGE_OUTPUT, plan->out->stored.size / rows, rows);
  gst_cl_task_add_pass (
      task, gst_cl_stream_get_owner (plan->stream), &source, GST_CL_INPUT)
      ->trusted = TRUE;
  gst_cl_task_read (task, GST_CL_INPUT, GST_CL_PLANE_BIT (0));
  gst_cl_task_write (task, GST_CL_OUTPUT, GST_CL_PLANE_BIT (0));

  self->args = gst_cl_args_new_for_planes (2);
  self->args->args[4] = (GstClArg){ GST_CL_ARG_TABLE,
    .bytes = make_table (tensor), .tag = gst_cl_tag_new () };
  self->args->args[5] = (GstClArg){ GST_CL_ARG_VALUE,
    .bytes = g_bytes_new (shape, sizeof shape) };
}

static GstFlowReturn
bind_tensor (
    GstClPlan *plan, GstClFrameSet *frames, GstClJob **job, GError **error)
{
  Maker *self = plan->data;
  g_autoptr (GstClJob) conversion = NULL;
  GstFlowReturn flow = self->prepared
      ? GST_FLOW_OK
      : gst_cl_stream_prepare (plan->stream, self->task, NULL);

  self->prepared = flow == GST_FLOW_OK;
  if (self->prepared)
    flow = gst_cl_converter_bind_first (
        self->converter, plan, frames, &conversion, error);
  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GstClJob) lookup =
      gst_cl_job_new (self->task, frames->number, frames->pts);
  lookup->args[0] = gst_cl_args_ref (self->args);
  *job = gst_cl_chain_link (&self->chain, conversion, lookup, GST_CL_INPUT);
  return GST_FLOW_OK;
}

static void
add_metas (const GstClFrameSet *frames, GstBuffer *buffer)
{
  gst_cl_tensor_add_meta (buffer, &frames->placement);
}

static void
maker_free (gpointer data)
{
  Maker *self = data;

  gst_cl_converter_free (self->converter);
  gst_cl_chain_clear (&self->chain);
  gst_cl_task_unref (self->task);
  gst_cl_args_unref (self->args);
  g_free (self);
}

void
gst_cl_plan_make_tensor (GstClPlan *plan, GstClConvertProperties *properties)
{
  static const GstClPlanFuncs funcs = { bind_tensor, .free_data = maker_free,
    .add_metas = add_metas };
  Maker *self = g_new0 (Maker, 1);

  gst_cl_plan_use_properties (plan, properties);
  self->converter = plan->data;
  make_lookup (self, plan);
  plan->funcs = &funcs;
  plan->data = self;
}
