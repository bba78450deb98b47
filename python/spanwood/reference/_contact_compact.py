"""The plain contact cut's compact clusters, in which each point belongs to the nearest centre."""

import numpy as np
from numpy.typing import NDArray

from spanwood._base import Floats, Integers
from spanwood.reference._contact_merging import Pieces
from spanwood.reference._contact_points import FITTED, NEIGHBORS, Points
from spanwood.reference._contact_profile import Dip, clumps_of, deepest
from spanwood.reference._contact_ward import Table, centres


def rivals_of(clusters: Pieces) -> NDArray[np.bool_]:
    """Who competes for each cluster's points: itself, and the clusters that it touches most."""
    rivals = np.eye(clusters.size, dtype=bool)
    for a, b in clusters.sides.T[np.argsort(-clusters.contact, kind="stable")]:
        rivals[a, b] = rivals[a].sum() <= NEIGHBORS
        rivals[b, a] = rivals[b].sum() <= NEIGHBORS
    return rivals


def relax(X: Floats, weights: Floats, clusters: Pieces) -> Integers:
    """Ten steps of k-means."""
    labels, allowed = clusters.labels, rivals_of(clusters)[clusters.labels]
    for _ in range(10):
        means, _ = centres(X, weights, labels, clusters.size)
        labels = np.where(allowed, ((X[:, None] - means) ** 2).sum(axis=2), np.inf).argmin(axis=1)
    return labels


class Compact:
    """Clusters, relaxed in the columns as given."""

    def __init__(self, points: Points, table: Table, clusters: Pieces) -> None:
        self.points, self.table, self.rivals = points, table, rivals_of(clusters)
        self.labels = relax(table.centred, table.weights, clusters)
        self.means, self.shares = centres(table.centred, table.weights, self.labels, clusters.size)

    def nearest_rival(self, cluster: int) -> int:
        others = [c for c in np.flatnonzero(self.rivals[cluster]) if c != cluster]
        return int(min(others, key=lambda c: np.sum((self.means[c] - self.means[cluster]) ** 2)))

    def dip_between(self, a: int, b: int) -> Dip:
        """From one centre to another, among the rows that face the border between the two."""
        line = self.means[b] - self.means[a]
        if not (self._members(a).size and self._members(b).size and line.any()):
            return Dip()
        first, second = self._facing(a, b), self._facing(b, a)
        places = [self._place(i, b) for i in first] + [1 - self._place(i, a) for i in second]
        step = float(np.linalg.norm(line * self.points.steps) / (line @ line))
        both = np.r_[first, second]
        rows, clumps = self.points.rows[both], clumps_of(self.points)[both]
        return deepest(np.array(places), step, rows, clumps, FITTED.compact_floor)

    def _members(self, cluster: int) -> Integers:
        return np.flatnonzero((self.labels == cluster) & (self.table.weights > 0))

    def _facing(self, own: int, other: int) -> Integers:
        """The members that, moved straight to the border, are nearer to no third centre."""
        members, line = self._members(own), self.means[other] - self.means[own]
        X = self.table.centred[members]
        moved = X + np.outer(0.5 - (X - self.means[own]) @ line / (line @ line), line)
        squares = ((moved[:, None] - self.means) ** 2).sum(axis=2)
        is_third = self.rivals[own] & (np.arange(len(self.means)) != other)
        return members[(squares[:, is_third] >= squares[:, [own]]).all(axis=1)]

    def _place(self, i: int, other: int) -> float:
        """From 0 at the centre of the point's fellows, to 1 at the other centre."""
        X, members = self.table.centred, self._members(self.labels[i])
        fellows = members[members != i] if len(members) > 1 else members
        centre = np.average(X[fellows], axis=0, weights=self.table.weights[fellows])
        line = self.means[other] - centre
        return float((X[i] - centre) @ line / (line @ line))
