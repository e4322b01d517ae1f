/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmemberpasses.h"

#include "gstclmembertext.h"
#include "convert/gstclcolor.h"

/* A plane of one of the task's images. */
typedef struct
{
  guint image, plane;
} Place;

/* Where the kernel has each plane of each of its frames. */
typedef Place Places[GST_CL_N_ROLES][GST_CL_MAX_PLANES];

static gboolean
needs_repacking (const GstClMember *self, guint role)
{
  const GstVideoInfo info = gst_cl_member_get_info (self, role),
                     own = gst_cl_member_get_own_info (self, role);

  return info.finfo != own.finfo ||
      gst_cl_has_limited_range (&info) != gst_cl_has_limited_range (&own);
}

/* Sets @own to where the kernel has the planes of the image with @role. */
static void
place_planes (
    const GstClMember *self, GstClAssembly *assembly, guint role, Place *own)
{
  GstClTask *task = assembly->task;
  const guint image = assembly->images[role];

  for (guint i = 0; i < assembly->n_planes; i++) {
    own[i] = (Place){ image, i };
    if (role >= GST_CL_N_FRAME_ROLES || !self->frame_args.frames[role])
      continue;

    const GstClPlane plane = task->images[image].layout.planes[i];
    const GstVideoInfo own_info = i == 0
        ? gst_cl_member_get_own_info (self, role)
        : gst_cl_info_new_rgba (plane.sample_size > 1,
              gst_cl_plane_get_width (&plane), plane.rows);
    if (i == 0 ? needs_repacking (self, role) : plane.channels == 2)
      own[i] = (Place){ gst_cl_task_add_image (
          task, GST_CL_IMAGE_SCRATCH, &own_info) };
    task->images[own[i].image].packed = assembly->rows == GST_CL_ROWS_PACKED;
    task->images[own[i].image].padded = assembly->rows == GST_CL_ROWS_PADDED;
  }
}

/* Adds the passes between the frame with @role and the kernel's @own planes. */
static void
add_helper_passes (const GstClMember *self, GstClAssembly *assembly, guint role,
    const Place *own)
{
  const gboolean inwards = role != GST_CL_ROLE_OUTPUT;

  for (guint i = 0; i < assembly->n_planes; i++) {
    const Place given = { assembly->images[role], i },
                from = inwards ? given : own[i], to = inwards ? own[i] : given;

    if (from.image == to.image)
      continue;
    /* Of a pair of planes, the one that is an image by itself has the size. */
    gst_cl_member_add_helper_pass (
        self, assembly->task, role, i, to.plane ? from.image : to.image);
    gst_cl_task_read (
        assembly->task, from.image, GST_CL_PLANE_BIT (from.plane));
    gst_cl_task_write (assembly->task, to.image, GST_CL_PLANE_BIT (to.plane));
  }
}

static gboolean
uses (const GstClMember *self, guint role)
{
  return role == GST_CL_ROLE_INPUT || self->frame_args.frames[role];
}

/* Nothing says that a user's kernel writes all of a buffer. So that counts as
 * read, and is zeroed. */
static gboolean
writes (const GstClMember *self, guint role)
{
  return role == GST_CL_ROLE_OUTPUT ||
      (self->source->shipped && role >= GST_CL_ROLE_BUFFER &&
          role < GST_CL_ROLE_STATE);
}

static gchar *
make_unwritten_warning (const GstClMember *self)
{
  static const gchar *const causes[] = {
    "If it finds its pixel by get_global_id (0) alone, set grid=pixels",
    "If it reads and writes one byte for each work item, set grid=bytes",
    "If it has two dimensions, set grid=2d",
    "If get_global_id (0) is its column, set grid=2d",
    "If it has a work item for each pixel of the output, set grid=2d",
  };

  return g_strdup_printf (
      "The kernel \"%s\" has left most of its first output unwritten. %s.%s",
      self->signature->kernel, causes[self->site.settings.grid.kind],
      GST_VIDEO_INFO_IS_RGB (&self->site.out)
          ? " If it makes gray of colour, set output=gray8. If it was written "
            "for gray input, set formats=GRAY8"
          : "");
}

static gboolean
add_plane_pass (const GstClMember *self, GstClAssembly *assembly, Places own,
    guint plane, GError **error)
{
  const Place covered = own[gst_cl_member_get_covered_role (self)][plane];
  g_autoptr (GString) prelude = g_string_new (NULL);
  GstClGrid grid;

  if (!gst_cl_grid_init (&grid, &self->site.settings.grid, self->signature,
          gst_cl_names_get_uses (
              self->source->expansion.names, self->signature->kernel),
          &assembly->task->images[covered.image].layout.planes[covered.plane],
          gst_cl_member_knows_size (self), prelude, error))
    return FALSE;

  GstClPass *pass =
      gst_cl_member_add_kernel_pass (self, assembly->task, &grid, prelude->str);
  pass->width = grid.width;
  pass->height = grid.height;
  if (plane == 0 && !pass->trusted &&
      self->frame_args.frames[GST_CL_ROLE_OUTPUT]) {
    pass->unwritten_warning = make_unwritten_warning (self);
    pass->cut_warning = g_strdup_printf (
        "The kernel \"%s\" has left the last rows or columns of its first "
        "output unwritten. "
        "If get_global_id (0) is its row, set grid=transposed. If it has a "
        "work item for each pixel of the input, set grid=input",
        self->signature->kernel);
  }
  if (plane == 0 && grid.guessed)
    g_ptr_array_add (assembly->warnings,
        g_strdup_printf ("The kernel \"%s\" has local memory, but states no "
                         "size for its work groups. It gets %ux%u; set "
                         "group-size to what it was written for",
            self->signature->kernel, grid.group[0], grid.group[1]));

  for (guint role = 0; role < GST_CL_N_ROLES; role++) {
    if (!uses (self, role))
      continue;

    const Place place = own[role][plane];
    const GstClPlane *shape =
        &assembly->task->images[place.image].layout.planes[place.plane];
    (writes (self, role) ? gst_cl_task_write : gst_cl_task_read) (
        assembly->task, place.image, GST_CL_PLANE_BIT (place.plane));
    if (self->frame_args.images && role < GST_CL_N_FRAME_ROLES)
      pass->source.image_samples |= shape->sample_size;
  }
  return TRUE;
}

static void
warn_of_guesses (const GstClMember *self, GPtrArray *warnings)
{
  const GstClParam *const *frames = self->frame_args.frames;

  if (frames[GST_CL_ROLE_OUTPUT] && GST_VIDEO_INFO_IS_YUV (&self->site.out) &&
      !gst_cl_color_is_alike (&self->site.in, &self->site.out))
    g_ptr_array_add (warnings,
        g_strdup_printf ("The kernel \"%s\" runs plane by plane, so its output "
                         "keeps the input's matrix and range, although its "
                         "caps state others. Put a clconvert behind it",
            self->signature->kernel));
  if (self->frame_args.unsure && frames[GST_CL_ROLE_OUTPUT])
    g_ptr_array_add (warnings,
        g_strdup_printf ("Nothing says which pointer of the kernel \"%s\" is "
                         "the input, so \"%s\" is taken for it, and \"%s\" for "
                         "the output. Declare the input const",
            self->signature->kernel, frames[GST_CL_ROLE_INPUT]->name,
            frames[GST_CL_ROLE_OUTPUT]->name));
}

gboolean
gst_cl_member_add_passes (
    GstClMember *self, GstClAssembly *assembly, GError **error)
{
  Places own = { 0 };

  warn_of_guesses (self, assembly->warnings);
  assembly->task->images[assembly->images[GST_CL_ROLE_INPUT]].exposed |=
      self->frame_args.unsure;
  for (guint role = 0; role < GST_CL_N_ROLES; role++) {
    if (uses (self, role))
      place_planes (self, assembly, role, own[role]);
    if (uses (self, role) && role != GST_CL_ROLE_OUTPUT)
      add_helper_passes (self, assembly, role, own[role]);
  }

  self->first_pass = assembly->task->n_passes;
  for (guint plane = 0; plane < assembly->n_planes; plane++) {
    if (!add_plane_pass (self, assembly, own, plane, error))
      return FALSE;
  }

  if (uses (self, GST_CL_ROLE_OUTPUT))
    add_helper_passes (
        self, assembly, GST_CL_ROLE_OUTPUT, own[GST_CL_ROLE_OUTPUT]);
  return TRUE;
}
