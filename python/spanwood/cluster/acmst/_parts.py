"""The large parts that a spanning tree's edges join, as single linkage forms them."""

import numpy as np

from spanwood._base import Floats, Integers
from spanwood.tree import SpanningTree


class Parts:
    """The two sides of each edge that joins two parts of at least `least_rows` rows.

    With the rows in the dendrogram's order, every part is one run of them. `edges` holds the
    edges' places in the tree, and `tips` the rows at their two ends.
    """

    def __init__(self, tree: SpanningTree, least_rows: int) -> None:
        linkage, n = tree.linkage(), tree.n_vertices
        children = linkage[:, :2].astype(np.intp)
        sizes = np.r_[np.ones(n), linkage[:, 3]].astype(np.intp)
        above = np.arange(len(sizes))
        above[children] = np.arange(n, len(sizes))[:, None]

        # A second child starts after the first. Pointer doubling adds up those offsets.
        starts = np.zeros_like(sizes)
        starts[children[:, 1]] = sizes[children[:, 0]]
        while (above != above[-1]).any():
            starts, above = starts + starts[above], above[above]
        self.edges = edges = np.flatnonzero((sizes[children] >= least_rows).all(axis=1))
        self._order = np.argsort(starts[:n])
        self._first, self._last = starts[children[edges]], (starts + sizes)[children[edges]]
        self.tips = self._order[np.sort(starts[tree.edges[edges]], axis=1)]

    def rows(self, edge: int, side: int) -> Integers:
        return self._order[self._first[edge, side] : self._last[edge, side]]

    def geometric_means(self, of_rows: Floats) -> Floats:
        """Of both sides of every edge."""
        sums = np.r_[0, np.log(of_rows[self._order]).cumsum()]
        return np.exp((sums[self._last] - sums[self._first]) / (self._last - self._first))
