"""The docs fail the build when they go stale."""

import re

import typer

from examples import compose
from kg.cli.commands import app
from kg.export.mapping import PROPERTIES
from kg.settings import LayerSettings, Settings
from kg.sparql.library import ready_made
from tests.making import EXAMPLE, ROOT, column


def page(name):
    return (ROOT / "docs/reference" / f"{name}.md").read_text(encoding="utf-8")


def test_every_command_and_option_is_described():
    text = page("commands")
    for name, command in typer.main.get_command(app).commands.items():
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert [word for word in (f"kg {name}", *options) if word not in text] == []


def test_every_setting_query_table_and_column_is_described(example):
    assert [
        name
        for name in (*Settings.__dataclass_fields__, *LayerSettings.__dataclass_fields__)
        if name not in page("settings")
    ] == []
    assert [name for name in ready_made() if f"`{name}`" not in page("sparql")] == []
    names = column(example, "SELECT unnest([table_name, column_name]) FROM duckdb_columns() WHERE NOT internal")
    assert sorted({name for name in (*names, *PROPERTIES) if f"`{name}`" not in page("tables")}) == []


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        targets = re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8"))
        assert [target for target in targets if not (path.parent / target).exists()] == []
    assert [
        path.name
        for path in (ROOT / "docs").rglob("*.md")
        if path.relative_to(ROOT).as_posix() not in (ROOT / "README.md").read_text("utf-8")
    ] == []


def test_ci_runs_the_readme_test_command():
    [test_command] = re.findall(r"^python3\S* .*pytest.*$", (ROOT / "README.md").read_text(encoding="utf-8"), re.M)
    assert test_command in (ROOT / ".ci/run").read_text()


def test_the_example_is_what_its_entries_say(example, built, tmp_path):
    compose.write(tmp_path / EXAMPLE.name)
    assert (
        built(tmp_path / EXAMPLE.name).export(tmp_path / "a.nt").read_bytes()
        == example.export(tmp_path / "b.nt").read_bytes()
    )
