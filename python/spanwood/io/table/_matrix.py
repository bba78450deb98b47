"""Read a similarity or distance matrix, full or triangular."""

from typing import Any

import numpy as np
import pandas as pd

from spanwood._base import Floats, check_option
from spanwood.io._errors import TableError, naming
from spanwood.io._spelling import is_missing, is_number, is_word
from spanwood.io.formats import Format, Rows, Source, read_grid, source_name
from spanwood.io.table._body import checked_values, read_body
from spanwood.io.table._table import Table

_DIAGONALS = {"distance": 0.0, "similarity": 1.0}


def read_matrix(source: Source, kind: str, **options: Any) -> pd.DataFrame:
    """Read a similarity or distance matrix as a square DataFrame.

    The file may hold the whole matrix or either triangle, with or without the diagonal. Names
    may be in the first column, the first row, both or neither.

    Parameters
    ----------
    source : path or file
        As for `read_table`.
    kind : {"distance", "similarity"}
        What the entries are. An absent diagonal is 0 for distances and 1 for similarities.
    **options
        ``sheet``, ``header``, ``skip_rows``, ``separator``, ``decimal`` and ``encoding``, as
        for `load_table`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import io
    >>> from spanwood.io import read_matrix
    >>> read_matrix(io.StringIO("a 0\\nb 3 0\\nc 4 5 0"), "distance")
         a    b    c
    a  0.0  3.0  4.0
    b  3.0  0.0  5.0
    c  4.0  5.0  0.0
    """
    return load_matrix(source, kind, **options).data.rename_axis(index=None)


def load_matrix(source: Source, kind: str, **options: Any) -> Table:
    """Read a matrix as `read_matrix` does, with an account of what was done."""
    check_option("kind", kind, _DIAGONALS)
    with naming(source_name(source)), np.errstate(all="ignore"):
        grid = read_grid(source, form := Format(**options))
        top, grid.start = _layout(grid.head, form.header) if grid.head else (grid.header, 0)
        headings, grid.header = [cell for cell in top or [] if cell], None
        whole = read_body(grid, form.decimal)
        body = whole.take(~(notes := whole.footnotes()))
        down = (first := body.columns[0]).labels("name")
        is_named = first.is_text.mean() > 0.5 or list(map(str, down)) == headings[-len(down) :]
        if not (columns := body.columns[int(is_named) :]):
            raise TableError("it has names but no numbers")
        entries = checked_values(body, columns, first if is_named else None, True, False)
        matrix = _square(entries, body.lines, _DIAGONALS[kind])
        names = _names(down if is_named else None, headings, len(matrix))
    data = pd.DataFrame(matrix, index=names, columns=names.rename(None), copy=False)
    skipped, details = whole.name_rows(np.flatnonzero(notes)), grid.details | {"matrix": kind}
    return Table(data, source_name(source), skipped_rows=skipped, details=details)


def _layout(rows: Rows, header: bool | None) -> tuple[list[str] | None, int]:
    filled = {i: cells for i, row in enumerate(rows) if (cells := list(filter(None, row)))}
    numeric = [i for i, c in filled.items() if sum(map(is_word, c)) < 2 and any(map(is_number, c))]
    if not numeric:
        raise TableError("no row of numbers was found in its first rows")
    first, top, left = numeric[0], filled[numeric[0]], [filled[i][0] for i in numeric[1:]]
    above = [i for i in filled if i < first]
    names = [i for i in above if sum(not is_missing(cell) for cell in rows[i]) > 1]
    # Objects named by numbers: the first row repeats the first column, or counts from 0.
    repeats = len(left) > 1 and any(top[s : s + len(left)] == left for s in (0, 1))
    counts_up = len(left) > 2 and top == list(map(str, range(len(left))))
    is_numbered = (repeats and not is_number(rows[first][0])) or counts_up
    if header is not False and (is_numbered or header or names):
        row = names[-1] if names and not is_numbered else first
        return rows[row], row + 1
    # In a triangle without its diagonal, the first object has a name and no number.
    is_lone = above and not is_number(top[0]) and sum(map(is_number, top)) == 1
    has_diagonal = top[-1].replace(",", ".").rstrip("0").rstrip(".") in ("", "1")
    return None, above[-1] if is_lone and not has_diagonal else first


def _square(entries: Floats, lines: pd.Index, diagonal: float) -> Floats:
    """Place the entries by how many each row has, so that their alignment does not matter."""
    present = ~np.isnan(entries)
    counts, numbers, size = present.sum(axis=1), entries[present], len(entries)
    step = -1 if counts[0] > counts[-1] else 1  # backwards, an upper triangle is a lower one
    rising = np.arange(size)[::step]
    shapes = {"square": np.full(size, size), "hollow": np.full(size, size - 1)}
    shapes |= {"triangular": rising + 1, "strictly triangular": rising}
    shape = min(shapes, key=lambda shape: (shapes[shape] != counts).sum())
    for row in np.flatnonzero(shapes[shape] != counts):
        need = f"a {shape} matrix of {size} rows needs {shapes[shape][row]}; is a cell missing?"
        raise TableError(f"line {lines[row]} has {counts[row]} numbers, where {need}")
    if shape == "hollow" and size > 2 and not np.array_equal(present, ~np.eye(size, dtype=bool)):
        raise TableError(f"it has {size} rows of {size - 1} numbers, so it is not square")
    if shape == "triangular":
        edge = numbers[::step][counts[::step].cumsum() - 1]
        if not (np.allclose(edge, 0, atol=1e-12 * np.abs(numbers).max()) or np.allclose(edge, 1)):
            size, shape = size + 1, "strictly triangular"
    place = np.tri(size, k=0 if "triangular" in shape else size, dtype=bool)[::step, ::step]
    np.fill_diagonal(place, shape in ("square", "triangular"))
    matrix = np.diag(np.full(size, diagonal))
    matrix[place] = numbers
    # MATLAB's triu and tril also fill the other triangle with zeros.
    for half in (np.tri(size, k=-1, dtype=bool), ~np.tri(size, dtype=bool)):
        if not matrix[half].any():
            matrix[half] = matrix.T[half]
    return matrix


def _names(rows: pd.Index | None, headings: list[str], size: int) -> pd.Index:
    across, down = headings[-size:], list(map(str, [] if rows is None else rows))
    if rows is None and len(across) < size:
        return pd.RangeIndex(1, size + 1, name="row")
    if rows is not None and len(down) == size:
        if across != down and sorted(across) == sorted(down):
            raise TableError("its rows and columns have the same names in different orders")
        return rows
    # A triangle without its diagonal names one object only in the header.
    for names in across, [*across[1 - size :][:1], *down], [*down, *across[-1:]]:
        ends = [[], names[1:], names[:-1]]
        if len(names) == size and down in ends and across[1 - size :] in ends:
            return pd.Index(names, name="name")
    raise TableError(f"it names {len(down)} rows, but its numbers describe {size} objects")
