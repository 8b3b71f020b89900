import csv
import io
import json

import pytest

from tests.making import BIOGRAPHY, EXAMPLE, command, xmi


def test_from_export_to_career(tmp_path):
    build = command("build", EXAMPLE, "-o", graph := tmp_path / "g.duckdb")
    assert (build.returncode, build.stdout) == (0, "")
    assert "biographies" in build.stderr and "No problems" in build.stderr
    assert "任財政部泉幣司僉事" in command("query", graph, "career", "-p", "person=沈鶴汀").stdout
    assert command("export", graph, tmp_path / "g", "--format", "turtle", "--gzip").returncode == 0
    assert (tmp_path / "g.gz").read_bytes()[:2] == b"\x1f\x8b"


def test_csv_and_json_hold_the_rows_alone(example):
    sql = "SELECT 'a,\"b\"' || chr(10) AS x, NULL AS y, 1 AS z"
    assert list(csv.reader(io.StringIO(command("sql", example.path, sql, "--format", "csv").stdout))) == [
        ["x", "y", "z"],
        ['a,"b"\n', "", "1"],
    ]
    assert json.loads(command("sql", example.path, sql, "--format", "json").stdout) == [
        {"x": 'a,"b"\n', "y": None, "z": 1}
    ]


def test_text_cannot_steer_the_terminal(example):
    shown = command("sql", example.path, "SELECT chr(27) || '[2J[bold]x'").stdout
    assert "\x1b" not in shown and "[bold]x" in shown


def test_the_exit_status_tells_of_unread_files_only(folder, tmp_path):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY + "[五元|price]"))
    assert command("build", folder, "-o", tmp_path / "g.duckdb").returncode == 0
    (folder / "b.xmi").write_bytes(b"")
    incomplete = command("build", folder, "-o", tmp_path / "h.duckdb")
    assert incomplete.returncode == 1 and "b.xmi: it is empty" in incomplete.stderr and (tmp_path / "h.duckdb").exists()
    assert command("build", folder, "-o", tmp_path / "i.duckdb", "--strict").returncode == 1
    assert not (tmp_path / "i.duckdb").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("build", "nowhere"),
        ("sql", "nowhere", "SELECT 1"),
        ("sql", "{}", "SELEKT"),
        ("sql", "{}", ""),
        ("query", "{}", "career", "-p", "x"),
    ],
)
def test_mistakes_get_a_message_and_no_traceback(example, tmp_path, arguments):
    result = command(*(one.format(example.path) for one in arguments), cwd=tmp_path)
    assert result.returncode == 1 and result.stderr.startswith("Error: ") and "Traceback" not in result.stderr


def test_date():
    assert (
        command("date", "昨日", "--on", "1934-05-01", "--format", "csv").stdout
        == "first,last,edtf,basis\n1934-04-30,1934-04-30,1934-04-30,document\n"
    )
    refused = command("date", "一個月")
    assert (refused.returncode, refused.stdout) == (1, "") and "length of time" in refused.stderr


def test_check_in_the_terminal_and_as_csv(folder):
    (folder / "a.xmi").write_bytes(xmi("=1+[先生|comp.title]"))
    assert "a, characters 3-5: component outside an entity" in command("check", folder).stdout
    result = command("check", folder, "--format", "csv")
    assert (result.returncode, [row["passage"] for row in csv.DictReader(io.StringIO(result.stdout))]) == (
        0,
        ["'=1+【先生】"],
    )
    assert command("check", folder, "--strict").returncode == 1
