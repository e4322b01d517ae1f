/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of elements that run a kernel over each frame. It does all that
 * concerns pads and threads; a subclass supplies pad templates, a kernel and
 * its arguments. */

#pragma once

#include <gst/video/video.h>

#include "gstclplan.h"
#include "engine/gstclstream.h"
#include "video/gstclcaps.h"

/* Flags of a property that may change up to that state. */
#define GST_CL_PARAM_READY \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)
#define GST_CL_PARAM_PLAYING \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

#define GST_TYPE_CL_BASE_FILTER (gst_cl_base_filter_get_type ())
#define GST_CL_BASE_FILTER_CAST(object) ((GstClBaseFilter *) (object))
#define GST_CL_BASE_FILTER_CLASS(klass) ((GstClBaseFilterClass *) (klass))
#define GST_CL_BASE_FILTER_GET_CLASS(object) \
  GST_CL_BASE_FILTER_CLASS (G_OBJECT_GET_CLASS (object))
#define GST_IS_CL_BASE_FILTER(object) \
  G_TYPE_CHECK_INSTANCE_TYPE (object, GST_TYPE_CL_BASE_FILTER)

/* Caps are of the second choice only where none of the first fit. */
typedef enum
{
  GST_CL_CHOICE_FIRST, /* the source template orders its formats */
  GST_CL_CHOICE_SECOND, /* the format that loses least of the input is taken */
  GST_CL_N_CHOICES,
} GstClChoice;

typedef struct _GstClBaseFilterClass GstClBaseFilterClass;
typedef struct _GstClBaseFilterPrivate GstClBaseFilterPrivate;

typedef struct
{
  GstElement parent;
  GstClBaseFilterPrivate *priv;
} GstClBaseFilter;

GType gst_cl_base_filter_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClBaseFilter, gst_object_unref)

struct _GstClBaseFilterClass
{
  GstElementClass parent_class;

  /* Optional. Before streaming starts, and after it has stopped. */
  gboolean (*start) (GstClBaseFilter *self, GError **error);
  void (*stop) (GstClBaseFilter *self);

  /* Optional. The frames to come do not follow those before. The pads are idle.
   */
  void (*flush) (GstClBaseFilter *self);

  /* Any thread. Optional: the formats of its template that the pad with
   * @direction can have now, comma-separated. The caller frees them. */
  gchar *(*get_formats) (GstClBaseFilter *self, GstPadDirection direction);

  /* Any thread. Optional: TRUE if the output's caps are the input's. */
  gboolean (*keeps_caps) (GstClBaseFilter *self);

  /* Any thread, unless the caps are kept. Turns @fields, of the pad with
   * @direction, into those that the other pad can then have, or returns FALSE.
   * What it removes is left to that pad's template. */
  gboolean (*transform) (GstClBaseFilter *self, GstPadDirection direction,
      GstClChoice choice, GstStructure *fields);

  /* This and the next two are called by both streaming threads. Optional:
   * narrows @out, whose format is fixed, or refuses it. */
  gboolean (*fixate) (
      GstClBaseFilter *self, const GstVideoInfo *in, GstStructure *out);

  /* After each negotiation. */
  void (*add_passes) (GstClBaseFilter *self, GstClPlan *plan);

  /* For each frame of a plan that expects its passes. Makes a job with all
   * inputs but the first. Where a frame is made anew, @earlier is the job that
   * it had; else it is NULL, and this is the streaming thread. Fails as
   * gst_cl_base_filter_make_job() does. */
  GstFlowReturn (*make_job) (GstClBaseFilter *self, GstClPlan *plan,
      GstBuffer *buffer, guint64 frame, const GstClJob *earlier, GstClJob **job,
      GError **error);

  /* Output task. Optional: a frame with results is about to leave as @buffer,
   * which is writable. */
  gboolean (*add_results) (GstClBaseFilter *self, GstBuffer *buffer,
      const GstClResult *result, const GstSegment *segment, GError **error);

  /* Whether its plans apply a GstVideoCropMeta. */
  gboolean crops;

  /* Whether an upstream that offers input of the first choice is told of no
   * other. A converter there would rather pass its own through, in whatever
   * order the answer is. */
  gboolean insists_on_first;
};

/* Any thread. Negotiates and plans anew before the next frame. */
void gst_cl_base_filter_reconfigure (GstClBaseFilter *self);

/* A subclass with no template "sink" gets a sink pad that is not among the
 * element's. It links that, and activates it. Borrowed. */
GstPad *gst_cl_base_filter_get_sinkpad (GstClBaseFilter *self);
