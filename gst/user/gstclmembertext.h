/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The programs of a member: its kernel behind the helpers that it may use, and
 * those that repack its frames. Keeps no state. */

#pragma once

#include "gstclmember.h"

/* Adds a pass of its kernel, with no uses yet. @prelude is what @grid needs.
 * Without a grid, the pass is only inspected. */
GstClPass *gst_cl_member_add_kernel_pass (const GstClMember *self,
    GstClTask *task, const GstClGrid *grid, const gchar *prelude);

/* Adds a pass over the image @grid, with no uses yet. It copies a @plane of the
 * frame with @role to the kernel's own, or from there if it is the output. */
void gst_cl_member_add_helper_pass (const GstClMember *self, GstClTask *task,
    guint role, guint plane, guint grid);
