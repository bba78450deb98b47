"""The words, in English and Chinese, by which rows and columns are recognised."""

from __future__ import annotations

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


# Headings. Each is matched against the whole text.
NAMES = _words(
    r"(.*[ _.-])?names?|label|samples?|objects?|items?|regions?|city|country|province|station|site"
    r"|.*名称|.*姓名|名字|地区|区域|城市|省份|省市|国家|样本|样品|对象|方案|站点|指标"
)
IDENTIFIER = _words(
    r"(.*[ _.-])?id|(?-i:.*[a-z]I[Dd])|id[ _.-]?(number|no\.?)|unnamed: ?0|__index_level_0__"
    r"|zip( ?code)?|post ?code"
    r"|.*(序号|编号|代码|编码|学号|工号|证号|样本号|样品号|邮编)"
)
# These can also be measurements (NO, a price index), so the values must agree.
MAYBE_IDENTIFIER = _words(
    r"no\.?|nr\.?|#|№|num|number|index|idx|row|obs|case|code|year|period|行号|号|年|年份|年度|时间"
)
DATE = _words(r"(.*[ _.-])?date|datetime|timestamp|.*日期")
CLASS = _words(
    r"((true|ground)[ _.-]?)?(class|label|truth|cluster)(es|s)?|class[ _.-]?(label|id|name)"
    r"|species|target|category|group|variety|(真实)?(类别|分类|标签)|类|类型|种类|组别|分组|品种"
)
COORDINATE = _words(r"[xyz][ _]?\d*|v\d+")
REMARKS = _words(r"notes?|comments?|remarks?|备注|说明")
LATITUDE = _words(r"(.*[ _.-])?lat(itude)?([ _(（].*)?|.*纬度.*|北纬")
LONGITUDE = _words(r"(.*[ _.-])?(lon|lng|long|longitude)([ _(（].*)?|.*经度.*|东经")

# Rows that are not observations.
UNITS = _words(r"units?|单位|量纲|[(\[（].*[)\]）]")
SUMMARY = (
    r"(?i)^\s*((grand |sub-?)?totals?|sum|mean|average"
    r"|合 *计|总 *计|小 *计|总和|全 *[国省市]|平均值?|均值)[:：]?\s*$"
)
FOOTNOTE = _words(
    r"(#|%|\*|```|(data )?sources?\b|notes?\b|注|备注|说明|(数据|资料)?来源|单位[:：]|制表).*"
)

MISSING = frozenset(
    {"", "?", "-", "--", "–", "—", "——", "/", ".", "..", "...", "…", "缺失", "缺", "无", "空"}
    | {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "nil", "missing"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
