"""Each metric against SciPy's or scikit-learn's distances."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics.pairwise import haversine_distances

import spanwood as sw


def heights(condensed):
    return linkage(condensed, "single")[:, 2]


def reachabilities(condensed, min_samples):
    D = squareform(condensed)
    core = np.sort(D)[:, min_samples - 1]
    return squareform(np.maximum(D, np.maximum.outer(core, core)), checks=False)


@pytest.mark.parametrize("algorithm", ["auto", "kd_tree", "brute"])
@pytest.mark.parametrize("min_samples", [1, 6])
@pytest.mark.parametrize("d", [3, 11])
@pytest.mark.parametrize(
    ("metric", "options"),
    [("cityblock", {}), ("cosine", {}), ("correlation", {})]
    + [("minkowski", {"p": p}) for p in (1, 1.5, 2, 3, 40, np.inf)],
)
def test_against_scipy(metric, options, d, min_samples, algorithm):
    rng = np.random.default_rng(d)
    X = rng.normal(size=(250, d)) + 6 * rng.normal(size=(4, d))[rng.integers(4, size=250)]
    X[:20] = X[20:40]
    tree = sw.minimum_spanning_tree(
        X, metric, min_samples=min_samples, algorithm=algorithm, **options
    )
    W = reachabilities(pdist(X, metric, **options), min_samples)
    np.testing.assert_allclose(tree.weights, heights(W), rtol=1e-9, atol=1e-14)
    np.testing.assert_allclose(
        squareform(W)[tuple(tree.edges.T)], tree.weights, rtol=1e-9, atol=1e-14
    )


def test_a_high_order_neither_overflows_nor_vanishes():
    tree = sw.minimum_spanning_tree([[0, 0], [1e-9, 0], [0, 1e9]], "minkowski", p=5000)
    np.testing.assert_allclose(tree.weights, [1e-9, 1e9])


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_directions_ignore_each_rows_unit(metric):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 4))
    tree = sw.minimum_spanning_tree(X * 10.0 ** rng.integers(-300, 300, (30, 1)), metric)
    np.testing.assert_allclose(tree.weights, heights(pdist(X, metric)), rtol=1e-9)


@pytest.mark.parametrize("min_samples", [1, 4])
def test_on_the_globe(min_samples):
    degrees = np.random.default_rng(0).uniform([-90, -180], [90, 180], (600, 2))
    degrees[:4] = [[90, 0], [89.9, 170], [0, 179.99], [0, -179.99]]
    radians = np.radians(degrees)
    angles = heights(
        reachabilities(squareform(haversine_distances(radians), checks=False), min_samples)
    )
    for X, metric, unit in (radians, "haversine", 1), (degrees, "great_circle", 6371.0088):
        tree = sw.minimum_spanning_tree(X, metric, min_samples=min_samples)
        np.testing.assert_allclose(tree.weights, unit * angles, rtol=1e-9)


def test_reachability_follows_scikit_learn():
    X = np.random.default_rng(0).normal(size=(300, 2))
    model = HDBSCAN(min_samples=7, copy=True).fit(X)
    tree = sw.minimum_spanning_tree(X, min_samples=7)
    for level in 0.2, 0.3, 0.5:
        theirs, ours = model.dbscan_clustering(level, 1), tree.cut(threshold=level)
        assert len(set(zip(theirs, ours, strict=True))) == len(set(theirs)) == len(set(ours))


@pytest.mark.parametrize("min_samples", [1, 3])
def test_a_function_as_the_metric(min_samples):
    def canberra(a, b):
        return (abs(a - b) / (a + b)).sum()

    X = np.random.default_rng(0).integers(1, 6, (70, 3))
    tree = sw.minimum_spanning_tree(X, canberra, min_samples=min_samples)
    W = reachabilities(pdist(X, "canberra"), min_samples)
    np.testing.assert_allclose(tree.weights, heights(W))
    np.testing.assert_allclose(squareform(W)[tuple(tree.edges.T)], tree.weights)
    similar = sw.maximum_spanning_tree(X, lambda a, b: 1 - canberra(a, b))
    np.testing.assert_allclose(1 - similar.weights, heights(pdist(X, "canberra")), atol=1e-15)


@pytest.mark.parametrize(
    ("metric", "rows", "message"),
    [
        ("cosine", [[1, 2], [0, 0]], "row b is all zeros"),
        ("correlation", [[1, 2], [0.1, 0.1]], "row b is constant"),
        ("haversine", [[0.1, 0.2], [62.6, 29.7]], "in radians.*row b has latitude 62.6"),
        ("haversine", [[0.1, 0.2], [1.2, 103.8]], "in radians.*row b has longitude 103.8"),
        ("great_circle", [[10, 20], [116.4, 39.9]], "in degrees.*row b has latitude 116.4"),
        ("great_circle", [[1, 2, 3], [4, 5, 6]], "two columns"),
        (lambda a, b: np.nan, [[1], [2]], "finite, non-negative number, but gave nan"),
        (lambda a, b: -1, [[1], [2]], "finite, non-negative number, but gave -1"),
    ],
)
def test_rows_that_a_metric_cannot_measure(metric, rows, message):
    with pytest.raises(ValueError, match=message):
        sw.minimum_spanning_tree(pd.DataFrame(rows, ["a", "b"]), metric)


def test_a_functions_own_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        sw.minimum_spanning_tree([[1], [2]], lambda a, b: 1 / 0)


@pytest.mark.parametrize(
    "metric", ["euclidean", "cosine", "precomputed", lambda a, b: np.hypot(*(a - b))]
)
def test_nearest_neighbors(metric):
    X = np.random.default_rng(0).normal(size=(40, 2))
    D = squareform(pdist(X, "cosine" if metric == "cosine" else "euclidean"))
    repeated = np.r_[np.arange(40), 3]
    given = D[np.ix_(repeated, repeated)] if metric == "precomputed" else X[repeated]
    distances, rows = sw.tree.nearest_neighbors(given, 4, metric=metric)
    np.testing.assert_array_equal(rows, np.argsort(D)[repeated, 1:5])
    np.testing.assert_allclose(distances, np.sort(D)[repeated, 1:5], atol=1e-15)
    with pytest.raises(ValueError, match=r"n_neighbors=40 .* 40 distinct"):
        sw.tree.nearest_neighbors(given, 40, metric=metric)
