"""A project zip for INCEpTION to import, with our own layers and every document."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any

import orjson

from kg.annotations import tags
from kg.annotations.document import MACHINE, Document, Metadata, Span
from kg.formats import tokens, vocabulary
from kg.formats.files import File
from kg.formats.inception import structures, xmi
from kg.formats.inception.cas import ANCHOR, DETAILS, DOC_ID, ENTITY, LINK_END, TOKEN, short
from kg.formats.vocabulary import Vocabulary

_CHAIN = "webanno.custom.Coreferent"
_TAGS, _LABELS = "Entity tags", "Link labels"
_DESCRIPTION = (
    "Spans with “machine” ticked were drafted by a program. Correct a document and mark it as finished, and all of it "
    "counts as your work. To build a graph, export the project with the secondary format “UIMA CAS XMI”."
)
type Json = dict[str, Any]


def fit(document: Document, lost: Counter[str]) -> Document:
    """INCEpTION refuses a whole document if one annotation begins or ends with white space."""
    extents = {span: tokens.trimmed(document.text, span.start, span.end) for span in tokens.all_spans(document)}
    if all(start < end and (start, end) == (span.start, span.end) for span, (start, end) in extents.items()):
        return document
    kept = {span: replace(span, start=start, end=end) for span, (start, end) in extents.items() if start < end}
    links = [link for link in document.links if link.source in kept and link.target in kept]
    lost["white space at the edges of spans"] += sum(extents[span] != (span.start, span.end) for span in kept)
    lost["spans with no text"] += len(extents) - len(kept)
    lost["links to spans with no text"] += len(document.links) - len(links)

    def those_kept(spans: Iterable[Span]) -> list[Span]:
        return [kept[span] for span in spans if span in kept]

    return replace(
        document,
        spans=those_kept(document.spans),
        links=[replace(link, source=kept[link.source], target=kept[link.target]) for link in links],
        chains=list(filter(None, map(those_kept, document.chains))),
    )


def write(document: Document) -> bytes:
    """One document. A relation layer joins spans of one layer, so the ends that are no entities lie there too."""
    cas = structures.as_layers(document, ENTITY, _CHAIN)
    for span in cas.spans.pop(ANCHOR, ()):
        span.features[LINK_END] = "true"
        cas.spans[ENTITY].append(span)
    sentences = tokens.sentences(document, keep_gaps=False)
    return xmi.serialised(structures.listed(cas, sentences, {DOC_ID: document.name}))


def _feature(name: str, shown: str = "", *, tag_set: str = "", is_flag: bool = False, visible: bool = True) -> Json:
    """`visible` puts the value on the annotation's label in the text. Every feature can be edited."""
    return {
        "name": name,
        "uiName": shown or name,
        "type": "uima.cas.Boolean" if is_flag else "uima.cas.String",
        "tag_set": {"name": tag_set} if tag_set else None,
        "enabled": True,
        "visible": visible,
        "include_in_hover": not visible,
        "required": False,
        "remember": False,  # or a new span would take the machine mark of the last one
        "curatable": True,
        "multi_value_mode": "NONE",
        "link_mode": "NONE",
    }


def _layer(name: str, type_: str, features: Sequence[Json], **others: object) -> Json:
    return {
        "name": name,
        "uiName": short(name),
        "type": type_,
        "enabled": True,
        "built_in": False,
        "readonly": False,
        "attach_type": {"name": ENTITY} if type_ == "relation" else None,
        "anchoring_mode": "CHARACTERS",
        "overlap_mode": "ANY_OVERLAP",
        "cross_sentence": True,
        "validation_mode": "NEVER",
        "show_hover": True,
        "features": [feature | {"rank": rank} for rank, feature in enumerate(features)],
    } | others


def _layers(words: Vocabulary) -> list[Json]:
    of_entities = [
        _feature("value", "tag", tag_set=_TAGS),
        _feature(MACHINE, is_flag=True),
        _feature("identifier", "Wikidata id", visible=False),
        _feature("mcbd_id", "MCBD id", visible=False),
        _feature(LINK_END, "only the end of a link", is_flag=True),
    ]
    usual = {feature["name"] for feature in of_entities}
    of_entities += [_feature(name, visible=False) for name in vocabulary.features(words, ENTITY) if name not in usual]
    of_links = [_feature("label", tag_set=_LABELS), _feature("number", "spell number")]
    of_chains = [_feature("referenceType"), _feature("referenceRelation")]
    fixed = {"enabled": False, "built_in": True, "readonly": True, "cross_sentence": False}
    return [
        _layer(TOKEN, "span", [], overlap_mode="NO_OVERLAP", **fixed),
        _layer(ENTITY, "span", of_entities),
        *(_layer(name, "relation", of_links) for name in structures.RELATION_LAYERS),
        # INCEpTION cannot curate chains, so a project gets the layer only if its documents have some.
        *[_layer(_CHAIN, "chain", of_chains)] * ((short(_CHAIN), "", "") in words),
        _layer(DETAILS, "document-metadata", [_feature(name) for name in (DOC_ID, *Metadata.__slots__)]),
    ]


def _tag_set(name: str, members: Iterable[str]) -> Json:
    listed = [{"tag_name": tag, "tag_description": ""} for tag in sorted(set(members))]
    return {"name": name, "description": name, "language": "en", "create_tag": True, "tags": listed}


def _settings(names: Iterable[str], words: Vocabulary) -> Json:
    used = set(vocabulary.values(words, ENTITY, "value"))
    labels = [label for layer in structures.RELATION_LAYERS for label in vocabulary.values(words, layer, "label")]
    # Annotators are offered the whole of our tag set, unless the documents follow another.
    follows_ours = 2 * len(used & tags.concepts()) >= len(used)
    return {
        "name": "Annotation campaign",
        "description": _DESCRIPTION,
        "mode": "ANNOTATION",
        "version": 1,  # 0 would select the importer for WebAnno 1
        "script_direction": "LTR",
        "source_documents": [{"name": name, "format": "xmi", "state": "NEW"} for name in names],
        "tag_sets": [_tag_set(_TAGS, used | tags.concepts() if follows_ours else used), _tag_set(_LABELS, labels)],
        "layers": _layers(words),
    }


def _seal(archive: zipfile.ZipFile) -> bytes:
    """The zip's comment. It no longer fits once somebody changes, adds or removes a file."""
    contents = repr([(entry.filename, entry.CRC, entry.file_size) for entry in archive.infolist()])
    return b"histkg " + blake2b(contents.encode(), digest_size=16).hexdigest().encode()


def pack(path: Path, documents: Iterable[tuple[str, bytes]], words: Vocabulary) -> None:
    """`words` need not be complete until `documents`, each with its name in the project, are used up."""
    with zipfile.ZipFile(path, "w") as archive:

        def add(name: str, data: bytes) -> None:
            entry = zipfile.ZipInfo(name)  # with a fixed date and system, so that the same input gives the same bytes
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)

        names = []
        for name, data in documents:
            names.append(name)
            add(f"source/{name}", data)
        add("exportedproject.json", orjson.dumps(_settings(names, words), option=orjson.OPT_INDENT_2))
        archive.comment = _seal(archive)


def is_as_written(file: File) -> bool:
    """An export from INCEpTION, which holds people's work, never is."""
    try:
        with zipfile.ZipFile(file.path) as archive:
            return archive.comment == _seal(archive)
    except OSError, ValueError, zipfile.BadZipFile:
        return False
