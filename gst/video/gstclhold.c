/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhold.h"

#include "gstclmetas.h"
#include "gstclpool.h"
#include "os/gstcldebug.h"
#include "device/gstclsurface.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clhold", "Frames that are lent or copied");

#define ENDLESS G_MAXUINT

/* Of an upstream that does not say how many buffers it has, such as a ring in a
 * camera's SDK: one that a sink keeps as its last, and one on its way there. */
#define UNKNOWN_LOANS 2

/* Behind a tee, each of several histories may hold another of the last two. */
#define MIN_SUPPLY_FOR_HISTORY 4

/* How many such buffers upstream has. 0 if it does not say. */
static guint
count_supply (GstBuffer *buffer)
{
  GstMemory *memory =
      gst_buffer_n_memory (buffer) ? gst_buffer_peek_memory (buffer, 0) : NULL;
  guint most;

  if (!memory || gst_memory_is_type (memory, GST_CL_RECIPE_MEMORY_TYPE) ||
      gst_cl_is_surface (buffer))
    return ENDLESS;

  g_autoptr (GstStructure) config =
      buffer->pool ? gst_buffer_pool_get_config (buffer->pool) : NULL;
  if (!config ||
      !gst_buffer_pool_config_get_params (config, NULL, NULL, NULL, &most))
    return 0;

  /* A decoder's surfaces are few, whatever their pool says. */
  return most == 0 && gst_memory_is_type (memory, GST_ALLOCATOR_SYSMEM)
      ? ENDLESS
      : most;
}

/* A pool with a maximum may wait for all of its buffers when it renegotiates.
 * Recipes are sent on their way then, and a history is told to let go. */
static guint
get_budget (guint supply, guint reserved, GstClHold hold)
{
  if (hold == GST_CL_HOLD_ELEMENT ||
      (hold == GST_CL_HOLD_HISTORY && supply < MIN_SUPPLY_FOR_HISTORY))
    return 0;
  if (supply == 0)
    return UNKNOWN_LOANS - reserved;
  return hold == GST_CL_HOLD_DOWNSTREAM ? 0 : (supply - reserved) / 2;
}

gboolean
gst_cl_picture_may_lend (const GstClPicture *self, GstClHold hold)
{
  GstClLoans *loans = self->loans;
  const guint supply =
      loans && hold != GST_CL_HOLD_JOB ? count_supply (self->buffer) : ENDLESS;

  if (supply == ENDLESS ||
      gst_cl_loans_count (loans) < get_budget (supply, loans->reserved, hold))
    return TRUE;

  /* An upstream that can wait needs only one buffer to be on its way back. That
   * is no help if the element may keep it. */
  return hold == GST_CL_HOLD_RECIPE && loans->reserved == 0 &&
      g_atomic_int_get (&loans->running) > 0;
}

/* The same picture, counted as a loan. */
static GstClPicture *
lend (const GstClPicture *self)
{
  GstClPicture *loan = gst_cl_picture_new_like (
      self, gst_buffer_ref (self->buffer), &self->info);

  gst_cl_picture_share_tag (loan, self);
  loan->lent = loan->loans && gst_cl_loans_lend (loan->loans);
  return loan;
}

GstClLoans *
gst_cl_picture_get_loans (const GstClPicture *self)
{
  return self->loans && count_supply (self->buffer) != ENDLESS ? self->loans
                                                               : NULL;
}

static GstBufferPool *
get_pool (GstClLoans *loans, gsize size)
{
  if (loans->copies && gst_cl_pool_get_size (loans->copies) != size)
    gst_clear_object (&loans->copies);
  if (!loans->copies)
    loans->copies = gst_cl_pool_new (size, NULL);
  return loans->copies;
}

GstClPicture *
gst_cl_picture_hold (
    GstClPicture *self, GstClHold hold, guint planes, GError **error)
{
  if (hold == GST_CL_HOLD_JOB)
    return gst_cl_picture_ref (self);
  if (gst_cl_picture_may_lend (self, hold))
    return lend (self);

  GST_DEBUG ("copying a frame, as upstream may run out of buffers");
  GstBuffer *copy = gst_cl_picture_copy_planes (self, &self->info, planes,
      get_pool (self->loans, self->info.size), error);
  if (!copy)
    return NULL;
  gst_cl_metas_copy (copy, self->buffer, NULL);
  GstClPicture *held = gst_cl_picture_new_like (self, copy, &self->info);
  if (planes == GST_CL_ALL_PLANES)
    gst_cl_picture_share_tag (held, self);
  return held;
}
