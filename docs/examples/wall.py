#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""A live wall of four places, on which cameras come and go."""

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

WIDTH, HEIGHT = 160, 120  # of a place
CAMERA = "videotestsrc is-live=true pattern=white ! video/x-raw,format=NV12"


class Wall:
    def __init__(self) -> None:
        self.pipeline = Gst.parse_launch(
            "clcompositor name=wall background=black force-live=true"
            " ignore-inactive-pads=true min-upstream-latency=100000000"
            " ! video/x-raw,format=NV12,framerate=25/1,colorimetry=bt709,"
            f"width={2 * WIDTH},height={2 * HEIGHT}"
            " ! appsink name=out max-buffers=1 drop=true"
        )
        self.mixer = self.pipeline.get_by_name("wall")
        self.cameras: dict[int, Gst.Bin] = {}

    def add(self, place: int, line: str) -> None:
        camera = Gst.parse_bin_from_description(f"{line} ! queue", True)
        pad = self.mixer.request_pad_simple("sink_%u")
        pad.props.xpos = place % 2 * WIDTH
        pad.props.ypos = place // 2 * HEIGHT
        pad.props.width, pad.props.height = WIDTH, HEIGHT
        self.pipeline.add(camera)
        camera.get_static_pad("src").link(pad)
        camera.sync_state_with_parent()
        self.cameras[place] = camera

    def remove(self, place: int) -> None:
        camera = self.cameras.pop(place)
        output = camera.get_static_pad("src")

        # A camera whose pad has gone would post "not-linked".
        drop = Gst.PadProbeReturn.DROP
        output.add_probe(Gst.PadProbeType.DATA_DOWNSTREAM, lambda *_: drop)
        self.mixer.release_request_pad(output.get_peer())
        camera.set_state(Gst.State.NULL)
        self.pipeline.remove(camera)

    def read_lit_places(self) -> set[int]:
        sink = self.pipeline.get_by_name("out")
        frame = sink.emit("try-pull-sample", 60 * Gst.SECOND).get_buffer()
        corners = [
            place // 2 * HEIGHT * 2 * WIDTH + place % 2 * WIDTH
            for place in range(4)
        ]
        lumas = [frame.extract_dup(corner, 1)[0] for corner in corners]
        return {place for place, luma in enumerate(lumas) if luma > 128}

    def await_cameras(self) -> None:
        wanted = set(self.cameras)
        assert any(self.read_lit_places() == wanted for _ in range(1500))
        print("the wall shows", sorted(wanted))


def main() -> None:
    Gst.init(None)
    wall = Wall()
    wall.pipeline.set_state(Gst.State.PLAYING)
    try:
        wall.await_cameras()
        for place in (0, 3, 1):
            wall.add(place, CAMERA)
            wall.await_cameras()
        for place in (3, 0):
            wall.remove(place)
            wall.await_cameras()
        assert not wall.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
    finally:
        wall.pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
