"""Scores of clusters against known classes."""

from spanwood.metrics._labels import Labels
from spanwood.metrics._table import Contingency


def accuracy(truth: Labels, labels: Labels) -> float:
    """Return the share of rows that are right under the best matching of clusters to classes.

    The matching is one to one. A rejected row (cluster -1) is wrong.

    Parameters
    ----------
    truth, labels : sequence of shape (n_rows,)
        Each row's class and its cluster, as values of any hashable type.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> import spanwood as sw
    >>> sw.metrics.accuracy(["a", "a", "b", "b"], [1, 1, 0, -1])
    0.75
    """
    return Contingency(truth, labels).accuracy()


def f_measure(truth: Labels, labels: Labels) -> float:
    """Return the mean F1 of the classes, weighted by class size.

    Each class is scored against its cluster under the matching of :func:`accuracy`, and scores 0
    if it has none. Among equally accurate matchings, the one of best F-measure counts.

    Parameters
    ----------
    truth, labels : sequence of shape (n_rows,)
        Each row's class and its cluster, as values of any hashable type.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> import spanwood as sw
    >>> round(sw.metrics.f_measure(["a", "a", "b", "b"], [0, 0, 0, 1]), 4)
    0.7333
    """
    return Contingency(truth, labels).f_measure()


def adjusted_rand(truth: Labels, labels: Labels) -> float:
    """Return the adjusted Rand index (ARI).

    Rejected rows count as one more cluster, as they do in scikit-learn.

    Parameters
    ----------
    truth, labels : sequence of shape (n_rows,)
        Each row's class and its cluster, as values of any hashable type.

    Returns
    -------
    float
        1 for equal partitions, and about 0 for unrelated ones.

    Examples
    --------
    >>> import spanwood as sw
    >>> round(sw.metrics.adjusted_rand([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.5714
    """
    return Contingency(truth, labels).adjusted_rand()


def normalized_mutual_info(truth: Labels, labels: Labels) -> float:
    """Return the mutual information over the mean of the two entropies (NMI).

    Rejected rows count as one more cluster, as they do in scikit-learn.

    Parameters
    ----------
    truth, labels : sequence of shape (n_rows,)
        Each row's class and its cluster, as values of any hashable type.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> import spanwood as sw
    >>> round(sw.metrics.normalized_mutual_info([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.8
    """
    return Contingency(truth, labels).normalized_mutual_info()


def external_scores(truth: Labels, labels: Labels) -> dict[str, float]:
    """Return all four scores against known classes, from one pass over the labels.

    Parameters
    ----------
    truth, labels : sequence of shape (n_rows,)
        Each row's class and its cluster, as values of any hashable type.

    Returns
    -------
    dict
        ``accuracy``, ``f_measure``, ``ari`` and ``nmi``.

    Examples
    --------
    >>> import spanwood as sw
    >>> sw.metrics.external_scores(["a", "a", "b"], [1, 1, 0])
    {'accuracy': 1.0, 'f_measure': 1.0, 'ari': 1.0, 'nmi': 1.0}
    """
    table = Contingency(truth, labels)
    return {
        "accuracy": table.accuracy(),
        "f_measure": table.f_measure(),
        "ari": table.adjusted_rand(),
        "nmi": table.normalized_mutual_info(),
    }
