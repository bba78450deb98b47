"""The whole method, as a sequence of its stages."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from spanwood import _core
from spanwood._base import (
    Floats,
    Integers,
    Scaler,
    check_n_clusters,
    context,
    number_by_appearance,
    require_memory,
    rounding_steps,
    warn_if_distance_matrix,
)
from spanwood.cluster.spectral._builders import dense_graph, landmark_graph, neighbor_graph
from spanwood.cluster.spectral._components import join_components
from spanwood.cluster.spectral._embedding import coordinates
from spanwood.cluster.spectral._extension import Extension, Nystrom
from spanwood.cluster.spectral._graph import Graph
from spanwood.cluster.spectral._kernels import Gaussian, Grey, Kernel, median_distance
from spanwood.cluster.spectral._partition import USUAL_MOST_CLUSTERS, Partition, Rounding
from spanwood.cluster.spectral._precomputed import given_graph
from spanwood.cluster.spectral._sampling import priority_sample
from spanwood.cluster.spectral._scaling import Scaling
from spanwood.cluster.spectral._settings import Settings

MAX_DENSE_ROWS = 2500
LANDMARKS = 500


class Fit(NamedTuple):
    """Each row's label and coordinates, and what `predict` needs for points."""

    labels: Integers
    embedding: Floats
    eigenvalues: Floats
    landmarks: int = 0
    sigma: float | None = None
    scaling: Scaling | None = None
    extension: Extension | None = None


def fit_affinities(matrix: Any, source: object, settings: Settings) -> Fit:
    graph, node_of_row = given_graph(matrix, source, settings.power, settings.n_neighbors)
    _check_size(settings, len(node_of_row), len(graph))
    labels, spectrum, _ = _partition(graph, None, settings)
    embedding = coordinates(spectrum.vectors, settings.partitioner.laplacian)
    return Fit(
        number_by_appearance(labels[node_of_row])[0], embedding[node_of_row], spectrum.values
    )


def fit_points(table: Floats, source: object, settings: Settings) -> Fit:
    warn_if_distance_matrix(table)
    scaling, rows = Scaling.fit(table, source, settings.scale, settings.axis)
    scaler, widest = scaling.scaler, scaling.widest
    point_of_row, first_row = _core.distinct_rows(
        rows if widest else np.zeros((len(rows), 1)), context(settings.n_jobs)
    )
    k = _check_size(settings, len(rows), len(first_row))
    n_landmarks = _landmark_count(settings, len(first_row), k)
    copies = np.bincount(point_of_row).astype(float)
    sample, counts = _sample(copies, n_landmarks, k, settings)
    nodes = rows[first_row[sample]]

    sigma = _sigma(nodes, scaler, settings)
    kernel = _kernel(sigma, scaler, widest, settings)
    graph, anchors = _graph(nodes, counts, kernel, n_landmarks, settings)
    if len(nodes) < len(first_row):
        graph = replace(graph, copies=copies[sample])
    rounding = None if settings.n_clusters else _rounding(nodes, kernel)
    partition = _partition(graph, nodes, settings, rounding)

    laplacian = settings.partitioner.laplacian
    extension = Extension(
        nodes,
        partition.labels,
        coordinates(partition.spectrum.vectors, laplacian),
        Nystrom.of(graph, partition, kernel, anchors, laplacian),
    )
    labels, embedding = extension.labels, extension.embedding
    if len(nodes) < len(first_row):
        labels, embedding = extension.place(rows, settings.n_jobs, first_row)
    labels, former = number_by_appearance(labels[point_of_row])
    return Fit(
        labels,
        embedding.take(point_of_row, axis=0),
        partition.spectrum.values,
        n_landmarks,
        sigma and sigma * scaler.unit,
        scaling,
        replace(extension, numbers=np.argsort(former)),
    )


def _check_size(settings: Settings, n_rows: int, n_distinct: int) -> int:
    """Return the number of clusters to make room for."""
    k = USUAL_MOST_CLUSTERS
    if settings.n_clusters is not None:
        k = check_n_clusters(settings.n_clusters, n_rows, n_distinct)
    _require_embedding(n_rows, k)
    return k


def _require_embedding(n_rows: int, k: int) -> None:
    require_memory(16 * n_rows * k, f"a {n_rows:,} × {k:,} embedding", "ask for fewer clusters")


def _landmark_count(settings: Settings, n_points: int, k: int) -> int:
    """Return how many landmarks to use, or 0 for an exact graph."""
    count = settings.n_landmarks
    if count is None or settings.n_neighbors is not None:
        return 0
    if isinstance(count, str):
        count = max(LANDMARKS, 8 * k) if n_points > MAX_DENSE_ROWS else n_points
    elif count < min(k, n_points):
        raise ValueError(f"n_landmarks={count} is too few to find {k} clusters")
    return int(count) if count < n_points else 0


def _sample(
    counts: Floats, n_landmarks: int, k: int, settings: Settings
) -> tuple[Integers, Floats]:
    """Choose the points that become nodes. The matrix of all pairs takes every point."""
    size = len(counts)
    if settings.max_samples and (n_landmarks or settings.n_neighbors):
        size = max(settings.max_samples, n_landmarks, 8 * k)
    return priority_sample(counts, size, np.random.default_rng([settings.partitioner.seed, 1]))


def _sigma(nodes: Floats, scaler: Scaler, settings: Settings) -> float | None:
    if settings.affinity != "gaussian":
        return None
    if settings.sigma is not None:
        return settings.sigma / scaler.unit
    return (len(nodes) > 1 and median_distance(nodes)) or 1.0


def _kernel(sigma: float | None, scaler: Scaler, widest: float, settings: Settings) -> Kernel:
    if sigma is not None:
        return Gaussian(sigma / math.sqrt(settings.power))
    return Grey(settings.affinity, widest, settings.rho, len(scaler.columns), settings.power)


def _graph(
    nodes: Floats, counts: Floats, kernel: Kernel, n_landmarks: int, settings: Settings
) -> tuple[Graph, Floats]:
    """Return the graph, and the points to which a new row must be linked to join it."""
    if n_landmarks:
        seed = settings.partitioner.seed
        return landmark_graph(nodes, counts, kernel, n_landmarks, seed, settings.n_jobs)
    if settings.n_neighbors and len(nodes) > 1:
        return neighbor_graph(nodes, counts, kernel, settings.n_neighbors, settings.n_jobs), nodes
    return dense_graph(nodes, counts, kernel, settings.n_jobs), nodes


def _rounding(nodes: Floats, kernel: Kernel) -> Rounding | None:
    if not (steps := rounding_steps(nodes)).any():
        return None
    # Half a step gives a cluster of one value the silhouette of a slice of an even spread.
    distance = 1 - float(kernel.ceiling(steps.max(keepdims=True) / 2)[0])
    return Rounding(np.unique(nodes[:, steps.argmax()], return_inverse=True)[1], distance)


def _partition(
    graph: Graph, nodes: Floats | None, settings: Settings, rounding: Rounding | None = None
) -> Partition:
    partitioner = settings.partitioner
    k = int(settings.n_clusters or partitioner.choose_count(graph, rounding))
    _require_embedding(len(graph), k)
    if graph.n_components > k:
        return join_components(graph, nodes, partitioner.laplacian, k, settings.n_jobs)
    return partitioner.partition(graph, k)
