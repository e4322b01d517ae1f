/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Caps and buffers of frames in a GPU's memory. Elements negotiate as if all
 * frames were in system memory, and these functions translate. Keeps no state.
 */

#pragma once

#include "device/gstclsurface.h"
#include "gstclvideo.h"

/* The answer to a caps query with @filter, which may be NULL, for frames in
 * system memory. */
typedef GstCaps *(*GstClAnswerFunc) (gpointer data, GstCaps *filter);

/* @caps, with system memory in place of each surface. */
GstCaps *gst_cl_caps_to_host (GstCaps *caps);

/* The surfaces that are like @caps, and that a pad with @direction can have. */
GstCaps *gst_cl_caps_to_surfaces (GstCaps *caps, GstPadDirection direction);

/* Takes the @offers of @pad for @filter, and adds the surfaces that are like
 * what @answer gives. Neighbours would pick them from any list. So there are
 * none unless @filter leaves no system memory, or a link is being tried. */
GstCaps *gst_cl_offer_surfaces (GstPad *pad, GstCaps *filter, GstCaps *offers,
    GstClAnswerFunc answer, gpointer data);

/* Takes upstream's @buffer of @video. If that is a surface, it returns a buffer
 * that stands for it, and which holds it until a device has copied it. Else
 * @buffer. */
GstBuffer *gst_cl_surfaces_wrap (GstBuffer *buffer, const GstClVideo *video);
