"""Lists of nodes, in which a Type column says of each row whether it is a person, a body or a place."""

import unicodedata
from collections.abc import Sequence

from kg.annotations.tags import Kind, Tags
from kg.formats.tabular import header_words, headers, tables
from kg.formats.tabular.choices import Chosen
from kg.formats.tabular.headers import Layout
from kg.formats.tabular.tables import Sample

# What the lists of nodes say that each id and each name is. It is None where they disagree.
type Kinds = dict[str, Kind | None]
TAGS: dict[Kind, str] = {"person": "pers.ind", "organization": "org", "place": "loc"}


def kind_of(type_: str, tags: Tags) -> Kind | None:
    """
    >>> [kind_of(one, Tags()) for one in ("ＰＥＲ.", "Person", "ORG", "Organisation", "Bank")]
    ['person', 'person', 'organization', 'organization', None]
    """
    meaning = tags[unicodedata.normalize("NFKC", tables.value(type_)).rstrip(".") or None]
    return meaning.kind if meaning.known and meaning.kind in TAGS else None


def borne_out(
    found: Layout, names: Sequence[str], chosen: Chosen, name: str, rows: Sample, tags: Tags
) -> Layout | None:
    """The layout of a table whose headers suit a list of nodes. A Type may be any typology, so its cells decide."""
    if "node_type" in chosen:
        return found
    kinds = [kind_of(cells[found.columns["node_type"][0]], tags) for cells in rows]
    plain = headers.layout(names, {**chosen, "node_type": [""]}, name)
    if 2 * kinds.count(None) >= len(kinds) or ("person_id" in found.columns and set(kinds) <= {"person", None}):
        return plain
    # In what is plainly a list of people, "Company" is more likely where they work. Any node may have a Label.
    is_labelled = "label" in (header_words.key(names[n]) for n in found.columns.get("person", ()))
    return found if not plain or is_labelled or "person" in kinds else plain


def note_kinds(kinds: Kinds, layout: Layout, rows: Sample, tags: Tags) -> None:
    """An edge list has no way to say what its ends are, so it is read with what this adds to `kinds`."""
    naming = [n for field in ("person_id", "person") for n in layout.columns.get(field, ())]
    for cells in rows:
        if kind := kind_of(cells[layout.columns["node_type"][0]], tags):
            for key in filter(None, (tables.whole(tables.value(cells[n])) for n in naming)):
                if kinds.setdefault(key, kind) != kind:
                    kinds[key] = None
