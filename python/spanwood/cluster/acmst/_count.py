"""How many clusters ACMST returns when it is given no way to stop. The paper has no such rule."""

import math

import numpy as np

from spanwood._base import Floats, Integers, chance_of_gap, rounding_steps
from spanwood.cluster.acmst._distinct import DistinctRows
from spanwood.cluster.acmst._history import History
from spanwood.cluster.acmst._parts import Parts
from spanwood.tree import SpanningTree

_LEAST_LOG_CONTACT = -10
_GAP_VOLUME = 2  # in volumes of the ball out to a typical point's m-th neighbour
_CLUMPED = 1.5  # evenly scattered points join large parts at about the radius of that ball
_LEAST_BORDER_POINTS = 32
_CHAIN_ASPECT = 3  # points that spread this many times further along than across form a chain
_SIGNIFICANCE = 0.01  # the most breaks that chance may be expected to leave in a table's chains


def count_clusters(history: History, tree: SpanningTree, points: Floats, least_rows: int) -> int:
    """One more than the number of separations that both the merges and the tree show.

    Either sign alone misleads: the core of a Gaussian has little contact with its own fringe, and
    the tree has long edges wherever the points are sparse.
    """
    merges = history.merges
    both_large = np.minimum(merges["first_rows"], merges["second_rows"]) >= least_rows
    log_contact = merges["log_contact_degree"] + np.log(merges["pairs"])
    apart = int(np.count_nonzero(both_large & (log_contact < _LEAST_LOG_CONTACT)))
    return 1 + (apart and min(apart, _count_gaps(history.distinct, tree, points, least_rows)))


def _count_gaps(distinct: DistinctRows, tree: SpanningTree, points: Floats, least_rows: int) -> int:
    """The long edges between large parts that neither rounding nor chance explains."""
    parts = Parts(tree, least_rows)
    points = np.ldexp(points, -distinct.exponent)  # in the unit of the radii
    tips = points[distinct.point_of_row[parts.tips]]
    offsets, steps = tips[:, 1] - tips[:, 0], rounding_steps(points)
    gaps = np.sign(offsets) * np.maximum(np.abs(offsets) - steps, 0)
    lengths = np.linalg.norm(gaps, axis=1) / (1 + 1e-9)

    own_radii = distinct.radius[distinct.point_of_row]
    own_links = np.ldexp(
        parts.links_to_large_parts() / distinct.coordinates.step, -distinct.exponent
    )
    radii = parts.geometric_means(own_radii).max(axis=1)
    links = parts.geometric_means(np.maximum(own_radii, own_links)).max(axis=1)
    # Among small clumps, such as replicates, the usual distance is that from clump to clump.
    is_long = lengths > np.where(links > _CLUMPED * radii, 2 * links, radii)

    def border(rows: Integers, tip: Floats) -> Floats:
        own = distinct.point_of_row[rows]
        side = points[own[distinct.first_row[own] == rows]]
        return _shortest(side - tip, max(least_rows, _LEAST_BORDER_POINTS))

    count = 0
    for i in np.flatnonzero(is_long).tolist():
        borders = [border(parts.rows(i, side), tips[i, side]) for side in (0, 1)]
        if lengths[i] > radii[i] * _GAP_VOLUME ** (1 / max(map(_dimensions, borders))):
            # A chance break has a chain on both sides, and the sparser one explains it.
            chances = [_chance_of_break(side, gaps[i]) for side in borders]
            count += min(chances) == 0 or len(points) * max(chances) < _SIGNIFICANCE
    return count


def _shortest(offsets: Floats, n: int) -> Floats:
    """The n shortest offsets and any that tie with the last, moved so that their mean is zero."""
    squares, n = np.einsum("ij,ij->i", offsets, offsets), min(n, len(offsets))
    chosen = offsets[squares <= np.partition(squares, n - 1)[n - 1] * (1 + 1e-9)]
    return chosen - chosen.mean(axis=0)


def _dimensions(border: Floats) -> int:
    """The number of directions in which the points spread at least a tenth of their most."""
    spreads = np.linalg.svd(border, compute_uv=False)
    return int(np.count_nonzero(spreads >= spreads[0] / 10))


def _chance_of_break(border: Floats, gap: Floats) -> float:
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
    return chance_of_gap(along, np.ptp(border @ axes[0]), len(border))
