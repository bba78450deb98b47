"""Places for new rows in a fitted hierarchy."""

from typing import Any

import numpy as np

from spanwood._base import Floats, Indices, Integers, Prepared, take_rows
from spanwood.cluster.hdbscan._hierarchy import Places
from spanwood.tree import Reachability, Space

_NEIGHBORS_AT_ONCE = 2**21


class Placer:
    """Gives a new row the place that it would have if it changed nothing else.

    It joins the hierarchy through the best of the training rows within its own core distance. A
    row that equals a training row is taken for that row, and so gets its place.
    """

    def __init__(self, space: Space, rule: Reachability, places: Places) -> None:
        self._space, self._rule, self._places = space, rule, places
        self._masses: Prepared[Floats] = Prepared()

    def place(self, queries: Any, n_jobs: int | None) -> Places:
        n_queries = queries.shape[0] if hasattr(queries, "shape") else len(queries)
        masses = self._masses.get(self._weigh_points)
        places = Places(np.empty(n_queries, np.uint32), np.empty(n_queries))
        # Light neighbours may weigh less than min_samples, and then more of them are needed.
        k = 1 + int(self._rule.min_samples / np.median(masses[masses > 0][:1000]))
        pending: Integers = np.arange(n_queries)
        while len(pending):
            short = []
            for rows in np.array_split(
                pending, min(len(pending), 1 + len(pending) * k // _NEIGHBORS_AT_ONCE)
            ):
                some = queries if len(rows) == n_queries else take_rows(queries, rows)
                neighbors, lengths = self._space.nearest(some, min(k, len(masses)), n_jobs)
                distances = self._space.to_metric(lengths)
                core = self._core_distances(masses[neighbors], distances)
                places.cluster[rows], places.distance[rows] = self._join(neighbors, distances, core)
                short.append(rows[np.isinf(core) & np.isfinite(distances[:, -1])])
            pending = np.concatenate(short) if k < len(masses) else pending[:0]
            k *= 4
        return places

    def _weigh_points(self) -> Floats:
        weights = self._rule.weights if len(self._rule.weights) else None
        return np.bincount(self._space.representatives(), weights, self._space.n_rows).astype(float)

    def _core_distances(self, masses: Floats, distances: Floats) -> Floats:
        """Infinite where the neighbours weigh too little."""
        own = (distances[:, :1] > 0).astype(float)
        enough = own + masses.cumsum(axis=1) >= self._rule.min_samples
        core = np.where(enough, distances, np.inf).min(axis=1)
        return np.where(own[:, 0] >= self._rule.min_samples, 0, core)

    def _join(self, neighbors: Indices, distances: Floats, core: Floats) -> Places:
        # A training row leaves at its core distance or above, so this covers the reachability.
        joins = np.maximum(distances / self._rule.alpha, self._places.distance[neighbors])
        joins = np.maximum(joins, core[:, None])
        joins[distances > np.maximum(core, distances[:, 0])[:, None]] = np.inf
        best = np.arange(len(joins)), joins.argmin(axis=1)
        return Places(self._places.cluster[neighbors[best]], joins[best])
