"""Delimited text: CSV, TSV, columns separated by spaces, and ARFF."""

from __future__ import annotations

import codecs
import csv
import io
import mmap
import re
from dataclasses import replace
from itertools import islice

import chardet
import numpy as np

from spanwood.io._errors import TableError, shorten
from spanwood.io._grid import HEAD_ROWS, Content, FindLayout, Grid, Rows, head_length
from spanwood.io._numbers import is_number
from spanwood.io._rows import Dialect, plain_columns, single_spaced, split_rows

_Stream = io.BytesIO | mmap.mmap

_BLOCK = 1 << 16
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("gb18030", "big5", "cp932", "cp949", "cp1252", "cp1251"),
)
# In order of trust: a comma may be a decimal mark, and a space part of a name.
_SEPARATORS = ("\t", ";", "|", ",", "，", " ")
_JOINED_NUMBERS = re.compile(r"[-+.\d]+([ \t]+[-+.\deE]+)+")
_ARFF = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:[ \t\r]*(?:%.*)?\n){0,5000}[ \t]*@relation")
_MARKUP = re.compile(rb'(?i)(?:\xef\xbb\xbf)?\s*(?:<(?:\?xml|!doctype|html|table)|\[?\s*\{\s*")')
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(\S+)""")


def read_text(
    data: Content,
    find_layout: FindLayout,
    *,
    encoding: str | None,
    separator: str | None,
    decimal: str | None,
    skip_rows: int,
) -> Grid:
    """The grid of a text file."""
    encoding = encoding or _detect_encoding(data)
    try:
        if codecs.lookup(encoding).name not in ("ascii", "utf-8", "utf-8-sig"):
            data = str(data, encoding).encode()
        if re.search(rb"\r[^\n]", data[:_BLOCK]):
            data = bytes(data).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if _MARKUP.match(data):
            raise TableError("it is HTML, XML or JSON; open it in a spreadsheet and save as XLSX")
        if _ARFF.match(data):
            grid = _arff(bytes(data))
        else:
            grid = _delimited(data, find_layout, separator, decimal, skip_rows)
    except (UnicodeError, LookupError) as error:
        raise TableError(f"{error}; name its encoding with `encoding`") from None
    grid.details["encoding"] = encoding
    return grid


def _detect_encoding(data: Content) -> str:
    """Ask the detector about the part that tells: the first words that are not ASCII."""
    code = np.frombuffer(data, np.uint8)
    stretches = range(0, len(data), 16 * _BLOCK)
    start = next((i for i in stretches if code[i : i + 16 * _BLOCK].max() > 127), 0)
    start += int((code[start : start + 16 * _BLOCK] > 127).argmax()) // _BLOCK * _BLOCK
    words = data[start : start + 4 * _BLOCK].translate(None, b"0123456789.,") or b" "
    limit = len(words) if start + 4 * _BLOCK >= len(data) else min(len(words) - 1, _BLOCK)
    found = chardet.detect(words, max_bytes=max(limit, 1), include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise TableError(
            "it is not a table in any known format; if it is text, give its `encoding`"
        )
    return found["encoding"]


def _delimited(
    data: Content, find_layout: FindLayout, separator: str | None, decimal: str | None, skip: int
) -> Grid:
    if declared := re.match(rb'(?:\xef\xbb\xbf)?"?sep=(.)"?\r?\n', data):
        separator, skip = separator or declared[1].decode(), max(skip, 1)
    separator = separator or _find_separator(_lines(data, skip))
    if separator == " ":
        data = single_spaced(bytes(data).removeprefix(codecs.BOM_UTF8))
    elif not separator.isascii():
        data, separator = bytes(data).replace(separator.encode(), b"\t"), "\t"

    head, offsets = _head(_lines(data, skip), separator)
    layout = find_layout(head)
    start = offsets[layout.start]
    first_line = data[:start].count(b"\n") + 1
    sample = [row for row in head[layout.start :] if any(row)]
    dialect = Dialect(separator, max(map(len, sample), default=1))
    if len(data) > _BLOCK and (decimal := decimal or _evident_decimal(sample, separator)):
        dialect = replace(dialect, decimal=decimal, plain=plain_columns(sample[:50], decimal))
    columns = split_rows(data, start, dialect, first_line)
    header = layout.header
    if header and _lacks_corner(header, sample):
        header = ["", *header]
    return Grid(header, columns, first_line, separator, decimal, skipped=layout.skipped)


def _lacks_corner(header: list[str], rows: Rows) -> bool:
    """R and pandas can leave the row names without a heading."""
    if set(map(len, rows)) != {len(header) + 1} or not all(header):
        return False
    names = [row[0] for row in rows]
    is_labelled = names[:3] == ["1", "2", "3"] or not any(map(is_number, names))
    return is_labelled and any(row[-1] for row in rows)


def _evident_decimal(rows: Rows, separator: str) -> str | None:
    """The decimal mark, if the first rows leave no doubt."""
    text = "\n".join(cell for row in rows for cell in row[:100])
    marks = set(re.findall(r"(?m)^-?\d+([.,])(?:\d{1,2}|\d{4,})$", text))
    if not marks and separator != ";" and "," not in text:
        return "."
    return marks.pop() if len(marks) == 1 else None


def _lines(data: Content, skip: int) -> _Stream:
    """The file as a stream of lines, past any byte-order mark and the first `skip` lines."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    stream.seek(3 * (data[:3] == codecs.BOM_UTF8))
    for _ in islice(iter(stream.readline, b""), skip):
        pass
    return stream


def _head(stream: _Stream, separator: str) -> tuple[Rows, list[int]]:
    """The first rows, and the offset at which each starts (one more than there are rows)."""
    rows: Rows = []
    offsets = [stream.tell()]
    lines = map(bytes.decode, iter(stream.readline, b""))
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            rows.append([cell.strip() for cell in row])
            offsets.append(stream.tell())
            if len(rows) >= head_length(len(row)):
                break
    except csv.Error as error:
        raise TableError(
            f"row {len(rows) + 1} may have a quote that is not closed ({error})"
        ) from None
    return rows, offsets


def _find_separator(stream: _Stream) -> str:
    """The most trusted separator that sets numbers apart in most lines that have digits."""
    lines = [
        line[:1000].decode(errors="ignore")
        for line in islice(iter(stream.readline, b""), HEAD_ROWS)
    ]
    lines = [line.replace("\r", "") for line in lines if re.search(r"\d", line)][-20:]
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
        body = single_spaced(body)
    first_line = data.count(b"\n", 0, marker.end()) + 1
    dialect = Dialect(separator, len(attributes), '"' if b'"' in body else "'")
    return Grid(
        ["".join(names) for *names, _ in attributes],
        split_rows(body, 0, dialect, first_line),
        first_line,
        separator,
        ".",
        frozenset(
            j
            for j, (*_, kind) in enumerate(attributes)
            if not kind.lower().startswith(("real", "numeric", "integer"))
        ),
    )
