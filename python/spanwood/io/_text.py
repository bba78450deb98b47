"""Delimited text: CSV, TSV, columns separated by spaces, and ARFF."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import chardet
import pyarrow as pa
import pyarrow.csv

from spanwood.io._errors import TableError, parsing, shorten
from spanwood.io._grid import HEAD_ROWS, FindLayout, Grid, Rows, columns_of, head_length
from spanwood.io._numbers import is_number

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("gb18030", "big5", "cp932", "cp949", "cp1252", "cp1251"),
)
# In order of trust: a comma may be a decimal mark, and a space part of a name.
_SEPARATORS = ("\t", ";", "|", ",", "，", " ")
_JOINED_NUMBERS = re.compile(r"[-+.\d]+([ \t]+[-+.\deE]+)+")
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(\S+)""")


def read_text(
    data: bytes,
    find_layout: FindLayout,
    *,
    encoding: str | None,
    separator: str | None,
    skip_rows: int,
) -> Grid:
    """The grid of a text file."""
    data, encoding = _as_utf8(data, encoding)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if re.match(rb"(?i)(?:[ \t]*(?:%.*)?\n){0,5000}[ \t]*@relation", data):
        grid = _arff(data)
    else:
        grid = _delimited(data, find_layout, separator, skip_rows)
    grid.details["encoding"] = encoding
    return grid


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding is None:
        # Numbers say nothing about the encoding, and would crowd out the few words that do.
        words = data.translate(None, b"0123456789.,") or data
        found = chardet.detect(words, max_bytes=len(words), include_encodings=_ENCODINGS)
        encoding = found["encoding"]
    if encoding is None:
        raise TableError(
            "it is not a table in any known format; if it is text, give its `encoding`"
        )
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except (UnicodeError, LookupError) as error:
        raise TableError(f"{error}; name its encoding with `encoding`") from None


def _delimited(data: bytes, find_layout: FindLayout, separator: str | None, skip: int) -> Grid:
    if declared := re.match(rb'"?sep=(.)"?\n', data):
        separator, skip = separator or declared[1].decode(), max(skip, 1)
    if skip:
        data = b"".join(data.split(b"\n", skip)[skip:])
    separator = separator or _find_separator(data)
    if separator == " ":
        data = _single_spaced(data)
    elif not separator.isascii():
        data, separator = data.replace(separator.encode(), b"\t"), "\t"

    head, ends = _head(data, separator)
    layout = find_layout(head)
    body = data[ends[layout.start] :]
    first_line = skip + data.count(b"\n", 0, ends[layout.start]) + 1
    lengths = [len(row) for row in head[layout.start :] if any(row)]
    columns = _body(body, separator, max(lengths, default=1), '"', first_line)

    header = layout.header
    # R and pandas can leave the row names without a heading.
    if header and set(lengths) == {len(header) + 1} and all(header):
        names = [row[0] for row in head[layout.start :] if any(row)]
        last = [row[-1] for row in head[layout.start :] if any(row)]
        labelled = names[:3] == ["1", "2", "3"] or not any(map(is_number, names))
        if labelled and any(last):
            header = ["", *header]
    return Grid(header, columns, first_line, separator)


def _single_spaced(data: bytes) -> bytes:
    data = data.replace(b"\t", b" ").replace("\u3000".encode(), b" ")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _head(data: bytes, separator: str) -> tuple[Rows, list[int]]:
    """The first rows, and the offset at which each starts (one more than there are rows)."""
    stream = io.BytesIO(data)
    rows: Rows = []
    offsets = [0]
    with parsing("delimited text"):
        lines = (line.decode() for line in stream)
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            rows.append([cell.strip() for cell in row])
            offsets.append(stream.tell())
            if len(rows) >= head_length(len(row)):
                break
    return rows, offsets


def _find_separator(data: bytes) -> str:
    """The most trusted separator that sets numbers apart in most lines that have digits."""
    lines = [line.decode() for line in islice(io.BytesIO(data), HEAD_ROWS)]
    lines = [line[:2000] for line in lines if re.search(r"\d", line)][-40:]
    shares = {}
    for separator in _SEPARATORS:
        rows = [_split(line, separator) for line in lines]
        shares[separator] = sum(
            len(row) > 1
            and any(map(is_number, row))
            and not any(_JOINED_NUMBERS.fullmatch(c) and not is_number(c) for c in row)
            for row in rows
        )
    most = max(shares.values())
    if 2 * most < len(lines) and 2 * sum(is_number(line.strip()) for line in lines) >= len(lines):
        return "\t"  # one column
    return next(separator for separator, count in shares.items() if 2 * count > most or not most)


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def _body(data: bytes, separator: str, width: int, quote: str, first_line: int) -> list[pa.Array]:
    """Arrow reads rectangles quickly; rows of different lengths go through `csv`."""
    quotes = data.count(quote.encode()) if quote.encode() in data else 0
    is_padded = quotes > 0 and separator != " " and f"{separator} {quote}".encode() in data
    if quotes % 2 == 0 and not is_padded:
        try:
            return _rectangle(data, separator, width, quote if quotes else None)
        except pa.ArrowInvalid:
            pass
    return columns_of(list(_ragged_rows(data, separator, quote, quotes % 2 == 1, first_line)))


def _rectangle(data: bytes, separator: str, width: int, quote: str | None) -> list[pa.Array]:
    names = [str(j) for j in range(width)]
    table = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 20, width << 13)),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            quote_char=quote or False,
            newlines_in_values=quote is not None,
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return list(table.columns)


def _ragged_rows(
    data: bytes, separator: str, quote: str, strict: bool, first_line: int
) -> Iterator[list[str]]:
    reader = csv.reader(
        io.StringIO(data.decode()),
        delimiter=separator,
        quotechar=quote,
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


def _arff(data: bytes) -> Grid:
    """An ARFF file is a list of attributes, then CSV."""
    marker = re.search(rb"(?im)^[ \t]*@data\b.*\n?", data)
    attributes = _ATTRIBUTE.findall(data[: marker.start()].decode()) if marker else []
    if not marker or not attributes:
        raise TableError("an ARFF file needs @attribute lines and then a @data line")
    body = data[marker.end() :]
    if b"%" in body:
        body = re.sub(rb"(?m)^[ \t]*%.*", b"", body)
    sample = body[:1000].decode(errors="ignore").strip()
    if sample.startswith("{"):
        raise TableError(f"sparse ARFF rows such as {shorten(sample, 20)} are not read")
    separator = "," if "," in sample else " "
    if separator == " ":
        body = _single_spaced(body)
    first_line = data.count(b"\n", 0, marker.end()) + 1
    quote = '"' if b'"' in body else "'"
    return Grid(
        ["".join(names) for *names, _ in attributes],
        _body(body, separator, len(attributes), quote, first_line),
        first_line,
        separator,
        frozenset(
            j
            for j, (*_, kind) in enumerate(attributes)
            if not kind.lower().startswith(("real", "numeric", "integer"))
        ),
    )
