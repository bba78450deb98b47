"""The command line reports what the reader sets aside, and keeps what the user names."""

import json
from pathlib import Path

import pytest

from spanwood.cli import main

FAULTS = Path(__file__).parent / "faults"


def test_what_is_set_aside_is_reported_and_can_be_kept(capfd):
    main(["relate", str(FAULTS / "total-column.csv"), "--language", "zh"])
    assert "合计 (合计)" in capfd.readouterr().out
    for options, n_rows in ([], 4), (["--keep", "全县"], 5), (["--keep-totals"], 5):
        main(["relate", str(FAULTS / "total-row.csv"), "--json", *options])
        assert json.loads(capfd.readouterr().out)["input"]["rows"] == n_rows


@pytest.mark.parametrize("name", ["2020总量", "2020", "2018-2020"])
def test_a_total_that_is_the_reference_is_kept(name, tmp_path, capfd):
    text = (FAULTS / "total-column.csv").read_text("utf-8").replace("合计", name)
    (path := tmp_path / "in.csv").write_text(text, "utf-8")
    main(["relate", str(path), "--reference", name, "--json"])
    assert json.loads(capfd.readouterr().out)["input"]["left_out"] == {}


def test_a_total_row_named_by_digits_may_be_the_reference(tmp_path, capfd):
    text = (FAULTS / "total-row.csv").read_text("utf-8").replace("全县", "510822")
    (path := tmp_path / "in.csv").write_text(text, "utf-8")
    main(["relate", str(path), "--reference", "510822", "--json"])
    assert len(json.loads(capfd.readouterr().out)["ranking"]) == 4
