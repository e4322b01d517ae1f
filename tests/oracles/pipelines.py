# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sends NumPy frames through a launch line, for the tests beside this file."""

import os

# Mesa's drivers crash beside the libraries of OpenCV and Pillow.
os.environ["OCL_ICD_VENDORS"] = "pocl.icd"

import gi  # noqa: E402
import numpy as np  # noqa: E402

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

Gst.init(None)


def play(line, frames, format=None):
    """Yields each output buffer. The frames' rows must need no padding."""
    height, width = frames[0].shape[:2]
    format = format or ("RGB" if frames[0].ndim == 3 else "GRAY8")
    pipeline = Gst.parse_launch(
        f"appsrc name=in format=time caps=video/x-raw,format={format},"
        f"width={width},height={height},framerate=25/1 ! {line}"
        " ! appsink name=out sync=false"
    )
    pipeline.set_state(Gst.State.PLAYING)
    try:
        for frame in frames:
            buffer = Gst.Buffer.new_wrapped(frame.tobytes())
            pipeline.get_by_name("in").emit("push-buffer", buffer)
        for _ in frames:
            sink = pipeline.get_by_name("out")
            sample = sink.emit("try-pull-sample", 60 * Gst.SECOND)
            error = pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
            assert sample and not error, error and error.parse_error()
            yield sample.get_buffer()
    finally:
        pipeline.set_state(Gst.State.NULL)


def to_array(buffer, dtype=np.uint8):
    return np.frombuffer(buffer.extract_dup(0, buffer.get_size()), dtype)


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 256, shape, np.uint8)
