import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import spanwood as sw

OFFERS = pd.DataFrame({"quality": [7, 9, 8, 9], "price": [100, 120, 180, 120]}, list("abcd"))


@pytest.mark.parametrize("cost", ["price", ["price"], [1], -1, [False, True]])
def test_ranking_against_the_ideal_row(cost):
    analysis = sw.grey.rank(OFFERS, cost=cost)
    # Scaled, the rows are (0, 1), (1, .75), (.5, 0), and each coefficient is .5 / (Δ + .5).
    assert_allclose(analysis.degrees, [2 / 3, 5 / 6, 5 / 12, 5 / 6])
    assert list(analysis.ranking["rank"].items()) == [("b", 1), ("d", 1), ("a", 3), ("c", 4)]


@pytest.mark.parametrize("scale", [*sw.grey.OPERATORS, None])
def test_an_alternative_that_is_best_everywhere_scores_one(scale):
    table = np.array([[-5.0, 3, 1], [-1, 2, 1], [-3, 7, 1]])
    assert sw.grey.rank(table, cost=[1], scale=scale).ranking.iloc[0].name == 1
    assert sw.grey.rank(table, cost=[1], scale=scale).degrees[1] == pytest.approx(1)


def test_tables_are_labelled_and_explain_the_degrees():
    weights = pd.Series({"price": 3, "quality": 1})
    analysis = sw.grey.rank(OFFERS, cost="price", weights=weights)
    tables = analysis.tables()
    assert list(tables) == ["scaled data", "differences", "coefficients", "ranking"]
    assert tables["scaled data"].loc["ideal"].tolist() == [1, 1]
    assert tables["differences"].loc["b", "price"] == 0.25
    assert_allclose(tables["coefficients"] @ weights / 4, analysis.degrees)


def test_relating_to_a_named_row():
    analysis = sw.grey.relate("b", OFFERS, "nearness")
    assert list(analysis.ranking.index) == ["d", "a", "c"]
    assert list(analysis.tables()) == ["scaled data", "ranking"]
    assert list(analysis.tables()["scaled data"].index) == list("bacd")


def test_an_analysis_does_not_follow_later_edits():
    X = np.array([[1.0, 2], [3, 5]])
    analysis = sw.grey.relate([1, 1], X)
    X[:] = 0
    assert analysis.tables()["differences"].to_numpy().tolist() == [[0, 1], [2, 4]]


def test_an_unknown_cost_column_is_refused():
    with pytest.raises(ValueError, match=r"'prize' is not among.*'price'"):
        sw.grey.rank(OFFERS, cost=["prize"])


@pytest.mark.parametrize("form", [dict, pd.Series])
def test_a_mask_with_names_is_matched_by_name(form):
    analysis = sw.grey.rank(OFFERS, cost=form({"price": True, "quality": False}))
    assert_allclose(analysis.degrees, [2 / 3, 5 / 6, 5 / 12, 5 / 6])
    with pytest.raises(ValueError, match="cost is labelled"):
        sw.grey.rank(OFFERS, cost=form({"prize": True, "quality": False}))


def test_a_dict_of_costs_must_hold_true_or_false():
    with pytest.raises(ValueError, match="True or False"):
        sw.grey.rank(OFFERS, cost={"quality": "max", "price": "min"})
