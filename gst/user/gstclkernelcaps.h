/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The caps that an element with a user's kernel can have. Any thread. */

#pragma once

#include "video/gstclnegotiator.h"

/* The formats that @text names in any case, as caps write them. @text may be
 * NULL. */
gchar *gst_cl_kernel_parse_formats (const gchar *text, GError **error);

GstClCapsRules gst_cl_kernel_get_caps_rules (void);
