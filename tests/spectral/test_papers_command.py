import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.datasets import make_blobs


def test_one_command_prints_the_tables_of_both_papers(tmp_path, monkeypatch):
    pytest.importorskip("skfuzzy")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    X, y = make_blobs(40, centers=[[10, 30, 20], [30, 10, 20]], random_state=0)
    lines = ["@relation blobs", *(f"@attribute {name} real" for name in "abc")]
    lines += ["@attribute class {0,1}", "@data"]
    lines += [f"{a},{b},{c},{label}" for (a, b, c), label in zip(X, y, strict=True)]
    (tmp_path / "uci").mkdir()
    (tmp_path / "uci" / "blobs.arff").write_text("\n".join(lines))
    options = ["--data", tmp_path, "--runs", "2", "--draws", "1", "--jobs", "1"]
    output = subprocess.check_output(
        [sys.executable, "-m", "bench.papers", *options], cwd=Path(__file__).parents[2], text=True
    )
    assert "| ring, noise 0 | 100.00 (100.00) |" in output
    assert output.count("| GSC, default | 1.000 | 1.000 |") == 3
    assert output.count("| GSC, best by label | 1.000 | 1.000 |") == 3
