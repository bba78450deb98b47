"""A tree's rows, grouped by the classes of its finest listed level, for drawing samples."""

from typing import NamedTuple

import numpy as np

from spanwood import _core
from spanwood._base import (
    FEW_ROWS,
    Floats,
    Indices,
    Integers,
    context,
    first_places,
    number_by_appearance,
)
from spanwood._similarity import TOLERANCE
from spanwood.thresholds._evidence import Evidence
from spanwood.tree import SpanningTree

_MANY_REPEATS = 0.25  # of the rows


def heights(tree: SpanningTree, weights: Floats) -> Floats:
    """Distances as they are, and similarities as 1 - r."""
    return 1 - weights if tree.maximum else weights


def count_points(tree: SpanningTree) -> int:
    """The number of rows, with those at distance 0 or similarity 1 counted once."""
    alike = heights(tree, tree.weights) <= (TOLERANCE if tree.maximum else 0)
    return tree.n_vertices - int(np.count_nonzero(alike))


class Strata(NamedTuple):
    """Rows in a seeded order that depends on neither their given order nor the threads."""

    rows: Integers  # class by class, and shuffled within each
    sizes: Integers
    edges: Indices  # between the classes, in merge order

    @classmethod
    def of(
        cls, evidence: Evidence, finest: int, n_jobs: int | None, keeps_repeats: bool = False
    ) -> "Strata":
        tree, rows = evidence.tree, evidence.canonical_rows(n_jobs)
        if not keeps_repeats and repeats_count_once(tree, finest):
            first = first_places(tree.cut(threshold=float(tree.maximum))[rows])
            rows = rows[np.sort(first[first < tree.n_vertices])]
        rows = np.random.default_rng(0).permutation(rows)
        labels = tree.cut(n_clusters=finest)
        classes, label_of_class = number_by_appearance(labels[rows])
        # NumPy sorts 16-bit keys in linear time.
        order = np.argsort(classes.astype(np.min_scalar_type(finest)), kind="stable")
        edges = np.argsort(label_of_class)[labels[tree.edges[tree.n_vertices - finest :]]]
        return cls(rows[order], np.bincount(classes), edges.astype(np.uint32))

    @property
    def starts(self) -> Integers:
        return np.cumsum(self.sizes) - self.sizes

    def labels(self, n_clusters: int) -> Integers:
        """The class of each stratum at a coarser level."""
        finest = len(self.sizes)
        return _core.component_labels(finest, self.edges[: finest - n_clusters], context(1))

    def draw(self, strata: Integers, count: int) -> Integers:
        """Up to `count` rows of these strata, in proportion to their sizes."""
        ends = np.cumsum(self.sizes[strata])
        count = min(count, int(ends[-1]))
        places = np.arange(count) * ends[-1] // count
        which = ends.searchsorted(places, "right")
        return self.rows[np.cumsum(self.sizes)[strata[which]] - (ends[which] - places)]


def repeats_count_once(tree: SpanningTree, finest: int) -> bool:
    """Copies of one row score 1 as a class, so many repeats would each be chosen as a class."""
    return max(FEW_ROWS, finest - 1) < count_points(tree) < (1 - _MANY_REPEATS) * tree.n_vertices
