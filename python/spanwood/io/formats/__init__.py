"""The reader's first stage: bytes become typed cells. The content decides the format."""

import gzip
import io
import mmap
import os
import sys
from typing import IO, TypeAlias

from spanwood._base import check_integer, check_option, require_memory
from spanwood.io._errors import TableError, parsing
from spanwood.io.formats import _binary
from spanwood.io.formats._grid import Cells, Content, Format, Grid, Rows
from spanwood.io.formats._text import read_text

__all__ = ["Cells", "Format", "Grid", "Rows", "Source", "read_grid", "source_name"]
Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]
#: The largest file that is read, after decompression.
MAX_BYTES = 4 << 30
_CHUNK = 16 << 20


def source_name(source: Source) -> str:
    """What to call the source in a message."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the table"))


def read_grid(source: Source, form: Format) -> Grid:
    """Read the cells of any supported format."""
    if form.separator is not None and len(form.separator) != 1:
        raise TableError(f"`separator` must be one character, not {form.separator!r}")
    check_option("decimal", form.decimal or ".", (".", ","))
    check_integer("skip_rows", form.skip_rows, 0)
    if isinstance(data := _content(source), str):
        data, form = data.encode(), form._replace(encoding="utf-8")
    if data[:2] == b"\x1f\x8b":
        with parsing("gzip"), gzip.open(io.BytesIO(data)) as stream:
            data = _bounded(stream)
    if not (magic := data[:128]):
        raise TableError("the file is empty")
    if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _binary.read_workbook(bytes(data), form.sheet, form.skip_rows)
    if _binary.MAT.match(magic):
        return _binary.read_mat(bytes(data), form.sheet)
    if form.sheet is not None:
        raise TableError("`sheet` is for workbooks and MAT files, and this is neither")
    if magic.startswith(b"\x93NUMPY"):
        return _binary.read_npy(bytes(data))
    return _binary.read_parquet(data) if magic.startswith(b"PAR1\x15") else read_text(data, form)


def _content(source: Source) -> Content | str:
    if not isinstance(source, str | os.PathLike):
        return source.read()
    if source == "-":
        return _bounded(sys.stdin.buffer)
    with open(os.path.expanduser(source), "rb") as stream:
        if _CHUNK < (size := os.fstat(stream.fileno()).st_size) <= MAX_BYTES:
            require_memory(2 * size, "opening the file", "read a part of it")
            return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        return _bounded(stream, size)


def _bounded(stream: IO[bytes] | gzip.GzipFile, least_size: int = 0) -> bytes:
    """Read a stream whose length may be unknown."""
    buffer = io.BytesIO()
    while max(least_size, buffer.tell()) <= MAX_BYTES:
        if not buffer.write(stream.read(_CHUNK)):
            return buffer.getvalue()
        require_memory(2 * buffer.tell(), "opening the file", "read a part of it")
    raise TableError(f"it is larger than the limit of {MAX_BYTES >> 30} GiB")
