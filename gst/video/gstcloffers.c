/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcloffers.h"

/* A line may be a loop. */
#define MAX_ELEMENTS 256

/* A caps query has no field for it that other elements would hand on. */
static _Thread_local gboolean narrow_only;

gboolean
gst_cl_offers_set_narrow (gboolean narrow)
{
  const gboolean was = narrow_only;

  narrow_only = narrow;
  return was;
}

gboolean
gst_cl_offers_are_narrow (void)
{
  return narrow_only;
}

gboolean
gst_cl_filter_names_formats (const GstCaps *filter)
{
  gboolean names = filter && !gst_caps_is_any (filter);

  for (guint i = 0; names && i < gst_caps_get_size (filter); i++)
    names =
        gst_structure_has_field (gst_caps_get_structure (filter, i), "format");
  return names;
}

static gboolean
take_first (GstPad *pad, gpointer first)
{
  *(GstPad **) first = gst_object_ref (pad);
  return TRUE;
}

gboolean
gst_cl_pad_is_loose (GstPad *pad)
{
  g_autoptr (GstPad) next = gst_object_ref (pad);

  for (guint i = 0; i < MAX_ELEMENTS && next; i++) {
    g_autoptr (GstPad) current = g_steal_pointer (&next);
    g_autoptr (GstPad) peer = gst_pad_get_peer (current);

    if (!peer)
      return TRUE;
    if (!gst_pad_has_current_caps (peer))
      gst_pad_forward (peer, take_first, &next);
  }
  return FALSE;
}
