import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import spanwood as sw
from spanwood.reference import grey as reference

REFERENCE, OTHERS = [55, 65, 75, 100], [[24, 38, 40, 50], [10, 22, 18, 20]]
GROWTH = [10, 9, 15, 14, 14, 15, 16], [46, 58, 70, 77, 84, 91, 98]
LEVELS = [0.91, 0.97, 0.9, 0.93, 0.91, 0.93, 0.95], [0.6, 0.68, 0.61, 0.62, 0.63, 0.64, 0.65]
SECTORS = [[39.1, 41.6, 43.9, 44.9], [3.4, 3.3, 3.5, 3.5], [6.7, 6.8, 5.4, 4.7]]


@pytest.mark.parametrize(
    ("sequences", "relation", "scale", "expected"),
    [
        ((REFERENCE, OTHERS), "deng", "mean", [0.76966578, 0.60058464]),
        ((REFERENCE, OTHERS), "entropy_degree", "mean", [0.992031, 0.945523]),
        ((REFERENCE, OTHERS), "balanced", "mean", [0.763532, 0.567867]),
        (([45.8, 43.4, 42.3, 41.9], SECTORS), "deng", "initial", [0.550934, 0.716177, 0.621514]),
        (GROWTH, "absolute", None, 0.558074),
        (GROWTH, "relative", None, 0.788945),
        (GROWTH, "synthetic", None, 0.673509),
        (LEVELS, "similitude", None, 0.913242),
        (LEVELS, "nearness", None, 0.361664),
    ],
)
def test_worked_examples(sequences, relation, scale, expected):
    assert_allclose(sw.grey.degree(*sequences, relation, scale), expected, atol=5e-7, rtol=0)


@pytest.mark.parametrize("relation", sw.grey.RELATIONS)
@pytest.mark.parametrize(("width", "rho"), [(2, 0.5), (9, 1.0), (19, 0.5), (8, 0.2), (17, 1e-6)])
def test_degrees_follow_their_formulas(relation, width, rho):
    X = np.random.default_rng(width).normal(size=(21, width))
    options = {"rho": rho, "theta": 0.3}
    expected = reference.degree(X[0], X[1:], relation, **options)
    assert_allclose(sw.grey.degree(X[0], X[1:], relation, **options), expected, atol=1e-12, rtol=0)
    matrix = sw.grey.relation_matrix(X, relation, **options)
    assert_allclose(matrix, reference.relation_matrix(X, relation, **options), atol=1e-12, rtol=0)
    assert_array_equal(matrix, matrix.T)


def test_coefficients_density_and_entropy():
    X = np.random.default_rng(0).random((6, 5))
    gamma = np.array(reference.coefficients(X[0], X[1:], 0.3))
    assert_allclose(sw.grey.coefficients(X[0], X[1:], rho=0.3), gamma)
    assert_allclose(sw.grey.density(X[0], X[1:], rho=0.3), gamma / gamma.sum(1)[:, None])
    assert_allclose(sw.grey.entropy(X[0], X[1:], rho=0.3), [*map(reference.entropy, gamma)])
    weights = [1, 0, 2, 3, 4]
    weighted = sw.grey.degree(X[0], X[1:], rho=0.3, weights=weights)
    assert_allclose(weighted, np.average(gamma, 1, weights))


def test_scaling_by_columns_includes_the_reference():
    X = np.random.default_rng(0).random((6, 5))
    scaled = sw.grey.scale(X, "interval", axis=0)
    expected = reference.degree(scaled[0], scaled[1:], "deng")
    assert_allclose(sw.grey.degree(X[0], X[1:], scale="interval", axis=0), expected)


@pytest.mark.parametrize("relation", ["deng", "balanced", "entropy_degree"])
@pytest.mark.parametrize(
    ("other", "scale"),
    [
        ([0.3, 0.6, 2.1], "mean"),
        ([0.3, 0.6, 2.1], "initial"),
        ([1000.1, 1000.2, 1000.7], "interval"),
        ([1000.1, 1000.2, 1000.7], "zero_start"),
        ([0.3 - 0.2, 0.2, 0.7], None),
    ],
)
def test_rounding_noise_is_not_stretched_into_a_difference(relation, other, scale):
    first = [0.1, 0.2, 0.7]
    assert sw.grey.degree(first, other, relation, scale) == 1
    assert_array_equal(sw.grey.relation_matrix([first, other], relation, scale), 1)
    assert_array_equal(sw.grey.coefficients(first, other, scale), 1)


@pytest.mark.parametrize("relation", ["deng", "balanced"])
def test_deng_degrees_are_free_of_units(relation):
    X = np.array([[0.0, 1], [1, 5], [3, 2]])
    for changed in X * 1e200, X * 1e-200, X + 1e9:
        expected = sw.grey.relation_matrix(X, relation)
        assert_allclose(sw.grey.relation_matrix(changed, relation), expected, rtol=1e-13)


def test_sequences_of_one_value():
    X = [[0], [1], [4]]
    assert_allclose(sw.grey.relation_matrix(X, "balanced"), sw.grey.relation_matrix(X, "deng"))
    assert_array_equal(sw.grey.relation_matrix(X, "entropy_degree"), 1)
    with pytest.warns(sw.SpanwoodWarning, match="every degree is 1"):
        assert_array_equal(sw.grey.relation_matrix(X, "absolute"), 1)


def test_names_are_matched_and_kept():
    table = pd.DataFrame([REFERENCE, *OTHERS], ["产值", "a", "b"], list("wxyz"))
    expected = sw.grey.degree(REFERENCE, OTHERS, weights=[1, 2, 3, 4])
    weights = {"z": 4, "y": 3, "x": 2, "w": 1}
    for given, others in ("产值", table), (table.iloc[0, ::-1], table[1:]), (table[:1], table[1:]):
        degrees = sw.grey.degree(given, others, weights=weights)
        assert degrees.to_dict() == dict(zip("ab", expected, strict=True))
    assert list(sw.grey.coefficients("a", table).index) == ["产值", "b"]
    assert list(sw.grey.relation_matrix(table).columns) == ["产值", "a", "b"]
    with pytest.raises(ValueError, match="names a column"):
        sw.grey.degree("w", table)
    with pytest.raises(ValueError, match="is labelled"):
        sw.grey.degree(table.iloc[0].rename({"w": "v"}), table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"relation": "dang"}, "'deng', 'balanced'"),
        ({"rho": 0}, "rho must be"),
        ({"theta": 2}, "theta must be"),
        ({"weights": [1, 2]}, "each of 4 columns"),
        ({"weights": [1, -1, 1, 1]}, "negative"),
        ({"weights": [1] * 4, "relation": "absolute"}, "'deng' only"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        sw.grey.degree(REFERENCE, OTHERS, **options)
    with pytest.raises(ValueError, match=message):
        sw.grey.relation_matrix(OTHERS, **options)


def test_bad_cells_are_named():
    with pytest.raises(ValueError, match="NaN at row 1, column 0"):
        sw.grey.degree([1, 2], [[1, 2], [np.nan, 2]])
    with pytest.raises(ValueError, match="reference contains infinity"):
        sw.grey.degree([1, np.inf], [[1, 2]])
    with pytest.raises(ValueError, match="masked"):
        sw.grey.degree(np.ma.array([1, 2], mask=[0, 1]), [[1, 2]])
    with pytest.raises(MemoryError, match=r"GB.*GreyClustering"):
        sw.grey.relation_matrix(np.zeros((1_000_000, 2)))


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame])
def test_a_table_of_one_row_is_matched_by_name(form):
    others = form({"a": [1, 3], "b": [5, 5]})
    # The differences are (0, 0) and (2, 0), so the coefficients are (1, 1) and (1/3, 1).
    assert_allclose(sw.grey.degree(form({"b": [5], "a": [1]}), others), [1, 2 / 3])
    assert_allclose(sw.grey.degree([1, 5], others, weights=form({"b": [0], "a": [1]})), [1, 1 / 3])


def test_a_reference_is_found_in_an_index_of_two_levels():
    names = pd.MultiIndex.from_tuples([("east", 1), ("east", 2), ("west", 1)])
    analysis = sw.grey.relate(("east", 1), pd.DataFrame([REFERENCE, *OTHERS], names), scale="mean")
    assert_allclose(analysis.degrees, [0.76966578, 0.60058464])
    assert list(analysis.tables()["scaled data"].index) == list(names)


def test_errors_and_results_keep_the_names_of_single_sequences():
    table = pd.DataFrame({"a": [1, 2, 4], "b": [3, np.nan, 5]}, index=["x", "y", "z"])
    with pytest.raises(ValueError, match="NaN at row y, column b"):
        sw.grey.degree("y", table)
    with pytest.raises(ValueError, match="'x' is the only row"):
        sw.grey.degree("x", table[:1])
    with pytest.raises(ValueError, match="weights must have one value for each of 2 columns"):
        sw.grey.degree([1, 2], [3, 4], weights=3)
    assert list(sw.grey.relate(table.loc["x"], table.loc["z"]).ranking.index) == ["z"]
