/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Warnings about the frames that a kernel gets. For the streaming thread. */

#pragma once

#include "gstcladapter.h"

/* What an element has seen of its inputs. It starts zeroed. */
typedef struct
{
  guint unlike; /* frames in a row with inputs of two formats */
  guint alpha_checks;
  gboolean told_of_alpha, told_of_fields;
} GstClAdvice;

/* Warns of inputs that are slow, or that @list will not show as the user
 * expects. */
void gst_cl_advice_give (GstClAdvice *self, GstElement *element,
    const GstClFrameSet *frames, const GstClAdapter *adapter,
    const GstClKernelList *list);
