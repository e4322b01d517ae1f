/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs those of an element's recipes that somebody maps. It has a stream of its
 * own, and lasts as long as they do. Reference counted and thread-safe. */

#pragma once

#include "engine/gstclstream.h"

typedef struct _GstClRecipeRunner GstClRecipeRunner;

/* @own is the element's stream, whose settings it follows. */
GstClRecipeRunner *gst_cl_recipe_runner_new (
    GstClStream *own, const gchar *devices);
GstClRecipeRunner *gst_cl_recipe_runner_ref (GstClRecipeRunner *self);
void gst_cl_recipe_runner_unref (GstClRecipeRunner *self);

/* Returns the output of @job. Its wait is bounded, whatever the settings are.
 * If it fails, @failure says why, for gst_cl_recipe_runner_report(). A flush or
 * a stop of the element ends it too, with no failure. */
GstBuffer *gst_cl_recipe_runner_run (
    GstClRecipeRunner *self, GstClJob *job, GstClNotice **failure);

/* Has the element post the error, if it is still there. */
void gst_cl_recipe_runner_report (
    GstClRecipeRunner *self, const GstClNotice *failure);

/* Call once for each frame that could be a recipe. TRUE while so many are
 * mapped that the element had better run them itself, several at a time. */
gboolean gst_cl_recipe_runner_is_busy (GstClRecipeRunner *self);
