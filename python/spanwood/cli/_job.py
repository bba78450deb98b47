"""What every command does around its own work: check, read, warn, write and print."""

from __future__ import annotations

import os
import stat
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
import pyarrow

from spanwood._base import Translator, first_asymmetry, thread_count, translator, warn
from spanwood.cli._terminal import print_summary, printable
from spanwood.io import Table, load_matrix, load_table, progress_bar, write_csv, write_json
from spanwood.report import Report, check_suffix, reading_facts

_FORMAT = ("sheet", "header", "skip_rows", "separator", "decimal", "encoding")
_ROLES = ("names", "columns", "drop", "truth", "transpose", "missing", "keep", "keep_totals")
_SEPARATORS = {"tab": "\t", r"\t": "\t", "space": " "}


def given(options: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """Those of the named options that the user gave."""
    return {name: options[name] for name in names if options.get(name) not in (None, ())}


@dataclass
class Job:
    """One run of a command."""

    options: dict[str, Any]
    announce: Callable[[str], None]

    @property
    def language(self) -> str:
        return self.options["language"]

    @property
    def translate(self) -> Translator:
        return translator(self.language)

    def read(self, **defaults: Any) -> Table:
        """The command's file. A symmetric matrix is known without --matrix."""
        self.announce(self.translate("reading"))
        file, kind = self.options["file"], self.options.get("matrix")
        layout, roles = given(self.options, _FORMAT), given(self.options, _ROLES)
        if "separator" in layout:
            layout["separator"] = _SEPARATORS.get(layout["separator"], layout["separator"])
        metric, absent = self.options.get("metric"), self.options.get("missing_codes")
        if absent is not None and metric != "hamming":
            raise click.UsageError("--missing-codes is for --metric hamming")
        if metric in ("jaccard", "hamming", "edges"):
            defaults["codes"] = True
        if kind in ("distance", "similarity"):
            if roles:
                raise ValueError(f"`{next(iter(roles))}` does not apply to a matrix")
            table = load_matrix(file, kind, **layout)
        else:
            roles |= {key: False for key in ("names", "truth") if roles.get(key) == "none"}
            roles["keep"] = [*defaults.get("keep", ()), *roles.get("keep", ())]
            table = load_table(file, **layout, **(defaults | roles))
            if absent is not None:
                table.data = _without_codes(table.data, absent.split(","))
            if kind == "none":
                warnings.filterwarnings("ignore", ".*precomputed")
            elif "matrix" in self.options and "codes" not in defaults:
                _recognise_matrix(table)
        self.announce(self.translate("working"))
        return table


def _without_codes(data: pd.DataFrame, codes: list[str]) -> pd.DataFrame:
    """The table with NaN for these codes, which a column of numbers holds as numbers."""
    texts = [code.strip() for code in codes]
    numbers = pd.to_numeric(pd.Series(texts), errors="coerce").dropna()
    return data.mask(data.isin([*texts, *numbers]))


def _recognise_matrix(table: Table) -> None:
    data = table.data
    if not 2 < len(data) == data.shape[1]:
        return
    values = data.to_numpy()
    # A computed diagonal, as of corrcoef, is 1 or 0 only to within rounding.
    if np.allclose(values.diagonal(), 1, rtol=1e-12, atol=0):
        kind = "similarity"
    elif np.allclose(values.diagonal(), 0, atol=1e-12 * np.abs(values).max()):
        kind = "distance"
    else:
        return
    is_symmetric = not first_asymmetry(values)
    is_named = list(map(str, data.index)) == list(map(str, data.columns))
    is_triangular = not (np.triu(values, 1).any() and np.tril(values, -1).any())
    choice = f"say which it is with --matrix {kind} or --matrix none"
    if is_symmetric or (is_named and is_triangular):
        if not is_symmetric:
            table.data = data + np.triu(values, 1).T + np.tril(values, -1).T
        elif not is_named:
            table.data = data.set_axis(data.index.rename(None), axis=1)
            warn(f"the table looks like a precomputed {kind} matrix, and was read as one; {choice}")
        table.details["matrix"] = kind
        table.details.pop("transposed", None)
    elif is_named or is_triangular:
        raise ValueError(f"the table may be points or a {kind} matrix; {choice}")


def run(
    options: dict[str, Any], work: Callable[[Job], Report], suffixes: tuple[str, ...] = ()
) -> None:
    """Do a command's `work`, and deliver its report, which may have `suffixes` of its own."""
    outputs = [output for output in options["output"] if output != "-"]
    prints_csv = "-" in options["output"]
    if prints_csv and options["as_json"]:
        raise click.UsageError("--json and -o - both write to standard output; choose one")
    with_data = options.get("with_data", False)
    if with_data and not (options["output"] or options["as_json"]):
        raise click.UsageError("--with-data needs a file to write; add -o OUT")
    for output in outputs:
        for file in given(options, ("file", "standards")).values():
            _check_output(output, file, suffixes)
    pyarrow.set_cpu_count(thread_count(options["jobs"]))

    with warnings.catch_warnings(record=True) as caught, progress_bar(options["quiet"]) as announce:
        warnings.simplefilter("always", UserWarning)
        job = Job(options, announce)
        report = work(job)
        report.warnings = _messages(caught)
        for output in outputs:
            announce(job.translate("writing"))
            report.save(output, with_data=with_data)
    for message in _messages(caught):
        click.echo(f"Warning: {printable(message)}", err=True)

    if options["as_json"]:
        write_json(report.content(with_data=with_data), sys.stdout.buffer)
    elif prints_csv:
        write_csv(report.with_data() if with_data else report.named_result(), sys.stdout.buffer)
    elif not options["quiet"]:
        print_summary(report, outputs)
    sys.stdout.flush()


def _messages(caught: list[warnings.WarningMessage]) -> list[str]:
    return list(dict.fromkeys(str(warning.message) for warning in caught))


def _check_output(output: str, file: str, suffixes: tuple[str, ...]) -> None:
    """Refuse before the work, not after it."""
    path = Path(output).expanduser()
    if path.is_file() and _is_input(path, file):
        raise click.UsageError(f"{output} is the input file, and is never replaced")
    check_suffix(output, suffixes)
    if path.is_dir():
        raise click.UsageError(f"cannot write {output}: it is a folder")
    if not path.parent.is_dir():
        raise click.UsageError(f"cannot write {output}: there is no folder {path.parent}")


def _is_input(path: Path, file: str) -> bool:
    if file != "-":
        return path.samefile(Path(file).expanduser())
    try:
        source = os.fstat(sys.stdin.fileno())
    except OSError:
        return False
    return stat.S_ISREG(source.st_mode) and os.path.samestat(source, path.stat())


def add_facts(report: Report, table: Table, facts: list[tuple[str, str]]) -> None:
    """Say what the command did, after the lines that say what it read."""
    position = len(reading_facts(table, translator(report.language)))
    report.facts[position:position] = facts
