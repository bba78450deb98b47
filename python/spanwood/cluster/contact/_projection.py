"""The principal axes of a wide table that stand above its noise.

The table is read in blocks, so it is never copied whole, whatever its type.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from spanwood import _core
from spanwood._base import (
    Floats,
    Integers,
    as_points,
    as_table,
    context,
    interruptibly,
    map_blocks,
    require_memory,
    serial_libraries,
)
from spanwood.tree import block_points

FEWEST_COMPONENTS, MOST_COMPONENTS = _core.CONTACT_NEIGHBORS, _core.CONTACT_AXES
_SAMPLE_ROWS = 20_000  # the most distinct rows that the axes are estimated from
# In an emptier table, such as one of words, rare columns tell rows apart, and axes would lose them.
_LEAST_FILLED = 0.05
_LARGEST_MATRIX = 2000  # the side of the largest matrix that is decomposed


def axis_count(singular_values: Floats, shape: tuple[int, ...]) -> int:
    """How many axes to keep of a centred table of this shape. The values are in falling order."""
    # The largest singular value of pure noise is at most about 2.5 times the median.
    aspect = min(shape) / max(shape)
    edge = np.median(singular_values) * (1 + math.sqrt(aspect)) / math.sqrt(1 - aspect / 3)
    return int(np.clip(np.sum(singular_values > edge), FEWEST_COMPONENTS, MOST_COMPONENTS))


class Projection(NamedTuple):
    """A row is placed as the metric requires, and then measured from a centre along the axes."""

    metric: str
    centre: Floats
    axes: Floats

    def scores(self, X: Any, n_jobs: int | None) -> Floats:
        table = numeric_table(X)
        shape = len(table), self.axes.shape[1]
        require_memory(8 * math.prod(shape), "the principal components of X", "use fewer rows")
        scores = np.empty(shape)

        def project(rows: slice) -> None:
            points = block_points(table[rows], rows.start, self.metric, X)
            scores[rows] = _core.project_rows(points, self.centre, self.axes, (1, None, 1.0))

        map_blocks(project, len(table), 8 * table.shape[1], "projecting", n_jobs)
        return scores


def numeric_table(X: Any) -> np.ndarray[Any, Any]:
    """X as an array of real numbers, without a copy if it is one."""
    table = as_table(X)
    return table if table.dtype.kind in "fiu" else as_points(X)


def find_projection(X: Any, metric: str, n_jobs: int | None) -> Projection | None:
    """None for a table with few varying columns or distinct rows, or with hardly any entries."""
    if min(as_table(X).shape) <= MOST_COMPONENTS:
        return None
    sample = _distinct_sample(X, metric, n_jobs)
    low, high = sample.min(axis=0), sample.max(axis=0)
    varying = np.flatnonzero(high > low)
    if min(len(sample), len(varying)) <= MOST_COMPONENTS:
        return None
    if len(varying) < len(low):
        sample = sample[:, varying]
    # In this unit, no square can overflow.
    unit = math.ldexp(1, math.frexp((high / 2 - low / 2).max())[1] - 1)
    sample -= low[varying]
    if np.count_nonzero(sample) < _LEAST_FILLED * sample.size:
        return None
    sample /= unit
    mean = sample.mean(axis=0)
    sample -= mean
    with serial_libraries():
        strongest = interruptibly(lambda: _signal_axes(sample))
    axes = np.zeros((len(low), strongest.shape[1]))
    axes[varying] = strongest
    low[varying] += unit * mean
    return Projection(metric, low, axes)


def _signal_axes(table: Floats) -> Floats:
    tall = table.shape[0] >= table.shape[1]
    squares, vectors = np.linalg.eigh(table.T @ table if tall else table @ table.T)
    kept = vectors[:, ::-1][:, : axis_count(np.sqrt(squares[::-1].clip(0)), table.shape)]
    return kept if tall else np.linalg.qr(table.T @ kept)[0]


def _distinct_sample(X: Any, metric: str, n_jobs: int | None) -> Floats:
    """Distinct points in lexicographic order. Neither the rows' order nor repeats change them."""
    table = numeric_table(X)
    size = _SAMPLE_ROWS if table.shape[1] <= _LARGEST_MATRIX else _LARGEST_MATRIX
    require_memory(
        24 * min(size, len(table)) * table.shape[1], "a sample of X", "use fewer columns"
    )
    if len(table) <= size:
        return _distinct(block_points(table, 0, metric, X), n_jobs)
    chosen = _evenly_spread_rows(X, metric, size, n_jobs)
    # Repeats, and rows that rounding cannot tell apart, may make the chosen rows many more.
    sample = np.empty((0, table.shape[1]))
    for start in range(0, len(chosen), size):
        points = block_points(table[chosen[start : start + size]], 0, metric)
        sample = _distinct(np.vstack([sample, points]) if start else points, n_jobs)[:size]
    return sample


def _evenly_spread_rows(X: Any, metric: str, size: int, n_jobs: int | None) -> Integers:
    """The rows at up to ``size`` evenly ranked places along a fixed, oblique line."""
    n_columns = as_table(X).shape[1]
    line = 1000 * np.sqrt(np.arange(n_columns) + np.pi) % 1 / n_columns
    places = Projection(metric, np.zeros(n_columns), line[:, None]).scores(X, n_jobs)[:, 0]
    distinct, rank = np.unique(places, return_inverse=True)
    is_chosen = np.zeros(len(distinct), bool)
    is_chosen[(2 * np.arange(size) + 1) * len(distinct) // (2 * size)] = True
    return np.flatnonzero(is_chosen[rank])


def _distinct(points: Floats, n_jobs: int | None) -> Floats:
    return points[_core.distinct_rows(points, context(n_jobs))[1]]
