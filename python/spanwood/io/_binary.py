"""Formats that store numbers as numbers: NPY, MAT and Parquet."""

from __future__ import annotations

import io
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from spanwood.io._errors import TableError, listing, parsing
from spanwood.io._grid import FindLayout, Grid, grid_of


def read_npy(data: bytes) -> Grid:
    """The grid of a plain or structured NumPy array."""
    with parsing("a NumPy array"):
        array = np.load(io.BytesIO(data), allow_pickle=False)
        if array.dtype.names:
            return _typed_grid(pa.table({name: array[name] for name in array.dtype.names}))
    return _array_grid(array)


def read_parquet(data: bytes) -> Grid:
    """The grid of a Parquet file, with the index that pandas stored as its first column."""
    import pyarrow.parquet

    with parsing("Parquet"):
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(data)).read()
        table.validate(full=True)  # reading does not check that text is UTF-8
        stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
        index = [name for name in stored if isinstance(name, str)]
        table = table.select(index + [name for name in table.column_names if name not in index])
        grid = _typed_grid(table)
    grid.nominal |= set(range(len(index)))
    return grid


def read_mat(data: bytes, find_layout: FindLayout, *, variable: str | int | None) -> Grid:
    """The grid of a MATLAB matrix or cell array: the named one, or the only one."""
    if data.startswith(b"MATLAB 7.3"):
        raise TableError("MAT files of version 7.3 are not read; in MATLAB, save with '-v7'")
    from scipy.io import loadmat

    with parsing("a MAT file"):
        saved = loadmat(io.BytesIO(data))
    arrays = {
        name: value
        for name, value in saved.items()
        if not name.startswith("__") and isinstance(value, np.ndarray)
        if value.dtype.kind in "biufcO" and value.size > 1
    }
    if not arrays:
        raise TableError("it has no full matrix or cell array; convert with table2array or full")
    if variable is None:
        tables = [name for name, value in arrays.items() if min(value.shape) > 1] or list(arrays)
        if len(tables) > 1:
            raise TableError(f"it holds several matrices, {listing(tables)}; name one with `sheet`")
        variable = tables[0]
    if variable not in arrays:
        raise TableError(f"there is no matrix {variable}; it holds {listing(arrays)}")

    array = arrays[variable]
    if array.dtype.kind == "O" and array.ndim == 2:
        rows = [[np.ravel(c)[0].item() if np.size(c) == 1 else "" for c in row] for row in array]
        grid = grid_of(rows, find_layout, 0)
    else:
        grid = _array_grid(array.T if len(array) == 1 else array)
    grid.details["variable"] = str(variable)
    return grid


def _array_grid(array: NDArray[Any]) -> Grid:
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf" or array.size == 0:
        raise TableError(
            f"it holds an array of {array.dtype.name} with shape {array.shape}, "
            "not a table of real numbers"
        )
    columns = np.ascontiguousarray(array.reshape(len(array), -1).T, dtype=np.float64)
    return Grid(None, [pa.array(column) for column in columns])


def _typed_grid(table: pa.Table) -> Grid:
    columns, nominal = [], set()
    for j, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        kind = column.type
        if pa.types.is_nested(kind):
            raise TableError(f"column {name} holds lists or records, not one value in a cell")
        if pa.types.is_boolean(kind):
            column = column.cast(pa.int8())
        elif not (pa.types.is_integer(kind) or pa.types.is_floating(kind)):
            column = column.cast(pa.large_string())
        if pa.types.is_dictionary(kind) or pa.types.is_temporal(kind):
            nominal.add(j)
        columns.append(column)
    return Grid(table.column_names, columns, separator=",", nominal=frozenset(nominal))
