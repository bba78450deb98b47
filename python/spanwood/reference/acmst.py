"""ACMST (Peng and Cheng, 2001) in plain Python, one function to a definition.

Densities, similarities and affinities are held as logarithms, since in many columns the numbers
themselves underflow. Points are numbered in lexicographic order, and ties go to smaller numbers.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

Table = Iterable[Sequence[float]]


def settled(value: float) -> float:
    """Round to 30 bits, so that values which differ by rounding error alone are tied."""
    if math.isinf(value) or abs(value) > 1e308:
        return value
    mantissa, exponent = math.frexp(value)
    return math.ldexp(round(mantissa * 2**30), exponent - 30)


def settled_log(value: float) -> float:
    """The same for a logarithm, whose error does not shrink near zero."""
    return settled(value) if abs(value) > 1 else round(value * 2**30) / 2**30


def exp(x: float) -> float:
    try:
        return math.exp(x)
    except OverflowError:
        return math.inf


def log_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top if math.isinf(top) else top + math.log(sum(exp(x - top) for x in logs) / len(logs))


def log_similarity(log_p: float, log_q: float) -> float:
    """S(p, q) = exp(-(p - q)² / 2pq) = exp(1 - (p/q + q/p) / 2)."""
    return 1 - (exp(log_p - log_q) + exp(log_q - log_p)) / 2


@dataclass
class Class:
    """Points, their spanning tree, its leaves, and the mean density of those."""

    points: list[int]
    tree: list[tuple[int, int]]
    leaves: list[int]
    log_edge_density: float


class Merge(NamedTuple):
    """Two classes, each named by its smallest point, and their affinity."""

    first: int
    second: int
    log_affinity: float


class Sample:
    """The distinct rows of a table, without its constant columns, and their densities."""

    def __init__(self, X: Table, n_neighbors: int = 5) -> None:
        table = list(X)
        columns = [column for column in zip(*table, strict=True) if len({*column}) > 1]
        rows = [tuple(float(column[i]) for column in columns) for i in range(len(table))]
        repeats = Counter(rows)
        self.points = sorted(repeats)
        self.counts = [repeats[point] for point in self.points]
        number = {point: x for x, point in enumerate(self.points)}
        self.point_of_row = [number[row] for row in rows]
        self.dimensions = len(columns)
        self.log_density = [self._log_density(x, n_neighbors) for x in number.values()]

    def distance(self, x: int, y: int) -> float:
        return math.dist(self.points[x], self.points[y])

    def by_distance(self, x: int, y: int) -> tuple[float, int, int]:
        return settled(self.distance(x, y)), min(x, y), max(x, y)

    def log_volume(self, radius: float) -> float:
        half = self.dimensions / 2
        return half * math.log(math.pi) - math.lgamma(half + 1) + 2 * half * math.log(radius)

    def _log_density(self, x: int, m: int) -> float:
        """p(x) = (m + 1) / V(ε), with repeated rows counted."""
        others = (y for y in range(len(self.points)) if y != x)
        neighbors = sorted(others, key=lambda y: self.by_distance(x, y))[:m]
        rows = sum(self.counts[y] for y in [x, *neighbors])
        epsilon = self.distance(x, neighbors[-1]) if neighbors else 1
        return math.log(rows) - self.log_volume(epsilon)

    def log_weight(self, x: int, y: int) -> float:
        """A tree edge weighs ‖x - y‖ / S(p(x), p(y))."""
        log_s = log_similarity(self.log_density[x], self.log_density[y])
        return math.log(self.distance(x, y)) - log_s

    def make_class(self, points: list[int]) -> Class:
        """Span the points by Prim's algorithm. A lone point is its own leaf."""

        def rank(x: int, y: int) -> tuple[float, float, int, int]:
            return settled_log(self.log_weight(x, y)), *self.by_distance(x, y)

        tree = []
        lightest = {y: rank(points[0], y) for y in points[1:]}
        while lightest:
            x = min(lightest, key=lightest.__getitem__)
            tree.append(lightest.pop(x)[2:])
            lightest = {y: min(edge, rank(x, y)) for y, edge in lightest.items()}
        degree = Counter(x for edge in tree for x in edge)
        leaves = [x for x in points if degree[x] <= 1]
        return Class(points, tree, leaves, log_mean([self.log_density[x] for x in leaves]))

    def pairs(self, a: Class, b: Class) -> Iterator[float]:
        """The distances of the closest pairs of unused leaves, until one class has none left."""
        used: set[int] = set()
        for _, x, y in sorted(self.by_distance(x, y) for x, y in product(a.leaves, b.leaves)):
            if x not in used and y not in used:
                used |= {x, y}
                yield self.distance(x, y)

    def log_contact_degree(self, a: Class, b: Class) -> float:
        """D, the mean over the pairs of min(1, exp(1 - V(distance) (p_a + p_b) / 2))."""
        log_p = log_mean([a.log_edge_density, b.log_edge_density])
        return log_mean([min(0, 1 - exp(self.log_volume(d) + log_p)) for d in self.pairs(a, b)])

    def log_affinity(self, a: Class, b: Class) -> float:
        """A = sqrt(D S)."""
        log_s = log_similarity(a.log_edge_density, b.log_edge_density)
        return (self.log_contact_degree(a, b) + log_s) / 2


def merge_history(sample: Sample, rule: str = "affinity") -> list[Merge]:
    """Merge the best two classes until one is left."""
    if rule not in ("affinity", "printed"):
        raise ValueError(f"rule must be one of 'affinity', 'printed'; got {rule!r}")
    classes = {x: sample.make_class([x]) for x in range(len(sample.points))}
    every_pair = combinations(classes, 2)
    affinities = {(a, b): sample.log_affinity(classes[a], classes[b]) for a, b in every_pair}
    history = []
    while affinities:
        scores = affinities if rule == "affinity" else attribute_measures(affinities)
        if (best := max(scores.values())) > -math.inf:
            near = (pair for pair, score in scores.items() if score >= best + (best - 1) * 1e-8)
            a, b = min(near, key=lambda pair: (settled_log(-2 * scores[pair]), pair))
        else:
            gap = {(a, b): next(sample.pairs(classes[a], classes[b])) for a, b in scores}
            a, b = min(gap, key=lambda pair: (settled(gap[pair]), pair))
        history.append(Merge(a, b, affinities.pop((a, b))))
        classes[a] = sample.make_class(classes[a].points + classes.pop(b).points)
        for c in classes.keys() - {a}:
            del affinities[min(b, c), max(b, c)]
            affinities[min(a, c), max(a, c)] = sample.log_affinity(classes[a], classes[c])
    return history


def attribute_measures(affinities: dict[tuple[int, int], float]) -> dict[tuple[int, int], float]:
    """μ(k, l) = A(k, l) / Σ_j A(k, j), for each pair the larger of its two directions."""
    of_class: dict[int, list[float]] = {}
    for pair, value in affinities.items():
        for k in pair:
            of_class.setdefault(k, []).append(value)
    total = {k: log_mean(values) + math.log(len(values)) for k, values in of_class.items()}
    return {
        (a, b): value - min(total[a], total[b]) if value > -math.inf else value
        for (a, b), value in affinities.items()
    }


def states(sample: Sample, history: list[Merge]) -> list[list[list[int]]]:
    """The classes, as lists of points, before the first merge and after each."""
    classes = {x: [x] for x in range(len(sample.points))}
    result = [list(classes.values())]
    for a, b, _ in history:
        classes[a] = classes[a] + classes.pop(b)
        result.append(list(classes.values()))
    return result


def kept_classes(
    sample: Sample, history: list[Merge], n_clusters: int | None, threshold: float | None, size: int
) -> list[list[int]]:
    """The classes of at least `size` rows in the state at which the method stops."""

    def large(state: list[list[int]], least: int) -> list[list[int]]:
        return [points for points in state if sum(sample.counts[x] for x in points) >= least]

    every = states(sample, history)
    sizes = [size >> halvings for halvings in range(size.bit_length())]
    stop = len(history)
    if threshold:
        weak = (i for i, merge in enumerate(history) if merge.log_affinity <= math.log(threshold))
        stop = next(weak, stop)
    if n_clusters is not None:
        steps = product(sizes, reversed(range(len(every))))
        least, step = next((s, i) for s, i in steps if len(large(every[i], s)) == n_clusters)
        if step <= stop:
            return large(every[step], least)
    return next(kept for least in sizes if (kept := large(every[stop], least)))


def acmst(
    X: Table,
    n_clusters: int | None = None,
    threshold: float | None = None,
    n_neighbors: int = 5,
    min_cluster_size: int | None = None,
    reject: bool = False,
    rule: str = "affinity",
) -> list[int]:
    """Label the rows as `spanwood.ACMST` does, given `n_clusters`, `threshold` or both.

    ``rule="printed"`` merges the pair of largest attribute measure, as the paper prints it,
    instead of the pair of largest affinity.

    Examples
    --------
    >>> from spanwood.reference.acmst import acmst
    >>> acmst([[0], [1], [2], [10], [11], [12]], n_clusters=2, n_neighbors=2)
    [0, 0, 0, 1, 1, 1]
    """
    sample = Sample(X, n_neighbors)
    n = len(sample.points)
    if n_clusters is None and threshold is None:
        raise ValueError("give n_clusters or threshold")
    if n_clusters is not None and not 1 <= n_clusters <= n:
        raise ValueError(f"n_clusters={n_clusters} must be between 1 and the {n} distinct point(s)")
    size = min_cluster_size or math.ceil(math.sqrt(len(sample.point_of_row)))
    kept = kept_classes(sample, merge_history(sample, rule), n_clusters, threshold, size)
    class_of = {x: k for k, points in enumerate(kept) for x in points}

    def nearest_kept(x: int) -> int:
        return x if x in class_of else min(class_of, key=lambda y: sample.by_distance(x, y))

    found = [class_of.get(x if reject else nearest_kept(x), -1) for x in sample.point_of_row]
    label = {k: i for i, k in enumerate(dict.fromkeys(k for k in found if k >= 0))}
    return [label.get(k, -1) for k in found]
