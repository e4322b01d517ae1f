/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltrace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>

#define ENDING "\n]}\n"

struct _GstClTrace
{
  gchar *path;
  FILE *file;
  gint failure; /* the first errno */
  GString *text; /* not yet written */
  gboolean empty;
  guint64 named; /* devices */
  GstClockTime origin;
};

static void
append_json_string (GString *json, const gchar *text)
{
  g_autofree gchar *valid = g_utf8_make_valid (text, -1);

  g_string_append_c (json, '"');
  for (const gchar *c = valid; *c; c++) {
    if (*c == '"' || *c == '\\' || g_ascii_iscntrl (*c))
      g_string_append_printf (json, "\\u%04x", *c);
    else
      g_string_append_c (json, *c);
  }
  g_string_append_c (json, '"');
}

/* From integers, so that no locale puts a comma in. */
static void
append_microseconds (GString *json, const gchar *key, GstClockTime time)
{
  g_string_append_printf (json, ",\"%s\":%" G_GUINT64_FORMAT ".%03u", key,
      time / GST_USECOND, (guint) (time % GST_USECOND));
}

static void
check (GstClTrace *self, gboolean ok)
{
  if (!ok && !self->failure)
    self->failure = errno ? errno : EIO;
}

/* A pipe whose reader has left raises SIGPIPE, which would end the process. */
static void
shield (sigset_t *before)
{
  sigset_t broken_pipe;

  sigemptyset (&broken_pipe);
  sigaddset (&broken_pipe, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &broken_pipe, before);
}

static void
unshield (const GstClTrace *self, const sigset_t *before)
{
  sigset_t broken_pipe;

  sigemptyset (&broken_pipe);
  sigaddset (&broken_pipe, SIGPIPE);
  if (self->failure == EPIPE)
    sigtimedwait (&broken_pipe, NULL, &(struct timespec){ 0 });
  pthread_sigmask (SIG_SETMASK, before, NULL);
}

static void
write_text (GstClTrace *self)
{
  sigset_t signals;

  shield (&signals);
  check (self, fputs (self->text->str, self->file) >= 0);
  unshield (self, &signals);
  g_string_truncate (self->text, 0);
}

static void
set_error (GError **error, const gchar *path, gint number)
{
  g_autofree gchar *name = g_filename_display_name (path);

  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (number),
      "Cannot write the trace-file \"%s\": %s", name, g_strerror (number));
}

GstClTrace *
gst_cl_trace_open (const gchar *path, const gchar *element, GError **error)
{
  FILE *file = g_fopen (path, "we");

  if (!file) {
    set_error (error, path, errno);
    return NULL;
  }

  GstClTrace *self = g_new0 (GstClTrace, 1);
  self->path = g_strdup (path);
  self->file = file;
  self->empty = TRUE;
  self->origin = gst_cl_now ();
  self->text = g_string_new ("{\"otherData\":{\"element\":");
  append_json_string (self->text, element);
  g_string_append (self->text, "},\"traceEvents\":[");
  write_text (self);
  return self;
}

static void
begin_event (GstClTrace *self, const gchar *name, gchar phase, guint device)
{
  g_string_append_printf (self->text,
      "%s\n{\"name\":\"%s\",\"ph\":\"%c\",\"pid\":%u", self->empty ? "" : ",",
      name, phase, device);
  self->empty = FALSE;
}

void
gst_cl_trace_add (GstClTrace *self, const GstClNotice *notice)
{
  const guint device = notice->device->index;

  if (!(self->named & GST_CL_DEVICE_BIT (device))) {
    self->named |= GST_CL_DEVICE_BIT (device);
    begin_event (self, "process_name", 'M', device);
    g_string_append (self->text, ",\"args\":{\"name\":");
    append_json_string (self->text, notice->device->name);
    g_string_append (self->text, "}}");
  }

  for (guint i = 0; i < notice->spans->len; i++) {
    const GstClSpan *span = &g_array_index (notice->spans, GstClSpan, i);

    begin_event (self, gst_cl_stage_name (span->stage), 'X', device);
    append_microseconds (
        self->text, "ts", MAX (span->start, self->origin) - self->origin);
    append_microseconds (self->text, "dur", span->end - span->start);
    g_string_append_printf (self->text,
        ",\"tid\":%u,\"args\":{\"frame\":%" G_GUINT64_FORMAT ",\"used\":%s}}",
        notice->slot + 1, notice->frame, notice->used ? "true" : "false");
  }
  write_text (self);
}

gboolean
gst_cl_trace_has_failed (const GstClTrace *self)
{
  return self->failure != 0;
}

gboolean
gst_cl_trace_sync (GstClTrace *self, GError **error)
{
  /* The next event overwrites the ending. A pipe gets it at the close only. */
  off_t end = ftello (self->file);
  sigset_t signals;

  shield (&signals);
  if (end >= 0)
    check (self,
        fputs (ENDING, self->file) >= 0 &&
            fseeko (self->file, end, SEEK_SET) == 0);
  check (self, fflush (self->file) == 0);
  unshield (self, &signals);

  if (self->failure)
    set_error (error, self->path, self->failure);
  return !self->failure;
}

void
gst_cl_trace_close (GstClTrace *self)
{
  sigset_t signals;

  /* What can go wrong here was reported by the sync before. */
  shield (&signals);
  check (self, fputs (ENDING, self->file) >= 0);
  check (self, fclose (self->file) == 0);
  unshield (self, &signals);
  g_string_free (self->text, TRUE);
  g_free (self->path);
  g_free (self);
}
