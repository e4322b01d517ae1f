#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws a street, and saves it as each file that the manual's jobs read."""

import argparse
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

WIDTH, HEIGHT = 640, 360
HOUSES = ("#c8553d", "#f2b134", "#588b8b", "#f4e9cd", "#7d5ba6")

SDR = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709"
HDR_ON_ITS_SIDE = (
    "-vf transpose=clock,format=gbrp,zscale=tin=iec61966-2-1:pin=bt709"
    ":t=smpte2084:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le"
    " -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc"
)


def draw_street(time: float) -> Image.Image:
    """A car crosses it as the time goes from 0 to 1."""
    street = Image.new("RGB", (WIDTH, HEIGHT), "#8ecae6")
    draw = ImageDraw.Draw(street)
    draw.ellipse((560, 10, 610, 60), "#fff3b0")
    for i, colour in enumerate(HOUSES):
        left, top = 8 + 126 * i, 70 + 25 * (i * 2 % 3)
        draw.rectangle((left, top, left + 118, 260), colour)
        for y in range(top + 14, 225, 42):
            for x in range(left + 12, left + 100, 36):
                draw.rectangle((x, y, x + 22, y + 26), "#22333b")
    draw.rectangle((0, 260, WIDTH, HEIGHT), "#555b61")
    draw.rectangle((0, 338, WIDTH, 343), "white")

    x = round(60 + 330 * time)
    draw.rounded_rectangle((x + 25, 262, x + 95, 300), 12, "#d8f3ff")
    draw.rounded_rectangle((x, 284, x + 130, 316), 10, "#37d67a")
    for wheel in (x + 16, x + 90):
        draw.ellipse((wheel, 303, wheel + 25, 328), "black")
    return street


def bend(picture: Image.Image) -> Image.Image:
    """As a lens with a k1 of -0.3 sees it."""
    centre = np.array([WIDTH - 1, HEIGHT - 1]) / 2
    pixels = np.dstack(np.meshgrid(range(WIDTH), range(HEIGHT)))
    rays = bent = (pixels - centre) / WIDTH
    for _ in range(6):
        rays = bent / (1 - 0.3 * (rays**2).sum(axis=2, keepdims=True))
    at = (rays * WIDTH + centre).round().clip(0, 2 * centre).astype(int)
    return Image.fromarray(np.asarray(picture)[at[..., 1], at[..., 0]])


def ffmpeg(arguments: str, data: bytes = b"") -> None:
    command = ["ffmpeg", "-v", "error", "-y", *arguments.split()]
    subprocess.run(command, input=data, check=True)


def encode(name: str, frames: list[Image.Image], options: str) -> None:
    ffmpeg(
        f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r 30 -i -"
        f" {options} -c:v libx264 -crf 12 {name}",
        b"".join(frame.tobytes() for frame in frames),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frames", type=int, help="in each clip")
    count = parser.parse_args().frames
    frames = [draw_street(i / count) for i in range(count)]

    encode("in.mp4", frames, SDR)
    encode("wide.mp4", [bend(frame) for frame in frames], SDR)
    encode("turned.mp4", frames, HDR_ON_ITS_SIDE)
    ffmpeg("-i turned.mp4 -c copy -metadata:s:v rotate=90 phone.mp4")

    Path("photos").mkdir()
    for i, (left, right) in enumerate([(0, 640), (130, 400), (280, 640)]):
        frames[0].crop((left, 0, right, HEIGHT)).save(f"photos/{i + 1}.jpg")

    logo = Image.new("RGBA", (90, 90))
    ImageDraw.Draw(logo).ellipse((0, 0, 89, 89), "#102040c0")
    ImageDraw.Draw(logo).polygon([(33, 23), (33, 67), (69, 45)], "white")
    logo.save("logo.png")


if __name__ == "__main__":
    main()
