# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the peers share: an input, and the way to print their figures."""

import json
import resource
from array import array


def lens() -> bytes:
    """The map of a barrel's undistortion at 1080p, as pairs of float32."""
    places = array("f")
    for y in range(-540, 540):
        for x in range(-960, 960):
            scale = 1 - 0.2 * (x * x + y * y) / 1920**2
            places.extend((960 + x * scale, 540 + y * scale))
    return places.tobytes()


def print_sample(fps: float, cores: float, delays: list[float]) -> None:
    """The delays are in seconds."""
    times = sorted(1000 * delay for delay in delays)
    memory = max(
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    sample = {
        "fps": fps,
        "least_fps": fps,
        "cores": cores,
        "p50": times[len(times) // 2],
        "p99": times[len(times) * 99 // 100],
        "max": times[-1],
        "gap": times[-1],
        "mib": memory / 1024,
    }
    print(json.dumps(sample))
