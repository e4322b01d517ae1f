#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Fades from black to white in a second, and then changes the kernel."""

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstController", "1.0")
from gi.repository import Gst, GstController  # noqa: E402

CAPS = "video/x-raw,format=GRAY8,framerate=8/1"
STILL = """
kernel void still (global const uchar *src, global uchar *dst, uchar level)
{
  dst[get_global_id (1) * get_global_size (0) + get_global_id (0)] = level;
}
"""


def next_level(sink: Gst.Element) -> int:
    return int(sink.emit("pull-sample").get_buffer().extract_dup(0, 1)[0])


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "clmixer name=mix kernel=blend"
        " ! appsink name=out sync=false max-buffers=1"
        f" videotestsrc pattern=black ! {CAPS} ! mix.sink_0"
        f" videotestsrc pattern=white ! {CAPS} ! mix.sink_1"
    )
    mixer, sink = pipeline.get_by_name("mix"), pipeline.get_by_name("out")

    ramp = GstController.InterpolationControlSource()
    ramp.props.mode = GstController.InterpolationMode.LINEAR
    ramp.set(0, 0)
    ramp.set(Gst.SECOND, 1)
    child = mixer.get_child_by_name("parameters")
    binding = GstController.DirectControlBinding.new_absolute
    child.add_control_binding(binding(child, "amount", ramp))

    pipeline.set_state(Gst.State.PLAYING)
    try:
        levels = [next_level(sink) for _ in range(9)]
        print("the fade:", levels)
        assert levels == sorted(set(levels))

        # Changes that are notified together are applied together.
        with mixer.freeze_notify():
            mixer.props.kernel = "still"
            mixer.props.source = STILL
            mixer.props.parameters = Gst.Structure.new_from_string("p,level=7")
        waited = next(n for n in range(100000) if next_level(sink) == 7)
        print("the old kernel played", waited, "more frames")
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
