"""Relatives: 父守拙, 兄紹祖紹宗. The build reads the tie from the kin word, and a link gives it where there is none."""

from kg.annotations.document import Span
from kg.tagging.entry.draft import Draft
from kg.tagging.plain import GLYPH

_KIN = "{kin_owner}?(?P<kin>{entry_relatives})(?P<named>{entry_named})?"
_NAMES = (
    "(?!{entry_not_relatives})(?P<names>"
    + GLYPH
    + "{1,8}?)(?P<title>(?<=...){entry_after_relative})?(?={entry_style}..|$)"
)


def _share_a_character(names: list[str]) -> bool:
    """Brothers do, in the same place."""
    return any(len({name[n] for name in names}) == 1 for n in (0, 1))


def _lengths(names: str, draft: Draft) -> list[int]:
    """One name, or several given names with nothing between them."""
    if len(names) <= 2 or (
        len(names) == 3 and (names[0] == draft.name[:1] or draft.words.search("^{press_surnames}", names))
    ):
        return [len(names)]
    if len(names) % 2 == 0 and _share_a_character([names[n : n + 2] for n in range(0, len(names), 2)]):
        return [2] * (len(names) // 2)
    return [4] if len(names) == 4 and draft.words.has("compound_surnames", names[:2]) else []


def _also(draft: Draft, start: int, end: int) -> Span:
    """One more relative of the same sort."""
    person = draft.mark(start, end, "pers.ind")
    if draft.subject:
        draft.label(draft.subject, person, draft.kin_word)
    return person


def _brother(draft: Draft, start: int, end: int) -> bool:
    """The second name in 兄紹祖。業商。紹宗。律師, or in 兄紹祖、紹宗."""
    if not draft.relative or end - start != 2 or draft.match("{entry_not_relatives}|{entry_titles}", start, end):
        return False
    last = draft.document.text[draft.relative.start : draft.relative.end]
    if len(last) != 2 or not _share_a_character([last, draft.written(start, end).ljust(2)]):
        return False
    draft.relative = _also(draft, start, end)
    return True


def relative(draft: Draft, start: int, end: int) -> int:
    """Returns where the clause goes on."""
    if _brother(draft, start, end):
        draft.topic = "posts"
        return end
    if not (kin := draft.match(_KIN, start, end)):
        return start
    # 父守拙曾任…: the name ends at a verb.
    verb = draft.search("{entry_inner_verbs}|{entry_bare_verbs}", kin.end(), end)
    found = draft.match(_NAMES, kin.end(), verb.start() if verb else end)
    lengths = _lengths(found["names"], draft) if found else []
    is_safe = kin["named"] or not draft.has_career or draft.words.has("entry_close_relatives", kin["kin"])
    # On a card, 叔平 alone on its line is the subject's 字.
    is_style = end - start == 2 and draft.text[end : end + 1] in ("", " ")
    if not found or not lengths or not is_safe or is_style or draft.search("{entry_titles}$", *found.span("names")):
        if draft.match("{entry_lead}*(?:{verbs}|{entry_served_at})", kin.end(), end):
            draft.relative, draft.topic = None, "other"  # the posts of someone who has no name
            return end
        return start
    first, draft.kin_word = found.start(), draft.written(*kin.span("kin"))
    if found["title"] and len(lengths) == 1:
        parts = [(*found.span(), "pers.ind"), (*found.span("names"), "comp.name"), (*found.span("title"), "comp.title")]
        draft.relative = draft.mark_nested(0, parts)
    else:
        draft.relative = draft.mark(first, first + lengths[0], "pers.ind")
    for further in range(1, len(lengths)):
        draft.relative = _also(draft, first + 2 * further, first + 2 * further + 2)
    # Whose post follows several names cannot be told.
    draft.topic = "posts" if len(lengths) == 1 else "other"
    return found.end()
