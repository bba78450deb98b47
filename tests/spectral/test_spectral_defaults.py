"""What must come out right with no options: the count, wild cells, and mistaken matrices."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score as ari

from spanwood import GreySpectralClustering


def from_affinities(matrix, k=2):
    return GreySpectralClustering(k, affinity="precomputed").fit(matrix)


@pytest.mark.parametrize("step", [1, 0.1])
def test_rounding_steps_are_not_counted(step):
    y = np.arange(600) % 3
    X = step * np.round(np.random.default_rng(0).normal(size=600) + 12 * y)[:, None]
    assert ari(y, GreySpectralClustering().fit_predict(X)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_rounded_columns_are_not_split_beside_others(seed):
    r, y = np.random.default_rng(seed), np.arange(300) % 3
    groups = r.normal(size=300) + 10 * y
    for X in np.c_[groups.round(), r.random(300)], np.c_[r.integers(1, 6, 300), groups]:
        assert ari(y, GreySpectralClustering().fit_predict(X)) == 1


def test_the_count_goes_past_twenty_only_for_real_groups():
    r, y = np.random.default_rng(0), np.arange(540) % 27
    X = r.normal(size=(540, 5)) + 30 * r.normal(size=(27, 5))[y]
    assert ari(y, GreySpectralClustering().fit_predict(X)) == 1
    y = np.arange(450) % 45
    X = r.normal(size=(450, 8)) + 15 * r.normal(size=(45, 8))[y]
    assert ari(y, GreySpectralClustering().fit_predict(X)) > 0.97
    assert GreySpectralClustering().fit(r.normal(size=(2000, 1))).n_clusters_ < 16


@pytest.mark.parametrize("n_neighbors", [None, 10])
@pytest.mark.parametrize("column", [0, 1])
@pytest.mark.parametrize("count", [1, 4])
def test_wild_cells_change_no_other_row(count, column, n_neighbors):
    y = np.arange(300) % 3
    X = np.random.default_rng(0).normal(size=(300, 2)) + np.c_[12 * y, 0 * y]
    model = GreySpectralClustering(3, n_neighbors=n_neighbors)
    clean = model.fit_predict(X)
    X[:count, column] = 999
    assert ari(clean[count:], model.fit_predict(X)[count:]) > 0.95
    np.testing.assert_array_equal(model.predict(X), model.labels_)


def test_a_small_distant_group_is_not_taken_for_wild_cells():
    y = (np.arange(510) < 8).astype(int)
    X = np.random.default_rng(0).normal(size=(510, 2)) + 100 * y[:, None]
    assert ari(y, GreySpectralClustering(2).fit_predict(X)) == 1


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "chebyshev"])
@pytest.mark.parametrize("n", [6, 8, 30])
def test_small_distance_matrices_are_refused(n, metric):
    for seed in range(10):
        X = 10 * np.random.default_rng(seed).normal(size=(n, 2 + seed % 3))
        with pytest.raises(ValueError, match="holds distances"):
            from_affinities(cdist(X, X, metric))


@pytest.mark.parametrize("width", [2, 20])
@pytest.mark.parametrize("unit", [1, 100])
def test_small_kernels_without_a_diagonal_are_accepted(width, unit):
    y = np.arange(6) % 2
    for seed in range(10):
        X = np.random.default_rng(seed).normal(size=(6, 2)) + 6 * y[:, None]
        kernel = unit * np.exp(-cdist(X, X) / width) * (1 - np.eye(6))
        assert ari(y, from_affinities(kernel).labels_) == 1


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_equal_items_of_a_matrix_are_never_split(form):
    X = np.array([[0.0], [0], [1], [1], [5], [5], [0]])
    kernel = form(np.exp(-cdist(X, X)))
    assert from_affinities(kernel, 3).labels_.tolist() == [0, 0, 1, 1, 2, 2, 0]
    with pytest.raises(ValueError, match="more than the 3 distinct"):
        from_affinities(kernel, 4)


def test_a_wild_row_in_a_sample_takes_no_cluster():
    y = np.arange(1200) % 3
    X = np.random.default_rng(0).normal(size=(1200, 3)) + 8 * y[:, None]
    X[0] = 1e6
    for seed in range(4):
        model = GreySpectralClustering(3, random_state=seed, n_landmarks=100, max_samples=800)
        assert ari(y[1:], model.fit_predict(X)[1:]) == 1
