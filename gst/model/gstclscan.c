/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclscan.h"

#include <string.h>

/* The end of the comment or the quoted text that starts at @start. */
static gchar *
find_end (gchar *start)
{
  if (start[1] == '*' && *start == '/') {
    gchar *end = strstr (start + 2, "*/");

    return end ? end + 2 : strchr (start, '\0');
  }

  gchar *end = start + 1;
  while (*end && *end != '\n' && (*start == '/' || *end != *start))
    end += *end == '\\' && end[1] ? 2 : 1;
  return end;
}

gchar *
gst_cl_scan_blank (const gchar *text)
{
  gchar *copy = g_strdup (text);

  for (gchar *at = copy; *at;) {
    const gboolean quoted = *at == '"' || *at == '\'';

    if (!quoted && !(*at == '/' && (at[1] == '*' || at[1] == '/'))) {
      at++;
      continue;
    }

    const gchar *end = find_end (at);
    for (at += quoted; at < end; at++)
      if (*at != '\n' && (*at != '\\' || at[1] != '\n'))
        *at = ' ';
    at += quoted && *at;
  }
  return copy;
}

static gsize
get_name_length (const gchar *at)
{
  return strspn (at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

static const gchar *
skip_space (const gchar *at)
{
  return at + strspn (at, " \t\n\\\f\v");
}

/* A name may have several, as on the two sides of an #else. */
static void
add_definition (GHashTable *definitions, const gchar *name, const gchar *start,
    const gchar *end)
{
  gchar *key = g_strndup (name, get_name_length (name));
  g_autofree gchar *text = g_strndup (start, end - start);

  g_hash_table_insert (definitions, key,
      g_strconcat (text, " ", g_hash_table_lookup (definitions, key), NULL));
}

/* Notes the macros, and blanks all directives. */
static void
take_directives (gchar *code, GHashTable *definitions)
{
  for (gchar *at = code; (at = strchr (at, '#'));) {
    const gchar *word = skip_space (at + 1);
    gchar *end = at;

    while (*end && (*end != '\n' || end[-1] == '\\'))
      end++;
    if (g_str_has_prefix (word, "define") && word < end)
      add_definition (
          definitions, skip_space (word + strlen ("define")), word, end);
    memset (at, ' ', end - at);
    at = end;
  }
}

/* A function's name is the last before its body that has a bracket after it. */
static void
take_functions (const gchar *code, GHashTable *definitions)
{
  const gchar *start = code, *name = NULL;
  gint depth = 0;

  for (const gchar *at = code; *at; at += MAX (get_name_length (at), 1)) {
    if (depth == 0 && get_name_length (at) &&
        *skip_space (at + get_name_length (at)) == '(' &&
        !g_str_has_prefix (at, "__attribute"))
      name = at;
    depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    if (depth == 0 && (*at == '}' || *at == ';')) {
      if (name && *at == '}')
        add_definition (definitions, name, start, at);
      start = at;
      name = NULL;
    }
  }
}

/* Those that are new to @reached go into @pending too. */
static void
add_names (const gchar *code, GHashTable *reached, GPtrArray *pending)
{
  for (const gchar *at = code; at && *at; at += MAX (get_name_length (at), 1)) {
    g_autofree gchar *name =
        get_name_length (at) ? g_strndup (at, get_name_length (at)) : NULL;

    if (name && !g_hash_table_contains (reached, name)) {
      g_ptr_array_add (pending, name);
      g_hash_table_add (reached, g_steal_pointer (&name));
    }
  }
}

GHashTable *
gst_cl_scan_reach (const gchar *text, const gchar *name)
{
  g_autoptr (GHashTable) definitions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GHashTable *reached =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  g_autofree gchar *all = gst_cl_scan_blank (text);
  g_autofree gchar *code = g_strdup (all);

  take_directives (code, definitions);
  take_functions (code, definitions);
  add_names (name && g_hash_table_contains (definitions, name) ? name : all,
      reached, pending);
  for (guint i = 0; i < pending->len; i++)
    add_names (
        g_hash_table_lookup (definitions, pending->pdata[i]), reached, pending);
  return reached;
}

void
gst_cl_scan_insert (GString *text, const gchar *name, const gchar *statement)
{
  g_autofree gchar *code = gst_cl_scan_blank (text->str);
  g_autofree gchar *escaped = g_regex_escape_string (name, -1);
  g_autofree gchar *pattern = g_strdup_printf (
      "\\b%s\\s*(\\((?:[^()]++|(?1))*\\))(?:\\s*__attribute__\\s*(?1))*\\s*\\{",
      escaped);
  g_autoptr (GRegex) definition = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  const gsize length = text->len;
  gint end;

  for (g_regex_match (definition, code, 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL)) {
    g_match_info_fetch_pos (match, 0, NULL, &end);
    g_string_insert (text, (gssize) (end + text->len - length), statement);
  }
}
