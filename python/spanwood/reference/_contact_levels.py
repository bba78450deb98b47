"""The plain contact cut's choice of a level: the proof and evidence of each number of clusters."""

import math
from typing import NamedTuple

import numpy as np

from spanwood._base import Integers
from spanwood.reference._contact_dip import dip_along_paths
from spanwood.reference._contact_merging import Hierarchy, Pieces
from spanwood.reference._contact_points import FITTED, Points
from spanwood.reference._contact_proof import SURE, Prover
from spanwood.reference._contact_ward import Table, Ward


class Level(NamedTuple):
    n_clusters: int
    strength: float  # of the weakest border
    jump: float
    dip: float  # the mean significance of the clusters' dips
    proof: float  # above 1 if a single cloud would not give such dips and such a jump
    evidence: float  # largest at the level to report


def examine_levels(points: Points, grains: Integers, hierarchy: Hierarchy) -> list[Level]:
    """The levels that are worth examining, from one cluster up."""
    counts = range(2, hierarchy.runs[0].most_clusters + 1)
    if not counts:
        return [Level(1, math.nan, math.nan, math.nan, math.nan, 0)]
    jumps = _most_marked({k: math.log1p(hierarchy.jump(k)) for k in counts}, 8)
    table = Table(points, hierarchy.clusters(jumps[0]))
    ward = Ward(points, grains, table.centred, table.weights)
    elbows = _most_marked({k: ward.elbow[k] for k in counts}, 4)

    prover = Prover(points, grains)
    levels: list[Level] = []
    finer_proof = 0.0
    for k in sorted({*counts[:15], *jumps, *elbows}, reverse=True):
        clusters, jump = hierarchy.clusters(k), hierarchy.jump(k)
        merged, compact = prover.of_merged(clusters), prover.of_compact(ward.pieces[k], table)
        # Merging seeks out chance weak spots, which weigh more in the mean of few clusters.
        dip = SURE * max(merged.mean * k / (k + 1), compact.mean)
        proof = _proof(prover, clusters, dip, jump)
        evidence = (
            (merged.information + compact.information) / 2
            + FITTED.jump_weight * math.log1p(jump)
            + FITTED.elbow_weight * ward.elbow[k] * math.log(k)
            - FITTED.finer_weight * finer_proof
        )
        levels.insert(0, Level(k, clusters.strength.min(), jump, dip, proof, evidence))
        finer_proof = max(finer_proof, merged.least, compact.least)
    return _rank_proved_first(levels)


def _rank_proved_first(levels: list[Level]) -> list[Level]:
    """Put each unproved level below the best proved one, and one cluster first if none is."""
    best = max(levels, key=lambda level: (level.proof > 1, level.evidence)).evidence
    lead = 1 - max(level.proof for level in levels)
    return [Level(1, math.nan, math.nan, math.nan, math.nan, best + lead)] + [
        level._replace(evidence=min(level.evidence, best - max(0, 1 - level.proof)))
        for level in levels
    ]


def _most_marked(scores: dict[int, float], count: int) -> list[int]:
    """Among many borders the strengths lie close together, so a leap there counts for more."""
    best, *others = sorted(scores, key=lambda k: -scores[k] * math.log(k))[:count]
    return [best, *(k for k in others if scores[k] > 0)]


def _proof(prover: Prover, clusters: Pieces, dip: float, jump: float) -> float:
    """The dips and the jump, each as a share of what one cloud gives at most, taken together."""
    points, breadth = prover.points, prover.breadth
    weakest, credit = clusters.strength.argmin(), breadth
    if breadth * (gap := clusters.gap[weakest]) <= math.log(FITTED.isolation):
        credit /= 1 + FITTED.few_points * clusters.size / points.n
    # Along a line, chance weak spots more easily reach across the cloud.
    by_dips = breadth ** (1 / 3) * dip / FITTED.chance_dip
    # The tail of a skewed cloud jumps too, but has no dip, no gap and no peak of its own.
    peak = clusters.lesser_valley[weakest] + 2 * max(0, gap)
    credit *= math.exp(FITTED.tail_discount * min(0, peak) * max(0, 1 - by_dips) ** 2)
    # Sizes alone make a jump in a long band, where the rows neither thin out nor leave a gap.
    sides = (np.flatnonzero(clusters.labels == c) for c in clusters.sides[:, weakest])
    depth = dip_along_paths(points, prover.grains, *sides).depth
    credit *= min(1, depth / FITTED.clear_depth + max(0, gap) / math.log(FITTED.isolation))
    shares = by_dips, credit * jump / FITTED.chance_jump
    return float(sum(share**1.5 for share in shares) ** (1 / 1.5))
