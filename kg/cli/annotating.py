"""Commands that score, learn and draft annotations."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import kg
from kg.cli.arguments import Config, Encoding, Format, Inputs, pairs_of
from kg.cli.printing import Output, progress_bar, say, show

if TYPE_CHECKING:
    from kg.scoring.scores import Scores

Level = Annotated[str, Option(help="spans, kinds, tenures, studies, relations, degrees or coreference.")]
Column = Annotated[str | None, Option(help="As HIPE scores it: NE-COARSE-LIT, NE-FINE-LIT, NE-NESTED, NEL-LIT…")]
Match = Annotated[str, Option(help="strict, or fuzzy to accept an overlap.")]
Classes = Annotated[str | None, Option(metavar="3|7|LABEL,…", help="Score only these. 3 and 7 are those of NSURL.")]
Differences = Annotated[Path | None, Option(metavar="FILE.csv", help="Write the passages where the two differ.")]


def _report(scores: Scores, format: Output, differences: Path | None) -> None:
    from kg.formats.tabular.spreadsheets import as_csv, inert
    from kg.store.overwriting import save

    show(scores.columns, ([*map(inert, row)] if format is Output.csv else row for row in scores.rows), format)
    for note in scores.notes:
        say(note)
    if differences:
        save(differences, as_csv(scores.difference_columns, scores.difference_rows))
        say(f"Wrote {differences}")


def score(
    gold: Annotated[Path, Argument(metavar="GOLD", help="The right annotations.")],
    predicted: Annotated[Path, Argument(metavar="PREDICTED", help="Others of the same texts, in any format.")],
    column: Column = None,
    match: Match = "strict",
    level: Level = "spans",
    classes: Classes = None,
    differences: Differences = None,
    format: Format = Output.table,
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """Give precision, recall and F1, for each label and for all.

    Example: kg score examples/whos-who drafts --level tenures
    """
    scores = kg.score(
        gold, predicted, column=column, match=match, level=level, classes=classes, config=config, encoding=encoding
    )
    _report(scores, format, differences)


def agreement(
    inputs: Inputs,
    match: Match = "strict",
    level: Level = "spans",
    classes: Classes = None,
    differences: Differences = None,
    format: Format = Output.table,
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """Say how far the annotators of an INCEpTION project agree.

    Example: kg agreement project.zip --differences differences.csv
    """
    scores = kg.agreement(inputs, match=match, level=level, classes=classes, config=config, encoding=encoding)
    _report(scores, format, differences)


def train(
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    inputs: Annotated[list[Path] | None, Argument(metavar="INPUT...", help="Annotated texts, or graph files.")] = None,
    method: Annotated[str, Option(help="gazetteer, crf or transformer.")] = "crf",
    lists: Annotated[list[str] | None, Option("--list", metavar="LABEL=FILE", help="Names, one to a line.")] = None,
    base: Annotated[str | None, Option(help="For transformer: a Hugging Face name, or a folder.")] = None,
    epochs: Annotated[int | None, Option(min=1, help="Passes over the texts: 120 for crf, 3 for transformer.")] = None,
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """Learn a tagger from annotations.

    Example: kg train examples/whos-who -o whos-who.model
    """
    files = defaultdict(list)
    for one in lists or []:
        [(label, path)] = pairs_of("--list", [one]).items()
        files[label].append(path)
    with progress_bar("Learning") as progress:
        trained = kg.train(
            inputs or [],
            output,
            method=method,
            lists=files,
            base=base,
            epochs=epochs,
            config=config,
            encoding=encoding,
            progress=progress,
        )
    say(trained)


def tag(
    inputs: Inputs,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="A folder, or for inception a zip.")],
    model: Annotated[
        Path | None, Option(help="From `kg train`. Without it, Chinese entries and newspapers are read by rule.")
    ] = None,
    to: Annotated[str, Option(help="inception, xmi, json, tsv, brat, hipe, conll or enamex.")] = "xmi",
    config: Config = None,
    encoding: Encoding = None,
) -> None:
    """Draft annotations, to correct in INCEpTION or to build from.

    Example: kg tag examples/whos-who -o project.zip --to inception
    """
    with progress_bar("Tagging") as progress:
        tagged = kg.tag(inputs, output, model=model, to=to, config=config, encoding=encoding, progress=progress)
    say(tagged)
    if tagged.unread:
        raise typer.Exit(1)
