/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Adds the passes of one member to the task of its list. Keeps no state. */

#pragma once

#include "gstclmember.h"

/* A task that is being put together. */
typedef struct
{
  GstClTask *task;
  guint n_planes;
  GstClRows rows; /* unknown where any stride will do */
  guint images[GST_CL_N_ROLES]; /* of the task, for the roles that its members
                                   take. The input and the output are those of
                                   the member at hand */
  GPtrArray *warnings; /* of what could only be guessed */
} GstClAssembly;

/* Fails with GST_CL_ERROR_ARGUMENT, and a clause that says why. */
gboolean gst_cl_member_add_passes (
    GstClMember *self, GstClAssembly *assembly, GError **error);
