"""From what a user types to the entity that is meant. The rule is the same for a graph file and for an endpoint."""

import re
import warnings
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from kg import resources
from kg.annotations.identifiers import WIKIDATA
from kg.names.folding import fold, fold_person
from kg.problems import KgError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

KINDS = ("person", "organization", "place", "event", "work")
EMPLOYERS = ("organization", "work", "event")
_MOST_LISTED = 10


class Name(NamedTuple):
    """One thing that an entity or a title answers to."""

    id: str
    iri: str
    kind: str
    label: str
    form: str  # "id" (a QID too), "name", or "byname" for a courtesy name or an art name
    text: str


class UnknownName(KgError):
    def __init__(self, fault: str, near: Sequence[str]) -> None:
        self.fault, self.near = f"{fault} {'The nearest names are:' if near else 'No name is near it.'}", near
        super().__init__(self.fault + f" {', '.join(near)}." * bool(near))


class Directory(Protocol):
    def names(self, kinds: Sequence[str], texts: Sequence[str] | None) -> list[Name]:
        """At least the names and ids that are among `texts`, as written or folded. With None, all the names."""

    def details(self, found: Sequence[Name]) -> list[tuple[str, str, str]]:
        """What tells namesakes apart, as rows of an id, a heading and a value."""


class GraphDirectory(NamedTuple):
    connection: DuckDBPyConnection

    def names(self, kinds: Sequence[str], texts: Sequence[str] | None) -> list[Name]:
        return [Name(*row) for row in self._rows("names", kinds=kinds, texts=texts)]

    def details(self, found: Sequence[Name]) -> list[tuple[str, str, str]]:
        return self._rows("details", ids=[one.id for one in found])

    def _rows(self, script: str, **lists: Sequence[str] | None) -> list[Any]:
        """The values are spelled out, since to bind one DuckDB imports pandas, which takes longer than the look-up."""
        sql = re.sub(r"\$(\w+)", lambda name: _spelled(lists[name[1]]), resources.text(f"questions/{script}.sql"))
        return self.connection.execute(sql).fetchall()


def _spelled(texts: Sequence[str] | None) -> str:
    """A list in SQL. Each text is in hexadecimal, so no character of it can be syntax."""
    items = (f"decode(unhex('{text.encode(errors='replace').hex()}'))" for text in dict.fromkeys(texts or ()))
    return f"[{', '.join(items)}]"


def item_of(text: str) -> str | None:
    """
    >>> item_of("q8686 "), item_of("https://www.wikidata.org/wiki/Q8686"), item_of("8686")
    ('Q8686', 'Q8686', None)
    """
    found = WIKIDATA.fullmatch(text.strip())
    return found[1].upper() if found else None


def _key(kind: str, text: str) -> str:
    return fold_person(text) if kind == "person" else fold(text)


def as_written(directory: Directory, text: str, kinds: Sequence[str]) -> list[Name]:
    """By an id; or else by a name; or else by a surname, of one character or two, with a byname."""
    id_ = item_of(text) or text
    splits = [(text[:length], text[length:].strip()) for length in (1, 2) if text[length:].strip()]
    wordings = [text, *(byname for _, byname in splits)]
    known = directory.names(kinds, [id_, *wordings, *map(fold, wordings), *map(fold_person, wordings)])
    return (
        [one for one in known if one.form == "id" and one.text == id_]
        or [one for one in known if one.form != "id" and _key(one.kind, one.text) == _key(one.kind, text)]
        or [
            one
            for surname, byname in splits
            for one in known
            if one.form == "byname"
            and fold(one.text) == fold(byname)
            and fold_person(one.label).startswith(fold_person(surname))
        ]
    )


def _as_romanised(text: str, known: Sequence[Name]) -> list[Name]:
    """By a source's fuller Western name; or else by the usual Mandarin readings of the characters, or by any."""
    from kg.names.syllables import Syllabary
    from kg.questions.western_names import WesternName

    typed = WesternName.of(text)
    if found := [one for one in known if one.kind == "person" and typed.is_short_for(WesternName.of(one.text))]:
        return found
    syllabary = Syllabary({character for one in known for character in fold(one.text)})
    for pattern in filter(None, (syllabary.pattern(text, usual=usual) for usual in (True, False))):
        if found := [one for one in known if re.fullmatch(pattern, fold(one.text))]:
            return found
    return []


def _as_place(directory: Directory, text: str) -> list[Name]:
    """By whatever else the gazetteer calls it: 直隸省 finds 河北."""
    from kg.gazetteer import Context, Gazetteer

    reading = Gazetteer().read(text, Context(language="zh"))
    return as_written(directory, reading.place.label, ["place"]) if reading.place else []


def candidates(directory: Directory, text: str, kinds: Sequence[str] = KINDS) -> list[Name]:
    """Everything that the text may mean, once each.

    Raises:
        KgError: nothing answers to it. The message has the nearest names.
    """
    found = as_written(directory, text := text.strip(), kinds)
    if not (found := found or (_as_place(directory, text) if [*kinds] == ["place"] else [])):
        known = directory.names(kinds, None)
        if not (found := _as_romanised(text, known) if re.search("[A-Za-z]", text) else []):
            labels = {fold(one.text): one.label for one in known}
            near = dict.fromkeys(labels[key] for key in get_close_matches(fold(text), labels, 5, 0.5))
            raise UnknownName(f"No {'entity' if kinds == KINDS else kinds[0]} is called “{text}”.", list(near))
    return sorted({one.iri: one for one in found}.values(), key=lambda one: (one.label, one.id))


def _described(one: Name, details: dict[str, list[str]]) -> str:
    said = [f"{heading} {', '.join(values[:3])}" for heading, values in sorted(details.items())]
    return f"\n  {one.id}  {one.label} ({'; '.join([one.kind, *said])})"


def identify(
    directory: Directory, text: str, kinds: Sequence[str] = KINDS, warn: Callable[[str], None] = warnings.warn
) -> Name:
    """The one entity that is meant. Of several, the only one with a biography is taken, with a warning.

    Raises:
        KgError: there is none, or there are several. The message says what tells them apart.
    """
    if len(found := candidates(directory, text, kinds)) == 1:
        return found[0]
    details: dict[str, dict[str, list[str]]] = {one.id: {} for one in found}
    for id_, heading, value in sorted(set(directory.details(found))):
        details[id_].setdefault(heading, []).append(value)
    choices = "".join(_described(one, details[one.id]) for one in found[:_MOST_LISTED])
    choices += f"\n  and {len(found) - _MOST_LISTED:,} more" if found[_MOST_LISTED:] else ""
    if len(subjects := [one for one in found if "biography" in details[one.id]]) == 1:
        warn(f"“{text}” is taken as {subjects[0].id}, who has a biography. To choose, give an id:{choices}")
        return subjects[0]
    raise KgError(f"“{text}” names {len(found):,} entities. Give the id of one:{choices}")
