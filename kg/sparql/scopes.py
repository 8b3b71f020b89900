"""The rows that each ready-made query can touch, so that one about one person loads that person's triples alone."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kg.sparql import library, parts
from kg.store.database import literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Scope(NamedTuple):
    """A condition on each of three tables, where `$person` stands for the ids that the parameter names."""

    claims: str = "false"
    facts: str = "false"
    mentions: str = "false"


def _below(parameter: str, link: str) -> str:
    return f"""(
        WITH RECURSIVE below(id) AS (
            SELECT unnest({parameter}) UNION
            SELECT subject_id FROM graph.facts JOIN below ON object_id = id WHERE property = '{link}'
        ) FROM below)"""


_UNITS, _PLACES = _below("$organization", "part_of"), _below("$place", "within")
_UNIT_LINKS = f"property = 'part_of' AND subject_id IN {_UNITS}"
_PLACE_LINKS = f"property = 'within' AND subject_id IN {_PLACES}"
_STAFF = f"(SELECT subject_id FROM graph.claims WHERE object_id IN {_UNITS})"
_OF_PERSON = Scope(claims="subject_id IN $person")
_OF_FELLOWS = Scope(claims="object_id IN (SELECT object_id FROM graph.claims WHERE subject_id IN $person)")
_OF_UNITS = Scope(claims=f"object_id IN {_UNITS}", facts=_UNIT_LINKS)

# A query that is not listed here is answered like one of the user's own.
SCOPES = {
    "alumni": _OF_UNITS,
    "career": _OF_PERSON,
    "classmates": _OF_FELLOWS,
    "colleagues": _OF_FELLOWS,
    "concurrent-posts": _OF_PERSON,
    "disputed-dates": _OF_PERSON,
    "education": _OF_PERSON,
    "evidence": _OF_PERSON._replace(mentions="mention_id IN (SELECT unnest(mention_ids) FROM temp.claims)"),
    "holders": Scope(claims="role_id IN $title"),
    "in-the-press": _OF_UNITS,
    "life": Scope(facts="subject_id IN $person"),
    "moves": _OF_PERSON,
    "moves-from": Scope(claims="subject_id IN (SELECT subject_id FROM graph.claims WHERE object_id IN $organization)"),
    "names": Scope(),
    "natives": Scope(facts=f"object_id IN {_PLACES}"),
    "posts-in-place": Scope(claims=f"place_id IN {_PLACES}", facts=_PLACE_LINKS),
    "press-mentions": Scope(mentions="entity_id IN $name"),
    "relatives": Scope(claims="subject_id IN $person OR object_id IN $person"),
    "staff": _OF_UNITS,
    "staff-in-period": _OF_UNITS,
    "staff-origins": _OF_UNITS._replace(facts=f"{_UNIT_LINKS} OR property = 'native_place' AND subject_id IN {_STAFF}"),
    "staff-schools": _OF_UNITS._replace(claims=f"subject_id IN {_STAFF}"),
    "successors": Scope(claims="object_id IN $organization"),
    "units": _OF_UNITS,
}
_MOST_ROWS = 100_000  # of one table. A larger scope is answered from a store
# These tables say more of the claims in the scope, and may name further things.
_ABOUT_CLAIMS = {"folds": "claim_id", "disputes": "id"}
# Of these, the rows are kept whose id is named by a parameter or by a row above. Any other table is loaded whole.
_NAMED = {
    "entities": "entity_id",
    "records": "entity_id",
    "names": "entity_id",
    "documents": "document_id",
    "roles": "role_id",
}


class Scoped(NamedTuple):
    scope: Scope
    iris: Mapping[str, Sequence[str]]  # what each parameter names

    def triples(self, connection: DuckDBPyConnection, base: str, needed: parts.Parts) -> str | None:
        """As N-Triples, or None if they are too many to hold in memory.

        Fewer rows take the place of the tables, so afterwards the connection is of no other use.
        """
        ids = {name: [literal(iri.removeprefix(base)) for iri in iris] for name, iris in self.iris.items()}
        read = set(re.findall(r"\w+", " ".join(part.rows for part in needed.values())))
        conditions = {
            table: re.sub(r"\$(\w+)", lambda name: f"[{', '.join(ids[name[1]])}]", condition)
            for table, condition in self.scope._asdict().items()
        }
        conditions |= {
            table: f"{column} IN (SELECT claim_id FROM temp.claims)"
            for table, column in _ABOUT_CLAIMS.items()
            if table in read
        }
        named = [f"SELECT {id_}" for found in ids.values() for id_ in found]
        for table, condition in conditions.items():
            rows = f"graph.{table} WHERE {condition} LIMIT {_MOST_ROWS}"
            if connection.execute(f"CREATE TEMP TABLE {table} AS FROM {rows}").fetchall() == [(_MOST_ROWS,)]:
                return None
            named.append(f"SELECT unnest([*COLUMNS('_id$')]) FROM temp.{table}")
        connection.execute(f"CREATE TEMP TABLE named_ids AS {' UNION '.join(named)}")
        for table in read & _NAMED.keys():
            rows = f"graph.{table} WHERE {_NAMED[table]} IN (FROM named_ids)"
            connection.execute(f"CREATE TEMP VIEW {table} AS FROM {rows}")
        return "".join(parts.batches(connection, [one.select() for one in parts.joined(needed.values())]))


def scope_of(query: str) -> Scoped | None:
    """Only a ready-made query, letter for letter but for its parameters, has one. An edited copy may reach further."""
    found = library.recognised(query)
    return Scoped(SCOPES[found[0]], found[1]) if found and found[0] in SCOPES else None
