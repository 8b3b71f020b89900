"""The front page, search, and the lists that they lead to."""

from starlette.responses import Response

from kg.web.charts import bars
from kg.web.site import Page

_FOUND = """
SELECT label AS name, entity(entity_id) AS "name>", matched AS "found as", spelt(kind) AS kind, concept AS type,
       birth_year AS born, if(last_year NOTNULL, years(first_year, last_year), NULL) AS attested, documents FROM ({})
"""


def front(page: Page) -> Response:
    return page.render(
        "front",
        sources=page.table("sources"),
        problems=page.table("problem_kinds"),
        counts=page.rows("counts")[0],
        posts=bars(page, "coverage"),
        documents=bars(page, "dated_documents"),
    )


def search(page: Page) -> Response:
    asked, years = page.asked.get, (page.number("from"), page.number("until"))
    sql, page.values = page.opened.search.statement(
        asked("q", ""), asked("kind"), years if any(years) else None, asked("place"), asked("type"), page.conditions()
    )
    found = page.table("found", _FOUND.format(sql))
    return page.render("search", found=found, types=[row["concept"] for row in page.rows("types")])


def documents(page: Page) -> Response:
    page.values["source"] = source = page.asked.get("source")
    return page.render("listing", title=source or "Documents", rows=page.table("documents"))


def problems(page: Page) -> Response:
    page.values |= {"kind": page.asked.get("kind"), "document": None}
    return page.render("listing", title="Problems", rows=page.table("problems"))


def evidence(page: Page) -> Response:
    page.values["ids"] = page.asked.get("ids", "none").split()
    return page.render("listing", title="The passages behind a tie", rows=page.table("evidence"))
