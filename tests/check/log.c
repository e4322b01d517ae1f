/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

#define SOURCE_KEY g_quark_from_static_string ("source")

/* Keeps no source, so that the record holds no element. */
static GstBusSyncReply
record (GstBus *bus, GstMessage *message, gpointer data)
{
  Log *log = data;
  const GstStructure *structure = gst_message_get_structure (message);

  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_STREAM_STATUS) {
    GstMessage *copy = gst_message_new_custom (GST_MESSAGE_TYPE (message), NULL,
        structure ? gst_structure_copy (structure) : NULL);

    gst_mini_object_set_qdata (GST_MINI_OBJECT (copy), SOURCE_KEY,
        g_strdup (GST_MESSAGE_SRC_NAME (message)), g_free);
    g_mutex_lock (&log->lock);
    g_ptr_array_add (log->messages, copy);
    g_mutex_unlock (&log->lock);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

Log *
log_new (GstElement *element)
{
  g_autoptr (GstBus) bus = GST_IS_PIPELINE (element)
      ? gst_element_get_bus (element)
      : gst_bus_new ();
  Log *log = g_new0 (Log, 1);

  log->messages =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_message_unref);
  gst_bus_set_sync_handler (bus, record, log, NULL);
  if (!GST_IS_PIPELINE (element))
    gst_element_set_bus (element, bus);
  return log;
}

void
log_free (Log *log)
{
  g_ptr_array_unref (log->messages);
  g_free (log);
}

static gchar *
text_of (GstMessage *message)
{
  const GstStructure *structure = gst_message_get_structure (message);
  const GValue *error =
      structure ? gst_structure_get_value (structure, "gerror") : NULL;

  if (error)
    return g_strdup (((GError *) g_value_get_boxed (error))->message);
  if (!structure)
    return g_strdup ("");
  return gst_structure_has_name (structure, "opencl-results")
      ? g_strdup ("opencl-results")
      : gst_structure_to_string (structure);
}

/* Counts the messages that hold all @parts; @found is the @nth of them. */
static guint
search (Log *log, GstMessageType type, const gchar *const *parts, guint nth,
    GstMessage **found)
{
  guint count = 0;

  g_mutex_lock (&log->lock);
  for (guint i = 0; i < log->messages->len; i++) {
    GstMessage *message = log->messages->pdata[i];
    gboolean matches = (GST_MESSAGE_TYPE (message) & type) != 0;
    g_autofree gchar *text = matches ? text_of (message) : NULL;

    for (const gchar *const *part = parts; matches && *part; part++)
      matches = strstr (text, *part) != NULL;
    if (matches && count++ == nth && found)
      *found = message;
  }
  g_mutex_unlock (&log->lock);
  return count;
}

guint
log_count (Log *log, GstMessageType type, const gchar *part)
{
  return search (log, type, (const gchar *[]){ part, NULL }, 0, NULL);
}

GstMessage *
log_get (Log *log, GstMessageType type, const gchar *part, guint nth)
{
  GstMessage *found = NULL;

  search (log, type, (const gchar *[]){ part, NULL }, nth, &found);
  return found;
}

void
log_expect (Log *log, GstMessageType type, ...)
{
  const gint64 deadline = g_get_monotonic_time () + PATIENCE;
  const gchar *parts[16];
  guint count = 0;
  va_list args;

  va_start (args, type);
  while ((parts[count] = va_arg (args, const gchar *)))
    count++;
  va_end (args);

  while (TRUE) {
    GstMessage *error = log_get (log, GST_MESSAGE_ERROR, "", 0),
               *warning = log_get (log, GST_MESSAGE_WARNING, "", 0);

    if (search (log, type, parts, 0, NULL) > 0)
      return;
    fail_if (error, "instead came the error: %s", text_of (error));
    fail_if (g_get_monotonic_time () > deadline,
        "no message holds \"%s\"; the first warning is: %s",
        count ? parts[0] : "", warning ? text_of (warning) : "none");
    g_usleep (2000);
  }
}

const gchar *
log_get_source (Log *log, GstMessageType type, const gchar *part)
{
  log_expect (log, type, part, NULL);
  return gst_mini_object_get_qdata (
      GST_MINI_OBJECT (log_get (log, type, part, 0)), SOURCE_KEY);
}
