import pytest

import kg
from tests.making import BIOGRAPHY, EXAMPLE, SUBJECT, write_corpus, xmi


def found(folder):
    findings = kg.check(folder)
    return [(row.kind, row.passage.partition("【")[2].partition("】")[0]) for row in findings.itertuples()]


@pytest.mark.parametrize(
    ("markup", "kind", "marked"),
    [
        ("[王甲|pers.indd]", "unknown tag", "王甲"),
        ("見[先生|comp.title]", "component outside an entity", "先生"),
        ("[[總務處|comp.lev]長|pers.ind]", "component outside an entity", "總務處"),
        ("[[王甲|comp.name @Q1]君|pers.ind]", "link on a component", "王甲"),
        ("[申報|prod.media @Q1]", "link on an unlinked type", "申報"),
        ("[七君子|pers.coll @7]", "link on an unlinked type", "七君子"),
        ("[[上海|loc @Q1]銀行|org]", "link on a nested entity", "上海"),
        ("[王甲|pers.ind @Q1x]", "malformed id", "王甲"),
        ("[王甲|pers.ind #a @Q1]卽[王乙|pers.ind =a @Q2]", "chain with two ids", "王乙"),
        ("昨有[局長|comp.func]來", "no holder", "局長"),
        (SUBJECT + "[1912年|time #a]及[1914年|time #b]任[局長|comp.func >a >b]", "unnumbered links", "局長"),
        ("[民國六年至二年|time]", "end before start", "民國六年至二年"),
        (SUBJECT + "[1916年|time #a]任[局長|comp.func >a >b]，[至1914年|time #b]", "end before start", "局長"),
        ("[民國二十年二月三十日|time]", "date not read", "民國二十年二月三十日"),
        ("[[王甲|pers.ind]|pers.ind]", "repeated span", "王甲"),
    ],
)
def test_each_fault_is_found_with_its_passage(folder, markup, kind, marked):
    write_corpus(folder, [markup])
    assert found(folder) == [(kind, marked)]


def test_crossing_spans(folder):
    (folder / "a.xmi").write_bytes(xmi("[上海市|loc][政府|org]").replace(b'begin="3"', b'begin="2"'))
    assert found(folder) == [("crossing spans", "市政府")]


def test_the_rarer_tag_of_a_name_is_shown(folder):
    write_corpus(folder, ["[靑年會|org.asso]", "[青年會|org.asso]", "在[青年會|loc.fac]"])
    [finding] = kg.check(folder).itertuples()
    assert (finding.document, finding.message) == (
        "d3",
        "“青年會” is loc.fac here (1 in all), but elsewhere org.asso (2).",
    )


def test_a_pronoun_that_the_settings_add_is_no_name(folder):
    write_corpus(folder, ["在[敝處同人|org.asso]", "在[敝處同人|loc.fac]"])
    assert "tagged in different ways" in set(kg.check(folder).kind)
    (folder / "kg.toml").write_text('[words]\npronouns = ["敝處同人"]', encoding="utf-8")
    assert "tagged in different ways" not in set(kg.check(folder).kind)


def test_sound_annotations_have_no_findings(folder):
    write_corpus(folder, [BIOGRAPHY])
    assert kg.check([folder, EXAMPLE]).empty
