import numpy as np
import pytest

from spanwood import _core

FORMS = ["euclidean", "dot", "reciprocal", "exponential", "max_min", "absolute", "deng", "balanced"]
VALUES = [0, 1, -1, 0.5, 2, 1e308, -1e308, 5e-324, np.inf, np.nan]


def random_call(rng):
    """A function of the core, with arguments that are mostly of the right shape."""
    n, width = rng.integers(0, 20), rng.integers(0, 4)

    def size(usual):
        return usual if rng.random() < 0.9 else rng.integers(0, 5)

    def floats(*shape):
        return rng.choice(VALUES[: rng.choice([5, 10])], [size(side) for side in shape])

    def indices(values):
        return np.where(rng.random(np.shape(values)) < 0.98, values, rng.integers(-1, 30))

    formula = (
        rng.choice(FORMS),
        *rng.choice(VALUES, 2),
        floats(width).tolist(),
        rng.random() < 0.8,
    )
    rows, each = floats(n, width), np.arange(n)
    chain = indices(np.c_[each[:-1], each[1:]])
    p = [None, None, 1, 2, 0.5, np.nan][rng.integers(6)]
    calls = [
        (_core.relation_matrix, formula, rows),
        (_core.relation_block, formula, rows, floats(n, width)),
        (_core.relation_of_pairs, formula, rows, chain),
        (_core.most_related, formula, rows, floats(n, width), size(1)),
        (_core.relation_range, formula, rows),
        (_core.relation_within_classes, formula, rows, floats(n), indices([0, n // 2, n])),
        (_core.relation_tree, formula, rows, indices(each), indices(each), p),
        (_core.find_rows, rows, floats(n, width)),
        (_core.difference_range, floats(width), rows),
        (_core.silhouette_sums, floats(n, n), indices(each), floats(n), floats(n), chain),
        (_core.merge_scatter, rows, chain),
        (lambda table, _: _core.extremes(table, bool(n % 2)), rows),
    ]
    return calls[rng.integers(len(calls))]


@pytest.mark.parametrize("seed", range(3))
def test_the_core_answers_or_refuses_any_arguments(seed):
    rng, refusals = np.random.default_rng(seed), 0
    for _ in range(600):
        function, *arguments = random_call(rng)
        try:
            function(*arguments, (2, None))
        except ValueError:
            refusals += 1
    assert 100 < refusals < 500
