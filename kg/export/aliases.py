"""Which of a person's names can stand alone as an alias in Wikidata. A doubtful one is left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from kg.facts.rows import BYNAMES
from kg.names import specificity
from kg.names.folding import HAN, fold
from kg.wording import BUILT_IN

_CHINESE = re.compile("[·\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]{2,12}")
_LATIN = re.compile("[ -ɏ\u02b0-\u036f\u1e00-\u1eff‘’]+")


class AttestedName(NamedTuple):
    name: str
    type: str  # as in the table `names`, or "record" for the name that a document knows the person by


@cache
def _addressing() -> frozenset[str]:
    lists = ("honorifics", "titles", "likeness_forms_of_address")
    return frozenset(key for name in lists for key in specificity.keys_of(name, BUILT_IN))


def _is_latin_name(name: str, titles: frozenset[str]) -> bool:
    words = {fold(word) for word in re.findall(r"\w+", name)}
    return bool(
        _LATIN.fullmatch(name)
        and " " in name
        and not re.search(r"[\d?]", name)
        and specificity.is_full_person_name(name)
        and words.isdisjoint(_addressing())
        and all(len(word) < 4 for word in words & titles)  # the degree M.A. is not the surname Ma
    )


def _is_chinese_name(name: str, titles: frozenset[str]) -> bool:
    if not _CHINESE.fullmatch(name) or not specificity.is_full_person_name(name) or specificity.is_indefinite(name):
        return False
    key = fold(name)
    stretches = {key[start:end] for end in range(2, len(key) + 1) for start in range(end - 1)}
    return (
        key[-1:] not in _addressing()
        and stretches.isdisjoint(_addressing())
        and stretches.isdisjoint(titles)
        and (len(key) > 2 or key[:1] in specificity.keys_of("likeness_common_surnames", BUILT_IN))
    )


def aliases(names: Iterable[AttestedName], titles: frozenset[str]) -> Iterator[tuple[str, str]]:
    """The language and text of each alias. `titles` holds the folded titles that the sources themselves use.

    >>> written = ["沈鶴汀", "沈協理", "沈君", "鶴汀", "雲皋", "Ho-ting Shen", "Mr. H. Shen"]
    >>> list(aliases([AttestedName(name, "record") for name in written], frozenset()))
    [('en', 'Ho-ting Shen'), ('zh', '沈鶴汀')]
    """
    # QuickStatements knows no escapes, and a bar parts aliases or commands.
    plain = [AttestedName(re.sub(r"[\s\x00-\x1f|]+", " ", name).strip(), type_) for name, type_ in names]
    by_names = {fold(name) for name, type_ in plain if type_ in BYNAMES}
    latin = {name for name, type_ in plain if not HAN.search(name) and fold(name) not in by_names}
    yield from (("en", name) for name in sorted(latin) if _is_latin_name(name, titles))
    chinese = [one for one in plain if _is_chinese_name(one.name, titles) and fold(one.name) not in by_names]
    documents = Counter(name for name, type_ in chinese if type_ == "record")
    if documents:
        # Whatever lacks the surname of the fullest name may be a given name, a 字 or a nickname.
        fullest = max(sorted(documents), key=lambda name: (min(len(name), 3), documents[name], len(name)))
        surname = fold(fullest)[:1]
        yield from (("zh", name) for name in sorted({name for name, _ in chinese}) if fold(name).startswith(surname))
