"""Rankings and cross-tabulations of people, posts, studies and relations."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from kg import resources
from kg.dates.years import PeriodLike, Years, period_of
from kg.pictures.words import field_name, left_out_sentence
from kg.problems import KgError, counted, left_out_lines, one_of
from kg.questions import conditions, repeats
from kg.questions.conditions import Condition, Where
from kg.questions.fields import Field, Fields
from kg.questions.filters import GRADES, only_where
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
_REPEATED = {
    STUDY.view: "A study counts once for each source that claims it, and in {} several give a person the same school.",
    RELATION.view: "A relation counts once for each source that claims it, and in {} several claim the same one.",
}
_NAMESAKES = "SELECT label FROM entities WHERE kind = '{}' GROUP BY 1 HAVING count(*) > 1 ORDER BY 1"


class Count(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]
    notes: list[str]  # who was counted, what was left out, and how many had no value
    left_out: dict[str, int]
    caption: list[str]  # the same for the reader of a figure, with no advice on commands and columns


class _Remark(NamedTuple):
    """A sentence under a table, and the same under a figure. Either may be empty."""

    note: str
    caption: str

    @classmethod
    def of(cls, text: str, advice: str = "") -> _Remark:
        return cls(f"{text} {advice}".strip(), text)


class CountQuestion(NamedTuple):
    what: str
    by: list[Field]
    where: list[Condition]
    period: Years | None
    grade: str
    subjects_only: bool = False

    @property
    def fields(self) -> list[Field]:
        return [*self.by, *(one.field for one in self.where)]

    @property
    def noun(self) -> str:
        return NOUNS[self.what]

    @property
    def plural(self) -> str:
        return "posts" if self.what == "careers" else self.what


def _rows(question: CountQuestion) -> str:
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


def tally(connection: DuckDBPyConnection, question: CountQuestion) -> list[str]:
    """Make the view `kept`, with the `unit`, the `person` and the values (`by_0`, …) of all that is counted.

    `judged` has every row, with the number of the first reason to leave it out. Those reasons are returned.
    """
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
        SELECT claim.unit, {"claim.claim_id," * (question.what != "persons")}
               hash(claim.subject_id) AS person, {_GRADE}::TINYINT AS grade,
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


def _on_names(connection: DuckDBPyConnection, field: Field, shown: set[object]) -> Iterator[_Remark]:
    """Where a row is more than one entity, or less than a whole body."""

    def remark(names: str, what: str, advice: str) -> Iterator[_Remark]:
        if found := [label for (label,) in connection.execute(names).fetchall() if label in shown]:
            yield _Remark.of(f"{what}, under {counted(len(found), 'name')} such as {found[0]}.", advice)

    if field.kind in ("person", "organization"):
        advice = f"To part them, count by kg:{field.kind}_id too."
        yield from remark(_NAMESAKES.format(field.kind), "Namesakes share a row", advice)
    if field.parts_units:
        advice = "To count them with their bodies, count by kg:institution."
        yield from remark(_UNITS, "Units have rows of their own", advice)


def caveat(connection: DuckDBPyConnection, question: CountQuestion) -> str:
    """On what `tally` has kept."""
    if question.what not in ("careers", STUDY.view):
        return ""
    return repeats.caveat(connection, "SELECT claim_id FROM tally SEMI JOIN kept USING (unit)")


def _on_repeats(connection: DuckDBPyConnection, question: CountQuestion) -> Iterator[_Remark]:
    [(cases,)] = connection.execute(_CLAIMED_TWICE).fetchall() if question.what in _REPEATED else [(0,)]
    if cases:
        yield _Remark.of(_REPEATED[question.what].format(counted(cases, "case")), "Quote the column persons.")
    else:
        yield _Remark.of(caveat(connection, question))


def left_out(connection: DuckDBPyConnection, question: CountQuestion, reasons: Sequence[str]) -> dict[str, int]:
    """Each thing that `tally` has left out goes under the reason of its row that came nearest to being counted."""
    dropped = "SELECT max(reason) AS reason FROM judged WHERE reason NOTNULL AND unit NOT IN (SELECT unit FROM kept)"
    by_reason = connection.execute(f"SELECT reason, count(*) FROM ({dropped} GROUP BY unit) GROUP BY 1 ORDER BY 1")
    return {f"{question.plural} {reasons[reason]}": number for reason, number in by_reason.fetchall()}


def answer(connection: DuckDBPyConnection, question: CountQuestion) -> Count:
    dropped = left_out(connection, question, tally(connection, question))
    keys = [f"by_{n}" for n in range(len(question.by))]
    sizes = ", ".join([*keys, "count(DISTINCT person), count(DISTINCT unit)"])
    rows = _ordered(connection.execute(f"SELECT {sizes} FROM kept GROUP BY ALL").fetchall(), len(keys))
    lacking = "".join(f", count(DISTINCT if({key} ISNULL, unit, NULL))" for key in keys)
    totals = "count(DISTINCT unit), count(DISTINCT person), count(DISTINCT if(mentioned, person, NULL))"
    [(units, persons, mentioned, *no_value)] = connection.execute(f"SELECT {totals}{lacking} FROM kept").fetchall()
    whom = counted(units, question.noun) + f" of {counted(persons, 'person')}" * (question.what != "persons")
    if persons:
        whom += f", {mentioned:,} of them only mentioned" if mentioned else ", all subjects of entries or rows"
    remarks = [_Remark.of(f"Counted {whom}."), _Remark("", only_where(question.where))]
    if question.period:
        remarks.append(_Remark.of(f"In {question.period}, down to the grade “{question.grade}”."))
    remarks += [*(_Remark(line, "") for line in left_out_lines(dropped)), _Remark("", left_out_sentence(dropped))]
    for number, field in enumerate(question.by):
        without = counted(no_value[number], question.noun)
        caption = f"No value for {field_name(field.name)}: {without}." * bool(no_value[number])
        remarks.append(_Remark(f"No value for {field.name}: {without}", caption))
        remarks += _on_names(connection, field, {row[number] for row in rows})
    remarks += _on_repeats(connection, question)
    if sum(row[-1] for row in rows) > units:
        remarks.append(_Remark.of(f"Some {question.plural} have several values, and are counted under each."))
    return Count(
        columns=[*(field.name for field in question.by), "persons", "rows"],
        rows=rows,
        notes=[one.note for one in remarks if one.note],
        left_out=dropped,
        caption=[one.caption for one in remarks if one.caption],
    )


def ask(
    connection: DuckDBPyConnection,
    what: str,
    by: str | Sequence[str],
    where: Where | None,
    period: PeriodLike | None,
    grade: str | None,
) -> CountQuestion:
    what, fields = one_of("thing to count", what, NOUNS), Fields(connection)
    names = [by] if isinstance(by, str) else list(by)
    if len({*names, "persons", "rows"}) < len(names) + 2:
        raise KgError("Two columns would have one name. Give each field once, and write Rows or Persons for your own.")
    question = CountQuestion(
        what=what,
        by=[fields.find(name) for name in names],
        where=conditions.read(fields, where),
        period=None if period is None else period_of(period),
        grade=one_of("grade", grade or GRADES[-1 if period is None else 0], GRADES),
    )
    asks_for_all = fields.find("kg:mentioned_only").lookups in [field.lookups for field in question.fields]
    has_subjects = connection.execute("FROM entities WHERE NOT mentioned_only LIMIT 1").fetchall()
    return question._replace(subjects_only=what == "persons" and bool(has_subjects) and not asks_for_all)
