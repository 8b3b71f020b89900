"""Every command in the docs is run, on the example under the names that the docs use. The guide has its own test."""

import re
import shlex
import shutil

import pytest
import typer

import kg
from kg.cli.commands import app
from tests.making import EXAMPLE, ROOT, command

PAGES = {
    path.stem: lines
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))
    if path.parent.name != "guide"
    and (
        lines := [
            line
            for block in re.findall("```sh\n(.*?)```", path.read_text(encoding="utf-8"), re.S)
            for line in block.splitlines()
            if line.startswith("kg ")
        ]
    )
}
# These need a server or the network, which other tests stand in for. Their options are still checked.
NOT_RUN = re.compile("^kg serve|^kg publish|https?://|--authority wikidata")


@pytest.fixture(scope="module")
def desk(tmp_path_factory, example):
    folder = tmp_path_factory.mktemp("desk")
    shutil.copytree(EXAMPLE.parent, folder / "examples")
    shutil.make_archive(folder / "project", "zip", EXAMPLE)
    for user in ("ann", "bo"):
        shutil.copytree(
            EXAMPLE / "curation/alumni-01.txt", target := folder / "two/annotation/alumni-01.txt", dirs_exist_ok=True
        )
        (target / "CURATION_USER.xmi").rename(target / f"{user}.xmi")
    shutil.make_archive(folder / "campaign", "zip", folder / "two")
    shutil.copy(example.path, folder / "graph.duckdb")
    shutil.copy(EXAMPLE / "documents.csv", folder)
    shutil.copy(EXAMPLE.parent / "authority.csv", folder / "mcbd-persons.csv")
    texts = example.sql("SELECT document AS DocId, date AS Date, text AS Text FROM documents")
    for name in ("entries.csv", "articles.csv"):
        texts.to_csv(folder / name, index=False)
    for name in ("gold", "drafts"):
        kg.convert(EXAMPLE, folder / name, "xmi")
    [hipe] = kg.convert(folder / "entries.csv", folder / "hipe", "hipe").files
    for name in ("gold.tsv", "run.tsv"):
        shutil.copy(hipe, folder / name)
    return folder


@pytest.mark.parametrize("page", PAGES)
def test_its_commands_run(page, desk, tmp_path):
    shutil.copytree(desk, tmp_path, dirs_exist_ok=True)
    for line in PAGES[page]:
        _, name, *arguments = shlex.split(line.partition(" > ")[0], comments=True)
        if NOT_RUN.search(line):
            typer.main.get_command(app).commands[name].make_context(name, arguments)
        else:
            done = command(name, *arguments, cwd=tmp_path)
            assert done.returncode == 0, f"{line}\n{done.stderr}"
