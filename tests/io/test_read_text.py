"""Text files as people save them give the clean file's numbers, or an error naming the cause."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import spanwood as sw
from spanwood.io import load_table

TABLES = Path(__file__).parent / "tables"
UNITS = pd.DataFrame(
    [[5, 5, 3, 2], [2, 3, 4, 5], [5, 5, 2, 3], [1, 5, 3, 1], [2, 4, 5, 1]],
    index=pd.Index(["东区", "南区", "西区", "北区", "中区"], name="地区"),
    columns=["空气", "水分", "土壤", "作物"],
    dtype=float,
)
BODY = "a,1.5,20\nb,2.5,-3\nc,4,1500\n"
CLEAN = "name,p,q\n" + BODY
VALUES = [[1.5, 20], [2.5, -3], [4, 1500]]


def load(text, **options):
    return load_table(io.BytesIO(text.encode()), **options)


@pytest.mark.parametrize("path", sorted(TABLES.glob("units*")), ids=lambda path: path.name)
def test_every_saved_form_gives_the_same_table(path):
    pd.testing.assert_frame_equal(sw.read_table(path), UNITS)


@pytest.mark.parametrize("name", ["bad-empty-cell.csv", "bad-typo.csv"])
def test_a_bad_cell_is_named(name):
    with pytest.raises(ValueError, match=rf"{name}: row 西区 \(line 4\), column 水分"):
        sw.read_table(TABLES / name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encodings(encoding):
    pd.testing.assert_frame_equal(sw.read_table(io.BytesIO(UNITS.to_csv().encode(encoding))), UNITS)


@pytest.mark.parametrize("n_rows", [10, 5000])
@pytest.mark.parametrize("unit", ["", " (°C)"])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("北京 上海 黑龙江", "gbk"),
        ("北京 上海 黑龙江", "utf-8"),
        ("北京 上海 黑龙江", "utf-16"),
        ("台北 高雄 花蓮縣", "big5"),
        ("東京 大阪 さいたま", "cp932"),
        ("서울 부산 인천광역시", "cp949"),
        ("Москва Казань Омск", "cp1251"),
        ("Orléans Zürich Málaga", "cp1252"),
    ],
)
def test_words_first_seen_deep_in_a_file(names, encoding, unit, n_rows):
    text = f"name,p{unit * (n_rows < 100)}\n"
    text += "".join(f"s{i},{i / 7:.60f}\n" for i in range(n_rows))
    text += "".join(f"{name},{i}.25\n" for i, name in enumerate(names.split()))
    assert list(sw.read_table(io.BytesIO(text.encode(encoding))).index[-3:]) == names.split()


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_character_may_lie_across_the_end_of_any_stretch(encoding):
    name = "黑龙江省哈尔滨市" * 3
    for offset in [*range(20, 30), *range(65_520, 65_540)]:
        text = "name,p\n" + "x" * (offset - 12) + f",1.5\n{name},2.5\n"
        assert sw.read_table(io.BytesIO(text.encode(encoding))).index[-1] == name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " \t  "),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", "),
        '"p" "q"\n"a" 1.5 20\n"b" 2.5 -3 \n"c" 4 1500\n',
        CLEAN.replace(",", "，"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1500", "1.500"),
        CLEAN.replace(",", ";").replace("1500", "1\u00a0500"),
        CLEAN.replace("1500", '"1,500"'),
        CLEAN.replace("1500", '"$1,500.00"'),
        CLEAN.replace("1.5", "150%"),
        CLEAN.replace("20", "２０").replace("-", "−"),
        CLEAN.replace("-3", "(3)"),
        CLEAN.replace("-3", "3-"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\nb", "\n\n  \n,,\nb"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Survey of 2024\n\n" + CLEAN,
        "Survey,,\nRows:,3,\n,,\n" + CLEAN,
        "# made on 2024-01-01\n# seed 1\n" + CLEAN,
        "# " + CLEAN,
        "# " + CLEAN.replace(",", " "),
        "name,group,group\n,p,q\n" + BODY,
        "name,p,q\n,kg,m\n" + BODY,
        "name,p,q\n单位,(kg),(m)\n" + BODY,
        CLEAN + "Total,8,1517\n",
        CLEAN + "合计,8,1517\n注：抽样 2024\n第二行\n",
        CLEAN + ",8,1517\n",
        "```\n" + CLEAN + "```\n",
        "p,q\n" + BODY,
        "No.,name,p,q\n1,a,1.5,20\n2,b,2.5,-3\n3,c,4,1500\n",
        "p,q,name,notes\n1.5,20,a,\n2.5,-3,b,5\n4,1500,c,\n",
    ],
)
def test_same_result_as_the_clean_file(text):
    table = load(text).data
    assert table.to_numpy().tolist() == VALUES
    assert list(table.index) == ["a", "b", "c"]
    assert list(table.columns) == ["p", "q"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("name,p,q\n", "no rows"),
        (CLEAN.replace("2.5", "inf"), r"row b \(line 3\), column p.*infinity"),
        (CLEAN.replace("2.5", "#DIV/0!"), "row b.*column p.*missing"),
        (CLEAN.replace("2.5", "2²"), "'2²' is not a number"),
        (CLEAN.replace("2.5", '"2,5"'), "decimal mark"),
        (CLEAN.replace("1500", "1,500"), "line 4 has more cells"),
        (CLEAN.replace("b,", '"b,'), "line 3 has a quote"),
        (CLEAN.replace("1.5,20", ","), "row a.*missing"),
        (CLEAN.replace("1.5,20", "1.5o,2o"), "row a.*'1.5o'"),
        (CLEAN + "d,,\n", "row d.*missing"),
        ("name,p\na,5o\nb,1\nc,2\n", "row a.*'5o'"),
        ("p\nabc\n1\n3\n", "line 2.*'abc'"),
        ("p,q\n5o,1\n2o,2\n3,3\n", "line 2.*'5o'.*`names`"),
        ("<html><table><tr><td>1</td></tr></table></html>", "HTML"),
        ("5,5o,2\n1,2,3\n4,5,6\n", "line 1.*'5o'"),
        ("5,5o\n1,2\n4,5\n", "line 1.*'5o'"),
        ("name,p,q\na,1,5 kg\nb,2,7 kg\n", "column q.*'5 kg'"),
        ("name,p,q\na,1,n.d.\nb,2,n.d.\nc,3,4\n", "column q.*'n.d.'"),
        ("name,p,q\na,1,\nb,2,\n", "column q.*whole column"),
        ("name;p\na;1,234\nb;5,678\n", "1,234.*`decimal`"),
        ("name;p\na;1.234\nb;56\n", "1.234.*`decimal`"),
        ("p,q\n1,2\n\n\n3,x\n5,6\n", "line 5"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_decimal_settles_an_ambiguous_file():
    text = "name;p\na;1,234\nb;5,678\n"
    assert load(text, decimal=",").data["p"].tolist() == [1.234, 5.678]
    assert load(text, decimal=".").data["p"].tolist() == [1234, 5678]


@pytest.mark.parametrize(
    ("text", "columns", "n_rows"),
    [
        ("1,2\n3,4\n", ["x1", "x2"], 2),
        ("0,1\n5,4\n2,2\n", ["x1", "x2"], 3),
        ("1950,2050\n10,20\n30,40\n", ["x1", "x2"], 3),
        ("1 2\n2 5\n3 1\n4 4\n5 9\n", ["x1", "x2"], 5),
        ("area,p\n01234,1\n90210,3\n", ["p"], 2),
        ("Details,Values\nid,p\n1,5\n2,7\n", ["p"], 2),
        (",1,2,3\n1,0,2,8\n2,2,0,3\n3,8,3,0\n", ["1", "2", "3"], 3),
        ("1.5\n2.5\n", ["x1"], 2),
        ("p\n1,5\n2,5\n", None, 2),
        ("7,8,9\n", ["x1", "x2", "x3"], 1),
        ("0,1,2\n.5,.1,.2\n.3,.2,.1\n", ["0", "1", "2"], 2),
        (",0,1\n0,5,6\n1,7,9\n", ["0", "1"], 2),
        ("地区,2019,2020\n东,5,6\n西,7,8\n", ["2019", "2020"], 2),
        ("firm,2010,2015,2020\nA,5,6,1\nB,7,8,2\n", ["2010", "2015", "2020"], 2),
        ("sample,400,450\nA,5,6\nB,7,8\n", ["400", "450"], 2),
        ("firm,p,2020\nA,5,6\nB,7,8\n", ["p", "2020"], 2),
        ("地区,1月,2月\n东,5,6\n西,7,8\n", ["1月", "2月"], 2),
        ("p,p\n5,6\n7,8\n", ["p", "p (2)"], 2),
    ],
)
def test_header_is_recognised(text, columns, n_rows):
    table = load(text, **({} if columns else {"separator": ";"})).data
    assert list(table.columns) == (columns or ["p"])
    assert len(table) == n_rows


def test_header_can_be_declared():
    assert list(load("10,30\n1,2\n", header=True).data.columns) == ["10", "30"]
    assert len(load("2019,2020\n1,2\n", header=False).data) == 2
    assert load("9,9\n8,8\n1,2\n", skip_rows=2).data.to_numpy().tolist() == [[1, 2]]


@pytest.mark.parametrize("names", [["001", "002", "010"], ["NA", "=1+1", "<b>x</b>"]])
def test_names_stay_as_written(names):
    text = "id,p\n" + "".join(f"{name},{i}.5\n" for i, name in enumerate(names))
    assert list(load(text).data.index) == names


def test_rows_set_aside_are_reported_and_totals_can_be_kept():
    text = "name,p,q\n,kg,m\n" + BODY + "合计,8,1517\n"
    assert load(text).skipped_rows == ["kg m", "合计"]
    assert load(text, keep_totals=True).data.index[-1] == "合计"


def test_a_company_called_total_is_kept():
    assert list(load(CLEAN + "Total,3,7\n").data.index) == ["a", "b", "c", "Total"]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_floats_round_trip_exactly(separator):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 3)) * 10.0 ** rng.integers(-200, 200, (300, 3))
    decimal = "," if separator == ";" else "."
    text = pd.DataFrame(values).to_csv(sep=separator, decimal=decimal, header=False, index=False)
    np.testing.assert_array_equal(load(text).data, values)


def test_a_fault_far_below_the_first_rows_is_found():
    text = "p,q\n" + "1.5,2\n" * 30_000 + "1.5,2o\n"
    with pytest.raises(ValueError, match="line 30002, column q"):
        load(text)


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), (" ", ".")])
def test_a_long_file_takes_the_quick_path_to_the_same_table(separator, decimal):
    values = np.random.default_rng(1).normal(size=(25_000, 3)).round(5) * [1, 1, 0] + [0, 0, 7]
    frame = pd.DataFrame(values, [f"样本{i}" for i in range(len(values))], list("pqr"))
    frame.loc["合计"] = frame.sum()
    text = frame.rename_axis("name").to_csv(sep=separator, decimal=decimal, lineterminator="\r\n")
    table = load(text).data
    np.testing.assert_array_equal(table, values)
    assert list(table.index) == list(frame.index[:-1])


def test_thousands_first_seen_deep_in_a_file():
    assert load("p;q\n" + "1,5;2\n" * 30_000 + "1.500;2.000\n").data.iloc[-1].tolist() == [
        1500,
        2000,
    ]


@pytest.mark.parametrize(("name", "price"), [("pound.csv", 64.61), ("nbsp.csv", 27525.1)])
def test_prices_in_windows_1252(name, price):
    path = TABLES.parent / "faults" / name
    assert sw.read_table(path).loc["Orléans", "price"] == price
    with pytest.raises(ValueError, match=r"column price.*`encoding`"):
        sw.read_table(path, encoding={"pound.csv": "cp1251", "nbsp.csv": "cp437"}[name])


@pytest.mark.parametrize("price", ["USD 12.50", "CHF3.20", "R$ 12", "Ј64", "拢64.5"])
def test_cells_of_digits_are_not_dropped_as_text(price):
    for text in f"name,p,q\na,{price},1\nb,{price}5,2\n", f"p,q\n{price},1\n{price}5,2\n":
        with pytest.raises(ValueError, match=r"column p.*not a number"):
            load(text)


@pytest.mark.parametrize(
    ("heading", "encoding"),
    [
        ("温度", "gbk"),
        ("depth,T (℃)", "gbk"),
        ("Größe,Höhe", "cp1252"),
        ("area (m²),price (£)", "cp1252"),
        ("size (µm),mass", "cp1252"),
        ("編號,收入,支出", "big5"),
        ("번호,수입,지출", "cp949"),
        ("номер,регион,доход,население", "cp1251"),
    ],
)
def test_a_few_words_over_many_numbers(heading, encoding):
    rows = np.random.default_rng(0).random((3000, heading.count(",") + 1)).round(4)
    text = heading + "\n" + pd.DataFrame(rows).to_csv(index=False, header=False)
    assert ",".join(sw.read_table(io.BytesIO(text.encode(encoding))).columns) == heading


@pytest.mark.parametrize(
    ("words", "encoding", "least_read"),
    [
        ("地区 产值 收入 温度 湿度 人口 面积 株高 产量 北京 青川 甲 乙", "gbk", 20),
        ("地區 產值 收入 溫度 濕度 人口 面積 編號 台北 高雄 花蓮", "big5", 20),
        ("地域 人口 面積 気温 売上 コード データ 東京 大阪 さいたま", "cp932", 20),
        ("номер доход регион площадь население температура", "cp1251", 20),
        ("Größe Höhe café température año Orléans Zürich Málaga Lille Paris", "cp1252", 20),
    ],
)
def test_an_encoding_is_right_or_is_asked_for(words, encoding, least_read):
    rng, outcomes = np.random.default_rng(0), []
    for n_rows in [4, 300] * 10:
        headings = list(rng.choice(words.split(), rng.integers(3, 6), replace=False))
        text = pd.DataFrame(rng.random((n_rows, len(headings))).round(4), columns=headings)
        try:
            table = load_table(io.BytesIO(text.to_csv(index=False).encode(encoding)))
            outcomes.append([*table.original()] == headings)
        except ValueError as error:
            outcomes.append(None if "`encoding`" in str(error) else False)
    assert False not in outcomes
    assert outcomes.count(True) >= least_read


@pytest.mark.parametrize(
    ("heading", "cell", "encoding"),
    [
        ("温度,湿度,状态", "—", "gbk"),
        ("рост,доход,город", "—", "cp1251"),
        ("a,b,Höhe", "–", "cp1252"),
    ],
)
def test_a_symbol_in_every_row_does_not_outweigh_the_words(heading, cell, encoding):
    text = heading + "\n" + "".join(f"{i / 8},{i % 7}.5,{cell}\n" for i in range(2000))
    table = load_table(io.BytesIO(text.encode(encoding)), columns="1-2")
    assert ",".join(table.original()) == heading


@pytest.mark.parametrize("place", [500, -500])
def test_a_named_total_near_either_end_of_a_long_file_is_set_aside(place):
    rows = [f"s{i},{i % 97}.5,{i % 89}.25\n" for i in range(101_000)]
    rows.insert(place, "合计,9.5,3.5\n")
    assert load("name,p,q\n" + "".join(rows)).skipped_rows == ["合计"]


def test_an_encoding_that_cannot_be_told_is_asked_for():
    data = ("번호\t도시\n" + "1.5\t2.25\n" * 50).encode("cp949")  # these bytes are Chinese too
    with pytest.raises(ValueError, match="give its `encoding`"):
        sw.read_table(io.BytesIO(data))
    assert list(sw.read_table(io.BytesIO(data), encoding="cp949")) == ["번호", "도시"]


def test_rows_of_megabytes_are_read_if_the_table_is_wide():
    row = ",".join(["1." + "25" * 200] * 12_000)
    text = ",".join(f"g{j}" for j in range(12_000)) + f"\n{row}\n{row.replace('1.', '2.')}\n"
    assert load(text).data.shape == (2, 12_000)


def test_uneven_rows_keep_their_places_in_a_long_file():
    rows = [f"n{i},{i % 97}.5" + ",x" * (i % 1000 == 500) for i in range(9000)]
    table = load("name,p,remarks\n" + "\n".join(rows) + '\n\n"Source: a\nb"\n')
    assert list(table.data.index) == [f"n{i}" for i in range(9000)]
    assert table.skipped_rows == ["Source: a b"]


@pytest.mark.parametrize("quote", ["", '"'])
def test_aligned_columns_with_blank_lines_and_quotes(quote):
    names = [f"{quote}a{quote and ' '}{i}{quote}" for i in range(300)]
    lines = [f"{name:>9} {i / 8:10.4f} {i % 7:3} " for i, name in enumerate(names)]
    table = load("\r\n".join(["name  p  q", *lines[:250], "", *lines[250:], ""])).data
    assert list(table.index) == [name.strip('"') for name in names]
    assert table.to_numpy().tolist() == [[i / 8, i % 7] for i in range(300)]


def test_a_file_that_threads_parse_keeps_uneven_rows_in_place(monkeypatch):
    monkeypatch.setattr("spanwood.io.formats._text._BLOCK", 1000)
    rows = [f"n{i},{i % 97}.5" + ",x" * (i == 7000) for i in range(9000)]
    table = load("name,p,remarks\n" + "\n".join(rows) + "\nSource: a\n")
    assert table.data["p"].tolist() == [i % 97 + 0.5 for i in range(9000)]
