"""Every notebook runs, and what the whole study saves agrees with its sources, which were read without histkg."""

import shutil
from collections import Counter
from itertools import combinations

import nbformat
import pandas
import pytest
from nbclient import NotebookClient

from tests.making import EXAMPLE, ROOT

STUDY = ROOT / "notebooks/5-a-whole-study.ipynb"
TABLES = EXAMPLE.parent / "study"
# Each school's students, and where each first worked after it. A colon with nothing after it: the order is not known.
STUDENTS = {
    "西湖岸大學": "沈鶴汀:上海明遠書院 顧韞山:澄錫鐵路,湖嘉鐵路 程硯農:財政部 沈鶴洲:華源銀行 "
    "駱仰山:財政部 翁緝熙:財政部 裴文藻:華源銀行",
    "北原理工大學": "黎秉樞:澄錫鐵路 龔紹庭:湖嘉鐵路 梅兆岐:湖嘉鐵路 譚松齡:澄錫鐵路 鄺耀南:湖嘉鐵路 穆守謙:澄錫鐵路",
    "楓林女子大學": "陸芷馨:濟安醫院 溫靜宜:上海明遠書院 章蘊華:啓秀女子師範學校 顧韞玉:濟安醫院",
    "明遠大學": "邵介眉:滬濱日報 費志澄:華源銀行 卞懷瑾:湖嘉鐵路 葉景棠:財政廳",
    "上海明遠書院": "葉景棠:華源銀行 祝頌堯:財政部 沈鶴汀: 裴文藻:",
}
# The years of the 1900s in which the sources put each person in a body or its units. Associations are not listed.
STAFF = {
    "華源銀行": "沈鶴汀:17-34 沈鶴洲:16-21 祝頌堯:18-25,35 程硯農:16,29-31 葉景棠:19 "
    "裴文藻:20-26 費志澄:25-29 顧韞山:31",
    "裕通儲蓄銀行": "沈鶴洲:25,27-33 祝頌堯:26-34 費志澄:30-35 沈鶴汀:36 程硯農:36",
    "財政部": "沈鶴汀:13-15,35 程硯農:12-14 祝頌堯:14-17 駱仰山:16-21 翁緝熙:13-19",
    "交通部": "顧韞山:15-16 黎秉樞:15-21 梅兆岐:31-34 卞懷瑾:31-35",
    "湖嘉鐵路": "顧韞山:12,20-26 龔紹庭:12-16 黎秉樞:22-30 梅兆岐:24-30 卞懷瑾:25-30 譚松齡:21 鄺耀南:18-22",
    "澄錫鐵路": "顧韞山:12 黎秉樞:10-14 龔紹庭:17-23 譚松齡:14-20 穆守謙:18-27 梅兆岐:35-36 卞懷瑾:36",
    "恆豐紗廠": "龔紹庭:24-28 鄺耀南:23-29 葉景棠:31-36 祝頌堯:36",
    "明遠大學": "顧韞山:27 陸芷馨:25 龔紹庭:29,35 程硯農:31-34 駱仰山:22-32 翁緝熙:20-29",
    "上海明遠書院": "沈鶴汀:08 顧韞山:17 溫靜宜:15-21",
    "啓秀女子師範學校": "溫靜宜:22-31 邵介眉:24-27 章蘊華:25-31",
    "濟安醫院": "陸芷馨:15-24,31 顧韞玉:20-30 溫靜宜:31 章蘊華:32-36",
}
KIN_IN_ENTRIES = (
    "沈鶴汀:沈守拙 譚松齡:譚培元,譚柏齡 駱仰山:駱秉彝 鄺耀南:鄺啓昌,鄺耀東 翁緝熙:翁念祖 穆守謙:穆守讓 裴文藻:裴錦堂"
)


def pairs(listing):
    entries = (entry.split(":") for entry in listing.split())
    return [(name, value) for name, values in entries for value in values.split(",") if value]


def run(path, folder):
    shutil.copytree(EXAMPLE.parent, folder / "examples")
    (folder / "notebooks").mkdir()
    notebook = NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": folder / "notebooks"}}).execute()
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")


@pytest.mark.parametrize("path", sorted({*STUDY.parent.glob("*.ipynb")} - {STUDY}), ids=lambda path: path.stem)
def test_runs_from_top_to_bottom(path, tmp_path):
    run(path, tmp_path)


def test_the_whole_study_gives_the_numbers_of_its_sources(tmp_path):
    """One test, so that the notebook runs once however the tests are shared out."""
    run(STUDY, tmp_path)
    results = tmp_path / "notebooks/results"
    people, relatives = pandas.read_csv(TABLES / "people.csv"), pandas.read_csv(TABLES / "relatives.csv")

    # The book of 1917 gives 程硯農 another birthplace than the table does.
    origins = pandas.read_csv(results / "origins.csv")
    assert dict(origins[["place", "persons"]].values) == Counter([*people.Birthplace, "歙縣"])

    schools = pandas.read_excel(results / "schools.xlsx", engine="openpyxl").dropna()
    assert dict(schools[["organization", "persons"]].values) == {
        school: len(students.split()) for school, students in STUDENTS.items()
    }

    assert weights(results / "flows.csv") == Counter(
        (school, employer) for school, students in STUDENTS.items() for _, employer in pairs(students)
    )

    colleagues = {frozenset(ends): bodies for ends, bodies in weights(results / "colleagues.csv").items()}
    assert colleagues == Counter(pair for staff in STAFF.values() for pair in overlapping(staff))

    kin = [*zip(relatives.Name, relatives.Relative, strict=True), *pairs(KIN_IN_ENTRIES)]
    assert weights(results / "kinship.csv") == Counter(kin)

    # Nobody is there twice. The other 葉景棠 has an entry, but no row in the table.
    persons = pandas.read_csv(results / "deposit/persons.csv")
    mentioned = [relative for _, relative in pairs(KIN_IN_ENTRIES)]
    assert Counter(persons.label) == Counter([*people.Name, "葉景棠", *mentioned])


def weights(path):
    ties = pandas.read_csv(path)
    return {(tie.source_label, tie.target_label): tie.weight for tie in ties.itertuples()}


def overlapping(staff):
    spells = [(name, int(years[:2]), int(years[-2:])) for name, years in pairs(staff)]
    return {
        frozenset((one, other))
        for (one, start, end), (other, other_start, other_end) in combinations(spells, 2)
        if one != other and start <= other_end and other_start <= end
    }
