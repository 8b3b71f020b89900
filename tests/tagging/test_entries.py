"""Whole Who's Who entries, from the raw text to the graph. They are tagged and built once, together."""

import csv
import runpy

import pytest

import kg
from tests.making import DATA, ROOT, column, needs_data, rows

# Each post is body/title, and its years if it has any.
POSTS = {
    "民國三年。供職澄錫鐵路。": "澄錫鐵路//1914-1914",
    "任同豐紗廠事。又在鹽政署辦事。": "同豐紗廠/ 鹽政署/",
    "曾在同豐紗廠實習。赴甘沙市會議。經黎副總統。贈予獎章。": "",
    "康德二年。任華源銀行協理。": "華源銀行/協理/1935-1935",
    "乾隆五十年。任崇實書院教習。": "崇實書院/教習/1785-1785",
    "民國二年。至民國六年。任華源銀行襄理。": "華源銀行/襄理/1913-1917",
    "歷任崇實學堂教習、農商總長。": "崇實學堂/教習 /農商總長",
    "歷任平政院書記官、書記官長、國大代表。": "平政院/書記官 平政院/書記官長 /國大代表",
    "入北原大學。爲算學研究會書記。在該大學充物理助教。": "算學研究會/書記 北原大學/物理助教",
    "任華源銀行協理。旋爲該行漢口分行經理。": "華源銀行/協理 華源銀行漢口分行/經理",
    "充徐大總統英文秘書。又任顧伯年博士書記。": "/英文秘書 /書記",
    "任江蘇都督。": "/都督",
    "任澄錫鐵路會計統一會書記。": "澄錫鐵路會計統一會/書記",
    "曾任北原大學私立南湖大學講師。": "北原大學/講師 私立南湖大學/講師",
    "曾任北原大學附屬中學校長。": "北原大學附屬中學/校長",
    "歷任崇實、明道兩中學教員，澄錫湖嘉各鐵路工程師。": "崇實中學/教員 明道中學/教員 澄錫鐵路/工程師 湖嘉鐵路/工程師",
    "任津浦隴海鐵路總稽核。": "津浦鐵路/總稽核 隴海鐵路/總稽核",
    "歷任崇實學堂、明道書院等校教員。": "崇實學堂/教員 明道書院/教員",
    "此後歷任衆議院秘書。迨任鹽政署僉事。": "衆議院/秘書 鹽政署/僉事",
    "任同益商會董事、華源公所會董。": "同益商會/董事 華源公所/會董",
    "任北原大學教授兼系主任。及復明公學教員。": "北原大學/教授 北原大學/系主任 復明公學/教員",
    "任滬濱月報主筆、新潮聲影編輯。": "滬濱月報/主筆 新潮聲影/編輯",
    "曾爲某紗廠技師。": "/技師",
    "畢業於崇實學堂。任教員。": "/教員",
    "創辦同豐紗廠，自任總經理。現在上海執行律師職務。": "同豐紗廠/總經理 /律師",
    "方伯年任教育總長時氏任秘書": "/秘書",
    "叔任同豐紗廠經理。已婚。任鹽政署主事。": "鹽政署/主事",
    "任同益學社（原名同益會）社長。": "同益學社/社長",
    "<table><tr><td>1928</td><td>鹽政署署長</td></tr><tr><td>1930</td><td>華源銀行董事</td></tr></table>": (
        "鹽政署/署長/1928-1928 華源銀行/董事/1930-1930"
    ),
    "曾任</td><td>華源<b>銀行</b>經理。": "華源銀行/經理",
    "曾任同益學術研\n<p>(163)上冊-政治-49</p>究會幹事。": "同益學術研究會/幹事",
}
# Each study is school/degree.
STUDIES = {
    "入南湖及西山大學。習哲學。民國二年。得碩士學位。": "南湖大學/ 西山大學/碩士",
    "入南湖大學。及西山大學。得碩士學位。": "南湖大學/ 西山大學/碩士",
    "入崇實及明道高等學校。": "崇實高等學校/ 明道高等學校/",
    "肄業於上海及蘇州崇實書院。": "上海崇實書院/ 蘇州崇實書院/",
    "入西林學校之野外工程科。": "西林學校/",
    "沈考入北原大學。": "北原大學/",
    "入鮑而溫學校。": "鮑而溫學校/",
    "入北原大學堂師範館。": "北原大學堂師範館/",
    "入北原大學足球隊。": "",
    "入伍斯特大學。": "伍斯特大學/",
    "入伍一年。": "",
    "入維也納大學肄業。": "維也納大學/",
    "肄業京師進士館。": "京師進士館/",
    "入讀北原大學。": "北原大學/",
    "留學日本東嶺大學。": "日本東嶺大學/",
    "由北原大學贈文學博士學位。": "北原大學/文學博士",
    "北原大學、南湖大學、西山大學肄業。": "北原大學/ 南湖大學/ 西山大學/",
    "北原大學、南湖大學、及西山大學肄業。": "北原大學/ 南湖大學/ 西山大學/",
    "肄業北原大學及南湖大學。任教員。": "北原大學/ 南湖大學/",
    "北原大學學士、南湖大學研究生。": "北原大學/學士 南湖大學/",
}
LIVES = {
    "student": "盛嘉禾　字稼生。初學於崇實學堂。明道書院。及北原大學。光緒三十二年。自費遊美。後得半官費。入東嶺大學。"
    "習採礦。兼習地質。宣統二年。得學士及礦務工程師學位。回國。授工科進士。研究水利於天津。",
    "family": "司徒景明　生於廣州。父懷德。字潤之。任華源銀行董事。兄景文景武。叔懷仁。任同豐紗廠事。弟景和。業商。"
    "景平。律師。民國元年。任鹽政署主事。",
    "wife": "盛嘉禾夫人　母氏溫。名靜宜。字慧生。民國四年。任明道女塾教員。",
    "surname-only": "祝明遠夫人　母氏梅。生於上海。",
    "mother": "祝明德　字峻之。母氏梅。",
    "bracket": "【溫伯謙】〔溫謙伯〕\n民國四年。任華源銀行協理。",
    "registered": "梅雪村　生於漢口。祖籍安徽休寧。",
    "suffixed": "梅雨村　生於漢口。貴州籍。",
    "county": "梅曉村，字旭初，鄞縣人，爲發起人。",
    "schools": "盛嘉穀　生於安徽無爲縣。初學於滬濱書館。育德學塾。同濟醫院。及明道書院。入伊州之西林學校。"
    "入東嶺大學。習採礦。民國元年。入北原大學。民國二年。復入東嶺大學。民國三年。得學士學位。入南湖及西山大學。習哲學。",
    "card": "梅遠村\n叔平\nMei Yuan-ts'un\n江蘇省無錫縣\n",
}


def tagged_and_built(folder, texts):
    with (folder / "entries.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["DocId", "Date", "Genre", "Text"])
        table.writerows([name, 1936, "biography", text] for name, text in texts.items())
    kg.tag(folder / "entries.csv", folder / "drafts")
    return kg.build(folder / "drafts", folder / "graph.duckdb")


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    posts = {f"post-{number}": "沈鶴汀　字雲皋。" + text for number, text in enumerate(POSTS)}
    studies = {f"study-{number}": "沈鶴汀　字雲皋。" + text for number, text in enumerate(STUDIES)}
    with tagged_and_built(tmp_path_factory.mktemp("entries"), posts | studies | LIVES) as built:
        yield built


def of(graph, document, columns, table, order="start_char"):
    return rows(graph, f"SELECT {columns} FROM {table} WHERE document = '{document}' ORDER BY {order}")


def facts(graph, document, name):
    return column(graph, f"SELECT value FROM facts WHERE document = '{document}' AND property = '{name}' ORDER BY 1")


@pytest.mark.parametrize("number", range(len(POSTS)), ids=list(POSTS))
def test_posts(graph, number):
    found = of(graph, f"post-{number}", "organization, title, first_year, last_year", "tenures")
    written = [
        f"{body or ''}/{title or ''}" + (f"/{first}-{last}" if first and first != 1936 else "")
        for body, title, first, last in found
    ]
    assert sorted(written) == sorted(list(POSTS.values())[number].split())


@pytest.mark.parametrize("number", range(len(STUDIES)), ids=list(STUDIES))
def test_studies(graph, number):
    found = of(graph, f"study-{number}", "organization, degree", "studies")
    assert sorted(f"{school}/{degree or ''}" for school, degree in found) == sorted(
        list(STUDIES.values())[number].split()
    )


def test_no_markup_enters_a_name(graph):
    assert not column(graph, "SELECT label FROM entities WHERE regexp_matches(label, '[<>]')")
    assert not column(graph, "SELECT title FROM tenures WHERE regexp_matches(title, '[<>]')")


def test_studies_with_their_fields_and_degrees(graph):
    assert set(of(graph, "student", "organization, degree, last_year", "studies")) == {
        ("崇實學堂", None, None),
        ("明道書院", None, None),
        ("北原大學", None, None),
        ("東嶺大學", "學士", 1910),
        ("東嶺大學", "礦務工程師", 1910),
        (None, "進士", None),
    }
    assert column(graph, "SELECT DISTINCT field FROM studies WHERE field NOTNULL AND document = 'student'") == [
        "採礦; 地質"
    ]


def test_a_list_of_schools_is_read_to_its_end(graph):
    plain = ("滬濱書館", "育德學塾", "明道書院", "西林學校", "北原大學")
    fields = {"東嶺大學": "採礦", "南湖大學": "哲學", "西山大學": "哲學"}
    assert dict(of(graph, "schools", "organization, field", "studies")) == dict.fromkeys(plain) | fields
    assert facts(graph, "schools", "birth_place") == ["安徽無爲縣"]


def test_funding_and_journeys(graph):
    assert facts(graph, "student", "funding") == ["半官費", "自費"]
    journeys = "SELECT property, value, basis FROM facts WHERE property IN ('went_abroad', 'returned') ORDER BY 1"
    assert rows(graph, journeys) == [("returned", "宣統二年", "inferred"), ("went_abroad", "光緒三十二年", "wording")]


def test_relatives_have_their_ties_surnames_and_posts(graph):
    ties = {"懷德": "父", "景文": "兄", "景武": "兄", "懷仁": "叔", "景和": "弟", "景平": "弟"}
    assert set(of(graph, "family", "subject, wording, object", "relations")) == {
        ("司徒景明", wording, "司徒" + given) for given, wording in ties.items()
    }
    assert set(of(graph, "family", "person, organization, title", "tenures")) == {
        ("懷德", "華源銀行", "董事"),
        ("懷仁", "同豐紗廠", None),
        ("景平", None, "律師"),
        ("司徒景明", "鹽政署", "主事"),
    }
    assert graph.person("潤之").label == "司徒懷德"


def test_a_wife_has_her_own_name_and_posts(graph):
    assert of(graph, "wife", "subject, relation, object", "relations") == [("盛嘉禾", "spouse", "溫靜宜")]
    assert of(graph, "wife", "person, title", "tenures") == [("溫靜宜", "教員")]
    assert graph.person("盛嘉禾夫人").label == graph.person("慧生").label == "溫靜宜"
    assert of(graph, "surname-only", "object", "relations") == [("梅氏",)]


@pytest.mark.parametrize(("book", "people"), [("甲錄", 2), ("乙錄", 3)])
def test_her_husband_is_the_man_of_that_name_in_the_same_book(built, tmp_path, book, people):
    entries = f"DocId,Source,Text\nhe,{book},盛嘉禾　字穗生。任同豐紗廠經理。\nshe,甲錄,盛嘉禾夫人　母氏溫。名靜宜。任崇實學堂教員。"
    (tmp_path / "entries.csv").write_text(entries, encoding="utf-8")
    kg.tag(tmp_path / "entries.csv", tmp_path / "drafts")
    assert column(built(tmp_path / "drafts"), "SELECT count(*) FROM entities WHERE kind = 'person'") == [people]


def test_a_man_does_not_take_his_mothers_surname(graph):
    assert graph.person("峻之").label == "祝明德"
    assert of(graph, "mother", "text", "mentions", "start_char")[-1] == ("峻之",)


def test_a_bracketed_heading(graph):
    assert of(graph, "bracket", "person, title", "tenures") == [("溫伯謙", "協理")]
    assert graph.person("溫謙伯").label == "溫伯謙"


def test_a_further_name_on_a_card(graph):
    assert graph.person("叔平").label == "梅遠村"


@pytest.mark.parametrize(
    ("document", "place"), [("registered", "休寧"), ("suffixed", "貴州"), ("county", "鄞縣"), ("card", "無錫縣")]
)
def test_native_places(graph, document, place):
    assert facts(graph, document, "native_place") == [place]
    assert not of(graph, document, "object", "relations")


def test_labelled_links_survive_a_project_zip(tmp_path):
    (tmp_path / "entry.txt").write_text(LIVES["wife"], encoding="utf-8")
    assert not kg.tag(tmp_path / "entry.txt", tmp_path / "project.zip", to="inception").lost
    with kg.build(tmp_path / "project.zip", tmp_path / "graph.duckdb") as graph:
        assert rows(graph, "SELECT subject, object, machine FROM relations") == [("盛嘉禾", "溫靜宜", True)]


def test_a_control_character_is_still_reported_as_lost(tmp_path):
    (tmp_path / "entry.txt").write_text("沈鶴汀　字雲皋。\x07任華源銀行協理。", encoding="utf-8")
    assert kg.tag(tmp_path / "entry.txt", tmp_path / "drafts").lost


@needs_data
def test_agreement_with_armand(tmp_path):
    benchmark, folder = runpy.run_path(str(ROOT / "benchmarks/entries.py")), DATA / "historians/youmei-1917"
    with benchmark["drafted"](folder, tmp_path) as graph:
        for measure in ("kinship", "funding", "returns"):
            assert benchmark[measure](graph, folder).f1 >= 0.9
        counts = benchmark["schools"](graph, folder)
        assert all(abs(counts[name][1] / counts[name][0] - 1) <= 0.15 for name in benchmark["AMERICAN"])
        wives = benchmark["wives"](graph)
    assert len(wives) == 10
    assert not any(husband in wife for husband, wife in wives.items())
