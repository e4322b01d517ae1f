/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclincludes.h"

#include <string.h>

#include "gstclfiles.h"
#include "gstclscanner.h"
#include "os/gstclerror.h"

#define MAX_DEPTH 64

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

/* What was included in a branch is not included for certain after it. A guard's
 * branch does not count: where that is skipped, it has been taken before. */
static void
follow_branch (Expander *self, const File *file, const GstClMark *mark)
{
  const GArray *marks = file->scan->marks;
  GPtrArray *included = self->included;

  if (file->scan->guard &&
      (mark == &g_array_index (marks, GstClMark, 0) ||
          mark == &g_array_index (marks, GstClMark, marks->len - 1)))
    return;

  while (mark->kind != GST_CL_MARK_IF && included->len > 0) {
    File *last = g_ptr_array_steal_index (included, included->len - 1);

    if (!last)
      break;
    last->included = FALSE;
  }
  if (mark->kind != GST_CL_MARK_ENDIF)
    g_ptr_array_add (included, NULL);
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
    case GST_CL_MARK_ONCE:
      g_string_append_printf (text, "#define GST_ONCE_%u\n", file->number);
      return TRUE;
    case GST_CL_MARK_INCLUDE:
      if (mark->file)
        return append_include (self, file, mark, mark->file, error);
      self->result->incomplete = TRUE;
      break;
    case GST_CL_MARK_UNDEF:
      g_hash_table_add (self->undefined, mark->name);
      break;
    case GST_CL_MARK_DEFINE:
      break;
    default:
      follow_branch (self, file, mark);
  }
  g_string_append_len (text, file->scan->text->str + mark->start,
      (gssize) (mark->end - mark->start));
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
    if (!append_mark (self, file, mark, error))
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

  if (self->depth > MAX_DEPTH || text->len > GST_CL_MAX_SOURCE_SIZE)
    return GST_CL_REFUSE (error, SIZE,
        "With \"%s\", the kernel's includes are over the limit of %d bytes or "
        "of %d levels",
        file->name, GST_CL_MAX_SOURCE_SIZE, MAX_DEPTH);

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

gboolean
gst_cl_expansion_init (GstClExpansion *self, GString *text, const gchar *name,
    const gchar *path, const gchar *options, GError **error)
{
  g_autoptr (GPtrArray) folders = find_folders (options);
  g_autoptr (GHashTable) files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, file_free);
  g_autoptr (GHashTable) undefined = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) included = g_ptr_array_new ();
  Expander expander = { self, folders, files, undefined, included };

  *self = (GstClExpansion){ g_string_new (NULL), gst_cl_names_new (),
    g_array_new (FALSE, FALSE, sizeof (GstClBody)),
    remove_quoted_folders (options),
    options && (strstr (options, "-include") || strstr (options, "-imacros")) };
  if (!append_file (&expander, file_new (&expander, text, name, path), error))
    return FALSE;
  gst_cl_names_resolve (self->names);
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
