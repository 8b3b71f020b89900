"""Counts as pictures, and the division of a count by the field that colours it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from kg.dates.years import PeriodLike
from kg.pictures.style import Styled, style_of
from kg.pictures.words import SEVERAL, field_name
from kg.problems import KgError, counted
from kg.questions import counts
from kg.questions.conditions import Where
from kg.questions.fields import Fields
from kg.questions.filters import only_where
from kg.store import database
from kg.store.kinds import STUDY

if TYPE_CHECKING:
    from kg.pictures.canvas import Picture


def _unit(question: counts.Question) -> str:
    """The column of `kept` that a picture counts. Two sources may claim one study, so studies are drawn as people."""
    return "person" if question.what == STUDY.view else "unit"


def _caption(question: counts.Question, notes: Sequence[str]) -> list[str]:
    """The remarks on the count, without the advice on commands and columns, which is not for the reader."""
    sentences = [one for note in notes for one in re.split(r"(?<=\.) (?=To |The column )", note)]
    first, *others = (one for one in sentences if not one.startswith(("To ", "The column ")))
    for field in question.by:
        others = [one.replace(f" for {field.name}:", f" for {field_name(field.name)}:") for one in others]
    people = ["The picture counts people, each once under a value."] * (_unit(question) == "person")
    return [first, *people, *only_where(question.where), *others]


def colours_of_units(graph: Path, question: counts.Question, color: str) -> dict[tuple[int, str], str]:
    """The value of `color` for each person or claim, under each of its values of the question's one field.

    Several values are joined into one, so that the parts of a bar or a circle add up to the whole.
    """
    with database.opened(graph) as connection:
        counts.answer(connection, question._replace(by=[*question.by, Fields(connection).find(color)]))
        values = "string_agg(DISTINCT by_1::VARCHAR, ? ORDER BY by_1::VARCHAR)"
        rows = connection.execute(
            f"SELECT {_unit(question)}, by_0::VARCHAR, {values} FROM kept GROUP BY 1, 2", [SEVERAL]
        )
        return {(unit, value): colour for unit, value, colour in rows.fetchall()}


def chart(
    graph: Path,
    what: str,
    by: str | Sequence[str],
    where: Where | None,
    period: PeriodLike | None,
    grade: str | None,
    *,
    color: str | None = None,
    **styled: Unpack[Styled],
) -> Picture:
    from kg.pictures import counts as drawing

    asked = [by] if isinstance(by, str) else list(by)
    names = [name for name in asked if name != color] or asked
    if not 1 <= len(names) <= (1 if color else 2):
        raise KgError("A picture of a count takes one or two fields to count by, or one and a field to colour by.")
    with database.opened(graph) as connection:
        question = counts.ask(connection, what, names, where, period, grade)
        found = counts.answer(connection, question)
        members = f"SELECT DISTINCT {_unit(question)}, by_0::VARCHAR FROM kept"
        units = connection.execute(members).fetchall() if color else []
    of_people = question.what == "persons" or _unit(question) == "person"
    rows = sorted(((*row[:-1], row[-2] if of_people else row[-1]) for row in found.rows), key=lambda row: -row[-1])
    plural = counted(0, counts.NOUNS[question.what]).split()[1]
    style = style_of(f"{plural.capitalize()} by {' and '.join(map(field_name, names))}", **styled)
    notes = _caption(question, found.notes)
    if not any(value is not None for row in found.rows for value in row[: len(names)]):
        raise KgError(f"There is nothing to draw. {' '.join(notes)}")
    if len(names) == 2:
        cells = {tuple(None if one is None else str(one) for one in row[:2]): row[-1] for row in rows}
        figure = drawing.table(cells, names, style, notes)
    else:
        colours = colours_of_units(graph, question, color) if color else {}
        parts = defaultdict[str, Counter[str | None]](Counter)
        for unit, value in units:
            parts[value][colours.get((unit, value))] += 1
        bars = [
            drawing.Bar(
                value=str(value),
                number=number,
                remark=f" ({counted(persons, 'person')})" * (not of_people),
                parts=parts.get(str(value), {None: number}),
            )
            for value, persons, number in rows
            if value is not None
        ]
        figure = drawing.bars(bars, names[0], color, "persons" if of_people else plural, style, notes)
    figure.redraw = partial(chart, graph, what, by, where, period, grade, color=color, **styled)
    return figure
