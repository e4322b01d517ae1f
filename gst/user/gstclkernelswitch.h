/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which kernel an element runs, and with which parameters. Both may change
 * while it plays: a new kernel waits here until it is built and bound.
 * Thread-safe. Its getters return references. */

#pragma once

#include "gstclcallargs.h"
#include "gstclparameters.h"

typedef struct _GstClKernelSwitch GstClKernelSwitch;

GstClKernelSwitch *gst_cl_kernel_switch_new (void);
void gst_cl_kernel_switch_free (GstClKernelSwitch *self);

/* Reads the files that the parameters name. */
gboolean gst_cl_kernel_switch_start (
    GstClKernelSwitch *self, GstClKernelList *list, GError **error);
void gst_cl_kernel_switch_stop (GstClKernelSwitch *self);

/* Merges @changes, after it has dropped all values if it is to @forget. With a
 * @list they are for that kernel, which takes the running one's place when it
 * is ready. Changes nothing if it fails. */
gboolean gst_cl_kernel_switch_change (GstClKernelSwitch *self,
    GstClKernelList *list, const GstStructure *changes, gboolean forget,
    GError **error);

/* As the user gave them. */
GstStructure *gst_cl_kernel_switch_get_given (GstClKernelSwitch *self);

/* A control source's value, which is rounded for an integer. It is for the
 * running kernel, and is ignored if that takes no such parameter. Of values in
 * a row that do not fit, only the first fails. */
gboolean gst_cl_kernel_switch_control (
    GstClKernelSwitch *self, const gchar *name, gdouble value, GError **error);

/* Of the running kernel, between the start and the stop. Else @list is set to
 * NULL. @parameters may be NULL. */
void gst_cl_kernel_switch_get (GstClKernelSwitch *self, GstClKernelList **list,
    GstClParameters **parameters);

/* Replaces @parameters with the latest, if @list is still the running kernel.
 */
void gst_cl_kernel_switch_refresh (GstClKernelSwitch *self,
    const GstClKernelList *list, GstClParameters **parameters);

/* Values are tried on @call from now on, if it is of the running kernel. Those
 * that were meant for an earlier kernel, and that it does not take, are
 * dropped. */
void gst_cl_kernel_switch_note_call (GstClKernelSwitch *self, GstClCall *call);

/* The kernel that waits, and the parameters that it would have if it took them
 * all. FALSE if there is none. */
gboolean gst_cl_kernel_switch_get_next (GstClKernelSwitch *self,
    GstClKernelList **list, GstClParameters **parameters);

/* Makes the kernel of @call, which is designed, the running one if it still
 * waits and can be bound. It inherits the parameters that it takes. */
gboolean gst_cl_kernel_switch_adopt (
    GstClKernelSwitch *self, GstClCall *call, GError **error);

/* Drops @list if it still waits, and then returns TRUE. */
gboolean gst_cl_kernel_switch_reject (
    GstClKernelSwitch *self, const GstClKernelList *list);
