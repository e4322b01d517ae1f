/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which caps our elements offer. An element may take more than it likes,
 * because it can convert. But its neighbours pick what they like from a longer
 * list. So the wider caps are offered only where a line could not do without
 * them. Any thread. */

#pragma once

#include <gst/gst.h>

/* While it is set, each of our elements that this thread asks for caps keeps to
 * the narrow ones, also behind other elements. Returns what it was. */
gboolean gst_cl_offers_set_narrow (gboolean narrow);
gboolean gst_cl_offers_are_narrow (void);

/* Whether each of its structures has a format. @filter may be NULL. */
gboolean gst_cl_filter_names_formats (const GstCaps *filter);

/* Whether the line beyond @pad ends at a pad that has no peer. A query then
 * comes from a link that is being tried. */
gboolean gst_cl_pad_is_loose (GstPad *pad);
