/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded simulations of the engine, and of device health and bands alone.
 * No thread, no driver and no clock takes part. */

#include "policy/gstclbands.h"
#include "policy/gstclblame.h"
#include "policy/gstclcosts.h"
#include "policy/gstclhealth.h"
#include "rig.h"
#include "world.h"

#define SEEDS 50

static gdouble
run_rate (World *world, guint seed)
{
  world->seed = seed;
  world_run (world);
  return world->rate;
}

GST_START_TEST (test_random_worlds_keep_order_and_bounds)
{
  for (guint seed = 0; seed < 2000; seed++) {
    g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
    World world = {
      .n_devices = g_rand_int_range (dice, 1, WORLD_DEVICES + 1),
      .n_streams = g_rand_int_range (dice, 1, 5),
      .policy = g_rand_boolean (dice),
      .depth = g_rand_int_range (dice, 1, 17),
      .frames = 60,
      .jitter = g_rand_double (dice),
      .hang_chance = g_rand_boolean (dice) ? 0.02 : 0,
    };

    for (guint i = 0; i < world.n_devices; i++)
      world.costs[i] =
          g_rand_double_range (dice, 0.2, g_rand_boolean (dice) ? 5 : 300);
    fail_unless (run_rate (&world, seed) > 0);
  }
}
GST_END_TEST;

GST_START_TEST (test_unequal_devices_give_their_summed_rate)
{
  World world = { 3, { 10, 20, 40 }, 1, .depth = __i__, .frames = 3000,
    .jitter = 0.1 };

  for (guint seed = 0; seed < SEEDS; seed++)
    fail_unless (
        run_rate (&world, seed) >= 0.9 * 175, "seed %u: %f", seed, world.rate);

  world.policy = GST_CL_POLICY_ROUND_ROBIN;
  fail_unless (run_rate (&world, 0) < 80);
}
GST_END_TEST;

GST_START_TEST (test_very_slow_device_costs_nothing)
{
  World world = { 2, { __i__ ? 5 : 300, __i__ ? 300 : 5 }, 1, .depth = 2,
    .frames = 1000, .jitter = 0.1 };

  for (guint seed = 0; seed < SEEDS; seed++)
    fail_unless (
        run_rate (&world, seed) >= 0.95 * 200, "seed %u: %f", seed, world.rate);
}
GST_END_TEST;

GST_START_TEST (test_four_streams_each_get_their_share)
{
  World world = { __i__, { 10, 20, 40 }, 4, .depth = 2, .frames = 1500,
    .jitter = 0.1 };
  const gdouble total = __i__ == 1 ? 100 : __i__ == 2 ? 150 : 175;

  for (guint seed = 0; seed < SEEDS / 5; seed++) {
    fail_unless (run_rate (&world, seed) >= 0.9 * total, "seed %u: %f", seed,
        world.rate);
    fail_unless (world.least_rate >= 0.85 * total / 4, "seed %u: %f", seed,
        world.least_rate);
  }
}
GST_END_TEST;

GST_START_TEST (test_device_that_lowers_the_total_is_left_idle)
{
  /* While the second works, the first takes half as long again. */
  World world = { 2, { 1, 7 }, 1, .depth = 2, .frames = 20000, .jitter = 0.1,
    .interference = 0.5 };

  for (guint seed = 0; seed < SEEDS / 5; seed++)
    fail_unless (
        run_rate (&world, seed) >= 950, "seed %u: %f", seed, world.rate);
}
GST_END_TEST;

GST_START_TEST (test_device_that_has_become_fast_is_found)
{
  World world = { 2, { 10, 200 }, 1, .depth = 2, .frames = 4000,
    .later_cost = 10 };

  fail_unless (run_rate (&world, 0) > 160, "%f", world.rate);
}
GST_END_TEST;

GST_START_TEST (test_health_stalls_and_answers)
{
  GstClockTime next = GST_CLOCK_TIME_NONE;
  GstClHealth health = { 0 };

  gst_cl_health_start (&health);
  gst_cl_health_note_progress (&health, 5 * GST_SECOND);
  fail_unless_equals_int (gst_cl_health_check (&health, TRUE, GST_SECOND,
                              6 * GST_SECOND - 1, &next),
      GST_CL_VERDICT_NONE);
  fail_unless_equals_uint64 (next, 6 * GST_SECOND);
  fail_unless_equals_int (
      gst_cl_health_check (&health, FALSE, GST_SECOND, 9 * GST_SECOND, &next),
      GST_CL_VERDICT_NONE);
  fail_unless_equals_int (
      gst_cl_health_check (&health, TRUE, 0, 9 * GST_SECOND, &next),
      GST_CL_VERDICT_NONE);
  fail_unless_equals_int (
      gst_cl_health_check (&health, TRUE, GST_SECOND, 6 * GST_SECOND, &next),
      GST_CL_VERDICT_STALLED);
  fail_unless_equals_int (
      gst_cl_health_check (&health, TRUE, GST_SECOND, 14 * GST_SECOND, &next),
      GST_CL_VERDICT_NONE);
  fail_unless_equals_int (
      gst_cl_health_check (&health, TRUE, GST_SECOND, 15 * GST_SECOND, &next),
      GST_CL_VERDICT_HOPELESS);

  gst_cl_health_note_progress (&health, 16 * GST_SECOND);
  fail_unless_equals_int (
      gst_cl_health_check (&health, TRUE, GST_SECOND, 16 * GST_SECOND, &next),
      GST_CL_VERDICT_ANSWERED);
  fail_unless_equals_int (health.state, GST_CL_STATE_READY);
}
GST_END_TEST;

GST_START_TEST (test_backoff_doubles_and_is_forgiven)
{
  GstClHealth health = { 0 };

  for (guint i = 0; i < 12; i++) {
    gst_cl_health_fail (&health, GST_SECOND);
    fail_unless_equals_uint64 (health.retry_at,
        GST_SECOND + MIN ((50 * GST_MSECOND) << i, 5 * GST_SECOND));
    gst_cl_health_start (&health);
    gst_cl_health_note_frame (&health);
  }
  for (guint i = 0; i < 20; i++)
    gst_cl_health_note_frame (&health);
  gst_cl_health_fail (&health, 0);
  fail_unless_equals_uint64 (health.retry_at, 50 * GST_MSECOND);
}
GST_END_TEST;

GST_START_TEST (test_bands_cover_the_frame_and_stay_short)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  for (guint i = 0; i < 2000; i++) {
    const guint height = g_rand_int_range (dice, 1, 4400);
    /* Up to 6 s a frame, the lower half up to twice as dear as the upper. */
    const gdouble frame_time =
        g_rand_boolean (dice) ? 1e6 : g_rand_double (dice) * 3e9;
    const gdouble upper = MIN (frame_time / height, 2e7),
                  lower = upper * g_rand_double_range (dice, 1, 2);
    gdouble row_time = 0;
    guint launches = 0;

    for (guint frame = 0; frame < 4; frame++) {
      GstClBands bands;
      guint rows;

      gst_cl_bands_init (&bands, height, row_time);
      for (launches = 0; (rows = gst_cl_bands_peek (&bands)); launches++) {
        const gdouble time =
            2e4 + rows * (bands.top + rows > height / 2 ? lower : upper);

        if (time > 100 * GST_MSECOND)
          fail ("case %u: a launch of %f ns", i, time);
        gst_cl_bands_advance (&bands, (GstClockTime) time);
      }
      fail_unless_equals_int (bands.top, height);
      row_time = bands.row_time;
    }
    fail_if (frame_time == 1e6 && launches > 1,
        "case %u: a light frame in %u launches", i, launches);
  }
}
GST_END_TEST;

GST_START_TEST (test_only_the_crashing_kernel_ends_its_stream)
{
  for (guint seed = 0; seed < 10 * SEEDS; seed++) {
    const guint streams = 2 + seed / 3 % 3, guilty = seed / 9 % streams;
    World world = { 1 + seed % 3, { 10, 20, 40 }, streams, .depth = 2,
      .frames = 100, .jitter = 0.5,
      .kernels = {
          WORLD_HEALTHY, WORLD_HEALTHY, WORLD_TRUSTED, WORLD_HEALTHY } };

    world.kernels[guilty] = WORLD_CRASHING;
    run_rate (&world, seed);
    fail_unless (world.failed == 1U << guilty && world.blamed == world.failed,
        "seed %u: streams %x have failed, %x are blamed", seed,
        (guint) world.failed, (guint) world.blamed);
  }
}
GST_END_TEST;

GST_START_TEST (test_compiling_stops_the_stall_clock_for_a_while)
{
  GstClockTime next = GST_CLOCK_TIME_NONE, now = GST_SECOND;
  GstClHealth health = { 0 };

  gst_cl_health_start (&health);
  gst_cl_health_note_progress (&health, now);
  do {
    now += 100 * GST_MSECOND;
    gst_cl_health_note_compiling (
        &health, now < 1500 * GST_MSECOND ? 0 : 1500 * GST_MSECOND, now);
  } while (gst_cl_health_check (&health, TRUE, GST_SECOND, now, &next) ==
      GST_CL_VERDICT_NONE);

  /* Half the timeout before a build that never ends, and half after. */
  fail_unless_equals_uint64 (now, 22 * GST_SECOND);
}
GST_END_TEST;

GST_START_TEST (test_only_the_endless_kernel_is_blamed)
{
  for (guint seed = 0; seed < 4 * SEEDS; seed++) {
    World world = { 2 + seed % 2, { 10, 20, 40 }, 4, .depth = 2, .frames = 100,
      .jitter = 0.5, .stall_timeout = GST_SECOND,
      .kernels = {
          WORLD_HEALTHY, WORLD_TRUSTED, WORLD_HEALTHY, WORLD_HEALTHY } };

    world.kernels[seed / 2 % 4] = WORLD_ENDLESS;
    run_rate (&world, seed);
    fail_unless (world.blamed == 1U << seed / 2 % 4,
        "seed %u: streams %x are blamed", seed, (guint) world.blamed);
  }
}
GST_END_TEST;

GST_START_TEST (test_stall_is_blamed_on_the_first_launch_not_the_oldest_attempt)
{
  GstClStreamRecord streams[2] = { 0 };
  GstClFrameRecord frames[2] = { 0 };
  const GstClWitness witnesses[] = {
    { "older", &streams[0], &frames[0], 0, TRUE, .started = 1, .since = 4 },
    { "endless", &streams[1], &frames[1], 0, TRUE, .started = 2, .since = 3 },
  };

  fail_unless_equals_string (
      gst_cl_blame_stall (witnesses, 2, NULL, 9).attempt, "endless");
  fail_unless_equals_uint64 (streams[0].struck, 0);
}
GST_END_TEST;

GST_START_TEST (test_one_reset_of_two_devices_convicts_no_kernel)
{
  GstClBlame blame = { 0 };
  GstClStreamRecord stream = { 0 };
  GstClFrameRecord frames[2] = { 0 };
  const GstClWitness witnesses[] = {
    { "first", &stream, &frames[0], 0, TRUE, .started = 1 },
    { "second", &stream, &frames[1], 1, TRUE, .started = 2 },
    { "again", &stream, &frames[0], 2, TRUE, .started = 5 },
  };

  for (guint i = 0; i < 3; i++)
    fail_unless_equals_int (
        gst_cl_blame_failure (&blame, &witnesses[i], 1, NULL, 3 + 2 * i).guilt,
        i < 2 ? GST_CL_GUILT_STRIKE : GST_CL_GUILT_TWO_DEVICES);
}
GST_END_TEST;

GST_START_TEST (test_cost_carries_over_to_other_sizes)
{
  GstClCosts costs = { 0 };

  fail_unless_equals_int (gst_cl_costs_get (&costs, 1000).samples, 0);

  /* 500 and one for each unit. */
  gst_cl_costs_add (&costs, 1000, 1500, FALSE, 1);
  fail_unless_equals_uint64 (gst_cl_costs_get (&costs, 8000).cost, 12000);
  fail_unless (gst_cl_costs_get (&costs, 8000).estimated);
  gst_cl_costs_add (&costs, 8000, 8500, FALSE, 2);
  fail_if (gst_cl_costs_get (&costs, 8000).estimated);
  for (guint64 size = 10; size < 1000000; size *= 3)
    fail_unless_equals_uint64 (
        gst_cl_costs_get (&costs, size).cost, 500 + size);
}
GST_END_TEST;

/* The last device would be too slow for any one of them. */
GST_START_TEST (test_many_streams_share_all_devices_fairly)
{
  World world = { 3, { 1, 1.5, 12 }, WORLD_STREAMS, .depth = 3, .frames = 300,
    .jitter = 0.2 };
  const gdouble total = 1000 / 1.0 + 1000 / 1.5 + 1000 / 12.0;

  for (guint seed = 0; seed < 3; seed++) {
    fail_unless (run_rate (&world, seed) >= 0.97 * total, "seed %u: %f", seed,
        world.rate);
    fail_unless (world.least_rate >= 0.8 * world.rate / WORLD_STREAMS,
        "seed %u: %f of %f", seed, world.least_rate, world.rate);
  }
}
GST_END_TEST;

static Suite *
simulation_suite (void)
{
  Suite *suite = suite_create ("simulation");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_random_worlds_keep_order_and_bounds);
  tcase_add_loop_test (tc, test_unequal_devices_give_their_summed_rate, 2, 4);
  tcase_add_loop_test (tc, test_very_slow_device_costs_nothing, 0, 2);
  tcase_add_loop_test (tc, test_four_streams_each_get_their_share, 1, 4);
  tcase_add_test (tc, test_device_that_lowers_the_total_is_left_idle);
  tcase_add_test (tc, test_device_that_has_become_fast_is_found);
  tcase_add_test (tc, test_health_stalls_and_answers);
  tcase_add_test (tc, test_backoff_doubles_and_is_forgiven);
  tcase_add_test (tc, test_bands_cover_the_frame_and_stay_short);
  tcase_add_test (tc, test_only_the_crashing_kernel_ends_its_stream);
  tcase_add_test (tc, test_compiling_stops_the_stall_clock_for_a_while);
  tcase_add_test (tc, test_only_the_endless_kernel_is_blamed);
  tcase_add_test (
      tc, test_stall_is_blamed_on_the_first_launch_not_the_oldest_attempt);
  tcase_add_test (tc, test_one_reset_of_two_devices_convicts_no_kernel);
  tcase_add_test (tc, test_cost_carries_over_to_other_sizes);
  tcase_add_test (tc, test_many_streams_share_all_devices_fairly);
  return suite;
}

GST_CHECK_MAIN (simulation);
