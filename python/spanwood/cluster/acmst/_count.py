"""How many clusters ACMST returns when it is given no way to stop. The paper has no such rule."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from spanwood import _core
from spanwood._base import Context, Floats, Integers, chance_of_gap
from spanwood.cluster.acmst._merging import Merged, is_coarse, merge, merge_smoothly
from spanwood.cluster.acmst._parts import Parts

_LEAST_LOG_CONTACT = -10
_GAP_VOLUME = 2  # in volumes of the ball out to a typical point's m-th neighbour
_LEAST_BORDER_POINTS = 32
_CHAIN_ASPECT = 3  # points that spread this many times further along than across form a chain
_SIGNIFICANCE = 0.01  # the most breaks that chance may be expected to leave in a table's chains
_CLUMPS = 3  # the edges lengthen this many times from within clumps to between them


def usual_least_rows(n_rows: int) -> int:
    return 1 + math.isqrt(n_rows - 1)


def count_clusters(merged: Merged, least_rows: int, run: Context) -> int:
    """One more than the number of separations that both the merges and the tree show.

    Either sign alone misleads: the core of a Gaussian has little contact with its own fringe, and
    the tree has long edges wherever the points are sparse.
    """
    merges = merged.history.merges
    both_large = np.minimum(merges["first_rows"], merges["second_rows"]) >= least_rows
    log_contact = merges["log_contact_degree"] + np.log(merges["pairs"])
    if not (apart := int(np.count_nonzero(both_large & (log_contact < _LEAST_LOG_CONTACT)))):
        return 1
    if (sites := _small_clumps(merged, least_rows)) is None:
        return 1 + len(list(islice(_real_gaps(merged, least_rows), apart)))
    # Every space between clumps looks wide, so the groups are sought among one point of each.
    share = len(sites) / merged.tree.n_vertices
    least_sites = max(math.ceil(least_rows * math.sqrt(share)), 2)
    count = count_clusters(merge(sites, merged.n_neighbors, run), least_sites, run)
    are_groups = len(merged.points) >= merged.n_neighbors * len(sites)  # dense in themselves
    return len(sites) if count == 1 and are_groups else count


def keep_gaps_open(merged: Merged, run: Context) -> Merged:
    """The merges as they are, unless coarse rounding made them cross a real gap too early."""
    if not is_coarse(merged):
        return merged
    tree, history = merged.tree, merged.history
    least_rows = usual_least_rows(tree.n_vertices)
    if not (gaps := list(_real_gaps(merged, least_rows))):
        return merged
    edges = np.delete(tree.edges, gaps, 0).astype(np.uint32)
    part = _core.component_labels(tree.n_vertices, edges, run)[merged.distinct.first_row]
    name = history.class_of_point(history.choose(len(gaps) + 1, None, least_rows).step)
    return merged if (part[name] == part).all() else merge_smoothly(merged, run)


def _small_clumps(merged: Merged, least_rows: int) -> Floats | None:
    """A point of each, if the points lie in tight clumps of fewer than `least_rows`."""
    tree, n = merged.tree, len(merged.points)
    counts = np.arange(tree.n_vertices // least_rows + 1, 2 * n // 3 + 1)
    if len(counts) == 0 or merged.steps().any():
        return None
    # Some sites are as close as replicates by chance, so the lengths rise over several edges.
    lengths, slack = tree.weights[::-1], counts // 10
    inner = lengths[np.minimum(counts - 1 + slack, n - 2)]
    rises = lengths[counts - 2 - slack] / inner
    if (tightness := float(rises.max())) < _CLUMPS:
        return None
    threshold = math.sqrt(tightness) * inner[rises.argmax()]
    clump = tree.cut(threshold=threshold)[merged.distinct.first_row]
    sizes = np.bincount(clump, merged.distinct.counts())
    if 2 * sizes[sizes >= least_rows].sum() > tree.n_vertices:
        return None
    return merged.points[np.unique(clump, return_index=True)[1]]


def _real_gaps(merged: Merged, least_rows: int) -> Iterator[int]:
    """The tree's long edges between large parts that neither rounding nor chance explains."""
    distinct, parts = merged.distinct, Parts(merged.tree, least_rows)
    points = np.ldexp(merged.points, -distinct.exponent)  # in the unit of the radii
    tips = points[distinct.point_of_row[parts.tips]]
    offsets, steps = tips[:, 1] - tips[:, 0], np.ldexp(merged.steps(), -distinct.exponent)
    gaps = np.sign(offsets) * np.maximum(np.abs(offsets) - steps, 0)
    lengths = np.linalg.norm(gaps, axis=1) / (1 + 1e-9)
    # Rows that were rounded alike are no copies, so each counts as a point.
    are_rounded, own_radii = steps.all(), distinct.radius
    if are_rounded:
        own_radii = own_radii / distinct.counts() ** (1 / distinct.dimensions)
    radii = parts.geometric_means(own_radii[distinct.point_of_row]).max(axis=1)

    def border(rows: Integers, tip: Floats) -> Floats:
        own = distinct.point_of_row[rows]
        side = points[own if are_rounded else own[distinct.first_row[own] == rows]]
        return _shortest(side - tip, max(least_rows, _LEAST_BORDER_POINTS))

    for i in np.flatnonzero(lengths > radii)[::-1].tolist():  # the longest first
        borders = [border(parts.rows(i, side), tips[i, side]) for side in (0, 1)]
        if lengths[i] > radii[i] * _GAP_VOLUME ** (1 / max(map(_dimensions, borders))):
            # A chance break has a chain on both sides, and the sparser one explains it.
            chances = [_chance_of_break(side, gaps[i], steps) for side in borders]
            if min(chances) == 0 or len(points) * max(chances) < _SIGNIFICANCE:
                yield int(parts.edges[i])


def _shortest(offsets: Floats, n: int) -> Floats:
    """The n shortest offsets and any that tie with the last, moved so that their mean is zero."""
    squares, n = np.einsum("ij,ij->i", offsets, offsets), min(n, len(offsets))
    chosen = offsets[squares <= np.partition(squares, n - 1)[n - 1] * (1 + 1e-9)]
    return chosen - chosen.mean(axis=0)


def _dimensions(border: Floats) -> int:
    """The number of directions in which the points spread at least a tenth of their most."""
    spreads = np.linalg.svd(border, compute_uv=False)
    return int(np.count_nonzero(spreads >= spreads[0] / 10))


def _chance_of_break(border: Floats, gap: Floats, steps: Floats) -> float:
    """How likely a chain of points is to break here by chance, given its points beside the gap.

    A cloud, unlike a chain, has paths around a chance hole: it gets 0.
    """
    _, spreads, axes = np.linalg.svd(border, full_matrices=False)
    width = np.linalg.norm(spreads[1:])
    along = abs(gap @ axes[0])
    across = np.linalg.norm(gap - (gap @ axes[0]) * axes[0])
    leads_sideways = across > max(along, 4 * width / math.sqrt(len(border)))
    if spreads[0] <= _CHAIN_ASPECT * width or leads_sideways:
        return 0.0
    return chance_of_gap(along, np.ptp(border @ axes[0]) + np.abs(axes[0]) @ steps, len(border))
