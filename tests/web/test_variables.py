from tests.making import column
from tests.questions.test_counts import POSTS
from tests.web.serving import send, serving
from tests.web.test_pages import table


def test_variables_are_shown_searched_and_drawn(folder, built):
    (folder / "posts.csv").write_text(POSTS.replace(",F,", ",<i>$F,"), encoding="utf-8")
    graph = built()
    [ann] = column(graph, "SELECT entity_id FROM entities WHERE label = 'Ann Ash'")
    with serving(graph) as endpoint:
        site = endpoint.removesuffix("/sparql")
        shown = {(row["variable"], row["value"], row["about"]) for row in table(f"{site}/entity/{ann}", "variables")}
        assert {("Sex", "<i>$F", ""), ("Honorary", "yes", "Bx Club · Member")} <= shown
        assert [row["name"] for row in table(f"{site}/search", "found", where="sex=<i>$F")] == ["Ann Ash"]
        ties = table(f"{site}/network", "ties", kind="colleagues", where="sector!=business; Size=small")
        assert [{row["source_label"], row["target_label"]} for row in ties] == [{"Ann Ash", "Cy Cole"}]
        page = send(f"{site}/network", kind="colleagues", color="Sex")[1]
        assert "<bdi>&lt;i&gt;$F</bdi>" in page and "<i>" not in page
        assert "There is no field" in send(f"{site}/search", where="Sx=M")[1]
