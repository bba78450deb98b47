"""What every format is reduced to: columns of cells, with or without headings."""

from __future__ import annotations

import datetime
import mmap
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import pyarrow as pa

from spanwood.io._errors import TableError
from spanwood.io._numbers import AMBIGUOUS

#: The layout of a sheet is judged from this many of its first rows, at most.
HEAD_ROWS = 200
#: Cells in a table that is not stored as a rectangle, once it has been padded to one.
MAX_PADDED_CELLS = 200_000_000

#: A large file is mapped, since copying it takes a third as long as parsing it.
Content = bytes | mmap.mmap
Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    """The headings of a sheet, and the index of its first row of data."""

    header: list[str] | None
    start: int
    #: The first cell of each row of units under the header.
    skipped: tuple[str, ...] = ()


FindLayout = Callable[[Rows], Layout]


@dataclass
class Grid:
    """The cells below the header: Arrow arrays of numbers or of text, all of one length."""

    header: list[str] | None
    columns: list[pa.Array]
    first_line: int = 1
    separator: str | None = None
    #: The decimal mark, where it is already known.
    decimal: str | None = None
    #: The positions of the columns that the format declares to be categories.
    nominal: frozenset[int] = frozenset()
    skipped: tuple[str, ...] = ()
    #: The encoding, the sheet and the like, for the summary.
    details: dict[str, str] = field(default_factory=dict)


def head_length(width: int) -> int:
    """How many rows to judge a layout from: fewer when they are very long."""
    return max(12, min(HEAD_ROWS, 5000 // max(width, 1)))


def cell_text(value: object) -> str:
    """A workbook cell as text."""
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        # A stored number has one meaning: keep 1.234 from being read as 1234.
        text = repr(value)
        return text + "0" if text[-4:-3] == "." and re.match(AMBIGUOUS, text) else text
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else str(value).strip()


def columns_of(rows: Sequence[Sequence[object]]) -> list[pa.Array]:
    """Turn rows of any lengths into columns."""
    if len(rows) * max(map(len, rows), default=0) > MAX_PADDED_CELLS:
        raise TableError(f"its rows span more than the limit of {MAX_PADDED_CELLS:,} cells")
    return [_column(cells) for cells in zip_longest(*rows, fillvalue="")]


def _column(cells: Sequence[object]) -> pa.Array:
    kinds = set(map(type, cells))
    if kinds <= {float, int}:
        return pa.array(cells, pa.float64())
    if kinds == {str}:
        return pa.array([cell or None for cell in cells], pa.large_string())
    if kinds <= {float, int, str} and not any(isinstance(c, str) and c for c in cells):
        return pa.array([None if cell == "" else cell for cell in cells], pa.float64())
    return pa.array([cell_text(cell) or None for cell in cells], pa.large_string())


def head_of(rows: Sequence[Sequence[object]]) -> Rows:
    """The first rows of a sheet, as text."""
    width = max(map(len, rows[:HEAD_ROWS]), default=0)
    return [[cell_text(cell) for cell in row] for row in rows[: head_length(width)]]


def grid_of(rows: Sequence[Sequence[object]], find_layout: FindLayout, skip_rows: int) -> Grid:
    """The grid of a sheet whose cells are Python values."""
    layout = find_layout(head_of(rows[skip_rows:]))
    start = skip_rows + layout.start
    return Grid(layout.header, columns_of(rows[start:]), start + 1, skipped=layout.skipped)
