"""Writing tables that open properly, and safely, in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_SIGNS = tuple("=+-@\t\r\n＝＋－＠")
_FORMULA = f"[ \u3000]*[{re.escape(''.join(_SIGNS))}]"
_MADE_INERT = re.compile(f"^'(?={_FORMULA})")
_FORMULA_AFTER_NUL = re.compile(f"\0{_FORMULA}")


def inert(value: object) -> object:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front.

    >>> inert("=1+1"), inert("王"), inert(-1)
    ("'=1+1", '王', -1)
    """
    risky = isinstance(value, str) and value.lstrip(" \u3000").startswith(_SIGNS)
    return f"'{value}" if risky else value


def inert_row(row: Sequence[object]) -> Sequence[object]:
    """Hardly any row has such a cell, and one look at all its text is much quicker than a look at each cell.

    >>> inert_row([-1, "a-b", " =1"])
    [-1, 'a-b', "' =1"]
    """
    texts = "\0".join([cell for cell in row if isinstance(cell, str)])
    return [*map(inert, row)] if _FORMULA_AFTER_NUL.search(f"\0{texts}") else row


def restored(cell: str) -> str:
    return _MADE_INERT.sub("", cell)


def as_csv(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    with io.TextIOWrapper(data := io.BytesIO(), "utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(headers)
        writer.writerows(map(inert_row, rows))
        text.flush()
        return data.getvalue()
