"""Find the header and the first row of data among titles, notes and units."""

import re
from collections import Counter
from itertools import zip_longest

import numpy as np

from spanwood.io._errors import TableError, shorten
from spanwood.io._spelling import is_missing, is_number, is_word
from spanwood.io.formats import Grid, Rows
from spanwood.io.table import _vocabulary as words

_YEAR = re.compile(r"(19|20)\d\d")
_CORNERS = words.is_names, words.is_identifier, words.is_date, words.is_class


def find_header(grid: Grid, header: bool | None, needs_numbers: bool) -> list[str]:
    """Set the grid's header and start, and return the text of any rows of units between them."""
    if grid.head is None or grid.header:
        return []
    if any(map(any, grid.head)) and (head := _Head(grid.head)).n_numbers.any():
        grid.header, end, grid.start = head.layout(header)
        return [shorten(" ".join(row)) for row in grid.head[end : grid.start] if any(row)]
    if needs_numbers or not grid.head:
        raise TableError("it has no rows of data: no column of numbers is in its first rows")
    top = int(np.argmax([sum(map(bool, row)) for row in grid.head]))
    grid.header, grid.start = (None, 0) if header is False else (grid.head[top], top + 1)
    return []


class _Head:
    """The first rows, judged by their cells in the columns that mostly hold numbers."""

    def __init__(self, rows: Rows) -> None:
        self.cells = np.array(list(zip_longest(*(row[:200] for row in rows), fillvalue="")), "O").T
        are_numbers = np.frompyfunc(is_number, 1, 1)(self.cells).astype(bool)
        self.is_numeric = 2 * (counts := are_numbers.sum(axis=0)) >= counts.max()
        self.n_numbers = are_numbers[:, self.is_numeric].sum(axis=1)
        lengths = Counter(len(row) for row, n in zip(rows, self.n_numbers, strict=True) if n)
        self.width, self.rows = max(lengths, key=lengths.__getitem__, default=0), rows
        for i, row in enumerate(rows):  # NumPy and MATLAB users write a header as "# x y"
            if row[:1] in (["#"], ["%"]) and len(row) == self.width + 1:
                rows[i] = ["# " + row[1], *row[2:]]
                self.cells[i, : self.width] = rows[i][:200]
        self.over = self.cells[:, self.is_numeric].tolist()

    def layout(self, header: bool | None) -> tuple[list[str] | None, int, int]:
        """The headings, the first row after them, and the first row of data."""
        rows, n_columns = self.rows, self.is_numeric.sum()
        numbered = [i for i in np.flatnonzero(self.n_numbers).tolist() if not _is_remark(rows[i])]
        full = [i for i in numbered if 2 * self.n_numbers[i] > n_columns]
        first, *below = full or numbered or [0]
        candidates = [i for i in range(first) if _are_headings(self.over[i])]
        is_open = header is not False and not any(all(self.over[i]) for i in candidates)
        if is_open and ((header and not candidates) or (below and self._is_numbered(first, below))):
            candidates, (first, *below) = [first], below or [first + 1]
        if header is False or not candidates:
            return None, first, min(numbered, default=0)

        best = max(candidates, key=self._merit)
        if sum(i < best for i in numbered) > max(2, len(below) / 2):
            raise TableError("it has a second table under the first; choose it with `skip_rows`")
        start = next((i for i in range(best + 1, first) if not self._is_units(i, first)), first)
        headings = _completed(rows[best], rows[best - 1] if best else [])
        # A row that fills gaps in the header holds the parts of a merged heading.
        while best + 1 < start and any(
            cell and not (heading or words.is_units(cell)) and is_numeric
            for cell, heading, is_numeric in zip_longest(rows[best + 1], headings, self.is_numeric)
        ):
            headings = _completed(rows[best := best + 1], headings)
        start += bool(start == first and below and self._numbers_columns(first, below[0]))
        return [""] * _lacks_corner(headings, rows[start:]) + headings, best + 1, start

    def _merit(self, i: int) -> tuple[int, ...]:
        """A header names more columns, more distinctly, than a title or a row of groups does."""
        row, cells = self.rows[i], list(filter(None, self.over[i]))
        is_familiar = any(kind(c) for kind in (*_CORNERS, words.is_coordinate) for c in row[:3])
        fullness = len(row) <= self.width, len(cells), len(set(cells))
        is_remark = _is_remark(row) or row[0].endswith((":", "："))
        return not all(map(words.is_units, cells)), *fullness, not is_remark, is_familiar

    def _name(self, i: int, data: int) -> str | None:
        """A row's cell above the first text of a row of data, if that has any."""
        return next(iter(self.cells[i, (self.cells[data] != "") & ~self.is_numeric]), None)

    def _is_units(self, i: int, data: int) -> bool:
        """A row under the header that has no name of its own and no number."""
        cells = self.over[i]
        if self.n_numbers[i] or re.match(r"[+-]?\.?\d[^/]*$", cells[0]):
            return False
        if (name := self._name(i, data)) is None and any(self.rows[i]):
            return not all(map(is_missing, cells)) and (len(cells) > 1 or words.is_units(cells[0]))
        return is_missing(name or "") or words.is_units(name or "")

    def _numbers_columns(self, i: int, data: int) -> bool:
        """Official forms number the columns under their headings: 甲, 1, 2, or (1), (2), (3)."""
        cells = list(filter(is_number, self.over[i]))
        numbers = [cell.strip("()（）-") for cell in cells]  # Excel stores a typed (1) as -1
        runs = (list(map(str, range(start, start + len(cells)))) for start in (1, 2))
        is_named = (name := self._name(i, data)) is not None and self._name(data, data) != "乙"
        is_labelled = is_named and words.is_column_numbers(self.rows[i][0] or name or "")
        is_bracketed = all(cell[0] in "(（" for cell in cells)
        return len(cells) > 1 and numbers in runs and (is_bracketed or is_labelled)

    def _is_numbered(self, i: int, below: list[int]) -> bool:
        """Whether a first row of numbers is years, column numbers or the like."""
        row, under, n_corners = self.cells[i], self.cells[below].T, self.is_numeric.argmax()
        for corner, names in zip(row[: n_corners + 1], under.tolist(), strict=False):
            # pandas writes its row numbers under an empty corner.
            is_empty = not corner and (names[:2] == ["0", "1"] or (n_corners and all(names)))
            parts = re.split(r"[/\\]", corner)  # a corner may head both ways: 浓度/样品
            if is_empty or (corner not in names and any(k(p) for k in _CORNERS for p in parts)):
                return True
        # A row of years may also head other columns, such as a total.
        cells = [cell for cell in self.over[i] if cell and not cell[0].isalpha()]
        if not re.fullmatch(r"(?i)(-?\d+(\.\d*)?(e[+-]?\d+)?;){2,}", ";".join(cells) + ";"):
            return False
        steps = np.unique(np.diff(list(map(float, cells))).round(9))
        data = under[self.is_numeric].ravel()
        forms = _YEAR.pattern, r"-?\d+", r"(\d|10)(\.0*)?"
        years, whole, ratings = (np.mean([bool(re.fullmatch(f, c)) for c in data]) for f in forms)
        if all(map(_YEAR.fullmatch, cells)) and steps[0] * steps[-1] > 0:
            is_series = n_corners or not row[0] or len(cells) > 2 or steps[0] == 1
            return bool(is_series and (years < 0.5 if len(steps) == 1 else not years))
        counts_up = list(steps) == [1] and float(cells[0]) in (0, 1)
        is_scale = counts_up or (n_corners and len(cells) > 2 and steps[0] > 0 and whole < 0.15)
        if is_scale and "".join(cells).isdigit() and (whole < 0.25 or (not row[0] and cells[2:])):
            return True
        # Otherwise, equal steps beside a corner that is unlike the names below it.
        shapes = [re.sub(r"\d+|^[A-Za-z甲乙丙丁]$", "#", name) for name in (row[0], *under[0])]
        is_even = counts_up or (len(steps) == 1 and steps[0] and len(cells) > 4)
        is_even = is_even and (len(cells) > 2 or ratings <= 0.5)
        is_header = bool(is_even and n_corners and shapes[0] not in shapes[1:])
        if is_header and ratings > 0.5 and len(cells) < 6:
            text = shorten(" ".join(row))
            raise TableError(f"its row {text} may be headings or data; say which with `header`")
        return is_header


def _is_remark(row: list[str]) -> bool:
    """``Rows:, 150`` and ``# seed 1`` hold a number but are not data."""
    first, *others = filter(None, row)
    is_labelled = len(others) == 1 and first.endswith((":", "："))
    return is_labelled or re.match(r"[#%]( \D|$)", first) is not None


def _are_headings(cells: list[str]) -> bool:
    n_texts = sum(map(is_word, cells))
    n_numbers = sum(is_number(cell) and not _YEAR.fullmatch(cell) for cell in cells)
    return 2 * n_texts >= len(cells) and n_texts > n_numbers


def _completed(row: list[str], upper: list[str]) -> list[str]:
    """The header, with what the row above adds: cells merged down, and groups of columns."""
    header = [re.sub(r"^[#%] ", "", cell) for cell in row]
    if sum(map(bool, upper)) < 2 or _is_remark(upper):
        return header
    # A cell merged across has its text at the left. It tells repeated headings apart.
    upper, counts, left = upper + [""] * len(header), Counter(header), ""
    stacks = zip(header, upper, [left := cell or left for cell in upper], strict=False)
    return [f"{group} {c}" if c and counts[c] > 1 else c or above for c, above, group in stacks]


def _lacks_corner(header: list[str], rows: Rows) -> bool:
    """R and pandas can leave the row names without a heading."""
    if {len(row) for row in rows if any(row)} != {len(header) + 1} or not all(header):
        return False
    names, lasts = zip(*((row[0], row[-1]) for row in rows if any(row)), strict=True)
    return any(lasts) and (names[:3] == ("1", "2", "3") or not any(map(is_number, names)))
