/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclgrid.h"

#include "gstclkernels.h"

#define MAX_GROUP 4096
#define USUAL_SIDE 16
#define USUAL_LENGTH 64

/* A line of work groups is launched as rows of about that many work items. PoCL
 * assumes that the rows are fewer than 65536. */
#define FOLD 8192
#define MAX_LINE (1 << 28)

gboolean
gst_cl_grid_parse_group (
    GstClGridSettings *self, const gchar *text, GError **error)
{
  g_autoptr (GRegex) form = g_regex_new (
      "^\\s*([1-9][0-9]{0,3})(?:\\s*[xX×,*]\\s*([1-9][0-9]{0,3}))?\\s*$", 0, 0,
      NULL);
  g_autoptr (GMatchInfo) match = NULL;
  const gboolean fits = text && g_regex_match (form, text, 0, &match);

  for (gint i = 0; i < 2; i++) {
    g_autofree gchar *digits = fits ? g_match_info_fetch (match, i + 1) : NULL;

    self->group[i] = digits ? g_ascii_strtoull (digits, NULL, 10) : 0;
  }
  if (text && (!fits || self->group[0] * MAX (self->group[1], 1) > MAX_GROUP))
    return GST_CL_REFUSE (error, ARGUMENT,
        "group-size is \"%s\"; write it as 16x16 or as 64, with %d work items "
        "at most",
        text, MAX_GROUP);
  return TRUE;
}

static guint
find_divisor (guint number, guint most)
{
  while (number % most)
    most--;
  return most;
}

/* One that nobody has stated divides the grid, since the kernel may not expect
 * work items outside it. */
static gboolean
choose_group (GstClGrid *self, const GstClGridSettings *settings,
    const GstClSignature *signature, GstClUses uses, const guint size[2],
    gboolean knows_size, GError **error)
{
  const gboolean line = gst_cl_grid_is_line (settings);
  const guint usual[2] = { line ? USUAL_LENGTH : USUAL_SIDE,
    line ? 1 : USUAL_SIDE };
  const guint *stated = settings->group[0] ? settings->group : signature->group;

  self->guessed = !stated[0] && (uses & GST_CL_USES_LOCAL);
  for (guint i = 0; i < 2; i++) {
    if (stated[0])
      self->group[i] = MAX (stated[i], 1);
    else
      self->group[i] = find_divisor (size[i], usual[i]);
  }

  if (signature->group[0] &&
      (self->group[0] != signature->group[0] ||
          self->group[1] != signature->group[1]))
    return GST_CL_REFUSE (error, ARGUMENT,
        "it requires work groups of %ux%u; leave group-size unset",
        signature->group[0], signature->group[1]);
  if (line && self->group[1] > 1)
    return GST_CL_REFUSE (error, ARGUMENT,
        "its work groups of %ux%u have two dimensions; set grid=2d",
        self->group[0], self->group[1]);
  if ((size[0] % self->group[0] || size[1] % self->group[1]) && !knows_size)
    return GST_CL_REFUSE (error, ARGUMENT,
        "the grid of %ux%u is no multiple of the group size %ux%u; scale the "
        "video, set group-size, or have the kernel take width and height (with "
        "output=any, dst_width and dst_height) and "
        "skip what lies outside",
        size[0], size[1], self->group[0], self->group[1]);
  return TRUE;
}

gboolean
gst_cl_grid_init (GstClGrid *self, const GstClGridSettings *settings,
    const GstClSignature *signature, GstClUses uses, const GstClPlane *plane,
    gboolean knows_size, GString *text, GError **error)
{
  const gboolean line = gst_cl_grid_is_line (settings);
  const gboolean transposed = settings->kind == GST_CL_GRID_TRANSPOSED;
  const guint pixels =
      transposed ? plane->rows : gst_cl_plane_get_width (plane);
  const guint rows = transposed ? gst_cl_plane_get_width (plane) : plane->rows;
  const guint row = settings->kind == GST_CL_GRID_BYTES ? plane->row : pixels;
  guint size[2] = { line ? row * rows : row, line ? 1 : rows };

  if (line && (guint64) row * rows > MAX_LINE)
    return GST_CL_REFUSE (error, ARGUMENT,
        "a grid of one dimension has %d work items at most; scale the video "
        "down",
        MAX_LINE);

  *self = (GstClGrid){ row <= GST_CL_MAX_SIDE ? row : pixels };
  self->height = row * rows / self->width;
  if ((uses & GST_CL_USES_GROUPS) || settings->group[0]) {
    if (!choose_group (
            self, settings, signature, uses, size, knows_size, error))
      return FALSE;
    for (guint i = 0; i < 2; i++)
      size[i] =
          (size[i] + self->group[i] - 1) / self->group[i] * self->group[i];
    self->width =
        line ? MIN (FOLD / self->group[0] * self->group[0], size[0]) : size[0];
    self->height = line ? (size[0] + self->width - 1) / self->width
                        : size[1] / self->group[1];
    g_string_append_printf (text,
        "#define GST_GROUP_WIDTH %u\n#define GST_GROUP_HEIGHT %u\n",
        self->group[0], self->group[1]);
  }

  if (line)
    g_string_append_printf (text, "#define GST_FOLD %u\n", self->width);
  if (line || self->group[0] || (uses & GST_CL_USES_SIZE))
    g_string_append_printf (text,
        "#define GST_GRID_WIDTH %u\n#define GST_GRID_HEIGHT %u\n#line 1 "
        "\"grid.cl\"\n%s",
        size[0], size[1], GST_CL_KERNEL_GRID);
  return TRUE;
}
