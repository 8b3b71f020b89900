import pytest

from tests.making import DATA, column, needs_data, problem_kinds, rows


@pytest.fixture
def tables(folder, built):
    def build(**contents):
        for name, content in contents.items():
            (folder / f"{name}.csv").write_text(content, encoding="utf-8")
        return built()

    return build


TIES = "SELECT subject, relation, wording, object, kinship FROM relations ORDER BY row"


def test_a_general_and_a_finer_column(tables):
    graph = tables(kin="ego;relative;RelationMain;Relation2\n白文淵;白文溪;Sibling;弟\n白文淵;白守拙;Father;\n")
    assert rows(graph, TIES) == [
        ("白文淵", "brother", "弟", "白文溪", True),
        ("白文淵", "father", "Father", "白守拙", True),
    ]
    assert graph.report.entities == {"person": 3}


def test_any_other_tie_keeps_its_label_and_dates(tables):
    graph = tables(ties="Source,Target,Type,Year\nAda Voss,Emil Roth,patron,1901\n")
    assert rows(graph, TIES) == [("Ada Voss", "patron", "patron", "Emil Roth", False)]
    assert column(graph, "SELECT first_year FROM relations") == [1901]


def test_a_known_label_gives_its_claim(tables):
    graph = tables(e="Source,Target,Type\nAda Voss,Orl Mint,works_for\nAda Voss,Emil Voss,mother_of\n")
    assert rows(graph, "SELECT person, organization FROM tenures") == [("Ada Voss", "Orl Mint")]
    assert rows(graph, TIES) == [("Ada Voss", "child", "mother_of", "Emil Voss", True)]


def test_a_given_name_takes_the_surname_only_where_that_is_certain(tables):
    graph = tables(kin="ego,relative,relation\n白文淵,守拙,父\n白文淵,淑貞,妻\n白文淵,子和,舅\n杜子美,守拙,父\n")
    labels = "SELECT label FROM relations JOIN entities ON entity_id = object_id ORDER BY row"
    assert column(graph, labels) == ["白守拙", "淑貞", "子和", "杜守拙"]


def test_an_end_joins_the_one_person_of_its_name(tables):
    graph = tables(
        kin="ego,relative,relation\n白文淵,白文溪,弟\n",
        people="NameID,name,birth\nN1,白文淵,1880\nN2,白文溪,1884\nN3,白文溪,1850\n",
    )
    born = "(SELECT birth_year FROM entities WHERE entity_id = {})".format
    assert rows(graph, f"SELECT {born('subject_id')}, {born('object_id')} FROM relations") == [(1880, None)]
    assert problem_kinds(graph) == ["name fits several"]


def test_a_study_has_its_field_with_or_without_a_degree(tables):
    graph = tables(edu="name,school,degree,major,start,end\nAda Voss,Orl College,,Law,1901,1904\n")
    assert rows(graph, "SELECT degree, field, first_year, last_year FROM studies") == [(None, "Law", 1901, 1904)]


@needs_data
def test_the_1917_ties_join_the_people_of_the_book(built):
    folder = DATA / "historians/youmei-1917"
    graph = built(folder / "kinship.csv", folder / "main.csv")
    assert rows(graph, "SELECT count(*), count(*) FILTER (kinship AND subject_id <> object_id) FROM relations") == [
        (216, 216)
    ]
    described = "SELECT subject_id FROM facts WHERE property = 'described_in'"
    assert column(graph, f"SELECT subject FROM relations WHERE subject_id NOT IN ({described})") == []
