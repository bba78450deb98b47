"""The support of new points for ACMST's clusters: exp(-d(x, C) / median radius) S(x, C)."""

import numpy as np
from numpy.polynomial import Chebyshev

from spanwood._blocks import map_blocks
from spanwood._types import Floats, Indices, Integers
from spanwood._validation import require_memory
from spanwood.cluster._acmst_results import group_by_label
from spanwood.density._sample import Sample
from spanwood.tree._points import nearest_rows

_DEGREE = 32


class Support:
    """New points beside the labelled points of a sample, both in the sample's frame."""

    def __init__(
        self,
        sample: Sample,
        points: Floats,
        labels: Integers,
        queries: Floats,
        n_neighbors: int,
        n_jobs: int | None,
    ) -> None:
        self._sample, self._points, self._queries, self._n_jobs = sample, points, queries, n_jobs
        self._scale = float(np.median(sample.radius))
        self._members = group_by_label(labels, int(labels.max()) + 1)

        nearest, distances = self._nearest(points, queries, n_neighbors)
        self._nearest_label, self._nearest_distance = labels[nearest[:, 0]], distances[:, 0]
        self._is_known = distances[:, 0] == 0
        rows = 1 + sample.counts()[nearest].sum(axis=1)
        radius = np.where(self._is_known, 1, distances[:, -1])
        self._log_density = np.where(
            self._is_known,
            sample.log_density[nearest[:, 0]],
            np.log(rows) - sample.dimensions * np.log(radius),
        )

    def best(self, least_log_support: float | None) -> Integers:
        """The best supported cluster; -1 where its support does not exceed the least."""
        labels = self._nearest_label.copy()
        best = np.full(len(labels), -np.inf)
        new = np.flatnonzero(~self._is_known)
        for k in range(len(self._members)):
            own = new[labels[new] == k]
            best[own] = self._log_support(k, own, self._nearest_distance[own])
        for k in range(len(self._members)):
            rivals = new[self._nearest_label[new] != k]
            rivals = rivals[self._most_log_support(k, rivals) >= best[rivals]]
            support = self._log_support(k, rivals, self._distance(k, rivals))
            wins = support > best[rivals]
            labels[rivals[wins]], best[rivals[wins]] = k, support[wins]
        if least_log_support is not None:
            labels[new[best[new] <= least_log_support]] = -1
        return labels

    def shares(self) -> Floats:
        """The supports for all clusters, normalised."""
        n, n_clusters = len(self._queries), len(self._members)
        require_memory(40 * n * n_clusters, "predict_proba", "use fewer rows at a time")
        every = np.arange(n)
        distances = np.column_stack([self._distance(k, every) for k in range(n_clusters)])
        logs = np.column_stack([self._log_support(k, every, d) for k, d in enumerate(distances.T)])
        # A training row keeps its label, so no other cluster may have more support.
        known = np.flatnonzero(self._is_known & (self._nearest_label >= 0))
        own = logs[known, self._nearest_label[known]]
        logs[known] = np.minimum(logs[known], own[:, None] - 1e-9)
        logs[known, self._nearest_label[known]] = own
        lost = np.flatnonzero(logs.max(axis=1) == -np.inf)
        nearest = self._nearest_label[lost]
        logs[lost, np.where(nearest >= 0, nearest, distances[lost].argmin(axis=1))] = 0
        with np.errstate(under="ignore"):
            shares = np.exp(logs - logs.max(axis=1, keepdims=True))
            return shares / shares.sum(axis=1, keepdims=True)

    def _nearest(self, points: Floats, queries: Floats, k: int) -> tuple[Indices, Floats]:
        nearest, distances = nearest_rows(points, queries, k, self._n_jobs)
        return nearest, np.ldexp(distances, -self._sample.exponent)

    def _distance(self, k: int, asked: Integers) -> Floats:
        if not len(asked):
            return np.empty(0)
        return self._nearest(self._points[self._members[k]], self._queries[asked], 1)[1][:, 0]

    def _log_support(self, k: int, asked: Integers, distance: Floats) -> Floats:
        densities, place = np.unique(self._log_density[asked], return_inverse=True)
        members = self._sample.log_density[self._members[k]]
        return log_mean_similarity(densities, members, self._n_jobs)[place] - distance / self._scale

    def _most_log_support(self, k: int, asked: Integers) -> Floats:
        """A bound from the cluster's bounding box, since S is at most 1."""
        members, queries = self._points[self._members[k]], self._queries[asked]
        with np.errstate(over="ignore"):
            outside = queries - np.clip(queries, members.min(axis=0), members.max(axis=0))
            distance = np.linalg.norm(np.ldexp(outside, -self._sample.exponent), axis=1)
        return -np.maximum(distance, self._nearest_distance[asked]) / self._scale


def log_mean_similarity(queries: Floats, members: Floats, n_jobs: int | None) -> Floats:
    """ln of the mean of S over the members' log densities, for ascending log densities.

    It is a smooth function of one number, so many queries are answered from a polynomial that
    matches it to rounding error, at a cost that adds the two sizes rather than multiplying them.
    """

    def directly(at: Floats) -> Floats:
        def of_block(block: slice) -> Floats:
            with np.errstate(over="ignore", under="ignore", divide="ignore"):
                logs = 1 - np.cosh(at[block, None] - members)
                top = np.maximum(logs.max(axis=1), np.finfo(float).min)
                return top + np.log(np.exp(logs - top[:, None]).mean(axis=1))

        blocks = map_blocks(of_block, len(at), 16 * len(members), "predicting", n_jobs, 1)
        return np.concatenate([np.empty(0), *blocks])

    if min(len(queries), len(members)) <= 2 * _DEGREE:
        return directly(queries)
    if queries[-1] - queries[0] > 1e-6:
        with np.errstate(all="ignore"):
            curve = Chebyshev.interpolate(directly, _DEGREE, [queries[0], queries[-1]])
            values = curve(queries)
        error = np.abs(curve.coef[-4:]).max()
        if np.isfinite(values).all() and error <= 1e-12 * (1 + np.abs(values).min()):
            return values
    halves = np.array_split(queries, 2)
    return np.concatenate([log_mean_similarity(half, members, n_jobs) for half in halves])
