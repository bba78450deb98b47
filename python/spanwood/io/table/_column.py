"""A column's cells as numbers or as text, converted when first asked for."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spanwood._base import Floats, Integers
from spanwood.io import _spelling as spelling
from spanwood.io._errors import TableError
from spanwood.io._spelling import TEXT, Mask, matches
from spanwood.io.formats import Cells

_MISSING = pa.array(sorted(spelling.MISSING))
_NUMERIC = {pa.from_numpy_dtype(np.dtype(code)).id for code in "bhiqBHIQefd"}
#: A longer column of text is first judged by its two ends and 20 stretches between them.
_LONG = 100_000
_CODE = r"^\s*(0[0-9]|[0-9]{16,}\s*$|(?i:true|false))"
#: Spaces at either end, and the accents and Hangul letters that macOS stores apart.
_UNTIDY = r"^[\s\pZ]|[\s\pZ]$|" + "[\u0300-\u036f\u1100-\u11ff\u3099\u309a]"
_CONTROLS = r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\x{200b}\x{feff}]"


@dataclass(eq=False)
class Column(Cells):
    """A grid's `Cells`, with their place in the file, their title and their decimal mark."""

    place: int = 0
    title: str = ""
    #: The heading to recognise it by: empty where it has none.
    heading: str = ""
    decimal: str = "."

    def __post_init__(self) -> None:
        #: Where its numbers are written, which is a row of the table's one array.
        self.out, self._is_read = np.empty(len(self.array)), False
        #: Whether the file holds the cells as text, or all as numbers. Dates are neither.
        self.is_spelt, self.is_numeric = self.array.type == TEXT, self.array.type.id in _NUMERIC

    @property  # before Python 3.12, threads would take turns at a cached_property
    def values(self) -> Floats:
        """The numbers, with NaN where a cell is not one."""
        if not self._is_read:
            cells = _numbers(self.array, self.decimal) if self.is_spelt else self.array
            parts = cells.chunks if self.is_spelt or self.is_numeric else [[np.nan] * len(cells)]
            np.concatenate([np.asarray(part) for part in parts or [[]]], out=self.out)
            if self.numbers is not None:
                np.copyto(self.out, self.numbers, where=~np.isnan(self.numbers))
            self._is_read = True
        return self.out

    @cached_property
    def is_text(self) -> Mask:
        """Which cells are neither a number nor missing."""
        if (is_gap := np.isnan(self.values) & (not self.is_numeric)).any():
            is_gap &= ~np.array(pc.is_in(pc.ascii_lower(self.text), _MISSING))
        return is_gap

    @property
    def is_missing(self) -> Mask:
        return np.isnan(self.values) & ~self.is_text

    @property
    def sample(self) -> "Column":
        """The column itself or, if it is long and `_spread` holds only words, those cells."""
        is_long = self.is_spelt and len(self.array) > _LONG
        return self._spread if is_long and self._spread._is_words else self

    @cached_property
    def _spread(self) -> "Column":
        starts = np.r_[:1000:100, 1000 : (n := len(self.array)) - 1100 : 20j, n - 1000 : n : 100]
        return Column(_joined([_as_text(self.array.slice(int(start), 100)) for start in starts]))

    @cached_property
    def _is_words(self) -> bool:
        return not matches(self.array, spelling.NUMERIC).any() and bool(self.is_text.any())

    def search(self, pattern: str) -> Integers:
        """The rows that match. A long column is searched throughout only if `_spread` has any."""
        is_hopeless = len(self.array) > _LONG and not matches(self._spread.array, pattern).any()
        return np.flatnonzero([] if is_hopeless else matches(_as_text(self.array), pattern))

    @cached_property
    def has_numbers(self) -> bool:
        if not self.is_spelt:
            return self.is_numeric and self.array.null_count < len(self.array)
        return not np.isnan(self.sample.values).all()

    @property
    def has_codes(self) -> bool:
        """Whether a cell is written as no number would be, such as 007 or TRUE."""
        return self.is_spelt and len(self.search(_CODE)) > 0

    @property
    def is_whole(self) -> bool:
        """Whether none of its numbers has a fraction."""
        parts = self.sample.values[:100], self.sample.values
        return not any((np.abs(part - np.rint(part)) > 0).any() for part in parts)

    @cached_property
    def text(self) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(_as_text(self.array).fill_null(""))

    def n_distinct(self, n_rows: int | None = None) -> int:
        """How many distinct cells there are in the column, or in its first rows."""
        cells = self.array if self.is_spelt or self.is_numeric else self.text
        return len(pc.unique(cells[:n_rows]))

    def take(self, rows: slice | Integers) -> "Column":
        array = self.array[rows] if isinstance(rows, slice) else self.array.take(rows)
        numbers = None if self.numbers is None else self.numbers[rows]
        return replace(self, array=array, numbers=numbers)

    def cell(self, row: int) -> str:
        return "".join(self.take(slice(row, row + 1)).text.to_pylist())

    def labels(self, name: str | None = None) -> pd.Index:
        """The column as names or classes: whole numbers if it is written so, and otherwise text."""
        is_whole = self.has_numbers and self.is_whole and np.abs(self.values).max() < 2**53
        if is_whole and not self.has_codes:
            return pd.Index(self.values.astype(np.int64), name=name)
        text = _as_text(self.array)
        if text.null_count or len(self.search(f"{_CONTROLS}|{_UNTIDY}")):
            text = pc.utf8_normalize(pc.replace_substring_regex(self.text, _CONTROLS, ""), "NFC")
        return pd.Index(text.to_pandas(), name=name)

    def as_codes(self) -> Any:
        """The cells as categories. Among words, "none" and "-" are answers, and not missing."""
        if not (self.is_text.any() or self.has_codes):
            return self.values
        return np.where(matches(self.text, "(?i)^(|na|nan|#?n/a)$"), np.nan, self.text.to_numpy())

    def as_read(self) -> "pd.Series[Any]":
        """The cells for writing out again: numbers as numbers, and all others as their text."""
        if self.is_numeric:
            return self.array.to_pandas(integer_object_nulls=True).convert_dtypes()
        text = self.text.to_pandas().replace("", None)
        is_word = (np.isnan(self.values) | matches(self.text, _CODE)) & text.notna()
        numbers = pd.Series(self.values).mask(is_word).convert_dtypes()
        if is_word.mean() > 0.5:
            return text
        return numbers.astype(object).mask(is_word, text) if is_word.any() else numbers


def decimal_mark(columns: list[Column], separator: str | None) -> str:
    """The mark that the unambiguous cells use. A number that is stored as one has no say."""
    if parsed := {column.mark for column in columns if column.mark}:
        return parsed.pop()
    spelt = [c for c in columns if c.is_spelt and not c.kind and c.sample is c]
    texts = [c.array if c.numbers is None else c.array.filter(np.isnan(c.numbers)) for c in spelt]
    for n_rows in 100, None:  # the first rows usually tell
        text = _joined([each[:n_rows] for each in texts])
        is_marked = pc.or_(pc.match_substring(text, ","), pc.match_substring(text, "."))
        ambiguous = matches(marked := _in_ascii(text.filter(is_marked)), spelling.AMBIGUOUS)
        points, commas = ((matches(marked, spelling.NUMBER[m]) & ~ambiguous).sum() for m in ".,")
        if points or commas:
            return "," if commas > points else "."
    if ambiguous.any() and separator != ",":
        # Programs write 1.234 with points, between tabs or spaces, and not in a column with 130.
        is_mixed = (matches(t, r"\.").any() and matches(t, r"^\d+$").any() for t in texts)
        if separator in (";", None) or matches(marked, ",").any() or any(is_mixed):
            doubt = f"the mark in {marked[int(ambiguous.argmax())]} may start the decimals"
            raise TableError(f"{doubt} or separate thousands; give the decimal mark with `decimal`")
    return "."


def _joined(texts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    """In one chunk, since Arrow compiles a pattern anew for each."""
    chunks = [chunk for text in texts for chunk in text.chunks]
    return pa.chunked_array([pa.chunked_array(chunks, TEXT).combine_chunks()])


def _as_text(array: pa.ChunkedArray) -> pa.ChunkedArray:
    if not isinstance(array.type, pa.BaseExtensionType):
        with suppress(pa.ArrowException):
            return array.cast(TEXT)
    if pa.types.is_timestamp(array.type):  # its time zone is in no database here, so give UTC
        return array.cast(pa.timestamp(array.type.unit)).cast(TEXT)
    cells = array.to_pandas() if "pandas." in str(array.type) else array.to_pylist()
    return pa.chunked_array([[None if pd.isna(c) is True else str(c) for c in cells]], TEXT)


def _in_ascii(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells that may be numbers, with null for the others."""
    text = pc.if_else(pc.match_substring_regex(cells, spelling.NUMERIC), cells, None)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pa.chunked_array([[c and c.translate(spelling.TO_ASCII) for c in text.to_pylist()]])
    return pc.ascii_trim_whitespace(text)


def _numbers(text: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """The values of numbers as people write them, or of TRUE and FALSE, with null for the rest."""
    if decimal == ",":  # exchange the marks
        for old, new in (".", "\0"), (",", "."), ("\0", ","):
            text = pc.replace_substring(text, old, new)
    for _ in "as it is", "without its missing cells":
        with suppress(pa.ArrowInvalid):
            text[:16].cast("double")  # a cast that fails does so slowly, for every cell
            return text.cast("double")
        text = pc.ascii_lower(pc.utf8_trim_whitespace(text))
        text = pc.if_else(pc.is_in(text, _MISSING), None, text)
    if pc.all(pc.is_in(text, pa.array(["false", "true", None]))).as_py():
        return pc.equal(text, "true").cast("double")
    if (text := _in_ascii(text)).null_count == len(text):
        return text.cast("double")
    text = pc.if_else(pc.match_substring_regex(text, spelling.NUMBER["."]), text, None)
    bare = pc.replace_substring_regex(text, rf"[, '()]|{spelling.CURRENCY}|^\+|-$", "")
    # An exponent, not a division, so that 7% is the float that 0.07 is.
    values = pc.replace_substring(bare, "%", "e-2").cast("double")
    return pc.if_else(pc.match_substring_regex(text, r"^\(|-$"), pc.negate(values), values)
