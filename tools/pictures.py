# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws docs/images from the kernels, a benchmark's samples and a trace."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH, HEIGHT = 240, 160
STAGES = {"upload": "#4477aa", "kernel": "#ee6677", "download": "#228833"}


def save(name: str) -> None:
    plt.tight_layout()
    plt.savefig(DOCS / "images" / name, dpi=90, metadata={"Software": None})
    plt.close()


def make_picture() -> NDArray[np.uint8]:
    """Three noisy discs on a ramp."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    picture = np.dstack([30 + x * 0.35] * 3)
    for channel, (cx, cy) in enumerate([(95, 60), (145, 60), (120, 103)]):
        picture[..., channel] += 130 * (np.hypot(x - cx, y - cy) < 45)
    picture += np.random.default_rng(1).normal(0, 9, picture.shape)
    return np.asarray(picture.clip(0, 255), np.uint8)


def run_filter(
    picture: NDArray[np.uint8], settings: list[str]
) -> NDArray[np.uint8]:
    with tempfile.NamedTemporaryFile() as file:
        file.write(picture.tobytes())
        file.flush()
        output = subprocess.check_output(
            ["gst-launch-1.0", "-q", "filesrc", f"location={file.name}", "!"]
            + f"rawvideoparse format=rgb width={WIDTH} height={HEIGHT}".split()
            + ["!", "clfilter", *settings, "!", "fdsink"]
        )
    return np.frombuffer(output, np.uint8).reshape(picture.shape)


def draw_kernels() -> None:
    picture = make_picture()
    gain = [f"location={DOCS}/examples/gain.cl", "parameters=p,amount=0.5"]
    panels = {"input": picture, "gain": run_filter(picture, gain)}
    for name in ("invert", "threshold", "sobel", "blur", "denoise"):
        panels[name] = run_filter(picture, [f"kernel={name}"])

    _, axes = plt.subplots(2, 4, figsize=(9, 3.6))
    for axis in axes.flat:
        axis.axis("off")
    for axis, (name, panel) in zip(axes.flat, panels.items()):
        axis.imshow(panel)
        axis.set_title(name)
    save("kernels.png")


def draw_rates(samples: Path) -> None:
    rows = json.loads(samples.read_text())["4K"]
    rates = [statistics.median(s["fps"] for s in row) for row in rows.values()]
    colours = [
        "#bbbbbb"
        if name.startswith("limit")
        else "#ccbb44"
        if name.startswith(("libyuv", "videoconvert"))
        else "#4477aa"
        for name in rows
    ]
    _, axis = plt.subplots(figsize=(8, 4))
    axis.bar_label(axis.barh(list(rows), rates, color=colours), fmt=" %.0f")
    axis.invert_yaxis()
    axis.set_xlabel("4K frames a second, RGB to gray")
    axis.spines[["top", "right"]].set_visible(False)
    save("rates.png")


def draw_overlap(trace: Path) -> None:
    events = json.loads(trace.read_text())["traceEvents"]
    events = [event for event in events if event["name"] in STAGES]
    first = events[len(events) // 2]["args"]["frame"]
    events = [e for e in events if first <= e["args"]["frame"] < first + 6]
    events.sort(key=lambda event: event["args"]["frame"])
    start = min(event["ts"] for event in events)

    _, axis = plt.subplots(figsize=(8, 2.6))
    for stage, colour in STAGES.items():
        spans = [event for event in events if event["name"] == stage]
        axis.barh(
            [f"frame {span['args']['frame']}" for span in spans],
            [span["dur"] / 1000 for span in spans],
            left=[(span["ts"] - start) / 1000 for span in spans],
            color=colour,
            label=stage,
        )
    axis.invert_yaxis()
    axis.set_xlabel("ms")
    axis.legend(frameon=False)
    axis.spines[["top", "right"]].set_visible(False)
    save("overlap.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="from ./run bench --json")
    parser.add_argument("trace", type=Path, help="a trace-file of one GPU")
    args = parser.parse_args()

    plt.switch_backend("agg")
    draw_kernels()
    draw_rates(args.samples)
    draw_overlap(args.trace)


if __name__ == "__main__":
    main()
