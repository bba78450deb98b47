"""For estimators that are fitted to some of the rows, such as those of positive weight."""

from typing import Any

import numpy as np

from spanwood._base import Integers
from spanwood.tree import SpanningTree


def among_all(tree: SpanningTree, used: Integers | None, n_rows: int, names: Any) -> SpanningTree:
    """The used rows' tree as a forest of all rows, in which the others have no edge."""
    if used is None:
        return tree
    n_distinct = tree.n_distinct + n_rows - len(used)
    return SpanningTree(
        n_rows, n_distinct, used.astype(np.uint32)[tree._ends], tree.weights, names=names
    )
