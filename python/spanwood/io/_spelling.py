"""How people spell numbers, missing values and repeated headings."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
TEXT = pa.large_string()

TO_ASCII = str.maketrans(
    "０１２３４５６７８９．，＋－％（）−–’\u00a0\u202f\u2009\u3000", "0123456789.,+-%()--'    "
)
CURRENCY = "[$€£¥￥₹₩₽]"
#: What a number in any spelling is made of: a quick way to pass over names.
NUMERIC = rf"^(?:[-+.,%()'0-9eE\s{''.join(map(chr, TO_ASCII))}]|{CURRENCY})+$"
#: 1,234 and 1.234 mean different things under the two decimal marks.
AMBIGUOUS = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,eE]*$"
#: A number with a unit, a bound or a slip of the finger: 5 kg, <0.1, 5o, 1.2 (0.3), 39°54′; or
#: with a currency or a misread character before it or in it: USD 1.50, Ј64, 27â525.
QUANTITY = (
    r"^([<>≤≥~≈约＜＞]=? ?)?[+-]?[0-9０-９]+([.,][0-9]+)? ?"
    r"([^0-9]{0,8}[23]?|[±°].*|[(（][0-9.,% ]+[)）])$"
    r"|^([A-Z]{3}|[^\x00-\x7f]{1,2}) ?-?[0-9][0-9.,]*[.,][0-9]+$"
    r"|^([A-Z]*\p{Sc}|[^\x00-\x7f一-鿿Α-ω①-⑳№]{1,2}) ?-?[0-9][0-9.,]*$"
    r"|^-?[0-9]{1,3}([^\x00-\x7f年月时点号]{1,2}[0-9]{2,3})+([.,][0-9]+)?$"
)
MISSING = frozenset(
    {"", "?", "-", "--", "–", "—", "——", "/", ".", "..", "...", "…", "缺失", "缺", "无", "空"}
    | {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "nil", "missing"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
)
_DIGITS = r"(([0-9]+|[1-9][0-9]{0,2}([, '][0-9]{3})+)(\.[0-9]*)?|\.[0-9]+)"
_AMOUNT = rf"(({CURRENCY} ?)?{_DIGITS}([eE][+-]?[0-9]+)?|{_DIGITS} ?(%|{CURRENCY}))"
_NUMBER = rf"^([+-]?{_AMOUNT}|{CURRENCY}-{_DIGITS}|{_AMOUNT}-|\({_AMOUNT}\))$"
#: The pattern of a number, for each decimal mark.
NUMBER = {".": _NUMBER, ",": _NUMBER.replace("[, ", "[. ").replace(r"\.", ",")}
_ANY_NUMBER = re.compile("|".join([r"^-?[0-9]+(?:\.[0-9]+)?$", *NUMBER.values()]))


def is_number(cell: str) -> bool:
    """Whether one cell is a number under either decimal mark."""
    return _ANY_NUMBER.match(cell if cell.isascii() else cell.translate(TO_ASCII)) is not None


def is_missing(cell: str) -> bool:
    """Whether one cell is empty or says that it has no value."""
    return cell.lower() in MISSING


def is_word(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell))


def matches(cells: pa.ChunkedArray, pattern: str) -> Mask:
    """Which cells contain the regular expression."""
    return np.array(pc.match_substring_regex(cells, pattern).fill_null(False), dtype=bool)


def unique(titles: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """Number the titles that repeat, as `key` compares them: a, a (2), a (3)."""
    result: dict[str, str] = {}
    counts: dict[str, int] = {}
    for title in titles:
        candidate = title
        while key(candidate) in result:
            counts[title] = counts.get(title, 1) + 1
            candidate = f"{title} ({counts[title]})"
        result[key(candidate)] = candidate
    return list(result.values())
