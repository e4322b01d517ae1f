/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclerror.h"

GQuark
gst_cl_error_quark (void)
{
  return g_quark_from_static_string ("gst-cl-error-quark");
}
