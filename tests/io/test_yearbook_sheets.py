"""Sheets laid out for print: grouped headings, numbered columns and rows of statistics."""

import io
from pathlib import Path

import pytest

from spanwood.io import load_table

FAULTS = Path(__file__).parent / "faults"
HEADER = "地区,产值,收入,消费\n"
BODY = "北京,12,300,7\n天津,8,200,6\n河北,16,100,2\n"
PLACES = ["北京", "天津", "河北"]


def load(text, **options):
    return load_table(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "row",
    ["甲,1,2,3", "栏次,1,2,3", ",1,2,3", "(甲),(1),(2),(3)", "(1),(2),(3),(4)", "甲,-1,-2,-3"],
)
def test_column_numbers_are_not_an_observation(row):
    table = load(f"{HEADER}{row}\n{BODY}")
    assert list(table.data.index) == PLACES
    assert table.skipped_rows == [row.replace(",", " ").strip()]


@pytest.mark.parametrize("rows", ["甲,1,2,3\n乙,4,4,1\n", "上海,1,2,3\n乙,4,4,1\n"])
def test_an_observation_may_count_up(rows):
    assert load(HEADER + rows).data.iloc[0].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "rows",
    [
        "合计 Total,36,600,15\n",
        "全　国,36,600,15\n",
        "全省平均,12,200,5\n",
        "最大值,16,300,7\n最小值,8,100,2\n标准差,4,100,2.65\n",
        "Total,36,600,15\nMean,12,200,5\n",
        "Mean,12,200,5\nSD,4,100,2.65\nMedian,12,200,6\nMin,8,100,2\nMax,16,300,7\n",
    ],
)
def test_statistics_are_set_aside(rows):
    table = load(HEADER + BODY + rows)
    assert list(table.data.index) == PLACES
    assert len(table.skipped_rows) == rows.count("\n")


@pytest.mark.parametrize("name", ["Max", "Min", "SD", "方差"])
def test_a_row_only_named_like_a_statistic_is_kept(name):
    assert list(load(f"{HEADER}{BODY}{name},16,100,4\n").data.index) == [*PLACES, name]


def test_a_repeated_grade_is_no_summary_and_hides_no_total():
    table = load("level,p\n" + "maximum,4\naverage,2\n" * 60 + "Total,360\n")
    assert (len(table.data), table.skipped_rows) == (120, ["Total"])


@pytest.mark.parametrize(("left", "right"), [("收入", "支出"), ("2019", "2020")])
def test_groups_tell_repeated_headings_apart(left, right):
    text = f"地区,城镇,,农村,\n,{left},{right},{left},{right}\n北京,1.5,2,3,4\n天津,2,5,7,6\n"
    table = load(text).data
    assert list(table.columns) == [f"{a} {b}" for a in ("城镇", "农村") for b in (left, right)]
    assert table.index.name == "地区"


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("地区,产值,,人口\n,一产,二产,\n,(亿元),(%),(万人)\n", ["一产", "二产", "人口"]),
        ("地区,产值,,人口\n,,#工业,\n", ["产值", "#工业", "人口"]),
    ],
)
def test_a_header_of_several_rows_names_every_column(header, columns):
    table = load(header + BODY).data
    assert (table.index.name, list(table.columns)) == ("地区", columns)
    assert list(table.index) == PLACES


def test_names_are_not_taken_from_cells_merged_down():
    text = "省份,市,p\n河北,唐山,1.5\n,保定,3\n山西,太原,2\n,大同,4\n"
    assert list(load(text).data.index) == ["唐山", "保定", "太原", "大同"]


def test_spaces_that_pad_a_heading_do_not_hide_it():
    text = "地  区,Region,代 码,产 值,p\n北京,Beijing,11,1.5,2\n上海,Shanghai,31,3,4\n"
    table = load(text, drop="产值").data
    assert table.to_dict() == {"p": {"北京": 2, "上海": 4}}


def test_the_years_of_a_panel_are_not_measurements():
    table = load("地区,年份,p\n北京,2019,1.5\n北京,2020,3\n天津,2019,5\n天津,2020,2\n")
    assert table.left_out == {"年份": "identifier"}


@pytest.mark.parametrize(
    ("heading", "is_feature"),
    [("站号", False), ("手机号", False), ("Sample No.", False), ("信号", True), ("1号", True)],
)
def test_codes_are_not_measurements(heading, is_feature):
    table = load(f"{heading},p\n54511,1.5\n58362,3\n50287,5\n").data
    assert (heading in table.columns) == is_feature


@pytest.mark.parametrize("corner", ["品种", "gene", "浓度/样品"])
def test_doses_and_times_head_columns(corner):
    table = load(f"{corner},0,5,20\na,.1,.2,.3\nb,.2,.3,.5\n").data
    assert list(table.columns) == ["0", "5", "20"]


@pytest.mark.parametrize("cell", ["39°54′", "1.2 (0.3)"])
def test_quantities_of_two_numbers_are_not_dropped_as_text(cell):
    with pytest.raises(ValueError, match=r"column q.*not a number"):
        load(f"name,p,q\na,1,{cell}\nb,2,{cell}\n")


def test_a_second_table_of_years_is_refused():
    with pytest.raises(ValueError, match="line 6 has headings, 地区 2016"):
        load(f"地区,2019,2020,2021\n{BODY}\n地区,2016,2017,2018\n{BODY}")


@pytest.mark.parametrize(
    "text",
    [
        (FAULTS / "stacked.csv").read_text("utf-8"),
        f"{HEADER}{BODY}{HEADER}{BODY}",
        f"{HEADER}{BODY}\n城市,面积,人口,降水\n{BODY}",
        f",2019,2020,2021\n{BODY}\n,2016,2017,2018\n{BODY}",
        (FAULTS / "side-by-side.csv").read_text("utf-8"),
        "name,p,name,p\na,1.5,c,5\nb,3,d,7\ne,4,,\n",
        "name,p,q,,town,r,s\na,1,2,,c,5,6\nb,3,4,,d,7,9\n",
        "地区,产值,人口,城市,产值,人口\n甲,1.5,2,丁,30,4\n乙,2.5,7,戊,21,9\n丙,4,3,己,55,1\n",
        "town,p,q,place,r,s\nAsh,1.5,2,Oak,30,4\nElm,2.5,7,Ash,21,9\nOak,4,3,Elm,55,1\n",
        "x,y,,x,y\n1,2,,3,4\n5,6.5,,7,8\n",
        "年份,产量,年份,产量\n2001,52,2004,60\n2002,50,2005,61\n2003,55,2006,65\n",
        f"{HEADER}{BODY}\n表2 农村\n{BODY}",
        f"{HEADER}{BODY}\n城市,面积\n唐山,5\n保定,3\n",
        f"城市,面积\n唐山,5\n保定,3\n太原,8\n\n{HEADER}{BODY}",
    ],
)
@pytest.mark.parametrize("missing", ["error", "drop"])
def test_a_second_table_is_refused_as_such(text, missing):
    with pytest.raises(ValueError, match="second table"):
        load(text, missing=missing)


@pytest.mark.parametrize("cells", ["Rome Oslo Bern", "Italy Norway Peru", "Peru Peru Italy"])
def test_a_second_column_of_text_need_not_start_a_table(cells):
    text = "country,p,other,q\nItaly,1.5,{},30\nNorway,2.5,{},21\nPeru,4,{},55\n"
    assert list(load(text.format(*cells.split())).data) == ["p", "q"]


def test_one_of_two_tables_side_by_side_can_be_chosen():
    path = FAULTS / "side-by-side.csv"
    assert load_table(path, columns="2-3").data.index[0] == "青川"
    assert load_table(path, names=4, columns="5-6").data.iloc[0].to_dict() == {
        "收入 (2)": 20,
        "就业率 (2)": 70,
    }
    with pytest.raises(ValueError, match="second table"):
        load_table(path, columns="5-6")


@pytest.mark.parametrize("corner", ["评价指标", "Criterion"])
def test_numbered_columns_are_headings_under_any_corner(corner):
    text = (FAULTS / "numbered-header.csv").read_text("utf-8").replace("评价指标", corner)
    table = load(text).data
    assert (list(table.columns), len(table)) == (["1", "2", "3", "4"], 3)


def test_numbers_over_ratings_may_be_either():
    text = "评委,1,2,3,4\n口感,3,4,5,2\n外观,4,4,5,1\n"
    with pytest.raises(ValueError, match="`header`"):
        load(text)
    assert [len(load(text, header=header).data) for header in (True, False)] == [2, 3]


@pytest.mark.parametrize("numbers", ["1.0,2.0,3.0", "１,２,３", "1e0,2e0,3e0"])
def test_column_numbers_may_be_spelt_in_any_way(numbers):
    assert list(load(f"评价指标,{numbers}\n{BODY}").data.index) == PLACES


def test_a_few_facts_above_a_long_table_are_no_second_table():
    rows = "".join(f"d{i},{i % 7}.5,{i % 5}\n" for i in range(20))
    table = load(f"Station,Beijing\nLat,39.8\nLon,116.4\nHeight,31\n\nday,p,q\n{rows}")
    assert table.data.shape == (20, 2)


@pytest.mark.parametrize("note", ["1) Provisional", "①初步数", "\nFrom the census of 2020"])
def test_notes_under_the_table_are_set_aside(note):
    table = load(HEADER + BODY + note)
    assert (list(table.data.index), table.skipped_rows) == (PLACES, [note.strip()])


def test_whole_numbers_over_fractions_are_headings_under_any_corner():
    table = load("Dose,0,10,20,40\nWheat,6.2,5.8,5.4,5.6\nRice,3.5,2.1,2.8,4.1\n").data
    assert list(table.columns) == ["0", "10", "20", "40"]


def test_units_under_a_header_of_years():
    table = load(f"地区,2019,2020,2021\n,亿元,亿元,亿元\n{BODY}")
    assert (list(table.data.index), table.skipped_rows) == (PLACES, ["亿元 亿元 亿元"])
