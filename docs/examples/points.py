#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Bins a stream of point clouds into 100^3 cells, and checks that with NumPy.

A cloud is one ARGB64 frame: each pixel is a point's x, y, z and value.
"""

import argparse
import sys
import time

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

WIDTH, HEIGHT, RATE, BINS = 350, 200, 25, 100

# One frame's sum in a cell has 32 bits, so the values have 15.
KERNEL = """
kernel void bin (global const ushort4 *points, global uint *results, uint bins)
{
  uint4 point = convert_uint4 (points[get_global_id (0)]);
  uint4 at = point * bins >> 16;
  uint cell = (at.x * bins + at.y) * bins + at.z;

  atomic_inc (&results[2 * cell]);
  atomic_add (&results[2 * cell + 1], point.w);
}
"""

Points = NDArray[np.uint16]


def make_cloud(random: np.random.Generator) -> Points:
    places = random.normal(32768, 9000, (WIDTH * HEIGHT, 3)).clip(0, 65535)
    values = random.integers(0, 32768, (WIDTH * HEIGHT, 1))
    return np.hstack([places, values]).astype(np.uint16)


def send(pipeline: Gst.Pipeline, clouds: list[Points], live: bool) -> None:
    """Returns when all have been counted."""
    source, sink = pipeline.get_by_name("in"), pipeline.get_by_name("out")
    start = time.monotonic()
    for number, cloud in enumerate(clouds):
        if live:
            time.sleep(max(start + number / RATE - time.monotonic(), 0))
        source.emit("push-buffer", Gst.Buffer.new_wrapped(cloud.tobytes()))
        while not sink.emit("try-pull-sample", Gst.SECOND):
            error = pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
            if error:
                sys.exit(error.parse_error()[0].message)
    print(f"{len(clouds) / (time.monotonic() - start):.1f} clouds a second")


def take_totals(element: Gst.Element) -> NDArray[np.uint64]:
    """Each cell's count and sum. No frame may be on its way meanwhile."""
    totals = element.emit("get-totals")
    element.emit("reset-totals")
    data = totals.get_value("data").get_data()
    return np.frombuffer(data, np.uint64).reshape(BINS, BINS, BINS, 2)


def check(totals: NDArray[np.uint64], kinds: list[Points], times: int) -> None:
    points = np.vstack(kinds)
    edges = [np.ceil(np.arange(BINS + 1) * 65536 / BINS)] * 3
    counts, _ = np.histogramdd(points[:, :3], edges)
    sums, _ = np.histogramdd(points[:, :3], edges, weights=points[:, 3])
    assert (totals == times * np.stack([counts, sums], axis=-1)).all()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="not at 25 Hz")
    live = not parser.parse_args().fast

    Gst.init(None)
    pipeline = Gst.parse_launch(
        "appsrc name=in format=time caps=video/x-raw,format=ARGB64,"
        f"width={WIDTH},height={HEIGHT},framerate={RATE}/1"
        " ! clfilter name=bins formats=ARGB64 grid=pixels output=passthrough"
        f" results-size={2 * BINS**3} accumulate=true parameters=p,bins={BINS}"
        " ! appsink name=out sync=false"
    )
    bins = pipeline.get_by_name("bins")
    bins.set_property("source", KERNEL)
    pipeline.set_state(Gst.State.PLAYING)

    random = np.random.default_rng(1)
    kinds = [make_cloud(random) for _ in range(10)]
    try:
        for times in (1, 50):
            send(pipeline, kinds * times, live)
            totals = take_totals(bins)
            check(totals, kinds, times)
            count, total = totals[50, 50, 50]
            print(f"the middle cell: {count} points, mean {total / count:.1f}")
        retried = bins.get_property("stats").get_value("frames-retried")
        print(f"{retried} clouds were started twice")
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
