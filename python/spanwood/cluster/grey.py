"""Grey relational clustering."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from spanwood import _core
from spanwood._base import Description, Floats, Integers, check_option, context, tame_rows
from spanwood._similarity import TOLERANCE
from spanwood.cluster._related_rows import RelatedRows
from spanwood.cluster._similarity_cut import SimilarityClusterer
from spanwood.cluster.base import all_or_nothing
from spanwood.grey import RELATIONS, GreyMeasure


class GreyClustering(SimilarityClusterer):
    """Group sequences by a λ-cut of their grey degrees, and name a representative of each group.

    A sequence is a row. To group the indicators that are a table's columns, pass its transpose.

    Parameters
    ----------
    n_clusters : int, optional
        The number of clusters.
    threshold : float in [0, 1], optional
        λ: sequences with a degree of at least λ are joined. Give at most one of these two.
    relation : str, default="auto"
        A degree of :func:`spanwood.grey.degree`, or ``"precomputed"`` if X is a matrix of degrees.
        ``"auto"`` is Deng's degree after ``"interval"``, which follows shapes in any unit. The
        textbook's choice is ``"absolute"``.
    scale : str or None, default="auto"
        An operator of :func:`spanwood.grey.scale`. ``"auto"`` is none if a relation is named.
    axis, rho, weights, theta
        As in :func:`spanwood.grey.degree`.
    rule : {"auto", "silhouette", "gap", "f", "f_ratio"}, default="auto"
        How to choose λ if neither it nor `n_clusters` is given. ``"auto"`` takes the best
        silhouette among the levels whose classes stand apart; for the others see
        :func:`spanwood.thresholds.choose`.
    n_jobs : int, default=-1
        The number of threads; -1 uses every core.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        Clusters, numbered in order of first appearance.
    n_clusters_ : int
    threshold_ : float
        The λ of the cut.
    tree_ : SpanningTree
        The maximum spanning tree of the degrees.
    scale_ : str
        The operator that was used, or ``"none"``.

    Examples
    --------
    >>> import spanwood as sw
    >>> X = [[1, 2, 3], [5, 6, 8], [0, 1, 4], [9, 5, 1]]
    >>> model = sw.GreyClustering(threshold=0.8).fit(X)
    >>> model.labels_, model.representatives_
    (array([0, 0, 0, 1]), array([1, 3]))
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        threshold: float | None = None,
        relation: str = "auto",
        scale: str | None = "auto",
        *,
        axis: int = 1,
        rho: float = 0.5,
        weights: Any = None,
        theta: float = 0.5,
        rule: str = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.relation = relation
        self.scale = scale
        self.axis = axis
        self.rho = rho
        self.weights = weights
        self.theta = theta
        self.rule = rule
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: object = None) -> "GreyClustering":
        """Cluster the rows of X; `y` is ignored."""
        check_option("relation", self.relation, ("auto", *RELATIONS, "precomputed"))
        points = self._fit_input(X)
        self._check_cut(len(points))
        if self.relation == "precomputed":
            if self.weights is not None or self.scale not in ("auto", "none", None):
                raise ValueError("scale and weights do not apply to a precomputed matrix")
            self._fit_matrix(points, X)
            self.scale_ = "none"
        else:
            self._require_memory(points)
            self._warn_if_matrix(points)
            relation = "deng" if self.relation == "auto" else self.relation
            options = {name: getattr(self, name) for name in ("axis", "rho", "weights", "theta")}
            operator = self._operator(points.shape[1])
            # One mistyped value would flatten the rest of its sequence.
            tames = self.scale == "auto" and operator is not None and self.axis != 0
            sequences = tame_rows(points) if tames else points
            measure, coordinates = GreyMeasure.fit(sequences, X, relation, operator, **options)
            measure.scaler = replace(measure.scaler, tames_rows=tames)
            self._cut(RelatedRows(points, X, measure, coordinates, self.n_jobs))
            self._name_columns(X, np.arange(points.shape[1]))
            self.scale_ = measure.scaler.method
        self._representatives: Integers | None = None
        return self

    def _operator(self, length: int) -> str | None:
        if self.scale != "auto":
            return self.scale
        # Scaled by itself, a sequence of one or two values keeps no more than its direction.
        has_shape = length > 2 or self.axis == 0
        return "interval" if self.relation == "auto" and has_shape else None

    @property
    def representatives_(self) -> Integers:
        """For each cluster, the row with the largest sum of degrees with the other members.

        It is found on first use, in time that grows with the square of the largest cluster. Of
        tied sequences the lexicographically smallest is taken; in a given matrix, the first.
        """
        check_is_fitted(self, "labels_")
        if self._representatives is None:
            rows, sums = self._sums_within_clusters()
            labels = self.labels_[rows]
            best = np.zeros(self.n_clusters_)
            np.maximum.at(best, labels, sums)
            tied = np.flatnonzero(sums >= best[labels] * (1 - TOLERANCE))
            self._representatives = rows[tied[np.unique(labels[tied], return_index=True)[1]]]
        return self._representatives

    def describe(self) -> Description:
        """Tell a report or a plot what this fit has to show."""
        return replace(
            super().describe(),
            method="grey relational clustering",
            scaling=self.scale_,
            representatives=lambda: self.representatives_,
        )

    def _sums_within_clusters(self) -> tuple[Integers, Floats]:
        evidence, labels = self._evidence, self.labels_
        if not isinstance(evidence, RelatedRows):
            sums = [
                row[labels == label].sum()
                for row, label in zip(evidence.matrix, labels, strict=True)
            ]
            return np.arange(len(labels)), np.array(sums)
        points = np.argsort(labels[evidence.first_row], kind="stable")
        rows = evidence.first_row[points].astype(np.intp)
        starts = np.searchsorted(labels[rows], np.arange(self.n_clusters_ + 1))
        counts = np.bincount(evidence.point_of_row)[points]
        return rows, _core.relation_within_classes(
            evidence.measure.relation,
            evidence.coordinates[points],
            counts,
            starts,
            context(self.n_jobs),
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.relation == "precomputed"
        return tags
