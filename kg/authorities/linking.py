"""`kg link`: proposing an authority's items for the entities of a graph."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from kg.authorities import authority_files, wikidata
from kg.display import Progress
from kg.identity import link_tables, profiles, side_files, suggesting
from kg.identity.comparing import Comparer, Comparison, Feature, contested, is_spelt_alike
from kg.identity.ledger import NIL, Candidate, Item, Ledger
from kg.identity.profiles import EXACT, ROMANISED, Profile
from kg.identity.side_files import SideFiles
from kg.problems import KgError, counted
from kg.saving import as_path, replacing
from kg.settings import Settings
from kg.store import database, places

_MOST_PROPOSED = 5  # for one entity
_COUNTS = """
SELECT count(DISTINCT entity_id) FILTER (candidate <> 'NIL'), count(*) FILTER (candidate = 'NIL'),
       (SELECT count(*) FROM authority_records WHERE authority = $1)
FROM proposals WHERE authority = $1
"""
_LEAST_SCORES = {"person": 0.1, "other": 0.5}
# A loose spelling is offered only if the authority spells this share of the graph's romanised names in full.
# In an authority of other people, a loose fit is chance.
_SHARE_SPELT = 0.25
_SAME_ID = Comparison(1.0, [Feature("id", 1.0, "the same id")])


class Linked(NamedTuple):
    authority: str
    items: int
    proposed: int  # entities with a candidate
    nil: int
    described: int  # linked entities of which the authority says something
    notes: list[str]

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"Read {counted(self.items, 'item')} of {self.authority}",
                *(f"  {note}" for note in self.notes),
                f"Proposed candidates for {counted(self.proposed, 'entity')} and NIL for {self.nil:,}, "
                "in the table proposals. They count only once confirmed: see kg review.",
                f"Added what it says of {counted(self.described, 'linked entity')}, in the table authority_records.",
            ]
        )


class _Matcher:
    """Takes an authority's items one at a time, and keeps only those that fit an entity."""

    def __init__(self, known: Sequence[Profile]) -> None:
        self._comparer = Comparer(known)
        self._any_latin = any(one.kind == "person" and not one.in_chinese for one in known)
        self._known, self._blocks, self._romanised = known, dict[str, list[Profile]](), False
        self._by_id: dict[object, list[Profile]] = defaultdict(list)
        for one in known:
            for id_ in filter(None, (one.wikidata, one.mcbd)):
                self._by_id[id_].append(one)
        self._index(self._any_latin)
        self.found: dict[Profile, dict[str, Comparison]] = defaultdict(dict)
        self._spelt: set[tuple[Profile, str]] = set()  # the entities and items whose names agree in full
        self.items: dict[str, Item] = {}
        self.count, self.kinds = 0, set[str | None]()

    def _index(self, romanised: bool) -> None:
        """Romanisations are slow to work out, so they are keys only once either side has a name in Latin letters."""
        blocks, self._romanised = defaultdict(list), romanised
        for one in self._known:
            for key in one.keys(romanised):
                blocks[key].append(one)
        most = {ROMANISED: suggesting.MAX_ROMANISED_BLOCK, EXACT: len(self._known)}
        self._blocks = {
            key: block for key, block in blocks.items() if len(block) <= most.get(key[0], suggesting.MAX_BLOCK)
        }

    def take(self, item: Item) -> None:
        self.count += 1
        self.kinds.add(item.kind)
        profile = profiles.of_item(item)
        linked = [one for id_ in (item.id, item.wikidata, item.mcbd) if id_ for one in self._by_id.get(id_, ())]
        in_chinese = profile.in_chinese
        if not in_chinese and not self._romanised and item.kind in ("person", None):
            self._index(True)
        keys = profile.keys(self._any_latin or not in_chinese) if profile.names else ()
        entities = {
            one
            for key in keys
            for one in self._blocks.get(key, ())
            if not (key[0] == ROMANISED and in_chinese and one.in_chinese)
        }
        keep = bool(linked)
        for entity in entities.union(linked):
            if link_tables.adds_to(item, entity.wikidata, entity.mcbd, entity.link_state):
                found = _SAME_ID if entity in linked else self._comparer.compare(entity, profile)
                own = self.found[entity]
                if found.score >= _LEAST_SCORES.get(str(entity.kind), _LEAST_SCORES["other"]):
                    if not found.by_sound or is_spelt_alike(entity, profile):
                        self._spelt.add((entity, item.id))
                    elif entity.in_chinese:
                        continue  # sources spell as people pleased, but an authority keeps to a system
                    own[item.id] = max(own.get(item.id, found), found, key=lambda one: one.score)
                    if len(own) > 4 * _MOST_PROPOSED:
                        del own[min(own, key=lambda id_: own[id_].score)]
                    keep = keep or item.id in own
        if keep:
            self.items.setdefault(item.id, item)

    def proposals(self) -> dict[str, list[Candidate]]:
        """By the key of each entity. One with no candidate gets NIL, if the authority has things of its kind."""
        best: dict[str, float] = {}
        for id_, one in (pair for own in self.found.values() for pair in own.items() if pair[1].by_sound):
            best[id_] = max(one.score, best.get(id_, 0))
        romanised = {one for one in self._known if one.kind == "person" and one.full_names and not one.in_chinese}
        loose_too = len(romanised & {entity for entity, _ in self._spelt}) >= _SHARE_SPELT * len(romanised)
        proposals = {}
        for entity in self._known:
            own = [
                Candidate(id_, contested(one.score, best[id_] if one.by_sound else one.score), one.evidence)
                for id_, one in self.found.get(entity, {}).items()
                if loose_too or (entity, id_) in self._spelt
            ]
            covered = self.kinds & {None, entity.kind} or ("other" in self.kinds and entity.kind != "person")
            if own:
                proposals[entity.key] = sorted(own, key=lambda one: (-one.score, one.id))[:_MOST_PROPOSED]
            elif covered and entity.link_state == "unlinked":
                proposals[entity.key] = [Candidate(NIL, 0, "no item of this authority fits")]
        return proposals


def _match(known: Sequence[Profile], items: Iterable[Item]) -> _Matcher:
    matcher = _Matcher(known)
    for item in items:
        matcher.take(item)
    return matcher


def link(
    graph: Path,
    authority: str | os.PathLike[str],
    settings: Settings,
    contact: str | None,
    columns: Mapping[str, str],
    progress: Progress | None,
) -> Linked:
    with database.opened(graph) as connection:
        files = SideFiles.noted_in(graph, database.info(connection))
        side_files.refuse_if_parted(connection, graph, files)
        known = profiles.load(connection)
    path, notes = files.links, list[str]()
    ledger = Ledger.load(path)
    if str(authority).lower() == wikidata.AUTHORITY:
        name, client = wikidata.AUTHORITY, wikidata.Client(settings.wikidata, contact, ledger)
        try:
            matcher = _match(known, client.items(known, progress or (lambda done, total: None)))
        except KgError, KeyboardInterrupt:
            ledger.save(path)  # the next run goes on from here
            raise
        matcher.kinds.add(None)  # Wikidata covers every kind, whichever its answers had
        proposals = matcher.proposals()
    else:
        name = as_path(authority).name
        matcher = _match(known, authority_files.read(as_path(authority), settings, columns, notes))
        if not matcher.count:
            raise KgError(
                "\n".join([f"{authority} has no item with a name and an id, so nothing was changed.", *notes])
            )
        proposals = matcher.proposals()
        wanted = {one.id for own in proposals.values() for one in own} | {
            id_ for one in known for id_ in (one.wikidata, one.mcbd)
        }
        # The items of earlier runs stay, since a decision may have confirmed one.
        earlier = ledger.items.get(name, {})
        ledger.items[name] = earlier | {
            id_: item for id_, item in matcher.items.items() if wanted & {id_, item.wikidata or id_, item.mcbd or id_}
        }
    ledger.proposals[name] = proposals
    with replacing(graph) as copy:
        with database.changed_copy(graph, copy) as connection:
            link_tables.fill(connection, ledger)
            places.take_linked_points(connection)
            ((proposed, nil, described),) = connection.execute(_COUNTS, [name]).fetchall()
        ledger.save(path)
    return Linked(name, matcher.count, proposed, nil, described, notes)
