"""Points under a named metric."""

import copy
import math
from typing import Any, Self

import numpy as np

from spanwood import _core
from spanwood._base import (
    Floats,
    Indices,
    Integers,
    Prepared,
    as_points,
    column_names,
    context,
    is_sparse,
    require_memory,
    row_names,
    take_columns,
    warn_if_distance_matrix,
)
from spanwood.tree._embedding import EMBEDDINGS, GLOBE_METRICS, globe_columns
from spanwood.tree._space import Reachability, Skeleton, Space
from spanwood.tree._tree import SpanningTree

_INDEXED_COLUMNS = 6  # in more, all pairs may be scanned, which keeps distances beside the lists


def nearest_rows(
    points: Floats,
    queries: Floats,
    k: int,
    n_jobs: int | None,
    p: float = 2,
    index: Prepared[_core.NeighborIndex] | None = None,
) -> tuple[Indices, Floats]:
    """The first rows of each query's ``k`` nearest distinct points, and their distances.

    ``index`` keeps what is built for the next call on the same points.
    """
    run = context(n_jobs)
    ready = (index or Prepared()).get(lambda: _core.NeighborIndex(points, run))
    return ready.nearest(queries, k, p, run)


class PointSpace(Space):
    """The core searches ``points`` under the Minkowski distance of order ``p``."""

    algorithm = "auto"

    def __init__(self, X: Any, metric: str, p: float) -> None:
        self._globe_columns = globe_columns(X, metric)
        table = X if self._globe_columns is None else take_columns(X, self._globe_columns)
        rows = as_points(table)
        warn_if_distance_matrix(rows)
        self.metric, self.p, self.names = metric, p, row_names(X)
        self.n_rows = len(rows)
        self.n_columns = rows.shape[1] if table is X else len(column_names(X))
        self.points = self._place(rows, X)
        self._index: Prepared[_core.NeighborIndex] = Prepared()

    def tree(self, n_jobs: int | None, min_samples: int = 1) -> SpanningTree:
        self._require_memory(self._tree_bytes(min_samples))
        found = _core.point_tree(self.points, self.p, min_samples, self.algorithm, context(n_jobs))
        return self._in_metric_units(*found)

    def reachability(self, rule: Reachability, n_jobs: int | None) -> tuple[SpanningTree, Floats]:
        typical = float(np.median(rule.weights[:1000])) if len(rule.weights) else 1
        self._require_memory(16 + self._tree_bytes(int(rule.min_samples / typical)))
        on_globe = self.metric in GLOBE_METRICS
        if self.metric in EMBEDDINGS and not on_globe:  # a cosine distance is half a squared chord
            rule = rule._replace(alpha=math.sqrt(rule.alpha))
        found, core = _core.point_reachability(self.points, self.p, rule, on_globe, context(n_jobs))
        return self._in_metric_units(*found), self.to_metric(core)

    def skeleton(self, k: int, n_jobs: int | None, with_tree: bool = True) -> Skeleton:
        self._require_memory(16 * min(k, self.n_rows))
        found = _core.point_skeleton(
            self.points, self.p, k, self.algorithm, with_tree, context(n_jobs)
        )
        return Skeleton(*found[:-1], self._in_metric_units(*found[-1]))

    def nearest(self, queries: Any, k: int, n_jobs: int | None) -> tuple[Indices, Floats]:
        if is_sparse(queries):
            require_memory(8 * math.prod(queries.shape), "a dense copy of X", "pass fewer rows")
            queries = queries.toarray()
        # Without headings of their own, new rows have their columns where the fitted table had.
        if columns := globe_columns(queries, self.metric) or self._globe_columns:
            queries = take_columns(queries, columns)
        placed = self._place(as_points(queries), queries)
        return nearest_rows(self.points, placed, k, n_jobs, self.p, self._index)

    def distances(self, rows: Integers, columns: Integers) -> Floats:
        from scipy.spatial.distance import cdist

        # SciPy's powers would overflow or vanish in extreme units.
        a, b = self.points[rows], self.points[columns]
        unit = math.ldexp(1, math.frexp(max(np.abs(a - b[0]).max(), np.abs(b - b[0]).max()))[1] - 1)
        return self.to_metric(unit * cdist(a / unit, b / unit, "minkowski", p=self.p))

    def detached(self) -> Self:
        kept = copy.copy(self)
        kept.points = self.points if self.metric in EMBEDDINGS else self.points.copy()
        return kept

    def to_metric(self, lengths: Floats) -> Floats:
        return EMBEDDINGS[self.metric].from_chord(lengths) if self.metric in EMBEDDINGS else lengths

    def representatives(self) -> Indices:
        point_of_row, first_row = _core.distinct_rows(self.points, context(1))
        return first_row[point_of_row]

    def _place(self, rows: Floats, X: Any) -> Floats:
        return EMBEDDINGS[self.metric].place(rows, X) if self.metric in EMBEDDINGS else rows

    def _in_metric_units(
        self, n_rows: int, n_distinct: int, edges: Indices, lengths: Floats
    ) -> SpanningTree:
        return SpanningTree(n_rows, n_distinct, edges, self.to_metric(lengths), names=self.names)

    def _tree_bytes(self, min_samples: int) -> int:
        """For each row: a second copy of it in the index, and its list of neighbours."""
        width, listed = self.points.shape[1], min(min_samples, self.n_rows)
        if width <= 4:  # longer lists are not kept
            return 8 * width + 4 * min(listed, 16)
        return 8 * width + (4 if width <= _INDEXED_COLUMNS else 28) * listed

    def _require_memory(self, list_bytes: int) -> None:
        n_bytes = self.points.nbytes + self.n_rows * (100 + list_bytes)
        require_memory(n_bytes, f"the tree of {self.n_rows:,} rows", "use a sample of them")
