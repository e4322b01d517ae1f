/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mean and the standard deviation by which samples become a tensor's
 * values, as a user types them. Keeps no state. */

#pragma once

#include "video/gstcltensorinfo.h"

/* Reads the properties @mean and @std into @tensor. Each may be NULL. They are
 * checked against its channels and its type, unless those are open. The error
 * names the property. */
gboolean gst_cl_normalization_read (GstClTensorInfo *tensor, const gchar *mean,
    const gchar *std, GError **error);

/* What is likely a mistake in those of @tensor, or NULL. */
const gchar *gst_cl_normalization_advise (const GstClTensorInfo *tensor);
