#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sends NumPy frames through clgrayscale, and reads each one's histogram."""

import sys

import gi
import numpy as np
from numpy.typing import NDArray

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

WIDTH, HEIGHT = 321, 240


def stride(row_bytes: int) -> int:
    """GStreamer pads each row to a multiple of 4 bytes."""
    return (row_bytes + 3) // 4 * 4


def to_buffer(rgb: NDArray[np.uint8]) -> Gst.Buffer:
    rows = np.zeros((HEIGHT, stride(WIDTH * 3)), np.uint8)
    rows[:, : WIDTH * 3] = rgb.reshape(HEIGHT, WIDTH * 3)
    return Gst.Buffer.new_wrapped(rows.tobytes())


def to_gray(buffer: Gst.Buffer) -> NDArray[np.uint8]:
    data = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.uint8)
    return data.reshape(HEIGHT, stride(WIDTH))[:, :WIDTH]


def next_results(bus: Gst.Bus) -> NDArray[np.uint32]:
    wanted = Gst.MessageType.ELEMENT | Gst.MessageType.ERROR
    while True:
        message = bus.timed_pop_filtered(Gst.CLOCK_TIME_NONE, wanted)
        if message.type == Gst.MessageType.ERROR:
            sys.exit(message.parse_error()[0].message)
        if message.has_name("opencl-results"):
            data = message.get_structure().get_value("data")
            return np.frombuffer(data.get_data(), np.uint32)


def print_devices(element: Gst.Element) -> None:
    # PyGObject does not copy the entries, so `stats` must stay in a variable.
    stats = element.get_property("stats")
    devices = stats.get_value("devices")
    for device in devices:
        print(device.get_value("name"), device.get_value("frames"), "frames")


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "appsrc name=in format=time caps=video/x-raw,format=RGB,"
        f"width={WIDTH},height={HEIGHT},framerate=0/1 ! clgrayscale name=gray"
        " ! clfilter kernel=histogram post-results=true"
        " ! appsink name=out sync=false"
    )
    source, sink = pipeline.get_by_name("in"), pipeline.get_by_name("out")
    pipeline.set_state(Gst.State.PLAYING)

    random = np.random.default_rng(1)
    try:
        for rgb in random.integers(0, 256, (5, HEIGHT, WIDTH, 3), np.uint8):
            source.emit("push-buffer", to_buffer(rgb))
            histogram = next_results(pipeline.get_bus())
            gray = to_gray(sink.emit("pull-sample").get_buffer())

            assert (gray == (rgb @ [9798, 19235, 3735] + 16384) >> 15).all()
            assert (histogram == np.bincount(gray.flat, minlength=256)).all()
            print(f"mean {gray.mean():.1f}, most common {histogram.argmax()}")
        print_devices(pipeline.get_by_name("gray"))
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
