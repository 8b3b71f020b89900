"""`kg tag`."""

import tempfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kg import converting
from kg.annotations.document import Document, Span
from kg.annotations.tags import Tags
from kg.display import Progress
from kg.problems import KgError
from kg.settings import Settings
from kg.tagging import genres, grammar, known_names, linker, scripts, sentences
from kg.tagging.known_names import KnownNames
from kg.tagging.press import marking

if TYPE_CHECKING:
    from kg.tagging.models import Tagger

_JAPANESE = ("ja", "jp", "jpn", "japanese")


def _bare(document: Document) -> Document:
    """The text and what is known about it, with no annotations."""
    text = document.text[: document.placed_until]
    return replace(
        document,
        text=text,
        placed_until=None,
        spans=[],
        links=[],
        chains=[],
        rows=[],
        layers={},
        problems=[],
        metadata=replace(document.metadata),
    )


def _by_model(tagger: Tagger, documents: Sequence[Document]) -> None:
    every = [(document, sentence) for document in documents for sentence in sentences.split(document)]
    found = tagger.tag([sentences.words_of(document.text, sentence) for document, sentence in every])
    for (document, sentence), chunks in zip(every, found, strict=True):
        document.spans += [
            Span(sentence[first][0], sentence[after - 1][1], tag=label) for first, after, label in chunks
        ]


def _by_rule(document: Document, settings: Settings, known: KnownNames) -> bool:
    """Returns whether the document was read as an entry, whose titles have yet to be linked."""
    genre, metadata = genres.stated(document, settings), document.metadata
    metadata.genre = metadata.genre or genre
    script = scripts.main_script(document.text)
    if script == "Latin" and sentences.is_chinese(document.text):
        script = "Chinese"  # an entry in two languages
    # Kana may be few, and then a stated language says more than the script.
    if (metadata.language or "").lower() in _JAPANESE:
        script = "Japanese"
    if script != "Chinese":
        seems = f" (its script is {script})" if script else ""
        message = f"is not Chinese{seems}, so it was left untagged. Give a trained model with --model."
        genres.warn(document, "not Chinese", message)
        return False
    if scripts.has_latin_passage(document.text):
        genres.warn(document, "partly read", "has a passage in Latin letters, which was left untagged.")
    look = None if genre == "newspaper" else genres.look(document.text, settings.lexicon)
    if look == "directory":
        message = "looks like a page of a directory, which the rules do not cover. Expect posts to be missing."
        genres.warn(document, "genre not covered", message)
    if (genre or look) == "biography":
        grammar.annotate(document, settings.lexicon)
        if not any(span.tag == "pers.ind" for span in document.spans):
            message = "was read as a biography, but opens with no name, so its posts have no holder. Tag the name."
            genres.warn(document, "no heading", message)
        return True
    marking.annotate(document, settings.lexicon, known)
    metadata.genre = metadata.genre or ("newspaper" if look == "newspaper" else "other")
    if (genre or look) not in ("newspaper", "directory"):
        message = (
            "is not known to be a biography or a newspaper, so only titles beside a name were tagged. "
            "If it is either, say so in a Genre column or in kg.toml."
        )
        genres.warn(document, "genre not covered", message)
    return False


def _describe_for_model(document: Document, settings: Settings, learnt: Collection[str]) -> None:
    genre = genres.stated(document, settings)
    script = scripts.main_script(document.text)
    if not genre and script == "Chinese" and genres.look(document.text, settings.lexicon) == "newspaper":
        genre = "newspaper"
    document.metadata.genre = document.metadata.genre or genre
    if learnt and script and script not in learnt:
        message = (
            f"is in {script} script, and the model learnt {' and '.join(sorted(learnt))} names. "
            "Expect most names to be missing, or train a model on such texts."
        )
        genres.warn(document, "language not learnt", message)


def _finish(document: Document, tags: Tags) -> None:
    document.interpret_tags(tags)
    for span in document.spans:
        span.machine = True


def draft_by_rule(known: KnownNames, settings: Settings, documents: Sequence[Document]) -> list[Document]:
    drafts, tags = list(map(_bare, documents)), Tags(settings.tags)
    for document in drafts:
        is_entry = _by_rule(document, settings, known)
        _finish(document, tags)
        if is_entry:
            linker.link(document, settings.lexicon)
    return drafts


def draft_by_model(
    tagger: Tagger, learnt: Collection[str], settings: Settings, documents: Sequence[Document]
) -> list[Document]:
    """`learnt` has the scripts that the model knows, if they can be told."""
    drafts, tags = list(map(_bare, documents)), Tags(settings.tags)
    for document in drafts:
        _describe_for_model(document, settings, learnt)
    _by_model(tagger, drafts)
    for document in drafts:
        _finish(document, tags)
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
        graphs = known_names.graphs_among(paths)
        if not (texts := [path for path in paths if path not in graphs]):
            raise KgError("A graph gives only the names to look for. Give the texts to tag as well.")
        change = partial(draft_by_rule, known_names.read(graphs, settings.lexicon), settings)
        return converting.convert(texts, output, to, settings, progress, change)
    from kg.tagging import models

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        tagger = models.load(model, Path(scratch))
        change = partial(draft_by_model, tagger, models.scripts_of(model), settings)
        return converting.convert(paths, output, to, settings, progress, change, in_workers=False)
