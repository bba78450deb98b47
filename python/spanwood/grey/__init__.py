"""Grey relational analysis: how closely sequences follow one another. A sequence is a row."""

from spanwood.grey._analysis import GreyAnalysis, rank, relate
from spanwood.grey._degrees import coefficients, degree, density, entropy
from spanwood.grey._operators import OPERATORS, scale
from spanwood.grey._relations import RELATIONS, relation_matrix

__all__ = [
    "OPERATORS",
    "RELATIONS",
    "GreyAnalysis",
    "coefficients",
    "degree",
    "density",
    "entropy",
    "rank",
    "relate",
    "relation_matrix",
    "scale",
]
