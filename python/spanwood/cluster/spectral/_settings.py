"""The estimator's parameters, checked."""

import math
from numbers import Integral
from typing import Any, NamedTuple

from sklearn.utils import check_random_state

from spanwood._base import check_integer, check_number, check_option, thread_count
from spanwood.cluster.spectral._embedding import LAPLACIANS
from spanwood.cluster.spectral._partition import ASSIGNMENTS, Partitioner
from spanwood.grey import OPERATORS, check_rho

AFFINITIES = ("balanced", "deng", "gaussian", "precomputed")


class Settings(NamedTuple):
    n_clusters: int | None
    affinity: str
    scale: str | None
    axis: int
    rho: float
    sigma: float | None
    power: float
    n_neighbors: int | None
    n_landmarks: int | str | None
    max_samples: int | None
    n_jobs: int
    partitioner: Partitioner

    @classmethod
    def of(cls, given: Any) -> "Settings":
        check_option("affinity", given.affinity, AFFINITIES)
        check_option("laplacian", given.laplacian, LAPLACIANS)
        check_option("assign_labels", given.assign_labels, ASSIGNMENTS)
        check_option("scale", given.scale, ("auto", *OPERATORS, "none", None))
        if isinstance(given.axis, bool) or given.axis not in (0, 1):
            raise ValueError(
                f"axis must be 0 (scale each column) or 1 (each row), got {given.axis!r}"
            )
        if isinstance(given.n_landmarks, str):
            check_option("n_landmarks, unless it is a number,", given.n_landmarks, ("auto", None))
        else:
            _optional_integer("n_landmarks", given.n_landmarks, least=2)
        if given.sigma is not None and given.affinity != "gaussian":
            raise ValueError(f"sigma is for affinity='gaussian', not {given.affinity!r}")
        if given.n_landmarks not in ("auto", None) and (
            given.n_neighbors is not None or given.affinity == "precomputed"
        ):
            raise ValueError("n_landmarks cannot go with n_neighbors or a precomputed affinity")
        n_init = check_integer("n_init", given.n_init)
        return cls(
            given.n_clusters,
            given.affinity,
            None if given.scale == "none" else given.scale,
            given.axis,
            check_rho(given.rho),
            None if given.sigma is None else _positive("sigma", given.sigma),
            _positive("power", given.power),
            _optional_integer("n_neighbors", given.n_neighbors),
            given.n_landmarks,
            _optional_integer("max_samples", given.max_samples, least=2),
            thread_count(given.n_jobs),
            Partitioner(given.laplacian, given.assign_labels, n_init, _seed(given.random_state)),
        )


def _optional_integer(name: str, value: object, least: int = 1) -> int | None:
    return None if value is None else check_integer(name, value, least)


def _positive(name: str, value: object) -> float:
    if not 0 < (number := check_number(name, value)) < math.inf:
        raise ValueError(f"{name} must be positive and finite, got {value!r}")
    return number


def _seed(random_state: Any) -> int:
    if isinstance(random_state, Integral) and 0 <= int(random_state) < 2**32:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))
