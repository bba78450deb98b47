import numpy as np
import pytest
from scipy.spatial.distance import cdist

from spanwood.datasets import make_hooks, make_ring, make_ten_to_one

SHAPES = [make_ring, make_hooks, make_ten_to_one]


@pytest.mark.parametrize(
    ("make", "sizes", "gap"),
    [
        (make_ring, [595, 1189], 0.25),
        (make_hooks, [894, 894], 0.188),
        (SHAPES[2], [1630, 163], 0.1),
    ],
)
def test_shapes_have_the_papers_sizes_and_a_gap(make, sizes, gap):
    X, y = make(random_state=1)
    assert np.bincount(y).tolist() == sizes
    assert gap < cdist(X[y == 0], X[y == 1]).min() < gap + 0.08


@pytest.mark.parametrize("make", SHAPES)
def test_the_seed_fixes_the_points_and_noise_moves_them(make):
    X, _ = make(random_state=2)
    assert np.array_equal(X, make(random_state=2)[0])
    assert not np.array_equal(X, make(random_state=3)[0])
    assert (make(noise=0.1, random_state=2)[0] - X).std() == pytest.approx(0.1, rel=0.05)


@pytest.mark.parametrize("make", SHAPES)
def test_the_smallest_sample_has_both_classes(make):
    assert make(2)[1].tolist() == [0, 1]


@pytest.mark.parametrize("bad", [{"n_samples": 1}, {"n_samples": 2.5}, {"noise": -1}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        make_ring(**bad)
