"""What the method must find, at each size."""

import numpy as np
import pytest
from scipy import linalg, sparse
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.preprocessing import minmax_scale
from threadpoolctl import threadpool_limits

from spanwood import GreySpectralClustering, SpanwoodWarning
from spanwood.io import load_table

CENTRES = [[0, 0, 0], [9, 0, 3], [0, 9, 6], [9, 9, 9]]


@pytest.mark.parametrize("n", [300, 3000])
@pytest.mark.parametrize("assign_labels", ["kmeans", "recursive"])
def test_rings_and_moons(n, assign_labels):
    for X, y in (
        make_moons(n, noise=0.05, random_state=0),
        make_circles(n, noise=0.05, factor=0.5, random_state=0),
    ):
        model = GreySpectralClustering(2, n_neighbors=10, assign_labels=assign_labels)
        assert ari(y, model.fit_predict(X)) > 0.98


def test_default_beats_scikit_learn_on_the_uci_sets(shared_data):
    margins = []
    for path in sorted((shared_data / "uci").glob("*.arff")):
        table = load_table(path)
        k = table.truth.nunique()
        ours = GreySpectralClustering(k).fit_predict(table.data)
        with threadpool_limits(1):
            theirs = SpectralClustering(k, random_state=0).fit_predict(minmax_scale(table.data))
        margins.append(ari(table.truth, ours) - ari(table.truth, theirs))
    assert np.mean(margins) > 0


def test_landmarks_agree_with_the_dense_path_on_segment(shared_data):
    X = load_table(shared_data / "uci" / "segment.arff").data
    dense = GreySpectralClustering(7).fit(X)
    assert dense.n_landmarks_ == 0
    for seed in range(3):
        model = GreySpectralClustering(7, n_landmarks=500, random_state=seed).fit(X)
        assert ari(dense.labels_, model.labels_) >= 0.98


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"laplacian": "symmetric"},
        {"laplacian": "unnormalized", "power": 4},
        {"affinity": "gaussian"},
        {"assign_labels": "recursive"},
        {"n_landmarks": None, "n_neighbors": 10},
    ],
    ids=str,
)
def test_sampled_rows_and_new_rows_are_placed_alike(options):
    X, y = make_blobs(3000, centers=CENTRES, random_state=0)
    model = GreySpectralClustering(4, n_landmarks=100, max_samples=600).set_params(**options)
    model.fit(X[:2000])
    assert model.embedding_.shape == (2000, 4)
    np.testing.assert_array_equal(model.predict(X[:2000]), model.labels_)
    assert ari(y, model.predict(X)) > 0.99


def test_landmarks_start_by_themselves_and_keep_the_embedding():
    X, _ = make_blobs(2600, centers=CENTRES, cluster_std=2, random_state=0)
    dense = GreySpectralClustering(4, n_landmarks=None).fit(X)
    for max_samples, angle in (None, 0.01), (1300, 0.1):
        model = GreySpectralClustering(4, max_samples=max_samples).fit(X)
        assert (dense.n_landmarks_, model.n_landmarks_) == (0, 500)
        assert linalg.subspace_angles(dense.embedding_, model.embedding_).max() < angle


def test_landmarks_reach_a_small_far_cluster():
    y = np.repeat([0, 1], [3000, 10])
    X = 400 * y[:, None] + np.random.default_rng(0).normal(size=(len(y), 2))
    assert ari(y, GreySpectralClustering(2, n_landmarks=20).fit_predict(X)) == 1


def test_a_sample_keeps_a_row_that_is_often_repeated():
    X, y = make_blobs(2000, centers=[[0, 0], [9, 0]], random_state=0)
    X, y = np.r_[X, [[4, 20]] * 1000], np.r_[y, [2] * 1000]
    assert ari(y, GreySpectralClustering(3, n_landmarks=40, max_samples=200).fit_predict(X)) > 0.99


@pytest.mark.parametrize("k", [2, 3, 4])
@pytest.mark.parametrize("options", [{}, {"n_landmarks": 60}, {"n_neighbors": 10}], ids=str)
def test_the_number_of_clusters_is_found(k, options):
    X, y = make_blobs(200, centers=CENTRES[:k], random_state=k)
    model = GreySpectralClustering(**options).fit(X)
    assert model.n_clusters_ == k
    assert ari(y, model.labels_) == 1


def test_far_rows_get_the_nearest_cluster():
    X, _ = make_blobs(200, centers=[[0, 0], [9, 9]], random_state=0)
    for affinity in "balanced", "gaussian":
        model = GreySpectralClustering(2, affinity=affinity).fit(X)
        expected = model.predict([[0, 0], [9, 9]])
        for far in 20, 1e4:
            np.testing.assert_array_equal(model.predict([[-far, -far], [far, far]]), expected)


@pytest.mark.parametrize("n", [100, 400])
def test_a_faintly_linked_row_takes_no_cluster(n):
    X, y = make_blobs(n, centers=[[0, 0], [6, 0]], random_state=0)
    model = GreySpectralClustering(2, None, affinity="gaussian", sigma=1.5)
    labels = model.fit_predict(np.r_[X, [[36, 0]]])
    assert ari(np.r_[y, 1], labels) > 0.95


def test_surplus_components_join_their_nearest():
    y = np.repeat([0, 1, 2, 3], [20, 30, 40, 50])
    X = np.array([0, 100, 30, 120])[y, None] + np.random.default_rng(0).normal(size=(len(y), 2))
    with pytest.warns(SpanwoodWarning, match="4 components but n_clusters=2"):
        labels = GreySpectralClustering(2, n_neighbors=10).fit_predict(X)
    np.testing.assert_array_equal(labels, y % 2)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("assign_labels", ["kmeans", "recursive"])
def test_a_given_graph_of_three_components(form, assign_labels):
    W = form(linalg.block_diag(np.ones((3, 3)), [[0]], np.ones((4, 4))))
    model = GreySpectralClustering(affinity="precomputed", assign_labels=assign_labels)
    assert model.fit_predict(W).tolist() == [0, 0, 0, 1, 2, 2, 2, 2]
    with pytest.warns(SpanwoodWarning, match="3 components"):
        assert model.set_params(n_clusters=2).fit_predict(W).tolist() == [0] * 4 + [1] * 4
    for k in range(3, 9):
        labels = model.set_params(n_clusters=k).fit_predict(W)
        assert len(set(labels)) == k
        assert not set(labels[:3]) & set(labels[3:])


@pytest.mark.parametrize("side", [6, 16])
@pytest.mark.parametrize("n_neighbors", [None, 4])
def test_a_tie_between_eigenvalues_is_settled_the_same_way_each_time(side, n_neighbors):
    X = np.indices((side, side)).reshape(2, -1).T
    model = GreySpectralClustering(2, n_neighbors=n_neighbors)
    labels = model.fit_predict(X)
    order = np.random.default_rng(0).permutation(len(X))
    assert ari(labels[order], model.fit_predict(X[order])) == 1
    assert ari(labels, model.fit_predict(X * 0.1 + 7)) == 1


@pytest.mark.parametrize("k", [2, 3, 4])
def test_the_number_of_clusters_is_found_in_a_connected_neighbor_graph(k):
    X, _ = make_blobs(400, centers=np.array(CENTRES)[:k, :2], cluster_std=2, random_state=0)
    model = GreySpectralClustering(n_neighbors=10).fit(X)
    assert model.n_clusters_ == k
    assert model.eigenvalues_[1] > 0


def test_all_but_isolated_rows_still_give_the_clusters_asked_for():
    X = np.r_[np.random.default_rng(0).normal(size=100), 25, 25.1, -20, -20.1, 50, 70][:, None]
    model = GreySpectralClustering(8, None, affinity="gaussian", sigma=1).fit(X)
    assert len(set(model.labels_)) == 8
    np.testing.assert_array_equal(model.predict(X), model.labels_)
