#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes the map with which clfilter kernel=remap undistorts a lens.

The lens is given in the terms of OpenCV's camera calibration.
"""

import argparse

import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("width", type=int)
parser.add_argument("height", type=int)
parser.add_argument("output")
parser.add_argument("--focal", type=float, help="in pixels (the width)")
parser.add_argument("--k1", type=float, default=0, help="below 0 for a barrel")
parser.add_argument("--k2", type=float, default=0)
lens = parser.parse_args()

focal = lens.focal or lens.width
centre = np.array([lens.width - 1, lens.height - 1]) / 2
pixels = np.dstack(np.meshgrid(range(lens.width), range(lens.height)))
rays = (pixels - centre) / focal
square = (rays**2).sum(axis=2, keepdims=True)
bent = rays * (1 + lens.k1 * square + lens.k2 * square**2)
(bent * focal + centre).astype(np.float32).tofile(lens.output)
