"""Words, in English and Chinese, that settle what the numbers leave open."""

import re
from collections.abc import Callable


def _one_of(pattern: str) -> Callable[[str], bool]:
    compiled = re.compile(pattern, re.IGNORECASE | re.DOTALL)
    return lambda text: compiled.fullmatch(text) is not None


is_names = _one_of(
    r"(.*[ _.-])?names?|label|samples?|objects?|items?|regions?|city|country|province|station|site"
    r"|.*名称|.*姓名|名字|地区|区域|城市|省份|省市|国家|样本|样品|对象|方案|站点|指标"
    r"|genes?|treatments?|company|基因|处理|公司|企业"
)
is_identifier = _one_of(
    r"(.*[ _.-])?id|(?-i:.*[a-z]I[Dd])|id[ _.-]?(number|no\.?)|unnamed: ?0|__index_level_0__"
    r"|zip( ?code)?|post ?code|(tele)?phone([ _.-]?(number|no\.?))?"
    r"|.*([序编学工证考站点孔井账帐卡单]号|(样本|样品|样地|手机)号|代码|编码|号码|邮编|联系电话|区号)"
)
is_date = _one_of(r"(.*[ _.-])?date|datetime|timestamp|.*日期|年月|月份")
is_class = _one_of(
    r"((true|ground)[ _.-]?)?(class|label|truth|cluster)(es|s)?|class[ _.-]?(label|id|name)"
    r"|species|target|category|group|variety|(真实)?(类别|分类|标签)|类|类型|种类|组别|分组|品种"
)
# These can also head measurements (NO, a price index), so the values must agree.
is_year = _one_of(r"year|年|年份|年度")
is_row_number = _one_of(r"(.*[ _.])?(no\.|nr\.?|code)|.*[ _.]no|#|№|idx|row|行号|号")
is_counter = _one_of(r"no|num|number|index|obs|case|period|时间|year|年|年份|年度")
is_beside_no = _one_of(r"no[2x₂].*|yes")
is_time = _one_of(r"t|time|trend|step|(day|week|month|episode|trial).*|期数?|.*[天周月]数?")
is_code = _one_of(r".*(codes?|fips|plz|postal|zip.*|区划|行政区|[^\d信][号码])|c[ae]?p|pin")
is_rank = _one_of(r"(.*[ _.-])?rank(ing)?([ _.(-].*)?|.*(排名|名次|位次|排序|排位).*")
is_sum = _one_of(r"(.*[ _.-])?(total|sum|overall)([ _.(-].*)?|.*([合总小]计|总).*")
is_coordinate = _one_of(r"[xyz][ _]?\d*|v\d+")
is_remarks = _one_of(r"notes?|comments?|remarks?|备注|说明")
#: The headings of this package's own results, which are read back whole.
RESULTS = {"degree,rank", "关联度,名次", "source,target,weight", "起点,终点,权重"}

# Rows that are not observations. The patterns in capitals are for Arrow, on whole columns.
is_units = _one_of(r"units?|单位|量纲|[(\[（].*[)\]）]")
is_column_numbers = _one_of(r"[(（]?甲[)）]?|栏 *次|[栏列]号|序号|代码|")
is_footnote = _one_of(
    r"([#%*①]|`|\(?1\)|(data )?(source|note)s?\b|备?注|说明|(数据|资料)?来源|单位[:：]|制表).*"
)
SPACE = "[ \t\xa0\u2002\u2003\u3000]"
#: No observation has such a name.
TOTAL = (
    r"(grand |national |sub-?)totals?|((全[国省市])?([合总小]_计|总和|平_均[值数]?|均值)"
    r"|全_[国省市])(_(national )?(total|average|mean))?"
).replace("_", SPACE + "*")
#: Total is also a company, and 全州 a county.
MAYBE_TOTAL = r"totals?|sum|all|overall|world|世界|全球|全.?[县区州旗盟镇乡]|.*[合总小]计"
#: Max is also a person, and 方差 an indicator.
STATISTIC = (
    r"(?P<mean>mean|average|avg)|(?P<max>max|maximum|最大值)|(?P<min>min|minimum|最小值)"
    r"|(?P<median>median|中位数)|(?P<var>variance|方差)|(?P<weights>weights?|权重系数|权[重数])"
    r"|(?P<std>sd|std|stdev|standard deviation|标准偏?差)"
)
PART = rf"(?i)^({SPACE}|[-–—(（])*(其.?中|(of which|o/w|thereof|including)\b|incl\.|[#＃] ?[一-鿿])"
