/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A file of its own, so that the simulations can link another clock. */

#include "gstclclock.h"

GstClockTime
gst_cl_now (void)
{
  return g_get_monotonic_time () * GST_USECOND;
}
