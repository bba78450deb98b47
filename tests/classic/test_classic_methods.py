import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn import cluster
from sklearn.datasets import make_blobs

from spanwood.cluster.classic import KMeans, Ward
from spanwood.metrics import adjusted_rand

CLOUD = np.random.default_rng(0).normal(size=(80, 3)) * [1, 20, 3] + 100


@pytest.mark.parametrize("k", [1, 2, 7, 80])
def test_ward_is_scipys(k):
    merges, model = linkage(CLOUD, "ward"), Ward(k).fit(CLOUD)
    assert adjusted_rand(fcluster(merges, k, "maxclust"), model.labels_) == 1
    assert model.describe().tree.weights == pytest.approx(merges[:, 2])
    assert Ward(threshold=model.threshold_).fit(CLOUD).n_clusters_ == k


def test_kmeans_is_as_tight_as_scikit_learns():
    labels = KMeans(4).fit_predict(CLOUD)
    squares = sum(CLOUD[labels == j].var(axis=0).sum() * np.sum(labels == j) for j in range(4))
    assert squares <= 1.01 * cluster.KMeans(4, n_init=50, random_state=0).fit(CLOUD).inertia_


@pytest.mark.parametrize("method", [KMeans, Ward])
def test_the_count_goes_past_ten_and_a_sample_stands_for_a_large_table(method, monkeypatch):
    monkeypatch.setattr("spanwood.cluster.classic._ward.MAX_EXACT_ROWS", 200)
    monkeypatch.setattr("spanwood.cluster.classic._kmeans._STARTING_ROWS", 200)
    X, truth = make_blobs(600, centers=20 * np.array(list(np.ndindex(3, 4))), random_state=0)
    model = method().fit(X)
    assert adjusted_rand(truth, model.labels_) == 1
    assert model.predict(X).tolist() == model.labels_.tolist()


@pytest.mark.filterwarnings("ignore:a tie")
@pytest.mark.parametrize("method", [KMeans, Ward])
def test_the_order_of_tied_rows_does_not_matter(method):
    rng = np.random.default_rng(0)
    X, order = rng.integers(5, size=(60, 2)), rng.permutation(60)
    assert adjusted_rand(method(5).fit_predict(X)[order], method(5).fit_predict(X[order])) == 1


@pytest.mark.parametrize("method", [KMeans, Ward])
def test_equal_rows_are_never_split(method):
    assert method().fit([[1, 2]] * 5).n_clusters_ == 1
    with pytest.raises(ValueError, match="3 is more than the 2 distinct"):
        method(3).fit([[0], [0], [1], [1]])


@pytest.mark.parametrize("make", [KMeans, Ward])
def test_rounding_steps_are_not_counted(make):
    y = np.arange(600) % 3
    X = (np.random.default_rng(0).normal(size=600) + 9 * y).round()[:, None]
    assert list(make().fit_predict(X)) == list(y)
