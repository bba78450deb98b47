"""Grey relational analysis, formula by formula, on lists."""

import math
from collections.abc import Sequence

Row = Sequence[float]


def scale(x: Row, operator: str | None) -> list[float]:
    """Apply a grey operator to one sequence."""
    if operator is None:
        return list(x)
    shift, divisor = {
        "initial": (0.0, x[0]),
        "mean": (0.0, math.fsum(x) / len(x)),
        "max": (0.0, max(map(abs, x))),
        "min": (0.0, min(x)),
        "interval": (min(x), max(x) - min(x) or 1.0),
        "zero_start": (x[0], 1.0),
    }[operator]
    return [(value - shift) / divisor for value in x]


def coefficients(reference: Row, others: Sequence[Row], rho: float = 0.5) -> list[list[float]]:
    """Return Deng's coefficients, with extremes over all the compared sequences."""
    differences = [_differences(reference, x) for x in others]
    least, most = min(map(min, differences)), max(map(max, differences))
    return [_coefficients(row, least, most, rho) for row in differences]


def entropy(gamma: Row) -> float:
    """Return the entropy of the relational density of one row of coefficients."""
    total = sum(gamma)
    return -sum(g / total * math.log(g / total) for g in gamma)


def degree(
    reference: Row, others: Sequence[Row], relation: str, rho: float = 0.5, theta: float = 0.5
) -> list[float]:
    """Return the degree of each sequence with the reference."""
    if relation in _FROM_COEFFICIENTS:
        return [_summarise(gamma, relation) for gamma in coefficients(reference, others, rho)]
    return [_liu(reference, x, relation, theta) for x in others]


def relation_matrix(
    sequences: Sequence[Row], relation: str, rho: float = 0.5, theta: float = 0.5
) -> list[list[float]]:
    """Return the degrees of all pairs, with extremes over all pairs."""
    if relation not in _FROM_COEFFICIENTS:
        return [degree(x, sequences, relation, theta=theta) for x in sequences]
    most = max(max(column) - min(column) for column in zip(*sequences, strict=True))
    return [
        [_summarise(_coefficients(_differences(x, y), 0, most, rho), relation) for y in sequences]
        for x in sequences
    ]


def line_by_line_classes(matrix: Sequence[Row], threshold: float) -> list[int]:
    """Group sequences as the textbook does, without a tree.

    Each line of the matrix gives the set of sequences related to one sequence. Two lines
    that share a member are united and the check starts again, until all are disjoint:
    up to m passes over m² pairs of lines of length m.
    """
    lines = [[value >= threshold - 1e-12 for value in row] for row in matrix]
    while (pair := _overlapping_lines(lines)) is not None:
        first, second = pair
        lines[first] = [a or b for a, b in zip(lines[first], lines.pop(second), strict=True)]
    return [next(c for c, line in enumerate(lines) if line[i]) for i in range(len(matrix))]


_FROM_COEFFICIENTS = ("deng", "entropy_degree", "balanced")


def _overlapping_lines(lines: list[list[bool]]) -> tuple[int, int] | None:
    for first, line in enumerate(lines):
        for second in range(first + 1, len(lines)):
            if any(a and b for a, b in zip(line, lines[second], strict=True)):
                return first, second
    return None


def _differences(x: Row, y: Row) -> list[float]:
    return [abs(a - b) for a, b in zip(x, y, strict=True)]


def _coefficients(differences: Row, least: float, most: float, rho: float) -> list[float]:
    return [(least + rho * most) / (d + rho * most) if most else 1.0 for d in differences]


def _summarise(gamma: Row, relation: str) -> float:
    deng = sum(gamma) / len(gamma)
    if relation == "deng":
        return deng
    evenness = entropy(gamma) / math.log(len(gamma)) if len(gamma) > 1 else 1.0
    return evenness * deng if relation == "balanced" else evenness


def _integral(x: Row) -> float:
    return sum((x[k] + x[k + 1]) / 2 for k in range(len(x) - 1))


def _liu(x: Row, y: Row, relation: str, theta: float) -> float:
    if relation == "synthetic":
        return theta * _liu(x, y, "absolute", theta) + (1 - theta) * _liu(x, y, "relative", theta)
    if relation == "relative":
        return _liu(scale(x, "initial"), scale(y, "initial"), "absolute", theta)
    if relation == "nearness":
        return 1 / (1 + abs(_integral([a - b for a, b in zip(x, y, strict=True)])))
    s, t = _integral(scale(x, "zero_start")), _integral(scale(y, "zero_start"))
    if relation == "similitude":
        return 1 / (1 + abs(s - t))
    return (1 + abs(s) + abs(t)) / (1 + abs(s) + abs(t) + abs(s - t))
