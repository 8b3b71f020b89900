"""`kg tag`."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kg import converting
from kg.annotations.document import Document, Span
from kg.annotations.tags import Tags
from kg.formats.batches import Progress
from kg.problems import Problem
from kg.settings import Settings
from kg.tagging import grammar, linker, sentences

if TYPE_CHECKING:
    from kg.tagging.models import Tagger


def _bare(document: Document) -> Document:
    """The text and what is known about it, with no annotations."""
    text = document.text[: document.placed_until]
    return replace(
        document, text=text, placed_until=None, spans=[], links=[], chains=[], rows=[], layers={}, problems=[]
    )


def _by_model(tagger: "Tagger", documents: Sequence[Document]) -> None:
    every = [(document, sentence) for document in documents for sentence in sentences.split(document)]
    found = tagger.tag([sentences.words_of(document.text, sentence) for document, sentence in every])
    for (document, sentence), chunks in zip(every, found, strict=True):
        document.spans += [
            Span(sentence[first][0], sentence[after - 1][1], tag=label) for first, after, label in chunks
        ]


def draft(tagger: "Tagger | None", settings: Settings, documents: Sequence[Document]) -> list[Document]:
    drafts, tags = list(map(_bare, documents)), Tags(settings.tags)
    if tagger:
        _by_model(tagger, drafts)
    for document in drafts:
        if not tagger and sentences.is_chinese(document.text):
            grammar.annotate(document, settings.words)
        elif not tagger:
            message = f"{document.name} is not Chinese, so it was left untagged. Give a trained model with --model."
            document.problems.append(Problem("warning", "not Chinese", message))
        document.interpret_tags(tags)
        for span in document.spans:
            span.machine = True
        linker.link(document, settings.lexicon)
    return drafts


def tag(
    paths: Sequence[Path],
    output: Path,
    model: Path | None,
    to: str,
    settings: Settings,
    progress: Progress | None,
) -> converting.Converted:
    if model is None:
        return converting.convert(paths, output, to, settings, progress, partial(draft, None, settings))
    from kg.tagging import models

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        change = partial(draft, models.load(model, Path(scratch)), settings)
        return converting.convert(paths, output, to, settings, progress, change, in_workers=False)
