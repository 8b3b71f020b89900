"""A project export, zipped or not: which copy of each document counts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import orjson

from kg.formats.files import File
from kg.formats.inception.cas import DETAILS
from kg.formats.inception.document_names import doc_id
from kg.formats.sources import Copy, stem
from kg.problems import Problem, Unreadable, counted

CURATED = "curated"  # stands for the annotator of a curated copy
CURATOR = "CURATION_USER"  # what INCEpTION calls that copy
NO_DOCUMENTS = (".ser", "typesystem.xml")  # the endings of the files that may lie beside a copy
REEXPORT = "In INCEpTION, export again with the secondary format “UIMA CAS XMI”."

_FOLDERS = ("annotation", "curation", "annotation_ser", "curation_ser")
_SETTINGS = re.compile(r"exportedproject\d*\.json")
_OLD_ZIP = re.compile(r"webanno\d*export|inception-document\d*")
_NOT_ANNOTATORS = ("INITIAL_CAS", "CORRECTION_USER")
# What else an export holds, none of it annotations.
_REST = re.compile(r"(?:source|log|kb|constraints|guidelines?|gazeteers|gazetteers|recommenders|META-INF)/|event\.log$")


@dataclass
class Project:
    label: str
    settings: File | None = None
    # By folder and document: each file, with the name that stands for its annotator.
    copies: dict[tuple[str, str], list[tuple[str, File]]] = field(default_factory=lambda: defaultdict(list))
    uploads: dict[str, File] = field(default_factory=dict)


@dataclass
class _States:
    """What the project's settings say."""

    documents: dict[str, str] = field(default_factory=dict)
    copies: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # by document and annotator
    ours: set[str] = field(default_factory=set)  # the documents that were uploaded on our layers

    def is_checked(self, document: str, user: str | None) -> bool:
        """Whether somebody answers for the whole of a copy. A curator starts from the copies that are finished."""
        state, copies = self.documents.get(document), self.copies[document]
        if user == CURATED:
            return state in (None, "CURATION_FINISHED", "ANNOTATION_FINISHED") or "FINISHED" in copies.values()
        return copies[user] == "FINISHED" if user in copies else state == "ANNOTATION_FINISHED"


def split(files: Sequence[File], above: Sequence[str] = ()) -> tuple[list[Project], list[File]]:
    """The projects among some files, and the files that belong to none. `above` is where relative paths start."""
    suspects = [
        file
        for file in files
        if re.search("annotation|curation|exportedproject", "/".join((*above, file.path, *file.members)))
    ]
    projects: dict[str, Project] = {}
    placed = []
    for file in suspects:
        if _SETTINGS.fullmatch(file.steps[-1]):
            projects.setdefault("/".join([*above, *file.steps[:-1]]), Project(_label(file, 1))).settings = file
    for file in suspects:
        steps = [*above, *file.steps]
        if _SETTINGS.fullmatch(steps[-1]) or (steps[-2:-1] == ["source"] and "/".join(steps[:-2]) in projects):
            continue
        # The copy is <folder>/<document>/<user>.<ending>, or one level further down where its zip was unpacked.
        if depth := next((n for n in (3, 4) if len(steps) >= n and steps[-n] in _FOLDERS), 0):
            root, (folder, document, user, *_) = "/".join(steps[:-depth]), steps[-depth:]
            placed.append((root, folder, document, stem(user), file))
            # A folder that merely happens to be called "annotation" has batches in it, not documents.
            if stem(document) != document or user.startswith((CURATOR, *_NOT_ANNOTATORS)) or user.endswith(".ser"):
                projects.setdefault(root, Project(_label(file, depth)))
    if not projects:
        return [], list(files)
    taken = {project.settings for project in projects.values()}
    for root, folder, document, user, file in placed:
        if root in projects:
            projects[root].copies[folder, document].append((user, file))
            taken.add(file)
    others: list[File] = []
    for file in files:
        if file not in taken:
            path = "/".join([*above, *file.steps])
            owner = next((root for root in projects if _REST.match(path.removeprefix(root).lstrip("/"))), None)
            if owner is None:
                others.append(file)
            elif file.steps[-2:-1] == ["source"]:
                projects[owner].uploads[file.steps[-1]] = file
    return list(projects.values()), others


def _label(file: File, depth: int) -> str:
    root = re.sub(rf"(?:(?:^|[/\\!]+)[^/\\!]+){{1,{depth}}}$", "", str(file))
    return root or file.label.partition("/")[0] or "."


def _states(project: Project, problems: list[Problem]) -> _States:
    states = _States()
    if project.settings is None:
        return states
    try:
        settings = orjson.loads(project.settings.read())
        for copy in settings.get("annotation_documents") or []:
            states.copies[copy["name"]][copy["user"]] = copy.get("state")
        documents = settings.get("source_documents") or []
        states.documents = {one["name"]: one.get("state") for one in documents}
        if any(layer.get("name") == DETAILS for layer in settings.get("layers") or []):
            states.ours = {one["name"] for one in documents if one.get("format") == "xmi"}
    except Unreadable, ValueError, KeyError, TypeError, AttributeError:
        message = "it cannot be read, so finished copies cannot be told from others. Export the project again."
        problems.append(Problem("error", "project settings", message, file=str(project.settings)))
    return states


def _user(name: str, file: File, known: set[str]) -> str:
    """Older exports hide the name inside a zip, or append digits to it."""
    if _OLD_ZIP.fullmatch(name):
        try:
            inner = file.entries() if file.steps[-1].endswith(".zip") else [file]
        except Unreadable:
            return name
        name = next((stem(one.steps[-1]) for one in inner if one.steps[-1].lower() != "typesystem.xml"), name)
    if name in known:
        return name
    fitting = [user for user in known if re.fullmatch(rf"{re.escape(user)}_*\d{{8,}}", name)]
    return max(fitting, key=len) if fitting else re.sub(r"_?\d{12,}$", "", name)


def _readable(entries: list[tuple[str, File]], known: set[str]) -> dict[str, File]:
    return {
        _user(name, file, known): file for name, file in entries if not file.steps[-1].lower().endswith(NO_DOCUMENTS)
    }


def choose(project: Project, preferred: str | None, problems: list[Problem]) -> Iterator[Copy]:
    """The curated copy of each document, or else one annotator's, or else the one that we wrote into the project."""
    states = _states(project, problems)
    chosen, unopened, only_ser, untouched = 0, 0, list[str](), list[str]()
    for document in sorted({document for _, document in project.copies} | project.uploads.keys()):
        copy_states, upload = (
            states.copies[document],
            project.uploads.get(document) if document in states.ours else None,
        )
        entries = {folder: project.copies.get((folder, document), []) for folder in _FOLDERS}
        internal = {name for folder in _FOLDERS for name, file in entries[folder] if file.steps[-1].endswith(".ser")}
        known = internal | copy_states.keys()
        annotated = {
            user: file
            for user, file in _readable(entries["annotation"], known).items()
            if user == preferred or (user not in _NOT_ANNOTATORS and copy_states.get(user) != "IGNORE")
        }
        if curated := _readable(entries["curation"], known):
            copy = Copy(stem(document), min(curated.values()), project.label, CURATED, by_annotator=annotated)
            if states.documents.get(document) == "CURATION_IN_PROGRESS":
                copy.problems.append(Problem("note", "unfinished copy", "its curation is not marked as finished."))
        elif annotated:
            copy = _one_of(annotated, copy_states, preferred, stem(document), project.label)
            if CURATOR in internal:
                message = f"its curated copy is only a .ser file, so that of {copy.annotator} was read. {REEXPORT}"
                copy.problems.append(Problem("warning", "curated copy unreadable", message))
        elif {user for user in internal if copy_states.get(user) != "IGNORE"} - {*_NOT_ANNOTATORS}:
            only_ser.append(document)
            continue
        elif upload and set(copy_states.values()) != {"IGNORE"}:
            copy, unopened = Copy(stem(document), upload, project.label), unopened + 1
        else:
            untouched.append(document)
            continue
        copy.name = doc_id(document, upload, copy.file)
        if copy.annotator:
            copy.checked, copy.upload = states.is_checked(document, copy.annotator), upload
        chosen += 1
        yield copy
    if 0 < unopened < chosen:
        message = (
            f"nobody has opened {counted(unopened, 'document')}, so the uploads were read, with any machine marks."
        )
        problems.append(Problem("note", "not opened", message, file=project.label))
    if only_ser:
        which = f" for {', '.join(only_ser[:5])}{' and others' * (len(only_ser) > 5)}" if chosen else ""
        message = f"it holds only .ser files{which}, which only INCEpTION can read. {REEXPORT}"
        problems.append(Unreadable(message).problem(project.label))
    elif not chosen:
        message = (
            f"it holds {counted(len(untouched), 'document')}, but no annotator's or curated copy of any. "
            "If the uploads are annotated already, unzip the project and give its source folder."
        )
        problems.append(Unreadable(message).problem(project.label))
    for document in untouched:
        message = "left out, because no annotator has a copy of it that counts."
        problems.append(Problem("note", "not annotated", message, file=project.label, document=stem(document)))


def _one_of(files: dict[str, File], states: dict[str, str], preferred: str | None, name: str, label: str) -> Copy:
    """The annotator in the settings, or else a finished copy before an unfinished one, and the fuller of two."""
    user = min(files, key=lambda user: (user != preferred, states.get(user) != "FINISHED", -files[user].size, user))
    copy = Copy(name, files[user], label, user, by_annotator=files)
    if others := sorted(files.keys() - {user}):
        message = (
            f"it is not curated, so the copy of {user} was read and not that of {' or '.join(others)}. "
            "Curate it, or set `annotator` in kg.toml."
        )
        copy.problems.append(Problem("note", "one annotator's copy", message))
    if preferred and user != preferred:
        copy.problems.append(
            Problem("warning", "other annotator", f"{preferred} has no copy, so that of {user} was read.")
        )
    return copy
