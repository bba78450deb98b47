"""Kruskal's and Prim's algorithms, as the textbooks give them.

An edge is a tuple ``(weight, u, v)`` with ``u < v``. Python orders such tuples totally, so the
minimum spanning tree is unique, and both algorithms find it.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import TypeAlias

Point: TypeAlias = Sequence[float]
Edge: TypeAlias = tuple[float, int, int]


def squared_distance(x: Point, y: Point) -> float:
    total = 0.0
    for a, b in zip(x, y, strict=True):
        total += (a - b) * (a - b)
    return total


def kruskal(n: int, edges: Iterable[Edge]) -> list[Edge]:
    """Take the edges from the lightest up, skipping each that would close a cycle."""
    component = [{vertex} for vertex in range(n)]
    tree = []
    for weight, u, v in sorted(edges):
        if component[u] is not component[v]:
            tree.append((weight, u, v))
            small, large = sorted((component[u], component[v]), key=len)
            large |= small
            for vertex in small:
                component[vertex] = large
    return tree


def prim(n: int, weight: Callable[[int, int], float]) -> list[Edge]:
    """Grow a tree from vertex 0, always by the lightest edge that leaves it."""
    lightest = {v: (weight(0, v), 0, v) for v in range(1, n)}
    tree = []
    while lightest:
        u = min(lightest, key=lambda v: lightest[v])
        tree.append(lightest.pop(u))
        for v in lightest:
            a, b = min(u, v), max(u, v)
            lightest[v] = min(lightest[v], (weight(a, b), a, b))
    return sorted(tree)


def all_edges(n: int, weight: Callable[[int, int], float]) -> list[Edge]:
    return [(weight(u, v), u, v) for u, v in combinations(range(n), 2)]


def euclidean_tree(rows: Iterable[Point]) -> list[Edge]:
    """The tree of a table's rows in merge order: equal rows first, then Prim on distinct ones."""
    first_row: dict[tuple[float, ...], int] = {}
    repeats = []
    for i, row in enumerate(rows):
        if (first := first_row.setdefault(tuple(row), i)) != i:
            repeats.append((0.0, first, i))
    points = sorted(first_row)
    tree = []
    for squared, u, v in prim(len(points), lambda u, v: squared_distance(points[u], points[v])):
        a, b = sorted((first_row[points[u]], first_row[points[v]]))
        tree.append((math.sqrt(squared), a, b))
    return repeats + tree
