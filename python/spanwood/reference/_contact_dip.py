"""The plain contact cut's three measures, along which the rows may thin out between two pieces."""

import math

import numpy as np

from spanwood._base import Floats, Integers
from spanwood.reference._contact_merging import Pieces
from spanwood.reference._contact_points import FITTED, Points, median
from spanwood.reference._contact_profile import Dip, clumps_of, deepest

DENSITY_STEP = 0.4


def dip_along_line(points: Points, first: Integers, second: Integers) -> Dip:
    """Along the line that best parts two sets of points."""
    both = np.r_[first, second]
    side = np.repeat([0, 1], [len(first), len(second)])
    weights = np.r_[_weights(points, first), _weights(points, second)]
    places = np.zeros(points.n)
    places[both], step = _discriminate(points.X[both], side, weights, points.steps)
    return _between_medians(points, first, second, places, step, clumps_of(points))


def dip_along_paths(points: Points, grains: Pieces, first: Integers, second: Integers) -> Dip:
    """Along the shortest paths from their border, which pass from grain to touching grain."""
    X, grain, side = points.X, grains.labels, np.zeros(points.n)
    side[first], side[second] = -1, 1
    ends = points.link_ends[grains.shortest]
    links = [(u, v, math.dist(X[u], X[v])) for u, v in np.r_[ends, ends[:, ::-1]]]
    arrivals = [(length / 2, v) for u, v, length in links if side[u] * side[v] < 0]
    lengths = np.full(points.n, math.inf)
    while arrivals:
        so_far, entry = min(arrivals)
        inside = grain == grain[entry]
        lengths[inside] = so_far + np.linalg.norm(X[inside] - X[entry], axis=1)
        arrivals += [
            (so_far + max(length, math.dist(X[entry], X[v])), v)
            for u, v, length in links
            if inside[u] and side[u] == side[v]
        ]
        arrivals = [(length, v) for length, v in arrivals if lengths[v] == math.inf]
    places = np.where(side < 0, -lengths, lengths)
    return _between_medians(points, first, second, places, 0, clumps_of(points))


def dip_along_density(points: Points, first: Integers, second: Integers) -> Dip:
    """From the usual density of one set to that of the other."""
    around = points.log_density[points.neighbors[:, : points.rank]]
    places = np.c_[points.log_density, around].mean(axis=1)
    thinner, denser = sorted((first, second), key=lambda s: median(places[s], points.mass[s]))
    clumps = np.maximum(points.rows, clumps_of(points))
    return _between_medians(points, thinner, denser, places, DENSITY_STEP, clumps)


def _between_medians(
    points: Points, first: Integers, second: Integers, places: Floats, step: float, clumps: Floats
) -> Dip:
    low, high = (median(places[side], points.mass[side]) for side in (first, second))
    if not 0 < (span := high - low) < math.inf:
        return Dip()
    both = np.r_[first, second]
    scaled = (places[both] - low) / span
    return deepest(scaled, step / span, points.rows[both], clumps[both], FITTED.dip_floor)


def _weights(points: Points, side: Integers) -> Floats:
    """An outlier has little weight, or one wild cell would turn the line."""
    outlying = FITTED.isolation * median(points.spacing[side])
    return points.mass[side] * np.minimum(1, outlying / points.spacing[side]) ** 2


def _discriminate(
    X: Floats, side: Integers, weights: Floats, steps: Floats
) -> tuple[Floats, float]:
    """The points' places on Fisher's discriminant, and the length there of a step of rounding.

    The two means lie at -1/2 and 1/2. Each point is placed on the line that is fitted without it,
    or many columns would fake a dip.
    """
    n, d = X.shape
    in_side = np.array([side == 0, side == 1])

    def moments(weights: Floats) -> tuple[Floats, Floats]:
        shares = in_side * weights
        means = shares @ X / shares.sum(axis=1, keepdims=True)
        offsets = X - means[side]
        return means, (offsets.T * weights) @ offsets

    # Few points cannot tell a covariance, so it is drawn towards a round one.
    means, squares = moments(weights)
    shrinkage, total = min(1, 2 * d / (d + n)), weights.sum()
    variance, apart = np.trace(squares) / total / d, means[1] - means[0]
    if not apart.any():
        return np.zeros(n), 0
    target = np.diag(shrinkage * variance + steps**2 / 12 + 1e-12 * (apart @ apart + variance))

    def slopes(means: Floats, squares: Floats) -> Floats:
        apart = means[1] - means[0]
        direction = np.linalg.solve((1 - shrinkage) * squares / total + target, apart)
        return direction / (direction @ apart) if apart.any() else direction

    places = np.where(side, 0.5, -0.5)  # a point that is alone on its side stays at its mean
    for i in np.flatnonzero(np.bincount(side)[side] > 1):
        others = moments(weights * (np.arange(n) != i))
        places[i] = slopes(*others) @ (X[i] - (others[0][0] + others[0][1]) / 2)
    return places, float(np.linalg.norm(slopes(means, squares) * steps))
