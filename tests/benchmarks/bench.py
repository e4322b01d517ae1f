#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the benchmark's cases in interleaved rounds, and prints tables."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from cases import GROUPS, Case, Machine

Sample = dict[str, float]


def measure(case: Case, machine: Machine) -> Sample:
    output = subprocess.check_output(
        case.command,
        env=os.environ | machine.environment | case.environment,
        timeout=150 if case.once else 90,
    )
    sample: Sample = json.loads(output)
    return sample


def median(samples: list[Sample], key: str) -> float:
    return statistics.median(sample[key] for sample in samples)


def format_row(name: str, samples: list[Sample]) -> str:
    rates = [sample["fps"] for sample in samples]
    rate = statistics.median(rates)
    cells = [
        name,
        f"{rate:.0f}" if rate >= 100 else f"{rate:.1f}",
        f"{50 * (max(rates) - min(rates)) / rate:.0f}%" if rate else "",
        *(f"{median(samples, key):.2f}" for key in ("cores", "p50", "p99")),
        f"{max(sample['max'] for sample in samples):.1f}",
        f"{max(sample['gap'] for sample in samples):.1f}",
        f"{median(samples, 'mib'):.0f}",
        f"{max(sample.get('stop', 0) for sample in samples):.0f}",
    ]
    if median(samples, "least_fps") != rate:
        cells[0] += f" (slowest: {median(samples, 'least_fps'):.1f})"
    return "| " + " | ".join(cells) + " |"


def print_tables(results: dict[str, dict[str, list[Sample]]]) -> None:
    for table, rows in results.items():
        print(
            f"\n{table}\n\n| | frames/s | ± | cores | delay ms | p99 ms "
            "| max ms | gap ms | MiB | stop ms |\n" + "| --- " * 10 + "|"
        )
        for name, samples in rows.items():
            print(format_row(name, samples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=", ".join(GROUPS))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", type=Path, help="also write each sample")
    args = parser.parse_args()
    for group in set(args.groups) - set(GROUPS):
        parser.error(f"no group {group}; there are: {', '.join(GROUPS)}")

    machine = Machine(args.build.resolve())
    cases = [
        case
        for group in args.groups or GROUPS
        for case in GROUPS[group](machine)
    ]
    print(f"{machine.cores} cores; devices: {'; '.join(machine.names)}")

    results: dict[str, dict[str, list[Sample]]] = {}
    failures = []
    for turn in range(args.rounds):
        for case in cases:
            if turn > 0 and case.once:
                continue
            print(
                f"round {turn + 1}: {case.table}, {case.name}", file=sys.stderr
            )
            try:
                sample = measure(case, machine)
            except subprocess.SubprocessError as error:
                failures.append(f"{case.table}, {case.name}: {error}")
                continue
            rows = results.setdefault(case.table, {})
            rows.setdefault(case.name, []).append(sample)
            if args.json:
                args.json.write_text(json.dumps(results, indent=1))

    print_tables(results)
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
