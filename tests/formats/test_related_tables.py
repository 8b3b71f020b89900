"""Sets of tables as historians keep them."""

import json
import re
from collections import defaultdict

import openpyxl
import pandas
import pytest

from kg import KgError
from kg.cli.arguments import columns_of
from tests.making import DATA, column, needs_data, problem_kinds, rows, tenures


@pytest.fixture
def tables(folder, built):
    def build(options=None, **contents):
        for name, content in contents.items():
            (folder / f"{name}.csv").write_text(content.replace(" / ", "\n") + "\n", encoding="utf-8")
        return built(**options or {})

    return build


def labels(graph, kind="person"):
    return sorted(column(graph, f"SELECT label FROM entities WHERE kind = '{kind}'"))


def facts(graph, property):
    return sorted(
        rows(
            graph,
            f"SELECT label, value FROM facts JOIN entities ON entity_id = subject_id WHERE property = '{property}'",
        )
    )


def test_tables_of_ids_take_their_names_from_the_others(tables):
    graph = tables(
        people="id,name,birth / 1,Ida Berg,1860 / 2,Max Roth,1861",
        bodies="org_id,name,sector / 1,Orl Harbour Trust,port",
        places="place_id,name / 1,Orl",
        posts="id,person_id,title,org_id,place_id / 1,2,clerk,1,1",
    )
    assert tenures(graph, "person, title, organization, place") == [("Max Roth", "clerk", "Orl Harbour Trust", "Orl")]
    assert graph.report.entities == {"person": 2, "organization": 1, "place": 1}
    assert facts(graph, "attributes")[-1] == ("Orl Harbour Trust", '{"sector": "port"}')


def test_a_cell_may_hold_the_id_of_a_place(tables):
    graph = tables(a="name,place_of_birth / Ida Berg,SP04", b="space_id,space_name,lat / SP04,Orl,50")
    assert (facts(graph, "birth_place"), labels(graph, "place")) == ([("Ida Berg", "Orl")], ["Orl"])


def test_an_edge_list_of_ids_with_its_nodes(tables):
    graph = tables(n="Id,Label / 1,Ida Berg / 2,Max Roth", e="Source,Target,Type,Label / 1,2,Directed,patron")
    assert rows(graph, "SELECT subject, relation, object FROM relations") == [("Ida Berg", "patron", "Max Roth")]


def test_tables_that_merely_count_do_not_join(tables):
    graph = tables(
        a="NameID,name,title / 1,白文淵,經理 / 2,杜子美,協理 / 3,王明,科員",
        b="NameID,name,title / 1,方守拙,編輯 / 2,江雲,教授 / 3,王明,知縣",
    )
    assert (len(labels(graph)), problem_kinds(graph)) == (6, [])


def test_names_bear_an_id_out_in_any_spelling_and_a_stray_one_is_reported(tables):
    graph = tables(
        a='NameID,name,title / N1,白文淵,經理 / N2,"Berg, I.",clerk / N3,王明,科員',
        b="NameID,name,title / N1,Bai Wenyuan,editor / N2,Ida Berg,judge / N3,江雲,知縣",
    )
    assert (len(labels(graph)), problem_kinds(graph)) == (4, ["one id, two names"])


@pytest.mark.parametrize(
    ("content", "count", "problems"),
    [
        ("姓名,字,職務 / 白文淵,召南,知縣 / 白文淵,芾亭,編輯", 2, ["namesakes"]),
        ("姓名,生年,職務 / 白文淵,1850,知縣 / 白文淵,1901,編輯 / 白文淵,,教授", 3, ["namesakes"]),
        ("姓名,字,生年,職務 / 白文淵,召南,1850,知縣 / 白文淵,召南,1851,知府 / 白文淵,,,道員", 1, []),
        ("NameID,姓名,字,職務 / 1,白文淵,召南,知縣 / 2,白文淵,召南,編輯", 2, []),
        ("NameID,姓名,職務 / 7,白文淵,經理 / 7,杜子美,編輯", 2, ["one id, two names"]),
        ("NameID,姓名,職務 / 7,白文淵,經理 / ,白文淵,編輯", 1, []),
        ("DocId,NameID,職務 / d,1,經理 / d,2,編輯", 2, []),
    ],
)
def test_who_is_who_in_one_table(tables, content, count, problems):
    graph = tables(posts=content)
    assert (len(labels(graph)), problem_kinds(graph)) == (count, problems)


def test_a_sheet_with_no_ids_joins_its_workbook_by_name(folder, built):
    workbook = openpyxl.Workbook()
    for row in (["NameID", "Name"], ["N1", "白文淵"]):
        workbook.active.append(row)
    sheet = workbook.create_sheet("extra")
    for row in (["Name", "Position"], ["白文淵", "科員"]):
        sheet.append(row)
    workbook.save(folder / "book.xlsx")
    assert labels(built()) == ["白文淵"]


@pytest.mark.parametrize(
    "content",
    [
        "person_name,person_function,institution_name,event_date_start,event_date_end / Ida Berg,Dekan,Stift Orl,1701,1720",
        "Name.x,Position,Institution,Start,End,Name.y / NA,Dekan,Stift Orl,1701,1720,Ida Berg",
        "surname,given,position,club,date_start,date_end / Berg,Ida,Dekan,Stift Orl,1701,1720",
        "Name,Vorname,Amt,Behörde,von,bis / Berg,Ida,Dekan,Stift Orl,1701,1720",
        "Nom,Prénom,Fonction,Organisme,Début,Fin / Berg,Ida,Dekan,Stift Orl,1701,1720",
        "name,title,organization,start_before,end_after / Ida Berg,Dekan,Stift Orl,1701,1720",
    ],
)
def test_headers_as_people_write_them(tables, content):
    assert tenures(tables(posts=content)) == [("Ida Berg", "Dekan", "Stift Orl", None, 1701, 1720)]


def test_a_row_with_the_post_before_and_the_post_after(tables):
    graph = tables(moves="name,position_before,position_after,institution,year / Ida Berg,clerk,judge,Orl Assize,1905")
    said = "SELECT title, organization, year(start_latest), year(end_latest) FROM tenures WHERE row = 2 ORDER BY 1"
    (left, taken) = rows(graph, said)
    assert (left[:2], left[3], taken[:3]) == (("clerk", "Orl Assize"), 1905, ("judge", "Orl Assize", 1905))


def test_offices_of_one_name_stay_under_their_parents(tables):
    graph = tables(
        a="Name,OrgSup,Institution / 甲一,僑民委員會,秘書處 / 甲二,水政委員會,秘書處 / 甲三,僑民委員會,法規研究會 / 甲四,農務部,明遠大學",
        b="Name,OrgSup,Institution / 乙一,水政委員會,法規研究會 / 乙二,水政委員會,秘書處 / 乙三,,明遠大學",
    )
    staffs = column(graph, "SELECT string_agg(person, '' ORDER BY document) FROM tenures GROUP BY organization_id")
    assert sorted(staffs) == sorted(["甲一", "甲二乙二", "甲三", "乙一", "甲四乙三"])
    assert ("水政委員會秘書處", "水政委員會") in facts(graph, "part_of")


def test_two_names_are_one_body_but_a_translation_fuses_nothing(tables):
    graph = tables(
        a="Name,Org_en,Org_zh / 甲一,Ministry of Foreign Affairs,外務部 / 甲二,Ministry of Foreign Affairs,外交部"
        " / 甲三,Mingyuan College,明遠公學",
        b="Name,Institution / Ida Berg,Mingyuan College",
    )
    staffs = column(graph, "SELECT list(organization ORDER BY document) FROM tenures GROUP BY organization_id")
    assert sorted(staffs) == [["外交部"], ["外務部"], ["明遠公學", "Mingyuan College"]]


def test_a_ministry_in_english_is_one_body(tables):
    graph = tables(a="Name,Institution,City / A. Bai,Ministry of Finance,Beijing / B. Du,Ministry of Finance,")
    assert labels(graph, "organization") == ["Ministry of Finance"]


def test_a_town_lies_within_the_province_beside_it(tables):
    graph = tables(a="Name,Birth_Province_zh,Birth_town / 甲一,安徽,太平 / 甲二,浙江,太平 / 甲三,浙江,")
    assert column(graph, "SELECT count(DISTINCT object_id) FROM facts WHERE property = 'birth_place'") == [3]
    assert {"安徽", "浙江"} <= {value for _, value in facts(graph, "within")}


def test_a_table_of_bodies_and_the_fields_of_a_table(tables):
    graph = tables(
        types="Organization,Type / Orl Harbour Trust,Port", posts="Name,Employer / Ida Berg,Orl Harbour Trust"
    )
    assert facts(graph, "attributes") == [("Orl Harbour Trust", '{"Type": "Port"}')]
    (said,) = column(graph, "SELECT value FROM facts WHERE property = 'columns' AND document = 'posts'")
    assert json.loads(said) == {"Name": "person", "Employer": "organization"}
    assert "types.csv: bodies (organization=Organization) (1)" in str(graph.report)
    assert len([line for line in str(graph.report).splitlines() if "Type" in line]) == 1


def test_people_with_their_source_are_people(tables):
    assert labels(tables(a="DocId,Name,Zi,Birth_year,Source / a1,白文淵,召南,1882,擬人物誌")) == ["白文淵"]


def test_rows_from_the_press_are_dated_articles(tables):
    graph = tables(
        ner="Type,Text,DocId,Year / PERSON,白文淵,SPSP192408030001,1924 / PERSON,白文淵,SPSP192009150001,1920",
        lines="DocId,Date,Source,Before,Matched,After / a,19300101,shunpao,昨日,明遠學社,開會"
        " / a,19300101,shunpao,又,明遠學社,改選 / b,19310101,shunpao,,公債,漲",
    )
    assert graph.query("press-mentions", name="白文淵").values.tolist() == [[1920, 1], [1924, 1]]
    assert graph.query("press-mentions", name="明遠學社").values.tolist() == [[1930, 1]]
    assert rows(graph, "SELECT text, entity_id FROM mentions WHERE document = 'b'") == [("公債", None)]
    assert problem_kinds(graph) == []


def test_a_choice_is_aimed_at_one_file(tables):
    content = "name,title,rank / Ida Berg,Dr,major"
    graph = tables({"columns": {"a.csv:title": "rank"}}, a=content, b=content)
    assert rows(graph, "SELECT document, title FROM tenures ORDER BY 1") == [("a", "major"), ("b", "Dr")]
    with pytest.raises(KgError, match=r"No table is called “c\.csv”"):
        tables({"columns": {"c.csv:title": ""}})


@pytest.mark.parametrize(("header", "first", "second"), [("surname,given", "surname", "given"), ("B,A", "A", "B")])
def test_a_repeated_choice_drops_nothing(tables, header, first, second):
    chosen = columns_of([f"person={first}", f"person={second}"])
    graph = tables({"columns": chosen}, a=f"{header},title / Berg,Ida,clerk / Berg,Max,judge")
    assert labels(graph) == ["Ida Berg", "Max Berg"]


@pytest.mark.parametrize(
    ("content", "view", "claim"),
    [
        (
            "name,Organization,Position / Ida Berg,Orl College,US / Max Roth,Orl University,US",
            "studies",
            "degree ISNULL",
        ),
        ("name,Organization,Position / Ida Berg,Orl Bank,PRE / Max Roth,Orl Mint,PRE", "tenures", "title ISNULL"),
        ("Wer,Position,Start / Ida Berg,clerk,1901 / Max Roth,clerk,1902", "tenures", "title = 'clerk'"),
        ("name,Was,Start / Ida Berg,clerk,1901 / Max Roth,clerk,1902", "tenures", "title = 'clerk'"),
    ],
)
def test_the_lines_in_the_report_mend_the_table(tables, content, view, claim):
    report = str(tables(odd=content, good="name,title / Eva Lind,mayor").report)
    lines = re.search(r"\[columns.*(?:\n +\w+ = .*)+", report)[0]
    graph = tables({"settings": lines})
    assert column(graph, f"SELECT person FROM {view} WHERE {claim} ORDER BY 1") == ["Ida Berg", "Max Roth"]
    assert problem_kinds(graph) == []


@pytest.mark.parametrize("header", ["name,title,organization", "name,birth_place,native_place"])
def test_a_decision_parts_rows_and_follows_them_when_they_are_sorted(tables, header):
    lines = ["白文淵,甲甲,丙丙", "白文淵,乙乙,丁丁", "白文淵,戊戊,己己"]
    graph = tables(posts=" / ".join([header, *lines]))
    graph.path.with_suffix(".decisions.csv").write_text(
        "decision,name,document,other_name,other_document\ndifferent,白文淵,posts,白文淵,posts row 2\n",
        encoding="utf-8",
    )
    said = "SELECT title, person_id FROM tenures UNION ALL SELECT value, subject_id FROM facts WHERE property = 'birth_place'"
    first = dict(rows(tables(), said))
    assert first["甲甲"] != first["乙乙"] == first["戊戊"]
    graph = tables(posts=" / ".join([header, *lines[::-1]]))
    assert (dict(rows(graph, said)), problem_kinds(graph)) == (first, [])
    graph.review(graph.path.with_name("review.csv"))
    assert dict(rows(tables(), said)) == first
    assert problem_kinds(tables(posts=" / ".join([header, *lines[1:]]))) == ["decision not applied"]


@needs_data
def test_the_1944_tables_have_as_many_people_as_ids(built):
    folder = DATA / "historians/mgzf-1944"
    books = [folder / "MGZF_JapAll_Main.xlsx", folder / "MGZF_JapAll_Edu_Uni.xlsx"]
    posts = pandas.read_csv(folder / "JapAll_PosSeq.csv", sep=";")
    ids = pandas.concat([posts, *(pandas.read_excel(one, engine="openpyxl") for one in books)]).NameID.nunique()
    graph = built(*books, folder / "JapAll_PosSeq.csv")
    assert graph.report.entities["person"] == pytest.approx(ids, rel=0.01)
    parents = defaultdict(set)
    for row, body in rows(graph, "SELECT row, organization_id FROM tenures WHERE document = 'JapAll_PosSeq'"):
        parent, own = posts.OrgSup[row - 2], posts.Institution[row - 2]
        if isinstance(unit := posts.Institution_Lev_2[row - 2], str) and not str(own).endswith(unit):
            parent, own = own, unit
        if body and isinstance(parent, str) and parent != own:
            parents[body].add(parent)
    assert [some for some in parents.values() if len(some) > 1] == []
    assert len(graph.query("staff-schools", organization="財政部")) > 0


def test_people_with_no_post_in_a_directory_are_no_cause_for_a_warning(tables):
    graph = tables(
        a="Name,Birth,Employer,Start / Ida Berg,1860,Orl Bank, / Max Roth,1861,, / Eva Lind,1862,, / Jan Mo,1863,,1890"
    )
    assert len(labels(graph)) == 4
    found = rows(graph, "SELECT location, severity FROM problems ORDER BY 1")
    assert found == [("row 3", "note"), ("row 4", "note"), ("row 5", "warning")]


def test_repeated_rows_are_counted_and_reported(tables):
    graph = tables(a=",Name,Title,Year / 1,Ida Berg,clerk,1890 / 2,Ida Berg,clerk,1891 / 3,Ida Berg,clerk,1890")
    assert len(rows(graph, "FROM careers")) == 3
    assert problem_kinds(graph) == ["duplicates"]
    assert "1 row (4)" in str(graph.report)


def test_a_unit_that_the_name_of_its_body_ends_in_is_not_added_again(tables):
    graph = tables(
        a="Name,Institution,Department / 白文淵,明遠鐵路稽核室,稽核室 / 程子和,明遠鐵路稽核室,"
        " / Ida Berg,Orl Commission,Mission"
    )
    assert sorted(column(graph, "SELECT organization FROM careers")) == [
        "Orl Commission, Mission",
        *["明遠鐵路稽核室"] * 2,
    ]


@pytest.mark.parametrize(
    ("name", "chosen", "view"),
    [("edu_abroad", {}, "studies"), ("staff", {}, "tenures"), ("edu_abroad", {"title": "Position"}, "tenures")],
)
def test_one_code_at_schools_in_a_table_of_education_gives_studies(tables, name, chosen, view):
    content = "Name,Organization,Position / Ida Berg,Orl University,UK / Max Roth,Ulm College,UK"
    graph = tables({"columns": chosen}, **{name: content})
    assert len(rows(graph, f"FROM {view}")) == len(rows(graph, "FROM affiliations")) == 2
    assert problem_kinds(graph) == ([] if chosen else ["titles are codes"])


def test_a_list_of_nodes_describes_the_people_and_bodies_of_the_other_tables(tables):
    graph = tables(
        nodes="Name,Type,Level / 交通部,ORG,Ministry / 白文淵,PER,senior / 程子和,PER,junior / 某物,x,",
        posts="NameID,Name,Title,Institution / N1,白文淵,秘書,交通部",
    )
    assert graph.report.entities == {"person": 2, "organization": 1}
    said = rows(graph, "SELECT label, value FROM variables JOIN entities ON entity_id = owner_id WHERE name = 'Level'")
    assert set(said) == {("交通部", "Ministry"), ("白文淵", "senior"), ("程子和", "junior")}
    assert problem_kinds(graph) == ["row with no type"]


def test_a_typology_makes_no_list_of_nodes(tables):
    graph = tables(
        a="Name,Birth,Type / Ida Berg,1860,Organization / Max Roth,1861,Organization", b="Name,Type / Orl,Bank"
    )
    assert graph.report.entities == {"person": 2}
    assert problem_kinds(graph) == ["file passed over"]


def test_nodes_with_ids_and_types_of_their_own(tables):
    graph = tables(
        {"columns": {"person_id": "agent", "node_type": "sort"}, "settings": '[tags]\nP = "pers.ind"\nI = "org"'},
        agents="agent,sort,note / A1,P,old / A2,I,new",
        people="person_id,name / A1,Ida Berg",
        bodies="org_id,name / A2,Orl Harbour Trust",
    )
    assert graph.report.entities == {"person": 1, "organization": 1}
    assert (labels(graph), labels(graph, "organization")) == (["Ida Berg"], ["Orl Harbour Trust"])


def test_a_blank_id_is_filled_from_a_table_with_the_same_ids(tables):
    graph = tables(
        people="NameID,Name,Birth / N1,白文淵b,1880 / N2,白文淵a,1890 / N3,程子和,1870",
        posts="NameID,Name,Title / N1,白文淵,秘書 / ,白文淵b,科長 / N3,程子和,司長",
        others="NameID,Name,Title / X1,陸定山,秘書 / ,白文淵a,科長",
    )
    held = "SELECT count(DISTINCT person_id) FROM tenures WHERE document = 'posts'"
    assert column(graph, held) == [2]
    assert graph.report.entities["person"] == 5


@pytest.mark.parametrize(
    ("parent", "places", "bodies"),
    [("軍政府", ("", ""), 1), ("軍政府", ("廣州", ""), 1), ("軍政府", ("廣州", "武昌"), 2), ("縣政府", ("", ""), 2)],
)
@pytest.mark.parametrize("is_its_own_parent", [True, False])
def test_a_generic_parent_is_one_body_unless_it_is_local(tables, parent, places, bodies, is_its_own_parent):
    body = parent if is_its_own_parent else "秘書處"
    lines = [f"{name},{parent},{body},{place}" for name, place in zip(("白文淵", "程子和"), places, strict=True)]
    graph = tables(a=" / ".join(["Name,OrgSup,Institution,Location", *lines]))
    assert column(graph, "SELECT count(DISTINCT organization_id) FROM tenures") == [bodies]


@pytest.mark.parametrize(
    ("one", "other", "posts"),
    [
        ("農林部附屬機關,明遠墾區管理局,1943", "農林部,明遠墾區管理局,", 1),
        ("農林部附屬機關,明遠墾區管理局,1943", "經濟部,明遠墾區管理局,1935", 2),
        ("國立明遠研究院,總辦事處,", "明遠研究院,總辦事處,", 1),
        ("財政部,秘書處,", "交通部,秘書處,", 2),
    ],
)
def test_a_post_that_two_tables_file_under_two_parents(tables, one, other, posts):
    header = "NameID,Name,Title,OrgSup,Institution,Start / N1,白文淵,秘書,"
    assert len(rows(tables(a=header + one, b=header + other), "FROM careers")) == posts


def test_an_undated_post_joins_that_of_its_own_title_before_one_that_merely_fits(tables):
    header = "NameID,Name,Title,Institution,Start / N1,白文淵,"
    graph = tables(a=header + "簡任技正,經濟部,1943 / N1,白文淵,技正,經濟部,", b=header + "簡任技正,經濟部,")
    assert rows(graph, "SELECT title, documents FROM careers ORDER BY 1") == [("技正", ["a"]), ("簡任技正", ["a", "b"])]


def test_a_blank_cell_takes_no_value_from_the_same_header_in_another_table(tables):
    graph = tables(
        people="NameID,Name,Highest / N1,Ida Berg,Master",
        degrees="NameID,Degree,Highest / N1,B.A., / N1,M.A.,Master",
    )
    assert graph.count("studies", ["Highest"], where={"Highest": "Master"}).rows.tolist() == [1]


def test_a_body_that_is_filed_under_the_government_keeps_its_own_sector(tables):
    lines = [f"白文淵,國民政府,{body}" for body in ("明遠大學", "華源銀行", "明遠學會", "文書處")]
    graph = tables(a=" / ".join(["Name,OrgSup,Institution", *lines]))
    found = column(graph, "SELECT sector FROM tenures JOIN entities ON entity_id = organization_id ORDER BY row")
    assert found == ["education", "business", "association", "government"]


def test_a_table_of_people_says_whom_an_entry_with_no_annotations_is_about(tables):
    names = [f"白文{one}" for one in "甲乙丙丁戊己庚辛壬癸子丑"]
    graph = tables(
        people=" / ".join(["DocId,Name,Birth", *(f"d{n},{name},1880" for n, name in enumerate(names))]),
        posts=" / ".join(["DocId,Name,Title", *(f"d{n},{name},秘書" for n, name in enumerate(["父守拙", *names[1:]]))]),
        degrees="DocId,Degree / d0,學士",
    )
    assert labels(graph) == sorted(names)


NODES = "Id,Label,Type / 1,Ida Berg,PER / 2,Orlco,ORG / 3,Orl,LOC / 4,Max Roth,PER / 5,Ulmco,ORG"


def test_a_list_of_nodes_says_what_the_ends_of_edges_are(tables):
    edges = "Source,Target,Label / 1,2, / 4,2,works_for / 1,3,visited / 1,4,works_for / 5,2,owns"
    graph = tables(nodes=NODES, edges=edges)
    assert graph.report.entities == {"person": 2, "organization": 2, "place": 1}
    assert sorted(tenures(graph, "person, organization")) == [("Ida Berg", "Orlco"), ("Max Roth", "Orlco")]
    assert rows(graph, "SELECT subject, relation, object FROM relations ORDER BY row") == [
        ("Ida Berg", "visited", "Orl"),
        ("Ida Berg", "works_for", "Max Roth"),
        ("Ulmco", "owns", "Orlco"),
    ]
    assert problem_kinds(graph) == []
    assert tenures(tables(nodes=NODES.replace("Orlco,ORG", "Eva Lind,PER"))) == []


def test_a_list_of_nodes_may_be_sorted_by_type(tables):
    bodies = [f"{n},Firm {n},ORG" for n in range(1, 251)]
    graph = tables(nodes=" / ".join(["Id,Name,Type", *bodies, "251,Ida Berg,PER"]))
    assert graph.report.entities == {"person": 1, "organization": 250}


@pytest.mark.parametrize("spelt", [str.upper, str.lower, "{}.".format])
def test_phases_in_the_column_of_titles_are_no_titles(tables, spelt):
    lines = [("Orl College", "PRE"), ("Ulm University", "US"), ("Ulm Chess Club", "US"), ("Orl Mint", "POST")] * 2
    content = ["Name,Organization,Position,N", *(f"Ida Berg,{b},{spelt(c)},{n}" for n, (b, c) in enumerate(lines))]
    graph = tables(affiliation=" / ".join(content))
    assert set(tenures(graph, "title, organization")) == {(None, "Ulm Chess Club"), (None, "Orl Mint")}
    assert set(column(graph, "SELECT object FROM relations")) == {"Orl College", "Ulm University"}
    assert graph.count("careers", ["Position"], where={"Position": spelt("POST")}).rows.tolist() == [2]


@pytest.mark.parametrize("title", ["CLERK", "clerk", "PI"])
def test_a_short_title_stays_a_title(tables, title):
    graph = tables(a=f"Name,Organization,Position / Ida Berg,Orl College,{title} / Max Roth,Orl College,{title}")
    assert column(graph, "SELECT title FROM tenures") == [title, title]


@pytest.mark.parametrize("header", ["Funding", "Institution"])
def test_a_header_counts_a_placeholder_as_no_value(tables, header):
    graph = tables(a=f"Name,Title,{header} / Ida Berg,clerk,Unknown / Max Roth,clerk, / Eva Lind,clerk,Orl Mint")
    counts = graph.count("careers", [header]).fillna({header: ""})
    assert counts.values.tolist() == [["Orl Mint", 1, 1], ["", 2, 2]]


def test_a_person_goes_by_the_name_that_a_table_gives_first(tables):
    english = "NameID,Name,Title / N1,Bai Wenyuan,"
    graph = tables(people="NameID,Name,Name_en / N1,白文淵,Bai Wenyuan", a=english + "clerk", b=english + "judge")
    assert labels(graph) == ["白文淵"]


def test_the_title_of_a_student_is_not_spread_to_the_posts(tables):
    graph = tables(a="Name,Position,Institution / Ida Berg,Student,Orl College / Max Roth,clerk,Orl Mint")
    assert rows(graph, "SELECT owner, value FROM variables WHERE name = 'Position'") == [("claim", "Student")]


def test_what_one_table_says_of_a_study_is_not_true_of_the_others(tables):
    first = "NameID,Name,School,Discipline_group,Sex / N1,Ida Berg,Orl College,Arts,F"
    graph = tables(a=first, b="NameID,Name,School / N1,Ida Berg,Ulm College")
    assert graph.count("studies", ["Sex"], where={"Discipline_group": "Arts"}).rows.tolist() == [1]
    assert graph.count("studies", ["Sex"], where={"Sex": "F"}).rows.tolist() == [2]


@pytest.mark.parametrize(
    "content", ["```csv / Name,Title / Ida Berg,clerk / ```", "|Name|Title| / |:--|---| / |Ida Berg|clerk|"]
)
def test_the_marks_of_markdown_are_no_rows(tables, content):
    graph = tables(a=content)
    assert (labels(graph), problem_kinds(graph)) == (["Ida Berg"], [])


def test_a_row_of_totals_is_nobody(tables):
    graph = tables(a="Name,Title,Salary / Ida Berg,clerk,30 / Max Roth,judge,90 / Total:,,120")
    assert (labels(graph), problem_kinds(graph)) == (["Ida Berg", "Max Roth"], ["row of totals"])
