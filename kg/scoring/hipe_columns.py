"""One column of two HIPE files, token by token, as the scorer of HIPE-2022 reads it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path

from kg import resources
from kg.annotations.document import Document
from kg.formats import files, hipe, registry, sniffing
from kg.formats.tag_columns import OUTSIDE, chunks
from kg.problems import KgError, Unreadable
from kg.scoring.counting import Scored
from kg.scoring.pairing import Pair

type TagColumns = Mapping[str, Sequence[str]]
# Beyond this share of differing tokens, the files are out of step.
_MOST_DIFFERING = 0.02


def is_hipe(path: Path) -> bool:
    return registry.sniff(sniffing.head_of(path)) == "hipe"


def _read(path: Path, encoding: str | None) -> list[tuple[str, TagColumns]]:
    try:
        text = files.shared_text(files.File(str(path), path.stat().st_size), encoding)
        return [(part.name, hipe.columns_of(text, part, Document(""))) for part in hipe.parts(text, path.stem)]
    except Unreadable as error:
        raise KgError(str(error.problem(str(path)))) from None
    finally:
        files.close_all()


def _entities(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """S- is read as B- and E- as I-, so an I- after them carries on."""
    marks = {"S-": "B-", "E-": "I-"}
    return list(chunks(marks.get(tag[:2].upper(), tag[:2]) + tag[2:].lower() for tag in tags))


def _links(columns: TagColumns, column: str, is_gold: bool) -> Iterator[tuple[int, int, str]]:
    links = [link.upper().partition("|")[0] for link in columns[column]]
    mentions = [(first, after) for first, after, _ in _entities(columns[column.replace("NEL", "NE-COARSE")])]
    inside = {token for first, after in mentions for token in range(first, after)}
    for first, after in [*mentions, *((token, token + 1) for token in range(len(links)) if token not in inside)]:
        for link, run in groupby(range(first, after), lambda token, first=first: links[first if is_gold else token]):  # type: ignore[misc]
            if link not in OUTSIDE:
                tokens = list(run)
                yield tokens[0], tokens[-1] + 1, link


def _items(columns: TagColumns, column: str, is_gold: bool) -> list[Scored]:
    found = _links(columns, column, is_gold) if column.startswith("NEL") else _entities(columns[column])
    return [Scored(first, after, label, " ".join(columns["TOKEN"][first:after])) for first, after, label in found]


def pairs(gold: Path, predicted: Path, column: str, encoding: str | None) -> list[Pair] | None:
    """None if the two are not the same tokens in the same order."""
    right, given = _read(gold, encoding), _read(predicted, encoding)
    for path, documents in ((gold, right), (predicted, given)):
        if column not in documents[0][1]:
            raise KgError(f"{path} has no column {column}. It has: {', '.join(documents[0][1])}.")
    whole = {name: list(chain.from_iterable(columns[name] for _, columns in given)) for name in given[0][1]}
    tokens = [token for _, columns in right for token in columns["TOKEN"]]
    differing = sum(map(str.__ne__, tokens, whole["TOKEN"], strict=False))
    if len(tokens) != len(whole["TOKEN"]) or differing > _MOST_DIFFERING * len(tokens):
        return None
    found, start = [], 0
    for name, columns in right:
        end = start + len(columns["TOKEN"])
        own = {header: cells[start:end] for header, cells in whole.items()}
        found.append(
            Pair(
                name,
                [f"{token} " for token in columns["TOKEN"]],
                _items(columns, column, True),
                _items(own, column, False),
            )
        )
        start = end
    if column.startswith("NEL"):
        return found
    known = {*resources.words("scoring/hipe_types.txt"), *(item.label for pair in found for item in pair.gold)}
    return [pair._replace(predicted=[item for item in pair.predicted if item.label in known]) for pair in found]
