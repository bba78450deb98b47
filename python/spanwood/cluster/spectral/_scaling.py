"""From the user's table to the rows whose affinities are measured."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spanwood._base import (
    Floats,
    Scaler,
    SortedColumns,
    in_unit,
    unit_for_squares,
    varying_columns,
)
from spanwood.grey import apply_operator, widest_range

_MOST_STRAY_VALUES = 2  # more different wild values in a column may be a small, distant group


class Scaling(NamedTuple):
    """Clips each column to `bounds`, if there are any, and applies `scaler`.

    `widest` is the widest range of a scaled column, or 0 if all the rows are alike.
    """

    scaler: Scaler
    widest: float
    bounds: Floats | None

    @classmethod
    def fit(
        cls, table: Floats, source: object, scale: str | None, axis: int
    ) -> tuple["Scaling", Floats]:
        """Return the scaling and the scaled table. `source` supplies the names for errors."""
        is_automatic, columns = scale == "auto" and axis == 0, None
        scale = "interval" if scale == "auto" else scale
        if axis == 0 or scale is None:
            columns, axis = varying_columns(table), 0
            if len(columns) == 0:  # with no column left there would be nothing to compute on
                columns, scale = np.arange(1), "interval"
        ordinary, weights = table, np.ones(1)
        if is_automatic:
            in_order = SortedColumns(table)
            ordinary, weights = in_order.pull_in_wild_cells(), in_order.weights()
        scaler, rows = apply_operator(ordinary, scale, axis, source, columns)
        widest = widest_range(rows, scaler.noise)
        unit = unit_for_squares(widest)
        scaler = replace(scaler.weighted(weights) if weights.max() > 1 else scaler, unit=unit)
        bounds = None if ordinary is table else _bounds_for_strays(table, ordinary)
        scaling = cls(scaler, widest / unit, bounds)
        is_plain = bounds is None and weights.max() == 1
        return scaling, in_unit(rows, unit) if is_plain else scaling.apply(table, source)

    def apply(self, table: Floats, source: object) -> Floats:
        if self.bounds is not None:
            table = table.clip(self.bounds[0], self.bounds[1])
        return self.scaler.apply(table, source)


def _bounds_for_strays(table: Floats, ordinary: Floats) -> Floats:
    """The ordinary range of each column whose wild cells are typing errors or a code such as 999.

    Left as they are, the rows that share such a value would take one of the clusters.
    """
    bounds = np.tile([[-np.inf], [np.inf]], table.shape[1])
    for column in np.flatnonzero((table != ordinary).any(axis=0)):
        given, kept = table[:, column], ordinary[:, column]
        if len(np.unique(given[given != kept])) <= _MOST_STRAY_VALUES:
            bounds[:, column] = kept.min(), kept.max()
    return bounds
