"""The dates in the cells of a row, and the period that they give its claim."""

from functools import lru_cache

from kg.annotations.document import Row
from kg.dates.periods import DateContext, DateError, Dating
from kg.dates.reader import read_cell
from kg.dates.years import FIRST_YEAR, LAST_YEAR
from kg.facts import periods_of_office
from kg.facts.claims import Timing
from kg.facts.mentions import Analysis, Mention
from kg.facts.periods_of_office import UNDATED, Bounds

type Cells = dict[str, Mention]
_LIKELY_YEARS = range(FIRST_YEAR, LAST_YEAR + 1)


@lru_cache(maxsize=16384)
def _read(text: str, start: Dating | None) -> Dating | str:
    """A cell's date, or why it has none. An end may leave out the era of its start."""
    try:
        dating = read_cell(
            text, DateContext(None, start.end, start.end.era, True, start.end.year) if start else DateContext()
        )
    except DateError as error:
        return str(error)
    return dating if dating.first_year in _LIKELY_YEARS else f"“{text}” is not a likely date"


def date_cells(cells: Cells, analysis: Analysis) -> None:
    for field, mention in cells.items():
        if mention.kind == "time" and not (field == "end" and analysis.words.has("no_end", mention.name)):
            found = _read(mention.name, cells["start"].dating if field == "end" and "start" in cells else None)
            if isinstance(found, str):
                analysis.report(mention, "warning", "date not read", f"{found}. The row is kept without its {field}.")
            else:
                mention.dating = found


def timing(cells: Cells, row: Row, analysis: Analysis) -> Timing:
    start, end, date = (cells[field].dating if field in cells else None for field in ("start", "end", "date"))
    fields = ("start", "end") if start or end or "date" not in cells else ("date",)
    text = " – ".join(cells[field].name for field in fields if field in cells) or None
    bounds = _bounds(start, end, date, row.claim == "study", analysis.settings.open_end_years)
    if bounds.start_earliest and bounds.end_latest and bounds.end_latest < bounds.start_earliest:
        message = f"{text} ends before it starts, so the row is undated."
        analysis.report(cells["end"], "warning", "end before start", message)
        return Timing(UNDATED, text)
    return Timing(bounds, text, "stated" if start or end or date else None)


@lru_cache(maxsize=16384)
def _bounds(start: Dating | None, end: Dating | None, date: Dating | None, is_study: bool, open_years: int) -> Bounds:
    is_open = any(one and one.shape in ("before", "after") for one in (start, end))
    if is_open or (start and end and (start.shape == "until" or end.shape in ("since", "ongoing"))):
        return periods_of_office.between(start, end, open_years)
    if start and end:
        return periods_of_office.bounds(Dating(start.start, end.end, "range"), "range", None, open_years)
    if one := start or end or date:
        plain = "point" if start else "until" if end or is_study else "during"
        return periods_of_office.bounds(one, plain if one.shape == "point" else one.shape, None, open_years)
    return UNDATED
