"""The fields of a form: what each was taken to mean, what is wrong with it, and the names that complete it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from starlette.responses import JSONResponse, Response

from kg.names.folding import fold
from kg.problems import KgError
from kg.questions import lookup
from kg.questions.lookup import GraphDirectory, Name
from kg.sparql.library import Parameter
from kg.web.site import Page

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MOST_CHOICES, _MOST_COMPLETIONS = 30, 8
_TITLES = "SELECT label FROM roles WHERE contains(name_key, $1) ORDER BY name_key <> $1, length(label), 1 LIMIT $2"
_SHARED_LABELS = """
SELECT label FROM entities WHERE label IN (SELECT unnest($1::TEXT[])) GROUP BY 1 HAVING count(*) > 1
UNION SELECT name FROM (SELECT entity_id, name FROM records UNION ALL SELECT entity_id, name FROM names)
WHERE name IN (SELECT unnest($1::TEXT[])) GROUP BY 1 HAVING count(DISTINCT entity_id) > 1
"""


class Choice(NamedTuple):
    value: str  # a name, or an id where that is shared
    label: str
    details: str = ""


def details(connection: DuckDBPyConnection, ids: Sequence[str], in_full: bool = False) -> dict[str, str]:
    """What tells each of these entities from its namesakes, in a line."""
    found: dict[str, dict[str, list[str]]] = {id_: defaultdict(list) for id_ in ids}
    names = [Name(id_, "", "", "", "id", id_) for id_ in ids]
    for id_, heading, value in sorted(set(GraphDirectory(connection).details(names))) if ids else ():
        if heading != "named in" or not (in_full or "biography" in found[id_]):
            found[id_][heading].append(value)
    most = 6 if in_full else 2
    return {
        id_: " · ".join(
            f"{heading} {', '.join(values[:most])}{'…' * (len(values) > most)}" for heading, values in said.items()
        )
        for id_, said in found.items()
    }


class FormField(NamedTuple):
    parameter: Parameter
    kinds: Sequence[str]
    text: str = ""
    fault: str = ""
    note: str = ""
    found: Sequence[Name] = ()
    choices: Sequence[Choice] = ()

    def filled(self, connection: DuckDBPyConnection, text: str, but: str | None = None) -> FormField:
        """`but` is an entity that is not meant, if another has the name."""
        field = self._replace(text=text)
        try:
            if not text:
                raise KgError("Fill this in.")
            if not self.kinds:
                self.parameter.terms(text)
                return field
            found = lookup.candidates(GraphDirectory(connection), text, tuple(self.kinds))
        except lookup.UnknownName as error:
            return field._replace(fault=error.fault, choices=[Choice(one, one) for one in error.near])
        except KgError as error:
            return field._replace(fault=str(error))
        found = [one for one in found if one.id != but] or found
        if len(found) == 1 or self.parameter.type == "namesakes":
            return field._replace(found=found)
        about = details(connection, [one.id for one in found[:_MOST_CHOICES]])
        choices = [Choice(one.id, one.label, about[one.id]) for one in found[:_MOST_CHOICES]]
        with suppress(KgError):
            if not but:
                taken = lookup.identify(GraphDirectory(connection), text, self.kinds, lambda _: None)
                others = [one for one in choices if one.value != taken.id]
                return field._replace(found=[taken], note="who has a biography. Others of that name:", choices=others)
        more = f" of the first {_MOST_CHOICES}" * (len(found) > _MOST_CHOICES)
        return field._replace(fault=f"“{text}” names {len(found):,} entities. Choose one{more}:", choices=choices)


def completions(page: Page) -> Response:
    text, kinds = page.asked.get("q", "").strip(), page.asked.get("kinds", "").split()
    if not text:
        return JSONResponse([])
    if kinds == ["title"]:
        titles = page.connection.execute(_TITLES, [fold(text), _MOST_COMPLETIONS]).fetchall()
        return JSONResponse([Choice(title, title)._asdict() for (title,) in titles])
    search, values = page.opened.search.statement(text, None, None, None, None)
    found = page.connection.execute(
        f"SELECT entity_id, label FROM ({search}) WHERE list_contains($kinds::TEXT[], kind) LIMIT {_MOST_COMPLETIONS}",
        values | {"kinds": kinds},
    ).fetchall()
    shared = page.connection.execute(_SHARED_LABELS, [[label for _, label in found]]).fetchall()
    about = details(page.connection, [id_ for id_, _ in found])
    return JSONResponse(
        [Choice(id_ if (label,) in shared else label, label, about[id_])._asdict() for id_, label in found]
    )
