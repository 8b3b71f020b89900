"""The filters that a user may put on the claims, checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, SupportsIndex, TypedDict

from kg.dates.years import PeriodLike, Years, period_of
from kg.problems import KgError, one_of
from kg.questions.conditions import Condition, Where, as_texts
from kg.store.kinds import AFFILIATION_TYPES

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

GRADES = ("certain", "possible", "undated")
CLAIMS = AFFILIATION_TYPES | {"all": list(dict.fromkeys(one for types in AFFILIATION_TYPES.values() for one in types))}
type Several = str | Iterable[str]


class Asked(TypedDict, total=False):
    """The filters, as docs/reference/networks.md describes them."""

    period: PeriodLike | None
    grade: str | None
    organization_type: Several | None
    source: Several | None
    claims: str | None
    roll_up: bool
    without: Several | None
    max_members: int | None
    ego: str | None
    radius: int | None
    k: int | None
    of: Several | None
    max_ties: int | None
    where: Where | None
    color: str | None
    largest_component: bool


@dataclass(frozen=True)
class Filters:
    period: Years | None = None
    grade: str = "undated"
    organization_type: Sequence[str] = ()
    source: Sequence[str] = ()
    claims: str = "all"
    roll_up: bool = False
    without: Sequence[str] = ()
    max_members: int | None = None
    ego: str | None = None
    radius: int = 1
    k: int = 0
    of: Sequence[str] = ("person",)
    max_ties: int = 2_000_000
    where: Sequence[str] = ()
    color: str | None = None
    largest_component: bool = False


def only_where(conditions: Sequence[Condition]) -> str:
    """The conditions as a sentence of a caption, if there are any."""
    return f"Only where {' and '.join(map(str, conditions))}." * bool(conditions)


def checked(what: str, asked: Asked, takes: Sequence[str], claims: str = "all", grade: str = "undated") -> Filters:
    """A filter that would have no effect on `what` is refused, so that nobody believes that it was applied."""
    given = {name: value for name, value in asked.items() if value is not None and value is not False and value != []}
    if foreign := [name for name in given if name not in takes]:
        raise KgError(f"{what} does not take {' or '.join(foreign)}. It takes: {', '.join(takes)}.")
    if "radius" in given and "ego" not in given:
        raise KgError("radius is the reach of an ego network. Give ego too.")

    def read(name: str, value: object) -> object:
        if name == "period":
            return period_of(value)  # type: ignore[arg-type]
        if name == "where":
            return as_texts(value)  # type: ignore[arg-type]
        if name in ("grade", "claims"):
            return one_of(name, value, GRADES if name == "grade" else CLAIMS)
        if name in ("organization_type", "source", "without", "of"):
            return [*map(str, value)] if isinstance(value, Iterable) and not isinstance(value, str) else [str(value)]
        if name in ("max_members", "radius", "k", "max_ties"):
            if not isinstance(value, SupportsIndex) or not 0 <= int(value) < 2**62:
                raise KgError(f"{name} must be a whole number, 0 or more, and {value!r} is not.")
            return int(value)
        return str(value) if name in ("ego", "color") else bool(value)

    return Filters(**{"claims": claims, "grade": grade} | {name: read(name, value) for name, value in given.items()})  # type: ignore[arg-type]


def organization_types(connection: DuckDBPyConnection, asked: Sequence[str]) -> list[str] | None:
    """The graph's types that are these, or lie under them. `org.` may be left off."""
    if not asked:
        return None
    rows = connection.execute("SELECT DISTINCT concept FROM entities WHERE kind = 'organization' ORDER BY 1").fetchall()
    known, chosen = [one for (one,) in rows if one], []
    for wording in asked:
        type_ = f"org.{wording.strip().lower().removeprefix('org').strip('.')}".strip(".")
        if not (fitting := [one for one in known if f"{one}.".startswith(f"{type_}.")]):
            raise KgError(f"No organisation has the type “{wording}”. This graph has: {', '.join(known)}.")
        chosen += fitting
    return chosen
