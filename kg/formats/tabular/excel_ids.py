"""Ids that a spreadsheet took for numbers, so that they no longer fit their documents."""

import re
from collections.abc import Iterable, Iterator, Mapping

from kg.problems import Problem

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d\d|\d{15}0+", re.IGNORECASE)
_REMEDY = "Import the table again with that column set to Text, or mend the ids."


def _cause(listed: str, by_number: Mapping[str, str]) -> str | None:
    if _ROUNDED.fullmatch(listed):
        return f"the DocId “{listed}” fits no document. It looks like a long id that Excel has rounded."
    if listed.isdecimal() and (name := by_number.get(listed.lstrip("0"))):
        return (
            f"the DocId “{listed}” does not fit the document “{name}”. Excel drops the zeros at the front of a number."
        )
    return None


def warnings(unused: Mapping[str, Iterable[str]], documents: Iterable[str]) -> Iterator[Problem]:
    """`unused` has each table's DocIds that fit no document, and `documents` are those that no table describes."""
    by_number = {name.lstrip("0"): name for name in sorted(documents) if name.isdecimal()}
    for file, ids in unused.items():
        if causes := [cause for listed in ids if (cause := _cause(listed, by_number))]:
            more = f" The same goes for {len(causes) - 1:,} more." * (len(causes) > 1)
            yield Problem("warning", "document table", f"{causes[0]}{more} {_REMEDY}", file=file)
