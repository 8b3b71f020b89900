"""What opens an entry: the heading, further names, the birthplace and the native place."""

from functools import cache

from kg.annotations.document import Span
from kg.dates.spotting import DATE
from kg.gazetteer import Gazetteer
from kg.tagging import naming
from kg.tagging.entry.draft import Draft
from kg.tagging.plain import GLYPH

_AFTER_HEADING = r"[\s】〕\]］，。：（\[［〔【]|{entry_style}" + GLYPH + "{2}|{year}{numeral}|$"
_HEADING = (
    r"[\s\d。【〔\[［]*(?P<name>" + GLYPH + "{2,4}?)(?P<title>{entry_heading_titles})?(?=" + _AFTER_HEADING + ")"
    r"(?:[】〕\]］]? ?[\[［〔（](?:{name_signs})?(?P<other>" + GLYPH + r"{2,4})[\]］〕）])?"
)
# On a card, further names have a line of their own, above the romanised name or the province.
_NAME_ON_A_CARD = "[ 、]+(" + GLYPH + "{2})(?=(?:、" + GLYPH + "{2})* +(?:[a-z]|{places.loc.adm.reg}))"
_OTHER_NAME = "(?:{other_names}|{entry_other_names}|{maiden_name})(" + GLYPH + "{1,4}?)(?={entry_style}..|$)"
_BORN = "{born}{at}(" + GLYPH + "{2,12})$"
_NATIVE = (
    "{entry_registered}[： ]?(?P<registered>" + GLYPH + "{2,10}?){entry_native}?(?![^\\W])"
    "|(?P<called>" + GLYPH + "{2,10}?){entry_native}(?![^\\W])"
    # With no punctuation, or as a line of a card, only a name that begins with its province is safe.
    "|(?P<run_on>{places.loc.adm.reg}" + GLYPH + "{2,4}?){entry_native}(?!{entry_not_native})"
    r"|(?<= )(?P<line>{places.loc.adm.reg}" + GLYPH + r"{0,5})(?=\s|$)"
)
_OPENING = 60  # characters within which a place is taken for the native one with little more ado
_gazetteer = cache(Gazetteer)


def heading(draft: Draft) -> int:
    """Some books give the name twice. Returns where the entry goes on."""
    start, text = 0, draft.text
    while (found := draft.match(_HEADING, start, len(text))) and (not start or found["name"] in text[:start]):
        first, after = found.span("name")
        is_wife = draft.words.has("wife_titles", found["title"] or "")
        parts = [(first, after, "pers.ind" if is_wife else "comp.name")]
        parts += [(*found.span("title"), "comp.title")] if found["title"] else []
        person = draft.mark_nested(0, [(first, parts[-1][1], "pers.ind"), *parts])
        if is_wife and (husband := draft.document.spans[-2]).tag == "pers.ind" and husband is not person:
            draft.label(husband, person, draft.written(*found.span("title")))
        draft.join(person, draft.subject)
        draft.is_wife = draft.is_wife or is_wife
        draft.subject, draft.name, start = draft.subject or person, draft.name or found["name"], found.end()
        if found["other"] and draft.search(
            "{places}|{entry_native}$|{entry_titles}$|{years_old}", *found.span("other")
        ):
            start = found.start("other")
        elif found["other"]:
            draft.join(draft.mark(*found.span("other"), "pers.ind"), draft.subject)
    while start and (found := draft.match(_NAME_ON_A_CARD, start, len(text))):
        if draft.search("{entry_places}|{entry_titles}|{office_words}$|^{other_names}", *found.span(1)):
            break
        draft.join(draft.mark(*found.span(1), "pers.ind"), draft.subject)
        start = found.end()
    return start


def other_name(draft: Draft, start: int, end: int) -> int:
    """字, 號 and the like, of the subject or of the relative just named. Returns where the clause goes on."""
    owner: Span | None = draft.relative or draft.subject
    while found := draft.match(_OTHER_NAME, start, end):
        if draft.match("{maiden_name}", start, end) and not draft.is_wife:
            break
        is_bare = draft.words.has("entry_bare_name", draft.text[start : found.start(1)])
        if draft.is_prose(found.start(1), found.end() - 1) or (is_bare and (draft.has_career or len(found[1]) > 3)):
            break
        if draft.search("{entry_not_names}|{entry_titles}$", start, found.end()) and len(found[1]) > 1:
            break
        draft.join(draft.mark(*found.span(1), "pers.ind"), owner)
        start = found.end()
    return start


def birthplace(draft: Draft, start: int, end: int) -> bool:
    found = draft.match(_BORN, start, end)
    if not found or DATE.search(found[1]):
        return False
    # The 爲 of 無爲縣 is no word of prose.
    if draft.is_prose(*found.span(1)) and _gazetteer().read(found[1]).decided in ("unknown", "unlisted"):
        return False
    draft.mark_nested(found.start(1), naming.origin(found[1], draft.words))
    return True


def native_place(draft: Draft, start: int, end: int) -> int:
    """Returns where the clause goes on."""
    # 籍貫：廣東 is two clauses, so the match may look past the first.
    found = draft.match(_NATIVE, start, min(end + 14, len(draft.text)))
    if not found or not found.lastgroup or draft.relative:
        return start
    way, name = found.lastgroup, found[found.lastgroup]
    if draft.search("{entry_address}|{entry_bodies}$(?<!{entry_place_like})|{entry_titles}$", start, found.end(way)):
        return start
    if way != "registered":
        is_early = start < _OPENING and not any(span.tag == "comp.demonym" for span in draft.document.spans)
        if not (is_early or (way == "called" and not draft.has_career)):
            return start
        if not naming.places(name, draft.words) and not _gazetteer().read(name).place:
            return start
    # A province, and then the town in it.
    first, after = found.span(way)
    known = naming.places(name, draft.words)[:1]
    place = [(first + low, first + high, tag) for low, high, tag in known]
    town = place[0][1] if place else first
    place += [(town, after, "loc.adm.town")] if after - town > 1 else []
    draft.mark_nested(0, [(found.start(way) if way == "line" else start, found.end(), "comp.demonym"), *place])
    return found.end()
