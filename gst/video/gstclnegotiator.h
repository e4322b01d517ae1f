/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Negotiates the caps of an element whose output follows from one input, by the
 * element's rules. Any thread. */

#pragma once

#include "gstclvideo.h"

/* Caps are of the second choice only where none of the first fit. */
typedef enum
{
  GST_CL_CHOICE_FIRST, /* the source template orders its formats */
  GST_CL_CHOICE_SECOND, /* the format that loses least of the input is taken */
  GST_CL_N_CHOICES,
} GstClChoice;

typedef struct _GstClCapsRules GstClCapsRules;

struct _GstClCapsRules
{
  /* Turns @fields, of the pad with @direction, into those that the other pad
   * can then have, or returns FALSE. What it removes is left to that pad's
   * template. */
  gboolean (*transform) (GstElement *element, GstPadDirection direction,
      GstClChoice choice, GstStructure *fields);

  /* Narrows @out, whose format is fixed, or refuses it. */
  gboolean (*fixate) (
      GstElement *element, const GstVideoInfo *in, GstStructure *out);

  /* Optional. TRUE if the output's caps are the input's, so that neither of the
   * above is called. */
  gboolean (*keeps_caps) (GstElement *element);

  /* Optional. The formats of its template that the pad with @direction can have
   * now, comma-separated. The caller frees them. */
  gchar *(*get_formats) (GstElement *element, GstPadDirection direction);

  /* Whether an upstream that offers input of the first choice is told of no
   * other. A converter there would rather pass its own through, in whatever
   * order the answer is. */
  gboolean insists_on_first;

  /* Optional. TRUE if the element is there to change the size, so that none of
   * ours before it should. */
  gboolean (*claims_scaling) (GstElement *element);

  /* Optional. Whether frames in other memory, or with other caps features, may
   * pass through now. The templates then have such caps. */
  gboolean (*passes_foreign) (GstElement *element);

  /* Optional. Gives @in the size and the pixel aspect ratio that it has before
   * it is scaled. */
  void (*reshape) (GstElement *element, GstVideoInfo *in);

  /* Optional, in place of fixate for an output that is no video. Takes one of
   * downstream's @offers, or says why none will do. */
  GstClVideo *(*choose) (GstElement *element, const GstVideoInfo *in,
      GstCaps *offers, GError **error);

  /* Optional. The rules for a line that these cannot negotiate: see
   * gstcloffers.h. */
  const GstClCapsRules *wider;
};

/* All of it is borrowed. */
typedef struct
{
  GstElement *element;
  const GstClCapsRules *rules;
  GstPadTemplate *sink_template;
  GstPad *srcpad;
  gint reconfigures; /* atomic: the owner counts such events from downstream */
} GstClNegotiator;

/* The answer to a caps query on a pad, which follows from the peer of @other,
 * the pad on the opposite side. That is NULL for the source pad of a mixer.
 * @filter may be NULL. */
GstCaps *gst_cl_negotiator_query (
    GstClNegotiator *self, GstPad *other, GstCaps *filter);

/* The same by the wider rules, for a line that is known to need them. */
GstCaps *gst_cl_negotiator_query_widely (GstClNegotiator *self, GstPad *other);

/* Answers a caps or accept-caps @query in that way. */
void gst_cl_negotiator_answer (
    GstClNegotiator *self, GstPad *other, GstQuery *query);

/* TRUE if @query is one that our elements ask each other, and this one has
 * answered it. */
gboolean gst_cl_negotiator_answer_own (GstClNegotiator *self, GstQuery *query);

gboolean gst_cl_negotiator_downstream_takes (
    GstClNegotiator *self, GstCaps *caps);

/* What downstream likes best of all that can be made of @in, or NULL. It is a
 * surface only if nothing else will do, and a foreign @in itself only if that
 * passes through. */
GstClVideo *gst_cl_negotiator_choose_output (
    GstClNegotiator *self, GstClVideo *in);

/* The input nearest to @in that downstream allows now, or NULL. */
GstClVideo *gst_cl_negotiator_find_other_input (
    GstClNegotiator *self, const GstClVideo *in);

/* Tells the user that nothing can be made of @in_caps, or why not. */
void gst_cl_negotiator_warn (GstClNegotiator *self, GstCaps *in_caps);
