"""Each cluster's centroid and medoid, with its members weighted by their strength."""

from typing import Any

import numpy as np

from spanwood._base import Floats, Integers, as_points, is_sparse, map_blocks, take_rows
from spanwood.tree import Space


def centroids(X: Any, labels: Integers, weights: Floats) -> Floats:
    from scipy.sparse import csr_array

    rows = np.flatnonzero(labels >= 0)
    totals = np.bincount(labels[rows], weights[rows])
    shares = weights[rows] / totals[labels[rows]]
    means = csr_array((shares, (labels[rows], rows)), (len(totals), len(labels)))
    found: Floats = (means @ X).toarray() if is_sparse(X) else means @ as_points(X)
    return found


def medoids(X: Any, space: Space, labels: Integers, weights: Floats, n_jobs: int | None) -> Any:
    """The member of each cluster with the least weighted sum of distances to the others."""

    def medoid(members: Integers) -> int:
        def sums(block: slice) -> Floats:
            return (space.distances(members[block], members) * weights[members]).sum(axis=1)

        cost = len(members) * min(space.n_columns, 16)
        found = map_blocks(sums, len(members), cost, "finding medoids", n_jobs)
        return int(members[np.concatenate(found).argmin()])

    by_label = np.split(np.argsort(labels, kind="stable"), np.bincount(labels + 1).cumsum())
    found = take_rows(X, np.array([medoid(members) for members in by_label[1:-1]], np.intp))
    found = found.toarray() if is_sparse(found) else np.asarray(found)
    return found.astype(np.float64) if found.dtype.kind in "biuf" else found
