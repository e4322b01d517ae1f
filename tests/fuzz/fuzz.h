/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the libFuzzer targets have in common. */

#pragma once

#include <gst/gst.h>

/* Each target defines this. @text is its to change, and may hold zero bytes. */
void fuzz (GString *text);
