/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcall.h"

#include "gstclmembertext.h"
#include "convert/gstclcolor.h"

#define FOR_EACH_MEMBER(self, member) \
  for (GstClMember * (member) = (self)->members; \
       (member) < (self)->members + (self)->list->n_kernels; (member)++)

static gboolean
only_counts (const GstClKernelSource *source)
{
  return source->shipped && source->shipped->only_counts;
}

gboolean
gst_cl_call_has_output (const GstClKernelList *list, GstClOutputKind output)
{
  gboolean writes = output != GST_CL_OUTPUT_SAME;

  for (guint i = 0; i < list->n_kernels; i++)
    writes |= !only_counts (list->kernels[i]);
  return writes && output != GST_CL_OUTPUT_PASSTHROUGH;
}

gboolean
gst_cl_call_check_settings (const GstClKernelList *list,
    const GstClCallSettings *settings, GError **error)
{
  for (guint i = 0; i < list->n_kernels; i++) {
    const GstClShipped *shipped = list->kernels[i]->shipped;

    if (shipped &&
        ((settings->output == GST_CL_OUTPUT_ANY && !shipped->resizes) ||
            settings->grid.kind != GST_CL_GRID_2D || settings->grid.group[0]))
      return GST_CL_REFUSE (error, ARGUMENT,
          "The shipped kernel \"%s\" has a work item for each pixel of the "
          "input. Leave grid and group-size unset, and use a clconvert in "
          "place of output=any",
          shipped->name);
  }
  return TRUE;
}

/* Whether a user's kernel has an output is not known yet. But its arguments do
 * not depend on its input's format, as those of a shipped one do. */
GstClCall *
gst_cl_call_new (GstClKernelList *list, const GstClSite *site)
{
  GstClCall *self = g_atomic_rc_box_new0 (GstClCall);
  GstClSite next = *site;

  self->list = gst_cl_kernel_list_ref (list);
  self->site = *site;
  self->members = g_new0 (GstClMember, list->n_kernels);
  self->assembly.warnings = g_ptr_array_new_with_free_func (g_free);
  self->draft = gst_cl_task_new_between (&site->in, &site->out, site->pool);
  FOR_EACH_MEMBER (self, member) {
    *member = (GstClMember){ list->kernels[member - self->members], next };
    gst_cl_member_add_kernel_pass (member, self->draft, NULL, "");
    gst_cl_task_read (self->draft, GST_CL_INPUT, GST_CL_PLANE_BIT (0));
    if (member->source->shipped && !only_counts (member->source))
      next.in = site->out;
  }
  return self;
}

GstClCall *
gst_cl_call_ref (GstClCall *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
call_clear (gpointer data)
{
  GstClCall *self = data;

  FOR_EACH_MEMBER (self, member)
    g_clear_pointer (&member->signature, gst_cl_signature_unref);
  g_free (self->members);
  gst_cl_kernel_list_unref (self->list);
  gst_cl_task_unref (self->draft);
  g_clear_pointer (&self->assembly.task, gst_cl_task_unref);
  g_ptr_array_unref (self->assembly.warnings);
}

void
gst_cl_call_unref (GstClCall *self)
{
  g_atomic_rc_box_release_full (self, call_clear);
}

gboolean
gst_cl_call_refuse (const GstClCall *self, const GstClMember *member,
    const gchar *reason, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autoptr (GString) declared = g_string_new (NULL);
  const gboolean one = member || self->list->n_kernels == 1;

  FOR_EACH_MEMBER (self, each) {
    g_autofree gchar *declaration =
        gst_cl_signature_to_string (each->signature);

    if (member && each != member)
      continue;
    g_string_append_printf (
        names, "%s%s", names->len ? "," : "", each->signature->kernel);
    g_string_append_printf (
        declared, "%s%s", declared->len ? "; " : "", declaration);
  }
  return GST_CL_REFUSE (error, ARGUMENT,
      "Cannot call the kernel%s \"%s\": %s. %s declared %s", one ? "" : "s",
      names->str, reason, one ? "It is" : "They are", declared->str);
}

/* The last member that takes @role, or NULL. */
static const GstClMember *
find_taker (const GstClCall *self, guint role)
{
  const GstClMember *found = NULL;

  FOR_EACH_MEMBER (self, member)
    found = member->frame_args.frames[role] ? member : found;
  return found;
}

/* For a member whose input is an earlier one's output. Earlier frames and
 * further inputs are still the element's. */
static gboolean
check_later_member (
    const GstClCall *self, const GstClMember *member, GError **error)
{
  const GstVideoInfo *first = &self->site.in, *own = &member->site.in;
  const gboolean alike = first->finfo == own->finfo &&
      first->width == own->width && first->height == own->height;

  for (guint role = GST_CL_ROLE_PREVIOUS; role < GST_CL_N_FRAME_ROLES; role++) {
    if (member->frame_args.frames[role] &&
        (!alike || (member->source->shipped && role < GST_CL_ROLE_OTHER)))
      return GST_CL_REFUSE (error, ARGUMENT,
          "\"%s\" is an input of the element, and unlike the output of the "
          "kernel before; give this kernel an element of its own",
          member->frame_args.frames[role]->name);
  }
  return TRUE;
}

static gboolean
find_arguments (GstClCall *self, const GstStructure *parameters, GError **error)
{
  const gboolean in_list = self->list->n_kernels > 1;
  gboolean follows_output = FALSE;

  FOR_EACH_MEMBER (self, member) {
    const GstClFrameRules rules = { parameters,
      in_list ? !only_counts (member->source)
              : gst_cl_call_has_output (self->list, self->site.settings.output),
      self->site.settings.mixes, in_list, self->list->buffers };
    g_autoptr (GError) reason = NULL;

    member->site.in = follows_output ? self->site.out : self->site.in;
    if (gst_cl_frame_args_find (
            &member->frame_args, member->signature, &rules, &reason) &&
        gst_cl_member_check (member, &reason) && follows_output)
      check_later_member (self, member, &reason);
    if (reason)
      return gst_cl_call_refuse (self, member, reason->message, error);
    follows_output |= member->frame_args.frames[GST_CL_ROLE_OUTPUT] != NULL;
  }

  for (guint i = 0; self->list->buffers[i].name; i++) {
    g_autofree gchar *reason = g_strdup_printf (
        "buffers has \"%s\", and no argument is a global pointer of that name",
        self->list->buffers[i].name);

    if (!find_taker (self, GST_CL_ROLE_BUFFER + i))
      return gst_cl_call_refuse (self, NULL, reason, error);
  }
  return follows_output ||
      !gst_cl_call_has_output (self->list, self->site.settings.output) ||
      gst_cl_call_refuse (self, NULL,
          "no argument is an output, such as global uchar *dst; to do without "
          "one, set output=passthrough",
          error);
}

/* A kernel that lacks one stride may use another for it, and earlier frames
 * share one. */
static GstClRows
choose_rows (GstClCall *self)
{
  gboolean lacks_any = FALSE, has_previous = FALSE, has_state = FALSE;
  const GstClMember *shows = NULL;
  GstClLayout out;

  FOR_EACH_MEMBER (self, member) {
    if (member->frame_args.images ||
        gst_cl_grid_is_line (&self->site.settings.grid))
      return GST_CL_ROWS_PACKED;
    if (!shows && gst_cl_member_lacks_stride (member, GST_CL_ROLE_OUTPUT))
      shows = member;

    for (guint role = 0; role < GST_CL_N_ROLES; role++) {
      const gboolean previous =
          role >= GST_CL_ROLE_PREVIOUS && role < GST_CL_ROLE_OTHER;

      has_previous |= previous && member->frame_args.frames[role];
      has_state |= role >= GST_CL_ROLE_STATE && member->frame_args.frames[role];
      lacks_any |= !previous && role < GST_CL_N_FRAME_ROLES &&
          gst_cl_member_lacks_stride (member, role);
    }
  }
  if (!lacks_any)
    return has_previous ? GST_CL_ROWS_PACKED : GST_CL_ROWS_UNKNOWN;

  const GstClRows known = g_atomic_int_get (&self->list->rows);
  if (known != GST_CL_ROWS_UNKNOWN)
    return known;

  /* What it writes shows which it expects. What it reads does not. A wrong
   * guess would stay in a state. */
  gst_cl_layout_init (&out, &self->site.out);
  if (!has_state && out.planes[0].row < out.planes[0].stride && out.height > 1)
    self->guessing = shows;
  return !self->guessing && self->members->source->rounds_width
      ? GST_CL_ROWS_PADDED
      : GST_CL_ROWS_PACKED;
}

/* It has a plane for each of the input's. */
static guint
add_buffer (
    GstClTask *task, GstClImageRole role, const GstClNamedBuffer *buffer)
{
  const guint index = gst_cl_task_add_bytes (task, role, 0, 0);
  GstClImage *image = &task->images[index];

  image->layout = gst_cl_layout_repack (
      &task->images[GST_CL_INPUT].layout, buffer->pixel_size);
  image->name = buffer->name;
  image->packed = TRUE;
  return index;
}

/* Those that all members share. */
static void
add_images (GstClCall *self)
{
  GstClAssembly *assembly = &self->assembly;

  for (guint role = GST_CL_ROLE_PREVIOUS; role < GST_CL_N_FRAME_ROLES; role++) {
    const GstClMember *taker = find_taker (self, role);

    if (taker) {
      const GstVideoInfo info = gst_cl_member_get_info (taker, role);

      assembly->images[role] =
          gst_cl_task_add_image (assembly->task, GST_CL_IMAGE_INPUT, &info);
    }
  }

  for (guint i = 0; self->list->buffers[i].name; i++) {
    const GstClNamedBuffer *buffer = &self->list->buffers[i];
    const GstClMember *taker = find_taker (self, GST_CL_ROLE_STATE + i);

    assembly->images[GST_CL_ROLE_BUFFER + i] = add_buffer (assembly->task,
        taker ? GST_CL_IMAGE_STATE : GST_CL_IMAGE_SCRATCH, buffer);
    if (taker)
      assembly->images[GST_CL_ROLE_STATE + i] =
          add_buffer (assembly->task, GST_CL_IMAGE_INPUT,
              &(GstClNamedBuffer){
                  g_intern_string (
                      taker->frame_args.frames[GST_CL_ROLE_STATE + i]->name),
                  buffer->pixel_size });
  }
}

/* It may be meant, as a kernel may take several pixels at a time. */
static void
warn_of_small_buffers (GstClCall *self)
{
  for (guint i = 0; self->list->buffers[i].name; i++) {
    const GstClNamedBuffer *buffer = &self->list->buffers[i];
    const GstClParam *param = find_taker (self, GST_CL_ROLE_BUFFER + i)
                                  ->frame_args.frames[GST_CL_ROLE_BUFFER + i];

    if (param->size > buffer->pixel_size)
      g_ptr_array_add (self->assembly.warnings,
          g_strdup_printf ("The buffer \"%s\" has %u bytes for each pixel, but "
                           "a %s has %u. A kernel that takes one for each "
                           "pixel overruns it; set %s=%u in buffers",
              buffer->name, buffer->pixel_size, param->type, param->size,
              buffer->name, param->size));
  }
}

gboolean
gst_cl_call_design (GstClCall *self, const GPtrArray *signatures,
    const GstStructure *parameters, GError **error)
{
  GstClAssembly *assembly = &self->assembly;
  const GstClSite *site = &self->site;

  FOR_EACH_MEMBER (self, member)
    member->signature =
        gst_cl_signature_ref (signatures->pdata[member - self->members]);
  if (!find_arguments (self, parameters, error))
    return FALSE;

  assembly->task = gst_cl_task_new_between (&site->in, &site->out, site->pool);
  assembly->n_planes = GST_VIDEO_INFO_N_PLANES (&site->out);
  assembly->rows = choose_rows (self);
  add_images (self);
  warn_of_small_buffers (self);

  const GstClMember *last =
      gst_cl_call_has_output (self->list, site->settings.output)
      ? find_taker (self, GST_CL_ROLE_OUTPUT)
      : NULL;
  FOR_EACH_MEMBER (self, member) {
    const gboolean writes =
        member->frame_args.frames[GST_CL_ROLE_OUTPUT] != NULL;
    g_autoptr (GError) reason = NULL;

    if (writes)
      assembly->images[GST_CL_ROLE_OUTPUT] = member == last
          ? GST_CL_OUTPUT
          : gst_cl_task_add_image (
                assembly->task, GST_CL_IMAGE_SCRATCH, &site->out);
    gst_cl_member_add_passes (member, assembly, &reason);
    if (reason)
      return gst_cl_call_refuse (self, member, reason->message, error);
    if (writes)
      assembly->images[GST_CL_ROLE_INPUT] =
          assembly->images[GST_CL_ROLE_OUTPUT];
  }
  return TRUE;
}
