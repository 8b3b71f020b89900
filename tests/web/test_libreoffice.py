"""Our sheets and downloads, opened and saved by a real spreadsheet program."""

import shutil
import subprocess
from urllib.parse import urlencode
from urllib.request import urlopen

import openpyxl
import pytest

from tests.identity.test_review import mark
from tests.making import problem_kinds
from tests.web.test_reviewing import Project

SOFFICE = shutil.which("soffice")
pytestmark = pytest.mark.skipif(not SOFFICE, reason="needs LibreOffice")


@pytest.fixture(scope="module")
def saved_again(tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile").as_uri()

    def save(path, format, *options):
        folder = tmp_path_factory.mktemp("saved")
        arguments = [f"-env:UserInstallation={profile}", "--headless", "--convert-to", format, "--outdir", folder, path]
        subprocess.run([SOFFICE, *options, *arguments], check=True, capture_output=True, timeout=120)
        [saved] = folder.iterdir()
        return saved

    return save


@pytest.mark.parametrize("format", ["xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"])
def test_a_review_sheet_keeps_its_marks_and_keys(tmp_path, saved_again, format):
    project = Project(tmp_path)
    project.graph.review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "王大吉", "王大吉", decision="same", leave_out=2)
    mark(sheet, "陸文淵", "陸文淵", decision="same", note="+ the same 字")
    shutil.copy(saved_again(sheet, format), project.inputs)
    sheet.unlink()
    assert problem_kinds(project.build()) == []
    assert project.people("陸文淵") == ["d4 d5"] and len(project.people("王大吉")) == 2
    assert "+ the same 字" in project.stored()[1]["note"]


def test_a_download_shows_its_characters_and_runs_no_formula(tmp_path, site, saved_again):
    query = 'SELECT * WHERE { VALUES (?name ?year) { ("=1+1" 1925) ("沈鶴汀, \\"𠀀\\"" 1926) } }'
    with urlopen(f"{site}/editor/answer.csv?{urlencode({'query': query})}") as answer:
        (tmp_path / "answer.csv").write_bytes(answer.read())
    # Commas, double quotes and UTF-8: without its dialog, LibreOffice must be told.
    sheet = openpyxl.load_workbook(saved_again(tmp_path / "answer.csv", "xlsx", "--infilter=CSV:44,34,76")).active
    assert list(sheet.values) == [("name", "year"), ("'=1+1", 1925), ('沈鶴汀, "𠀀"', 1926)]
