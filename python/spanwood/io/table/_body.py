"""The rows under the header, and the checks that they are one table of finite numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spanwood._base import Floats, Integers
from spanwood.io._errors import TableError, shorten
from spanwood.io._spelling import Mask, is_number, is_word, matches, unique
from spanwood.io.formats import Cells, Grid
from spanwood.io.table import _vocabulary as words
from spanwood.io.table._column import Column, decimal_mark


class Body:
    """Columns, and the line of the file that each row came from."""

    def __init__(self, columns: list[Column], lines: pd.Index, wanted: list[str]) -> None:
        self.columns, self.lines = columns, lines
        self.titled = {column.title: column for column in columns}
        #: The columns that the options leave free to be measurements.
        self.wanted = [self.titled[title] for title in wanted]
        # Arrow's memory is still warm from parsing. An unconverted column never touches its row.
        memory = pa.allocate_buffer(8 * (columns[-1].place + 1) * len(lines))
        self._block = np.frombuffer(memory).reshape(-1, len(lines))
        for column in columns:
            column.out = self._block[column.place]

    def take(self, rows: Mask) -> "Body":
        """The body that has only these rows."""
        if rows.all():
            return self
        if len(kept := np.flatnonzero(rows)) == 0:
            raise TableError("it has a header but no rows of data")
        part = slice(kept[0], kept[-1] + 1) if kept[-1] - kept[0] < len(kept) else kept
        wanted = [column.title for column in self.wanted]
        return Body([column.take(part) for column in self.columns], self.lines[part], wanted)

    def values(self, columns: list[Column]) -> Floats:
        """The numbers in these columns; without a copy if they are most, and side by side."""
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            list((pool.map if len(self.lines) > 50_000 else map)(lambda c: c.values, columns))
        places = [column.place for column in columns]
        is_run = 2 * len(places) >= len(self._block) and (np.diff(places) == 1).all()
        return self._block[slice(places[0], places[-1] + 1) if is_run else places].T

    def groupings(self) -> Iterator[Integers]:
        """Each row's group, by each first column that has a few values, as a panel's years do."""
        for column in self.columns[:4] if len(self.lines) <= 100_000 else []:
            if 1 < column.n_distinct(3000) <= min(len(self.lines) / 3, 100):
                yield pd.factorize(column.text.to_pandas())[0]

    def without_numbers(self) -> Integers:
        """The rows that have no number in any wanted column."""
        is_gap = np.ones(len(self.lines), dtype=bool)
        for column in reversed(self.wanted):
            if not is_gap.any() or (column.is_numeric and not column.array.null_count):
                return np.arange(0)
            is_gap &= not column.has_numbers or np.isnan(column.values)
        return np.flatnonzero(is_gap)

    def footnotes(self) -> Mask:
        """The last rows without numbers, from one that stands apart or starts like a note."""
        rows, is_note = self.without_numbers(), np.zeros(len(self.lines), dtype=bool)
        tail = rows[rows == np.arange(len(is_note) - len(rows), len(is_note))][-100:]
        is_worded = np.array(list(map(words.is_footnote, self.name_rows(tail))), bool)
        is_note[tail] = np.cumsum(is_worded | (self.lines[tail] > self.lines[tail - 1] + 1))
        return is_note

    def name_rows(self, rows: Integers) -> list[str]:
        """What to call these rows: by their first text, else their first cell or their line."""
        texts = [column.take(rows).text.to_pylist() for column in self.columns[:5] if len(rows)]
        return [
            shorten(next(filter(is_word, cells), next(filter(is_number, cells), f"line {line}")))
            for line, *cells in zip(self.lines[rows], *texts, strict=True)
        ]


def read_body(grid: Grid, decimal: str | None, want: Callable[..., list[str]] = list) -> Body:
    """A grid's columns under their headings, without its empty rows and columns."""
    cells, line = grid.columns_from(grid.start)
    del grid.columns_from  # it holds the file's bytes
    header, n_rows = grid.header or [], len(cells[0].array) if cells else 0
    cells += [Cells(pa.chunked_array([pa.nulls(n_rows, "double")]))] * len(header[len(cells) :])
    columns = [Column(**vars(each), place=j) for j, each in enumerate(cells)]
    for column, heading in zip(columns, header, strict=False):
        column.title = unicodedata.normalize("NFC", " ".join(heading.replace("\0", "").split()))
        column.heading = re.sub("(?<=[一-鿿]) (?=[一-鿿])", "", column.title)
    for column in (column for column in columns[len(header) :] if header and column.has_numbers):
        fault = f"line {line + np.isnan(column.values).argmin()} has more cells than the header's"
        cause = f"a name or number may contain the separator {grid.separator!r} without quotes"
        raise TableError(f"{fault} {len(header)}; {cause}, or a title may need `skip_rows`")
    columns = [c for c in columns if c.title or c.cell(0) or matches(c.text, ".").any()]
    if not (n_rows and columns):
        raise TableError("it has a header but no rows of data")
    titles = unique(column.title or f"x{number}" for number, column in enumerate(columns, 1))
    titled = dict(zip(titles, columns, strict=True))
    decimal = decimal or decimal_mark([titled[title] for title in want(titles)], grid.separator)
    columns = [replace(column, title=title, decimal=decimal) for title, column in titled.items()]
    body = Body(columns, pd.RangeIndex(line, line + n_rows), want(titles))
    rows, is_kept = body.without_numbers(), np.ones(n_rows, dtype=bool)
    for column in columns:
        rows = rows[~matches(column.take(rows).text, ".")] if len(rows) else rows
    is_kept[rows] = grid.head is None  # in an array or Parquet, a row without values is still one
    return body.take(is_kept)


def check_one_table(body: Body, are_names_given: bool) -> None:
    """A second table would pass for missing values, or for more rows or columns of the first."""
    titles, columns, gaps = list(body.titled), body.columns, body.without_numbers()
    rows, width = gaps[:100], max(2, len(titles[:12]) - 1)
    after_blank = np.flatnonzero(np.diff(body.lines[:10_000]) > 1)[:100] + 1
    if any(map(is_number, titles)):  # a second header of years has numbers
        repeats = np.flatnonzero(pc.equal(columns[0].text, titles[0]))[:1]
        rows = np.unique(np.r_[rows, rows + 1, after_blank, repeats])
    for row in rows[rows < len(body.lines) - 1]:
        cells = [column.cell(row) for column in columns[:12]]
        n_words = len({cell for cell in cells if is_word(cell) and not cell[0].isdigit()})
        years = {cell for cell in cells if re.fullmatch(r"(19|20)\d\d", cell)}
        is_worded = n_words > 1 and (n_words == len(cells) or row in after_blank)
        is_repeated = sum(map(str.__eq__, cells, titles)) >= width or cells[0] == titles[0]
        starts_over = row in after_blank and columns[0].cell(row + 1) == columns[0].cell(0)
        is_caption = row in gaps and row + 1 not in gaps and (is_worded or starts_over)
        if is_repeated or is_caption or len(years) >= width:
            start = f"line {body.lines[row]} has headings, {shorten(' '.join(cells))}"
            raise TableError(f"{start}, as a second table does; keep one table in a file or sheet")
    firsts, wanted, n_names = dict[str, Column](), set(body.wanted), len(body.lines[:1000])
    first_names = {*columns[0].array[:1000].to_pylist()} if columns[0].is_spelt else None
    for j, column in enumerate(columns[:-1]):
        twin = firsts.setdefault(column.heading or column.title, column)
        is_apart = column.place > columns[j - 1].place + 1
        # Without a gap, distinct names start a table if they, or the next heading, came before.
        is_text = column.is_spelt and is_word(str(column.array[0]))
        names = {*column.array[:1000].to_pylist()} if is_text else set()
        is_again = columns[j + 1].heading in firsts or names == first_names
        if j < 2 or not (is_apart or twin is not column or (is_again and len(names) == n_names)):
            continue
        is_names = not column.has_numbers and column.n_distinct(1000) > 1
        runs_on = twin is columns[0] and (is_apart or column.values[0] > twin.values.max())
        is_second = (is_names or runs_on) and any(c.has_numbers for c in columns[j + 1 : j + 4])
        is_chosen = column not in wanted and (are_names_given or wanted & set(columns[:j]))
        is_copy = any(column.text.equals(other.text) for other in {twin, columns[0]} - {column})
        if is_second and not (is_chosen or is_copy):
            cure = "put its rows under the first's, or choose one table with `columns` and `names`"
            raise TableError(f"a second table starts beside the first, at {column.title}; {cure}")


def checked_values(
    body: Body, columns: list[Column], names: Column | None, allow_missing: bool, is_spaced: bool
) -> Floats:
    """The measurements as an array; the first cell that is not a finite number is an error."""
    if np.isfinite(np.einsum("ij->", values := body.values(columns))):
        return values
    faulty = ~np.isfinite(values)
    for j, column in enumerate(columns if allow_missing else []):
        # Without separators of their own, the cells of a short row cannot be placed.
        faulty[:, j] &= ~column.is_missing | (is_spaced and ~matches(column.text, "."))
    if not faulty.any():
        return values
    row, j = divmod(int(faulty.argmax()), len(columns))
    where = f"line {body.lines[row]}"
    where = f"row {shorten(names.cell(row))} ({where})" if names and names.cell(row) else where
    others = f" (and {faulty.sum() - 1:,} more cells)" if faulty.sum() > 1 else ""
    fault, is_square = _fault(columns[j], row, is_spaced), abs(len(values) - len(columns)) <= 2
    if is_square and "missing" in fault and 4 * faulty.sum() > faulty.size > 8:
        fault += "; for a triangular matrix, use `read_matrix`"
    raise TableError(f"{where}, column {shorten(columns[j].title)}{others}: {fault}")


def _fault(column: Column, row: int, is_spaced: bool) -> str:
    cell = shorten(column.cell(row))
    if column.kind == "lists":
        return "it holds lists or records, not one value in a cell; leave it out with `drop`"
    if column.is_missing.all():
        return "the whole column is missing; leave it out with `drop`"
    if is_spaced and not cell:
        return "the row is too short, so a cell is missing"
    if column.is_missing[row]:
        shown = cell and f" ({cell})"
        return f"the value is missing{shown}; fill it in, or set `missing` to drop, mean or median"
    if np.isinf(column.values[row]):
        return f"{cell!r} is infinity, not a finite number"
    if is_number(cell):
        return f"{cell!r} does not fit the table's decimal mark {column.decimal!r}; see `decimal`"
    garbled = "" if cell.isascii() else "if the file does not say that, give its `encoding`; else "
    options = "`drop`" if column.place else "`names` or `drop`"
    return f"{cell!r} is not a number; {garbled}correct it, or give the column to {options}"
