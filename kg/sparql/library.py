"""Queries with parameters: the ready-made ones in `queries/`, and the user's own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from pyoxigraph import Literal, NamedNode

from kg import resources
from kg.names.folding import fold, fold_person
from kg.problems import KgError

_FIELD = re.compile(r"^# *(title|question): *(.*)", re.M)
_PARAMETER = re.compile(r"^# *parameter: *(\w+) +\((name|text|integer|iri)\) *(.*)", re.M)
# Comments, IRIs and strings, which may hold anything that looks like syntax.
_OPAQUE = re.compile(
    r"""\#[^\n\r]*|<[^<>"{}|^`\\\x00-\x20]*>|'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|\\.""",
    re.S,
)


def syntax_of(text: str) -> str:
    """The query with its comments, IRIs and strings blanked, and everything else in place."""
    return _OPAQUE.sub(lambda found: " " * len(found[0]), text)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    description: str = ""

    def terms(self, value: object) -> str:
        """The value as RDF terms. A name also stands for its folded forms, so that any spelling finds it."""
        text = str(value)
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

    def bound(self, values: Mapping[str, object]) -> str:
        """The query with each value in a VALUES block, as a term: nothing in a value can become syntax."""
        declared, text = self.parameters, self.text
        usage = " ".join(f"-p {name}=…" for name in declared)
        for name in values:
            if name not in declared and (declared or not re.search(rf"[?$]{re.escape(name)}\b", syntax_of(text))):
                raise KgError(
                    f"{self.name} has no parameter “{name}”. " + (f"Give {usage}" if usage else f"Use ?{name} in it.")
                )
        if missing := [name for name in declared if name not in values]:
            raise KgError(f"{self.name} needs {' and '.join(missing)}. Give {usage}")
        for name, value in values.items():
            parameter = declared.get(name) or Parameter(
                name, "integer" if re.fullmatch(r"-?\d+", str(value)) else "text"
            )
            text = _with_values(text, name, f"VALUES ?{name} {{ {parameter.terms(value)} }}")
        return text


def _with_values(text: str, name: str, block: str) -> str:
    syntax = syntax_of(text)
    places = [found.span() for found in re.finditer(rf"(?i:VALUES)\s*[?$]{name}\s*\{{[^}}]*\}}", syntax)]
    if not places:
        opening = re.search(r"(?i)\bWHERE\s*\{", syntax) or re.search(r"\{", syntax)
        places = [(opening.end(), opening.end())] if opening else []
    for start, end in reversed(places):
        text = f"{text[:start]} {block} {text[end:]}"
    return text


def ready_made() -> dict[str, Query]:
    paths = sorted(resources.shipped("queries").glob("*.rq"))
    return {path.stem: Query(path.stem, path.read_text(encoding="utf-8")) for path in paths}


def find(query: str | Path) -> Query:
    """A ready-made query by its name, a file, or SPARQL as it stands."""
    library, text = ready_made(), str(query)
    if isinstance(query, str) and (name := text.replace("_", "-")) in library:
        return library[name]
    if (isinstance(query, str) and "{" in text) or re.match(r"(?i)\s*(?:PREFIX|DESCRIBE|SELECT)\s", text):
        return Query("The query", text)
    try:
        return Query(text, Path(text).read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise KgError(f"{text} is not UTF-8, which SPARQL requires. Save it as UTF-8.") from None
    except OSError:
        close = get_close_matches(Path(text).stem, library, 3) or library
        raise KgError(f"“{text}” is neither a ready-made query nor a readable file. Try {', '.join(close)}.") from None
