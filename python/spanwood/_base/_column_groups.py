"""The groups that the values of one column fall into."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spanwood import _core
from spanwood._base._gaps import chance_separation, rounding_steps
from spanwood._base._runtime import context
from spanwood._base._types import Floats

_USUAL_MOST_GROUPS = 20  # more are tried where as many gaps are wide
_WIDE_GAP = 10  # times the median distance from a value to the next
_SMALLEST_GROUP = 3
_WIDENED = 2.5  # groups that widen a column less than this are left to its standard deviation
_LIKELY = 4.3  # standard deviations, which the parts of an even spread seldom lie apart
_CLEAR = 1.3  # times as far apart as chance allows


class Groups(NamedTuple):
    """A column's split into runs that are no plain parts of one spread."""

    is_likely: bool
    is_clear: bool = False
    is_wide: bool = False  # whether they are beyond chance, and make the column much wider
    borders: Floats = np.empty(0)
    spread: float = 0.0  # within them
    gap: float = 0.0  # the least between neighbouring means


def find_groups(columns: Floats, n_rows: int) -> Iterator[tuple[int, Groups]]:
    """The columns that show a sign of groups. Each is given as evenly spaced quantiles of its rows.

    The groups are the most runs of least squares that lie farther apart than chance makes them.
    """
    size, spacings = columns.shape[1], np.diff(columns)
    if size < 2 * _SMALLEST_GROUP:
        return
    usual = np.median(spacings, 1, keepdims=True)
    n_wide = np.count_nonzero((spacings > _WIDE_GAP * usual) & (usual > 0), 1).max()
    most = min(max(_USUAL_MOST_GROUPS, n_wide + 1), size // _SMALLEST_GROUP)
    centred = columns - columns.mean(1, keepdims=True)
    borders = _core.least_squares_runs(centred, most, context(1))[:, 1:].astype(np.intp)
    # From here the axes are the column, the split (into two runs, three, ...), and the run.
    sums = np.zeros((2, len(columns), size + 1))
    np.cumsum([centred, centred**2], 2, out=sums[:, :, 1:])
    totals, squares = np.diff(sums[:, np.arange(len(columns))[:, None, None], borders])
    sizes = np.diff(borders)
    means = totals / sizes.clip(1)
    variances = (squares - totals * means).clip(0) / (sizes - 1).clip(1)
    variances = (variances[..., :-1] + variances[..., 1:]) / 2
    rows = np.minimum(sizes[..., :-1], sizes[..., 1:]) * (n_rows / size)
    # A few stray rows are no group. At either end they have no say, and elsewhere they veto.
    is_stray = (sizes * (n_rows / size) < _SMALLEST_GROUP) & (
        (borders[..., :-1] == 0) | (borders[..., 1:] >= size)
    )
    counts = ~(is_stray[..., :-1] | is_stray[..., 1:])
    gaps = np.where(counts, np.diff(means) * (rows >= _SMALLEST_GROUP), np.inf)
    gaps[~counts.any(2)] = 0
    chance = chance_separation(rows.clip(1))

    def room(separation: Floats | float) -> Floats:
        """By how much each split's variances could grow, and leave its runs this far apart."""
        return (np.square(gaps / separation) - variances).min(2)

    apart, likely, clear = room(chance), room(_LIKELY), room(_CLEAR * chance)
    for column in np.flatnonzero((likely[:, 0] > 0) | (apart > 0).any(1)).tolist():
        values = columns[column]
        # A rounded value stands for an even spread over its step.
        rounding = rounding_steps(values[:, None])[0] ** 2 / 12
        halves = np.split(values, borders[column, 0, 1:2])
        found = Groups(is_likely=likely[column, 0] > rounding and _pooled_spread(halves) > 0)
        for split in np.flatnonzero(apart[column] > rounding)[::-1]:
            starts = borders[column, split, 1 : split + 2]
            runs = np.split(values, starts)
            if spread := _pooled_spread(runs):
                is_clear = clear[column].max() > rounding
                found = Groups(
                    is_likely=is_clear or likely[column, [0, split]].max() > rounding,
                    is_clear=is_clear,
                    is_wide=_WIDENED * spread < values.std(),
                    borders=(values[starts - 1] + values[starts]) / 2,
                    spread=spread,
                    gap=gaps[column, split].min(),
                )
                break
        yield column, found


def _pooled_spread(runs: list[Floats]) -> float:
    """0 if most values are in runs of mostly one value: those are codes, and have no spread."""
    varying = [run for run in runs if 2 * (run == run[len(run) // 2]).sum() <= len(run)]
    if 2 * (count := sum(map(len, varying))) <= sum(map(len, runs)):
        return 0.0
    return math.sqrt(sum(len(run) * run.var() for run in varying) / (count - len(varying)))
