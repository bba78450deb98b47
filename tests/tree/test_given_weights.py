"""Matrices, sparse graphs and edge lists."""

import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances

import spanwood as sw
from spanwood.reference.trees import kruskal

POINTS = np.random.default_rng(0).normal(size=(90, 4))
D = squareform(pdist(POINTS))


def tree_of(given):
    return sw.minimum_spanning_tree(given, "precomputed")


def stored(matrix):
    """Every cell as a stored entry, zeros too."""
    return sparse.coo_array((matrix.ravel(), tuple(np.indices(matrix.shape).reshape(2, -1))))


def changed(matrix, value, *cells):
    matrix = matrix.copy()
    for cell in cells:
        matrix[cell] = value
    return matrix


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, squareform, stored])
def test_zero_and_tiny_weights_are_edges(form):
    assert tree_of(form(squareform(pdist([[0], [0], [1]])))).weights.tolist() == [0, 1]
    tiny = 1e-9 * squareform(pdist([[0], [1], [3]]))
    assert tree_of(form(tiny)).weights.tolist() == [1e-9, 2e-9]


@pytest.mark.parametrize("given", [[[0]], [], sparse.csr_array((1, 1))])
def test_one_item(given):
    assert (tree_of(given).n_vertices, len(tree_of(given).edges)) == (1, 0)


def test_layouts_and_types_give_one_result():
    whole = (10 * D).round()
    expected = tree_of(whole)
    for given in [
        whole.astype(np.float32),
        whole.astype(int),
        whole.astype(">f8"),
        whole[::-1, ::-1].copy()[::-1, ::-1],
        np.repeat(whole, 2, axis=1)[:, ::2],
        np.repeat(squareform(whole), 2)[::2],
        squareform(whole).astype(np.float32),
        pd.Series(squareform(whole)),
        pd.DataFrame(whole),
        stored(whole).tocsc(),
    ]:
        np.testing.assert_array_equal(tree_of(given).edges, expected.edges)
        np.testing.assert_array_equal(tree_of(given).weights, expected.weights)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("form", [np.asarray, squareform])
def test_a_mapped_matrix_is_not_copied(tmp_path, form, dtype):
    points = np.random.default_rng(0).random((1000, 2))
    np.save(tmp_path / "D.npy", form(pdist(points)).astype(dtype))
    mapped = np.load(tmp_path / "D.npy", mmap_mode="r")
    tracemalloc.start()
    tree = tree_of(mapped)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mapped.nbytes / 20
    np.testing.assert_allclose(tree.weights, sw.minimum_spanning_tree(points).weights, rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_rounding_level_asymmetry_is_accepted(metric, dtype):
    exact = pdist(POINTS, metric)
    rough = pairwise_distances(POINTS.astype(dtype), metric=metric)
    rough *= 1 + 4 * np.finfo(dtype).eps * np.tri(len(rough), dtype=dtype)
    np.testing.assert_array_equal(tree_of(rough).edges, tree_of(exact).edges)
    np.testing.assert_array_equal(tree_of(np.asfortranarray(rough)).weights, tree_of(rough).weights)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (changed(D, 9, (70, 3)), "not symmetric: row 3, column 70 is .*row 70, column 3 is 9"),
        (np.asfortranarray(changed(D, 9, (70, 3))), "not symmetric: row 3, column 70"),
        (
            changed(np.where(D > 1, 1e12, D), 0.123, (0, 1), (2, 1))
            * changed(np.ones_like(D), 2, (0, 1)),
            "not symmetric",
        ),
        (stored(changed(D, 9, (70, 3))), "not symmetric: row 3, column 70"),
        (changed(D, np.nan, (70, 3)), "NaN at row 70, column 3"),
        (changed(D, np.nan, (70, 3), (3, 70)), "NaN at row 3, column 70"),
        (changed(D, np.nan, (5, 5)), "NaN at row 5, column 5"),
        (changed(D, np.inf, (70, 3), (3, 70)), "infinity at row 3, column 70"),
        (changed(D, np.inf, (70, 3)), "infinity at row 70, column 3"),
        (changed(squareform(D), np.nan, 89), "NaN at row 1, column 2"),
        (stored(changed(D, np.nan, (70, 3))), "NaN at row 70, column 3"),
        (changed(D, -1, (70, 3), (3, 70)), "Negative.*row 3, column 70"),
        (np.exp(-D), "zero diagonal.*similarity"),
        (stored(np.exp(-D)), "similarity"),
        (D[:5], "must be square"),
        (sparse.csr_array((2, 3)), "must be square"),
        (np.ones(4), r"n\(n-1\)/2"),
        (np.ones((2, 2, 2)), "Expected 2D"),
        (3, "Expected 2D"),
    ],
)
def test_bad_distances(given, message):
    with pytest.raises(ValueError, match=message):
        tree_of(given)


def test_distances_given_as_similarities():
    for given in D, stored(D):
        with pytest.raises(ValueError, match="as in a distance matrix"):
            sw.maximum_spanning_tree(given)


@pytest.mark.parametrize("seed", range(12))
def test_graphs_against_kruskal_and_networkx(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 60)
    u, v = np.nonzero(np.triu(rng.random((n, n)) < rng.uniform(0.5, 6) / n, 1))
    w = rng.integers(-2, 4, len(u)).astype(float)
    upper = sparse.csr_array((w, (u, v)), (n, n))
    wide = upper.copy()
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    both = sparse.coo_matrix((np.r_[w, w], (np.r_[u, v], np.r_[v, u])), (n, n))
    graph = nx.empty_graph(n)
    graph.add_weighted_edges_from(zip(u, v, w, strict=True))
    for build, theirs, sign in (
        (sw.minimum_spanning_tree, nx.minimum_spanning_tree, 1),
        (sw.maximum_spanning_tree, nx.maximum_spanning_tree, -1),
    ):
        expected = kruskal(n, zip(sign * w, u, v, strict=True))
        trees = [build(given, "precomputed") for given in (upper, upper.T, wide, both)]
        trees.append(
            build(
                np.r_[np.c_[v, u, w], np.c_[u, v, w + sign], [[0, 0, -9 * sign]]],
                "edges",
                n_vertices=n,
            )
        )
        for tree in trees:
            assert list(zip(sign * tree.weights, *tree.edges.T, strict=True)) == expected
            assert tree.total_weight == theirs(graph).size("weight")
            assert tree.n_components == nx.number_connected_components(graph)


def test_a_large_graph_against_scipy():
    rng = np.random.default_rng(0)
    graph = sparse.triu(
        sparse.random_array((50_000, 50_000), density=3e-4, random_state=rng), 1
    ).tocsr()
    # Older SciPy takes only 32-bit indices, which its matrix class chooses.
    narrow = sparse.csr_matrix((graph.data, graph.indices, graph.indptr), graph.shape)
    expected = np.sort(sparse.csgraph.minimum_spanning_tree(narrow).data)
    np.testing.assert_array_equal(tree_of(graph).weights, expected)


def test_an_unsorted_sparse_matrix_is_left_alone():
    graph = sparse.csr_array(([5.0, 1.0, 2.0], [2, 1, 1], [0, 3, 3, 3]), (3, 3))
    assert tree_of(graph).weights.tolist() == [3, 5]
    assert graph.indices.tolist() == [2, 1, 1]


def test_a_forest_keeps_its_components_apart():
    forest = tree_of(sparse.coo_array(([1.0, 2.0], ([0, 2], [1, 3])), (5, 5)))
    assert forest.n_components == 3
    assert forest.cut(threshold=np.inf).tolist() == forest.cut(3).tolist() == [0, 0, 1, 1, 2]
    assert forest.linkage()[:, 2].tolist() == [1, 2, np.inf, np.inf]
    assert forest.bottleneck(0, [1, 2]).tolist() == [1, np.inf]
    with pytest.raises(ValueError, match=r"n_clusters=2 .* 3 components"):
        forest.cut(2)
    with pytest.raises(ValueError, match="not connected"):
        forest.path(0, 3)


def test_an_edge_list_with_names():
    roads = pd.DataFrame({"from": ["甲", "乙", "甲"], "to": ["乙", "丙", "丙"], "km": [3, 4, 9]})
    tree = sw.minimum_spanning_tree(roads, "edges")
    assert tree.to_dataframe().to_numpy().tolist() == [["甲", "乙", 3], ["乙", "丙", 4]]
    roads.loc[1, "to"] = None
    with pytest.raises(ValueError, match="row 1, column to"):
        sw.minimum_spanning_tree(roads, "edges")


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([[0, 1]], "three columns"),
        ([[0, -1, 1]], "row 0, column 1 is -1"),
        ([[0.5, 1, 1]], "row 0, column 0 is 0.5"),
        ([[0, 1, np.nan]], "NaN at row 0, column 2"),
        ([[0, 1e12, 1]], "limit of 2,000,000,000"),
    ],
)
def test_bad_edge_lists(edges, message):
    with pytest.raises(ValueError, match=message):
        sw.minimum_spanning_tree(edges, "edges")
