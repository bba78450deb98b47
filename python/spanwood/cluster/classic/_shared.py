"""What k-means and Ward's method share: rows in a fixed order, and a count by the silhouette."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np

from spanwood import _core
from spanwood._base import (
    Description,
    Floats,
    Integers,
    check_n_clusters,
    context,
    frame,
    peaks,
    rounding_steps,
    spread_over_steps,
    warn,
    warn_if_distance_matrix,
)
from spanwood.cluster.base import Clusterer
from spanwood.metrics import internal_scores
from spanwood.tree import nearest_rows

_SCORED_ROWS = 1000
_PILE = 10  # rows for each value
# The search for the best count goes this far past the best so far, and never past the limit.
_PATIENCE, _MAX_COUNT = 8, 100


def thinned(n_rows: int, most: int) -> Integers:
    """All the positions, or a fixed sample of them, in rising order."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))


def _without_piles(rows: Floats) -> Floats:
    """Rows that are piled on a few rounded values would score best with a cluster for each."""
    steps = rounding_steps(rows)
    n_values = 1 + np.count_nonzero(np.diff(np.sort(rows / 2, axis=0), axis=0), axis=0)
    return spread_over_steps(rows, steps * (_PILE * n_values <= len(rows)))


class ClassicClusterer(Clusterer, ABC):
    n_clusters: int | None
    n_jobs: int | None
    #: The points whose nearest gives a new row its cluster, and their clusters.
    _anchors: Floats
    _anchor_labels: Integers

    def _sorted_rows(self, X: Any) -> tuple[Floats, Integers]:
        """The table, and an order of its rows that shuffling cannot change."""
        points = self._fit_input(X)
        warn_if_distance_matrix(points)
        point_of_row, first_row = _core.distinct_rows(points, context(self.n_jobs))
        if self.n_clusters is not None:
            check_n_clusters(self.n_clusters, len(points), len(first_row))
        order = np.argsort(point_of_row, kind="stable")
        self._scored_rows = order[thinned(len(order), _SCORED_ROWS)]
        self._scored, self._levels = points[self._scored_rows], None
        return points, order

    @abstractmethod
    def _label_scored_rows(self, n_clusters: int) -> Integers: ...

    def _scored_levels(self) -> Any:
        if self._levels is None:
            most = min(len(np.unique(self._scored, axis=0)), len(self._scored) - 1, _MAX_COUNT)
            scores: list[float] = []
            rows = _without_piles(self._scored)
            while len(scores) + 2 <= most and len(scores) <= np.argmax(scores or [0]) + _PATIENCE:
                labels = self._label_scored_rows(len(scores) + 2)
                found = internal_scores(rows, labels, n_jobs=self.n_jobs)
                scores.append(np.nan_to_num(found["silhouette"]))
            self._levels = frame({"n_clusters": np.arange(len(scores)) + 2, "silhouette": scores})
        return self._levels

    def _count(self) -> int:
        """The given number of clusters, or else the one with the best silhouette."""
        if self.n_clusters is not None:
            return self.n_clusters
        best = [*peaks(self._scored_levels(), "silhouette"), 1][0]
        if best > _MAX_COUNT - _PATIENCE:
            warn(f"the search for the number of clusters ended at {_MAX_COUNT}; give n_clusters")
        return best

    def predict(self, X: Any) -> Integers:
        """Give each row the cluster of the nearest centre (k-means) or training row (Ward)."""
        queries = self._predict_input(X)
        return self._anchor_labels[nearest_rows(self._anchors, queries, 1, self.n_jobs)[0][:, 0]]

    def describe(self) -> Description:
        """Tell a report or a plot what this fit has to show."""
        return replace(
            super().describe(),
            tables=lambda: {"levels": self._scored_levels()},
            levels=self._scored_levels,
            other_counts=lambda: peaks(self._scored_levels(), "silhouette"),
        )
