/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The passes of one conversion, and their arguments. It builds each anew only
 * when something that it depends on changes, and no program for anything but
 * other formats. One thread at a time. */

#pragma once

#include "gstclconversion.h"
#include "gstclsetup.h"
#include "model/gstcljob.h"
#include "model/gstcltag.h"

/* It serves one input and one output, and starts zeroed. */
typedef struct
{
  GstClConvertSettings *settings; /* the last, or NULL */
  GBytes *curves; /* or NULL */
  GBytes *setup; /* or NULL */
  GstClTag *curves_tag, *tag; /* of those */
  GstVideoRectangle from, to; /* that it was made for */
  gint width, height; /* of the output or the window, likewise */
  GstClSetupNeeds needs;
  gboolean heavy;

  GstClTask *task; /* NULL until it is updated */
  GstClArgs *args[2]; /* by pass */
  gint32 place[8]; /* that those were made for; see
                      kernels/internal/convert/input.cl */
} GstClPasses;

void gst_cl_passes_clear (GstClPasses *self);

/* Makes the task and the arguments those of @conversion. @field is 1 for an
 * interlaced frame among progressive ones, and for a bottom field. */
void gst_cl_passes_update (GstClPasses *self, const GstClConversion *conversion,
    gint field, GstClOwner *owner, GstBufferPool *pool);
