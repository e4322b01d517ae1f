/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A kernel's text, as a file holds it. */

#include "fuzz.h"
#include "user/gstclfiles.h"
#include "user/gstclkernelsource.h"

void
fuzz (GString *text)
{
  /* No file of the machine is to be included. */
  if (!gst_cl_decode_source (text, "a file", NULL) ||
      strstr (text->str, "\"/") || strstr (text->str, "</"))
    return;

  g_autoptr (GstClKernelSource) source =
      gst_cl_kernel_source_load (NULL, text->str, NULL, NULL, NULL);
  if (!source)
    return;

  gst_cl_names_get_uses (source->expansion.names, "k");
  gst_cl_kernel_source_append (source, g_string_truncate (text, 0),
      &(GstClInsertion){ "k", "return;", "{", "}" });
  g_assert (text->len >= source->expansion.text->len);
}
