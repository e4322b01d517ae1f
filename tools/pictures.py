# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws docs/images from the kernels, a benchmark's samples and a trace."""

import argparse
import contextlib
import io
import json
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from PIL import Image

DOCS = Path(__file__).resolve().parent.parent / "docs"
WIDTH, HEIGHT = 240, 160
STAGES = {"upload": "#4477aa", "kernel": "#ee6677", "download": "#228833"}
FILTERS = (
    "invert threshold sobel blur gaussian median erode dilate sharpen denoise"
)

DECODERS = "Six decoders at 4K to 640x360 RGB, in all"

# The clips that each job's picture shows.
JOBS = {
    "gray": "in gray",
    "wall": "wall",
    "logo": "in logo",
    "phone": "phone upright",
    "motion": "in moving",
    "lens": "wide straight",
    "kernel": "in ripple",
}

Picture = NDArray[np.uint8]
Sample = dict[str, float]


def save(name: str) -> None:
    plt.tight_layout()
    plt.savefig(DOCS / "images" / name, dpi=90, metadata={"Software": None})
    plt.close()


def make_picture() -> Picture:
    """Three noisy discs on a ramp."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    picture = np.dstack([30 + x * 0.35] * 3)
    for channel, (cx, cy) in enumerate([(95, 60), (145, 60), (120, 103)]):
        picture[..., channel] += 130 * (np.hypot(x - cx, y - cy) < 45)
    picture += np.random.default_rng(1).normal(0, 9, picture.shape)
    return np.asarray(picture.clip(0, 255), np.uint8)


def run(picture: Picture, line: str, shrink: int = 1) -> Picture:
    """What the end of a launch line makes of the picture."""
    height, width = HEIGHT // shrink, WIDTH // shrink
    with tempfile.NamedTemporaryFile() as file:
        file.write(picture.tobytes())
        file.flush()
        output = subprocess.check_output(
            shlex.split(
                f"gst-launch-1.0 -q filesrc location={file.name} ! "
                f"rawvideoparse format=rgb width={WIDTH} height={HEIGHT} ! "
                f"{line} ! video/x-raw,format=RGB,width={width},"
                f"height={height} ! fdsink"
            )
        )
    return np.frombuffer(output, np.uint8).reshape(height, width, 3)


def draw_panels(name: str, panels: dict[str, Picture]) -> None:
    rows = (len(panels) + 4) // 5
    _, axes = plt.subplots(rows, 5, figsize=(10, 1.7 * rows))
    for axis in axes.flat:
        axis.axis("off")
    for axis, (title, panel) in zip(axes.flat, panels.items()):
        axis.imshow(panel, interpolation="nearest")
        axis.set_title(title, fontsize=11)
    save(name)


def draw_elements() -> None:
    picture = make_picture()
    mixer = (
        "mix.sink_0 videotestsrc num-buffers=1 ! video/x-raw,framerate=25/1 ! "
        "mix.sink_1 clmixer name=mix kernel=blend"
    )
    draw_panels(
        "elements.png",
        {
            "input": picture,
            "clgrayscale": run(picture, "clgrayscale"),
            "clconvert, to 24x16": run(picture, "clconvert", 10),
            "clfilter kernel=sobel": run(picture, "clfilter kernel=sobel"),
            "clmixer kernel=blend": run(picture, mixer),
        },
    )


def draw_kernels() -> None:
    picture = make_picture()
    gain = shlex.quote(f"location={DOCS}/examples/gain.cl")
    panels = {
        "input": picture,
        "gain": run(picture, f"clfilter {gain} parameters=p,amount=0.5"),
    }
    for name in FILTERS.split():
        panels[name] = run(picture, f"clfilter kernel={name}")
    panels["convolve, embossing"] = run(
        picture,
        "clfilter kernel=convolve parameters=p,mask=<-2,-1,0,-1,1,1,0,1,2>",
    )
    draw_panels("kernels.png", panels)


def read_frame(name: str, number: int = 20) -> Picture:
    """As a player that knows nothing of HDR or of rotation shows it."""
    image = subprocess.check_output(
        f"ffmpeg -v error -noautorotate -i {name} -vf select=eq(n\\,{number})"
        " -frames:v 1 -pix_fmt rgb24 -c:v png -f image2pipe -".split()
    )
    return np.asarray(Image.open(io.BytesIO(image)))


def draw_job(name: str, *panels: Picture) -> None:
    height, gap = 180, 12
    images = [
        Image.fromarray(panel)
        .convert("RGB")
        .resize((panel.shape[1] * height // panel.shape[0], height))
        for panel in panels
    ]
    width = sum(image.width + gap for image in images) - gap
    strip, left = Image.new("RGB", (width, height), "white"), 0
    for image in images:
        strip.paste(image, (left, 0))
        left += image.width + gap
    strip.quantize(dither=Image.Dither.NONE).save(
        DOCS / "images" / "jobs" / f"{name}.png"
    )


def draw_jobs() -> None:
    """The page's own lines run on a drawn street, in the current folder."""
    shutil.copytree(DOCS / "examples", ".", dirs_exist_ok=True)
    subprocess.run([DOCS.parent / "tools" / "scene.py", "30"], check=True)
    page = (DOCS / "jobs.md").read_text()
    for lines in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        if "nvh264dec" not in lines:
            subprocess.check_output(["bash", "-ec", lines])

    for name, clips in JOBS.items():
        draw_job(name, *(read_frame(f"{clip}.mp4") for clip in clips.split()))
    draw_job("folder", *(read_frame(f"gray-{i}.png", 0) for i in (1, 2, 3)))
    tensor = np.fromfile("tensor.f32", np.float32).reshape(3, 640, 640)
    draw_job("tensor", *(tensor * 255).round().astype(np.uint8))


def draw_rates(name: str, rows: dict[str, list[Sample]], unit: str) -> None:
    rates = [statistics.median(s["fps"] for s in row) for row in rows.values()]
    colours = [
        "#bbbbbb"
        if row.startswith("limit")
        else "#ccbb44"
        if row.startswith(("libyuv", "videoconvert", "cudascale"))
        else "#4477aa"
        for row in rows
    ]
    _, axis = plt.subplots(figsize=(8, 0.8 + 0.3 * len(rows)))
    axis.bar_label(axis.barh(list(rows), rates, color=colours), fmt=" %.0f")
    axis.invert_yaxis()
    axis.set_xlabel(unit)
    axis.spines[["top", "right"]].set_visible(False)
    save(name)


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
    draw_elements()
    draw_kernels()
    tables = json.loads(args.samples.read_text())
    draw_rates("rates.png", tables["4K"], "4K frames a second, RGB to gray")
    draw_rates("jobs/decoder.png", tables[DECODERS], "4K frames a second")
    draw_overlap(args.trace)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        draw_jobs()


if __name__ == "__main__":
    main()
