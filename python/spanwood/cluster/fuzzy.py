"""Fuzzy equivalence clustering."""

from dataclasses import replace
from typing import Any

import numpy as np

from spanwood._base import Description, check_option, varying_columns
from spanwood.cluster._related_rows import RelatedRows
from spanwood.cluster._similarity_cut import SimilarityClusterer
from spanwood.cluster.base import all_or_nothing
from spanwood.fuzzy import SIMILARITIES, fit_similarity, warn_of_shift


class FuzzyClustering(SimilarityClusterer):
    """Cluster rows by a λ-cut of the transitive closure of their fuzzy similarity.

    The cut is made on the maximum spanning tree, which gives the same classes without the n × n
    matrix. Constant columns are dropped first.

    Parameters
    ----------
    n_clusters : int, optional
        The number of clusters.
    threshold : float in [0, 1], optional
        λ: rows with a similarity of at least λ are joined. Give at most one of these two.
    similarity : str, default="euclidean"
        One of :func:`spanwood.fuzzy.similarity_matrix`, or ``"precomputed"`` if X is a fuzzy
        similarity matrix.
    scale : str or None, default="auto"
        The columns' scaling, as in :func:`spanwood.fuzzy.similarity_matrix`.
    c : float, optional
        The constant of r = 1 - c·d; by default 1 over the diameter of the bounding box.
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
        The maximum spanning tree of the similarities.
    scale_ : str
        The scaling that was used, or ``"none"``.
    c_ : float or None
        The constant c, where the similarity has one.
    shifted_ : bool
        Whether a negative value made every similarity (r + 1) / 2.

    Examples
    --------
    >>> import spanwood as sw
    >>> X = [[5, 5, 3, 2], [2, 3, 4, 5], [5, 5, 2, 3], [1, 5, 3, 1], [2, 4, 5, 1]]
    >>> sw.FuzzyClustering(threshold=0.6, similarity="manhattan", scale=None, c=0.1).fit_predict(X)
    array([0, 1, 0, 2, 2])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        threshold: float | None = None,
        similarity: str = "euclidean",
        scale: str | None = "auto",
        c: float | None = None,
        *,
        rule: str = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.n_clusters = n_clusters
        self.threshold = threshold
        self.similarity = similarity
        self.scale = scale
        self.c = c
        self.rule = rule
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: object = None) -> "FuzzyClustering":
        """Cluster the rows of X; `y` is ignored."""
        check_option("similarity", self.similarity, (*SIMILARITIES, "precomputed"))
        points = self._fit_input(X)
        self._check_cut(len(points))
        if self.similarity == "precomputed":
            if self.c is not None or self.scale not in ("auto", "none", None):
                raise ValueError("scale and c do not apply to a precomputed matrix")
            self._fit_matrix(points, X)
            self.scale_, self.c_, self.shifted_ = "none", None, False
            self._departures: dict[str, str] = {}
            return self
        self._require_memory(points)
        self._warn_if_matrix(points)
        if len(kept := varying_columns(points)) == 0:
            kept = np.arange(points.shape[1])
        measure, coordinates = fit_similarity(
            points, X, kept, self.similarity, self.scale, self.c, self.n_jobs
        )
        if measure.shifted and self.threshold is not None:
            warn_of_shift(self.similarity)  # it changes what the user's λ means
        self._cut(RelatedRows(points, X, measure, coordinates, self.n_jobs))
        self._name_columns(X, kept)
        self.scale_, self.c_, self.shifted_ = measure.scaler.method, measure.c, measure.shifted
        self._departures = measure.departures
        return self

    def describe(self) -> Description:
        """Tell a report or a plot what this fit has to show."""
        description = super().describe()
        notes = list(self._departures.items())
        if self.shifted_:
            notes.append(("Similarity", "some were negative, so each r became (r + 1) / 2"))
        return replace(
            description,
            method="fuzzy equivalence clustering",
            scaling=self.scale_,
            notes=tuple(notes),
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.similarity == "precomputed"
        tags.input_tags.positive_only = str(self.similarity).endswith(("_min", "precomputed"))
        return tags
