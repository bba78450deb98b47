"""The plain contact cut's proof: how far the clusters of a partition are shown to be real."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spanwood._base import Floats, Integers
from spanwood.reference._contact_compact import Compact
from spanwood.reference._contact_dip import dip_along_density, dip_along_line, dip_along_paths
from spanwood.reference._contact_merging import Pieces
from spanwood.reference._contact_points import FITTED, Points
from spanwood.reference._contact_profile import Dip
from spanwood.reference._contact_ward import Table

SURE = 3  # standard errors, which prove a cluster in full


class Proof(NamedTuple):
    information: float  # the entropy of the labels, counted as far as each cluster is proved
    mean: float  # of the clusters' proofs, each from 0 to 1
    least: float


class Prover:
    def __init__(self, points: Points, grains: Integers) -> None:
        self.points, self.grains = points, Pieces(points, grains)
        self.breadth = min(1, points.dimension() / 2)
        self._known: dict[tuple[bytes, bytes], float] = {}

    def of_merged(self, clusters: Pieces) -> Proof:
        """By the dips and the gap at each cluster's weakest border."""

        def significance(cluster: int) -> float:
            own = np.flatnonzero((clusters.sides == cluster).any(axis=0))
            border = own[clusters.strength[own].argmin()]
            first, second = (
                np.flatnonzero(clusters.labels == c) for c in clusters.sides[:, border]
            )
            if (key := (first.tobytes(), second.tobytes())) not in self._known:
                self._known[key] = self._best_sign(clusters, border, first, second)
            return self._known[key]

        return _summed_up(clusters.mass.astype(float), significance)

    def of_compact(self, clusters: Pieces, table: Table) -> Proof:
        """By the dip from each centre to the nearest, once the clusters are relaxed."""
        compact = Compact(self.points, table, clusters)

        def significance(cluster: int) -> float:
            rival = compact.nearest_rival(cluster)
            sides = (np.flatnonzero(clusters.labels == c) for c in sorted([cluster, rival]))
            return self._confirmed(compact.dip_between(cluster, rival), *sides)

        return _summed_up(compact.shares, significance)

    def _best_sign(self, clusters: Pieces, border: int, first: Integers, second: Integers) -> float:
        points, smaller = self.points, clusters.mass[clusters.sides[:, border]].min()
        credit = self.breadth / (1 + FITTED.few_points / smaller)
        # Along a line, chance opens a gap of some spacings somewhere.
        gap = clusters.gap[border] - (1 - self.breadth) * np.log(FITTED.isolation)
        gap *= points.shows_gap(*points.link_ends[clusters.shortest[border]])
        return float(
            max(
                credit * FITTED.gap_weight * gap,
                credit * dip_along_density(points, first, second).significance,
                self._confirmed(dip_along_line(points, first, second), first, second),
            )
        )

    def _confirmed(self, straight: Dip, first: Integers, second: Integers) -> float:
        """A line finds a dip in any band that bends, so it counts as far as paths show it too."""
        if straight.significance == 0:
            return 0
        depth = dip_along_paths(self.points, self.grains, first, second).depth
        return straight.significance * min(1, depth / straight.depth) ** 2


def _summed_up(masses: Floats, significance: Callable[[int], float]) -> Proof:
    count = min(len(masses), 64)
    tested = np.arange(count) * len(masses) // count
    proved = np.array([min(1, significance(int(cluster)) / SURE) for cluster in tested])
    shares = masses / masses.sum()
    entropies = -shares * np.log(shares)
    information = entropies.sum() * np.average(proved, weights=entropies[tested])
    return Proof(information, np.sqrt(proved).mean() ** 2, proved.min())
