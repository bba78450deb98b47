"""Trees of other metrics, matrices and graphs, and questions put to a tree."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import spanwood as sw
from bench import inputs
from bench.case import Case
from bench.cases.euclidean import ours, quitefastmst, same_weights

MIN_SAMPLES = 5


def condensed(shape: Any, n: int) -> Any:
    from scipy.spatial.distance import pdist

    return pdist(shape(n, 5))


def square(shape: Any, n: int) -> Any:
    from scipy.spatial.distance import squareform

    return squareform(condensed(shape, n))


def random_graph(n: int, n_edges: int) -> Any:
    from scipy.sparse import csr_matrix

    rng = np.random.default_rng(0)
    ends = np.sort(rng.integers(n, size=(n_edges, 2)))
    ends = ends[ends[:, 0] < ends[:, 1]]
    return csr_matrix((rng.random(len(ends)), tuple(ends.T)), (n, n))


def places(n: int) -> Any:
    return inputs.uniform(n, 2) * [120, 360] - [60, 180]


def tree_and_queries(n: int) -> Any:
    X = inputs.uniform(n, 2)
    return X, sw.minimum_spanning_tree(X), np.random.default_rng(0).integers(n, size=(2, n))


def fastcluster_matrix(distances: Any, threads: int) -> Any:
    import fastcluster

    return fastcluster.linkage(distances, "single", preserve_input=False)[:, 2]


def fastcluster_cosine(X: Any, threads: int) -> Any:
    import fastcluster

    return fastcluster.linkage_vector(X, "single", "cosine")[:, 2]


def scipy_tree(graph: Any, threads: int) -> Any:
    from scipy.sparse.csgraph import minimum_spanning_tree

    return minimum_spanning_tree(graph).data


def fast_hdbscan(X: Any, threads: int) -> Any:
    import numba
    from fast_hdbscan.hdbscan import compute_minimum_spanning_tree

    numba.set_num_threads(threads)
    return compute_minimum_spanning_tree(X, MIN_SAMPLES - 1)[0][:, 2].astype(np.float32)


def bottlenecks(given: Any, threads: int) -> Any:
    _, tree, (u, v) = given
    fresh = tree.with_weights(tree.weights)  # so that the index for queries is built and timed too
    return fresh.bottleneck(u, v, n_jobs=threads)


def cases(data: Path | None) -> Iterator[Case]:
    given = partial(ours, metric="precomputed")
    for shape in inputs.uniform, inputs.blobs:
        for n, target in (100, 1), (10_000, 2):
            name, peers = f"condensed, {shape.__name__} {n:,}", {"fastcluster": fastcluster_matrix}
            yield Case(name, partial(condensed, shape, n), given, peers, same_weights, target)
    scipy = {"SciPy": scipy_tree}
    for n, target in (100, 1), (3_000, 2):
        make = partial(square, inputs.blobs, n)
        yield Case(f"square, blobs {n:,}", make, given, scipy, same_weights, target)
    for n, m, target in (100, 500, 1), (10**6, 5 * 10**6, 2):
        name = f"sparse, {n:,} vertices, {m:,} edges"
        yield Case(name, partial(random_graph, n, m), given, scipy, same_weights, target)

    cosine, peers = partial(ours, metric="cosine"), {"fastcluster": fastcluster_cosine}
    for n, d, target in (100, 16, 1), (3_000, 384, 2), (20_000, 384, 2):
        make = partial(inputs.blobs, n, d)
        yield Case(f"cosine {n:,} x {d}", make, cosine, peers, same_weights, target, n > 10**4)

    reach = partial(ours, min_samples=MIN_SAMPLES)
    fastest = {"quitefastmst": partial(quitefastmst, M=MIN_SAMPLES - 1)}
    for n, d, target in (100, 2, 1), (10**6, 2, 2), (50_000, 10, 2):
        for shape in inputs.uniform, inputs.blobs:
            name, make = f"reachability, {shape.__name__} {n:,} x {d}", partial(shape, n, d)
            yield Case(name, make, reach, fastest, same_weights, target)
            peers = {"fast_hdbscan": fast_hdbscan}
            yield Case(f"{name}, second peer", make, reach, peers, same_weights, target, large=True)

    for metric in "manhattan", "chebyshev", "great_circle":
        make, build = partial(places, 10**6), partial(ours, metric=metric)
        yield Case(f"{metric} 1,000,000 x 2", make, build, {"our Euclidean": ours}, target=0.5)
    peers = {"our tree": lambda given, threads: ours(given[0], threads)}
    make = partial(tree_and_queries, 10**6)
    yield Case("1,000,000 bottlenecks", make, bottlenecks, peers, target=1)
