"""Which rows take part: not those with NaN or infinity, nor those that weigh nothing."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from spanwood._base import (
    Floats,
    Integers,
    as_table,
    check_sample_weight,
    frame,
    is_sparse,
    take_columns,
    take_pairs,
    take_rows,
)
from spanwood.cluster.hdbscan._tree import UNREACHABLE
from spanwood.tree import Metric, Space, globe_columns, space_of

Result = TypeVar("Result")

INFINITE, MISSING = -2, -3  # scikit-learn's labels


class TrainingRows:
    """The rows that are clustered, and their places in X."""

    space: Space
    weights: Floats  # of the used rows; empty for 1 each
    used: Integers | None = None  # None for all

    def __init__(
        self, X: Any, metric: Metric, p: float | None, sample_weight: Any, min_samples: int
    ) -> None:
        self._is_given = metric == "precomputed"
        self._all = self.table = _with_finite_distances(X) if self._is_given else X
        self.has_infinity = self._all is not X
        space, faults = on_finite_rows(lambda rows: space_of(rows, metric, p), self._all, metric)
        if space is None:
            raise ValueError("every row of X contains NaN or infinity")
        self.space, self.n_columns = space, space.n_columns
        self.n_rows = space.n_rows if faults is None else len(faults)
        self.faults = np.zeros(self.n_rows, np.intp) if faults is None else faults
        weights = check_sample_weight(sample_weight, self.n_rows)
        if faults is not None or (weights is not None and not weights.all()):
            self.used = np.flatnonzero((self.faults == 0) & (weights is None or weights > 0))
        self.weights = np.empty(0) if weights is None else self.of_used(weights)
        self._check_total(min_samples, weights is not None)
        if self.used is not None:
            self.table = self._take(self.used)
            if len(self.used) < space.n_rows:
                self.space = space_of(self.table, metric, p)

    def of_used(self, values: Any) -> Any:
        return values if self.used is None else values[self.used]

    def weightless_queries(self) -> tuple[Integers, Any] | None:
        """The finite rows that are not used, and those rows as `predict` takes them."""
        rows = np.setdiff1d(np.flatnonzero(self.faults == 0), np.asarray(self.used), True)
        if len(rows) == 0 or (self._is_given and is_sparse(self._all)):
            return None
        return rows, self._take(rows)

    def _take(self, rows: Integers) -> Any:
        return (
            take_pairs(self._all, rows, self.used) if self._is_given else take_rows(self._all, rows)
        )

    def _check_total(self, min_samples: int, is_weighted: bool) -> None:
        n_used = self.n_rows if self.used is None else len(self.used)
        total = self.weights.sum() if is_weighted else n_used
        if total >= max(min_samples, 2):
            return
        wanted = f"min_samples={min_samples}" if min_samples > 1 else "the 2 that a cluster needs"
        if is_weighted:
            raise ValueError(
                f"sample_weight counts copies of rows, and its sum, {total:g}, is below {wanted}"
            )
        usable = "" if self.used is None else " without NaN or infinity"
        raise ValueError(f"the rows{usable}, n_samples={n_used}, are fewer than {wanted}")


def on_finite_rows(
    work: Callable[[Any], Result], X: Any, metric: Metric
) -> tuple[Result | None, Integers | None]:
    """`work` of the finite rows, if any, and each row's fault: 0, INFINITE or MISSING.

    The faults are None if `work` takes X as it is, as it does missing codes under ``"hamming"``.
    """
    try:
        return work(X), None
    except ValueError:
        faults = None if metric == "precomputed" else _faults(X, metric)
        if faults is None or not faults.any():
            raise
    return (None if faults.all() else work(take_rows(X, np.flatnonzero(faults == 0)))), faults


def _with_finite_distances(X: Any) -> Any:
    """An infinite distance says that a pair is never joined, and takes a finite stand-in."""
    values = None if is_sparse(X) else np.asarray(X)
    if values is None or values.dtype.kind != "f" or values.max(initial=0) != np.inf:
        return X
    finite = np.where(values == np.inf, np.float64(UNREACHABLE), values)
    return frame(finite, X.index, X.columns) if hasattr(X, "iloc") and X.ndim == 2 else finite


def _faults(X: Any, metric: Metric) -> Integers | None:
    """None if X is no table of numbers."""
    if is_sparse(X):
        cells = X.tocoo()
        faults = np.zeros(X.shape[0], np.intp)
        faults[cells.row[np.isinf(cells.data)]] = INFINITE
        faults[cells.row[np.isnan(cells.data)]] = MISSING
        return faults
    try:
        columns = globe_columns(X, metric)
        table = _numbers(X if columns is None else take_columns(X, columns))
    except (ValueError, TypeError, OverflowError):
        return None
    return np.where(np.isnan(table).any(axis=1), MISSING, INFINITE * np.isinf(table).any(axis=1))


def _numbers(X: Any) -> Floats:
    """A table with NaN in its masked and missing cells."""
    import pandas as pd

    is_masked = isinstance(X, np.ma.MaskedArray)
    table = as_table(X.data if is_masked else X)
    if table.dtype.kind == "f" and not is_masked:
        return table
    is_missing = pd.isna(table) | (X.mask if is_masked else False)
    return np.where(is_missing, np.nan, table).astype(np.float64)
