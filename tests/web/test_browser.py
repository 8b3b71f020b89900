"""The pages in headless Chromium."""

import csv
import re
import shutil
from urllib.parse import quote

import networkx
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect, sync_playwright

from tests.making import column
from tests.web.conftest import EVIL
from tests.web.serving import send

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """Fails its test on a console error, a dialog, or a request to anywhere else."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(sent.url)
    )
    yield page
    page.close()
    assert faults == []


@pytest.mark.parametrize("name", ["沈鹤汀", "Shen Heting"])
def test_from_a_name_to_a_passage_and_a_query_by_keyboard(page, site, name):
    def go_to(text, key="Tab"):
        for _ in range(80):
            page.keyboard.press(key)
            if text in page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent"):
                with page.expect_navigation():
                    return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {text}")

    page.goto(site)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type(name)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    go_to("沈鶴汀")
    expect(page.locator("#timeline")).to_contain_text("華源銀行漢口分行")
    go_to("Passage for 財政部泉幣司")
    assert "".join(page.locator("mark").all_text_contents()) == "民國二年至四年。任財政部泉幣司僉事。"
    expect(page.locator("#passage")).to_be_in_viewport()
    page.get_by_label("Show the links").check()
    expect(page.locator("#arrows path")).to_have_count(12)
    go_to("Questions", "Shift+Tab")
    go_to("A person's career")
    page.get_by_label("Person").fill("云皋")
    page.keyboard.press("Enter")
    expect(page.locator("#career")).to_contain_text("僉事")
    go_to("Open in the SPARQL editor")
    page.locator(".tabPanel.active .CodeMirror").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".tabPanel.active .yasr_results")).to_contain_text("僉事")
    page.keyboard.press("Escape")
    expect(page.locator(".tabPanel.active .yasqe_queryButton")).to_be_focused()


def test_markup_shows_as_text_on_every_page(page, hostile_site, hostile):
    entities = [f"/entity/{id_}" for id_ in column(hostile, "SELECT entity_id FROM entities")]
    [tie, _] = column(hostile, "SELECT person_id || '+' || organization_id FROM tenures")
    career = f"/queries/career?person={quote(EVIL + '甲')}"
    others = [
        "/",
        "/search?q=script",
        "/documents",
        "/document/d1",
        "/network",
        "/map",
        f"/network?tie={tie}",
        career,
    ]
    for path in [*entities, *others, "/editor"]:
        page.goto(hostile_site + path)
        if path == "/editor":
            page.locator(".yasqe_queryButton").click()
        expect(page.locator(".leaflet-tooltip" if path == "/map" else "main")).to_contain_text("<script>alert(1)")
        assert page.locator("img[src=x], script:not([src])").count() == 0


def test_search_puts_the_biography_first_and_tells_rows_apart(page, mixed_site):
    page.goto(f"{mixed_site}/search?q=顏文清")
    expect(page.locator("#found tbody tr")).to_contain_text([re.compile("駿卿.*同學錄, 1917; 名人錄, 1931"), "申報"])


def test_sources_differ_only_where_they_cannot_both_be_right(page, mixed_site, mixed):
    page.goto(f"{mixed_site}/entity/{mixed.person('駿卿').id}")
    expect(page.locator("h1")).not_to_contain_text("old")
    expect(page.locator("#sources thead th")).to_have_text(["people (table)", "同學錄, 1917", "名人錄, 1931"])
    marked = page.locator("#sources .disputed th").all_inner_texts()
    assert marked == ["age age differs", "明遠大學 · 學士 degree year differs", "華源銀行 · 協理 end differs"]
    expect(page.locator("#sources tr", has_text="birth place")).to_contain_text("江蘇上海")


@pytest.mark.parametrize(
    ("kind", "before", "marked"),
    [("identity conflict", "記。", "同益紗廠"), ("broken row", "1936", ""), ("broken line", "Karl", "")],
)
def test_a_problem_opens_at_its_place(page, mixed_site, kind, before, marked):
    page.goto(mixed_site)
    page.get_by_role("link", name=kind).click()
    page.locator("#problems tbody a").first.click()
    expect(page.locator("#passage")).to_have_text(marked)
    for shown in ("#passage", "#problem"):
        expect(page.locator(shown)).to_be_in_viewport()
    text = page.evaluate("""() => {
        const range = new Range();
        range.setStart(document.getElementById("text"), 0);
        range.setEndBefore(document.getElementById("passage"));
        return range.toString();
    }""")
    assert text.rstrip().endswith(before) and "Shop" not in text


def test_each_count_of_documents_opens_those_documents(page, mixed_site):
    page.goto(mixed_site)
    counts = [row.locator("td").nth(2).inner_text() for row in page.locator("#sources tbody tr").all()]
    assert page.get_by_role("link", name="(not given)").count() > 1
    for number, count in enumerate(counts):
        page.goto(mixed_site)
        page.locator("#sources tbody a").nth(number).click()
        expect(page.locator("#documents .count")).to_have_text(count)


def test_a_machine_draft_is_a_page_for_a_reader(page, mixed_site):
    page.goto(f"{mixed_site}/document/draft")
    expect(page.locator("h1")).to_have_text("陸文淵")
    expect(page.get_by_label("Key")).to_contain_text("tagged by a machine")
    expect(page.locator(".page-number")).to_have_text(["p. 203", "p. 204"])
    expect(page.locator("main")).not_to_contain_text("<p>")
    page.locator("#text").get_by_role("link", name="通成").click()
    expect(page.locator("h1")).to_have_text("通成銀行")
    expect(page.locator("main")).not_to_contain_text("<p>")


def drawn(page, expression):
    return page.evaluate(f"(cy => {expression})(document.getElementById('network')._cyreg.cy)")


def test_each_download_is_the_network_of_its_filters(page, mixed_site):
    page.goto(f"{mixed_site}/network?kind=colleagues&from=1912&until=1927&where=Sex!=")

    def download(name, ending):
        with page.expect_download() as started:
            page.locator("#downloads").get_by_role("link", name=name).click()
        assert started.value.suggested_filename == f"colleagues_1912-1927_Sex!=.{ending}"
        return started.value.path()

    def rows(path):
        return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))

    from_tables = networkx.Graph((row["source"], row["target"]) for row in rows(download("CSV of ties", "csv")))
    from_tables.add_nodes_from((row["id"], row) for row in rows(download("CSV of nodes", "nodes.csv")))
    from_xml = networkx.read_gexf(download("GEXF", "gexf")), networkx.read_graphml(download("GraphML", "graphml"))
    for network in (from_tables, *from_xml):
        ties = sorted((label, network.degree(node)) for node, label in network.nodes(data="label"))
        assert ties == [("Ada Voss", 2), ("Emil Wren", 2), ("Emil Wren", 2), ("Ida Lone", 0)]
    with download("PNG", "png").open("rb") as picture:
        assert imread(picture).std() > 0


def test_a_crowd_has_no_false_isolates_and_its_names_appear_on_zooming(page, mixed_site):
    page.goto(f"{mixed_site}/network?kind=colleagues&from=1935&until=1936&grade=certain")
    expect(page.locator("#excerpt")).to_contain_text(f"2,500 of the {80 * 79 // 2 + 12 * 11 // 2:,} ties")
    assert drawn(page, "[cy.nodes().length, cy.nodes('[[degree = 0]]').length]") == [92, 0]
    named, zoom = drawn(page, "[cy.$('.named').length, cy.zoom()]")
    size = "Math.round(parseFloat(cy.$('.named')[0].renderedStyle('font-size')))"
    assert drawn(page, size) == 13
    page.get_by_label("Zoom in").click(click_count=3)
    assert (
        drawn(page, f"new Promise(done => cy.on('render', () => {size} == 13 && done(cy.zoom())).forceRender())") > zoom
    )
    assert 0 < named < drawn(page, "cy.$('.named').length")


def test_the_ego_is_named_marked_and_kept_apart_from_a_namesake(page, mixed_site, mixed):
    [porter] = column(mixed, "SELECT person_id FROM tenures WHERE title = 'Porter'")
    page.goto(f"{mixed_site}/entity/{porter}")
    page.locator("main").get_by_role("link", name="Network").click()
    expect(page.get_by_label("Around")).to_have_value("Emil Wren")
    page.get_by_label("Colour by").fill("Sex")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Key")).to_contain_text("Sex")
    expect(page.locator("#summary a")).to_have_attribute("href", f"/entity/{porter}")
    assert drawn(page, "cy.$('[?ego].named').map(node => node.id())") == [porter]
    assert drawn(page, "new Set(cy.nodes().map(node => node.data('color'))).size") == 2


def test_the_form_the_picture_and_the_file_always_agree(browser, mixed_site):
    def agree(until, ties):
        expect(page.locator("#summary .count")).to_contain_text(f" {ties} tie")
        expect(page.get_by_label("Until", exact=True)).to_have_value(until)
        expect(page.locator("#slide-until")).to_have_value(until)
        expect(page.get_by_role("link", name="GEXF")).to_have_attribute("href", re.compile(f"until={until}"))
        assert drawn(page, "cy.edges().length") == ties and f"until={until}" in page.url

    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{mixed_site}/network?kind=colleagues&grade=certain&until=1927")
        page.get_by_label("Until", exact=True).fill("1918")
        page.keyboard.press("Enter")
        agree("1918", 1)
        page.go_back()
        agree("1927", 3)
        page.locator("#slide-until").fill("1917")
        agree("1917", 0)
        page.goto(mixed_site)
        page.go_back()
        agree("1917", 0)
        page.get_by_label("Kind").select_option("hierarchy")
        for label in ("Weakest tie", "Largest group", "Units as their parents", "From, as a slider"):
            expect(page.get_by_label(label)).to_be_disabled()
        page.get_by_label("Kind").select_option("colleagues")
        agree("1917", 0)
        context.set_offline(True)
        page.locator("#slide-until").fill("1925")
        expect(page.get_by_role("alert")).to_contain_text("did not answer")
        agree("1917", 0)


def test_each_body_of_a_tie_has_its_own_grade(page, mixed_site):
    page.goto(f"{mixed_site}/network?kind=colleagues&ego=Ada+Voss")
    page.locator("#ties tr", has_text="Acme Bank (certain); Bell Club (possible)").get_by_text("passages").click()
    expect(page.locator("h1")).to_contain_text("Ada Voss")
    expect(page.locator(".evidence h2")).to_have_text(["Acme Bank certain", "Bell Club possible"])
    page.goto(f"{mixed_site}/network?ego=陸文淵")
    page.locator("#ties").get_by_text("passages").click()
    expect(page.locator(".passages li")).to_contain_text(re.compile(r"陸文淵.*machine-made", re.S))


def test_the_map_has_counts_a_key_and_its_form_after_a_mistake(page, mixed_site):
    page.goto(f"{mixed_site}/map?what=birth&by=province")
    expect(page.locator("#places tbody tr")).to_contain_text(["浙江2", "江蘇1"])
    expect(page.locator(".map-key")).to_be_visible()
    status, text, _ = send(f"{mixed_site}/map", period="soon")
    assert status == 400 and 'value="soon"' in text and "is not a period" in text
