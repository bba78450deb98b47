"""Coordinates that do not depend on a table's origin or unit.

Rounded data is full of equal distances, which floating point makes unequal in a way that changes
with the origin. Counted in whole steps of its rounding, it has exact ties again.
"""

from dataclasses import dataclass

import numpy as np

from spanwood import _core
from spanwood._base import Context, Floats, Integers, extremes, varying_columns


@dataclass(frozen=True)
class Coordinates:
    """The varying columns of a table, in whole steps from an origin if the table is rounded."""

    columns: Integers
    origin: Floats | None = None
    step: float = 1.0
    tolerance: float = 0.0  # in steps

    def apply(self, table: Floats) -> Floats:
        """The table's coordinates, maybe the table itself. Values near a whole step land on it."""
        values = table if len(self.columns) == table.shape[1] else table.take(self.columns, axis=1)
        if self.origin is None:
            return values
        with np.errstate(over="ignore"):
            steps = np.clip((values - self.origin) / self.step, -1e300, 1e300)
        whole = np.rint(steps)
        return np.where(np.abs(steps - whole) <= self.tolerance, whole, steps)


def fit_coordinates(table: Floats, run: Context) -> tuple[Coordinates, Floats]:
    """The coordinates that suit a table, and its rows in them."""
    varying = varying_columns(table)
    coordinates = Coordinates(varying if len(varying) else np.arange(1))
    values = coordinates.apply(table)
    if not (step := _core.common_grid(values, run)):
        return coordinates, values
    coordinates = Coordinates(coordinates.columns, extremes(values)[0][0], *step)
    return coordinates, coordinates.apply(table)
