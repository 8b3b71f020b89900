"""HistText's tables: documents with their dates and texts, and the entities that its models found in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from kg.annotations.document import Document, Metadata, Span
from kg.annotations.tags import Tags
from kg.dates.document_ids import day_in_id
from kg.formats import enamex, files
from kg.formats.files import File
from kg.formats.sources import Copy, stem
from kg.formats.tabular import excel_ids, tables
from kg.formats.tabular.edges import is_body
from kg.formats.tabular.headers import Layout
from kg.formats.tabular.tables import Table
from kg.names.folding import HAN
from kg.problems import Problem, counted
from kg.settings import Settings
from kg.wording import Lexicon

_CONTEXT = 10  # characters on either side, by which a match is found in its text


class Entity(NamedTuple):
    file: str
    row: int
    tag: str
    text: str
    start: str
    end: str
    others: tuple[tuple[str, str], ...]
    context: tuple[str, str] | None = None  # in a concordance, what stands before and after it


class Text(NamedTuple):
    """A document's text: a row of a table, or a file of its own."""

    name: str
    file: File
    text: str | None
    metadata: Metadata


def _key(name: str) -> str:
    return tables.whole(stem(name)).casefold()


def _as_article(name: str, entry: Metadata) -> None:
    """A document whose id holds the day that it is dated to is from a newspaper."""
    day = day_in_id(name)
    if day and entry.date and entry.date.startswith(str(day.year)) and not entry.genre:
        entry.genre = "newspaper"


@dataclass
class Catalogue:
    """What the tables among the inputs say of each document."""

    metadata: dict[str, Metadata] = field(default_factory=dict)
    listed_in: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    texts: dict[str, list[Text]] = field(default_factory=lambda: defaultdict(list))
    # By document and by table.
    entities: dict[str, dict[str, list[Entity]]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(list)))
    names: dict[str, str] = field(default_factory=dict)
    files: dict[str, File] = field(default_factory=dict)
    # For the report: each table that is no document itself, what it was taken for, and how many rows it has.
    fates: Counter[tuple[str, str]] = field(default_factory=Counter)
    aims: set[str] = field(default_factory=set)  # the tables that `--column` was aimed at, and that were found

    def note_fate(self, file: File, table: Table, layout: Layout, rows: int) -> None:
        further = ", ".join(filter(None, (table.headers[n] for n in layout.further(table.headers))))
        kept = "kept with the mentions" if layout.sort in ("entities", "concordance") else "not used"
        fate = layout.described(table.headers) + f"\n{kept}: {further}" * bool(further)
        self.fates[tables.shown_name(file, table.sheet), fate] += rows

    def add(self, file: File, table: Table, layout: Layout, problems: list[Problem], words: Lexicon) -> None:
        columns = {name: n for name, (n, *_) in layout.columns.items()}
        others = [(n, header) for n, header in enumerate(table.headers) if n not in columns.values() and header]
        others += [(columns["confidence"], "confidence")] if "confidence" in columns else []
        described = [(name, columns[name]) for name in Metadata.__slots__ if name in columns]
        described += [("date", columns["year"])] if "year" in columns and "date" not in columns else []
        label, width = str(file), len(table.headers)
        self.files[label] = file
        rows = list(table.rows)
        self.note_fate(file, table, layout, len(rows))
        for number, cells in rows:
            name = tables.whole(tables.value(cells[columns["document"]]))
            if not name or (len(cells) > width and any(cells[width:])):
                fault = "it has more cells than the header" if name else "it has no DocId"
                problems.append(Problem("error", "broken row", f"{fault}, so it is left out.", f"row {number}", label))
                continue
            key, entry = _key(name), Metadata(**{what: tables.value(cells[n]) or None for what, n in described})
            self.names.setdefault(key, name)
            _as_article(name, entry)
            text = cells[columns["text"]] if "text" in columns else ""
            if layout.sort != "documents":
                tag, start, end = (
                    tables.value(cells[columns[one]]) if one in columns else "" for one in ("type", "start", "end")
                )
                rest = tuple(
                    (header, found) for n, header in others if (found := tables.value(cells[n])) not in ("", "-1")
                )
                context = None
                if layout.sort == "concordance":
                    context = tables.value(cells[columns["before"]]), tables.value(cells[columns["after"]])
                    tag = tag or ("ORG" if is_body(text, words) else "MISC")
                self.entities[key][label].append(
                    Entity(label, number, tag, text, tables.whole(start), tables.whole(end), rest, context)
                )
            elif tables.value(text):
                self.texts[key].append(Text(name, file, text, entry))
            known = self.metadata.setdefault(key, entry)
            if known != entry:
                self.metadata[key] = known.over(entry)
                if entry.date and known.date and entry.date[:4] != known.date[:4] and not text:
                    message = f"{name} is dated {entry.date} here but {known.date} before, which counts. Keep one."
                    problems.append(Problem("warning", "document table", message, f"row {number}", label, name))
            self.listed_in.setdefault(key, label)

    def add_text(self, name: str, file: File) -> None:
        self.texts[_key(name)].append(Text(name, file, None, Metadata()))

    def copies(self) -> Iterator[Copy]:
        """Each text with the entities that fit it, and one more document for those that fit none."""
        for key in self.texts.keys() | self.entities.keys():
            texts, by_table = self.texts.get(key, []), list(self.entities.get(key, {}).values())
            if not texts and (lines := [_line(one) for some in by_table for one in some if one.context]):
                file = self.files[by_table[0][0].file]
                texts = [Text(self.names[key], file, "\n\n".join(dict.fromkeys(lines)), Metadata())]
            name, size = texts[0].name if texts else self.names[key], 40 * sum(map(len, by_table))
            for number, text in enumerate(texts):
                read = partial(_document, texts, by_table, number) if by_table else partial(_bare, text)
                yield Copy(name, text.file, "", None, read, size + (len(text.text or "") or text.file.size), False)
            if by_table:
                file = self.files[by_table[0][0].file]
                yield Copy(name, file, "", None, partial(_document, texts, by_table, None), size, False)

    def describe(self, name: str) -> Metadata | None:
        if not self.metadata:
            return None
        self.used.add(key := _key(name))
        return self.metadata.get(key)

    def unused(self) -> list[Problem]:
        names: dict[str, list[str]] = {}
        for key, file in self.listed_in.items():
            if key not in self.used:
                names.setdefault(file, []).append(self.names[key])
        messages = {file: f"{counted(len(some), 'DocId')}, such as “{some[0]}”" for file, some in names.items()}
        notes = [
            Problem("note", "document table", f"no document among the inputs goes with {what}.", file=file)
            for file, what in messages.items()
        ]
        return [*excel_ids.warnings(names, self.used - self.metadata.keys()), *notes]


def _line(entity: Entity) -> str:
    """A line of a concordance. Where no input has a document's text, these lines stand for it."""
    before, after = entity.context or ("", "")
    space = "" if HAN.search(entity.text) else " "
    return space.join(filter(None, (before, entity.text, after)))


def _bare(text: Text, settings: Settings, tags: Tags) -> Document:
    if text.text is None:
        return enamex.read(files.decode(text.file.read(), settings.encoding), tags)
    return Document(text.text, metadata=replace(text.metadata))


def _extent(entity: Entity, text: str) -> tuple[int, int] | None:
    if entity.context:
        before, after = re.escape(entity.context[0][-_CONTEXT:]), re.escape(entity.context[1][:_CONTEXT])
        found = re.search(rf"{before}\s*({re.escape(entity.text)})\s*{after}", text)
        return found.span(1) if found else None
    if entity.start.isdecimal() and entity.end.isdecimal():
        start, end = int(entity.start), int(entity.end)
        if start < end <= len(text) and text[start:end].split() == entity.text.split():
            return start, end
    return None


def _fitting(entities: Sequence[Entity], texts: Sequence[str]) -> tuple[int | None, str]:
    """Which text a table's entities are from, and with which line ends, since a spreadsheet may have changed them.

    A biography's Chinese and English versions share one DocId.
    """
    best: tuple[tuple[int, int], int | None, str] = ((0, 0), None, "")
    for number, saved in enumerate(texts):
        for text in dict.fromkeys((saved, saved.replace("\r\n", "\n"))):
            fit = sum(bool(_extent(one, text)) for one in entities), sum(one.text.strip() in text for one in entities)
            if fit > best[0] and 2 * max(fit) >= len(entities):
                best = (fit, number, text)
    return best[1:]


def _document(
    texts: Sequence[Text], by_table: Sequence[list[Entity]], number: int | None, settings: Settings, tags: Tags
) -> Document | None:
    """Several tables may have entities of one text, such as its persons and its organisations."""
    documents = [_bare(text, settings, tags) for text in texts]
    document, entities = Document("") if number is None else documents[number], list[Entity]()
    for some in by_table:
        fits, text = _fitting(some, [one.text for one in documents])
        if fits == number:
            document.text = text
            entities += some
    if not entities:
        return None if number is None else document
    _add_entities(document, entities, tags)
    if texts and number is None:
        message = "these entities do not fit the text with their DocId, so they are kept with no text or offsets."
        _report(document, entities[0], "offsets astray", message)
    return document


def _report(document: Document, entity: Entity, kind: str, message: str) -> None:
    document.problems.append(Problem("warning", kind, message, f"row {entity.row}", entity.file))


def _add_entities(document: Document, entities: Sequence[Entity], tags: Tags) -> None:
    text, meanings = document.text, tags.beside(entity.tag for entity in entities)
    rows = Counter(entity.text.strip() for entity in entities) if text else Counter()
    occurrences: dict[str, list[re.Match[str]]] = {}
    seen: dict[object, Entity] = {}
    appended, length = [], len(text)
    for entity in entities:
        wording, extent = entity.text.strip(), text and _extent(entity, text)
        if not wording:
            _report(document, entity, "broken row", "it has no text, so it is left out.")
            continue
        if not extent and text and entity.start:
            message = f"“{wording}” is not at {entity.start}-{entity.end} of the text, so it is kept with no offsets."
            _report(document, entity, "offsets astray", message)
        elif not extent and text:
            # With no offsets, a wording is placed only if it has as many rows as occurrences.
            if wording not in occurrences:
                found = list(re.finditer(re.escape(wording), text))
                occurrences[wording] = found if len(found) == rows[wording] else []
            extent = occurrences[wording].pop(0).span() if occurrences[wording] else None
        if not extent:
            extent = (length + 1, length + 1 + len(entity.text))
            appended.append("。" + entity.text)
            length = extent[1]
        elif seen.setdefault((extent, entity.tag), entity).file != entity.file:
            _report(document, entity, "second copy", f"“{wording}” is left out, since another table has the same span.")
            continue
        document.spans.append(
            Span(*extent, dict(entity.others), entity.tag or None, meanings[entity.tag or None], machine=True)
        )
    if appended:
        document.placed_until, document.text = len(text), text + "".join(appended)
    document.layers["HistText", "machine-made entities"] = len(document.spans)
