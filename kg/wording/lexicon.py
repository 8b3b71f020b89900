"""The word lists of every language, with a user's additions, as regular expressions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import product

from kg import resources
from kg.wording.characters import HAN, fold_text

# Dates and cells are read, and names compared, with no settings at hand, so kg.toml cannot extend these lists.
FIXED = ("date_", "likeness_", "cell_")
_PLACEHOLDER = re.compile(r"\(\?<!\{([a-z_.]+)\}\)|\{([a-z_.]+)\}")


def _spelt_out(line: str) -> Iterator[str]:
    """`[升調]任` is 升任 and 調任. What stands in quotes is one word."""
    for quoted, word in re.findall(r'"([^"]+)"|(\S+)', line):
        choices = [one or [fixed] for one, fixed in re.findall(r"\[(.+?)\]|([^\[]+)", word)]
        yield from [quoted] if quoted else map("".join, product(*choices))


@cache
def shipped_lists() -> dict[str, list[str]]:
    """The words under each heading, as written. A heading is a list's name, with or without `.meaning`."""
    lists: dict[str, list[str]] = {}
    for file in sorted((resources.PACKAGE / "wording/data/languages").glob("*.txt")):
        for line in resources.lines(file):
            if not line.startswith(" "):
                heading, _, line = line.partition(":")
            lists.setdefault(heading, []).extend(_spelt_out(line))
    return lists


def _expression(word: str, exceptions: Iterable[str]) -> str:
    """Matches a word, but not inside an exception, nor inside a longer word of a script that has spaces."""
    opens, closes = (edge.isalpha() and not HAN.match(edge) for edge in (word[0], word[-1]))
    # The check on what precedes comes second, since `re` skips quickly to a known first character.
    source = re.escape(word[0]) + r"(?<!\w.)" * opens + re.escape(word[1:]) + r"\b" * closes
    for exception in exceptions:
        if (end := exception.find(word) + len(word)) >= len(word):
            source += f"(?!(?<={re.escape(exception[:end])}){re.escape(exception[end:])})"
    return source


class Lexicon:
    def __init__(self, additions: Iterable[tuple[str, Iterable[str]]] = ()) -> None:
        self.additions = list(additions)
        # Each answer is worked out on first asking.
        self.pattern, self.meanings = cache(self._pattern), cache(self._meanings)
        # The few words between two names are much the same from one document to the next.
        self.search = lru_cache(maxsize=8192)(self._search)
        self.fullmatch = lru_cache(maxsize=8192)(self._fullmatch)
        self.has = lru_cache(maxsize=8192)(self._has)

    def written(self, name: str) -> Iterator[tuple[str, str]]:
        """Each word of a list, unfolded, with its meaning. An exception begins with "!"."""
        for heading, words in (*self.additions, *shipped_lists().items()):
            if heading == name or heading.startswith(name + "."):
                for word in filter(None, map(str.strip, words)):
                    included = self.written(word[1:]) if word[0] == "@" else [(word, "")]
                    yield from ((one, heading[len(name) + 1 :] or meaning) for one, meaning in included)

    def _meanings(self, name: str) -> dict[str, str]:
        """Each folded word of a list, with the meaning that follows the dot in its heading, or else ""."""
        if not (words := list(self.written(name))):
            raise KeyError(f"there is no word list {name}")
        return {fold_text(word): meaning for word, meaning in words if word[0] != "!"}

    def _pattern(self, template: str) -> re.Pattern[str]:
        """To be matched against folded text. `(?<!{name})` may be used though the words differ in length."""

        def filled(placeholder: re.Match[str]) -> str:
            name = placeholder[1] or placeholder[2]
            words = sorted(self.meanings(name), key=lambda word: (-len(word), word))
            if placeholder[1]:
                return "".join(f"(?<!{re.escape(word)})" for word in words)
            exceptions = [fold_text(word[1:]) for word, _ in self.written(name) if word[0] == "!"]
            expressions = [_expression(word, exceptions) for word in words]
            # Plain characters are found faster as one class.
            characters = "".join(one for one in expressions if len(one) == 1)
            choices = [one for one in expressions if len(one) > 1] + ([f"[{characters}]"] if characters else [])
            return f"(?:{'|'.join(choices)})"

        return re.compile(_PLACEHOLDER.sub(filled, template))

    def _search(self, template: str, text: str) -> re.Match[str] | None:
        return self.pattern(template).search(fold_text(text))

    def _fullmatch(self, template: str, text: str) -> re.Match[str] | None:
        return self.pattern(template).fullmatch(fold_text(text))

    def _has(self, name: str, word: str) -> bool:
        return fold_text(word) in self.meanings(name)


_lexicon = cache(Lexicon)


def with_additions(additions: Mapping[str, tuple[str, ...]]) -> Lexicon:
    """The same object for the same additions, so that it can be part of a cache's key."""
    return _lexicon(tuple(item for item in additions.items() if item[1]))


BUILT_IN = with_additions({})
