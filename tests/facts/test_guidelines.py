"""The examples of the ENP-China guidelines, section by section."""

from datetime import date

import pytest

import kg
from kg.annotations.tags import Tags
from tests.making import SUBJECT, column, problem_kinds, rows, tenures


def entities(graph, kind):
    return set(column(graph, f"SELECT label FROM entities WHERE kind = '{kind}'"))


def facts(graph, *properties):
    sql = "SELECT label, value FROM facts LEFT JOIN entities ON entity_id = subject_id WHERE property IN "
    return set(rows(graph, sql + str((*properties, ""))))


TAGS = {
    "person": "pers.ind pers.coll pers.ind.articleauthor",
    "organization": "org.adm org.asso org.busi org.edu org.ent org.ent.pressagency",
    "work": "prod.media prod.doctr prod.creation",
    "place": "loc.adm.dist loc.adm.town loc.adm.reg loc.adm.nat loc.adm.sup loc.phys.geo loc.phys.hydro loc.phys.astro "
    "loc.oro loc.fac loc.add.phys loc.add.elec loc.unk",
    "time": "time.abs time.abs.year time.abs.month time.abs.day time.rel time.rel.ref time.rel.year time.rel.month time.rel.day",
    "event": "event.type",
    "name": "comp.name",
    "title": "comp.title",
    "qualifier": "comp.qualifier",
    "position": "comp.func",
    "demonym": "comp.demonym",
    "degree": "comp.degree",
    "unit": "comp.lev",
}


def test_2_1_and_2_2_every_tag_in_any_case():
    for kind, tags in TAGS.items():
        for tag in tags.split():
            assert Tags()[tag] == Tags()[tag.upper()] == (tag, kind, True, False)
    assert [Tags()[tag].concept for tag in ("comp.function", "time.date.abs", "PER.ind")] == [
        "comp.func",
        "time.abs",
        "pers.ind",
    ]


def test_2_1_examples(graph_of):
    graph = graph_of(
        "[王曉賴|pers.ind.articleauthor][財政部|org.adm][申報館|org.ent.pressagency][申報|prod.media][東方雜誌|prod.media]"
        "[三民主義|prod.doctr][南市|loc.adm.dist][上海|loc.adm.town][上海市|loc.adm.town][江蘇|loc.adm.reg]，"
        "[[[汪|comp.name]|pers.ind]偽政府|org.adm]",
        genre="newspaper",
    )
    assert facts(graph, "author", "press_agency") == {(None, "王曉賴"), (None, "申報館")}
    assert entities(graph, "work") == {"申報", "東方雜誌", "三民主義"}
    assert entities(graph, "place") == {"南市", "上海", "江蘇"}
    assert facts(graph, "name_includes") == {("汪偽政府", "汪")}


@pytest.mark.parametrize(
    ("markup", "name", "said", "post"),
    [
        ("[孫中山|comp.name]", "孫中山", None, None),
        ("[吳德君|comp.name]", "吳德君", None, None),
        ("[何|comp.name][君|comp.title]", "何", "君", None),
        ("[何|comp.name][君|comp.title][少山|comp.name]", "何少山", "君", None),
        ("[張|comp.name][邑尊|comp.title]", "張", "邑尊", None),
        ("[周芝田|comp.name][太守|comp.title]", "周芝田", "太守", None),
        ("[[宜興|loc.adm.town]人|comp.demonym][王南祥|comp.name]", "王南祥", "宜興", None),
        ("[吳|comp.name][市長|comp.func][鐵成|comp.name]", "吳鐵成", None, ("市長", None)),
        ("[上海市|loc.adm.town][市長|comp.func][吳鐵成|comp.name]", "吳鐵成", None, ("市長", "上海市")),
        ("[孫蕚齋|comp.name][司馬|comp.func]", "孫蕚齋", None, ("司馬", None)),
        ("[孫|comp.name][司馬|comp.func][蕚齋|comp.name]", "孫蕚齋", None, ("司馬", None)),
        ("[[台南縣|comp.name]|loc.adm.reg]境[袁|comp.name][縣長|comp.func]", "袁", None, ("縣長", "台南縣")),
        ("[包|comp.name][探員|comp.func]", "包", None, ("探員", None)),
    ],
)
def test_2_3_1_persons(graph_of, markup, name, said, post):
    graph = graph_of(f"昨[{markup}|pers.ind]來")
    assert entities(graph, "person") == {name}
    assert facts(graph, "title", "native_place") == ({(name, said)} if said else set())
    assert tenures(graph, "person, title, place") == ([(name, *post)] if post else [])


@pytest.mark.parametrize(
    ("markup", "levels"),
    [
        ("[中央研究院|org.edu]", "中央研究院"),
        ("[[上海|loc.adm.town]银行|org.busi]", "上海银行"),
        ("[[中国银行|comp.name][上海|loc.adm.town]分行|org.busi]", "中国银行 上海分行"),
        ("[[中央研究院|comp.name][歷史研究所|comp.lev]|org.edu]", "中央研究院 歷史研究所"),
        (
            "[[行政院|comp.name][善後救濟總署|comp.lev][上海|loc.adm.town]分署[善後工作計劃委員會|comp.lev]|org.adm]",
            "行政院 善後救濟總署 上海分署 善後工作計劃委員會",
        ),
        ("[[中大畢業同學會|comp.name][上海|loc.adm.town]分會|org.asso]", "中大畢業同學會 上海分會"),
        ("[海防廳|org.adm]", "海防廳"),
        (
            "[中央銀行[貼放委員會|comp.lev][工業貸款審査委員會|comp.lev]|org.busi]",
            "中央銀行 貼放委員會 工業貸款審査委員會",
        ),
        ("[中央黨部[經濟政策研究委會|comp.lev]|org.asso]", "中央黨部 經濟政策研究委會"),
        ("[雜糧商業同業公會[籌備委員會|comp.lev]|org.asso]", "雜糧商業同業公會 籌備委員會"),
        ("[偽郵政總局[駐[滬|loc.adm.town]辦事處|comp.lev]|org.adm]", "偽郵政總局 駐滬辦事處"),
        ("[剿共建國萬元勞軍大會籌備會[宣傳處|comp.lev]|org.asso]", "剿共建國萬元勞軍大會籌備會 宣傳處"),
        ("[大夏大學[會計系|comp.lev]|org.edu]", "大夏大學 會計系"),
        ("[[天津|loc.adm.town]運輸株式會社[接收委員會|comp.lev]|org.busi]", "天津運輸株式會社 接收委員會"),
        ("[廿一軍[四三五旅|comp.lev][五團|comp.lev][輸送連|comp.lev]|org.adm]", "廿一軍 四三五旅 五團 輸送連"),
        ("[[上海|loc.adm.town]北市業會舘[籌賑公所|comp.lev]|org.asso]", "上海北市業會舘 籌賑公所"),
        ("[同仁輔元堂[分局|comp.lev]|org.asso]", "同仁輔元堂 分局"),
        *(
            (f"[{name}|org.ent]", name)
            for name in ("四十二軍", "中西門大街保甲局", "上海同仁轉元堂", "吳淞四明公所", "美商同茂洋行")
        ),
    ],
)
def test_2_3_2_organisations(graph_of, markup, levels):
    names = ["".join(levels.split()[: n + 1]) for n in range(len(levels.split()))]
    graph = graph_of(markup)
    assert entities(graph, "organization") == set(names)
    assert facts(graph, "part_of") == set(zip(names[1:], names, strict=False))


def test_2_3_2_a_body_and_a_building_of_one_name_stay_two(graph_of):
    graph = graph_of(
        "[[海防廳|org.adm]署|loc.fac]; in the [Cathay Hotel|loc.fac]; the [Cathay Hotel|org.busi] has acquired"
    )
    assert (entities(graph, "place"), entities(graph, "organization")) == (
        {"海防廳署", "Cathay Hotel"},
        {"海防廳", "Cathay Hotel"},
    )


def test_2_3_2_and_2_3_3_what_is_not_annotated_gives_nothing(graph_of):
    graph = graph_of(
        "美公司、英公司、芝蘭室、花烟館、英京倫敦電報、英京電信、英京電報、西報、代表會、代表團、俄軍隊、保甲處、財政廳、海關、余公館、[上海|loc.adm.town]租界"
    )
    assert column(graph, "SELECT label FROM entities") == ["上海"]


def test_2_3_2_generic_names_that_are_annotated_all_the_same_do_not_merge(graph_of):
    markup = "、".join(f"[{name}|org]" for name in ("代表會", "代表團", "保甲處", "財政廳", "海關"))
    assert column(graph_of(markup, markup), "SELECT count(*) FROM entities") == [10]


@pytest.mark.parametrize(
    ("markup", "name", "parts"),
    [
        ("[胡家宅|loc.adm.town]", "胡家宅", set()),
        ("[錢家塘|loc.adm.town]", "錢家塘", set()),
        ("[[南市|loc.adm.dist][[徽寗|comp.name]路|loc.oro]|loc.add.phys]", "南市徽寗路", {"南市"}),
        ("[[漢口|loc.adm.town][[雲南|comp.name]路|loc.oro]|loc.add.phys]", "漢口雲南路", {"漢口"}),
        (
            "[[[南華新邨|comp.name]|loc.adm.town][十七號|address-number]|loc.add.phys]",
            "南華新邨十七號",
            {"南華新邨", "十七號"},
        ),
        ("[[[寗波|comp.name]路|loc.oro][五六號|address-number]|loc.add.phys]", "寗波路五六號", {"寗波路", "五六號"}),
        ("[[吳家|comp.name]弄|loc.oro]", "吳家弄", set()),
        ("[[恒豐|comp.name]路橋|loc.oro]", "恒豐路橋", set()),
        ("[西[孫家|comp.name]橋|loc.oro]", "西孫家橋", set()),
        ("[[復興島|comp.name]漁管區|loc.phys.hydro]", "復興島漁管區", set()),
        ("[[木齊|comp.name]河|loc.phys.hydro]", "木齊河", set()),
        ("[蘇北|loc.adm.reg]", "蘇北", set()),
        ("[[蘇北|loc.adm.reg][東台|comp.name]|loc.adm.town]", "蘇北東台", {"蘇北"}),
        ("[[上海|comp.name]法租界|loc.adm.town]", "上海法租界", set()),
        ("[[上海市|comp.name]|loc.adm.town]敎育局長", "上海市", set()),
        ("[兩江|loc.adm.reg]總督", "兩江", set()),
        ("[江蘇|loc.adm.reg]海運委員", "江蘇", set()),
    ],
)
def test_2_3_3_places(graph_of, markup, name, parts):
    graph = graph_of(markup)
    assert name in entities(graph, "place")
    assert {part for whole, part in facts(graph, "within", "address_part", "address_number") if whole == name} == parts
    assert problem_kinds(graph) == []


DATES = {
    "1931": "1931",
    "一九三一年": "1931",
    "一九三一年三月": "1931-03",
    "一九三一年十一月三日": "1931-11-03",
    "十一月": "1946-11",
    "三日": "1946-10-03",
    "星期三": "1946-09-18",
    "民廿二年": "1933",
    "三十四年": "1945",
    "中華民國二十六年五月三十日": "1937-05-30",
    "二十七年四月": "1938-04",
    "一月七日": "1947-01-07",
    "上年三月": "1945-03",
    "上年十二月六日": "1945-12-06",
    "上月廿五日": "1946-08-25",
    "上週三": "1946-09-11",
    "下星期三": "1946-09-25",
    "下月三日": "1946-10-03",
    "昨（二十日）": "1946-09-20",
    "昨晚": "1946-09-20",
    "本年一月二十日": "1946-01-20",
    "本星期五": "1946-09-20",
    "本月一十五日": "1946-09-15",
    "次年七月": "1947-07",
    "明日": "1946-09-22",
    "三十四年度八月至十二月份": "1945-08/1945-12",
}


def test_2_3_4_dates(graph_of):
    assert {text: kg.parse_date(text, date(1946, 9, 21)).edtf for text in DATES} == DATES
    assert kg.parse_date("昨三十日", date(1946, 5, 1)).edtf == "1946-04-30"
    graph = graph_of(
        "[[中華民國|time.rel.ref][二十六年|time.rel.year][五月|time.rel.month][三十日|time.rel.day]|time.rel]"
    )
    assert column(graph, "SELECT date FROM mentions") == ["1937-05-30", None, None, None, None]


@pytest.mark.parametrize(
    "text",
    [
        "一個半月",
        "一個月",
        "一個月前",
        "一月半前",
        "一兩年",
        "一兩日",
        "建國時期",
        "建隆年間",
        "抗戰八年",
        "抗戰後二年",
        "敵僞時期",
    ],
)
def test_2_3_4_what_is_no_date_keeps_its_wording(graph_of, text):
    graph = graph_of(f"{SUBJECT}[{text}|time.rel #d]任[局長|comp.func >d]", date="1946-09-21")
    assert (tenures(graph, "date_text, first_year"), problem_kinds(graph)) == ([(text, None)], ["date not read"])


def test_2_3_5_events(graph_of):
    simple = [
        "五一勞動節",
        "北伐",
        "七七事變",
        "七五事件",
        "七屆全運會",
        "全國地政檢討會議",
        "八一三事變",
        "三中全會第五次大會",
        "二屆大東亞青少年指導會議",
    ]
    bodies = {
        "中華海員工會": "第一次全國代表大會",
        "申新九廠": "罷工流血事件",
        "國民參政會駐會委員會": "第四次會議",
        "國立北平研究院": "學術會議二次大會",
        "國防最高委員會": "第二二五常會",
        "立法院": "第二會期第十六次會議",
        "陸軍軍官學校": "成立廿二週年紀念火會",
    }
    markups = [f"[{name}|event.type]" for name in simple] + [
        f"[[{body}|org]{rest}|event.type]" for body, rest in bodies.items()
    ]
    others = "[[俄國|loc.adm.nat]革命|event.type][[浙江省|loc.adm.reg]第六屆省運會|event.type][[1931年|time.abs]水災|event.type]"
    graph = graph_of("、".join(markups) + others + "[市小校長聯誼會|org.asso][浙江麗水旅滬同鄕會|org.asso]")
    assert len(entities(graph, "event")) == len(markups) + 3
    assert facts(graph, "involves") == {(body + rest, body) for body, rest in bodies.items()}
    assert facts(graph, "event_place") == {("俄國革命", "俄國"), ("浙江省第六屆省運會", "浙江省")}
    assert rows(graph, "SELECT value, first_day FROM facts WHERE property = 'event_date'") == [
        ("1931年", date(1931, 1, 1))
    ]


def test_2_3_6_discontinuity_coreference_and_relations(graph_of):
    graph = graph_of(
        f"{SUBJECT}[氏|pers.ind #p =s]於[1921年|time.abs #a]及[1924年|time.abs #b]在[上海|loc #l]任"
        "[華源|org #x +t]、[恆豐|org #y +t]兩[公司|org #t][經理|comp.func >p >l >x:1 >a:1 >y:2 >b:2]"
    )
    assert tenures(graph) == [
        ("沈鶴汀", "經理", "華源公司", "上海", 1921, 1921),
        ("沈鶴汀", "經理", "恆豐公司", "上海", 1924, 1924),
    ]


def test_2_4_linking(graph_of):
    graph = graph_of(
        "[孔祥熙|pers.ind @Q1][王大吉|pers.ind][John Smith|pers.ind @NIL][漢口|loc @Q2][漢陽|loc @Q2][武昌|loc @Q2]"
        "[中國紅字會[第一醫院|comp.lev]|org @Q3]",
        "[孔庸之|pers.ind @Q1][王大吉|pers.ind][John Smith|pers.ind @NIL][武漢|loc @Q2]",
    )
    assert rows(graph, "SELECT kind, count(*), count(wikidata) FROM entities GROUP BY 1 ORDER BY 1") == [
        ("organization", 2, 1),
        ("person", 5, 1),
        ("place", 4, 4),
    ]
