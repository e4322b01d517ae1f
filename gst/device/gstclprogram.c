/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "gstclcompiler.h"
#include "gstclimages.h"
#include "gstclprogram-private.h"
#include "os/gstclsignals.h"
#include "os/gstclsystem.h"

#define CPU_GROUP_WIDTH 64
#define GPU_GROUP_WIDTH 256

/* The hint says that a work item fills the vectors by itself. Without it,
 * Intel's CPU runtime takes up to a minute to compile several into one. */
#define ROWS_PRELUDE \
  "#define GST_CL_ROWS\n" \
  "#define ROWS_KERNEL kernel __attribute__ ((vec_type_hint (int8)))\n"

static gchar *
generate_entry_points (const GstClSignature *signature, GstClShape shape)
{
  GString *text = g_string_new (
      "\n\n#line 1 \"generated entry points\"\n#ifndef GST_CL_COLUMN\n#define "
      "GST_CL_COLUMN get_global_id (0)\n#endif\n");
  g_autoptr (GString) declared = g_string_new (NULL);
  g_autoptr (GString) passed = g_string_new (NULL);

  for (guint i = 0; i < signature->n_params; i++) {
    g_string_append_printf (
        declared, "%sgst_cl_%u, ", signature->params[i].declaration, i);
    g_string_append_printf (passed, "%sgst_cl_%u", i ? ", " : "", i);
  }

  g_string_append_printf (text,
      "kernel void gst_cl_pixels (%sint gst_cl_width)\n"
      "{ if ((int) GST_CL_COLUMN < gst_cl_width) %s (%s); }\n",
      declared->str, signature->kernel, passed->str);
  if (shape == GST_CL_SHAPE_GROUPS_AND_EDGE)
    g_string_append_printf (text,
        "kernel void gst_cl_groups (%sint gst_cl_width)\n"
        "{ if (gst_cl_width > 0) %s (%s); }\n",
        declared->str, signature->kernel, passed->str);
  return g_string_free (text, FALSE);
}

static gboolean
compile_own_entries (GstClProgram *self, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  const GstClDeviceInfo *info = self->context->info;
  /* Mesa's llvmpipe works like a GPU, and ends a work item's loops without a
   * word after 65535 rounds in all. */
  const gboolean cpu =
      info->type == GST_CL_DEVICE_CPU && !strstr (info->name, "llvmpipe");
  g_autofree gchar *text =
      g_strconcat (cpu ? ROWS_PRELUDE : "", source->text, NULL);

  self->shape = cpu ? GST_CL_SHAPE_ROWS : GST_CL_SHAPE_PIXELS;
  self->group_width = cpu ? 1 : GPU_GROUP_WIDTH;
  self->is_tuned = source->shape != GST_CL_LAUNCH_OWN_ENTRIES;
  self->n_band_args = cpu ? 3 : self->is_tuned ? 1 : 2;
  if (!(self->handle = gst_cl_compile (
            self->context, text, source->options, activity, error)) ||
      !(self->signature = gst_cl_inspect (
            self->context, self->handle, NULL, activity, error)))
    return FALSE;

  /* The entry's name and last arguments differ from device to device, and must
   * not show. */
  g_free (self->signature->kernel);
  self->signature->kernel =
      g_strdup (source->kernel ? source->kernel : source->origin);
  self->width_index = self->signature->n_params - self->n_band_args;
  gst_cl_signature_truncate (self->signature, self->width_index);
  return TRUE;
}

static gboolean
check_images (const GstClProgram *self, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  if (source->needs_images && self->context->info->max_image[0] == 0)
    return GST_CL_REFUSE (error, BUILD,
        "the device has no images (CL_DEVICE_IMAGE_SUPPORT); use pointers "
        "in their place");
  return gst_cl_images_check_formats (
      self->context, source->image_samples, activity, error);
}

static gboolean
compile_as_written (GstClProgram *self, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  if (!check_images (self, source, activity, error) ||
      !(self->handle = gst_cl_compile (
            self->context, source->text, source->options, activity, error)) ||
      !(self->signature = gst_cl_inspect (
            self->context, self->handle, source->kernel, activity, error)))
    return FALSE;

  self->width_index = self->signature->n_params;
  return TRUE;
}

static gboolean
compile_per_pixel (GstClProgram *self, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  const gboolean cpu = self->context->info->type == GST_CL_DEVICE_CPU;

  self->shape = cpu ? GST_CL_SHAPE_GROUPS_AND_EDGE : GST_CL_SHAPE_PIXELS;
  self->n_band_args = 1;
  self->group_width = cpu ? CPU_GROUP_WIDTH : GPU_GROUP_WIDTH;
  if (!compile_as_written (self, source, activity, error))
    return FALSE;

  GST_CL_CLEAR (activity, self->handle, clReleaseProgram);
  if (source->inspect_only)
    return TRUE;

  g_autofree gchar *entry_points =
      generate_entry_points (self->signature, self->shape);
  g_autofree gchar *text = g_strconcat (source->text, entry_points, NULL);
  self->handle =
      gst_cl_compile (self->context, text, source->options, activity, error);
  return self->handle != NULL;
}

static gboolean
compile_groups (GstClProgram *self, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  self->shape = GST_CL_SHAPE_OWN_GROUPS;
  self->group_width = source->group[0];
  self->group_height = source->group[1];
  return compile_as_written (self, source, activity, error);
}

static gboolean
compile (GstClProgram *self, const GstClSource *source, GstClActivity *activity,
    GError **error)
{
  self->group_height = 1;
  if (source->shape == GST_CL_LAUNCH_PER_PIXEL)
    return compile_per_pixel (self, source, activity, error);
  if (source->shape == GST_CL_LAUNCH_GROUPS)
    return compile_groups (self, source, activity, error);
  return compile_own_entries (self, source, activity, error);
}

GstClProgram *
gst_cl_program_build (GstClContext *context, const GstClSource *source,
    GstClActivity *activity, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) turn =
      gst_cl_context_take_turn (context);
  GstClProgram *self = g_atomic_rc_box_new0 (GstClProgram);

  self->context = gst_cl_context_ref (context);
  self->launchers = g_async_queue_new_full (gst_cl_launcher_free);

  gst_cl_activity_enter (activity, GST_CL_STAGE_BUILD);
  gst_cl_signals_guard_begin ();
  /* PoCL runs the linker, and aborts if it cannot. */
  gboolean ok = gst_cl_check_spare_threads (1, error) &&
      compile (self, source, activity, error) &&
      (!self->handle || gst_cl_launcher_warm_up (self, activity, error));
  gst_cl_signals_guard_end ();

  if (!ok)
    g_clear_pointer (&self, gst_cl_program_unref);
  return self;
}

GstClProgram *
gst_cl_program_ref (GstClProgram *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
program_clear (gpointer data)
{
  GstClProgram *self = data;
  GRecMutexLocker *turn = gst_cl_context_take_turn (self->context);

  g_async_queue_unref (self->launchers);
  g_clear_pointer (&self->handle, clReleaseProgram);
  g_clear_pointer (&turn, g_rec_mutex_locker_free);
  g_clear_pointer (&self->signature, gst_cl_signature_unref);
  gst_cl_context_unref (self->context);
}

void
gst_cl_program_unref (GstClProgram *self)
{
  g_atomic_rc_box_release_full (self, program_clear);
}

GstClSignature *
gst_cl_program_get_signature (GstClProgram *self)
{
  return self->signature;
}
