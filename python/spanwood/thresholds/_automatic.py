"""The default choice of a level: the best silhouette among those whose classes stand apart.

The best silhouette alone always finds classes. It takes rounding steps, the chance gaps of one
cloud, or a single wild row for them as readily as real groups.
"""

from collections.abc import Callable

import numpy as np

from spanwood._base import FEW_ROWS, Floats, Integers, rounding_steps
from spanwood.thresholds._classes import Classes, smallest_group
from spanwood.thresholds._evidence import Evidence
from spanwood.thresholds._strata import Strata, count_points, heights
from spanwood.tree import SpanningTree

_WILD = 5  # times the longest edge among the other rows
_SMALL_TABLE = 50  # distinct rows
_RARE, _BEYOND_DOUBT = 0.03, 1e-3  # chances of a gap
_LEAST_JUMP = 1.25  # from tied edges to the next
_MOST_TESTED_GAPS = 8


class AutomaticChoice:
    """A level is a position in `n_clusters`, of which `ranked` lists the positions best first."""

    def __init__(
        self,
        evidence: Evidence,
        strata: Strata,
        n_clusters: Integers,
        ranked: Integers,
        n_jobs: int | None,
    ) -> None:
        tree, n = evidence.tree, evidence.tree.n_vertices
        steps_cut, allowed, self._step = _rounding_steps_cut(evidence, strata)
        if self._step and len(strata.rows) < n:  # rows that were rounded alike are no copies
            strata = Strata.of(evidence, len(strata.sizes), n_jobs, keeps_repeats=True)
        self._evidence, self._strata, self._n_clusters = evidence, strata, n_clusters

        steps_cut = steps_cut[n_clusters[ranked] - 1]
        # Many rows on a few rounding steps are not a small table.
        self._size = n if steps_cut.any() else count_points(tree)
        ranked = np.append(ranked[steps_cut == 0], ranked[(steps_cut > 0) & (steps_cut <= allowed)])
        self._best = int(ranked[0]) if len(ranked) else None

        height = np.concatenate([[0], heights(tree, tree.weights), [np.inf]])
        kept, self._cut = height[n - n_clusters], height[n - n_clusters + 1]
        self._gaps = self._cut - kept
        self._n_groups, grouped_share = _count_groups(strata, n_clusters)
        self._with_groups = ranked[((self._n_groups > 1) & (grouped_share > 0.5))[ranked]]
        only_sheds = (self._n_groups == 1) & (grouped_share >= 0.9) & (n_clusters > 1)
        self._is_wild = only_sheds & (self._cut / _WILD > kept)

    def level(self) -> int:
        for search in (
            self._best_of_few_rows,
            self._best_that_stands_apart,
            self._below_a_real_gap,
            self._with_wild_rows_apart,
            self._with_outliers_apart,
        ):
            if (level := search()) is not None:
                return level
        return int(self._n_clusters.argmin())

    def _best_of_few_rows(self) -> int | None:
        best = self._best
        return None if best is None or self._size > FEW_ROWS or self._is_wild[best] else best

    def _best_that_stands_apart(self) -> int | None:
        # Two rows have no spread to speak of, so levels of pairs are left to the test of their gap.
        levels = self._with_groups
        levels = levels[2 * self._n_clusters[levels] <= len(self._strata.rows)]
        # Levels of about as many groups are alike, so only the best of them is tested.
        kinds = (4 * np.log(self._n_groups[levels])).astype(np.intp)
        tested = levels[np.sort(np.unique(kinds, return_index=True)[1])]
        if (level := self._first(tested, Classes.stand_apart)) is None:
            return None
        # Of three groups in a row, two may score better together for being a little closer.
        n_strays, gaps = self._n_clusters - self._n_groups, self._gaps
        finer = levels[((n_strays == n_strays[level]) & (gaps > gaps[level]))[levels]]
        finer = finer[finer < level]
        steadier = self._first(finer[np.argsort(-gaps[finer])[:1]], Classes.stand_apart)
        return level if steadier is None else steadier

    def _below_a_real_gap(self) -> int | None:
        levels = np.sort(self._with_groups[self._gaps[self._with_groups] > 0.99 * self._step])
        chances = _chances_of_gaps(self._evidence.tree, self._n_clusters[levels])
        # The finest of the gaps beyond doubt goes first, and then the surest of the others.
        order = np.argsort(chances.clip(_BEYOND_DOUBT), kind="stable")
        rare = _RARE / 3 if self._evidence.is_line else _RARE  # more columns overstate the chances
        levels = levels[order[chances[order] < rare]]
        return self._first(levels[:_MOST_TESTED_GAPS], Classes.are_more_than_a_tail)

    def _with_wild_rows_apart(self) -> int | None:
        levels = np.flatnonzero(self._is_wild)
        return self._first(levels[:_MOST_TESTED_GAPS], Classes.have_wild_strays)

    def _with_outliers_apart(self) -> int | None:
        """A small table is read row by row, and its readers expect an outlier to stand alone."""
        best = self._best
        # Among single numbers, though, one that lies far out is only a tail.
        if best is None or self._size > _SMALL_TABLE or self._evidence.is_line:
            return None
        is_outlying = self._n_groups[best] == 1 and self._classes(best).have_outlying_strays()
        return best if is_outlying else None

    def _first(self, levels: Integers, passes: Callable[[Classes], bool]) -> int | None:
        return next((level for level in levels.tolist() if passes(self._classes(level))), None)

    def _classes(self, level: int) -> Classes:
        count = int(self._n_clusters[level])
        return Classes(self._evidence, self._strata, count, self._cut[level], self._step)


def choose_by_edges(tree: SpanningTree, n_clusters: Integers, gaps: Floats) -> int:
    """Where only a graph's tree is known: the widest gap that is no chance, or else one class."""
    real = np.flatnonzero(_chances_of_gaps(tree, n_clusters[:-1]) < _BEYOND_DOUBT)
    return int(real[gaps[real].argmax()]) if len(real) else len(n_clusters) - 1


def _chances_of_gaps(tree: SpanningTree, n_clusters: Integers) -> Floats:
    """At each level, how likely the shortest cut edge is to be so much longer than the kept ones.

    The lengths of the longest kept edges are taken to have an exponential tail. That is exact for
    even points on a line, and cautious in more columns, where wide gaps are rarer.
    """
    n_points, chances = count_points(tree), np.ones(len(n_clusters))
    if (is_judged := n_clusters <= n_points - 4).any():
        lengths = heights(tree, tree.weights)[tree.n_vertices - n_points :]
        lengths = lengths / lengths[-1]
        sums, n_kept = np.append(0, np.cumsum(lengths)), n_points - n_clusters[is_judged]
        tail = np.sqrt(n_kept).astype(np.intp)
        start = n_kept - tail - 1
        excess = (sums[n_kept] - sums[start] - (tail + 1) * lengths[start]).clip(0)
        share = excess / (excess + lengths[n_kept] - lengths[start])
        # After the tied edges of counts or codes, the next length would always look like a jump.
        longest, shortest_cut = lengths[n_kept - 1], lengths[n_kept]
        is_tied = (longest < lengths[n_kept - 2] * 1.001) & (shortest_cut < _LEAST_JUMP * longest)
        chances[is_judged] = np.where(is_tied, 1, (tail + 1) * share**tail)
    return chances


def _count_groups(strata: Strata, n_clusters: Integers) -> tuple[Integers, Floats]:
    """At each level, the number of classes that are not strays, and their share of the rows."""
    sizes, parent, joined = strata.sizes.tolist(), list(range(len(strata.sizes))), []
    for ends in strata.edges.tolist():
        for i in 0, 1:
            while parent[ends[i]] != ends[i]:
                parent[ends[i]] = parent[parent[ends[i]]]
                ends[i] = parent[ends[i]]
        a, b = ends
        joined.append((sizes[a] + sizes[b], sizes[a], sizes[b]))
        parent[b], sizes[a] = a, sizes[a] + sizes[b]
    parts, signs = np.reshape(joined, (-1, 3)), np.array([1, -1, -1])
    counts, rows = np.zeros((2, len(n_clusters)), np.intp)
    for least in 2, 3:
        levels = smallest_group(len(strata.rows), n_clusters) == least
        merges, first = len(sizes) - n_clusters[levels], strata.sizes[strata.sizes >= least]
        counts[levels] = np.cumsum(np.append(len(first), (parts >= least) @ signs))[merges]
        rows[levels] = np.cumsum(np.append(first.sum(), parts * (parts >= least) @ signs))[merges]
    return counts, rows / len(strata.rows)


def _rounding_steps_cut(evidence: Evidence, strata: Strata) -> tuple[Integers, int, float]:
    """How many edges of one rounding step are cut for 1, 2, ... classes, how many may be, and
    the length of such an edge.

    A few are allowed, since the thin tails of two real groups may lie a single step apart.
    """
    tree, finest, data = evidence.tree, len(strata.sizes), evidence.data()
    unrounded = np.zeros(finest, np.intp), 0, 0.0
    if data is None or tree.n_vertices <= FEW_ROWS:
        return unrounded
    ends = tree.edges[tree.n_vertices - finest :][::-1]
    differences = np.abs(data[ends[:, 0]] / 2 - data[ends[:, 1]] / 2)
    widest, largest = differences.argmax(1), differences.max(1)
    squares = np.square(differences / np.where(largest > 0, largest, 1)[:, None]).sum(1)
    # Only the columns that make up most of some edge matter.
    columns, steps = np.unique(widest[squares < 1.99]), np.zeros(data.shape[1])
    sample = data[np.ix_(strata.draw(np.arange(finest), 1000), columns)]
    steps[columns] = rounding_steps(sample) / 2
    is_step = (largest > 0) & (largest / 1.01 < steps[widest]) & (squares < 1.99)
    if not is_step.any():
        return unrounded
    n_values = min(len(np.unique(values)) for values in sample.T[steps[columns] > 0])
    lengths = heights(tree, tree.weights)[::-1][: len(ends)][is_step]
    lengths *= steps[widest][is_step] / largest[is_step]  # some span only part of a step
    return np.append(0, np.cumsum(is_step)), max(2, (n_values - 1) // 4), float(lengths.min())
