"""The plain contact cut's work on single points: contacts, grains, and settling borders."""

import math
from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Labels: TypeAlias = list[int]


class Link(NamedTuple):
    u: int
    v: int
    length: float
    contact: float
    log_density: float


class Points:
    """The distinct rows, of which there must be two or more, in lexicographic order."""

    def __init__(self, X: Any) -> None:
        distinct, back, count = np.unique(
            np.asarray(X, float), axis=0, return_inverse=True, return_counts=True
        )
        self.X = distinct[:, np.ptp(distinct, axis=0) > 0]
        self.point_of_row: list[int] = back.ravel().tolist()
        self.count: list[int] = count.tolist()
        rows, n = self.X.tolist(), len(distinct)
        pairs = sorted((math.dist(rows[u], rows[v]), u, v) for u, v in combinations(range(n), 2))

        self.neighbors: list[list[tuple[float, int]]] = [[] for _ in rows]
        self.tree: list[tuple[float, int, int]] = []
        part = list(range(n))
        for length, u, v in pairs:
            for i, j in (u, v), (v, u):
                if len(self.neighbors[i]) < 10:
                    self.neighbors[i].append((length, j))
            if (a := part[u]) != (b := part[v]):
                self.tree.append((length, u, v))
                part = [a if x == b else x for x in part]

        far = len(self.neighbors[0])
        near = max(1, far // 2)
        growth = fmean(math.log(x[far - 1][0] / x[near - 1][0]) for x in self.neighbors)
        self.dimension = min(3, max(1, math.log(far / near) / growth)) if growth > 0 else 3
        self.rank = min(5, max(1, n // 4))
        self.spacing = [x[self.rank - 1][0] for x in self.neighbors]
        self.repeats = [
            fmean([self.count[i], *(self.count[j] for _, j in x[: self.rank])])
            for i, x in enumerate(self.neighbors)
        ]
        self.log_density = [
            math.log(self.repeats[i]) - self.dimension * math.log(self.spacing[i]) for i in range(n)
        ]
        beads = [
            far > 2 and count == 1 and x[1][0] < 1.4 * x[0][0] and x[2][0] > 1.15 * x[1][0]
            for x, count in zip(self.neighbors, self.count, strict=True)
        ]
        self.on_even_curve = [sum(beads[j] for _, j in x) >= 7 for x in self.neighbors]
        outward = [(length, u, v) for u in range(n) for length, v in self.neighbors[u]]
        self.links = [self.link(*edge) for edge in outward + self.tree]

    def link(self, length: float, u: int, v: int) -> Link:
        if self.on_even_curve[u] and self.on_even_curve[v]:
            steps = length / max(self.neighbors[u][1][0], self.neighbors[v][1][0])
            length *= min(30, max(1, steps**4))
        stretch = length**2 / (self.spacing[u] * self.spacing[v])
        contact = math.exp(-min(stretch / 0.75, 20)) * math.sqrt(self.count[u] * self.count[v])
        return Link(u, v, length, contact, (self.log_density[u] + self.log_density[v]) / 2)


def cut_into_grains(points: Points, least: int) -> Labels:
    """Label each point with the smallest point of its grain."""

    def grow(edges: list[tuple[float, int, int]]) -> Labels:
        grain, rows = list(range(len(points.count))), list(points.count)
        for length, u, v in edges:
            a, b = sorted([grain[u], grain[v]])
            smaller = min(rows[a], rows[b])
            is_long = length > 3 * max(points.spacing[u], points.spacing[v])
            if smaller < least and not (is_long and smaller > points.rank):
                grain = [a if x == b else x for x in grain]
                rows[a] += rows[b]
        return grain

    grain = grow(points.tree)
    rows = Counter(grain[point] for point in points.point_of_row)
    oversize = [rows[x] > 10 * least for x in grain]
    inner = [(length, u, v) for length, u, v in points.tree if oversize[u] and grain[u] == grain[v]]
    # Edges 1, 3, 5, ... come first, then 2, 6, 10, ..., and so on.
    knockout = sorted(range(1, len(inner) + 1), key=lambda place: place & -place)
    again = grow([inner[place - 1] for place in knockout])
    return [again[i] if oversize[i] else x for i, x in enumerate(grain)]


def settle(points: Points, labels: Labels) -> Labels:
    """Ten rounds of voting among the points near a border, unless that empties a cluster."""
    around = [[j for _, j in near] for near in points.neighbors]
    on = [any(labels[j] != labels[i] for j in near) for i, near in enumerate(around)]
    band = [i for i, near in enumerate(around) if on[i] or any(on[j] for j in near)]
    opinions = [(label, 1.0) for label in labels]
    for _ in range(10):
        before = list(opinions)
        for i in band:
            weights = [
                points.link(length, i, j).contact / math.sqrt(points.spacing[j])
                for length, j in points.neighbors[i]
            ]
            votes = defaultdict(float, [before[i]])
            for j, weight in zip(around[i], weights, strict=True):
                votes[before[j][0]] += before[j][1] * weight / sum(weights)
            best, second, *_ = [*sorted(votes.values(), reverse=True), 0]
            opinions[i] = max(votes, key=votes.__getitem__), (best - second) / 2
    moved = [label for label, _ in opinions]
    return moved if set(moved) == set(labels) else labels
