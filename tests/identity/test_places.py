import pyshacl
import pytest
import rdflib

import kg
from tests.identity.test_review import decide
from tests.making import ROOT, column, problem_kinds, rows, write_corpus


def born(place, name="王大吉"):
    return f"[{name}|pers.ind #s]　生於{place if '[' in place else f'[{place}|loc]'}。"


def native(province, county, name="王大吉"):
    return f"[{name}|pers.ind #s]　[[{province}|loc.adm.reg][{county}|loc.adm.town]人|comp.demonym]。"


def homes(graph, columns="object_id"):
    sql = f"SELECT {columns} FROM facts JOIN places ON entity_id = object_id WHERE ends_with(property, '_place')"
    return rows(graph, f"{sql} ORDER BY document")


def groups(graph):
    sql = "SELECT string_agg(document[2:], '' ORDER BY document) FROM facts WHERE ends_with(property, '_place')"
    return sorted(column(graph, f"{sql} GROUP BY object_id"))


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (map(born, ["江蘇上海", "上海", "上海縣", "Shanghai"]), ["1234"]),
        (map(born, ["漢口", "漢陽", "武昌", "湖北漢口"]), ["14", "2", "3"]),
        (map(born, ["[上海|loc @Q1]", "[Shanghai|loc @Q2]"]), ["1", "2"]),
        (map(born, ["[吉林|loc.adm.reg]", "[吉林|loc.adm.town]", "吉林省"]), ["13", "2"]),
        (map(born, ["[南京|loc]", "[南京|loc.oro]", "[Nanking|loc.fac]"]), ["12", "3"]),
        ([native("浙江", "山陰"), native("山西", "山陰"), born("紹興"), born("山陰")], ["13", "2", "4"]),
        ([native("江西", "婺源"), native("安徽", "婺源")], ["12"]),
        ([native("甘肅", "上海"), born("上海"), born("Shanghai")], ["1", "23"]),
        ([native("浙江", "柳浪村"), born("柳浪村")], ["12"]),
    ],
)
def test_which_names_are_one_place(graph_of, entries, expected):
    assert groups(graph_of(*entries)) == expected


def test_namesakes_in_one_document(graph_of):
    graph = graph_of(
        native("浙江", "山陰") + "友[李四|pers.ind]，[[山西|loc.adm.reg][山陰|loc.adm.town]人|comp.demonym]。",
        native("吉林", "吉林"),
    )
    assert sorted(homes(graph, "province, precision")) == [("吉林", "town"), ("山西", "town"), ("浙江", "town")]


def test_a_merge_has_its_reason_and_is_undone_alone(graph_of, built, tmp_path):
    graph = graph_of(*map(born, ["江蘇上海", "上海", "Shanghai"]))
    assert set(homes(graph, "label, province, country, round(latitude), round(longitude)")) == {
        ("上海", "江蘇", "China", 31, 121)
    }
    assert set(column(graph, "SELECT reason FROM merges")) == {"one place in the gazetteer, 上海 in 江蘇"}
    decide(tmp_path, "different,上海,,Shanghai")
    assert groups(built()) == ["12", "3"]


def test_two_ids_are_a_conflict(graph_of):
    assert problem_kinds(graph_of(born("[上海|loc @Q1]"), born("[Shanghai|loc @Q2]"))) == ["identity conflict"]


def test_the_source_wins_on_the_province(graph_of):
    assert homes(graph_of(native("江西", "婺源")), "province, decided") == [("江西", "parent")]


def test_a_province_that_no_source_names(graph_of):
    graph = graph_of(born("無錫"), born("Soochow", "李四"), born("寧波", "張三"), "到[成都|loc]。")
    for name in ("江蘇", "江苏省", "Kiangsu"):
        assert set(graph.query("natives", place=name).person) == {"王大吉", "李四"}
        assert graph.count("persons", where={"birth_place": name}).persons.tolist() == [2]
        assert graph.count("persons", where={"birth_province": name}).persons.tolist() == [2]
        assert set(graph.search(place=name, kind="person").label) == {"王大吉", "李四"}
    unnamed = "SELECT label FROM entities ANTI JOIN records USING (entity_id) ORDER BY 1"
    assert column(graph, unnamed) == ["China", "江蘇", "浙江"]
    assert rows(graph, "SELECT DISTINCT basis, document FROM facts WHERE property = 'within'") == [("gazetteer", None)]
    triples = rdflib.Graph().parse(graph.export(graph.path.with_suffix(".nt")))
    conforms, _, report = pyshacl.validate(triples, shacl_graph=str(ROOT / "ontology/shapes.ttl"))
    assert conforms, report


def test_a_filter_tells_namesakes_apart(graph_of):
    graph = graph_of(native("浙江", "山陰"), native("山西", "山陰", "李四"))
    assert graph.count("persons", "person", where="native_place=山西").person.tolist() == ["李四"]


def test_ids_last_while_sources_come(folder, built):
    entries, issued = [], set()
    for entry in (born("江蘇上海"), born("江蘇省"), born("Shanghai"), native("浙江", "山陰"), native("山西", "山陰")):
        write_corpus(folder, entries := [*entries, entry])
        graph = built()
        known = set(column(graph, "SELECT entity_id FROM places UNION SELECT old_id FROM redirects"))
        assert issued <= known
        issued = known
    before = homes(graph)
    write_corpus(folder, [*entries, *[native("山西", "山陰")] * 3])
    assert homes(built())[:5] == before


def test_a_name_keeps_its_id_for_the_place_that_it_first_meant(folder, built):
    write_corpus(folder, [native("浙江", "山陰")])
    before = homes(built())
    write_corpus(folder, [native("浙江", "山陰"), *[native("山西", "山陰")] * 2])
    assert homes(built())[:1] == before


def test_own_places(graph_of, folder):
    (folder / "mine.csv").write_text(
        "name,other names,parent,latitude,longitude\n柳浪村,Liulang,浙江,29.5,120.5\n", "utf-8"
    )
    graph = graph_of(born("柳浪村"), born("Liulang"), settings='gazetteer = "mine.csv"')
    assert set(homes(graph, "label, province, latitude, decided")) == {("柳浪村", "浙江", 29.5, "own")}
    assert column(graph, "SELECT document FROM documents") == ["d1", "d2"]
    assert problem_kinds(graph) == []
    with pytest.raises(kg.KgError, match=r"gone\.csv"):
        graph_of(born("柳浪村"), settings='gazetteer = ["gone.csv"]')


def test_a_second_column_that_holds_another_place(folder, built):
    tables = {
        "people": "name,birth,birth_place_zh,birth_place_en / 王大吉,1880,美國,Hawaii / 李小安,1881,宿州,Suzhou",
        "posts": "name,title,organization,city / 張文遠,Consul,Chinese Consulate,Hawaii",
    }
    for name, content in tables.items():
        (folder / f"{name}.csv").write_text(content.replace(" / ", "\n"), encoding="utf-8")
    graph = built()
    assert {"美國", "Hawaii"} <= set(column(graph, "SELECT label FROM places"))
    called = "SELECT label FROM names JOIN places USING (entity_id) WHERE name = '{}' AND document = 'people'"
    assert (column(graph, called.format("Hawaii")), column(graph, called.format("Suzhou"))) == ([], ["宿州"])
    assert problem_kinds(graph) == ["names of two places"]
