/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A recipe is a buffer whose memory holds a job in place of pixels. The next
 * OpenCL element adds its passes to that job. For anyone else it is plain
 * memory: the first map runs it. Any thread. */

#pragma once

#include "gstclreciperunner.h"

/* The meta API by which an allocation query says that recipes for @devices are
 * taken. Each list has its own, so that a tee compares them. No meta has it. */
GType gst_cl_recipe_get_api (const gchar *devices);

/* @job has an output, and is to run on the devices of @api. */
GstBuffer *gst_cl_recipe_new (
    GstClJob *job, GType api, GstClRecipeRunner *runner);

/* A reference to the job, if @buffer is all of a recipe of @api that nobody has
 * mapped, and makes a frame of @info. Else NULL. */
GstClJob *gst_cl_recipe_get_job (
    GstBuffer *buffer, GType api, const GstVideoInfo *info);

/* Whether @buffer is a recipe whose last map has been ended by a flush or a
 * stop. */
gboolean gst_cl_recipe_was_interrupted (GstBuffer *buffer);
