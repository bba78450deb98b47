"""A table's history of merges, as it is given or with its rounding smoothed away."""

import math
from typing import NamedTuple

import numpy as np

from spanwood import _core
from spanwood._base import Context, Floats, rounding_steps, spread_over_steps
from spanwood.cluster.acmst._coordinates import fit_coordinates
from spanwood.cluster.acmst._distinct import DistinctRows
from spanwood.cluster.acmst._history import History
from spanwood.tree import SpanningTree

_SURVEYED_POINTS = 500


class Merged(NamedTuple):
    """Distinct points in their coordinates, the rows' tree in the table's unit, and the merges."""

    distinct: DistinctRows
    points: Floats
    tree: SpanningTree
    history: History
    n_neighbors: int

    def steps(self) -> Floats:
        """Those to which the columns are rounded, in the points' coordinates."""
        n = len(self.points)
        chosen = np.random.default_rng(0).choice(n, min(n, _SURVEYED_POINTS), replace=False)
        return rounding_steps(self.points[chosen])


def merge(table: Floats, n_neighbors: int, run: Context, names: object = None) -> Merged:
    coordinates, points = fit_coordinates(table, run)
    described, tree, merges, edges = _core.acmst(points, n_neighbors, run)
    distinct = DistinctRows(coordinates, *described)
    return Merged(
        distinct,
        points[distinct.first_row],
        SpanningTree(*tree[:3], tree[3] * coordinates.step, names=names),
        History(distinct, merges, edges),
        n_neighbors,
    )


def is_coarse(merged: Merged) -> bool:
    """Whether rounding has put the rows in stripes, or piled them up on a grid."""
    steps = merged.steps()
    is_piled = steps.all() and merged.tree.n_vertices >= 2 * len(merged.points)
    return bool(is_piled or _stripe_widths(merged, steps).any())


def merge_smoothly(merged: Merged, run: Context) -> Merged:
    """Merge again, with each point counted once and spread evenly over its stripe.

    In a stripe or a pile the density seems so high that the next one has no contact with it, and
    the sparse fringes of different groups would merge first.
    """
    distinct, widths = merged.distinct, _stripe_widths(merged, merged.steps())
    spread = spread_over_steps(merged.points, widths)
    (_, point, exponent, _, _), _, merges, edges = _core.acmst(spread, merged.n_neighbors, run)
    if len(point) < distinct.size:  # the last digits of two points were lost
        return merged
    # Back to the numbers, the unit and the rows of the points as they were given.
    for records, ends in (merges, ("first", "second")), (edges, ("u", "v")):
        for end in ends:
            records[end] = point[records[end]]
    merges["log_edge_density"] -= distinct.dimensions * (exponent - distinct.exponent) * math.log(2)
    rows, sizes = distinct.counts().tolist(), []
    for first, second in merges[["first", "second"]].tolist():
        sizes.append((rows[first], rows[second]))
        rows[first] += rows[second]
    merges["first_rows"], merges["second_rows"] = np.transpose(sizes)
    return merged._replace(history=History(distinct, merges, edges))


def _stripe_widths(merged: Merged, steps: Floats) -> Floats:
    """The steps so coarse that a point's neighbours have its own value; 0 for the others."""
    distinct = merged.distinct
    return steps * (np.ldexp(steps, -distinct.exponent) > 1.01 * np.median(distinct.radius))
