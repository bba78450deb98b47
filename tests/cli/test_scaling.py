"""The automatic scaling, which neither one cell nor the groups' own separation may decide."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

import spanwood as sw
from spanwood._base import SortedColumns, translator
from spanwood.cli._scaling import prepare_points
from spanwood.io import load_table

Y = np.arange(300) % 3


def groups_along_one_column(width, gap, seed=0, y=Y):
    X = np.random.default_rng(seed).normal(size=(len(y), width))
    X[:, 0] += gap * y
    return X


@pytest.fixture
def choice(tmp_path):
    def scaling_of(X, columns=None):
        path = tmp_path / "table.csv"
        pd.DataFrame(X, columns=columns).to_csv(path, header=columns is not None, index=False)
        return prepare_points(load_table(path), "auto", None, translator("en"))[1]

    return scaling_of


@pytest.mark.parametrize("unlike_units", [False, True])
@pytest.mark.parametrize(("width", "gap", "wild"), [(4, 10, 9999), (20, 30, None)])
def test_groups_along_one_column_are_found(run, width, gap, wild, unlike_units):
    X = groups_along_one_column(width, gap)
    X[7, 0] = wild or X[7, 0]
    X *= np.logspace(-3, 3, width) if unlike_units else 1
    result = run("cluster", pd.DataFrame(X).to_csv(header=False, index=False), "--json").json
    assert adjusted_rand_score(Y, result["labels"]) > 0.98


@pytest.mark.parametrize("gap", [5, 10, 30, 1e4])
@pytest.mark.parametrize("y", [Y, Y // 2, np.arange(400) % 8, np.repeat([0, 1], [285, 15])])
def test_the_groups_separation_never_decides(choice, gap, y):
    X = groups_along_one_column(6, gap, y=y)
    assert choice(X) == "none"
    assert choice(np.c_[X[:, :1].round(), X[:, 1:]]) == "none"


@pytest.mark.parametrize("seed", range(12))
def test_a_wild_cell_changes_nothing_else(choice, seed):
    rng = np.random.default_rng(seed)
    n, width = rng.integers(20, 400), rng.integers(2, 7)
    X = rng.normal(size=(n, width)) * (np.logspace(0, 3, width) if seed % 2 else 1)
    spoilt = X.copy()
    spoilt[0, rng.integers(width)] = rng.choice([-1, 1]) * 10.0 ** rng.integers(6, 200)
    assert (choice(X), choice(spoilt)) == (("zscore", "robust") if seed % 2 else ("none", "none"))
    column = (spoilt != X)[0]
    expected = sw.fuzzy.scale(X[1:], "zscore")[:, column]
    assert_allclose(sw.fuzzy.scale(spoilt, "robust")[1:, column], expected, atol=1e-9)


def test_ordinary_columns_get_the_plain_z_score():
    rng = np.random.default_rng(0)
    counts = [rng.integers(2, size=500), rng.integers(5, size=500), rng.poisson(1, 500)]
    heaped = np.where(
        rng.random(500) < 0.8, 5 * rng.integers(9, size=500), rng.integers(40, size=500)
    )
    X = np.column_stack([*counts, heaped, rng.random(500), rng.exponential(size=500), np.ones(500)])
    assert SortedColumns(X).pull_in_wild_cells() is X
    for unit in 1, 1e-200, 1e200:
        assert_allclose(sw.fuzzy.scale(X * unit, "robust"), sw.fuzzy.scale(X, "zscore"), atol=1e-9)


def test_columns_of_one_kind_keep_their_unit(choice):
    rng = np.random.default_rng(0)
    pixels = (rng.normal(size=(200, 8)) * [1, 5, 300, 300, 300, 300, 300, 300]).clip(0, 255).round()
    assert choice(pixels) == "none"
    assert choice(np.c_[pixels, 1000 * rng.random(200)]) != "none"
    components = rng.normal(size=(200, 4)) * [30, 9, 2, 1]
    assert choice(components, ["PC1", "PC2", "PC3", "PC4"]) == "none"
    assert choice(components, list("abcd")) == "zscore"


@pytest.mark.parametrize("wild", [999, -1e12])
@pytest.mark.parametrize("column", [0, 2])
def test_estimators_that_scale_withstand_a_wild_cell(wild, column):
    X = groups_along_one_column(3, 12)
    spoilt = X.copy()
    spoilt[0, column] = wild
    clean, found = (sw.GreySpectralClustering(3).fit_predict(table)[1:] for table in (X, spoilt))
    assert adjusted_rand_score(clean, found) > 0.97
    clean, found = (sw.FuzzyClustering(2).fit(t).tables()["scaled data"] for t in (X[1:], spoilt))
    assert_allclose(found[1:], clean, rtol=0.02)


def test_fuzzy_clustering_keeps_the_textbook_scaling_of_a_skewed_column():
    X = np.c_[np.r_[1:40, 100], np.arange(40) % 7]
    model = sw.FuzzyClustering(2).fit(X)
    assert_allclose(model.tables()["scaled data"], sw.fuzzy.scale(X, "interval"))
    assert model.describe().notes == ()
    X[-1, 0] = 1000
    assert model.fit(X).describe().notes[0][0] == "Wild cells"


@pytest.mark.parametrize("make", [sw.FuzzyClustering, sw.GreySpectralClustering])
@pytest.mark.parametrize(("width", "gap"), [(2, 10), (4, 10), (20, 30)])
def test_estimators_that_scale_see_groups_along_one_column(make, width, gap):
    X = groups_along_one_column(width, gap) * np.logspace(-3, 3, width)
    model = make().fit(X)
    assert list(model.labels_) == list(model.predict(X * (1 + 1e-9))) == list(Y)


@pytest.mark.parametrize("form", ["a stray cell", "uneven gaps", "many groups", "flags", "a drift"])
def test_other_forms_of_groups_along_one_column(run, form):
    y = np.arange(600) % (30 if form == "many groups" else 3)
    X = groups_along_one_column(12, 30, y=y)
    X[5, 0] += 70 * (form == "a stray cell")
    X[:, 0] += 400 * (y == 2) * (form == "uneven gaps")
    X[:, 1:] = (
        X[:, 1:] > 0 if form == "flags" else X[:, 1:] + 0.3 * y[:, None] * (form == "a drift")
    )
    table = pd.DataFrame(X * np.logspace(-3, 3, 12)).to_csv(header=False, index=False)
    assert adjusted_rand_score(y, run("cluster", table, "--json").json["labels"]) > 0.98


def test_groups_that_show_in_other_columns_change_no_scaling():
    X = load_iris().data
    assert_allclose(sw.fuzzy.scale(X, "robust"), sw.fuzzy.scale(X, "zscore"), atol=1e-12)
    assert_allclose(sw.fuzzy.similarity_matrix(X), sw.fuzzy.similarity_matrix(X, scale="interval"))


def test_alike_spreads_are_standardised_unless_distances_are_read(run):
    table = pd.DataFrame(load_iris().data, columns=list("abcd")).to_csv(index=False)
    scalings = [
        run(command, table, f"{options} --json").json["settings"]["scale"]
        for command, options in [("cluster", ""), ("cluster", "--method single"), ("tree", "")]
    ]
    assert scalings == ["zscore", "none", "none"]


@pytest.mark.parametrize("k", [2, 5, 12, 40])
def test_a_columns_spread_within_its_groups(k):
    y = np.arange(2000) % k
    spreads = SortedColumns(groups_along_one_column(2, 25, y=y)).spreads()
    assert_allclose(spreads.within_groups, 1, rtol=0.1)
    assert spreads.overall[0] == pytest.approx(25 * y.std(), rel=0.01)
