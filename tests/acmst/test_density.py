import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import spanwood as sw
from spanwood.reference.acmst import Sample


def test_densities_by_hand():
    # Three rows at the origin, and one each at distances 1 and 2 from it.
    X = [[0, 0], [0, 0], [0, 0], [1, 0], [0, 2]]
    np.testing.assert_allclose(sw.point_density(X, 1) * math.pi, [4, 4, 4, 4, 1])
    np.testing.assert_allclose(sw.point_density(X, 99) * math.pi, [5 / 4] * 3 + [1, 1])


@pytest.mark.parametrize("d", [1, 2, 5, 300])
@pytest.mark.parametrize("decimals", [1, 20])
def test_both_measures_match_the_reference(d, decimals):
    rng = np.random.default_rng(d)
    X = rng.normal(size=(90, d)).round(decimals)[rng.integers(90, size=130)]
    sample = Sample(X.tolist(), 4)
    point = np.array(sample.point_of_row)
    np.testing.assert_allclose(
        sw.point_density(X, 4, log=True), np.array(sample.log_density)[point], atol=1e-9
    )
    labels = rng.integers(-1, 3, size=len(X))[point]
    classes = [sample.make_class(np.unique(point[labels == k]).tolist()) for k in range(3)]
    expected = np.zeros((3, 3))
    for a, b in combinations(range(3), 2):
        expected[a, b] = expected[b, a] = sample.log_contact_degree(classes[a], classes[b])
    np.testing.assert_allclose(sw.contact_degree(X, labels, 4, log=True), expected, atol=1e-9)


def test_the_contact_degree_of_a_fit_is_that_of_its_last_merge():
    X = np.random.default_rng(0).random((3000, 2))
    model = sw.ACMST(2, min_cluster_size=1).fit(X)
    expected = model.merges_["contact_degree"].iloc[-1]
    assert sw.contact_degree(X, model.labels_)[0, 1] == pytest.approx(expected, rel=1e-9, abs=0)


def test_equal_rows_in_two_classes_are_in_full_contact():
    assert sw.contact_degree([[0], [0], [9]], [0, 1, 2], 1)[0, 1] == 1


def test_units_scale_densities_and_leave_contact_alone():
    X, y = sw.datasets.make_hooks(300, noise=0.1, random_state=0)
    huge = np.c_[X * 1e200, np.full(300, 14.62)]
    logs = sw.point_density(X, log=True) - 2 * math.log(1e200)
    np.testing.assert_allclose(sw.point_density(huge, log=True), logs)
    np.testing.assert_allclose(sw.contact_degree(huge, y), sw.contact_degree(X, y))
    with pytest.warns(sw.SpanwoodWarning, match="log=True"):
        sw.point_density(huge)


def test_names_are_kept():
    table = pd.DataFrame({"x": [0, 1, 2, 3]}, index=list("abcd"))
    assert sw.point_density(table).index.tolist() == list("abcd")
    degrees = sw.contact_degree(table, ["西", "西", "east", "east"], 1)
    assert degrees.loc["east", "西"] == pytest.approx((math.exp(-1) + math.exp(-5)) / 2)


def test_one_class_or_none():
    assert sw.contact_degree([[0]], [5]).tolist() == [[1]]
    assert sw.contact_degree([[0], [1]], [-1, -1]).shape == (0, 0)


@pytest.mark.parametrize(("labels", "message"), [([0, 1], "3 rows"), ([0, np.nan, 1], "row 1")])
def test_bad_labels_are_named(labels, message):
    with pytest.raises(ValueError, match=message):
        sw.contact_degree([[0], [1], [3]], labels)


def test_too_many_classes_are_refused_at_once():
    labels = np.arange(1_000_000)
    with pytest.raises(MemoryError, match="fewer classes"):
        sw.contact_degree(labels[:, None], labels)
