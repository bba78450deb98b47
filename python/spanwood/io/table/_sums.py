"""Evidence that a row of numbers is the sum of others. Transposed, it serves for columns.

Evidence is minus the logarithm of the chance that numbers of this size and precision would agree
so closely by accident, in any of the ways of summing that were tried.
"""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from spanwood._base import Floats

#: Evidence that settles the matter, and evidence that is too strong to pass over in silence.
SURE, DOUBTFUL = math.log(3000), math.log(200)
#: In a longer table, the costlier searches look at this many rows.
SAMPLE = 1000
#: A matrix product without BLAS, which ends the process if it is short of memory.
_product = partial(np.einsum, "ij,jk", dtype=float)


class Total(NamedTuple):
    """Rows (usually one) that may be a total, and the share of columns in which they add up."""

    evidence: float
    share: float
    rows: list[int]
    #: The rows that it sums, unless they are all the others.
    parts: Any = ()


def last_digits(values: Floats) -> Floats:
    """The place value of each number's last digit, at most 1: 0.01 for 3.25."""
    scaled = (size := np.abs(values))[..., None] * 10.0 ** np.arange(7)
    is_whole = np.abs(scaled - np.rint(scaled)) <= 1e-12 * scaled
    places = np.where(is_whole.any(axis=-1), 10.0 ** -is_whole.argmax(axis=-1), 1e-7 * size)
    return np.maximum(places, 1e-12 * size)


class Sums:
    """The searches for totals among the rows of one array, in which a gap counts as 0."""

    def __init__(self, X: Floats) -> None:
        if not np.isfinite(whole := np.einsum("ij->j", X)).all():
            whole = (X := np.where(np.isfinite(X), X, 0)).sum(axis=0)
        self.X, self._whole = X, whole

    @cached_property
    def _columns(self) -> tuple[Floats, Floats, Floats]:
        """Each column's step between numbers, least chance of agreeing, and weight as a witness."""
        top = np.abs(some := self.X[:200]).max(axis=0)
        # Round numbers agree easily: 300 = 200 + 100 says no more than 3 = 2 + 1.
        digit = np.maximum(last_digits(some).min(axis=0), 1e-15 * top)
        step = digit * np.gcd.reduce(np.rint(some / digit).astype(np.int64))
        # So do those of a column with few distinct values.
        n_distinct = np.count_nonzero(np.diff(np.sort(some, axis=0), axis=0), axis=0) + 1
        floor = (1 / n_distinct - 1 / len(some)) * (len(some) > 20)
        # Columns in proportion to each other are one witness.
        shapes = [column.tobytes() for column in np.round(some / top, 6).T]
        return step, floor, 1 / np.array(list(map(shapes.count, shapes)))

    def _weigh(self, totals: Floats, sums: Floats, n_terms: Any) -> tuple[Floats, Floats]:
        """For each candidate, the evidence and the share of columns that agree but for rounding."""
        gap, size, slack = np.abs(totals - sums), np.abs(totals), np.sqrt(n_terms + 1.0)
        digit, is_close = np.zeros_like(gap), gap <= np.maximum(1e-7 * size, 1) * slack
        digit[is_close] = last_digits(size[is_close])
        if not (agrees := (gap <= digit * slack) & (size > 0)).any():
            return np.zeros(len(gap)), np.zeros(len(gap))
        step, floor, weight = self._columns
        chance = np.clip((4 * gap + np.maximum(digit, step)) / size, floor, 1)
        is_telling = agrees & (n_terms > 1) & (chance < 1)  # a copy of one row is no sum
        n_fit = (is_telling | (agrees & (gap == 0))).sum(axis=1)
        n_used = np.maximum((size > 0).sum(axis=1), 1)
        evidence = -(np.log(chance) * weight).sum(axis=1, where=is_telling)
        # Less the logarithm of the number of ways to choose the columns that agree.
        logs = np.log(np.arange(gap.shape[1] + 1).clip(1)).cumsum()
        return evidence - logs[n_used] + logs[n_fit] + logs[n_used - n_fit], agrees.sum(1) / n_used

    def grand_total(self) -> Total:
        """The likeliest row, wherever it is, to be the sum of all the others."""
        X, whole, n_rows, some = self.X, self._whole, len(self.X), self.X[:SAMPLE]
        n_terms, is_positive = (some != 0).mean(axis=0) * n_rows - 1, (some >= 0).all(axis=0)
        largest, log_rows = [X[:, j].argmax() for j in np.flatnonzero(is_positive)], np.log(n_rows)
        totals = X[rows := np.union1d(np.arange(len(some)), [n_rows - 1, *largest])]
        evidence, share = self._weigh(totals, whole - totals, n_terms)
        errors, least_near = np.abs(whole / totals - 2), max(2, len(whole) / 2)
        if not share.any() and (errors < 0.02).sum(axis=1).max() < least_near:
            return Total(0, 0, [0])
        step, _, weight = self._columns
        # Published totals are often a little off. Columns err together, so this says far less.
        is_near = ((errors := errors + step / np.abs(totals)) < 0.02) & is_positive & (n_terms > 3)
        n_near, worst = (is_near * weight).sum(1), errors.max(1, where=is_near, initial=0)
        roughly = np.minimum(n_near - 1, 3) - np.log(4 * worst)
        np.maximum(evidence, roughly, out=evidence, where=n_near >= least_near)
        # A sum of positive numbers stands out from them, so few rows could be taken for it.
        evidence += np.where(np.isin(rows, largest), evidence.clip(0, log_rows), -log_rows)
        # Totals stand first or last, where an exact sum tells even in small numbers.
        is_exact = (2 * totals == whole).all(axis=1) & np.isin(rows, [0, n_rows - 1])
        evidence += is_exact * (weight * is_positive * (n_terms > 1)).sum()
        # Each term of a doubling series is nearly the sum of the earlier ones.
        has_half = np.isclose(2 * some, totals[best := evidence.argmax()], 0.02).all(axis=1).any()
        is_series = has_half and (whole != 2 * totals[best]).all()
        return Total(0 if is_series else evidence[best], share[best], [rows[best]])

    def overlapping_totals(self) -> Total:
        """Several rows that count the others twice: regions in a block, or a total and a part."""
        X, rows, top = self.X, list(range(len(self.X))), np.bincount(self.X.argmax(axis=0)).argmax()
        blocks = [end[:n] for end in (rows, rows[::-1]) for n in range(2, 13) if 3 * n <= len(X)]
        totals = np.array([X[top]] * len(X) + [X[block].sum(axis=0) for block in blocks])
        (sums := self._whole - totals)[: len(X)] -= X
        evidence, share = self._weigh(totals, sums, (X != 0).sum(axis=0) - 2)
        best = (evidence := (evidence - 2 * np.log(len(X))) * (share >= 0.5)).argmax()
        return Total(evidence[best], share[best], [*([top, row] for row in rows), *blocks][best])

    def subtotals(self) -> Iterator[Total]:
        """Rows that may be the sum of the rows just after them, or just before."""
        rows, n_rows = np.arange(len(self.X)), len(self.X)
        for order, X in (rows, self.X), (rows[::-1], self.X[::-1]):
            running, n_terms = X.cumsum(axis=0), (X != 0).cumsum(axis=0)
            # A run of two needs no search, so it is found among numbers of either sign.
            runs = [rows[:-2] * n_rows + rows[2:]]
            for j in np.flatnonzero((X >= 0).all(axis=0))[:12]:
                target = running[:, j] + X[:, j]
                ends = np.searchsorted((running[1:, j] + running[:-1, j]) / 2, target)
                is_near = np.abs(running[ends, j] - target) < 0.01 * X[:, j]
                runs.append((rows * n_rows + ends)[is_near & (ends > rows + 2)])
            first, last = np.divmod(np.unique(np.concatenate(runs)), n_rows)
            sums = running[last] - running[first]
            evidence, share = self._weigh(X[first], sums, n_terms[last] - n_terms[first])
            evidence -= np.log(n_rows * (last - first))
            # Where one sum follows another, as in a series, neither is a total.
            totals = set(first[evidence > 0])
            for i in np.flatnonzero(evidence > 0):
                if not {first[i] - 1, first[i] + 1} & totals:
                    total, *parts = order[first[i] : last[i] + 1]
                    yield Total(evidence[i], share[i], [total], parts)

    def scattered_totals(self) -> Iterator[Total]:
        """Rows that may be the sum of some of the rows before them, or of some after them."""
        X, n_rows, sizes = self.X, len(self.X), np.linalg.norm(self.X, axis=1)
        if n_rows <= 12:  # try every subset on the first columns
            subsets = np.arange(2**n_rows)[:, None] >> np.arange(n_rows) & 1
            misses = np.abs(_product(subsets, X[:, :2]).T[..., None] - (start := X.T[:2, None]))
            chosen, rows = np.argwhere((misses <= abs(start) / 100).all(0) & (subsets == 0))[:500].T
            parts = subsets[chosen]
        elif n_rows < min(X.shape[1], 100) and 0 < sizes.min() <= sizes.max() < np.inf:
            # The inverse of the Gram matrix holds the regression of each row on the others.
            gram = _product(X / sizes[:, None], X.T / sizes)
            inverse = np.linalg.inv(gram + 1e-12 * np.eye(n_rows))
            parts = np.rint(-inverse / np.diag(inverse)[:, None] * sizes[:, None] / sizes) == 1
            rows = np.arange(n_rows)
        else:
            return
        evidence, share = self._weigh(X[rows], _product(parts, X), _product(parts, X != 0))
        for i, row in enumerate(rows):
            if parts[i, :row].any() != parts[i, row:].any():
                yield Total(evidence[i] - n_rows * np.log(2), share[i], [row], *parts[i].nonzero())
