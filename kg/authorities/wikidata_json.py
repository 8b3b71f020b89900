"""Wikidata's JSON: one entity, an answer of its API, or a dump of any size."""

import bz2
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, cast

import orjson

from kg.identity.ledger import Item
from kg.problems import KgError

LANGUAGES = ["zh-hant", "zh-tw", "zh-hk", "zh", "zh-hans", "zh-cn", "mul", "en", "fr", "de", "ja", "vi", "fa"]
INSTANCE_OF, HUMAN = "P31", "Q5"
_DISAMBIGUATION_PAGE, _EARTH = "Q4167410", "/Q2"
_BIRTH, _DEATH, _COORDINATES, _COURTESY_NAME, _ART_NAME = "P569", "P570", "P625", "P1782", "P1787"
_YEAR_PRECISION = 9  # a lower one means a decade or a century
_MAX_WHOLE_BYTES = 256 * 2**20  # of a file that is not one entity to a line


def _values(entity: dict[str, Any], property_: str) -> list[Any]:
    """The preferred values if there are any, and never deprecated ones. A statement may say "unknown" or "none"."""
    claims = [claim for claim in (entity.get("claims") or {}).get(property_, []) if claim.get("rank") != "deprecated"]
    best = [claim for claim in claims if claim.get("rank") == "preferred"] or claims
    return [claim["mainsnak"]["datavalue"]["value"] for claim in best if "datavalue" in claim["mainsnak"]]


def _year(entity: dict[str, Any], property_: str) -> int | None:
    times = (value["time"] for value in _values(entity, property_) if value["precision"] >= _YEAR_PRECISION)
    return next((int(time[: time.index("-", 1)]) for time in times), None)


def _item(entity: dict[str, Any], asked: str | None = None) -> Item | None:
    """`asked` is the id that led to the entity, which is another if the item was merged."""
    classes = {value.get("id") for value in _values(entity, INSTANCE_OF)}
    if "missing" in entity or not re.fullmatch(r"Q\d+", entity.get("id", "")) or _DISAMBIGUATION_PAGE in classes:
        return None
    labels = {
        language: entity["labels"][language]["value"]
        for language in LANGUAGES
        if language in (entity.get("labels") or {})
    }
    aliases = [alias["value"] for language in LANGUAGES for alias in (entity.get("aliases") or {}).get(language, [])]
    place: dict[str, Any] = next(
        (value for value in _values(entity, _COORDINATES) if str(value.get("globe", _EARTH)).endswith(_EARTH)), {}
    )
    external = [
        name
        for name, claims in (entity.get("claims") or {}).items()
        if claims and claims[0]["mainsnak"].get("datatype") == "external-id"
    ]
    return Item(
        asked or entity["id"],
        "person" if HUMAN in classes else "other" if classes else None,
        entity["id"],
        labels=labels,
        names=list(dict.fromkeys([*labels.values(), *aliases])),
        courtesy_names=[
            name for own in (_COURTESY_NAME, _ART_NAME) for name in _values(entity, own) if isinstance(name, str)
        ],
        birth_year=_year(entity, _BIRTH),
        death_year=_year(entity, _DEATH),
        latitude=place.get("latitude"),
        longitude=place.get("longitude"),
        other_ids=[f"{name}:{value}" for name in external for value in _values(entity, name)],
    )


def items(content: Any) -> Iterator[Item]:
    if isinstance(content, list):
        yield from filter(None, map(_item, content))
    elif "entities" in content:
        yield from filter(
            None, (_item(entity, asked if asked[0] == "Q" else None) for asked, entity in content["entities"].items())
        )
    elif "labels" in content or "claims" in content:
        yield from filter(None, [_item(content)])
    else:
        raise KeyError("entities")


def _opened(path: Path) -> IO[bytes]:
    with open(path, "rb") as file:
        start = file.read(3)
    return cast(
        IO[bytes], (gzip.open if start[:2] == b"\x1f\x8b" else bz2.open if start == b"BZh" else open)(path, "rb")
    )


def read(path: Path, notes: list[str]) -> Iterator[Item]:
    """Part of a dump may begin or end in the middle of a line. That line is noted, and the rest is read."""
    number = good = 0
    bad: list[int] = []
    try:
        with _opened(path) as file:
            for number, line in enumerate(file, 1):
                if line := line.strip().removeprefix(b"\xef\xbb\xbf").removesuffix(b","):
                    try:
                        yield from items(orjson.loads(line)) if line not in (b"[", b"]") else ()
                        good += line not in (b"[", b"]")
                    except ValueError, KeyError, TypeError, AttributeError:
                        bad.append(number)
                if len(bad) > 3 and not good:
                    break
        if bad and not good:  # it is one JSON value over many lines
            with _opened(path) as file:
                yield from items(orjson.loads(file.read(_MAX_WHOLE_BYTES)))
            bad.clear()
    except EOFError, OSError:
        bad.append(number + 1)
    except ValueError, KeyError, TypeError, AttributeError:
        raise KgError(
            f"{path} is not Wikidata JSON. Give a dump with one entity to a line, or an answer of its API."
        ) from None
    if bad:
        notes.append(
            f"{path}: {len(bad):,} of its lines could not be read and were left out, the first being line {bad[0]}."
        )
