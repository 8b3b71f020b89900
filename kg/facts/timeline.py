"""Reading a document's dates in order, each in the light of those before it."""

from kg.dates import chinese
from kg.dates.eras import Era
from kg.dates.periods import Backwards, DateContext, DateError, Dating, Period
from kg.dates.reader import read, stated
from kg.facts.mentions import Analysis, Mention

_LIFESPAN = 90
_CHILDHOOD = 10  # a year with no era, after the year of birth, is not one of these first years
_NEIGHBOURHOOD = 25  # years either side of the dates around a sexagenary year


def _expressions(analysis: Analysis) -> list[tuple[list[Mention], str]]:
    """Each whole date. 民國 beside 二年, or 二年 至 六年, are one date though tagged apart."""
    found: list[tuple[list[Mention], str]] = []
    last = None
    linked = any(link.role == "position" for link in analysis.document.links)
    labelled = {end for arrow in analysis.arrows if arrow.meaning not in (None, "age", "same") for end in arrow[2:]}
    for mention in analysis.mentions:
        if mention.kind != "time" or mention.completions or (mention.parent and mention.parent.kind == "time"):
            continue
        # Another tag set's DATE may be an age, or a year of another calendar. It is read only for dating a claim.
        if mention.span.meaning.foreign and not linked and mention not in labelled:
            continue
        if last and 0 <= mention.start - last.end <= 3:
            gap = analysis.between(last.end, mention.start)
            joint = (" " if gap.isascii() and gap.isalpha() else "").join([found[-1][1], gap, mention.name])
            if analysis.words.fullmatch("{range_joints}|[-–—~～]?", gap) and _is_worded_as_one(joint):
                found[-1] = ([*found[-1][0], mention], joint)
                last = mention
                continue
        found.append(([mention], mention.name))
        last = mention
    return found


def _is_worded_as_one(text: str) -> bool:
    try:
        return bool(stated(text) or chinese.phrase(chinese.standard(text)))
    except DateError:
        return False


def _untagged_year(analysis: Analysis, start: int, end: int) -> Period | None:
    """是年 follows the last year in the text, whether or not anyone tagged it."""
    years = chinese.YEAR_IN_TEXT.findall(chinese.standard(analysis.between(start, end))) if end - start > 3 else []
    dating = stated(years[-1]) if years else None
    return dating.end if dating else None


def _windows(
    analysis: Analysis, born: int | None, earlier: Period | None, later: Dating | None
) -> tuple[tuple[int, int], ...]:
    """The runs of years in which a sexagenary year is looked for, the likeliest first."""
    if analysis.genre == "newspaper" and analysis.date:
        return ()
    now = analysis.date.year if analysis.date else None
    windows = []
    if born:
        windows.append((born, min(born + _LIFESPAN, now or 9999)))
    years = [one.year for one in (earlier, later and later.start) if one]
    if years:
        windows.append((min(years) - _NEIGHBOURHOOD, min(max(years) + _NEIGHBOURHOOD, now or 9999)))
    if now and not born:
        windows.append((now - _LIFESPAN, now))
    return tuple(windows)


def date_all(analysis: Analysis, births: set[Mention], born: int | None) -> dict[Mention, str]:
    """Sets each date mention's `dating`, and returns the whole wording of those that are part of a longer one.

    `births` are the subject's dates of birth, and `born` is the year that the subject's age gives.
    """
    expressions = _expressions(analysis)
    outright = [stated(text) for _, text in expressions]
    born = next(
        (one.first_year for (parts, _), one in zip(expressions, outright, strict=True) if one and parts[0] in births),
        born,
    )
    earlier: Period | None = None
    era: Era | None = None
    floor = reached = 0
    wordings = {}
    for number, ((mentions, text), dating) in enumerate(zip(expressions, outright, strict=True)):
        if dating is None:
            if untagged := _untagged_year(analysis, reached, mentions[0].start):
                earlier, era, floor = untagged, untagged.era or era, untagged.year
            windows = _windows(analysis, born, earlier, next(filter(None, outright[number : number + 5]), None))
            try:
                dating = read(
                    text, DateContext(analysis.date, earlier, era, analysis.genre == "biography", floor, windows)
                )
            except DateError as error:
                kind = "end before start" if isinstance(error, Backwards) else "date not read"
                analysis.report(mentions[0], "warning", kind, f"{error}. Its wording is kept.")
        earlier, reached = dating.end if dating else None, mentions[-1].end
        if earlier:
            era, floor = earlier.era or era, earlier.year + _CHILDHOOD * (mentions[0] in births)
        for mention in mentions:
            mention.dating = dating
            if len(mentions) > 1:
                wordings[mention] = text
    return wordings
