import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import spanwood as sw
from spanwood.reference import grey as reference


@pytest.mark.parametrize("operator", [*sw.grey.OPERATORS, None])
@pytest.mark.parametrize("shape", [(6, 4), (300, 3)])
def test_operators_follow_their_formulas_along_either_axis(operator, shape):
    X = np.random.default_rng(0).normal(size=shape)
    expected = np.array([reference.scale(row, operator) for row in X])
    assert_allclose(sw.grey.scale(X, operator), expected, rtol=1e-11)
    assert_allclose(sw.grey.scale(X.T, operator, axis=0), expected.T, rtol=1e-11)
    assert_allclose(sw.grey.scale(X[0], operator), expected[0], rtol=1e-11)
    assert not np.shares_memory(sw.grey.scale(X, operator), X)


def test_names_are_kept():
    table = pd.DataFrame([[1, 2], [3, 9]], ["a", "b"], ["x", "y"])
    assert sw.grey.scale(table, "initial").loc["b", "y"] == 3
    assert sw.grey.scale(table.loc["b"], "initial")["y"] == 3


@pytest.mark.parametrize(
    ("operator", "row"),
    [("mean", [0.1, 0.2, -0.3]), ("initial", [0, 1, 2]), ("min", [1, 0, 2]), ("max", [0, 0, 0])],
)
def test_a_zero_divisor_names_the_sequence(operator, row):
    table = pd.DataFrame([[1, 2, 3], row], ["good", "bad"])
    for call in (
        lambda: sw.grey.scale(table, operator),
        lambda: sw.grey.relation_matrix(table, scale=operator),
        lambda: sw.grey.degree("good", table, scale=operator),
    ):
        with pytest.raises(ValueError, match="of row bad is zero"):
            call()
    with pytest.raises(ValueError, match="of column bad is zero"):
        sw.grey.scale(table.T, operator, axis=0)
    with pytest.raises(ValueError, match="of the reference is zero"):
        sw.grey.degree(row, [[1, 2, 3]], scale=operator)


@pytest.mark.parametrize("sequence", [[14.62] * 1000, [0.1 + 0.2, 0.3], [0, 0]])
def test_a_constant_sequence_becomes_zeros_under_interval(sequence):
    assert_array_equal(sw.grey.scale(sequence, "interval"), 0)


def test_the_mean_of_a_column_ignores_the_order_of_rows():
    rng = np.random.default_rng(1)
    X, order = rng.random((999, 3)), rng.permutation(999)
    assert_array_equal(sw.grey.scale(X, "mean", 0)[order], sw.grey.scale(X[order], "mean", 0))


def test_bad_options_list_the_good_ones():
    with pytest.raises(ValueError, match=r"'zero_start'.*'meen'"):
        sw.grey.scale([1, 2], "meen")
    with pytest.raises(ValueError, match="axis must be"):
        sw.grey.scale([[1, 2]], "mean", axis=2)
    with pytest.raises(ValueError, match="too large"):
        sw.grey.scale([-1e308, 1e308], "interval")
