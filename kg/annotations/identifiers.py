"""Wikidata ids, MCBD ids and NIL, in whichever features a project keeps them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from kg.annotations.document import Identifiers

# A feature with several values holds them on separate lines.
WIKIDATA_IRI = "http://www.wikidata.org/entity/"  # before an item's id
SEPARATOR = "\n"

WIKIDATA = re.compile(
    r"(?:(?:https?://)?(?:www\.|m\.)?wikidata\.org/(?:entity|wiki)/|wd:|wikidata:)?(Q[1-9]\d*)/?", re.I
)
# A cell that holds a table's own id in place of a name: 17, P-17.
TABLE_ID = re.compile(r"[A-Za-z]{0,4}[-_]?\d+")
_MCBD = re.compile(r"(mcbd[\s:#_-]*)?0*([1-9]\d{0,14})(?:\.0+)?", re.I)
_IRI = re.compile(r"(?:https?://|urn:)\S+")
_ID_FEATURE = re.compile(r"wikidata|identifier|qid|^(?:kb|link|nel|iri|uri)(?:_?id)?$", re.I)
_NIL_FEATURE = re.compile(r"(?:^|_|(?<=is))nil$", re.I)


class Found(NamedTuple):
    identifiers: Identifiers
    rest: tuple[tuple[str, str], ...]  # the features that are not ids
    faults: tuple[str, ...]


@lru_cache(maxsize=16384)
def _read(features: tuple[tuple[str, str], ...], wikidata_feature: str | None, mcbd_feature: str | None) -> Found:
    wikidata, mcbd, others, rest, faults, nil = [], [], [], [], [], False
    for feature, values in features:
        for_mcbd = feature == mcbd_feature or (mcbd_feature is None and "mcbd" in feature.lower())
        for_wikidata = feature == wikidata_feature or (wikidata_feature is None and _ID_FEATURE.search(feature))
        if _NIL_FEATURE.search(feature):
            nil = nil or values.lower() in ("true", "yes", "1", "nil")
            continue
        kept = False
        for value in filter(None, map(str.strip, values.split(SEPARATOR))):
            if (found := _MCBD.fullmatch(value)) and (for_mcbd or found[1]):
                mcbd.append(int(found[2]))
            elif (found := WIKIDATA.fullmatch(value)) and (for_wikidata or (not wikidata_feature and value[0] != "q")):
                wikidata.append(found[1].upper())
            elif value.upper() == "NIL" or (_IRI.fullmatch(value) and re.search("[/#:]NIL$", value)):
                nil = nil or not for_mcbd
            elif "wikidata.org" not in value and _IRI.fullmatch(value):
                others.append(value)
            else:
                kept = True
                if for_mcbd:
                    faults.append(f"“{value}” in {feature} is not an MCBD id, which is a whole number")
                elif for_wikidata or "wikidata.org" in value:
                    faults.append(f"“{value}” in {feature} is not a Wikidata id (Q and a number) or an address")
        if kept:
            rest.append((feature, values))
    for ids in (wikidata, mcbd):
        if len(set(ids)) > 1:
            faults.append(f"one span has the ids {' and '.join(map(str, sorted(set(ids))))}")
            rest.append(("ids", " ".join(map(str, ids))))
            ids.clear()
    if nil and wikidata:
        faults.append(f"the span is marked NIL but also linked to {wikidata[0]}")
    identifiers = Identifiers(next(iter(wikidata), None), next(iter(mcbd), None), nil and not wikidata, tuple(others))
    return Found(identifiers, tuple(rest), tuple(faults))


def read(features: Mapping[str, str], wikidata_feature: str | None = None, mcbd_feature: str | None = None) -> Found:
    """
    >>> read({"identifier": "http://www.wikidata.org/entity/Q8686", "mcbd_id": "323"}).identifiers
    Identifiers(wikidata='Q8686', mcbd=323, nil=False, others=())
    """
    return _read(tuple(features.items()), wikidata_feature, mcbd_feature)
