"""Queries with parameters: the ready-made ones in `queries/`, and the user's own."""

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from kg import resources
from kg.names.folding import fold, fold_person
from kg.problems import KgError
from kg.questions import lookup
from kg.saving import as_path
from kg.sparql.tokens import COMMENT, IRI, STRING

_FIELD = re.compile(r"^# *(title|question): *(.*)", re.M)
# The types of parameter that are looked up in the graph, and the kinds of thing that each may be.
_LOOKED_UP = {
    "person": ("person",),
    "organization": lookup.EMPLOYERS,
    "place": ("place",),
    "entity": lookup.KINDS,
    "namesakes": lookup.KINDS,
    "title": ("title",),
}
_TYPES = "|".join([*_LOOKED_UP, "year", "item", "name", "text", "integer", "iri"])
_PARAMETER = re.compile(rf"^# *parameter: *(\w+) +\(({_TYPES})\) *(.*)", re.M)
_OPAQUE = re.compile(rf"{COMMENT}|{IRI}|{STRING}|\\.", re.S)  # the last is an escaped character in a name
# A row of a VALUES block as `_entity_block` writes it: a label and an IRI.
_ENTITY_ROW = re.compile(r"""\(("(?:\\.|[^\\"])*") (<[^<>\\\s]*>)\)""")
ENTITY_OF = "_entity_iri"  # ends the name of a column that says whose names another column holds


def syntax_of(text: str) -> str:
    """The query with its comments, IRIs and strings blanked, and everything else in place."""
    return _OPAQUE.sub(lambda found: " " * len(found[0]), text)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    description: str = ""

    @property
    def kinds(self) -> tuple[str, ...]:
        """What it may name, if it is looked up in the graph."""
        return _LOOKED_UP.get(self.type, ())

    def terms(self, value: object) -> str:
        """The value as RDF terms. A name also stands for its folded forms, so that any spelling finds it."""
        text = str(value)
        if self.type == "year":
            from kg.dates.years import year_of  # here, since most queries have no year, and the import takes time

            return str(year_of(text))
        if self.type == "item":
            if not (item := lookup.item_of(text)):
                raise KgError(f"{self.name} must be a Wikidata id, such as Q8686, and {text!r} is not.")
            return str(Literal(item))
        try:
            if self.type == "integer":
                return str(int(text))
            if self.type == "iri":
                return str(NamedNode(text.strip("<>")))
            forms = [text.strip(), fold(text.strip()), fold_person(text.strip())] if self.type == "name" else [text]
            return " ".join(str(Literal(form)) for form in dict.fromkeys(forms))
        except ValueError:
            kind = {"integer": "a whole number", "iri": "an IRI"}.get(self.type, "valid text")
            raise KgError(f"{self.name} must be {kind}, and {text!r} is not.") from None


@dataclass(frozen=True)
class Query:
    name: str
    text: str

    @property
    def title(self) -> str:
        return str(dict(_FIELD.findall(self.text)).get("title", self.name)).strip()

    @property
    def question(self) -> str:
        return str(dict(_FIELD.findall(self.text)).get("question", "")).strip()

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {name: Parameter(name, type, about.strip()) for name, type, about in _PARAMETER.findall(self.text)}

    def with_entities(self) -> Query:
        """With a further column for each column of names, which holds the IRIs of what is named."""
        syntax = syntax_of(self.text)
        if not (head := re.search(r"SELECT(.*?)\s*WHERE", syntax, re.S)):
            return self
        named = {label: thing for thing, label in re.findall(r"(\?\w+) rdfs:label (\?\w+)", syntax)}
        for test, one, other, label in re.findall(r"BIND \(IF\((\?\w+), (\?\w+), (\?\w+)\) AS (\?\w+)", syntax):
            if one in named and other in named:
                named[label] = f"IF({test}, {named[one]}, {named[other]})"
        value = "GROUP_CONCAT(DISTINCT STR({}))" if "GROUP BY" in syntax.rpartition("}")[2] else "STR({})"
        shown = re.findall(r"\?\w+", re.sub(r"\(.*\)", "", head[1]))
        further = "".join(f" ({value.format(named[one])} AS {one}{ENTITY_OF})" for one in shown if one in named)
        return Query(self.name, self.text[: head.end(1)] + further + self.text[head.end(1) :])

    def bound(
        self, values: Mapping[str, object], directory: lookup.Directory, warn: Callable[[str], None] = warnings.warn
    ) -> str:
        """The query with each value checked and put in a VALUES block, as a term: no value can become syntax."""
        declared, text = self.parameters, self.text
        usage = " ".join(f"-p {name}=…" for name in declared)
        for name in values:
            if name not in declared and (declared or not re.search(rf"[?$]{re.escape(name)}\b", syntax_of(text))):
                raise KgError(
                    f"{self.name} has no parameter “{name}”. " + (f"Give {usage}" if usage else f"Use ?{name} in it.")
                )
        if missing := [name for name in declared if name not in values]:
            raise KgError(f"{self.name} needs {' and '.join(missing)}. Give {usage}")
        if all(name in declared and declared[name].type == "year" for name in ("from", "until")):
            from kg.dates.years import period_of, year_of

            period_of((year_of(values["from"]), year_of(values["until"])))
        blocks = {}
        # Years and the like are checked first, since that needs no look-up.
        for name, value in values.items():
            guessed = Parameter(name, "integer" if re.fullmatch(r"-?\d+", str(value)) else "text")
            if (parameter := declared.get(name, guessed)).type not in _LOOKED_UP:
                blocks[name] = f"VALUES ?{name} {{ {parameter.terms(value)} }}"
        for name, parameter in declared.items():
            if kinds := parameter.kinds:
                if parameter.type == "namesakes":
                    found = lookup.candidates(directory, str(values[name]), kinds)
                else:
                    found = [lookup.identify(directory, str(values[name]), kinds, warn)]
                rows = [(str(Literal(one.label)), str(NamedNode(one.iri))) for one in found]
                blocks[name] = _entity_block(text, name, rows)
        for name, block in blocks.items():
            text = _with_values(text, name, block)
        return text


def _entity_block(text: str, name: str, found: list[tuple[str, str]]) -> str:
    """Where the query says `?holder rdfs:label ?person`, both are bound. Elsewhere `?person` is the entity itself."""
    if labelled := re.search(rf"([?$]\w+)\s+rdfs:label[\w:|]*\s+[?$]{name}\b", syntax_of(text)):
        rows = " ".join(f"({label} {iri})" for label, iri in found)
        return f"VALUES (?{name} {labelled[1]}) {{ {rows} }}"
    return f"VALUES ?{name} {{ {' '.join(iri for _, iri in found)} }}"


def _with_values(text: str, name: str, block: str) -> str:
    syntax = syntax_of(text)
    places = [found.span() for found in re.finditer(rf"(?i:VALUES)\s*[?$]{name}\s*\{{[^}}]*\}}", syntax)]
    if not places:
        opening = re.search(r"(?i)\bWHERE\s*\{", syntax) or re.search(r"\{", syntax)
        places = [(opening.end(), opening.end())] if opening else []
    for start, end in reversed(places):
        text = f"{text[:start]} {block} {text[end:]}"
    return text


@cache
def ready_made() -> dict[str, Query]:
    paths = sorted(resources.shipped("queries").glob("*.rq"))
    return {path.stem: Query(path.stem, path.read_text(encoding="utf-8")) for path in paths}


def recognised(text: str) -> tuple[str, dict[str, list[str]]] | None:
    """If binding a ready-made query gives exactly this text: its name, and the IRIs that each parameter names."""
    title = text.partition("\n")[0] + "\n"
    if not (query := next((one for one in ready_made().values() if one.text.startswith(title)), None)):
        return None
    query = query.with_entities() if ENTITY_OF in text else query
    again, iris = query.text, {}
    for name, parameter in query.parameters.items():
        shape = rf"VALUES \(\?{name} .*" if parameter.type in _LOOKED_UP else rf"VALUES \?{name} \{{ \d+ \}}"
        if not (block := re.search(shape, text)):
            return None
        if parameter.type not in _LOOKED_UP:
            again = _with_values(again, name, block[0])
        elif rows := _ENTITY_ROW.findall(block[0]):
            iris[name] = [iri[1:-1] for _, iri in rows]
            again = _with_values(again, name, _entity_block(query.text, name, rows))
        else:
            return None
    return (query.name, iris) if again == text else None


def find(query: str | Path) -> Query:
    """A ready-made query by its name, a file, or SPARQL as it stands."""
    library, text = ready_made(), str(query)
    if isinstance(query, str) and (name := text.replace("_", "-")) in library:
        return library[name]
    if (isinstance(query, str) and "{" in text) or re.match(r"(?i)\s*(?:PREFIX|DESCRIBE|SELECT)\s", text):
        return Query("The query", text)
    try:
        return Query(text, as_path(text).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise KgError(f"{text} is not UTF-8, which SPARQL requires. Save it as UTF-8.") from None
    except OSError:
        close = get_close_matches(Path(text).stem, library, 3) or library
        raise KgError(f"“{text}” is neither a ready-made query nor a readable file. Try {', '.join(close)}.") from None
