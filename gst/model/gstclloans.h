/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the buffers of one sink pad that are out on loan. video/gstclhold.h
 * decides what is lent. Reference counted, and safe in any thread. */

#pragma once

#include <gst/gst.h>

typedef struct
{
  /* Each loan holds a reference to it. It is a buffer, so that a parent meta
   * can carry it through shallow copies. */
  GstBuffer *token;
  gint running; /* atomic: the loans that the end of a frame will give back */
  guint reserved; /* buffers that the element keeps for itself */
  GstBufferPool *copies; /* for the streaming thread; NULL until it is needed */
} GstClLoans;

GstClLoans *gst_cl_loans_new (guint reserved);
GstClLoans *gst_cl_loans_ref (GstClLoans *self);
void gst_cl_loans_unref (GstClLoans *self);

/* Takes out a loan, and returns a reference that stands for it. */
GstClLoans *gst_cl_loans_lend (GstClLoans *self);
void gst_cl_loans_give_back (GstClLoans *self);

/* Takes out a loan for as long as the writable @buffer or a shallow copy lives.
 */
void gst_cl_loans_lend_with (GstClLoans *self, GstBuffer *buffer);

guint gst_cl_loans_count (const GstClLoans *self);
