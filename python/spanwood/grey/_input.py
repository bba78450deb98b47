"""Sequences, weights and parameters as grey analysis takes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from spanwood._types import Floats
from spanwood._validation import as_points, check_number, row_names


def as_sequences(X: Any, name: str) -> tuple[Floats, bool]:
    """A table of sequences, and whether it was given as a single one."""
    if isinstance(X, list | tuple):
        is_single = len(X) > 0 and np.ndim(X[0]) == 0
    else:
        is_single = np.ndim(X) == 1
    if not is_single:
        return as_points(X, name), False
    if row_names(X) is not None:
        return as_points(X.to_frame().T, name), True
    return as_points(np.asanyarray(X)[None], name), True


def one_per_column(values: Any, columns: Any, width: int, name: str) -> Floats:
    """A value for each column, matched by name where both sides have names."""
    labels = list(values) if isinstance(values, Mapping) else row_names(values)
    if isinstance(values, Mapping) or (labels is not None and columns is not None):
        wanted = list(range(width) if columns is None else columns)
        if len(labels) == len(set(wanted)) == width and set(labels) == set(wanted):
            values = [values[column] for column in wanted]
        elif isinstance(values, Mapping) or not _match_by_position(list(labels), wanted):
            raise ValueError(f"{name} is labelled {list(labels)}, but the columns are {wanted}")
    table = as_sequences(values, name)[0]
    if table.shape != (1, width):
        found = f"{table.shape[1]}" if len(table) == 1 else f"shape {table.shape}"
        raise ValueError(f"{name} must have one value for each of {width} columns, got {found}")
    return table[0]


def _match_by_position(labels: list[Any], columns: list[Any]) -> bool:
    numbers = list(range(len(labels)))
    return labels == columns or numbers in (labels, columns)


def check_weights(weights: Any, relation: str, columns: Any, width: int) -> Floats:
    """Weights in proportion to the given ones, the largest being 1."""
    if weights is None:
        return np.ones(width)
    if relation != "deng":
        raise ValueError(f"weights apply to relation='deng' only, not to {relation!r}")
    values = one_per_column(weights, columns, width, "weights")
    if values.min() < 0 or values.max() == 0:
        raise ValueError("weights must not be negative, nor all zero")
    return values / values.max()


def check_rho(rho: Any) -> float:
    if not 0 < check_number("rho", rho) <= 1:
        raise ValueError(f"rho must be above 0 and at most 1, got {rho!r}")
    return float(rho)


def check_theta(theta: Any) -> float:
    if not 0 <= check_number("theta", theta) <= 1:
        raise ValueError(f"theta must be between 0 and 1, got {theta!r}")
    return float(theta)
