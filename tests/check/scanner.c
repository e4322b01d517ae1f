/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What is read from a kernel's text, with no driver. */

#include "rig.h"

#include "user/gstclkernelsource.h"
#include "user/gstclscanner.h"

static const struct
{
  const gchar *text;
  GstClUses uses;
} texts[] = {
  { "kernel void k (global int *a) { a[get_global_id (0)] = 0; }", 0 },
  { "kernel void k () { get_global_size (0); }", GST_CL_USES_SIZE },
  { "kernel void k () { local int t[4]; }",
      GST_CL_USES_LOCAL | GST_CL_USES_GROUPS },
  { "kernel void k (read_only image2d_t a) {}", GST_CL_USES_IMAGES },
  { "kernel void k () { work_group_reduce_add (1); }", GST_CL_USES_GROUPS },
  { "kernel void k () { sub_group_broadcast (1, 0); }", GST_CL_USES_GROUPS },
  { "kernel void k () { async_work_group_copy (a, b, 1, 0); }",
      GST_CL_USES_GROUPS },
  { "kernel void k (int work_group_size) {}", 0 },
  { "kernel void k () { /* barrier */ f (\"barrier\", '\"'); // \\\nbarrier\n "
    "}",
      0 },
  { "kernel void k () { int barriers, my_local; }", 0 },
  { "void b () { barrier (0); } void a () { b (); } kernel void k () { a (); }",
      GST_CL_USES_GROUPS },
  { "void a (); kernel void k () { a (); } void a () { barrier (0); }",
      GST_CL_USES_GROUPS },
  { "#define ID \\\n get_local_id (0)\n#define OWN ID\nkernel void k () { OWN; "
    "}",
      GST_CL_USES_GROUPS },
  { "#define ID get_local_id (0)\nkernel void other () { ID; } kernel void k "
    "() {}",
      0 },
  { "kernel void k () __attribute__ ((reqd_work_group_size (8, 1, 1))) {} void "
    "f () { barrier (0); }",
      0 },
  { "#define MAKE(name) kernel void name () { barrier (0); }\nMAKE (k)",
      GST_CL_USES_GROUPS },
  { "kernel\xc2\xa0void k () {\xc2\xa0"
    "barrier (0); } /* never closed",
      GST_CL_USES_GROUPS },
};

static GstClKernelSource *
load (const gchar *text)
{
  GstClKernelSource *source =
      gst_cl_kernel_source_load (NULL, text, NULL, NULL, NULL);

  fail_unless (source != NULL);
  return source;
}

GST_START_TEST (test_kernel_uses_what_it_reaches)
{
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GstClKernelSource) source = load (texts[i].text);
    const GstClUses uses = gst_cl_names_get_uses (source->expansion.names, "k");

    fail_unless (uses == texts[i].uses, "%s uses %#x", texts[i].text, uses);
  }
}
GST_END_TEST;

GST_START_TEST (test_earlier_frames_are_counted_by_the_furthest)
{
  g_autoptr (GstClKernelSource) source =
      load ("kernel void k (int previous1, int previous3, int previous9) {} // "
            "previous5");

  fail_unless_equals_int (source->n_previous, 3);
}
GST_END_TEST;

/* A text with what is put into it: @ first, and < and > around the rest. */
static const gchar *const insertions[] = {
  "#if A\nkernel void k () {@<a>}\n#else\nkernel void k () {@<b>}\n#endif",
  "void k ();\nvoid f () { k (); }\nkernel void k () {@<>}",
  "kernel void k () {@<\n#if A\nif (a) {\n#endif\n'}'\n#if A\n}\n#endif\n>}",
  "#if A\nkernel void k (int a) {@\n#else\nkernel void k () {@\n#endif\n}",
  "#if A\nkernel void k () {@\n#endif\n#if B\n}\n#endif\n",
  "#define EACH for (;;) {\nkernel void k () {@ EACH } a; }",
  "kernel void k () {@<a = b ^ (c); a ^= f (b, c) ^ 1;>}",
  "kernel void k () {@ int (^f) (void) = ^{ return 1; }; }",
  "kernel void k () {@ enqueue_kernel (q, 0, r, ^{ return; }); }",
};

GST_START_TEST (test_text_is_put_into_each_definition)
{
  g_auto (GStrv) parts = g_strsplit_set (insertions[__i__], "@<>", 0);
  g_autofree gchar *plain = g_strjoinv ("", parts);
  g_autoptr (GstClKernelSource) source = load (plain);
  g_autoptr (GString) text = g_string_new (NULL);

  gst_cl_kernel_source_append (
      source, text, &(GstClInsertion){ "k", "@", "<", ">" });
  fail_unless (strstr (text->str, insertions[__i__]), "%s", text->str);
}
GST_END_TEST;

GST_START_TEST (test_directives_are_marked_with_their_lines)
{
  g_autoptr (GstClNames) names = gst_cl_names_new ();
  g_autoptr (GstClScan) scan = gst_cl_scan_new (
      g_string_new ("/*\n#include <no.h> */\n # include \"a b.h\" /*\n*/\nx "
                    "#include <no.h>\n#include <c.h>\n"),
      names);
  const GstClMark *marks = (const GstClMark *) scan->marks->data;

  fail_unless_equals_int (scan->marks->len, 2);
  fail_unless_equals_string (marks[0].file, "\"a b.h");
  fail_unless_equals_int (marks[0].next_line, 5);
  fail_unless_equals_string (marks[1].file, "<c.h");
}
GST_END_TEST;

GST_START_TEST (test_guard_has_to_hold_the_whole_file)
{
  static const struct
  {
    const gchar *text;
    gboolean guarded;
  } files[] = {
    { "// a\n#ifndef G\n#define G\n#if X\n#else\n#endif\n#endif // G\n", TRUE },
    { "#if !defined (G)\n#define G 1\nint a;\n#endif\n", TRUE },
    { "#ifndef G\n#define G\n#else\nint a;\n#endif\n", FALSE },
    { "#ifndef G\n#define G\n#endif\nint a;\n", FALSE },
    { "#ifndef G\n#define H\n#endif\n", FALSE },
    { "#if !defined (G) || X\n#define G\n#endif\n", FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (files); i++) {
    g_autoptr (GstClNames) names = gst_cl_names_new ();
    g_autoptr (GstClScan) scan =
        gst_cl_scan_new (g_string_new (files[i].text), names);

    fail_unless (
        (scan->guard != NULL) == files[i].guarded, "%s", files[i].text);
  }
}
GST_END_TEST;

static Suite *
scanner_suite (void)
{
  Suite *suite = suite_create ("scanner");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_kernel_uses_what_it_reaches);
  tcase_add_test (tc, test_earlier_frames_are_counted_by_the_furthest);
  add_shared_test (
      tc, test_text_is_put_into_each_definition, G_N_ELEMENTS (insertions));
  tcase_add_test (tc, test_directives_are_marked_with_their_lines);
  tcase_add_test (tc, test_guard_has_to_hold_the_whole_file);
  return suite;
}

GST_CHECK_MAIN (scanner);
