"""A grid's cells as parsed columns, without the rows and columns that only pad or annotate it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spanwood.io import _vocabulary as words
from spanwood.io._errors import TableError, shorten
from spanwood.io._grid import Grid
from spanwood.io._numbers import Column, Mask, matches, parse_columns

_CONTROLS = r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\x{200b}\x{feff}]"
_PADDING = re.compile("(?<=[一-鿿]) (?=[一-鿿])")


@dataclass
class Cells:
    """Parsed columns by their titles, and the line of the file that each row came from."""

    columns: dict[str, Column]
    #: Each column's heading, to recognise it by: empty where it has none.
    headings: dict[str, str]
    nominal: set[str]
    #: The values of all columns, a row each, and the row that each title has in it.
    block: NDArray[np.float64]
    places: dict[str, int]
    lines: NDArray[np.uint32]
    decimal: str
    #: The rows that were set aside as totals or notes, by their first cell.
    skipped: list[str] = field(default_factory=list)

    def keep(self, rows: Mask) -> None:
        """Remove the other rows."""
        if rows.all():
            return
        self.block, self.lines, mask = (
            self.block.compress(rows, 1),
            self.lines[rows],
            pa.array(rows),
        )
        self.columns = {
            title: Column(old.cells.filter(mask), self.block[self.places[title]], old.is_text[rows])
            for title, old in self.columns.items()
        }

    def values(self, titles: list[str]) -> NDArray[np.float64]:
        """The numbers in these columns; without a copy if they are nearly all, and in a run."""
        places = [self.places[title] for title in titles]
        is_run = places == list(range(places[0], places[-1] + 1))
        if is_run and 2 * len(places) > len(self.block):
            return self.block[places[0] : places[-1] + 1].T
        return self.block[places].T

    def row(self, index: int) -> list[str]:
        """The text of one row."""
        return [column.cell(index) for column in self.columns.values()]


def parse_cells(grid: Grid, decimal: str | None) -> Cells:
    """Parse a grid, and remove its empty rows and columns and its footnotes."""
    if not grid.columns or len(grid.columns[0]) == 0:
        raise TableError("it has a header but no rows of data")
    n_rows = len(grid.columns[0])
    header = [_clean(cell) for cell in grid.header or []]
    absent = [pa.nulls(n_rows, pa.float64())] * (len(header) - len(grid.columns))
    columns, block, decimal = parse_columns(
        [*grid.columns, *absent], decimal or grid.decimal, grid.separator
    )
    headings = header + [""] * (len(columns) - len(header))
    used = [j for j, c in enumerate(columns) if headings[j] or not _is_empty(c)]
    if not used:
        raise TableError("it has no rows of data")
    titles = unique(headings[j] or f"x{number}" for number, j in enumerate(used, 1))
    cells = Cells(
        columns={title: columns[j] for title, j in zip(titles, used, strict=True)},
        headings={
            title: _PADDING.sub("", headings[j]) for title, j in zip(titles, used, strict=True)
        },
        nominal={title for title, j in zip(titles, used, strict=True) if j in grid.nominal},
        block=block,
        places=dict(zip(titles, used, strict=True)),
        lines=np.arange(grid.first_line, grid.first_line + n_rows, dtype=np.uint32),
        decimal=decimal,
        skipped=list(map(shorten, grid.skipped)),
    )
    _remove_padding(cells, is_sheet=_has_rows_as_typed(grid))
    if grid.header is not None:
        _check_row_lengths(columns[len(header) :], len(header), cells, grid)
    return cells


def _has_rows_as_typed(grid: Grid) -> bool:
    """In an array or a Parquet file, a row without values is still a row."""
    return "encoding" in grid.details or "sheet" in grid.details


def _is_empty(column: Column) -> bool:
    return bool(column.is_missing.all() and column.is_blank.all())


def _remove_padding(cells: Cells, *, is_sheet: bool) -> None:
    if not is_sheet:
        return
    columns = list(cells.columns.values())
    rows = np.flatnonzero(np.isnan(columns[-1].values))
    for column in reversed(columns):
        rows = rows[np.isnan(column.values[rows])]
        if len(rows) == 0:
            return
    blank = [Column(c.cells.take(rows), c.values[rows], c.is_text[rows]).is_blank for c in columns]
    keep = np.ones(len(cells.lines), dtype=bool)
    keep[rows[np.all(blank, axis=0)]] = False

    # Footnotes run from the first line that starts like one, if no number follows it.
    tail = rows[rows == np.arange(len(keep) - len(rows), len(keep))]
    tail = tail[keep[tail]][-100:]
    starts = [next(filter(None, cells.row(row))) for row in tail]
    first = next((i for i, text in enumerate(starts) if words.FOOTNOTE.fullmatch(text)), len(tail))
    keep[tail[first:]] = False
    cells.skipped += [shorten(text) for text in starts[first:]]
    cells.keep(keep)
    if not keep.any():
        raise TableError("it has a header but no rows of data")


def _check_row_lengths(surplus: list[Column], width: int, cells: Cells, grid: Grid) -> None:
    """A row longer than the header has slipped, as an unquoted 1,234 makes it."""
    for column in surplus:
        filled = np.flatnonzero(~np.isnan(column.values))
        if len(filled):
            raise TableError(
                f"line {filled[0] + grid.first_line} has more cells than the header's {width}; "
                f"a name or number may contain the separator {grid.separator!r} without quotes, "
                "or `skip_rows` may be needed to pass over a title"
            )


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split()))


def unique(titles: Iterable[str]) -> list[str]:
    """Number the repeats: a, a (2), a (3)."""
    result: dict[str, None] = {}
    counts: dict[str, int] = {}
    for title in titles:
        candidate = title
        while candidate in result:
            counts[title] = counts.get(title, 1) + 1
            candidate = f"{title} ({counts[title]})"
        result[candidate] = None
    return list(result)


def as_labels(column: Column, name: str | None) -> pd.Index:
    """A column as names or classes: whole numbers if it is written so, and otherwise text."""
    values = column.values
    is_typed = column.cells.type != pa.large_string()
    if not column.is_text.any() and np.all(np.abs(values) < 2**53):
        is_whole = np.array_equal(values, np.rint(values))
        if is_whole and (is_typed or not matches(column.text(), "^0[0-9]|[^0-9.-]").any()):
            return pd.Index(values.astype(np.int64), name=name)
    text = column.cells
    if is_typed or text.null_count or not _is_tidy(text):
        text = column.text()
        if matches(text, rf"{_CONTROLS}|\pM|[\x{{1100}}-\x{{11ff}}]").any():
            text = pc.utf8_normalize(pc.replace_substring_regex(text, _CONTROLS, ""), "NFC")
    return pd.Index(text.to_pandas(), name=name)


def _is_tidy(text: pa.Array) -> bool:
    """Whether text is only visible ASCII and Chinese characters, which need no cleaning."""
    for chunk in getattr(text, "chunks", [text]):
        code = np.frombuffer(chunk.buffers()[2] or b"", np.uint8)
        # The subtractions wrap round, so each comparison tests a range of UTF-8 bytes.
        if ((code - 0x21 > 0xBF - 0x21) & (code - 0xE4 > 0xE9 - 0xE4)).any():
            return False
    return True
