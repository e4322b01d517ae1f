#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs an ONNX detector on several videos, and draws its boxes on them.

The model has the input and the output of YOLOv8: a square of RGB from 0 to 1,
and for each box its centre, its size and a score for each class.
"""

import argparse
import ctypes
import sys
from typing import Any

import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

# Without this, OpenCV's libraries make Mesa's OpenCL drivers crash.
ctypes.CDLL("libgcc_s.so.1", ctypes.RTLD_GLOBAL)
import cv2  # noqa: E402

LEAST_SCORE, MOST_OVERLAP = 0.25, 0.45
GREEN = (0, 255, 0)


def start(source: str, size: int) -> Gst.Pipeline:
    """Its two sinks get each frame once: as a tensor, and as a picture."""
    pipeline = Gst.parse_launch(
        "uridecodebin name=source ! video/x-raw ! tee name=both"
        f" ! queue ! cltensor width={size} height={size} fit=letterbox"
        " border-color=0xff727272"
        " ! appsink name=tensors sync=false max-buffers=2"
        " both. ! queue ! clconvert ! video/x-raw,format=BGRx"
        " ! appsink name=pictures sync=false max-buffers=2"
    )
    uri = source if Gst.uri_is_valid(source) else Gst.filename_to_uri(source)
    pipeline.get_by_name("source").props.uri = uri
    pipeline.set_state(Gst.State.PLAYING)
    return pipeline


def pull(pipeline: Gst.Pipeline, name: str) -> Gst.Sample | None:
    """None at the end of the video."""
    sink = pipeline.get_by_name(name)
    while not (sample := sink.emit("try-pull-sample", Gst.SECOND // 10)):
        if error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
            sys.exit(error.parse_error()[0].message)
        if sink.props.eos:
            break
    return sample


def find_boxes(model: Any, tensor: Gst.Buffer, size: int) -> Any:
    """The two opposite corners of each box, in the source's pixels."""
    _, mapped = tensor.map(Gst.MapFlags.READ)
    values = np.frombuffer(mapped.data, np.float32)
    model.setInput(values.reshape(1, 3, size, size))
    found = model.forward()[0]
    tensor.unmap(mapped)

    found = found.reshape(len(found), -1).T
    boxes = np.hstack([found[:, :2] - found[:, 2:4] / 2, found[:, 2:4]])
    scores = found[:, 4:].max(axis=1)
    kept = cv2.dnn.NMSBoxes(boxes, scores, LEAST_SCORE, MOST_OVERLAP)
    corners = boxes[list(kept)].reshape(-1, 2, 2).cumsum(axis=1)

    meta = tensor.get_custom_meta("GstClTensorMeta").get_structure()
    xx, xy, x0, yx, yy, y0 = map(meta.get_value, "xx xy x0 yx yy y0".split())
    return np.rint(corners @ [[xx, yx], [xy, yy]] + [x0, y0]).astype(int)


def draw(sample: Gst.Sample, boxes: Any, path: str) -> None:
    buffer, fields = sample.get_buffer(), sample.get_caps().get_structure(0)
    pixels = np.frombuffer(buffer.extract_dup(0, buffer.get_size()), np.uint8)
    picture = pixels.reshape(fields.get_value("height"), -1, 4)[..., :3].copy()
    for first, last in boxes:
        cv2.rectangle(picture, first.tolist(), last.tolist(), GREEN)
    cv2.imwrite(path, picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("sources", nargs="+", help="files, or v4l2:// URIs")
    parser.add_argument("--size", type=int, default=640)
    args = parser.parse_args()

    Gst.init(None)
    model = cv2.dnn.readNetFromONNX(args.model)
    playing = dict(enumerate(start(name, args.size) for name in args.sources))
    frame = 0
    try:
        while playing:
            for number, pipeline in list(playing.items()):
                tensor = pull(pipeline, "tensors")
                picture = pull(pipeline, "pictures")
                if tensor and picture:
                    boxes = find_boxes(model, tensor.get_buffer(), args.size)
                    draw(picture, boxes, f"found-{number}-{frame:05}.png")
                else:
                    playing.pop(number).set_state(Gst.State.NULL)
            frame += 1
    finally:
        for pipeline in playing.values():
            pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
