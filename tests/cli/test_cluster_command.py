import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import spanwood as sw

ROW_METHODS = ["contact", "acmst", "single", "fuzzy", "spectral", "kmeans", "ward"]
TEXTBOOK = "--method fuzzy --similarity manhattan --c 0.1 --scale none"
DISTANCES = ",a,b,c,d\na,0,1,9,9\nb,1,0,9,8\nc,9,9,0,2\nd,9,8,2,0\n"


def text_of(X, header=False):
    return pd.DataFrame(X).to_csv(header=header, index=False)


def groups(result):
    return sorted(
        sorted(names) for _, names in pd.Series(result["names"]).groupby(result["labels"])
    )


@pytest.mark.parametrize("method", ROW_METHODS)
def test_every_method_finds_the_three_kinds_of_lake(run, lakes, method):
    assert run("cluster", lakes, f"--method {method} -k 3 -o labels.csv").status == 0
    labels = pd.read_csv("labels.csv", index_col="lake")
    kinds = np.digitize(pd.read_csv(lakes)["phosphorus"], [20, 60])
    assert list(labels.columns) == ["cluster"]
    assert sw.metrics.accuracy(kinds, labels["cluster"]) == 1


def test_the_summary_says_what_was_done(run, lakes):
    out = run("cluster", lakes).out
    for words in ("depth, clarity", "standardised", "3, chosen automatically", "Alder"):
        assert words in out


@pytest.mark.parametrize("name", ["units.csv", "units-gbk.csv", "units-numbered.csv"])
def test_the_textbook_fuzzy_example(run, tables, name):
    result = run("cluster", tables / name, f"{TEXTBOOK} --threshold 0.6 --json").json
    assert groups(result) == [["东区", "西区"], ["中区", "北区"], ["南区"]]


def test_grey_groups_the_columns(run, tables):
    result = run(
        "cluster", tables / "indicators.csv", "-m grey --relation absolute -t 0.8 --json"
    ).json
    expected = [[1, 3, 6, 11, 12, 13, 14], [2, 8], [4], [5], [7, 9, 10, 15]]
    assert groups(result) == sorted(sorted(f"X{i}" for i in group) for group in expected)
    rows = run("cluster", tables / "indicators.csv", "--method grey --no-transpose --json").json
    assert rows["names"] == list("ABCDEFGHI")


@pytest.mark.parametrize(
    "options", ["", "--method single", "--matrix distance", "--metric precomputed"]
)
def test_a_distance_matrix(run, options):
    assert run("cluster", DISTANCES, f"-k 2 --json {options}").json["labels"] == [0, 0, 1, 1]


@pytest.mark.parametrize("options", ["", "--method grey", "--method spectral"])
def test_a_triangle_of_similarities(run, options):
    triangle = "1\n.9 1\n.1 .2 1\n.1 .1 .8 1\n"
    result = run("cluster", triangle, f"--matrix similarity -k 2 --json {options}").json
    assert result["labels"] == [0, 0, 1, 1]
    assert "--matrix" in run("cluster", triangle).error


def test_an_unnamed_symmetric_matrix_is_read_as_one_with_one_warning(run):
    matrix = "0,5,9\n5,0,7\n9,7,0\n"
    assert run("tree", matrix, "--json").json["total_weight"] == 5 + 7
    (warning,) = run("cluster", matrix, "--method single").err.splitlines()
    assert "--matrix distance" in warning
    assert run("cluster", matrix, "--method single --matrix none").err == ""


def test_a_tie_is_a_warning(run):
    outcome = run("cluster", "0\n1\n2\n3\n", "--method single -k 2 --json")
    assert outcome.json["n_clusters"] == 2
    assert "tie" in outcome.json["warnings"][0]
    assert outcome.err.startswith("Warning: ")


@pytest.mark.parametrize("method", ROW_METHODS)
def test_one_row_one_column_and_extreme_units(run, method):
    assert run("cluster", "p,q\n3,4\n", f"--method {method} --json").json["labels"] == [0]
    for unit in (1e-200, 1e200):
        X = np.c_[[0, 1, 2, 30, 31, 32.5], [14.62 / unit] * 6] * unit
        result = run("cluster", text_of(X), f"--method {method} -k 2 --json").json
        assert result["labels"] == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("header", "spreads", "gap", "scale"),
    [
        (["age", "income"], [1, 1000], 0, "zscore"),
        (False, [1, 1000], 0, "zscore"),
        (False, [1, 3], 0, "none"),
        (False, [1, 1], 100, "none"),
        (["x", "y"], [1, 1000], 0, "none"),
        (["lon", "lat"], [30, 1], 0, "none"),
    ],
)
def test_automatic_scaling(run, header, spreads, gap, scale):
    X = np.random.default_rng(0).normal(size=(90, 2)) * spreads
    X[:, 0] += gap * np.repeat(range(3), 30)
    assert run("cluster", text_of(X, header), "--json").json["settings"]["scale"] == scale


@pytest.mark.parametrize(
    "options",
    ["-k 3", ""],
)
def test_raw_wine(run, options):
    from sklearn.datasets import load_wine

    wine = load_wine(as_frame=True).frame.to_csv(index=False)
    result = run("cluster", wine, f"{options} --json").json
    assert (result["input"]["truth"], result["settings"]["scale"]) == ("target", "zscore")
    assert result["scores"]["ari"] > 0.8


def test_the_gps_file(run, shared_data):
    file = shared_data / "mopsi-finland.arff"
    assert len(run("cluster", file, "--method acmst -k 10 --json").json["sizes"]) == 10
    assert run("tree", file, "--json").json["total_weight"] == pytest.approx(904859.18771597)


def test_standard_input_to_standard_output(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a 1\nb 2\nc 9\n")))
    out = run("cluster", Path("-"), "--method single -k 2 -o -").out
    assert out == "name,cluster\na,0\nb,0\nc,1\n"


def test_set_reaches_the_estimator(run, lakes):
    result = run(
        "cluster", lakes, "--method spectral --set power=8 --set affinity=deng --json"
    ).json
    assert (result["settings"]["power"], result["settings"]["affinity"]) == (8, "deng")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-k 0", "-k 0"),
        ("-k 25", "24"),
        ("--method fuzy", "'fuzzy'"),
        ("--metric cosin", "'cosine'"),
        ("--scale z", "'zscore'"),
        ("--threshold 1", "--threshold is for --method acmst or single"),
        ("--method single -k 2 --threshold 1", "-k"),
        ("--method acmst --metric cosine", "--metric is for"),
        ("--drop deep", "depth, clarity"),
        ("--metric great_circle", "latitude"),
        ("--set colour=1", "colour"),
        ("--encoding nonsense", "--encoding"),
        ("--jobs 0", "non-zero"),
        ("-o out.docx", ".html"),
        ("-o nowhere/out.csv", "no folder"),
    ],
)
def test_a_fault_is_one_line_that_names_the_cause(run, lakes, options, words):
    assert words in run("cluster", lakes, options).error


@pytest.mark.parametrize("command", ["cluster", "tree", "relate", "compare"])
def test_a_bad_file_is_named_in_every_command(run, tables, command):
    error = run(command, tables / "bad-typo.csv", "-o out.csv").error
    assert all(words in error for words in ("bad-typo.csv", "西区", "水分", "--drop"))
    assert not Path("out.csv").exists()
    assert "absent.csv: No such file" in run(command, Path("absent.csv")).error


def test_a_zero_row_under_cosine_is_named(run):
    assert "row b" in run("cluster", "a,1,2\nb,0,0\nc,2,1\n", "--metric cosine").error


def test_the_input_is_never_replaced(run):
    Path("link.csv").symlink_to("input.csv")
    for output in ("input.csv", "./input.csv", "link.csv"):
        assert "never replaced" in run("cluster", DISTANCES, f"-o {output}").error
        assert Path("input.csv").read_text() == DISTANCES


@pytest.mark.parametrize("method", ["single", "fuzzy"])
@pytest.mark.parametrize("k", [2, 3, 4, 5])
def test_the_printed_level_gives_the_same_cut(run, lakes, method, k):
    (level,) = re.findall(
        r"at (?:λ =|distance) (\S+)", run("cluster", lakes, f"-m {method} -k {k}").out
    )
    assert run("cluster", lakes, f"-m {method} -t {level} --json").json["n_clusters"] == k


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (
            ",a,b,c\na,0.9999999999999999,.9,.1\nb,.9,1.0000000000000002,.2\nc,.1,.2,1\n",
            "similarity",
        ),
        (",a,b,c\na,2.2e-16,.1,.9\nb,.1,0,.8\nc,.9,.8,0\n", "distance"),
    ],
)
def test_a_computed_matrix_is_recognised_despite_rounding(run, text, kind):
    result = run("cluster", text, "-k 2 --json").json
    assert result["input"]["matrix"] == kind
    assert result["labels"] == [0, 0, 1]


@pytest.mark.parametrize(
    "text", ["1,0,0\n.9,1,0\n.1,.2,1\n", ",a,b,c\na,1,.9,.1\nb,.8,1,.2\nc,.1,.2,1\n"]
)
def test_a_matrix_that_is_not_symmetric_is_not_silently_read_as_points(run, text):
    assert "--matrix similarity" in run("cluster", text).error
    assert run("cluster", text, "--matrix none").status == 0


@pytest.mark.parametrize("triangle", [np.triu, np.tril])
def test_a_named_triangle_padded_with_zeros_is_a_matrix(run, triangle):
    full = pd.read_csv(io.StringIO(DISTANCES), index_col=0)
    half = pd.DataFrame(triangle(full), full.index, full.columns)
    assert run("tree", half.to_csv(), "--json").json["total_weight"] == 1 + 2 + 8
