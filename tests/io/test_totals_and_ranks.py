"""Totals, sub-rows, ranks and codes are known by their numbers, and measurements are left alone."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import spanwood as sw
from spanwood.io import TableError, load_table

FAULTS = Path(__file__).parent / "faults"
DRAWS = {
    "sizes": lambda rng, n, d: (
        rng.lognormal(6, 1, (n, 1)) * rng.lognormal(0, 0.4, (n, d))
    ).round(),
    "amounts": lambda rng, n, d: rng.uniform(10, 500, (n, d)).round(2),
    "signed": lambda rng, n, d: rng.normal(0, 50, (n, d)).round(3),
    "unrounded": lambda rng, n, d: rng.exponential(size=(n, d)),
}
COARSE = {
    "ratings": lambda rng, n, d: rng.integers(1, 6, (n, d)),
    "counts": lambda rng, n, d: rng.poisson(2, (n, d)),
    "round": lambda rng, n, d: 10 * rng.integers(1, 30, (n, d)),
    "six digits": lambda rng, n, d: rng.integers(110_000, 660_000, (n, d)),
}


def load(text, **options):
    return load_table(io.StringIO(text.replace("|", "\n")), **options)


def random_tables(draw, count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        n, d = rng.choice([5, 8, 13, 31, 120]), rng.integers(2, 8)
        names = pd.Index([f"place {i}" for i in range(n)], name="name")
        yield rng, pd.DataFrame(draw(rng, n, d), names, list("abcdefgh"[:d]), dtype=float)


def reread(frame, **options):
    return load_table(io.StringIO(frame.to_csv()), **options)


def with_row(frame, position, name, values):
    row = pd.DataFrame([values], pd.Index([name], name="name"), frame.columns)
    return pd.concat([frame[:position], row, frame[position:]])


@pytest.mark.parametrize(
    ("name", "columns", "left_out", "skipped"),
    [
        ("total-row", "人口 产值 财政收入", {}, ["全县"]),
        ("sub-rows", "人口 产值 财政收入", {}, ["全省", "其中：市辖区"]),
        ("total-column", "粮食 蔬菜 水果", {"total": "合计"}, []),
        ("rank-column", "人均收入 就业率 绿化率", {"rank": "排名"}, []),
        (
            "codes",
            "人均收入 就业率",
            {
                "identifier": "行政区划 学号 邮编 区划代码",
                "rank": "名次 位次 Rank",
                "total": "总分 合计 Total",
            },
            [],
        ),
    ],
)
def test_yearbook_sheets(name, columns, left_out, skipped):
    table = load_table(FAULTS / f"{name}.csv")
    assert (list(table.data.columns), len(table.data)) == (columns.split(), 4)
    assert table.left_out == {t: why for why, titles in left_out.items() for t in titles.split()}
    assert table.skipped_rows == skipped
    kept = load_table(FAULTS / f"{name}.csv", keep=[*table.left_out, *skipped])
    assert kept.data.shape == (4 + len(skipped), len(columns.split()) + len(table.left_out))


@pytest.mark.parametrize("kind", DRAWS)
def test_an_added_total_or_rank_changes_nothing_else(kind):
    for rng, frame in random_tables(DRAWS[kind], 8):
        n, d = frame.shape
        ranks = frame.sum(axis=1).rank(ascending=False, method="min")
        summed = with_row(frame, rng.integers(n + 1), "anywhere", frame.sum())
        for changed, rows, columns in [
            (summed, ["anywhere"], {}),
            (frame.assign(z1=frame.sum(axis=1)), [], {"z1": "total"}),
            (frame.assign(z2=ranks)[["z2", *frame.columns]], [], {"z2": "rank"}),
            (
                summed.assign(z1=summed.sum(axis=1), z2=ranks),
                ["anywhere"],
                {"z1": "total", "z2": "rank"},
            ),
        ]:
            table = reread(changed)
            assert (table.skipped_rows, table.left_out) == (rows, columns), (n, d)
            pd.testing.assert_frame_equal(table.data, frame, check_exact=True)


@pytest.mark.parametrize("kind", DRAWS)
def test_a_wild_cell_changes_nothing_else(kind):
    for rng, frame in random_tables(DRAWS[kind], 8):
        frame = frame.assign(more=DRAWS[kind](rng, len(frame), 1))
        summed = with_row(frame, 0, "anywhere", frame.sum())
        summed.iloc[2, 0] = frame.iloc[1, 0] = 99_999
        for changed in frame, summed:
            pd.testing.assert_frame_equal(reread(changed).data, frame, check_exact=True)


def test_rounded_totals_beside_rates_are_found():
    for _, frame in random_tables(DRAWS["amounts"], 10):
        summed = with_row(frame, 0, "anywhere", frame.sum()).round(1)
        assert reread(summed.assign(rate=summed["a"] / summed["b"])).skipped_rows == ["anywhere"]


@pytest.mark.parametrize("kind", DRAWS | COARSE)
def test_random_measurements_are_not_set_aside(kind):
    for _, frame in random_tables((DRAWS | COARSE)[kind], 25):
        pd.testing.assert_frame_equal(reread(frame).data, frame, check_exact=True)


def test_real_measurements_are_not_set_aside(shared_data):
    for path in (shared_data / "real" / "tables").glob("*.npz"):
        X = np.load(path)["X"]
        for part in X, X[:30]:
            pd.DataFrame(part).add_prefix("measure ").to_parquet(file := io.BytesIO())
            np.testing.assert_array_equal(sw.read_table(io.BytesIO(file.getvalue())), part)


@pytest.mark.parametrize(
    "X",
    [
        2.0 ** np.arange(25)[:, None] * [1, 3],
        np.arange(1, 7)[:, None] * [110, 230, 370],
        np.array([[x, y] for x in (0.25, 0.75, 0.5) for y in (10.5, 30.5, 20.5)]),
        np.abs(np.subtract.outer(*[np.array([0, 137, 411, 548, 1096])] * 2)),
    ],
    ids=["doubling", "even steps", "grid", "distances"],
)
def test_regular_patterns_are_no_totals(X):
    np.testing.assert_array_equal(load(pd.DataFrame(X).add_prefix("m").to_csv(index=False)).data, X)


A, B, C, D = "a,263,201", "b,350,255", "c,131,122", "d,270,307"
EAST, WEST, WHOLE = "East,613,456", "West,401,429", "Both,1014,885"


@pytest.mark.parametrize(
    "rows",
    [
        [WHOLE, EAST, A, B, WEST, C, D],
        [A, B, EAST, C, D, WEST, WHOLE],
        [WHOLE, EAST, WEST, A, C, B, D],
        [WHOLE, A, "town,120,90", B, C, D],
        [WHOLE, A, B, C, D, "Mean,250,220"],
        [A, "  town,120,90", B, "\u3000\u3000city,20,9", C, D],
        [A, "of which urban,120,90", B, "#市区,20,9", C, D],
        ["总计,1014,885", "其中：山区,400,300", A, B, C, D],
        ["总计,1014,885", "其中：" + A, B, C, D],
        ["East,2.5,3", "  " + A, "  " + B, "West,3.5,1", "  " + C, "  " + D],
        [A, B, C, D, "Schnitt,253.5,221.25"],
    ],
)
def test_only_the_observations_of_a_hierarchy_remain(rows):
    table = load("|".join(["name,p,q", *rows]))
    assert sorted(table.data["p"]) == [131, 263, 270, 350]
    assert len(table.skipped_rows) == len(rows) - 4
    assert len(load("|".join(["name,p,q", *rows]), keep_totals=True).data) == len(rows)


@pytest.mark.parametrize("names", [["  9", " 10", "100"], ["a", " b", "c"]])
def test_padding_is_no_indentation(names):
    text = "name,p|" + "|".join(f"{name}x,{9.5 - 2 * i}" for i, name in enumerate(names))
    assert len(load(text).data) == 3


def test_each_year_of_a_panel_has_its_total():
    text = "name,t,p,q|P,2020,744,578|P,2021,777,600|a,2020,263,201|a,2021,270,210|b,2020,350,255"
    text += "|b,2021,360,260|c,2020,131,122|c,2021,147,130"
    assert load(text).skipped_rows == ["P", "P"]


def test_totals_are_found_anywhere_in_a_long_table():
    X = np.random.default_rng(0).uniform(1, 99, (120_000, 2)).round(2)
    frame = pd.DataFrame(X, columns=["p", "q"]).rename_axis("name").rename(index="n{}".format)
    assert reread(with_row(frame, 60_000, "middle", X.sum(axis=0))).skipped_rows == ["middle"]


def test_a_total_is_found_by_columns_that_are_not_wanted():
    text = "name,people,rate|All of it,6912,3.9|a,1234,4.5|b,2345,4.3|c,3333,3.4"
    assert load(text, columns="rate").skipped_rows == ["All of it"]


def test_a_total_of_columns_that_are_not_adjacent():
    text = "name,z,a,a%,b,b%|p,145,112,77.2,33,22.8|q,232,121,52.2,111,47.8|r,107,45,42.1,62,57.9"
    assert load(text + "|s,54,13,24.1,41,75.9").left_out == {"z": "total"}
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 99, (40, 15)).round(1)).add_prefix("m")
    assert reread(frame.assign(z=frame.m1 + frame.m4 + frame.m9)).left_out == {"z": "total"}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("name,p|T,600|a,200|b,150|c,130|d,120", "T"),
        ("name,p,zz|a,5.4,3|b,1.4,1|c,7.4,6|d,2.4,5|e,9.4,2|f,3.4,4", "zz"),
    ],
)
def test_where_two_readings_remain_an_option_decides(text, name):
    with pytest.raises(TableError, match=f"{name} may be .* `keep` or `drop`"):
        load(text)
    kept, dropped = load(text, keep=name).data, load(text, drop=name).data
    assert name in [*kept.index, *kept.columns]
    assert name not in [*dropped.index, *dropped.columns]


def test_a_misspelt_name_to_keep_is_reported():
    with pytest.warns(sw.SpanwoodWarning, match="no row or column 全悬"):
        load_table(FAULTS / "total-row.csv", keep="全悬")


@pytest.mark.parametrize(
    ("heading", "values", "reason"),
    [
        ("zz", [510822, 469025, 232702, 532532, 130102], "identifier"),
        ("zz", [2021001, 2021007, 2021003, 2021009, 2021004], "identifier"),
        ("zz", [20240105, 20231130, 20240229, 20220817, 20240105], "identifier"),
        ("FIPS", [48201, 36061, 17031, 12086, 53033], "identifier"),
        ("zz", [518822, 769025, 237702, 532592, 130172], None),
        ("zz", [120000, 350000, 410000, 520000, 230000], None),
        ("zz", [2, 2, 1, 5, 4], "rank"),
        ("全国排名", [12, 33, 7, 50, 41], "rank"),
        ("Rank", [2.7, 3.1, 0.4, 9.9, 4.2], None),
        ("Total", [17, 33, 70, 52, 41], None),
    ],
)
def test_numbers_decide_before_headings(heading, values, reason):
    frame = pd.DataFrame({"p": [52.5, 52.5, 61, 30, 40], heading: values}, list("abcde"))
    assert reread(frame).left_out.get(heading) == reason


def test_judges_rankings_are_the_data():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({judge: rng.permutation(15) + 1 for judge in "abc"})
    assert reread(frame.assign(price=rng.random(15))).data.shape == (15, 4)


@pytest.mark.parametrize("method", ["min", "max", "average"])
def test_a_rank_may_have_many_ties(method):
    frame = pd.DataFrame(np.random.default_rng(0).integers(50, 62, (40, 2)), columns=["p", "q"])
    ranks = frame["p"].rank(method=method, ascending=False)
    assert reread(frame.assign(other=ranks)).left_out == {"other": "rank"}


@pytest.mark.parametrize("header", ["NO,NO2,O3", "no,no2,o3", "NO,CO,O3", "Note,p,q"])
def test_a_measurement_may_be_named_like_a_row_number(header):
    table = load(header + "|12,3.5,4|5,2,7|33,1,9|8,7,7").data
    assert table.iloc[:, 0].tolist() == [12, 5, 33, 8]


def test_an_index_may_be_either():
    text = "index,p|12,3.5|5,2|33,1|8,7"
    with pytest.raises(TableError, match="`keep` or `names`"):
        load(text)
    assert (load(text, keep="index").data.shape, load(text, names=1).data.shape) == ((4, 2), (4, 1))


def test_sums_that_are_no_totals():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(100, 900, (60, 3)), columns=["other", "size", "before"])
    frame["change"] = rng.integers(-50, 50, 60)
    frame["after"] = frame["before"] + frame["change"]
    frame["copy"], frame["trifle"] = frame["other"], rng.random(60).round(2) / 2
    frame.iloc[20] = frame.iloc[18] + frame.iloc[19]  # a large portion is two small ones
    np.testing.assert_array_equal(reread(frame).data, frame)


def outcome(frame):
    """The table's shape, or None where reading stops and names the option to give."""
    try:
        return reread(frame).data.shape
    except TableError as error:
        return None if "`keep` or `drop`" in str(error) else error


@pytest.mark.parametrize("high", [6, 10])
def test_a_total_in_a_tiny_table_of_small_numbers_is_never_data(high):
    rng, outcomes = np.random.default_rng(high), []
    for _ in range(25):
        n, d = rng.integers(3, 7), rng.integers(3, 5)
        frame = pd.DataFrame(rng.integers(1, high, (n, d)), list("uvwxyz"[:n]), list("abcd"[:d]))
        assert outcome(frame) in ((n, d), None)
        summed = with_row(frame, rng.choice([0, n]), "t", frame.sum())
        for changed in summed, frame.assign(t=frame.sum(axis=1)):
            assert outcome(changed) in ((n, d), None)
            outcomes.append(outcome(changed))
    assert outcomes.count(None) < len(outcomes) / 5


@pytest.mark.parametrize("order", [["name", "yr"], ["yr", "name"], ["yr", "place"]])
def test_a_rank_within_each_year(order):
    rng = np.random.default_rng(0)
    for n_names, n_years in (4, 3), (7, 2), (31, 5):
        pairs = [(f"n{i}", 2001 + year) for i in range(n_names) for year in range(n_years)]
        frame = pd.DataFrame(pairs, columns=["name", "yr"])
        frame[["p", "q"]] = rng.uniform(10, 500, (len(frame), 2)).round(2)
        frame["place"] = frame.groupby("yr")["p"].rank(ascending=False)
        table = load(frame.sort_values(order).to_csv(index=False))
        assert (list(table.data.columns), table.left_out["place"]) == (["p", "q"], "rank")


@pytest.mark.parametrize("sign", [1, -1])
def test_the_steps_of_each_subjects_curve_are_no_ranks(sign):
    rows = [(name, k, sign * k * (1.3 + i)) for i, name in enumerate("abcd") for k in range(1, 7)]
    frame = pd.DataFrame(rows, columns=["name", "dose", "level"])
    assert list(load(frame.to_csv(index=False)).data.columns) == ["dose", "level"]


@pytest.mark.parametrize("n_rows", [12, 100])
def test_a_counter_that_other_columns_follow_may_be_a_measurement(n_rows):
    rng, counter = np.random.default_rng(0), np.arange(1, n_rows + 1)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 2)).round(3), columns=["p", "q"])
    assert load(frame.assign(age=counter).to_csv(index=False)).names_column == "age"
    for slope in 1, -1:
        text = frame.assign(p=frame["p"] + slope * counter, age=counter).to_csv(index=False)
        with pytest.raises(TableError, match="age may be a measurement"):
            load(text)
        assert list(load(text, keep="age").data.columns) == ["p", "q", "age"]


def test_postal_codes_of_a_few_towns_are_not_taken_for_measurements():
    rng = np.random.default_rng(0)
    for n_towns in 2, 3, 4:
        towns = rng.choice(np.arange(10_000, 99_000, 1000), n_towns, replace=False)
        codes = (towns[:, None] + rng.integers(0, 200, (n_towns, 5))).ravel()
        frame = pd.DataFrame({"p": rng.random(len(codes)), "zz": codes}).rename(index="n{}".format)
        assert outcome(frame) is None
        assert reread(frame.rename(columns={"zz": "CAP"})).left_out == {"CAP": "identifier"}


def test_the_subtotals_of_long_groups_are_found():
    rng, rows = np.random.default_rng(0), []
    for group in rng.uniform(1, 99, (3, 1500, 2)).round(2):
        rows += [*group, group.sum(axis=0)]
    frame = pd.DataFrame(rows, columns=["p", "q"]).rename(index="n{}".format)
    assert reread(frame).skipped_rows == ["n1500", "n3001", "n4502"]


def test_evenly_repeated_settings_are_no_tied_ranks():
    frame = pd.DataFrame({"p": np.arange(12) * 1.7 + 20, "dose": np.repeat([3, 6, 9, 12], 3)})
    assert reread(frame.rename(index="n{}".format)).left_out == {}


def test_the_counts_of_a_frequency_table_are_no_row_numbers():
    assert load("deaths,years|0,109|1,65|2,22|3,3|4,1").data.shape == (5, 2)
