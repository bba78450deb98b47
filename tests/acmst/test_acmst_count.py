"""The number of clusters that ACMST chooses by itself."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import spanwood as sw


def circles(r, y):
    angle = r.uniform(0, 2 * np.pi, len(y))
    return (1 + y[:, None]) * np.c_[np.cos(angle), np.sin(angle)]


def normal(r, y, columns=1):
    return r.normal(size=(len(y), columns))


TABLES = {
    "whole numbers": lambda r, y: np.c_[(normal(r, y) + 12 * y[:, None]).round(), normal(r, y)],
    "beside a uniform column": lambda r, y: np.c_[
        (normal(r, y) + 10 * y[:, None]).round(), r.random(len(y))
    ],
    "one rounded column": lambda r, y: (normal(r, y) + 12 * y[:, None]).round(),
    "a grid": lambda r, y: (normal(r, y, 2) + y[:, None] * [10, 0]).round(),
    "tenths": lambda r, y: np.c_[(normal(r, y) + 12 * y[:, None]).round(), normal(r, y, 2)] / 10,
    "two rounded": lambda r, y: np.c_[(normal(r, y, 2) + 12 * y[:, None]).round(), normal(r, y)],
    "a rating": lambda r, y: np.c_[r.integers(1, 6, len(y)), normal(r, y) + 14 * y[:, None]],
    "a code": lambda r, y: np.c_[20 * y, normal(r, y)],
    "one column": lambda r, y: normal(r, y) + 20 * y[:, None],
    "a line": lambda r, y: (normal(r, y) + 20 * y[:, None]) * [1, 2, 3] + normal(r, y, 3) / 1000,
    "a strip": lambda r, y: np.c_[r.random(len(y)) + 2 * y, r.random(len(y)) / 300],
    "circles": circles,
    "a tilted plane": lambda r, y: (normal(r, y, 2) + 20 * y[:, None]) @ r.normal(size=(2, 60)),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("k", [1, 3])
def test_neither_rounding_steps_nor_chance_gaps_are_counted(name, k):
    y = np.arange(3000) % k
    for seed in 2, 3:
        model = sw.ACMST().fit(TABLES[name](np.random.default_rng(seed), y))
        assert model.n_clusters_ == k
        assert adjusted_rand_score(y, model.labels_) > 0.9


def test_a_long_column_has_no_more_clusters_than_a_short_one():
    y = np.arange(30_000) % 2
    assert sw.ACMST().fit(TABLES["one column"](np.random.default_rng(0), y)).n_clusters_ == 2


@pytest.mark.parametrize("name", ["whole numbers", "beside a uniform column", "circles"])
def test_the_count_ignores_order_repeats_origin_and_unit(name):
    r = np.random.default_rng(4)
    X = TABLES[name](r, np.arange(1500) % 3)
    for table in r.permutation(X), X.repeat(3, axis=0), X + 1e4, X * 1e200, X * 1e-200:
        assert sw.ACMST().fit(table).n_clusters_ == 3


@pytest.mark.parametrize(
    ("n", "copies", "k"), [(100, 3, 1), (100, 3, 3), (30, 10, 3), (600, 10, 2)]
)
def test_the_spaces_between_replicates_are_not_counted(n, copies, k):
    for seed in range(3):
        r, y = np.random.default_rng(seed), np.arange(n) % k
        X = (normal(r, y, 2) + 20 * y[:, None]).repeat(copies, axis=0)
        labels = sw.ACMST().fit_predict(X + r.normal(size=X.shape) / 1000)
        assert adjusted_rand_score(y.repeat(copies), labels) == 1


def test_the_least_size_is_no_cap_on_the_count():
    y = np.arange(600) % 50
    X = normal(np.random.default_rng(0), y, 2) + 20 * np.c_[y // 7, y % 7]
    assert adjusted_rand_score(y, sw.ACMST().fit_predict(X)) == 1


def test_smoothed_merges_are_told_in_the_tables_own_rows():
    r, y = np.random.default_rng(0), np.arange(900) % 3
    X = TABLES["beside a uniform column"](r, y).repeat(2, axis=0)
    model = sw.ACMST(3).fit(X)
    assert adjusted_rand_score(y.repeat(2), model.labels_) > 0.98
    assert model.merges_.iloc[-1][["first_size", "second_size"]].sum() == len(X)
    for label, own in enumerate(model.clusters_):
        assert set(model.labels_[own.edges].flat) == {label}
    np.testing.assert_array_equal(model.predict(X), model.labels_)


def test_even_stripes_are_still_classes_when_asked_for():
    y = np.arange(600) % 5
    X = np.c_[np.array([0, 1, 2, 3, 9])[y], np.random.default_rng(0).random(600)]
    assert adjusted_rand_score(y, sw.ACMST(5).fit_predict(X)) == 1
