"""Repeat the experiments of the ACMST and grey spectral papers, and print their tables."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from bench.papers import shapes, uci


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.papers", description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds uci/*.arff")
    parser.add_argument("--only", choices=["acmst", "spectral"], help="one paper; default both")
    parser.add_argument("--runs", type=int, default=100, help="seeds per method and UCI set")
    parser.add_argument("--draws", type=int, default=20, help="samples of each shape")
    parser.add_argument("--jobs", type=int, default=-1, help="runs at once")
    options = parser.parse_args()
    if min(options.runs, options.draws) < 1:
        parser.error("--runs and --draws must be at least 1")
    paths = sorted(options.data.glob("uci/*.arff")) if options.data else []
    if not paths and options.only != "acmst":
        parser.error("--data must be a folder that holds uci/*.arff; --only acmst needs none")

    if options.only != "spectral":
        show(shapes.tables(options.draws, options.jobs))
    if options.only != "acmst":
        show(uci.tables(paths, options.runs, options.jobs))


def show(tables: Iterable[tuple[str, pd.DataFrame]]) -> None:
    for title, table in tables:
        rows = [[table.index.name or "", *table.columns], ["---"] * (1 + table.shape[1])]
        rows += [[f"{c:.3f}" if isinstance(c, float) else c for c in r] for r in table.itertuples()]
        print(f"\n## {title}\n")
        print("\n".join(f"| {' | '.join(map(str, row))} |" for row in rows), flush=True)


if __name__ == "__main__":
    main()
