/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "profiles.h"
#include "rules.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>

typedef struct
{
  gint device;
  gchar call[64];
  gint64 site, nth, count, chance, ms;
  FaultKind kind;
  gint code;
  gint64 seen;
} Rule;

GMutex faults_lock;
FaultCounts faults_counts;
Pose faults_poses[MAX_DEVICES];

static GCond cleared;
static guint epoch;
static GSList *rules;
static GRand *dice;
static GString *sites;

static gboolean
parse_pose (Pose *pose, const gchar *key, const gchar *text, gint64 number)
{
  if (g_str_equal (key, "discrete"))
    pose->profile = profile_find ("nvidia");
  else if (g_str_equal (key, "profile"))
    return (pose->profile = profile_find (text)) != NULL;
  else if (g_str_equal (key, "pci"))
    pose->pci = number;
  else if (g_str_equal (key, "amd-pci"))
    pose->amd_pci = number;
  else if (g_str_equal (key, "no-images"))
    pose->no_images = TRUE;
  else if (g_str_equal (key, "imports"))
    pose->uuid = CUDA_UUID;
  else if (g_str_equal (key, "slow"))
    pose->slow = number * G_TIME_SPAN_MILLISECOND;
  else if (g_str_equal (key, "name"))
    pose->name = g_uri_unescape_string (text, NULL);
  else if (g_str_equal (key, "uuid"))
    pose->uuid = number;
  else if (g_str_equal (key, "max-alloc"))
    pose->max_alloc = number;
  else
    return FALSE;
  return TRUE;
}

static void
parse_kind (Rule *rule, const gchar *text)
{
  static const gchar *const names[] = { "", "error", "block", "lose", "status",
    "late" };

  if (g_str_equal (text, "memory")) {
    rule->code = CL_OUT_OF_HOST_MEMORY;
    text = "error";
  }
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    if (g_str_equal (text, names[i]))
      rule->kind = i;
  }
  if (rule->kind == FAULT_NONE)
    g_error ("no such fault: %s", text);
}

static void
parse_word (Rule *rule, const gchar *key, const gchar *text)
{
  const struct
  {
    const gchar *key;
    gint64 *field;
  } numbers[] = { { "site", &rule->site }, { "nth", &rule->nth },
    { "count", &rule->count }, { "chance", &rule->chance },
    { "ms", &rule->ms } };
  const gint64 number = g_ascii_strtoll (text, NULL, 0);

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++) {
    if (g_str_equal (key, numbers[i].key)) {
      *numbers[i].field = number;
      return;
    }
  }

  if (g_str_equal (key, "device")) {
    rule->device = (gint) number;
  } else if (g_str_equal (key, "call")) {
    g_strlcpy (rule->call, text, sizeof rule->call);
  } else if (g_str_equal (key, "code")) {
    rule->code = (gint) number;
  } else if (g_str_equal (key, "fault")) {
    parse_kind (rule, text);
  } else {
    for (gint i = 0; i < MAX_DEVICES; i++) {
      if ((rule->device == NO_DEVICE || rule->device == i) &&
          !parse_pose (&faults_poses[i], key, text, number))
        g_error ("no such word in a fault rule: %s", key);
    }
  }
}

void
faults_add (const gchar *text)
{
  g_auto (GStrv) lines = g_strsplit (text, ";", -1);

  g_mutex_lock (&faults_lock);
  for (gchar **line = lines; *line; line++) {
    g_auto (GStrv) words = g_strsplit (*line, " ", -1);
    Rule rule = {
      .device = NO_DEVICE, .nth = 1, .count = 1, .code = CL_OUT_OF_RESOURCES
    };

    for (gchar **word = words; *word; word++) {
      g_auto (GStrv) pair = g_strsplit (*word, "=", 2);

      if (pair[0])
        parse_word (&rule, pair[0], pair[1] ? pair[1] : "");
    }
    if (rule.kind != FAULT_NONE)
      rules = g_slist_append (rules, g_memdup2 (&rule, sizeof rule));
  }
  g_mutex_unlock (&faults_lock);
}

void
faults_clear (void)
{
  g_mutex_lock (&faults_lock);
  g_clear_slist (&rules, g_free);
  epoch++;
  g_cond_broadcast (&cleared);
  g_mutex_unlock (&faults_lock);
}

FaultCounts
faults_get_counts (void)
{
  g_mutex_lock (&faults_lock);
  FaultCounts counts = faults_counts;
  g_mutex_unlock (&faults_lock);
  return counts;
}

void
faults_reset_counts (void)
{
  g_mutex_lock (&faults_lock);
  faults_counts = (FaultCounts){ .objects = faults_counts.objects,
    .wrappers = faults_counts.wrappers,
    .allocated = faults_counts.allocated };
  g_mutex_unlock (&faults_lock);
}

void
faults_record_sites (void)
{
  g_mutex_lock (&faults_lock);
  sites = g_string_new (NULL);
  g_mutex_unlock (&faults_lock);
}

gchar *
faults_get_sites (void)
{
  g_mutex_lock (&faults_lock);
  gchar *text = g_strdup (sites->str);
  g_mutex_unlock (&faults_lock);
  return text;
}

static gint64
find_site (void)
{
  gpointer frames[16];
  gint count = backtrace (frames, G_N_ELEMENTS (frames));
  Dl_info info;

  for (gint i = 0; i < count; i++) {
    if (dladdr (frames[i], &info) && strstr (info.dli_fname, "libgstopencl"))
      return (gchar *) frames[i] - (gchar *) info.dli_fbase;
  }
  return 0;
}

static gboolean
strikes (Rule *rule)
{
  if (++rule->seen < rule->nth)
    return FALSE;
  if (!rule->chance)
    return rule->count == 0 || rule->seen < rule->nth + rule->count;

  dice = dice ? dice : g_rand_new_with_seed (1);
  return g_rand_int_range (dice, 0, (gint32) rule->chance) == 0;
}

Fault
rules_match (const gchar *call, gint device, gboolean is_command)
{
  faults_counts.calls++;
  if (sites) {
    g_autofree gchar *line =
        g_strdup_printf ("%s %" G_GINT64_FORMAT "\n", call, find_site ());

    if (!strstr (sites->str, line))
      g_string_append (sites, line);
  }

  for (GSList *link = rules; link; link = link->next) {
    Rule *rule = link->data;

    if ((rule->device != NO_DEVICE && rule->device != device) ||
        (*rule->call && !g_str_equal (rule->call, call)) ||
        (rule->kind >= FAULT_STATUS && !is_command) ||
        (rule->site && rule->site != find_site ()) || !strikes (rule))
      continue;

    faults_counts.struck++;
    return (Fault){ rule->kind, rule->code,
      spell_until (rule->ms
              ? g_get_monotonic_time () + rule->ms * G_TIME_SPAN_MILLISECOND
              : G_MAXINT64) };
  }
  return (Fault){ FAULT_NONE };
}

Spell
spell_until (gint64 time)
{
  return (Spell){ time, epoch };
}

gboolean
spell_holds (Spell spell)
{
  return spell.epoch == epoch && g_get_monotonic_time () < spell.until;
}

void
spell_wait (Spell spell)
{
  while (spell_holds (spell))
    g_cond_wait_until (&cleared, &faults_lock,
        MIN (spell.until, g_get_monotonic_time () + G_TIME_SPAN_HOUR));
}
