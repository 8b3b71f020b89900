"""Writing WebAnno TSV 3.3."""

import re
from collections import defaultdict

from kg.annotations.document import Document, Span
from kg.conversion import layers, tokens
from kg.conversion.uima import utf16_offsets
from kg.formats.cas import NAMED_ENTITY

_IN_VALUES = re.compile(r"[\\\[\]|_;*\t\n\r]|->")
_IN_TEXT = re.compile("[\\\\\x00-\x09\x0b-\x1f]")
_LETTERS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}


def _escaped(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: "\\" + _LETTERS.get(found[0], found[0]), text)


def _value(value: str | None) -> str:
    return _escaped(_IN_VALUES, value) if value else "*"


def write(document: Document) -> bytes:
    cas, sentences = layers.as_layers(document), tokens.sentences(document)
    index, offset = tokens.TokenIndex(sentences), utf16_offsets(document.text)
    rows = [f"{s}-{t}" for s, sentence in enumerate(sentences, 1) for t in range(1, len(sentence) + 1)]
    header, columns = ["#FORMAT=WebAnno TSV 3.3"], list[dict[int, list[str]]]()
    ids: dict[Span, int] = {}

    def declare(shape: str, layer: str, names: list[str]) -> list[dict[int, list[str]]]:
        header.append(f"#T_{shape}={layer}|{'|'.join(names)}")
        new: list[dict[int, list[str]]] = [defaultdict(list) for _ in names or [""]]
        columns.extend(new)
        return new

    for layer, spans in cas.spans.items():
        names = sorted(
            {name for span in spans for name in span.features} | ({"value"} if layer == NAMED_ENTITY else set())
        )
        own = declare("SP", layer, names)
        for span in filter(index.covering, spans):
            ids[span] = len(ids) + 1
            for column, name in zip(own, names or [""], strict=True):
                for token in index.covering(span):
                    column[token].append(f"{_value(span.features.get(name))}[{ids[span]}]")
    for layer, chains in cas.chains.items():
        places, kinds = declare("CH", layer + "Link", ["referenceRelation", "referenceType"])
        for number, chain in enumerate(chains, 1):
            for place, span in enumerate(chain, 1):
                for token in index.covering(span):
                    places[token].append(f"*->{number}-{place}")
                    kinds[token].append(f"*[{number}]")
    for layer, links in cas.links.items():
        labels, numbers, sources = declare("RL", layer, ["label", "number", "BT_" + NAMED_ENTITY])
        for link in links:
            if link.source in ids and link.target in ids:
                token = index.covering(link.target).start
                labels[token].append(_value(link.features.get("label")))
                numbers[token].append(_value(link.features.get("number")))
                sources[token].append(
                    f"{rows[index.covering(link.source).start]}[{ids[link.source]}_{ids[link.target]}]"
                )
    lines, token = [*header, ""], 0
    for sentence in sentences:
        text = document.text[sentence[0][0] : sentence[-1][1] if sentence is not sentences[-1] else None]
        lines += ["", *("#Text=" + _escaped(_IN_TEXT, line) for line in text.split("\n"))]
        for start, end in sentence:
            cells = ("|".join(column[token]) if token in column else "_" for column in columns)
            lines.append(
                "\t".join([rows[token], f"{offset(start)}-{offset(end)}", document.text[start:end], *cells, ""])
            )
            token += 1
    return "\n".join([*lines, ""]).encode()
