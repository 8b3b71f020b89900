"""Authorities on disk: a table of names and ids, a corpus that is linked already, or Wikidata JSON."""

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kg import resources
from kg.annotations import identifiers
from kg.authorities import wikidata_json
from kg.building import writing
from kg.building.report import Report
from kg.formats import registry, sniffing
from kg.formats.files import File
from kg.formats.tabular import headers, tables
from kg.identity import profiles
from kg.identity.ledger import Item
from kg.names.folding import HAN, join
from kg.problems import KgError, Unreadable, one_of
from kg.settings import Settings
from kg.store import database

_FIELDS, _KINDS = (
    {line[0]: "|".join(line[1:]) for line in resources.word_lines(f"authorities/data/{name}.txt")}
    for name in ("headers", "kinds")
)
# Heurist's headers. Only the first H-ID is the record's own: the others, and "Record Title", belong to other records.
_H_ID = re.compile(r"(?i)(.*?) ?\bH-ID\b")
_POINTED_TITLE = re.compile(r"(?i)(.+) Record ?Title$")
_CODE = re.compile(r"(?i)(?: ID| StdCode|\(temporal\))$")
_JSON_OR_PACKED = re.compile(rb"\s*[\[{]|\x1f\x8b|BZh")
_IN_CHARACTERS = re.compile(f"{HAN.pattern}+")
# The fields of a table of posts, with what each is in an authority.
_SAME_AS = {
    "person": "name",
    "other_name": "name",
    "art_name": "courtesy_name",
    "person_id": "id",
    "birth_place": "place",
    "native_place": "place",
}
_SAME_AS |= {name: name for name in ("wikidata", "mcbd", "courtesy_name", "birth", "death")}


def _field_of(header: str) -> str | None:
    key = tables.header_key(header)
    known = _SAME_AS.get(headers.field_of(header) or "")
    return known or next((field for field, sign in _FIELDS.items() if re.search(sign, key)), None)


def _heurist_field(header: str, is_first_id: bool) -> str | None:
    if _H_ID.match(header):
        return _field_of(header) if is_first_id else None
    if pointed := _POINTED_TITLE.match(header):
        return "place" if _field_of(pointed[1]) == "place" else None
    field = _field_of(header)
    return None if _CODE.search(header) and field not in ("wikidata", "mcbd") else field


def _columns(cells: Sequence[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """The columns of each field. A field that the user has `chosen` a header for is looked for nowhere else."""
    columns = dict[str, list[int]]()
    own = [(_SAME_AS.get(field, field), tables.header_key(header)) for field, header in chosen.items()]
    first_id = next((n for n, cell in enumerate(cells) if _H_ID.match(cell)), None)
    for n, cell in enumerate(map(str.strip, cells)):
        field = next((field for field, header in own if header == tables.header_key(cell)), None)
        if field is None and len(cell) < 80:
            field = _field_of(cell) if first_id is None else _heurist_field(cell, n == first_id)
            field = None if field in dict(own) else field
        if field:
            columns.setdefault(field, []).append(n)
    return columns


def _kind(word: str) -> str | None:
    return next((kind for kind, sign in _KINDS.items() if re.search(sign, word.lower())), None)


def _in_each_script(name: str) -> list[str]:
    """A record's title may give a name twice: Kong Xiangxi 孔祥熙."""
    characters, letters = _IN_CHARACTERS.findall(name), _IN_CHARACTERS.sub("", name).strip(" ,;/-()[]")
    is_twice = len(characters) == 1 and len(characters[0]) > 1 and re.fullmatch(r"[^\W\d]\D{3,}", letters)
    return [characters[0], letters] if is_twice else [name]


def _joined(item: Item, more: Item) -> Item:
    """Two rows with one id, as where each language has its own."""
    both: dict[str, Any] = {
        field: list(dict.fromkeys(own + vars(more)[field])) if isinstance(own, list) else own or vars(more)[field]
        for field, own in vars(item).items()
    }
    return replace(item, **both)


def _score(cells: Sequence[str], chosen: Mapping[str, str]) -> int:
    """How likely a row is to be the header. It must have a name and an id."""
    columns = _columns(cells, chosen)
    return len(columns) if columns.keys() & {"name", "surname"} and columns.keys() & {"wikidata", "mcbd", "id"} else 0


def _number(values: list[str], limit: float) -> float | None:
    with suppress(ValueError, IndexError):
        number = float(values[0].replace(",", "."))
        return number if abs(number) <= limit else None
    return None


def _year(values: list[str]) -> int | None:
    """
    >>> _year(["unknown", "1881-09-11"]), _year(["約1881年"]), _year(["c1881"])
    (1881, 1881, 1881)
    """
    return next((int(year[0]) for value in values if (year := re.search(r"(?<!\d)[12]\d{3}", value))), None)


def _linked_id(wikidata: str | None, mcbd: int | None) -> str | None:
    return wikidata or (f"mcbd:{mcbd}" if mcbd else None)


def _item(said: dict[str, list[str]], pairs: list[tuple[str, str]], kind: str | None, authority: str) -> Item | None:
    """`said` has a row's values by field, and `pairs` its surnames with their given names."""
    own = said.get("id", [])
    ids = identifiers.read(
        {field: tables.whole(said[field][0]) for field in ("wikidata", "mcbd") if said.get(field)}
        | ({"id": own[0]} if own else {})
    ).identifiers
    names = [form for name in said.get("name", []) for form in _in_each_script(name)]
    names += [join(*pair) if HAN.search(pair[0]) else ", ".join(pair) for pair in pairs]
    id_ = _linked_id(ids.wikidata, ids.mcbd) or (f"{authority}:{tables.whole(own[0])}" if own else None)
    if not id_ or not names:
        return None
    if said.get("kind"):
        kind = _kind(said["kind"][0]) or kind
    return Item(
        id=id_,
        kind=kind,
        wikidata=ids.wikidata,
        mcbd=ids.mcbd,
        names=list(dict.fromkeys(names)),
        courtesy_names=said.get("courtesy_name", []),
        places=said.get("place", []),
        birth_year=_year(said.get("birth", [])),
        death_year=_year(said.get("death", [])),
        latitude=_number(said.get("latitude", []), 90),
        longitude=_number(said.get("longitude", []), 180),
    )


def _table_items(table: tables.Table, chosen: Mapping[str, str], path: Path, notes: list[str]) -> Iterator[Item]:
    """Heurist joins repeated values with a bar."""
    columns, left_out = _columns(table.headers, chosen), 0
    record_type = next((found[1] for found in map(_H_ID.match, table.headers) if found), "")
    is_people = columns.keys() & {"surname", "birth", "courtesy_name"}
    kind = _kind(record_type) or ("person" if is_people else "other" if "latitude" in columns else None)
    items: dict[str, Item] = {}
    notes.append(
        "columns: " + ", ".join(f"{field}={'+'.join(table.headers[n] for n in own)}" for field, own in columns.items())
    )
    for _, cells in table.rows:
        said = {
            field: [found for n in own for part in cells[n].split("|") if (found := tables.value(part))]
            for field, own in columns.items()
        }
        pairs = [
            (tables.value(cells[a]), tables.literal(cells[b]))
            for a, b in zip(columns.get("surname", []), columns.get("given_name", []), strict=False)
        ]
        item = _item(said, [(a.partition("|")[0], b.partition("|")[0]) for a, b in pairs if a and b], kind, path.stem)
        left_out += item is None
        if item:
            items[item.id] = _joined(items[item.id], item) if item.id in items else item
    yield from items.values()
    if left_out:
        notes.append(f"{path}: {left_out:,} of its rows lack a name or an id, and were left out.")


def _graph_items(graph: Path) -> Iterator[Item]:
    with database.opened(graph) as connection:
        known = profiles.load(connection)
    for one in known:
        if id_ := _linked_id(one.wikidata, one.mcbd):
            yield Item(
                id=id_,
                kind=one.kind,
                wikidata=one.wikidata,
                mcbd=one.mcbd,
                names=one.names,
                courtesy_names=one.courtesy_names,
                places=one.places,
                birth_year=one.birth_year,
                death_year=one.death_year,
            )


def _corpus_items(path: Path, settings: Settings, notes: list[str]) -> Iterator[Item]:
    with tempfile.TemporaryDirectory() as folder:
        report = Report(Path(folder) / "authority.duckdb")
        writing.build([path], Settings(encoding=settings.encoding), report, strict=False, progress=None)
        notes += map(str, report.errors)
        yield from _graph_items(report.graph)


def _tables(file: File, is_workbook: bool, settings: Settings, chosen: Mapping[str, str]) -> list[tables.Table]:
    sheets = tables.read(file, is_workbook, settings.encoding, partial(_score, chosen=chosen))
    if not (found := [one for one in sheets if isinstance(one, tables.Table)]):
        raise Unreadable(
            "it has no header with a name and an id. "
            "Name them with --column name=… and --column id=… (or wikidata=, mcbd=)."
        )
    present = {tables.header_key(header) for table in found for header in table.headers}
    for field, header in chosen.items():
        if tables.header_key(header) not in present:
            raise Unreadable(f"it has no header “{header}”, which was given for {field}. Check the spelling.")
    return found


def _file_items(path: Path, settings: Settings, chosen: Mapping[str, str], notes: list[str]) -> Iterator[Item]:
    file = File(str(path), path.stat().st_size)
    head = file.read(sniffing.HEAD_BYTES)
    has_no_sign, is_workbook = registry.sniff(head) == "unknown", path.suffix.lower() == ".xlsx"
    if sniffing.is_graph(head):
        yield from _graph_items(path)
    elif has_no_sign and (".json" in path.name or _JSON_OR_PACKED.match(head)):
        yield from wikidata_json.read(path, notes)
    elif is_workbook or (has_no_sign and not sniffing.is_tagged_columns(head)):
        for table in _tables(file, is_workbook, settings, chosen):
            yield from _table_items(table, chosen, path, notes)
    else:
        yield from _corpus_items(path, settings, notes)


def read(path: Path, settings: Settings, chosen: Mapping[str, str], notes: list[str]) -> Iterator[Item]:
    if not path.exists():
        raise KgError(f"{path} does not exist. Give an authority file, or the word wikidata.")
    fields = sorted({*_SAME_AS, *_SAME_AS.values(), *_FIELDS})
    chosen = {one_of("field", field, fields): header for field, header in chosen.items()}
    if not path.is_dir():
        try:
            yield from _file_items(path, settings, chosen, notes)
        except Unreadable as error:
            raise KgError(str(error.problem(str(path)))) from None
    elif dumps := [one for one in sorted(path.rglob("*.json")) if b'"entities"' in File(str(one), 0).read(200)]:
        yield from (item for dump in dumps for item in wikidata_json.read(dump, notes))
    else:
        yield from _corpus_items(path, settings, notes)
