"""What explains a gap between rows without groups: rounding, and chance.

Every automatic count and scaling asks these questions, so that all answer them alike.
"""

from typing import TypeVar

import numpy as np

from spanwood._base._types import Floats

# So few distinct rows cannot tell groups from chance, and are treated as the textbooks do.
FEW_ROWS = 12
_FEWEST_VALUES = 4  # fewer may as well be groups as a rounded measurement
_EVEN = 1.01  # steps that differ less are equal, even in single precision

_Sizes = TypeVar("_Sizes", float, Floats)


def rounding_steps(table: Floats) -> Floats:
    """The step to which each column is rounded, or 0.

    It is the usual distance between the most repeated values, if these are evenly spaced. Rarer
    values may lie between them, as where most people give their age in fives.
    """
    steps = np.zeros(table.shape[1])
    for column, values in enumerate(table.T):
        values = np.sort(values) / 2  # so that no difference overflows
        starts = np.flatnonzero(np.diff(values, prepend=-np.inf) > 2.0**-48 * np.abs(values))
        if len(starts) >= _FEWEST_VALUES:
            counts = np.diff(starts, append=len(values))
            is_common = 4 * counts >= np.sort(counts)[-_FEWEST_VALUES]
            gaps = np.sort(np.diff(values[starts[is_common]]))
            usual = gaps[len(gaps) // 4]  # wider ones skip values that did not happen to occur
            n_even = np.count_nonzero((gaps / _EVEN < usual) & (usual / _EVEN < gaps))
            if n_even >= max(_FEWEST_VALUES - 1, len(gaps) / 4):
                steps[column] = 2 * min(usual, np.finfo(np.float64).max / 2)
    return steps


def spread_over_steps(rows: Floats, steps: Floats) -> Floats:
    """The rows, moved by up to half a step so that rounded values fill their steps evenly."""
    # Multiples of unrelated irrational numbers fill a box more evenly than random ones.
    strides = 2 ** (np.cumsum(steps > 0) / (np.count_nonzero(steps) + 1))
    return rows + steps * (np.arange(len(rows))[:, None] * strides % 1 - 0.5)


def chance_separation(size: _Sizes) -> _Sizes:
    """How many standard deviations apart two groups of this size may lie by chance.

    The halves of an even spread lie √12 apart, and small samples stray above that.
    """
    return 3.7 + 12 / size


def chance_of_gap(gap: float, length: float, n_rows: int) -> float:
    """How likely rows that cover this length are to leave such a gap beside them, by chance.

    A single cloud is nowhere thinner than further out, so the rows would be scattered at least as
    densely over the gap. Each misses it with probability length / (length + gap).
    """
    return float(length / (length + gap)) ** (n_rows - 1) if gap > 0 else 1.0
