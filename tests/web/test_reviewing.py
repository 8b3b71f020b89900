"""Deciding who is who in the pages."""

# ruff: noqa: F811
import csv
import html
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import kg
from kg.building import writing
from kg.identity import deciding, pooling
from kg.identity.side_files import SideFiles
from kg.problems import KgError
from kg.settings import Settings
from kg.store import database
from tests.identity.test_review import mark
from tests.making import column, problem_kinds, rows, write_corpus
from tests.web.browsing import chromium, needs_chromium, press, tab  # noqa: F401
from tests.web.serving import send, serving


def entry(name, more=""):
    return (
        f"[[{name}|comp.name]|pers.ind #s]　{more}[1916年|time.abs #d]任[華源銀行|org.busi #o][協理|comp.func >o >d]。"
    )


STYLED = "字[伯安|pers.ind =s]。"
MARKED_UP = "<b>林</b>'\""
ENTRIES = [*[entry("王大吉")] * 3, *[entry("陸文淵")] * 2, *[entry("程子和", STYLED)] * 3, entry(MARKED_UP)]


class Project:
    def __init__(self, folder):
        self.folder, self.inputs = folder, folder / "in"
        self.inputs.mkdir()
        write_corpus(self.inputs, ENTRIES, genre="biography")
        lines = [f"Ada Voss,Harbour Board,{title},{year}" for title, year in [("clerk", 1901), ("pilot", 1930)]]
        (self.inputs / "posts.csv").write_text("\n".join(["person,organization,title,start", *lines]))
        self.graph = self.build()

    def build(self):
        return kg.build(self.inputs, self.folder / "graph.duckdb")

    def stored(self):
        path = self.folder / "graph.decisions.csv"
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines())) if path.exists() else []

    def people(self, name):
        documents = (
            f"SELECT string_agg(document, ' ' ORDER BY document) FROM records WHERE name = '{name}' GROUP BY entity_id"
        )
        return sorted(column(self.graph, documents))

    def id(self, name):
        return column(self.graph, f"SELECT entity_id FROM records WHERE name = '{name}' ORDER BY document")[0]

    def decide(self, action, name, *arguments):
        with database.opened(self.graph.path) as connection:
            entity = deciding.subject(connection, self.id(name))
        values = [one(entity) if callable(one) else one for one in arguments]
        files = SideFiles.of(self.graph.path, Settings())
        return pooling.amend(files, None, lambda stored: action(entity, *values, stored))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("served"))
    with serving(
        project.graph, "--review", "--allow-origin", "http://friend.example", "--allow-host", "lab.example"
    ) as endpoint:
        project.site = endpoint.removesuffix("/sparql")
        yield project


@pytest.fixture
def desk(served):
    yield served
    if served.stored():
        send(f"{served.site}/review/state")
        (served.folder / "graph.decisions.csv").write_text("decision\n")
        served.build()


def post(project, action, headers=(), **fields):
    token = re.search(r'name="token" value="(.*?)"', send(f"{project.site}/review")[1])[1]
    headers = {name: value for name, value in ({"Origin": project.site} | dict(headers)).items() if value}
    status, page, _ = send(f"{project.site}/review/do/{action}", urlencode({"token": token} | fields).encode(), headers)
    return status, html.unescape(page)


@needs_chromium
def test_questions_are_answered_and_undone_by_key(tab, desk):
    tab.goto(f"{desk.site}/review")
    expect(tab.locator("h1")).to_have_text("Are these 3 one person?")
    expect(tab.locator("article mark")).to_have_text(["王大吉"] * 3)
    expect(tab.locator(".career .shared")).to_contain_text(["華源銀行 · 協理"] * 3)
    left_out = tab.locator("article blockquote a").nth(1).text_content()
    tab.keyboard.press("2")
    press(tab, "s")
    [row] = desk.stored()
    assert row["decision"] == "same" and left_out not in (row["document"], row["other_document"])
    assert row["key"].count("/") == row["other_key"].count("/") == 2
    expect(tab.locator("#notices")).to_be_empty()
    assert left_out in desk.people("王大吉") and len(desk.people("王大吉")) == 2
    press(tab, "d")
    press(tab, "u")
    assert [one["decision"] for one in desk.stored()] == ["same", "different", "unsure"]
    expect(tab.locator("h1")).to_have_text("Nothing is left here")
    for _ in range(3):
        press(tab, "z")
    expect(tab.locator("h1")).to_have_text("Are these 3 one person?")
    expect(tab.locator("#notices")).to_be_empty()
    assert desk.stored() == [] and len(desk.people("王大吉")) == 3
    press(tab, "ArrowRight")
    tab.get_by_label("Note").press_sequentially("sud")
    assert desk.stored() == []


@needs_chromium
def test_an_entity_is_merged_renamed_linked_and_split_from_its_page(tab, desk):
    def act(control, button, **typed):
        tab.get_by_role("link", name=control, exact=True).click()
        for name, text in typed.items():
            tab.locator(f"main [name={name}]").fill(text)
        with tab.expect_navigation():
            tab.get_by_role("button", name=button).click()

    tab.goto(f"{desk.site}/entity/{desk.id('陸文淵')}")
    act("Merge", "Compare", other="陸文淵")
    press(tab, "s")
    assert desk.people("陸文淵") == ["d4 d5"]
    for name in ("陸甲", MARKED_UP):
        act("Rename", "Rename", name=name)
        expect(tab.locator("h1")).to_contain_text(name)
    act("Link", "Link", wikidata="Shanghai")
    expect(tab.get_by_role("alert")).to_contain_text("Give a Wikidata id")
    tab.get_by_label("Wikidata id").fill("NIL")
    press(tab, "Enter")
    expect(tab.locator("main")).to_contain_text("no Wikidata item")
    act("Split", "Split off this source")
    assert desk.people("陸文淵") == ["d4", "d5"] and problem_kinds(desk.graph) == []
    press(tab, "z")
    assert desk.people("陸文淵") == ["d4 d5"]
    tab.goto(f"{desk.site}/review/decisions")
    with tab.expect_navigation():
        tab.locator("li:has-text('same')").get_by_role("button").click()
    assert desk.people("陸文淵") == ["d4", "d5"] and tab.locator("main b").count() == 0


@needs_chromium
def test_a_proposed_link_is_shown_beside_its_item_and_confirmed(tab, desk):
    (authority := desk.folder / "people.csv").write_text("id,name,birth_year\np1,Ada Voss,1870\np2,Ada Voss,1871")
    desk.graph.link(authority)
    tab.goto(f"{desk.site}/review")
    tab.get_by_role("link", name="Proposed links 2").click()
    expect(tab.locator("article")).to_contain_text(["Harbour Board · pilot", "1870"])
    press(tab, "s")
    expect(tab.locator("h1")).to_have_text("Nothing is left here")
    assert rows(desk.graph, "SELECT entity_id, birth_year FROM authority_records") == [(desk.id("Ada Voss"), 1870)]
    tab.get_by_role("link", name="Automatic merges").click()
    expect(tab.locator("article mark")).to_have_text(["程子和"] * 2)
    press(tab, "d")
    expect(tab.locator("#notices")).to_be_empty()
    assert len(desk.people("程子和")) > 1


def test_only_the_servers_own_pages_can_decide(desk):
    rename, port = {"id": desk.id("陸文淵"), "name": "陸甲"}, desk.site.rpartition(":")[2]
    lab = {"Host": f"lab.example:{port}", "Origin": f"http://lab.example:{port}"}
    for headers in ({"Origin": None}, {"Origin": "null"}, {"Origin": "http://friend.example"}, lab):
        assert post(desk, "rename", headers, **rename)[0] == 403
    for token in ("", "wrong", "王"):
        assert post(desk, "rename", token=token, **rename)[0] == 403
    assert send(f"{desk.site}/review/do/rename", **rename)[0] in (404, 405)
    for headers in (lab, {"Origin": "http://friend.example"}):
        assert send(f"{desk.site}/review", None, headers)[0] == 403
        assert "/review" not in send(f"{desk.site}/entity/{rename['id']}", None, headers)[1]
    assert post(desk, "answer", member="[1]", decision="same")[0] == post(desk, "undo", act="old")[0] == 400
    assert desk.stored() == []
    with pytest.raises(KgError, match="Leave out --host or --review"):
        desk.graph.serve(0, host="0.0.0.0", review=True)


def test_without_the_option_there_are_no_controls(site, linked):
    id_ = column(linked, "SELECT entity_id FROM entities")[0]
    assert "/review" not in send(f"{site}/entity/{id_}")[1]
    assert send(f"{site}/review")[0] == 404
    assert send(f"{site}/review/do/rename", f"id={id_}&name=x".encode(), {"Origin": site})[0] in (404, 405)
    assert not linked.path.with_suffix(".decisions.csv").exists()


def test_sheets_builds_and_pages_keep_each_others_marks(desk):
    desk.graph.review(sheet := desk.folder / "review.xlsx")
    mark(sheet, "陸文淵", "陸文淵", decision="same")
    with ThreadPoolExecutor() as threads:
        names = {"Ada Voss": "A. Voss", "程子和": "程和", "華源銀行": "華源"}
        sent = [threads.submit(post, desk, "rename", id=desk.id(old), name=new) for old, new in names.items()]
        desk.build()
    assert [one.result()[0] for one in sent] == [200] * 3
    assert sorted(one["decision"] or one["set_name"] for one in desk.stored()) == sorted([*names.values(), "same"])
    sheet.unlink()


def test_without_the_kept_rows_the_page_says_when_a_decision_shows(desk):
    next(desk.folder.glob("*/*.rows")).unlink()
    status, page = post(desk, "rename", id=desk.id("Ada Voss"), name="A. Voss")
    assert status == 200 and "only after the next kg build" in page and str(desk.folder) not in page
    desk.build()
    page = send(f"{desk.site}/entity/{desk.id('Ada Voss')}")[1]
    assert "A. Voss" in page and "next kg build" not in page


def test_decisions_applied_to_the_kept_rows_give_the_graph_of_a_build(project):
    (project.inputs / "kg.toml").write_text(
        'base_iri = "https://example.org/"\nids = "../kept.csv"\n[words]\noffice_words = "司書"'
    )
    (project.inputs / "names.csv").write_text("Institution_Srce,Institution_Strd\nHarbour Board,Port Board")
    (project.inputs / "stray.bin").write_bytes(b"\0")
    project.build()
    project.decide(deciding.rename, "Ada Voss", "A. Voss")
    shutil.move(project.inputs, away := project.folder / "away")
    writing.apply_decisions(project.graph.path)

    def tables():
        found = {
            name: rows(project.graph, f"FROM {name} ORDER BY ALL") for name in column(project.graph, "SHOW TABLES")
        }
        return found | {"graph_info": [row for row in found["graph_info"] if row[0] != "built"]}

    applied = tables()
    assert {"A. Voss", "Port Board"} <= set(column(project.graph, "SELECT label FROM entities"))
    shutil.move(away, project.inputs)
    project.build()
    assert applied == tables()


def test_what_is_withdrawn_does_not_come_back_from_a_sheet(project):
    project.decide(deciding.rename, "Ada Voss", "A. Voss")
    project.graph.review(project.folder / "review.xlsx")
    project.decide(deciding.rename, "Ada Voss", "Ada V.")
    assert problem_kinds(project.build()) == []
    assert [one["set_name"] for one in project.stored()] == ["Ada V."]


def test_each_way_to_split_and_its_undoing(project):
    def of(document):
        return lambda entity: next(use.side for use in entity.uses if use.side.document == document)

    changes = [
        project.decide(deciding.part, "程子和", of("d6")),
        project.decide(deciding.part, "華源銀行", of("d1")),
        project.decide(deciding.part_rows, "Ada Voss", of("posts"), "3"),
        project.decide(deciding.split, "Harbour Board", "1920"),
    ]
    graph = project.build()
    assert problem_kinds(graph) == []
    assert project.people("程子和") == ["d6", "d7 d8"]
    assert project.people("華源銀行") == ["d1", "d2 d3 d4 d5 d6 d7 d8 d9"]
    distinct = "SELECT count(DISTINCT person_id), count(DISTINCT organization_id) FROM tenures WHERE document = 'posts'"
    assert rows(graph, distinct) == [(2, 2)]
    for change in changes:
        pooling.amend(SideFiles.of(graph.path, Settings()), None, lambda _, change=change: change.reversed())
    assert project.stored() == []
