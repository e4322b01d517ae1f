#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""cltensor beside OpenCV and Pillow, and its example on a tiny model."""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pipelines import noise, play, to_array  # isort: skip

import cv2
import numpy as np
import onnx
from onnx import helper, numpy_helper
from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
WIDTH, HEIGHT = 75, 70
MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
BORDER = 114


def fit_picture(picture, fit, resize):
    height, width = picture.shape[:2]
    if fit == "stretch":
        return resize(picture, (WIDTH, HEIGHT))

    scale = (min if fit == "letterbox" else max)(WIDTH / width, HEIGHT / height)
    width, height = round(width * scale), round(height * scale)
    x, y = abs(WIDTH - width) // 2, abs(HEIGHT - height) // 2
    resized = resize(picture, (width, height))
    if fit == "crop":
        return resized[y : y + HEIGHT, x : x + WIDTH]
    canvas = np.full((HEIGHT, WIDTH, *picture.shape[2:]), BORDER, np.uint8)
    canvas[y : y + height, x : x + width] = resized
    return canvas


def pillow_resize(picture, size):
    return np.array(Image.fromarray(picture).resize(size, Image.BILINEAR))


def compare(picture, antialias, fit, layout, dtype, channels):
    count = 1 if channels == "gray" else 3
    mean, std = MEAN[:count], STD[:count]
    line = (
        f"cltensor width={WIDTH} height={HEIGHT} antialias={antialias}"
        f" fit={fit} layout={layout} data-type={dtype} channels={channels}"
        f" border-color={0xFF000000 + 0x10101 * BORDER}"
    )
    if dtype != "uint8":
        line += f' mean="{mean}" std="{std}"'
    (buffer,) = play(line, [picture])

    resize = pillow_resize if antialias else cv2.resize
    fitted = fit_picture(picture, fit, resize)
    if count == 1:
        fitted = cv2.cvtColor(fitted, cv2.COLOR_RGB2GRAY)
    wanted = cv2.dnn.blobFromImage(fitted, swapRB=channels == "bgr")[0]
    wanted = wanted.transpose(1, 2, 0)

    got = to_array(buffer, dtype)
    if layout == "nchw":
        got = got.reshape(count, HEIGHT, WIDTH).transpose(1, 2, 0)
    got = got.reshape(HEIGHT, WIDTH, count)
    samples = got if dtype == "uint8" else np.rint((got * std + mean) * 255)
    assert abs(samples - wanted).max() <= 1, line
    if dtype != "uint8":
        assert (got == ((samples / 255 - mean) / std).astype(dtype)).all(), line


def test_values():
    pictures = itertools.cycle(
        [noise(108, 192, 3), noise(301, 100, 3), noise(20, 32, 3)] * 2
        + [noise(480, 640, 3)]
    )
    for case in itertools.product(
        (False, True),
        ("stretch", "letterbox", "crop"),
        ("nchw", "nhwc"),
        ("float32", "float16", "uint8"),
        ("rgb", "bgr", "gray"),
    ):
        compare(next(pictures), *case)


def save_model(path):
    """It finds one box around all red pixels, by their moments."""
    side = 64
    y, x = np.mgrid[:side, :side] + 0.5
    sums = np.stack([x, y, np.ones_like(x)]).reshape(3, -1)
    constants = {
        "redness": np.array([1, -1, -1]).reshape(1, 3, 1, 1),
        "moments": np.stack([*sums[:2], 8 * sums[2], 8 * sums[2], sums[2]]),
        "areas": np.stack([sums[2]] * 5),
    }
    nodes = [
        helper.make_node("Conv", ["in", "redness"], ["a"], kernel_shape=[1, 1]),
        helper.make_node("Relu", ["a"], ["b"]),
        helper.make_node("Flatten", ["b"], ["red"]),
        helper.make_node("Gemm", ["red", "moments"], ["c"], transB=1),
        helper.make_node("Gemm", ["red", "areas"], ["d"], transB=1),
        helper.make_node("Div", ["c", "d"], ["out"]),
    ]
    floats = onnx.TensorProto.FLOAT
    graph = helper.make_graph(
        nodes,
        "red",
        [helper.make_tensor_value_info("in", floats, [1, 3, side, side])],
        [helper.make_tensor_value_info("out", floats, [1, 5])],
        [
            numpy_helper.from_array(value.astype(np.float32), name)
            for name, value in constants.items()
        ],
    )
    onnx.save(helper.make_model(graph), path)


def test_example(folder):
    save_model(str(folder / "red.onnx"))
    places = {(320, 180): (250, 40), (120, 200): (30, 150)}
    for number, ((width, height), (x, y)) in enumerate(places.items()):
        picture = np.zeros((height, width, 3), np.uint8)
        picture[y - 6 : y + 6, x - 6 : x + 6, 0] = 255
        Image.fromarray(picture).save(folder / f"in {number}.png")

    subprocess.run(
        [sys.executable, EXAMPLES / "detect.py", "--size=64", "red.onnx"]
        + ["in 0.png", "in 1.png"],
        cwd=folder,
        env=os.environ | {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors"},
        check=True,
    )
    for number, (size, centre) in enumerate(places.items()):
        drawn = np.array(Image.open(folder / f"found-{number}-00000.png"))
        rows, columns = np.nonzero(drawn[..., 1] == 255)
        corners = np.array([columns.min(), rows.min(), columns.max() + 1])
        reach = max(size) / 64 * 4
        wanted = [centre[0] - reach, centre[1] - reach, centre[0] + reach]
        assert drawn.shape[1::-1] == size
        assert abs(corners - wanted).max() <= 2, (corners, wanted)


test_values()
with tempfile.TemporaryDirectory() as scratch:
    test_example(Path(scratch))
