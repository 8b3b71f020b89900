"""The dates in the cells of a row, and the period that they give its claim."""

from functools import lru_cache

from kg.annotations.document import Row
from kg.dates.periods import Context, DateError, Dating
from kg.dates.reader import read_cell
from kg.facts import periods_of_office
from kg.facts.claims import Timing
from kg.facts.mentions import Analysis, Mention
from kg.facts.periods_of_office import UNDATED

Cells = dict[str, Mention]
_LIKELY_YEARS = range(1500, 2101)


@lru_cache(maxsize=16384)
def _read(text: str, start: Dating | None) -> Dating | str:
    """A cell's date, or why it has none. An end may leave out the era of its start."""
    try:
        dating = read_cell(text, Context(None, start.end, start.end.era, True, start.end.year) if start else Context())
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
    if start and end:
        if end.last < start.first:
            analysis.report(
                cells["end"], "warning", "end before start", f"{text} ends before it starts, so the row is undated."
            )
            return Timing(UNDATED, text)
        dating, shape = Dating(start.start, end.end, "range"), "range"
    elif one := start or end or date:
        plain = "point" if start else "until" if end or row.claim == "study" else "during"
        dating, shape = one, plain if one.shape == "point" else one.shape
    else:
        return Timing(UNDATED, text)
    return Timing(periods_of_office.bounds(dating, shape, None, analysis.settings.open_end_years), text, "stated")
