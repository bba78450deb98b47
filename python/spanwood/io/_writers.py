"""Write results. A file appears whole or not at all, and users' text stays text."""

import io
import json
import math
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spanwood.io._spelling import TEXT, matches, unique

Target: TypeAlias = str | os.PathLike[str] | IO[bytes]
EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
# What a spreadsheet would run as a formula. A plain negative number is harmless.
_FORMULA = r"(?s)^(\s*[=+@]|[\t\r]|\s*-.*[^0-9.])"


@contextmanager
def atomic(target: Target) -> Iterator[IO[bytes]]:
    """Open a file that replaces `target` only once it has been written without error."""
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    if (path := Path(target).expanduser()).exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    if (path := path.resolve()).exists() and not os.access(path, os.W_OK):
        raise PermissionError(13, "Permission denied", os.fspath(target))
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(target)) from None
    finally:
        draft.unlink(missing_ok=True)


def table_columns(table: pd.DataFrame) -> tuple[list[str], list["pd.Series[Any]"]]:
    """A table's headings and columns. An index that only counts from 0 is not among them."""
    headings, columns = list(map(str, table.columns)), [column for _, column in table.items()]
    if table.index.name is None and table.index.equals(pd.RangeIndex(len(table))):
        return headings, columns
    return [str(table.index.name or ""), *headings], [table.index.to_series(), *columns]


def write_csv(table: pd.DataFrame, target: Target, *, separator: str = ",") -> None:
    """Write a table as CSV that Excel opens correctly.

    The file is UTF-8, with a byte-order mark unless it is all ASCII. Text that a spreadsheet
    would run as a formula gets a leading apostrophe.

    Parameters
    ----------
    table : DataFrame
        Its index is the first column, unless it is unnamed and counts from 0.
    target : path or binary file
    separator : str, default ","

    Examples
    --------
    >>> import io
    >>> import pandas as pd
    >>> from spanwood.io import write_csv
    >>> file = io.BytesIO()
    >>> write_csv(pd.DataFrame({"name": ["=1+1"], "cluster": [0]}), file)
    >>> file.getvalue().decode().split()
    ['name,cluster', "'=1+1,0"]
    """
    headings, columns = table_columns(table)
    is_numeric = pd.api.types.is_numeric_dtype
    arrays = [pa.array(column) if is_numeric(column) else _inert(column) for column in columns]
    titles = _inert(pd.Series(headings))
    texts = [titles, *(array for array in arrays if array.type == TEXT)]
    style = "needed" if any(matches(t, f'["\r\n{separator}]').any() for t in texts) else "none"
    how = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator, quoting_style=style)
    is_ascii = all(pc.all(pc.string_is_ascii(text), min_count=0).as_py() for text in texts)
    with atomic(target) as stream:
        stream.write("".encode("ascii" if is_ascii else "utf-8-sig"))
        for part in [titles[j : j + 1] for j in range(len(titles))], arrays:
            pyarrow.csv.write_csv(pa.table(part, names=headings), stream, how)


def _inert(cells: "pd.Series[Any]") -> pa.Array:
    has_formula = matches(text := pa.array(cells.astype("string")).cast(TEXT), _FORMULA).any()
    return pc.replace_substring_regex(text, _FORMULA, r"'\1") if has_formula else text


def write_json(content: Mapping[str, Any], target: Target) -> None:
    """Write a mapping as UTF-8 JSON. A DataFrame becomes a list of rows, and NaN null.

    Parameters
    ----------
    content : mapping
    target : path or binary file

    Examples
    --------
    >>> import io
    >>> from spanwood.io import write_json
    >>> file = io.BytesIO()
    >>> write_json({"score": float("nan")}, file)
    >>> file.getvalue()
    b'{"score": null}\\n'
    """
    text = json.dumps(_plain(content), ensure_ascii=False, allow_nan=False, default=str)
    with atomic(target) as stream:
        stream.write(text.encode(errors="replace") + b"\n")


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        headings, columns = table_columns(value)
        keys = unique(heading or "name" for heading in headings)
        rows = zip(*map(_plain, columns), strict=True)
        return [dict(zip(keys, row, strict=True)) for row in rows]
    if isinstance(value, np.ndarray | pd.Series | pd.Index | np.generic):
        return value.tolist() if value.dtype.kind in "iub" else _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _plain(item) for item in value]
    is_absent = value is pd.NA or (isinstance(value, float) and not math.isfinite(value))
    return None if is_absent else value


def write_workbook(tables: Mapping[str, pd.DataFrame], target: Target) -> None:
    """Write an XLSX workbook with one sheet for each table.

    Parameters
    ----------
    tables : mapping of str to DataFrame
        The sheets, by title.
    target : path or binary file

    Raises
    ------
    ValueError
        If a table has more rows or columns than a sheet can hold.

    Examples
    --------
    >>> import io
    >>> import pandas as pd
    >>> from spanwood.io import read_table, write_workbook
    >>> file = io.BytesIO()
    >>> write_workbook({"data": pd.DataFrame({"x": [1.5, 2.5]}, index=["a", "b"])}, file)
    >>> read_table(io.BytesIO(file.getvalue()))["x"].to_dict()
    {'a': 1.5, 'b': 2.5}
    """
    import xlsxwriter

    for title, table in tables.items():
        if len(table) >= EXCEL_ROWS or table.shape[1] >= EXCEL_COLUMNS:
            limit = f"a sheet's {EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS - 1:,} columns"
            raise ValueError(f"the {title} table does not fit in {limit}; write CSV instead")
    titles = unique((re.sub(r"[][:*?/\\']", " ", title)[:26] for title in tables), str.lower)
    with atomic(target) as stream, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        content = _OpenBuffer()
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": folder})
        try:
            bold = book.add_format({"bold": True, "bottom": 1})
            for title, table in zip(titles, tables.values(), strict=True):
                _write_sheet(book.add_worksheet(title), table, bold)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        stream.write(content.getvalue())


class _OpenBuffer(io.BytesIO):
    """A failed workbook leaves its zip file open, which writes here whenever it is collected."""

    def close(self) -> None:
        pass


def _write_sheet(sheet: Any, table: pd.DataFrame, heading_format: Any) -> None:
    """Cells are written by type, so no text is ever taken for a formula or a link."""
    headings, columns = table_columns(table)
    cells = [_plain(column) for column in columns]
    sheet.freeze_panes(1, 1)
    for j, heading in enumerate(headings):
        texts = [heading, *(cell for cell in cells[j][:100] if isinstance(cell, str))]
        width = max(len(text.encode("gb18030", "replace")) for text in texts)
        sheet.set_column(j, j, min(max(width + 2, 10), 60))
        sheet.write_string(0, j, heading, heading_format)
    for i, row in enumerate(zip(*cells, strict=True), 1):
        for j, cell in enumerate(row):
            if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**15):
                sheet.write_number(i, j, cell)
            elif cell is not None:
                sheet.write_string(i, j, str(cell))
