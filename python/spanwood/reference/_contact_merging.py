"""The plain contact cut's borders, and the three runs that merge the weakest first."""

import math
from collections.abc import Callable, Iterator
from statistics import fmean

import numpy as np

from spanwood._base import Floats, Integers
from spanwood.reference._contact_points import FITTED, Points


class Pieces:
    """Grains or clusters, numbered from 0, and the borders of those that touch."""

    def __init__(self, points: Points, labels: Integers) -> None:
        # One value for each piece.
        self.labels, self.size = labels, int(labels.max()) + 1
        self.rows, self.mass = np.bincount(labels, points.rows), np.bincount(labels, points.mass)
        self.log_spacing = np.bincount(labels, points.mass * np.log(points.spacing)) / self.mass
        log_density = np.bincount(labels, points.mass * points.log_density) / self.mass

        # One value for each border.
        a, b = labels[points.link_ends.T]
        links = np.flatnonzero(a != b)
        pairs = (np.minimum(a, b) * self.size + np.maximum(a, b))[links]
        pairs, first, border = np.unique(pairs, return_index=True, return_inverse=True)
        self.sides: Integers = np.array(np.divmod(pairs, self.size))
        self.shortest: Integers = links[first]
        halves = points.link_contacts[links] / 2  # mutual neighbours are linked twice
        self.contact = np.bincount(border, halves)
        on_links = points.log_density[points.link_ends[links].T].mean(axis=0)
        on_border = np.bincount(border, halves * on_links) / self.contact

        thinner, denser = np.sort(log_density[self.sides], axis=0)
        smaller, larger = np.sort(self.mass[self.sides], axis=0)
        sparser = self.log_spacing[self.sides].max(axis=0)
        self.gap: Floats = np.log(points.link_lengths[self.shortest]) - sparser
        self.valley: Floats = np.minimum(denser - on_border, FITTED.deepest_valley)
        self.lesser_valley: Floats = thinner - on_border
        self.step: Floats = denser - thinner
        self.strength: Floats = (
            FITTED.smaller_weight * np.log(smaller)
            + FITTED.larger_weight * np.log(larger)
            + FITTED.gap_weight * self.gap
            + FITTED.valley_weight * self.valley
            - np.log(self.contact + FITTED.least_contact)
        )

        # Each border's contact over the mass on one side, plus the same for the other side.
        self.leaks: Floats = (self.contact + FITTED.least_contact) * (1 / smaller + 1 / larger)

    def leak(self) -> float:
        """The normalised cut."""
        return float(self.leaks.sum())


def merge(
    points: Points, grains: Integers, choose: Callable[[Pieces], int]
) -> Iterator[tuple[Pieces, int]]:
    """Yield the pieces and the border that is chosen to go next, until two pieces are left."""
    labels = grains
    while labels.any():
        pieces = Pieces(points, labels)
        yield pieces, (border := choose(pieces))
        first, second = pieces.sides[:, border]
        labels = np.where(labels == second, first, labels - (labels > second))


class Run:
    """One merging of the grains. Its dictionaries go by the number of pieces."""

    def __init__(self, points: Points, grains: Integers, grain_mass: float, min_rows: int) -> None:
        def turns(pieces: Pieces) -> Integers:
            """Light grains are coarsened first (0), then undersized pieces merge (1), then any."""
            is_light = pieces.mass[pieces.sides].min(axis=0) < grain_mass
            is_undersized = pieces.rows[pieces.sides].min(axis=0) < min_rows
            touches = pieces.gap <= math.log(FITTED.isolation)
            return np.where(is_light & touches, 0, np.where(is_undersized, 1, 2))

        def weakest(pieces: Pieces) -> int:
            turn = turns(pieces)
            cost = np.where(turn == 0, points.link_lengths[pieces.shortest], pieces.strength)
            return int(np.lexsort([cost, turn])[0])

        self.pieces: dict[int, Pieces] = {}
        self.jump: dict[int, float] = {}
        self.most_clusters = n_grains = int(grains.max()) + 1
        strongest = -math.inf
        for done, (pieces, border) in enumerate(merge(points, grains, weakest)):
            if is_forced := turns(pieces)[border] < 2:
                self.most_clusters = pieces.size - 1
            rise = pieces.strength[border] - strongest
            if done < 0.1 * n_grains:  # too few merges to go by
                rise = FITTED.gap_weight * pieces.gap[border]
            shows_gap = points.shows_gap(*points.link_ends[pieces.shortest[border]])
            # A few outliers are no cluster, so their border neither jumps nor sets the bar.
            denser, sparser = sorted(pieces.sides[:, border], key=pieces.log_spacing.item)
            apart = pieces.log_spacing[sparser] - pieces.log_spacing[denser]
            is_few = pieces.mass[sparser] < math.sqrt(points.n)
            is_stray = is_few and apart > math.log(FITTED.isolation) >= pieces.gap[border]
            counts = shows_gap and not is_forced and not is_stray
            self.jump[pieces.size] = max(0, rise) if counts else 0
            self.pieces[pieces.size] = pieces
            if not is_stray:
                strongest = max(strongest, pieces.strength[border])


class Hierarchy:
    """Three runs, from ever coarser grains, since one run can stumble on a chance border."""

    def __init__(self, points: Points, grains: Integers, min_rows: int) -> None:
        self.points = points
        self.runs = [Run(points, grains, mass, min_rows) for mass in (0, *points.grain_mass[1:])]

    def clusters(self, k: int) -> Pieces:
        return min((run.pieces[k] for run in self._runs_for(k)), key=Pieces.leak)

    def tight_clusters(self, k: int) -> Pieces:
        """From a finer level, by merging first whatever leaks most."""
        finer = self.clusters(max(k, min(self.runs[0].most_clusters, 4 * (k + 1))))
        merges = merge(self.points, finer.labels, lambda pieces: int(pieces.leaks.argmax()))
        return next(pieces for pieces, _ in merges if pieces.size == k)

    def jump(self, k: int) -> float:
        """By how much the weakest border of k clusters is stronger than all merged before it."""
        return fmean(run.jump[k] for run in self._runs_for(k))

    def _runs_for(self, k: int) -> list[Run]:
        """The first run, and the next ones as far as they are fine enough."""
        count = 1
        while count < len(self.runs) and self.runs[count].most_clusters >= k:
            count += 1
        return self.runs[:count]
