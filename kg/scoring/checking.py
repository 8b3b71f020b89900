"""Checking a whole corpus: each document's faults, and names that are tagged in different ways."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kg.annotations.document import Document
from kg.annotations.tags import ENTITY_KINDS
from kg.display import Progress
from kg.facts import coreference
from kg.facts.extraction import Rows, extract
from kg.facts.mentions import Analysis
from kg.formats import inputs
from kg.formats.batches import Collection
from kg.names.folding import clean, fold
from kg.problems import UNREADABLE, KgError, Problem, at, counted
from kg.scoring import guidelines
from kg.settings import Settings

_CONTEXT = 20
_LONGEST_SPAN = 80
_EXAMPLES = 20  # documents shown for one way of tagging one name
# These tell how the input was read, and are no fault of an annotator's.
_NOT_FINDINGS = frozenset({"file passed over", "layer not used", "not annotated", "one annotator's copy"})


class Finding(NamedTuple):
    document: str | None
    location: str | None
    severity: str
    kind: str
    message: str
    passage: str | None
    start_char: int | None
    end_char: int | None
    file: str | None


class Checked(NamedTuple):
    documents: int
    findings: list[Finding]

    @property
    def unread(self) -> int:
        return sum(finding.kind == UNREADABLE for finding in self.findings)

    def __str__(self) -> str:
        kinds = Counter(finding.kind for finding in self.findings).most_common()
        found = f"{counted(len(self.findings), 'finding')} in {counted(self.documents, 'document')}"
        return found + ": " * bool(kinds) + ", ".join(f"{kind} ({number:,})" for kind, number in kinds)


type TaggedName = tuple[str, str]  # a folded name and a tag


class _Batch(NamedTuple):
    documents: int
    findings: list[Finding]
    uses: Counter[TaggedName]
    examples: dict[TaggedName, list[Finding]]


def _finding(problem: Problem, analysis: Analysis | None = None) -> Finding:
    start, end, passage = problem.start_char, problem.end_char, None
    if analysis:
        problem = problem._replace(file=analysis.document.file, document=analysis.document.name)
        if start is not None and end is not None:
            marked = analysis.between(start, min(end, start + _LONGEST_SPAN)) + "…" * (end > start + _LONGEST_SPAN)
            before, after = analysis.text[max(0, start - _CONTEXT) : start], analysis.text[end : end + _CONTEXT]
            passage = clean(f"{before}【{marked}】{after}")
    return Finding(**problem._asdict(), passage=passage)


def _check_batch(settings: Settings, read: Iterable[Document], unread: list[Problem]) -> _Batch:
    findings, documents = list[Finding](), 0
    uses: Counter[TaggedName] = Counter()
    examples: dict[TaggedName, list[Finding]] = defaultdict(list)
    for document in read:
        analysis = extract(document, settings, Rows())
        guidelines.check(analysis)
        documents += 1
        findings += [_finding(problem, analysis) for problem in analysis.problems]
        for mention in analysis.mentions:
            concept = mention.span.meaning.concept
            is_entity = mention.kind in ENTITY_KINDS and not mention.completions
            if concept and is_entity and coreference.is_named(mention, analysis.words):
                # Whether someone is the author depends on the article, not on the name.
                use = (fold(mention.name), concept.removesuffix(".articleauthor"))
                uses[use] += 1
                shown = examples[use]
                if len(shown) < _EXAMPLES and not (shown and shown[-1].document == document.name):
                    problem = at(mention.start, mention.end, "warning", "tagged in different ways", mention.name)
                    shown.append(_finding(problem, analysis))
    return _Batch(documents, findings + list(map(_finding, unread)), uses, dict(examples))


def _summed(batches: Iterable[_Batch]) -> _Batch:
    documents, total = 0, _Batch(0, [], Counter(), {})
    for batch in batches:
        documents += batch.documents
        total.findings.extend(batch.findings)
        total.uses.update(batch.uses)
        for use, shown in batch.examples.items():
            total.examples[use] = (total.examples.get(use, []) + shown)[:_EXAMPLES]
    return total._replace(documents=documents)


def _disagreements(uses: Counter[TaggedName], examples: dict[TaggedName, list[Finding]]) -> Iterator[Finding]:
    """The rarer tags of a name are shown, or all of them where none is the commonest."""
    by_name: dict[str, dict[str, int]] = defaultdict(dict)
    for (name, tag), number in uses.most_common():
        by_name[name][tag] = number
    for name, counts in by_name.items():
        if len(counts) > 1:
            (usual, most), (_, next_most) = list(counts.items())[:2]
            for tag in counts.keys() - ({usual} if most > next_most else set()):
                others = ", ".join(f"{other} ({n:,})" for other, n in counts.items() if other != tag)
                for example in examples[name, tag]:
                    message = f"“{example.message}” is {tag} here ({counts[tag]:,} in all), but elsewhere {others}."
                    yield example._replace(message=message)


def check(paths: Sequence[Path], settings: Settings, progress: Progress | None = None) -> Checked:
    found = inputs.find(paths, settings)
    total = Collection(found.sources, settings, progress).process(partial(_check_batch, settings), _summed)
    documents, findings = total.documents, [*map(_finding, found.problems), *total.findings]
    findings = [
        one for one in (*findings, *_disagreements(total.uses, total.examples)) if one.kind not in _NOT_FINDINGS
    ]
    if not documents and not findings:
        raise KgError(inputs.NONE_FOUND)
    return Checked(documents, sorted(findings, key=lambda one: (one.document or "", one.start_char or 0, one.kind)))
