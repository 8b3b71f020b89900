"""Rankings and cross-tabulations of people, posts, studies and relations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from kg import resources
from kg.dates.years import PeriodLike, Years, period_of
from kg.problems import KgError, counted, left_out_lines, one_of
from kg.questions import conditions
from kg.questions.conditions import Condition, Where
from kg.questions.fields import Field, Fields
from kg.questions.filters import GRADES
from kg.store.kinds import AFFILIATIONS, RELATION, STUDY, TENURE

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

NOUNS = {"persons": "person", "careers": "post", STUDY.view: "study", RELATION.view: "relation"}
_YEARS = ("first_year", "last_year", "certain_until", "possible_from", "possible_until")
# A tenure has the years of its post. A study keeps its own, since it is counted once for each source.
_YEARS_AS_HELD = ", ".join(
    f"if(post_id NOTNULL AND kind = '{TENURE.name}', folded.{one}, claims.{one}) AS {one}" for one in _YEARS
)
_GRADE = "claim_grade(claim.first_year, claim.certain_until, claim.possible_from, claim.possible_until, $first, $last)"
_PEOPLE = "SELECT entity_id AS subject_id FROM entities WHERE kind = 'person'"
_UNITS = "SELECT DISTINCT label FROM top_bodies() JOIN entities ON entity_id = unit ORDER BY 1"
_CLAIMED_TWICE = """
SELECT count(*) FROM (
    SELECT 1 FROM claims WHERE object_id NOTNULL AND rowid IN (SELECT unit FROM kept)
    GROUP BY subject_id, object_id, relation HAVING min(document) <> max(document))
"""
# People of whom two sources each give a post that no other does.
_POSTS_APART = """
SELECT count(*) FROM (
    SELECT 1 FROM claims WHERE rowid IN (SELECT unit FROM kept)
    GROUP BY subject_id HAVING min(document) <> max(document))
"""


class Count(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    notes: list[str]  # who was counted, what was left out, and how many had no value
    left_out: dict[str, int]


class Question(NamedTuple):
    what: str
    by: list[Field]
    where: list[Condition]
    period: Years | None
    grade: str
    subjects_only: bool = False

    @property
    def fields(self) -> list[Field]:
        return [*self.by, *(one.field for one in self.where)]


def _rows(question: Question) -> str:
    """Selects rows in the shape of `claims`. Those that stand for one thing to be counted share a `unit`."""
    if question.what == "careers":
        folds = "SELECT *, dense_rank() OVER (ORDER BY post_id) AS post FROM folds"
        rows = f"claims LEFT JOIN ({folds}) AS folded USING (claim_id) WHERE kind = '{TENURE.name}'"
        return f"SELECT claims.* REPLACE ({_YEARS_AS_HELD}), coalesce(-post, claims.rowid) AS unit FROM {rows}"
    if question.what != "persons":
        kind = STUDY if question.what == STUDY.view else RELATION
        return f"SELECT *, rowid AS unit FROM claims WHERE kind = '{kind.name}'"
    owners = {owner for field in question.fields for owner in field.owners}
    needs_claims = owners - {"person"} or question.period or question.grade != GRADES[-1]
    held = f"SELECT claims.* REPLACE ({_YEARS_AS_HELD}) FROM claims LEFT JOIN folds AS folded USING (claim_id)"
    claims = f"FROM ({held}) SEMI JOIN ({_PEOPLE}) USING (subject_id) WHERE {bool(needs_claims)}"
    if question.period or "organization" in owners:
        claims += f" AND kind IN {[*AFFILIATIONS]}"
    # Whoever has no claim gets a bare row, or one for each document where the source is asked for.
    people = "SELECT entity_id AS subject_id, document FROM records WHERE kind = 'person'"
    people, key = (people, "subject_id, document") if "document" in owners else (_PEOPLE, "subject_id")
    bare = f"FROM ({people}) ANTI JOIN ({claims}) USING ({key})"
    return f"SELECT *, hash(subject_id) AS unit FROM ({claims} UNION ALL BY NAME {bare})"


def _tally(connection: DuckDBPyConnection, question: Question) -> list[str]:
    """Make `tally`, with the values of each row and the number of the first reason to leave it out. Returns those."""
    parts = {f"by_{n}": field.joined(f"by_{n}") for n, field in enumerate(question.by)}
    parts |= {f"test_{n}": one.tested(f"test_{n}") for n, one in enumerate(question.where)}
    reasons = {"only mentioned": "mentioned"} if question.subjects_only else {}
    reasons |= {one.failure: f"NOT ({one.holds(f'test_{n}')})" for n, one in enumerate(question.where)}
    first, last = question.period or (None, None)
    connection.execute(resources.text("questions/grades.sql"))
    weaker = connection.execute("SELECT shortfall(n), n FROM range(?, 4) AS _(n)", [GRADES.index(question.grade) + 1])
    reasons |= {reason: f"grade = {n}" for reason, n in weaker.fetchall()}
    connection.execute(
        f"""
        CREATE TEMP TABLE tally AS
        SELECT claim.unit, hash(claim.subject_id) AS person, {_GRADE}::TINYINT AS grade,
               claim.subject_id IN (SELECT entity_id FROM entities WHERE mentioned_only) AS mentioned,
               {"".join(f"{value} AS {name}, " for name, (value, _) in parts.items())}
        FROM ({_rows(question)}) AS claim {" ".join(joins for _, joins in parts.values())}
        """,
        {"first": first, "last": last},
    )
    if question.what == "careers" and parts:
        # A source that is silent on a post takes the value that another gives.
        given = ", ".join(f"max({name}) AS {name}" for name in parts)
        filled = ", ".join(f"{name} = coalesce(tally.{name}, post.{name})" for name in parts)
        posts = f"SELECT unit, {given} FROM tally WHERE unit < 0 GROUP BY unit"
        connection.execute(f"UPDATE tally SET {filled} FROM ({posts}) AS post WHERE tally.unit = post.unit")
    cases = " ".join(f"WHEN {test} THEN {number}" for number, test in enumerate(reasons.values()))
    connection.execute(f"CREATE TEMP VIEW judged AS SELECT *, CASE {cases} END AS reason FROM tally")
    kept = "FROM judged WHERE reason ISNULL"
    if question.what == "persons" and question.by:
        # A person has no value only if no other row of theirs supplies it.
        keys = [f"by_{n}" for n in range(len(question.by))]
        agrees = " AND ".join(f"(one.{key} ISNULL OR one.{key} = other.{key})" for key in keys)
        adds = " OR ".join(f"one.{key} ISNULL AND other.{key} NOTNULL" for key in keys)
        complete = " AND ".join(f"{key} NOTNULL" for key in keys)
        fuller = f"one.unit = other.unit AND {agrees} AND ({adds})"
        partial = f"FROM ({kept} AND NOT ({complete})) AS one ANTI JOIN ({kept}) AS other ON {fuller}"
        kept = f"{kept} AND {complete} UNION ALL {partial}"
    connection.execute(f"CREATE TEMP VIEW kept AS {kept}")
    return list(reasons)


def _ordered(rows: list[tuple[Any, ...]], width: int) -> list[tuple[Any, ...]]:
    """The largest first, and those that lack a value last."""
    return sorted(rows, key=lambda row: (row[:width].count(None), -row[-2], -row[-1], [*map(str, row[:width])]))


def _namesakes(connection: DuckDBPyConnection, field: Field, shown: set[object]) -> list[str]:
    if field.kind not in ("person", "organization"):
        return []
    repeated = "SELECT label FROM entities WHERE kind = ? GROUP BY 1 HAVING count(*) > 1 ORDER BY 1"
    shared = [label for (label,) in connection.execute(repeated, [field.kind]).fetchall() if label in shown]
    remedy = f"To part them, count by kg:{field.kind}_id too."
    return (
        [f"Namesakes share a row, under {counted(len(shared), 'name')} such as {shared[0]}. {remedy}"] if shared else []
    )


def _units(connection: DuckDBPyConnection, field: Field, shown: set[object]) -> list[str]:
    if not field.parts_units:
        return []
    units = [label for (label,) in connection.execute(_UNITS).fetchall() if label in shown]
    remedy = "To count them with their bodies, count by kg:institution."
    return (
        [f"Units have rows of their own, under {counted(len(units), 'name')} such as {units[0]}. {remedy}"]
        if units
        else []
    )


def _repeated(connection: DuckDBPyConnection, what: str) -> list[str]:
    if what == "persons":
        return []
    if what == "careers":
        [(people,)] = connection.execute(_POSTS_APART).fetchall()
        warning = "A post counts twice where they give its body, title or dates too differently."
        return [f"Several sources give unmatched posts to {counted(people, 'person')}. {warning}"] if people else []
    [(pairs,)] = connection.execute(_CLAIMED_TWICE).fetchall()
    remedy = "The column rows counts each source's claim, so quote persons."
    return [f"Several sources claim the same tie, in {counted(pairs, 'case')}. {remedy}"] if pairs else []


def answer(connection: DuckDBPyConnection, question: Question) -> Count:
    """It leaves the view `kept`, with the `unit`, the `person` and the values (`by_0`, …) of all that was counted."""
    reasons, noun = _tally(connection, question), NOUNS[question.what]
    keys = [f"by_{n}" for n in range(len(question.by))]
    sizes = ", ".join([*keys, "count(DISTINCT person), count(DISTINCT unit)"])
    rows = _ordered(connection.execute(f"SELECT {sizes} FROM kept GROUP BY ALL").fetchall(), len(keys))
    lacking = "".join(f", count(DISTINCT if({key} ISNULL, unit, NULL))" for key in keys)
    totals = "count(DISTINCT unit), count(DISTINCT person), count(DISTINCT if(mentioned, person, NULL))"
    [(units, persons, mentioned, *no_value)] = connection.execute(f"SELECT {totals}{lacking} FROM kept").fetchall()
    # What is left out goes under the reason of its row that came nearest to being counted.
    dropped = "SELECT max(reason) AS reason FROM judged WHERE reason NOTNULL AND unit NOT IN (SELECT unit FROM kept)"
    by_reason = connection.execute(f"SELECT reason, count(*) FROM ({dropped} GROUP BY unit) GROUP BY 1 ORDER BY 1")
    plural = counted(0, noun).split()[1]
    left_out = {f"{plural} {reasons[reason]}": number for reason, number in by_reason.fetchall()}
    whom = counted(units, noun) + f" of {counted(persons, 'person')}" * (question.what != "persons")
    if persons:
        whom += f", {mentioned:,} of them only mentioned" if mentioned else ", all subjects of entries or rows"
    notes = [f"Counted {whom}."]
    if question.period:
        notes.append(f"In {question.period}, down to the grade “{question.grade}”.")
    notes += left_out_lines(left_out)
    for number, field in enumerate(question.by):
        notes.append(f"No value for {field.name}: {counted(no_value[number], noun)}")
        shown = {row[number] for row in rows}
        notes += _namesakes(connection, field, shown) + _units(connection, field, shown)
    notes += _repeated(connection, question.what)
    if sum(row[-1] for row in rows) > units:
        notes.append(f"Some {plural} have several values, and are counted under each.")
    return Count([*(field.name for field in question.by), "persons", "rows"], rows, notes, left_out)


def ask(
    connection: DuckDBPyConnection,
    what: str,
    by: str | Sequence[str],
    where: Where | None,
    period: PeriodLike | None,
    grade: str | None,
) -> Question:
    what, fields = one_of("thing to count", what, NOUNS), Fields(connection)
    names = [by] if isinstance(by, str) else list(by)
    if len({*names, "persons", "rows"}) < len(names) + 2:
        raise KgError("Two columns would have one name. Give each field once, and write Rows or Persons for your own.")
    question = Question(
        what=what,
        by=[fields.find(name) for name in names],
        where=conditions.read(fields, where),
        period=None if period is None else period_of(period),
        grade=one_of("grade", grade or GRADES[-1 if period is None else 0], GRADES),
    )
    asks_for_all = fields.find("kg:mentioned_only").lookups in [field.lookups for field in question.fields]
    has_subjects = connection.execute("FROM entities WHERE NOT mentioned_only LIMIT 1").fetchall()
    return question._replace(subjects_only=what == "persons" and bool(has_subjects) and not asks_for_all)
