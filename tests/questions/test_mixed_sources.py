"""Counts over entries and tables that say the same things in other words."""

import pytest

import kg
from kg.identity import reviewing
from tests.making import column, rows, write_corpus

ENTRIES = [
    "[沈鶴汀|pers.ind]　生於[廣東新會蓮塘里|loc.adm.town]。畢業於[哈佛大學|org.edu]。",
    "[祝頌堯|pers.ind]　生於[浙江|loc.adm.reg]。畢業於[哈佛大學|org.edu]。",
    "[林伯安|pers.ind]　生於[舊美國金山|loc.adm.town]。畢業於[哈佛大學[法科|comp.lev]|org.edu]。",
    "[溫伯謙|pers.ind]　生於[美國舊金山|loc.adm.town]。畢業於[明遠書院|org.edu]。",
]
TABLES = {
    "people": "DocId,Name,Birth_Province,Birthplace\n"
    "d1,沈鶴汀,廣東,蓮塘里\nd2,祝頌堯,浙江,定海\nd3,林伯安,美國,舊金山\nd4,溫伯謙,江蘇,金山",
    "schools": "DocId,Name,School\nd1,沈鶴汀,Harvard University",
}


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    write_corpus(folder := tmp_path_factory.mktemp("mixed"), ENTRIES, "1917", "biography")
    for name, content in TABLES.items():
        (folder / f"{name}.csv").write_text(content, encoding="utf-8")
    return kg.build(folder, tmp_path_factory.mktemp("graph") / "graph.duckdb")


def persons(graph, *arguments, **options):
    return {row[0]: row[-2] for row in graph.count_rows(*arguments, **options).rows}


def test_a_header_counts_other_sources_under_its_own_spelling(graph):
    assert persons(graph, "studies", "School") == {"Harvard University": 2, "哈佛大學法科": 1, "明遠書院": 1}
    for name in ("哈佛大學", "Harvard University"):
        assert persons(graph, "studies", "person", where={"School": name}) == {"沈鶴汀": 1, "祝頌堯": 1}


def test_an_institution_has_the_people_of_its_units(graph):
    assert persons(graph, "studies", "institution") == {"哈佛大學": 3, "明遠書院": 1}
    notes = " ".join(graph.count_rows("studies", "organization").notes)
    assert "under 1 name such as 哈佛大學法科" in notes and "in 1 case several give a person the same school" in notes
    assert "Units" not in " ".join(graph.count_rows("studies", "institution").notes)


def test_a_fuller_name_of_a_place_is_no_dispute(graph):
    assert rows(graph, "SELECT wording, other_wording FROM disputes") == [("美國舊金山", "金山")]


def test_only_a_dispute_gives_a_person_two_birthplaces(graph):
    found = [row[0] for row in graph.count_rows("persons", ["person", "birth_place"]).rows]
    assert sorted(found) == sorted(["沈鶴汀", "祝頌堯", "林伯安", "溫伯謙", "溫伯謙"])
    assert persons(graph, "persons", "birth_country") == {"China": 3, "United States": 2}
    assert persons(graph, "persons", "person", where={"birth_place": "浙江"}) == {"祝頌堯": 1}


def test_no_passage_cuts_a_page_mark(graph_of):
    filler = ["某" * length + "<p>128</p>" + "某" * length for length in range(0, 130, 3)]
    posts = [f"{one}任[華源銀行|org #o{n}][協理{n}|comp.func >o{n}]{one}。" for n, one in enumerate(filler)]
    built = graph_of("[沈鶴汀|pers.ind]　" + "".join(posts), genre="biography")
    passages = column(built, "SELECT passage FROM tenures")
    passages += [reviewing._passage("某<p>128</p>沈<p>129</p>某", False, 11, 12, "沈", (n, n)) for n in range(12)]
    assert len(passages) == len(filler) + 12 and not [one for one in passages if {*"<>"} & {*one}]


def test_a_value_in_every_row_of_a_table_says_nothing_of_other_claims(folder, built):
    people = [f"Ann {letter}son" for letter in "ABCDEFGHIJKL"]
    studies = [f"{name},{school},abroad" for name in people for school in ("Ax College", "Bx College")]
    posts = [f"{name},Clerk,Cx Bank" for name in people]
    for name, header, lines in (("studies", "School,Phase", studies), ("posts", "Position,Institution", posts)):
        numbered = [f"P{people.index(line.split(',')[0])},{line}" for line in lines]
        (folder / f"{name}.csv").write_text("\n".join([f"NameID,Name,{header}", *numbered]), encoding="utf-8")
    graph = built()
    assert graph.count_rows("careers", "Phase").rows == [(None, 12, 12)]
    assert graph.count_rows("studies", "Phase").rows == [("abroad", 12, 24)]
    assert persons(graph, "persons", "Phase") == {"abroad": 12}


@pytest.mark.filterwarnings("ignore::kg.pictures.canvas.MissingFont")
def test_posts_that_may_be_one_are_pointed_out(folder, graph_of):
    (folder / "posts.csv").write_text("DocId,Position,Institution\nd1,Hydrographer,Orl Conservancy", encoding="utf-8")
    graph = graph_of("[沈鶴汀|pers.ind]　任[澄江水利局|org #o][副工程師|comp.func >o]。", genre="biography")
    assert "Several sources give unmatched posts to 1 person." in " ".join(graph.count_rows("careers", []).notes)
    assert "Several" not in " ".join(graph.count_rows("careers", [], where={"source": "posts"}).notes)
    caveat = graph.count_rows("careers", []).notes[-1]
    assert caveat in graph.map("posts").notes and caveat not in graph.map("birth").notes
    for kind in ("affiliation", "organizations", "colleagues", "places"):
        assert caveat in graph.network(kind).notes
        assert "Several" not in str(graph.network(kind, source="posts"))
    figures = graph.network("affiliation").draw(), graph.chart("careers", "title"), graph.person("沈鶴汀").timeline()
    for figure in figures:
        assert "A post counts twice" in " ".join(" ".join(text.get_text() for text in figure.texts).split())


def test_a_post_under_two_bodies_is_two_in_a_network(folder, built):
    header = "NameID,Name,Position,Institution,Unit,Start\n"
    for name, unit in (("a", "Loans"), ("b", "")):
        (folder / f"{name}.csv").write_text(f"{header}P1,Ann Ash,Clerk,Elm Bank,{unit},1910\n", encoding="utf-8")
    graph = built()
    assert graph.count_rows("careers", []).rows == [(1, 1)]
    apart, rolled_up = (graph.network("affiliation", roll_up=one) for one in (False, True))
    assert (apart.size(), rolled_up.size()) == (2, 1)
    assert "counts twice" in str(apart) and "counts twice" not in str(rolled_up)


def test_a_source_that_gives_every_post_has_told_them_apart(folder, built):
    header, shared = "NameID,Name,Position,Institution,Start\n", "P1,Ann Ash,Clerk,Elm Bank,1910\n"
    (folder / "a.csv").write_text(header + shared + "P1,Ann Ash,Editor,Oak Press,1920\n", encoding="utf-8")
    (folder / "b.csv").write_text(header + shared, encoding="utf-8")
    found = built().count_rows("careers", [])
    assert found.rows == [(1, 2)] and "Several" not in " ".join(found.notes)
    (folder / "c.csv").write_text(header + "P1,Ann Ash,Judge,Yew Court,1930\n", encoding="utf-8")
    assert "Several sources give unmatched posts to 1 person." in built().count_rows("careers", []).notes[-1]


def test_people_in_private_practice_are_no_colleagues(folder, built):
    bodies = ["Private practice", "Private practice", "Self-employed", "Self-employed", *["Freelance Press"] * 2]
    lines = [f"Ann {letter}son,Lawyer,{body},1915" for letter, body in zip("ABCDEF", bodies, strict=True)]
    (folder / "posts.csv").write_text("\n".join(["Name,Position,Institution,Start", *lines]), encoding="utf-8")
    graph = built()
    assert [tie["organizations"] for *_, tie in graph.network("colleagues").edges(data=True)] == ["Freelance Press"]
    assert persons(graph, "careers", "Institution") == dict.fromkeys(bodies, 2)
