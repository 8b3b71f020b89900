"""What the columns of a table hold, and so what sort of table it is."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import Literal, NamedTuple

from kg import resources
from kg.annotations.document import Metadata
from kg.formats.tabular.tables import header_key
from kg.names.folding import fold
from kg.problems import KgError

Sort = Literal["posts", "people", "relations", "documents", "entities", "decisions", "corrections"]
# A field may have several columns: spellings of one name, or the levels of a unit.
_SEVERAL = frozenset({"person", "unit", "other_name", "relation"})
_ONLY_OF_POSTS = frozenset({"place", "city", "start", "end", "date", "start_month", "end_month", "unit"})
_DOCUMENT_COLUMNS = {"docid": "document", "documentid": "document", "year": "year", "text": "text"}
_DOCUMENT_COLUMNS |= {name: name for name in Metadata.__slots__}
_ENTITY_COLUMNS = _DOCUMENT_COLUMNS | {name: name for name in ("type", "start", "end", "confidence")}


class Layout(NamedTuple):
    sort: Sort
    columns: dict[str, list[int]]
    education: bool = False

    def described(self, headers: Sequence[str]) -> str:
        pairs = (f"{field}={'+'.join(headers[n] for n in columns)}" for field, columns in self.columns.items())
        return f"{'degrees' if self.education else self.sort} ({', '.join(pairs)})"


@cache
def _fields() -> dict[str, str]:
    lines = resources.word_lines("formats/data/headers.txt")
    return {fold(header_key(header)): line[0] for line in lines for header in line}


def fields() -> list[str]:
    return list(dict.fromkeys(_fields().values()))


def field_of(header: str) -> str | None:
    return _fields().get(fold(header_key(header)))


def check_fields(chosen: Mapping[str, str]) -> None:
    for field in chosen.keys() - fields():
        close = get_close_matches(field, fields(), 1) or fields()
        raise KgError(f"A table has no field “{field}”. Use {', '.join(close)}.")


def _by_key(keys: list[str], known: dict[str, str]) -> dict[str, list[int]]:
    return {known[key]: [keys.index(key)] for key in keys if key in known}


def _claim_columns(keys: list[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """The user's choices hold wherever the table has that header, and an empty choice turns a field off."""
    wanted = {field: header_key(header) for field, header in chosen.items()}
    own = {field: [keys.index(key)] for field, key in wanted.items() if key and key in keys}
    off = {field for field, key in wanted.items() if not key}
    # Beside Text, HistText's Start and End are offsets.
    off |= {"start", "end"} if "text" in keys and {"docid", "confidence"} & set(keys) else set()
    found: dict[str, list[int]] = {}
    for n, key in enumerate(keys):
        field = _fields().get(fold(key))
        if field and field not in off and [n] not in own.values():
            if field not in own and (field in _SEVERAL or field not in found):
                found.setdefault(field, []).append(n)
    return found | own


def layout(headers: Sequence[str], chosen: Mapping[str, str]) -> Layout | None:
    keys = [header_key(header) if len(header) < 100 else "" for header in headers]
    if "decision" in keys and {"othername", "setname", "setwikidata", "setmcbd"} & set(keys):
        return Layout("decisions", {key: [n] for n, key in enumerate(keys)})
    pairs = {
        key[:-4]: [n, keys.index(key[:-4] + "strd")]
        for n, key in enumerate(keys)
        if key.endswith("srce") and key[:-4] + "strd" in keys
    }
    columns, about = _claim_columns(keys, chosen), _by_key(keys, _ENTITY_COLUMNS)
    if "relative" in columns and not columns.keys() & {"title", "degree", "organization", "school"}:
        columns = _by_key(keys, {"source": "person", "type": "relation"}) | columns
        if "person" in columns:
            return Layout("relations", columns)
    columns = {field: found for field, found in columns.items() if field not in ("relative", "relation")}
    has_post = bool(columns.keys() & {"organization", "school", "degree"}) or (
        "title" in columns and (keys[columns["title"][0]] != "title" or "document" not in about or "title" in chosen)
    )
    if pairs and not (has_post and columns.keys() & {"person", "person_id", "document"}):
        return Layout("corrections", pairs)
    if "document" in about and not has_post:
        if "type" in about and "text" in about:
            return Layout("entities", about)
        if about.keys() & {"text", "source", "genre"} or (about.keys() & {"date", "title"} and "person" not in columns):
            return Layout("documents", _by_key(keys, _DOCUMENT_COLUMNS))
        has_post = "title" in columns
    if not columns.keys() & {"person", "person_id", "document"}:
        return None
    if not has_post:
        facts = columns.keys() - _ONLY_OF_POSTS - {"field"}
        if "person" in columns and (len(facts - {"document"}) > 1 or len(columns["person"]) > 1 or "person" in chosen):
            return Layout("people", {field: columns[field] for field in columns if field in facts})
        return None
    at_school = "school" in columns or (
        "organization" in columns and _fields().get(fold(keys[columns["organization"][0]])) == "school"
    )
    education = "title" not in columns and ("degree" in columns or at_school)
    if "school" in columns and (education or "organization" not in columns):
        columns["organization"] = (
            columns["organization"] if "organization" in chosen and "organization" in columns else columns["school"]
        )
    columns.pop("school", None)
    if not education and "degree" not in columns:
        columns.pop("field", None)
    # In a list of graduates, City is where they live.
    if (city := columns.pop("city", None)) and not education:
        columns.setdefault("place", city)
    if "start" not in columns and "end" in columns and "date" in columns:
        columns["start"] = columns.pop("date")
    if "start" in columns and keys[columns.get("date", columns["start"])[0]] == "period":
        del columns["date"]
    return Layout("posts", dict(sorted(columns.items(), key=lambda item: item[1])), education)


def score(headers: Sequence[str], chosen: Mapping[str, str]) -> int:
    found = layout(headers, chosen)
    return len(found.columns) if found else 0
