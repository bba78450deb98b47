"""The fuzzy similarities, each as coordinates and a relation of the core."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from spanwood import _core
from spanwood._base import (
    ROUNDING,
    Floats,
    Scaler,
    context,
    extremes,
    in_unit,
    is_constant,
    name_row,
    require_finite,
    unit_for_squares,
)
from spanwood._similarity import MINKOWSKI, TOLERANCE, Measure, Relation
from spanwood.fuzzy._pairs import any_pair_beyond, extreme_products, smallest_distance
from spanwood.tree import EMBEDDINGS


class Similarity(Measure):
    """A fuzzy similarity between the rows of a table."""

    shifted = False  # whether r became (r + 1) / 2
    departures: dict[str, str]  # from the plain scaling, as notes for a report
    c: float | None = None

    def __init__(self, name: str, scaler: Scaler) -> None:
        self.name, self.scaler = name, scaler

    def fit(self, scaled: Floats, source: object, n_jobs: int | None) -> Floats:
        """Fit the formula's constants, and return the rows' coordinates."""
        self.relation = Relation(self.name)
        return self.embed(scaled, source)

    def embed(self, scaled: Floats, source: object) -> Floats:
        return scaled


class _Rescaled(Similarity):
    """Coordinates divided by a power of two, which is exact, where squares might overflow."""

    unit = 1.0

    def embed(self, scaled: Floats, source: object) -> Floats:
        return in_unit(scaled, self.unit)


class Distance(_Rescaled):
    """1 - c d."""

    def fit(self, scaled: Floats, source: object, n_jobs: int | None) -> Floats:
        self.search = MINKOWSKI[self.name]
        least, most = extremes(scaled)
        with np.errstate(over="ignore"):
            sides = require_finite(most - least)
        self.unit = unit_for_squares(sides.max())
        coordinates = self.embed(scaled, source)
        distance = Relation(self.name, clamped=False)
        diameter = distance.block(sides / self.unit, np.zeros_like(sides), 1).item()
        if self.c is None:
            self.c = 0.0 if is_constant(least, most).all() else 1 / diameter / self.unit
        elif diameter > (limit := (1 + TOLERANCE) / self.c / self.unit) and any_pair_beyond(
            limit, distance, coordinates, n_jobs
        ):
            raise ValueError(
                f"c={self.c:g} makes some similarities 1 - c·d negative; leave c out, or give one "
                f"below {1 / diameter / self.unit:.6g}"
            )
        self.relation = Relation(self.name, 1.0, -self.c * self.unit)
        return coordinates


class ExpManhattan(Similarity):
    search = 1.0


class Reciprocal(Similarity):
    search = 1.0

    def fit(self, scaled: Floats, source: object, n_jobs: int | None) -> Floats:
        least, most = extremes(scaled)
        noise = np.maximum(self.scaler.noise, ROUNDING * np.maximum(most, -least))
        # Rows that differ only by rounding would make M, and so every other similarity, vanish.
        smallest = smallest_distance(scaled, noise[most > least].sum(), n_jobs)
        self.relation = Relation("reciprocal", 0.0, smallest)
        return scaled


class Exponential(Similarity):
    def fit(self, scaled: Floats, source: object, n_jobs: int | None) -> Floats:
        scores = Scaler.fit(scaled, "zscore")[0]
        # exp(-3/4 d²) is the core's 2^(-d²) in this unit.
        self.scores = replace(scores, divisor=scores.divisor * math.sqrt(math.log(2) / 0.75))
        return super().fit(scaled, source, n_jobs)

    def embed(self, scaled: Floats, source: object) -> Floats:
        return self.scores.apply(scaled)


class Angle(Similarity):
    """The cosine of unit vectors is 1 - d² / 2, so they are searched as Euclidean points."""

    search = 2.0

    def fit(self, scaled: Floats, source: object, n_jobs: int | None) -> Floats:
        self.has_one_point = bool((scaled[-1] == scaled[0]).all() and (scaled == scaled[0]).all())
        directions = self.embed(scaled, source)
        right_angle, chord = math.sqrt(2 + 2 * TOLERANCE), Relation("euclidean", clamped=False)
        if directions.min() < 0:
            self.shifted = any_pair_beyond(right_angle, chord, directions, n_jobs)
        self.relation = Relation("squared", 1.0, -0.25 if self.shifted else -0.5)
        return directions

    def embed(self, scaled: Floats, source: object) -> Floats:
        if self.has_one_point:  # all rows are equal, and scaling may have made them zeros
            return np.zeros_like(scaled)
        if self.name == "cosine":
            self._refuse((np.abs(scaled) <= self.scaler.noise).all(1), "zero", source)
            return EMBEDDINGS["cosine"].place(scaled, source)
        least, most = extremes(scaled, 1)
        self._refuse(is_constant(least, most, np.max(self.scaler.noise)), "constant", source)
        rows = EMBEDDINGS["correlation"].place(scaled, source)
        return np.abs(rows) if self.name == "abs_correlation" else rows

    def _refuse(self, is_bad: Any, fault: str, source: Any) -> None:
        if is_bad.any():
            row, width = name_row(source, int(is_bad.argmax())), len(self.scaler.columns)
            which = " that vary" if width < np.shape(source)[1] else ""
            raise ValueError(
                f"similarity={self.name!r} is undefined for {row}, which is {fault} in the "
                f"{width} feature(s){which}, after scale={self.scaler.method!r}"
            )


class _EqualRowsAreOne(_Rescaled):
    """A formula under which equal rows need not score 1, so their similarity is set to it."""

    def matrix(self, coordinates: Floats, n_jobs: int | None) -> Floats:
        matrix = super().matrix(coordinates, n_jobs)
        point_of_row, _ = _core.distinct_rows(coordinates, context(n_jobs))
        for row in np.flatnonzero(np.bincount(point_of_row)[point_of_row] > 1):
            matrix[row, point_of_row == point_of_row[row]] = 1
        return matrix


class Dot(_EqualRowsAreOne):
    def fit(self, scaled: Floats, source: object, n_jobs: int | None) -> Floats:
        self.unit = unit_for_squares(np.abs(scaled).max())
        coordinates = self.embed(scaled, source)
        least, largest = extreme_products(coordinates, n_jobs)
        largest = largest or 1.0
        self.shifted = least < -TOLERANCE * largest
        offset = 0.5 if self.shifted else 0.0
        self.relation = Relation("dot", offset, (1 - offset) / largest)
        return coordinates


class Overlap(_EqualRowsAreOne):
    def fit(self, scaled: Floats, source: object, n_jobs: int | None) -> Floats:
        self.unit = unit_for_squares(np.abs(scaled).max())
        return super().fit(scaled, source, n_jobs)

    def embed(self, scaled: Floats, source: object) -> Floats:
        need = (
            f"Negative values in data: similarity={self.name!r} needs none after "
            f"scale={self.scaler.method!r} (scale='interval' ensures that)"
        )
        self.scaler.refuse(scaled < 0, source, need)
        rows = super().embed(scaled, source)
        return np.sqrt(rows) if self.name == "geometric_min" else rows
