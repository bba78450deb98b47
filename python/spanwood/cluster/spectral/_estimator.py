"""Spectral clustering on grey relational degrees."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from spanwood._base import (
    Description,
    Integers,
    as_points,
    column_names,
    frame,
    row_names,
    serial_libraries,
)
from spanwood.cluster.base import Clusterer, all_or_nothing
from spanwood.cluster.spectral._fit import fit_affinities, fit_points
from spanwood.cluster.spectral._precomputed import as_affinities
from spanwood.cluster.spectral._settings import Settings


class GreySpectralClustering(Clusterer):
    """Spectral clustering on the balanced closeness of rows, which needs no kernel width.

    The table is scaled, each pair of rows gets an affinity, the rows are embedded by the first
    eigenvectors of the graph's Laplacian, and k-means groups them there.

    Parameters
    ----------
    n_clusters : int, optional
        By default the number with the best silhouette on 1 - affinity. A sparse
        graph takes its largest ratio of consecutive eigenvalues instead, and a disconnected
        graph its components.
    scale : str or None, default="auto"
        An operator of :func:`spanwood.grey.scale`. ``"auto"`` is ``"interval"``, but it leaves wild
        cells out of a column's range, and narrows columns of noise beside one that falls into
        far-apart groups.
    laplacian : {"random_walk", "symmetric", "unnormalized"}, default="random_walk"
        The normalised cut (MNcut), the method of Ng, Jordan and Weiss, or the ratio cut.
    n_neighbors : int, optional
        Keep only each row's strongest links. Rings, moons and other thin shapes need it; try 10.
    random_state : int, RandomState or None, default=0
        Seeds the landmarks, the sample and k-means.
    axis : {0, 1}, default=0
        0 drops constant columns and scales the others; 1 scales each row, as the paper does.
    affinity : {"balanced", "deng", "gaussian", "precomputed"}, default="balanced"
        Balanced closeness, Deng's degree, the Gaussian kernel of the paper's baselines, or `X`
        itself: a dense or sparse symmetric matrix, whose diagonal is ignored.
    rho : float, default=0.5
        The distinguishing coefficient of the grey degrees.
    sigma : float, optional
        The Gaussian's width, in scaled units. By default the median distance.
    power : float, default=1
        Raise the affinities to this power, which weakens distant links.
    assign_labels : {"kmeans", "recursive"}, default="kmeans"
        k-means on the embedding, or repeated two-way cuts along the second eigenvector.
    n_init : int, default=4
        The random starts of k-means, besides one from Ward's method.
    n_landmarks : int, "auto" or None, default="auto"
        Approximate the affinities from this many rows. ``"auto"`` takes 500, or 8 per cluster
        if that is more, above 2,500 distinct rows. None keeps the exact matrix at any size.
    max_samples : int or None, default=20000
        With landmarks or `n_neighbors`, the graph holds at most this many distinct rows, and
        the others are placed as by :meth:`predict`. None puts all in the graph.
    n_jobs : int or None, default=-1
        The most threads to use; -1 or None is every usable core.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        Each row's cluster, numbered in order of first appearance.
    n_clusters_ : int
    embedding_ : ndarray of shape (n_rows, n_clusters)
        The rows' spectral coordinates.
    eigenvalues_ : ndarray of shape (n_clusters,)
        The smallest eigenvalues of the Laplacian, in increasing order.
    n_landmarks_ : int
        The number of landmarks used, or 0 if there were none.
    sigma_ : float or None
        The width used by the Gaussian affinity.

    Examples
    --------
    >>> import spanwood as sw
    >>> X = [[1.0, 200], [1.2, 210], [0.9, 190], [3.0, 900], [3.1, 950], [2.8, 870]]
    >>> model = sw.GreySpectralClustering().fit(X)
    >>> model.labels_
    array([0, 0, 0, 1, 1, 1])
    >>> model.predict([[2.9, 800]])
    array([1])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        scale: str | None = "auto",
        laplacian: str = "random_walk",
        n_neighbors: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        *,
        axis: int = 0,
        affinity: str = "balanced",
        rho: float = 0.5,
        sigma: float | None = None,
        power: float = 1.0,
        assign_labels: str = "kmeans",
        n_init: int = 4,
        n_landmarks: int | str | None = "auto",
        max_samples: int | None = 20_000,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_clusters = n_clusters
        self.scale = scale
        self.laplacian = laplacian
        self.n_neighbors = n_neighbors
        self.random_state = random_state
        self.axis = axis
        self.affinity = affinity
        self.rho = rho
        self.sigma = sigma
        self.power = power
        self.assign_labels = assign_labels
        self.n_init = n_init
        self.n_landmarks = n_landmarks
        self.max_samples = max_samples
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: object = None) -> "GreySpectralClustering":
        """Cluster the rows of `X`, and return the estimator; `y` is ignored."""
        settings = Settings.of(self)
        with serial_libraries():
            if settings.affinity == "precomputed":
                matrix = as_affinities(X)
                self._record_columns(X, matrix.shape[1])
                found = fit_affinities(matrix, X, settings)
            else:
                found = fit_points(self._fit_input(X), X, settings)
        self.labels_ = found.labels
        self.n_clusters_ = int(found.labels.max()) + 1
        self.embedding_ = found.embedding
        self.eigenvalues_ = found.eigenvalues
        self.n_landmarks_ = found.landmarks
        self.sigma_ = found.sigma
        self._scaling, self._extension = found.scaling, found.extension
        return self

    def predict(self, X: Any) -> Integers:
        """Assign new rows to the clusters. A training row gets its own label.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_columns)
            New rows. After a precomputed fit, their affinities to the training rows; each then
            gets the label of its strongest link.

        Returns
        -------
        ndarray of shape (n_queries,)
        """
        check_is_fitted(self, "labels_")
        if self._scaling is None or self._extension is None:
            return self._strongest_links(X)
        rows = self._scaling.apply(self._predict_input(X), X)
        with serial_libraries():
            return self._extension.place(rows, self.n_jobs)[0]

    def describe(self) -> Description:
        """Tell a report or a plot what this fit has to show."""
        return replace(
            super().describe(),
            method="grey spectral clustering",
            pictures=("clusters", "heatmap", "embedding"),
            matrix="similarity" if self._scaling is None else None,
            scaling="interval" if self.scale == "auto" else self.scale or "none",
            measure=self._measured,
            embedding=self.embedding_,
        )

    def _measured(self, X: Any) -> Any:
        if self._scaling is None:
            return X
        names = column_names(X)
        kept = None if names is None else [names[int(j)] for j in self._scaling.scaler.columns]
        return frame(self._scaling.apply(as_points(X), X), row_names(X), kept)

    def _strongest_links(self, X: Any) -> Integers:
        affinities = as_affinities(X)
        if column_names(X) is not None:
            self._predict_input(X)  # columns in another order would stand for other rows
        if affinities.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {affinities.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input: an affinity to each training row"
            )
        return self.labels_[np.ravel(affinities.argmax(axis=1))]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        given = self.affinity == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.sparse = tags.input_tags.positive_only = given
        return tags
