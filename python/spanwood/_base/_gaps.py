"""What explains a gap between rows without groups: rounding, and chance.

Every automatic count and scaling asks these questions, so that all answer them alike.
"""

import numpy as np

from spanwood import _core
from spanwood._base._types import Floats

# So few distinct rows cannot tell groups from chance, and are treated as the textbooks do.
FEW_ROWS = 12


def rounding_steps(table: Floats) -> Floats:
    """The step to which each column is rounded, or 0."""
    return np.array([_core.rounding_step(np.sort(values)) for values in table.T])


def spread_over_steps(rows: Floats, steps: Floats) -> Floats:
    """The rows, moved by up to half a step so that rounded values fill their steps evenly."""
    # Multiples of unrelated irrational numbers fill a box more evenly than random ones.
    strides = 2 ** (np.cumsum(steps > 0) / (np.count_nonzero(steps) + 1))
    return rows + steps * (np.arange(len(rows))[:, None] * strides % 1 - 0.5)


def chance_of_gap(gap: float, length: float, n_rows: int) -> float:
    """How likely rows that cover this length are to leave such a gap beside them, by chance.

    A single cloud is nowhere thinner than further out, so the rows would be scattered at least as
    densely over the gap. Each misses it with probability length / (length + gap).
    """
    return float(length / (length + gap)) ** (n_rows - 1) if gap > 0 else 1.0
