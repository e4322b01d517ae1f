/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Joins the work of two elements, of which the second reads the first's output
 * as its image 0. */

#pragma once

#include "gstcljob.h"

/* The images of @second keep their indices. If it has no output, the first's is
 * that of the whole. */
GstClTask *gst_cl_chain_tasks (const GstClTask *first, const GstClTask *second);

/* @task was made of the tasks of both. */
GstClJob *gst_cl_chain_jobs (
    GstClTask *task, const GstClJob *first, const GstClJob *second);
