# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures OpenCV's match for a shipped kernel, on random 1080p frames."""

import itertools
import json
import resource
import sys
import time
from collections.abc import Callable

import cv2
import numpy as np

SECONDS = 2

FUNCTIONS: dict[str, Callable[[object], object]] = {
    # The same disc of radius 5 as denoise.
    "bilateralFilter": lambda frame: cv2.bilateralFilter(frame, 11, 40, 3),
    # Counts only: OpenCV has nothing for the luma sums.
    "calcHist": lambda frame: cv2.calcHist(
        [frame], [0, 1, 2], None, [100] * 3, [0, 256] * 3
    ),
}


def main() -> None:
    function = FUNCTIONS[sys.argv[1]]
    cv2.ocl.setUseOpenCL(False)
    frames = np.random.default_rng(1).integers(
        0, 256, (24, 1080, 1920, 3), np.uint8
    )
    function(frames[0])

    delays = []
    start, cpu = time.monotonic(), time.process_time()
    for frame in itertools.cycle(frames):
        before = time.monotonic()
        if before - start > SECONDS:
            break
        function(frame)
        delays.append(1000 * (time.monotonic() - before))

    elapsed = time.monotonic() - start
    sample = {
        "fps": len(delays) / elapsed,
        "least_fps": len(delays) / elapsed,
        "cores": (time.process_time() - cpu) / elapsed,
        "p50": np.median(delays),
        "p99": np.percentile(delays, 99),
        "max": max(delays),
        "gap": max(delays),
        "mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }
    print(json.dumps(sample))


if __name__ == "__main__":
    main()
