"""`--where`: conditions on fields, as SQL."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kg.pictures.words import field_name
from kg.problems import KgError
from kg.questions.fields import Field, Fields
from kg.store.database import literal

# "FIELD=VALUE" or "FIELD!=VALUE", several of them, or a mapping from each field to a value or several.
type Where = str | Iterable[str] | Mapping[str, object]


class Condition(NamedTuple):
    """That a field has one of some values, or none of them. The value "" stands for having no value."""

    field: Field
    values: Sequence[str]
    negated: bool
    shown: Sequence[str] = ()  # the values as names, where they are the ids of places

    def __str__(self) -> str:
        values = (value or "empty" for value in self.shown or self.values)
        return f"{field_name(self.field.name)} is {'not ' * self.negated}{' or '.join(values)}"

    @property
    def failure(self) -> str:
        return f"where {self._replace(negated=not self.negated)}"

    def tested(self, alias: str) -> tuple[str, str]:
        """SQL for whether a claim has one of the values, and the joins that it needs."""
        return self.field.among([value for value in self.values if value], alias)

    def holds(self, test: str) -> str:
        return f"{'NOT ' * self.negated}coalesce({test}, {'' in self.values})"

    def failing_claims(self) -> str:
        test, joins = self.tested("field")
        return f"SELECT claim.claim_id FROM claims AS claim {joins} WHERE NOT ({self.holds(test)})"

    def entities(self) -> str:
        """Selects the entities that meet it, by a value of their own or else by those of their claims."""
        own = self.field.of_owners()
        values = f"({own}) UNION ALL FROM ({self.field.through_claims()}) ANTI JOIN ({own}) USING (id)"
        test = f"bool_or(value IN ({', '.join(map(literal, self.values))}))"
        rows = f"entities LEFT JOIN ({values}) ON id = entity_id"
        return f"SELECT entity_id FROM {rows} GROUP BY 1 HAVING {self.holds(test)}"


def entities_meeting(conditions: Iterable[Condition]) -> str:
    return " INTERSECT ".join(["SELECT entity_id FROM entities", *(f"({one.entities()})" for one in conditions)])


def as_texts(where: Where | None) -> list[str]:
    """
    >>> as_texts({"sex": "F", "decade": [1910, 1920], "sector!": None})
    ['sex=F', 'decade=1910', 'decade=1920', 'sector!=']
    """

    def each(values: object) -> Iterator[object]:
        yield from values if isinstance(values, Iterable) and not isinstance(values, str) else [values]

    if isinstance(where, Mapping):
        return [f"{name}={'' if one is None else one}" for name, values in where.items() for one in each(values)]
    return [str(one) for one in each(where or [])]


def read(fields: Fields, where: Where | None) -> list[Condition]:
    """Several values for one field are alternatives. All the conditions must hold."""
    found: dict[tuple[object, bool], Condition] = {}
    for text in as_texts(where):
        name, equals, value = (part.strip() for part in text.partition("="))
        if not equals or not name.removesuffix("!"):
            raise KgError(f"A condition is FIELD=VALUE or FIELD!=VALUE, and “{text}” is neither.")
        field, negated = fields.find(name.removesuffix("!").strip()), name.endswith("!")
        if field.ids:  # a place stands for all that lies in it
            field, shown = Field(field.name, [field.ids]), [value]
            values = fields.places_within(value) if value else [""]
        else:
            values = shown = fields.values(field, value) if value else [""]
        earlier = found.get(key := (tuple(field.lookups), negated), Condition(field, [], negated))
        found[key] = earlier._replace(values=[*earlier.values, *values], shown=[*earlier.shown, *shown])
    return list(found.values())
