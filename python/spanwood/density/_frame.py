"""Coordinates that do not depend on a table's origin or unit.

Rounded data is full of equal distances, which floating point makes unequal in a way that changes
with the origin. Counted in whole steps of its rounding, it has exact ties again.
"""

import math
from dataclasses import dataclass

import numpy as np

from spanwood._types import Floats, Integers

_EPSILON = float(np.finfo(np.float64).eps)
_SINGLE_EPSILON = float(np.finfo(np.float32).eps)
# A step must be this many times the values' rounding error, or any numbers would seem to have one.
_CLEAR_STEP = 256


@dataclass(frozen=True)
class Frame:
    """The varying columns of a table, in whole steps from an origin if the table is rounded."""

    columns: Integers
    origin: Floats | None = None
    step: float = 1.0
    tolerance: float = 0.0  # in steps

    def apply(self, table: Floats) -> Floats:
        """A new array of coordinates. Values within rounding of a whole step land on it."""
        values = table.take(self.columns, axis=1)
        if self.origin is None:
            return values
        with np.errstate(over="ignore"):
            steps = np.clip((values - self.origin) / self.step, -1e300, 1e300)
        whole = np.rint(steps)
        return np.where(np.abs(steps - whole) <= self.tolerance, whole, steps)


def fit_frame(table: Floats) -> tuple[Frame, Floats]:
    """The frame of a table, and the table's coordinates in it."""
    columns = np.flatnonzero((table != table[0]).any(axis=0))
    plain = Frame(columns if len(columns) else np.array([0]))
    values = plain.apply(table)
    largest = max(float(values.max()), -float(values.min()))
    if len(columns) and 1e-280 < largest < 1e280:
        for epsilon in _precisions(values, largest):
            if frame := _rounded_frame(columns, values, 2 * epsilon * largest):
                steps = frame.apply(table)
                if (steps == np.rint(steps)).all():
                    return frame, steps
    return plain, values


def _precisions(values: Floats, largest: float) -> list[float]:
    """The rounding errors that the values may carry. Whole numbers are exact in any precision."""
    was_single = (
        largest < 1e38
        and (values.astype(np.float32) == values).all()
        and (values != np.rint(values)).any()
    )
    return [_SINGLE_EPSILON, _EPSILON] if was_single else [_EPSILON]


def _rounded_frame(columns: Integers, values: Floats, error: float) -> Frame | None:
    """A frame with the largest step that divides all gaps, each uncertain by `error`."""
    step, step_error = 0.0, 0.0
    for column in values.T:
        ordered = np.sort(column)
        gaps = ordered[1:] - ordered[:-1]
        gaps = gaps[gaps > 4 * _EPSILON * np.abs(ordered[1:])]
        while (gap := _least_misfit(gaps, error, step, step_error)) < math.inf:
            step, step_error = _common_step(gap, error, step, step_error)
            if step < _CLEAR_STEP * error:
                return None
    if not step:
        return None
    origin = values.min(axis=0)
    span = float((values.max(axis=0) - origin).max())
    # A long distance measures the step best, but its steps can be counted only with a good step.
    while step_error * span > step * step / 4:
        offsets = values - origin
        reach = float(offsets[offsets * step_error <= step * step / 4].max())
        if (count := round(reach / step)) * step_error <= 2 * error:
            return None
        step, step_error = reach / count, error / count
    step = span / round(span / step)
    return Frame(columns, origin, step, 2 * error / step)


def _least_misfit(gaps: Floats, error: float, step: float, step_error: float) -> float:
    if step:
        counts = np.rint(gaps / step)
        gaps = gaps[(np.abs(gaps - counts * step) > error + counts * step_error) | (counts == 0)]
    return float(gaps.min(initial=math.inf))


def _common_step(gap: float, error: float, step: float, step_error: float) -> tuple[float, float]:
    """Euclid's algorithm on two uncertain lengths: their greatest common step, and its error."""
    a, a_error, b, b_error = gap, error, step, step_error
    while b > b_error:
        times = round(a / b)
        a, a_error, b, b_error = b, b_error, abs(a - times * b), a_error + times * b_error
    if not step:
        return gap, error
    count = round(gap / a)
    return (gap / count, error / count) if count > 0 and a < step - step_error else (0.0, 0.0)
