/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A local device and two PoCL-Remote servers, which tests/scripts/remote has
 * started. CL_TEST_SERVER is the process id of the second. */

#include <signal.h>

#include "rig.h"

static void
use_each_device (Rig *rig)
{
  rig_set_input (rig, "RGB", 320, 240);
  for (guint i = 0; i < 3; i++)
    rig_pass_until_used (rig, i);
}

GST_START_TEST (test_killing_a_server_loses_no_frame)
{
  static Rig *(*const others[]) (const gchar *settings) = { rig_new_mixer,
    rig_new_compositor, rig_new_tensor, rig_new_stateful_filter };
  const pid_t server =
      (pid_t) g_ascii_strtoll (g_getenv ("CL_TEST_SERVER"), NULL, 10);
  g_autoptr (Rig) rig = rig_new ("clgrayscale scheduler=round-robin");

  fail_unless (server > 1);
  for (guint i = 0; i < G_N_ELEMENTS (others); i++) {
    g_autoptr (Rig) other = others[i]("scheduler=round-robin");

    use_each_device (other);
  }
  use_each_device (rig);

  rig_push (rig, 10);
  fail_if (kill (server, SIGKILL));
  rig_push (rig, 10);
  rig_pull (rig, 20);

  WAIT_UNTIL ((rig_pass (rig, 5),
      log_count (rig->log, GST_MESSAGE_WARNING, "device 2") > 0));

  /* The other server ends its session when its peer dies, so only the local
   * device is sure to go on. It must, also past the time at which a lone
   * stalled device is given a new context. */
  const gint64 until = g_get_monotonic_time () + 12 * G_TIME_SPAN_SECOND;
  WAIT_UNTIL ((rig_pass (rig, 5), g_get_monotonic_time () > until));
  rig_expect_eos (rig);
  g_print ("%u frames; the devices did %" G_GUINT64_FORMAT
           ", %" G_GUINT64_FORMAT " and %" G_GUINT64_FORMAT "\n",
      rig->pulled, get_device_stat (rig->h->element, 0, "frames"),
      get_device_stat (rig->h->element, 1, "frames"),
      get_device_stat (rig->h->element, 2, "frames"));
}
GST_END_TEST;

static Suite *
remote_suite (void)
{
  Suite *suite = suite_create ("remote");

  tcase_add_test (add_case (suite), test_killing_a_server_loses_no_frame);
  return suite;
}

GST_CHECK_MAIN (remote);
