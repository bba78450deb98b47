"""Text files: their encoding, their separator and their cells. ARFF is a wrapping around them."""

import codecs
import csv
import io
import re
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spanwood._base import require_memory
from spanwood.io._errors import TableError, parsing, shorten
from spanwood.io._spelling import AMBIGUOUS, TEXT, is_number
from spanwood.io.formats._grid import HEAD_ROWS, Cells, Content, Format, Grid, Rows, head_length

Columns = list[Cells]
_UTF_8 = ("ascii", "utf-8", "utf-8-sig")
_COMMON = (*_UTF_8, "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252")
#: Chinese wins a near tie, and an accent scores low beside the same byte in a denser script.
_PREFERENCE = {"gb18030": 1.1, "cp1252": 3.0}
_STEP = 1 << 16
_ASK = "give its `encoding`, such as gbk (Chinese), cp1252 (Western), big5, cp932, cp949 or cp1251"
_MARKUP = re.compile(rb'(?i)(?:\xef\xbb\xbf)?\s*(?:<(?:\?xml|!doctype|html|table)|\[?\s*\{\s*")')
_ARFF = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:[ \t\r]*(?:%.*)?\n){0,5000}[ \t]*@relation")
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S+)")
#: Cells in a table whose rows differ in length, once it has been padded to a rectangle.
MAX_PADDED_CELLS = 200_000_000
#: Arrow shares the text among threads in blocks, and no row may be longer than one.
_BLOCK = 2 << 20
# In order of trust: a comma may be a decimal mark, and a space part of a name.
_SEPARATORS = ("\t", ";", "|", ",", "，", " ")
_RUNS = (b"  ", b"\t", b"\n ")
_JOINED_NUMBERS = re.compile(r"[-+.\d]+([ \t]+[-+.\deE]+)+")
_QUOTED_LINES = rb'(?<![^%b\n])"(?:[^"\n]|"")*+\n(?:[^"]|"")*+(?!" *(?![^%b\r\n]))'


def read_text(data: Content, form: Format) -> Grid:
    """The grid of a text file."""
    encoding = form.encoding or _detect_encoding(data)
    try:
        if codecs.lookup(encoding).name not in _UTF_8:
            require_memory(8 * len(data), "decoding the file", "save it as UTF-8")
            data = str(data, encoding).encode()
        if re.search(rb"\r[^\n]", data[:_STEP]):
            data = bytes(data).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if _MARKUP.match(data):
            raise TableError("it is HTML, XML or JSON; open it in a spreadsheet and save as XLSX")
        grid = _arff(data) if _ARFF.match(data) else _delimited(data, form)
    except (UnicodeError, LookupError) as error:
        raise TableError(f"{error}; {_ASK}") from None
    grid.details["encoding"] = encoding
    return grid


def _detect_encoding(data: Content) -> str:
    start, size = _wordiest_stretch(data)
    text = data[start : start + size + 1]  # one byte more tells chardet that the text goes on
    # A lone ², £ or µm would pass for one of the rarer encodings, so those need a word or more.
    has_words = re.search(rb"[\x80-\xff].[\x80-\xff]", text) or len({*text} - {*range(128)}) > 3
    known = (*_COMMON, "big5", "cp932", "cp949", "cp1251") if has_words else _COMMON
    found = chardet.detect_all(text, max_bytes=size, include_encodings=known, compat_names=False)
    scores = {e: f["confidence"] * _PREFERENCE.get(e, 1) for f in found if (e := f["encoding"])}
    if len(best := [e for e in scores if 1.05 * scores[e] > max(scores.values())]) != 1:
        raise TableError(f"its format or encoding cannot be told; if it is text, {_ASK}")
    return best[0]


def _wordiest_stretch(data: Content) -> tuple[int, int]:
    """The start and size of the best evidence of the encoding: digits only dilute it."""
    first = next((i for i in range(0, len(data), _STEP) if not data[i : i + _STEP].isascii()), -1)
    if first < 0 or re.match(rb"\xff\xfe|\xfe\xff|[^\0]{0,255}\0", data):
        return 0, 256  # ASCII, or UTF-16 or UTF-32, which are told from their start
    codes = np.frombuffer(data[first : first + 2 * _STEP] + b" ", np.uint8).astype(int)
    high = np.flatnonzero(codes > 127)[:4096]
    starts, sizes = high[np.diff(high, prepend=-3) > 2, None], 8 << np.arange(10)
    # Evidence grows with the byte pairs not seen before, and noise about as the root of the size.
    new = np.sort(high[np.unique(codes[high] << 8 | codes[high + 1], return_index=True)[1]])
    merits = (new.searchsorted(starts + sizes) - new.searchsorted(starts)) / np.sqrt(sizes + 8)
    word, size = divmod(merits.argmax(), len(sizes))
    return max(first + starts.item(word) - 1, 0), sizes.item(size) + 1


def _arff(data: Content) -> Grid:
    """An ARFF file lists its attributes, then has CSV with its own quotes and comments."""
    head, *rest = re.split(r"(?im)^[ \t]*@data\b.*\n?", str(data, "utf-8"), maxsplit=1)
    if not rest or not (attributes := _ATTRIBUTE.findall(head)):
        raise TableError("an ARFF file needs @attribute lines and then a @data line")
    if re.search("[%'\"]", body := rest[0]):
        body = re.sub(rf"(?<![^\s,])(?:{_QUOTED}|%.*)", _as_csv, body)
    sample = re.sub(r'"[^"]*"', "x", body[:10_000]).strip()
    if sample.startswith("{"):
        raise TableError(f"sparse ARFF rows such as {shorten(sample, 20)} are not read")
    grid = _delimited(body.encode(), Format(separator="," if "," in sample else " "))
    columns, _ = grid.columns_from(0)
    for j, (_, kind) in enumerate(attributes[: len(columns)]):
        if not kind.lower().startswith(("real", "numeric", "integer")):
            columns[j].kind = "date" if kind.lower() == "date" else "text"
    header = next(csv.reader([",".join(re.sub(_QUOTED, _as_csv, name) for name, _ in attributes)]))
    return Grid(lambda _: (columns, head.count("\n") + 2), [], header, grid.separator)


def _as_csv(token: re.Match[str]) -> str:
    """A quoted text with its escapes resolved, or nothing for a comment."""
    text = re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], token[0][1:-1])
    return "" if token[0][0] == "%" else '"' + text.replace('"', '""') + '"'


def _delimited(data: Content, form: Format) -> Grid:
    """The grid of UTF-8 text. Its body is parsed once the caller has said where that starts."""
    separator, skip = form.separator, form.skip_rows
    if declared := re.match(rb'(?:\xef\xbb\xbf)?"?sep=(.)"?\r?\n', data):
        separator, skip = separator or declared[1].decode(), max(skip, 1)
    separator = separator or _find_separator(_lines(data, skip)[0])
    if not separator.isascii():
        data, separator = bytes(data).replace(separator.encode(), b"\t"), "\t"
    elif separator == " " and data.find(b"\xe3") >= 0:
        data = bytes(data).replace("\u3000".encode(), b" ")
    is_quoted = data.find(b'"') >= 0
    if is_quoted and separator != " " and data.find(b' "') >= 0:  # Arrow would keep such a quote
        data = re.sub(re.escape(separator.encode()) + b' +"', f'{separator}"'.encode(), data)
    head, offsets = _head(data, skip, separator)
    mark = form.decimal or ("," if separator == ";" else ".")
    # Quoted cells between single spaces, as R writes them, are ordinary CSV.
    is_aligned = separator == " " and (not is_quoted or max(map(data.find, _RUNS)) >= 0)

    def columns_from(start: int) -> tuple[Columns, int]:
        if not (sample := [row for row in head[start:] if any(row)]):
            return [], 0
        body, line = pa.py_buffer(data)[offsets[start] :], data[: offsets[start]].count(b"\n") + 1
        n_cells = len(body) * sum(map(len, sample)) // (offsets[-1] - offsets[start])
        size = (5 if is_aligned else 2) * len(body) + 24 * n_cells
        require_memory(size, "reading the file", "read a part of it")
        # A quote that opens a cell and is not closed would swallow the rows after it.
        if is_quoted and (rest := bytes(body)).count(b'"') % 2:
            for cell in re.finditer(_QUOTED_LINES % ((re.escape(separator.encode()),) * 2), rest):
                line += rest.count(b"\n", 0, cell.start())
                raise TableError(f"line {line} has a quote that is not closed")
        with parsing(f"UTF-8 in rows of up to {_BLOCK >> 20} MiB; if it is other text, {_ASK}"):
            if is_aligned:
                return _split_at_spaces(body, is_quoted), line
            return _split(body, sample, separator, is_quoted, mark), line

    return Grid(columns_from, head, separator=separator)


def _lines(data: Content, skip: int) -> tuple[Iterator[str], Any]:
    """The lines past any byte-order mark and the first `skip`, and the stream that they are in."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    stream.seek(3 * (data[:3] == codecs.BOM_UTF8))
    lines = iter(stream.readline, b"")
    next(islice(lines, skip, skip), None)
    return (line.decode().replace("\r", "") for line in lines), stream


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (re.sub("[ \t\u3000]+", " ", line).strip(" \n") for line in lines)
    return (list(map(str.strip, row)) for row in csv.reader(lines, delimiter=separator))


def _head(data: Content, skip: int, separator: str) -> tuple[Rows, list[int]]:
    """The first rows, and the offset at which each starts (one more than there are rows)."""
    lines, stream = _lines(data, skip)
    rows, offsets, limit = [], [stream.tell()], csv.field_size_limit(2**31 - 1)
    try:
        for row in _rows(lines, separator):
            rows.append(row)
            offsets.append(stream.tell())
            if len(rows) >= head_length(len(row)):
                break
    finally:
        csv.field_size_limit(limit)
    return rows, offsets


def _find_separator(lines: Iterator[str]) -> str:
    """The most trusted separator that sets numbers apart in most lines that have digits."""
    first = [line[:500] + line[500:][-500:] for line in islice(lines, HEAD_ROWS)]
    sample = [line for line in first if re.search(r"\d", line)][-20:] or first[-20:]
    counts = {sep: sum(_sets_apart(line, sep) for line in sample) for sep in _SEPARATORS}
    most = max(counts.values())
    if 2 * most < len(sample) <= 2 * sum(is_number(line.strip()) for line in sample):
        return "\t"  # one column
    if not most:
        return next((sep for sep in _SEPARATORS if all(sep in line for line in sample)), "\t")
    return next(separator for separator, count in counts.items() if 2 * count > most)


def _sets_apart(line: str, separator: str) -> bool:
    has_it = separator in line.replace("\u3000", " ")
    cells = [cell.strip('"') for cell in next(_rows([line], separator), [])] if has_it else []
    is_joined = (_JOINED_NUMBERS.fullmatch(c) and not is_number(c) for c in cells)
    return len(cells) > 1 and any(map(is_number, cells)) and not any(is_joined)


def _split_at_spaces(body: pa.Buffer, is_quoted: bool) -> Columns:
    """The columns of text in which any run of spaces ends a cell."""
    ends = pa.py_buffer(np.array([0, len(body) - (body[-1] == ord("\n"))], np.int64))
    (text := pa.Array.from_buffers(TEXT, 1, [None, ends, body])).validate(full=True)
    lines = pc.ascii_trim_whitespace(pc.split_pattern(text, "\n").values)
    if is_quoted:
        lines = pc.replace_substring_regex(lines, r'(?:"([^"]*)"|(\S+))\s*', "\\1\\2\t")
    rows = pc.split_pattern(lines, "\t") if is_quoted else pc.ascii_split_whitespace(lines)
    starts, lengths = np.asarray(rows.offsets)[:-1], np.diff(rows.offsets)
    _check_padded(len(rows) * lengths.max())
    places = (pa.array(starts + j, mask=lengths <= j) for j in range(lengths.max()))
    return [Cells(pa.chunked_array([rows.values.take(each)])) for each in places]


def _split(body: pa.Buffer, sample: Rows, separator: str, is_quoted: bool, mark: str) -> Columns:
    """The columns of the text, with short rows padded."""
    width = max(map(len, sample))
    uneven: Any = []
    dialect = pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False)
    dialect.quote_char, dialect.newlines_in_values = is_quoted and '"', is_quoted
    dialect.invalid_row_handler = lambda row: uneven.append(row) or "skip"

    def parse(text: pa.Buffer, plain: Container[int] = (), use_threads: bool = False) -> pa.Table:
        uneven.clear()
        names = list(map(str, range(width)))
        types = {name: TEXT for j, name in enumerate(names) if j not in plain}
        cells = pyarrow.csv.ConvertOptions(column_types=types, decimal_point=mark)
        cells.null_values, cells.strings_can_be_null = [""], True
        reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=use_threads)
        reading.block_size = min(max(_BLOCK, width << 13), 1 << 30)
        return pyarrow.csv.read_csv(pa.BufferReader(text), reading, dialect, cells)

    table = parse(body, set(_plain_columns(sample, separator, mark)), len(body) > _BLOCK)
    if uneven:
        table = parse(body)  # as text, like those rows, which Arrow numbers only on one thread
        places, n_rows = [row.number - 1 for row in uneven], len(table) + len(uneven)
        width = max(width, *(row.actual_columns for row in uneven))
        _check_padded(n_rows * width)
        text = "".join(r.text + separator * (width - r.actual_columns) + "\n" for r in uneven)
        order = np.argsort(np.r_[np.delete(np.arange(n_rows), places), places], kind="stable")
        parts = [table, parse(pa.py_buffer(text.encode()))]
        table = pa.concat_tables(parts, promote_options="default").take(order)
    columns = (c if c.type in (pa.float64(), pa.int64()) else c.cast(TEXT) for c in table.columns)
    return [Cells(c, mark=mark if c.type == pa.float64() else None) for c in columns]


def _plain_columns(sample: Rows, separator: str, mark: str) -> Iterator[int]:
    """The columns that Arrow may convert as it parses: plain numbers with only one meaning."""
    plain = re.compile(rf"((-?(0|[1-9]\d{{0,9}})(\{mark}\d+)?([eE][+-]?\d+)?)?\n)*+")
    has_commas = mark == "," or any("," in "".join(row) for row in sample)
    for j, cells in enumerate(zip(*sample, strict=False)):
        is_clear = any(mark in cell and not re.match(AMBIGUOUS, cell) for cell in cells)
        # Whole numbers in the first two columns may turn out to be codes, such as 007.
        is_usual = separator == "," if mark in (text := "\n".join(cells) + "\n") else j > 1
        if (is_clear or (is_usual and not has_commas)) and plain.fullmatch(text):
            yield j


def _check_padded(n_cells: int) -> None:
    if n_cells > MAX_PADDED_CELLS:
        raise TableError(f"its rows span more than the limit of {MAX_PADDED_CELLS:,} cells")
