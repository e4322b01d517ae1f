/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcontext-private.h"
#include "gstclprogram.h"

/* A program is launched through entry points that take the kernel's arguments
 * and then the frame's width:
 *
 *   gst_cl_pixels  one work item a pixel; those past the width do nothing
 *   gst_cl_groups  the same without that test, which would stop a CPU's
 *                  compiler from vectorising; for whole work groups only
 *   gst_cl_rows    one work item a strip of rows
 *
 * A source with its own entries defines the first for a GPU, or the last, as a
 * ROWS_KERNEL, where GST_CL_ROWS is defined. They take the band's top row after
 * the width, and are launched with no offset, for which PoCL would compile them
 * again. The last takes the band's number of rows too.
 *
 * A tuned source does the same, but its gst_cl_pixels has an offset in place of
 * the top row.
 *
 * For a per-pixel kernel the first is generated, and for a CPU the second too.
 * So the work-group size never varies, which spares PoCL a compilation for
 * each, and a width of 0 warms a driver up without running any of the user's
 * code.
 *
 * A kernel that knows of work groups is launched itself, since PoCL would share
 * its local memory among the groups of a kernel that called it. It gets a first
 * statement that returns from the warm-up. */

typedef enum
{
  GST_CL_SHAPE_PIXELS,
  GST_CL_SHAPE_GROUPS_AND_EDGE,
  GST_CL_SHAPE_ROWS,
  GST_CL_SHAPE_OWN_GROUPS,
} GstClShape;

struct _GstClProgram
{
  GstClContext *context;
  GstClSignature *signature;
  cl_program handle;
  GstClShape shape;
  gsize group_width, group_height;
  gboolean is_tuned;
  guint width_index;
  guint n_band_args; /* of the width, the top row and the rows; without the top
                        row it needs an offset */
  GAsyncQueue *launchers;
};

/* A program's kernel objects. Setting arguments is not thread-safe, so each
 * thread borrows its own. */
typedef struct _GstClLauncher GstClLauncher;

/* The events of one band: whole work groups, then the right edge. */
typedef struct
{
  cl_event events[2];
  guint n_events;
} GstClLaunch;

GstClLauncher *gst_cl_launcher_acquire (
    GstClProgram *program, GstClActivity *activity, GError **error);
void gst_cl_launcher_release (GstClLauncher *self);

void gst_cl_launcher_free (gpointer self);

/* Has the driver compile all that it would for a launch, and runs none of a
 * user's code. Before the program is shared: it may narrow its work groups. */
gboolean gst_cl_launcher_warm_up (
    GstClProgram *program, GstClActivity *activity, GError **error);

gboolean gst_cl_launcher_set_arg (GstClLauncher *self, guint index, gsize size,
    gconstpointer value, GError **error);

/* Enqueues @rows rows from @top, each @width pixels wide, on a device that has
 * @sharers runs. The caller releases the events in @launch, after a failure
 * too. */
gboolean gst_cl_launcher_enqueue (GstClLauncher *self, cl_command_queue queue,
    guint width, guint top, guint rows, guint sharers, GstClLaunch *launch,
    GError **error);
