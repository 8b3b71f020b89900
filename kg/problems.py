"""What goes wrong: errors that stop a call, and rows of the `problems` table."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]  # the gravest first


class KgError(Exception):
    """A fault that the user can mend. The message names the place, the cause and the way out."""


class Unreadable(KgError):
    """A file that cannot be read at all. Whoever catches it knows which file."""

    def __init__(self, message: str, location: str | None = None) -> None:
        super().__init__(message)
        self.location = location

    def problem(self, file: str, document: str | None = None) -> Problem:
        return Problem("error", UNREADABLE, str(self), self.location, file, document)


UNREADABLE = "unreadable"


class Problem(NamedTuple):
    """Something left out of the graph, or taken in with a doubt."""

    severity: Severity
    kind: str
    message: str
    location: str | None = None
    file: str | None = None
    document: str | None = None
    start_char: int | None = None
    end_char: int | None = None

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.file or self.document, self.location) if part)
        return f"{place}: {self.message}" if place else self.message


def at(start: int, end: int, severity: Severity, kind: str, message: str) -> Problem:
    """A problem with a stretch of a document's text."""
    return Problem(severity, kind, message, f"characters {start}-{end}", None, None, start, end)


def at_point(offset: int, severity: Severity, kind: str, message: str, location: str) -> Problem:
    """A problem with a line or a row of a file, at the point in the text where that is or would be."""
    return Problem(severity, kind, message, location, start_char=offset, end_char=offset)


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "span"), counted(1200, "entity")
    ('1 span', '1,200 entities')
    """
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def left_out_lines(left_out: Mapping[str, int]) -> list[str]:
    return [f"Left out: {reason} ({number:,})" for reason, number in left_out.items()] or ["Nothing was left out."]


def one_of(option: str, value: object, choices: Iterable[str]) -> str:
    if (word := str(value).strip().lower().replace("organisation", "organization")) not in choices:
        raise KgError(f"There is no {option} “{value}”. Use one of: {', '.join(choices)}.")
    return word
