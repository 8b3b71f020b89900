"""Kinship from a kin word beside an annotated name, and the surnames that relatives share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg.facts import lives, surnames
from kg.facts.mentions import Analysis, Mention
from kg.facts.statements import Statements
from kg.names.folding import fold
from kg.wording import fold_text

_REACH = 40  # characters before a name in which its kin word is looked for
_KIN = r"(?P<kin>{kin})(?:{kin_named}|[\s,:：，])*$"
_OWN = r"(?:^|\W|{and}|(?=\w*{kin_owner}))(?P<owner>{kin_owner} ?)?(?:{kin_is} )*" + _KIN  # 父守拙, "his son Paul"
_ANOTHERS = r"(?:{possessive} ?(?:{kin_is} )*)?" + _KIN  # 沈鶴汀之弟鶴年, "Wren's son Paul"
_OF = r"(?:{kin_is}|[\s,])*(?P<kin>{kin}) {kin_of} "  # "Ada, daughter of Karl"
_AFTER = r"{possessive}(?P<kin>{kin})(?:\W|{kin_closing}|$)"  # 守拙之子
_SENTENCE = re.compile(r".*(?:[。！？]|[a-z]{3}\. )", re.S)


class Kin(NamedTuple):
    """The `relative` is the `wording` of the `ego`."""

    ego: Mention
    wording: str
    relative: Mention
    named: Mention  # the one of the two that the kin word brings into the text


def _same(one: Mention, other: Mention) -> bool:
    return one.coreferent[0] is other.coreferent[0] or one.name == other.name


def _word(found: re.Match[str], text: str) -> str:
    return text[found.start("kin") : found.end("kin")]


def _name_start(person: Mention) -> int:
    """A span may include the kin word, before its name."""
    return next((child.start for child in person.children if child.kind == "name"), person.start)


def _owner(person: Mention, is_owned: bool, others: list[Mention], analysis: Analysis) -> Mention | None:
    """Whose relative: after 其 or "his", the one person that the sentence has named; or else the subject's."""
    opening = max(0, person.start - 2 * _REACH)
    opening += found.end() if (found := _SENTENCE.match(analysis.text[opening : person.start])) else 0
    named = [one for one in others if one.start >= opening]
    if is_owned and named:
        return named[0] if all(_same(named[0], one) for one in named) else None
    return analysis.subject


def _described(person: Mention, previous: Mention | None, gap: str, analysis: Analysis) -> Mention | None:
    """Who is meant by "X之子" or "son of X": the person just named, or at the head of a clause the one spoken of."""
    if previous and previous.kind == "person" and analysis.words.fullmatch(r"(?:{kin_is}|\W)*", gap):
        return previous
    if analysis.subject and analysis.words.search(r"(?:^|[^\w\s])(?:{kin_is}|\s)*$", gap):
        return lives.about(person, analysis)
    return None


def _found(analysis: Analysis) -> Iterator[Kin]:
    words, last = analysis.words, None
    others: list[Mention] = []  # the people named so far who are not brought in as relatives
    for number, person in enumerate(analysis.outermost):
        if person.kind != "person":
            continue
        previous = analysis.outermost[number - 1] if number else None
        start = max(previous.end if previous else 0, person.start - _REACH)
        gap = analysis.text[start : _name_start(person)]
        gap = analysis.between(start, _name_start(person)) + " " * (gap[-1:].isspace() and gap.isascii())
        beside = previous if previous and previous.kind == "person" and previous.end == start else None
        folded, kin = fold_text(gap), None
        after = analysis.between(person.end, person.end + 12)
        following = analysis.outermost[number + 1 : number + 2]
        if (found := words.pattern(_AFTER).match(fold_text(after))) and not (
            following and following[0].kind == "person" and following[0].start - person.end <= found.end()
        ):
            if relative := _described(person, beside, gap, analysis):
                kin = Kin(person, _word(found, after), relative, person)
        elif not gap:
            pass
        elif found := words.pattern(_OF + "$").search(folded):
            if relative := _described(person, beside, gap[: found.start()], analysis):
                kin = Kin(person, _word(found, gap), relative, person)
        elif beside and (found := words.pattern(_ANOTHERS).match(folded)) and not analysis.text[start].isspace():
            kin = Kin(beside, _word(found, gap), person, person)
        elif found := words.pattern(_OWN).search(folded):
            # 局長之子某 and "the consul's wife Edith" are some other person's.
            is_anothers = words.search("{possessive} ?$", gap[: found.start("kin")]) or (
                previous and found.start("kin") == 0 and not analysis.text[start].isspace()
            )
            if not is_anothers and (ego := _owner(person, bool(found["owner"]), others[-5:], analysis)):
                kin = Kin(ego, _word(found, gap), person, person)
        elif last and beside is last.relative is last.named and words.fullmatch(r"、|\W?{and} ?", gap):
            # A list goes on, unless the name opens a clause of its own.
            if gap == "、" or not after[:1].isalpha():
                kin = last._replace(relative=person, named=person)
        if kin and not _same(kin.ego, kin.relative):
            yield (last := kin)
        else:
            others.append(person)


def find(analysis: Analysis) -> list[Kin]:
    """Coreference and the subject must be known by now."""
    people = {one.coreferent[0] for one in analysis.outermost if one.kind == "person"}
    return list(_found(analysis)) if len(people) > 1 else []


def _is_woman(ego: Mention, found: list[Kin], analysis: Analysis) -> bool:
    said = [kin.wording for kin in found if _same(kin.ego, ego)]
    said += [child.name for one in ego.coreferent for child in one.children]
    return any(analysis.words.has("signs_of_a_woman", word) for word in said) or bool(
        analysis.words.search(r"^{signs_of_a_woman}|\W{signs_of_a_woman}\W?□", analysis.untagged(ego.end, ego.end + 80))
    )


def _surnames(found: list[Kin], analysis: Analysis) -> Iterator[tuple[Mention, str]]:
    for kin in found:
        known = kin.ego if kin.named is kin.relative else kin.relative
        is_subject = analysis.subject is not None and _same(known, analysis.subject)
        name, given = (one.coreferent[0].name for one in (known, kin.named))
        surname = surnames.lacking(given, name, analysis.words, is_subject=is_subject)
        if surname and surnames.is_shared(kin.wording, analysis.words, of_woman=_is_woman(kin.ego, found, analysis)):
            yield kin.named, surname


def give_surnames(found: list[Kin], analysis: Analysis, statements: Statements) -> None:
    """The record keeps the key of the name as written, and with it its id."""
    linked = [
        Kin(arrow.source, arrow.link.label, arrow.target, arrow.target)
        for arrow in analysis.arrows
        if arrow.link.label and arrow.source.kind == arrow.target.kind == "person"
        if analysis.words.has("kin_of_one_surname", arrow.link.label)
    ]
    for mention, surname in list(_surnames(found + linked, analysis)):
        record = mention.record
        if record is None or fold(record.name).startswith(fold(surname)):
            continue
        record.name, record.inferred_surname = surname + record.name, surname
        people = (one for one in analysis.records.values() if one.kind == "person" and one is not record)
        in_full = next((one for one in people if fold(one.name) == fold(record.name)), None)
        if in_full and in_full.identifiers == record.identifiers:
            statements.replace(record, in_full)
            record = in_full
        statements.state(record, "surname", surname, mention, "inferred")
