"""What must not change the contact cut, its edge cases, and its core's guards."""

import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

import spanwood as sw
from spanwood import _core
from spanwood._base import context


def blobs(n, d=2, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) + 4.5 * rng.integers(3, size=(n, 1)) * np.eye(d)[0]


def labels(X, k=3, **options):
    return sw.ContactCut(k, **options).fit_predict(X).tolist()


@pytest.mark.parametrize("k", [None, 3])
@pytest.mark.parametrize("d", [1, 2, 6, 70])
def test_the_order_of_rows_with_many_ties(d, k):
    X = (2 * blobs(400, d)).round()
    order = np.random.default_rng(1).permutation(400)
    assert adjusted_rand_score(np.take(labels(X, k), order), labels(X[order], k)) == 1


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_the_number_of_threads(metric):
    X = blobs(30_000)
    alone = sw.ContactCut(3, metric=metric, n_jobs=1).fit(X)
    with ThreadPoolExecutor(2) as pool:
        for model in pool.map(lambda n: sw.ContactCut(3, metric=metric, n_jobs=n).fit(X), [2, 5]):
            assert np.array_equal(model.labels_, alone.labels_)
            assert model.cuts_.equals(alone.cuts_)
            assert model.levels_.equals(alone.levels_)


@pytest.mark.parametrize("d", [2, 5, 60])
@pytest.mark.parametrize("k", [None, 3])
def test_the_unit_the_origin_and_constant_columns(d, k):
    X = blobs(300, d)
    expected = labels(X, k)
    for changed in X * 1e200, X * 1e-200, X + 1e6, np.c_[X, np.full((300, 60), 14.62)]:
        assert labels(changed, k) == expected


def test_the_layout_of_the_input():
    X = (100 * blobs(200)).round()
    frozen = X.copy()
    frozen.setflags(write=False)
    strided = np.repeat(X, 2, axis=1)[:, ::2]
    for form in (
        frozen,
        strided,
        np.asfortranarray(X),
        X.astype(int),
        np.float32(X),
        pl.DataFrame(X),
    ):
        assert labels(form) == labels(X)


def test_editing_the_input_changes_a_refit_but_not_the_fitted_model():
    X = blobs(200)
    original, model = X.copy(), sw.ContactCut(3).fit(X)
    X[:] = blobs(200, seed=1)
    assert np.array_equal(model.recut(3).predict(original), model.labels_)
    assert model.fit_predict(X).tolist() == labels(X.copy())


@pytest.mark.parametrize("n", [1, 1000])
def test_one_distinct_row(n):
    model = sw.ContactCut(reject=True).fit(np.full((n, 2), 7.0))
    assert not model.labels_.any()
    assert model.predict([[7, 7], [8, 8]]).tolist() == [0, -1]
    assert model.predict_proba([[8, 8]]).tolist() == [[1]]
    assert (model.outlier_scores_ == 1).all()
    assert model.cuts_.empty


@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_gives_exactly_the_clusters_asked_for(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 60), rng.choice([1, 2, 3, 7])
    X = (
        rng.integers(4, size=shape)
        if seed % 2
        else rng.normal(size=shape) * rng.lognormal(0, 5, shape)
    )
    _, first, point = np.unique(X, axis=0, return_index=True, return_inverse=True)
    for k in None, 1, rng.integers(len(first)) + 1, len(first):
        model = sw.ContactCut(k).fit(X)
        assert list(dict.fromkeys(model.labels_)) == list(range(model.n_clusters_))
        assert k in (None, model.n_clusters_)
        assert np.array_equal(model.labels_, model.labels_[first][point.ravel()])
        assert np.isfinite(np.c_[model.memberships_, model.outlier_scores_]).all()
        assert np.isfinite(model.cuts_.to_numpy()).all()


def test_regular_points_are_one_cluster():
    lattice = np.indices((150, 150)).reshape(2, -1).T
    for X in lattice, np.indices((500, 500)).reshape(2, -1).T, np.arange(22_500).cumsum()[:, None]:
        assert sw.ContactCut().fit(X).n_clusters_ == 1


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_an_interrupted_recut_leaves_the_library_working():
    model = sw.ContactCut(1).fit(blobs(100_000))
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            model.recut(50_000)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert model.recut(3).n_clusters_ == 3


@pytest.mark.parametrize("seed", range(150))
def test_spoilt_arguments_to_the_core_raise_or_give_valid_labels(seed):
    rng = np.random.default_rng(seed)
    X = blobs(40, 1 + seed % 5)
    points = sw.ContactCut(1).fit(X)._points
    arrays = [np.array(array) for array in points[:7]]
    spoilt = arrays[which := seed % 7]
    if seed % 4 == 0:
        arrays[which] = spoilt[: rng.integers(len(spoilt))]
    else:
        junk = (
            [0, -1, 1e-320, 1e308, np.nan, np.inf] if spoilt.dtype == float else [0, 39, 40, 2**31]
        )
        spoilt.flat[rng.integers(spoilt.size, size=3)] = rng.choice(junk)
    k = int(rng.choice([0, 1, 3, 40, 41]))
    try:
        found = _core.contact_cut((*arrays, *points[7:]), k, 1, context(2))[0]
    except ValueError:
        return
    assert found.max() < (k or 40)


@pytest.mark.parametrize("k", [None, 5])
def test_word_counts_give_the_same_clusters_dense_as_sparse(k):
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(1000, 0.05), 5) * 0.6 + 0.4 / 1000
    counts = np.array([rng.multinomial(30, topics[row % 5]) for row in range(400)])
    X = counts * rng.uniform(1, 2, 1000)
    assert labels(X, k, metric="cosine") == labels(csr_array(X), k, metric="cosine")
