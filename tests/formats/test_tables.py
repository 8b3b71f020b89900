import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest

import kg
from kg import KgError
from tests.making import BIOGRAPHY, DATA, column, needs_data, problem_kinds, rows, tenures, xmi

POSTS = [
    ["person", "title", "organization", "unit", "place", "start", "end", "page"],
    ["沈鶴汀", "經理", "華源銀行", "漢口分行", "漢口", "1923", "1929", "7"],
    ["沈鶴汀", "董事", "", "", "", "民國二十年", "", ""],
    ["顧韞山", "", "湖嘉鐵路", "", "", "", "1926", ""],
]
RIGHT = [
    ("沈鶴汀", "經理", "華源銀行漢口分行", "漢口", 1923, 1929),
    ("沈鶴汀", "董事", None, None, 1931, 1931),
    ("顧韞山", None, "湖嘉鐵路", None, 1926, 1926),
]


def saved(table, separator=",", encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(table)
    return text.getvalue().encode(encoding)


@pytest.fixture
def table(folder, built):
    def build(content, name="posts.csv", **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return built(**options)

    return build


def test_each_row_is_one_claim_that_cites_its_row(table):
    graph = table(saved(POSTS))
    assert tenures(graph) == RIGHT
    assert tenures(graph, "document, row, attributes")[0] == ("posts", 2, '{"page": "7"}')
    assert column(graph, "SELECT count(DISTINCT person_id) FROM tenures") == [2]
    assert rows(graph, "SELECT property, value FROM facts WHERE subject_id NOTNULL AND document NOTNULL") == [
        ("part_of", "華源銀行")
    ]
    assert len(graph.query("staff", organization="華源銀行", year=1925)) == 1


def changed(change):
    return [POSTS[0], *([change(cell) for cell in row] for row in POSTS[1:])]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("posts.csv", saved(POSTS, ";", "utf-8-sig")),
        ("posts.txt", saved(POSTS, "\t", "utf-16")),
        ("posts.tsv", saved(POSTS, "\t", quoting=csv.QUOTE_ALL)),
        ("posts.csv", saved(changed(lambda cell: cell or "NA"))),
        ("posts.csv", saved(changed(lambda cell: cell + ".0" * cell.isdecimal()))),
        ("posts.csv", saved(changed(lambda cell: cell + ",0" * cell.isdecimal()), ";")),
        ("posts.csv", saved(changed(lambda cell: f" {cell} "))),
        ("posts.csv", saved([["Posts, by name"], [], *POSTS[:2], [""] * 8, *POSTS[2:]])),
        ("posts.csv", saved([[str(n or ""), *row] for n, row in enumerate(POSTS)])),
        ("posts.csv", saved([["姓名", "职务", "機構", "部門", "地點", "起年", "止年", "頁"], *POSTS[1:]])),
        (
            "posts.csv",
            saved(
                [
                    ["Full Name", "POSITION", "Institution", "Sublevel", "City", "Start_Year", "End year", "p"],
                    *POSTS[1:],
                ]
            ),
        ),
    ],
    ids=range(11),
)
def test_a_table_as_people_save_it(table, name, content):
    graph = table(content, name)
    assert (tenures(graph), problem_kinds(graph)) == (RIGHT, [])


@pytest.mark.parametrize("encoding", ["gb18030", "big5"])
def test_a_legacy_encoding_is_asked_for_and_never_guessed(table, encoding):
    with pytest.raises(KgError, match=r"not UTF-8.*--encoding"):
        table(saved(POSTS, encoding=encoding))
    assert tenures(table(saved(POSTS, encoding=encoding), encoding=encoding)) == RIGHT


def test_a_workbook_with_its_data_on_another_sheet(table):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet("data")
    for row in [
        [],
        *changed(lambda cell: datetime(1923, 5, 1) if cell == "1923" else int(cell) if cell.isdecimal() else cell),
    ]:
        sheet.append(row)
    workbook.save(content)
    graph = table(content.getvalue(), "posts.xlsx")
    assert tenures(graph) == RIGHT
    assert tenures(graph, "row, start_latest::TEXT")[0] == (3, "1923-05-01")


def test_columns_can_be_mapped_or_turned_off(table):
    content = "Nom,Poste,Position\nStump,maire,POST\n"
    assert tenures(table(content, columns={"person": "Nom", "title": "poste"}), "person, title") == [("Stump", "maire")]
    assert tenures(
        table(content, settings='[columns]\nperson = "Nom"\norganization = "Poste"\ntitle = ""'), "title, organization"
    ) == [(None, "maire")]


@pytest.mark.parametrize(("columns", "message"), [({"persn": "x"}, "Use person"), ({"title": "titel"}, "Is it title")])
def test_a_wrong_mapping_is_explained(table, columns, message):
    with pytest.raises(KgError, match=message):
        table(saved(POSTS), columns=columns)


def test_a_bad_cell_costs_only_that_cell(table):
    graph = table(
        "person,title,start,end,wikidata\n王甲,經理,soon,1929,Qx\n王乙,經理,1931,1929,\n,經理,,,\n王丙,,,,\n王丁,經理,1931,,,extra\n"
    )
    assert tenures(graph, "person, first_year") == [("王甲", 1929), ("王乙", None)]
    assert sorted(rows(graph, "SELECT location, kind FROM problems")) == [
        ("row 2", "date not read"),
        ("row 2", "malformed id"),
        ("row 3", "end before start"),
        ("row 4", "row with no person"),
        ("row 5", "row with no claim"),
        ("row 6", "broken row"),
    ]


def test_an_open_quote_is_refused_with_its_row(table):
    with pytest.raises(KgError, match=r"row 3.*quotation mark"):
        table('person,title\n"Tom" Wang,經理\n"王乙,經理\n王丙,經理\n')


def test_ids_say_who_is_who(table, folder):
    (folder / "other.csv").write_text("person_id,person,title\n1,王甲,董事\n", encoding="utf-8")
    graph = table("person_id,person,title\n1,王甲,經理\n2,王甲,經理\n1.0,Wang Jia,襄理\n")
    assert sorted(column(graph, "SELECT list(title ORDER BY title) FROM tenures GROUP BY person_id")) == [
        ["經理"],
        ["經理", "董事", "襄理"],
    ]


def test_degrees_and_people(table, folder):
    (folder / "people.csv").write_text("姓名,字,生年,籍貫,性別\n沈鶴汀,雲皋,1882,吳興,男\n", encoding="utf-8")
    graph = table("name,zi,university,degree,year,city\n沈鶴汀,雲皋,西湖岸大學,學士,1908,上海\n")
    assert rows(graph, "SELECT degree, organization, place, end_latest::TEXT FROM degrees") == [
        ("學士", "西湖岸大學", None, "1908-12-31")
    ]
    assert rows(graph, "SELECT label, birth_year FROM entities WHERE kind = 'person'") == [("沈鶴汀", 1882)]
    assert dict(rows(graph, "SELECT property, value FROM facts WHERE subject_id NOTNULL AND document NOTNULL")) == {
        "birth_date": "1882",
        "native_place": "吳興",
        "attributes": '{"性別": "男"}',
    }


def test_a_docid_ties_a_row_to_its_biography(table, folder):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY))
    graph = table("DocId,position,Institution\na,Manager,Huayuan Bank\nb,Clerk,Huayuan Bank\n")
    assert rows(graph, "SELECT person, count(*) FROM tenures GROUP BY person_id, person ORDER BY 2") == [
        ("b", 1),
        ("沈鶴汀", 2),
    ]


def test_a_row_with_no_name_is_of_the_subject_whomever_other_rows_name(table, folder):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY))
    (folder / "kin.csv").write_text("DocId,name,position,Institution\na,沈伯安,Judge,High Court\n", encoding="utf-8")
    graph = table("DocId,position,Institution\na,Manager,Huayuan Bank\n")
    assert rows(graph, "SELECT person, title FROM tenures WHERE row NOTNULL ORDER BY 2") == [
        ("沈伯安", "Judge"),
        ("沈鶴汀", "Manager"),
    ]


TEXTS = 'DocId,Date,Source,Text\nd,1917,書,"<p>1</p>沈鶴汀\n在上海"\nd,1917,書,Shen in Shanghai\n'


def test_histtext_entities_find_their_own_text(table, folder):
    (folder / "ner.csv").write_text(
        "DocId,Type,Text,Start,End,Confidence\nd,GPE,Shanghai,8,16,0.9\nd,PERSON,Shen,0,4,-1\nd,ORG,Bank,1,5,1\n"
    )
    graph = table(TEXTS, "texts.csv")
    assert rows(graph, "SELECT start_char, text, machine, attributes FROM mentions") == [
        (0, "Shen", True, None),
        (8, "Shanghai", True, '{"confidence": "0.9"}'),
        (None, "Bank", True, '{"confidence": "1"}'),
    ]
    assert sorted(column(graph, "SELECT text FROM documents")) == ["<p>1</p>沈鶴汀\n在上海", "Shen in Shanghai"]


def test_with_no_offsets_a_mention_is_placed_only_where_it_must_be(table, folder):
    (folder / "d.txt").write_text("上海與北京，上海", encoding="utf-8")
    graph = table("Type,Text,DocId,Year,n\nGPE,北京,d,1929,1\nGPE,上海,d,1929,2\nORG,財政部,e,1930,3\n", "ner.csv")
    assert rows(graph, "SELECT document, start_char, text FROM mentions") == [
        ("d", 3, "北京"),
        ("d", None, "上海"),
        ("e", None, "財政部"),
    ]
    assert rows(graph, "SELECT date, text FROM documents") == [("1929", "上海與北京，上海"), ("1930", None)]


def test_two_entity_tables_fill_one_document(table, folder):
    (folder / "persons.csv").write_text("Type,Text,DocId\nPERSON,王甲,d\n", encoding="utf-8")
    graph = table("Type,Text,DocId\nORG,財政部,d\n", "bodies.csv")
    assert (rows(graph, "SELECT document, tag FROM mentions"), problem_kinds(graph)) == (
        [("d", "ORG"), ("d", "PERSON")],
        [],
    )


def test_annotations_take_the_place_of_their_bare_text(table, folder):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY))
    graph = table("DocId,Date,Text\na,1917,沈鶴汀　民國五年任華源銀行協理。\n", "texts.csv")
    assert (rows(graph, "SELECT document, date FROM documents"), len(tenures(graph)), problem_kinds(graph)) == (
        [("a", "1917")],
        1,
        [],
    )


HISTORIANS = DATA / "historians"
TABLES = {
    "alt-names/youmei1944_main.csv": 266,
    "american-university-men-1936/MSNC_detail.csv": 743,
    "american-university-men-1936/aucplaces.csv": 682,
    "american-university-men-1936/aucv2.csv": 682,
    "american-university-men-1936/aum_org.csv": 746,
    "american-university-men-1936/aum_org_detail.csv": 978,
    "american-university-men-1936/engineers_education.csv": 169,
    "american-university-men-1936/legal_edu.csv": 32,
    "mgzf-1944/JapAll_PosSeq.csv": 1400,
    "mgzf-1944/MGZF_JapAll_Edu_Uni.xlsx": 363,
    "mgzf-1944/MGZF_Jap_PosCurr_Edge.xlsx": 399,
    "youmei-1917/affiliation.csv": 3431,
    "youmei-1917/career_post.csv": 1096,
    "youmei-1917/degrees_all.csv": 501,
    "youmei-1917/edu_us.csv": 810,
    "youmei-1917/pre_us_edu.csv": 366,
}


@needs_data
@pytest.mark.parametrize(("name", "count"), TABLES.items())
def test_every_real_row_is_accounted_for(built, name, count):
    left_out = "SELECT location[5:]::INT FROM problems WHERE kind LIKE '%row%'"
    numbers = column(built(HISTORIANS / name), f"SELECT row FROM claims UNION ALL {left_out}")
    assert sorted(numbers) == list(range(2, count + 2))


@needs_data
def test_the_1917_tables_and_texts_build_together(built):
    graph = built(HISTORIANS / "youmei-1917")
    assert graph.report.unread == 0
    assert column(graph, "SELECT count(*) FROM documents WHERE source = '游美同學錄' AND text IS NOT NULL") == [401]
    # For three entries, some tables give the name of a relative.
    people = "SELECT count(DISTINCT subject_id) AS n FROM facts WHERE property = 'described_in' GROUP BY value"
    assert rows(graph, f"SELECT n = 1, count(*) FROM ({people}) GROUP BY 1 ORDER BY 1") == [(True, 401)]


@needs_data
def test_histtext_spans_land_on_their_text(built):
    graph = built(HISTORIANS / "imh-whoswho-ner/documents.csv", HISTORIANS / "imh-whoswho-ner/ner.csv")
    landed = "SELECT count(*) FROM mentions m JOIN documents d USING (document) WHERE d.text[start_char + 1:end_char] = m.text"
    assert column(graph, landed) == [1948]
    assert json.loads(column(graph, "SELECT to_json(list(DISTINCT machine)) FROM mentions")[0]) == [True]


def test_settings_for_a_table_of_the_build_do_not_stop_other_commands(tmp_path):
    (tmp_path / "entry.txt").write_text("陸文淵　字靜波。任華源銀行經理。", encoding="utf-8")
    (config := tmp_path / "kg.toml").write_text('[columns."posts.csv"]\ntitle = "Post"\n', encoding="utf-8")
    assert kg.convert(tmp_path / "entry.txt", tmp_path / "out", "json", config=config).files
    with pytest.raises(kg.KgError, match="No table is called"):
        kg.build(tmp_path / "entry.txt", tmp_path / "graph.duckdb", config=config)
