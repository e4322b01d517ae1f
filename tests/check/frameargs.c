/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which of a kernel's arguments are frames, with no driver. */

#include "rig.h"

#include "user/gstclframeargs.h"

/* Each of the @arguments is a letter for its type and then its name: c and w
 * are a const and a writable pointer, R and W a read_only and a write_only
 * image, and u is a uint. */
static GstClSignature *
make_signature (const gchar *arguments)
{
  g_auto (GStrv) words = g_strsplit (arguments, " ", -1);
  GstClSignature *signature = gst_cl_signature_new ("k", g_strv_length (words));

  for (guint i = 0; words[i]; i++) {
    const gchar type = words[i][0], *name = words[i] + 2;

    if (type == 'u')
      gst_cl_param_init (
          &signature->params[i], name, "uint", GST_CL_SPACE_VALUE, FALSE);
    else if (g_ascii_isupper (type))
      gst_cl_param_init (&signature->params[i], name, "image2d_t",
          GST_CL_SPACE_IMAGE, type == 'R');
    else
      gst_cl_param_init (&signature->params[i], name, "uchar*",
          GST_CL_SPACE_GLOBAL, type == 'c');
  }
  return signature;
}

/* The frames in the order of their roles, with a "?" if that is a guess, or the
 * error. */
static gchar *
find_frames (const gchar *arguments, gboolean has_output, gboolean mixes,
    gboolean in_list)
{
  static const GstClNamedBuffer buffers[] = { { "mean", 4 }, { NULL } };
  g_autoptr (GstClSignature) signature = make_signature (arguments);
  g_autoptr (GstStructure) parameters =
      gst_structure_from_string ("p,table=1", NULL);
  g_autoptr (GError) error = NULL;
  GstClFrameArgs found;

  if (!gst_cl_frame_args_find (&found, signature,
          &(GstClFrameRules){ parameters, has_output, mixes, in_list, buffers },
          &error))
    return g_strdup (error->message);

  GString *text = g_string_new (found.unsure ? "?" : "");
  for (guint role = 0; role < GST_CL_N_ROLES; role++) {
    if (found.frames[role] && role < GST_CL_ROLE_PREVIOUS)
      g_string_append_printf (text, "%s=%s ",
          role == GST_CL_ROLE_INPUT ? "in" : "out", found.frames[role]->name);
    else if (found.frames[role] && role < GST_CL_ROLE_OTHER)
      g_string_append_printf (text, "previous%u=%s ",
          role - GST_CL_ROLE_PREVIOUS + 1, found.frames[role]->name);
    else if (found.frames[role] && role >= GST_CL_ROLE_BUFFER)
      g_string_append_printf (text, "%s=%s ",
          role < GST_CL_ROLE_STATE ? "buffer" : "state",
          found.frames[role]->name);
    else if (found.frames[role])
      g_string_append_printf (text, "sink_%u=%s ", role - GST_CL_ROLE_OTHER + 1,
          found.frames[role]->name);
  }
  return g_strchomp (g_string_free (text, FALSE));
}

static const struct
{
  const gchar *arguments, *frames;
  gboolean mixes, passes_through, in_list;
} cases[] = {
  { "c:a w:b", "in=a out=b" },
  { "w:b c:a", "in=a out=b" },
  { "w:dst w:src", "in=src out=dst" },
  { "w:d_out w:d_in", "in=d_in out=d_out" },
  { "w:a w:b", "?in=a out=b" },
  { "u:n c:a c:table w:results w:b", "in=a out=b" },
  { "c:a w:b c:previous2", "in=a out=b previous2=previous2" },
  { "c:a w:results", "in=a", .passes_through = TRUE },
  { "c:src c:src2 w:dst", "in=src out=dst sink_2=src2", TRUE },
  { "c:src1 c:src2 w:dst", "in=src1 out=dst sink_1=src2", TRUE },
  { "c:a c:table c:b w:c", "in=a out=c sink_1=b", TRUE },
  { "W:o u:index R:src1 R:src2", "in=src1 out=o sink_1=src2", TRUE },
  { "R:a R:previous1 W:o", "in=a out=o previous1=previous1" },
  { "R:a R:b W:o", "the image \"b\" is a second input" },
  { "R:a W:o W:p", "\"p\" is write_only, but only one" },
  { "R:a w:o", "it needs a read_only image2d_t" },
  { "c:a", "the second argument must be the output" },
  { "c:a w:b w:previous1", "\"previous1\" is an input" },
  { "c:a", "in=a", .in_list = TRUE },
  { "c:table w:a", "out=a", .in_list = TRUE },
  { "W:o", "out=o", .in_list = TRUE },
  { "c:src1 w:a", "out=a sink_1=src1", TRUE, .in_list = TRUE },
  { "w:mean c:a w:b", "in=a out=b buffer=mean" },
  { "c:previous_mean w:mean w:b", "out=b buffer=mean state=previous_mean" },
  { "c:a w:b w:previous_mean", "\"previous_mean\" is an input" },
};

GST_START_TEST (test_frames_are_found_by_order_type_and_name)
{
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *found = find_frames (cases[i].arguments,
        !cases[i].passes_through, cases[i].mixes, cases[i].in_list);

    fail_unless (strchr (cases[i].frames, '=')
            ? g_str_equal (found, cases[i].frames)
            : g_str_has_prefix (found, cases[i].frames),
        "%s: %s", cases[i].arguments, found);
  }
}
GST_END_TEST;

GST_START_TEST (test_measures_belong_to_their_frames)
{
  static const struct
  {
    const gchar *name;
    gint role;
  } measures[] = { { "width", GST_CL_ROLE_INPUT },
    { "src_stride", GST_CL_ROLE_INPUT }, { "dst_height", GST_CL_ROLE_OUTPUT },
    { "mask_width", GST_CL_ROLE_OTHER }, { "src1_stride", GST_CL_ROLE_OTHER },
    { "src2_width", -1 }, { "stride", -1 }, { "line_width", -1 } };
  g_autoptr (GstClSignature) signature = make_signature ("c:a c:mask w:b");
  g_autoptr (GstStructure) parameters = gst_structure_new_empty ("p");
  const gchar *measure;
  GstClFrameArgs found;

  fail_unless (gst_cl_frame_args_find (
      &found, signature, &(GstClFrameRules){ parameters, TRUE, TRUE }, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (measures); i++)
    fail_unless (gst_cl_frame_args_find_measure (
                     &found, measures[i].name, &measure) == measures[i].role,
        "%s", measures[i].name);
}
GST_END_TEST;

static Suite *
frameargs_suite (void)
{
  Suite *suite = suite_create ("frameargs");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_frames_are_found_by_order_type_and_name);
  tcase_add_test (tc, test_measures_belong_to_their_frames);
  return suite;
}

GST_CHECK_MAIN (frameargs);
