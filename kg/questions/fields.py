"""The fields by which claims and entities are filtered, counted and coloured: built-in ones and the user's own.

A field's SQL reads a row of `claims`, which the statement around it must call `claim`.
"""

import json
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, NamedTuple

from kg import resources
from kg.gazetteer import Context, Gazetteer
from kg.problems import KgError
from kg.questions.lookup import GraphDirectory, candidates
from kg.store.database import literal
from kg.store.kinds import RELATION, STUDY, TENURE
from kg.wording import fold_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# In front of a name, this asks for the built-in field though a table has a column of that name.
BUILT_IN_PREFIX = "kg:"
_OWNER_KEYS = {"claim": "claim_id", "organization": "object_id", "place": "place_id", "person": "subject_id"}
_ROW = "row"  # the owner of a cell as it was written, which may describe any end of its claim
_MOST_SHOWN = 12


class Lookup(NamedTuple):
    """One way from a claim to a value."""

    owner: str  # whose value it is: the claim's, or its person's, organization's, place's or document's
    key: str  # SQL on the claim
    values: str | None = None  # selects an `id` and a `value` for each key. With none, the key is the value


class Field(NamedTuple):
    name: str
    lookups: Sequence[Lookup]  # the first that has a value for a claim decides
    kind: str | None = None  # of the entities whose names are its values
    ids: Lookup | None = None  # of the places whose names are its values
    spellings: str | None = None  # selects the `id` of each entity that a table has, and its `cell` there

    @property
    def owners(self) -> set[str]:
        return {one.owner for one in self.lookups}

    @property
    def parts_units(self) -> bool:
        """Whether it gives a department a value apart from its university's."""
        return self.kind == "organization" and (self.spellings is not None or _BUILT_IN["organization"] in self.lookups)

    def joined(self, alias: str) -> tuple[str, str]:
        """Its value, and the joins that this needs. They repeat a claim that has several values."""
        named = {f"{alias}_{number}": one for number, one in enumerate(self.lookups)}
        values = (f"{name}.value" if one.values else one.key for name, one in named.items())
        joins = (
            f"LEFT JOIN ({one.values}) {name} ON {name}.id = {one.key}" for name, one in named.items() if one.values
        )
        return f"coalesce({', '.join(values)})", " ".join(joins)

    def among(self, wanted: Sequence[str], alias: str) -> tuple[str, str]:
        """As `joined`, for whether any of its values is wanted. It is NULL for a claim with no value."""
        tests = [
            one._replace(
                values=f"SELECT id, bool_or({_is_in('value', wanted)}) AS value FROM ({one.values}) GROUP BY 1"
            )
            if one.values
            else one._replace(key=_is_in(one.key, wanted))
            for one in self.lookups
        ]
        return self._replace(lookups=tests).joined(alias)

    def of_claims(self, claims: str = "claims") -> str:
        """Selects each claim's id and two ends, with each of its values."""
        value, joins = self.joined("field")
        ends = "claim.claim_id AS id, claim.subject_id, claim.object_id"
        return f"FROM (SELECT {ends}, {value} AS value FROM {claims} AS claim {joins}) WHERE value NOTNULL"

    def of_owners(self) -> str:
        """Selects the `id` and `value` of the entities that have a value of their own."""
        own = [f"({one.values})" for one in self.lookups if one.owner not in ("claim", "document", _ROW)]
        return " UNION ".join(own) or "SELECT '' AS id, '' AS value LIMIT 0"

    def through_claims(self, claims: str = "claims") -> str:
        """Selects the `id` and `value` of people by their claims, and of bodies too where the value is a claim's."""
        ends = "[subject_id, object_id]" if self.owners & {"claim", "document"} else "[subject_id]"
        return f"SELECT DISTINCT unnest({ends}) AS id, value FROM ({self.of_claims(claims)})"


def _is_in(value: str, wanted: Sequence[str]) -> str:
    return f"{value}::VARCHAR IN ({', '.join(map(literal, wanted))})" if wanted else f"{value} <> {value}"


def _selected(owner: str, id_: str, value: str, rows: str, key: str | None = None) -> Lookup:
    values = f"FROM (SELECT DISTINCT {id_} AS id, ({value})::VARCHAR AS value FROM {rows}) WHERE value NOTNULL"
    return Lookup(owner, key or f"claim.{_OWNER_KEYS[owner]}", values)


def _of_entity(owner: str, value: str) -> Lookup:
    kinds = ("organization", "work") if owner == "organization" else (owner,)
    return _selected(owner, "entity_id", value, f"entities WHERE kind IN {[*kinds]}")


def _of_place(column: str) -> Lookup:
    return _selected("place", "entity_id", column, "graph.places")


def _of_home(property_: str, column: str) -> Lookup:
    homes = resources.text("questions/homes.sql")
    rows = f"({homes}) LEFT JOIN graph.places ON entity_id = object_id WHERE property = '{property_}'"
    return _selected("person", "subject_id", column, rows)


def _of_role(kind: str) -> Lookup:
    return _selected("claim", "role_id", "label", "roles", f"if(claim.kind = '{kind}', claim.role_id, NULL)")


def _of_name(type_: str) -> Lookup:
    return _selected("person", "entity_id", "name", f"names WHERE type = '{type_}'")


def _of_claim(value: str) -> Lookup:
    return Lookup("claim", f"({value})")


_FAR_END = f"if(claim.kind = '{RELATION.name}', claim.object_id, NULL)"
_PARENTS = "facts JOIN entities ON entity_id = object_id WHERE property = 'part_of'"
_INSTITUTIONS = """(
    SELECT own.entity_id, whole.label FROM entities AS own LEFT JOIN top_bodies() ON unit = own.entity_id
    JOIN entities AS whole ON whole.entity_id = coalesce(top, own.entity_id) WHERE own.kind IN ('organization', 'work')
)"""
_BUILT_IN = {
    "person": _of_entity("person", "label"),
    "person_id": _of_entity("person", "entity_id"),
    "mentioned_only": _of_entity("person", "mentioned_only"),
    "courtesy_name": _of_name("courtesy"),
    "art_name": _of_name("art"),
    "birth_year": _of_entity("person", "birth_year"),
    "birth_decade": _of_entity("person", "birth_year // 10 * 10"),
    "death_year": _of_entity("person", "death_year"),
    "birth_place": _of_home("birth_place", "coalesce(label, value)"),
    "birth_place_id": _of_home("birth_place", "object_id"),
    "birth_province": _of_home("birth_place", "province"),
    "birth_country": _of_home("birth_place", "country"),
    "native_place": _of_home("native_place", "coalesce(label, value)"),
    "native_place_id": _of_home("native_place", "object_id"),
    "native_province": _of_home("native_place", "province"),
    "native_country": _of_home("native_place", "country"),
    "wikidata": _of_entity("person", "wikidata"),
    "mcbd": _of_entity("person", "mcbd"),
    "organization": _of_entity("organization", "label"),
    "organization_id": _of_entity("organization", "entity_id"),
    "institution": _selected("organization", "entity_id", "label", _INSTITUTIONS),
    "parent": _selected("organization", "subject_id", "label", _PARENTS),
    "sector": _of_entity("organization", "sector"),
    "sector_basis": _of_entity("organization", "sector_basis"),
    "type": _of_entity("organization", "concept"),
    "place": _of_place("label"),
    "place_id": _of_place("entity_id"),
    "province": _of_place("province"),
    "country": _of_place("country"),
    "title": _of_role(TENURE.name),
    "degree": _of_role(STUDY.name),
    "field": _of_claim("claim.field"),
    "relation": _of_claim("claim.relation"),
    "wording": _of_claim(f"if(claim.kind = '{RELATION.name}', claim.title, NULL)"),
    "kinship": _of_claim("claim.kinship"),
    "object": _selected("claim", "entity_id", "label", "entities", _FAR_END),
    "first_year": _of_claim("claim.first_year"),
    "last_year": _of_claim("claim.last_year"),
    "decade": _of_claim("claim.first_year // 10 * 10"),
    "source": _selected("document", "document", "coalesce(source, document)", "documents", "claim.document"),
    "document": _selected("document", "document", "document", "documents", "claim.document"),
}
_AREAS = [lookup for name, lookup in _BUILT_IN.items() if name.endswith(("province", "country"))]
_OF_ROWS = "SELECT name, document FROM variable_owners WHERE owner = 'claim' AND basis NOT LIKE 'in rows%' ORDER BY ALL"
_WITHIN = """
WITH RECURSIVE below AS (
    SELECT unnest(?) AS id UNION SELECT subject_id FROM facts JOIN below ON object_id = id WHERE property = 'within'
) FROM below ORDER BY 1
"""
_KINDS_NAMED = {"person": "person"} | dict.fromkeys(("organization", "institution", "parent"), "organization")
_KINDS_NAMED |= dict.fromkeys(("place", "birth_place", "native_place"), "place")
# Other names of built-in fields, most of them those under which a table's columns are read.
_SYNONYMS = {
    **dict.fromkeys(("organisation", "school", "unit"), "organization"),
    **dict.fromkeys(("start", "date", "year"), "first_year"),
    "subject": "person",
    "relative": "object",
    "city": "place",
    "end": "last_year",
    "birth": "birth_year",
    "death": "death_year",
}
# A column that is read as one of these is a variable too, in every row.
_KEPT_WHOLE = ("person_id", "parent", "province", "birth_province", "native_province")
# Where a claim holds the cell of a field.
_HELD = {
    "person": "claim.subject",
    "person_id": "(claim.attributes ->> 'person_id')",
    "place": "claim.place",
    **dict.fromkeys(("title", "degree"), "claim.title"),
    **dict.fromkeys(("organization", "relative"), "claim.object"),
}


class _Column(NamedTuple):
    document: str
    header: str
    field: str


def _key(text: str) -> str:
    return fold_text(text.strip()).casefold()


def _built_in(name: str, shown: str) -> Field | None:
    name = _SYNONYMS.get(name, name)
    if name not in _BUILT_IN:
        return None
    kind = _KINDS_NAMED.get(name)
    return Field(shown, [_BUILT_IN[name]], kind, _BUILT_IN[f"{name}_id"] if kind == "place" else None)


def _as_spelt(built_in: Field, cells: Field, is_own_row: str) -> Field:
    """A body or a place goes by its commonest cell, so that other sources' claims are counted in the same row."""
    [lookup], (cell, joins) = built_in.lookups, cells.joined("cell")
    rows = f"SELECT {lookup.key} AS id, {cell} AS cell, count(*) AS uses FROM claims AS claim {joins}"
    used = f"{rows} WHERE {is_own_row} GROUP BY ALL"
    spellings = f"SELECT id, arg_min(cell, (-uses, cell)) AS cell FROM ({used}) WHERE cell NOTNULL GROUP BY id"
    values = f"SELECT id, coalesce(cell, value) AS value FROM ({lookup.values}) LEFT JOIN ({spellings}) USING (id)"
    return built_in._replace(lookups=[lookup._replace(values=values)], spellings=spellings)


def _near(asked: str, known: Iterable[str]) -> list[str]:
    by_key = {_key(one): one for one in known}
    close = get_close_matches(_key(asked), by_key, 5) + [key for key in by_key if _key(asked) in key][:5]
    return [by_key[key] for key in dict.fromkeys(close)]


class Fields:
    """The fields of one graph."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        spellings: dict[str, dict[str, list[str]]] = {}
        names: dict[str, str] = {}
        for name, owner in connection.execute(
            "SELECT DISTINCT name, owner FROM variable_owners ORDER BY ALL"
        ).fetchall():
            spellings.setdefault(names.setdefault(_key(name), name), {}).setdefault(owner, []).append(name)
        of_rows: dict[str, list[str]] = {}  # by header, the tables in which it describes each row alone
        for name, document in connection.execute(_OF_ROWS).fetchall():
            of_rows.setdefault(_key(name), []).append(document)
        self.variables = {
            _key(name): Field(
                name,
                [self._variable(owner, of[owner], of_rows.get(_key(name), [])) for owner in _OWNER_KEYS if owner in of],
            )
            for name, of in spellings.items()
        }
        # The tables' documents, each with the headers that were read as fields.
        self._tables: dict[str, dict[str, str]] = {
            document: json.loads(columns)
            for document, columns in connection.execute(
                "SELECT document, value FROM facts WHERE property = 'columns' ORDER BY 1"
            ).fetchall()
        }

    @staticmethod
    def _variable(owner: str, spellings: list[str], of_rows: list[str]) -> Lookup:
        """A blank in the tables `of_rows` stays blank, whatever another table says of the row's person or body."""
        rows = f"variables WHERE owner = '{owner}' AND name IN ({', '.join(map(literal, spellings))})"
        values = f"SELECT {'DISTINCT' * (owner != 'claim')} owner_id AS id, value FROM {rows}"
        key = f"claim.{_OWNER_KEYS[owner]}"
        if of_rows and owner != "claim":
            key = f"if(claim.claim_id NOTNULL AND claim.document IN ({', '.join(map(literal, of_rows))}), NULL, {key})"
        return Lookup(owner, key, values)

    def _column(self, name: str, columns: list[_Column]) -> Field:
        """A header that was read as a field: its cells for the rows of its tables, and that field for other claims."""
        first, lookups = columns[0], [lookup for one in columns for lookup in self._cells(one)]
        if own := self.variables.get("person_id" if first.field == "person_id" else _key(name)):
            lookups += own.lookups  # a header may be a variable in one table and a field in another
        taken, fields = _built_in(first.field, name), [*self._tables[first.document].values()]
        is_part = fields.count(first.field) > 1 or (first.field == "unit" and "organization" in fields)
        stands_for = None if is_part or first.field in _KEPT_WHOLE else taken
        documents = ", ".join(literal(one.document) for one in columns)
        is_own_row = f"claim.claim_id NOTNULL AND claim.document IN ({documents})"
        if stands_for and first.field in ("organization", "place"):
            stands_for = _as_spelt(stands_for, Field(name, lookups), is_own_row)
        lookups = [
            one if one.owner == _ROW else one._replace(key=f"if({is_own_row}, NULL, {one.key})::VARCHAR")
            for one in [*lookups, *(stands_for.lookups if stands_for else ())]
        ]
        return stands_for._replace(lookups=lookups) if stands_for else Field(name, lookups)

    def _cells(self, column: _Column) -> list[Lookup]:
        """The first mention of a row keeps a cell, unless the row's claim holds it as it was written."""
        document, held = literal(column.document), _HELD.get(column.field, "NULL")
        pointer = literal("/" + column.header.replace("~", "~0").replace("/", "~1"))
        quoted = literal(json.dumps(column.header, ensure_ascii=False) + ":")
        kept = f"""
            SELECT document, start_char, entity_id, attributes ->> {pointer} AS cell
            FROM mentions WHERE document = {document} AND contains(attributes, {quoted})
        """
        if not self._connection.execute(f"{kept} LIMIT 1").fetchall():
            return [Lookup(_ROW, f"if(claim.document = {document}, {held}, NULL)::VARCHAR")]
        rows = f"claims AS claim LEFT JOIN ({kept}) USING (document, start_char) WHERE document = {document}"
        lookups = [_selected(_ROW, "claim_id", f"nullif(coalesce(cell, {held}), '')", rows, "claim.claim_id")]
        with_no_claim = f"({kept}) ANTI JOIN claims USING (document, start_char) JOIN entities USING (entity_id)"
        kinds = self._connection.execute(f"SELECT DISTINCT kind FROM {with_no_claim} ORDER BY 1").fetchall()
        return lookups + [
            _selected(kind, "entity_id", "cell", f"{with_no_claim} WHERE kind = '{kind}'") for (kind,) in kinds
        ]

    def find(self, name: str) -> Field:
        """The user's own column comes before a built-in field of its name."""
        key = _key(name)
        read = [_Column(document, *pair) for document, fields in self._tables.items() for pair in fields.items()]
        if columns := [one for one in read if _key(one.header) == key]:
            return self._column(name, columns)
        if own := self.variables.get(key):
            return own._replace(name=name)
        if found := _built_in(key.removeprefix(BUILT_IN_PREFIX), name):
            return found
        known = [*(one.name for one in self.variables.values()), *(one.header for one in read), *_BUILT_IN]
        near = _near(name, known)
        advice = f"Did you mean {' or '.join(near)}?" if near else f"This graph has: {', '.join(dict.fromkeys(known))}."
        raise KgError(f"There is no field “{name}”. {advice}")

    def places_within(self, asked: str) -> list[str]:
        """The ids of the places of this name, and of all that lie in them."""
        named = [one.id for one in candidates(GraphDirectory(self._connection), asked, ["place"])]
        return [id_ for (id_,) in self._connection.execute(_WITHIN, [named]).fetchall()]

    def values(self, field: Field, asked: str) -> list[str]:
        """The values that a user means: as typed, or else in other letter case or characters, or by another name."""
        each = (
            f"SELECT value FROM ({one.values})"
            if one.values
            else f"SELECT {one.key}::VARCHAR AS value FROM claims claim"
            for one in field.lookups
        )
        every = f"SELECT DISTINCT value FROM ({' UNION ALL '.join(each)}) WHERE value NOTNULL"
        if self._connection.execute(f"{every} AND value = ?", [asked]).fetchall():
            return [asked]
        known = [value for (value,) in self._connection.execute(f"{every} ORDER BY 1").fetchall()]
        found = [value for value in known if _key(value) == _key(asked)]
        if not found and field.kind:
            cells = dict(self._connection.execute(field.spellings).fetchall()) if field.spellings else {}
            named = candidates(GraphDirectory(self._connection), asked, [field.kind])
            found = [cells.get(one.id, one.label) for one in named]
        if not found and any(one in _AREAS for one in field.lookups):
            place = Gazetteer().read(asked, Context(kinds=("province", "country"))).place
            found = [value for value in known if place and value == place.label]
        if found:
            return found
        near = _near(asked, known)
        listed = ", ".join(known[:_MOST_SHOWN]) + " and others" * (len(known) > _MOST_SHOWN) or "no values"
        advice = f"Did you mean {' or '.join(near)}?" if near else f"It has {listed}."
        raise KgError(f"The field {field.name} has no value “{asked}”. {advice}")
