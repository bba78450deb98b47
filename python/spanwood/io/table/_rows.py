"""Rows that are no observations: totals, other statistics, and parts of the row above."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from spanwood._base import Floats, Integers, warn
from spanwood.io._errors import TableError, listing
from spanwood.io._spelling import Mask, matches
from spanwood.io.table import _vocabulary as words
from spanwood.io.table._body import Body
from spanwood.io.table._column import Column
from spanwood.io.table._options import Options, folded, select
from spanwood.io.table._sums import DOUBTFUL, SAMPLE, SURE, Sums, last_digits

_SUSPECTS = "|".join([words.TOTAL, words.MAYBE_TOTAL, words.STATISTIC])


def other_rows(body: Body, aside: Mask, options: Options) -> Mask:
    """Add to `aside` the rows that summarise others, and follow the options that name rows."""
    titles, columns = list(body.titled), body.columns
    labels = [c for c in columns[:3] + columns[3:][-1:] if c.is_spelt and c.sample.is_text.any()]
    # In a short table, a column that is not wanted can still show that a row is a total.
    measured = (body.wanted if len(aside) > SAMPLE else columns)[:40]
    measured = [column for column in measured if not column.kind and column.has_numbers]
    is_searched = measured and len(aside) > 1 and not (options.keep_totals or options.codes)
    doubtful = _mark_summaries(body, body.values(measured), labels, aside) if is_searched else []
    select(options.drop, titles, dropped := list[str]())
    kept = options.kept() - set(map(folded, titles))
    if dropped or kept:
        names = np.array([list(map(folded, c.text.to_numpy())) for c in labels + columns[:2]], "O")
        select([name for name in dropped if folded(name) not in names], titles)
        found = " ".join(name for name in kept if name in names)
        if unknown := [name for name in kept if name not in found and not {*",，"} & {*name}]:
            warn(f"there is no row or column {listing(unknown)} to keep")
        for name in [*map(folded, dropped), *kept]:
            aside[is_named := (names == name).any(axis=0)] = name not in kept
            doubtful = [row for row in doubtful if not is_named[row]]
    if labels and doubtful and not aside[doubtful[0]]:
        readings = f"row {body.name_rows(np.array(doubtful))[0]} may be an observation"
        raise TableError(f"{readings}, or the total of the others; name it in `keep` or `drop`")
    return aside


def _mark_summaries(body: Body, X: Floats, labels: list[Column], aside: Mask) -> list[int]:
    """Mark what the evidence settles, and return the rows that only seem to be totals."""
    if np.array_equal(X, X.T):
        return []
    aside[_named_summaries(X, labels)] = True
    # A total comes before its parts are looked for, since its first part may say "of which".
    doubtful, before = _mark_total(X, aside), 0
    for column in labels[:2]:
        _mark_sub_rows(X, column, aside)
    _mark_subtotals(X, aside)
    while before < aside.sum() < 0.6 * len(aside):
        before, doubtful = aside.sum(), _mark_total(X, aside)
        _mark_subtotals(X, aside)
    # In a panel sorted by place, each year's total is far from the rows that it sums.
    for groups in body.groupings():
        for group in range(groups.max() + 1):
            _mark_total(X, others := aside | (groups != group))
            if not (is_found := others & ~aside & (groups == group)).any():
                break
            aside |= is_found
    if len(X) <= SAMPLE and len(rows := np.flatnonzero(~aside)) > 2:
        aside[rows[[0, -1]]] = [_is_mean(X[row], X[rows[rows != row]]) for row in rows[[0, -1]]]
    return doubtful


def _remaining(X: Floats, aside: Mask) -> tuple[Floats, Integers | range]:
    return (X[~aside], np.flatnonzero(~aside)) if aside.any() else (X, range(len(X)))


def _mark_total(X: Floats, aside: Mask) -> list[int]:
    """Set aside what sums all the remaining rows, and return what only seems to."""
    X, rows = _remaining(X, aside)
    if len(X) < 3:
        return []
    best = (sums := Sums(X)).grand_total()
    if best.evidence < SURE and 4 < len(X) <= SAMPLE:
        best = max(best, sums.overlapping_totals())
    aside[found := [rows[row] for row in best.rows]] = best.evidence >= SURE
    return found if best.evidence >= DOUBTFUL and (len(X) > 3 or X.shape[1] > 2) else []


def _mark_subtotals(X: Floats, aside: Mask) -> None:
    """A lone subtotal needs strong evidence. Those that divide the table among them pool theirs."""
    X, rows = _remaining(X[:, :12], aside)
    # The subtotals of short groups show in the first rows, and those of long ones stand out.
    sizes = [column for column in X.T if len(X) > SAMPLE and column[:SAMPLE].min() >= 0][:2]
    stands_out = any(column.max() > SAMPLE / 3 * column.mean() for column in sizes)
    for part in [X[:SAMPLE]] * (not stands_out) + [X] * (len(X) > SAMPLE):
        found = list(Sums(part).subtotals()) if len(part) > 3 else []
        is_divided = sum(len(total.parts) + 1 for total in found) >= 0.75 * len(part)
        if not (is_divided and sum(total.evidence for total in found) >= SURE):
            # In a long list, one item may really be two others together, as on a menu.
            found = [total for total in found if len(total.parts) > 2 or len(part) <= 30]
            found = [total for total in found if total.evidence >= SURE and total.share >= 0.5]
        if not found:
            return
    aside[[rows[total.rows[0]] for total in found]] = True


def _is_mean(row: Floats, rest: Floats) -> bool:
    """The middle of a grid or an even series is the others' mean too, but also their median."""
    if (np.abs(row - rest.mean(axis=0)) > 0.501 * (digit := last_digits(row))).any():
        return False
    is_telling = np.abs(row - np.median(rest, axis=0)) > 1e-9 * np.abs(row)
    return bool(np.log(rest.std(axis=0) / digit)[is_telling].clip(0).sum() >= SURE)


def _named_summaries(X: Floats, labels: list[Column]) -> list[int]:
    """The rows whose names say that they summarise the others, unless their numbers deny it."""
    names = {len(X) - 1: ""} if labels and not any(c.cell(len(X) - 1) for c in labels) else {}
    for column in labels:
        for row in column.search(f"(?i)^{words.SPACE}*({_SUSPECTS})[:：]?{words.SPACE}*$").tolist():
            names[row] = column.cell(row).rstrip(":：").lower()
    counts = Counter(names.values())
    sure = {n for n in counts if re.fullmatch(words.TOTAL, n) or (n == "total" and counts[n] > 3)}
    # Where many rows say "average" or "maximum", it is a grade.
    names = {row: n for row, n in names.items() if n in sure or counts[n] < 2 or n == "total"}
    if not 0 < len(names) < len(X):
        return []
    rest = pd.DataFrame(np.delete(X, list(names), axis=0))
    return [row for row, name in names.items() if name in sure or _summarises(name, X, row, rest)]


def _summarises(name: str, X: Floats, row: int, rest: pd.DataFrame) -> bool:
    is_full = np.isfinite(X[row]) & rest.notna().any().to_numpy()
    values, rest = X[row, is_full], rest.loc[:, is_full]
    statistic = getattr(re.fullmatch(words.STATISTIC, name), "lastgroup", None)
    if statistic == "weights" or not is_full.any():
        return bool(np.isclose(values.sum(), [1, 100], 0.02).any())
    if statistic is None:  # a whole may be more than the parts that are listed
        exceeds = len(rest) > 2 and np.mean((values > rest.sum()) & (rest.min() >= 0)) >= 0.5
        is_sum, is_mean = (np.isclose(values, v, 0.01, 0) for v in (rest.sum(), rest.mean()))
        return bool((is_sum | is_mean).all() or (name and (exceeds or is_sum.any())))
    if statistic == "mean" and row in (0, len(X) - 1):  # it may be weighted
        return bool(((rest.min() <= values) & (values <= rest.max())).all())
    versions = [{"ddof": 0}, {"ddof": 1}] if statistic in ("var", "std") else [{}]
    return any(np.allclose(values, rest.agg(statistic, **how), 0.02, 0) for how in versions)


def _mark_sub_rows(X: Floats, column: Column, aside: Mask) -> None:
    """Rows that are indented under another, or start with "of which", and are a part of it."""
    if len(column.search(f"{words.PART}|^{words.SPACE}")) == 0 or (~aside).sum() < 2:
        return
    text = column.array.take(rows := np.flatnonzero(~aside)).fill_null("")
    lengths, is_worded = np.asarray(pc.utf8_length(text)), matches(text, words.PART)
    # The first of a list that adds up to the total above it may also say "of which".
    for i in np.flatnonzero(is_worded & aside[rows - 1]):
        run = X[rows[i] : rows[i] + np.argmax(np.r_[aside[rows[i] :], True])]
        is_worded[i] = not np.isclose(run.sum(axis=0), X[rows[i] - 1], 0.01, 0).any()
    indents = lengths - np.asarray(pc.utf8_length(pc.utf8_ltrim_whitespace(text)))
    # Names that are aligned to the right, or have one stray space, are not indented.
    indents *= (np.ptp(lengths) > 0) & ~(matches(text, r"^ [^\pZ\t]") & (indents.min() == 0))
    is_top = (depth := indents + is_worded / 2) == depth.min()
    parents = np.maximum.accumulate(np.where(is_top, np.arange(len(rows)), -1))
    # If every row at the margin heads a group of rows with names of their own, it is their total.
    is_grouped = np.diff(np.r_[np.flatnonzero(is_top), len(rows)]).min() > 2
    if is_grouped and len(pc.unique(text)) > 0.75 * len(rows) and not is_worded[1]:
        aside[rows[is_top]] = True
        return _mark_sub_rows(X, column, aside)
    is_smaller = (np.abs(X[rows]) <= np.abs(X[rows[parents]])).any(axis=1)
    aside[rows] = ~is_top & (is_worded | (is_smaller & (parents >= 0)))
