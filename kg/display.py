"""Showing results: as data frames, as HTML for Jupyter, and their progress."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas

type Progress = Callable[[int, int], None]  # called with how much is done and how much there is in all
SEVERAL = " | "  # between several values in one cell


def frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> pandas.DataFrame:
    """Whole numbers stay whole where some are missing."""
    import pandas

    return pandas.DataFrame(list(rows), columns=list(columns), dtype=object).convert_dtypes()


def card(title: str, notes: Iterable[str], columns: Sequence[str] = (), rows: Iterable[Sequence[object]] = ()) -> str:
    """A heading, some lines and a table. All of it is text: no markup, and no mathematics between dollar signs."""

    def line(cell: str, values: Sequence[object]) -> str:
        shown = (escape("" if value is None else str(value)) for value in values)
        return "<tr>" + "".join(f'<{cell} style="text-align:left">{value}</{cell}>' for value in shown) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b>'
        + "".join(f"<br>{escape(note)}" for note in notes if note)
        + "</p>"
        + (f"<table>{line('th', columns)}{body}</table>" if body else "")
        + "</div>"
    )
