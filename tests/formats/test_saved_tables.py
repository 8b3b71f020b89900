"""Each kind of table gives the same result however Excel or R saved it."""

import csv
import io

import openpyxl
import pytest

from kg.facts.extraction import Rows, extract
from kg.settings import Settings
from tests.making import SUBJECT, column, read, rows, write_corpus

KINDS = {
    "posts": "NameID,姓,名,OrgSup,Institution,Position,Start / N1,周,無,財政部,秘書處,科員,1921 / N2,陸,文淵,,華源銀行,經理,",
    "moves": "Name,Position_before,Position_after,Year / Ida Berg,clerk,consul,1911 / Max Roth,,clerk,1912",
    "studies": "Name,Univ_ZhT,Univ_Eng,Discipline / 陸文淵,明遠大學,Mingyuan College,Law / 程子和,明遠大學,,",
    "ties": "ego,relative,relation / 陸文淵,子和,弟 / 程子和,陸文淵,",
    "edges": "Source,Target,Type / Ida Berg,Orl Harbour Trust,works_for / Ida Berg,Max Roth,friend",
    "first": "Name,Zi,Birth,Sex / 陸文淵,子和,1880,M / 程子和,,,F",
    "entries": "DocId,work_city / a1,上海 / a2,",
    "second": "Organization,Sector / 華源銀行,bank / 明遠大學,",
    "third": "place_id,name,size / 1,Orl,large / 2,Ulm,",
    "matches": "DocId,Before,Matched,After / a1,本埠,扶輪社,開會 / a2,,扶輪社,聚餐",
}


def as_text(table, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue().encode(encoding)


def as_r(table, separator):
    lines = [
        [f'"{number or ""}"', *(cell if cell.isdecimal() else f'"{cell}"' if cell else "NA" for cell in row)]
        for number, row in enumerate(table)
    ]
    return "\n".join(map(separator.join, lines)).encode()


def as_workbook(table):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    book.save(content)
    return content.getvalue()


WAYS = {
    "bom.csv": lambda table: as_text(table, "utf-8-sig", delimiter=";"),
    "unicode.txt": lambda table: as_text(table, "utf-16", delimiter="\t"),
    "quoted.tsv": lambda table: as_text(table, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "r.csv": lambda table: as_r(table, ","),
    "r2.csv": lambda table: as_r(table, ";"),
    "book.xlsx": as_workbook,
}


def result(folder, name, content):
    """R's row names are kept as one more variable, and are left aside here."""
    (folder / name).mkdir()
    (path := (folder / name / "table").with_suffix("." + name.partition(".")[2])).write_bytes(content)
    (documents, problems), found, variables = read(path), Rows(), []
    for document in documents:
        for row in document.rows:
            row.attributes.pop("column 1", None)
            variables.append(row.attributes)
        extract(document, Settings(), found)
    mentions = [one._replace(attributes=None) for one in found.mentions]
    return mentions, variables, found.claims, found.records, found.facts, found.names, problems


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, kind):
    table = [line.split(",") for line in KINDS[kind].split(" / ")]
    plain = result(tmp_path, "plain.csv", as_text(table))
    assert len(plain[0]) >= 2
    for name, save in WAYS.items():
        assert result(tmp_path, name, save(table)) == plain, name


def test_weak_headers_are_read_as_their_cells_bear_out(folder, built):
    write_corpus(folder, [SUBJECT + "任[經理|comp.func]。"] * 2)
    (folder / "d2.xmi").rename(folder / "001.xmi")
    tables = {
        "workplace": "DocId,work_city / d1,上海",
        "documents": "DocId,Date,Genre / 1,1917, / d1,1917,biography",
        "topics": "DocId,topic / SPSP192408030001,trade",
        "posts": "姓,名,Province,Location,Birth,Institution,Position / 周,無,江蘇,金壇,1895,交通部,秘書",
    }
    for name, content in tables.items():
        (folder / f"{name}.csv").write_text(content.replace(" / ", "\n"), encoding="utf-8")
    graph = built()
    assert set(rows(graph, "SELECT name, kind, label, value FROM variables JOIN entities ON entity_id = owner_id")) >= {
        ("Location", "person", "周無", "金壇"),
    }
    assert column(graph, "SELECT owner_id FROM variables WHERE name = 'work_city'") == column(
        graph, "SELECT subject_id FROM documents WHERE document = 'd1'"
    )
    assert not rows(graph, "FROM entities WHERE kind = 'place' OR label IN ('d1', 'SPSP192408030001')")
    assert column(graph, "SELECT place FROM tenures WHERE person = '周無'") == [None]
    messages = "\n".join(column(graph, "SELECT message FROM problems"))
    assert "“1” does not fit the document “001”" in messages
