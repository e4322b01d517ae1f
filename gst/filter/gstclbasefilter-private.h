/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the files of gst/filter/ share. */

#pragma once

#include "gstclbasefilter.h"
#include "output/gstcloutput.h"

struct _GstClBaseFilterPrivate
{
  const GstClHooks *hooks;
  GstPad *sinkpad, *srcpad;
  GstClOutput *output;

  /* Streaming thread. */
  GstSegment segment;
  GstClLoans *loans; /* from the start to the stop */
  gboolean invited_recipes; /* in its last answer to an allocation query */
};
