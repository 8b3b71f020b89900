"""Archives of the press put an issue's day into the ids of its articles."""

import re
from datetime import date

_DAY = re.compile(r"(?<![0-9])(1[6-9]\d\d|20\d\d)[-_]?(0[1-9]|1[0-2])[-_]?(0[1-9]|[12]\d|3[01])")


def day_in_id(name: str) -> date | None:
    """
    >>> str(day_in_id("SPSP192408030001")), day_in_id("SPSP192213450001"), day_in_id("times_1922-02-30")
    ('1924-08-03', None, None)
    """
    found = _DAY.search(name)
    try:
        return found and date(*map(int, found.groups()))
    except ValueError:
        return None
