/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reader of .cube files. It needs no driver. */

#include "convert/gstclcube.h"
#include "rig.h"

#define TWO_ENTRIES "0 0 0\n1 0.5 0.25\n"

static GstClCube *
parse (const gchar *text, GError **error)
{
  g_autoptr (GString) content = g_string_new (text);

  return gst_cl_cube_parse (content, "grade.cube", error);
}

static const gchar *const spellings[] = {
  "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\n" TWO_ENTRIES,
  "\xef\xbb\xbfTITLE \"A # b\"\r\n# Made today\r\n\r\nLUT_1D_SIZE "
  "2\r\nDOMAIN_MAX 2.0 2.0 2.0\r\n0 0 0\r\n1 .5 .25",
  "DOMAIN_MIN 0 0 0\rDOMAIN_MAX 2 2 2\rlut_1d_size\t2 \r\t-0.0\t+0\t0e0 # "
  "black\r1.000000 5E-1 2.5e-01\r\r",
  "TITLE\"caf\xe9\"\nLUT_1D_INPUT_RANGE 0.0 2.0\nLUT_1D_SIZE 2\n\n0 0 0\n# "
  "between\n1 0.5 0.25\n",
};

GST_START_TEST (test_spelling_changes_nothing)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClCube) lut = parse (spellings[__i__], &error);

  fail_unless (lut != NULL, "%s", error ? error->message : "");
  fail_unless (lut->curves.size == 2 && lut->cube.size == 0);
  for (guint c = 0; c < 3; c++)
    fail_unless (lut->curves.least[c] == 0 && lut->curves.most[c] == 2 &&
        lut->curves.entries[0][c] == 0 &&
        lut->curves.entries[1][c] == 1.0 / (1 << c));
}
GST_END_TEST;

GST_START_TEST (test_video_ranges_become_full)
{
  g_autoptr (GstClCube) lut = parse (
      "LUT_1D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" TWO_ENTRIES,
      NULL);

  fail_unless (G_APPROX_VALUE (lut->curves.least[0], -64 / 876.0, 1e-6) &&
      G_APPROX_VALUE (lut->curves.entries[1][0], 959 / 876.0, 1e-6));
}
GST_END_TEST;

static const gchar *const faults[][2] = {
  { "", "line 1: the file ends with no LUT_3D_SIZE" },
  { TWO_ENTRIES, "line 1: LUT_3D_SIZE or LUT_1D_SIZE must come before" },
  { "LUT_3D_SIZE 145\n",
      "line 1: the size must be a whole number from 2 to 144" },
  { "LUT_1D_SIZE 1\n", "from 2 to 65536" },
  { "LUT_3D_SIZE 2\n" TWO_ENTRIES, "line 3: the file ends after 2 of its 8" },
  { "LUT_1D_SIZE 2\n" TWO_ENTRIES "1 1 1\n", "line 4: its size allows only 2" },
  { "LUT_1D_SIZE 2\n0 0 0\n1,0 1,0 1,0\n", "line 3: it must have 3 numbers" },
  { "LUT_1D_SIZE 2\n0 0 0 0\n", "line 2: it must have 3 numbers" },
  { "LUT_1D_SIZE 2\n0 nan 0\n", "line 2: it must have 3 numbers" },
  { "LUT_1D_SIZE 2\n0 0 0\nLUT_3D_SIZE 2\n",
      "line 3: a size may come only once" },
  { "LUT_1D_INPUT_RANGE 1 1\n", "line 1: the range must end above" },
  { "LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n" TWO_ENTRIES, "DOMAIN_MAX" },
  { "\n<?xml version=\"1.0\"?>\n", "line 2: \"<?xml\" is no keyword" },
};

GST_START_TEST (test_fault_is_named_with_its_file_and_line)
{
  g_autoptr (GError) error = NULL;

  fail_if (parse (faults[__i__][0], &error));
  fail_unless (strstr (error->message, "grade.cube") &&
          strstr (error->message, faults[__i__][1]),
      "%s", error->message);
}
GST_END_TEST;

GST_START_TEST (test_endless_file_is_refused)
{
  g_autoptr (GError) error = NULL;

  fail_if (gst_cl_cube_load ("/dev/zero", &error));
  fail_unless (strstr (error->message, "over the limit") != NULL);
}
GST_END_TEST;

static Suite *
cube_suite (void)
{
  Suite *suite = suite_create ("cube");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (
      tc, test_spelling_changes_nothing, 0, G_N_ELEMENTS (spellings));
  tcase_add_test (tc, test_video_ranges_become_full);
  tcase_add_loop_test (
      tc, test_fault_is_named_with_its_file_and_line, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tc, test_endless_file_is_refused);
  return suite;
}

GST_CHECK_MAIN (cube);
