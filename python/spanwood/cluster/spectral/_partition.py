"""From a graph to clusters: how many, the embedding, and each node's label."""

from typing import NamedTuple

import numpy as np

from spanwood._base import Floats, Integers, warn
from spanwood.cluster.spectral._embedding import Spectrum, coordinates, spectrum
from spanwood.cluster.spectral._graph import Graph
from spanwood.cluster.spectral._kmeans import find_centres, nearest_centre
from spanwood.cluster.spectral._recursive import recursive_cut
from spanwood.metrics import silhouettes

ASSIGNMENTS = ("kmeans", "recursive")
USUAL_MOST_CLUSTERS = 20  # more are tried only while the score rises
_MOST_CLUSTERS = 160
_FEW_CLUSTERS, _MANY_CLUSTERS, _HANDICAP = 8, 15, 0.1
_FLATTERY = 0.02  # two clusters score well even where one of them holds several groups
_LEAST_RISE = 0.03  # of the silhouette, as the number of clusters doubles


class Partition(NamedTuple):
    """The nodes' labels and spectrum, and the centres of k-means if it ran."""

    labels: Integers
    spectrum: Spectrum
    centres: Floats | None = None


class Rounding(NamedTuple):
    """The most coarsely rounded column. Rows of one value in it are not as close as they seem."""

    value_of_node: Integers
    distance: float  # that is added between them, as 1 - affinity


class Partitioner(NamedTuple):
    laplacian: str
    assign_labels: str
    n_init: int
    seed: int

    def partition(self, graph: Graph, k: int) -> Partition:
        """Return k clusters of a graph that has at most k components."""
        found = spectrum(graph, self.laplacian, k)
        if k == graph.n_components:
            return Partition(graph.components, found)
        if k == len(graph):
            return Partition(np.arange(k), found)
        if self.assign_labels == "recursive":
            return self._recursive(graph, found)
        return self._kmeans(graph, found, self.n_init)

    def choose_count(self, graph: Graph, rounding: Rounding | None) -> int:
        """Return the number of clusters, for when none is given."""
        limit = min(_MOST_CLUSTERS, len(graph), int(graph.counts.sum()) - 1)
        if graph.n_components > 1 or limit < 2:
            return graph.n_components
        most = min(USUAL_MOST_CLUSTERS, limit)
        if graph.is_sparse and len(graph) > 2:
            # Most pairs have no link, so a silhouette says little; the eigenvalues say more.
            found = spectrum(graph, self.laplacian, min(most + 1, len(graph)))
            values = np.maximum(found.values[1:], 1e-14)
            return _best_count(values[1:] / values[:-1])
        scores = self._silhouettes(graph, range(2, most + 1), rounding)
        while most < limit and _is_rising(scores):
            counts = range(most + 1, (most := min(2 * most, limit)) + 1)
            scores = np.r_[scores, self._silhouettes(graph, counts, rounding)]
        if most == _MOST_CLUSTERS and _is_rising(scores):
            warn(f"there may be more clusters than the {most} that were tried; give n_clusters")
        scores[0] -= _FLATTERY
        if (k := _best_count(scores)) > _MANY_CLUSTERS:
            # The score also creeps up as an even spread is cut ever finer, so many clusters must
            # do clearly better than few.
            excess = np.maximum(1, np.arange(2, most + 1) / _FEW_CLUSTERS)
            k = _best_count(scores - _HANDICAP * np.log(excess))
        return k

    def _silhouettes(self, graph: Graph, counts: range, rounding: Rounding | None) -> Floats:
        found = spectrum(graph, self.laplacian, min(counts.stop, len(graph)))
        trials = (self._kmeans(graph, found.first(k), 0) for k in counts)
        return np.array([_mean_silhouette(graph, trial.labels, rounding) for trial in trials])

    def _kmeans(self, graph: Graph, found: Spectrum, n_init: int) -> Partition:
        points = coordinates(found.vectors, self.laplacian)
        if _defeats_kmeans(graph, points):
            return self._recursive(graph, found)
        centres = find_centres(points, graph.counts, len(found.values), n_init, self.seed)
        return Partition(nearest_centre(points, centres), found, centres)

    def _recursive(self, graph: Graph, found: Spectrum) -> Partition:
        return Partition(recursive_cut(graph, self.laplacian, len(found.values)), found)


def _defeats_kmeans(graph: Graph, points: Floats) -> bool:
    """Whether nearly isolated nodes stretch the embedding further than k-means can resolve."""
    if graph.degrees.min() > 1e-8 * graph.degrees.max():
        return False
    return np.abs(points).max() > 1e5 or len(np.unique(points.round(3), axis=0)) < points.shape[1]


def _is_rising(silhouettes: Floats) -> bool:
    """Whether the best is among the last fifth, and clearly above the scores of half as many."""
    n, best = len(silhouettes), int(silhouettes.argmax())
    halfway = np.median(silhouettes[n // 3 : 2 * n // 3 + 1])
    return bool(5 * best >= 4 * n and silhouettes[best] > halfway + _LEAST_RISE)


def _best_count(scores: Floats) -> int:
    """The scores are of 2, 3, ... clusters. The first of tied scores wins."""
    return 2 + int(scores.round(9).argmax())


def _mean_silhouette(graph: Graph, labels: Integers, rounding: Rounding | None) -> float:
    """The rows' mean silhouette, with 1 - affinity as the distance."""
    codes = np.unique(labels, return_inverse=True)[1]
    members = np.eye(codes.max() + 1)[codes]
    sizes = graph.counts @ members
    distance_sums = sizes - members - (graph @ members) / graph.counts[:, None]
    if rounding is not None:
        values = rounding.value_of_node
        alike = np.zeros((values.max() + 1, len(sizes)))
        np.add.at(alike, (values, codes), graph.counts)
        distance_sums += rounding.distance * (alike[values] - members)
    return float(np.average(silhouettes(distance_sums, codes, sizes), weights=graph.counts))
