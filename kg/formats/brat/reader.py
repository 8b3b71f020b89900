"""brat's lines as layers, whose meaning is then worked out like that of INCEpTION's."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from kg.annotations.document import Link, Span
from kg.annotations.identifiers import SEPARATOR
from kg.formats.inception.cas import Cas, code_points
from kg.formats.tokens import Extent
from kg.problems import Problem, Severity, Unreadable

ENTITIES, ANCHORS, RELATIONS, EVENTS, CHAINS = "Entity", "Anchor", "Relation", "Event", "Equiv"
# brat gives everything a type. These stand for a span with no tag, and for links with no label, by their layers.
UNTAGGED = "Untagged"
UNLABELLED = {"Link": RELATIONS, "Coreference": "Coreference", "Discontinuity": "Discontinuity"}
EXACT_TYPE = "ExactType"  # a note with a tag or label that cannot be written as a type
ROLE = "LinkRole"  # a note that says that a labelled link is Coreference or Discontinuity
NUMBER = "number"
BYTE_ORDER_MARK = "\ufeff"
TAG, LABEL = "value", "label"
_SPAN = re.compile(r"(\S+)\s+(\d{1,12} +\d{1,12}(?: *; *\d{1,12} +\d{1,12})*)(?:\s(.*))?", re.S)
_LINE = re.compile(r"\s*([TRENAM#*]\S*)\s+(\S.*)", re.S)


class _Line(NamedTuple):
    number: int
    id: str
    body: str

    @property
    def words(self) -> list[str]:
        return self.body.partition("\t")[0].split()


def _is_role(line: _Line) -> bool:
    return line.id[0] == "#" and line.body.startswith(f"{ROLE} R")


class _Bound(NamedTuple):
    """What brat calls a text-bound annotation."""

    line: _Line
    type: str
    fragments: list[Extent]
    quoted: str


def _letters(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))


class _Counting(NamedTuple):
    """A way to count characters: the text as it was counted, and the place in it that an offset means."""

    text: str
    place: Callable[[int], int]
    skipped: int = 0  # characters that were counted before the text

    def fragments(self, bound: _Bound) -> list[Extent]:
        return [(self.place(start - self.skipped), self.place(end - self.skipped)) for start, end in bound.fragments]

    def covered(self, bound: _Bound) -> str:
        return " ".join(word for start, end in self.fragments(bound) for word in self.text[start:end].split())

    def agrees(self, bound: _Bound) -> bool:
        return all(0 <= start <= end <= len(self.text) for start, end in self.fragments(bound)) and (
            not bound.quoted or _letters(self.covered(bound)) == _letters(bound.quoted)
        )


def _countings(text: str) -> Iterator[_Counting]:
    """Line ends and accents change when files travel. Some tools count a byte-order mark, and some count in UTF-16."""
    bare = text.removeprefix(BYTE_ORDER_MARK)
    unix = bare.replace("\r\n", "\n")
    for form in dict.fromkeys((bare, unix, unix.replace("\n", "\r\n"), unicodedata.normalize("NFC", bare))):
        for place in filter(None, (int, code_points(form))):
            yield _Counting(form, place)
            if bare != text:
                yield _Counting(form, place, skipped=1)


def _best_counting(text: str, bounds: list[_Bound]) -> _Counting:
    """Each span quotes its text, which shows how its file counts."""
    best, most = _Counting(text, int), -1
    for counting in _countings(text):
        if (agreeing := sum(map(counting.agrees, bounds))) > most:
            best, most = counting, agreeing
        if most == len(bounds):
            break
    return best


class _Standoff:
    def __init__(self, text: str, annotations: str) -> None:
        self._problems: list[Problem] = []
        self._spans: dict[str, Span] = {}  # an event stands for its trigger
        self._links: dict[str, list[Link]] = {}  # of each relation and event
        lines = list(self._lines(annotations))
        self._roles = {line.words[1]: line.body.split()[-1] for line in lines if _is_role(line)}
        bounds = [bound for line in lines if line.id[0] == "T" and (bound := self._bound(line))]
        counting = _best_counting(text, bounds)
        self.cas = Cas(counting.text, problems=self._problems)
        for bound in bounds:
            self._add_span(bound, counting)
        # A line may refer to one that comes later in the file.
        for initials, add in (
            ("E", self._add_trigger),
            ("E", self._add_arguments),
            ("R", self._add_relation),
            ("*", self._add_equivalence),
            ("N", self._add_normalisation),
            ("AM#", self._add_remark),
        ):
            for line in lines:
                if line.id[0] in initials and not _is_role(line):
                    add(line)
        self._drop_chained_anchors()

    def _drop_chained_anchors(self) -> None:
        """A chain holds its own spans, so they need no layer."""
        chained = {span for chain in self.cas.chains.get(CHAINS, ()) for span in chain}
        if anchors := [span for span in self.cas.spans.pop(ANCHORS, ()) if span not in chained]:
            self.cas.spans[ANCHORS] = anchors

    def _report(self, number: int, kind: str, message: str, severity: Severity = "error") -> None:
        self._problems.append(Problem(severity, kind, message, f"line {number}"))

    def _malformed(self, number: int) -> None:
        self._report(number, "malformed line", "the line is no brat annotation, so it is left out. Mend or delete it.")

    def _lines(self, annotations: str) -> Iterator[_Line]:
        seen = set()
        for number, line in enumerate(annotations.split("\n"), 1):
            if not (found := _LINE.fullmatch(line)):
                if line.strip():
                    self._malformed(number)
            elif found[1] in seen and found[1][0] in "TRE":
                self._report(number, "repeated id", f"a second {found[1]} is left out. Give it an id of its own.")
            else:
                seen.add(found[1])
                yield _Line(number, found[1], found[2])
        if self._problems and not seen:
            raise Unreadable("none of its lines is a brat annotation. Check that it is the right file.")

    def _bound(self, line: _Line) -> _Bound | None:
        if not (found := _SPAN.fullmatch(line.body)):
            self._malformed(line.number)
            return None
        fragments = [(int(start), int(end)) for start, end in map(str.split, found[2].split(";"))]
        return _Bound(line, found[1], fragments, (found[3] or "").strip())

    def _add_span(self, bound: _Bound, counting: _Counting) -> None:
        if not counting.agrees(bound):
            message = (
                f"{bound.line.id} is left out: it quotes “{bound.quoted[:80]}”, but at its offsets the text has "
                f"“{counting.covered(bound)[:80]}”. Correct the offsets, or restore the text that was annotated."
            )
            self._report(bound.line.number, "span disagrees with text", message)
            return
        pieces: list[Span] = []
        for start, end in sorted(counting.fragments(bound)):
            # brat cuts a span at each line break, which does not make it discontinuous.
            if pieces and not counting.text[pieces[-1].end : start].strip():
                pieces[-1].end = max(end, pieces[-1].end)
            else:
                pieces.append(Span(start, end))
        self._spans[bound.line.id] = first = pieces[0]
        if bound.type not in (UNTAGGED, ANCHORS):
            first.features[TAG] = bound.type
        self.cas.spans.setdefault(ANCHORS if bound.type == ANCHORS else ENTITIES, []).append(first)
        for earlier, later in pairwise(pieces):
            self.cas.spans.setdefault(ANCHORS, []).append(later)
            self._link(UNLABELLED["Discontinuity"], earlier, later, None)

    def _link(self, layer: str, source: Span, target: Span, label: str | None) -> Link:
        self.cas.links.setdefault(layer, []).append(link := Link(source, target, {LABEL: label} if label else {}))
        return link

    def _span(self, line: _Line, argument: str) -> Span | None:
        """What `T1` or `Arg1:T1` refers to."""
        if (id_ := argument.rpartition(":")[2]) not in self._spans:
            message = (
                f"“{line.id} {' '.join(line.words)}” refers to {id_}, which is no span that was read, "
                f"so what it says of {id_} is left out. Mend or delete it."
            )
            self._report(line.number, "dangling link", message)
        return self._spans.get(id_)

    def _add_trigger(self, line: _Line) -> None:
        if trigger := self._span(line, line.words[0]):
            self._spans[line.id] = trigger

    def _add_arguments(self, line: _Line) -> None:
        """An event is its trigger, with a link to each argument. Theme2 is a second Theme."""
        if trigger := self._spans.get(line.id):
            self._links[line.id] = [
                self._link(EVENTS, trigger, target, argument.rpartition(":")[0].rstrip("0123456789"))
                for argument in line.words[1:]
                if (target := self._span(line, argument))
            ]

    def _add_relation(self, line: _Line) -> None:
        type_, *arguments = line.words
        if len(arguments) != 2:
            self._malformed(line.number)
            return
        if arguments[0].lower().startswith("arg2:"):
            arguments.reverse()
        if (source := self._span(line, arguments[0])) and (target := self._span(line, arguments[1])):
            label = None if type_ in UNLABELLED else type_
            layer = UNLABELLED.get(self._roles.get(line.id, type_), RELATIONS)
            self._links[line.id] = [self._link(layer, source, target, label)]

    def _add_equivalence(self, line: _Line) -> None:
        """Equiv says that its members are one thing. Any other type holds between every two of them."""
        type_, *members = line.words
        spans = list(dict.fromkeys(span for member in members if (span := self._span(line, member))))
        if len(members) < 2:
            self._malformed(line.number)
        elif type_.lower() != CHAINS.lower():
            for one, other in combinations(spans, 2):
                self._link(RELATIONS, one, other, type_)
        elif spans:
            self.cas.chains.setdefault(CHAINS, []).append(sorted(spans, key=lambda span: span.start))

    def _add_normalisation(self, line: _Line) -> None:
        if len(line.words) < 3 or ":" not in line.words[2]:
            self._malformed(line.number)
        elif span := self._span(line, line.words[1]):
            database, _, key = (reference := line.words[2]).partition(":")
            if database.lower() in ("wikidata", "wd"):
                _describe(span, "identifier", "NIL" if key.upper() == "NULL" else key)
            elif database.lower() in ("http", "https", "urn"):
                _describe(span, "identifier", reference)
            else:
                _describe(span, database, key)

    def _add_remark(self, line: _Line) -> None:
        """An attribute, which is true if it has no value, or a note."""
        if len(parts := line.body.split(None, 2)) < 2:
            self._malformed(line.number)
            return
        name, target, value = parts[0], parts[1], "".join(parts[2:]).strip()
        is_flag = not value and line.id[0] != "#"
        # A flag joins a link's label, so that a negated WORKS_AS is no WORKS_AS.
        is_for_links = target in self._links and (is_flag or name in (NUMBER, EXACT_TYPE))
        for link in self._links[target] if is_for_links else ():
            said = f"{link.features.get(LABEL, '')} {name}".strip() if is_flag else value
            link.features[NUMBER if name == NUMBER else LABEL] = said
        if target in self._links and target not in self._spans:
            if not is_for_links:
                message = f"{name} “{value}” of the relation {target} is not kept: a link has only a label and numbers."
                self._report(line.number, "remark not used", message, "note")
        elif span := self._span(line, target):
            if name == EXACT_TYPE:
                span.features[TAG] = value
            elif is_flag or value:
                _describe(span, f"{name}_" if name == TAG else name, value or "true")


def _describe(span: Span, feature: str, value: str) -> None:
    span.features[feature] = span.features[feature] + SEPARATOR + value if feature in span.features else value


def read(text: str, annotations: str) -> Cas:
    return _Standoff(text, annotations).cas
