"""The options that give rows and columns their roles, and how they name them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from spanwood.io._errors import TableError, listing

#: A heading, or a column's number counted from 1.
Key: TypeAlias = str | int
Keys: TypeAlias = Key | Sequence[Key]


def folded(name: str) -> str:
    """A name without its case and spaces, since yearbooks print 北京 as 北  京."""
    return "".join(name.casefold().split())


def select(keys: Keys, titles: Sequence[str], others: list[str] | None = None) -> list[str]:
    """The titles that `keys` name; text may list several (``a,b``) or give a range (``2-5``).

    A key that names no title is an error, unless there is a list of `others` to add it to.
    """
    if not isinstance(keys, str | int):
        return list(dict.fromkeys(title for key in keys for title in select(key, titles, others)))
    if isinstance(keys, str):
        same = [keys] if keys in titles else [t for t in titles if folded(t) == folded(keys)]
        if len(same) == 1:
            return same
        if len(parts := re.split(" *[,，] *", keys)) > 1:
            return select(parts, titles, others)
    first, _, last = str(keys).strip().partition("-")
    last = last or first
    if first.isdecimal() and last.isdecimal() and 1 <= int(first) <= int(last) <= len(titles):
        return list(titles[int(first) - 1 : int(last)])
    if others is None:
        raise TableError(f"there is no column {keys}; the columns are {listing(titles)}")
    others.append(str(keys))
    return []


class Options(NamedTuple):
    """What the caller of `load_table` said about the rows and columns."""

    names: Key | bool | None
    truth: Key | bool | None
    columns: Keys | None
    drop: Keys
    keep: Keys
    keep_totals: bool
    codes: bool

    def roles(self, titles: list[str]) -> dict[str, str]:
        """The columns that are given a role by name: "names", "truth", or "asked" if dropped."""
        roles = dict.fromkeys(select(self.drop, titles, []), "asked")
        for role, key in ("truth", self.truth), ("names", self.names):
            if key is not None and key is not False:
                if len(found := select(key, titles)) != 1:
                    raise TableError(f"`{role}` takes one column, not {listing(found)}")
                roles[found[0]] = role
        return roles

    def wanted(self, titles: list[str]) -> list[str]:
        """The columns that are left free to be measurements."""
        chosen = titles if self.columns is None else select(self.columns, titles)
        taken = self.roles(titles)
        return [title for title in chosen if title not in taken]

    def kept(self) -> set[str]:
        """The folded names in `keep`. Text with commas may be one name or several."""
        texts = map(str, [self.keep] if isinstance(self.keep, str | int) else self.keep)
        return {folded(name) for text in texts for name in (text, *re.split("[,，]", text))}
