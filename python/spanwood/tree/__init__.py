"""Exact spanning trees of points, matrices and graphs."""

from spanwood.tree._build import maximum_spanning_tree, minimum_spanning_tree
from spanwood.tree._neighbors import nearest_neighbors
from spanwood.tree._space import METRICS
from spanwood.tree._tree import SpanningTree

__all__ = [
    "METRICS",
    "SpanningTree",
    "maximum_spanning_tree",
    "minimum_spanning_tree",
    "nearest_neighbors",
]
