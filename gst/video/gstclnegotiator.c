/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclnegotiator.h"

#include "gstclbayer.h"
#include "gstclcaps.h"
#include "gstcloffers.h"
#include "gstclsurfaces.h"
#include "model/gstclformat.h"
#include "os/gstclerror.h"

#define MAX_REPEATS 8
#define SCALING_QUERY "GstClClaimsScaling"

static const GstClCapsRules *
get_rules (const GstClNegotiator *self)
{
  return self->rules->wider && !gst_cl_offers_are_narrow () ? self->rules->wider
                                                            : self->rules;
}

static gboolean
keeps_caps (GstClNegotiator *self)
{
  return get_rules (self)->keeps_caps &&
      get_rules (self)->keeps_caps (self->element);
}

static gboolean
passes_foreign (GstClNegotiator *self)
{
  return get_rules (self)->passes_foreign &&
      get_rules (self)->passes_foreign (self->element);
}

static GstPadDirection
opposite (GstPadDirection direction)
{
  return direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK;
}

static GstPadDirection
get_opposite_side (GstPad *other)
{
  return other ? opposite (GST_PAD_DIRECTION (other)) : GST_PAD_SRC;
}

/* The template of that side in system memory, with the formats that it can have
 * now. */
static GstCaps *
get_pad_caps (GstClNegotiator *self, GstPadDirection direction)
{
  GstCaps *caps = direction == GST_PAD_SINK
      ? gst_pad_template_get_caps (self->sink_template)
      : gst_pad_get_pad_template_caps (self->srcpad);

  gst_caps_take (&caps, gst_cl_caps_select (caps, FALSE));
  if (get_rules (self)->get_formats) {
    g_autofree gchar *formats =
        get_rules (self)->get_formats (self->element, direction);

    caps = gst_caps_make_writable (gst_caps_truncate (caps));
    gst_cl_fields_set_formats (gst_caps_get_structure (caps, 0), formats);
  }
  return caps;
}

/* An application may change a capsfilter from the output thread, in the middle
 * of another thread's query. That comes back empty, as half of it saw the old
 * caps, and the reconfigure event may be later still. Only the first of our
 * elements asks again, or a chain would double the queries with each. */
static GstCaps *
query_peer (GstClNegotiator *self, GstPad *pad, GstCaps *filter)
{
  static _Thread_local guint depth;

  if (filter && gst_caps_is_empty (filter))
    return gst_caps_ref (filter);

  for (guint asked = 0;; asked++) {
    const gint before = g_atomic_int_get (&self->reconfigures);

    depth++;
    GstCaps *answer = gst_pad_peer_query_caps (pad, filter);
    depth--;

    const gboolean settled = asked == MAX_REPEATS ||
        (asked > 0 && before == g_atomic_int_get (&self->reconfigures));
    if (!gst_caps_is_empty (answer) || depth > 0 || settled ||
        GST_PAD_IS_SINK (pad) || !gst_pad_has_current_caps (pad))
      return answer;
    gst_caps_unref (answer);
  }
}

/* The caps of @choice that the other side can have while the one with
 * @direction has one of @caps. */
static GstCaps *
transform_caps (GstClNegotiator *self, GstPadDirection direction,
    GstClChoice choice, GstCaps *caps)
{
  g_autoptr (GstCaps) own = get_pad_caps (self, direction);
  g_autoptr (GstCaps) others = get_pad_caps (self, opposite (direction));
  g_autoptr (GstCaps) possible =
      gst_caps_intersect_full (caps, own, GST_CAPS_INTERSECT_FIRST);
  GstCaps *made = gst_caps_new_empty ();

  if (keeps_caps (self))
    return choice == GST_CL_CHOICE_FIRST
        ? gst_caps_merge (made, g_steal_pointer (&possible))
        : made;

  for (guint i = 0; i < gst_caps_get_size (possible); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy_nth (possible, i);
    GstStructure *fields = gst_caps_get_structure (one, 0);

    if (gst_cl_bayer_is_deep (fields))
      gst_structure_remove_field (fields, "bpp");
    if (!get_rules (self)->transform (self->element, direction, choice, fields))
      continue;

    /* The media type may change too. */
    for (guint j = 0; j < gst_caps_get_size (others); j++) {
      g_autoptr (GstCaps) other = gst_caps_copy_nth (others, j);

      gst_structure_set_name (
          fields, gst_structure_get_name (gst_caps_get_structure (other, 0)));
      if (get_rules (self)->choose)
        gst_caps_set_features (
            one, 0, gst_caps_features_copy (gst_caps_get_features (other, 0)));
      made = gst_caps_merge (
          made, gst_caps_intersect_full (one, other, GST_CAPS_INTERSECT_FIRST));
    }
  }
  return made;
}

/* What the peer of @pad has, where surfaces count as system memory unless the
 * offers are narrow. */
static GstCaps *
query_peer_as_host (GstClNegotiator *self, GstPad *pad, GstCaps *filter)
{
  if (gst_cl_offers_are_narrow ())
    return query_peer (self, pad, filter);

  g_autoptr (GstCaps) both = filter
      ? gst_caps_merge (gst_caps_ref (filter),
            gst_cl_caps_to_surfaces (filter, GST_PAD_DIRECTION (pad)))
      : NULL;
  g_autoptr (GstCaps) answer = query_peer (self, pad, both);
  return gst_cl_caps_to_host (answer);
}

static GstCaps *
query_own_caps (GstClNegotiator *self, GstPad *other, GstCaps *filter)
{
  const GstPadDirection own = get_opposite_side (other);
  const gboolean insists =
      filter && own == GST_PAD_SINK && get_rules (self)->insists_on_first;
  g_autoptr (GstCaps) peer_filter = filter
      ? gst_caps_merge (transform_caps (self, own, GST_CL_CHOICE_FIRST, filter),
            transform_caps (self, own, GST_CL_CHOICE_SECOND, filter))
      : NULL;
  g_autoptr (GstCaps) peer = other
      ? query_peer_as_host (self, other, peer_filter)
      : gst_caps_new_any ();
  GstCaps *result = gst_caps_new_empty ();

  for (GstClChoice choice = 0;
       choice < GST_CL_N_CHOICES && (!insists || gst_caps_is_empty (result));
       choice++) {
    g_autoptr (GstCaps) possible =
        transform_caps (self, opposite (own), choice, peer);

    result = gst_caps_merge (result,
        filter ? gst_caps_intersect_full (
                     filter, possible, GST_CAPS_INTERSECT_FIRST)
               : gst_caps_ref (possible));
  }
  return result;
}

static gboolean
is_usual (GstCapsFeatures *features, GstStructure *fields, gpointer unused)
{
  return !gst_cl_bayer_is_deep (fields);
}

/* Takes @caps. */
static GstCaps *
keep_usual (GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  gst_caps_filter_and_map_in_place (caps, is_usual, NULL);
  return caps;
}

/* The pad that is asked, or NULL if that is a mixer's sink pad. */
static GstPad *
get_own_pad (GstClNegotiator *self, GstPad *other)
{
  return gst_element_get_static_pad (self->element,
      get_opposite_side (other) == GST_PAD_SINK ? "sink" : "src");
}

/* Upstream elements pick what they like from a longer list. So deep mosaics and
 * foreign caps are offered only where nothing else would do, and to a link that
 * is being tried. */
static GstCaps *
query_by_rules (GstClNegotiator *self, GstPad *other, GstCaps *filter)
{
  const GstPadDirection side = get_opposite_side (other);
  GstCaps *caps = query_own_caps (self, other, filter);
  g_autoptr (GstCaps) template = keep_usual (get_pad_caps (self, side));
  g_autoptr (GstPad) own = get_own_pad (self, other);

  if (filter ? gst_caps_can_intersect (filter, template)
             : !gst_caps_is_empty (caps) && (!own || gst_pad_is_linked (own)))
    return keep_usual (caps);
  if (!passes_foreign (self))
    return caps;

  g_autoptr (GstCaps) any = gst_caps_from_string ("video/x-raw(ANY)");
  g_autoptr (GstCaps) wanted = filter
      ? gst_caps_intersect_full (filter, any, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_ref (any);
  g_autoptr (GstCaps) peer = query_peer (self, other, wanted);
  return gst_caps_merge (caps, gst_cl_caps_select (peer, TRUE));
}

typedef struct
{
  GstClNegotiator *self;
  GstPad *other;
} Question;

static GstCaps *
answer_for_host (gpointer data, GstCaps *filter)
{
  const Question *question = data;

  return query_own_caps (question->self, question->other, filter);
}

static GstCaps *
query_with_surfaces (GstClNegotiator *self, GstPad *other, GstCaps *filter)
{
  g_autoptr (GstPad) own = get_own_pad (self, other);
  GstCaps *caps = query_by_rules (self, other, filter);

  /* A mixer offers those of its sink pads itself. */
  if (!own || gst_cl_offers_are_narrow ())
    return caps;
  return gst_cl_offer_surfaces (
      own, filter, caps, answer_for_host, &(Question){ self, other });
}

/* A camera asks with no filter, and may have none of the narrow @caps. */
static gboolean
serves_upstream (GstClNegotiator *self, GstPad *own, GstCaps *caps)
{
  g_autoptr (GstCaps) possible = self->rules->wider && GST_PAD_IS_SINK (own)
      ? gst_pad_peer_query_caps (own, NULL)
      : NULL;

  return !possible || gst_caps_can_intersect (possible, caps);
}

GstCaps *
gst_cl_negotiator_query (GstClNegotiator *self, GstPad *other, GstCaps *filter)
{
  g_autoptr (GstPad) own =
      gst_cl_filter_names_formats (filter) ? NULL : get_own_pad (self, other);

  if (!gst_cl_offers_are_narrow () && !(own && gst_cl_pad_is_loose (own))) {
    gst_cl_offers_set_narrow (TRUE);
    g_autoptr (GstCaps) caps = query_by_rules (self, other, filter);
    gst_cl_offers_set_narrow (FALSE);

    if (!gst_caps_is_empty (caps) &&
        (!own || serves_upstream (self, own, caps)))
      return g_steal_pointer (&caps);
  }
  return query_with_surfaces (self, other, filter);
}

GstCaps *
gst_cl_negotiator_query_widely (GstClNegotiator *self, GstPad *other)
{
  const gboolean was = gst_cl_offers_set_narrow (FALSE);
  GstCaps *caps = query_by_rules (self, other, NULL);

  gst_cl_offers_set_narrow (was);
  return caps;
}

static gboolean
accepts_foreign (GstClNegotiator *self, GstPad *other, GstCaps *caps)
{
  return passes_foreign (self) &&
      gst_cl_features_are_foreign (gst_caps_get_features (caps, 0)) &&
      gst_structure_has_name (
          gst_caps_get_structure (caps, 0), "video/x-raw") &&
      gst_pad_peer_query_accept_caps (other, caps);
}

/* Caps are accepted as GstBaseTransform does it: by the template alone, and not
 * asking for fields that they leave out. */
void
gst_cl_negotiator_answer (GstClNegotiator *self, GstPad *other, GstQuery *query)
{
  GstCaps *given;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    gst_query_parse_caps (query, &given);
    g_autoptr (GstCaps) result = gst_cl_negotiator_query (self, other, given);
    gst_query_set_caps_result (query, result);
  } else {
    g_autoptr (GstCaps) template =
        get_pad_caps (self, get_opposite_side (other));

    g_autoptr (GstCaps) surfaces =
        gst_cl_caps_to_surfaces (template, get_opposite_side (other));

    gst_query_parse_accept_caps (query, &given);
    gst_query_set_accept_caps_result (query,
        gst_caps_can_intersect (given, template) ||
            gst_caps_can_intersect (given, surfaces) ||
            accepts_foreign (self, other, given));
  }
}

/* A caps query, since a converter accepts caps that it cannot get rid of. */
gboolean
gst_cl_negotiator_downstream_takes (GstClNegotiator *self, GstCaps *caps)
{
  g_autoptr (GstCaps) possible = query_peer (self, self->srcpad, caps);

  return gst_caps_can_intersect (possible, caps);
}

/* The @nth of @offers with @format, or NULL if that cannot be. */
static GstCaps *
try_output (GstClNegotiator *self, const GstVideoInfo *in, GstCaps *offers,
    guint nth, const GValue *format)
{
  if (!gst_value_intersect (NULL,
          gst_structure_get_value (
              gst_caps_get_structure (offers, nth), "format"),
          format))
    return NULL;

  g_autoptr (GstCaps) candidate = gst_caps_copy_nth (offers, nth);
  GstStructure *fields = gst_caps_get_structure (candidate, 0);

  gst_structure_set_value (fields, "format", format);
  if (!get_rules (self)->fixate (self->element, in, fields))
    return NULL;
  if (gst_structure_has_field (fields, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        fields, "pixel-aspect-ratio", in->par_n, in->par_d);
  if (gst_structure_has_field (fields, "interlace-mode"))
    gst_structure_fixate_field_string (fields, "interlace-mode",
        gst_video_interlace_mode_to_string (in->interlace_mode));
  return gst_caps_fixate (g_steal_pointer (&candidate));
}

/* Of the first choice, downstream's order decides between its alternatives, so
 * that a converter there can pass frames through; ours decides within one. */
static GstCaps *
choose_among (GstClNegotiator *self, const GstVideoInfo *in, GstCaps *offers,
    GstClChoice choice)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (self->srcpad);
  const GValue *formats =
      gst_structure_get_value (gst_caps_get_structure (template, 0), "format");
  GstCaps *best = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; i < gst_caps_get_size (offers); i++) {
    for (guint j = 0; j < gst_value_list_get_size (formats); j++) {
      const GValue *format = gst_value_list_get_value (formats, j);
      const guint loss = choice == GST_CL_CHOICE_FIRST
          ? 0
          : gst_cl_format_rate_loss (in->finfo,
                gst_video_format_get_info (gst_video_format_from_string (
                    g_value_get_string (format))));
      g_autoptr (GstCaps) better =
          loss < least ? try_output (self, in, offers, i, format) : NULL;

      if (better) {
        gst_caps_replace (&best, better);
        least = loss;
      }
    }
  }
  return best;
}

gboolean
gst_cl_negotiator_answer_own (GstClNegotiator *self, GstQuery *query)
{
  const GstStructure *fields = GST_QUERY_TYPE (query) == GST_QUERY_CUSTOM
      ? gst_query_get_structure (query)
      : NULL;

  return fields && gst_structure_has_name (fields, SCALING_QUERY) &&
      get_rules (self)->claims_scaling &&
      get_rules (self)->claims_scaling (self->element);
}

/* The @offers that have the size of @in, if there are such and a kernel
 * downstream is to do the scaling. Else all. Takes them. */
static GstCaps *
leave_scaling_to_kernel (
    GstClNegotiator *self, const GstVideoInfo *in, GstCaps *offers)
{
  g_autoptr (GstQuery) query = gst_query_new_custom (
      GST_QUERY_CUSTOM, gst_structure_new_empty (SCALING_QUERY));
  g_autoptr (GstCaps) size = gst_caps_new_simple ("video/x-raw", "width",
      G_TYPE_INT, in->width, "height", G_TYPE_INT, in->height, NULL);
  g_autoptr (GstCaps) all = offers;

  if (get_rules (self)->claims_scaling || !gst_caps_can_intersect (all, size) ||
      !gst_pad_peer_query (self->srcpad, query))
    return g_steal_pointer (&all);
  return gst_caps_intersect_full (all, size, GST_CAPS_INTERSECT_FIRST);
}

static gboolean
has_input (GstClNegotiator *self, const GstClVideo *in)
{
  g_autoptr (GstCaps) own = get_pad_caps (self, GST_PAD_SINK);

  return gst_caps_can_intersect (in->caps, own);
}

/* For @in in system memory. */
static GstClVideo *
choose_made (
    GstClNegotiator *self, GstClVideo *in, gboolean as_surface, GError **error)
{
  GstVideoInfo shown = in->info;

  if (keeps_caps (self))
    return has_input (self, in) &&
            gst_cl_negotiator_downstream_takes (self, in->caps)
        ? gst_cl_video_ref (in)
        : NULL;
  if (get_rules (self)->reshape)
    get_rules (self)->reshape (self->element, &shown);

  for (GstClChoice choice = 0; choice < GST_CL_N_CHOICES; choice++) {
    g_autoptr (GstCaps) ours =
        transform_caps (self, GST_PAD_SINK, choice, in->caps);

    if (as_surface)
      gst_caps_take (&ours, gst_cl_caps_to_surfaces (ours, GST_PAD_SRC));

    g_autoptr (GstCaps) theirs = query_peer (self, self->srcpad, ours);
    g_autoptr (GstCaps) common =
        gst_caps_intersect_full (theirs, ours, GST_CAPS_INTERSECT_FIRST);

    if (get_rules (self)->choose)
      return get_rules (self)->choose (self->element, &shown, common, error);
    if (choice == GST_CL_CHOICE_SECOND)
      common = leave_scaling_to_kernel (self, &shown, common);

    g_autoptr (GstCaps) chosen = choose_among (self, &shown, common, choice);
    if (chosen)
      return gst_cl_video_new (chosen);
  }
  return NULL;
}

static GstClVideo *
choose_output (
    GstClNegotiator *self, GstClVideo *in, gboolean as_surface, GError **error)
{
  if (!in->foreign)
    return choose_made (self, in, as_surface, error);
  if (passes_foreign (self) &&
      gst_cl_negotiator_downstream_takes (self, in->caps))
    return gst_cl_video_ref (in);
  if (!in->is_surface)
    return NULL;

  g_autoptr (GstCaps) caps = gst_cl_caps_to_host (in->caps);
  g_autoptr (GstClVideo) host = gst_cl_video_new (caps);
  return host ? choose_made (self, host, as_surface, error) : NULL;
}

GstClVideo *
gst_cl_negotiator_choose_output (GstClNegotiator *self, GstClVideo *in)
{
  const gboolean was = gst_cl_offers_set_narrow (TRUE);
  GstClVideo *out = choose_output (self, in, FALSE, NULL);

  gst_cl_offers_set_narrow (was);
  out = out ? out : choose_output (self, in, FALSE, NULL);
  return out || get_rules (self)->choose ? out
                                         : choose_output (self, in, TRUE, NULL);
}

GstClVideo *
gst_cl_negotiator_find_other_input (GstClNegotiator *self, const GstClVideo *in)
{
  g_autoptr (GstCaps) possible =
      gst_cl_negotiator_query (self, self->srcpad, NULL);
  g_autoptr (GstCaps) wanted = gst_caps_copy (in->caps);
  GstStructure *loose = gst_caps_get_structure (wanted, 0);

  gst_structure_remove_fields (
      loose, "width", "height", "framerate", "pixel-aspect-ratio", NULL);
  if (!gst_caps_can_intersect (wanted, possible))
    gst_structure_remove_fields (
        loose, "format", "colorimetry", "chroma-site", NULL);

  g_autoptr (GstCaps) other = gst_caps_intersect (wanted, possible);
  if (gst_caps_is_empty (other))
    return NULL;

  other = gst_caps_make_writable (gst_caps_truncate (other));
  GstStructure *fields = gst_caps_get_structure (other, 0);
  gst_structure_fixate_field_nearest_int (fields, "width", in->info.width);
  gst_structure_fixate_field_nearest_int (fields, "height", in->info.height);
  gst_structure_fixate_field_nearest_fraction (
      fields, "framerate", in->info.fps_n, in->info.fps_d);
  if (gst_structure_has_field (fields, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        fields, "pixel-aspect-ratio", in->info.par_n, in->info.par_d);
  other = gst_caps_fixate (other);
  return gst_cl_video_new (other);
}

void
gst_cl_negotiator_warn (GstClNegotiator *self, GstCaps *in_caps)
{
  g_autoptr (GstClVideo) in = gst_cl_video_new (in_caps);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClVideo) out = in && get_rules (self)->choose
      ? choose_output (self, in, FALSE, &error)
      : NULL;

  if (!out && error) {
    gst_cl_post_error (self->element, error);
    return;
  }

  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (self->srcpad, NULL);
  g_autofree gchar *from = gst_caps_to_string (in_caps);
  g_autofree gchar *to = gst_caps_to_string (wanted);

  GST_ELEMENT_WARNING (self->element, STREAM, FORMAT,
      ("Downstream accepts no format and colorimetry that these settings can "
       "make of the input"),
      ("input: %s; downstream: %s", from, to));
}
