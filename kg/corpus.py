"""The calls of the Python API that start from source files."""

import os
import shutil
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from kg.display import frame
from kg.graph import Graph
from kg.problems import KgError, counted
from kg.resources import shipped
from kg.saving import PathLike, as_path, filling, graph_lock

if TYPE_CHECKING:
    import pandas

    from kg.converting import Converted
    from kg.display import Progress
    from kg.scoring.checking import Checked
    from kg.scoring.scores import Scores
    from kg.settings import Settings
    from kg.tagging.models import Trained

Paths = PathLike | Iterable[PathLike]


def as_paths(inputs: Paths) -> list[Path]:
    """In order of name, so that no result depends on the order in which they were given."""
    paths = [as_path(one) for one in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    return sorted(paths, key=lambda path: (os.path.basename(whole := os.path.abspath(path)), whole, path))


def _settings(paths: list[Path], config: PathLike | None, encoding: str | None = None) -> Settings:
    from kg import settings

    return settings.load(as_path(config) if config else settings.find(paths), encoding=encoding)


class IncompleteGraph(UserWarning):
    """Some files could not be read, and the graph was built from the rest."""


def build(
    inputs: Paths,
    output: PathLike = "graph.duckdb",
    *,
    config: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    strict: bool = False,
    progress: Progress | None = None,
) -> Graph:
    """Build a graph from files, folders and zips. Its `report` says what came in and what came out.

    `columns` gives the header for a field of a table, and `encoding` that of text files that are not Unicode.
    `progress` is called with the number of documents done and the number in all.

    Raises:
        KgError: nothing could be read, or `strict` met an error. An earlier graph is left as it was.
    """
    from kg import settings
    from kg.building import writing
    from kg.building.report import Report

    paths = as_paths(inputs)
    report = Report(as_path(output), as_path(config) if config else settings.find(paths))
    chosen = settings.load(report.settings_file, columns, encoding)
    with graph_lock(report.graph):
        report = writing.build(paths, chosen, report, strict=strict, progress=progress)
    if report.unread:
        message = f"{counted(report.unread, 'file')} could not be read. The first error: {report.errors[0]}"
        warnings.warn(message, IncompleteGraph, stacklevel=2)
    return Graph(output, report)


def findings(
    inputs: Paths,
    config: PathLike | None,
    encoding: str | None,
    progress: Progress | None = None,
) -> Checked:
    from kg.scoring import checking

    paths = as_paths(inputs)
    return checking.check(paths, _settings(paths, config, encoding), progress)


def check(inputs: Paths, *, config: PathLike | None = None, encoding: str | None = None) -> pandas.DataFrame:
    """Check annotations against the guidelines. Each row is a finding, with its document and passage."""
    from kg.scoring.checking import Finding

    return frame(Finding._fields, findings(inputs, config, encoding).findings)


def convert(
    inputs: Paths,
    output: PathLike,
    to: str,
    *,
    config: PathLike | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Converted:
    """Write documents into a folder as xmi, json, tsv, brat, hipe, conll or enamex, or as an inception project zip.

    The result says what that format lost.
    """
    from kg import converting

    paths = as_paths(inputs)
    return converting.convert(paths, as_path(output), to, _settings(paths, config, encoding), progress)


def score(
    gold: PathLike,
    predicted: PathLike,
    *,
    column: str | None = None,
    match: str = "strict",
    level: str = "spans",
    classes: str | int | None = None,
    config: PathLike | None = None,
    encoding: str | None = None,
) -> Scores:
    """Score annotations against the right ones. The result has a `table` and the `differences`.

    Raises:
        KgError: a file cannot be read, or the two are not the same texts.
    """
    from kg.scoring import scores

    rules = scores.Rules(level, column, match, str(classes) if classes else None)
    return scores.score(as_path(gold), as_path(predicted), rules, _settings([as_path(gold)], config, encoding))


def agreement(
    inputs: Paths,
    *,
    match: str = "strict",
    level: str = "spans",
    classes: str | int | None = None,
    config: PathLike | None = None,
    encoding: str | None = None,
) -> Scores:
    """Score each pair of annotators in an INCEpTION project against each other."""
    from kg.scoring import scores

    paths, rules = as_paths(inputs), scores.Rules(level, None, match, str(classes) if classes else None)
    return scores.agreement(paths, rules, _settings(paths, config, encoding))


def train(
    inputs: Paths,
    output: PathLike,
    *,
    method: str = "crf",
    lists: Mapping[str, Paths] | None = None,
    base: PathLike | None = None,
    epochs: int | None = None,
    config: PathLike | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Trained:
    """Learn a gazetteer, crf or transformer from annotated texts. Graph files and `lists` add names.

    `base` is the model to fine-tune, which is downloaded unless it is a folder.
    """
    from kg.tagging import models

    paths, listed = as_paths(inputs), {label: as_paths(files) for label, files in (lists or {}).items()}
    chosen = _settings(paths, config, encoding)
    return models.train(paths, as_path(output), method, chosen, listed, str(base) if base else None, epochs, progress)


def tag(
    inputs: Paths,
    output: PathLike,
    *,
    model: PathLike | None = None,
    to: str = "xmi",
    config: PathLike | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Converted:
    """Write drafts as `convert` does, marked as machine-made. With no `model`, Who's Who entries are read by rule."""
    from kg.tagging import drafting

    paths = as_paths(inputs)
    return drafting.tag(
        paths, as_path(output), as_path(model) if model else None, to, _settings(paths, config, encoding), progress
    )


def example(folder: PathLike) -> Path:
    """Copy the composed example into a folder: `whos-who`, an INCEpTION export, and the tables in `study`.

    Raises:
        KgError: the folder already has something of either name. Nothing is replaced.
    """
    target = as_path(folder)

    def refuse_replacing(copies: list[Path]) -> None:
        for path in (target / copy.name for copy in copies):
            if path.exists():
                raise KgError(f"{path} is already there, and was not overwritten. Give the name of a new folder.")

    with filling(target, refuse_replacing) as scratch:
        for part in ("whos-who", "study"):
            shutil.copytree(shipped("examples") / part, scratch / part, copy_function=shutil.copyfile)
    return target
