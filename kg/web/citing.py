"""What a reader calls a document: by its book and year, and not by its DocId."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from kg.display import SEVERAL

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MOST_CITED = 3
_DOCUMENTS = """
SELECT document, concat_ws(', ', coalesce(source, title, document || if(genre = 'table', ' (table)', '')), date),
       coalesce(label, title, source || coalesce(', ' || date, ''), document), coalesce(first_day::VARCHAR, '')
FROM documents LEFT JOIN entities ON entity_id = subject_id
"""


class Citation(NamedTuple):
    source: str  # the book or the newspaper, with its date
    entry: str  # whose biography it is, or else its title
    day: str = ""  # the first that its date allows, to sort by


class Citations(dict[str, Citation]):
    """Those of a graph's documents, by name."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        super().__init__((name, Citation(*words)) for name, *words in connection.execute(_DOCUMENTS).fetchall())

    def __missing__(self, name: str) -> Citation:
        return Citation(name, name)

    def _sources(self, documents: Iterable[str]) -> str | None:
        sources = sorted({self[one].source for one in documents})
        more = [f"and {len(sources) - _MOST_CITED:,} more"] * (len(sources) > _MOST_CITED)
        return "; ".join(sources[:_MOST_CITED] + more) or None

    def spell_out(
        self, columns: Sequence[str], rows: Iterable[Sequence[Any]], with_names: bool
    ) -> tuple[list[str], list[list[Any]]]:
        """The column `cited` has a document, or a list of them, and becomes `source`. The column `entry` has one.

        `with_names` adds the documents' own names, by which a download can be joined to the user's tables.
        """
        spelt = [list(row) for row in rows]
        for number, column in enumerate(columns):
            for row in spelt if column in ("cited", "entry") else ():
                names = sorted({*filter(None, row[number] if isinstance(row[number], list) else [row[number]])})
                row[number] = self._sources(names) if column == "cited" else self[names[0]].entry if names else None
                row += [SEVERAL.join(names)] * (with_names and column == "cited")
        headers = [column.replace("cited", "source") for column in columns]
        return headers + ["document"] * (with_names and "cited" in columns), spelt
