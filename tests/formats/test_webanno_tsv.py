import random

import pytest

from kg.formats.inception import webanno_tsv
from kg.problems import Unreadable
from tests.making import read, tenures

TSV = """#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.NER|identifier|value
#T_CH=webanno.custom.SameLink|referenceRelation|referenceType
#T_RL=webanno.custom.Relation|label|BT_webanno.custom.NER


#Text=沈𠀀汀入華源銀行。
1-1	0-9	沈𠀀汀入華源銀行	_	_	_	_	_	_	
1-1.1	0-4	沈𠀀汀	*[1]|*[2]	pers.ind[1]|comp.name[2]	_	_	_	_	
1-1.2	5-9	華源銀行	*	org.busi	*->1-1	*[1]	_	_	
1-2	9-10	。	_	_	_	_	_	_	

#Text=民國五年任該
#Text=行協理
2-1	10-16	民國五年任該	_	_	_	_	_	_	
2-1.1	10-14	民國五年	*	time.rel	_	_	*	2-2.2	
2-1.2	15-16	該	*[3]	org.busi[3]	*->1-2	*[1]	*	2-2.2[0_3]	
2-2	17-20	行協理	_	_	_	_	_	_	
2-2.1	17-18	行	*[3]	org.busi[3]	*->1-2	*[1]	*	2-2.2[0_3]	
2-2.2	18-20	協理	*	comp.func	_	_	_	_	
"""


@pytest.mark.parametrize(
    "saved",
    [
        TSV.encode(),
        TSV.replace("\t\n", "\n").encode(),
        TSV.replace("\n", "\r\n").encode("utf-8-sig"),
        TSV.encode("utf-16"),
        TSV.replace("3.3", "3.1").replace("#Text=沈𠀀", "#Text=\\u6C88\\uD840\\uDC00").encode(),
    ],
    ids=["clean", "no last tab", "windows", "utf-16", "3.1"],
)
def test_subtokens_chains_and_relations(folder, built, saved):
    (folder / "a.tsv").write_bytes(saved)
    assert tenures(built()) == [("沈𠀀汀", "協理", "華源銀行", None, 1916, 1916)]


def test_a_relation_written_twice_is_one():
    assert len(webanno_tsv.read(TSV.encode()).links["webanno.custom.Relation"]) == 2


def test_escapes_are_read_left_to_right():
    text = "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.B|value\n\n#Text=x\\\\y\n1-1\t0-3\tx\\y\ta\\|b\\\\[1]|\\_\\[2\\][2]\t\n"
    cas = webanno_tsv.read(text.encode())
    assert (cas.text, [span.features["value"] for span in cas.spans["a.B"]]) == ("x\\y", ["a|b\\", "_[2]"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TSV[:-12], "columns"),
        (TSV[: TSV.index("2-2\t")], "cut short"),
        (TSV.replace("#Text=沈", "#Text=又沈"), "disagree|follow on"),
        (TSV.replace("3.3", "2"), "only WebAnno TSV 3"),
        (TSV.replace("10-16", "999999999-999999999"), "follow on"),
    ],
    ids=range(5),
)
def test_refusals_name_a_line(text, cause):
    with pytest.raises(Unreadable, match=cause) as caught:
        webanno_tsv.read(text.encode())
    assert caught.value.location.startswith("line ")


def test_damage_never_crashes():
    chance, outcomes = random.Random(1), set()
    for _ in range(1500):
        characters = list(TSV)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(characters))
            characters[at : at + chance.randint(0, 3)] = chance.choices("\t\n|[]_*-.019\\#>;", k=chance.randint(0, 2))
        try:
            cas = webanno_tsv.read("".join(characters).encode())
            outcomes.add(
                all(0 <= one.start <= one.end <= len(cas.text) for spans in cas.spans.values() for one in spans)
            )
        except Unreadable:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_a_text_line_may_begin_before_its_first_token(folder):
    (folder / "a.tsv").write_text(
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.NER|value\n\n\n"
        "#Text=  Ida went\n1-1\t2-5\tIda\tPER\t\n1-2\t6-10\twent\t_\t\n\n#Text=   Elm\n2-1\t11-14\tElm\tLOC\t\n"
    )
    [document], _ = read(folder)
    assert (document.text, [(span.start, span.end) for span in document.spans]) == (
        "  Ida went Elm",
        [(2, 5), (11, 14)],
    )
