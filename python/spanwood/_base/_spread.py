"""A column's spread, measured so that neither a wild cell nor far-apart groups decide it."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spanwood import _core
from spanwood._base._gaps import FEW_ROWS
from spanwood._base._types import Floats, Integers

# The textbooks' scalings hold for skewed values too. A gross error is this many times as wild.
GROSS = 3
_FEWEST_WITH_WILD_CELLS = 8
_WILD_SHARE = 0.02  # of a column's values, at each end
_MOST_SEARCHED_ROWS = 192  # evenly spaced quantiles stand for a longer column
_MOST_SEARCHED_COLUMNS = 128  # the widest ones
_BLOCK = 2**14  # rows
_UNRELATED = 0.05  # the share of a column's variance that groups may explain, beyond chance
_BLURRED = 2.5  # noise blurs a gap of less than this many times its own radius
# Groups this many standard deviations apart show through noise; more would drown other columns.
_VISIBLE_GAP = 10


class Spreads(NamedTuple):
    """For each column, without its wild cells: the mean, and standard deviations."""

    mean: Floats
    overall: Floats
    within_groups: Floats  # the overall one, unless the column falls into far-apart groups


class _Groups(NamedTuple):
    """Those of one column, as ``spanwood/columns.hpp`` describes them."""

    is_likely: bool
    is_clear: bool
    is_wide: bool
    spread: float
    gap: float
    borders: Floats


class SortedColumns:
    """A table's columns in rising order. Nothing that they tell depends on the rows' order."""

    def __init__(self, table: Floats) -> None:
        self._table, self._each = table, np.arange(table.shape[1])
        self._sorted = np.array(table.T, order="C")
        for part in np.array_split(self._sorted, min(table.shape[1], 1 + table.size // 2**20)):
            part.sort()  # in parts, so that Ctrl-C is answered
        self._low, self._high = _ordinary_places(self._sorted)
        self._least = self._sorted[self._each, self._low]
        self._most = self._sorted[self._each, self._high]
        # In this unit no square overflows or vanishes.
        self._unit = np.maximum(self._most, -self._least).clip(np.finfo(np.float64).tiny)

    def pull_in_wild_cells(self, times: float = 1) -> Floats:
        """The table with each wild cell moved to the end of its column's other values.

        A cell must lie `times` as far out as usual. A table that has none is returned itself.
        """
        low, high = self._low, self._high
        if times != 1 and (high - low < len(self._table) - 1).any():
            low, high = _ordinary_places(self._sorted, times)
        if (high - low == len(self._table) - 1).all():
            return self._table
        return self._table.clip(self._sorted[self._each, low], self._sorted[self._each, high])

    def spreads(self) -> Spreads:
        places = np.arange(len(self._table))
        is_ordinary = (places >= self._low[:, None]) & (places <= self._high[:, None])
        columns = self._sorted.clip(self._least[:, None], self._most[:, None]) / self._unit[:, None]
        mean, overall = columns.mean(1, where=is_ordinary), columns.std(1, where=is_ordinary)
        within, unit = overall.copy(), self._unit
        for column, found in self._groups.items():
            within[column] = found.spread if found.is_wide else overall[column]
        return Spreads(mean * unit, overall * unit, within * unit)

    def weights(self) -> Floats:
        """How much each standardised column must be stretched for no groups to be lost in noise.

        On ordinary tables all are 1, since groups that show in one column show in others too.
        """
        weights = np.ones(len(self._each))
        if len(self._table) <= FEW_ROWS:
            return weights
        wide = {j: found for j, found in self._groups.items() if found.is_likely and found.is_wide}
        if not any(found.is_clear for found in wide.values()):
            return weights
        is_other = self._least < self._most
        is_other[list(wide)] = False
        may_be_noise = is_other.copy()
        may_be_noise[[j for j, found in self._groups.items() if found.is_likely]] = False
        if 2 * may_be_noise.sum() < max(is_other.sum(), 1):
            return weights
        table = self._table.clip(self._least, self._most) / self._unit
        table -= table.mean(0)
        overall = np.sqrt(np.einsum("ij,ij->j", table, table) / len(table))
        table /= np.where(overall > 0, overall, 1)
        for column, found in wide.items():
            labels = found.borders.searchsorted(self._table[:, column] / self._unit[column])
            if _are_hidden(table, labels, may_be_noise, int(is_other.sum())):
                weights[column] = overall[column] / max(found.spread, found.gap / _VISIBLE_GAP)
        return weights.clip(1).round(6)  # the sums depend on the rows' order in their last bits

    @cached_property
    def _groups(self) -> dict[int, _Groups]:
        n = len(self._table)
        widest = np.argsort(self._least / 2 - self._most / 2, kind="stable")
        searched, size = widest[:_MOST_SEARCHED_COLUMNS, None], min(n, _MOST_SEARCHED_ROWS)
        low, count = self._low[searched], (self._high + 1 - self._low)[searched]
        places = low + (2 * np.arange(size) + 1) * count // (2 * size)
        values = self._sorted[searched, places] / self._unit[searched]
        found = (_Groups(*_core.column_groups(column, n)) for column in values)
        return dict(zip(searched[:, 0].tolist(), found, strict=True))


def _ordinary_places(columns: Floats, times: float = 1) -> tuple[Integers, Integers]:
    """The first and last place in each sorted column that is not wild.

    Wild cells are the few at either end that lie farther from the rest than the rest is wide.
    """
    n, each = columns.shape[1], np.arange(len(columns))
    if n < _FEWEST_WITH_WILD_CELLS:
        return np.zeros_like(each), np.full_like(each, n - 1)
    few = max(2 if n >= 20 else 1, int(_WILD_SHARE * n))
    # Each end, from the inside outwards, and halved so that no difference overflows.
    ends = np.stack([-columns[:, few::-1], columns[:, n - 1 - few :]]) / 2
    # A short column has wide gaps by chance, so it must show a wider one.
    gaps = np.diff(ends, append=np.inf) / (times * max(1, 30 / n))
    span = ends[0, :, 0] + ends[1, :, 0]
    span[span == 0] = np.finfo(np.float64).max  # the few that differ are all that the column says
    while True:
        kept = (gaps > span[:, None]).argmax(2)
        wider = np.maximum(span, ends[0, each, kept[0]] + ends[1, each, kept[1]])
        if (wider == span).all():
            return few - kept[0], n - 1 - few + kept[1]
        span = wider


def _are_hidden(
    standardised: Floats, labels: Integers, may_be_noise: NDArray[np.bool_], n_others: int
) -> bool:
    """Whether most other columns are unrelated to these groups, and wide enough to blur them."""
    sizes = np.bincount(labels).clip(1)
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(labels), _BLOCK))
    members = np.eye(len(sizes))
    means = np.sum([standardised[rows].T @ members[labels[rows]] for rows in blocks], 0) / sizes
    freedom, explained = len(sizes) - 1, np.square(means) @ sizes / len(labels)
    chance = (freedom + 4 * math.sqrt(2 * freedom)) / len(labels)
    is_noise = may_be_noise & (explained < chance + _UNRELATED)
    least_gap = np.linalg.norm(np.diff(means), axis=0).min()

    def is_blurred_by(n_noise: int) -> bool:
        return bool(2 * n_noise >= n_others and least_gap < _BLURRED * math.sqrt(n_noise))

    if not is_blurred_by(int(is_noise.sum())):
        return False
    # A column that holds many groups looks like noise, until only a few of them are seen.
    largest = standardised[np.ix_(labels == sizes.argmax(), is_noise)]
    inside = SortedColumns(largest)._groups.values()
    return is_blurred_by(largest.shape[1] - sum(g.is_likely and g.spread > 0 for g in inside))
