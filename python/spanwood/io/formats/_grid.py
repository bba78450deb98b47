"""What every format is read into: columns of typed cells, and the first rows as text."""

import datetime
import mmap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from spanwood._base import Floats

#: The layout of a file is judged from this many of its first rows, at most.
HEAD_ROWS = 200
#: A large file is mapped, since copying it takes a third as long as parsing it.
Content = bytes | mmap.mmap
Rows = list[list[str]]


class Format(NamedTuple):
    """What the caller said about how the file is written."""

    sheet: str | int | None = None
    header: bool | None = None
    skip_rows: int = 0
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None


@dataclass(eq=False)
class Cells:
    """One column, in the type that the file stores it in. An empty cell is null."""

    array: pa.ChunkedArray
    #: Where a column mixes text and stored numbers, those numbers, with NaN in the other cells.
    numbers: Floats | None = None
    #: What the format declares a column to hold, if not measurements: text, date or lists.
    kind: str | None = None
    #: The decimal mark that the numbers were written with, if they came from text.
    mark: str | None = None


@dataclass
class Grid:
    """A file's cells. Either the format declares a `header`, or it must be found in `head`."""

    #: Gives the columns from a row downwards, and the line of the file that this row is on.
    columns_from: Callable[[int], tuple[list[Cells], int]]
    #: The first rows as text, if people may have typed titles, headings and notes among the cells.
    head: Rows | None = None
    header: list[str] | None = None
    separator: str | None = None
    #: The first row of data in `head`.
    start: int = 0
    #: The encoding, the sheet and the like, for the summary.
    details: dict[str, str] = field(default_factory=dict)


def head_length(width: int) -> int:
    """How many rows to judge a layout from: fewer when they are very long."""
    return max(12, min(HEAD_ROWS, 5000 // max(width, 1)))


def grid_of(rows: Sequence[Sequence[object]], skip_rows: int = 0) -> Grid:
    """The grid of a sheet whose cells are Python values."""

    def columns_from(start: int) -> tuple[list[Cells], int]:
        columns = zip_longest(*rows[skip_rows + start :], fillvalue="")
        return list(map(_typed, columns)), skip_rows + start + 1

    first = rows[skip_rows : skip_rows + head_length(len(rows[0]) if rows else 0)]
    return Grid(columns_from, [[_as_text(cell).strip() for cell in row] for row in first])


def _typed(cells: Sequence[object]) -> Cells:
    numbers = np.array([cell if type(cell) in (float, int) else np.nan for cell in cells], float)
    if not (n_others := np.isnan(numbers).sum()) or n_others == cells.count(""):
        return Cells(pa.chunked_array([pa.array(numbers, from_pandas=True)]))
    text = pa.chunked_array([[_as_text(cell) or None for cell in cells]], pa.large_string())
    return Cells(text, None if n_others == len(cells) else numbers)


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return str(getattr(value, "value", value))  # an error such as #DIV/0! has its text in `value`
