/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that come with the plugin, and what each needs so that its name
 * alone is enough. Keeps no state. */

#pragma once

#include <gst/gst.h>

#include "os/gstclerror.h"

typedef struct _GstClShipped GstClShipped;

const GstClShipped *gst_cl_shipped_find (const gchar *name);

/* Appends the names of all. */
void gst_cl_shipped_list (GString *text);

gboolean gst_cl_shipped_has_output (const GstClShipped *self);
gboolean gst_cl_shipped_mixes_rows (const GstClShipped *self);
gboolean gst_cl_shipped_is_tuned (const GstClShipped *self);
gboolean gst_cl_shipped_takes (
    const GstClShipped *self, const gchar *parameter);

/* Of the short form. */
const gchar *gst_cl_shipped_get_text (const GstClShipped *self);

/* Appends the tuned form, which follows the pixel helpers. It is launched as
 * GST_CL_LAUNCH_TUNED, and writes the input's format. */
void gst_cl_shipped_append_tuned (const GstClShipped *self, GString *text);

/* Adds the defaults that @parameters lacks. */
void gst_cl_shipped_add_defaults (
    const GstClShipped *self, GstStructure *parameters);

/* Checks @parameters, and turns them into the kernel's arguments. Makes
 * @results_size large enough if it is 0. @light is set if a pixel is so little
 * work that the frame needs no bands. Fails with GST_CL_ERROR_ARGUMENT. */
gboolean gst_cl_shipped_complete (const GstClShipped *self,
    GstStructure *parameters, guint *results_size, gboolean *light,
    GError **error);
