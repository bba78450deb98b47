"""Start-up, and whole commands from a file to a file, each in a new process."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.case import Case
from bench.cases.files import saved, scratch

# What an analyst would write in place of the command.
_SCRIPT = """
import sys, pandas
from {module} import {name}
table = pandas.read_csv(sys.argv[1], index_col=0)
labels = {name}(10).fit_predict(table.to_numpy())
pandas.Series(labels, table.index, name="cluster").to_csv(sys.argv[2])
"""


def _python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def _command(command: str, options: str, output: str, path: Path, threads: int) -> None:
    _python("-m", "spanwood", command, path, *options.split(), "-j", threads, "-o", scratch(output))


def _script(path: Path, _threads: int) -> None:
    _python("-c", _SCRIPT.format(module="lumbermark", name="Lumbermark"), path, scratch("peer.csv"))


def cases(data: Path | None) -> Iterator[Case]:
    numpy = {"import numpy": lambda *_: _python("-c", "import numpy")}
    for name, arguments in [
        ("import spanwood", ("-c", "import spanwood")),
        ("spanwood --help", ("-m", "spanwood", "--help")),
    ]:
        yield Case(name, lambda a=arguments: a, lambda a, _: _python(*a), numpy, target=0.5)

    for n in (100, 100_000, 1_000_000):
        make, large = partial(saved, n, 2), n == 1_000_000
        ours = partial(_command, "cluster", "-k 10", "labels.csv")
        peers = {"pandas and Lumbermark": _script}
        yield Case(f"cluster {n:,} × 2 to CSV", make, ours, peers, large=large)
        for command, options, output in [
            ("cluster", "", "report.html"),
            ("cluster", "--method fuzzy", "steps.xlsx"),
            ("tree", "", "edges.csv"),
            ("relate", "", "ranking.csv"),
        ]:
            name = " ".join(f"{command} {options} {n:,} × 2 to {output}".split())
            yield Case(name, make, partial(_command, command, options, output), large=large)
