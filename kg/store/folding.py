"""Which claims are of one post, and what their dates say together. The claims themselves stay as they are."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from functools import partial
from itertools import combinations, groupby, product
from typing import TYPE_CHECKING, NamedTuple

from kg import resources
from kg.gazetteer import Gazetteer
from kg.names import titles
from kg.names.folding import HAN
from kg.store import database, schema
from kg.store.nearness import Bond, Nearness, Neighbours, Seat
from kg.wording import Lexicon

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Two sources that date the start or the end of a post so many years apart are still taken to mean one post.
_SLIP = 2
_MOST_COMPARED = 200  # different claims of one person in one body; beyond that only those that say the same fold
type Nested = Container[tuple[str | None, str | None]]  # pairs of a place and one that it lies within


class _Claim(NamedTuple):
    kind: str
    subject_id: str
    object_id: str | None
    object: str | None
    claim_id: str
    document: str
    row: int | None
    spell: int | None
    title: str | None
    role_id: str | None
    place: str | None
    place_id: str | None
    acting: bool
    first_year: int | None
    last_year: int | None
    start_earliest: date | None
    start_latest: date | None
    end_earliest: date | None
    end_latest: date | None
    certain_until: int | None
    possible_from: int | None
    possible_until: int | None

    @property
    def says(self) -> tuple[Hashable, ...]:
        dates = self.first_year, self.last_year, self.start_earliest, self.end_latest
        return self.object_id, self.role_id, self.place_id, *dates

    @property
    def seat(self) -> Seat:
        return Seat(self.object_id, self.object, self.place, self.title or "")

    @property
    def has_start(self) -> bool:
        return bool(self.start_earliest and self.start_latest)

    @property
    def has_end(self) -> bool:
        return bool(self.end_earliest and self.end_latest)


class Fold(NamedTuple):
    """A row of the table `folds`: a claim that shares its post with others, and that post."""

    claim_id: str
    post_id: str
    body_id: str | None
    main_body_id: str | None  # of the bodies that its claims name, the one with most claims in the graph
    role_id: str | None
    place_id: str | None
    first_year: int | None
    last_year: int | None
    certain_until: int | None
    possible_from: int | None
    possible_until: int | None
    disputed: bool
    reason: str


class Fit(IntEnum):
    """How well two claims fit one post. The surer fits are settled first."""

    NONE = 0
    NO_TITLE = 1
    UNDATED = 2
    ONE_TITLE = 3
    DISPUTED = 4
    DATED = 5
    SAME = 6


_REASONS = {
    Fit.NO_TITLE: "one source gives no title, and nothing else fits",
    Fit.UNDATED: "titles that can be the same, and no other spell fits",
    Fit.ONE_TITLE: "the same title, and no other spell has it",
    Fit.DISPUTED: "titles that can be the same, and dates that nearly agree",
    Fit.DATED: "titles and dates that can be the same",
    Fit.SAME: "the same title and years",
}
_BOND_REASONS = {
    Bond.NO_BODY: "; one source names no body",
    Bond.PARTLY: "; the names of the bodies partly translate each other",
    Bond.WITHIN: "; the name of one body translates part of the other's",
    Bond.UNIT: "; one source names a unit of the other's body",
}
_ONE_BODY = Nearness(Bond.ONE_BODY)
_CANDIDATES = f"""
SELECT {", ".join(f'"{column}"' for column in _Claim._fields)} FROM fold_candidates()
ORDER BY kind, subject_id, coalesce(object_id, role_id), document, start_char, claim_id
"""


class _Match(NamedTuple):
    """Compared as tuples are, so that the surer matches are the greater."""

    is_close: bool  # the claims have one body, or begin in one stated year
    fit: Fit
    nearness: Nearness


_NO_MATCH = _Match(False, Fit.NONE, Nearness(Bond.NONE))
_BEST_MATCH = _Match(True, Fit.SAME, _ONE_BODY)
type _Matcher = Callable[[_Claim, _Claim], _Match | None]


def _before(day: date | None, other: date | None) -> bool:
    return bool(day and other and day < other)


def dates_conflict(one: _Claim, other: _Claim) -> bool:
    return any(
        _before(a.start_latest, b.start_earliest)
        or _before(a.end_latest, b.end_earliest)
        or _before(a.end_latest, b.start_earliest)
        for a, b in ((one, other), (other, one))
    )


def _nearly_agree(one: _Claim, other: _Claim) -> bool:
    """For claims whose dates conflict. Nobody takes one degree twice at a school, however far apart the years."""
    if not (one.first_year and one.last_year and other.first_year and other.last_year) or one.acting != other.acting:
        return False
    if one.kind == "study" and one.title and other.title:
        return True
    if _before(one.end_latest, other.start_earliest) or _before(other.end_latest, one.start_earliest):
        return False
    if max(one.first_year, other.first_year) < min(one.last_year, other.last_year):
        return True
    gaps = [abs(one.first_year - other.first_year)] if one.start_earliest or other.start_earliest else []
    gaps += [abs(one.last_year - other.last_year)] if one.end_latest or other.end_latest else []
    return min(gaps, default=_SLIP + 1) <= _SLIP


def _places_differ(one: _Claim, other: _Claim, nested: Nested) -> bool:
    if not (one.place and other.place) or bool(HAN.search(one.place)) != bool(HAN.search(other.place)):
        return False
    pair = one.place_id, other.place_id
    return pair[0] != pair[1] and pair not in nested and pair[::-1] not in nested


def fit(one: _Claim, other: _Claim, nested: Nested) -> Fit:
    if one.document == other.document or _places_differ(one, other, nested):
        return Fit.NONE
    if one.says[1:] == other.says[1:]:
        return Fit.SAME
    if one.title and other.title and one.role_id != other.role_id and not titles.can_be_one(one.title, other.title):
        return Fit.NONE
    lacks_title = bool(one.title) != bool(other.title)
    if dates_conflict(one, other):
        return Fit.DISPUTED if not lacks_title and _nearly_agree(one, other) else Fit.NONE
    if max(one.possible_from or 0, other.possible_from or 0) > min(
        one.possible_until or 9999, other.possible_until or 9999
    ):
        return Fit.NONE
    if lacks_title:
        return Fit.NO_TITLE
    if one.first_year and other.first_year:
        return Fit.DATED
    return Fit.ONE_TITLE if one.title and one.role_id == other.role_id else Fit.UNDATED


def _in_one_body(one: _Claim, other: _Claim, nested: Nested) -> _Match | None:
    return _Match(True, found, _ONE_BODY) if (found := fit(one, other, nested)) else None


def _in_any_body(one: _Claim, other: _Claim, nested: Nested, neighbours: Neighbours) -> _Match | None:
    """The less the bodies have in common, the more the dates must."""
    if (one.object_id or one.role_id) == (other.object_id or other.role_id):
        return _in_one_body(one, other, nested)
    if not (one.title and other.title and (found := fit(one, other, nested))):
        return None
    if one.seat.is_worded_like(other.seat):
        # Sources in one language are believed if they name two bodies. Only a table may lack the column for units.
        is_same_row = one.row and other.row and one.role_id == other.role_id and found in (Fit.SAME, Fit.ONE_TITLE)
        nearness = neighbours.of_units(one.seat, other.seat) if is_same_row else Nearness(Bond.NONE)
    else:
        nearness = neighbours.nearness(one.seat, other.seat)
    if one.has_start and other.has_start and one.first_year == other.first_year:
        return _Match(True, found, nearness) if nearness.bond else None
    is_membership = neighbours.is_membership(one.title) or neighbours.is_membership(other.title)
    return _Match(False, found, nearness) if nearness.bond >= Bond.WITHIN and not is_membership else None


@dataclass(eq=False)
class _Post:
    claims: list[_Claim]
    weakest: _Match = _BEST_MATCH

    def fits(self, other: _Post, match: _Matcher) -> _Match | None:
        """The best match between their claims, provided that all of them match."""
        if {claim.document for claim in self.claims} & {claim.document for claim in other.claims}:
            return None
        own, others = ({claim.says: claim for claim in post.claims}.values() for post in (self, other))
        found = [match(one, another) for one, another in product(own, others)]
        return max(filter(None, found)) if all(found) else None


def _saying_the_same(claims: Sequence[_Claim]) -> Iterator[_Post]:
    """A text may repeat itself, but two rows of a table, or two numbered spells, are two posts."""
    alike: dict[Hashable, dict[str, dict[Hashable, list[_Claim]]]] = {}
    for claim in claims:
        spells = alike.setdefault(claim.says, {}).setdefault(claim.document, {})
        spells.setdefault((claim.row, claim.spell), []).append(claim)
    for by_document in alike.values():
        single = [
            claim for spells in by_document.values() if len(spells) == 1 for spell in spells.values() for claim in spell
        ]
        yield from [_Post(single)] if single else []
        yield from (_Post(spell) for spells in by_document.values() if len(spells) > 1 for spell in spells.values())


def _gather(posts: list[_Post], match: _Matcher) -> list[_Post]:
    """The best matches are joined first. A post that fits two others which do not fit each other joins neither."""
    if len(posts) > _MOST_COMPARED:
        return posts
    least = None
    while True:
        fits = {pair: found for pair in combinations(posts, 2) if (found := pair[0].fits(pair[1], match))}
        if not (least := max((one for one in fits.values() if not least or one < least), default=None)):
            return posts
        fits |= {(other, one): found for (one, other), found in fits.items()}
        near = {post: [other for other in posts if fits.get((post, other), _NO_MATCH) >= least] for post in posts}
        decided = {post for post in posts if all(pair in fits for pair in combinations(near[post], 2))}
        for post in list(posts):
            for other in near[post]:
                if {post, other} <= decided and (found := post.fits(other, match)):
                    post.claims += other.claims
                    post.weakest = min(post.weakest, other.weakest, found, key=lambda one: (one.nearness.bond, one.fit))
                    decided.remove(other)
                    posts.remove(other)


def _fullness(wording: str | None) -> tuple[bool, int, str]:
    wording = wording or ""
    return bool(HAN.search(wording)), len(wording), wording


def _folds(post: _Post, nested: Nested, neighbours: Neighbours, sizes: Mapping[str, int]) -> Iterator[Fold]:
    """Where the dates are disputed, only the years that all sources allow are certain, and the rest are possible."""
    claims = post.claims
    dated = [one for one in claims if one.first_year]
    starts, ends = [one for one in dated if one.has_start], [one for one in dated if one.has_end]
    first = last = certain_until = possible_from = None
    possible_until = min((one.possible_until for one in claims if one.possible_until), default=None)
    if dated:
        started = [max(one.first_year or 0 for one in starts)] if starts else []
        first = min([*started, *(one.first_year or 0 for one in dated if not one.has_start)])
        last = max(first, (min if ends else max)(one.last_year or 0 for one in ends or dated))
        certain_until = last if ends else max(one.certain_until or last for one in dated)
        possible_from = min(first, *(one.possible_from or first for one in starts or dated))
        ended_by = [one.end_latest.year for one in claims if one.end_latest and not ends]
        possible_until = max(certain_until, min([max(one.possible_until or last for one in ends or dated), *ended_by]))
    distinct = {one.says: one for one in claims}.values()
    disputed = any(dates_conflict(one, other) for one, other in combinations(distinct, 2))
    # The title is the fullest one in the language of the sources, and the place the smallest.
    titled = max(claims, key=lambda one: _fullness(one.title))
    places = sorted({one.place_id for one in claims if one.place_id})
    place = max(places, key=lambda own: sum((own, other) in nested for other in places), default=None)
    # The body is the smallest unit, and then the fullest name in the language of the sources.
    seated = max(
        claims,
        key=lambda one: (
            sum(neighbours.is_unit(one.object_id, other.object_id) for other in claims),
            _fullness(one.object),
        ),
    )
    main = max(sorted({one.object_id for one in claims if one.object_id}), key=sizes.__getitem__, default=None)
    post_id = "p" + min(one.claim_id for one in claims)[1:]
    for claim in claims:
        yield Fold(
            claim_id=claim.claim_id,
            post_id=post_id,
            body_id=seated.object_id,
            main_body_id=main,
            role_id=titled.role_id,
            place_id=place,
            first_year=first,
            last_year=last,
            certain_until=certain_until,
            possible_from=possible_from,
            possible_until=possible_until,
            disputed=disputed,
            reason=_REASONS[post.weakest.fit] + _BOND_REASONS.get(post.weakest.nearness.bond, ""),
        )


def derive(connection: DuckDBPyConnection, gazetteer: Gazetteer, words: Lexicon) -> None:
    """Make the table `folds`. Claims of one body are folded first, and what is left is compared across bodies."""
    connection.execute(resources.text("store/folding.sql"))
    nested = set(connection.execute("FROM nested_places()").fetchall())
    neighbours = Neighbours(connection.execute("FROM named_units").fetchall(), gazetteer, words)
    across = set(connection.execute("SELECT 'tenure', subject_id FROM compared_across").fetchall())
    sizes = dict(connection.execute("SELECT object_id, count(*) FROM claims GROUP BY 1").fetchall())
    in_one_body = partial(_in_one_body, nested=nested)
    in_any_body = partial(_in_any_body, nested=nested, neighbours=neighbours)
    claims, folds = map(_Claim._make, database.stream(connection.execute(_CANDIDATES))), list[Fold]()
    for person, own in groupby(claims, key=lambda one: (one.kind, one.subject_id)):
        by_body = (list(group) for _, group in groupby(own, key=lambda one: one.object_id or one.role_id))
        posts = [post for group in by_body for post in _gather(list(_saying_the_same(group)), in_one_body)]
        posts = _gather(posts, in_any_body) if person in across else posts
        folds += (row for post in posts if len(post.claims) > 1 for row in _folds(post, nested, neighbours, sizes))
    schema.replace_table(connection, "folds", Fold, folds)
