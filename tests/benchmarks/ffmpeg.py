# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures FFmpeg. The arguments are a source's size and format, and filters.

Filters that start with hwupload run on PoCL. A long run less a short one
leaves out the start and the build.
"""

import os
import subprocess
import sys
import time

from samples import print_sample

SHORT = 1
OPENCL = "-init_hw_device opencl=cl:0.0 -filter_hw_device cl"


def run(frames: int) -> tuple[float, float]:
    """The seconds that it takes, and those of CPU time."""
    size, pixels, chain = sys.argv[1:4]
    source = f"testsrc2=s={size},format={pixels},loop=-1:1"
    device = OPENCL if chain.startswith("hwupload") else ""
    start, before = time.monotonic(), os.times()
    subprocess.run(
        f"ffmpeg -v error -nostdin {device} -f lavfi -i {source}"
        f" -frames:v {frames} -vf {chain} -f null -".split(),
        env=os.environ | {"OCL_ICD_VENDORS": "pocl.icd"},
        check=True,
    )
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return time.monotonic() - start, cpu


def main() -> None:
    frames = 10 if sys.argv[3].startswith("hwupload") else 60
    run(SHORT)
    short, long = run(SHORT), run(SHORT + frames)
    seconds = long[0] - short[0]
    print_sample(
        frames / seconds, (long[1] - short[1]) / seconds, [seconds / frames]
    )


if __name__ == "__main__":
    main()
