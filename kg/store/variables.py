"""The user's own variables: whose each further column is, and its values."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from kg import resources
from kg.problems import Problem, counted
from kg.store import schema
from kg.store.kinds import AFFILIATIONS
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_DISAGREEMENTS = """
SELECT min(name), count(*), arg_min(label || ' has ' || said, owner_id)
FROM (SELECT min(name) AS name, owner_id, array_to_string(list_sort(list(value || ' in ' || document)), ' and ') AS said
      FROM variables
      SEMI JOIN (SELECT lower(name) AS key, owner_id AS id FROM variables WHERE owner <> 'claim' AND name <> 'person_id'
                 GROUP BY ALL HAVING min(hash(value)) <> max(hash(value))) ON key = lower(name) AND id = owner_id
      GROUP BY lower(name), owner_id)
JOIN entities ON entity_id = owner_id GROUP BY lower(name) ORDER BY 1
"""


class _Chosen(NamedTuple):
    header: str
    chosen: str


class _ClaimHeaders(NamedTuple):
    kind: str
    pattern: str


def _claim_headers(words: Lexicon) -> list[_ClaimHeaders]:
    """For each kind of claim, what finds a header in which a word begins with one of its list."""
    found = []
    for kind in AFFILIATIONS:
        listed = (re.escape(word.lower()) for word, _ in words.written(f"claim_headers.{kind}"))
        found.append(_ClaimHeaders(kind, f"(^|[^a-z])({'|'.join(listed)})"))
    return found


def sector_headers(words: Lexicon) -> list[str]:
    return [header.lower() for header, _ in words.written("sector_headers")]


def derive(connection: DuckDBPyConnection, owners: Mapping[str, str], words: Lexicon) -> list[Problem]:
    """Make `variables` and `variable_owners`. `owners` is what kg.toml says of some headers."""
    chosen = {header.lower(): owner for header, owner in owners.items()}
    schema.replace_table(connection, "chosen_owners", _Chosen, [*map(_Chosen._make, chosen.items())], temporary=True)
    schema.replace_table(connection, "claim_headers", _ClaimHeaders, _claim_headers(words), temporary=True)
    connection.execute("SET VARIABLE affiliations = ?", [list(AFFILIATIONS)])
    connection.execute("SET VARIABLE sector_headers = ?", [sector_headers(words)])
    connection.execute(resources.text("store/variables.sql"))
    known = {name.lower() for (name,) in connection.execute("SELECT name FROM variable_owners").fetchall()}
    problems = [
        Problem("warning", "unused setting", f"variables.{header}: no table has such a variable. Check its spelling.")
        for header in owners
        if header.lower() not in known
    ]
    for name, number, example in connection.execute(_DISAGREEMENTS).fetchall():
        message = f"“{name}” has several values for {counted(number, 'entity')}, and all are kept: {example}."
        problems.append(Problem("note", "variable with several values", message))
    return problems


def report_lines(connection: DuckDBPyConnection) -> list[str]:
    """Whose the variables of each table are."""
    found = connection.execute("""
        SELECT document, owner, basis, string_agg(name, ', ' ORDER BY name)
        FROM variable_owners SEMI JOIN (FROM documents WHERE genre = 'table') USING (document)
        WHERE name <> 'person_id' GROUP BY ALL ORDER BY ALL
    """).fetchall()
    lines = [f"{document}: variables of the {owner} ({basis}): {names}" for document, owner, basis, names in found]
    remedy = 'to correct one, put in kg.toml under [variables]: HEADER = "person", "organization", "place" or "claim"'
    return [*lines, remedy] if lines else []
