"""People in newspapers whose title, body and date fit a post in a biography or a table: 孔部長 in 1935."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from kg.identity.comparing import Feature
from kg.identity.profiles import Profile
from kg.names import romanisation, specificity
from kg.names.folding import HAN, fold

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MENTIONED = """
SELECT DISTINCT records.entity_id, records.name, tenures.title, organization_id, organization, year(first_day)
FROM records JOIN documents USING (document)
LEFT JOIN tenures ON person_id = records.entity_id AND tenures.document = records.document
WHERE kind = 'person' AND genre = 'newspaper' AND first_day NOTNULL ORDER BY ALL
"""
_POSTS = """
SELECT DISTINCT person_id, tenures.title, organization_id, organization, first_year, certain_until, possible_from,
       possible_until
FROM tenures JOIN documents USING (document)
WHERE genre <> 'newspaper' AND tenures.title NOTNULL AND first_year NOTNULL ORDER BY ALL
"""


class _Mentioned(NamedTuple):
    entity_id: str
    name: str
    title: str | None
    body_id: str | None
    body: str | None
    year: int


class _Post(NamedTuple):
    person_id: str
    title: str
    body_id: str | None
    body: str | None
    first_year: int
    certain_until: int
    possible_from: int
    possible_until: int


def _surnames(name: str) -> set[str]:
    if not HAN.search(name):
        return {reading.surname for reading in romanisation.split_latin(name)} or set(name.lower().split()[-1:])
    return {fold(split[0] if (split := romanisation.split_chinese(name)) else name[0])}


def _wordings(post: _Post) -> set[str]:
    """The body with the title. 財政部 and 部長 are also written 財政部長."""
    body, title = fold(post.body or ""), fold(post.title)
    return {body + title, body + title.removeprefix(body[-1:])}


def _fit(mention: _Mentioned, title: str, post: _Post) -> Feature | None:
    if not post.possible_from <= mention.year <= post.possible_until:
        return None
    own, wordings = fold(post.title), _wordings(post)
    if not (own.endswith(title) or (title.endswith(own) and any(one.endswith(title) for one in wordings))):
        return None
    if mention.body and post.body:
        body, other = fold(mention.body), fold(post.body)
        if not (mention.body_id == post.body_id or other.endswith(body) or body.endswith(other)):
            return None
    same_body = bool(mention.body and post.body) or len(title) > len(own)
    certain = post.first_year <= mention.year <= post.certain_until
    wording = f"{post.title}{f' at {post.body}' if post.body else ''} {'' if certain else 'perhaps '}in {mention.year}"
    return Feature("post", 0.12 + 0.15 * same_body + 0.1 * certain, wording)


def _titles(mention: _Mentioned) -> Iterator[tuple[str, str, bool]]:
    """The surname, the title, and whether the name says no more than these. The title may be part of the name."""
    name = specificity.without_honorific(mention.name) if HAN.search(mention.name) else mention.name
    for surname in _surnames(name) if name else ():
        rest = fold(name).removeprefix(surname)
        if mention.title:
            title = fold(mention.title)
            yield surname, title, rest in ("", title) or not specificity.is_full_person_name(mention.name)
        elif len(rest) > 1:
            yield surname, rest, True


def fitting_posts(
    connection: DuckDBPyConnection, known: Mapping[str, Profile]
) -> dict[tuple[str, str], tuple[Feature, bool]]:
    """For a mentioned person and the holder of a post: how well it fits, and whether the paper gives a surname only."""
    mentioned = list(map(_Mentioned._make, connection.execute(_MENTIONED).fetchall()))
    posts = defaultdict[tuple[str, str], list[_Post]](list)
    for post in map(_Post._make, connection.execute(_POSTS).fetchall() if mentioned else ()):
        for surname in {surname for name in known[post.person_id].full_names for surname in _surnames(name)}:
            posts[surname, fold(post.title)[-2:]].append(post)
    found: dict[tuple[str, str], tuple[Feature, bool]] = {}
    for mention in mentioned:
        for surname, title, is_short in _titles(mention):
            for post in posts.get((surname, title[-2:]), ()):
                if post.person_id != mention.entity_id and (feature := _fit(mention, title, post)):
                    pair = mention.entity_id, post.person_id
                    found[pair] = max(found.get(pair, (feature, is_short)), (feature, is_short))
    return found
