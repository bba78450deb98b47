"""Attribute clustering based on minimum spanning trees."""

import copy
import math
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from spanwood import _core
from spanwood._base import (
    Description,
    Floats,
    Integers,
    Prepared,
    as_points,
    check_integer,
    check_n_clusters,
    check_number,
    context,
    frame,
    number_by_appearance,
    require_memory,
    row_names,
    warn_if_distance_matrix,
)
from spanwood.cluster.acmst._count import count_clusters, keep_gaps_open, usual_least_rows
from spanwood.cluster.acmst._distinct import exp_or_infinity, neighbor_count
from spanwood.cluster.acmst._history import History
from spanwood.cluster.acmst._merging import merge
from spanwood.cluster.acmst._results import ACMSTClass, describe_classes, describe_merges
from spanwood.cluster.base import Clusterer, all_or_nothing
from spanwood.tree import nearest_rows


class ACMST(Clusterer):
    """Peng and Cheng's attribute clustering by minimum spanning trees.

    Every point starts as a class. The two classes of largest affinity merge, again and again.
    Their affinity is large when the leaves of their spanning trees touch and have like densities.

    Parameters
    ----------
    n_clusters : int or None
        The number of clusters.
    threshold : float or None
        Stop when the best affinity, which lies between 0 and 1, first fails to exceed this. Given
        both, the earlier stop counts. Given neither, the clusters are the large classes that do
        not touch.
    n_neighbors : int, default 5
        The neighbours that measure a point's density. The paper suggests 3 to 5.
    min_cluster_size : int or None
        Classes of fewer rows are rejected; by default the square root of the number of rows. It is
        halved while it leaves too few clusters.
    reject : bool, default False
        Label rejected rows -1, rather than as the nearest row that was kept.
    min_support : float, default 1e-4
        With ``reject=True``, `predict` gives -1 where the best support is at most this.
    n_jobs : int or None
        The number of threads; by default all that the process may use.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The cluster of each row, numbered in order of first appearance.
    n_clusters_ : int
    rejected_ : ndarray of bool, shape (n_samples,)
        The rows of the reject class, whatever `reject` is.
    min_cluster_size_ : int
        The least size, after any halving.
    n_merges_ : int
        How many of `merges_` lead to the clusters.
    log_density_ : ndarray of shape (n_samples,)
        The logarithm of each row's density.
    tree_ : SpanningTree
        The Euclidean minimum spanning tree of the rows. Each class's own is in `clusters_`.

    Examples
    --------
    >>> import spanwood as sw
    >>> X, y = sw.datasets.make_ring(random_state=0)
    >>> model = sw.ACMST(n_clusters=2).fit(X)
    >>> sw.metrics.accuracy(y, model.labels_)
    1.0
    >>> model.predict([[0, 0.1], [1.5, 0]])
    array([0, 1])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        threshold: float | None = None,
        n_neighbors: int = 5,
        min_cluster_size: int | None = None,
        reject: bool = False,
        *,
        min_support: float = 1e-4,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.n_neighbors = n_neighbors
        self.min_cluster_size = min_cluster_size
        self.reject = reject
        self.min_support = min_support
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: object = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        table = as_points(X)
        self._check_options(len(table))
        warn_if_distance_matrix(table)
        m = neighbor_count(self.n_neighbors, table)
        require_memory(len(table) * (600 + 48 * m) + 48 * table.size, "ACMST", "fit a sample")
        run = context(self.n_jobs)
        merged = merge(table, m, run, row_names(X))
        self._check_options(len(table), merged.distinct.size)

        self._record_columns(X, table.shape[1])
        self._merged = keep_gaps_open(merged, run)
        distinct, self.tree_ = merged.distinct, merged.tree
        self.log_density_ = distinct.in_table_units(distinct.log_density)[distinct.point_of_row]
        return self._cut()

    def recut(self, n_clusters: int | None = None, *, threshold: float | None = None) -> Self:
        """A new fitted estimator with another number of clusters, without merging again.

        Examples
        --------
        >>> import spanwood as sw
        >>> model = sw.ACMST(n_clusters=2, n_neighbors=1).fit([[0], [1], [5], [6], [20], [21]])
        >>> model.recut(3).labels_
        array([0, 0, 1, 1, 2, 2])
        """
        distinct = self._fitted_history().distinct
        other = copy.copy(self)
        other.n_clusters, other.threshold = n_clusters, threshold
        other._check_options(len(distinct.point_of_row), distinct.size)
        return other._cut()

    def predict(self, X: Any) -> Integers:
        """The cluster that best supports each row. A training row keeps its label."""
        queries, least = self._in_coordinates(X), None
        if self._rejects:
            support = _check_fraction("min_support", self.min_support)
            least = math.log(support) if support else -math.inf
        labels = self._classifier().predict(queries, least, context(self.n_jobs))
        return labels.view(np.int32).astype(np.intp)

    def predict_proba(self, X: Any) -> Floats:
        """The support of each row for each cluster, normalised to sum to 1."""
        queries = self._in_coordinates(X)
        require_memory(8 * len(queries) * self.n_clusters_, "predict_proba", "pass fewer rows")
        return self._classifier().shares(queries, context(self.n_jobs))

    @property
    def density_(self) -> Floats:
        """The density of each row. In many columns use `log_density_`, which cannot overflow."""
        return exp_or_infinity(self.log_density_)

    @property
    def clusters_(self) -> list[ACMSTClass]:
        """The class of each label, with its rows, tree, leaves and edge density."""
        return describe_classes(self._fitted_history(), self.n_merges_, self._class_names)

    @property
    def merges_(self) -> Any:
        """Every merge down to one class, as a DataFrame. A class is named by a row of it."""
        return describe_merges(self._fitted_history())

    def tables(self) -> dict[str, Any]:
        """DataFrames for a report: the classes, and the last hundred merges."""
        classes = [(len(c.rows), len(c.leaves), c.edge_density) for c in self.clusters_]
        merges = self.merges_.tail(100)
        if (names := self.tree_.names) is not None:
            merges = merges.assign(**{end: names[merges[end]] for end in ("first", "second")})
        summary = frame(classes, columns=["size", "leaves", "edge_density"])
        return {"classes": summary.rename_axis("cluster"), "merges": merges}

    def describe(self) -> Description:
        """Tell a report or a plot what this fit has to show."""
        none = np.empty((0, 2), np.intp)
        return replace(
            super().describe(),
            method="attribute clustering by minimum spanning tree (ACMST)",
            tables=lambda: self.tables() | {"tree": self.tree_.to_dataframe()},
            tree=self.tree_,
            edges=lambda: np.concatenate([none, *(each.edges for each in self.clusters_)]),
            leaves=lambda: np.concatenate([none[:, 0], *(each.leaves for each in self.clusters_)]),
        )

    def _fitted_history(self) -> History:
        if not hasattr(self, "labels_"):
            check_is_fitted(self, "labels_")
        return self._merged.history

    def _check_options(self, n_rows: int, n_distinct: int | None = None) -> None:
        if self.n_clusters is not None:
            check_n_clusters(self.n_clusters, n_rows, n_distinct)
        if self.threshold is not None:
            _check_fraction("threshold", self.threshold)
        if self.min_cluster_size is not None:
            check_integer("min_cluster_size", self.min_cluster_size)
        if not isinstance(self.reject, bool | np.bool_):
            raise ValueError(f"reject must be True or False, got {self.reject!r}")
        _check_fraction("min_support", self.min_support)

    def _cut(self) -> Self:
        distinct, points, _, history, _ = self._merged
        least_rows = int(self.min_cluster_size or usual_least_rows(len(distinct.point_of_row)))
        n_clusters = self.n_clusters
        if n_clusters is None and self.threshold is None:
            n_clusters = count_clusters(self._merged, least_rows, context(self.n_jobs))
        state = history.choose(n_clusters, self.threshold, least_rows)
        name = history.class_of_point(state.step)
        small = np.bincount(name, weights=distinct.counts())[name] < state.least_rows
        if self.reject:
            name[small] = -1
        elif small.any():
            near, distance = nearest_rows(points[~small], points[small], 4, self.n_jobs)
            is_tied = distance <= distance[:, :1] * (1 + 1e-9)
            name[small] = name[~small][np.where(is_tied, near, len(name)).min(axis=1)]
        self.labels_, self._class_names = number_by_appearance(name[distinct.point_of_row])
        self.n_clusters_ = len(self._class_names)
        self.rejected_ = small[distinct.point_of_row]
        self.min_cluster_size_, self.n_merges_ = state.least_rows, state.step
        self._rejects = bool(self.reject)
        self._label_of_point = self.labels_[distinct.first_row]
        self._prepared: Prepared[_core.AcmstClassifier] = Prepared()
        return self

    def _classifier(self) -> _core.AcmstClassifier:
        distinct, points, _, _, n_neighbors = self._merged
        return self._prepared.get(
            lambda: _core.AcmstClassifier(
                points,
                distinct.log_density,
                distinct.counts().astype(np.uint32),
                self._label_of_point.astype(np.uint32),
                self.n_clusters_,
                max(1, min(n_neighbors, distinct.size - 1)),
                float(np.median(distinct.radius)),
                context(self.n_jobs),
            )
        )

    def _in_coordinates(self, X: Any) -> Floats:
        table = self._predict_input(X)
        return self._merged.distinct.coordinates.apply(table)


def _check_fraction(name: str, value: object) -> float:
    if not 0 <= (number := check_number(name, value)) <= 1:
        raise ValueError(f"{name} must be between 0 and 1, got {value!r}")
    return number
