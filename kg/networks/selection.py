"""Choosing the claims and documents that a network rests on, and counting those that it leaves out."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from kg import resources
from kg.export.property_graph import define_views
from kg.networks.filters import CLAIMS, GRADES, Filters
from kg.problems import KgError
from kg.questions.lookup import identify, organization_types

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


_EMPLOYERS = ("organization", "work", "event")


class Selection:
    """The filters as variables of a connection, which the steps in `steps/` read."""

    def __init__(self, connection: "DuckDBPyConnection", filters: Filters) -> None:
        self.connection, self.filters = connection, filters
        self.left_out: Counter[str] = Counter()
        self.ego = identify(connection, filters.ego) if filters.ego else None
        first, last = filters.period or (None, None)
        variables = {
            "first": ("INTEGER", first),
            "last": ("INTEGER", last),
            "weakest": ("TINYINT", GRADES.index(filters.grade)),
            "claims": ("VARCHAR[]", CLAIMS[filters.claims]),
            "types": ("VARCHAR[]", organization_types(connection, filters.organization_type)),
            "sources": ("VARCHAR[]", self._sources()),
            "without": ("VARCHAR[]", [identify(connection, name, _EMPLOYERS) for name in filters.without]),
            "roll_up": ("BOOLEAN", filters.roll_up),
        }
        for name, (type_, value) in variables.items():
            connection.execute(f'SET VARIABLE "{name}" = ?::{type_}', [value])
        define_views(connection)
        connection.execute(resources.text("questions/grades.sql"))
        self.run("selection")

    def rows(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def run(self, step: str) -> None:
        self.connection.execute(resources.text(f"networks/steps/{step}.sql"))

    def _sources(self) -> list[str] | None:
        for source in self.filters.source:
            if not self.rows("FROM documents WHERE ? IN (source, document) LIMIT 1", source):
                known = self.rows("SELECT DISTINCT coalesce(source, document) FROM documents ORDER BY 1 LIMIT 12")
                raise KgError(f"No source or document is called “{source}”. Try: {', '.join(one for (one,) in known)}.")
        return list(self.filters.source) or None

    def leave_out(self, reason: str, condition: str, *parameters: object, table: str = "chosen") -> None:
        """Give a reason to the rows that meet a condition, unless they have one."""
        self.rows(f"UPDATE {table} SET reason = ? WHERE reason ISNULL AND ({condition})", reason, *parameters)

    def count(self, noun: str, table: str = "chosen") -> None:
        for reason, number in self.rows(f"SELECT reason, count(*) FROM {table} WHERE reason NOTNULL GROUP BY 1"):
            self.left_out[f"{noun} {reason}"] += number

    def choose_claims(self) -> None:
        """Make `chosen`: every claim, with the reason to leave it out if there is one. `kept` has the others."""
        self.run("claims")
        if (most := self.filters.max_members) is not None:
            self.leave_out(
                f"in a body of more than {most:,} people",
                "body IN (SELECT body FROM kept GROUP BY body HAVING count(DISTINCT person_id) > ?)",
                most,
            )

    def refuse_too_many(self, groups: str, way_on: str) -> None:
        """`groups` selects a label and a size for each group whose members would all be tied to each other."""
        sized = f"SELECT *, sum(size * (size - 1) // 2) OVER () FROM ({groups}) AS _(label, size) ORDER BY 2 DESC, 1"
        largest = self.rows(f"{sized} LIMIT 3")
        if largest and (ties := largest[0][2]) > self.filters.max_ties:
            raise KgError(
                f"This network could have {ties:,} ties, and the limit is {self.filters.max_ties:,}. "
                f"The largest groups are {', '.join(f'{label} ({size:,})' for label, size, _ in largest)}. {way_on} "
                "Or raise max_ties (--max-ties): a million ties take about 1 GB."
            )
