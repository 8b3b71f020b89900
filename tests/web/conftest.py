import warnings

import pytest

import kg
from tests.making import EXAMPLE, write_corpus, xmi
from tests.web.serving import serving

EVIL = "<script>alert(1)</script><img src=x onerror=alert(2)>'\""


def _site(graph):
    with serving(graph) as endpoint:
        yield endpoint.removesuffix("/sparql")


@pytest.fixture(scope="session")
def linked(tmp_path_factory):
    graph = kg.build(EXAMPLE, tmp_path_factory.mktemp("linked") / "graph.duckdb")
    graph.link(EXAMPLE.parent / "authority.csv")
    return graph


@pytest.fixture(scope="session")
def site(linked):
    yield from _site(linked)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """Markup in the name of a person, a body, a place, a title, a source and a text."""
    folder = tmp_path_factory.mktemp("hostile")
    entry = "[[{0}{1}|comp.name]|pers.ind #s]　生於[{0}|loc.adm.town @Q8686]。{0}[1916年|time.abs #d]任[{0}銀行|org.busi #o][={0}|comp.func >o >d]。"
    (folder / "in").mkdir()
    write_corpus(folder / "in", [entry.format(EVIL, name) for name in "甲乙"])
    quoted = '"' + EVIL.replace('"', '""') + '"'
    (folder / "in/documents.csv").write_text(
        f"DocId,Date,Title,Source,Genre\nd1,1917,{quoted},{quoted},biography\nd2,1917,,,biography\n"
    )
    graph = kg.build(folder / "in", folder / "graph.duckdb")
    graph.link(EXAMPLE.parent / "authority.csv")
    return graph


@pytest.fixture(scope="session")
def hostile_site(hostile):
    yield from _site(hostile)


def _entry(born, age, degree, until):
    return (
        f"[[顏文清|comp.name]|pers.ind #s @Q7]　字[駿卿|pers.ind =s]。年{age}歲。生於[{born}|loc.adm.town]。"
        f"[{degree}年|time.abs #g]得[明遠大學|org.edu #u][學士|comp.degree >u >g]學位。"
        f"[1912年至{until}年|time.abs #d]任[華源銀行|org.busi #o][協理|comp.func >o >d]。"
    )


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """Two books that disagree, a machine's draft, newspapers, tables with namesakes and a crowd, and some faults."""
    folder = tmp_path_factory.mktemp("mixed")
    (inputs := folder / "in").mkdir()
    filler = "此處無事可記。\n" * 60
    texts = {
        "old": _entry("江蘇上海", "四十一", 1900, 1915),
        "new": _entry("上海", "四十一", 1902, 1918),
        "news-1": "昨日[顏文清|pers.ind #p]抵滬。",
        "clash-1": f"{filler}[同益紗廠|org.busi @Q1]",
        "clash-2": f"{filler}[同益紗廠|org.busi @Q2]",
    }
    for name, markup in texts.items():
        (inputs / f"{name}.xmi").write_bytes(xmi(markup))
    files = {
        "documents.csv": [
            "DocId,Date,Source,Genre",
            *("old,1917,同學錄,biography", "new,1931,名人錄,biography"),
            *(f"{name},1925-03-02,申報,newspaper" for name in ("news-1", "clash-1", "clash-2")),
        ],
        "people.csv": [
            "DocId,FullName_zh,FullName_wg,birth_place",
            "old,顏文清,Yen W. W.,上海",
            ",顧少衡,Koo Shaoheng Wellesley,浙江湖州",
        ],
        "posts.csv": [
            "person_id,person,organization,title,start,end,Sex",
            *("a,Ada Voss,Acme Bank,Clerk,1915,1920,F", "b,Emil Wren,Acme Bank,Clerk,1918,1922,M"),
            *("a,Ada Voss,Bell Club,Member,1921,,F", "b,Emil Wren,Bell Club,Member,1924,,M"),
            *("c,Emil Wren,Acme Bank,Porter,1919,1921,M", "d,Ida Lone,Solo Works,Owner,1915,1916,F"),
            *(f"m{n},Mill Hand{chr(97 + n // 26)}{chr(97 + n % 26)},Great Mill,Hand,1935,1936,M" for n in range(80)),
            "x,Otto Spill,Acme Bank,Clerk,1930,1931,M,one cell too many",
            *(f"s{n},Shop Hand{chr(97 + n)},Small Shop,Hand,1935,1936,M" for n in range(12)),
        ],
        "tokens.conll": [*["Rain\tO", "fell\tO", ""] * 60, "Karl\tB-PER", "Holt", "left\tO"],
    }
    for name, lines in files.items():
        (inputs / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "draft.txt").write_text(
        "<p>203</p>陸文淵　字子安。生於浙江定海。民國五年。任通成<p>204</p>銀行經理。", "utf-8"
    )
    kg.tag(folder / "draft.txt", inputs / "drafts")
    with warnings.catch_warnings(action="ignore", category=kg.IncompleteGraph):
        return kg.build(inputs, folder / "graph.duckdb")


@pytest.fixture(scope="session")
def mixed_site(mixed):
    yield from _site(mixed)
