"""QuickStatements V1, for people whose Wikidata item is confirmed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kg.export import rdf
from kg.export.options import Options
from kg.names.folding import HAN

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_PEOPLE = (
    "(SELECT entity_id, wikidata, birth_year, death_year FROM entities WHERE kind = 'person' AND wikidata NOTNULL)"
)
_NAMES = f"""
SELECT DISTINCT wikidata, name FROM {_PEOPLE}
JOIN (SELECT entity_id, name FROM records UNION ALL SELECT entity_id, name FROM names) USING (entity_id) ORDER BY ALL
"""
# An annotator links a body to its modern successor, so a body counts only if a review confirmed its link.
# QuickStatements piles the dates of several spells onto one statement, so dates are given only for a single one.
_CLAIMS = """
SELECT person.wikidata, body.wikidata,
       if(count(DISTINCT (first_year, last_year)) = 1, min(if(start_earliest NOTNULL, first_year, NULL)), NULL),
       if(count(DISTINCT (first_year, last_year)) = 1, min(if(end_latest NOTNULL, last_year, NULL)), NULL)
FROM {table} JOIN {people} AS person ON person.entity_id = person_id
JOIN entities AS body ON body.entity_id = organization_id
WHERE NOT machine
  AND (body.entity_id, body.wikidata) IN (SELECT entity_id, link FROM decisions WHERE applied AND decision = 'same')
GROUP BY 1, 2 ORDER BY ALL
"""


def _years(*pairs: tuple[str, int | None]) -> list[str]:
    return [part for name, year in pairs if year for part in (name, f"+{year:04}-00-00T00:00:00Z/9")]


def _commands(connection: "DuckDBPyConnection") -> Iterator[list[str]]:
    for item, name in connection.execute(_NAMES).fetchall():
        # The parser knows no escapes, and a bar parts aliases or commands.
        plain = re.sub(r"[\s\x00-\x1f|]+", " ", name).strip()
        if len(plain) > 1:
            yield [item, "Azh" if HAN.search(plain) else "Aen", f'"{plain}"']
    for _, item, born, died in connection.execute(f"FROM {_PEOPLE} ORDER BY ALL").fetchall():
        yield from ([item, *_years(pair)] for pair in (("P569", born), ("P570", died)) if pair[1])
    for table, name in (("tenures", "P108"), ("degrees", "P69")):
        for item, body, start, end in connection.execute(_CLAIMS.format(table=table, people=_PEOPLE)).fetchall():
            yield [item, name, body, *_years(("P580", start), ("P582", end))]


def write(connection: "DuckDBPyConnection", path: Path, options: Options) -> None:
    with rdf.opened(path, options.compressed) as file:
        file.writelines(("\t".join(command) + "\n").encode() for command in _commands(connection))
