/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include "user/gstclfiles.h"

/* One input in that many has a part of it repeated up to the size limit. Work
 * that grows faster than its input then runs into libFuzzer's limits. */
#define STRETCHED_ONE_IN 8192

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
  gst_init (NULL, NULL);
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (GString) text = g_string_new (NULL);
  const gchar *given = (const gchar *) data;
  const guint hash = g_bytes_hash (bytes);
  const gboolean stretched = size > 0 && hash % STRETCHED_ONE_IN == 0;
  gsize done = 0;

  if (stretched) {
    const gsize start = hash / STRETCHED_ONE_IN % size,
                length =
                    MIN (1 + hash / STRETCHED_ONE_IN / size % 64, size - start);

    g_string_append_len (text, given, (gssize) (done = start));
    while (text->len + size + length <= GST_CL_MAX_SOURCE_SIZE)
      g_string_append_len (text, given + start, (gssize) length);
  }
  fuzz (g_string_append_len (text, given + done, (gssize) (size - done)));
  /* A stretched input stays out of the corpus, where it would take all the
   * time. */
  return stretched ? -1 : 0;
}
