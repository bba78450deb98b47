"""The time and peak memory of one contender."""

import ctypes
import gc
import math
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_SECONDS_OF_REPEATS = 0.6


@dataclass(frozen=True)
class Measurement:
    result: Any
    seconds: float
    peak_bytes: float


def measure(call: Callable[[], Any]) -> Measurement:
    """The best time of several runs, and the memory that one run adds at its peak.

    A first run loads libraries and compiles what is compiled just in time. It counts towards the
    best time but not towards memory.
    """
    times = [_time(call)[0]]
    resident = _reset_peak()
    seconds, result = _time(call)
    peak = _memory("VmHWM") - resident
    times.append(seconds)
    while sum(times[1:]) < _SECONDS_OF_REPEATS:
        times.append(_time(call)[0])
    return Measurement(result, min(times), peak)


def duration(seconds: float) -> str:
    for unit, size in ("s", 1.0), ("ms", 1e-3):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def _time(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def _reset_peak() -> float:
    gc.collect()
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
    return _memory("VmRSS")


def _memory(field: str) -> float:
    if sys.platform != "linux":
        return math.nan
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])
