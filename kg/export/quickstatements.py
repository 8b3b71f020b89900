"""QuickStatements V1, for people whose Wikidata item is confirmed. What an editor might undo is left out."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kg import resources
from kg.export import streams
from kg.export.aliases import AttestedName, aliases
from kg.export.options import Options
from kg.names.folding import fold
from kg.store import database
from kg.store.kinds import KINDS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_PROPERTIES = {"birth_date": "P569", "death_date": "P570"}
_START_TIME, _END_TIME, _EARLIEST_DATE, _LATEST_DATE, _STATED_IN = "P580", "P582", "P1319", "P1326", "S248"
_DEFINITE = re.compile(r"[\d-]+(/[\d-]+)?")  # EDTF with no "about" and no open end
_LUNAR_YEAR_DAYS = range(353, 386)
_FIRST_GREGORIAN_YEAR = 1583


class _LifeDate(NamedTuple):
    first: date
    last: date
    edtf: str | None
    document: str


class _Statement(NamedTuple):
    parts: list[str]
    documents: Iterable[str]


def _time(first: date, last: date) -> str | None:
    """The day, month or year that holds all these days.

    >>> _time(date(1882, 3, 1), date(1882, 3, 10)), _time(date(1882, 12, 10), date(1883, 1, 8))
    ('+1882-03-00T00:00:00Z/10', None)
    """
    if first.year != last.year:
        return None
    if first.month != last.month or first.year < _FIRST_GREGORIAN_YEAR:
        return f"+{first.year:04}-00-00T00:00:00Z/9"
    return f"+{first}T00:00:00Z/11" if first == last else f"+{first:%Y-%m}-00T00:00:00Z/10"


def _life_value(first: date, last: date) -> list[str]:
    """A lunar year goes under the Western year in which it begins, with its first and last day as bounds."""
    if time := _time(first, last):
        return [time]
    if first.month <= 2 and last.month <= 2 and (last - first).days + 1 in _LUNAR_YEAR_DAYS:
        year, earliest, latest = _time(first, date(first.year, 12, 31)), _time(first, first), _time(last, last)
        return [str(year), _EARLIEST_DATE, str(earliest), _LATEST_DATE, str(latest)]
    return []


def _life_dates(connection: DuckDBPyConnection) -> Iterator[_Statement]:
    """The most exact date, unless any two sources contradict each other."""
    grouped = "SELECT item, property, list((first_day, last_day, edtf, document)) FROM life_dates GROUP BY ALL"
    for item, event, rows in connection.execute(f"{grouped} ORDER BY 1, 2").fetchall():
        dates = [one for one in map(_LifeDate._make, rows) if _DEFINITE.fullmatch(one.edtf or "")]
        if dates and max(one.first for one in dates) <= min(one.last for one in dates):
            usable = [one for one in dates if _life_value(one.first, one.last)]
            if best := min(usable, key=lambda one: (one.last - one.first, one.first), default=None):
                value = _life_value(best.first, best.last)
                documents = [one.document for one in usable if _life_value(one.first, one.last) == value]
                yield _Statement([item, _PROPERTIES[event], *value], documents)


def _qualifier(name: str, days: Sequence[date | None]) -> list[str]:
    known = [day for day in days if day]
    time = _time(min(known), max(known)) if len(known) == len(days) else None
    return [name, time] if time else []


def _affiliations(connection: DuckDBPyConnection) -> Iterator[_Statement]:
    """QuickStatements piles all spells in one body onto one statement, so it has only dates that fit every claim."""
    rows = connection.execute("FROM proposed_affiliations ORDER BY kind DESC, item, body").fetchall()
    for item, kind, body, documents, dates_are_stated, start_days, end_days in rows:
        dates = _qualifier(_START_TIME, start_days) + _qualifier(_END_TIME, end_days) if dates_are_stated else []
        if name := KINDS[kind].wikidata:
            yield _Statement([item, name, body, *dates], documents)


def _source_items(connection: DuckDBPyConnection) -> dict[str, str | None]:
    """By document: the item that the settings give it or its source, or else that of the one work of that name."""
    settings = json.loads(database.info(connection).get("sources", "{}"))
    chosen = {fold(name): item for name, item in settings.items()}
    works = dict(
        connection.execute("SELECT name_key, min(wikidata) FROM linked_works GROUP BY 1 HAVING count(*) = 1").fetchall()
    )
    cited = "SELECT document, coalesce(source, '') FROM documents SEMI JOIN attested USING (document)"
    return {
        document: settings.get(document) or (source and (chosen.get(fold(source)) or works.get(fold(source))))
        for document, source in connection.execute(cited).fetchall()
    }


def _commands(connection: DuckDBPyConnection) -> Iterator[list[str]]:
    connection.execute(resources.text("export/quickstatements.sql"))
    titles = frozenset(key for (key,) in connection.execute("SELECT name_key FROM roles").fetchall())
    named = "SELECT item, list((name, type)) FROM attested_names GROUP BY 1 ORDER BY 1"
    for item, names in connection.execute(named).fetchall():
        yield from (
            [item, f"A{language}", f'"{name}"'] for language, name in aliases(map(AttestedName._make, names), titles)
        )
    source_items = _source_items(connection)
    for parts, documents in (*_life_dates(connection), *_affiliations(connection)):
        # A repeated statement is not made twice: it gains the further reference.
        sources = sorted({source for document in documents if (source := source_items[document])})
        yield from [[*parts, _STATED_IN, source] for source in sources] or [parts]


def write(connection: DuckDBPyConnection, path: Path, options: Options) -> None:
    with streams.opened(path, options.compressed) as file:
        file.writelines(("\t".join(command) + "\n").encode() for command in _commands(connection))
