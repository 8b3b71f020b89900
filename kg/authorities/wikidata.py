"""Wikidata online: names are looked up in its query service, and items in its entity API, one request at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import batched
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import orjson
from pyoxigraph import Literal

from kg import resources
from kg.authorities import wikidata_json
from kg.authorities.wikidata_json import HUMAN, INSTANCE_OF
from kg.display import Progress
from kg.identity.ledger import Item, Ledger
from kg.identity.profiles import Profile
from kg.names.folding import HAN, fold
from kg.problems import KgError
from kg.settings import WikidataSettings
from kg.sparql import remote

AUTHORITY = "wikidata"
IDS_A_REQUEST, NAMES_A_REQUEST = 50, 40
MAX_CANDIDATES = 30  # for one name
# The languages in which a name is looked for, if it is in characters and if it is not.
_CHINESE, _OTHERS = ["zh", "zh-hant", "zh-hans", "zh-tw", "zh-hk", "zh-cn"], ["en", "mul", "fr", "de", "vi", "fa"]
_SEARCH = """PREFIX wdt: <http://www.wikidata.org/prop/direct/>
SELECT DISTINCT ?name ?item WHERE {{
  VALUES ?name {{ {names} }}
  {{ ?item rdfs:label ?name }} UNION {{ ?item skos:altLabel ?name }}
  FILTER {negation} EXISTS {{ ?item wdt:{instance_of} wd:{human} }}
}}"""


def _forms(profile: Profile) -> list[str]:
    """Its names as written, and in standard characters."""
    names = profile.full_names if profile.kind == "person" else profile.names
    return list(dict.fromkeys(form for name in names[:5] for form in (name, fold(name) if HAN.search(name) else name)))


def _search_key(profile: Profile, name: str) -> str:
    return f"{'person' if profile.kind == 'person' else 'other'}:{name}"


class Client:
    """What it learns goes into the ledger, and is not asked for again."""

    def __init__(self, settings: WikidataSettings, contact: str | None, ledger: Ledger) -> None:
        contact = contact or settings.contact
        if not contact or not re.fullmatch(r"[ -~]*(?:\S@\S|https?://\S)[ -~]*", contact):
            raise KgError(
                "Wikidata requires your own e-mail address or web page with each request. Give --contact, or set "
                "contact under [wikidata] in kg.toml. The names in your graph will be sent to Wikidata."
            )
        self._settings, self._ledger = settings, ledger
        self._agent = f"histkg/{resources.VERSION} ({contact})"
        self._items = ledger.items.setdefault(AUTHORITY, {})

    def _search(self, keys: Sequence[str]) -> None:
        sort = keys[0].partition(":")[0]
        names = [key.partition(":")[2] for key in keys]
        terms = " ".join(
            str(Literal(name, language=language))
            for name in names
            for language in (_CHINESE if HAN.search(name) else _OTHERS)
        )
        negation = "" if sort == "person" else "NOT"
        query = remote.PROLOGUE + _SEARCH.format(names=terms, negation=negation, instance_of=INSTANCE_OF, human=HUMAN)
        found: dict[str, set[str]] = {key: set() for key in keys}
        for name, item in remote.ask(self._settings.sparql_url, query, self._agent)[1]:
            if re.fullmatch(r"Q\d+", id_ := str(item).rpartition("/")[2]):
                found.setdefault(f"{sort}:{name}", set()).add(id_)
        # Lower numbers are older items, which are more often the well-known ones.
        self._ledger.searches |= {
            key: sorted(ids, key=lambda id_: int(id_[1:]))[:MAX_CANDIDATES] for key, ids in found.items()
        }

    def _get(self, ids: Sequence[str]) -> dict[str, object]:
        values = {
            "action": "wbgetentities",
            "format": "json",
            "maxlag": 5,
            "ids": "|".join(ids),
            "props": "info|labels|aliases|claims",
        }
        request = Request(f"{self._settings.api_url}?{urlencode(values)}", headers={"User-Agent": self._agent})
        with urlopen(request, timeout=remote.TIMEOUT) as response:
            answer: dict[str, object] = orjson.loads(response.read())
            error = answer.get("error")
            if isinstance(error, dict) and error.get("code") != "no-such-entity":
                fault = remote.Lagging if error.get("code") == "maxlag" else remote.TryAgain
                raise fault(f"{error.get('code')}: {error.get('info')}", response.headers.get("Retry-After"))
        if not error and "entities" not in answer:
            raise remote.TryAgain("an answer with no entities")
        return answer

    def _fetch(self, ids: Sequence[str]) -> None:
        answer = remote.persist(self._settings.api_url, lambda: self._get(ids))
        if "error" not in answer:
            self._items |= {item.id: item for item in wikidata_json.items(answer)}
        elif len(ids) > 1:
            # One id that does not exist spoils its whole request.
            for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
                self._fetch(half)
        # An id that gave no item is noted as a search that found nothing, so that it is not asked for again.
        self._ledger.searches |= {f"id:{id_}": [] for id_ in ids if id_ not in self._items}

    def items(self, known: Sequence[Profile], progress: Progress) -> Iterator[Item]:
        """The items that entities are linked to, and those that have the name of one that is not yet linked."""
        searches = self._ledger.searches
        wanted = {
            _search_key(one, name)
            for one in known
            if not one.wikidata and one.link_state != "nil" and (one.kind == "person" or not one.is_local)
            for name in _forms(one)
        }
        new = sorted(wanted - searches.keys())
        batches = [
            batch
            for sort in ("person:", "other:")
            for batch in batched([key for key in new if key.startswith(sort)], NAMES_A_REQUEST, strict=False)
        ]
        for number, batch in enumerate(batches):
            progress(number, len(batches))
            self._search(batch)
        ids = {one.wikidata for one in known if one.wikidata} | {id_ for key in wanted for id_ in searches[key]}
        new = sorted(id_ for id_ in ids - self._items.keys() if f"id:{id_}" not in searches)
        batches = list(batched(new, IDS_A_REQUEST, strict=False))
        for number, batch in enumerate(batches):
            progress(number, len(batches))
            self._fetch(batch)
        yield from (self._items[id_] for id_ in sorted(ids & self._items.keys()))
