import io

import pytest

from spanwood.io import load_table

TABLE = "id,site,p,q,soil,class\n7,a,1,2,clay,1\n3,b,,4,sand,1\n9,c,5,9,clay,2\n"


def load(text, **options):
    return load_table(io.StringIO(text), **options)


def test_roles_are_recognised_and_reported():
    table = load(TABLE, missing="mean")
    assert table.data.to_dict("list") == {"p": [1, 3, 5], "q": [2, 4, 9]}
    assert table.names_column == "site"
    assert table.truth.to_dict() == {"a": 1, "b": 1, "c": 2}
    assert table.left_out == {"id": "identifier", "soil": "text"}
    assert table.incomplete_rows == ["b"]


def test_dropping_rows_keeps_names_and_classes_aligned():
    table = load(TABLE, missing="drop")
    assert list(table.data.index) == list(table.truth.index) == ["a", "c"]


@pytest.mark.parametrize(
    ("options", "columns"),
    [
        ({"columns": "q,id"}, ["q", "id"]),
        ({"columns": [4]}, ["q"]),
        ({"columns": "Q"}, ["q"]),
        ({"drop": "1-3"}, ["q"]),
        ({"drop": "p", "truth": False}, ["q", "class"]),
        ({"names": "p"}, ["q"]),
    ],
)
def test_columns_can_be_named(options, columns):
    assert list(load(TABLE, **options).data.columns) == columns


def test_an_unknown_column_lists_the_real_ones():
    with pytest.raises(ValueError, match="no column z; the columns are id, site, p"):
        load(TABLE, drop="z")


def test_transpose():
    table = load(TABLE, missing="drop", transpose=True)
    assert table.data.to_dict("index") == {"p": {"a": 1, "c": 5}, "q": {"a": 2, "c": 9}}


@pytest.mark.parametrize(
    ("heading", "values", "is_feature"),
    [
        ("n", [1, 2, 3, 4, 5], False),
        ("年份", [2001, 2003, 2004, 2005, 2009], False),
        ("CustomerID", [8, 3, 9, 1, 4], False),
        ("x", [1, 2, 3, 4, 5], True),
        ("NO", [1.5, 2, 3, 4, 5], True),
        ("acid", [8, 3, 9, 1, 4], True),
        ("target", [8, 3, 9, 1, 1], True),
    ],
)
def test_counters_are_not_features(heading, values, is_feature):
    text = f"{heading},p\n" + "".join(f"{value},{value * 1.5}\n" for value in values)
    assert (heading in load(text).data.columns) == is_feature


def test_a_last_column_of_repeated_words_is_the_class():
    table = load("1.5,2,cat\n2.5,3,cat\n3.5,1,dog\n4.5,0,dog\n")
    assert table.truth.tolist() == ["cat", "cat", "dog", "dog"]
    assert list(table.data.index) == [1, 2, 3, 4]


def test_true_and_false_are_one_and_zero():
    assert load("p,q\n1.5,TRUE\n2.5,false\n").data["q"].tolist() == [1, 0]


def test_filling_never_hides_damage():
    with pytest.raises(ValueError, match="'2o'"):
        load("p,q\n1,2o\n3,\n5,6\n7,8\n", missing="median")
    with pytest.raises(ValueError, match="too short"):
        load("p q r\n1 2 3\n4 5\n6 7 8\n", missing="mean")


@pytest.mark.parametrize(
    ("row", "kept"), [("权重,0.33,0.67", False), ("Weight,40,60", False), ("weight,71,64", True)]
)
def test_a_row_of_weights_is_no_observation(row, kept):
    table = load(f"name,u,v\na,1.5,9\nb,2.5,7\nc,4,8\n{row}")
    assert (len(table.data), len(table.skipped_rows)) == (3 + kept, 1 - kept)
