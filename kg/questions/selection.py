"""Choosing the claims and documents that an answer rests on, and counting those that it leaves out."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kg import resources
from kg.problems import KgError
from kg.questions import conditions
from kg.questions.fields import Fields
from kg.questions.filters import CLAIMS, GRADES, Filters, organization_types
from kg.questions.lookup import EMPLOYERS, GraphDirectory, identify
from kg.store.kinds import AFFILIATION_TYPES

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Selection:
    """The filters as variables of a connection, which named steps of SQL read."""

    def __init__(self, connection: DuckDBPyConnection, filters: Filters) -> None:
        self.connection, self.filters = connection, filters
        self.left_out: Counter[str] = Counter()
        self.fields = Fields(connection)
        self.where = conditions.read(self.fields, filters.where)
        directory = GraphDirectory(connection)
        self.ego = identify(directory, filters.ego).id if filters.ego else None
        first, last = filters.period or (None, None)
        variables = {
            "first": ("INTEGER", first),
            "last": ("INTEGER", last),
            "weakest": ("TINYINT", GRADES.index(filters.grade)),
            "claims": ("VARCHAR[]", CLAIMS[filters.claims]),
            "types": ("VARCHAR[]", organization_types(connection, filters.organization_type)),
            "sources": ("VARCHAR[]", self._sources()),
            "without": ("VARCHAR[]", [identify(directory, name, EMPLOYERS).id for name in filters.without]),
            "roll_up": ("BOOLEAN", filters.roll_up),
        }
        for name, (type_, value) in variables.items():
            connection.execute(f'SET VARIABLE "{name}" = ?::{type_}', [value])
        self.run("questions/grades")
        self.run("questions/selection")

    def rows(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def run(self, step: str) -> None:
        """Run a file of SQL. A line with `{types}` and `{view}` in it is repeated for each view of affiliations."""

        def repeated(line: re.Match[str]) -> str:
            return "\n".join(line[0].format(types=types, view=view) for view, types in AFFILIATION_TYPES.items())

        self.connection.execute(re.sub(r"(?m)^.*\{view\}.*$", repeated, resources.text(f"{step}.sql")))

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

    def apply_where(self, table: str = "chosen") -> None:
        """Some answers take back the claims with no organisation, so the conditions must judge those too."""
        undecided = "coalesce(reason = 'with no organisation', true)"
        for one in self.where:
            self.rows(
                f"UPDATE {table} SET reason = ? WHERE {undecided} AND id IN ({one.failing_claims()})", one.failure
            )

    def choose_claims(self, among: Sequence[str] | None = None) -> None:
        """Make `chosen`: every claim, or those `among` some ids, with the reason to leave it out if there is one.

        `kept` has those with none.
        """
        self.rows("SET VARIABLE among = ?::VARCHAR[]", among)
        self.run("questions/claims")
        self.apply_where()
        if (most := self.filters.max_members) is not None:
            self.leave_out(
                f"in a body of more than {most:,} people",
                "body IN (SELECT body FROM kept GROUP BY body HAVING count(DISTINCT person_id) > ?)",
                most,
            )
