"""A panic in the workbook reader, which is written in Rust, derives from BaseException."""

import io
from unittest.mock import Mock

import pytest

import spanwood as sw


class Panic(BaseException):
    pass


def test_a_panic_is_reported_as_a_damaged_file(monkeypatch):
    book = Mock(
        sheet_names=["data"],
        sheets_metadata=[],
        **{"get_sheet_by_name.side_effect": Panic("index")},
    )
    monkeypatch.setattr(
        "spanwood.io.formats._binary.CalamineWorkbook", Mock(from_filelike=lambda _: book)
    )
    with pytest.raises(sw.io.TableError, match="cannot be read as a workbook: index"):
        sw.read_table(io.BytesIO(b"\xd0\xcf\x11\xe0" + bytes(100)), sheet="data")
