import json
import random

import pytest
from cassis import Cas, TypeSystem, load_dkpro_core_typesystem

from examples.compose import to_cas
from kg.formats.inception import cas_json
from kg.formats.inception import xmi as xmi_reader
from kg.problems import Unreadable
from tests.making import BIOGRAPHY, SUBJECT, column, problem_kinds, rows, tenures, xmi

CORE = "de.tudarmstadt.ukp.dkpro.core.api."
RIGHT = [("沈鶴汀", "協理", "華源銀行", None, 1916, 1916)]


@pytest.mark.parametrize("seed", range(20))
def test_spans_agree_with_cassis(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices("王𠀀😀a <&\"'\n\r\t。", k=60))
    cas = Cas(load_dkpro_core_typesystem() if seed < 2 else TypeSystem(), sofa_string=text)
    layer = cas.typesystem.create_type("custom.Span")
    cas.typesystem.create_feature(layer, "label", "uima.cas.String")
    for _ in range(15):
        begin, end = sorted(chance.choices(range(61), k=2))
        cas.add(layer(begin=begin, end=end, label=chance.choice(["pers", "a<b", "組織"])))
    right = sorted((one.begin, one.end, one.label) for one in cas.select(layer))
    for found in (xmi_reader.read(cas.to_xmi().encode()), cas_json.read(cas.to_json().encode())):
        assert found.text == text
        assert sorted((one.start, one.end, one.features["label"]) for one in found.spans["custom.Span"]) == right


def test_xml_1_1_keeps_control_characters(folder, built):
    data = xmi(BIOGRAPHY + "¤").replace(b"version='1.0'", b"version='1.1'").replace("¤".encode(), b"&#1;")
    (folder / "a.xmi").write_bytes(data)
    graph = built()
    assert column(graph, "SELECT text FROM documents")[0].endswith("。\x01")
    assert tenures(graph) == RIGHT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_xmi_saved_again_by_an_editor(folder, built, encoding):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY).decode().replace("\n", "\r\n").encode(encoding))
    assert tenures(built()) == RIGHT


def test_entities_are_never_fetched(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]><xmi:XMI'.encode()
    with pytest.raises(Unreadable, match="DOCTYPE"):
        xmi_reader.read(xmi(BIOGRAPHY + "¤").replace(b"<xmi:XMI", doctype).replace("¤".encode(), b"&e;"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xmi", b"", "empty"),
        ("a.xmi", xmi(BIOGRAPHY).decode().encode("gb18030"), "not UTF-8"),
        ("a.xmi", xmi(BIOGRAPHY)[:-90], "cut short"),
        ("a.xmi", xmi(BIOGRAPHY).replace(b'sofa="1"', b"sofa=1", 1), "not well-formed"),
        ("a.xmi", b"\x00\x01 nonsense \xff", "Export it again|not UTF-8"),
        ("a.json", to_cas(BIOGRAPHY).to_json().encode()[:-90], "cut short"),
        ("a.json", b'{"%TYPES": {}, "%FEATURE_STRUCTURES": [7]}', "not laid out"),
        ("a.json", b'{"_context": {}}', "legacy JSON"),
        ("a.zip", b"PK\x03\x04 and no more", "cut short or damaged"),
    ],
    ids=range(9),
)
def test_a_broken_file_costs_only_itself(folder, built, name, content, cause):
    (folder / name).write_bytes(content)
    (folder / "b.xmi").write_bytes(xmi(BIOGRAPHY))
    graph = built()
    assert tenures(graph) == RIGHT
    assert graph.report.unread == 1
    assert rows(graph, f"SELECT file LIKE '%{name}', regexp_matches(message, '{cause}') FROM problems") == [
        (True, True)
    ]


def test_a_dangling_link_costs_only_the_link(folder, built):
    content = json.loads(to_cas(BIOGRAPHY).to_json())
    [*_, last] = (one for one in content["%FEATURE_STRUCTURES"] if "@Dependent" in one)
    last["@Dependent"] = 999
    (folder / "a.json").write_text(json.dumps(content))
    graph = built()
    assert (len(tenures(graph)), problem_kinds(graph), graph.report.unread) == (1, ["dangling link"], 0)


def test_a_span_beyond_the_text_is_reported(folder, built):
    (folder / "a.xmi").write_bytes(xmi(BIOGRAPHY + "[上海|loc]").replace(b'end="18"', b'end="99"'))
    assert problem_kinds(built()) == ["span outside the text"]


def with_chain(markup, *extents):
    cas = to_cas(markup)
    link, chain = (
        cas.typesystem.create_type("custom.SameLink"),
        cas.typesystem.create_type("custom.SameChain", "uima.cas.AnnotationBase"),
    )
    cas.typesystem.create_feature(link, "next", link)
    cas.typesystem.create_feature(chain, "first", link)
    following = None
    for begin, end in reversed(extents):
        cas.add(following := link(begin=begin, end=end, next=following))
    cas.add(chain(first=following))
    return cas


def test_chains_match_entities_by_overlap(folder, built):
    markup = SUBJECT + "入[華源銀行|org.busi]。任[該行|org.busi #o]之[協理|comp.func >o]。"
    (folder / "a.xmi").write_text(with_chain(markup, (4, 9), (11, 14)).to_xmi(), encoding="utf-8")
    assert tenures(built(), "organization") == [("華源銀行",)]


def test_a_chain_on_an_untagged_short_form_inside_a_name(folder, built):
    markup = SUBJECT + "入[華源銀行|org.busi]。任[該行[漢口分行|comp.lev]|org.busi #o][經理|comp.func >o]。"
    (folder / "a.json").write_text(with_chain(markup, (5, 9), (11, 13)).to_json(), encoding="utf-8")
    graph = built()
    assert tenures(graph, "organization") == [("華源銀行漢口分行",)]
    assert column(graph, "SELECT count(*) FROM mentions") == [6]


def test_link_features_serve_as_relations(folder, built):
    cas = to_cas(SUBJECT + "任[華源銀行|org.busi][協理|comp.func]。")
    entity, slot = (
        cas.typesystem.get_type("webanno.custom.NER"),
        cas.typesystem.create_type("webanno.custom.Slot", "uima.cas.TOP"),
    )
    cas.typesystem.create_feature(slot, "role", "uima.cas.String")
    cas.typesystem.create_feature(slot, "target", entity)
    *_, body, position = cas.select(entity)
    data = cas.to_xmi().replace('value="comp.func"', 'value="comp.func" where="90"')
    data = data.replace("<cas:Sofa", f'<custom:Slot xmi:id="90" role="at" target="{body.xmiID}"/><cas:Sofa')
    (folder / "a.xmi").write_text(data, encoding="utf-8")
    assert tenures(built(), "title, organization") == [(position.get_covered_text(), "華源銀行")]


def test_a_file_named_after_its_annotator_takes_the_document_title(folder, built):
    about = '<m:DocumentMetaData xmlns:m="http:///de/tudarmstadt/ukp/dkpro/core/api/metadata/type.ecore" xmi:id="99" '
    about += 'documentTitle="entry%207.txt" documentId="mei"/><cas:Sofa'
    (folder / "mei.xmi").write_bytes(xmi(BIOGRAPHY).replace(b"<cas:Sofa", about.encode()))
    assert rows(built(), "SELECT document, annotator FROM documents") == [("entry 7", "mei")]
