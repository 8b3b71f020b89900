"""What a row of an edge list says: what its two ends are, and which claim ties them."""

import re

from kg.annotations import identifiers
from kg.annotations.document import ClaimKind
from kg.annotations.tags import Kind
from kg.formats.tabular import nodes
from kg.formats.tabular.row_fields import Said
from kg.names.folding import HAN
from kg.wording import Lexicon, labels

_LIKE_AN_ID = re.compile(rf"{identifiers.TABLE_ID.pattern}(?:\.0)?")


def is_body(name: str, words: Lexicon) -> bool:
    """Whether a name that comes with no kind is plainly that of a body."""
    sign = "..{body_endings}$" if HAN.search(name) else r"\b{body_endings}(?:$| {body_joints} )"
    return words.search(sign, name) is not None


class Edges:
    def __init__(self, kinds: nodes.Kinds, words: Lexicon) -> None:
        self._kinds, self._words = kinds, words

    def find_ids(self, said: Said) -> None:
        """An end may be given by its id, in the column for its name."""
        for end in ("person", "relative"):
            if end in said and f"{end}_id" not in said and _LIKE_AN_ID.fullmatch(said[end][0]):
                said[f"{end}_id"] = said.pop(end)[:1]

    def kind(self, end: str) -> Kind | None:
        """Of the end with this name or id, where a list of nodes or the name itself shows it."""
        return self._kinds.get(end) or ("organization" if is_body(end, self._words) else None)

    def labels(self, said: Said) -> tuple[str, ...]:
        return tuple(cell for cell in said.get("relation", ()) if not self._words.has("edge_directions", cell))

    def claim(self, source: str, said: Said) -> ClaimKind:
        """An edge that puts a person in a body is a tenure or a study."""
        own, target = self.labels(said), self.kind(said["relative"][0])
        if self.kind(source) not in ("person", None) or target not in ("organization", None):
            return "relation"
        if own:
            return labels.AFFILIATIONS.get(labels.meaning(own[-1], self._words) or "", "relation")
        return "tenure" if target else "relation"
