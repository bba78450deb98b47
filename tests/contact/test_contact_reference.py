"""The core against the plain version."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

import spanwood as sw
from spanwood.reference._contact_points import Points
from spanwood.reference.contact_cut import Merged, contact_cut, gaussian_mixture, weigh_borders


def table(seed, n=100, columns=None):
    rng = np.random.default_rng(seed)
    d = columns or [1, 2, 2, 3, 5][seed % 5]
    y = rng.integers(2 + seed % 3, size=n)
    X = rng.normal(size=(n, d)) * rng.uniform(0.7, 1.3, (4, d))[y]
    X[:, 0] += rng.uniform(3.5, 6) * y
    return np.repeat(X, rng.integers(1, 4, n), axis=0) if seed % 2 else X


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("k", [None, 4])
def test_the_cut_is_the_plain_one(seed, k):
    X = table(seed, n=[12, 50, 130][seed % 3])
    # Under any other metric there is no Gaussian step.
    model = sw.ContactCut(k, metric="precomputed").fit(pdist(X[np.lexsort(X.T[::-1])]))
    assert np.array_equal(model.labels_, contact_cut(X[np.lexsort(X.T[::-1])], k, gaussian=False))


@pytest.mark.parametrize("seed", range(5))
def test_the_evidence_is_the_plain_one(seed):
    X = table(seed)
    model, points = sw.ContactCut().fit(X), Points(X)
    evidence = Merged(points, None).evidence
    assert model.levels_["evidence"].tolist() == pytest.approx(list(evidence.values()))

    model = model.recut(4)
    labels = dict(zip(points.point_of_row, model.labels_, strict=True))
    borders = weigh_borders(points, [labels[i] for i in range(len(labels))])
    borders.sort(key=lambda border: border.strength)
    for name, values in model.cuts_.items():
        assert values.tolist() == pytest.approx([getattr(border, name) for border in borders])


def test_an_oversize_grain_grows_again_as_in_the_plain_one():
    X = np.cumsum(np.sort(np.random.default_rng(0).uniform(1, 2, 120)))[:, None]
    model = sw.ContactCut(3).fit(X)
    assert len(model.levels_) == len(Merged(Points(X), 3).evidence) > 30
    assert np.array_equal(model.labels_, contact_cut(X, 3))


@pytest.mark.parametrize("given", [False, True])
def test_the_gaussian_step_is_the_plain_one(given):
    used = 0
    for seed in range(6):
        X, k = table(seed, n=80), 2 + seed % 3 if given else None
        model = sw.ContactCut(k).fit(X)
        used += model.gaussian_
        # The core neglects tiny shares, which may move a row on the fence.
        assert adjusted_rand_score(model.labels_, contact_cut(X, k)) > 0.94
    assert used >= 2


def test_even_curves_are_parted_as_in_the_plain_one():
    along, y = np.tile(np.arange(40), 3), np.repeat(np.arange(3), 40)
    X = np.c_[along, 1.7 * y] + np.random.default_rng(0).normal(0, 0.03, (120, 2))
    model = sw.ContactCut().fit(X)
    evidence = Merged(Points(X), None).evidence
    assert model.levels_["evidence"].tolist() == pytest.approx(list(evidence.values()))
    assert model.labels_.tolist() == contact_cut(X).tolist() == y.tolist()


def test_even_shapes_go_to_the_mixture_as_in_the_plain_one():
    rescued = 0
    for seed in range(6):
        X = np.random.default_rng(seed).random((150, 2)) + np.arange(150)[:, None] % 3 * 0.9
        model, points = sw.ContactCut(3).fit(X), Points(X)
        assert adjusted_rand_score(model.labels_, contact_cut(X, 3)) > 0.97
        rescued += model.gaussian_ and gaussian_mixture(points, Merged(points, 3), 3).misfit > 0.3
    assert rescued >= 2
