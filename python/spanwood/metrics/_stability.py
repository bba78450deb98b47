"""How well each cluster is found again in part of the rows."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from spanwood._base import Floats, Integers, check_integer, description_of, take_rows
from spanwood.metrics._sampling import covering_sample

if TYPE_CHECKING:
    import pandas as pd

#: With fewer rows than this, half of them are too few to cluster.
MIN_ROWS = 10


def stability(
    model: Any, X: Any, *, n_runs: int | None = None, random_state: int = 0
) -> "pd.Series[float]":
    """Tell how well each cluster is found again when the method sees only some of the rows.

    Each run takes a random half of the rows (a smaller share of more than 1,000), and fits the
    method to them with the same number of clusters. A cluster scores its Jaccard overlap with the
    new cluster most like it. A cluster that holds most of the rows would overlap much with any
    other such, so it is scored on the rows that it leaves out. The score is multiplied by the
    chance that a random half has any of those rows, so a single row scores 0.5 at most.

    Parameters
    ----------
    model : fitted estimator
        Another library's estimator is fitted again with its settings unchanged.
    X : array-like or DataFrame
        What `model` was fitted on.
    n_runs : int, optional
        By default from 40 for a small table down to 8 for a large one.
    random_state : int, default=0
        Seeds the samples.

    Returns
    -------
    pandas.Series
        Each cluster's mean overlap, from 0 to 1. From 0.85 a cluster is stable, and below 0.6 it
        depends on which rows happen to be there. It is NaN where there is one cluster or under
        10 rows, and for a cluster that no sample reached.

    Examples
    --------
    >>> import spanwood as sw
    >>> X = [[x] for x in [*range(10), *range(100, 110)]]
    >>> sw.metrics.stability(sw.SingleLinkage(2).fit(X), X).round(2).tolist()
    [1.0, 1.0]
    """
    import pandas as pd
    from sklearn.base import clone
    from sklearn.utils.validation import check_is_fitted

    check_is_fitted(model, "labels_")
    description, labels = description_of(model), np.maximum(model.labels_, -1)
    n_rows, n_clusters = len(labels), int(labels.max()) + 1
    if np.ndim(X) == 2 and np.shape(X)[0] != n_rows:
        raise ValueError(f"the model has {n_rows} labels, but X has {np.shape(X)[0]} rows")
    size = min(n_rows / 2, np.clip(max(n_rows / 25, 20 * n_clusters), 500, 4000))
    n_runs = int(np.clip(4000 / size, 8, 40)) if n_runs is None else check_integer("n_runs", n_runs)
    rng = np.random.default_rng(check_integer("random_state", random_state, least=0))
    totals, runs = np.zeros(n_clusters), np.zeros(n_clusters)
    for _ in range(n_runs if n_rows >= MIN_ROWS and n_clusters > 1 else 0):
        rows = covering_sample(labels, size, rng, most=0.5)
        present = np.setdiff1d(labels[rows], [-1])
        if len(present) < 2:
            continue
        make = description.for_sample
        fresh = make(len(present), len(rows) / n_rows) if make else clone(model)
        sample = take_rows(X, rows, bool(description.matrix))
        try:
            with warnings.catch_warnings(action="ignore"):
                found = fresh.fit_predict(sample)
        except ValueError:  # the sample is too small for a setting, such as n_neighbors
            continue
        totals[present] += _best_overlaps(labels[rows], np.maximum(found, -1), n_clusters)[present]
        runs[present] += 1
    means = totals / np.where(runs > 0, runs, np.nan)
    sizes = np.bincount(labels + 1)[1:]
    means *= 1 - 0.5 ** np.minimum(sizes, n_rows - sizes)
    return pd.Series(means, pd.RangeIndex(n_clusters, name="cluster"), name="stability")


def _best_overlaps(labels: Integers, found: Integers, n_clusters: int) -> Floats:
    """Each cluster's overlap with the found cluster most like it."""
    kept = (labels >= 0) & (found >= 0)
    width = int(found.max()) + 2
    cells, shared = np.unique(labels[kept] * np.int64(width) + found[kept], return_counts=True)
    old, new = np.divmod(cells, width)
    union = np.bincount(labels + 1)[old + 1] + np.bincount(found + 1)[new + 1] - shared
    agreeing = np.minimum(shared, len(labels) - union)
    best = np.zeros(n_clusters)
    np.maximum.at(best, old, agreeing / (agreeing + union - shared))
    return best
