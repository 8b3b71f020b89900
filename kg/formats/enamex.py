"""Plain text, and text with nested ENAMEX tags, which looks like XML but is not."""

import re

from kg.annotations.document import MACHINE, Document, Span
from kg.annotations.tags import Tags
from kg.problems import at_point

_TAG = re.compile(r"<(/?)(?:ENAMEX|TIMEX|NUMEX)\b([^<>\n]{0,500})>", re.I)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:["“”]([^"“”]*)["“”]|'([^']*)'|(\S+))""")
_PADDING = " \u00a0"


def read(marked: str, tags: Tags) -> Document:
    """Spaces that pad the inside of a tag are no part of the entity, and are kept only where they part two words."""
    if not _TAG.search(marked):
        return Document(marked)
    marked, document = marked.replace("\r\n", "\n"), Document("")
    pieces: list[str] = []
    opened: list[tuple[Span, int]] = []
    waiting: list[Span] = []  # opened, with no text yet
    length, reached, line, padded = 0, 0, 1, False
    for found in (*_TAG.finditer(marked), None):
        piece = marked[reached : found.start() if found else None]
        line += piece.count("\n")
        core = piece.lstrip(_PADDING) if waiting else piece
        padded = padded or core != piece
        inner = core.rstrip(_PADDING) if found and found[1] else core
        if inner:
            if padded and pieces and not pieces[-1][-1].isspace() and not inner[0].isspace():
                pieces.append(" ")
                length += 1
            for span in waiting:
                span.start = length
            pieces.append(inner)
            length, waiting, padded = length + len(inner), [], False
        padded = padded or inner != core
        if found is None:
            break
        reached = found.end()
        if not found[1]:
            features = {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(found[2])}
            span = Span(length, length, features, features.pop("type", "").strip() or None)
            opened.append((span, line))
            waiting.append(span)
        elif opened:
            span = opened.pop()[0]
            span.end, waiting = length, waiting[:-1]
            document.spans.append(span)
        else:
            message = "a closing tag has no opening one, and was dropped. Add the opening tag."
            document.problems.append(at_point(length, "error", "unbalanced tag", message, f"line {line}"))
    for span, number in opened:
        message = f"an opening tag ({span.tag}) is never closed, so its entity is left out. Add </ENAMEX>."
        document.problems.append(at_point(span.start, "error", "unbalanced tag", message, f"line {number}"))
    document.text = "".join(pieces)
    for leftover in re.finditer("</?ENAMEX", document.text, re.I):
        message = "a tag is malformed, and was read as text. Mend it."
        line = document.text.count("\n", 0, leftover.start()) + 1
        document.problems.append(at_point(leftover.start(), "error", "unbalanced tag", message, f"line {line}"))
    document.interpret_tags(tags)
    for span in document.spans:
        span.machine = span.features.pop(MACHINE, None) == "true"
    document.layers["ENAMEX", "entities"] = len(document.spans)
    return document


def write(document: Document) -> bytes:
    """As in the real files, nothing is escaped. A span that crosses another is left out."""
    text, pieces, reached = document.text, [], 0
    opened: list[Span] = []
    for span in [*sorted(document.spans, key=lambda span: (span.start, -span.end)), None]:
        while opened and (span is None or opened[-1].end <= span.start):
            pieces += [text[reached : (reached := opened.pop().end)], "</ENAMEX>"]
        if span and span.end > span.start and not (opened and opened[-1].end < span.end):
            tag = "".join(character for character in span.tag or "" if character not in '<>"\n')
            pieces += [
                text[reached : (reached := span.start)],
                f'<ENAMEX TYPE="{tag}"',
                f' {MACHINE}="true"' * span.machine,
                ">",
            ]
            opened.append(span)
    return "".join([*pieces, text[reached:]]).encode()
