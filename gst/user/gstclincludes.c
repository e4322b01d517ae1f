/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclincludes.h"

#include <string.h>

#include "gstclfiles.h"
#include "gstclscanner.h"
#include "os/gstclerror.h"

#define MAX_DEPTH 64

/* Room for a text of the largest size, with as much again in its includes. */
#define MAX_EXPANDED_SIZE (2 * GST_CL_MAX_SOURCE_SIZE)

/* A file with no guard may include itself. Beyond this it is left to the
 * driver, which alone knows whether that line is skipped. */
#define MAX_RECURSION 2

#define QUOTED_FOLDER \
  "(?|-I\\s*\"([^\"]*)\"|-I\\s*'([^']*)'|\"-I\\s*([^\"]*)\")"

typedef struct
{
  GstClScan *scan;
  gchar *name; /* for the compiler's messages */
  gchar *path; /* NULL for a text that is no file */
  guint number;
  guint open; /* how many times it is being included */
  gboolean included; /* for certain, where the expansion now is */
} File;

typedef struct
{
  GstClExpansion *result;
  GPtrArray *folders;
  GHashTable *files; /* by their whole path */
  GHashTable *undefined; /* the names that have had an #undef */
  GHashTable *file_macros; /* for a name, a GPtrArray of the files that it was
                              defined as */
  GPtrArray *included; /* those files, and a NULL for each open branch */
  guint depth;
} Expander;

static gboolean append_file (Expander *self, File *file, GError **error);

static File *
file_new (Expander *self, GString *text, const gchar *name, const gchar *path)
{
  File *file = g_new (File, 1);

  *file = (File){ gst_cl_scan_new (text, self->result->names),
    g_strescape (name, NULL), g_strdup (path),
    g_hash_table_size (self->files) };
  g_hash_table_insert (self->files,
      path ? g_canonicalize_filename (path, NULL) : g_strdup (""), file);
  return file;
}

static void
file_free (gpointer data)
{
  File *file = data;

  gst_cl_scan_free (file->scan);
  g_free (file->name);
  g_free (file->path);
  g_free (file);
}

/* Each file is read and scanned once. */
static File *
get_file (Expander *self, const gchar *path, GError **error)
{
  g_autofree gchar *whole = g_canonicalize_filename (path, NULL);
  g_autofree gchar *name = g_filename_display_name (path);
  File *file = g_hash_table_lookup (self->files, whole);

  if (file)
    return file;

  GString *text = gst_cl_read_source (path, error);
  return text ? file_new (self, text, name, path) : NULL;
}

static gchar *
look_in (const gchar *folder, const gchar *wanted)
{
  g_autofree gchar *path = g_path_is_absolute (wanted)
      ? g_strdup (wanted)
      : g_build_filename (folder, wanted, NULL);

  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&path)
                                                    : NULL;
}

/* @wanted starts with its quote or its angle bracket. */
static gchar *
find_file (const Expander *self, const File *from, const gchar *wanted)
{
  g_autofree gchar *beside =
      from->path ? g_path_get_dirname (from->path) : NULL;
  gchar *path = *wanted == '"' && beside ? look_in (beside, wanted + 1) : NULL;

  for (guint i = 0; !path && i < self->folders->len; i++)
    path = look_in (self->folders->pdata[i], wanted + 1);
  return path || !beside ? path : look_in (beside, wanted + 1);
}

static gboolean
check_size (const Expander *self, const File *file, GError **error)
{
  if (self->depth > MAX_DEPTH || self->result->text->len > MAX_EXPANDED_SIZE)
    return GST_CL_REFUSE (error, SIZE,
        "With \"%s\", the kernel's includes are over the limit of %d bytes or "
        "of %d levels",
        file->name, MAX_EXPANDED_SIZE, MAX_DEPTH);
  return TRUE;
}

static void
append_text (Expander *self, const File *file, const GstClMark *mark)
{
  g_string_append_len (self->result->text, file->scan->text->str + mark->start,
      (gssize) (mark->end - mark->start));
}

static gboolean
would_be_empty (const Expander *self, const File *file)
{
  const GstClName *guard = file->scan->guard;

  return file->included &&
      (file->scan->once ||
          (guard && !g_hash_table_contains (self->undefined, guard)));
}

/* Appends what stands for the directive of @mark if it names @wanted. */
static gboolean
append_include (Expander *self, const File *from, const GstClMark *mark,
    const gchar *wanted, GError **error)
{
  g_autofree gchar *path = find_file (self, from, wanted);
  GString *text = self->result->text;

  if (!path) {
    self->result->incomplete = TRUE;
    g_string_append_printf (text, "#line %u \"%s\"\n#include %s%c\n",
        MAX (mark->next_line - 1, 1), from->name, wanted,
        *wanted == '<' ? '>' : '"');
    return TRUE;
  }

  File *file = get_file (self, path, error);
  if (!file)
    return FALSE;
  if (mark->within)
    gst_cl_name_add_user (file->scan->whole, mark->within);
  gst_cl_name_add_user (file->scan->whole, from->scan->whole);
  if (would_be_empty (self, file))
    return TRUE;
  if (file->open < MAX_RECURSION)
    return append_file (self, file, error);

  g_autofree gchar *whole = g_canonicalize_filename (path, NULL);
  g_string_append_printf (text, "#include \"%s\"\n", whole);
  return TRUE;
}

/* What was included in a branch is not included for certain after it. */
static void
follow_branch (Expander *self, GstClMarkKind kind)
{
  GPtrArray *included = self->included;

  while (kind != GST_CL_MARK_IF && included->len > 0) {
    File *last = g_ptr_array_steal_index (included, included->len - 1);

    if (!last)
      break;
    last->included = FALSE;
  }
  if (kind != GST_CL_MARK_ENDIF)
    g_ptr_array_add (included, NULL);
}

/* That branch does not count: where it is skipped, it has been taken before. */
static gboolean
is_guard (const File *file, const GstClMark *mark)
{
  const GArray *marks = file->scan->marks;

  return file->scan->guard &&
      (mark == &g_array_index (marks, GstClMark, 0) ||
          mark == &g_array_index (marks, GstClMark, marks->len - 1));
}

/* Only the compiler knows which definition of a macro holds. So each that names
 * a file also sets a number, by which an #include of the macro chooses. */
static void
follow_macro (Expander *self, const GstClMark *mark)
{
  GPtrArray *files = g_hash_table_lookup (self->file_macros, mark->name);

  if (!files && mark->file)
    g_hash_table_insert (
        self->file_macros, mark->name, files = g_ptr_array_new ());
  if (!files)
    return;

  g_string_append_printf (
      self->result->text, "#undef GST_FILE_%s\n", mark->name->text);
  if (mark->file) {
    g_ptr_array_add (files, mark->file);
    g_string_append_printf (self->result->text, "#define GST_FILE_%s %u\n",
        mark->name->text, files->len);
  }
}

/* Any other definition is left to the driver. */
static gboolean
append_macro_include (
    Expander *self, const File *from, const GstClMark *mark, GError **error)
{
  const GPtrArray *files =
      mark->name ? g_hash_table_lookup (self->file_macros, mark->name) : NULL;
  const guint count = files ? files->len : 0;
  GString *text = self->result->text;

  self->result->incomplete = TRUE;
  for (guint i = 0; i < count; i++) {
    follow_branch (self, i ? GST_CL_MARK_ELSE : GST_CL_MARK_IF);
    g_string_append_printf (text, "\n#%s GST_FILE_%s == %u\n",
        i ? "elif" : "if", mark->name->text, i + 1);
    if (!check_size (self, from, error) ||
        !append_include (self, from, mark, files->pdata[i], error))
      return FALSE;
  }
  if (count)
    g_string_append (text, "\n#else\n");
  append_text (self, from, mark);
  if (count) {
    follow_branch (self, GST_CL_MARK_ENDIF);
    g_string_append (text, "\n#endif\n");
  }
  return TRUE;
}

static void
end_body (Expander *self, const GstClName *function)
{
  const GArray *bodies = self->result->bodies;
  GstClBody *body = &g_array_index (bodies, GstClBody, bodies->len - 1);

  while (body->function != function)
    body--;
  body->end = self->result->text->len;
}

/* Appends what stands for the text of @mark. */
static gboolean
append_mark (
    Expander *self, const File *file, const GstClMark *mark, GError **error)
{
  GString *text = self->result->text;
  const GstClBody body = { mark->name, text->len };

  switch (mark->kind) {
    case GST_CL_MARK_BODY:
      g_array_append_val (self->result->bodies, body);
      return TRUE;
    case GST_CL_MARK_END:
      if (file->scan->balanced)
        end_body (self, mark->name);
      return TRUE;
    case GST_CL_MARK_ONCE:
      g_string_append_printf (text, "#define GST_ONCE_%u\n", file->number);
      return TRUE;
    case GST_CL_MARK_INCLUDE:
      return mark->file ? append_include (self, file, mark, mark->file, error)
                        : append_macro_include (self, file, mark, error);
    case GST_CL_MARK_UNDEF:
      g_hash_table_add (self->undefined, mark->name);
      G_GNUC_FALLTHROUGH;
    case GST_CL_MARK_DEFINE:
      follow_macro (self, mark);
      break;
    default:
      if (!is_guard (file, mark))
        follow_branch (self, mark->kind);
  }
  append_text (self, file, mark);
  return TRUE;
}

/* A compiler that skips an included file also skips the #line after it. So the
 * place is said again wherever skipping may end. */
static gboolean
append_marks (Expander *self, const File *file, GError **error)
{
  const GString *source = file->scan->text;
  GString *text = self->result->text;
  gboolean has_moved = FALSE;
  gsize done = 0;

  for (guint i = 0; i < file->scan->marks->len; i++) {
    const GstClMark *mark = &g_array_index (file->scan->marks, GstClMark, i);
    const gsize length = text->len + mark->end - done;

    g_string_append_len (
        text, source->str + done, (gssize) (mark->start - done));
    if (!check_size (self, file, error) ||
        !append_mark (self, file, mark, error))
      return FALSE;
    done = mark->end;

    const gboolean moves = text->len != length ||
        mark->kind == GST_CL_MARK_INCLUDE || mark->kind == GST_CL_MARK_ONCE;
    has_moved |= moves;
    if (moves || (has_moved && mark->kind >= GST_CL_MARK_ELSE))
      g_string_append_printf (
          text, "\n#line %u \"%s\"\n", mark->next_line, file->name);
  }
  g_string_append_printf (text, "%s\n\n", source->str + done);
  return TRUE;
}

static gboolean
append_file (Expander *self, File *file, GError **error)
{
  GString *text = self->result->text;

  if (!check_size (self, file, error))
    return FALSE;

  if (!file->included)
    g_ptr_array_add (self->included, file);
  file->included = TRUE;
  if (file->scan->once)
    g_string_append_printf (text, "#ifndef GST_ONCE_%u\n", file->number);
  g_string_append_printf (text, "#line 1 \"%s\"\n", file->name);

  file->open++;
  self->depth++;
  const gboolean appended = append_marks (self, file, error);
  self->depth--;
  file->open--;

  if (file->scan->once)
    g_string_append (text, "#endif\n");
  return appended;
}

static GPtrArray *
find_folders (const gchar *options)
{
  g_autoptr (GRegex) folder = g_regex_new (
      "(?:^|(?<=\\s))(?|" QUOTED_FOLDER "|-I\\s*(\\S+))", G_REGEX_RAW, 0, NULL);
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (folder, options ? options : "", 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    g_ptr_array_add (folders, g_match_info_fetch (match, 1));
  return folders;
}

/* Drivers would split a folder in quotes at its spaces. */
static gchar *
remove_quoted_folders (const gchar *options)
{
  g_autoptr (GRegex) quoted =
      g_regex_new ("(?:^|(?<=\\s))" QUOTED_FOLDER, G_REGEX_RAW, 0, NULL);

  return options ? g_regex_replace_literal (quoted, options, -1, 0, "", 0, NULL)
                 : NULL;
}

/* For the files that are left to the driver, if it can take that name. */
static void
add_own_folder (GstClExpansion *self, const gchar *path)
{
  g_autofree gchar *whole = g_canonicalize_filename (path, NULL);
  g_autofree gchar *folder = g_path_get_dirname (whole);
  g_autofree gchar *options = self->options;

  self->options = strpbrk (folder, " \t\n\"'\\")
      ? g_steal_pointer (&options)
      : g_strdup_printf ("%s -I %s", options ? options : "", folder);
}

gboolean
gst_cl_expansion_init (GstClExpansion *self, GString *text, const gchar *name,
    const gchar *path, const gchar *options, GError **error)
{
  g_autoptr (GPtrArray) folders = find_folders (options);
  g_autoptr (GHashTable) files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, file_free);
  g_autoptr (GHashTable) undefined = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) included = g_ptr_array_new ();
  g_autoptr (GHashTable) file_macros = g_hash_table_new_full (
      NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  Expander expander = { self, folders, files, undefined, file_macros,
    included };

  *self = (GstClExpansion){ g_string_new (NULL), gst_cl_names_new (),
    g_array_new (FALSE, FALSE, sizeof (GstClBody)),
    remove_quoted_folders (options),
    options && (strstr (options, "-include") || strstr (options, "-imacros")) };
  if (!append_file (&expander, file_new (&expander, text, name, path), error))
    return FALSE;
  gst_cl_names_resolve (self->names);
  if (self->incomplete && path)
    add_own_folder (self, path);
  return TRUE;
}

void
gst_cl_expansion_clear (GstClExpansion *self)
{
  if (self->text)
    g_string_free (g_steal_pointer (&self->text), TRUE);
  g_clear_pointer (&self->names, gst_cl_names_free);
  g_clear_pointer (&self->bodies, g_array_unref);
  g_clear_pointer (&self->options, g_free);
}
