"""The guide is followed as a reader would follow it, and must show what its commands print.

Its pages are taken in the README's order, in one folder. A `sh` block is run, and a `text` block straight after it is
its output. A `toml` block is saved as kg.toml, and a table that begins with `decision` is marked in review.xlsx.

To renew the outputs and pictures, run `python -m tests.test_guide`. Then read the prose against them.
"""

import contextlib
import io
import os
import re
import shlex
import tempfile
import warnings
from pathlib import Path

import openpyxl
import pytest
import typer
from PIL import Image

import kg
from kg.cli.commands import app
from kg.pictures.canvas import MissingFont
from tests.making import EXAMPLE, ROOT

GUIDE = ROOT / "docs/guide"
PAGES = list(
    dict.fromkeys(re.findall(r"^\| \[.*?\]\(docs/guide/(.*?)\)", (ROOT / "README.md").read_text("utf-8"), re.M))
)
PICTURES = [name for page in PAGES for name in re.findall(r"\]\(pictures/(.*?)\)", (GUIDE / page).read_text("utf-8"))]
STEP = re.compile(
    r"```sh\n(?P<commands>[^`]*)```\n(?:\n```text\n(?P<output>[^`]*)```\n)?"
    r"|```toml\n(?P<settings>[^`]*)```\n"
    r"|(?P<marks>\| decision \|.*\n(?:\|.*\n)+)"
)
KG = typer.main.get_command(app)


def run_here(arguments):
    """What `kg` prints. It is run in this process, which loads the libraries only once."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed), warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.simplefilter("ignore", MissingFont)
        warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}")
        try:
            assert not KG.main(arguments, standalone_mode=False), printed.getvalue()
        except kg.KgError as error:
            print(f"Error: {error}")
    return printed.getvalue()


def typed(commands, run):
    printed = ""
    for program, *arguments in map(shlex.split, commands.splitlines()):
        if program == "cd":
            os.chdir(*arguments)
        elif program == "kg" and arguments[0] == "serve":  # it would never end, so its options are only checked
            KG.commands["serve"].make_context("serve", arguments[1:])
        elif program == "kg":
            printed += run(arguments)
    return re.sub(" +$", "", printed, flags=re.M)


def mark(table):
    header, _, *lines = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    book = openpyxl.load_workbook("review.xlsx")
    top, *rows = book.active.rows
    shown = [[cell.value for cell in top].index(name) for name in header[1:]]
    for decision, *cells in lines:
        found = [row for row in rows if [row[number].value for number in shown] == cells]
        assert len(found) == 1, f"The sheet should have one row with {cells}"
        found[0][0].value = decision
    book.save("review.xlsx")


def followed(folder, run=run_here):
    """Each page as it should be, with the outputs that its commands really give."""

    def take(step):
        if step["settings"]:
            Path("kg.toml").write_text(step["settings"], encoding="utf-8")
        elif step["marks"]:
            mark(step["marks"])
        else:
            printed = typed(step["commands"], run)
            if step["output"] is not None:
                return f"```sh\n{step['commands']}```\n\n```text\n{printed}```\n"
            assert not re.search("^(Error|Warning):", printed, re.M), f"The guide does not show this:\n{printed}"
        return step[0]

    with contextlib.chdir(folder):
        return {page: STEP.sub(take, (GUIDE / page).read_text("utf-8")) for page in PAGES}


def test_the_guide_shows_what_its_commands_give(tmp_path):
    assert sorted(PAGES) == sorted(path.name for path in GUIDE.glob("*.md"))
    for page, text in followed(tmp_path).items():
        assert (GUIDE / page).read_text("utf-8") == text, f"To renew {page}, run: python -m tests.test_guide"
    assert sorted(PICTURES) == sorted(path.name for path in (GUIDE / "pictures").iterdir())
    for name in PICTURES:
        assert (tmp_path / "practice" / name).exists()
        assert (GUIDE / "pictures" / name).stat().st_size < 100_000


def test_the_example_is_copied_whole_and_replaces_nothing(tmp_path):
    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    folder = kg.example(tmp_path / "new" / "practice")
    assert files(folder / "whos-who") == files(EXAMPLE)
    assert files(folder / "study") == files(EXAMPLE.with_name("study"))

    (folder / "study/people.csv").write_text("my own work")
    before = files(folder)
    with pytest.raises(kg.KgError, match="study is already there"):
        kg.example(folder)
    assert files(folder) == before


def renew():
    with tempfile.TemporaryDirectory() as folder:
        for page, text in followed(folder).items():
            (GUIDE / page).write_text(text, encoding="utf-8")
        for name in PICTURES:
            picture = Image.open(Path(folder, "practice", name)).convert("RGB")
            picture.thumbnail((1000, 1000), Image.Resampling.LANCZOS)
            picture.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(GUIDE / "pictures" / name, optimize=True)


if __name__ == "__main__":
    renew()
