"""The contact cut in plain Python and NumPy, for Euclidean points of up to 50 columns.

Each stage has a file: points, grains, merging, compact clusters, dips, proof, levels, the mixture
and settling. All pairs of points are compared, every border is measured afresh from its links, and
each line is really fitted again without each point.

The core takes its statistics of large inputs from samples, and this version from all points. The
two therefore agree up to 512 distinct rows, except where the last digits decide a tie, or where the
core's mixture neglects a tiny share.
"""

from typing import Any, NamedTuple

import numpy as np

from spanwood._base import Integers, number_by_appearance
from spanwood.reference._contact_dip import dip_along_line
from spanwood.reference._contact_grains import find_grains
from spanwood.reference._contact_levels import Level, examine_levels
from spanwood.reference._contact_merging import Hierarchy, Pieces
from spanwood.reference._contact_mixture import redraw
from spanwood.reference._contact_points import Points
from spanwood.reference._contact_settling import settle


class Fit(NamedTuple):
    """As the attributes of `ContactCut`. There are no levels if the number was given."""

    labels: Integers
    gaussian: bool
    levels: list[Level]


def contact_cut(X: Any, n_clusters: int | None = None, *, gaussian: bool = True) -> Integers:
    """Give the labels of ``ContactCut(n_clusters)``; `gaussian` allows the mixture.

    Examples
    --------
    >>> contact_cut([[0], [1], [10], [11], [40], [41]], 3)
    array([0, 0, 1, 1, 2, 2])
    """
    return fit(X, n_clusters, gaussian=gaussian).labels


def fit(
    X: Any, n_clusters: int | None = None, min_cluster_size: int = 0, *, gaussian: bool = True
) -> Fit:
    """Cluster a table that has two distinct rows or more."""
    points = Points(X)
    grains = find_grains(points, n_clusters or 1)
    hierarchy = Hierarchy(points, grains, min_cluster_size)
    levels = [] if n_clusters else examine_levels(points, grains, hierarchy)
    k = n_clusters or max(levels, key=lambda level: level.evidence).n_clusters
    if k == 1:
        return Fit(np.zeros_like(points.of_row), False, levels)

    def is_large_enough(labels: Integers) -> bool:
        return bool(np.bincount(labels, points.rows, k).min() >= max(1, min_cluster_size))

    def of_rows(labels: Integers) -> Integers:
        return number_by_appearance(labels[points.of_row])[0]

    merged = hierarchy.clusters(k)
    redrawn = redraw(points, grains, hierarchy, k) if gaussian else None
    if redrawn is not None and is_large_enough(redrawn):
        return Fit(of_rows(redrawn), True, levels)
    settled = settle(points, merged.labels)
    return Fit(of_rows(settled if is_large_enough(settled) else merged.labels), False, levels)


def cuts(X: Any, labels: Integers) -> dict[str, Any]:
    """Give the columns of ``ContactCut.cuts_`` for these labels of the rows, ordered by cluster."""
    points = Points(X)
    of_point = np.empty(points.n, int)
    of_point[points.of_row] = labels
    clusters = Pieces(points, of_point)
    dips = [
        dip_along_line(points, np.flatnonzero(of_point == a), np.flatnonzero(of_point == b))
        for a, b in clusters.sides.T
    ]
    return {
        "first": clusters.sides[0],
        "second": clusters.sides[1],
        "contact": clusters.contact,
        "gap": clusters.gap,
        "valley": clusters.valley,
        "step": clusters.step,
        "strength": clusters.strength,
        "significance": [dip.significance for dip in dips],
    }
