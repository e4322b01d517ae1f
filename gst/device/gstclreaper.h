/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frees things on a thread of its own, because that calls a driver and their
 * last user may be any thread. No function here blocks. */

#pragma once

#include <glib.h>

/* Soon. @data may be NULL. */
void gst_cl_reaper_free (gpointer data, GDestroyNotify destroy);

/* In a second, unless it is taken back before. */
void gst_cl_reaper_spare (gpointer data, GDestroyNotify destroy);

/* Takes back the latest spare with @destroy that @suits what is @wanted, or
 * returns NULL. */
gpointer gst_cl_reaper_take_back (
    GDestroyNotify destroy, GEqualFunc suits, gconstpointer wanted);
