"""Lists of nodes, in which a Type column says of each row whether it is a person, a body or a place."""

import unicodedata
from collections.abc import Sequence

from kg.annotations.tags import Tags
from kg.formats.tabular import header_words, headers, tables
from kg.formats.tabular.choices import Chosen
from kg.formats.tabular.headers import Layout, Sort
from kg.formats.tabular.mending import Mend, Sample

_SORTS: dict[str, Sort] = {"person": "people", "organization": "bodies", "place": "places"}


def sort_of(type_: str, tags: Tags) -> Sort | None:
    """
    >>> [sort_of(one, Tags()) for one in ("ＰＥＲ.", "Person", "ORG", "Organisation", "Bank")]
    ['people', 'people', 'bodies', 'bodies', None]
    """
    meaning = tags[unicodedata.normalize("NFKC", type_).rstrip(".") or None]
    return _SORTS.get(meaning.kind) if meaning.known else None


def layout(names: Sequence[str], chosen: Chosen, name: str, sample: Sample, tags: Tags) -> Layout | None:
    """The layout of a table with these headers. A Type may be any typology, so its cells have to bear it out."""
    found = headers.layout(names, chosen, name)
    if not found or found.sort != "nodes" or "node_type" in chosen:
        return found
    plain = headers.layout(names, {**chosen, "node_type": [""]}, name)
    sorts = [sort_of(tables.value(cells[found.columns["node_type"][0]]), tags) for cells in sample]
    # In what is plainly a list of people, "Company" is more likely where they work.
    return found if 2 * sorts.count(None) < len(sorts) and (not plain or "people" in sorts) else plain


def among_people(names: Sequence[str], sample: Sample, tags: Tags) -> Mend | None:
    """A list with ids is taken for people unless the user says otherwise, so its other nodes get a warning."""
    keys = {key for field, key in header_words.weak_headers() if field == "node_type"}
    for n, header in enumerate(names):
        if header_words.key(header) in keys or headers.field_of(header) == "node_type":
            sorts = {sort_of(tables.value(cells[n]), tags) for cells in sample} - {None}
            if "people" in sorts and len(sorts) > 1:
                fault = f"every row was taken for a person, but {header} seems to say that some are bodies or places."
                return Mend("not all are people", fault, {"node_type": header})
    return None
