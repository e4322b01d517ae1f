/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element in a GstHarness, with seeded frames that check themselves and a
 * record of the bus. Each test chooses its drivers before it makes an element.
 */

#pragma once

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

#include "faults.h"
#include "reference.h"

#define FRAME_TIME (40 * GST_MSECOND)

/* Only a failing test waits this long. */
#define PATIENCE (60 * G_TIME_SPAN_SECOND)

#define WAIT_UNTIL(condition) \
  for (gint64 deadline = g_get_monotonic_time () + PATIENCE; !(condition); \
       g_usleep (2000)) \
  fail_if (g_get_monotonic_time () > deadline, "never: " #condition)

typedef enum
{
  DRIVER_POCL,
  DRIVER_POCL_DISCRETE,
  DRIVER_RUSTICL,
  N_DRIVERS,
} Driver;

/* The first two are the two data paths. */
#define N_PATHS 2

void use_layer (void);

/* @count PoCL devices under the fault layer, with @rules. */
void use_pocl (guint count, const gchar *rules);

/* Call it first, so that no other driver stands in for PoCL. Intel's does not
 * let a process exit while a kernel runs, and its heap grows with each context.
 */
void insist_on_pocl (void);

/* The same, with all devices on the data path @path. */
void use_path (Driver path, guint count, const gchar *rules);

/* FALSE, with a note, if CL_TEST_WITHOUT names @what. */
gboolean have (const gchar *what);

/* One device. FALSE if that driver is absent. */
gboolean use_driver (Driver driver);

/* PoCL and rusticl, which devices=portable,rusticl selects. */
gboolean use_two_vendors (void);

/* After that, the "devices" for one of the two. */
const gchar *select_vendor (Driver driver);

/* Loads all three drivers, for the tests that share this process. */
void share_drivers (void);

/* There, it sets "devices" to the test's driver in @element and its children.
 */
void confine_to_driver (GstElement *element);

typedef struct
{
  GMutex lock;
  GPtrArray *messages;
} Log;

/* Records all that @element posts. Free it once that has stopped. */
Log *log_new (GstElement *element);
void log_free (Log *log);

/* How many messages of @type hold @part in their text or structure. */
guint log_count (Log *log, GstMessageType type, const gchar *part);

/* Waits for a message of @type that holds all of the parts. */
void log_expect (Log *log, GstMessageType type, ...) G_GNUC_NULL_TERMINATED;
GstMessage *log_get (
    Log *log, GstMessageType type, const gchar *part, guint nth);

/* Waits for such a message, and returns the name of whoever posted it. */
const gchar *log_get_source (Log *log, GstMessageType type, const gchar *part);

typedef struct
{
  GstHarness *h;
  Log *log;
  GstVideoInfo in;
  Reference reference;
  KernelSettings settings;
  guint pushed, pulled;
  gboolean loses_offsets; /* so only its pixels tell which frame it is */
} Rig;

/* @line describes one element. Its output is compared with gray. */
Rig *rig_new (const gchar *line, ...) G_GNUC_PRINTF (1, 2);
void rig_free (Rig *rig);
void rig_set_input (Rig *rig, const gchar *format, gint width, gint height);
void rig_set_caps (Rig *rig, const gchar *caps);

/* The same with 64x48 RGB input. */
Rig *rig_new_rgb (const gchar *line);

Rig *rig_new_for (GstElement *element);

/* @line describes several elements. */
Rig *rig_new_bin (const gchar *line);

/* Borrowed. */
GstElement *child_of (GstElement *bin, const gchar *name);

/* A clfilter with 67x5 input. */
Rig *rig_new_filter (
    const gchar *source, const gchar *settings, const gchar *format);

/* A clmixer that blends sink_0 with itself, as that stands in for sink_1.
 */
Rig *rig_new_mixer (const gchar *settings);

/* A clcompositor that blends sink_0 onto its background, of which nothing
 * shows. */
Rig *rig_new_compositor (const gchar *settings);

/* A cltensor whose bytes are those of its RGB input. */
Rig *rig_new_tensor (const gchar *settings);

/* A clfilter that inverts RGB or gray only while its state has counted each
 * frame once. Its result is the number of pixels. */
Rig *rig_new_stateful_filter (const gchar *settings);

/* A clfilter that inverts, and that no driver has in its cache. */
Rig *rig_new_uncached_filter (void);

/* The data of the buffer's GstClResultsMeta, borrowed. */
GBytes *get_results (GstBuffer *buffer);

GstBuffer *make_frame (const GstVideoInfo *info, guint number);
GstBuffer *make_frame_with_layout (
    const GstVideoInfo *info, gsize size, gsize offset, gint stride);
void rig_push_from_pool (Rig *rig, GstBufferPool *pool);
void rig_push (Rig *rig, guint count);

/* Pushes until a frame is refused. The thread returns that GstFlowReturn. */
GThread *rig_push_in_thread (Rig *rig);

/* An active pool with a fixed number of buffers. */
GstBufferPool *make_pool (const GstVideoInfo *info, guint buffers);

/* Takes the next frames, which must be exact and in order. */
void rig_pull (Rig *rig, guint count);
void rig_pass (Rig *rig, guint count);

/* Passes frames until @device has done one more. */
void rig_pass_until_used (Rig *rig, guint device);
void rig_flush (Rig *rig);
void rig_expect_eos (Rig *rig);
GstVideoInfo rig_get_output (Rig *rig);

/* The first frame must end the stream with an error that holds the parts. */
#define rig_expect_refusal(rig, ...) \
  G_STMT_START \
  { \
    fail_unless_equals_int ( \
        gst_harness_push ((rig)->h, make_frame (&(rig)->in, 0)), \
        GST_FLOW_ERROR); \
    log_expect ((rig)->log, GST_MESSAGE_ERROR, __VA_ARGS__, NULL); \
  } \
  G_STMT_END

/* Compares @output with @reference of @input, in every pixel. */
void check_pixels (GstBuffer *input, const GstVideoInfo *in, GstBuffer *output,
    const GstVideoInfo *out, Reference reference,
    const KernelSettings *settings);

guint64 get_stat (GstElement *element, const gchar *name);

/* Each frame that came has left, was dropped or was flushed. */
void check_frames_add_up (GstElement *element);

/* Of the @nth selected device; NULL if there is none. */
GstStructure *get_device (GstElement *element, guint nth);
guint64 get_device_stat (GstElement *element, guint nth, const gchar *name);
gboolean device_is (GstElement *element, guint nth, const gchar *state);

/* Runs a launch line to its end, which must be EOS. */
void run_to_eos (GstElement *pipeline);
GstElement *launch (const gchar *line, ...) G_GNUC_PRINTF (1, 2);

guint from_environment (const gchar *name, guint usual);

/* The files that the process has open. */
guint count_descriptors (void);

/* @all with CL_TEST_ALL, and @few in a quick run. */
gint few_or_all (gint few, gint all);

/* Each of its tests runs in a process of its own. */
TCase *add_case (Suite *suite);

/* Such tests run one after the other in one process, since a driver takes a
 * second to load its compiler. They use one device, and inject no fault. */
#define add_shared_test(tc, function, count) \
  add_shared_function (tc, function, #function, count, 1)

/* The same for one whose cases each build programs of their own. A quick run
 * takes the first, and every @step-th from there. */
#define add_sampled_test(tc, function, count, step) \
  add_shared_function (tc, function, #function, count, few_or_all (step, 1))
void add_shared_function (
    TCase *tc, TFun function, const gchar *name, gint count, gint step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Log, log_free)
