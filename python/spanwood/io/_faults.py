"""Find the first cell that is not a finite number, and say what is wrong with it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from spanwood.io._cells import Cells
from spanwood.io._errors import TableError, shorten
from spanwood.io._numbers import is_number
from spanwood.io._roles import Roles


def check_one_table(cells: Cells, roles: Roles) -> None:
    """A second header of years would pass for a row of measurements."""
    if roles.names is None or not any(map(is_number, roles.features)):
        return
    names = cells.columns[roles.names].text()
    if (row := names.index(roles.names).as_py()) >= 0:
        raise TableError(
            f"line {cells.lines[row]} starts with the heading {shorten(roles.names)} again; "
            "keep one table, with one header, in a file or sheet"
        )


def checked_values(
    cells: Cells, roles: Roles, allow_missing: bool, is_spaced: bool
) -> NDArray[np.float64]:
    """The features as an array; the first cell that is not a finite number is an error."""
    values = cells.values(roles.features)
    with np.errstate(all="ignore"):
        if np.isfinite(values.sum()):
            return values
    faulty = ~np.isfinite(values)
    if allow_missing:
        for j, title in enumerate(roles.features):
            column = cells.columns[title]
            faulty[:, j] &= ~column.is_missing | (is_spaced & column.is_blank)
    if faulty.any():
        row, j = divmod(int(faulty.argmax()), faulty.shape[1])
        others = f" (and {faulty.sum() - 1:,} more cells)" if faulty.sum() > 1 else ""
        title = roles.features[j]
        where = f"line {cells.lines[row]}"
        if roles.names is not None and (name := cells.columns[roles.names].cell(row)):
            where = f"row {shorten(name)} ({where})"
        fault = _describe_fault(cells, title, row, is_spaced)
        if abs(len(values) - len(cells.columns)) <= 2 and 4 * faulty.sum() > faulty.size > 8:
            fault += "; for a triangular matrix, use `read_matrix`"
        raise TableError(f"{where}, column {shorten(title)}{others}: {fault}")
    return values


def _describe_fault(cells: Cells, title: str, row: int, is_spaced: bool) -> str:
    column = cells.columns[title]
    cell = shorten(column.cell(row))
    if column.is_missing.all():
        return "the whole column is missing; leave it out with `drop`"
    if column.is_missing[row]:
        if is_spaced and not cell:
            return "the row is too short, so a cell is missing"
        return (
            f"the value is missing{f' ({cell})' if cell else ''}; "
            "fill it in, or set `missing` to drop, mean or median"
        )
    if np.isinf(column.values[row]):
        return f"{cell!r} is infinity, not a finite number"
    if is_number(cell):
        return (
            f"{cell!r} does not fit the decimal mark {cells.decimal!r} of the table; see `decimal`"
        )
    if title == next(iter(cells.columns)):
        return f"{cell!r} is not a number; correct it, or give the column to `names` or `drop`"
    return f"{cell!r} is not a number; correct it, or leave the column out with `drop`"
