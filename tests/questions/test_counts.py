"""Counts against pandas, and whose a variable is."""

import random
import re

import networkx
import pandas
import pytest
import rdflib
from python_calamine import CalamineWorkbook

import kg
from kg.formats import answers
from kg.formats.files import File
from tests.making import DATA, SUBJECT, command, needs_data, rows

POSTS = """Name,Position,Institution,Start,End,Sex,Size,Rank,Honorary,label,a<b & "c"
Ann Ash,Clerk,Ax Bank,1910,1915,F,large,low,,x,1
Ann Ash,Member,Bx Club,1912,1920,F,small,high,yes,y,2
Bo Birch,Clerk,Ax Bank,1914,1922,M,large,=high,,x,3
Bo Birch,Dean,Cx College,1923,1925,M,small,low,,z,4
Cy Cole,Member,Bx Club,1913,1914,M,small,low,,x,5
Di Dale,Clerk,Ax Bank,,,,large,,,x,6
"""


@pytest.fixture
def tables(folder, built):
    def build(settings=None, **contents):
        for name, content in contents.items():
            (folder / f"{name}.csv").write_text(content, encoding="utf-8")
        return built(settings=settings)

    return build


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    (path := tmp_path_factory.mktemp("posts") / "posts.csv").write_text(POSTS, encoding="utf-8")
    return kg.build(path, path.with_name("graph.duckdb"))


def counted(graph, *arguments, **options):
    return graph.count_rows(*arguments, **options).rows


def owners(graph):
    return dict(rows(graph, "SELECT name, owner FROM variable_owners"))


@pytest.mark.parametrize("seed", range(3))
def test_counts_agree_with_pandas(tables, seed):
    chance = random.Random(seed)
    people = [(f"Ann {letter}son", chance.choice(["F", "M", ""])) for letter in "ABCDEFGHIJKLMNOPQRST"]
    bodies = [(f"{letter}x Bank", chance.choice(["large", "small", ""])) for letter in "ABCDEF"]
    lines = [
        (*chance.choice(people), *chance.choice(bodies), "Clerk", year, year + 3, chance.choice(["1", "2", "-1", ""]))
        for year in range(1860, 1940)
    ]
    table = pandas.DataFrame(lines, columns=["Name", "Sex", "organization", "Size", "Title", "Start", "End", "Rank"])
    graph = tables(posts=table.to_csv(index=False))
    table["decade"] = (table.Start // 10 * 10).astype(str)
    filters = [
        ({}, table),
        ({"where": ["rank=1", "RANK=-1", "sex!=f"]}, table[table.Rank.isin(["1", "-1"]) & (table.Sex != "F")]),
        ({"where": {"Rank": None}}, table[table.Rank == ""]),
        ({"period": "1890-1910"}, table[(table.Start <= 1910) & (table.End >= 1890)]),
    ]
    for options, kept in filters:
        for by in (["Sex"], ["Rank"], ["organization"], ["Size", "decade"], ["Sex", "Rank"]):
            right = kept.groupby(by).Name.agg(["nunique", "size"]).reset_index().to_numpy().tolist()
            found = graph.count("careers", by, **options)
            assert list(found.columns) == [*by, "persons", "rows"]
            cells = [["" if pandas.isna(cell) else str(cell) for cell in row] for row in found.to_numpy(object)]
            assert sorted(cells) == sorted([*map(str, row)] for row in right)
            assert sum(found.attrs["left_out"].values()) == len(table) - len(kept)
        for by in ("Sex", "Rank"):
            valued = kept[kept[by] != ""]
            right = {**valued.groupby(by).Name.nunique(), None: kept.Name.nunique() - valued.Name.nunique()}
            found = {value: persons for value, persons, _ in counted(graph, "persons", by, **options)}
            assert found == {value: number for value, number in right.items() if number}


def test_each_column_goes_to_what_it_describes(posts):
    of_claims = dict.fromkeys(["Rank", "Honorary", "label", 'a<b & "c"'], "claim")
    assert owners(posts) == {"Sex": "person", "Size": "organization", **of_claims}
    assert "variables of the person (constant for each person): Sex" in str(posts.report)


def test_the_settings_correct_an_owner(tables):
    graph = tables("[variables]\nsex = 'claim'\nSx = 'person'", posts=POSTS)
    assert owners(graph)["Sex"] == "claim"
    assert rows(graph, "SELECT kind FROM problems WHERE message LIKE 'variables.Sx%'") == [("unused setting",)]


def test_one_row_each_is_weak_evidence(tables):
    lines = ["Ann Ash,Clerk,Ax Bank,F,big,a", "Bo Birch,Clerk,Ax Bank,M,big,b", "Cy Cole,Dean,Cx College,M,small,c"]
    current = "\n".join(["Name,Position,Institution,Sex,Size,Rank", *lines, "Di Dale,Dean,Cx College,F,small,d"])
    graph = tables(current=current, past="Name,Position,Rank\nEd Elm,Clerk,a\nEd Elm,Dean,b")
    assert owners(graph) == {"Sex": "person", "Size": "organization", "Rank": "claim"}


def test_a_sparse_column_is_not_spread_over_a_body(tables):
    prizes = ["gold", "gold", "", "", "", "silver"]
    lines = [
        f"Ann {letter}son,Clerk,{'Ax' if prize != 'silver' else 'Bx'} Bank,{prize}"
        for letter, prize in zip("ABCDEF", prizes, strict=True)
    ]
    graph = tables(posts="\n".join(["Name,Position,Institution,Prize", *lines]))
    assert counted(graph, "careers", "prize") == [("gold", 2, 2), ("silver", 1, 1), (None, 3, 3)]


def test_tables_that_disagree_are_both_heard(tables):
    header = "Name,Wikidata,Position,Institution,Start,Sex"
    graph = tables(one=f"{header}\nAnn Ash,Q1,Clerk,Ax Bank,1910,F", two=f"{header}\nAnn Ash,Q1,Clerk,Ax Bank,1910,M")
    assert counted(graph, "careers") == [(1, 1)]
    found = graph.count_rows("persons", "sex")
    assert found.rows == [("F", 1, 1), ("M", 1, 1)] and "several values" in found.notes[-1]
    assert "F in one and M in two" in str(graph.report)


def test_the_users_column_wins_over_a_built_in_field(tables, tmp_path):
    graph = tables(posts="Name,Position,Institution,Sector\nAnn Ash,Clerk,Ax Bank,Finance\nBo Birch,Dean,Cx College,")
    assert counted(graph, "careers", "sector") == [("Finance", 1, 1), (None, 1, 1)]
    assert counted(graph, "careers", "kg:sector") == [("Finance", 1, 1), ("education", 1, 1)]
    shared = graph.export(tmp_path / "graph.nt", text=False).read_text("utf-8")
    assert "Finance" not in shared and '"education"' in shared


CELLS = {
    "Surname": ["Ash", "Birch"],
    "FirstName": ["Ann", "Bo", ""],
    "Zi": ["子和", ""],
    "Position": ["Clerk", "clerk", "Dean"],
    "Institution": ["華源銀行", "华源银行", "明遠大學", ""],
    "Institution_Lev_2": ["總務處", "秘書處", ""],
    "org_id": ["", "", "7"],
    "Location": ["上海", "Shanghai", ""],
    "Year_start": ["1921", "1922-03", "before 1920", ""],
    "Year/end": ["1930", ""],
    "Birth": ["1880", ""],
}


@pytest.mark.parametrize("further", [{}, {"Position_before": ["Cashier", ""]}, {"Name": ["Cy Cole", "Di Dale"]}])
def test_every_header_counts_its_cells(tables, further):
    chance = random.Random(len(further))
    frame = pandas.DataFrame({header: chance.choices(cells, k=40) for header, cells in (CELLS | further).items()})
    graph = tables(posts=frame.to_csv(index=False))
    # The post that a person left is theirs too, so their own cells are then counted twice.
    for header in [*further, "Position", "Year_start"] if "Position_before" in further else frame:
        found = {value: number for value, _, number in counted(graph, "careers", header) if value}
        assert found == frame[header][frame[header] != ""].value_counts().to_dict(), header


def test_a_header_reaches_the_claims_of_other_tables(tables):
    graph = tables(
        people="NameID,Surname,FirstName\nN1,Ash,Ann\nN2,Ash,Bo\nN3,Cole,Cy\n",
        posts="NameID,Position,Employer\nN1,Clerk,Ax Bank\nN3,Clerk,Ax Bank\n",
        more="NameID,Position,Institution\nN1,Dean,Cx College\n",
    )
    assert counted(graph, "persons", "Surname") == [("Ash", 2, 2), ("Cole", 1, 1)]
    assert counted(graph, "careers", "EMPLOYER", where="Surname=ash") == [("Ax Bank", 1, 1), ("Cx College", 1, 1)]


def test_a_sector_has_its_basis(graph_of):
    graph = graph_of(
        SUBJECT + "任[華源會|org.busi]、[[明遠大學|org][總務處|comp.lev]|org]、[銀行公會|org]、[明遠|org]。"
    )
    assert sorted(
        rows(graph, "SELECT label, sector, sector_basis FROM entities WHERE kind = 'organization'")
    ) == sorted(
        [
            ("華源會", "business", "tag"),
            ("明遠大學", "education", "name"),
            ("明遠大學總務處", "education", "parent"),
            ("銀行公會", "association", "name"),
            ("明遠", None, None),
        ]
    )


def test_relatives_are_only_mentioned(tables):
    graph = tables(kin="Name,Relative,Relation\nAnn Ash,Bo Ash,father\nAnn Ash,Cy Ash,brother")
    assert graph.count("persons").attrs["left_out"] == {"persons only mentioned": 2}
    assert counted(graph, "persons", "mentioned_only") == [("true", 2, 2), ("false", 1, 1)]
    assert counted(graph, "relations", "relation") == [("brother", 1, 1), ("father", 1, 1)]


def test_an_unknown_field_or_value_names_the_near_ones(posts):
    for where, near in {"Sise=large": "Size", "sector=asso": "association", "Sex": "FIELD=VALUE"}.items():
        with pytest.raises(kg.KgError, match=near):
            posts.count("careers", where=where)


def test_fields_filter_and_colour_networks(posts, tmp_path):
    network = posts.network("colleagues", where="sector!=association", grade="certain", color="sex")
    assert [sorted(map(network.label, tie)) for tie in network.edges] == [["Ann Ash", "Bo Birch"]]
    assert network.left_out["claims where sector is association"] == 2
    assert len({colour for _, colour in network.nodes(data="color")}) == 2
    assert ">F<" in network.save(tmp_path / "a.svg").read_text("utf-8").replace("<!-- ", ">").replace(" -->", "<")
    assert len(posts.network("property", where="Rank=low").edges) == len(posts.network("property").edges) - 3


@pytest.mark.parametrize("read", [networkx.read_graphml, networkx.read_gexf])
def test_variables_are_attributes(posts, tmp_path, read):
    out = tmp_path / f"out.{read.__name__[5:]}"
    for write in (posts.export, posts.network("affiliation", color="Rank").save):
        found = read(write(out))
        nodes = {data["label"]: data for _, data in found.nodes(data=True)}
        assert (nodes["Ann Ash"]["Sex"], nodes["Ax Bank"]["Size"], nodes["Bx Club"]["sector"]) == (
            "F",
            "large",
            "association",
        )
        ties = [tie for *_, tie in found.edges(data=True) if "Honorary" in tie]
        assert [(tie["own_label"], tie['a<b & "c"']) for tie in ties] == [("y", "2")]


def test_fields_in_sequences_search_and_rdf(posts, tmp_path):
    states = posts.sequences("Size", where="Sex=F")
    assert states[["y1910", "y1912", "y1920"]].to_numpy().tolist() == [["large", "large + small", "small"]]
    assert sorted(posts.search(kind="person", where={"sex": "M", "sector": "education"}).label) == ["Bo Birch"]
    triples = rdflib.Graph().parse(posts.export(tmp_path / "graph.rdf"))
    asked = "SELECT ?name { ?variable rdfs:label 'Sex' . ?person ?variable 'F' ; rdfs:label ?name }"
    assert [str(name) for (name,) in triples.query(asked)] == ["Ann Ash"]


@pytest.mark.parametrize("name", ["ranks.csv", "ranks.xlsx"])
def test_an_answer_is_saved_again_but_never_over_the_users_work(posts, tmp_path, name):
    out = tmp_path / name
    assert command("sql", posts.path, "SELECT [1.5] AS '=x'", "-o", out).returncode == 0
    done = command("count", posts.path, "careers", "--by", "rank", "-o", out)
    assert re.search("Counted 6 posts of 4 persons.*No value for rank: 1 post", done.stderr, re.S)
    if name.endswith("csv"):
        assert pandas.read_csv(out).fillna("")["rank"].tolist() == ["low", "'=high", "high", ""]
    else:
        sheet = CalamineWorkbook.from_path(out).get_sheet_by_name("answer", load_merged_cells=False)
        assert sheet.to_python()[:3] == [["rank", "persons", "rows"], ["low", 3, 3], ["=high", 1, 1]]
    assert answers.is_answer(File(str(out), out.stat().st_size))
    out.write_bytes(out.read_bytes() + b"mine")
    assert "not overwritten" in command("query", posts.path, "-o", out).stderr


@needs_data
def test_armands_places_in_her_own_periods(built):
    table = DATA / "historians/american-university-men-1936/aucplaces.csv"
    graph = built(table, columns={"person": "Name_eng", "organization": "University"})
    periods = ("1883-1908", "1909-1918", "1919-1935")
    assert [len(graph.network("places", where={"period": one})) for one in periods] == [42, 105, 116]
