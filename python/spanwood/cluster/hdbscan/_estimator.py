"""The HDBSCAN estimator."""

from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from spanwood import _core
from spanwood._base import (
    Description,
    Floats,
    Integers,
    check_integer,
    check_number,
    context,
    drop_small_clusters,
    frame,
    row_names,
    take_pairs,
)
from spanwood.cluster.base import Clusterer, all_or_nothing
from spanwood.cluster.hdbscan._centres import centroids, medoids
from spanwood.cluster.hdbscan._condensed import CondensedTree
from spanwood.cluster.hdbscan._hierarchy import Clusters, Places, Selection
from spanwood.cluster.hdbscan._predict import Placer
from spanwood.cluster.hdbscan._rows import (
    MISSING,
    TrainingRows,
    on_finite_rows,
)
from spanwood.cluster.hdbscan._settings import check_settings
from spanwood.cluster.hdbscan._tree import reachability_tree
from spanwood.cluster.subsets import among_all
from spanwood.tree import Metric, Reachability


class HDBSCAN(Clusterer):
    """Find dense clusters of any shape, and leave the other rows as noise.

    It takes the arguments of :class:`sklearn.cluster.HDBSCAN`. The tree is exact, and tied edges
    merge at once, so the order of the rows does not matter.

    Parameters
    ----------
    min_cluster_size : int, default=5
        Smaller groups are noise.
    min_samples : int, optional
        A row's core distance reaches this many rows, itself included; by default
        `min_cluster_size`. Larger values give smoother densities and more noise.
    cluster_selection_epsilon : float, default=0.0
        Clusters that part below this distance stay together.
    max_cluster_size : int, optional
        ``"eom"`` selects no larger cluster.
    metric : str or callable, default="euclidean"
        As in :func:`spanwood.minimum_spanning_tree`. With ``"precomputed"``, X is a square,
        condensed or sparse matrix of distances.
    metric_params : dict, optional
        ``{"p": ...}`` for ``"minkowski"``, or the keywords of a callable metric.
    alpha : float, default=1.0
        Divides each distance before it is compared with the core distances.
    algorithm, leaf_size
        Accepted for scikit-learn's sake. The search is chosen from the data.
    n_jobs : int, optional
        The number of threads; None or -1 uses every core.
    cluster_selection_method : {"eom", "leaf"}, default="eom"
        Select the most stable clusters (by excess of mass), or the finest.
    allow_single_cluster : bool, default=False
        Whether all the dense rows may be one cluster.
    store_centers : {"centroid", "medoid", "both"}, optional
        Which centres to compute. A medoid takes time quadratic in its cluster's size.
    copy : bool, default=False
        Accepted for scikit-learn's sake. X is never written to.
    p : float, optional
        The order of ``"minkowski"``.

    Attributes
    ----------
    labels_ : ndarray of shape (n_rows,)
        Clusters, numbered from the largest down. Noise is -1, a row with infinity -2, and a row
        with a missing value -3.
    n_clusters_ : int
    probabilities_ : ndarray of shape (n_rows,)
        The strength of each row's membership, from 0 for noise to 1; NaN for the label -3.
    outlier_scores_ : ndarray of shape (n_rows,)
        GLOSH scores, from 0 at a peak of density to 1; NaN for the label -3.
    cluster_persistence_ : ndarray of shape (n_clusters,)
        How long each cluster's rows stay in it as the density rises, from 0 to 1.
    condensed_tree_ : spanwood.cluster.hdbscan.CondensedTree
    tree_ : SpanningTree
        Of mutual reachabilities. Rows that took no part have no edge.
    centroids_, medoids_ : ndarray of shape (n_clusters, n_features)
        If `store_centers` asks for them.

    Examples
    --------
    >>> import spanwood as sw
    >>> model = sw.HDBSCAN(3).fit([[0], [1], [2], [10], [11], [12], [40]])
    >>> model.labels_
    array([ 0,  0,  0,  1,  1,  1, -1])
    >>> model.predict([[11.5], [25]])
    array([ 1, -1])
    """

    def __init__(
        self,
        min_cluster_size: int = 5,
        min_samples: int | None = None,
        cluster_selection_epsilon: float = 0.0,
        max_cluster_size: int | None = None,
        metric: Metric = "euclidean",
        metric_params: dict[str, Any] | None = None,
        alpha: float = 1.0,
        algorithm: str = "auto",
        leaf_size: int = 40,
        n_jobs: int | None = None,
        cluster_selection_method: str = "eom",
        allow_single_cluster: bool = False,
        store_centers: str | None = None,
        copy: bool = False,
        *,
        p: float | None = None,
    ) -> None:
        self.min_cluster_size = min_cluster_size
        self.min_samples = min_samples
        self.cluster_selection_epsilon = cluster_selection_epsilon
        self.max_cluster_size = max_cluster_size
        self.metric = metric
        self.metric_params = metric_params
        self.alpha = alpha
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.n_jobs = n_jobs
        self.cluster_selection_method = cluster_selection_method
        self.allow_single_cluster = allow_single_cluster
        self.store_centers = store_centers
        self.copy = copy
        self.p = p

    @all_or_nothing
    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X; `y` is ignored.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix
        sample_weight : array-like of shape (n_rows,), optional
            A whole weight counts as that many copies of the row, in `min_samples` and in the
            clusters' sizes. A row of weight zero changes nothing, and is labelled as by `predict`.
        """
        settings = check_settings(self)
        rows = TrainingRows(X, settings.metric, settings.p, sample_weight, settings.min_samples)
        self._record_columns(X, rows.n_columns)
        rule = Reachability(settings.min_samples, rows.weights, settings.alpha)
        tree, core = reachability_tree(rows.space, rule, self.n_jobs, rows.has_infinity)
        *found, selected = _core.condense_and_select(
            tree.n_vertices,
            tree._ends,
            tree.weights,
            rows.weights,
            core,
            settings.min_cluster_size,
            settings.selection,
            context(self.n_jobs),
        )
        places, clusters = Places(*found[:2]), Clusters(*found[2:])
        self._selection = Selection(clusters, selected, settings.selection.epsilon)
        self._placer = Placer(rows.space.detached(), rule, places)
        self._settings, self._used = settings, rows.used
        self._weights, self._core = rows.weights, core if len(rows.weights) else None
        self.tree_ = among_all(tree, rows.used, rows.n_rows, row_names(X))
        self._label(rows, places)
        self.condensed_tree_ = CondensedTree(
            clusters, self._selection.chosen, places, rows.weights, rows.used, rows.n_rows
        )
        self._summarise(rows)
        return self

    def _label(self, rows: TrainingRows, places: Places) -> None:
        judged = self._selection.judge(places)
        if rows.used is not None:
            judged = _spread(judged, rows.used, rows.faults)
            if (weightless := rows.weightless_queries()) is not None:
                at, queries = weightless
                placed = self._selection.judge(self._placer.place(queries, self.n_jobs))
                for of_all, of_placed in zip(judged, placed, strict=True):
                    of_all[at] = of_placed
        self.labels_, self.probabilities_, self.outlier_scores_ = judged
        self.n_clusters_ = len(self._selection.chosen)

    def _summarise(self, rows: TrainingRows) -> None:
        labels, strengths = rows.of_used(self.labels_), rows.of_used(self.probabilities_)
        weights = rows.weights if len(rows.weights) else None
        self.cluster_persistence_ = self._selection.persistence(labels, weights)
        for name in "centroids_", "medoids_":
            self.__dict__.pop(name, None)
        shares = strengths if weights is None else strengths * weights
        if self.store_centers in ("centroid", "both"):
            self.centroids_ = centroids(rows.table, labels, shares)
        if self.store_centers in ("medoid", "both"):
            self.medoids_ = medoids(rows.table, rows.space, labels, shares, self.n_jobs)

    def predict(self, X: Any) -> Integers:
        """Give each new row the cluster that it would join, or -1, without a new fit.

        A training row gets its own label. Rows with infinity get -2, and with a missing value -3.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            After a fit to a precomputed matrix, the distances to the training rows.
        """
        return self._judge(X)[0]

    def predict_strength(self, X: Any) -> Floats:
        """Give new rows' strength of membership, as `probabilities_` does for the training rows."""
        return self._judge(X)[1]

    def outlier_score(self, X: Any) -> Floats:
        """Give new rows' GLOSH scores, as `outlier_scores_` does for the training rows."""
        return self._judge(X)[2]

    def _judge(self, X: Any) -> tuple[Integers, Floats, Floats]:
        check_is_fitted(self, "labels_")
        metric = self._settings.metric
        queries = self._queries(X, metric)
        if metric == "precomputed":
            queries = take_pairs(queries, None, self._used)
        place = partial(self._placer.place, n_jobs=self.n_jobs)
        places, faults = on_finite_rows(place, queries, metric)
        judged = self._selection.judge(places or Places(np.empty(0, np.uint32), np.empty(0)))
        return judged if faults is None else _spread(judged, np.flatnonzero(faults == 0), faults)

    def dbscan_clustering(self, cut_distance: float, min_cluster_size: int = 5) -> Integers:
        """Give DBSCAN's clusters at one radius, without its border rows, from the fitted tree.

        Parameters
        ----------
        cut_distance : float
            Rows join where their mutual reachability is below this.
        min_cluster_size : int, default=5
            Smaller groups are noise.

        Returns
        -------
        ndarray of shape (n_rows,)
            Clusters in order of first appearance, with the negative labels of `labels_`. Rows of
            weight zero are noise.
        """
        check_is_fitted(self, "labels_")
        below = np.nextafter(check_number("cut_distance", cut_distance), -np.inf)
        weights = None
        if self._core is not None:
            # The copies that a weight stands for join only at their core distance.
            weights = np.zeros(len(self.labels_))
            used = slice(None) if self._used is None else self._used
            weights[used] = np.where(self._core <= below, self._weights, self._weights.clip(0, 1))
        groups = np.where(self.labels_ < -1, -1, self.tree_.cut(threshold=below))
        labels = drop_small_clusters(
            groups, check_integer("min_cluster_size", min_cluster_size), weights
        )
        return np.where(self.labels_ < -1, self.labels_, labels)

    def describe(self) -> Description:
        """Tell a report or a plot what this fit has to show."""
        return replace(
            super().describe(),
            pictures=("clusters", "condensed_tree", "heatmap"),
            tables=self._tables,
            metric=self._settings.metric,
            p=self._settings.p,
            tree=self.tree_,
        )

    def _tables(self) -> dict[str, Any]:
        of_rows = {
            "cluster": self.labels_,
            "strength": self.probabilities_,
            "outlier score": self.outlier_scores_,
        }
        return {
            "persistence": frame({"persistence": self.cluster_persistence_}).rename_axis("cluster"),
            "membership": frame(of_rows, self.tree_.names),
        }

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.metric != "precomputed"
        return tags


def _spread(
    judged: tuple[Integers, Floats, Floats], rows: Integers, faults: Integers
) -> tuple[Integers, Floats, Floats]:
    """What was judged of some rows, among all. The others are noise, or have their fault."""
    is_missing = faults == MISSING
    labels = np.where(faults == 0, -1, faults)
    strengths, scores = np.where(is_missing, np.nan, 0), np.where(is_missing, np.nan, 1)
    labels[rows], strengths[rows], scores[rows] = judged
    return labels, strengths, scores
