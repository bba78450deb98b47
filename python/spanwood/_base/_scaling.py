"""The one scaler, for the columns of a table and for grey sequences alike."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from spanwood import _core
from spanwood._base._names import name_column
from spanwood._base._spread import GROSS, SortedColumns
from spanwood._base._types import Floats, Integers
from spanwood._base._validation import name_cell, name_row

# A difference this small, relative to the numbers it came from, is rounding noise.
ROUNDING = 16 * float(np.finfo(np.float64).eps)
OUT_OF_RANGE = "the data is too large or too small to compute with: change its unit"

_DIVISORS = {"initial": "first value", "mean": "mean", "max": "largest value", "min": "minimum"}


@dataclass(frozen=True)
class Scaler:
    """Keeps some `columns` of a table, and maps each column or row to (x - shift) / divisor.

    Columns (axis 0) keep the shift and divisor that they were fitted with. Rows (axis 1) are each
    scaled by their own. The result is divided by `unit`, and holds rounding errors up to `noise`.

    A sequence with a zero divisor becomes zeros. If the scaler is `strict` that is an error, unless
    the divisor is a spread. `source` is the table as the user gave it, or words for a lone
    sequence, and only supplies names for errors. `first` is the position of x(1).
    """

    method: str
    columns: Integers
    axis: int = 0
    strict: bool = False
    first: int = 0
    shift: Floats | float = 0.0
    divisor: Floats | float = 1.0
    noise: Floats | float = 0.0
    unit: float = 1.0
    tames_rows: bool = False  # whether each row's gross errors are first moved to its other values

    @classmethod
    def fit(
        cls,
        table: Floats,
        method: str | None,
        source: object = None,
        *,
        columns: Integers | None = None,
        axis: int = 0,
        strict: bool = False,
        first: int = 0,
    ) -> tuple["Scaler", Floats]:
        """The scaler and the scaled table, which may be the caller's own array."""
        columns = np.arange(table.shape[1]) if columns is None else columns
        scaler = cls(method or "none", columns, axis, strict, first)
        kept = scaler._select(table)
        fitted = scaler._fitted(kept, source)
        if axis == 1:
            return replace(scaler, noise=float(np.max(fitted.noise))), fitted._map(kept, source)
        return fitted, fitted._map(kept, source)

    def apply(self, table: Floats, source: object = None) -> Floats:
        kept = self._select(tame_rows(table) if self.tames_rows else table)
        return (self._fitted(kept, source) if self.axis == 1 else self)._map(kept, source)

    def weighted(self, weights: Floats) -> "Scaler":
        """Narrow the ranges of the table's columns to these proportions."""
        shares = weights[self.columns] / weights.max()
        with np.errstate(over="ignore"):
            return replace(self, divisor=self.divisor / shares, noise=self.noise * shares)

    def refuse(self, is_bad: NDArray[np.bool_], source: object, need: str) -> None:
        """Raise an error that names the first bad cell of the kept columns, if there is one."""
        if is_bad.any():
            row, column = divmod(int(is_bad.argmax()), is_bad.shape[1])
            raise ValueError(f"{need}; see {name_cell(source, row, self.columns[column])}")

    def _select(self, table: Floats) -> Floats:
        return table if len(self.columns) == table.shape[1] else table.take(self.columns, 1)

    def _map(self, kept: Floats, source: object) -> Floats:
        if self.method == "log":
            self.refuse(kept <= 0, source, "scale='log' needs positive data")
            kept = np.log(kept)
        elif self.method != "none":
            with np.errstate(over="ignore", invalid="ignore"):
                kept = kept - self.shift
                kept /= self.divisor
            require_finite(kept)
        return in_unit(kept, self.unit)

    def _fitted(self, kept: Floats, source: object) -> "Scaler":
        method, axis = self.method, self.axis
        if method in ("none", "log"):
            return self
        least, most = extremes(kept, axis)
        peak = np.maximum(most, -least)
        shift: Floats | float = 0.0
        if method == "zero_start":
            return replace(self, shift=kept.take([self.first], axis), noise=ROUNDING * peak)
        if method == "mean":
            divisor = _mean(kept, axis)
        elif method == "robust":
            in_order = SortedColumns(kept)
            spreads = in_order.spreads()
            shift, divisor = spreads.mean[None], (spreads.overall / in_order.weights())[None]
            peak = np.abs(shift) + spreads.overall  # a wild cell says nothing of the others' digits
        elif method in _DIVISORS:
            divisor = {"initial": kept.take([self.first], axis), "max": peak, "min": least}[method]
        else:
            shift = least if method == "interval" else _mean(kept, axis)
            with np.errstate(over="ignore"):
                divisor = require_finite(most - least)
        is_zero = np.abs(divisor) <= ROUNDING * peak
        if self.strict and method in _DIVISORS and is_zero.any():
            raise ValueError(
                f"the {_DIVISORS[method]} of {self._name(source, int(is_zero.argmax()))} is zero, "
                f"up to rounding, so the {method!r} operator cannot divide by it"
            )
        divisor = np.where(is_zero, np.inf, divisor)
        if method == "zscore":
            # In units of the range, the squares can neither overflow nor underflow.
            variance = _mean(np.square((kept - shift) / divisor), axis)
            divisor = divisor * np.sqrt(np.where(is_zero, 1.0, variance))
        gain = peak / np.abs(divisor)
        # A mean that nearly cancels is itself uncertain by the same gain.
        noise = ROUNDING * (gain * gain if method == "mean" else gain)
        return replace(self, shift=shift, divisor=divisor, noise=noise)

    def _name(self, source: object, sequence: int) -> str:
        if isinstance(source, str):
            return source
        if self.axis == 1:
            return name_row(source, sequence)
        return name_column(source, int(self.columns[sequence]))


def tame_rows(table: Floats) -> Floats:
    """The table with each row's gross errors moved to the end of that row's other values."""
    return np.ascontiguousarray(SortedColumns(table.T).pull_in_wild_cells(GROSS).T)


def extremes(table: Floats, axis: int = 0) -> tuple[Floats, Floats]:
    """The least and greatest of each column or row, shaped to broadcast against the table."""
    both = _core.extremes(np.ascontiguousarray(table), axis == 0)
    return both[0], both[1]


def is_constant(least: Floats, most: Floats, noise: Floats | float = 0.0) -> NDArray[np.bool_]:
    """Whether these extremes differ only by rounding."""
    return most / 2 - least / 2 <= np.maximum(noise, ROUNDING * np.maximum(most, -least)) / 2


def varying_columns(table: Floats) -> Integers:
    """The columns whose values differ by more than rounding."""
    return np.flatnonzero(~is_constant(*extremes(table)))


def near_unit_size(table: Floats) -> Floats:
    """A copy in [0, 1], for scores that ignore origin and unit but square the coordinates."""
    shifted = table / 2
    shifted -= extremes(table)[0] / 2
    shifted /= shifted.max() or 1.0
    return shifted


def power_of_two_near(size: float) -> float:
    """A unit that brings this size to between 1 and 2, and divides without rounding."""
    return math.ldexp(0.5, math.frexp(size)[1])


def unit_for_squares(size: float) -> float:
    """A unit in which values of this size can be squared; 1 unless they are extreme."""
    return power_of_two_near(size) if abs(math.frexp(size)[1]) > 64 else 1.0


def in_unit(table: Floats, unit: float) -> Floats:
    with np.errstate(over="ignore"):
        return table if unit == 1 else require_finite(table / unit)


def require_finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise ValueError(OUT_OF_RANGE)
    return values


def _mean(table: Floats, axis: int) -> Floats:
    with np.errstate(over="ignore"):
        if axis == 1:
            return require_finite(table.mean(1, keepdims=True))
        # Summed in sorted order, so that shuffling the rows cannot change the last bit.
        columns = np.array(table.T, order="C")
        columns.sort()
        return require_finite(columns.mean(1)[None])
