"""A tree with what is known of its rows: the evidence by which its levels are scored."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from spanwood import _core
from spanwood._base import (
    Floats,
    Indices,
    Integers,
    as_points,
    context,
    extremes,
    power_of_two_near,
)
from spanwood._similarity import MINKOWSKI, Relation
from spanwood.tree import (
    EMBEDDINGS,
    CompactSpace,
    FunctionSpace,
    MatrixSpace,
    PointSpace,
    Space,
    SpanningTree,
)

# Takes positions in a list of rows, and gives their dissimilarities to every row of the list.
Block: TypeAlias = Callable[[Integers], Floats]
_FORMS = {p: form for form, p in MINKOWSKI.items()}


class Evidence:
    """A tree, and whatever is known of its rows. This base knows only the tree."""

    pair_cost: float = 1  # of one dissimilarity, in columns; infinite where Python computes it
    unit = 1.0  # of the dissimilarities, in the tree's own
    is_line = False  # whether the rows have a single coordinate

    def __init__(self, tree: SpanningTree) -> None:
        self.tree = tree

    def dissimilarities(self, rows: Integers) -> Block | None:
        """Distances in `unit`, or 1 - r, among these rows."""
        return None

    def data(self) -> Floats | None:
        """The table on which the F statistic is taken."""
        return None

    def canonical_rows(self, n_jobs: int | None) -> Integers:
        """The rows in an order that shuffling cannot change; equal rows may stand in for others."""
        return np.arange(self.tree.n_vertices)


class GivenSimilarities(Evidence):
    def __init__(self, tree: SpanningTree, matrix: Floats) -> None:
        super().__init__(tree)
        self.matrix = matrix

    def dissimilarities(self, rows: Integers) -> Block:
        return lambda places: 1 - self.matrix[np.ix_(rows[places], rows)]


class GivenDistances(Evidence):
    """Rows under a metric. A given matrix is read in place, and forgotten at `release`."""

    def __init__(self, tree: SpanningTree, space: Space, X: Any) -> None:
        super().__init__(tree)
        self.space = space if isinstance(space, MatrixSpace) else space.detached()
        self._has_matrix = isinstance(space, MatrixSpace)
        self._rows: Floats | None = None
        if isinstance(self.space, PointSpace):
            self._rows, self.pair_cost = self.space.points, self.space.points.shape[1]
            self.is_line = self.pair_cost == 1
            if self.space.p in _FORMS and self.space.metric not in EMBEDDINGS:
                # The true distances may overflow.
                self.unit = power_of_two_near(tree.weights.max(initial=0))
        elif isinstance(space, FunctionSpace):
            self._rows, self.pair_cost = as_points(X).copy(), np.inf
        elif isinstance(space, CompactSpace):
            self.pair_cost = space.pair_cost

    def release(self) -> None:
        if self._has_matrix:
            self.space, self._has_matrix = self.space.detached(), False

    def dissimilarities(self, rows: Integers) -> Block | None:
        if isinstance(self.space, CompactSpace):
            return self.space.distances_among(rows)
        if self._rows is None and not self._has_matrix:
            return None
        space = self.space
        if not isinstance(space, PointSpace) or space.p not in _FORMS:
            return lambda places: space.distances(rows[places], rows)
        # The relation kernel is several times as fast as the space's general one.
        points, distance = space.points[rows], Relation(_FORMS[space.p], clamped=False)
        least, most = extremes(points)
        points[:, (least == most)[0]] = 0
        unit = power_of_two_near(max(points.max(), -points.min()))
        points /= unit
        unit /= self.unit
        return lambda places: space.to_metric(unit * distance.block(points[places], points, 1))

    def data(self) -> Floats | None:
        return self._rows

    def canonical_rows(self, n_jobs: int | None) -> Integers:
        if isinstance(self.space, CompactSpace):
            return self.space.sorted_rows()
        if self._rows is None:
            return super().canonical_rows(n_jobs)
        return sorted_rows(*_core.distinct_rows(self._rows, context(n_jobs)))


def sorted_rows(point_of_row: Indices, first_row: Indices) -> Integers:
    """The rows in lexicographic order, with each repeat given as its first occurrence."""
    rows = first_row.astype(np.intp)
    return rows if len(rows) == len(point_of_row) else rows.repeat(np.bincount(point_of_row))
