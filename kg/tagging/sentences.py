"""Documents as sentences of tokens, which is all that a trained tagger sees."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kg.annotations.document import Document
from kg.formats.tokens import TOKEN, Extent, TokenIndex
from kg.names.folding import HAN, PAGE_MARK, fold

type Chunk = tuple[int, int, str]  # the first token, the one after the last, and the label
MOST_LEVELS, MOST_TOKENS = 4, 400
_WORDS, _CHARACTERS = (re.compile(f"(?P<skip>{PAGE_MARK})|{token}") for token in (TOKEN.pattern, r"\S"))
# Arabic letters that Persian writes otherwise, and marks that its writers use or leave out at will.
_PERSIAN = str.maketrans(
    "يىكۀةأإؤ", "ییکههااو", "\u200c\u200d\u200e\u200f\u0640\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0654"
)


class Example(NamedTuple):
    words: list[str]
    levels: list[list[Chunk]]  # the outermost first


@lru_cache(maxsize=2**18)
def normal(word: str) -> str:
    """One spelling for variant characters, widths and digits. Case is kept, since it tells names apart."""
    word = unicodedata.normalize("NFKC", word).translate(_PERSIAN) or word
    word = "".join(str(unicodedata.decimal(one, one)) for one in word.replace("\0", ""))
    return fold(word) if HAN.match(word) else word or " "


def is_chinese(text: str) -> bool:
    return 4 * len(HAN.findall(text[:2000])) > len(text[:2000])


def _own_sentences(text: str) -> Iterator[list[Extent]]:
    """Chinese goes by character. A single line break ends nothing, since print breaks lines anywhere."""
    sentence: list[Extent] = []
    for found in (_CHARACTERS if is_chinese(text) else _WORDS).finditer(text):
        if not found["skip"]:
            if sentence:
                last, gap = text[slice(*sentence[-1])], text[sentence[-1][1] : found.start()]
                after_word = len(sentence) > 1 and sentence[-2][1] - sentence[-2][0] > 2
                if (
                    last in "。！？؟"
                    or gap.count("\n") > 1
                    or (last in ".!?" and gap and after_word and not found[0].islower())
                ):
                    yield sentence
                    sentence = []
            sentence.append(found.span())
    yield sentence


def split(document: Document) -> list[list[Extent]]:
    """The source's own tokens where it has them. Annotations play no part."""
    whole = document.sentences or _own_sentences(document.text)
    return [
        sentence[start : start + MOST_TOKENS] for sentence in whole for start in range(0, len(sentence), MOST_TOKENS)
    ]


def words_of(text: str, sentence: Sequence[Extent]) -> list[str]:
    return [text[start:end] for start, end in sentence]


def name_words(name: str) -> list[str]:
    return [word for sentence in _own_sentences(name) for word in words_of(name, sentence)]


def examples(document: Document) -> Iterator[Example]:
    """Sentences that a span crosses are taken together."""
    sentences = split(document)
    index = TokenIndex(sentences)
    rows = index.stacked(span for span in document.spans if span.tag)[:MOST_LEVELS]
    starting = {
        (level, (covered := index.covering(span)).start): (covered.stop, str(span.tag))
        for level, row in enumerate(rows)
        for span in row
    }
    first = end = reach = 0
    levels: list[list[Chunk]] = [[] for _ in rows]
    for sentence in sentences:
        for token in range(end, end := end + len(sentence)):
            for level, chunks in enumerate(levels):
                if found := starting.get((level, token)):
                    chunks.append((token - first, found[0] - first, found[1]))
                    reach = max(reach, found[0])
        if reach <= end:
            yield Example(words_of(document.text, index.tokens[first:end]), [chunks for chunks in levels if chunks])
            first, levels = end, [[] for _ in rows]


def column(chunks: Sequence[Chunk], length: int) -> list[str]:
    """
    >>> column([(0, 1, "a"), (2, 5, "b")], 5)
    ['S-a', 'O', 'B-b', 'I-b', 'E-b']
    """
    tags = ["O"] * length
    for first, after, label in chunks:
        tags[first:after] = (
            [f"S-{label}"]
            if after - first == 1
            else [f"B-{label}", *[f"I-{label}"] * (after - first - 2), f"E-{label}"]
        )
    return tags


def inside(inner: Sequence[Chunk], outer: Sequence[Chunk]) -> list[Chunk]:
    """A span of a deeper level counts only within one of the level above."""
    return [
        one for one in inner if one not in outer and any(start <= one[0] and one[1] <= end for start, end, _ in outer)
    ]
