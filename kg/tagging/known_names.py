"""The names of people and bodies in the user's graphs, which the rules need not guess."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kg.formats import sniffing
from kg.names import specificity
from kg.store import database
from kg.wording import Lexicon, fold_text

# A 字 or a 號 is left out: with no surname it is too like an ordinary word.
_NAMES = """
SELECT name, entities.kind FROM records JOIN entities USING (entity_id)
UNION SELECT name, kind FROM names JOIN entities USING (entity_id) WHERE NOT is_byname(type)
"""


class KnownNames(NamedTuple):
    """Folded, as the text is."""

    people: frozenset[str] = frozenset()
    bodies: frozenset[str] = frozenset()


def graphs_among(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if sniffing.is_graph(sniffing.head_of(path))]


def read(graphs: Sequence[Path], words: Lexicon) -> KnownNames:
    names: list[tuple[str, str]] = []
    for path in graphs:
        with database.opened(path) as connection:
            names += connection.execute(_NAMES).fetchall()
    return KnownNames(
        frozenset(
            fold_text(name) for name, kind in names if kind == "person" and specificity.is_full_person_name(name, words)
        ),
        frozenset(
            fold_text(name)
            for name, kind in names
            if kind == "organization" and len(name) > 2 and not specificity.is_generic(name, words)
        ),
    )
