/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Looks at the frames of a pipeline while it plays. */

#pragma once

#include <gst/gst.h>

/* A checksum of the pixels, and the metas that hold regions or results. */
gchar *describe_frame (GstBuffer *buffer, GstCaps *caps);

/* If @element is a clconvert, its first frame is compared with the reference.
 */
void tap_conversion (GstElement *element);

/* Once it has stopped. Below 0 if nothing was compared. */
gdouble get_tapped_error (GstElement *element);
