import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.io.arff
import xlwt

import spanwood as sw
from spanwood.io import formats, load_table, read_matrix

ROWS = [["名称", "p", "q"], ["甲", 1.234, 20], ["乙", 2.5, -3], ["丙", 4, 1500]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0]).set_index("名称").astype(float)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def save_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for (i, j), value in np.ndenumerate(np.array(ROWS, dtype=object)):
        sheet.write(i, j, value)
    book.save(path)


ARFF = (
    "% note\n@relation r\n@attribute '名称' string\n@attribute p real\n@attribute q real\n@data\n"
)
SAVERS = {
    "xlsx": lambda path: path.write_bytes(workbook(data=ROWS).read()),
    "xls": save_xls,
    "parquet": FRAME.to_parquet,
    "gzip": lambda path: path.write_bytes(gzip.compress(FRAME.to_csv().encode())),
    "arff": lambda path: path.write_bytes(
        (ARFF + "'甲',1.234,20\n% c\n'乙', 2.5, -3\n'丙',4,1500\n").encode()
    ),
    "cell array": lambda path: scipy.io.savemat(
        str(path), {"raw": np.array(ROWS, dtype=object)}, appendmat=False
    ),
}


@pytest.mark.parametrize("kind", SAVERS)
def test_formats_are_known_by_content(kind, tmp_path):
    SAVERS[kind](path := tmp_path / "table.dat")
    pd.testing.assert_frame_equal(sw.read_table(path), FRAME)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "parquet", "gzip", "cell array"])
def test_a_truncated_file_is_an_error(kind, tmp_path):
    SAVERS[kind](path := tmp_path / "table.dat")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ValueError, match=r"table\.dat: cannot be read as"):
        sw.read_table(path)


def test_npy(tmp_path):
    np.save(path := tmp_path / "x.npy", FRAME.to_numpy())
    np.testing.assert_array_equal(sw.read_table(path), FRAME)
    np.save(path, [[1, 2], [np.nan, np.nan]])
    with pytest.raises(ValueError, match="missing"):
        sw.read_table(path)
    np.save(path, np.array([{}, {}]))
    with pytest.raises(ValueError, match="cannot be read"):
        sw.read_table(path)


def test_mat_takes_the_only_matrix_or_the_named_one(tmp_path):
    X = FRAME.to_numpy()
    scipy.io.savemat(path := tmp_path / "x.mat", {"X": X, "y": [1, 2, 2], "k": 2})
    np.testing.assert_array_equal(sw.read_table(path), X)
    scipy.io.savemat(path, {"X": X, "Z": 2 * X})
    with pytest.raises(ValueError, match="several matrices, X, Z"):
        sw.read_table(path)
    np.testing.assert_array_equal(sw.read_table(path, sheet="Z"), 2 * X)


def test_sheets():
    sheets = {"notes": [["About"], ["Version", 2]], "data": ROWS, "more": [[1, 2], [3, 5]]}
    table = load_table(workbook(**sheets))
    assert table.details == {"sheet": "data", "other_sheets": "notes, more"}
    for sheet in ("more", 3):
        assert sw.read_table(workbook(**sheets), sheet=sheet).shape == (2, 2)
    with pytest.raises(ValueError, match="its sheets are notes, data, more"):
        sw.read_table(workbook(**sheets), sheet="Data1")


def test_a_stored_number_is_never_read_as_thousands():
    table = sw.read_table(workbook(data=[["p"], [1.234], ["2,5"], ["3,5"]]))
    assert table["p"].tolist() == [1.234, 2.5, 3.5]


def test_a_far_stray_cell_is_refused_before_the_sheet_is_laid_out():
    book = openpyxl.load_workbook(workbook(data=ROWS))
    book.active["XFD1000000"].number_format = "0.0"
    book.active["XFD1000000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(ValueError, match="XFD1000000"):
        sw.read_table(io.BytesIO(file.getvalue()))


def test_the_size_limit_applies_after_decompression(monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="larger than the limit"):
        sw.read_table(io.BytesIO(gzip.compress(b"1,2\n" * 1000)))


def test_public_arff_files_agree_with_scipy(shared_data):
    for path in [*(shared_data / "uci").glob("*.arff"), shared_data / "mopsi-finland.arff"]:
        table = load_table(path)
        text = path.read_text().replace(", ", ",").replace("{ ", "{")
        records, meta = scipy.io.arff.loadarff(io.StringIO(text))
        features = [name for name in meta.names() if name.lower() not in ("class", "idnumber")]
        np.testing.assert_array_equal(table.data.T, [records[name] for name in features])
        assert (table.truth is None) == (path.stem == "mopsi-finland")


@pytest.mark.parametrize(
    ("text", "is_named"),
    [
        (",a,b,c\na,0,3,4\nb,3,0,5\nc,4,5,0", True),
        ("Distances\n\ntown,a,b,c\na,0,,\nb,3,0,\nc,4,5,0", True),
        (",a,b,c\na,0,3,4\nb,,0,5\nc,,,0", True),
        (",a,b,c\na,-,3,4\nb,3,-,5\nc,4,5,-", True),
        (",a,b,c\na,,,\nb,3,,\nc,4,5,", True),
        (",a,b\nb,3,\nc,4,5", True),
        (",b,c\na,3,4\nb,,5", True),
        ("a b c\n0 3 4\n3 0 5\n4 5 0", True),
        ("a\nb 3\nc 4 5", True),
        ("0\n3 0\n4 5 0", False),
        ("3\n4,5", False),
        ("0 3 4\n  0 5\n    0", False),
        ("0,0,0\n3,0,0\n4,5,0", False),
        (",1,2,3\n1,0,3,4\n2,3,0,5\n3,4,5,0", False),
        ("0,1,2\n0,3,4\n3,0,5\n4,5,0", False),
    ],
)
def test_every_layout_of_a_matrix(text, is_named):
    matrix = read_matrix(io.StringIO(text), "distance")
    assert matrix.to_numpy().tolist() == [[0, 3, 4], [3, 0, 5], [4, 5, 0]]
    assert list(matrix.index) == list(matrix.columns)
    assert (list(matrix.index) == ["a", "b", "c"]) == is_named


def test_an_absent_diagonal_of_similarities_is_one():
    matrix = read_matrix(io.StringIO("0.5\n0.2 0.1"), "similarity")
    assert matrix.to_numpy().tolist() == [[1, 0.5, 0.2], [0.5, 1, 0.1], [0.2, 0.1, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,3,4\n3,0,\n4,5,0", "line 2 has 2 numbers"),
        ("1,2\n3,4\n5,6", "not square"),
        ("a,0,3,4\nb,3,0,5o\nc,4,5,0", "row b.*'5o'"),
        ("0,3o,4\n3,0,5\n4,5,0", "line 1.*'3o'"),
        (",b,a\na,3,0\nb,0,3", "different orders"),
    ],
)
def test_faults_in_a_matrix(text, message):
    with pytest.raises(ValueError, match=message):
        read_matrix(io.StringIO(text), "distance")


@pytest.mark.parametrize("kind", SAVERS)
def test_large_files_are_mapped_to_the_same_result(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_CHUNK", 16)
    SAVERS[kind](path := tmp_path / "table.dat")
    pd.testing.assert_frame_equal(sw.read_table(path), FRAME)
    for separator, encoding in [
        (",", "utf-8-sig"),
        (" ", "utf-8"),
        ("，", "utf-8"),
        (";", "utf-16"),
    ]:
        path.write_text("A title\n" + FRAME.to_csv().replace(",", separator), encoding)
        pd.testing.assert_frame_equal(sw.read_table(path, decimal="."), FRAME)
