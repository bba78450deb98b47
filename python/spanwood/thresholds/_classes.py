"""Whether the classes of one level are groups, or what chance leaves of a single cloud."""

import math
from typing import NamedTuple

import numpy as np

from spanwood import _core
from spanwood._base import Floats, Integers, chance_of_gap
from spanwood.thresholds._evidence import Evidence
from spanwood.thresholds._strata import Strata

_TESTED_CLASSES, _MISSES, _TESTED_ROWS = 12, 3, 96
_TAIL = 20  # the tail of one cloud leaves clumps this many times smaller than its core
_LARGEST_CLUMP = 24  # rows that a tail may leave together by chance
_RARE, _VERY_RARE = 0.03, 1e-6  # chances of a gap
_LINE = 0.9  # of the spread, along one direction
_WILD = 2  # times the width of the other rows
_OUTLYING, _OUTLYING_RADII = 4.5, 2  # standard deviations along the row's direction, and in all


def smallest_group(n_rows: int, n_clusters: Integers | int) -> Integers:
    """Lone rows and pairs are strays, unless the classes are pairs on average."""
    return np.where(3 * n_clusters > n_rows, 2, 3)


class _Pair(NamedTuple):
    """Where the rows of two classes lie on the line through their means, the first below."""

    first: Floats
    second: Floats
    cut: float  # the shortest cut edge
    step: float  # of rounding
    # Of their own spread, along that line. Near 1, every chance gap parts the rows, so a real one
    # has many more to beat.
    share: float

    def are_apart(self) -> bool:
        first, second, gap = self.first, self.second, self.second.min() - self.first.max()
        smaller, larger = sorted((first, second), key=len)
        # Strays and other classes may lie between the two, but none in the shortest cut edge.
        if max(self._chance(side, min(gap, self.cut)) for side in (first, second)) < _VERY_RARE:
            return True
        may_be_clump = len(smaller) <= _LARGEST_CLUMP and 2 * len(smaller) < len(larger)
        if may_be_clump and self.is_clump(gap):
            return False
        variances = first.var(), second.var()
        if len(larger) <= _LARGEST_CLUMP:  # the larger of two rough estimates would be too large
            variance, margin = sum(variances) / 2, 1 + 0.3 * self.share
        else:
            variance, margin = max(variances), 1.2 if self.share > _LINE else 1
        # A rounded value stands for an even spread over its step.
        spread = margin * math.sqrt(variance + self.step**2 / 12)
        return bool(second.mean() - first.mean() > _core.chance_separation(len(smaller)) * spread)

    def is_clump(self, gap: float) -> bool:
        """Whether the smaller class may be a chance clump in the tail of the larger."""
        smaller, larger = sorted((self.first, self.second), key=len)
        is_far = gap > np.ptp(larger) + 2 * self.step
        return self._chance(smaller, gap) > _RARE / (1 if is_far else max(1, 5 * self.share))

    def _chance(self, places: Floats, gap: float) -> float:
        return chance_of_gap(gap - self.step, np.ptp(places) + self.step, len(places))


class Classes:
    """The classes of a level, of which those that are not strays may be groups.

    `gap` is the length of the shortest cut edge, and `step` that of a rounding step, or 0.
    """

    def __init__(
        self, evidence: Evidence, strata: Strata, n_clusters: int, gap: float, step: float
    ) -> None:
        self._evidence, self._strata = evidence, strata
        self._gap, self._step = gap / evidence.unit, step / evidence.unit
        self._labels = strata.labels(n_clusters)
        sizes = np.bincount(self._labels, strata.sizes)
        self._groups = np.flatnonzero(sizes >= smallest_group(len(strata.rows), n_clusters))
        self._sizes = sizes[self._groups]

    def stand_apart(self) -> bool:
        """Whether three rows in four lie in a class well apart from its nearest of like size."""
        second, largest = np.sort(self._sizes)[-2:]
        if _TAIL * second < largest:
            return False
        ends = np.cumsum(self._sizes)
        drawn = ends.searchsorted((np.arange(_TESTED_CLASSES) + 0.5) / _TESTED_CLASSES * ends[-1])
        tested, votes = np.unique(drawn, return_counts=True)
        misses = 0
        for group, other, vote in zip(tested, self._nearest(tested), votes, strict=True):
            misses += 0 if self._pair(group, other).are_apart() else vote
            if misses > _MISSES:
                return False
        return True

    def are_more_than_a_tail(self) -> bool:
        """Whether a class besides the largest is too large, or too tight, for a clump in a tail."""
        second = np.argsort(-self._sizes, kind="stable")[1:2]
        if self._sizes[second[0]] > max(_LARGEST_CLUMP, self._sizes.max() / _TAIL):
            return True
        pair = self._pair(second[0], self._nearest(second)[0])
        return not pair.is_clump(pair.cut)

    def have_wild_strays(self) -> bool:
        """Whether the strays lie much farther from the one group than that is wide."""
        rows = self._rows(0, 1000)
        farthest = self._dissimilarities(rows, np.arange(1)).argmax(1)
        return bool(self._gap / _WILD > self._dissimilarities(rows, farthest).max())

    def have_outlying_strays(self) -> bool:
        """Whether no stray could be a row of the one group, if that were a normal cloud."""
        core = self._rows(0)
        rows = np.append(core, np.setdiff1d(self._strata.rows, core))
        squares = self._dissimilarities(rows, np.arange(len(core)))
        within, to_strays = np.split(np.square(squares / squares.max()), [len(core)], 1)
        # All three are squares: the group's radius, a stray's distance from its mean, and its
        # standard deviation in that direction.
        radius = within.mean() / 2
        distances = to_strays.mean(0) - radius
        with np.errstate(divide="ignore", invalid="ignore"):
            spreads = (to_strays - within.mean(1, keepdims=True)).var(0) / (4 * distances)
        least = np.maximum(_OUTLYING**2 * spreads, _OUTLYING_RADII**2 * radius)
        return bool((distances > least).all())

    def _pair(self, group: int, other: int) -> _Pair:
        first, second = self._rows(group), self._rows(other)
        rows, n = np.concatenate([first, second]), len(first)
        squares = self._dissimilarities(rows, np.arange(len(rows)))
        unit = float(squares.max()) or 1.0
        squares = np.square(squares / unit)
        # The difference of a row's mean squared distances to the two classes is its place on that
        # line. The row is left out of its own class, or in many columns any split would look real.
        is_first = np.arange(len(rows)) < n
        places = squares[:, :n].sum(1) / (n - is_first)
        places -= squares[:, n:].sum(1) / (len(second) - ~is_first)
        places /= math.sqrt(2 * max(places[n:].mean() - places[:n].mean(), 1e-12))
        along = n * places[:n].var() + len(second) * places[n:].var()
        overall = (squares[:n, :n].sum() / n + squares[n:, n:].sum() / len(second)) / 2
        share = min(1.0, along / overall) if overall else 1.0
        return _Pair(places[:n], places[n:], self._gap / unit, self._step / unit, share)

    def _nearest(self, tested: Integers) -> Integers:
        """For each tested class, the nearest that has at least a quarter of its size."""
        strata, sizes = self._strata, self._sizes
        firsts = np.unique(self._labels, return_index=True)[1][self._groups]
        distances = self._dissimilarities(strata.rows[strata.starts[firsts]], tested)
        distances[np.arange(len(tested)), tested] = np.inf
        distances[4 * sizes < np.minimum(sizes[tested], np.sort(sizes)[-2])[:, None]] = np.inf
        return distances.argmin(1)

    def _rows(self, group: int, count: int = _TESTED_ROWS) -> Integers:
        return self._strata.draw(np.flatnonzero(self._labels == self._groups[group]), count)

    def _dissimilarities(self, rows: Integers, places: Integers) -> Floats:
        block = self._evidence.dissimilarities(rows)
        assert block is not None
        return block(places)
