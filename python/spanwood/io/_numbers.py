"""Cells to numbers, under one decimal mark for the whole table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from spanwood.io._errors import TableError
from spanwood.io._vocabulary import MISSING

Mask = NDArray[np.bool_]

_TO_ASCII = str.maketrans(
    "０１２３４５６７８９．，＋－％（）−–’\u00a0\u202f\u2009\u3000", "0123456789.,+-%()--'    "
)
_CURRENCY = "[$€£¥￥]"
# What a number in any spelling is made of: a quick way to pass over columns of names.
_NUMERIC_CHARACTERS = rf"^[-+.,%()'0-9eE\s$€£¥￥{''.join(map(chr, _TO_ASCII))}]+$"
_MISSING = pa.array(sorted(MISSING))
_TRUTH_VALUES = pa.array(["false", "true"])

#: 1,234 and 1.234 mean different things under the two decimal marks.
AMBIGUOUS = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,eE]*$"
#: A number with a unit, a bound or a slip of the finger: 5 kg, <0.1, 5o, 1.2 (0.3), 39°54′
QUANTITY = (
    r"^([<>≤≥~≈约＜＞]=? ?)?[+-]?[0-9０-９]+([.,][0-9]+)? ?"
    r"([^0-9]{0,8}[23]?|[±°].*|[(（][0-9.,% ]+[)）])$"
)


def _spelling(decimal: str) -> str:
    """The pattern of a number whose decimal mark is `decimal`."""
    mark, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}([{group} '][0-9]{{3}})+)"
    digits = rf"({whole}({mark}[0-9]*)?|{mark}[0-9]+)([eE][+-]?[0-9]+)?"
    amount = rf"({_CURRENCY} ?{digits}|{digits}( ?(%|{_CURRENCY}))?)"
    return rf"^([+-]?{amount}|{_CURRENCY}-{digits}|{amount}-|\({amount}\))$"


_SPELLINGS = {mark: _spelling(mark) for mark in ".,"}
_ANY_SPELLING = re.compile("|".join([r"^-?[0-9]+(?:\.[0-9]+)?$", *_SPELLINGS.values()]))


def is_number(cell: str) -> bool:
    """Whether one cell is a number under either decimal mark."""
    return _ANY_SPELLING.match(cell if cell.isascii() else cell.translate(_TO_ASCII)) is not None


def is_missing(cell: str) -> bool:
    """Whether one cell is empty or says that it has no value."""
    return cell.lower() in MISSING


def matches(cells: pa.Array, pattern: str) -> Mask:
    """Which cells contain the regular expression."""
    return _mask(pc.match_substring_regex(cells, pattern))


def _mask(flags: pa.Array) -> Mask:
    return np.array(flags.fill_null(False) if flags.null_count else flags, dtype=bool)


@dataclass
class Column:
    """A column's cells as saved, and as numbers (NaN where a cell is not one)."""

    cells: pa.Array
    values: NDArray[np.float64]
    is_text: Mask

    @property
    def is_missing(self) -> Mask:
        return np.isnan(self.values) & ~self.is_text

    @property
    def is_blank(self) -> Mask:
        return _mask(pc.equal(self.text(), ""))

    def text(self) -> pa.Array:
        text = self.cells.cast(pa.large_string())
        return pc.utf8_trim_whitespace(text.fill_null("") if text.null_count else text)

    def cell(self, row: int) -> str:
        value = self.cells[int(row)].as_py()
        return "" if value is None else str(value).strip()


def parse_columns(
    columns: Sequence[pa.Array], decimal: str | None, separator: str | None
) -> tuple[list[Column], NDArray[np.float64], str]:
    """Read every column's numbers.

    Also returns the one array whose rows are the columns' values, and the decimal mark used.
    """
    block = np.empty((len(columns), len(columns[0])))
    others = [i for i, cells in enumerate(columns) if not _read_plain(cells, block[i])]
    wordy = {i for i in others if _is_all_words(columns[i])}
    spelt = {i: _numeric_cells(columns[i]) for i in others if i not in wordy}
    texts = {
        i: spelt[i][1] if i in spelt else cells
        for i, cells in enumerate(columns)
        if _is_text(cells) and i not in wordy
    }
    if decimal is None:
        is_in_doubt = separator == ";" or any(
            matches(cells, ",").any() for _, cells in spelt.values()
        )
        decimal = _decimal_mark(list(texts.values()), separator) if is_in_doubt else "."
    parsed = []
    for i, cells in enumerate(columns):
        is_text = np.zeros(len(cells), dtype=bool)
        if i in wordy:
            block[i], is_text = np.nan, _mask(cells.is_valid())
        elif i in spelt or (decimal == "," and i in texts and matches(cells, r"\.").any()):
            block[i], is_text = _parse(cells, *(spelt.get(i) or _numeric_cells(cells)), decimal)
        parsed.append(Column(cells, block[i], is_text))
    return parsed, block, decimal


def _is_all_words(cells: pa.Array) -> bool:
    """Whether a long column shows nothing but words at 1,000 places along it."""
    if len(cells) < 20_000:
        return False
    places = np.random.default_rng(0).integers(len(cells), size=1000)
    sample = pa.array([cells[i].as_py() for i in (0, *places.tolist(), -1)], cells.type)
    rows, text = _numeric_cells(sample)
    return all(_parse(sample, rows, text, mark)[1].all() for mark in ".,")


def _is_text(cells: pa.Array) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def _read_plain(cells: pa.Array, values: NDArray[np.float64]) -> bool:
    """Fill `values`, if every cell is empty or is a number as programs write it."""
    if cells.type != pa.float64():
        try:
            # A cast that fails does so slowly, for every cell, so try a few first.
            cells[:64].cast(pa.float64(), safe=False)
            cells = cells.cast(pa.float64(), safe=False)
        except pa.ArrowInvalid:
            return False
    chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in getattr(cells, "chunks", [cells])]
    np.concatenate(chunks or [[]], out=values)
    return True


def _numeric_cells(cells: pa.Array) -> tuple[NDArray[np.intp], pa.Array]:
    """The positions of the cells that may be numbers, and their text in ASCII."""
    rows = np.flatnonzero(matches(cells, _NUMERIC_CHARACTERS))
    text = pc.utf8_trim_whitespace(cells.take(rows))
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pa.array([cell.translate(_TO_ASCII) for cell in text.to_pylist()], text.type)
    return rows, text


def _decimal_mark(columns: Sequence[pa.Array], separator: str | None) -> str:
    """The mark that the unambiguous cells use."""
    votes = dict.fromkeys(".,", 0)
    doubtful = None
    for cells in columns:
        marked = cells.filter(pc.match_substring_regex(cells, "[.,]"))
        if len(marked) == 0:
            continue
        ambiguous = matches(marked, AMBIGUOUS)
        for mark in votes:
            votes[mark] += int((matches(marked, _SPELLINGS[mark]) & ~ambiguous).sum())
        if ambiguous.any():
            doubtful = doubtful or marked[int(ambiguous.argmax())].as_py()
    if doubtful and not any(votes.values()) and separator != ",":
        raise TableError(
            f"the mark in {doubtful} may start the decimals or separate thousands; "
            "say which mark is the decimal one with `decimal`"
        )
    return "," if votes[","] > votes["."] else "."


def _parse(
    cells: pa.Array, rows: NDArray[np.intp], text: pa.Array, decimal: str
) -> tuple[NDArray[np.float64], Mask]:
    """The cells' values, and which cells are text."""
    values = np.full(len(cells), np.nan)
    valid = matches(text, _SPELLINGS[decimal])
    values[rows[valid]] = _spelt_values(text.filter(pa.array(valid)), decimal)

    rest = np.flatnonzero(np.isnan(values))
    words = pc.ascii_lower(pc.utf8_trim_whitespace(cells.take(rest).fill_null("")))
    present = ~_mask(pc.is_in(words, _MISSING))
    truth = np.asarray(pc.index_in(words, _TRUTH_VALUES).fill_null(-1))
    if np.array_equal(truth >= 0, present) and not valid.any():
        values[rest[present]] = truth[present]
        present[:] = False
    is_text = np.zeros(len(cells), dtype=bool)
    is_text[rest[present]] = True
    return values, is_text


def _spelt_values(text: pa.Array, decimal: str) -> NDArray[np.float64]:
    """The values of cells that are known to be numbers."""
    bare = pc.replace_substring(text, "," if decimal == "." else ".", "")
    bare = pc.replace_substring(bare, ",", ".")
    if _read_plain(bare, values := np.empty(len(bare))):
        return values
    negative = matches(bare, rf"^(\(|{_CURRENCY}?-)|-$")
    # An exponent, not a division, so that 7% is the float that 0.07 is.
    bare = pc.replace_substring_regex(bare, "^([^eE]*)%", r"\1e-2")
    percent = matches(bare, "%")
    bare = pc.replace_substring_regex(bare, rf"^{_CURRENCY}?[+-]|-$|[ '()%]|{_CURRENCY}", "")
    values = np.asarray(bare.cast(pa.float64()), dtype=np.float64)
    return values * np.where(negative, -1.0, 1.0) / np.where(percent, 100.0, 1.0)
