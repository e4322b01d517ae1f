#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Shipped kernels and examples beside OpenCV, NumPy and videobalance.

The argument is the fault layer.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pipelines import noise, play, to_array  # isort: skip

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "docs" / "examples"
BACKGROUND = "clfilter kernel=background parameters=p,rate=0.004,level=20"


def filtered(line, picture, format=None):
    (buffer,) = play(line, [picture], format)
    return to_array(buffer, picture.dtype).astype(int)


def test_edges():
    picture = cv2.GaussianBlur(noise(60, 84, 3), (0, 0), 2)
    got = filtered(
        f'clfilter location="{EXAMPLES}/edges.cl" kernel=gray,smooth,slope,thin'
        " buffers=b,luma=4,soft=4,gradient=8 parameters=p,level=0.005",
        picture,
    ).reshape(picture.shape)

    def at(plane, dx, dy):
        return np.pad(plane, 1, "edge")[1 + dy : 61 + dy, 1 + dx : 85 + dx]

    luma = ((picture @ [9798, 19235, 3735] + 16384) >> 15) / 255
    taps = [(dx, dy) for dx in (-1, 0, 0, 1) for dy in (-1, 0, 0, 1)]
    soft = sum(at(luma, *tap) for tap in taps) / 16
    gx, gy = at(soft, 1, 0) - at(soft, -1, 0), at(soft, 0, 1) - at(soft, 0, -1)
    size = np.hypot(gx, gy)
    most = np.where(
        abs(gx) >= abs(gy),
        np.maximum(at(size, 1, 0), at(size, -1, 0)),
        np.maximum(at(size, 0, 1), at(size, 0, -1)),
    )
    wanted = (size > 0.005) & (size >= most)

    # Floats may decide a tie either way.
    gaps = [abs(gx) - abs(gy), size - most, size - 0.005]
    clear = abs(np.array(gaps)).min(axis=0) > 1e-6
    assert clear.mean() > 0.9 and 0.1 < wanted.mean() < 0.5
    assert (got[clear] == 255 * wanted[clear, None]).all()


def drifting_frames():
    """Noise on a ramp, so that every distance from the mean comes up."""
    dice = np.random.default_rng(1)
    ramps = [dice.integers(0, 60, (8, 68, 3)) + i // 6 for i in range(1000)]
    return [ramp.astype(np.uint8) for ramp in ramps]


def get_masks(line):
    return np.array([to_array(out) for out in play(line, drifting_frames())])


def test_background(layer):
    frames = [cv2.cvtColor(f, cv2.COLOR_RGB2GRAY) for f in drifting_frames()]
    masks = get_masks(BACKGROUND)
    mean = frames[0].astype(np.float32)
    for luma, mask in zip(frames, masks.reshape(-1, 8, 68, 3)):
        gap = abs(luma - mean)
        assert (mask[gap > 20.01] == 255).all() and not mask[gap < 19.99].any()
        cv2.accumulateWeighted(luma, mean, 0.004)
    assert 0.2 < masks.mean() / 255 < 0.8

    short = (
        f'clfilter location="{ROOT}/kernels/shipped/background.cl"'
        " results-size=1 buffers=b,mean=4"
        f" parameters=p,share={int(0.004 * 2**31)},level=20"
    )
    assert (get_masks(short) == masks).all()

    faults = (
        "device=0 discrete;"
        "device=0 call=clEnqueueNDRangeKernel nth=20 fault=late ms=500;"
        "device=1 call=clEnqueueReadBuffer nth=100 fault=lose"
    )
    digest = subprocess.check_output(
        [sys.executable, __file__],
        env=os.environ
        | {"OPENCL_LAYERS": layer, "CL_FAULTS": faults}
        | {"POCL_DEVICES": "pthread pthread pthread"},
    )
    assert digest == hashlib.sha256(masks.tobytes()).digest()


def test_remap(folder):
    path = folder / "map.bin"
    line = f'clfilter kernel=remap parameters="p,map=file:{path}"'
    picture = noise(40, 52, 3)
    places = np.random.default_rng(2).uniform(-3, 55, (30, 64, 2))
    places[0, :4, 0] = np.nan, np.inf, -1e30, 51
    places[1, :2] = (0.2, -0.3), (50.5, 38.5)
    places.astype(np.float32).tofile(path)
    resizing = f"{line} output=any ! video/x-raw,width=64,height=30"
    got = filtered(resizing, picture)
    wanted = cv2.remap(picture, np.float32(places), None, cv2.INTER_LINEAR)
    assert abs(got - wanted.ravel()).max() <= 1

    short = line.replace(
        "kernel=remap", f'location="{ROOT}/kernels/shipped/remap.cl"'
    )
    for source, format, made in (
        (picture, "RGB", "RGB"),
        (noise(1, 1, 4), "RGB", "RGB"),
        (noise(40, 52, 4), "ABGR", "GRAY8"),
        (noise(40, 52, 2), "GRAY16_LE", "GRAY16_LE"),
    ):
        rest = f" output=any ! video/x-raw,format={made},width=64,height=30"
        tuned = filtered(line + rest, source, format)
        assert np.array_equal(tuned, filtered(short + rest, source, format))

    lens = [EXAMPLES / "lens.py", "52", "40", path, "--k1=-0.3", "--k2=0.1"]
    subprocess.run(lens, check=True)
    camera = np.array([[52, 0, 25.5], [0, 52, 19.5], [0, 0, 1]])
    wanted = cv2.undistort(picture, camera, np.array([-0.3, 0.1, 0, 0]))
    assert abs(filtered(line, picture) - wanted.ravel()).max() <= 1


def test_balance():
    picture = noise(64, 68, 3)
    deep = noise(64, 68, 2).view(np.uint16)
    plain = "clfilter kernel=balance"
    assert (filtered(plain, picture) == picture.ravel()).all()
    assert (filtered(plain, deep, "GRAY16_LE") == deep.ravel()).all()

    gray = noise(64, 68)
    wanted = 255 * (gray.ravel() / 255) ** (1 / 2.2)
    got = filtered(f"{plain} parameters=p,gamma=2.2", gray)
    assert abs(got - wanted).max() < 1

    for settings in (
        "brightness=0.2,contrast=1.3",
        "brightness=-0.4,saturation=2",
        "hue=0.3,saturation=0.6,contrast=0.5",
        "hue=-0.9,contrast=2",
    ):
        got = filtered(f"{plain} parameters=p,{settings}", picture)
        peer = "videobalance " + settings.replace(",", " ")
        gaps = abs(got - filtered(peer, picture))
        assert gaps.max() <= 7 and gaps.mean() < 1.1, settings


if len(sys.argv) == 1:
    line = f"{BACKGROUND} scheduler=round-robin stall-timeout=200"
    sys.stdout.buffer.write(hashlib.sha256(get_masks(line).tobytes()).digest())
    sys.exit()

test_edges()
test_background(os.path.abspath(sys.argv[1]))
test_balance()
with tempfile.TemporaryDirectory() as scratch:
    test_remap(Path(scratch))
