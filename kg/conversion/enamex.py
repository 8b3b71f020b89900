"""Writing nested ENAMEX."""

from kg.annotations.document import MACHINE, Document, Span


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
