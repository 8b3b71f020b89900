"""The user's own list of places, as rows of a CSV file."""

import codecs
import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from kg.problems import KgError

COLUMNS = ("name", "other names", "parent", "latitude", "longitude")


class OwnPlace(NamedTuple):
    where: str
    name: str
    other_names: list[str]
    parent: str
    point: tuple[float, float] | None


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except OSError as error:
        raise KgError(f"{path}: the list of places cannot be opened ({error.strerror}). Check its path.") from None
    except UnicodeDecodeError:
        raise KgError(f"{path}: the list of places is not UTF-8 text. Save it as “CSV UTF-8”.") from None
    return text


def _degrees(where: str, column: str, cell: str, limit: int) -> float:
    written = cell.replace(",", ".").replace("−", "-")
    if not re.fullmatch(r"[-+]?\d+(\.\d*)?", written) or abs(float(written)) > limit:
        raise KgError(f"{where}: the {column} is “{cell}”. Give decimal degrees from -{limit} to {limit}, as in 31.22.")
    return float(written)


def own_places(path: Path) -> list[OwnPlace]:
    text = _text(path).lstrip("\r\n")
    delimiter = max(",;\t", key=re.split("[\r\n]", text)[0].count)
    try:
        first, *rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)) or [[]]
    except csv.Error as error:
        raise KgError(f"{path}: the list of places is not valid CSV ({error}). Check its quotation marks.") from None
    header = [cell.strip().lower().replace("_", " ") for cell in first]
    strange = [cell for n, cell in enumerate(header) if cell and (cell not in COLUMNS or cell in header[:n])]
    if strange or "name" not in header:
        fault = f"has an unknown or repeated column “{strange[0]}”" if strange else "has no column “name”"
        raise KgError(f"{path}: the first row {fault}. The columns are: {', '.join(COLUMNS)}.")
    places = []
    for number, row in enumerate(rows, 2):
        where, cells = f"{path}, row {number}", [cell.strip() for cell in row]
        if not any(cells):
            continue
        if any(cells[len(header) :]):
            raise KgError(f"{where}: there are more cells than columns. Separate other names with “|”.")
        cell = dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False))
        if not any(map(str.isalnum, cell["name"])):
            raise KgError(f"{where}: the name is empty. Give one, or delete the row.")
        point = None
        if cell["latitude"] or cell["longitude"]:
            point = (
                _degrees(where, "latitude", cell["latitude"], 90),
                _degrees(where, "longitude", cell["longitude"], 180),
            )
        others = [name.strip() for name in re.split("[|;；、]", cell["other names"]) if any(map(str.isalnum, name))]
        places.append(OwnPlace(where, cell["name"], others, cell["parent"], point))
    return places
