"""The closing summary of a build."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from kg.formats.files import File
from kg.problems import UNREADABLE, Problem, counted
from kg.store.kinds import KINDS

_ERRORS_SHOWN = 20
_MENDED = ("no posts", "titles are codes")  # each comes with its own lines of kg.toml, so all are shown
_KINDS = {"person": "persons", "organization": "organisations", "place": "places", "event": "events", "work": "works"}
_COUNTED = {"mention": "mentions", **{name: kind.view for name, kind in KINDS.items()}, "fact": "facts"}


@dataclass
class Report:
    """What came in, what came out, and what went to `problems`."""

    graph: Path
    settings_file: Path | None = None
    genres: dict[str | None, int] = field(default_factory=dict)
    annotators: dict[str, int] = field(default_factory=dict)
    layers: Counter[tuple[str, str]] = field(default_factory=Counter)
    layer_settings: list[str] = field(default_factory=list)  # lines of kg.toml that say how the layers were read
    variables: list[str] = field(default_factory=list)  # lines that say whose each further column is
    reused: int = 0  # documents that had not changed since the last build, and were not read again
    rows: Counter[str] = field(default_factory=Counter)
    entities: dict[str, int] = field(default_factory=dict)
    problems: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], Problem] = field(default_factory=dict)
    decisions: tuple[int, int] = (0, 0)  # how many there are, and how many of them still fit
    errors: list[Problem] = field(default_factory=list)
    mends: list[Problem] = field(default_factory=list)
    inputs: dict[str, Path] = field(default_factory=dict)  # by what the graph calls them

    @property
    def unread(self) -> int:
        """How many files could not be read at all."""
        return self.problems["error", UNREADABLE]

    def located(self, problem: Problem) -> Problem:
        """With the path that the user gave, which the terminal shows and the graph does not keep."""
        label = re.match(r"(?:\(\d+\)/)?[^/!]*", problem.file or "")
        if label and problem.file and (path := self.inputs.get(label[0])):
            return problem._replace(file=str(File(f"{path}{problem.file[label.end() :]}", 0)))
        return problem

    def note(self, problems: list[Problem]) -> None:
        for problem in problems:
            self.problems[problem.severity, problem.kind] += 1
            if (problem.severity, problem.kind) not in self.examples:
                self.examples[problem.severity, problem.kind] = self.located(problem)
            if problem.severity == "warning" and problem.kind in _MENDED:
                self.mends.append(self.located(problem))
            if problem.severity == "error" and len(self.errors) < _ERRORS_SHOWN:
                self.errors.append(self.located(problem))

    def problem_lines(self) -> list[str]:
        lines = [f"  error    {problem}" for problem in self.errors]
        if more := sum(n for (severity, _), n in self.problems.items() if severity == "error") - len(self.errors):
            lines.append(f"  error    and {more:,} more")
        lines += [f"  warning  {problem}" for problem in self.mends]
        for wanted in ("warning", "note"):
            for (severity, kind), number in self.problems.most_common():
                if severity == wanted and number and kind not in _MENDED:
                    such_as = f"{kind} ({number:,}), such as " if number > 1 else ""
                    lines.append(f"  {severity:<8} {such_as}{self.examples[severity, kind]}")
        return lines

    def __str__(self) -> str:
        genres = [
            counted(n, genre)
            if genre in ("biography", "newspaper", "table")
            else f"{n:,} of {genre or 'no known'} genre"
            for genre, n in self.genres.items()
        ]
        lines = [f"Read {counted(self.rows['documents'], 'document')}: {', '.join(genres)}"]
        if self.reused:
            anew = self.rows["documents"] - self.reused
            lines.append(f"  reused from the last build: {counted(self.reused, 'document')}; read anew: {anew:,}")
        if self.settings_file:
            lines.append(f"  settings: {self.settings_file}")
        if self.annotators:
            lines.append("  copies: " + ", ".join(f"{name} ({n:,})" for name, n in self.annotators.items()))
        for (layer, use), n in sorted(self.layers.items()):
            taken_for, *more = use.split("\n")
            lines += [f"  {layer}: {taken_for} ({n:,})", *(f"    {line}" for line in more)] if n else []
        if self.layer_settings:
            lines += [
                "  to keep or change this reading, put in kg.toml:",
                *(f"    {line}" for line in self.layer_settings),
            ]
        lines += [f"  {line}" for line in self.variables]
        if self.decisions[0]:
            lines.append(f"  decisions: {self.decisions[1]:,} of {self.decisions[0]:,} applied")
        lines.append(f"Wrote {self.graph}")
        lines.append("  " + ", ".join(counted(self.rows[table], noun) for noun, table in _COUNTED.items()))
        kinds = [counted(self.entities[kind], name[:-1]) for kind, name in _KINDS.items() if kind in self.entities]
        lines.append(f"  {counted(sum(self.entities.values()), 'entity')}{': ' * bool(kinds)}{', '.join(kinds)}")
        if total := self.problems.total():
            lines += [
                f'{counted(total, "problem")}; list them with: kg sql {self.graph} "FROM problems"',
                *self.problem_lines(),
            ]
        else:
            lines.append("No problems")
        if self.unread:
            lines.append(f"{counted(self.unread, 'file')} could not be read, so the graph is incomplete.")
        return "\n".join(lines)

    __repr__ = __str__
