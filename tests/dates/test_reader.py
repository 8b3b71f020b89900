import csv
import random
from datetime import date, timedelta

import edtf
import pytest
from lunar_python import Lunar

import kg
from kg.dates import chinese as grammar
from tests.making import DATA, needs_data

# The wording, the document's date, and the answer in EDTF.
READ = """
一九〇五年 | | 1905
一九○五年三月 | | 1905-03
一千九百十二年 | | 1912
西曆１９３１年１１月３日 | | 1931-11-03
公元一九四九年 | | 1949
淸1896年 | | 1896
民八 | | 1919
民元 | | 1912
民國卅五年度 | | 1946
中华民国念五年五月念一日 | | 1936-05-21
民國拾貳年 | | 1923
民國紀元前十七年 | | 1895
民前一年 | | 1911
紀元前三年 | | 1909
民國十三年甲子 | | 1924
民國二十一年（1932） | | 1932
民國二十一年（一九三二年）五月 | | 1932-05
民國十六年夏 | | 1927
民國十六年下半年 | | 1927-07-01/1927-12-31
民國十六年二月下旬 | | 1927-02-21/1927-02-28
民國十六年雙十節 | | 1927-10-10
民國十四年舊曆正月初三 | | 1925-01-26
舊曆民國十四年正月初三日 | | 1925-01-26
陰曆十二月二十日 | 1925-01-20 | 1925-01-14
夏曆除夕 | 1925-01-20 | 1925-01-23
元旦 | 1940-12-15 | 1941-01-01
光緒十年 | | 1884-01-28/1885-02-14
前清光绪甲午年 | | 1894-02-06/1895-01-25
光緒二十年歲次甲午八月望日 | | 1894-09-14
宣統三年十二月二十五日 | | 1912-02-12
宣統元年閏二月 | | 1909-03-22/1909-04-19
辛亥八月十九日 | 1934-10-10 | 1911-10-10
甲子 | 1924-05-01 | 1924-02-05/1925-01-23
洪憲元年 | | 1916-01-01/1916-03-22
大同二年 | | 1933
滿洲國康德三年四月 | | 1936-04
日本明治三十八年 | | 1905
昭和元年 | | 1926-12-25/1926-12-31
太平天國三年五月 | | 1853-02-08/1854-01-28
本月十五日 | 1890-05-01 | 1890-05-03
昨十二日 | 1890-05-01 | 1890-04-30
西曆五月三日 | 1890-05-01 | 1890-05-03
前日 | 1931-03-01 | 1931-02-27
後日 | 1931-03-01 | 1931-03-03
前年 | 1931-03-01 | 1929
昨十二時 | 1931-03-01 | 1931-02-28
昨日下午二時至四時 | 1931-03-01 | 1931-02-28
三日上午十點半鐘 | 1931-03-01 | 1931-03-03
二十八日 | 1931-03-01 | 1931-02-28
十二月三十日 | 1931-01-02 | 1930-12-30
禮拜一 | 1931-03-01 | 1931-03-02
上星期 | 1931-03-04 | 1931-02-23/1931-03-01
星期四（五日） | 1931-03-01 | 1931-03-05
今日（三月一日） | 1931-03-01 | 1931-03-01
今春 | 1931-08-01 | 1931
去冬 | 1931-08-01 | 1930
民國二至六年 | | 1913/1917
民國二年至六年三月 | | 1913/1917-03
自民國二年起至六年止 | | 1913/1917
一九二八至二九年 | | 1928/1929
一九二八—一九三〇 | | 1928/1930
光緒三十三年至宣統元年 | | 1907-02-13/1910-02-09
光緒二十年五月至八月 | | 1894-06-04/1894-09-28
民國十年十二月至二月 | | 1921-12/1922-02
廿八日至三日 | 1931-03-27 | 1931-03-28/1931-04-03
十八、十九兩日 | 1931-03-17 | 1931-03-18/1931-03-19
星期一至星期三 | 1931-03-01 | 1931-03-02/1931-03-04
民國三年以還 | | 1914/
民國三年至今 | | 1914/..
至民國七年止 | | /1918
約一九〇〇年 | | 1900~
1921 | | 1921
1921-05 | | 1921-05
1909-11 | | 1909/1911
1899-00 | | 1899/1900
1921–1924 | | 1921/1924
from 1921 to 1924 | | 1921/1924
between 1921 and 1924 | | 1921/1924
1921-05-03 to 1921-06-01 | | 1921-05-03/1921-06-01
since 1921 | | 1921/
1921- | | 1921/
1921 to date | | 1921/..
until 1937 | | /1937
c. 1900 | | 1900~
Sept. 1921 | | 1921-09
10th October, 1911 | | 1911-10-10
the 14th day of Jan., A. D. 1880 | | 1880-01-14
Jan.-Mar. 1921 | | 1921-01/1921-03
May 3-5, 1921 | | 1921-05-03/1921-05-05
June 1918-July 1920 | | 1918-06/1920-07
spring of 1921 | | 1921
Guangxu 20 | | 1894-02-06/1895-01-25
le 1er août 1914 | | 1914-08-01
am 2. Dez. 1852 | | 1852-12-02
yesterday | 1890-05-01 | 1890-04-30
May 3 | 1890-05-01 | 1890-05-03
"""
REFUSED = """
民國二十年二月三十日 | | only 28 days
民國二十年十三月 | | no month 13
光緒三十五年 | | only 34 years
光緒二十年二月閏 | | not worded
光緒二十一年閏八月 | | no leap month 8
光緒二十年正月三十日 | | only 29 days
光緒甲子 | | no year called 甲子
康熙壬寅 | | two years
甲丑年 | 1931-03-01 | sixty years
丙子 | | every sixty years
光緒二十年乙未 | | not a 乙未 year
洪憲元年五月 | | ran from
明治四年三月 | | Japanese calendar
大同二年 | 1917-01-01 | older than
昨日 | | document's date
十四年 | | names no era
三十四年 | 1920-01-01 | no such year
二八年 | 1946-01-01 | end of a Western year
十二日星期五 | 1931-02-11 | Thursday, not a Friday
昨三十日 | 1946-05-02 | not the day that it names
民國二十一年（1935） | | brackets say
民國六年至二年 | | before it starts
光緒三十三年至二年 | | 宣統 or 民國
1924-1921 | | before it starts
1924-21 | | before it starts
04/05/1931 | | either way round
下午三時 | 1931-03-01 | time of day
三年前 | 1931-03-01 | length of time
五十年來 | 1931-03-01 | length of time
三星期 | 1931-03-01 | length of time
三十五歲 | 1931-03-01 | length of time
three years | | length of time
光緒年間 | | period
民國初年 | | period
1920s | | period
1921 and 1924 | | not worded
九一八 | 1931-03-01 | not worded
 | | empty
"""


def cases(table):
    rows = ([cell.strip() for cell in line.split("|")] for line in table.strip("\n").split("\n"))
    return [(text, date.fromisoformat(on) if on else None, answer) for text, on, answer in rows]


@pytest.mark.parametrize(("text", "on", "answer"), cases(READ))
def test_read(text, on, answer):
    dating = kg.parse_date(text, on)
    assert dating.edtf == answer
    if not answer.endswith(("/", "..", "~")) and not answer.startswith("/"):
        oracle = edtf.parse_edtf(answer)
        assert (date(*oracle.lower_strict()[:3]), date(*oracle.upper_strict()[:3])) == (dating.first, dating.last)


@pytest.mark.parametrize(("text", "on", "reason"), cases(REFUSED))
def test_refused(text, on, reason):
    with pytest.raises(ValueError, match=reason):
        kg.parse_date(text, on)


def chinese(number):
    tens, units = divmod(number, 10)
    return ["", "十", "二十", "三十", "四十", "五十", "六十"][tens] + " 一二三四五六七八九"[units].strip()


def test_lunar_days_agree_with_lunar_python():
    chance = random.Random(1)
    for _ in range(60):
        year, month, day = chance.randint(1, 34), chance.randint(1, 12), chance.randint(1, 29)
        found = kg.parse_date(f"光緒{chinese(year)}年{chinese(month)}月{chinese(day)}日")
        assert str(found.first) == str(found.last) == Lunar.fromYmd(1874 + year, month, day).getSolar().toYmd()


def test_any_jumble_is_read_in_order_or_refused():
    chance = random.Random(2)
    pieces = [
        "民國",
        "光緒",
        "宣統",
        "昭和",
        "紀元前",
        "舊曆",
        "甲子",
        "本",
        "上",
        "昨",
        "次",
        "閏",
        "正",
        "初",
        "元",
        "一",
        "二",
        "十",
        "廿",
        "〇",
        "0",
        "9",
        "1921",
        "9999",
        "年",
        "月",
        "日",
        "星期",
        "上旬",
        "下半",
        "除夕",
        "至",
        "（",
        "）",
        "以前",
        "-",
        "/",
        "May",
        "to",
    ]
    outcomes = set()
    for _ in range(20_000):
        on = chance.choice([None, date.min, date.max, date(1880, 1, 1) + timedelta(chance.randrange(30_000))])
        try:
            dating = kg.parse_date("".join(chance.choices(pieces, k=chance.randint(1, 7))), on)
            outcomes.add(dating.first <= dating.last and bool(dating.edtf))
        except kg.DateError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_the_shortcut_reads_what_the_grammar_reads():
    chance, agreed = random.Random(3), 0
    parts = [
        ["", "民國十年", "光緒甲午年", "西曆1921年", "去年", "舊曆十年"],
        ["", "閏五月", "正月", "陽曆二月", "冬"],
        ["", "初三", "三日", "下旬", "除夕"],
        ["", "午後", "（星期一）"],
    ]
    for _ in range(2000):
        text = "".join(map(chance.choice, parts))
        if text and (quick := grammar.plain_date(text)):
            assert grammar.phrase(grammar.standard(text)) == (quick, None, "point", False), text
            agreed += 1
    assert agreed > 300


def table(name):
    with open(DATA / name, encoding="utf-8") as file:
        return list(csv.DictReader(file))


@needs_data
def test_the_labelled_dates():
    def days(row):
        try:
            dating = kg.parse_date(row["text"], date.fromisoformat(row["on"]) if row["on"] else None)
        except kg.DateError:
            return "", ""
        return str(dating.first), str(dating.last)

    assert [row for row in table("labelled/dates.csv") if days(row) != (row["first"], row["last"])] == []


@needs_data
def test_every_lunar_month():
    months = table("calendar/lunar_months_1644_1949.csv")
    assert len(months) == 3785
    for row in months:
        leap = "閏" * int(row["leap"])
        found = kg.parse_date(f"{row['era']}{row['era_year']}年舊曆{leap}{chinese(int(row['month']))}月")
        assert (str(found.first), (found.last - found.first).days + 1) == (row["first_day"], int(row["length"])), row
