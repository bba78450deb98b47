"""The default choice of a level: the best silhouette among those whose classes stand apart.

The best silhouette alone always finds classes. It takes rounding steps, the chance gaps of one
cloud, or a single wild row for them as readily as real groups.
"""

import numpy as np

from spanwood._base import FEW_ROWS, Floats, Integers, rounding_steps
from spanwood.thresholds._classes import Classes, smallest_group
from spanwood.thresholds._evidence import Evidence
from spanwood.thresholds._strata import Strata, count_points, heights
from spanwood.tree import SpanningTree

_WILD = 5  # times the longest edge among the other rows
_SMALL_TABLE = 50  # distinct rows
_RARE, _BEYOND_DOUBT = 0.03, 1e-3  # chances of a gap
_LEAST_JUMP = 1.25
_MOST_TESTED_GAPS = 8


def choose_automatically(
    evidence: Evidence, strata: Strata, n_clusters: Integers, ranked: Integers, n_jobs: int | None
) -> int:
    """The position of a level in `n_clusters`, of which `ranked` lists the positions best first."""
    tree = evidence.tree
    steps_cut, allowed, step = _rounding_steps_cut(evidence, strata)
    if step and len(strata.rows) < tree.n_vertices:  # rows that were rounded alike are no copies
        strata = Strata.of(evidence, len(strata.sizes), n_jobs, keeps_repeats=True)
    steps_cut = steps_cut[n_clusters[ranked] - 1]
    # Many rows on a few rounding steps are not a small table.
    size = tree.n_vertices if steps_cut.any() else count_points(tree)
    ranked = np.append(ranked[steps_cut == 0], ranked[(steps_cut > 0) & (steps_cut <= allowed)])
    height = np.concatenate([[0], heights(tree, tree.weights), [np.inf]])
    kept, cut = height[tree.n_vertices - n_clusters], height[tree.n_vertices - n_clusters + 1]
    n_groups, grouped_share = _count_groups(strata, n_clusters)
    is_wild = (n_groups == 1) & (grouped_share >= 0.9) & (cut / _WILD > kept) & (n_clusters > 1)

    def classes(level: int) -> Classes:
        return Classes(evidence, strata, int(n_clusters[level]), cut[level], step)

    if len(ranked) and size <= FEW_ROWS and not is_wild[ranked[0]]:
        return int(ranked[0])
    best = ranked[:1].tolist()
    ranked = ranked[(n_groups[ranked] > 1) & (grouped_share[ranked] > 0.5)]
    tried, n_strays = set(), n_clusters - n_groups
    # Two rows have no spread to speak of, so levels of pairs are left to the test of their gap.
    testable, gaps = ranked[2 * n_clusters[ranked] <= len(strata.rows)], cut - kept
    for level in testable.tolist():
        # Levels of about as many groups are alike, so only the best of them is tested.
        if (kind := int(4 * np.log(n_groups[level]))) in tried:
            continue
        tried.add(kind)
        if classes(level).stand_apart():
            # Of three groups in a row, two may score better together for being a little closer.
            finer = testable[(testable < level) & (n_strays[testable] == n_strays[level])]
            steadiest = int(finer[gaps[finer].argmax()]) if len(finer) else level
            is_better = gaps[steadiest] > gaps[level] and classes(steadiest).stand_apart()
            return steadiest if is_better else int(level)
    wide = np.sort(ranked[gaps[ranked] > 0.99 * step])
    chances = _chances_of_gaps(tree, n_clusters[wide])
    # The finest of the gaps that are beyond doubt goes first, and then the surest of the others.
    order = np.argsort(chances.clip(_BEYOND_DOUBT), kind="stable")
    rare = _RARE / 3 if evidence.is_line else _RARE  # in more columns the chances are overstated
    for level in wide[order[chances[order] < rare]][:_MOST_TESTED_GAPS].tolist():
        if classes(level).are_more_than_a_tail():
            return int(level)
    for level in np.flatnonzero(is_wild)[:_MOST_TESTED_GAPS].tolist():
        if classes(level).have_wild_strays():
            return int(level)
    # A small table is read row by row, and its readers expect an outlier to stand alone.
    # Among single numbers, though, one that lies far out is only a tail.
    for level in best if size <= _SMALL_TABLE and not evidence.is_line else []:
        if n_groups[level] == 1 and classes(level).have_outlying_strays():
            return int(level)
    return int(n_clusters.argmin())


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
