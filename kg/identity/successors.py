"""An English name that stands for a body and its successor is divided by date, so that it cannot fuse them."""

from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING

from kg.identity import dividing, merging
from kg.identity.body_records import Bodies, BodyRecord, has_both_languages
from kg.identity.clusters import Clusters
from kg.names.folding import fold
from kg.names.known_bodies import KnownBody
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def divide(connection: DuckDBPyConnection, words: Lexicon, left_to_user: Collection[str]) -> list[str]:
    """The new records. The period with most claims keeps the old record, and so its undated claims and its units.

    `left_to_user` are the folded names that must go on meaning one record.
    """
    if not has_both_languages(connection):
        return []
    bodies, made = Bodies(connection, Clusters(), words), list[str]()
    spanning = [
        (one, periods)
        for one in bodies.records
        if not one.in_chinese and fold(one.name) not in left_to_user and len(periods := _periods(bodies, one)) > 1
    ]
    if spanning:
        merging.merge_on_evidence(connection, bodies.clusters, [])
    staff = _staff(bodies) if spanning else {}
    for record, periods in spanning:
        people = {bodies.clusters.root(stay.person) for stay in bodies.stays[record.id]}
        if any(people & staff.get(body, set()) for body in periods):
            for body in sorted(periods, key=lambda body: (periods[body], body.first_year))[:-1]:
                new = dividing.by_period(connection, [record.id], record.id, body.first_year, body.last_year)
                made += [new] if new else []
    return made


def _periods(bodies: Bodies, record: BodyRecord) -> dict[KnownBody, int]:
    """How many of a record's claims begin in the years of each body that bore its name."""
    return {
        body: claims
        for body in bodies.known.successors(record.name)
        if (
            claims := sum(
                body.first_year <= (stay.first_year or -1) <= body.last_year for stay in bodies.stays[record.id]
            )
        )
    }


def _staff(bodies: Bodies) -> dict[KnownBody, set[str]]:
    """The people of each known body, under its Chinese names."""
    staff = defaultdict[KnownBody, set[str]](set)
    for one in bodies.records:
        for found in bodies.identify(one.wording) if one.in_chinese else ():
            staff[found.body] |= {bodies.clusters.root(stay.person) for stay in bodies.stays[one.id]}
    return staff
