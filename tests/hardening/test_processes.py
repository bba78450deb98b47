"""Forks, interrupts and memory, for every call. Each scenario gets a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and fork")


@pytest.mark.parametrize(
    "scenario",
    [
        "python_threads_agree",
        pytest.param("a_forked_child_agrees", marks=linux_only),
        pytest.param("repeated_calls_keep_nothing", marks=pytest.mark.memory),
        pytest.param("a_cap_refuses_large_matrices", marks=[linux_only, pytest.mark.memory]),
        pytest.param("running_out_is_a_memory_error", marks=[linux_only, pytest.mark.memory]),
    ],
)
def test_scenario(scenario):
    result = subprocess.run(
        [sys.executable, Path(__file__).with_name("scenarios.py"), scenario],
        env=os.environ | {"PYTHONFAULTHANDLER": "1"},
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert result.returncode == 0, result.stderr
