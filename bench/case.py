"""What a benchmark row consists of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Contender = Callable[[Any, int], Any]


@dataclass(frozen=True)
class Case:
    """A job, done by spanwood and by its peers.

    ``make()`` builds the input, untimed. A contender is called as ``contender(input, threads)``
    and imports its own library. ``agree(ours, theirs)`` compares two results, and is None where
    they are not meant to be equal. ``target`` is the least acceptable ratio of the fastest peer's
    time to ours. A ``large`` case takes minutes or gigabytes, and runs only on request.
    """

    name: str
    make: Callable[[], Any]
    ours: Contender
    peers: dict[str, Contender] = field(default_factory=dict)
    agree: Callable[[Any, Any], bool] | None = None
    target: float | None = None
    large: bool = False
