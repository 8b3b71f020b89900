"""What the columns of a table hold, and so what sort of table it is."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from kg import resources
from kg.annotations.document import Metadata
from kg.formats.tabular import header_words
from kg.formats.tabular.choices import Chosen
from kg.formats.tabular.tables import header_key
from kg.names.folding import HAN

Sort = Literal[
    "posts", "studies", "people", "relations", "bodies", "places", "nodes", "posts with no holder",
    "documents", "entities", "concordance", "decisions", "corrections",
]  # fmt: skip
type Columns = dict[str, list[int]]

# These may have several columns: spellings of one name, the levels of a unit, a general and a finer word for a tie.
SEVERAL = frozenset({"person", "unit", "other_name", "relation"})
PROVINCES = {"place": "province", "birth_place": "birth_province", "native_place": "native_province"}
# These may have a column for each language.
TRANSLATED = frozenset({"organization", "school", "parent", "city", *PROVINCES, *PROVINCES.values()})
LIFE = frozenset({"courtesy_name", "art_name", "birth", "death", "birth_place", "native_place"})
LIFE |= {"birth_province", "native_province"}
_NAMING = frozenset({"person", "surname", "given_name", "person_id", "document"})
_OF_PEOPLE = LIFE | _NAMING | {"other_name", "wikidata", "mcbd"}
_DATES = frozenset({"start", "end", "date", "start_month", "end_month", "before", "after"})
_DATES |= {"start_before", "start_after", "end_before", "end_after"}
_OF_TIES = frozenset({"relative", "relative_id", "relation"})
_POST = frozenset({"organization", "organization_id", "school", "degree", "former_title", "former_organization"})
_FIELDS_OF = {
    "people": _OF_PEOPLE,
    "relations": _NAMING | _OF_TIES | _DATES | {"place"},
    "bodies": {"organization", "organization_id", "parent", "parent_id", "unit", "other_name", "wikidata"},
    "places": {"place", "place_id", "province", "other_name", "wikidata"},
}
_DOCUMENT_COLUMNS = {"docid": "document", "documentid": "document", "year": "year", "text": "text"}
_DOCUMENT_COLUMNS |= {name: name for name in Metadata.__slots__}
_ENTITY_COLUMNS = _DOCUMENT_COLUMNS | {name: name for name in ("type", "start", "end", "confidence")}
_CONCORDANCE_COLUMNS = _DOCUMENT_COLUMNS | {"before": "before", "after": "after", "matched": "text", "match": "text"}
_VAGUE_PLACES = frozenset(map(header_words.key, resources.words("formats/data/vague_places.txt")))
# What the ends of an edge are called by the tools of network analysis.
_ENDS = (("source", "target"), ("from", "to"), ("subject", "object"), ("sourceid", "targetid"))


class Layout(NamedTuple):
    sort: Sort
    columns: Columns

    def fields(self, headers: Sequence[str]) -> dict[str, str]:
        return {headers[n]: field for field, columns in self.columns.items() for n in columns}

    def further(self, headers: Sequence[str]) -> list[int]:
        taken = {n for columns in self.columns.values() for n in columns}
        return [n for n in range(len(headers)) if n not in taken]

    def described(self, headers: Sequence[str]) -> str:
        pairs = (f"{field}={'+'.join(headers[n] for n in columns)}" for field, columns in self.columns.items())
        return f"{self.sort} ({', '.join(pairs)})"


def field_of(header: str) -> str | None:
    """The field of a header that is listed as it stands, or with its language."""
    found = header_words.meaning(header_words.stem(header))
    return found.field if found and not found.affixes else None


def _by_key(keys: list[str], known: Mapping[str, str]) -> Columns:
    return {known[key]: [keys.index(key)] for key in keys if key in known}


def _only(columns: Columns, fields: Collection[str]) -> Columns:
    return dict(sorted(((field, found) for field, found in columns.items() if field in fields), key=lambda one: one[1]))


def _of_one_field(field: str, found: list[tuple[int, int]], headers: Sequence[str]) -> list[int]:
    """`found` has how many affixes each header has, and its column. Of R's `.x` and `.y` the first counts."""
    distinct = {header_words.key(headers[n]): n for _, n in reversed(found)} if field != "unit" else {}
    columns = sorted(distinct.values() or (n for _, n in found))
    if field == "relation":  # the finer word is last, wherever its column stands
        return sorted(columns, key=lambda n: re.findall(r"[2-9]$|detail$", header_words.key(headers[n])))
    if field in SEVERAL:
        return columns
    first = min(found)[1]

    def translates(n: int) -> bool:
        in_other_script = bool(HAN.search(headers[n])) != bool(HAN.search(headers[first]))
        same_stem = header_words.stem(headers[n]) == header_words.stem(headers[first])
        return same_stem or (in_other_script and field in ("organization", "school"))

    return [first, *(n for n in columns if n != first and field in TRANSLATED and translates(n))]


def _columns(headers: Sequence[str], keys: list[str], chosen: Chosen) -> Columns:
    """The user's choices hold wherever the table has that header, and an empty choice turns a field off."""
    given = {
        field: [keys.index(key) for key in map(header_key, some) if key and key in keys]
        for field, some in chosen.items()
    }
    own = {field: list(dict.fromkeys(columns)) for field, columns in given.items() if columns}
    closed = {*own, *(field for field, some in chosen.items() if "" in some)}
    # Beside Text, HistText's Start and End are offsets.
    closed |= {"start", "end"} if "text" in keys and {"docid", "confidence"} & set(keys) else set()
    taken = {n for columns in own.values() for n in columns}
    meant: dict[str, list[tuple[int, int]]] = {}
    for n, meaning in enumerate(map(header_words.meaning, headers)):
        if meaning and meaning.field not in closed and n not in taken:
            meant.setdefault(meaning.field, []).append((meaning.affixes, n))
    found = {field: _of_one_field(field, some, headers) for field, some in meant.items()} | own
    for field, key in header_words.weak_headers():
        is_open = field not in found and field not in closed and not (field == "person" and "surname" in found)
        if is_open and key in keys and keys.index(key) not in taken:
            found[field] = [keys.index(key)]
            taken.add(keys.index(key))
    if len(own.get("person", ())) > 1:
        parts = {field_of(headers[n]): [n] for n in own["person"]}
        if parts.keys() == {"surname", "given_name"}:
            found |= {"surname": parts["surname"], "given_name": parts["given_name"]}
            del found["person"]
    elif "person" in found and ("surname" in found or "person" in own):
        found = {field: some for field, some in found.items() if field in own or field not in ("surname", "given_name")}
    return found


def _of_documents(keys: list[str], columns: Columns) -> Layout | None:
    about = _by_key(keys, _ENTITY_COLUMNS)
    if "document" not in about:
        return None
    if "type" in about and "text" in about:
        return Layout("entities", about)
    if "text" not in about and columns.keys() & LIFE and columns.keys() & {"person", "surname"}:
        return None
    if about.keys() & {"text", "source", "genre"} or (about.keys() & {"date", "title"} and "person" not in columns):
        return Layout("documents", _by_key(keys, _DOCUMENT_COLUMNS))
    return None


def cited_documents(headers: Sequence[str]) -> Layout | None:
    """A table of people may also give the source and the date of each entry that it cites."""
    found = _of_documents(list(map(header_key, headers)), {})
    return found if found and "source" in found.columns else None


def _of_ties(keys: list[str], columns: Columns, has_post: bool) -> Layout | None:
    labels = [keys.index(key) for key in ("type", "label", "interaction") if key in keys]
    for ends in _ENDS:
        if set(ends) <= set(keys) and not columns.keys() & {"person", "surname"} and not has_post:
            one, other = map(keys.index, ends)
            if "relative" in columns or "relative_id" in columns or "relation" in columns or labels or "weight" in keys:
                rest = {field: found for field, found in columns.items() if not {one, other} & {*found}}
                suffix = "_id" * ends[0].endswith("id")
                columns = rest | {"person" + suffix: [one], "relative" + suffix: [other]}
    if not (columns.keys() & {"relative", "relative_id"} and columns.keys() & _NAMING):
        return None
    if has_post and "relation" not in columns:
        return None
    return Layout("relations", _only({"relation": labels} | columns if labels else columns, _FIELDS_OF["relations"]))


def sign(keys: list[str], name: str, sorts: Collection[str] = ("people", "bodies", "places")) -> str | None:
    """Which of these sorts the table's name, or else its headers, point to."""
    words = (*reversed(re.findall(r"[^\W\d_]+", name)), *keys)
    return next((sort for word in words if (sort := header_words.signs().get(header_words.key(word))) in sorts), None)


def _of_things(headers: Sequence[str], keys: list[str], columns: Columns, name: str) -> Layout | None:
    """A table in which each row describes a body or a place, which its first columns name."""
    if columns.keys() & (LIFE | {"person_id", "surname", "title", "degree"}) or sum(map(bool, keys)) < 2:
        return None
    plain_id = [keys.index("id")] if "id" in keys else []
    sorts: tuple[tuple[Sort, str, str], ...] = (("bodies", "organization", "school"), ("places", "place", "city"))
    for sort, field, also in sorts:
        own, ids = columns.get(field) or columns.get(also), columns.get(f"{field}_id")
        leads = ids == [n for n, key in enumerate(keys) if key][:1]  # R's row names have no header
        if "person" in columns:
            is_bare_name = header_words.stem(headers[columns["person"][0]]) in ("name", "nom")
            is_about_them = leads or (sign(keys, name) == sort and not ids)
            own = columns["person"] if is_bare_name and is_about_them and not own else None
        elif "document" in columns:
            return None
        first = next(n for n, key in enumerate(keys) if key and [n] not in (plain_id, ids, columns.get("parent")))
        if (own and first in own) or (leads and "person" not in columns):
            found = columns | {field: own or [], f"{field}_id": ids or plain_id}
            return Layout(sort, _only({key: some for key, some in found.items() if some}, _FIELDS_OF[sort]))
    return None


def _of_people(keys: list[str], columns: Columns, chosen: Chosen, name: str) -> Layout | None:
    if "id" in keys and "label" in keys and "person" not in columns:
        columns = columns | {"person": [keys.index("label")]}
    is_named = bool(columns.keys() & {"person", "surname"})
    if (
        "id" in keys
        and is_named
        and "person_id" not in chosen
        and not any(keys.index("id") in one for one in columns.values())
    ):
        columns = {"person_id": [keys.index("id")]} | columns
    found = _only(columns, _OF_PEOPLE)
    if "node_type" in columns and (is_named or ("node_type" in chosen and found.keys() & _NAMING)):
        return Layout("nodes", found | {"node_type": columns["node_type"]})
    if is_named:
        said = sum(map(len, found.values())) - ("document" in found)
        is_sure = said > 1 or "person" in chosen or "start" in columns or sign(keys, name) == "people"
    else:
        describes = "document" in found and any(key and key not in _ENTITY_COLUMNS for key in keys)
        is_sure = bool("person_id" in found or found.keys() & LIFE or "document" in chosen or describes)
        is_sure &= sum(map(bool, keys)) > 1
    return Layout("people", found) if is_sure else None


def _stands_with_life(place: int, columns: Columns, headers: Sequence[str]) -> bool:
    """In `Name, Location, Birth, Institution`, the place is more likely the person's than the post's."""
    post = min(found[0] for field, found in columns.items() if field in _POST | _DATES | {"title", "parent"})
    is_vague = header_words.stem(headers[place]) in _VAGUE_PLACES
    return is_vague and max(place, columns["birth"][0]) < post


def _of_posts(columns: Columns, keys: list[str], chosen: Chosen, headers: Sequence[str]) -> Layout:
    if "title" not in columns and columns.keys() >= {"before", "after"} and not columns.keys() & {"degree", "school"}:
        columns["former_title"], columns["title"] = columns.pop("before"), columns.pop("after")
    at_school = "school" in columns or any(field_of(headers[n]) == "school" for n in columns.get("organization", ()))
    education = "title" not in columns and ("degree" in columns or at_school)
    if "school" in columns and (education or "organization" not in columns):
        if not ("organization" in chosen and "organization" in columns):
            columns["organization"] = columns["school"]
    # In a list of graduates, City is where they live.
    if "city" in columns and not education:
        columns.setdefault("place", columns["city"])
    if "start" not in columns and "end" in columns and "date" in columns:
        columns["start"] = columns.pop("date")
    if "start" in columns and keys[columns.get("date", columns["start"])[0]] == "period":
        del columns["date"]
    unused = {"school", "city", "node_type", *_OF_TIES}
    if "birth" in columns and not columns.keys() & {"birth_place", "native_place"} and "place" not in chosen:
        if "place" in columns and _stands_with_life(columns["place"][0], columns, headers):
            del columns["place"]
    unused |= set() if education or "degree" in columns else {"field"}
    # With no town beside it, Province is as likely to be where the person came from.
    unused |= set() if "place" in columns or "province" in chosen else {"province"}
    return Layout("studies" if education else "posts", _only(columns, columns.keys() - unused))


def layout(headers: Sequence[str], chosen: Chosen, name: str = "") -> Layout | None:
    """`name` is that of the file and the sheet, which may say what a table of bare names is about."""
    keys = [header_key(header) if len(header) < 100 else "" for header in headers]
    if "decision" in keys and {"othername", "setname", "setwikidata", "setmcbd"} & set(keys):
        return Layout("decisions", {key: [n] for n, key in enumerate(keys)})
    if len((about := _by_key(keys, _CONCORDANCE_COLUMNS)).keys() & {"document", "before", "text", "after"}) == 4:
        if {"matched", "match"} & set(keys):
            return Layout("concordance", about | _by_key(keys, {"matched": "text", "match": "text", "type": "type"}))
    pairs = {
        key[:-4]: [n, keys.index(key[:-4] + "strd")]
        for n, key in enumerate(keys)
        if key.endswith("srce") and key[:-4] + "strd" in keys
    }
    columns = _columns(headers, keys, chosen)
    has_holder, cites = bool(columns.keys() & _NAMING), bool({"docid", "documentid"} & set(keys))
    has_post = bool(columns.keys() & _POST) or (
        "title" in columns and (keys[columns["title"][0]] != "title" or not cites or "title" in chosen)
    )
    if pairs and not (has_post and has_holder):
        return Layout("corrections", pairs)
    found = _of_ties(keys, columns, has_post) or (None if has_post else _of_documents(keys, columns))
    if found or (
        found := None if "person" in chosen and "person" in columns else _of_things(headers, keys, columns, name)
    ):
        return found
    has_post = has_post or "title" in columns or columns.keys() >= {"before", "after"}
    if has_post and has_holder:
        return _of_posts(columns, keys, chosen, headers)
    if has_post:
        is_like_posts = len(columns.keys() & {"title", "organization", "school", "degree", "start"}) > 1
        return Layout("posts with no holder", columns) if is_like_posts else None
    return _of_people(keys, columns, chosen, name) if has_holder or "label" in keys else None


def score(headers: Sequence[str], chosen: Chosen, name: str = "") -> int:
    found = layout(headers, chosen, name)
    # A row of data may begin with "Company", but a header has no numbers.
    if not found or (len(found.columns) == 1 and any(map(str.isdecimal, headers))):
        return 0
    return len(found.columns)
