"""One record for each thing that a document names, with the key on which it may be merged."""

from collections.abc import Iterable
from functools import lru_cache

from kg.annotations.document import UNLINKED, Identifiers
from kg.annotations.tags import ENTITY_KINDS, Kind
from kg.facts import coreference, merge_keys, place_namesakes
from kg.facts.mentions import Analysis, Mention, Record, digest
from kg.facts.statements import Statements
from kg.names import specificity
from kg.names.folding import HAN, fold, fold_person, join
from kg.wording import Lexicon

# Every town has its 中山路 and its 西城.
_PARTS_OF_TOWNS = frozenset({"loc.adm.dist", "loc.oro", "loc.fac"})
# The organisation and the place of each claim. A generic name is keyed on the place that it is given.
type Postings = Iterable[tuple[Mention | None, Mention | None]]


@lru_cache(maxsize=65536)
def _record_id(kind: str, key: str, wikidata: str | None, mcbd: int | None, nil: bool) -> str:
    return "e" + digest(f"{kind}|{key}|{wikidata}|{mcbd}|{nil}")


@lru_cache(maxsize=65536)
def anchor(kind: str, key: str) -> str:
    """What decisions and the id register know a record by, when a new link has changed its id."""
    return "a" + digest(f"{kind}|{key}")


@lru_cache(maxsize=65536)
def _plain_key(kind: Kind, name: str, words: Lexicon) -> str | None:
    """The key of a name that means the same thing in every document, or None."""
    branch = specificity.branch_word_at(name, words) if kind == "organization" else None
    if (
        specificity.is_generic(name, words)
        or specificity.is_indefinite(name, words)
        or specificity.is_anaphor(name, words)
    ):
        return None
    return None if (branch is not None and branch <= 2) or (kind == "organization" and len(name) < 2) else fold(name)


def joint_identifiers(group: list[Mention]) -> Identifiers:
    each = [mention.span.identifiers for mention in group if mention.span.identifiers is not UNLINKED]
    if not each:
        return UNLINKED
    wikidata = next((one.wikidata for one in each if one.wikidata), None)
    mcbd = next((one.mcbd for one in each if one.mcbd), None)
    return Identifiers(wikidata, mcbd, not wikidata and any(one.nil for one in each))


class Recorder:
    def __init__(self, analysis: Analysis, statements: Statements, postings: Postings) -> None:
        self._analysis, self._statements = analysis, statements
        self._words = analysis.words
        self._prefixes = place_namesakes.prefixes(analysis)
        self._open: set[Mention] = set()
        self._places: dict[Mention, list[Mention]] = {}
        for body, place in postings:
            if body and place:
                self._places.setdefault(body.coreferent[0], []).append(place)

    def record_all(self) -> None:
        mentions = self._analysis.mentions
        # A full name that coreference ties to another brings its unlinked repeats along.
        tied = {(one.kind, fold(one.name)): one for one in mentions if one.group and self._is_alias(one)}
        for mention in mentions:
            if mention.kind in ENTITY_KINDS and not mention.completions:
                if tied and not mention.group and mention.span.identifiers is UNLINKED:
                    if same := tied.get((mention.kind, fold(mention.name))):
                        mention.record = mention.record or self.of(same)
                record = mention.record or self.of(mention)
                for address in mention.span.identifiers.others:
                    self._statements.state(record, "identifier", address, mention, "link")
                if mention.group:
                    self._further_name(mention, record)
        for mention in mentions:
            if mention.kind == "name" and mention.parent and (host := mention.parent.record):
                mention.record = host
                if mention.start > mention.parent.start and host.kind == "person":
                    if type := coreference.announced_name(mention, self._analysis):
                        self._statements.name(host, mention.name, type, mention)

    def _is_alias(self, mention: Mention) -> bool:
        best = mention.coreferent[0]
        if mention is best or mention.name == best.name or not coreference.is_named(mention, self._words):
            return False
        return mention.kind == "person" or not (
            coreference.is_short(mention, [best.name], self._words) or specificity.is_generic(mention.name, self._words)
        )

    def _further_name(self, mention: Mention, record: Record) -> None:
        type = coreference.announced_name(mention, self._analysis) if mention.kind == "person" else None
        if type or (
            mention.id
            and coreference.is_named(mention, self._words)
            and not specificity.is_anaphor(mention.name, self._words)
        ):
            if type or not specificity.is_generic(mention.name, self._words):
                self._statements.name(record, mention.name, type or "variant", mention)

    def of(self, mention: Mention) -> Record:
        """The record of a mention, made on first asking."""
        if mention.record is None:
            group = mention.coreferent
            best = group[0]
            if best in self._open:  # it corefers with a name that contains it
                return self.add(mention.kind, mention.name, self._own_key(mention), mention, UNLINKED)
            if best.record is None:
                self._open.add(best)
                best.record = self._make(best, joint_identifiers(group) if mention.group else mention.span.identifiers)
                self._open.discard(best)
            mention.record = best.record
        return mention.record

    def implied(self, kind: Kind, name: str, mention: Mention) -> Record:
        """A record for something that has no span of its own, such as the parent of a unit."""
        key = _plain_key(kind, name, self._words) or merge_keys.local(self._analysis.id, fold(name))
        if specificity.is_anaphor(name, self._words) or specificity.is_indefinite(name, self._words):
            key = merge_keys.local(self._own_key(mention), fold(name))
        return self.add(kind, name, key, mention if mention.kind == kind else None, UNLINKED)

    def add(self, kind: Kind, name: str, key: str, mention: Mention | None, identifiers: Identifiers) -> Record:
        record_id = _record_id(kind, key, identifiers.wikidata, identifiers.mcbd, identifiers.nil)
        record = self._analysis.records.get(record_id)
        if record is None:
            concept = mention.span.meaning.concept if mention else None
            self._analysis.records[record_id] = record = Record(record_id, kind, name, key, concept, identifiers)
        elif mention and name != record.name:
            self._statements.name(record, name, "variant", mention)
        return record

    def _own_key(self, mention: Mention) -> str:
        return merge_keys.of_stretch(self._analysis.id, mention.start, mention.end)

    def _make(self, mention: Mention, identifiers: Identifiers) -> Record:
        kind, name = mention.kind, mention.name
        if kind == "organization" and mention.children and (unit := self._unit(mention, identifiers)):
            return unit
        key = None if kind == "person" else _plain_key(kind, name, self._words)
        if kind == "place" and mention.parent and mention.parent.kind == "place":
            if (town := self._analysis.before(mention)) and town.kind == "place" and not town.completions:
                if key is None or mention.span.meaning.concept in _PARTS_OF_TOWNS:
                    key = self.of(town).key + fold(name)
        if key and mention in self._prefixes:
            key = self._prefixes[mention] + key
        if kind == "organization" and key and mention.children and self._is_branch(mention):
            key = None
        return self.add(kind, name, key or self._local_key(mention), mention, identifiers)

    def _is_branch(self, mention: Mention) -> bool:
        """A place and a branch word, with no word on whose branch it is."""
        places = "".join(child.name for child in mention.children if child.kind == "place")
        return specificity.branch_word_at(mention.name, self._words) == len(places)

    def _local_key(self, mention: Mention) -> str:
        """The key of a name that needs its document, or its place, to mean one thing."""
        analysis, name = self._analysis, mention.name
        if not coreference.is_named(mention, self._words) or specificity.is_indefinite(name, self._words):
            if specificity.is_anaphor(name, self._words) and not mention.span.machine:
                message = f"“{name}” refers to something that is not named. Link it to its name by coreference."
                analysis.report(mention, "note", "unresolved reference", message)
            return self._own_key(mention)
        if mention.kind == "person":
            return merge_keys.local(analysis.id, fold_person(name))
        if mention.kind == "organization" and specificity.is_generic(name, self._words):
            places = self._places.get(mention, [])
            before = analysis.before(mention)
            adjoins = before and not before.completions and not analysis.between(before.end, mention.start)
            if before and adjoins and before.kind == "place":
                places = [before]
            keys = {self.of(place).key for place in places}
            if len(keys) == 1:
                return keys.pop() + fold(name)
            # The rows of a table are about different people, in different provinces.
            if keys or analysis.document.rows:
                return self._own_key(mention)
        return merge_keys.local(analysis.id, fold(name))

    def _unit(self, whole: Mention, identifiers: Identifiers) -> Record | None:
        """交通部電政司考工科 is three bodies, each part of the one before and keyed on it. Returns the last."""
        analysis = self._analysis
        levels = self._levels(whole)
        if not levels:
            return None
        parent, reached = None, whole.start
        for end, marked in [*levels, (whole.end, None)]:
            words = analysis.between(reached, end)
            if end == whole.end and whole.name.startswith(written := analysis.between(whole.start, whole.end)):
                words += whole.name.removeprefix(written)  # a discontinuous name goes on beyond the span
            if parent is None:
                inner = marked and marked.kind == "organization"
                record = self.of(marked) if marked and inner else self.implied("organization", words, whole)
            else:
                ids = identifiers if end == whole.end else UNLINKED
                name = parent.name + words if words.startswith(",") else join(parent.name, words)
                record = self.add("organization", name, parent.key + fold(words), whole, ids)
                self._statements.state(record, "part_of", parent, whole, "nesting")
            for child in whole.children:
                for unit in (child, *child.children):
                    if unit.kind == "unit" and unit.end == end:
                        unit.record = child.record = record
            parent, reached = record, end
        return parent

    def _levels(self, whole: Mention) -> list[tuple[int, Mention | None]]:
        """Where each parent's name ends inside a unit's, with the mention of it if it has one."""
        analysis, first = self._analysis, whole.children[0]
        levels: dict[int, Mention | None] = {}
        if first.start == whole.start and not first.completions:
            is_unit = any(child.kind == "unit" and child.end == first.end for child in first.children)
            if (first.kind == "organization" and not is_unit) or (
                first.kind == "name" and specificity.branch_word_at(whole.name, self._words)
            ):
                levels[first.end] = first
        only_places = whole.start
        for child in whole.children:
            if child.kind == "place" and not analysis.between(only_places, child.start):
                only_places = child.end
            units = [one for one in (child, *child.children) if one.kind == "unit" and one.end == child.end]
            if units:
                if not self._words.fullmatch(
                    "(?:{possessive}|[,，])*", analysis.between(max([only_places, *levels]), child.start)
                ):
                    levels.setdefault(child.start, None)
                if levels or HAN.search(child.name):
                    levels.setdefault(child.end, None)
        return sorted(
            (item for item in levels.items() if analysis.between(item[0], whole.end)), key=lambda item: item[0]
        )
