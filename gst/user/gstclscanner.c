/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclscanner.h"

#include <string.h>

/* A word, a quoted text, or one other character. */
typedef struct
{
  const gchar *start;
  gsize length;
} Token;

typedef struct
{
  GstClScan *scan;
  GstClNames *names;
  gchar *at;
  guint line;

  /* The declaration that is being read. */
  GstClName *declaration; /* nameless; NULL between two */
  GstClName *function; /* that it defines, if it does */
  gboolean is_kernel;
  gint depth; /* in braces and brackets */
  gint branch; /* the conditions around its body, or -1 to mark no end */
  gboolean operand_next; /* a caret here is a block's, and no operator */

  GPtrArray *brackets; /* for each open one, the name that it belongs to */
  GstClName *callee; /* whose brackets have just been closed, or NULL */

  /* Whether one condition holds all of the file. */
  gint conditions; /* that are open */
  guint outermost; /* tokens and branches outside any other condition */
} Scanner;

static gboolean
is (Token token, const gchar *text)
{
  return strlen (text) == token.length &&
      strncmp (token.start, text, token.length) == 0;
}

static gboolean
is_name (Token token)
{
  return g_ascii_isalpha (*token.start) || *token.start == '_';
}

static gboolean
ends_line (Token token)
{
  return *token.start == '\n' || *token.start == '\0';
}

static void
advance (Scanner *self, gsize count)
{
  for (; count > 0; count--)
    self->line += *self->at++ == '\n';
}

/* The bytes from @start up to @stop or the end of the line. A backslash hides
 * the line feed after it, and in quotes any character. */
static gsize
measure_to (const gchar *start, gchar stop)
{
  const gchar *at = start + 1;

  while (*at && *at != '\n' && *at != stop)
    at += *at == '\\' && (stop == '\n' ? at[1] == '\n' : at[1] != '\0') ? 2 : 1;
  return at - start;
}

/* The bytes of the space or the comment at @at, or 0. */
static gsize
measure_space (gchar *at)
{
  if (at[0] == '\xc2' && at[1] == '\xa0')
    at[0] = at[1] = ' ';
  if (at[0] == '\\' && at[1] == '\n')
    return 2;
  if (at[0] == '/' && at[1] == '/')
    return measure_to (at, '\n');
  if (at[0] != '/' || at[1] != '*')
    return *at != '\n' && (g_ascii_isspace (*at) || *at == '\v');

  const gchar *end = at + 2;
  while (*end && (end[0] != '*' || end[1] != '/'))
    end++;
  return end - at + (*end ? 2 : 0);
}

static void
skip_space (Scanner *self)
{
  gsize length;

  while ((length = measure_space (self->at)) > 0)
    advance (self, length);
}

/* It stays at the end of a line. */
static Token
read_token (Scanner *self)
{
  skip_space (self);
  Token token = { self->at };

  if (*self->at == '"' || *self->at == '\'') {
    token.length = measure_to (self->at, *self->at);
    token.length += self->at[token.length] == *self->at;
  } else if (!ends_line (token)) {
    while (g_ascii_isalnum (self->at[token.length]) ||
        self->at[token.length] == '_')
      token.length++;
    token.length = MAX (token.length, 1);
  }
  advance (self, token.length);
  return token;
}

/* NULL if @token is no name. */
static GstClName *
note_name (Scanner *self, Token token, GstClName *user)
{
  if (!is_name (token))
    return NULL;

  GstClName *name = gst_cl_names_add (self->names, token.start, token.length);
  gst_cl_name_add_user (name, user);
  return name;
}

/* A file's name as #include takes it, or NULL. */
static gchar *
read_file_name (Scanner *self)
{
  skip_space (self);
  if (*self->at != '"' && *self->at != '<')
    return NULL;

  const gchar *start = self->at, *closing = *start == '<' ? ">\n" : "\"\n";
  const gsize length = 1 + strcspn (start + 1, closing);
  if (start[length] != *closing)
    return NULL;
  advance (self, length + 1);
  return g_strndup (start, length);
}

/* The X of "!defined X" or "!defined (X)", if that is all of the line. */
static GstClName *
read_negation (Scanner *self)
{
  if (!is (read_token (self), "!") || !is (read_token (self), "defined"))
    return NULL;

  Token token = read_token (self);
  const gboolean bracket = is (token, "(");
  GstClName *name =
      note_name (self, bracket ? read_token (self) : token, self->scan->whole);
  if (bracket && !is (read_token (self), ")"))
    return NULL;
  return ends_line (read_token (self)) ? name : NULL;
}

static void
read_definition (Scanner *self, GstClMark *mark)
{
  gchar *const body = self->at;
  const guint line = self->line;
  g_autofree gchar *file = read_file_name (self);

  if (file && ends_line (read_token (self))) {
    mark->file = g_steal_pointer (&file);
  } else {
    self->at = body;
    self->line = line;
  }

  mark->name->defined = TRUE;
  for (Token token; !ends_line (token = read_token (self));)
    note_name (self, token, mark->name);
}

/* FALSE for a directive that needs no mark. */
static gboolean
read_directive (Scanner *self, GstClMark *mark)
{
  const Token word = read_token (self);
  GstClName *whole = self->scan->whole;

  if (is (word, "include")) {
    mark->kind = GST_CL_MARK_INCLUDE;
    mark->within = self->declaration;
    if (!(mark->file = read_file_name (self)))
      mark->name = note_name (self, read_token (self), whole);
  } else if (is (word, "define") || is (word, "undef")) {
    mark->kind = is (word, "define") ? GST_CL_MARK_DEFINE : GST_CL_MARK_UNDEF;
    if (!(mark->name = note_name (self, read_token (self), whole)))
      return FALSE;
    if (mark->kind == GST_CL_MARK_DEFINE)
      read_definition (self, mark);
  } else if (is (word, "if") || is (word, "ifdef") || is (word, "ifndef")) {
    mark->kind = GST_CL_MARK_IF;
    if (is (word, "ifndef"))
      mark->name = note_name (self, read_token (self), whole);
    else if (is (word, "if"))
      mark->name = read_negation (self);
  } else if (is (word, "else") || strncmp (word.start, "elif", 4) == 0) {
    mark->kind = GST_CL_MARK_ELSE;
  } else if (is (word, "endif")) {
    mark->kind = GST_CL_MARK_ENDIF;
  } else if (is (word, "pragma") && is (read_token (self), "once")) {
    mark->kind = GST_CL_MARK_ONCE;
    self->scan->once = TRUE;
  } else {
    return FALSE;
  }
  return TRUE;
}

static void
scan_directive (Scanner *self, Token hash)
{
  const gchar *text = self->scan->text->str;
  GstClMark mark = { .start = hash.start - text };
  const gboolean marked = read_directive (self, &mark);

  while (!ends_line (read_token (self)))
    continue;
  advance (self, *self->at == '\n');

  self->outermost += self->conditions <= (mark.kind == GST_CL_MARK_ELSE);
  if (!marked)
    return;
  if (mark.kind >= GST_CL_MARK_ELSE && self->conditions == self->branch)
    self->branch = -1;
  self->conditions +=
      (mark.kind == GST_CL_MARK_IF) - (mark.kind == GST_CL_MARK_ENDIF);
  mark.end = self->at - text;
  mark.next_line = self->line;
  g_array_append_val (self->scan->marks, mark);
}

static void
mark_brace (Scanner *self, GstClMarkKind kind, GstClName *function)
{
  const gsize inside =
      self->at - self->scan->text->str - (kind == GST_CL_MARK_END);
  const GstClMark mark = { kind, inside, inside, self->line, function };

  g_array_append_val (self->scan->marks, mark);
}

static void
end_declaration (Scanner *self, gboolean has_body)
{
  if (has_body && self->function) {
    if (self->conditions == self->branch)
      mark_brace (self, GST_CL_MARK_END, self->function);
    gst_cl_name_add_user (self->declaration, self->function);
    self->function->defined = TRUE;
    self->function->is_kernel |= self->is_kernel;
  }
  self->declaration = self->function = NULL;
  self->is_kernel = FALSE;
}

/* A body follows a name and its brackets, with attributes between them at most.
 * @before is the name just before @token, or NULL. */
static void
follow_brackets (Scanner *self, Token token, GstClName *before)
{
  GstClName *callee = g_steal_pointer (&self->callee);
  const gboolean attribute =
      before && g_str_has_prefix (before->text, "__attribute");

  if (is (token, "__attribute__") || is (token, "__attribute")) {
    self->callee = callee;
  } else if (is (token, "(")) {
    g_ptr_array_add (self->brackets, attribute ? callee : before);
  } else if (is (token, ")") && self->brackets->len > 0) {
    self->callee =
        g_ptr_array_steal_index (self->brackets, self->brackets->len - 1);
  } else if (is (token, "{") && callee) {
    mark_brace (self, GST_CL_MARK_BODY, callee);
    if (self->depth == 0) {
      self->function = callee;
      self->branch = self->conditions;
    }
  }
}

/* Returns the name that @token is, or NULL. */
static GstClName *
scan_code (Scanner *self, Token token, GstClName *before)
{
  if (!self->declaration) {
    self->declaration = gst_cl_names_add_nameless (self->names);
    gst_cl_name_add_user (self->declaration, self->scan->whole);
  }
  self->outermost += self->conditions == 0;
  self->is_kernel |= is (token, "kernel") || is (token, "__kernel");

  /* A block's returns do not lead to the function's end. */
  if (self->operand_next && is (token, "^"))
    self->branch = -1;
  self->operand_next = is (token, "=") || is (token, "(") || is (token, ",");

  GstClName *name = note_name (self, token, self->declaration);
  follow_brackets (self, token, before);
  self->depth += (is (token, "(") || is (token, "{")) -
      (is (token, ")") || is (token, "}"));
  if (self->depth == 0 && (is (token, "}") || is (token, ";")))
    end_declaration (self, is (token, "}"));
  return name;
}

static const GstClName *
find_guard (const Scanner *self)
{
  const GstClMark *marks = (const GstClMark *) self->scan->marks->data;

  if (self->outermost != 1 || self->scan->marks->len < 2 ||
      marks[0].kind != GST_CL_MARK_IF || marks[1].kind != GST_CL_MARK_DEFINE)
    return NULL;
  return marks[0].name == marks[1].name ? marks[0].name : NULL;
}

static void
mark_clear (gpointer mark)
{
  g_free (((GstClMark *) mark)->file);
}

GstClScan *
gst_cl_scan_new (GString *text, GstClNames *names)
{
  g_autoptr (GPtrArray) brackets = g_ptr_array_new ();
  GstClScan *scan = g_new0 (GstClScan, 1);
  Scanner self = { scan, names, text->str, .line = 1, .brackets = brackets };
  gboolean starts_line = TRUE;
  GstClName *before = NULL;

  scan->text = text;
  scan->marks = g_array_new (FALSE, FALSE, sizeof (GstClMark));
  scan->whole = gst_cl_names_add_nameless (names);
  g_array_set_clear_func (scan->marks, mark_clear);

  for (Token token; *(token = read_token (&self)).start;) {
    if (ends_line (token)) {
      advance (&self, 1);
      starts_line = TRUE;
    } else if (starts_line && is (token, "#")) {
      scan_directive (&self, token);
    } else {
      before = scan_code (&self, token, before);
      starts_line = FALSE;
    }
  }
  scan->guard = find_guard (&self);
  scan->balanced = self.depth == 0;
  return scan;
}

void
gst_cl_scan_free (GstClScan *self)
{
  g_string_free (self->text, TRUE);
  g_array_unref (self->marks);
  g_free (self);
}
