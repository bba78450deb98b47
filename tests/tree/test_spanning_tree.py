"""What a finished tree answers."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import spanwood as sw

X = np.random.default_rng(0).normal(size=(300, 2))
TREE = sw.minimum_spanning_tree(X)
NAMED = sw.minimum_spanning_tree(pd.DataFrame([0, 1, 3, 10], list("abcd")))


def test_linkage_is_scipys():
    np.testing.assert_allclose(TREE.linkage(), hierarchy.linkage(X, "single"))


@pytest.mark.parametrize("k", [1, 2, 17, 300])
def test_cuts_are_scipys_and_numbered_by_appearance(k):
    linkage = hierarchy.linkage(X, "single")
    height = np.r_[0, linkage[:, 2]][300 - k]
    expected = pd.factorize(hierarchy.fcluster(linkage, height, "distance"))[0]
    np.testing.assert_array_equal(TREE.cut(n_clusters=k), expected)
    np.testing.assert_array_equal(TREE.cut(threshold=np.r_[0, TREE.weights][300 - k]), expected)


def test_bottlenecks_are_cophenetic_distances():
    expected = squareform(hierarchy.cophenet(hierarchy.linkage(pdist(X), "single")))
    np.testing.assert_allclose(TREE.bottleneck_matrix(), expected)
    np.testing.assert_allclose(TREE.bottleneck(np.arange(300)[:, None], np.arange(300)), expected)
    assert TREE.bottleneck(4, 9) == pytest.approx(expected[4, 9])
    assert TREE.bottleneck([], []).shape == (0,)


def test_connected_intensity_is_the_best_paths_weakest_link():
    R = squareform(np.random.default_rng(1).integers(0, 9, 21) / 10) + np.eye(7)
    tree = sw.maximum_spanning_tree(R)
    for u, v in zip(*np.triu_indices(7, 1), strict=True):
        best = max(R[p[:-1], p[1:]].min() for p in nx.all_simple_paths(nx.complete_graph(7), u, v))
        path = tree.path(u, v)
        assert tree.bottleneck(u, v) == best == R[path[:-1], path[1:]].min()
    assert tree.bottleneck(2, 2) == 1
    np.testing.assert_array_equal(tree.linkage()[:, 2], 1 - tree.weights)


def test_paths_degrees_and_leaves_are_networkxs():
    graph = TREE.to_networkx()
    assert nx.is_tree(graph)
    assert graph.size("weight") == pytest.approx(TREE.total_weight)
    assert TREE.degrees.tolist() == [degree for _, degree in graph.degree]
    assert TREE.leaves.tolist() == [vertex for vertex, degree in graph.degree if degree == 1]
    for u, v in (0, 299), (150, 3), (8, 8):
        assert TREE.path(u, v).tolist() == nx.shortest_path(graph, u, v)


def test_a_similarity_cut_allows_for_rounding():
    r = 1 - 0.1 * 6
    tree = sw.maximum_spanning_tree([[1, r], [r, 1]])
    assert r < 0.4
    assert tree.cut(threshold=0.4).tolist() == [0, 0]
    assert tree.cut(threshold=0.4 + 1e-9).tolist() == [0, 1]


@pytest.mark.parametrize("step", [1, 0.1])
def test_breaking_a_tie_warns(step):
    with pytest.warns(sw.SpanwoodWarning, match="tie"):
        labels = sw.minimum_spanning_tree(np.arange(4)[:, None] * step).cut(2)
    assert set(labels) == {0, 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 0}, "=0 .*=3"),
        ({"n_clusters": 4}, "=4 .*=3"),
        ({"n_clusters": 3}, "=3 .* 2 distinct"),
        ({"n_clusters": 1.5}, "integer"),
        ({"threshold": np.nan}, "number"),
        ({}, "either"),
        ({"n_clusters": 1, "threshold": 1}, "not both"),
    ],
)
def test_bad_cuts(options, message):
    with pytest.raises(ValueError, match=message):
        sw.minimum_spanning_tree([[0], [0], [1]]).cut(**options)


@pytest.mark.parametrize("vertex", [-1, 4, "z", 0.5])
def test_unknown_vertices(vertex):
    for ask in NAMED.path, NAMED.bottleneck:
        with pytest.raises(ValueError, match=f"no vertex {vertex!r}"):
            ask(0, vertex)


def test_names_stay_with_the_tree():
    assert NAMED.to_dataframe().to_numpy().tolist() == [["a", "b", 1], ["b", "c", 2], ["c", "d", 7]]
    assert list(NAMED.to_networkx()) == NAMED.path("a", "d").tolist() == list("abcd")
    assert NAMED.bottleneck("a", ["c", "d"]).tolist() == [2, 7]


def test_to_sparse_keeps_zero_edges():
    tree = sw.minimum_spanning_tree([[0], [0], [1]])
    again = sw.minimum_spanning_tree(tree.to_sparse(), "precomputed")
    assert (again.edges.tolist(), again.weights.tolist()) == ([[0, 1], [0, 2]], [0, 1])


def test_a_tree_is_immutable_also_after_pickling():
    NAMED.bottleneck(0, 1)
    for tree in NAMED, pickle.loads(pickle.dumps(NAMED)):
        assert tree.bottleneck("a", "d") == 7
        with pytest.raises(AttributeError):
            tree.weights = None
        for array in tree.edges, tree.weights, tree.degrees:
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 0


def test_a_matrix_that_cannot_fit_is_refused_at_once():
    with pytest.raises(MemoryError, match=r"32,000.00 GB.*bottleneck\(u, v\)"):
        sw.minimum_spanning_tree(np.zeros((2_000_000, 1))).bottleneck_matrix()
