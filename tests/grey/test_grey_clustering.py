from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import spanwood as sw
from spanwood.reference import grey as reference

INDICATORS = pd.read_csv(Path(__file__).with_name("indicators.csv"), index_col=0).T


def test_the_worked_example():
    model = sw.GreyClustering(threshold=0.8, relation="absolute").fit(INDICATORS)
    groups = [list(np.flatnonzero(model.labels_ == c) + 1) for c in range(model.n_clusters_)]
    assert groups == [[1, 3, 6, 11, 12, 13, 14], [2, 8], [4], [5], [7, 9, 10, 15]]
    assert model.tables()["similarity"].loc["X1", "X13"] == 0.8


@pytest.mark.parametrize("relation", sw.grey.RELATIONS)
@pytest.mark.parametrize("tied", [False, True])
def test_the_tree_cut_equals_the_line_by_line_check(relation, tied):
    rng = np.random.default_rng(0)
    X = rng.integers(1, 4, (24, 3)) if tied else rng.normal(size=(24, 5)) * 3
    matrix = reference.relation_matrix(X.tolist(), relation)
    levels = sw.GreyClustering(relation=relation).fit(X).levels()
    for threshold in *levels["threshold"], *rng.random(3):
        model = sw.GreyClustering(None, threshold, relation).fit(X)
        assert_array_equal(model.labels_, reference.line_by_line_classes(matrix, threshold))
        assert_array_equal(model.predict(X), model.labels_)


@pytest.mark.parametrize("relation", sw.grey.RELATIONS)
def test_a_larger_tree_is_that_of_the_matrix(relation):
    X = np.random.default_rng(1).standard_cauchy((600, 5))
    options = {"relation": relation, "scale": "max", "axis": 0, "rho": 0.7, "theta": 0.2}
    expected = sw.maximum_spanning_tree(sw.grey.relation_matrix(X, **options)).weights
    assert_allclose(sw.GreyClustering(1, **options).fit(X).tree_.weights, expected, 1e-14)


@pytest.mark.parametrize("relation", ["absolute", "deng", "precomputed"])
def test_a_representative_is_the_member_most_related_to_the_others(relation):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(60, 4))[rng.integers(60, size=150)] * 5
    matrix = sw.grey.relation_matrix(X, relation.replace("precomputed", "deng"))
    model = sw.GreyClustering(7, relation=relation).fit(matrix if relation == "precomputed" else X)
    sums = (matrix * (model.labels_ == model.labels_[:, None])).sum(1)
    assert_array_equal(model.labels_[model.representatives_], np.arange(7))
    assert_allclose(
        sums[model.representatives_], [sums[model.labels_ == c].max() for c in range(7)]
    )


def test_representatives_ignore_the_order_of_rows():
    found = set()
    for seed in range(5):
        table = INDICATORS.sample(frac=1, random_state=seed)
        found.add(
            frozenset(
                table.index[
                    sw.GreyClustering(threshold=0.8, relation="absolute")
                    .fit(table)
                    .representatives_
                ]
            )
        )
    assert len(found) == 1


@pytest.mark.parametrize("relation", ["absolute", "relative", "synthetic", "nearness"])
def test_a_new_sequence_goes_with_the_most_related(relation):
    X, queries = np.split(np.random.default_rng(3).normal(size=(230, 4)) * 9, [30])
    expected = [np.argmax(reference.degree(query, X, relation)) for query in queries]
    assert_array_equal(sw.GreyClustering(30, relation=relation).fit(X).predict(queries), expected)


def test_different_sequences_of_degree_one_can_be_split_and_predicted():
    X = [[1, 2, 3], [11, 12, 13], [1, 2, 3], [5, 1, 0]]
    with pytest.warns(sw.SpanwoodWarning, match="tie"):
        model = sw.GreyClustering(3).fit(X)
    assert_array_equal(model.labels_, [0, 1, 0, 2])
    assert_array_equal(model.predict(X), model.labels_)


def test_proportional_sequences_are_one_group():
    X = [[0.1, 0.2, 0.7], [0.3, 0.6, 2.1], [0.7, 1.4, 4.9]]
    assert sw.GreyClustering(None, 1, "deng", "mean").fit(X).n_clusters_ == 1
    with pytest.raises(ValueError, match="mean of row 3 is zero"):
        sw.GreyClustering(scale="mean").fit([*X, [0.1, 0.2, -0.3]])


@pytest.mark.parametrize("seed", range(4))
def test_a_mistyped_value_leaves_its_sequence_in_its_group(seed):
    rng, y = np.random.default_rng(seed), np.arange(12) % 3
    X = rng.normal(size=(3, 60))[y] + 0.1 * rng.normal(size=(12, 60))
    X[seed, seed] = 9999
    X *= np.logspace(-3, 3, 12)[:, None]
    model = sw.GreyClustering().fit(X)
    assert list(model.labels_) == list(model.predict(2 * X)) == list(y)
