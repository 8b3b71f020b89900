"""A person's names and career."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

from kg import display, resources
from kg.display import SEVERAL
from kg.pictures.style import Styled, style_of
from kg.problems import KgError, counted
from kg.questions import repeats
from kg.questions.fields import Fields
from kg.store import database
from kg.store.kinds import STUDY

if TYPE_CHECKING:
    import pandas
    from duckdb import DuckDBPyConnection

    from kg.pictures.canvas import Picture

_MOST_DRAWN = 300
_POSTS = """
SELECT {} FROM (SELECT *, years(first_year, last_year) AS years FROM career_entries()) WHERE person_id = ?
ORDER BY coalesce(first_year, last_year), last_year, documents[1], start_char, ids
"""
# A table may know a person by an id or a DocId, which is no name.
_NAMES = """
(SELECT name FROM names WHERE entity_id = $1 UNION SELECT name FROM records WHERE entity_id = $1)
EXCEPT SELECT value FROM facts WHERE subject_id = $1 AND property IN ('described_in', 'table_id')
ORDER BY 1
"""


class Post(NamedTuple):
    """A tenure or a study, once for all the sources that agree on it."""

    type: str
    title: str | None
    organization_id: str | None
    organization: str | None
    place: str | None
    first_year: int | None
    last_year: int | None
    certain_until: int | None
    possible_from: int | None
    possible_until: int | None
    documents: list[str]
    ids: list[str]
    years: str  # in words

    @property
    def words(self) -> list[str]:
        return list(filter(None, (self.organization, self.title, self.place)))

    @property
    def label(self) -> str:
        return " · ".join(self.words)


@dataclass(frozen=True, repr=False)
class Person:
    id: str
    label: str
    birth_year: int | None
    death_year: int | None
    wikidata: str | None
    mcbd: str | None
    names: list[str]
    posts: list[Post]
    graph: Path

    def __repr__(self) -> str:
        return f"<Person {self.label}: {len(self.posts)} posts and studies>"

    def _repr_html_(self) -> str:
        said = {
            "also": ", ".join(self.names),
            "born": self.birth_year,
            "died": self.death_year,
            "Wikidata": self.wikidata,
            "MCBD": self.mcbd,
        }
        rows = [(one.years, one.title, one.organization, one.place, ", ".join(one.documents)) for one in self.posts]
        notes = ["; ".join(f"{what} {value}" for what, value in said.items() if value)]
        return display.card(self.label, notes, ["years", "post or degree", "organisation", "place", "sources"], rows)

    @property
    def extent(self) -> tuple[int, int] | None:
        """The years that a timeline covers: all that the posts name, and two more each way for open ends."""
        years = [year for post in self.posts for year in (post.first_year, post.last_year, post.possible_until) if year]
        years += [post.possible_from for post in self.posts if post.first_year and post.possible_from]
        return (min(years) - 2, max(years) + 2) if years else None

    @property
    def career(self) -> pandas.DataFrame:
        return display.frame(Post._fields, self.posts).drop(columns="years")

    def _values(self, connection: DuckDBPyConnection, field: str) -> list[str | None]:
        """Those of each post, from all the claims that it rests on."""
        values = f"SELECT id, value::VARCHAR FROM ({Fields(connection).find(field).of_claims()})"
        rows = connection.execute(f"{values} WHERE subject_id = ?", [self.id]).fetchall()
        return [SEVERAL.join(sorted({value for id_, value in rows if id_ in post.ids})) or None for post in self.posts]

    def timeline(self, *, color: str | None = None, **styled: Unpack[Styled]) -> Picture:
        """The career, with a bar for the years that are attested and a line for those that are possible.

        `color` is a field to colour the bars by. `title`, `greyscale` and `size` are as for any figure.
        """
        from kg.pictures import timeline

        if not 0 < len(self.posts) <= _MOST_DRAWN:
            raise KgError(
                f"{self.label} has {len(self.posts):,} posts and studies. A timeline needs 1 to {_MOST_DRAWN}."
            )
        kinds = ["study" if post.type in STUDY.types else "post" for post in self.posts]
        with database.opened(self.graph) as connection:
            values = self._values(connection, color) if color else kinds
            own = f"SELECT claim_id FROM claims WHERE subject_id = {database.literal(self.id)}"
            caveat = repeats.caveat(connection, own, whom="this person")
        stints = [
            timeline.Stint(
                words=post.words,
                value=value,
                years=post.years,
                possible=(post.possible_from, post.possible_until),
                certain=(post.first_year, post.certain_until) if post.first_year and post.certain_until else None,
            )
            for post, value in zip(self.posts, values, strict=True)
        ]
        documents = {document for post in self.posts for document in post.documents}
        lived = [f"{word} {year}" for word, year in (("born", self.birth_year), ("died", self.death_year)) if year]
        caption = [
            f"{', '.join([self.label, *lived])}: {counted(kinds.count('post'), 'post')} and "
            f"{counted(kinds.count('study'), 'study')}, from {counted(len(documents), 'document')}.",
            f"With no first year: {sum(post.first_year is None for post in self.posts):,}. Nothing was left out.",
            caveat,
        ]
        figure = timeline.draw(stints, color or "", self.extent, style_of(self.label, **styled), caption)
        figure.redraw = partial(self.timeline, color=color, **styled)
        return figure


def posts_of(connection: DuckDBPyConnection, id_: str) -> list[Post]:
    connection.execute(resources.text("questions/years.sql"))
    return [*map(Post._make, connection.execute(_POSTS.format(", ".join(Post._fields)), [id_]).fetchall())]


def person(connection: DuckDBPyConnection, id_: str, graph: Path) -> Person:
    [(label, born, died, wikidata, mcbd)] = connection.execute(
        "SELECT label, birth_year, death_year, wikidata, mcbd FROM entities WHERE entity_id = ?", [id_]
    ).fetchall()
    names = connection.execute(_NAMES, [id_]).fetchall()
    return Person(
        id=id_,
        label=label,
        birth_year=born,
        death_year=died,
        wikidata=wikidata,
        mcbd=mcbd,
        names=[name for (name,) in names if name != label],
        posts=posts_of(connection, id_),
        graph=graph,
    )
