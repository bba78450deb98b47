"""Fuzzy relations: similarity matrices, their transitive closure and its λ-cuts."""

from spanwood.fuzzy._closure import (
    check_equivalence,
    check_similarity,
    is_equivalence,
    is_similarity,
    lambda_cut,
    transitive_closure,
)
from spanwood.fuzzy._columns import SCALINGS, scale
from spanwood.fuzzy._matrix import SIMILARITIES, similarity_matrix

__all__ = [
    "SCALINGS",
    "SIMILARITIES",
    "check_equivalence",
    "check_similarity",
    "is_equivalence",
    "is_similarity",
    "lambda_cut",
    "scale",
    "similarity_matrix",
    "transitive_closure",
]
