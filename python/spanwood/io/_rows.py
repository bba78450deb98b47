"""Split the body of a delimited file into columns."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.csv

from spanwood.io._errors import TableError
from spanwood.io._grid import Content, columns_of


@dataclass(frozen=True)
class Dialect:
    """How rows are written."""

    separator: str
    width: int
    quote: str = '"'
    decimal: str = "."
    #: Columns that seem to hold only plain numbers, and can skip being text first.
    plain: list[int] = field(default_factory=list)


def split_rows(data: Content, start: int, dialect: Dialect, first_line: int) -> list[pa.Array]:
    """The columns of ``data[start:]``. Arrow reads rectangles quickly, and `csv` the rest."""
    quote = dialect.quote.encode()
    quotes = data[start:].count(quote) if data.find(quote, start) >= 0 else 0
    padded = f"{dialect.separator} {dialect.quote}".encode()
    if quotes % 2 == 0 and not (quotes and data.find(padded, start) >= 0):
        for plain in [dialect.plain, []] if dialect.plain else [[]]:
            try:
                return _rectangle(pa.py_buffer(data)[start:], dialect, plain, quotes > 0)
            except pa.ArrowInvalid:
                continue
    return columns_of(list(_ragged(data[start:].decode(), dialect, quotes % 2 == 1, first_line)))


def _rectangle(body: pa.Buffer, dialect: Dialect, plain: list[int], quoted: bool) -> list[pa.Array]:
    names = [str(j) for j in range(dialect.width)]
    types = dict.fromkeys(names, pa.large_string()) | {names[j]: pa.float64() for j in plain}
    table = pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 20, dialect.width << 13)),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=quoted and dialect.quote,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            null_values=[""],
            strings_can_be_null=True,
            decimal_point=dialect.decimal,
        ),
    )
    return list(table.columns)


def _ragged(text: str, dialect: Dialect, strict: bool, first_line: int) -> Iterator[list[str]]:
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        skipinitialspace=True,
        strict=strict,
    )
    line = first_line
    try:
        for row in reader:
            yield row
            line = first_line + reader.line_num
    except csv.Error as error:
        raise TableError(f"line {line} has a quote that is not closed ({error})") from None


def single_spaced(data: bytes) -> bytes:
    """One space between cells, and none at either end of a line."""
    if b"\xe3" in data:
        data = data.replace("\u3000".encode(), b" ")
    data = data.replace(b"\t", b" ").replace(b"\r", b"")
    parts, start = [], 0
    while start < len(data):
        end = data.find(b"\n", start + (1 << 18)) + 1 or len(data)
        parts.append(_squeezed(np.frombuffer(data, np.uint8, end - start, start)))
        start = end
    return b"".join(parts).rstrip(b" ")


def _squeezed(lines: np.ndarray[tuple[int], np.dtype[np.uint8]]) -> bytes:
    space, newline = b" \n"
    surplus = lines == space
    surplus[1:] &= (lines[:-1] == space) | (lines[:-1] == newline)
    if surplus.any():
        lines = lines[~surplus]
    trailing = (lines[:-1] == space) & (lines[1:] == newline)
    return (lines[np.r_[~trailing, True]] if trailing.any() else lines).tobytes()


def plain_columns(sample: list[list[str]], decimal: str) -> list[int]:
    """The columns whose sampled cells are plain numbers, and could not be codes such as 007."""
    number = re.compile(rf"(-?(0|[1-9]\d{{0,9}})(\{decimal}\d+)?([eE][+-]?\d+)?)?")
    return [
        j
        for j, cells in enumerate(zip(*sample, strict=False))
        if all(map(number.fullmatch, cells)) and (j > 1 or decimal in "".join(cells))
    ]
