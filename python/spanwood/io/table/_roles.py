"""Decide what each column is: a measurement, names or classes; or a total, a rank or a code."""

import re

import numpy as np
import pandas as pd

from spanwood._base import Floats, Integers
from spanwood.io._errors import TableError, listing, shorten
from spanwood.io._spelling import QUANTITY, matches
from spanwood.io.table import _vocabulary as words
from spanwood.io.table._body import Body
from spanwood.io.table._column import Column
from spanwood.io.table._options import Options, folded
from spanwood.io.table._sums import DOUBTFUL, SAMPLE, SURE, Sums

#: Whether a long column names the rows is judged from this many of them.
_FIRST = 10_000
#: For each column: numbers, mixed, text, remarks, identifier, date, lists, empty, rank or total.
Kinds = dict[Column, str]
#: Codes with a structure of their own, and the chance that a measurement of that length has it:
#: Chinese administrative divisions, months and days, and Chinese mobile telephones.
_STRUCTURES = {
    r"(1[1-5]|2[1-3]|3[1-7]|[46][1-6]|5[0-4])([0-3]\d|4[023]|90)([0-48]\d|7[01])(\d{3}){0,2}": 0.12,
    r"(19|20)\d\d(0[1-9]|1[0-2])([0-2]\d|3[01])?": 0.02,
    r"1[3-9]\d{9}": 0.3,
}
#: What a column is taken for, and whether that is sure.
Verdict = tuple[str, bool]


def assign_roles(
    body: Body, options: Options, allow_empty: bool
) -> tuple[list[Column], dict[str, Column | None], dict[str, str]]:
    """The measurements; the columns of "names", "truth" and "periods"; why others are left out."""
    given, wanted, kept = options.roles(list(body.titled)), set(body.wanted), options.kept()
    roles = {role: body.titled.get(title) for title, role in given.items()}
    is_chosen = options.columns is not None or (options.codes and options.names is False)
    fixed = {column for column in wanted if is_chosen or folded(column.title) in kept}
    free = [column for column in body.columns if not (column.title in given or column in fixed)]
    kinds = {column: _kind(column, body, column in wanted) for column in free}
    if options.truth is None and (truth := _find_truth(kinds, body.columns[-1], options.codes)):
        roles["truth"], _ = truth, kinds.pop(truth)
    if not (is_chosen or options.codes):
        numeric = [c for c in body.wanted if c in fixed or kinds.get(c) == "numbers"]
        for column, (kind, is_sure) in _derived_columns(body, numeric).items():
            if column not in fixed and not (options.keep_totals and kind == "total"):
                kinds[column] = kind if is_sure else _refuse_doubt(column, kind, "drop")
    if options.names is None and (names := _find_names(kinds, may_repeat=not options.codes)):
        roles["names"], _ = names, kinds.pop(names)
    roles["periods"] = _find_periods(kinds, roles.get("names"))

    used = {"numbers", "mixed", "lists", options.codes and "text", not allow_empty and "empty"}
    left_out = {title: role for title, role in given.items() if role == "asked"}
    for column, kind in kinds.items():
        if kind not in used or column not in wanted:
            left_out[column.title] = "asked" if kind in used else kind.replace("remarks", "text")
    if features := [c for c in body.wanted if c in fixed or kinds.get(c) in used]:
        return features, roles, left_out
    raise TableError(f"no column of measurements is left in {listing(body.titled)}; give `columns`")


def _refuse_doubt(column: Column, kind: str, option: str) -> str:
    readings = f"column {shorten(column.title)} may be a measurement, or each row's {kind}"
    raise TableError(f"{readings}; name it in `keep` or `{option}`")


def _kind(whole: Column, body: Body, is_wanted: bool) -> str:
    column, heading = whole.sample if is_wanted else whole.take(slice(_FIRST)), whole.heading
    if whole.kind or words.is_date(heading):
        return whole.kind or "date"
    if column.is_numeric and (column.array[0].as_py() or 0) % 1 > 0:
        return "numbers"
    n_text, n_numbers = np.count_nonzero(column.is_text), np.count_nonzero(~np.isnan(column.values))
    if words.is_remarks(heading) and n_numbers < len(column.values):
        return "remarks"
    if n_text + n_numbers == 0:
        return "empty"
    is_years = words.is_year(heading) and not n_text and _is_years(column)
    if is_years or (words.is_identifier(heading) and column.is_whole):
        return "identifier"
    if n_text and (words.is_names(heading) or not column.is_spelt):
        return "text"
    if n_numbers >= n_text:
        return "identifier" if column.is_whole and _labels_rows(whole, body) else "numbers"
    quantities = matches(column.text[:1000], QUANTITY).sum()
    return "mixed" if n_numbers or 2 * quantities >= column.is_text[:1000].sum() > 0 else "text"


def _is_years(column: Column) -> bool:
    return not (np.abs(column.values - 2000) > 200).any() and column.is_whole


def _labels_rows(column: Column, body: Body) -> bool:
    """Whether a column of whole numbers only counts or labels the rows."""
    heading, values, (first, *others) = column.heading, column.values, body.columns[:20]
    if column.has_codes and matches(column.text, r"^\d{4,15}$").all():
        return True  # nobody writes a measurement as 00123
    is_likely = words.is_row_number(heading) or words.is_names(heading)
    is_likely |= not heading and any(other.heading for other in (first, *others))
    is_hinted = is_likely or words.is_counter(heading)
    # NO can be nitric oxide, or a count of answers.
    is_measured = heading.lower() == "no" and any(words.is_beside_no(c.title) for c in others)
    if is_measured or not (is_hinted or column is first) or not others:
        return False
    is_running = bool(np.all((steps := np.diff(values)) == 1))
    if not is_hinted:
        # Two columns without headings are points in the plane, whatever the first one holds.
        is_axis = words.is_coordinate(heading) or not (heading or others[1:])
        starts = (1,) if heading else (0, 1)  # under a heading, 0, 1, 2 may be counts
        return is_running and values[0] in starts and len(values) > 4 and not is_axis
    if is_running or column is not first or column.n_distinct() < len(values):
        return is_running
    is_ordered = (steps > 0).all() or (steps < 0).all() or np.ptp(values) < 2 * len(values)
    if column in body.wanted and not (is_likely or is_ordered or heading == "NO"):
        _refuse_doubt(column, "identifier", "names")
    return heading != "NO"


def _find_truth(kinds: Kinds, last: Column, needs_heading: bool) -> Column | None:
    n_rows = len(last.array)
    for column, kind in kinds.items():
        if words.is_class(column.heading) and kind != "empty" and column.is_whole:
            # A "target" with hundreds of values is a measurement, and distinct labels are names.
            is_measured = column.title.lower() == "target" and kind == "numbers"
            if column.n_distinct() < (n_rows // 4 + 1 if is_measured else n_rows):
                return column
    if needs_heading or kinds.get(last) != "text" or words.is_names(last.heading):
        return None
    return last if 1 < last.n_distinct() <= n_rows / 2 and not last.is_missing.any() else None


def _find_names(kinds: Kinds, may_repeat: bool) -> Column | None:
    """The best of the columns that are not measurements: mostly distinct, and text if possible."""
    leading, merits = next((c for c in kinds if kinds[c] not in ("identifier", "rank")), None), {}
    for column, kind in kinds.items():
        if kind not in ("text", "identifier", "date") and (kind, column) != ("mixed", leading):
            continue
        share = column.n_distinct(_FIRST) / min(len(column.array), _FIRST)
        if kind == "mixed":  # names (1月, 2月), or numbers with slips (3, 5o, 2o)
            is_numeric = column.has_numbers or matches(column.text, r"^\D|\d[.,]\d+$").all()
            if share < 1 or (is_numeric and matches(column.text, QUANTITY).all()):
                continue
        is_headed = words.is_names(column.heading)
        if share > 0.5 or is_headed or (column is leading and may_repeat):
            # A cell merged down over a group of rows leaves the others in it empty.
            is_full = 4 * column.array.null_count < len(column.array)
            merits[column] = share > 0.5, is_full, is_headed, kind in ("text", "mixed"), share == 1
    return max(merits, key=merits.__getitem__, default=None)


def _find_periods(kinds: Kinds, names: Column | None) -> Column | None:
    """The column of years, dates or the like that tells repeated names apart, as in a panel."""
    if names is None or names.n_distinct(_FIRST) == (n_rows := min(len(names.array), _FIRST)):
        return None
    order = ["date", "identifier", "numbers", "mixed", "text"]
    for kind, column in ((k, c) for k in order for c in list(kinds)[:20] if kinds[c] == k):
        if kind == "mixed" and not matches(column.text, r"^\d+ ?(年度?|月份?|季度)$").all():
            continue
        is_shared = (kind != "numbers" or _is_years(column)) and column.n_distinct(_FIRST) < n_rows
        texts = (each.take(slice(n_rows)).text.to_numpy() for each in (names, column))
        if is_shared and len(set(zip(*texts, strict=True))) == n_rows:
            kinds[column] = {"numbers": "identifier", "mixed": "date"}.get(kind, kind)
            return column
    return None


def _derived_columns(body: Body, columns: list[Column]) -> dict[Column, Verdict]:
    """Those of these columns of numbers that may be derived."""
    headings = [column.heading for column in columns]
    is_exempt = len(columns) < 2 or ",".join(headings) in words.RESULTS
    if is_exempt or np.array_equal(X := body.values(columns), X.T):
        return {}
    found, before = _ranks_and_codes(body, X, headings), -1
    n_rows = max(40, 2 * len(columns)) if len(columns) < 100 else 12
    sample = X[np.unique(np.linspace(0, len(X) - 1, n_rows, dtype=int))]
    while before < len(found) and len(rest := sorted({*range(len(columns))} - {*found})) > 2:
        sums, before = Sums(part := sample[:, rest].T), len(found)
        totals = [sums.grand_total(), *sums.subtotals(), *sums.scattered_totals()]
        for evidence, share, (i,), parts in sorted(totals, key=lambda total: total.evidence):
            is_sure = evidence >= (0.1 if words.is_sum(headings[rest[i]]) and share == 1 else SURE)
            is_likely = (is_sure and share >= 0.75) or (evidence >= DOUBTFUL and share == 1)
            if is_likely and (len(parts) == 0 or _are_parts(part[i], part[parts])):
                found[rest[i]] = "total", is_sure
    return {columns[j]: verdict for j, verdict in found.items() if len(found) < len(columns)}


def _are_parts(total: Floats, parts: Floats) -> bool:
    """Not a copy and a trifle, nor constants, nor a level and its change since."""
    gaps = np.nansum(np.abs(total - np.vstack([np.nansum(parts, axis=0), parts])), axis=1)
    is_change = len(parts) == 2 and (parts < 0).any()
    return bool(gaps.argmin() == 0 and not is_change and (parts != parts[:, :1]).any())


def _ranks_and_codes(body: Body, X: Floats, headings: list[str]) -> dict[int, Verdict]:
    found, rankings, top = dict[int, Verdict | None](), {}, X[:SAMPLE]
    is_whole = ~((X[:200] % 0.5 > 0) | (X[:200] < 0)).any(axis=0)  # tied ranks may be halves
    largest = np.fmax.reduce(top, axis=0)
    groupings = [np.zeros(len(X), int), *body.groupings()] if is_whole.any() else []
    for j in np.flatnonzero(is_whole & (largest > 1) & ~np.isin(headings, [*"xyzXYZ"])).tolist():
        counts = np.unique(top[:, j], return_counts=True)[1]
        # A named rank may be among rows that are not here.
        if words.is_rank(headings[j]) and 4 * np.ptp(counts) <= counts.max() + 4 * len(counts):
            found[j] = "rank", True
        elif ranked := [groups for groups in groupings if _is_ranking(X[:, j], groups)]:
            rankings[j] = ranked[0][:SAMPLE]
        elif largest[j] >= 100 and (verdict := _judge_code(top[:, j], headings[j])):
            found[j] = verdict
    others = sorted({*range(len(headings))} - {*rankings, *found})
    # Among ratings on a short scale a ranking arises by accident, and judges' rankings are data.
    least_rows = 12 if (is_whole & (largest <= max(len(X), 10)))[others].any() else 6
    texts = [c.text[:SAMPLE] for c in body.columns[:4] if rankings and not c.has_numbers]
    for j, groups in rankings.items() if len(rankings) <= 2 * len(others) else []:
        is_named = any(len({*zip(groups, t, strict=True)}) > groups.max() + 1 for t in texts)
        rest = top[:, others[:50]]
        found[j] = _judge_ranking(top[:, j], rest, groups, headings[j], least_rows, is_named)
    return {j: verdict for j, verdict in found.items() if verdict}


def _is_ranking(values: Floats, groups: Integers) -> bool:
    """Whether the values are their own ranks in each group, under any usual rule for ties."""
    size = len(values) / (groups.max() + 1)
    is_stepped = np.gcd.reduce(np.nan_to_num(values[:SAMPLE]).astype(int)) > 1  # doses 3, 6, 9
    if is_stepped or not size / 2 <= np.fmax.reduce(values) <= (1 + groups.any()) * size:
        return False
    places, ranking = values + (np.nanmin(values) == 0), pd.Series(values).groupby(groups)
    # With many ties, unbroken places are a scale of grades.
    rules = ["min", "max", "average"] + ["dense"] * int(np.nanmax(places) >= 0.7 * size)
    is_ranked = (np.array_equal(ranking.rank(rule), places, True) for rule in rules)
    return bool(ranking.nunique().mean() > 3 - 0.5 * groups.any()) and any(is_ranked)


def _judge_ranking(
    values: Floats, others: Floats, groups: Integers, heading: str, least_rows: int, is_named: bool
) -> Verdict | None:
    """A ranking is derived if it orders another column, or is too long to be an accident."""
    order, n_groups = np.lexsort((values, groups)), groups.max() + 1
    is_step = (np.diff(values[order]) > 0) & (np.diff(groups[order]) == 0)
    steps = np.diff(np.c_[others, others.sum(axis=1)][order], axis=0)[is_step]
    is_varying = 2 * np.count_nonzero(steps, axis=0) > len(steps)
    descends, ascends = (((sign * steps <= 0).all(axis=0) & is_varying).any() for sign in (1, -1))
    size, has_ties = len(values) / n_groups, len(steps) + n_groups < np.isfinite(values).sum()
    is_league = descends and is_named and heading and min(values) == 1
    if (np.diff(order)[is_step] > 0).all() and not is_league:
        # It counts up. If another column runs smoothly along it, it may be an age or a dose.
        smoothness = 1 - (frame := pd.DataFrame(others)).diff().pow(2).mean() / frame.var() / 2
        is_counter = size >= 8 and n_groups == 1 and heading and not words.is_coordinate(heading)
        is_label = words.is_time(heading) or not (smoothness * np.sqrt(size) > 2.5).any()
        return ("identifier", is_label) if is_counter else None
    if (descends or ascends) and len(steps) + has_ties >= least_rows / 2:
        return "rank", True
    return ("rank", size >= 8) if size >= (12 if has_ties else least_rows) else None


def _judge_code(values: Floats, heading: str) -> Verdict | None:
    """Whether whole numbers are serial numbers, or have the length or structure of a code."""
    distinct = np.unique(values := values[~np.isnan(values)])
    length, gaps = len(f"{distinct[0]:.0f}"), np.diff(distinct)
    if length < 3 or distinct[-1] > 1e20 or (distinct % 1).any():
        return None
    is_even = distinct[-1] < 10**length
    is_code = is_even and words.is_code(heading)
    is_free = heading and length > 3 and len(gaps) > 2 and not words.is_coordinate(heading)
    if is_free and len(distinct) == len(values):
        # Measurements that lay so close together would also coincide.
        is_close = length > 6 and np.ptp(distinct) <= 3 * len(values)
        is_code |= bool(is_close or np.mean(gaps == 1) >= 0.6 + 2.1 / len(values))
    # Round amounts fit a structure easily, unless they are as many as the provinces, or in order.
    n_round, is_rising = np.count_nonzero(distinct % 1000 == 0), (np.diff(values) > 0).all()
    for pattern, chance in _STRUCTURES.items():
        if all(re.fullmatch(pattern, f"{value:.0f}") for value in distinct):
            evidence = n_round * (0.5 + is_rising) - (len(distinct) - n_round) * np.log(chance)
            is_code |= evidence > SURE
    # Postal codes have one length, and those of a town differ only in their last digits.
    is_local = is_free and is_even and length > 4 and 30 * np.median(gaps) < gaps.mean()
    return ("identifier", is_code) if is_code or is_local else None
