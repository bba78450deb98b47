from spanwood._types import Floats, Indices

_Tree = tuple[int, int, Indices, Floats]

# module.cpp
MAX_ROWS: int

def instruction_set() -> str: ...
def thread_limit() -> int: ...
def set_thread_limit(limit: int, /) -> None: ...
