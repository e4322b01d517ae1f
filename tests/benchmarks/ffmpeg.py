# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures one of FFmpeg's OpenCL filters on PoCL, on 1080p RGBA frames.

A long run less a short one leaves out the start and the build.
"""

import os
import subprocess
import sys
import time

from samples import print_sample

SHORT, LONG = 1, 11


def run(chain: str, frames: int) -> tuple[float, float]:
    """The seconds that it takes, and those of CPU time."""
    source = "testsrc2=s=1920x1080,format=rgba,loop=-1:1"
    start, before = time.monotonic(), os.times()
    subprocess.run(
        "ffmpeg -v error -nostdin -init_hw_device opencl=cl:0.0"
        f" -filter_hw_device cl -f lavfi -i {source} -frames:v {frames}"
        f" -vf hwupload,{chain},hwdownload,format=rgba -f null -".split(),
        env=os.environ | {"OCL_ICD_VENDORS": "pocl.icd"},
        check=True,
    )
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return time.monotonic() - start, cpu


def main() -> None:
    run(sys.argv[1], SHORT)
    short, long = run(sys.argv[1], SHORT), run(sys.argv[1], LONG)
    seconds = long[0] - short[0]
    print_sample(
        (LONG - SHORT) / seconds,
        (long[1] - short[1]) / seconds,
        [seconds / (LONG - SHORT)],
    )


if __name__ == "__main__":
    main()
