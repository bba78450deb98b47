import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import calinski_harabasz_score, silhouette_score

import spanwood as sw


def same_partition(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


@pytest.mark.parametrize("kind", ["single", "euclidean", "max_min", "dot", "grey"])
@pytest.mark.parametrize("tied", [False, True])
def test_scores_equal_those_of_scikit_learn(kind, tied):
    rng = np.random.default_rng(0)
    X = rng.integers(1, 4, (30, 2)) ** [2.0, 3] if tied else rng.lognormal(size=(30, 3))
    if kind == "single":
        model, data, distances = sw.SingleLinkage().fit(X), X, squareform(pdist(X))
    else:
        model = (
            sw.GreyClustering() if kind == "grey" else sw.FuzzyClustering(similarity=kind)
        ).fit(X)
        data, distances = model.tables()["scaled data"], 1 - model.tables()["similarity"]
    table = model.levels()
    assert_allclose(table["gap"][:-1], np.abs(np.diff(table["threshold"])), atol=1e-9)
    inner = table[table["n_clusters"].between(2, 29)]
    assert len(inner) > 2
    assert table.drop(inner.index)[["silhouette", "f", "f_critical"]].isna().all(axis=None)
    for level in inner.itertuples():
        labels, k = model.tree_.cut(threshold=level.threshold), level.n_clusters
        assert labels.max() + 1 == k
        expected = silhouette_score(distances, labels, metric="precomputed")
        assert level.silhouette == pytest.approx(expected, abs=1e-12)
        assert level.f_critical == pytest.approx(stats.f.ppf(0.95, k - 1, 30 - k))
        if k < len(np.unique(X, axis=0)):
            assert level.f == pytest.approx(calinski_harabasz_score(data, labels))


@pytest.mark.parametrize("rule", sw.thresholds.RULES)
def test_each_rule_takes_its_best_level(rule):
    X = np.random.default_rng(1).normal(size=(25, 2))
    model = sw.FuzzyClustering(rule=rule).fit(X)
    table = model.levels().eval("f_ratio = f / f_critical")[1:-1]
    assert model.threshold_ == table["threshold"][table[rule].idxmax()]
    assert sw.thresholds.choose(model.levels(), rule)["n_clusters"] == model.n_clusters_


def test_ties_go_to_fewer_classes():
    assert sw.SingleLinkage(rule="gap").fit([[0], [0.1], [0.3], [0.6]]).n_clusters_ == 2


@pytest.mark.parametrize("make", [sw.SingleLinkage, sw.FuzzyClustering])
def test_levels_that_differ_by_rounding_are_one(make):
    model = make().fit(np.arange(50)[:, None] * 0.1 + 7)
    assert list(model.levels()["n_clusters"]) == [50, 1]
    assert model.n_clusters_ == 1


@pytest.mark.parametrize("copies", [3, 40])
def test_many_repeats_count_once(copies):
    truth = np.arange(90) % 3
    X = np.random.default_rng(6).normal(size=(90, 2)) + 12 * truth[:, None]
    for make in sw.SingleLinkage, sw.FuzzyClustering:
        model = make().fit(np.tile(X, (copies, 1)))
        assert_array_equal(model.labels_, np.tile(truth, copies))
        assert_allclose(model.levels()["silhouette"][1:], make().fit(X).levels()["silhouette"][1:])
    given = squareform(pdist(np.tile(X, (3, 1))))
    assert sw.SingleLinkage(metric="precomputed").fit(given).n_clusters_ == 3


def test_rounded_blobs_and_a_few_repeated_points():
    truth = np.arange(6000) % 3
    X = (np.random.default_rng(7).uniform(0, 6, (6000, 2)) + 20 * truth[:, None]).round()
    assert_array_equal(sw.FuzzyClustering().fit_predict(X), truth)
    assert_array_equal(sw.FuzzyClustering().fit_predict(truth[:, None] ** 2), truth)


def test_the_function_gives_the_estimators_tables():
    X = pd.DataFrame(np.random.default_rng(2).random((9, 2)), list("abcdefghi"))
    model = sw.SingleLinkage(metric="manhattan").fit(X)
    pd.testing.assert_frame_equal(sw.thresholds.levels(model.tree_, X, "manhattan"), model.levels())
    R = sw.fuzzy.similarity_matrix(X)
    table = sw.thresholds.levels(sw.maximum_spanning_tree(R), R, members=False)
    assert_allclose(table["silhouette"], sw.FuzzyClustering().fit(X).levels()["silhouette"])
    assert "members" not in table
    with pytest.raises(ValueError, match="has 8 rows, but the tree has 9"):
        sw.thresholds.levels(model.tree_, X[1:])
    with pytest.raises(ValueError, match="needs rows of data"):
        sw.FuzzyClustering(similarity="precomputed", rule="f").fit(R)


def test_a_sparse_graph_is_cut_at_its_widest_gap():
    chain = sparse.diags_array([[1.0, 2, 9, 1]], offsets=[1])
    assert_array_equal(sw.SingleLinkage(metric="precomputed").fit_predict(chain), [0, 0, 0, 1, 1])
    forest = sparse.block_diag([chain, chain])
    assert_array_equal(
        sw.SingleLinkage(metric="precomputed").fit_predict(forest), [0] * 5 + [1] * 5
    )


def test_sampled_silhouettes_are_close_to_exact_ones():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(3500, 2)) + rng.integers(4, size=(3500, 1)) ** 2 * 9
    model = sw.SingleLinkage().fit(X)
    table = model.levels().set_index("n_clusters")
    for k in 2, 4, 30, 1000:
        labels = model.tree_.cut(n_clusters=k)
        assert table["silhouette"][k] == pytest.approx(silhouette_score(X, labels), abs=0.03)
        assert table["f"][k] == pytest.approx(calinski_harabasz_score(X, labels))


@pytest.mark.parametrize("make", [sw.SingleLinkage, sw.FuzzyClustering])
@pytest.mark.parametrize("sizes", [[30_000, 3], [5] * 4000])
def test_a_large_table_keeps_tiny_and_numerous_classes(make, sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    X = 100.0 * np.c_[truth // 64, truth % 64] + np.random.default_rng(4).random((len(truth), 2))
    assert_array_equal(make().fit_predict(X + 100 * truth[:, None] * (len(sizes) == 2)), truth)


@pytest.mark.parametrize("make", [sw.SingleLinkage, sw.FuzzyClustering, sw.GreyClustering])
def test_the_sample_ignores_row_order_and_threads(make):
    rng = np.random.default_rng(5)
    X, order = (rng.normal(size=(4000, 2)) * 9).round(1), rng.permutation(4000)
    first, second = make(n_jobs=1).fit(X), make(n_jobs=2).fit(X[order])
    assert_array_equal(first.levels()["silhouette"], second.levels()["silhouette"])
    assert same_partition(first.labels_[order], second.labels_)


def test_f_does_not_overflow_where_the_range_does():
    X = np.array([[-10], [-9], [0], [8], [10]])
    model = sw.SingleLinkage(rule="f")
    assert_allclose(model.fit(X * 1e307).levels()["f"], model.fit(X).levels()["f"])


def test_a_table_from_a_file_gives_the_same_choice(tmp_path):
    # The widest gap, from 0 to 10, is that of single rows, which do not compete.
    sw.SingleLinkage().fit([[0], [10], [21], [35]]).levels().to_csv(tmp_path / "levels.csv")
    assert sw.thresholds.choose(pd.read_csv(tmp_path / "levels.csv"), "gap")["n_clusters"] == 2
