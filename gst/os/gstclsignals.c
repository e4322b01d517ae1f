/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsignals.h"

#include <dlfcn.h>
#include <glib.h>
#include <signal.h>
#include <string.h>

#include "gstclsystem.h"

/* Saving before and restoring after is not enough: the application goes on
 * running, and often installs its handlers just while a driver loads. So a
 * thread watches, notes each handler of the application and undoes each one
 * of a driver. It slows down, in case the driver never returns. */
#define FIRST_INTERVAL_US 500
#define LAST_INTERVAL_US 100000
#define N_SIGNALS 32

static GMutex lock;
static guint guards;
static gboolean watching;
static gulong interval;
static struct sigaction wanted[N_SIGNALS];

static gboolean
belongs_to_driver (const struct sigaction *action)
{
  static const gchar *const drivers[] = { "libLLVM", "libclang", "libpocl",
    "OpenCL", "libintelocl" };
  Dl_info info;

  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN ||
      !dladdr ((void *) action->sa_handler, &info) || !info.dli_fname)
    return FALSE;

  const gchar *file = strrchr (info.dli_fname, '/');
  for (guint i = 0;
       file && g_str_has_prefix (file, "/lib") && i < G_N_ELEMENTS (drivers);
       i++) {
    if (strstr (file, drivers[i]))
      return TRUE;
  }
  return FALSE;
}

static void
review (gboolean undo)
{
  for (gint number = 1; number < N_SIGNALS; number++) {
    struct sigaction current;

    if (sigaction (number, NULL, &current) != 0)
      continue;

    if (!undo || current.sa_handler == wanted[number].sa_handler ||
        !belongs_to_driver (&current)) {
      wanted[number] = current;
    } else if (number != SIGFPE || wanted[number].sa_handler != SIG_DFL) {
      /* PoCL needs SIGFPE to survive a kernel's division by zero, so it keeps
       * that one unless the application has a use for it. */
      sigaction (number, &wanted[number], NULL);
    }
  }
}

static gpointer
watch (gpointer unused)
{
  g_mutex_lock (&lock);
  while (guards > 0) {
    gulong pause = interval;

    review (TRUE);
    interval = MIN (interval + interval / 500, LAST_INTERVAL_US);
    g_mutex_unlock (&lock);
    g_usleep (pause);
    g_mutex_lock (&lock);
  }
  watching = FALSE;
  g_mutex_unlock (&lock);
  return NULL;
}

void
gst_cl_signals_guard_begin (void)
{
  g_mutex_lock (&lock);
  review (guards++ > 0);
  interval = FIRST_INTERVAL_US;
  /* With no thread, the handlers are still put back at the end. */
  watching = watching || gst_cl_start_thread ("cl-signals", watch, NULL, NULL);
  g_mutex_unlock (&lock);
}

void
gst_cl_signals_guard_end (void)
{
  g_mutex_lock (&lock);
  review (TRUE);
  guards--;
  g_mutex_unlock (&lock);
}
