import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from spanwood.cli import main

ROOT = Path(__file__).parents[2]


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def error(self):
        assert self.status != 0
        (line,) = self.err.splitlines()
        assert line.startswith("Error: ")
        return line


@pytest.fixture
def tables():
    return ROOT / "tests" / "io" / "tables"


@pytest.fixture
def lakes():
    return ROOT / "examples" / "lakes.csv"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in a scratch folder; its file is a path, or the text to save as one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPANWOOD_LANGUAGE", raising=False)

    def call(command, file, options=""):
        if isinstance(file, str):
            Path("input.csv").write_text(file, "utf-8")
            file = "input.csv"
        status = 0
        try:
            main([command, str(file), *options.split()])
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return call
