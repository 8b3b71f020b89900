"""The front page, search, and the lists that they lead to."""

from starlette.responses import Response

from kg.problems import KgError
from kg.questions.lookup import KINDS
from kg.web.charts import bars
from kg.web.site import Page

_FOUND = """
SELECT label AS name, entity(entity_id) AS "name>", bynames AS "字 or 號",
       if(contains(bynames, matched), NULL, matched) AS "found as",
       spelt(kind) AS kind, if(kind = 'person', NULL, concept) AS type, birth_year AS born, death_year AS died,
       if(last_year NOTNULL, years(first_year, last_year), NULL) AS attested, main_documents AS cited, documents
FROM ({})
"""


def front(page: Page) -> Response:
    return page.render(
        "front",
        sources=page.table("sources"),
        problems=page.table("problem_kinds"),
        counts=page.rows("counts")[0],
        caveat=page.opened.caveat_on_posts,
        posts=bars(page, "coverage"),
        documents=bars(page, "dated_documents"),
    )


def search(page: Page) -> Response:
    asked = page.asked.get
    form = {"kinds": KINDS, "types": [row["concept"] for row in page.rows("types")], "fields": page.opened.field_names}
    try:
        sql, page.values = page.opened.search.statement(
            asked("q", ""), asked("kind"), page.period(), asked("place"), asked("type"), page.conditions()
        )
    except KgError as error:
        return page.render("search", 400, **form, found=None, error=str(error))
    return page.render("search", **form, found=page.table("found", _FOUND.format(sql)))


def documents(page: Page) -> Response:
    page.values |= {name: page.asked.get(name) for name in ("source", "genre")}
    page.values |= {name: name in page.asked for name in ("no_source", "no_genre")}
    title = "Documents with no source given" if "no_source" in page.asked else page.asked.get("source", "Documents")
    return page.render("listing", title=title, heading="Documents", rows=page.table("documents"))


def problems(page: Page) -> Response:
    page.values |= {"kind": page.asked.get("kind"), "document": None}
    return page.render("listing", title="Problems", heading=page.asked.get("kind", "All"), rows=page.table("problems"))
