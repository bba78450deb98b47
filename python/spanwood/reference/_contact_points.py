"""The plain contact cut's points: their spacing, density, rounding steps, links and contacts."""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from spanwood import _core
from spanwood._base import Floats, Integers
from spanwood.reference.trees import all_edges, kruskal

FITTED = SimpleNamespace(**_core.CONTACT_CONSTANTS)
NEIGHBORS = 10
STEP_TOLERANCE = 1.01  # between steps of rounding, after storage


def median(values: Floats, weights: Floats | None = None) -> float:
    """The lower median."""
    order = np.argsort(values)
    so_far = np.cumsum(np.ones(len(values)) if weights is None else weights[order])
    return float(values[order[np.searchsorted(so_far, so_far[-1] / 2)]])


class Points:
    """The distinct rows, of which there must be two or more, in lexicographic order."""

    def __init__(self, X: Any) -> None:
        distinct, back, count = np.unique(
            np.asarray(X, float), axis=0, return_inverse=True, return_counts=True
        )
        self.X: Floats = distinct[:, np.ptp(distinct, axis=0) > 0]
        self.of_row: Integers = back.ravel()
        self.n = n = len(distinct)
        self.rows: Floats = count.astype(float)
        self.mass: Floats = self.rows / median(self.rows)
        self.are_heaps = n <= 16 and median(self.rows) >= 2 * n
        # The least mass of a grain in each run of the merging, and of an isolated group.
        self.grain_mass = [
            FITTED.grain_size * math.sqrt(n) * FITTED.grain_growth**run for run in range(3)
        ]
        self.group_mass = max(2, self.grain_mass[-1])

        squares = np.sum([(column[:, None] - column) ** 2 for column in self.X.T], axis=0)
        self.neighbors: Integers = np.argsort(squares, kind="stable")[:, 1 : NEIGHBORS + 1]
        self.distances: Floats = np.sqrt(np.take_along_axis(squares, self.neighbors, 1))
        self.tree = [(math.sqrt(s), u, v) for s, u, v in kruskal(n, all_edges(n, squares.item))]

        self.rank = min(max(n // 4, 1), NEIGHBORS // 2)
        self.spacing: Floats = np.array([self._spacing(i) for i in range(n)])
        nearby = np.c_[self.mass, self.mass[self.neighbors[:, : self.rank]]].mean(axis=1)
        self.log_density: Floats = np.log(nearby) - 2 * np.log(self.spacing)
        self.steps: Floats = np.array([self._rounding_step(column) for column in self.X.T])
        self.on_even_curve = self._even_curves()

        # A link leads to a neighbour or along the tree. The shortest come first.
        self.outward = [
            (math.sqrt(squares[u, v]), u, v) for u in range(n) for v in self.neighbors[u]
        ]
        links = sorted((self.link_length(d, u, v), u, v) for d, u, v in self.outward + self.tree)
        self.link_ends: Integers = np.array([(u, v) for _, u, v in links])
        self.link_lengths: Floats = np.array([length for length, _, _ in links])
        self.link_contacts: Floats = np.array([self.contact(*link) for link in links])

    def link_length(self, distance: float, u: int, v: int) -> float:
        """Along an even curve, any link that is longer than a step counts as an isolating one."""
        if self.on_even_curve[u] and self.on_even_curve[v]:
            step = max(self.distances[u, 1], self.distances[v, 1])
            if distance > FITTED.even_steps * step:
                return float(FITTED.isolation * distance)
        return distance

    def contact(self, length: float, u: int, v: int) -> float:
        stretch = length**2 / (self.spacing[u] * self.spacing[v])
        return math.exp(-min(stretch, 20)) * math.sqrt(self.mass[u] * self.mass[v])

    def shows_gap(self, u: int, v: int) -> bool:
        """Not between heaps, nor if one step of rounding makes up most of the distance."""
        offsets = abs(self.X[u] - self.X[v])
        step = offsets[offsets <= self.steps * STEP_TOLERANCE].max(initial=0)
        return not (self.are_heaps or 2 * step**2 > STEP_TOLERANCE**2 * (offsets @ offsets))

    def dimension(self) -> float:
        """Of the neighbourhoods, from how much farther twice the neighbours reach."""
        far = self.distances.shape[1]
        near = max(1, far // 2)
        growth = np.log(self.distances[:, far - 1] / self.distances[:, near - 1]).mean()
        dimension = max(1, math.log(far / near) / growth) if growth > 0 else 1
        return float(min(dimension, self.X.shape[1]))

    def _spacing(self, i: int) -> float:
        """The distance to the 5th neighbour or, in a smaller isolated group, the group's width."""
        reach = self.distances[:, self.rank - 1]
        mass, width = self.mass[i], 0.0
        for distance, j in zip(self.distances[i, : self.rank], self.neighbors[i], strict=False):
            own = max(width, reach[j])
            if mass >= self.group_mass and distance > FITTED.isolation * own:
                return float(own)
            mass, width = mass + self.mass[j], distance
        return float(reach[i])

    def _rounding_step(self, column: Floats) -> float:
        """The usual distance to the next value, if most values are shared or evenly spaced."""
        values, place, count = np.unique(column, return_inverse=True, return_counts=True)
        gaps = np.diff(values, prepend=-np.inf, append=np.inf)
        to_next = np.minimum(gaps[:-1], gaps[1:])[place]
        step = median(to_next)
        is_even = (to_next <= step * STEP_TOLERANCE) & (step <= to_next * STEP_TOLERANCE)
        is_grid = np.mean(count[place] > 1) > 1 / 2 or is_even.mean() > 3 / 4
        # Two or three values may as well be groups, unless neighbours commonly differ by that much.
        is_usual = self.n > NEIGHBORS and step <= median(self.spacing) * STEP_TOLERANCE
        return step if is_grid and (len(values) > 3 or is_usual) else 0

    def _even_curves(self) -> list[bool]:
        """On a curve, most neighbours are equally far from two points and farther from a third."""
        if self.n <= NEIGHBORS:
            return [False] * self.n
        first, second, third = self.distances.T[:3]
        looks_even = (second < FITTED.even_steps**2 * first) & (third > FITTED.even_steps * second)
        looks_even &= self.mass == 1
        return [looks_even[around].sum() >= 7 for around in self.neighbors]
