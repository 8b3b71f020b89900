"""The answer to a query as columns and rows of Python values."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

from pyoxigraph import Literal, QueryBoolean, QuerySolutions, Triple

from kg.export.terms import expand

type ResultRows = tuple[list[str], Iterator[tuple[object, ...]]]
_VALUES = {
    expand("xsd:integer"): int,
    expand("xsd:decimal"): float,
    expand("xsd:double"): float,
    expand("xsd:boolean"): lambda text: text in ("true", "1"),
    expand("xsd:date"): date.fromisoformat,
}


def python_value(term: object) -> object:
    if isinstance(term, Literal) and (convert := _VALUES.get(term.datatype.value)):
        with suppress(ValueError):
            return convert(term.value)  # type: ignore[operator]
    return None if term is None else getattr(term, "value", str(term))


def as_rows(result: QuerySolutions | QueryBoolean | Iterable[Triple]) -> ResultRows:
    if isinstance(result, QueryBoolean):
        return ["answer"], iter([(bool(result),)])
    names = (
        [one.value for one in result.variables]
        if isinstance(result, QuerySolutions)
        else ["subject", "predicate", "object"]
    )
    return names, (tuple(map(python_value, row)) for row in result)
