"""The plain contact cut's dip: how far the density of rows falls between two places."""

import math
from typing import NamedTuple

import numpy as np

from spanwood._base import Floats
from spanwood.reference._contact_points import Points

STATIONS = 16  # the density is measured at so many even steps


class Dip(NamedTuple):
    depth: float = 0  # the log of the lower peak's density, over that of the trough
    significance: float = 0  # in standard errors


def deepest(places: Floats, step: float, rows: Floats, clumps: Floats, floor: float) -> Dip:
    """The deepest dip between the places 0 and 1, of places that are known to within a step."""
    # A kernel half a step wide levels the ripple that rounding leaves.
    away = (np.linspace(0, 1, STATIONS + 1)[:, None] - places) / max(1 / 8, step / 2)
    kernel = np.exp(-(away**2) / 2) * (abs(away) <= 3.9) * rows
    height, variance = kernel.sum(axis=1), kernel @ clumps

    def fall(peak: int, trough: int) -> Dip:
        if not (top := height[peak]) > (bottom := height[trough]):
            return Dip()
        clump = (variance[peak] + variance[trough]) / (top + bottom)
        if top < 1.5 * clump:  # one observation is no peak
            return Dip()
        # The root of a Poisson count has the variance 1/4; under this kernel, 1/4 over root 2.
        error = math.sqrt(2 * clump / 4 / math.sqrt(2))
        depth = math.log((top + clump) / (bottom + clump))
        return Dip(depth, max(0, math.sqrt(floor * top) - math.sqrt(bottom)) / error)

    dips = []
    for trough in range(1, STATIONS):
        peaks = int(height[:trough].argmax()), trough + 1 + int(height[trough + 1 :].argmax())
        dips.append(np.min([fall(peak, trough) for peak in peaks], axis=0))
    return Dip(*np.max(dips, axis=0))


def clumps_of(points: Points) -> Floats:
    """The rows that vary as one with each row of a point.

    Rows that coincide are one observation, unless rounding made them equal or the data is heaps.
    """
    coincide = points.distances < 0.01 * points.distances[:, -1:]
    rows = points.rows + (points.rows[points.neighbors] * coincide).sum(axis=1)
    is_rounded = points.distances[:, 0] <= 2 * np.linalg.norm(points.steps)
    return np.where(is_rounded | points.are_heaps, 1, rows)
