import math
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import spanwood as sw
from spanwood.datasets import make_hooks, make_ring, make_ten_to_one


def blobs(sizes=(150, 150, 150), d=2, apart=12, seed=0):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return apart * y[:, None] + np.random.default_rng(seed).normal(size=(len(y), d)), y


def log_supports(X, labels, queries):
    """Straight from the definition, for distinct rows and m = 5."""
    radius, distance = np.sort(cdist(X, X))[:, 5], cdist(queries, X)
    ratio = (np.sort(distance)[:, 4:5] / radius) ** X.shape[1]
    log_s = 1 - (ratio + 1 / ratio) / 2
    return np.column_stack(
        [
            np.logaddexp.reduce(log_s[:, own], axis=1)
            - math.log(own.sum())
            - distance[:, own].min(axis=1) / np.median(radius)
            for own in labels == np.arange(labels.max() + 1)[:, None]
        ]
    )


@parametrize_with_checks([sw.ACMST(), sw.ACMST(n_clusters=2, reject=True)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("make", "published"), [(make_ring, 0.9938), (make_hooks, 0.9933), (make_ten_to_one, 0.9916)]
)
def test_the_papers_accuracy_is_reached(make, published):
    samples = [make(random_state=seed) for seed in range(100, 110)]
    scores = [sw.metrics.accuracy(y, sw.ACMST(2).fit_predict(X)) for X, y in samples]
    assert np.mean(scores) >= published


@pytest.mark.parametrize("d", [2, 10, 100, 1000])
def test_separate_blobs_are_found_in_any_number_of_columns(d):
    X, y = blobs((80, 80, 80), d)
    model = sw.ACMST(3).fit(X)
    assert sw.metrics.accuracy(y, model.labels_) == 1
    assert np.isfinite(model.predict_proba(blobs((5, 5, 5), d, seed=1)[0])).all()


@pytest.mark.parametrize("sizes", [(2000,), (300, 300), (100, 400, 200, 100)])
def test_the_number_of_separate_blobs_is_found(sizes):
    assert sw.ACMST().fit(blobs(sizes)[0]).n_clusters_ == len(sizes)


def test_junk_is_rejected_or_takes_the_nearest_label():
    X = np.vstack([blobs()[0], [[-40, -40], [70, 70]]])
    strict, lenient = sw.ACMST(3, reject=True).fit(X), sw.ACMST(3).fit(X)
    assert strict.labels_[-2:].tolist() == [-1, -1]
    assert lenient.labels_[-2:].tolist() == [0, 2]
    assert np.array_equal(lenient.rejected_, strict.labels_ == -1)
    assert np.array_equal(strict.predict(X), strict.labels_)
    assert strict.predict([[0, 0], [6, -30]]).tolist() == [0, -1]


@pytest.mark.parametrize("d", [1, 2, 6])
def test_predictions_follow_the_definition(d):
    X, _ = blobs((300, 200, 100), d, apart=4)
    queries = np.random.default_rng(1).normal(4, 4, (1500, d))
    model = sw.ACMST(3).fit(X)
    logs = log_supports(X, model.labels_, queries)
    shares = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))
    np.testing.assert_allclose(model.predict_proba(queries), shares, rtol=1e-6, atol=1e-10)
    assert np.array_equal(model.predict(queries), logs.argmax(axis=1))

    model.set_params(reject=True, min_support=0.01).fit(X)
    logs = log_supports(X, model.labels_, queries)
    expected = np.where(logs.max(axis=1) > math.log(0.01), logs.argmax(axis=1), -1)
    assert np.array_equal(model.predict(queries), expected)


@pytest.mark.parametrize("decimals", [1, 15])
def test_training_rows_keep_their_labels(decimals):
    X = blobs(apart=2)[0].round(decimals)
    model = sw.ACMST(5).fit(X)
    assert np.array_equal(model.predict(X), model.labels_)
    assert np.array_equal(model.predict_proba(X).argmax(axis=1), model.labels_)


def test_a_query_beyond_all_support_goes_to_the_nearest_cluster():
    model = sw.ACMST(3).fit(blobs(d=200)[0])
    far = np.full((2, 200), [[-1e3], [1e3]])
    assert model.predict(far).tolist() == [0, 2]
    assert model.predict_proba(far).tolist() == [[1, 0, 0], [0, 0, 1]]
    assert model.predict_proba(np.full((1, 200), 1e308)).sum() == 1


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_predictions_ignore_the_unit_even_beside_a_lone_point(unit):
    X = np.vstack([blobs((40, 40))[0], [[60, 60]]])
    plain, scaled = (sw.ACMST(3, min_cluster_size=1).fit(X * factor) for factor in (1, unit))
    np.testing.assert_allclose(scaled.predict_proba((X + 3) * unit), plain.predict_proba(X + 3))


def test_recut_equals_a_new_fit_and_leaves_the_model_alone():
    X, _ = blobs(apart=4)
    model = sw.ACMST(3).fit(X)
    labels = model.labels_.copy()
    for options in [{"n_clusters": 1}, {"n_clusters": 7}, {"threshold": 0.2}, {}]:
        again, fresh = model.recut(**options), sw.ACMST(**options).fit(X)
        assert again.get_params() == fresh.get_params()
        assert np.array_equal(again.labels_, fresh.labels_)
        assert np.array_equal(again.predict(X + 0.1), fresh.predict(X + 0.1))
    assert np.array_equal(model.labels_, labels)
    with pytest.raises(ValueError, match="451"):
        model.recut(451)
    with pytest.raises(NotFittedError):
        sw.ACMST().recut(2)


def test_results_carry_the_rows_names():
    table = pd.DataFrame({"x": [0, 0.1, 0.5, 9, 9.2]}, index=list("abcde"))
    model = sw.ACMST(2, n_neighbors=2, min_cluster_size=2).fit(table)
    assert model.tables()["merges"].iloc[-1][["first", "second"]].tolist() == ["a", "d"]
    assert model.tables()["classes"]["size"].tolist() == [3, 2]
    assert model.tree_.total_weight == pytest.approx(9.2)
    np.testing.assert_allclose(model.density_, sw.point_density(table, 2))


def test_it_works_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), sw.ACMST())
    grid, folds = {"acmst__n_clusters": [2, 3, 4]}, KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, grid, scoring="adjusted_rand_score", cv=folds).fit(*blobs())
    assert search.best_params_ == {"acmst__n_clusters": 3}


CHILD = """
import os, pickle, sys
model, X = pickle.load(sys.stdin.buffer)
predicted = model.predict(X + 0.1).tolist()
model.fit(X)
if not hasattr(os, "fork") or os.fork() == 0:
    print(predicted, model.fit(X).merges_["log_affinity"].tolist(), flush=True)
    os._exit(0)
os.wait()
"""


def test_a_new_process_a_fork_and_other_kernels_give_the_same_result():
    X, _ = blobs((400, 400, 400), d=5)
    model = sw.ACMST(3, n_jobs=2).fit(X)
    printed = subprocess.check_output(
        [sys.executable, "-c", CHILD],
        input=pickle.dumps((model, X)),
        env=os.environ | {"SPANWOOD_SIMD": "baseline"},
        timeout=90,
    )
    expected = f"{model.predict(X + 0.1).tolist()} {model.merges_['log_affinity'].tolist()}"
    assert printed.decode().strip() == expected


def test_real_gps_fixes_keep_their_tree_and_their_repeats(shared_data):
    fixes = sw.read_table(shared_data / "mopsi-finland.arff")
    model = sw.ACMST(5).fit(fixes)
    assert model.tree_.total_weight == pytest.approx(904859.18771597)
    assert np.array_equal(model.predict(fixes), model.labels_)


def test_fits_on_several_python_threads_agree():
    X, _ = blobs((1000, 1000), apart=3)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: sw.ACMST(4).fit_predict(X).tolist(), range(4)))
    assert results == [results[0]] * 4


def test_merging_reports_progress_and_can_be_cancelled(eager_progress):
    def cancel(phase, fraction):
        if phase == "merging classes" and fraction > 0:
            raise KeyboardInterrupt

    with sw.progress(cancel), pytest.raises(KeyboardInterrupt):
        sw.ACMST(2).fit(blobs((5000,))[0])
    assert sw.ACMST(3).fit(blobs()[0]).n_clusters_ == 3
