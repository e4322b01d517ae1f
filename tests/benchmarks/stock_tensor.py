# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures a letterboxed tensor that videoconvertscale and NumPy make."""

import os
import time

import gi
import numpy as np
from samples import print_sample

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

SECONDS = 1.5


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "videotestsrc num-buffers=1 pattern=snow"
        " ! video/x-raw,format=NV12,width=1920,height=1080 ! imagefreeze"
        f" ! videoconvertscale n-threads={len(os.sched_getaffinity(0))}"
        " ! video/x-raw,format=RGB,width=640,height=640,pixel-aspect-ratio=1/1"
        " ! appsink name=out sync=false max-buffers=4"
    )
    sink = pipeline.get_by_name("out")
    tensor = np.empty((3, 640, 640), np.float32)
    delays: list[float] = []
    pipeline.set_state(Gst.State.PLAYING)
    sink.emit("pull-sample")

    cpu = time.process_time()
    start = before = time.monotonic()
    while before - start < SECONDS:
        buffer = sink.emit("pull-sample").get_buffer()
        _, mapped = buffer.map(Gst.MapFlags.READ)
        pixels = np.frombuffer(mapped.data, np.uint8).reshape(640, 640, 3)
        np.multiply(pixels.transpose(2, 0, 1), np.float32(1 / 255), tensor)
        buffer.unmap(mapped)
        delays.append(time.monotonic() - before)
        before += delays[-1]
    cores = (time.process_time() - cpu) / sum(delays)
    pipeline.set_state(Gst.State.NULL)
    print_sample(len(delays) / sum(delays), cores, delays)


if __name__ == "__main__":
    main()
