/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the application's signal handlers. PoCL and LLVM replace them while
 * they start up and compile. Any thread may use these functions. */

#pragma once

/* Brackets driver calls that may install handlers. Pairs may overlap. */
void gst_cl_signals_guard_begin (void);
void gst_cl_signals_guard_end (void);
