/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All that an element tells its base class, whichever that is. None of these
 * functions touches a thread or a pad. */

#pragma once

#include "gstclnegotiator.h"
#include "gstclplan.h"

/* Flags of a property that may change up to that state. */
#define GST_CL_PARAM_READY \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)
#define GST_CL_PARAM_PLAYING \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

/* The type of an enum property, which the first class to ask registers. */
static inline GType
gst_cl_register_enum (const gchar *name, const GEnumValue *values)
{
  if (!g_type_from_name (name))
    gst_type_mark_as_plugin_api (g_enum_register_static (name, values), 0);
  return g_type_from_name (name);
}

typedef struct
{
  GstClCapsRules caps;

  /* Fills in a new @plan. The streaming thread and the output thread may call
   * it at the same time. */
  void (*build_plan) (GstElement *element, GstClPlan *plan);

  /* Optional. Before streaming starts, and after it has stopped. */
  gboolean (*start) (GstElement *element, GError **error);
  void (*stop) (GstElement *element);

  /* Optional. The frames to come do not follow those before. No frame is being
   * bound. */
  void (*flush) (GstElement *element);

  /* Optional, in the streaming thread. Upstream may be about to wait for all of
   * its buffers. */
  void (*let_go) (GstElement *element);

  /* Optional, in a filter's streaming thread, before caps are negotiated and
   * before each @frame, which is NULL for caps. Controlled properties have
   * their values by then. */
  gboolean (*prepare) (GstElement *element, const GstClVideo *in,
      GstBuffer *frame, GError **error);

  /* Optional, there too. Takes a serialized @event, and returns the one that
   * goes on. */
  GstEvent *(*follow_event) (GstElement *element, GstEvent *event);
} GstClHooks;
