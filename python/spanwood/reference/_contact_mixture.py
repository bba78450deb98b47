"""The plain contact cut's mixture, which redraws the borders of clusters that touch."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spanwood._base import Floats, Integers
from spanwood.reference._contact_compact import relax, rivals_of
from spanwood.reference._contact_merging import Hierarchy, Pieces
from spanwood.reference._contact_points import FITTED, Points
from spanwood.reference._contact_proof import Prover
from spanwood.reference._contact_ward import TINY, Table, Ward


class Proposal(NamedTuple):
    labels: Integers
    log_likelihood: float  # per row
    by_grain: Pieces  # each grain in the component that has most of it


def redraw(points: Points, grains: Integers, hierarchy: Hierarchy, k: int) -> Integers | None:
    """A mixture's labels, if it fits the points and respects the borders that a jump proves."""
    clusters = hierarchy.clusters(k)
    if clusters.gap.min() > math.log(FITTED.isolation):
        return None
    table, prover = Table(points, clusters), Prover(points, grains)
    starts = []
    for X in table.centred, table.sphered():
        compact = Ward(points, grains, X, table.weights).pieces[k]
        starts.append((compact, relax(X, table.weights, compact)))
    starts += [(start, start.labels) for start in (hierarchy.tight_clusters(k), clusters)]
    proposals = [_propose(points, grains, table, *start) for start in starts]

    def merit(proposal: Proposal) -> float:
        found, d = proposal.by_grain, points.X.shape[1]
        by_borders = FITTED.information_weight * prover.of_merged(found).information
        by_borders -= FITTED.crossing_weight * found.contact.sum() / found.mass.sum()
        return float(proposal.log_likelihood / d + math.sqrt(d) * by_borders)

    best = max(proposals, key=merit)
    # In many columns any mixture beats the neighbours, so a lead counts only up to the allowance.
    lead = min(best.log_likelihood - _by_neighbors(points, table), FITTED.misfit_allowance)
    more_leak = math.log(best.by_grain.leak() / clusters.leak())
    penalty = FITTED.leak_penalty * more_leak * max(0, hierarchy.jump(k) - 1)
    lost = prover.of_merged(clusters).information - prover.of_merged(best.by_grain).information
    penalty += max(0, lost)
    return _keep_together(points, best.labels) if lead + FITTED.misfit_allowance > penalty else None


def _keep_together(points: Points, labels: Integers) -> Integers:
    """A point with no copy or close neighbour in its cluster follows the nearest point."""
    around = labels[points.neighbors[:, : points.rank]]
    is_alone = (points.mass <= 1) & (around != labels[:, None]).all(axis=1)
    is_alone &= np.bincount(labels)[labels] > 1
    return np.where(is_alone, around[:, 0], labels)


def _propose(
    points: Points, grains: Integers, table: Table, start: Pieces, labels: Integers
) -> Proposal:
    """The mixture that grows from these labels."""
    rivals = rivals_of(start)
    joint, shares, log_likelihood = _fit(table, labels, rivals[labels])
    # A grain's points choose among the components that have a share in it.
    in_grain = np.zeros((grains.max() + 1, start.size))
    np.add.at(in_grain, grains, shares * (shares >= math.exp(-8)) * (table.weights > 0)[:, None])
    held = in_grain[grains]
    only_strays = held.sum(axis=1) == 0
    by_grain = np.where(only_strays, start.labels, held.argmax(axis=1))
    candidates = np.where(only_strays[:, None], rivals[start.labels], held > 0)
    # A component that has lost every grain keeps those that it started with.
    while (is_lost := ~np.isin(start.labels, by_grain)).any():
        by_grain[is_lost] = start.labels[is_lost]
        candidates[is_lost] = np.eye(start.size, dtype=bool)[start.labels[is_lost]]
    labels = np.where(candidates, joint, -np.inf).argmax(axis=1)
    return Proposal(labels, log_likelihood, Pieces(points, by_grain))


def _fit(
    table: Table, labels: Integers, allowed: NDArray[np.bool_]
) -> tuple[Floats, Floats, float]:
    """Fit Student's t components by expectation-maximisation.

    Returns the log of weight times density and the shares, both by point and component, and the
    log-likelihood per row.
    """
    Z, freedom, d = table.standardised, FITTED.degrees_of_freedom, len(table.deviations)
    borrowed = FITTED.pooled_rows * d / np.count_nonzero(table.weights)
    log_peak = math.lgamma((freedom + d) / 2) - math.lgamma(freedom / 2)
    shares = np.eye(allowed.shape[1])[labels]
    far, log_likelihood = np.full(shares.shape, float(d)), -math.inf
    for _ in range(25):
        weights = table.weights @ shares + TINY
        pulls = table.weights[:, None] * shares * (freedom + d) / (freedom + far)
        offsets = Z[:, None] - (Z.T @ pulls / (pulls.sum(axis=0) + TINY)).T
        squares = np.einsum("ic,icp,icq->cpq", pulls, offsets, offsets)
        # Each component borrows a few rows' worth of the pooled covariance, and so cannot collapse.
        shapes = (squares + borrowed * squares.sum(axis=0)) / (weights + borrowed)[:, None, None]
        shapes += 1e-3 * shapes * np.eye(d) + table.rounding

        far = np.einsum("icp,cpq,icq->ic", offsets, np.linalg.inv(shapes), offsets)
        factors = np.log(weights) + log_peak - np.linalg.slogdet(freedom * np.pi * shapes)[1] / 2
        joint = factors - (freedom + d) / 2 * np.log1p(far / freedom)
        competing = np.where(allowed, joint, -np.inf)
        log_density = np.logaddexp.reduce(competing, axis=1)
        shares = np.exp(competing - log_density[:, None])
        before, log_likelihood = log_likelihood, float(table.weights @ log_density)
        if abs(log_likelihood - before) <= 1e-3:
            break
    return joint, shares, log_likelihood


def _by_neighbors(points: Points, table: Table) -> float:
    """Kozachenko and Leonenko's log-likelihood per row, with no column finer than its step."""
    d = points.X.shape[1]
    radii = np.maximum(points.spacing[:, None], points.steps / 2) / table.deviations
    log_volumes = np.log(radii).sum(axis=1) + d / 2 * math.log(math.pi) - math.lgamma(d / 2 + 1)
    shares = points.mass[points.neighbors[:, : points.rank]].mean(axis=1) / table.mass
    digamma = sum(1 / j for j in range(1, points.rank)) - np.euler_gamma
    return float(digamma + table.weights @ (np.log(shares) - log_volumes))
