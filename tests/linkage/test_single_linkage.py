from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score

import spanwood as sw

X = np.random.default_rng(0).normal(size=(40, 4))
METRICS = [
    ({"metric": "euclidean"}, {"metric": "euclidean"}),
    ({"metric": "manhattan"}, {"metric": "cityblock"}),
    ({"metric": "chebyshev"}, {"metric": "chebyshev"}),
    ({"metric": "minkowski", "p": 3}, {"metric": "minkowski", "p": 3}),
    ({"metric": "cosine"}, {"metric": "cosine"}),
    ({"metric": "correlation"}, {"metric": "correlation"}),
    ({"metric": lambda a, b: np.sum((a - b) ** 2)}, {"metric": "sqeuclidean"}),
]


def separation(distances, labels):
    return distances[labels[:, None] != labels].min()


@pytest.mark.filterwarnings("ignore:a tie")
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("k", [2, 3])
def test_no_partition_keeps_its_classes_farther_apart(seed, k):
    rng = np.random.default_rng(seed)
    points = rng.integers(5, size=(7, 2)) if seed % 2 else rng.random((7, 2))
    distances = squareform(pdist(points))
    partitions = (np.array((0, *rest)) for rest in product(range(k), repeat=6))
    best = max(separation(distances, labels) for labels in partitions if len(set(labels)) == k)
    assert separation(distances, sw.SingleLinkage(k).fit_predict(points)) == best


def test_each_tree_edge_is_the_shortest_across_its_cut():
    tree, distances = sw.SingleLinkage(1).fit(X).tree_, squareform(pdist(X))
    for (u, v), weight in zip(tree.edges, tree.weights, strict=True):
        rest = tree.to_sparse().toarray()
        rest[u, v] = 0
        sides = sparse.csgraph.connected_components(rest, directed=False)[1]
        assert weight == pytest.approx(separation(distances, sides))


@pytest.mark.parametrize(("ours", "theirs"), METRICS)
def test_agreement_with_scipy(ours, theirs):
    model = sw.SingleLinkage(5, **ours).fit(X)
    Z, expected = model.linkage(), hierarchy.single(pdist(X, **theirs))
    assert hierarchy.is_valid_linkage(Z)
    assert_allclose(hierarchy.cophenet(Z), hierarchy.cophenet(expected))
    assert adjusted_rand_score(hierarchy.fcluster(Z, 5, "maxclust"), model.labels_) == 1
    assert sorted(hierarchy.dendrogram(Z, no_plot=True)["leaves"]) == list(range(40))
    queries = X[:20] + X[20:]
    assert_array_equal(model.predict(queries), model.labels_[cdist(queries, X, **theirs).argmin(1)])
    given = sw.SingleLinkage(metric="precomputed").fit(pdist(X, **theirs))
    assert_allclose(model.levels()["silhouette"], given.levels()["silhouette"], atol=1e-9)


def test_a_threshold_is_inclusive():
    assert_array_equal(sw.SingleLinkage(threshold=1).fit_predict([[0], [1], [3]]), [0, 0, 1])
    assert_array_equal(sw.SingleLinkage(threshold=0).fit_predict([[0], [0], [1]]), [0, 0, 1])
    with pytest.raises(ValueError, match="not negative"):
        sw.SingleLinkage(threshold=-1).fit(X)


def test_a_tie_is_broken_with_a_warning():
    with pytest.warns(sw.SpanwoodWarning, match="tie"):
        assert sw.SingleLinkage(2).fit([[0], [1], [2], [3]]).n_clusters_ == 2


def test_given_distances_in_every_form():
    condensed = pdist([[0], [0], [1], [5]])
    square = squareform(condensed)
    upper = sparse.coo_array((condensed, np.triu_indices(4, 1)), shape=(4, 4))
    for given in condensed, square, square * 1e-9, square.astype("float32"), upper:
        model = sw.SingleLinkage(2, metric="precomputed").fit(given)
        assert_array_equal(model.labels_, [0, 0, 0, 1])
        if given is not upper:
            assert_array_equal(model.predict(square), model.labels_)
        assert model.tables()["levels"]["n_clusters"].tolist() == [3, 2, 1]
    with pytest.raises(ValueError, match="similarity matrix"):
        sw.SingleLinkage(metric="precomputed").fit(1 / (1 + square))
    with pytest.warns(sw.SpanwoodWarning, match="precomputed"):
        sw.SingleLinkage().fit(squareform(pdist(X)))


def test_no_cut_joins_the_parts_of_a_graph():
    graph = sparse.coo_array(([1.0, 2, 3], ([0, 2, 4], [1, 3, 5])), shape=(6, 6))
    assert sw.SingleLinkage(None, np.inf, "precomputed").fit(graph).n_clusters_ == 3
    with pytest.raises(ValueError, match="3 components"):
        sw.SingleLinkage(2, metric="precomputed").fit(graph)


def test_places_on_the_globe():
    places = [[0, 179.9], [0, -179.9], [0, 0], [0.1, 0]]
    model = sw.SingleLinkage(threshold=30, metric="great_circle").fit(places)
    assert_array_equal(model.labels_, [0, 0, 1, 1])
    with pytest.raises(ValueError, match="radians"):
        sw.SingleLinkage(metric="haversine").fit(places)
