"""Carrying the user's row and column names into results and messages."""

from typing import Any

import numpy as np

from spanwood._base._types import Integers
from spanwood._base._validation import as_table, column_names, is_sparse, row_names


def take_columns(X: Any, positions: list[int]) -> Any:
    """Some columns of a table, with their names and the rows' names if it has them."""
    if hasattr(X, "iloc"):
        return X.iloc[:, positions]
    if (names := column_names(X)) is not None:
        return X.select([names[position] for position in positions])  # Polars and Arrow
    return (X if hasattr(X, "mask") else as_table(X))[:, positions]


def take_rows(X: Any, rows: Integers, is_matrix: bool = False) -> Any:
    """Some rows of a table, or the pairs among them in a matrix.

    The rows of an array keep their numbers, for error messages.
    """
    if is_matrix:
        return take_pairs(X, rows, rows)
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    if is_sparse(X):
        return X.tocsr()[rows]
    if hasattr(X, "schema"):  # Arrow and Polars
        return X.take(rows) if hasattr(X, "take") else X[rows]
    return frame(np.asanyarray(X)[rows], rows)


def take_pairs(X: Any, rows: Integers | None, columns: Integers | None) -> Any:
    """A block of a square, condensed or sparse matrix of distances. None stands for all."""
    if columns is None:
        return X
    if is_sparse(X):
        X = X.tocsr()
    elif (X := np.asarray(X)).ndim == 1:
        from scipy.spatial.distance import squareform

        X = squareform(X)
    return (X if rows is None else X[rows])[:, columns]


def name_column(X: object, column: int) -> str:
    names = column_names(X)
    return f"column {column if names is None else names[column]}"


def frame(values: Any, index: Any = None, columns: Any = None) -> Any:
    import pandas as pd

    return pd.DataFrame(values, index=index, columns=columns, copy=False)


def like_table(values: Any, X: object) -> Any:
    """Values with the names of X, if that is a pandas table."""
    names = row_names(X)
    return values if names is None else frame(values, names, column_names(X))


def like_pairs(matrix: Any, X: object) -> Any:
    """A matrix of all pairs with the row names of X on both sides, if that is a pandas table."""
    names = row_names(X)
    return matrix if names is None else frame(matrix, names, names)


def like_rows(values: Any, names: Any, title: Any) -> Any:
    """One value for each row, as a Series if the rows have names."""
    if names is None:
        return values
    import pandas as pd

    return pd.Series(values, index=names, name=title, copy=False)
