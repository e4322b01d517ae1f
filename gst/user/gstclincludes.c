/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclincludes.h"

#include <string.h>

#include "gstclfiles.h"
#include "model/gstclscan.h"

#define MAX_DEPTH 64
#define QUOTED_FOLDER \
  "(?|-I\\s*\"([^\"]*)\"|-I\\s*'([^']*)'|\"-I\\s*([^\"]*)\")"

typedef struct
{
  GString *result;
  GPtrArray *folders;
  GPtrArray *open; /* the files that are being included */
  GRegex *directive;
  GHashTable *guarded; /* files that are in for sure, and would be empty a
                          second time */
  gint conditions; /* that are open, the guards aside */
} Expansion;

static gboolean append_text (Expansion *self, const gchar *text,
    const gchar *name, const gchar *path, GError **error);

static void
append_place (GString *result, guint line, const gchar *name)
{
  g_autofree gchar *escaped = g_strescape (name, NULL);

  g_string_append_printf (result, "#line %u \"%s\"\n", line, escaped);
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

/* @directive is the line as it was written. */
static gchar *
find_file (const Expansion *self, const gchar *directive, gsize start,
    const gchar *from)
{
  const gboolean quoted = directive[start] == '"';
  g_autofree gchar *wanted = g_strndup (directive + start + 1,
      strcspn (directive + start + 1, quoted ? "\"" : ">"));
  g_autofree gchar *beside = from ? g_path_get_dirname (from) : NULL;
  gchar *path = quoted && beside ? look_in (beside, wanted) : NULL;

  for (guint i = 0; !path && i < self->folders->len; i++)
    path = look_in (self->folders->pdata[i], wanted);
  return path || !beside ? path : look_in (beside, wanted);
}

/* A file that includes itself has a guard, which would leave it empty. */
static gboolean
append_file (Expansion *self, const gchar *path, GError **error)
{
  g_autofree gchar *whole = g_canonicalize_filename (path, NULL);
  g_autofree gchar *name = g_filename_display_name (path);

  if (g_hash_table_contains (self->guarded, whole) ||
      g_ptr_array_find_with_equal_func (self->open, whole, g_str_equal, NULL))
    return TRUE;
  if (self->open->len == MAX_DEPTH ||
      self->result->len > GST_CL_MAX_SOURCE_SIZE)
    return GST_CL_REFUSE (error, SIZE,
        "With \"%s\", the kernel's includes are over the limit of %d bytes or "
        "of %d levels",
        name, GST_CL_MAX_SOURCE_SIZE, MAX_DEPTH);

  g_autoptr (GString) text = gst_cl_read_source (path, error);
  if (!text)
    return FALSE;

  g_autofree gchar *code = gst_cl_scan_blank (text->str);
  g_autofree gchar *key =
      g_compute_checksum_for_string (G_CHECKSUM_MD5, whole, -1);
  const gboolean once = g_regex_match_simple (
      "^\\s*#\\s*pragma\\s+once\\b", code, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
  if (once)
    g_string_append_printf (
        self->result, "#ifndef GST_ONCE_%s\n#define GST_ONCE_%s\n", key, key);

  const gboolean has_guard =
      g_regex_match_simple ("\\A\\s*#\\s*ifndef\\s+(\\w+)\\s*#\\s*define\\s+"
                            "\\1\\b.*#\\s*endif\\s*\\z",
          code, G_REGEX_DOTALL | G_REGEX_RAW, 0);
  if ((once || has_guard) && self->conditions == 0)
    g_hash_table_add (self->guarded, g_strdup (whole));

  g_ptr_array_add (self->open, whole);
  self->conditions -= has_guard;
  const gboolean ok = append_text (self, text->str, name, path, error);
  self->conditions += has_guard;
  g_ptr_array_remove (self->open, whole);
  g_string_append (self->result, once ? "#endif\n" : "");
  return ok;
}

/* A compiler that skips an included file also skips the #line after it. So the
 * place is said again wherever skipping may end. */
static gboolean
append_text (Expansion *self, const gchar *text, const gchar *name,
    const gchar *path, GError **error)
{
  g_autofree gchar *blank = gst_cl_scan_blank (text);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_auto (GStrv) code = g_strsplit (blank, "\n", -1);
  gboolean has_included = FALSE;

  append_place (self->result, 1, name);
  for (guint i = 0; lines[i]; i++) {
    g_autoptr (GMatchInfo) match = NULL;
    const gboolean is_directive = strchr (code[i], '#') &&
        g_regex_match (self->directive, code[i], 0, &match);
    gint start = -1, once = -1, begins = -1, ends = -1;

    if (is_directive) {
      g_match_info_fetch_pos (match, 1, &start, NULL);
      g_match_info_fetch_pos (match, 2, &once, NULL);
      g_match_info_fetch_pos (match, 3, &begins, NULL);
      g_match_info_fetch_pos (match, 4, &ends, NULL);
      self->conditions += (begins >= 0) - (ends >= 0);
    }
    g_autofree gchar *file =
        start >= 0 ? find_file (self, lines[i], start, path) : NULL;
    /* A comment may begin on such a line, and go on. */
    const gchar *comment = g_strrstr (lines[i], "/*"),
                *rest = strstr (lines[i], "//");
    const gboolean opens =
        comment && !strstr (comment + 2, "*/") && (!rest || rest > comment);

    if (file && !append_file (self, file, error))
      return FALSE;
    has_included |= file != NULL;
    if (file || once >= 0) {
      append_place (self->result, i + 1, name);
      g_string_append (self->result, opens ? "/*\n" : "\n");
      continue;
    }
    g_string_append_printf (self->result, "%s\n", lines[i]);
    if (is_directive && has_included && !opens &&
        !g_str_has_suffix (lines[i], "\\"))
      append_place (self->result, i + 2, name);
  }
  return TRUE;
}

gboolean
gst_cl_includes_expand (GString *result, const gchar *text, const gchar *name,
    const gchar *path, const gchar *options, GError **error)
{
  g_autoptr (GRegex) folder = g_regex_new (
      "(?:^|(?<=\\s))(?|" QUOTED_FOLDER "|-I\\s*(\\S+))", G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) directive =
      g_regex_new ("^\\s*#\\s*(?:include\\s*([\"<])|pragma\\s+(once)\\b|(if)|("
                   "endif)|else|elif)",
          G_REGEX_RAW, 0, NULL);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  g_autoptr (GHashTable) guarded =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (folder, options ? options : "", 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    g_ptr_array_add (folders, g_match_info_fetch (match, 1));
  return append_text (&(Expansion){ result, folders, open, directive, guarded },
      text, name, path, error);
}

gchar *
gst_cl_includes_clean_options (const gchar *options)
{
  g_autoptr (GRegex) quoted =
      g_regex_new ("(?:^|(?<=\\s))" QUOTED_FOLDER, G_REGEX_RAW, 0, NULL);

  return options ? g_regex_replace_literal (quoted, options, -1, 0, "", 0, NULL)
                 : NULL;
}
