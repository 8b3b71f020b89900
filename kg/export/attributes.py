"""The user's variables as attributes of nodes and edges."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from kg.store.database import column_types, literal, quoted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Other programs, and our own writers, read a meaning into attributes of these names.
RESERVED = ("id", "label", "kind", "source", "target", "key", "weight", "years", "grade", "color", "interaction")
# A user's column takes the place of these. Any other attribute of ours stays, and the column is renamed.
_GIVING_WAY = ("sector", "province", "country", "birth_place", "birth_province", "native_place", "native_province")


def free_name(header: str, taken: Collection[str]) -> str:
    """A user's header, changed if need be so that it is none of the lower-case names that are `taken`."""
    return free_name(f"own_{header}", taken) if header.lower() in taken else header


def attribute_name(header: str, taken: Collection[str]) -> str:
    """
    >>> attribute_name("Sex", ["title"]), attribute_name("Title", ["title"]), attribute_name("sector", ["sector"])
    ('Sex', 'own_Title', 'sector')
    """
    return header if header.lower() in _GIVING_WAY else free_name(header, (*RESERVED, *taken))


def headers(connection: DuckDBPyConnection, of_claims: bool) -> list[str]:
    """One spelling of each variable of claims, or else of entities."""
    found = "SELECT min(name) FROM variable_owners WHERE (owner = 'claim') = ? GROUP BY lower(name) ORDER BY 1"
    return [name for (name,) in connection.execute(found, [of_claims]).fetchall()]


def widened(connection: DuckDBPyConnection, view: str, of_claims: bool) -> str:
    """Selects a view's rows in their order, with a further column for each variable of what its `id` names."""
    if not (names := headers(connection, of_claims)):
        return f"FROM {view}"
    taken = column_types(connection, view)
    added = {attribute_name(name, taken): name for name in names}
    kept = [name for name in taken if name not in map(str.lower, added)]
    return joined(view, kept, added, of_claims)


def joined(view: str, kept: Iterable[str], added: Mapping[str, str], of_claims: bool) -> str:
    """Selects the `kept` columns of a view, and then each variable in `added` under the name that is its key."""
    columns = (
        f"any_value(value) FILTER (key = lower({literal(header)})) AS {quoted(name)}" for name, header in added.items()
    )
    return f"""
        WITH cells AS (
            SELECT owner_id AS id, lower(name) AS key,
                   in_one_cell(list_sort(list(DISTINCT value))) AS value
            FROM variables WHERE (owner = 'claim') = {of_claims} AND value NOTNULL GROUP BY ALL
        )
        SELECT {", ".join(f"plain.{quoted(name)}" for name in kept)}, wide.* EXCLUDE (id)
        FROM (SELECT *, row_number() OVER () AS position FROM {view}) AS plain
        LEFT JOIN (SELECT id, {", ".join(columns)} FROM cells GROUP BY id) AS wide USING (id) ORDER BY plain.position
    """
