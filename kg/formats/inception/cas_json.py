"""UIMA CAS JSON."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import orjson

from kg.annotations.document import Document
from kg.annotations.identifiers import SEPARATOR
from kg.formats import files, tokens
from kg.formats.inception import cas, structures
from kg.problems import Unreadable

SIGN = rb'\s*[\[{].*?"%(?:TYPES?|FEATURE_STRUCTURES|VIEWS|HEADER|ID)"'


def _utf8_offsets(text: str) -> Callable[[int], int]:
    positions = {offset: n for n, offset in enumerate(accumulate((len(c.encode()) for c in text), initial=0))}
    return lambda offset: positions.get(offset, -1)


_OFFSETS: dict[str, Callable[[str], Callable[[int], int] | None]] = {
    "UTF-16": cas.code_points,
    "UTF-32": lambda _: None,
    "UTF-8": _utf8_offsets,
}


def _features(structure: dict[str, Any], arrays: dict[Any, list[Any]]) -> cas.Features:
    features = {}
    for key, value in structure.items():
        mark = key[0]
        if mark == "%" or value is None:
            continue
        if mark == "@":
            features[key[1:]] = SEPARATOR.join(map(str, arrays[value])) if value in arrays else str(value)
        elif type(value) is str:
            features[key.lstrip("#^")] = value
        elif type(value) is list:
            features[key] = SEPARATOR.join(map(str, value))
        else:
            features[key.lstrip("#^")] = str(value).lower()
    return features


def _assemble(content: Any) -> cas.Cas:
    if isinstance(content, list):
        content = {"%FEATURE_STRUCTURES": content}
    listed = content.get("%FEATURE_STRUCTURES", [])
    if isinstance(listed, dict):
        listed = [{"%ID": int(number), **structure} for number, structure in listed.items()]
    wanted = [structure for structure in listed if structure["%TYPE"] != cas.TOKEN]
    arrays = {
        structure["%ID"]: structure.get("%ELEMENTS") or []
        for structure in wanted
        if structure["%TYPE"].endswith(("Array", "[]"))
    }
    by_type: dict[str, dict[str, cas.Features]] = {}
    for structure in wanted:
        if structure["%ID"] not in arrays:
            by_type.setdefault(structure["%TYPE"], {})[str(structure["%ID"])] = _features(structure, arrays)
    views = {str(view["%SOFA"]): set(map(str, view.get("%MEMBERS", []))) for view in content.get("%VIEWS", {}).values()}
    encoding = content.get("%HEADER", {}).get("offset-encoding", "UTF-16").upper()
    if encoding not in _OFFSETS:
        raise Unreadable(f"its offsets count in {encoding}, not in {' or '.join(_OFFSETS)}. Export it again.")

    def token_structures() -> list[tuple[str, cas.Features]]:
        return [(str(one["%ID"]), _features(one, {})) for one in listed if one["%TYPE"] == cas.TOKEN]

    return cas.Assembly(by_type, views, token_structures, _OFFSETS[encoding]).cas


def read(data: bytes) -> cas.Cas:
    try:
        content = orjson.loads(files.decode(data))
    except orjson.JSONDecodeError as error:
        cause = "it is cut short" if "end of data" in error.msg else f"it is not valid JSON ({error.msg})"
        place = f"line {error.lineno}, column {error.colno}"
        raise Unreadable(f"{cause}. Export it again from INCEpTION.", place) from None
    try:
        return _assemble(content)
    except KeyError as error:
        raise Unreadable(f"one of its structures has no {error}. Export it again as “UIMA CAS JSON”.") from None
    except TypeError, AttributeError, ValueError, IndexError:
        raise Unreadable("it is JSON, but not laid out as UIMA CAS JSON. Export it again in that format.") from None


def write(document: Document) -> bytes:
    listed = structures.of(document, tokens.sentences(document))
    types = {
        layer: {"%NAME": layer, "%SUPER_TYPE": supertype}
        | {name: {"%NAME": name, "%RANGE": range_} for name, range_ in ranges.items()}
        for layer, (supertype, ranges) in structures.types(listed).items()
    }
    return orjson.dumps(
        {
            "%TYPES": types,
            "%FEATURE_STRUCTURES": [{"%ID": n, "%TYPE": layer, **said} for n, (layer, said) in enumerate(listed, 1)],
            "%VIEWS": {"_InitialView": {"%SOFA": 1, "%MEMBERS": list(range(2, len(listed) + 1))}},
        }
    )
