/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "scenario.h"

#include <string.h>

/* That many seeds in a row share their formats and kernels, so that few
 * programs are built. */
#define SEEDS_IN_A_BLOCK 100
#define QUICK_SEEDS 50

/* In these patterns, [a|b] is one of a and b, <1:9> is a number, and # is the
 * step's. $F is any format with its colours, $R is one that all kernels take,
 * and $K is a kernel. */
#define SIZE "width=<1:99>,height=<4:67>"
#define ANY_CAPS "video/x-raw,format=$F," SIZE
#define TO_RGB "clconvert@ ! video/x-raw,format=$R ! "
#define METHOD "method=[nearest|bilinear|bicubic|lanczos]"
#define DIRECTION "video-direction=<0:8>"
#define COLORS \
  "[dither=bayer|chroma-resampler=nearest|border-color=0x80ff4000|gamma-mode=" \
  "remap|" \
  "primaries-mode=fast|alpha-value=0.5|tone-map=false|lut=" EXAMPLES \
  "/warm.cube]"
#define COLORIMETRIES \
  "[|,colorimetry=[bt601|bt709|bt2100-pq|bt2100-hlg]][|,chroma-site=[mpeg2|" \
  "jpeg]]"
#define CAMERA \
  "testcamera noise=true frames=" G_STRINGIFY ( \
      SCENARIO_FRAMES) " [|spare=1|hidden=true|plain=true] [|padding=<1:9>]"
#define SOURCE \
  CAMERA \
  " [|crop=true] [|region=true] ! capsfilter name=first caps=\"" ANY_CAPS \
  "[|||,interlace-mode=interleaved]\""
#define PAD(n) " sink_" #n "::"
#define LAYER(n) \
  "[|" PAD (n) "xpos=[|-]<0:50>" PAD (n) "ypos=[|-]<0:30>][|" PAD ( \
      n) "width=<1:99>][|" PAD (n) "alpha=0.<1:9>][|" PAD (n) "operator=<0:2>" \
                                                              "][|" PAD (n) \
                                                                  DIRECTION \
      "] "
#define OWN_KERNEL \
  "source=\"kernel void mine (global const uchar *a, global uchar *b, int " \
  "width, int amount) { " \
  "int i = (get_global_id (1) * width + get_global_id (0)) * SRC_PIXEL_SIZE; " \
  "for (int c = 0; c != SRC_PIXEL_SIZE; c++) *(b + i + c) = *(a + i + c) + " \
  "amount; }\" parameters=p,amount=3"

typedef struct
{
  const gchar *text, *change;
} Pattern;

static const Pattern our_steps[] = {
  { "clconvert@ name=cl# " METHOD " add-borders=[true|false] ! " ANY_CAPS
    "[|,pixel-aspect-ratio=1/1]",
      "[" METHOD "|add-borders=false]" },
  { "clconvert@ name=cl# " METHOD " ! video/x-raw,format=$F" },
  { "clconvert@ name=cl# " METHOD " " DIRECTION
    " [|crop-top=<0:1>] [|crop-bottom=<0:1>] [|antialias=false] ! "
    "[video/x-raw,format=$F|" ANY_CAPS "]",
      "[" DIRECTION "|crop-left=<1:99>|crop-top=1]" },
  { "clconvert@ name=cl# " COLORS " ! " ANY_CAPS, COLORS },
  { "clgrayscale@ name=cl# ! video/x-raw,format=GRAY8", "weights=bt709" },
  { TO_RGB "clfilter@ name=cl# $K" },
  { "clfilter@ name=cl# [$K|kernel=invert,background] [|bypass=true] ! "
    "video/x-raw,format=$F",
      "bypass=[true|false]" },
  { TO_RGB "clfilter@ name=cl# kernel=threshold",
      "parameters=p,level=<0:255>" },
  { TO_RGB "clmixer@ name=cl# kernel=blend emit-signals=true " CAMERA
           " name=other# ! video/x-raw,format=$R," SIZE
           " ! cl#.sink_1 cl#. ! identity",
      "parameters=p,amount=0.<1:9>" },
  { "clcompositor@ name=cl# emit-signals=true background=<0:3> " LAYER (0)
          LAYER (1) CAMERA " name=other# ! video/x-raw,format=$R," SIZE
                           " ! cl#.sink_1 cl#. ! video/x-raw,format=$R," SIZE,
      "[background=<0:3>|sink_0::xpos=-<0:40>|sink_0::height=<1:60>|sink_0::"
      "zorder=5]" },
};

/* Nothing can follow this one. */
static const Pattern last_step = {
  "cltensor@ name=cl# [|width=<1:99> height=<1:67>] fit=<0:2> layout=<0:2> "
  "data-type=<0:3> channels=[rgb|bgr|gray] [|mean=0.<1:9>] " DIRECTION
  " [|antialias=false]",
  "[fit=<0:2>|width=<1:99>|std=0.<1:9>|layout=nhwc|" DIRECTION "]"
};

/* The player gives an identity the probe that its name stands for. */
static const Pattern stock_steps[] = {
  { "queue [|max-size-buffers=1|min-threshold-buffers=3]" },
  { "identity name=[read|write|copy|drop]#" },
  { TO_RGB "videobalance saturation=0.5" },
  { "tee name=t# t#. ! queue ! [|clgrayscale@ !] fakesink async=false t#. ! "
    "identity" },
};

static const gchar *const incidents[N_INCIDENTS][2] = {
  { "upstream's caps become", ANY_CAPS },
  { "downstream's caps become", "video/x-raw," SIZE },
  { "a seek to the frame", "<0:12>" },
  { "QoS drops the frames before", "<4:14>" },
  { "downstream says", "EOS" },
  { "a mixer releases", "sink_1" },
  { "a mixer gets", CAMERA " ! video/x-raw,format=$R," SIZE " ! identity" },
  { "the fault layer gets",
      "device=1 "
      "call=[clEnqueueNDRangeKernel|clEnqueueReadBuffer|clEnqueueWriteBuffer] "
      "nth=<1:3> "
      "fault=[status|error|late|late|block]" },
  { "a stop follows",
      "call=[clEnqueueNDRangeKernel|clEnqueueReadBuffer] count=0 "
      "fault=[late|block]" },
};

typedef struct
{
  GRand *dice;
  gchar *formats[3], *kernel; /* patterns; the first format is $R */
  guint step;
} Drawing;

/* Where the alternative at @text ends. */
static const gchar *
skip_alternative (const gchar *text)
{
  for (gint depth = 0; depth > 0 || !strchr ("|]", *text); text++)
    depth += (*text == '[') - (*text == ']');
  return text;
}

static void
append_drawn (Drawing *self, const gchar *pattern, GString *text)
{
  for (const gchar *at = pattern; !strchr ("|]", *at); at++) {
    if (*at == '[') {
      const gchar *chosen = at + 1;

      for (gint count = 1; count == 1 || *at != ']'; count++) {
        chosen = g_rand_int_range (self->dice, 0, count) == 0 ? at + 1 : chosen;
        at = skip_alternative (at + 1);
      }
      append_drawn (self, chosen, text);
    } else if (*at == '<') {
      const gint least = (gint) g_ascii_strtoll (at + 1, (gchar **) &at, 10);
      const gint most = (gint) g_ascii_strtoll (at + 1, (gchar **) &at, 10);

      g_string_append_printf (
          text, "%d", g_rand_int_range (self->dice, least, most + 1));
    } else if (*at == '$') {
      at++;
      append_drawn (self,
          *at == 'K'
              ? self->kernel
              : self->formats[*at == 'R' ? 0
                                         : g_rand_int_range (self->dice, 0, 3)],
          text);
    } else {
      g_string_append_c (text, *at == '#' ? (gchar) ('0' + self->step) : *at);
    }
  }
}

static gchar *
draw (Drawing *self, const gchar *pattern)
{
  GString *text = g_string_new (NULL);

  append_drawn (self, pattern, text);
  return g_string_free (text, FALSE);
}

static void
draw_block (Drawing *self, guint seed)
{
  /* A quick run builds the fewest. */
  if (seed < QUICK_SEEDS) {
    self->formats[0] = g_strdup ("RGB");
    self->formats[1] = g_strdup ("RGB");
    self->formats[2] = g_strdup ("NV12" COLORIMETRIES);
    self->kernel = g_strdup ("kernel=motion");
    return;
  }

  g_rand_set_seed (self->dice, seed / SEEDS_IN_A_BLOCK);
  self->formats[0] = draw (self, "[RGB|RGBA]");
  self->kernel = draw (
      self, "[kernel=[invert|sobel|blur|histogram|motion]|" OWN_KERNEL "]");
  self->formats[1] = draw (self, "[GRAY8|BGRx|ARGB64]");

  g_autofree gchar *yuv = draw (self, "[NV12|I420|YUY2|A420|P010_10LE]");
  self->formats[2] = g_strconcat (yuv, COLORIMETRIES, NULL);
}

static void
draw_step (Drawing *self, const Pattern *pattern, Step *step)
{
  step->text = draw (self, pattern->text);
  if (pattern->change && g_rand_boolean (self->dice))
    step->change = draw (self, pattern->change);
  step->change_at = g_rand_int_range (self->dice, 1, SCENARIO_FRAMES);
}

Scenario *
scenario_draw (guint seed)
{
  Scenario *self = g_new0 (Scenario, 1);
  g_autoptr (GRand) dice = g_rand_new ();
  Drawing drawing = { dice };

  draw_block (&drawing, seed);
  g_rand_set_seed (dice, ~seed);
  self->source = draw (&drawing, SOURCE);

  /* The first is ours, since a stock element might starve the camera. */
  for (guint count = g_rand_int_range (dice, 1, MAX_STEPS + 1);
       drawing.step < count; drawing.step++) {
    const Pattern *pattern =
        drawing.step == 0 || g_rand_int_range (dice, 0, 5) < 3
        ? &our_steps[g_rand_int_range (dice, 0, G_N_ELEMENTS (our_steps))]
        : &stock_steps[g_rand_int_range (dice, 0, G_N_ELEMENTS (stock_steps))];

    draw_step (&drawing, pattern, &self->steps[drawing.step]);
  }
  for (guint i = 0; i < N_INCIDENTS; i++) {
    if (g_rand_int_range (dice, 0, i == INCIDENT_FAULT ? 2 : 6) == 0)
      self->incidents[i].value = draw (&drawing, incidents[i][1]);
    self->incidents[i].at = g_rand_int_range (dice, 1, SCENARIO_FRAMES - 4);
  }

  if (drawing.step < MAX_STEPS &&
      !self->incidents[INCIDENT_DOWNSTREAM_CAPS].value &&
      g_rand_int_range (dice, 0, 3) == 0)
    draw_step (&drawing, &last_step, &self->steps[drawing.step]);

  /* A hung device keeps the memory that it reads. A camera that cannot replace
   * that waits for it when it renegotiates. */
  g_autofree gchar *line = scenario_get_line (self, "");
  gchar **fault = &self->incidents[INCIDENT_FAULT].value;
  if (*fault &&
      g_regex_match_simple ("testcamera(?![^!]*(plain|hidden))", line, 0, 0)) {
    g_autofree gchar *endless = *fault;

    *fault = g_strconcat (endless, " ms=300", NULL);
  }

  /* A camera that comes after a seek would outlast the others. */
  if (self->incidents[INCIDENT_SEEK].value &&
      self->incidents[INCIDENT_SEEK].at <
          self->incidents[INCIDENT_PAD_COMES].at)
    g_clear_pointer (&self->incidents[INCIDENT_PAD_COMES].value, g_free);

  /* A queue that downstream answers with EOS drops the queries that it holds,
   * and never wakes the element that has asked. */
  for (guint i = 0; i < MAX_STEPS; i++) {
    if (self->steps[i].text && g_str_has_prefix (self->steps[i].text, "queue"))
      g_clear_pointer (&self->incidents[INCIDENT_EOS].value, g_free);
  }

  for (guint i = 0; i < G_N_ELEMENTS (drawing.formats); i++)
    g_free (drawing.formats[i]);
  g_free (drawing.kernel);
  return self;
}

void
scenario_free (Scenario *self)
{
  for (guint i = 0; i < MAX_STEPS; i++) {
    g_free (self->steps[i].text);
    g_free (self->steps[i].change);
  }
  for (guint i = 0; i < N_INCIDENTS; i++)
    g_free (self->incidents[i].value);
  g_free (self->source);
  g_free (self);
}

gchar *
scenario_get_line (const Scenario *self, const gchar *settings)
{
  GString *line = g_string_new (self->source);

  for (guint i = 0; i < MAX_STEPS; i++) {
    if (self->steps[i].text)
      g_string_append_printf (line, " ! %s", self->steps[i].text);
  }
  if (self->incidents[INCIDENT_DOWNSTREAM_CAPS].value)
    g_string_append (line, " ! clconvert@ ! capsfilter name=last");
  g_string_append (line, " ! fakesink name=out async=false");
  g_string_replace (line, "@", settings, 0);
  return g_string_free (line, FALSE);
}

gchar *
scenario_describe (const Scenario *self)
{
  g_autofree gchar *line = scenario_get_line (self, "");
  GString *text = g_string_new (line);

  for (guint i = 0; i < MAX_STEPS; i++) {
    if (self->steps[i].text && self->steps[i].change)
      g_string_append_printf (text, "\n  at frame %u, cl%u gets %s",
          self->steps[i].change_at, i, self->steps[i].change);
  }
  for (guint i = 0; i < N_INCIDENTS; i++) {
    if (self->incidents[i].value)
      g_string_append_printf (text, "\n  at frame %u, %s %s",
          self->incidents[i].at, incidents[i][0], self->incidents[i].value);
  }
  return g_string_free (text, FALSE);
}

static gboolean
try_without (Scenario *self, gchar **part, gboolean (*fails) (const Scenario *))
{
  gchar *kept = g_steal_pointer (part);

  if (kept && fails (self)) {
    g_free (kept);
    return TRUE;
  }
  *part = kept;
  return FALSE;
}

void
scenario_shrink (Scenario *self, gboolean (*fails) (const Scenario *))
{
  for (gboolean smaller = TRUE; smaller;) {
    smaller = FALSE;
    for (guint i = 0; i < N_INCIDENTS; i++)
      smaller |= try_without (self, &self->incidents[i].value, fails);
    for (guint i = MAX_STEPS; i-- > 0;) {
      smaller |= try_without (self, &self->steps[i].text, fails);
      smaller |= try_without (self, &self->steps[i].change, fails);
    }
  }
}
