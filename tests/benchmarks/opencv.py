# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures OpenCV's match for an element's job, on random 1080p frames.

Each core has frames of its own, and buffers that it uses again.
"""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import cv2
import numpy as np
from samples import lens, print_sample

SECONDS = 1.5
CORES = len(os.sched_getaffinity(0))
EDGE = {"borderType": cv2.BORDER_REPLICATE}
SQUARE = np.ones((3, 3), np.uint8)
SHARPEN = np.array([[0, -1, 0], [-1, 5, -1], [0, -1, 0]], np.float32)
MASK = np.array([[1, 2, 0], [-1, 4, 3], [0, -2, 1]], np.float32) / 8

Image = Any


@cache
def get_maps() -> Any:
    """In OpenCV's fastest form."""
    places = np.frombuffer(lens(), np.float32).reshape(1080, 1920, 2)
    return cv2.convertMaps(places, None, cv2.CV_16SC2)


class Worker:
    """Each method takes RGB, and a filter gives RGB, as clfilter does."""

    def __init__(self, radius: int) -> None:
        self.box = (2 * radius + 1,) * 2
        self.out = np.empty((1080, 1920, 3), np.uint8)
        self.grays = np.empty((2, 1080, 1920), np.uint8)
        self.slope = np.empty((1080, 1920), np.int16)
        self.square = np.full((640, 640, 3), 114, np.uint8)
        self.mean = np.zeros((1080, 1920), np.float32)

    def luma(self, frame: Image) -> Image:
        return cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY, self.grays[0])

    def invert(self, frame: Image) -> None:
        cv2.bitwise_not(frame, self.out)

    def threshold(self, frame: Image) -> None:
        gray = self.luma(frame)
        cv2.threshold(gray, 127, 255, cv2.THRESH_BINARY, gray)
        cv2.cvtColor(gray, cv2.COLOR_GRAY2RGB, self.out)

    def sobel(self, frame: Image) -> None:
        gray = self.luma(frame)
        for dx in (1, 0):
            cv2.Sobel(gray, cv2.CV_16S, dx, 1 - dx, self.slope, **EDGE)
            cv2.convertScaleAbs(self.slope, self.grays[dx])
        cv2.add(gray, self.grays[1], gray)
        cv2.cvtColor(gray, cv2.COLOR_GRAY2RGB, self.out)

    def blur(self, frame: Image) -> None:
        cv2.blur(frame, self.box, self.out, **EDGE)

    def gaussian(self, frame: Image) -> None:
        cv2.GaussianBlur(frame, (7, 7), 1, self.out, **EDGE)

    def median(self, frame: Image) -> None:
        cv2.medianBlur(frame, 3, self.out)

    def erode(self, frame: Image) -> None:
        cv2.erode(frame, SQUARE, self.out)

    def dilate(self, frame: Image) -> None:
        cv2.dilate(frame, SQUARE, self.out)

    def sharpen(self, frame: Image) -> None:
        cv2.filter2D(frame, -1, SHARPEN, self.out, **EDGE)

    def convolve(self, frame: Image) -> None:
        cv2.filter2D(frame, -1, MASK, self.out, **EDGE)

    def denoise(self, frame: Image) -> None:
        """The same disc of radius 5."""
        cv2.bilateralFilter(frame, 11, 40, 3, self.out)

    def histogram(self, frame: Image) -> None:
        cv2.calcHist([self.luma(frame)], [0], None, [256], [0, 256])

    def histogram3d(self, frame: Image) -> None:
        """Counts only: OpenCV has nothing for the luma sums."""
        cv2.calcHist([frame], [0, 1, 2], None, [16] * 3, [0, 256] * 3)

    def remap(self, frame: Image) -> None:
        cv2.remap(frame, *get_maps(), cv2.INTER_LINEAR, self.out)

    def background(self, frame: Image) -> None:
        gray, gap = self.luma(frame), self.grays[1]
        cv2.absdiff(gray, cv2.convertScaleAbs(self.mean, gap), gap)
        cv2.threshold(gap, 16, 255, cv2.THRESH_BINARY, gap)
        cv2.countNonZero(gap)
        cv2.cvtColor(gap, cv2.COLOR_GRAY2RGB, self.out)
        cv2.accumulateWeighted(gray, self.mean, 0.05)

    def tensor(self, frame: Image) -> None:
        """Of NV12, as cltensor makes a letterbox."""
        nv12 = frame.reshape(-1, 1920)[:1620]
        cv2.cvtColor(nv12, cv2.COLOR_YUV2RGB_NV12, self.out)
        cv2.resize(self.out, (640, 360), self.square[140:500])
        cv2.dnn.blobFromImage(self.square, 1 / 255)


def work(function: Callable[[Image], None], frames: Image) -> list[float]:
    delays: list[float] = []
    start = before = time.monotonic()
    while before - start < SECONDS:
        function(frames[len(delays) % len(frames)])
        delays.append(time.monotonic() - before)
        before += delays[-1]
    return delays


def main() -> None:
    kernel, radius = sys.argv[1], int(sys.argv[2])
    cv2.ocl.setUseOpenCL(False)
    cv2.setNumThreads(1)
    shape = (CORES, max(32 // CORES, 2), 1080, 1920, 3)
    frames = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    functions = [getattr(Worker(radius), kernel) for _ in range(CORES)]
    for function in functions:
        function(frames[0][0])

    cpu = time.process_time()
    with ThreadPoolExecutor(CORES) as pool:
        delays = list(pool.map(work, functions, frames))
    print_sample(
        sum(len(own) / sum(own) for own in delays),
        (time.process_time() - cpu) / max(sum(own) for own in delays),
        [delay for own in delays for delay in own],
    )


if __name__ == "__main__":
    main()
