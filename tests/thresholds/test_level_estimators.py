"""What holds alike for the three estimators that cut a tree at a level."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import spanwood as sw

CENTRES = np.array([[900.0, 100, 100], [500, 800, 900], [100, 2000, 3000]])
TRUTH = np.arange(60) % 3
X = np.random.default_rng(0).integers(9, size=(60, 3)) + CENTRES[TRUTH]
MAKERS = {
    "single": sw.SingleLinkage,
    "fuzzy": sw.FuzzyClustering,
    "fuzzy-zscore": partial(sw.FuzzyClustering, similarity="exponential", scale="zscore"),
    "grey": sw.GreyClustering,
    "grey-deng": partial(sw.GreyClustering, relation="deng", scale="mean", axis=0),
}
each_estimator = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


@pytest.mark.filterwarnings("ignore::spanwood.SpanwoodWarning")
@pytest.mark.parametrize("make", [sw.SingleLinkage, sw.FuzzyClustering, sw.GreyClustering])
def test_scikit_learn_checks(make):
    results = check_estimator(make(), on_skip=None, on_fail=None)
    assert [r["check_name"] for r in results if r["status"] == "failed"] == []


@each_estimator
def test_pipeline_grid_search_and_pickle(make):
    pipeline = make_pipeline(StandardScaler(with_mean=False), make())
    grid = {f"{pipeline.steps[1][0]}__n_clusters": [1, 2, 3]}
    search = GridSearchCV(pipeline, grid, scoring="adjusted_rand_score", cv=2).fit(X, TRUTH)
    assert list(search.best_params_.values()) == [3]
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    assert_array_equal(restored.predict(X), TRUTH)
    assert restored[-1].levels().equals(search.best_estimator_[-1].levels())


def test_models_predict_in_a_new_process():
    models = pickle.dumps(([make(3).fit(X) for make in MAKERS.values()], X + 0.1))
    code = "import pickle, sys; models, X = pickle.load(sys.stdin.buffer)\n"
    code += "print([model.predict(X).tolist() for model in models])"
    printed = subprocess.check_output([sys.executable, "-c", code], input=models)
    assert printed.decode().strip() == str([TRUTH.tolist()] * len(MAKERS))


@each_estimator
def test_fits_from_several_threads_agree(make):
    table = np.random.default_rng(3).uniform(1, 9, (700, 3))
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda n: make(n_jobs=n).fit(table).levels(), [1, 2, 3])
    assert all(first.equals(other) for other in others)


@each_estimator
def test_every_kind_of_table_gives_the_same_result(make, tmp_path):
    np.save(tmp_path / "X.npy", X)
    expected = make().fit(X).levels().drop(columns="members")
    for table in (
        np.load(tmp_path / "X.npy", mmap_mode="r"),
        np.asfortranarray(X),
        X.repeat(2, 1)[:, ::2],
        X.astype(int),
        X.astype("float32"),
        X.tolist(),
        pd.DataFrame(X, columns=list("abc")),
        pl.DataFrame(X, schema=list("abc")),
    ):
        model = make().fit(table)
        assert model.tables()["levels"].drop(columns="members").equals(expected)
        assert_array_equal(model.predict(table), model.labels_)


@each_estimator
def test_a_model_does_not_follow_edits_until_it_is_refitted(make):
    table = X.copy()
    model = make(3).fit(table)
    table[:] = X[np.argsort(TRUTH)]
    assert_array_equal(model.predict(X), TRUTH)
    assert model.levels().equals(make(3).fit(X).levels())
    assert_array_equal(model.fit_predict(table), np.sort(TRUTH))


@pytest.mark.filterwarnings("ignore:a tie")
@each_estimator
def test_shuffling_tied_rows_changes_no_partition(make):
    rng = np.random.default_rng(1)
    table = rng.integers(1, 5, (90, 3))
    for k in None, 2, 5, 17:
        order, labels = rng.permutation(90), make(k).fit_predict(table)
        assert adjusted_rand_score(labels[order], make(k).fit_predict(table[order])) == 1
        assert len(np.unique(np.c_[table, labels], axis=0)) == len(np.unique(table, axis=0))


@each_estimator
def test_the_smallest_inputs(make):
    assert make().fit([[1, 2]]).tables()["levels"]["n_clusters"].tolist() == [1]
    assert make().fit([[1, 2], [3, 9]]).n_clusters_ == 1
    assert make().fit(np.ones((5000, 2))).n_clusters_ == 1
    assert make(1).fit(X).n_clusters_ == 1
    assert_array_equal(make(3).fit_predict(X[:3]), [0, 1, 2])


@pytest.mark.parametrize("make", [MAKERS[name] for name in MAKERS if name != "grey"])
@pytest.mark.parametrize("width", [1, 2])
def test_units_and_origin_change_nothing(make, width):
    line = np.array([[0.0], [1], [3]]).repeat(width, 1)
    for table in line * 1e200, line * 1e-200, line + 1e9:
        for rule in sw.thresholds.RULES:
            model = make(rule=rule).fit(table)
            assert_array_equal(model.labels_, [0, 0, 1])
            assert_array_equal(model.predict(table * (1 + 1e-12)), [0, 0, 1])


@each_estimator
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 0}, "n_clusters=0.*4"),
        ({"n_clusters": 5}, "n_clusters=5.*4"),
        ({"n_clusters": 4}, "n_clusters=4.*3 distinct"),
        ({"n_clusters": 2, "threshold": 0.5}, "not both"),
        ({"threshold": np.nan}, "must be a number"),
        ({"rule": "elbow"}, "'silhouette', 'gap'"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_requests(make, options, message):
    with pytest.raises(ValueError, match=message):
        make(**options).fit(X[[0, 0, 1, 2]])


@each_estimator
@pytest.mark.parametrize("cell", [np.nan, np.inf, None, "many"])
def test_a_bad_cell_is_named(make, cell):
    table = pd.DataFrame({"空气": [1, 2], "水分": [3, cell]}, ["东区", "西区"])
    with pytest.raises(ValueError, match="row 西区, column 水分"):
        make().fit(table)


@pytest.mark.parametrize(
    "call",
    [
        sw.FuzzyClustering(similarity="max_min").fit,
        sw.FuzzyClustering(similarity="dot").fit,
        sw.GreyClustering(relation="balanced").fit,
        lambda table: sw.GreyClustering(1).fit(table).representatives_,
        lambda table: sw.grey.relation_matrix(table.reshape(1000, -1).repeat(8, 1), "balanced"),
    ],
)
def test_long_calls_can_be_interrupted(call, eager_progress):
    def interrupt(phase, fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), sw.progress(interrupt):
        call(np.random.default_rng(2).random((2000, 4)))
    assert_array_equal(sw.FuzzyClustering(3).fit_predict(X), TRUTH)
