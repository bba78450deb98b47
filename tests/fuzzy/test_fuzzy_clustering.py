import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import spanwood as sw
from spanwood.reference import fuzzy as reference

UNITS = pd.DataFrame(
    [[5, 5, 3, 2], [2, 3, 4, 5], [5, 5, 2, 3], [1, 5, 3, 1], [2, 4, 5, 1]],
    ["东区", "南区", "西区", "北区", "中区"],
    ["空气", "水分", "土壤", "作物"],
)
PUBLISHED = {"similarity": "manhattan", "scale": None, "c": 0.1}
pytestmark = pytest.mark.filterwarnings("ignore:.*shifted:spanwood.SpanwoodWarning")


@pytest.mark.parametrize(
    ("threshold", "labels"),
    [(0.8, [0, 1, 0, 2, 3]), (0.6, [0, 1, 0, 2, 2]), (0.5, [0, 1, 0, 0, 0]), (0.4, [0] * 5)],
)
def test_the_published_cuts(threshold, labels):
    assert_array_equal(sw.FuzzyClustering(None, threshold, **PUBLISHED).fit_predict(UNITS), labels)
    model = sw.FuzzyClustering(max(labels) + 1, **PUBLISHED).fit(UNITS)
    assert_array_equal(model.labels_, labels)
    assert model.threshold_ == pytest.approx(threshold)


def test_the_tables_of_the_published_example():
    tables = sw.FuzzyClustering(**PUBLISHED).fit(UNITS.assign(常数=7)).tables()
    assert list(tables) == ["scaled data", "similarity", "tree", "closure", "levels"]
    pd.testing.assert_frame_equal(tables["scaled data"], UNITS.astype(float))
    R = sw.fuzzy.similarity_matrix(UNITS, **PUBLISHED)
    pd.testing.assert_frame_equal(tables["similarity"], R)
    pd.testing.assert_frame_equal(tables["closure"], sw.fuzzy.transitive_closure(R))
    assert tables["tree"].iloc[0].tolist() == ["东区", "西区", 0.8]
    levels = tables["levels"]
    assert_allclose(levels["threshold"], [1, 0.8, 0.6, 0.5, 0.4])
    assert_allclose(levels["f"], [np.nan, 10.8667, 7.4, 1.8, np.nan], atol=5e-5)
    assert levels["members"][2] == "{东区, 西区} {南区} {北区, 中区}"


def test_the_max_min_example():
    X = [[80, 10, 6, 2], [50, 1, 6, 4], [90, 6, 4, 6], [40, 5, 7, 3], [10, 1, 2, 4]]
    levels = sw.FuzzyClustering(similarity="max_min").fit(X).levels()
    assert_allclose(levels["threshold"], [1, 0.6985, 0.63, 0.6206, 0.5339], atol=5e-5)
    assert list(levels["members"][1:4]) == [
        "{0} {1, 3} {2} {4}",
        "{0, 1, 3} {2} {4}",
        "{0, 1, 2, 3} {4}",
    ]


@pytest.mark.parametrize("similarity", sw.fuzzy.SIMILARITIES)
@pytest.mark.parametrize("tied", [False, True])
def test_the_tree_cut_equals_the_closure_cut_at_every_level(similarity, tied):
    rng = np.random.default_rng(4)
    X = rng.integers(1, 4, (22, 3)) if tied else rng.random((22, 3))
    X = X[np.ptp(X, axis=1) > 0]
    R = sw.fuzzy.similarity_matrix(X, similarity, None)
    closure = reference.transitive_closure(R.tolist())
    for threshold in np.unique(closure):
        expected = reference.classes(closure, threshold)
        model = sw.FuzzyClustering(None, threshold, similarity, None).fit(X)
        assert_array_equal(model.labels_, expected)
        assert_array_equal(model.predict(X), expected)
        assert_array_equal(
            sw.FuzzyClustering(None, threshold, "precomputed").fit_predict(R), expected
        )


@pytest.mark.parametrize("similarity", sw.fuzzy.SIMILARITIES)
def test_a_larger_tree_is_that_of_the_matrix(similarity):
    rng = np.random.default_rng(5)
    X = rng.random((700, 4)) + rng.integers(3, size=(700, 1)) * [2, 0, 1, 5]
    expected = sw.maximum_spanning_tree(sw.fuzzy.similarity_matrix(X, similarity)).weights
    assert_allclose(sw.FuzzyClustering(1, None, similarity).fit(X).tree_.weights, expected, 1e-14)


@pytest.mark.parametrize("similarity", sw.fuzzy.SIMILARITIES)
def test_a_new_row_goes_with_the_most_similar(similarity):
    rng = np.random.default_rng(6)
    X = rng.uniform(1, 2, (30, 4))
    queries = (X[:15] + X[15:]) / 2 + rng.uniform(-0.01, 0.01, (15, 4))
    if similarity == "exponential":  # the variances are those of the training rows
        scores = np.exp(-0.75 * (queries[:, None] - X) ** 2 / X.var(0)).mean(2)
    else:
        scores = np.array(reference.similarity_matrix([*queries, *X], similarity))[:15, 15:]
    model = sw.FuzzyClustering(30, None, similarity, None).fit(X)
    assert_array_equal(model.predict(queries), scores.argmax(1))


@pytest.mark.parametrize("similarity", sw.fuzzy.SIMILARITIES)
def test_a_constant_column_changes_nothing(similarity):
    X = np.random.default_rng(7).random((1000, 3))
    model = sw.FuzzyClustering(4, similarity=similarity)
    expected = model.fit(X).tree_.weights
    assert_array_equal(model.fit(np.insert(X, 1, 14.62, 1)).tree_.weights, expected)


@pytest.mark.parametrize("similarity", sw.fuzzy.SIMILARITIES)
@pytest.mark.parametrize("rows", [1, 200_000])
def test_equal_rows_are_one_cluster(similarity, rows):
    model = sw.FuzzyClustering(similarity=similarity).fit(np.tile([1, 2, 3], (rows, 1)))
    assert model.n_clusters_ == 1
    assert_array_equal(model.predict([[3, 1, 2]]), [0])


def test_the_default_finds_three_planted_groups():
    rng = np.random.default_rng(8)
    truth = np.repeat(np.arange(3), 4)
    draws = (6 * np.eye(3, 4)[truth] + rng.normal(size=(12, 4)) * [1, 1, 1, 0] for _ in range(200))
    assert np.mean([(sw.FuzzyClustering().fit_predict(X) == truth).all() for X in draws]) >= 0.95


def test_rows_that_differ_by_one_float_can_still_be_told_apart():
    X = np.tile([[1], [np.nextafter(1, 2)]], (40, 1))
    assert sw.FuzzyClustering().fit(X).n_clusters_ == 1
    with warnings.catch_warnings(action="ignore", category=sw.SpanwoodWarning):
        model = sw.FuzzyClustering(2).fit(X)
    assert_array_equal(model.labels_, np.arange(80) % 2)
    assert_array_equal(model.predict(X), model.labels_)


def test_a_precomputed_fit_keeps_its_own_matrix():
    R = sw.fuzzy.similarity_matrix(UNITS.to_numpy(), **PUBLISHED)
    model = sw.FuzzyClustering(3, similarity="precomputed").fit(R)
    assert_array_equal(model.predict(R), model.labels_)
    R[:] = 0
    assert model.tables()["similarity"].loc[0, 2] == 0.8
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.predict(R + 5)
    with pytest.raises(ValueError, match="do not apply"):
        model.set_params(scale="zscore").fit(np.eye(3))
    with pytest.raises(ValueError, match="between 0 and 1; got 80"):
        sw.FuzzyClustering(threshold=80).fit(UNITS)


@pytest.mark.parametrize("make", [sw.FuzzyClustering, sw.GreyClustering])
def test_a_matrix_given_as_data_draws_a_warning(make):
    R = sw.fuzzy.similarity_matrix(UNITS)
    for matrix in R, 1 - R:
        with pytest.warns(sw.SpanwoodWarning, match="precomputed"):
            make().fit(matrix)
