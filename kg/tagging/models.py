"""`kg train`, and the model file: a zip of JSON and weights, with nothing in it that runs."""

import json
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from kg.annotations.document import Document
from kg.display import Progress
from kg.formats import extracts, files
from kg.problems import KgError, Unreadable, counted, one_of
from kg.settings import Settings
from kg.store import database, overwriting
from kg.tagging import name_lists, scripts, sentences
from kg.tagging.known_names import graphs_among
from kg.tagging.sentences import Chunk, Example

METHODS = ("gazetteer", "crf", "transformer")
FORMAT_VERSION = 1
_MANIFEST = "histkg-model.json"
_MOST_BYTES = 8 * 2**30
_GRAPH_NAMES = """
SELECT name, concept FROM (
    SELECT name, entities.concept FROM records JOIN entities USING (entity_id)
    UNION ALL SELECT name, concept FROM names JOIN entities USING (entity_id)
    UNION ALL SELECT title, 'comp.func' FROM tenures UNION ALL SELECT degree, 'comp.degree' FROM degrees)
WHERE length(name) > 1 AND concept NOTNULL GROUP BY ALL ORDER BY count(*), name, concept
"""


class Tagger(Protocol):
    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Chunk]]: ...


@dataclass(repr=False)
class Trained:
    path: Path
    method: str
    documents: int = 0
    tokens: int = 0
    names: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        spans = ", ".join(f"{label} ({number:,})" for label, number in self.labels.most_common())
        read = ", ".join(
            map(counted, (self.documents, self.tokens, self.names), ("document", "token", "listed name"), strict=True)
        )
        return "\n".join(
            filter(
                None, [f"Learnt from {read}", spans and f"  {spans}", *self.notes, f"Wrote {self.path} ({self.method})"]
            )
        )


def _is_model(file: files.File) -> bool:
    return any(entry.members == (_MANIFEST,) for entry in file.entries())


def _listed(
    graphs: Sequence[Path], lists: Mapping[str, Sequence[Path]], encoding: str | None
) -> Iterator[tuple[str, str]]:
    """Names with their labels. Of two labels for one name, the later counts."""
    for path in graphs:
        with database.opened(path) as connection:
            yield from connection.execute(_GRAPH_NAMES).fetchall()
    for label, paths in lists.items():
        for path in paths:
            try:
                yield from (
                    (line, label) for line in files.shared_text(files.File(str(path), 0), encoding).splitlines()
                )
            except Unreadable as error:
                raise KgError(str(error.problem(str(path)))) from None


def _examples(document: Document) -> list[Example] | None:
    """None for a document with no annotations."""
    return list(sentences.examples(document)) if document.spans else None


def train(
    paths: Sequence[Path],
    output: Path,
    method: str,
    settings: Settings,
    lists: Mapping[str, Sequence[Path]],
    base: str | None,
    epochs: int | None,
    progress: Progress | None,
) -> Trained:
    result = Trained(output, method := one_of("method", method, METHODS))
    graphs = graphs_among(paths)
    corpora = [path for path in paths if path not in graphs]
    if base and method != "transformer":
        raise KgError("A base model is for the transformer method. Add --method transformer.")
    if (graphs or lists) and method == "transformer":
        raise KgError("The transformer learns from annotated texts alone. Leave out the lists and graphs.")
    replacing = overwriting.replacing(output, earlier=_is_model)
    listed = {
        name_lists.key(words): label
        for name, label in _listed(graphs, lists, settings.encoding)
        if (words := sentences.name_words(name))
    }
    documents = extracts.whole(corpora, settings, result.notes, _examples) if corpora else []
    if bare := documents.count(None):
        result.notes.append(f"Left out, as having no annotations: {counted(bare, 'document')}")
    examples = [example for document in documents for example in document or ()]
    result.labels.update(label for _, levels in examples for level in levels for *_, label in level)
    result.documents, result.tokens, result.names = (
        len(documents) - bare,
        sum(len(words) for words, _ in examples),
        len(listed),
    )
    if not result.labels and not (listed and method == "gazetteer"):
        raise KgError(
            "There are no tagged spans to learn from. Give annotated texts. A gazetteer can do with a graph or --list."
        )
    manifest: dict[str, Any] = {"format_version": FORMAT_VERSION, "method": method}
    report = progress or (lambda *_: None)
    with replacing as path, tempfile.TemporaryDirectory(dir=path.parent) as name:
        if method == "gazetteer":
            manifest["known"] = name_lists.learn(examples, listed)
        elif method == "crf":
            from kg.tagging import crf

            manifest |= {
                "known": crf.train(examples, listed, Path(name), epochs or crf.ITERATIONS, report),
                "listed": listed,
            }
        else:
            from kg.tagging import transformer

            manifest["base"] = transformer.train(examples, base, Path(name), epochs or transformer.EPOCHS, report)
        with zipfile.ZipFile(
            path, "w", zipfile.ZIP_STORED if method == "transformer" else zipfile.ZIP_DEFLATED
        ) as archive:
            archive.writestr(_MANIFEST, json.dumps(manifest, ensure_ascii=False))
            for file in sorted(Path(name).iterdir()):
                archive.write(file, file.name)
    return result


def scripts_of(path: Path) -> set[str]:
    """Those of the names that a gazetteer or a CRF has learnt. A transformer's file lists no names."""
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read(_MANIFEST))
    return scripts.learnt_from([*manifest.get("known", ()), *manifest.get("listed", ())])


def load(path: Path, scratch: Path) -> Tagger:
    """`scratch` must last as long as the tagger."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                raise KgError(
                    f"{path} unpacks to over {_MOST_BYTES // 2**30} GB, which is more than any model. Check the file."
                )
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format_version"] > FORMAT_VERSION:
                raise KgError(f"{path} was written by a newer histkg. Upgrade histkg.")
            if manifest["method"] == "gazetteer":
                return name_lists.NameList(manifest["known"])
            names = sorted(archive.namelist())
            if manifest["method"] == "crf":
                from kg.tagging import crf

                return crf.Crf(
                    [archive.read(name) for name in ("level-0.crf", *names[2:])], manifest["known"], manifest["listed"]
                )
            archive.extractall(
                scratch, [name for name in names if name.endswith((".json", ".safetensors", ".txt", ".model"))]
            )
    except OSError, zipfile.BadZipFile, KeyError, ValueError, TypeError:
        raise KgError(f"{path} is not a histkg model, or is damaged. Give a file that `kg train` wrote.") from None
    from kg.tagging.transformer import Transformer

    return Transformer(scratch)
