/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that come with the plugin, and what each needs so that its name
 * alone is enough. Keeps no state. */

#pragma once

#include "gstclderive.h"

typedef struct
{
  const gchar *name;
  gdouble usual, least, most;
  gboolean real;
} GstClSetting;

typedef struct
{
  const gchar *name;
  const gchar *text; /* of the short form */
  const gchar *family; /* the text of its tuned form, or NULL */
  GstClDerive
      *derive; /* NULL for a light one that takes its settings as they are */
  GstClSetting settings[5];
  const gchar *table; /* a further parameter, or NULL */
  const gchar *state; /* a buffer with a word for each pixel, which it writes
                         whole; or NULL */
  guint results;
  gboolean per_cell; /* there are that many for each of settings[0]^3 cells */
  gboolean by_pixel; /* it reads no neighbours */
  gboolean only_counts; /* it has no output */
  gboolean resizes; /* its output may have another size */
  gboolean hides_arguments; /* some are derived, and are no parameters */
} GstClShipped;

const GstClShipped *gst_cl_shipped_find (const gchar *name);

/* Appends the names of all, as in "sobel, blur" or "sobel, blur (radius=2)". */
void gst_cl_shipped_list (GString *text, gboolean with_parameters);

gboolean gst_cl_shipped_takes (
    const GstClShipped *self, const gchar *parameter);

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
    const GstVideoInfo *out, GstStructure *parameters, guint *results_size,
    gboolean *light, GError **error);
