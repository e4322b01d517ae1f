/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "player.h"

#include <gst/base/gstaggregator.h>

#include "rig.h"
#include "taps.h"
#include "os/gstclsystem.h"

#define NUMBER(buffer) ((guint) (GST_BUFFER_PTS (buffer) / FRAME_TIME))
#define DROPPED_EVERY 5

typedef struct _Player Player;

/* Where frames enter one of our elements, or the sink. */
typedef struct
{
  Player *player;
  GstElement *element;
  const Step *step; /* if the element is that step's own */
  const guint64 *before; /* the trails of the station before, or NULL */
  guint64 trails[SCENARIO_FRAMES];
  gboolean remembers; /* its kernel takes the frame before */
  gboolean has_state; /* or all of them */
  guint64 last_trail;
  guint last_number;
  gboolean changed, changing;
} Station;

struct _Player
{
  const Scenario *scenario;
  gboolean plain;
  GstElement *pipeline;
  Log *log;
  Station *mixer; /* the first, or NULL */

  GMutex lock; /* for the rest, and for the stations */
  Record *record;
  Station stations[2 * MAX_STEPS + 2];
  guint n_stations;
  gboolean happened[N_INCIDENTS];
  gint last, count; /* of the frames at the sink, since the last flush */
  gint first_wanted;
};

G_GNUC_PRINTF (2, 3)
static void
complain (Player *self, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  if (!self->record->fault)
    self->record->fault = g_strdup_vprintf (format, args);
  va_end (args);
}

/* Its value, once, when the frame @number has come. */
static const gchar *
take_incident (Player *self, IncidentKind kind, gint number)
{
  const Incident *incident = &self->scenario->incidents[kind];
  GST_CL_LOCKED (&self->lock);

  if (self->happened[kind] || number < (gint) incident->at ||
      (self->plain && kind >= INCIDENT_FAULT))
    return NULL;
  self->happened[kind] = incident->value != NULL;
  return incident->value;
}

static guint64
extend_trail (guint64 trail, guint64 value)
{
  return trail ? (trail * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + value) |
          G_GUINT64_CONSTANT (1) << 63
               : 0;
}

/* Called with the lock. */
static guint64
get_trail (const Station *self, guint number, GstCaps *caps)
{
  g_autofree gchar *text = gst_caps_to_string (caps);

  return extend_trail (
      extend_trail (self->before ? self->before[number] : 1, number),
      g_str_hash (text));
}

static void
apply_change (Station *self, guint number)
{
  if (self->changed || !self->step || !self->step->change ||
      number < self->step->change_at)
    return;

  g_auto (GStrv) parts = g_strsplit (self->step->change, "=", 2);
  const gboolean of_pad = g_str_has_prefix (parts[0], "sink_0::");
  g_autoptr (GstObject) object = of_pad
      ? GST_OBJECT (gst_element_get_static_pad (self->element, "sink_0"))
      : gst_object_ref (GST_OBJECT (self->element));

  gst_util_set_object_arg (G_OBJECT (object),
      parts[0] + (of_pad ? strlen ("sink_0::") : 0), parts[1]);
  self->changed = TRUE;
}

static GstPadProbeReturn
enter_filter (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Station *self = data;
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  if (GST_IS_EVENT (info->data)) {
    if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP)
      self->last_trail = 1;
    return GST_PAD_PROBE_OK;
  }

  const guint number = NUMBER (info->data);
  apply_change (self, number);

  GST_CL_LOCKED (&self->player->lock);
  const guint64 trail =
      extend_trail (get_trail (self, number, caps), self->changed);

  /* Nothing tells which frames an element has dropped for QoS. */
  self->trails[number] = !self->remembers ? trail
      : self->player->scenario->incidents[INCIDENT_QOS].value ||
          !self->last_trail
      ? 0
      : extend_trail (trail, self->last_trail);
  self->last_trail = self->has_state ? self->trails[number] : trail;
  return GST_PAD_PROBE_OK;
}

static void
enter_mixer (GstAggregator *mixer, GstSegment *segment, GstClockTime pts,
    GstClockTime dts, GstClockTime duration, GstStructure *info, Station *self)
{
  const guint number = MIN (pts / FRAME_TIME, SCENARIO_FRAMES - 1);
  guint64 trail = 1;

  apply_change (self, number);
  for (guint i = 0; i < 2; i++) {
    g_autoptr (GstPad) pad =
        gst_element_get_static_pad (self->element, i ? "sink_1" : "sink_0");
    g_autoptr (GstSample) sample = pad
        ? gst_aggregator_peek_next_sample (mixer, GST_AGGREGATOR_PAD (pad))
        : NULL;
    GST_CL_LOCKED (&self->player->lock);

    if (sample) {
      const guint64 own = get_trail (i ? &(Station){ 0 } : self,
          NUMBER (gst_sample_get_buffer (sample)),
          gst_sample_get_caps (sample));

      trail = own ? extend_trail (trail, own) : 0;
    }
    self->trails[self->last_number = number] =
        self->changing ? 0 : extend_trail (trail, self->changed);
  }
}

static void
set_caps (Player *self, const gchar *name, const gchar *caps)
{
  if (caps)
    gst_util_set_object_arg (
        G_OBJECT (child_of (self->pipeline, name)), "caps", caps);
}

static GstPadProbeReturn
leave_source (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const gint number = (gint) NUMBER (info->data);

  set_caps (
      data, "first", take_incident (data, INCIDENT_UPSTREAM_CAPS, number));
  for (IncidentKind kind = INCIDENT_FAULT; kind < N_INCIDENTS; kind++) {
    const gchar *rule = take_incident (data, kind, number);

    if (rule)
      faults_add (rule);
  }
  return GST_PAD_PROBE_OK;
}

static void
note_arrival (Player *self, GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  gchar *content = describe_frame (buffer, caps);
  const gint number = (gint) MIN (NUMBER (buffer), SCENARIO_FRAMES - 1);
  GST_CL_LOCKED (&self->lock);

  /* A camera that joins at the very end may make a mixer repeat its last frame.
   */
  if (NUMBER (buffer) >= SCENARIO_FRAMES &&
      self->happened[INCIDENT_PAD_COMES]) {
    g_free (content);
    return;
  }
  if (number <= self->last)
    complain (self, "frame %d follows frame %d", number, self->last);
  self->last = number;
  self->count++;
  g_free (self->record->arrivals[number].content);
  self->record->arrivals[number] =
      (Arrival){ get_trail (&self->stations[self->n_stations], number, caps),
        content };
}

static GstPadProbeReturn
reach_sink (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Player *self = data;

  if (GST_IS_EVENT (info->data)) {
    GST_CL_LOCKED (&self->lock);

    if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP) {
      self->last = -1;
      self->count = 0;
    }
    return GST_PAD_PROBE_OK;
  }

  const gint number = (gint) NUMBER (info->data);
  const gchar *earliest = take_incident (self, INCIDENT_QOS, number);

  note_arrival (self, pad, info->data);
  set_caps (
      self, "last", take_incident (self, INCIDENT_DOWNSTREAM_CAPS, number));
  if (earliest)
    gst_pad_push_event (pad,
        gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 1, 0,
            g_ascii_strtoull (earliest, NULL, 10) * FRAME_TIME));
  if (!take_incident (self, INCIDENT_EOS, number))
    return GST_PAD_PROBE_OK;

  gst_buffer_unref (info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_EOS;
  return GST_PAD_PROBE_HANDLED;
}

/* What its identity's name says. */
static GstPadProbeReturn
meddle (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  const gchar *name = GST_OBJECT_NAME (GST_PAD_PARENT (pad));
  const gboolean writes = g_str_has_prefix (name, "write");
  GstMapInfo map;

  if (g_str_has_prefix (name, "drop"))
    return NUMBER (info->data) % DROPPED_EVERY == 2 ? GST_PAD_PROBE_DROP
                                                    : GST_PAD_PROBE_OK;
  if (writes)
    info->data = gst_buffer_make_writable (info->data);

  /* It fails at a flush or a stop. */
  if (!gst_buffer_map (
          info->data, &map, writes ? GST_MAP_READWRITE : GST_MAP_READ))
    return GST_PAD_PROBE_DROP;
  if (writes)
    map.data[0] = 64;
  gst_buffer_unmap (info->data, &map);

  if (g_str_has_prefix (name, "copy")) {
    g_autoptr (GstBuffer) given = info->data;

    info->data = gst_buffer_copy_deep (given);
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
is_ours (GstElement *element)
{
  return g_str_has_prefix (G_OBJECT_TYPE_NAME (element), "GstCl");
}

static void
add_station (Player *self, GstElement *element)
{
  Station *station = &self->stations[self->n_stations++];
  const gchar *name = GST_OBJECT_NAME (element);
  const Step *step =
      strlen (name) == 3 ? &self->scenario->steps[name[2] - '0'] : NULL;

  *station = (Station){ self, element, step, station->before,
    .remembers =
        step && g_regex_match_simple ("motion|background", step->text, 0, 0),
    .has_state = step && strstr (step->text, ",background"), .last_trail = 1 };
  station[1].before = station->trails;
  if (GST_IS_AGGREGATOR (element)) {
    self->mixer = self->mixer ? self->mixer : station;
    g_signal_connect (
        element, "samples-selected", G_CALLBACK (enter_mixer), station);
    return;
  }
  gst_pad_add_probe (element->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_FLUSH, enter_filter,
      station, NULL);
}

/* Follows the frames from the camera to the sink. A tee's last pad goes on. */
static void
add_probes (Player *self)
{
  GstElement *element = child_of (self->pipeline, "first");

  gst_pad_add_probe (element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      leave_source, self, NULL);
  while (element->srcpads) {
    element =
        GST_PAD_PARENT (GST_PAD_PEER (g_list_last (element->srcpads)->data));
    if (is_ours (element))
      add_station (self, element);
    if (g_regex_match_simple (
            "^(read|write|copy|drop)", GST_OBJECT_NAME (element), 0, 0))
      gst_pad_add_probe (element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
          meddle, NULL, NULL);
    if (self->plain)
      tap_conversion (element);
  }
  gst_pad_add_probe (element->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_FLUSH, reach_sink,
      self, NULL);
}

/* A frame that is selected meanwhile may be of either set of pads. */
static void
set_changing (Player *self, gboolean changing)
{
  GST_CL_LOCKED (&self->lock);

  self->mixer->changing = changing;
  self->mixer->trails[self->mixer->last_number] = 0;
}

static GstPadProbeReturn
end_stream (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  gst_buffer_unref (info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_EOS;
  return GST_PAD_PROBE_HANDLED;
}

/* Replaces the mixer's second input with @line, or with nothing. */
static void
replace_input (Player *self, const gchar *line)
{
  GstElement *mixer = self->mixer->element;
  g_autoptr (GstPad) pad = gst_element_get_static_pad (mixer, "sink_1");

  set_changing (self, TRUE);
  if (pad) {
    gst_pad_add_probe (
        GST_PAD_PEER (pad), GST_PAD_PROBE_TYPE_BUFFER, end_stream, NULL, NULL);
    gst_element_release_request_pad (mixer, pad);
  }
  if (line) {
    GstElement *bin = gst_parse_bin_from_description (line, TRUE, NULL);

    gst_bin_add (GST_BIN (self->pipeline), bin);
    gst_element_link_pads (bin, "src", mixer, "sink_1");
    gst_element_sync_state_with_parent (bin);
  }
  set_changing (self, FALSE);
}

/* What an application's own thread does. */
static void
act (Player *self, gint number)
{
  const gchar *value;

  if (self->mixer && take_incident (self, INCIDENT_PAD_GOES, number))
    replace_input (self, NULL);
  if (self->mixer && (value = take_incident (self, INCIDENT_PAD_COMES, number)))
    replace_input (self, value);
  if ((value = take_incident (self, INCIDENT_SEEK, number))) {
    self->first_wanted = (gint) g_ascii_strtoll (value, NULL, 10);
    gst_element_seek_simple (child_of (self->pipeline, "out"), GST_FORMAT_TIME,
        GST_SEEK_FLAG_FLUSH, self->first_wanted * FRAME_TIME);
  }
}

/* Whether the sink has got EOS since the last flush. */
static gboolean
has_ended (Player *self)
{
  GstPad *pad = child_of (self->pipeline, "out")->sinkpads->data;
  g_autoptr (GstEvent) eos = gst_pad_get_sticky_event (pad, GST_EVENT_EOS, 0);

  return eos != NULL;
}

/* Returns TRUE if the stream has run to its end. */
static gboolean
play (Player *self)
{
  const gint64 deadline = g_get_monotonic_time () + PATIENCE;
  const guint struck = faults_get_counts ().struck;

  gst_element_set_state (self->pipeline, GST_STATE_PLAYING);
  while (!log_count (self->log, GST_MESSAGE_ERROR, "") &&
      g_get_monotonic_time () < deadline) {
    const gboolean ended = has_ended (self);

    g_mutex_lock (&self->lock);
    const gint last = self->last;
    const gboolean hangs = self->happened[INCIDENT_HANG];
    g_mutex_unlock (&self->lock);

    if (ended || (hangs && faults_get_counts ().struck > struck))
      return ended;
    act (self, last);
    g_usleep (200);
  }

  GST_CL_LOCKED (&self->lock);
  g_autoptr (GError) error = NULL;
  if (log_count (self->log, GST_MESSAGE_ERROR, ""))
    gst_message_parse_error (
        log_get (self->log, GST_MESSAGE_ERROR, "", 0), &error, NULL);
  complain (self, "after frame %d: %s", self->last,
      error ? error->message : "nothing comes");
  return FALSE;
}

static void
check_accounts (Player *self, gboolean ended, const gchar *line)
{
  const gboolean loses = strstr (line, "name=drop") ||
      self->happened[INCIDENT_QOS] || self->happened[INCIDENT_EOS];

  if (ended && !loses && self->count != SCENARIO_FRAMES - self->first_wanted)
    complain (self, "%d frames have come from frame %d on", self->count,
        self->first_wanted);

  for (GList *link = GST_BIN_CHILDREN (self->pipeline); link;
       link = link->next) {
    GstElement *element = link->data;
    const gdouble error = get_tapped_error (element);

    if (is_ours (element) &&
        get_stat (element, "frames-in") !=
            get_stat (element, "frames-out") +
                get_stat (element, "frames-dropped") +
                get_stat (element, "frames-flushed"))
      complain (
          self, "the stats of %s do not add up", GST_OBJECT_NAME (element));
    if (error > 1)
      complain (self, "%s is %f from the reference", GST_OBJECT_NAME (element),
          error);
    self->record->conversions += error >= 0;
  }
}

Record *
record_scenario (const Scenario *scenario, gboolean plain)
{
  g_autofree gchar *line = scenario_get_line (
      scenario, plain ? " fuse=false devices=0" : " recovery-timeout=30000");
  g_autoptr (GstElement) pipeline = launch ("%s", line);
  g_autoptr (Log) log = log_new (pipeline);
  Player self = { scenario, plain, pipeline, log, .record = g_new0 (Record, 1),
    .last = -1 };

  add_probes (&self);
  const gboolean ended = play (&self);

  /* A stop that waited for a device would be ended by recovery-timeout. */
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
  if (log_count (log, GST_MESSAGE_ERROR, "recovery-timeout"))
    complain (&self, "the stop has waited for a device");
  faults_clear ();
  check_accounts (&self, ended, line);
  return self.record;
}

void
record_free (Record *self)
{
  for (guint i = 0; i < SCENARIO_FRAMES; i++)
    g_free (self->arrivals[i].content);
  g_free (self->fault);
  g_free (self);
}
