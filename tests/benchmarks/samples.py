# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints a peer's figures as the program measure does."""

import json
import resource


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
