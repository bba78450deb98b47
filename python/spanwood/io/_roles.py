"""Decide what each column is: a feature, the rows' names, their classes, or none of these."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spanwood.io import _vocabulary as words
from spanwood.io._cells import Cells
from spanwood.io._errors import TableError, listing
from spanwood.io._numbers import QUANTITY, Column, matches

#: A heading, or a column's number counted from 1.
Key: TypeAlias = str | int


@dataclass
class Roles:
    """The titles of the columns in each role, and why each other column is left out."""

    features: list[str] = field(default_factory=list)
    names: str | None = None
    truth: str | None = None
    left_out: dict[str, str] = field(default_factory=dict)


def folded(name: str) -> str:
    """A name without its case and spaces, since yearbooks print 北京 as 北  京."""
    return "".join(name.casefold().split())


def select(keys: Key | Sequence[Key], titles: Sequence[str], kind: str = "column") -> list[str]:
    """The titles that `keys` name; text may list several (``a,b``) or give a range (``2-5``)."""
    if not isinstance(keys, str | int):
        return list(dict.fromkeys(title for key in keys for title in select(key, titles, kind)))
    if isinstance(keys, str):
        key = " ".join(keys.split())
        if key in titles:
            return [key]
        if len(same := [title for title in titles if folded(title) == folded(key)]) == 1:
            return same
        if len(parts := key.replace("，", ",").split(",")) > 1:
            return select(parts, titles, kind)
    first, _, last = str(keys).strip().partition("-")
    last = last or first
    if first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last) <= len(titles):
        return list(titles[int(first) - 1 : int(last)])
    raise TableError(f"there is no {kind} {keys}; the {kind}s are {listing(titles)}")


def _select_one(key: Key | bool | None, titles: list[str], option: str) -> str | None:
    if key is None or key is False:
        return None
    found = select(key, titles)
    if len(found) != 1:
        raise TableError(f"`{option}` takes one column, not {listing(found)}")
    return found[0]


def assign_roles(
    cells: Cells,
    *,
    names: Key | bool | None,
    truth: Key | bool | None,
    columns: Key | Sequence[Key] | None,
    drop: Key | Sequence[Key],
    allow_empty: bool,
) -> Roles:
    """Give the named columns their roles, and recognise the rest."""
    titles = list(cells.columns)
    roles = Roles(
        names=_select_one(names, titles, "names"), truth=_select_one(truth, titles, "truth")
    )
    roles.left_out = dict.fromkeys(select(drop, titles), "asked")
    taken = {roles.names, roles.truth, *roles.left_out}
    chosen = None if columns is None else select(columns, titles)
    not_free = taken | set(chosen or ())
    kinds = {
        title: _kind(cells, title, title == titles[0]) for title in titles if title not in not_free
    }

    if truth is None:
        roles.truth = _find_truth(cells, kinds)
        kinds.pop(roles.truth or "", None)
    if names is None:
        roles.names = _find_names(cells, kinds)
        kinds.pop(roles.names or "", None)

    for title, kind in kinds.items():
        if kind in ("numbers", "mixed") or (kind == "empty" and not allow_empty):
            if chosen is None:
                roles.features.append(title)
            else:
                roles.left_out[title] = "asked"
        else:
            roles.left_out[title] = "text" if kind == "remarks" else kind
    if chosen is not None:
        roles.features = [title for title in chosen if title not in taken]
    if not roles.features:
        raise TableError(
            f"no column of measurements is left among {listing(titles)}; name them with `columns`"
        )
    return roles


def _kind(cells: Cells, title: str, is_first: bool) -> str:
    """One of numbers, mixed, text, remarks, identifier, date and empty."""
    column, heading = cells.columns[title], cells.headings[title]
    if title in cells.nominal:
        return "text"
    if words.REMARKS.fullmatch(heading):
        return "remarks"
    if words.DATE.fullmatch(heading):
        return "date"
    n_text = np.count_nonzero(column.is_text)
    n_numbers = len(column.values) - np.count_nonzero(np.isnan(column.values))
    if n_text + n_numbers == 0:
        return "empty"
    if words.IDENTIFIER.fullmatch(heading) and _is_whole(column):
        return "identifier"
    if not n_text and (_is_padded_code(column) or _is_years(column, heading)):
        return "identifier"
    if n_text and words.NAMES.fullmatch(heading):
        return "text"
    if n_numbers >= n_text:
        return "identifier" if _numbers_rows(cells, title, is_first) else "numbers"
    quantities = matches(pc.utf8_trim_whitespace(column.cells[:1000]), QUANTITY)
    return (
        "mixed" if n_numbers or 2 * quantities.sum() >= column.is_text[:1000].sum() > 0 else "text"
    )


def _is_whole(column: Column) -> bool:
    parts = column.values[:100], column.values
    return not any((np.abs(part - np.rint(part)) > 0).any() for part in map(_finite, parts))


def _finite(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values[np.isfinite(values)]


def _is_padded_code(column: Column) -> bool:
    """Nobody writes a measurement as 00123."""
    if column.cells.type != pa.large_string() or not column.cell(0).isdigit():
        return False
    first = column.cells[:1000]
    return bool(matches(first, "^0[0-9]{3,}$").any() and matches(first, "^[0-9]{4,}$").all())


def _is_years(column: Column, heading: str) -> bool:
    """In a panel each year comes once for every place, and still measures nothing."""
    if not words.YEAR.fullmatch(heading):
        return False
    years = _finite(column.values)
    return bool(((years >= 1800) & (years <= 2200)).all())


def _distinct(column: Column) -> int:
    return int(pc.count_distinct(column.cells, mode="all").as_py())


def _numbers_rows(cells: Cells, title: str, is_first: bool) -> bool:
    """Whether a column of numbers only counts or labels the rows."""
    column, heading = cells.columns[title], cells.headings[title]
    values = column.values
    is_hinted = any(kind.fullmatch(heading) for kind in (words.MAYBE_IDENTIFIER, words.NAMES))
    is_hinted |= not heading and any(cells.headings.values())
    if not (is_hinted or is_first) or len(cells.columns) == 1 or not _is_whole(column):
        return False
    is_running = bool(np.all(np.diff(values) == 1))
    if is_hinted:
        return is_running or (is_first and _distinct(column) == len(values))
    if not is_running or words.COORDINATE.fullmatch(heading) or len(values) < 5:
        return False
    # Two columns without headings are points in the plane, whatever the first one holds.
    others = (other.values for other in cells.columns.values() if other is not column)
    n_varying = sum(bool((other != other[0]).any()) for other in others)
    return values[0] in (0, 1) and n_varying >= (1 if heading else 2)


def _find_truth(cells: Cells, kinds: dict[str, str]) -> str | None:
    n_rows = len(cells.lines)
    for title, kind in kinds.items():
        column = cells.columns[title]
        if words.CLASS.fullmatch(cells.headings[title]) and kind != "empty" and _is_whole(column):
            n_classes = _distinct(column)
            # A "target" with hundreds of values is a measurement, and distinct labels are names.
            is_measured = title.lower() == "target" and kind == "numbers" and 4 * n_classes > n_rows
            if n_classes < n_rows and not is_measured:
                return title
    last = next(reversed(cells.columns))
    is_last_text = kinds.get(last) == "text" and not words.NAMES.fullmatch(cells.headings[last])
    if is_last_text and 1 < _distinct(cells.columns[last]) <= n_rows / 2:
        return None if cells.columns[last].is_missing.any() else last
    return None


def _find_names(cells: Cells, kinds: dict[str, str]) -> str | None:
    """The best of the columns that are not measurements: mostly distinct, and text if possible."""
    n_rows = len(cells.lines)
    leading = next((title for title, kind in kinds.items() if kind != "identifier"), None)
    merits = {}
    for title, kind in kinds.items():
        if kind in ("numbers", "empty", "remarks") or (kind == "mixed" and title != leading):
            continue
        n_distinct = _distinct(cells.columns[title]) if n_rows <= 10_000 else _sampled(cells, title)
        if kind == "mixed" and (n_distinct < n_rows or _is_damaged(cells.columns[title])):
            continue
        is_headed = words.NAMES.fullmatch(cells.headings[title]) is not None
        if 2 * n_distinct > n_rows or is_headed or title == leading:
            # A cell merged down over a group of rows leaves the others in it empty.
            is_full = 4 * cells.columns[title].cells.null_count < n_rows
            is_text = kind in ("text", "mixed")
            is_distinct = n_distinct == n_rows
            merits[title] = (2 * n_distinct > n_rows, is_full, is_headed, is_text, is_distinct)
    return max(merits, key=merits.__getitem__, default=None)


def _is_damaged(column: Column) -> bool:
    """Whether a first column is numbers with slips (3, 5o, 2o), and not names (1月, 2月)."""
    return bool(np.isfinite(column.values).any() and matches(column.text(), QUANTITY).all())


def _sampled(cells: Cells, title: str) -> int:
    """The distinct values of a long column, in proportion to those of its first rows."""
    first = cells.columns[title].cells[:10_000]
    return int(pc.count_distinct(first, mode="all").as_py()) * len(cells.lines) // 10_000
