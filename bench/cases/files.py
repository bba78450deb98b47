"""Reading and writing tables, against pandas."""

import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from bench.case import Case
from bench.inputs import blobs


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def scratch(name: str) -> Path:
    """A path in a folder that is removed at exit."""
    return Path(_folder().name, name)


def table(n: int, d: int, is_named: bool = True) -> pd.DataFrame:
    names = pd.Index([f"样本{i}" for i in range(n)], name="名称") if is_named else None
    return pd.DataFrame(blobs(n, d).round(6), names, [f"v{j}" for j in range(d)])


@cache
def saved(n: int, d: int, suffix: str = ".csv", is_named: bool = True) -> Path:
    from spanwood.io import write_csv, write_workbook

    path = scratch(f"{n}x{d}-{is_named}{suffix}")
    if suffix == ".xlsx":
        write_workbook({"data": table(n, d, is_named)}, path)
    else:
        write_csv(table(n, d, is_named), path)
    return path


def _respelt(n: int, d: int, replacements: dict[str, str], encoding: str) -> Path:
    text = saved(n, d).read_text("utf-8-sig")
    for old, new in replacements.items():
        text = text.replace(old, new)
    (path := scratch("respelt.txt")).write_bytes(text.encode(encoding))
    return path


def _read(path: Path, threads: int) -> pd.DataFrame:
    import pyarrow

    import spanwood as sw

    pyarrow.set_cpu_count(threads)
    return sw.read_table(path)


def _write(frame: pd.DataFrame, _threads: int) -> None:
    from spanwood.io import write_csv

    write_csv(frame, scratch("ours.csv"))


def _reading(name: str, make, read=pd.read_csv, **options) -> Case:
    """pandas is told the layout that spanwood works out; taking 1.3 times as long is allowed."""
    peers = {"pandas": lambda path, _: read(path, **options)}
    return Case(f"read {name}", make, _read, peers, np.allclose, target=0.77)


def cases(data: Path | None) -> Iterator[Case]:
    yield _reading("CSV 1,000,000 × 3", partial(saved, 10**6, 3, is_named=False))
    for n, d in [(100, 10), (100_000, 10), (1_000_000, 3), (1_000_000, 10), (200, 5000)]:
        yield _reading(f"CSV with names {n:,} × {d:,}", partial(saved, n, d), index_col=0)
    for name, replacements, encoding, options in [
        ("GBK, CRLF", {"\n": "\r\n"}, "gbk", {"encoding": "gbk"}),
        ("decimal commas", {",": ";", ".": ","}, "utf-8", {"sep": ";", "decimal": ","}),
        ("spaces", {",": "  "}, "utf-8", {"sep": r"\s+"}),
    ]:
        make = partial(_respelt, 1_000_000, 3, replacements, encoding)
        yield _reading(f"{name} 1,000,000 × 3", make, index_col=0, **options)
    for n in (100, 10_000):
        yield _reading(
            f"XLSX {n:,} × 10", partial(saved, n, 10, ".xlsx"), pd.read_excel, index_col=0
        )
    for n in (100, 100_000, 1_000_000):
        peers = {"pandas": lambda frame, _: frame.to_csv(scratch("theirs.csv"))}
        yield Case(f"write CSV {n:,} × 1", partial(table, n, 1), _write, peers, target=1)
