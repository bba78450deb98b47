"""The numbering of clusters."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from spanwood._types import Integers


def number_by_appearance(labels: NDArray[np.integer[Any]]) -> tuple[Integers, Integers]:
    """Renumber labels in order of first appearance, keeping -1; also give each one's old label."""
    n = len(labels)
    first = np.full(int(labels.max()) + 2, n)
    np.minimum.at(first, labels, np.arange(n))
    first[-1] = n
    old = np.argsort(first, kind="stable")[: np.count_nonzero(first < n)]
    new = np.full(len(first), -1, dtype=np.intp)
    new[old] = np.arange(len(old))
    return new[labels], old
