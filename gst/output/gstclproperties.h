/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The properties that all our elements have. Any thread. */

#pragma once

#include "gstcloutput.h"

/* They take all property ids of the class. */
void gst_cl_output_install_properties (GObjectClass *object_class);
void gst_cl_output_set_defaults (GstClOutput *self);
void gst_cl_output_set_property (
    GstClOutput *self, guint id, const GValue *value, GParamSpec *pspec);
void gst_cl_output_get_property (
    GstClOutput *self, guint id, GValue *value, GParamSpec *pspec);
