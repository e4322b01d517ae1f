/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclexit.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "gstcllock.h"
#include "os/gstclgate.h"

#define CHECK_INTERVAL (10 * GST_MSECOND)
#define STRAY_PATIENCE (500 * GST_MSECOND)
#define IDLE_PATIENCE GST_SECOND
#define BUSY_PATIENCE (20 * GST_SECOND)

static GstClCond never;
static _Atomic pid_t owner;
static GstClStrays (*_Atomic get_strays) (void);

static GstClockTime
get_cpu_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_PROCESS_CPUTIME_ID, &time);
  return GST_TIMESPEC_TO_TIME (time);
}

static void
await_drivers (void)
{
  const GstClockTime start = gst_cl_now ();
  GstClockTime now = start, last_work = start;

  /* A fork has none of the threads, and may have their lock held. */
  if (owner != getpid () || !gst_cl_gate_close ())
    return;

  gst_cl_lock ();
  while (now - start < BUSY_PATIENCE && now - last_work < IDLE_PATIENCE) {
    const GstClStrays strays = get_strays ();
    const GstClockTime cpu = get_cpu_time ();

    if (gst_cl_gate_is_clear () &&
        (strays == GST_CL_STRAYS_NONE || now - start >= STRAY_PATIENCE))
      break;
    gst_cl_wait (&never, now + CHECK_INTERVAL);
    now = gst_cl_now ();

    /* A kernel that never ends uses the CPU too, and is no sign of work. */
    if (strays != GST_CL_STRAYS_LOOPING &&
        get_cpu_time () - cpu > CHECK_INTERVAL / 4)
      last_work = now;
  }
  gst_cl_unlock ();
}

#ifdef __GLIBC__
/* What C++ compilers call for a thread_local's destructor. */
extern int __cxa_thread_atexit_impl (
    void (*destructor) (void *), void *object, void *library);
extern void *__dso_handle;

static void
on_main_thread_end (void *unused)
{
  await_drivers ();
}
#endif

gboolean
gst_cl_exit_watch (GstClStrays (*find_strays) (void))
{
  pid_t none = 0;

  if (!atomic_compare_exchange_strong (&owner, &none, getpid ()) &&
      owner != getpid ())
    return FALSE;
  get_strays = find_strays;

#ifdef __GLIBC__
  /* atexit() handlers run newest first, so ours come after those of a driver
   * that is just being loaded. The main thread's destructors precede them all.
   */
  static gboolean watching;

  if (gettid () == getpid () && !watching) {
    watching = TRUE;
    __cxa_thread_atexit_impl (on_main_thread_end, NULL, (void *) &__dso_handle);
  }
#endif
  return TRUE;
}

void
gst_cl_exit_begin_setup (void)
{
  gst_cl_unlock ();
  gst_cl_gate_enter ();
}

void
gst_cl_exit_end_setup (guint n_devices)
{
  static guint handlers, most_devices;

  gst_cl_lock ();

  /* For an exit from another thread. Drivers add handlers at first uses. */
  most_devices = MAX (most_devices, n_devices);
  if (handlers < 2 * most_devices + 2 && atexit (await_drivers) == 0)
    handlers++;
  gst_cl_gate_leave ();
}
