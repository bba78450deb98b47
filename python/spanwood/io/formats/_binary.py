"""Formats that store numbers as numbers: NPY, Parquet, MAT, and XLSX, XLS, XLSB and ODS."""

import fnmatch
import io
import re
import zipfile
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from spanwood._base import interruptibly, is_sparse, require_memory
from spanwood.io._errors import TableError, listing, parsing
from spanwood.io._spelling import TEXT, is_number
from spanwood.io.formats._grid import Cells, Content, Grid, grid_of

#: How a MAT file starts. Version 4 has no signature, but five 32-bit integers in either byte
#: order: the type, two sizes, whether it is complex, and the length of the name.
MAT = re.compile(
    rb"(?s)MATLAB.{120}(IM|MI)|\x89HDF"
    rb"|[\0-4]\0{3}.{8}[\0\1]\0{3}[^\0]\0{3}[A-Za-z]|\0\0[\3\4].{9}\0{3}[\0\1]\0{3}[^\0][A-Za-z]"
)
#: The reader lays a sheet out as a rectangle, so one far cell can ask for any amount of memory.
MAX_SHEET_CELLS = 50_000_000


def read_npy(data: bytes) -> Grid:
    """The grid of a plain or structured NumPy array."""
    with parsing("a NumPy array"):
        if fields := (array := np.load(io.BytesIO(data), allow_pickle=False)).dtype.names:
            return _table_grid(pa.table({name: array[name] for name in fields}))
    return _array_grid(array)


def read_parquet(data: Content) -> Grid:
    """The grid of a Parquet file, with the index that pandas stored as its first column."""
    import pyarrow.parquet

    # Converting a period registers its type, without which Arrow reads months as whole numbers.
    pa.array(pd.array([], dtype="period[M]"))
    with parsing("Parquet"):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        n_cells = file.metadata.num_rows * file.metadata.num_columns
        require_memory(16 * n_cells, "reading the file", "read a part of it")
        table = file.read()
        table.validate(full=True)  # reading does not check that text is UTF-8
        return _table_grid(table, (table.schema.pandas_metadata or {}).get("index_columns", []))


def read_mat(data: bytes, variable: str | int | None) -> Grid:
    """The grid of a MATLAB matrix or cell array: the named one, or the only one."""
    from scipy.io.matlab import loadmat, whosmat

    with parsing("a MAT file"):
        if data.startswith((b"\x89HDF", b"MATLAB 7.3")) or data[124:128] == b"\0\2IM":
            raise TableError("HDF5 and MAT files of version 7.3 are not read; save with '-v7'")
        variable = _choose_variable(whosmat(io.BytesIO(data)), variable)
        array = loadmat(io.BytesIO(data), variable_names=[variable])[variable]
        if is_sparse(array):
            size = 24 * array.shape[0] * array.shape[1]
            require_memory(size, f"{variable} as a full matrix", "load it with scipy.io.loadmat")
            array = array.toarray()
    if array.dtype.kind == "O" and array.ndim == 2:
        grid = grid_of([[c.item() if np.size(c) == 1 else "" for c in row] for row in array])
    else:
        grid = _array_grid(array.T if len(array) == 1 else array)
    grid.details["variable"] = variable
    return grid


def _choose_variable(saved: list[tuple[str, tuple[int, ...], str]], name: str | int | None) -> str:
    if name is not None and name not in (names := [name for name, _, _ in saved]):
        raise TableError(f"there is no matrix {name}; it holds {listing(names)}")
    # A vector beside a matrix, struct or table object is more likely its labels than the data.
    objects = [name for name, _, kind in saved if kind in ("struct", "object", "opaque")]
    arrays = {name: shape for name, shape, kind in saved if kind != "char" and name not in objects}
    found = [name for name, shape in arrays.items() if sum(size > 1 for size in shape) > 1]
    found = found or objects + [name for name, shape in arrays.items() if np.prod(shape) > 1]
    if name is None and len(found) > 1:
        raise TableError(f"it holds several matrices, {listing(found)}; name one with `sheet`")
    if name is None and found in ([], objects):
        raise TableError("it has no matrix or cell array; convert a table with table2array")
    return str(name or found[0])


def _array_grid(array: Any) -> Grid:
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf" or array.size == 0:
        raise TableError(f"its {array.dtype.name} array of shape {array.shape} is no table")
    columns = np.ascontiguousarray(array.reshape(len(array), -1).T, dtype=np.float64)
    return Grid(lambda _: ([Cells(pa.chunked_array([column])) for column in columns], 1))


def _table_grid(table: pa.Table, index: Sequence[object] = ()) -> Grid:
    pairs = zip(table.column_names, table.columns, strict=True)
    ordered = sorted(pairs, key=lambda pair: pair[0] not in index)
    columns = [_declared(column, "text" if name in index else None) for name, column in ordered]
    return Grid(lambda _: (columns, 1), header=[name for name, _ in ordered], separator=",")


def _declared(column: pa.ChunkedArray, kind: str | None) -> Cells:
    if pa.types.is_dictionary(column.type):
        column, kind = column.cast(column.type.value_type), "text"
    if str(column.type).startswith(("string", "large_string", "bool", "null")):
        column = column.cast(TEXT)
    elif pa.types.is_decimal(column.type):  # a direct cast can miss the nearest float
        column = column.cast(TEXT).cast("double")
    elif pa.types.is_temporal(column.type) or "pandas.period" in str(column.type):
        kind = "date"
    elif pa.types.is_nested(getattr(column.type, "storage_type", column.type)):
        kind = "lists"
    return Cells(column, kind=kind)


def read_workbook(data: bytes, sheet: str | int | None, skip_rows: int) -> Grid:
    """The grid of the named sheet, or of the first visible one that holds a table of numbers."""
    with parsing("a workbook"):
        if data.startswith(b"PK"):
            _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
        names = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == visible]
        known = {str(number): name for number, name in enumerate(book.sheet_names, 1)}
        known |= {name: name for name in book.sheet_names if isinstance(sheet, str)}
        if sheet is not None and str(sheet) not in known:
            raise TableError(f"it has no sheet {sheet}; its sheets are {listing(book.sheet_names)}")
        best, most = grid_of([]), -1
        for name in names if sheet is None else [known[str(sheet)]]:
            cells = interruptibly(partial(book.get_sheet_by_name, name, load_merged_cells=False))
            grid = grid_of(cells.to_python(skip_empty_area=False, preserve_errors=True), skip_rows)
            others = listing(other for other in book.sheet_names if other != name)
            grid.details = {"sheet": name} | ({"other_sheets": others} if others else {})
            are_numbers = [is_number(cell) for row in grid.head or [] for cell in row if cell]
            if sum(are_numbers) >= max(4, len(are_numbers) / 5):
                return grid
            if sum(are_numbers) > most:
                best, most = grid, sum(are_numbers)
    return best


def _check_extent(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
            with archive.open(member) as xml:
                cells = re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)', xml.read(4096))
            if _area(cells) > MAX_SHEET_CELLS:  # that counts formatted cells too
                cells = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[vif]', archive.read(member))
            if _area(cells) > MAX_SHEET_CELLS:
                where = f"{b''.join(cells[-1]).decode()}, over the limit of {MAX_SHEET_CELLS:,}"
                raise TableError(f"a sheet reaches {where} cells; clear stray cells or save as CSV")


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    """The cells in the rectangle from A1 that holds all these (column letters, row) pairs."""
    letters = max((column for column, _ in cells), key=lambda c: (len(c), c), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in cells), default=0)
