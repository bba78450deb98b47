"""The contact cut."""

import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from spanwood import _core
from spanwood._base import (
    Description,
    Floats,
    Indices,
    Integers,
    check_integer,
    check_n_clusters,
    check_number,
    check_sample_weight,
    frame,
    is_sparse,
    number_by_appearance,
    peaks,
    row_names,
    take_pairs,
    take_rows,
    warn,
)
from spanwood.cluster.base import Clusterer, all_or_nothing
from spanwood.cluster.contact._points import CUT_COLUMNS, LEVEL_COLUMNS, Cut
from spanwood.cluster.contact._results import LabelledPoints, Placed, joined, place
from spanwood.cluster.contact._space import contact_space, search
from spanwood.cluster.subsets import among_all
from spanwood.tree import Metric


class ContactCut(Clusterer):
    """Cut the spanning tree into grains, and merge them back by their contact.

    Finds clusters of any shape, and their number, with nothing to tune.

    Parameters
    ----------
    n_clusters : int, optional
        By default it is found. It is 1 unless the data shows what a single cloud would not.
    min_cluster_size : int, optional
        The fewest rows in a cluster. Without it, a small group needs a wide gap to count.
    reject : bool, default=False
        Label -1 the rows whose outlier score exceeds `reject_threshold`, background among them.
    reject_threshold : float, default=3.0
        Greater than 1.
    metric : str or callable, default="euclidean"
        As in `minimum_spanning_tree`.
    p : float, optional
        The order of the Minkowski metric.
    n_jobs : int, default=-1
        The number of threads; -1 is every usable core.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Numbered in order of first appearance.
    n_clusters_ : int
    tree_ : SpanningTree
        The tree that was cut. Above 50 columns it is that of the principal components. Above
        20,000 distinct rows in more than six columns, it spans approximate neighbours.
    gaussian_ : bool
        Whether a mixture of Gaussians drew the borders.

    Examples
    --------
    >>> import spanwood as sw
    >>> X, truth = sw.datasets.make_ring(random_state=0)
    >>> model = sw.ContactCut().fit(X)
    >>> model.n_clusters_, sw.metrics.accuracy(truth, model.labels_)
    (2, 1.0)
    """

    _levels: Floats  # empty until they are needed, if the number of clusters was given

    def __init__(
        self,
        n_clusters: int | None = None,
        min_cluster_size: int | None = None,
        reject: bool = False,
        *,
        reject_threshold: float = 3.0,
        metric: Metric = "euclidean",
        p: float | None = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_cluster_size = min_cluster_size
        self.reject = reject
        self.reject_threshold = reject_threshold
        self.metric = metric
        self.p = p
        self.n_jobs = n_jobs

    @all_or_nothing
    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Cluster the rows of X; `y` is ignored.

        Parameters
        ----------
        X : array-like, DataFrame or sparse matrix
        sample_weight : array-like of shape (n_rows,), optional
            A whole weight counts as that many copies of the row. A row of weight zero changes
            nothing, and is labelled as by `predict`.
        """
        space = contact_space(X, self.metric, self.p, self.n_jobs)
        n_rows, n_columns = space.n_rows, space.n_columns
        weights = check_sample_weight(sample_weight, n_rows)
        self._check_options(n_rows if weights is None else weights.sum(), weights is not None)
        self._used = None if weights is None or weights.all() else np.flatnonzero(weights)
        if weights is not None and self._used is not None:
            space = contact_space(self._take(X, self._used), self.metric, self.p, self.n_jobs)
            weights = weights[self._used]
        self._space, self._skeleton, self._points = search(space, weights, self.n_jobs)
        self._is_weighted = weights is not None
        self.tree_ = among_all(self._skeleton.tree, self._used, n_rows, row_names(X))
        self._locate_rows(X, n_rows)
        self._cut()
        self._record_columns(X, n_columns)
        return self

    def recut(self, n_clusters: int | None) -> Self:
        """A new fitted estimator with another number of clusters, from the same tree.

        Examples
        --------
        >>> import spanwood as sw
        >>> model = sw.ContactCut(2).fit([[0], [1], [10], [11], [40], [41]])
        >>> model.recut(3).labels_
        array([0, 0, 1, 1, 2, 2])
        """
        check_is_fitted(self, "labels_")
        other = copy.copy(self)
        other.n_clusters = n_clusters
        other._cut()
        return other

    def predict(self, X: Any) -> Integers:
        """Give each row the cluster of the nearest training row, or -1 if it is rejected.

        After a fit to a precomputed matrix, X holds the distances to the training rows.
        """
        queries = self._known_columns(X)
        if self._most_outlying == np.inf:
            nearest = self._space.nearest(queries, 1, self.n_jobs)[0][:, 0]
            return self.labels_[nearest if self._used is None else self._used[nearest]]
        placed = self._place(queries)
        rejected = self._foreground.outlier_scores(placed) > self._most_outlying
        return np.where(rejected, -1, self._labelled.labels[placed.nearest].astype(np.intp))

    def predict_proba(self, X: Any) -> Floats:
        """Give each cluster's share of each row's contact. The row's own cluster has the most."""
        if is_sparse(X) and self.metric == "euclidean":
            # Given sparse rows, scikit-learn's check_estimator expects one column for each class of
            # a y that no clusterer reads, and accepts only a refusal in its place.
            raise TypeError("predict_proba takes no sparse Euclidean rows; pass X.toarray()")
        placed = self._place(self._known_columns(X))
        return self._labelled.memberships(placed, self.n_jobs)

    def outlier_score(self, X: Any) -> Floats:
        """Give each row's spacing, as a multiple of the usual spacing in its cluster."""
        placed = self._place(self._known_columns(X))
        return self._foreground.outlier_scores(placed)

    @property
    def memberships_(self) -> Floats:
        """`predict_proba` of the training rows, computed on each access."""
        check_is_fitted(self, "labels_")
        return self._labelled.memberships(self._training_places(), self.n_jobs)[self._place_of_row]

    @property
    def outlier_scores_(self) -> Floats:
        """`outlier_score` of the training rows, computed on each access."""
        check_is_fitted(self, "labels_")
        return self._foreground.outlier_scores(self._training_places())[self._place_of_row]

    @property
    def cuts_(self) -> Any:
        """A DataFrame of the evidence for each border between two clusters, weakest first."""
        check_is_fitted(self, "labels_")
        cuts = frame(self._points.borders(self._labelled.labels, self.n_jobs), columns=CUT_COLUMNS)
        cuts = cuts.astype({"first": int, "second": int})
        return cuts.sort_values(["strength", "first", "second"], ignore_index=True)

    @property
    def levels_(self) -> Any:
        """A DataFrame of the numbers of clusters that were examined, with their evidence.

        The most evidence goes to the number that is found when none is given. ``notable`` marks
        the other proved levels that stand out from their neighbours, which are worth a `recut`.
        """
        check_is_fitted(self, "labels_")
        if len(self._levels) == 0:
            self._levels = self._points.cut(0, self._least, self.n_jobs).levels
        levels = frame(self._levels.copy(), columns=LEVEL_COLUMNS).astype({"n_clusters": int})
        levels.loc[0, ["strength", "jump", "dip", "proof"]] = np.nan
        stands_out = levels["n_clusters"].isin(peaks(levels[1:], "evidence"))
        is_other = levels["n_clusters"] != self.n_clusters_
        return levels.assign(notable=stands_out & is_other & (levels["proof"] > 1))

    def tables(self) -> dict[str, Any]:
        """Give the ``"cuts"`` and the ``"levels"``."""
        return {"cuts": self.cuts_, "levels": self.levels_}

    def describe(self) -> Description:
        """Tell a report or a plot what this fit has to show."""
        return replace(
            super().describe(),
            method="contact cut",
            pictures=("clusters", "heatmap", "scores"),
            tables=lambda: self.tables() | {"tree": self.tree_.to_dataframe()},
            tree=self.tree_,
            levels=lambda: self.levels_,
            score="evidence",
            other_counts=lambda: (
                self.levels_.query("notable")
                .sort_values("evidence", ascending=False)["n_clusters"]
                .tolist()
            ),
        )

    def _check_options(
        self, total: float, is_weighted: bool, n_distinct: int | None = None
    ) -> tuple[int, int]:
        """The number of clusters or 0, and the fewest rows in one, of ``total`` rows or weight."""
        most = max(int(total), n_distinct or _core.MAX_ROWS) if is_weighted else int(total)
        k = 0 if self.n_clusters is None else check_n_clusters(self.n_clusters, most, n_distinct)
        least = self.min_cluster_size
        least = 0 if least is None else check_integer("min_cluster_size", least)
        if max(k, 1) * least > total:
            raise ValueError(
                f"{max(k, 1)} clusters of min_cluster_size={least} do not fit in {total:.15g} rows"
            )
        if not isinstance(self.reject, bool | np.bool_):
            raise ValueError(f"reject must be True or False, got {self.reject!r}")
        if check_number("reject_threshold", self.reject_threshold) <= 1:
            raise ValueError(f"reject_threshold must exceed 1, got {self.reject_threshold!r}")
        return k, least

    def _take(self, X: Any, rows: Integers) -> Any:
        is_matrix = self.metric == "precomputed"
        return take_pairs(X, rows, self._used) if is_matrix else take_rows(X, rows)

    def _locate_rows(self, X: Any, n_rows: int) -> None:
        """A training row's place is its point or, if it weighs nothing, one after the points."""
        self._weightless: Placed | None = None
        self._place_of_row: Indices = self._skeleton.point_of_row
        if self._used is not None:
            others = np.setdiff1d(np.arange(n_rows), self._used)
            self._weightless = self._place(self._take(X, others))
            self._place_of_row = np.empty(n_rows, np.uint32)
            self._place_of_row[self._used] = self._skeleton.point_of_row
            self._place_of_row[others] = len(self._points.rows) + np.arange(len(others))

    def _training_places(self) -> Placed:
        own = self._labelled.own_points()
        if self._weightless is None:
            return own
        return joined([own, self._weightless])

    def _cut(self) -> None:
        rows = self._points.rows
        k, self._least = self._check_options(rows.sum(), self._is_weighted, len(rows))
        if k and k < (n_parts := self._skeleton.tree.n_components):
            raise ValueError(f"n_clusters={k} is fewer than the graph's {n_parts} components")
        cut = self._points.cut(k, self._least, self.n_jobs)
        if self.reject:
            cut = self._without_background(cut, k)
        if self._least and (smallest := np.bincount(cut.labels, rows).min()) < self._least:
            warn(
                f"found no {k} clusters of min_cluster_size={self._least}: the smallest has "
                f"{smallest:.15g} row(s)"
            )
        self._most_outlying = float(self.reject_threshold) if self.reject else np.inf
        self._labelled = LabelledPoints(self._skeleton, rows, cut.labels)
        labels = cut.labels.astype(np.int32)
        if self._weightless is not None:
            labels = np.r_[labels, labels[self._weightless.nearest]]
        if self.reject:
            scores = self._labelled.outlier_scores(self._training_places())
            labels[scores > self._most_outlying] = -1
        self.labels_, old_labels = number_by_appearance(labels.take(self._place_of_row))
        new_label = np.argsort(old_labels).astype(np.uint32)
        self._labelled = LabelledPoints(self._skeleton, rows, new_label[cut.labels])
        self.n_clusters_, self.gaussian_ = cut.n_clusters, cut.is_gaussian
        self._levels = cut.levels

    def _without_background(self, cut: Cut, k: int) -> Cut:
        """Share out the background, and cut finer if that leaves fewer clusters than asked for."""
        finer = cut
        while True:
            kept = finer._replace(labels=self._points.without_background(finer.labels, self.n_jobs))
            if k in (0, kept.n_clusters):
                return kept
            if kept.n_clusters > k or finer.n_clusters >= min(2 * k + 10, len(cut.labels)):
                return cut
            more = min(finer.n_clusters + k - kept.n_clusters, len(cut.labels))
            finer = self._points.cut(more, self._least, self.n_jobs)

    @property
    def _foreground(self) -> LabelledPoints:
        """The points with the background shared out, which is what outliers are measured in."""
        if self._most_outlying < np.inf:
            return self._labelled
        return self._labelled.foreground(self._points, self.n_jobs)

    def _known_columns(self, X: Any) -> Any:
        """New rows, checked. Of their given distances, those to weightless rows are dropped."""
        queries = self._queries(X, self.metric)
        return take_pairs(queries, None, self._used) if self.metric == "precomputed" else queries

    def _place(self, queries: Any) -> Placed:
        found = self._space.nearest(queries, _core.CONTACT_NEIGHBORS + 1, self.n_jobs)
        return place(self._skeleton, self._points.rows, *found)
