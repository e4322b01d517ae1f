/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

/* Gives a module its own default debug category, registered at first use. */
#ifndef GST_DISABLE_GST_DEBUG
#define GST_CL_DEFINE_DEBUG_CATEGORY(name, description) \
  static GstDebugCategory *module_category (void) \
  { \
    static GstDebugCategory *category; \
    static gsize registered; \
    if (g_once_init_enter (&registered)) { \
      GST_DEBUG_CATEGORY_INIT (category, name, 0, description); \
      g_once_init_leave (&registered, 1); \
    } \
    return category; \
  } \
  struct _GstClDebugSemicolon
#define GST_CAT_DEFAULT module_category ()
#else
#define GST_CL_DEFINE_DEBUG_CATEGORY(name, description) \
  struct _GstClDebugSemicolon
#endif
