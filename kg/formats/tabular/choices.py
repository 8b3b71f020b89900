"""What the user says that columns hold. A key is `FIELD` or `FILE:FIELD`, with a number after it if it is repeated."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from fnmatch import fnmatchcase

from kg.formats.files import File
from kg.formats.sources import stem
from kg.formats.tabular import header_words
from kg.problems import KgError

# The headers that were given for each field of one table. An empty one turns the field off.
type Chosen = Mapping[str, list[str]]


def _parts(key: str) -> tuple[str, str]:
    aim, _, field = key.rpartition(":")
    return aim, field.rstrip(" 0123456789").strip()


def check_fields(columns: Mapping[str, str]) -> None:
    known = header_words.fields()
    for _, field in map(_parts, columns):
        if field not in known:
            raise KgError(
                f"A table has no field “{field}”. Use {', '.join(get_close_matches(field, known, 1) or known)}."
            )


def table_name(file: File, sheet: str | None) -> str:
    return file.steps[-1] + (f"/{sheet}" if sheet else "")


def _is_aimed(aim: str, file: File, sheet: str | None) -> bool:
    path, aim = (
        "/" + "/".join(file.steps).casefold(),
        "/" + aim.replace("\\", "/").removeprefix("./").lstrip("/").casefold(),
    )
    names = [path, stem(path)]
    names += [f"{name}/{sheet.casefold()}" for name in names] if sheet else []
    return any(name.endswith(aim) or fnmatchcase(name, "*" + aim) for name in names)


def aims_met(columns: Mapping[str, str], file: File, sheet: str | None) -> set[str]:
    return {aim for aim, _ in map(_parts, columns) if aim and _is_aimed(aim, file, sheet)}


def unaimed(columns: Mapping[str, str]) -> dict[str, str]:
    """The choices that hold for every table."""
    return {key: header for key, header in columns.items() if not _parts(key)[0]}


def check_aims(columns: Mapping[str, str], met: Collection[str]) -> None:
    for aim, field in map(_parts, columns):
        if aim and aim not in met:
            raise KgError(
                f"No table is called “{aim}”, for which {field} was given. Use its file's name, or FILE/SHEET."
            )


def of_table(columns: Mapping[str, str], file: File, sheet: str | None) -> Chosen:
    """A choice that is aimed at the table takes the place of those for all tables."""
    general, aimed, met = dict[str, list[str]](), dict[str, list[str]](), aims_met(columns, file, sheet)
    for key, header in columns.items():
        aim, field = _parts(key)
        if not aim or aim in met:
            (aimed if aim else general).setdefault(field, []).append(header)
    return general | aimed


def of_any_sheet(columns: Mapping[str, str], file: File) -> Chosen:
    """For finding the header, which is done before a sheet's name is known."""
    chosen = {field: list(headers) for field, headers in of_table(columns, file, None).items()}
    for key, header in columns.items():
        aim, field = _parts(key)
        if header and "/" in aim and _is_aimed(aim.rpartition("/")[0], file, None):
            chosen.setdefault(field, []).append(header)
    return chosen
