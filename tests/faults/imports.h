/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cl_khr_external_memory_opaque_fd, for a driver that lacks it. The buffer has
 * memory of its own. So the device sees the imported bytes only once it has
 * acquired them, and nobody sees its own before it has released them. */

#pragma once

#include <CL/cl.h>

cl_mem imports_create_buffer (cl_context context, const cl_ulong *properties,
    cl_mem_flags flags, size_t size, void *host, cl_int *code);
void *imports_find_function (cl_platform_id platform, const char *name);
