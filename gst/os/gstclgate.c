/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclgate.h"

#include "gstclsystem.h"

static GMutex lock;
static GCond never;
static gboolean closed;
static guint inside;

void
gst_cl_gate_enter (void)
{
  GST_CL_LOCKED (&lock);

  while (closed)
    g_cond_wait (&never, &lock);
  inside++;
}

void
gst_cl_gate_leave (void)
{
  GST_CL_LOCKED (&lock);

  inside--;
}

gboolean
gst_cl_gate_close (void)
{
  GST_CL_LOCKED (&lock);
  const gboolean was_open = !closed;

  closed = TRUE;
  return was_open;
}

gboolean
gst_cl_gate_is_clear (void)
{
  GST_CL_LOCKED (&lock);

  return inside == 0;
}
