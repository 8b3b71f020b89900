"""Which triples a query can touch, told from its text. Whatever is not understood here can touch them all."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kg.export.terms import expand
from kg.sparql.tokens import COMMENT, IRI, STRING

TYPE = expand("rdf:type")
_TOKEN = re.compile(
    rf"""(?P<space>\s+|{COMMENT})
    |(?P<iri>{IRI})
    |(?P<literal>(?:{STRING})(?:@[\w-]+)?
        |\d*\.?\d+(?:[eE][+-]?\d+)?)
    |(?P<variable>[?$]\w+)
    |(?P<name>(?:[^\W\d][\w-]{{0,60}})?:(?:\.*[\w:%-])*)
    |(?P<word>[A-Za-z]\w*)
    |(?P<sign>\^\^|[][{{}}().,;|/^*+?!=<>&-])
    |(?P<unknown>.+)""",
    re.S | re.X,
)
_OPERANDS = ("iri", "literal", "variable", "name")


class Reach(NamedTuple):
    predicates: frozenset[str]
    classes: frozenset[str]  # those asked for by name. If the class is left open, rdf:type is among the predicates


class _Unbounded(Exception):
    """The query may touch any triple."""


class _Token(NamedTuple):
    kind: str
    text: str


class _Group:
    """What one pair of braces has shown so far.

    A path of length zero, as in `?s kg:within* ?o`, matches every node unless another pattern binds one of its ends.
    """

    def __init__(self) -> None:
        self.bound: set[str] = set()  # the variables that other patterns bind
        self.empty_paths: list[set[str]] = []  # for each such path, the variables at its ends

    def loose(self, bound_outside: set[str]) -> list[set[str]]:
        """The paths with neither end bound."""
        return [ends for ends in self.empty_paths if not ends & (self.bound | bound_outside)]


class _Reader:
    """Follows SPARQL's grammar just far enough to tell what stands in the place of a predicate."""

    def __init__(self, query: str, prefixes: Mapping[str, str]) -> None:
        found = (_Token(str(one.lastgroup), one[0]) for one in _TOKEN.finditer(query) if one.lastgroup != "space")
        self._tokens = [_Token(kind, text.upper() if kind == "word" else text) for kind, text in found][::-1]
        self._prefixes = dict(prefixes)
        self.predicates: set[str] = set()
        self.classes: set[str] = set()

    @property
    def _next(self) -> _Token:
        return self._tokens[-1] if self._tokens else _Token("end", "")

    def _take(self) -> _Token:
        if self._next.kind in ("end", "unknown"):
            raise _Unbounded
        return self._tokens.pop()

    def _skip(self, *texts: str) -> bool:
        return self._next.text in texts and bool(self._take())

    def _expect(self, *texts: str) -> None:
        if not self._skip(*texts):
            raise _Unbounded

    def _iri(self) -> str:
        kind, text = self._take()
        prefix, _, local = text.partition(":")
        if kind == "name" and prefix in self._prefixes:
            return self._prefixes[prefix] + local
        if kind == "iri":
            return text[1:-1]
        if text == "A":
            return TYPE
        raise _Unbounded

    def query(self) -> None:
        while self._skip("PREFIX"):
            prefix = self._take().text.removesuffix(":")
            self._prefixes[prefix] = self._iri()
        if self._skip("CONSTRUCT"):
            if self._next.text == "{":
                self._block()
        else:
            self._expect("SELECT", "ASK")
        self._clauses("")

    def _block(self) -> None:
        """Past the data of VALUES, or the template of CONSTRUCT, which match nothing."""
        while self._take().text != "}":
            pass

    def _clauses(self, end: str) -> None:
        """A query or subquery: its pattern, and the expressions before and after it."""
        while self._next.text != end:
            outside = _Group()
            if self._skip("VALUES"):
                self._block()
            elif self._next.text == "{":
                outside.empty_paths += self._group().loose(set())
            elif self._take().text == "(":
                self._expression(outside)
            if outside.empty_paths:
                raise _Unbounded

    def _expression(self, group: _Group) -> None:
        """From after an opening bracket to after its closing one."""
        last = _Token("sign", "(")
        while not self._skip(")"):
            if self._next.kind == "iri" and (last.kind in _OPERANDS or last.text in (")", "{", "TRUE", "FALSE")):
                raise _Unbounded  # no IRI, but two comparisons with no space between them
            if (last := self._next).text == "{":
                group.empty_paths += self._group().loose(set())
            elif self._take().text == "(":
                self._expression(group)
                last = _Token("sign", ")")

    def _group(self) -> _Group:
        group = _Group()
        self._expect("{")
        if self._skip("SELECT"):
            self._clauses("}")
        while not self._skip("}"):
            if self._skip("VALUES"):
                self._block()
            elif self._skip("FILTER", "BIND"):
                while self._next.kind in ("word", "name", "iri"):
                    self._take()
                if self._skip("("):
                    self._expression(group)
                else:
                    group.empty_paths += self._group().loose(set())
            elif self._skip("OPTIONAL"):
                if self._group().loose(group.bound):
                    raise _Unbounded
            elif self._skip("MINUS", "UNION") or self._next.text == "{":
                if self._group().loose(set()):
                    raise _Unbounded
            elif not self._skip("."):
                self._properties(self._node(group), group)
        return group

    def _node(self, group: _Group) -> set[str]:
        """A subject or an object. Returns its name, if it is a variable."""
        if self._skip("["):
            self._properties(set(), group)
            self._expect("]")
            return set()
        self._skip("-", "+")
        kind, text = self._take()
        if kind not in _OPERANDS and text not in ("TRUE", "FALSE"):
            raise _Unbounded
        if kind == "name" and text.partition(":")[0] not in {"_", *self._prefixes}:
            raise _Unbounded
        if self._skip("^^"):
            self._iri()
        return {text[1:]} if kind == "variable" else set()

    def _properties(self, subject: set[str], group: _Group) -> None:
        while self._next.kind in ("variable", "iri", "name") or self._next.text in ("A", "^", "(", "!"):
            before, steps = len(self._tokens), set[str]()
            may_be_empty = self._path(steps)
            is_type = steps == {TYPE} and len(self._tokens) == before - 1
            while True:
                if is_type and self._next.kind in ("iri", "name") and not self._next.text.startswith("_:"):
                    self.classes.add(self._iri())
                    ends = subject
                else:
                    self.predicates |= steps
                    ends = subject | self._node(group)
                if may_be_empty:
                    group.empty_paths.append(ends)
                else:
                    group.bound |= ends
                if not self._skip(","):
                    break
            if self._next.text != ";":
                return
            while self._skip(";"):
                pass

    def _path(self, steps: set[str]) -> bool:
        """Adds its predicates to `steps`, and says whether it can have length zero."""
        choices = [[self._step(steps)]]
        while self._next.text in ("/", "|"):
            if self._take().text == "|":
                choices.append([])
            choices[-1].append(self._step(steps))
        return any(map(all, choices))

    def _step(self, steps: set[str]) -> bool:
        self._skip("^")
        if self._skip("("):
            may_be_empty = self._path(steps)
            self._expect(")")
        else:
            steps.add(self._iri())
            may_be_empty = False
        return may_be_empty if self._skip("+") else self._skip("*", "?") or may_be_empty


def reach_of(query: str, prefixes: Mapping[str, str]) -> Reach | None:
    """None if the query may touch any triple.

    >>> reach_of("SELECT * { ?s a <urn:class> ; <urn:one>/<urn:one>* ?o }", {})
    Reach(predicates=frozenset({'urn:one'}), classes=frozenset({'urn:class'}))
    >>> reach_of("SELECT * { ?s ?p ?o }", {}), reach_of("SELECT * { ?s <urn:one>* ?o }", {})
    (None, None)
    """
    if re.search(r"\\[uU]", query):  # an escape can spell any syntax
        return None
    reader = _Reader(query, prefixes)
    try:
        reader.query()
    except _Unbounded, RecursionError:
        return None
    return Reach(frozenset(reader.predicates), frozenset(reader.classes))
