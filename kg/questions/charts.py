"""A count as a table, a file or a picture, and its division by the field that colours it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from kg.dates.years import PeriodLike
from kg.display import SEVERAL
from kg.pictures.style import Styled, is_picture, style_of
from kg.pictures.words import field_name
from kg.problems import KgError, counted
from kg.questions import counts
from kg.questions.conditions import Where
from kg.questions.counts import Count, CountQuestion
from kg.questions.fields import Fields
from kg.store import database, overwriting
from kg.store.kinds import STUDY

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from kg.pictures.canvas import Picture


class CountOptions(Styled, total=False):
    where: Where | None
    period: PeriodLike | None
    grade: str | None
    color: str | None  # a field that divides each bar


def _unit(question: CountQuestion) -> str:
    """The column of `kept` that a picture counts. Two sources may claim one study, so studies are drawn as people."""
    return "person" if question.what in ("persons", STUDY.view) else "unit"


def colours_of_units(graph: Path, question: CountQuestion, color: str) -> dict[tuple[int, str], str]:
    """The value of `color` for each person or claim, under each of its values of the question's one field.

    Several values are joined into one, so that the parts of a bar or a circle add up to the whole.
    """
    with database.opened(graph) as connection:
        counts.tally(connection, question._replace(by=[*question.by, Fields(connection).find(color)]))
        values = "string_agg(DISTINCT by_1::VARCHAR, ? ORDER BY by_1::VARCHAR)"
        rows = connection.execute(
            f"SELECT {_unit(question)}, by_0::VARCHAR, {values} FROM kept GROUP BY 1, 2", [SEVERAL]
        )
        return {(unit, value): colour for unit, value, colour in rows.fetchall()}


def _text(value: object) -> str:
    """As DuckDB writes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parts(
    graph: Path, question: CountQuestion, members: Iterable[tuple[int, str]], color: str
) -> dict[str, Counter[str | None]]:
    colours, parts = colours_of_units(graph, question, color), defaultdict[str, Counter[str | None]](Counter)
    for unit, value in members:
        parts[value][colours.get((unit, value))] += 1
    return parts


def _drawn(
    question: CountQuestion, found: Count, parts: dict[str, Counter[str | None]], options: CountOptions
) -> Picture:
    from kg.pictures import counts as drawing

    names, of_people = [field.name for field in question.by], _unit(question) == "person"
    rows = sorted(((*row[:-1], row[-2] if of_people else row[-1]) for row in found.rows), key=lambda row: -row[-1])
    style = style_of(f"{question.plural.capitalize()} by {' and '.join(map(field_name, names))}", **_styled(options))
    caption = ["The picture counts people, each once under a value."] * (question.what == STUDY.view) + found.caption
    if not any(value is not None for row in rows for value in row[: len(names)]):
        raise KgError(f"There is nothing to draw. {' '.join(found.caption)}")
    if len(names) == 2:
        cells = {tuple(None if one is None else _text(one) for one in row[:2]): row[-1] for row in rows}
        return drawing.table(cells, names, style, caption)
    bars = [
        drawing.Bar(
            value=_text(value),
            number=number,
            remark=f" ({counted(persons, 'person')})" * (not of_people),
            parts=parts.get(_text(value), {None: number}),
        )
        for value, persons, number in rows
        if value is not None
    ]
    noun = "persons" if of_people else question.plural
    return drawing.bars(bars, names[0], options.get("color"), noun, style, caption)


def _styled(options: CountOptions) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in ("where", "period", "grade", "color")}


def _ask(connection: DuckDBPyConnection, what: str, by: Sequence[str], options: CountOptions) -> CountQuestion:
    return counts.ask(connection, what, by, options.get("where"), options.get("period"), options.get("grade"))


def _charted(graph: Path, what: str, by: str | Sequence[str], options: CountOptions) -> tuple[Count, Picture]:
    asked, color = [by] if isinstance(by, str) else list(by), options.get("color")
    names = [name for name in asked if name != color] or asked
    if not 1 <= len(names) <= (1 if color else 2):
        raise KgError("A picture of a count takes one or two fields to count by, or one and a field to colour by.")
    with database.opened(graph) as connection:
        found = counts.answer(connection, question := _ask(connection, what, names, options))
        each = f"SELECT DISTINCT {_unit(question)}, by_0::VARCHAR FROM kept"
        members = connection.execute(each).fetchall() if color else []
    return found, _drawn(question, found, _parts(graph, question, members, color) if color else {}, options)


def chart(graph: Path, what: str, by: str | Sequence[str], **options: Unpack[CountOptions]) -> Picture:
    _, figure = _charted(graph, what, by, options)
    figure.redraw = partial(chart, graph, what, by, **options)
    return figure


def count(graph: Path, what: str, by: str | Sequence[str], out: Path | None, options: CountOptions) -> Count:
    """It is saved to `out`, as a table or as a picture, if that is given."""
    if is_picture(out, {"color": options.get("color"), **_styled(options)}) and out:
        overwriting.check(out, graph)
        found, figure = _charted(graph, what, by, options)
        figure.save(out)
        return found
    with database.opened(graph) as connection:
        found = counts.answer(connection, _ask(connection, what, by, options))
    if out:
        from kg.export import answers

        answers.save(out, found.columns, iter(found.rows), graph)
    return found
