"""Rows that describe a table's observations, and are none themselves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spanwood.io import _vocabulary as words
from spanwood.io._cells import Cells
from spanwood.io._errors import shorten
from spanwood.io._numbers import Column, Mask, matches


def _variances(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """As of a population, and as of a sample."""
    return np.array([1, len(values) / max(len(values) - 1, 1)]) * values.var()


#: Max is also a person, and 方差 an indicator: such a row is a summary only if its numbers agree.
_STATISTICS: dict[str, Callable[[NDArray[np.float64]], ArrayLike]] = {
    **dict.fromkeys(["max", "maximum", "最大值"], np.max),
    **dict.fromkeys(["min", "minimum", "最小值"], np.min),
    **dict.fromkeys(["median", "中位数"], np.median),
    **dict.fromkeys(["variance", "方差"], _variances),
    **dict.fromkeys(
        ["sd", "std", "stdev", "standard deviation", "标准差", "标准偏差"],
        lambda values: np.sqrt(_variances(values)),
    ),
}
#: Nor is a row of the columns' weights an observation, if they add up to 1 or 100.
_WEIGHTS = ("weight", "weights", "权重", "权数", "权重系数")
_CHECKED = (*_STATISTICS, *_WEIGHTS)
_SUMMARY = rf"(?i)^[\s\pZ]*({words.TOTALS}|{'|'.join(_CHECKED)})[:：]?[\s\pZ]*$"


def remove_summary_rows(cells: Cells) -> None:
    """Set aside rows of totals and means, which are not observations."""
    columns = list(cells.columns.values())
    summary = np.zeros(len(cells.lines), dtype=bool)
    labelled = [column for column in columns[:3] + columns[3:][-1:] if column.is_text.any()]
    statistics: dict[int, str] = {}
    for column in labelled:
        found = _summary_names(column)
        # Where many rows say "average" or "maximum", it is a grade and not a summary.
        counts = Counter(found.values())
        grades = {name for name in ("mean", "average", *_CHECKED) if counts[name] > 1}
        found = {row: name for row, name in found.items() if name not in grades}
        summary[list(found)] = True
        statistics |= {row: name for row, name in found.items() if name in _CHECKED}
    if summary.all() or not labelled:
        return
    sums = [c.values for c in columns if not np.isnan(c.values).all()]
    for row, name in statistics.items():
        summary[row] = _holds_statistic(name, sums, row, ~summary)
    for row in np.flatnonzero(summary)[:100]:
        # Total is also a company, and Average a grade: ask the numbers.
        texts = {text.lower() for text in cells.row(row)}
        if texts & {"total", "sum", "mean", "average"} and summary.sum() <= 3:
            summary[row] = any(_summarises(values, row, ~summary) for values in sums)
    last = len(summary) - 1
    is_unnamed = not any(column.cell(last) for column in labelled)
    if is_unnamed and last > 1:
        others = ~summary & (np.arange(len(summary)) != last)
        present = [values for values in sums if not np.isnan(values[last])]
        summary[last] |= bool(present) and all(_summarises(v, last, others) for v in present)
    for row in np.flatnonzero(summary)[:100]:
        cells.skipped.append(shorten(next(filter(None, cells.row(row)))))
    cells.keep(~summary)


def _summary_names(column: Column) -> dict[int, str]:
    """The rows named like totals, and their names. A very long table is searched at its ends."""
    n_rows = len(column.cells)
    spans = [(0, n_rows)] if n_rows <= 100_000 else [(0, 1000), (n_rows - 1000, n_rows)]
    found = {}
    for start, end in spans:
        cells = column.cells[start:end]
        rows = np.flatnonzero(matches(cells, _SUMMARY))
        for row, name in zip(rows.tolist(), cells.take(rows).to_pylist(), strict=True):
            found[start + row] = name.strip().rstrip(":：").lower()
    return found


def _holds_statistic(name: str, columns: list[NDArray[np.float64]], row: int, others: Mask) -> bool:
    """Whether each number in a row is that statistic of the rest of its column, as rounded."""
    if name in _WEIGHTS:
        return bool(
            np.isclose(np.nansum([values[row] for values in columns]), [1, 100], 0.02).any()
        )
    pairs = [(values[row], values[others & np.isfinite(values)]) for values in columns]
    agreements = [
        np.isclose(value, _STATISTICS[name](rest), rtol=0.02, atol=0).any()
        for value, rest in pairs
        if len(rest) and not np.isnan(value)
    ]
    return bool(agreements) and all(agreements)


def _summarises(values: NDArray[np.float64], row: int, others: Mask) -> bool:
    total = np.nansum(values[others])
    return bool(np.isclose(values[row], [total, total / others.sum()], rtol=0.01, atol=0).any())
