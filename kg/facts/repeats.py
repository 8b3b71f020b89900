"""A claim that a document makes again, in full or in short (孔理事長), is one claim with several mentions."""

from kg.facts.mentions import Analysis, Mention
from kg.facts.rows import ClaimRow
from kg.facts.spells import Spell
from kg.names import specificity
from kg.names.folding import HAN, fold
from kg.wording import Lexicon

type Claim = tuple[Spell, ClaimRow]


def _same(short: Mention | None, full: Mention | None) -> bool:
    if short is None or short.record is None:
        return True
    if full is None or full.record is None:
        return False
    one, other = short.record, full.record
    return one.key == other.key or (HAN.search(one.name) is not None and _abbreviates(one.name, other.name))


def _abbreviates(short: str, full: str) -> bool:
    """中央銀行 does not shorten 中央銀行稽核處, which is a part of it."""
    return specificity.is_short_for(short, full) and (
        fold(short)[-1] == fold(full)[-1] or len(fold(full)) - len(fold(short)) == 1
    )


def _same_holder(short: Spell, full: Spell, words: Lexicon) -> bool:
    one, other = short.holder.record, full.holder.record
    assert one and other
    if one.identifiers.wikidata and other.identifiers.wikidata:
        return one.identifiers.wikidata == other.identifiers.wikidata
    if one.key == other.key:
        return True
    surname, name = specificity.without_honorific(one.name, words), fold(other.name)
    is_bare = not specificity.is_full_person_name(one.name, words) and not specificity.is_anaphor(one.name, words)
    return is_bare and (name.startswith(surname) if HAN.search(name) else name.endswith(surname))


def _repeats(short: Claim, full: Claim, words: Lexicon) -> bool:
    (spell, row), (full_spell, full_row) = short, full
    title, full_title = fold(row.title or ""), fold(full_row.title or "")
    return (
        spell.position is not full_spell.position
        and spell.titled
        and spell.position.kind == full_spell.position.kind
        and (full_title == title if spell.holder_basis == "linked" else full_title.endswith(title))
        and not full_title.removesuffix(title).endswith(tuple(specificity.keys_of("other_ranks", words)))
        and (row.first_year, row.last_year, row.end_latest, row.acting)
        == (full_row.first_year, full_row.last_year, full_row.end_latest, full_row.acting)
        and _same_holder(spell, full_spell, words)
        and _same(spell.organization, full_spell.organization)
        and _same(spell.place, full_spell.place)
    )


def _fullness(claim: Claim) -> tuple[int, ...]:
    row = claim[1]
    parts = (row.object, row.place, row.title)
    return -sum(map(bool, parts)), -len(row.subject), -sum(len(part or "") for part in parts)


def _surname(row: ClaimRow) -> str:
    return fold(row.subject[:1] if HAN.search(row.subject) else row.subject.rpartition(" ")[2])


def fold_together(claims: list[Claim], analysis: Analysis) -> list[Claim]:
    """A biography lists posts one by one, so there only titles beside a name can be repeats."""
    biography = analysis.genre == "biography"
    if biography and all(spell.holder_basis != "enclosing" for spell, _ in claims):
        return claims
    kept: dict[tuple[str, str], list[Claim]] = {}
    folded = set()
    for claim in sorted(claims, key=_fullness):
        spell, row = claim
        alike = kept.setdefault((_surname(row), fold(row.title or "")[-1:]), [])
        may_repeat = not biography or spell.holder_basis == "enclosing"
        fuller = [other for other in alike if _repeats(claim, other, analysis.words)] if may_repeat else []
        if len(fuller) > 1:
            fuller = [other for other in fuller if _repeats(other, claim, analysis.words)]
        if len(fuller) == 1:
            fuller[0][1].mention_ids.extend(row.mention_ids)
            folded.add(row.claim_id)
        else:
            alike.append(claim)
    return [claim for claim in claims if claim[1].claim_id not in folded]
