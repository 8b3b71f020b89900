"""Checking a whole corpus: each document's faults, and names that are tagged in different ways."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kg import workers
from kg.annotations.tags import ENTITY_KINDS
from kg.facts import coreference
from kg.facts.extraction import Rows, extract
from kg.facts.mentions import Analysis
from kg.formats import inputs, reading
from kg.formats.sources import Source
from kg.names.folding import clean, fold
from kg.problems import UNREADABLE, KgError, Problem, at, counted
from kg.scoring import guidelines
from kg.settings import Settings

_CONTEXT = 20
_LONGEST_SPAN = 80
EXAMPLES = 20  # documents shown for one way of tagging one name
# These tell how the input was read, and are no fault of an annotator's.
_NOT_FINDINGS = frozenset({"file passed over", "layer not used", "not annotated", "encoding", "one annotator's copy"})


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


Use = tuple[str, str]  # a folded name and a tag


class _Batch(NamedTuple):
    sources: int
    documents: int
    findings: list[Finding]
    uses: Counter[Use]
    examples: dict[Use, list[Finding]]


def _finding(problem: Problem, analysis: Analysis | None = None) -> Finding:
    severity, kind, message, location, file, document, start, end = problem
    passage = None
    if analysis:
        file, document = analysis.document.file, analysis.document.name
        if start is not None and end is not None:
            marked = analysis.between(start, min(end, start + _LONGEST_SPAN)) + "…" * (end > start + _LONGEST_SPAN)
            before, after = analysis.text[max(0, start - _CONTEXT) : start], analysis.text[end : end + _CONTEXT]
            passage = clean(f"{before}【{marked}】{after}")
    return Finding(document, location, severity, kind, message, passage, start, end, file)


def _check_batch(settings: Settings, sources: Sequence[Source]) -> _Batch:
    findings, unread, documents = list[Finding](), list[Problem](), 0
    uses: Counter[Use] = Counter()
    examples: dict[Use, list[Finding]] = defaultdict(list)
    for document in reading.read(sources, settings, unread):
        analysis = extract(document, settings, Rows())
        guidelines.check(analysis)
        documents += 1
        findings += [_finding(problem, analysis) for problem in analysis.problems]
        for mention in analysis.mentions:
            concept = mention.span.meaning.concept
            if concept and mention.kind in ENTITY_KINDS and not mention.completions and coreference.is_named(mention):
                # Whether someone is the author depends on the article, not on the name.
                use = (fold(mention.name), concept.removesuffix(".articleauthor"))
                uses[use] += 1
                shown = examples[use]
                if len(shown) < EXAMPLES and not (shown and shown[-1].document == document.name):
                    problem = at(mention.start, mention.end, "warning", "tagged in different ways", mention.name)
                    shown.append(_finding(problem, analysis))
    return _Batch(len(sources), documents, findings + list(map(_finding, unread)), uses, dict(examples))


def _disagreements(uses: Counter[Use], examples: dict[Use, list[Finding]]) -> Iterator[Finding]:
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


def check(paths: Sequence[Path], settings: Settings, progress: Callable[[int, int], None] | None = None) -> Checked:
    found = inputs.find(paths, settings)
    findings, documents, done = list(map(_finding, found.problems)), 0, 0
    uses: Counter[Use] = Counter()
    examples: dict[Use, list[Finding]] = {}
    with workers.mapped(partial(_check_batch, settings), list(reading.batches(found.sources))) as results:
        for batch in results:
            findings += batch.findings
            documents, done = documents + batch.documents, done + batch.sources
            uses.update(batch.uses)
            for use, shown in batch.examples.items():
                examples[use] = (examples.get(use, []) + shown)[:EXAMPLES]
            if progress:
                progress(done, len(found.sources))
    findings = [one for one in (*findings, *_disagreements(uses, examples)) if one.kind not in _NOT_FINDINGS]
    if not documents and not findings:
        raise KgError(f"No documents were found. Give {inputs.FORMATS}.")
    return Checked(documents, sorted(findings, key=lambda one: (one.document or "", one.start_char or 0, one.kind)))
