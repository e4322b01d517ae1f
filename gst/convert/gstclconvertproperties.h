/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The properties of a conversion, for the element or the pad that has them. An
 * application sets them at any time, and the streaming thread accepts them
 * before each frame. Thread-safe. */

#pragma once

#include "gstclconvertsettings.h"
#include "video/gstclvideo.h"

typedef struct _GstClConvertProperties GstClConvertProperties;

/* They get the ids from 1 on. Returns the next that is free. A pad has only
 * those that shape its own picture. */
guint gst_cl_convert_properties_install (GObjectClass *klass);

/* It borrows @owner, the element or the pad. */
GstClConvertProperties *gst_cl_convert_properties_new (GstObject *owner);
void gst_cl_convert_properties_free (GstClConvertProperties *self);

void gst_cl_convert_properties_set (
    GstClConvertProperties *self, guint id, const GValue *value);
void gst_cl_convert_properties_get (
    GstClConvertProperties *self, guint id, GValue *value);

/* Before it is used: has them scale as the tools do that networks are trained
 * with. */
void gst_cl_convert_properties_trim_edges (GstClConvertProperties *self);

/* Each element has a property of its own for this. */
void gst_cl_convert_properties_set_fit (
    GstClConvertProperties *self, GstClFit fit);

/* Reads the LUT. From then until the stop, one that is set is read at once. */
gboolean gst_cl_convert_properties_start (
    GstClConvertProperties *self, GError **error);
void gst_cl_convert_properties_stop (GstClConvertProperties *self);

/* Accepts the values for a @frame of @video, which may be NULL, and sets
 * @changed if they are new. A crop or a direction that cannot be is an error,
 * unless the one before can stay. That is a warning. */
gboolean gst_cl_convert_properties_accept (GstClConvertProperties *self,
    const GstClVideo *video, GstBuffer *frame, gboolean *changed,
    GError **error);

/* Both return a reference. Until any are accepted, the two are the same. */
GstClConvertSettings *gst_cl_convert_properties_get_wanted (
    GstClConvertProperties *self);
GstClConvertSettings *gst_cl_convert_properties_get_accepted (
    GstClConvertProperties *self);

/* Takes a serialized @event, and returns the one to pass on. With the direction
 * "auto", an orientation in its tags becomes rotate-0. */
GstEvent *gst_cl_convert_properties_follow_event (
    GstClConvertProperties *self, GstEvent *event);

/* Whether the direction has become "auto", or has ceased to be, since the last
 * orientation was passed on. */
gboolean gst_cl_convert_properties_has_stale_tags (
    GstClConvertProperties *self);
