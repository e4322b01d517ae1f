/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the files of gst/mixer/ share. */

#pragma once

#include "gstclbasemixer.h"
#include "output/gstcloutput.h"

#define GST_CL_MIXER_PRIV(object) (GST_CL_BASE_MIXER_CAST (object)->priv)
#define GST_CL_MIXER_PARENT_CLASS \
  GST_AGGREGATOR_CLASS (g_type_class_peek (GST_TYPE_VIDEO_AGGREGATOR))

struct _GstClBaseMixerPrivate
{
  GstClOutput *output;
  GstPad
      *task_pad; /* of no element; the source pad's task is the aggregator's */
  gint flushing; /* atomic: the source pad is between the two flush events */
  gint ending; /* atomic: the application has sent EOS */

  /* Aggregator's thread. */
  GstClVideo *lead; /* the input that the plan was made for, or NULL */
  gboolean needs_plan;
  GstCaps *caps; /* the last that the parent class was given, or NULL */
  GstClPicture *black; /* NULL until it is needed */
  guint waited; /* timeouts with no caps on sink_0 */
  gboolean told_of_loss; /* of sink_0 */
  gboolean segment_sent;
};
