"""The scores, profiles and stability of clusters, and a comparison of methods."""

from spanwood.metrics._compare import METHODS, compare
from spanwood.metrics._external import (
    accuracy,
    adjusted_rand,
    external_scores,
    f_measure,
    normalized_mutual_info,
)
from spanwood.metrics._internal import internal_scores, silhouettes as silhouettes
from spanwood.metrics._profiles import ClusterMeans as ClusterMeans, profiles
from spanwood.metrics._sampling import covering_sample as covering_sample
from spanwood.metrics._stability import stability

__all__ = [
    "METHODS",
    "accuracy",
    "adjusted_rand",
    "compare",
    "external_scores",
    "f_measure",
    "internal_scores",
    "normalized_mutual_info",
    "profiles",
    "stability",
]
