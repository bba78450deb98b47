"""The default choice of a level takes neither rounding, chance, a wild row nor a cap for groups."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import radius_neighbors_graph

import spanwood as sw

each_estimator = pytest.mark.parametrize("make", [sw.SingleLinkage, sw.FuzzyClustering])


@each_estimator
@pytest.mark.parametrize(("n", "gap"), [(300, 8), (300, 12), (3300, 12)])
@pytest.mark.parametrize("step", [1, 0.001])
def test_rounding_steps_are_not_groups(make, n, gap, step):
    rng, y = np.random.default_rng(0), np.arange(n) % 3
    X = step * np.c_[np.round(rng.normal(size=n) + gap * y), rng.random(n)]
    assert_array_equal(make().fit_predict(X), y)
    assert_array_equal(make().fit_predict(X[:, :1]), y)
    assert make().fit(X[y == 0]).n_clusters_ == make().fit(X[y == 0, :1]).n_clusters_ == 1


@each_estimator
@pytest.mark.parametrize("width", [1, 2, 8])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_chance_gaps_are_not_groups(make, width, kind):
    draws = getattr(np.random.default_rng(1), kind)(size=(10, 200, width))
    assert sum(make().fit(X).n_clusters_ == 1 for X in draws) >= 9


@each_estimator
@pytest.mark.parametrize(
    "draw",
    [
        lambda r: r.lognormal(size=(300, 1)),
        lambda r: r.lognormal(size=(300, 3)),
        lambda r: r.lognormal(2, size=(300, 1)).round(),
        lambda r: r.lognormal(2, size=(300, 2)).round(),
        lambda r: np.c_[np.log1p(r.poisson(4, 300)), r.random(300) / 5],
        lambda r: np.c_[np.sqrt(r.poisson(2, 300)), r.random(300) / 5],
        lambda r: r.standard_t(3, (300, 2)),
        lambda r: r.poisson(4, (300, 5)),
        lambda r: r.random((30, 2)),
        lambda r: r.normal(size=(20, 4)),
        lambda r: r.exponential(size=(40, 1)),
    ],
)
def test_tails_counts_and_small_clouds_are_one_class(make, draw):
    rng = np.random.default_rng(0)
    assert sum(make().fit(draw(rng)).n_clusters_ == 1 for _ in range(20)) >= 17


@each_estimator
@pytest.mark.parametrize("sizes", [(7, 7, 7), (20, 10, 5), (300, 6), (1000, 4)])
def test_small_groups_that_are_real_are_found(make, sizes):
    y = np.repeat(range(len(sizes)), sizes)
    for seed in range(5):
        X = np.random.default_rng(seed).normal(size=(len(y), 3)) + 12 * np.eye(3)[y]
        assert_array_equal(make().fit_predict(X), y)


def test_an_outlier_of_a_small_table_stands_alone():
    X = np.random.default_rng(0).normal(size=(30, 4))
    X[0] = 5
    assert_array_equal(sw.SingleLinkage().fit_predict(X), np.arange(30) > 0)


def test_unrelated_sequences_are_one_group():
    assert (
        sw.GreyClustering(relation="deng")
        .fit(np.random.default_rng(2).random((200, 12)))
        .n_clusters_
        == 1
    )


def test_the_plain_silhouette_always_splits():
    X = np.random.default_rng(2).random((200, 2))
    model = sw.SingleLinkage(rule="silhouette").fit(X)
    assert model.n_clusters_ == sw.thresholds.choose(model.levels())["n_clusters"] > 1


@each_estimator
@pytest.mark.parametrize("seed", range(8))
def test_a_wild_cell_changes_nothing_else(make, seed):
    rng = np.random.default_rng(seed)
    y = np.arange(rng.integers(25, 300)) % 3
    X = rng.normal(size=(len(y), 3)) + 14 * np.eye(3)[y]
    X[0, seed % 3] = (-1) ** seed * 10 ** rng.uniform(3, 6)
    assert_array_equal(make().fit_predict(X), np.append(0, 1 + (y[1:] - 1) % 3))


@each_estimator
@pytest.mark.parametrize("n", [12, 200])
def test_a_wild_row_beside_one_cloud_stands_alone(make, n):
    X = np.random.default_rng(3).normal(size=(n, 3))
    X[0] = 500
    assert_array_equal(make().fit_predict(X), np.arange(n) > 0)


@each_estimator
@pytest.mark.parametrize("copies", [2, 5])
def test_the_cap_on_listed_levels_is_not_a_count(make, copies):
    rng = np.random.default_rng(0)
    X = rng.random((2000, 2)).repeat(copies, 0) + 1e-6 * rng.normal(size=(2000 * copies, 2))
    assert make().fit(X).n_clusters_ == 2000


def test_thousands_of_groups_that_nearly_touch():
    y = np.arange(15_000) // 10
    X = np.random.default_rng(4).normal(size=(len(y), 2)) + 8 * np.c_[y // 40, y % 40]
    assert adjusted_rand_score(y, sw.SingleLinkage().fit_predict(X)) > 0.97


def test_a_wide_gap_parts_groups_of_any_shape():
    X, y = make_circles(600, noise=0.02, factor=0.4, random_state=0)
    assert adjusted_rand_score(y, sw.SingleLinkage().fit_predict(X)) == 1
    given = sw.SingleLinkage(metric="precomputed").fit_predict(squareform(pdist(X)))
    assert adjusted_rand_score(y, given) == 1


@pytest.mark.parametrize("k", [1, 3])
def test_a_sparse_graph_is_cut_only_at_real_gaps(k):
    y = np.arange(90) % k
    for seed in range(5):
        X = np.random.default_rng(seed).random((90, 2)) + 2 * y[:, None]
        graph = radius_neighbors_graph(X, 3, mode="distance")
        assert_array_equal(sw.SingleLinkage(metric="precomputed").fit_predict(graph), y)


def test_equal_items_of_a_matrix_are_never_split():
    distances = squareform(pdist(np.repeat([[0], [1], [3]], 2, 0)))
    for model, matrix in [
        (sw.SingleLinkage(4, metric="precomputed"), distances),
        (sw.FuzzyClustering(4, similarity="precomputed"), 1 - distances / 4),
        (sw.GreyClustering(4, relation="precomputed"), 1 - distances / 4),
    ]:
        with pytest.raises(ValueError, match="n_clusters=4 is more than the 3 distinct"):
            model.fit(matrix)


@pytest.mark.parametrize("make", [sw.FuzzyClustering, sw.GreyClustering])
def test_too_little_memory_is_refused_with_the_size(make, monkeypatch):
    monkeypatch.setattr("spanwood._base._memory.available_bytes", lambda: 10**7)
    with pytest.raises(MemoryError, match=r"500,000 rows needs 0\.1\d GB"):
        make().fit(np.zeros((500_000, 2)))
