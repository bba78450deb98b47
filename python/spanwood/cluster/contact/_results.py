"""What follows from a contact cut's labels: outlier scores, memberships and new rows' clusters."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from spanwood import _core
from spanwood._base import Floats, Indices, map_blocks, require_memory
from spanwood.cluster.contact._points import Points
from spanwood.tree import Skeleton

_ROW_COST = 200  # of a row's votes, in the units of map_blocks


class Placed(NamedTuple):
    """Rows among the training points: the nearest point, and the neighbours other than itself."""

    nearest: Indices
    neighbors: Indices
    distances: Floats
    mass: Floats  # the mass of the training point that each equals, or 1


def place(skeleton: Skeleton, point_rows: Floats, rows: Indices, distances: Floats) -> Placed:
    """Take in the result of a query for one neighbour more than the training points have."""
    mass = _masses(point_rows)
    parts = map_blocks(
        lambda block: _place(skeleton, mass, rows[block], distances[block]),
        len(rows),
        _ROW_COST,
        "placing",
        1,
    )
    return joined(parts)


def joined(parts: list[Placed]) -> Placed:
    return Placed._make(np.concatenate(field) for field in zip(*parts, strict=True))


def _place(skeleton: Skeleton, mass: Floats, rows: Indices, distances: Floats) -> Placed:
    points = skeleton.point_of_row[rows]
    with np.errstate(over="ignore"):
        distances = np.minimum(np.ldexp(distances, -skeleton.exponent), 1e300)
    if len(mass) == 1:
        return Placed(points[:, 0], points, distances, np.ones(len(points)))
    # A projection may round a training row differently the second time.
    known = distances[:, :1] <= 1e-9 * distances[:, 1:2]
    return Placed(
        points[:, 0],
        np.where(known, points[:, 1:], points[:, :-1]),
        np.where(known, distances[:, 1:], distances[:, :-1]),
        np.where(known[:, 0], mass[points[:, 0]], 1),
    )


def _masses(rows: Floats) -> Floats:
    """Each point's rows, over those of a usual point."""
    return rows / np.quantile(rows, 0.5, method="lower")


class LabelledPoints:
    """The distinct training points, each with its cluster."""

    def __init__(self, skeleton: Skeleton, rows: Floats, labels: Indices) -> None:
        self._skeleton, self.labels, self._n_clusters = skeleton, labels, int(labels.max()) + 1
        self._rows = rows
        self._foreground: LabelledPoints | None = None

    def foreground(self, points: Points, n_jobs: int | None) -> "LabelledPoints":
        """The same with the background shared out. It is found on the first call."""
        if self._foreground is None:
            labels = points.without_background(self.labels, n_jobs)
            self._foreground = LabelledPoints(self._skeleton, self._rows, labels)
        return self._foreground

    def own_points(self) -> Placed:
        points = np.arange(len(self.labels), dtype=np.uint32)
        if len(points) == 1:
            return Placed(points, points[:, None], np.zeros((1, 1)), self._mass)
        return Placed(points, self._skeleton.neighbors, self._skeleton.distances, self._mass)

    def outlier_scores(self, placed: Placed) -> Floats:
        if len(self.labels) == 1:
            return np.where(placed.distances.any(axis=1), np.inf, 1)
        room = self._spacing(placed.distances) / np.sqrt(placed.mass)
        scores: Floats = room * self._usual_closeness[self.labels[placed.nearest]]
        return scores

    def memberships(self, placed: Placed, n_jobs: int | None) -> Floats:
        n, k = len(placed.nearest), self._n_clusters
        if k == 1:
            return np.ones((n, 1))
        require_memory(8 * n * k, f"a table of {n:,} by {k:,} memberships", "predict fewer rows")
        shares = np.empty((n, k))

        def fill(block: slice) -> None:
            shares[block] = self._vote(Placed._make(part[block] for part in placed))

        map_blocks(fill, n, _ROW_COST + k, "voting", n_jobs)
        return shares

    def _vote(self, placed: Placed) -> Floats:
        n, k, others = len(placed.nearest), self._n_clusters, placed.neighbors
        theirs = self._spacing(self._skeleton.distances)[others]
        contacts = _core.pair_contact(
            placed.distances, self._spacing(placed.distances)[:, None], theirs
        )
        contacts *= np.sqrt(self._mass[others] / theirs)
        cells = k * np.arange(n)[:, None] + self.labels[others]
        votes = np.bincount(cells.ravel(), contacts.ravel(), n * k).reshape(n, k)
        # An outvoted row is on the fence: its own cluster draws level, and wins the tie.
        votes[np.arange(n), self.labels[placed.nearest]] = votes.max(axis=1) * (1 + 1e-9)
        shares: Floats = votes / votes.sum(axis=1, keepdims=True)
        return shares

    def _spacing(self, distances: Floats) -> Floats:
        return distances[:, _core.spacing_rank(len(self.labels)) - 1]

    @cached_property
    def _mass(self) -> Floats:
        return _masses(self._rows)

    @cached_property
    def _usual_closeness(self) -> Floats:
        """Each cluster's mean of 1 / spacing, over the rows that are no outliers by that mean."""
        closeness = np.sqrt(self._mass) / self._spacing(self._skeleton.distances)
        # Copies would multiply their own closeness, and make outliers of all the other rows.
        weights = np.minimum(self._mass, 1 / self._mass)
        means: Floats = np.zeros(self._n_clusters)
        for _ in range(3):
            counted = weights * (
                _core.CONTACT_CONSTANTS["isolation"] * closeness >= means[self.labels]
            )
            means = np.bincount(self.labels, counted * closeness) / np.bincount(
                self.labels, counted
            )
        return means
