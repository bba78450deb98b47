"""The plain contact cut's second proposal: Ward's compact clusters, which need no valley."""

import math

import numpy as np

from spanwood._base import Floats, Integers
from spanwood.reference._contact_merging import Pieces, merge
from spanwood.reference._contact_points import FITTED, Points

TINY = 1e-300  # the weight of a piece of strays alone, which thus joins a neighbour at no cost


class Table:
    """The points' columns, centred and standardised. Strays from the clusters weigh nothing."""

    def __init__(self, points: Points, clusters: Pieces) -> None:
        usual = np.exp(clusters.log_spacing[clusters.labels])
        mass = points.mass * (points.spacing <= FITTED.stray_spacing * usual)
        self.mass = float(mass.sum())
        self.weights: Floats = mass / self.mass
        kept = points.X[mass > 0]
        self.centred: Floats = points.X - self.weights @ points.X
        deviations = np.sqrt(self.weights @ self.centred**2)
        self.deviations: Floats = np.where(np.ptp(kept, axis=0) > 0, deviations, 1)
        self.standardised: Floats = self.centred / self.deviations
        self.rounding: Floats = np.diag((points.steps / self.deviations) ** 2 / 12 + 1e-12)

    def sphered(self) -> Floats:
        """In columns that are uncorrelated as well."""
        Z = self.standardised
        covariance = (Z.T * self.weights) @ Z + self.rounding + 1e-3 * np.eye(Z.shape[1])
        return np.linalg.solve(np.linalg.cholesky(covariance), Z.T).T


def centres(X: Floats, weights: Floats, labels: Integers, k: int) -> tuple[Floats, Floats]:
    """The weighted mean of each of k pieces, and its weight."""
    shares = (np.arange(k)[:, None] == labels) * weights
    totals = shares.sum(axis=1) + TINY
    return shares @ X / totals[:, None], totals


class Ward:
    """Ward's merging of touching grains. Its dictionaries go by the number of pieces."""

    def __init__(self, points: Points, grains: Integers, X: Floats, weights: Floats) -> None:
        costs: list[float] = []

        def cheapest(pieces: Pieces) -> int:
            means, totals = centres(X, weights, pieces.labels, pieces.size)
            a, b = pieces.sides
            cost = ((means[a] - means[b]) ** 2).sum(axis=1) / (1 / totals[a] + 1 / totals[b])
            costs.append(float(cost.min()))
            return int(cost.argmin())

        self.pieces = {pieces.size: pieces for pieces, _ in merge(points, grains, cheapest)}
        # The log of how much more the next merge costs than any before it. Until half of the
        # grains have merged, the costs are too near zero to compare.
        self.elbow = dict.fromkeys(self.pieces, 0.0)
        for done, k in enumerate(self.pieces):
            if done > k and costs[done] > (dearest := max(costs[:done])) > 0:
                self.elbow[k] = min(3, math.log(costs[done] / dearest))
