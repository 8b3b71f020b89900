"""The forms and the editor, as a user meets them."""

# ruff: noqa: F811
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from kg.sparql import library, scopes
from tests.making import column, rows
from tests.web.browsing import chromium, needs_chromium, press, tab  # noqa: F401
from tests.web.serving import send

ACTIVE = ".tabPanel.active"
EDITOR = f"document.querySelector('{ACTIVE} .CodeMirror').CodeMirror"


def write(tab, query):
    tab.evaluate(f"(text) => {{ {EDITOR}.setValue(text); {EDITOR}.focus() }}", query)


def run(tab, query=None):
    if query is not None:
        write(tab, query)
    tab.locator(f"{ACTIVE} .yasqe_queryButton").click()
    return tab.locator(f"{ACTIVE} .yasr_results")


def queries(tab):
    found = []
    for one in tab.get_by_role("tab").all():
        one.click(position={"x": 8, "y": 8})
        found.append(tab.evaluate(f"{EDITOR}.getValue()"))
    return found


@pytest.mark.parametrize("query", library.ready_made().values(), ids=lambda one: one.name)
def test_asking_whom_the_names_are_of_changes_no_row(linked, query):
    own, wider = (linked.query_rows(re.sub(r"# parameter.*", "", one.text)) for one in (query, query.with_entities()))
    cut = [row[: len(own.columns)] for row in wider.rows]
    cut = set(cut) if "\nSELECT DISTINCT" in query.text else cut
    assert sorted(cut, key=str) == sorted(own.rows, key=str)


def test_a_form_still_loads_only_the_triples_of_its_person(linked):
    from kg.questions.lookup import GraphDirectory
    from kg.store import database

    with database.opened(linked.path) as connection:
        text = library.ready_made()["career"].with_entities().bound({"person": "云皋"}, GraphDirectory(connection))
    assert scopes.scope_of(text)


def test_each_name_in_an_answer_leads_to_the_one_who_is_meant(site, linked):
    for body in ("華源銀行", "湖嘉鐵路", "上海同益商會"):
        page = send(f"{site}/queries/staff-in-period", organization=body, **{"from": 1850, "until": 1990})[1]
        led_to = set(re.findall(r'href="/entity/(\w+)"', page.partition("<tbody>")[2]))
        staff = set(column(linked, f"SELECT person_id FROM tenures WHERE organization = '{body}'"))
        units = f"SELECT unnest([person_id, organization_id]) FROM tenures WHERE organization LIKE '{body}%'"
        assert staff and staff <= led_to <= set(column(linked, units))
        assert "/search?" not in page.partition("<tbody>")[2]


@needs_chromium
def test_a_faulty_field_is_named_and_the_form_is_kept(tab, site):
    tab.goto(f"{site}/queries/staff?organization=華原銀行&year=192")
    expect(tab.get_by_role("alert")).to_contain_text(["Organisation: No organization is called", "Year: “192” is not"])
    tab.get_by_role("link", name="華源銀行", exact=True).click()
    expect(tab.get_by_label("Organisation")).to_have_value("華源銀行")
    expect(tab.locator("[aria-invalid]")).to_have_value("192")
    tab.get_by_label("Year").fill("1925")
    press(tab, "Enter")
    tab.locator("#staff").get_by_role("link", name="沈鶴汀").first.click()
    expect(tab.locator("h1")).to_contain_text("沈鶴汀")
    tab.goto(f"{site}/queries/staff-in-period?organization=華源銀行&from=1930&until=1920")
    expect(tab.get_by_role("alert")).to_contain_text("Until: The period 1930-1920 ends before")
    tab.goto(f"{site}/queries/career?person=程硯農")
    tab.locator(".choices a").first.click()
    expect(tab.locator("#career tbody")).to_contain_text("程硯農")


@needs_chromium
def test_names_are_completed_as_one_types(tab, site):
    tab.goto(f"{site}/queries/staff?year=1925")
    tab.get_by_label("Organisation").press_sequentially("华源")
    expect(tab.get_by_role("option").first).to_contain_text("華源銀行")
    tab.keyboard.press("ArrowDown")
    press(tab, "Enter")
    expect(tab.locator("#staff")).to_contain_text("沈鶴汀")


@needs_chromium
def test_another_name_typed_into_a_query_from_a_form_is_the_only_one(tab, site, linked):
    tab.goto(f"{site}/editor?ready=career&person=云皋")
    text = tab.evaluate(f"{EDITOR}.getValue()")
    assert text.count("沈鶴汀") == 1 and "沈鹤汀" not in text
    expect(run(tab)).to_contain_text(f"{len(linked.query('career', person='云皋'))} entries")
    answer = run(tab, text.replace("沈鶴汀", "祝頌堯"))
    expect(answer).to_contain_text("祝頌堯")
    expect(answer).not_to_contain_text("沈鶴汀")


@needs_chromium
def test_no_query_is_lost_by_a_reload_a_second_window_or_share(tab, site):
    one, other, third = (f'ASK {{ ?s ?p "{word} & 王 + #" }}' for word in ("one", "other", "third"))
    tab.goto(f"{site}/editor?ready=sources")
    tab.goto(f"{site}/editor?ready=sources")
    write(tab, one)
    tab.reload()
    assert queries(tab) == [one]
    second = tab.context.new_page()
    second.goto(f"{site}/editor")
    write(second, other)
    tab.wait_for_function("() => localStorage.length === 2")
    tab.get_by_label("Add a new tab").click()
    write(tab, third)
    second.reload()
    assert sorted(queries(second)) == [one, other, third]
    tab.locator(f"{ACTIVE} .yasqe_share").click()
    link = tab.locator(".yasqe_sharePopup input").input_value()
    second.locator(".tab.active .closeTab").click()
    second.reload()
    assert len(queries(second)) == 2
    with tab.context.browser.new_context() as elsewhere:
        (colleague := elsewhere.new_page()).goto(link)
        colleague.reload()
        assert queries(colleague) == [third]


@needs_chromium
def test_a_broken_query_is_explained_and_a_sound_one_is_not_marked(tab, site):
    tab.goto(f"{site}/editor")
    for query, said in {
        "SELECT * WHERE {\n  ?s ?p ?o\n  ?a ?b ?c }": "Line 3, column 3: a full stop",
        "SELECT * WHERE { ?s foo:x ?o }": "Line 1, column 21: the prefix foo: is not known",
        "SELECT * WHERE { ?s ?p ?o": "a closing } is missing",
        "SELEC * WHERE { ?s ?p ?o }": "Line 1, column 1: “SELEC” cannot stand here",
        "SELECT * WHERE { ?s ?p “王” }": "column 24: “ is not a straight quotation mark",
        'SELECT * WHERE { ?s ?p "王 }': "column 24: this quotation mark is never closed",
        "SELECT * WHERE { ?s ?p 王正廷 }": "“王正廷” cannot stand here",
        "SELECT ?s, ?p WHERE { ?s ?p ?o }": "column 10: no comma",
        "SELECT ?s (COUNT(?o) AS ?n) WHERE { ?s ?p ?o }": "GROUP BY",
    }.items():
        expect(run(tab, query).get_by_role("alert")).to_contain_text(said)
    expect(run(tab, "SELECT ?name WHERE { ?s a kg:Person ; rdfs:label ?name }")).to_contain_text("沈鶴汀")
    expect(tab.locator(".parseErrorIcon, .cm-error, .sp-error")).to_have_count(0)


@needs_chromium
def test_a_download_is_safe_and_an_iri_leads_to_its_page(tab, site, linked):
    tab.goto(f"{site}/editor")
    expect(run(tab, 'SELECT * WHERE { VALUES ?cell { "=1+1" "王" } }')).to_contain_text("=1+1")
    write(tab, "edited since")
    with tab.expect_download() as saved:
        tab.locator(".yasr_downloadIcon").click()
    assert Path(saved.value.path()).read_bytes() == "cell\r\n'=1+1\r\n王\r\n".encode("utf-8-sig")
    [ids] = rows(linked, "SELECT subject_id, claim_id, document_id FROM claims ORDER BY claim_id LIMIT 1")
    answer = run(tab, f"SELECT * WHERE {{ VALUES ?iri {{ id:{' id:'.join(ids)} kg:Tenure }} }}")
    expect(answer.locator("a.iri")).to_have_count(4)
    links = [one.get_attribute("href") for one in answer.locator("a.iri").all()]
    for link, shown in zip(
        links, [".kicker:text('person')", "main:has(#passage)", "#text", ".CodeMirror:has-text('#Tenure')"], strict=True
    ):
        tab.goto(site + link)
        expect(tab.locator(shown).last).to_be_visible()
