"""Fuzzy equivalence clustering as the textbooks compute it, on lists."""

import math
import statistics
from collections.abc import Callable, Sequence
from itertools import combinations

Row = Sequence[float]
Matrix = list[list[float]]


def scale(rows: Sequence[Row], scaling: str | None) -> Matrix:
    """Scale each column."""
    columns = [_scale_column(column, scaling) for column in zip(*rows, strict=True)]
    return [list(row) for row in zip(*columns, strict=True)]


def similarity_matrix(rows: Sequence[Row], similarity: str, c: float | None = None) -> Matrix:
    """Return the fuzzy similarity matrix of rows that are already scaled."""
    formula = _formula(rows, similarity, c)
    matrix = [[1.0 if list(x) == list(y) else formula(x, y) for y in rows] for x in rows]
    if min(map(min, matrix)) < -1e-12:
        return [[(r + 1) / 2 for r in row] for row in matrix]
    return matrix


def compose(left: Sequence[Row], right: Sequence[Row]) -> Matrix:
    """Return the max-min product of two relations."""
    columns = list(zip(*right, strict=True))
    return [[max(map(min, row, column)) for column in columns] for row in left]


def transitive_closure(matrix: Sequence[Row]) -> Matrix:
    """Square a similarity matrix, in the max-min sense, until it stops changing."""
    closure = [list(row) for row in matrix]
    while (squared := compose(closure, closure)) != closure:
        closure = squared
    return closure


def classes(closure: Sequence[Row], threshold: float) -> list[int]:
    """Label the classes of an equivalence matrix's cut, in order of first appearance."""
    firsts = [next(j for j, r in enumerate(row) if r >= threshold - 1e-12) for row in closure]
    numbers = {first: number for number, first in enumerate(sorted(set(firsts)))}
    return [numbers[first] for first in firsts]


def _scale_column(x: Row, scaling: str | None) -> list[float]:
    if scaling is None:
        return list(x)
    if scaling == "log":
        return [math.log(value) for value in x]
    shift, divisor = {
        "zscore": (statistics.fmean(x), statistics.pstdev(x)),
        "interval": (min(x), max(x) - min(x)),
        "max": (0.0, max(map(abs, x))),
        "centred_range": (statistics.fmean(x), max(x) - min(x)),
    }[scaling]
    return [(value - shift) / divisor if divisor else 0.0 for value in x]


def _formula(rows: Sequence[Row], similarity: str, c: float | None) -> Callable[[Row, Row], float]:
    columns = list(zip(*rows, strict=True))
    if similarity in _DISTANCES:
        distance = _DISTANCES[similarity]
        diameter = distance([min(x) for x in columns], [max(x) for x in columns])
        return lambda x, y: 1 - distance(x, y) * (c or 1 / diameter)
    if similarity == "reciprocal":
        least = min(filter(None, (_manhattan(x, y) for x, y in combinations(rows, 2))), default=0)
        return lambda x, y: least / _manhattan(x, y)
    if similarity == "dot":
        most = max((abs(_dot(x, y)) for x, y in combinations(rows, 2)), default=0)
        return lambda x, y: _dot(x, y) / (most or 1)
    if similarity == "exponential":
        variances = [statistics.pvariance(x) or 1 for x in columns]
        return lambda x, y: statistics.fmean(
            math.exp(-0.75 * (a - b) ** 2 / v) for a, b, v in zip(x, y, variances, strict=True)
        )
    return _PAIRWISE[similarity]


def _manhattan(x: Row, y: Row) -> float:
    return sum(abs(a - b) for a, b in zip(x, y, strict=True))


def _dot(x: Row, y: Row) -> float:
    return sum(a * b for a, b in zip(x, y, strict=True))


def _cosine(x: Row, y: Row) -> float:
    return _dot(x, y) / math.sqrt(_dot(x, x) * _dot(y, y))


def _centred(x: Row) -> list[float]:
    mean = statistics.fmean(x)
    return [value - mean for value in x]


def _geometric_min(x: Row, y: Row) -> float:
    return sum(map(min, x, y)) / (sum(math.sqrt(a * b) for a, b in zip(x, y, strict=True)) or 1)


_DISTANCES: dict[str, Callable[[Row, Row], float]] = {
    "euclidean": math.dist,
    "manhattan": _manhattan,
    "chebyshev": lambda x, y: max(abs(a - b) for a, b in zip(x, y, strict=True)),
}
_PAIRWISE: dict[str, Callable[[Row, Row], float]] = {
    "exp_manhattan": lambda x, y: math.exp(-_manhattan(x, y)),
    "cosine": _cosine,
    "correlation": lambda x, y: _cosine(_centred(x), _centred(y)),
    "abs_correlation": lambda x, y: _cosine([*map(abs, _centred(x))], [*map(abs, _centred(y))]),
    "max_min": lambda x, y: sum(map(min, x, y)) / sum(map(max, x, y)),
    "mean_min": lambda x, y: 2 * sum(map(min, x, y)) / (sum(x) + sum(y)),
    "geometric_min": _geometric_min,
}
