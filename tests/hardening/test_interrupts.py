"""Ctrl-C stops every call, at whichever checkpoint it comes, and spoils no later call."""

import signal

import numpy as np
import pytest
from entry_points import CALLS, SCALINGS, table
from numpy.testing import assert_array_equal

import spanwood as sw


def press_at(number):
    seen = []

    def report(phase, fraction):
        seen.append(phase)
        if len(seen) == number:
            signal.raise_signal(signal.SIGINT)

    return sw.progress(report)


@pytest.mark.parametrize("name", [name for name in CALLS if name not in SCALINGS])
def test_ctrl_c_stops_a_call(name, eager_progress, ctrl_c_raises):
    call, X = CALLS[name], table(500)
    expected, fractions = call(X, 1), []
    with sw.progress(lambda _, fraction: fractions.append(fraction)):
        call(X, 1)
    assert 0 <= min(fractions) <= max(fractions) <= 1
    for number in set(np.linspace(1, len(fractions), 8).astype(int)):
        with pytest.raises(KeyboardInterrupt), press_at(number):
            call(X, 1)
    with pytest.raises(KeyboardInterrupt), press_at(1):
        call(X, 2)
    assert_array_equal(call(X, 2), expected)
