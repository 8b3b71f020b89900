"""A project zip, passed through dkpro-cassis with only the types that it declares and laid out as an export."""

import json
import re
import zipfile

import cassis
import pytest

import kg
from examples.compose import to_cas
from tests.formats.test_cas import with_chain
from tests.making import BIOGRAPHY, EXAMPLE, column, read, rows, tenures, zipped

ENTITY = "webanno.custom.Entity"
SEGMENTS = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type."
BLANK = re.compile("[\\s\u2000-\u200f\u2028-\u202f\u2060-\u206f]")
ENTRY = "沈鶴汀，江蘇吳縣人。民國五年任華源銀行協理。"


def declared(settings):
    types = cassis.TypeSystem()
    types.create_type(SEGMENTS + "Sentence")
    for layer in settings["layers"]:
        name, kind = layer["name"], layer["type"]
        base = "uima.cas.AnnotationBase" if kind == "document-metadata" else "uima.tcas.Annotation"
        made = types.create_type(name + "Link" * (kind == "chain"), base)
        for feature in layer["features"]:
            types.create_feature(made, feature["name"], feature["type"])
        for end in ("Governor", "Dependent") * (kind == "relation"):
            types.create_feature(made, end, layer["attach_type"]["name"])
        if kind == "chain":
            types.create_feature(made, "next", made)
            types.create_feature(types.create_type(name + "Chain", "uima.cas.AnnotationBase"), "first", made)
    return types


def check_as_the_cas_doctor(cas):
    sentences = cas.select(SEGMENTS + "Sentence")
    for one in cas.select("uima.tcas.Annotation"):
        text = one.get_covered_text()
        assert text and not BLANK.match(text[0]) and not BLANK.match(text[-1])
        assert any(sentence.begin <= one.begin < sentence.end for sentence in sentences)
        assert any(sentence.begin < one.end <= sentence.end for sentence in sentences)
        if target := getattr(one, "Dependent", None):
            assert (one.begin, one.end, one.Governor.type.name) == (target.begin, target.end, ENTITY)


def imported(path):
    """cassis is strict: it raises on any type or feature that the project does not declare."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    settings = json.loads(entries.pop("exportedproject.json"))
    names = [one["name"] for one in settings["source_documents"]]
    assert list(entries) == [f"source/{name}" for name in names] and len({*map(str.lower, names)}) == len(names)
    assert not any(re.search(r"""[#%&{}$!@+'=<>:"/\\|?*`]|^[-. ]""", name) for name in names)
    documents = {
        name: cassis.load_cas_from_xmi(entries[f"source/{name}"].decode(), declared(settings)) for name in names
    }
    for cas in documents.values():
        check_as_the_cas_doctor(cas)
    return settings, documents, entries


def exported(path, state="ANNOTATION_IN_PROGRESS", of_mei="IN_PROGRESS", edit=lambda cas: None, whole=True):
    settings, documents, entries = imported(path)
    entries = entries if whole else {}
    settings["annotation_documents"] = [{"name": name, "user": "mei", "state": of_mei} for name in documents]
    for listed, (name, cas) in zip(settings["source_documents"], documents.items(), strict=True):
        listed["state"] = state
        edit(cas)
        for span in cas.select(ENTITY):  # UIMA writes every Boolean
            span.machine, span.link_end_only = bool(span.machine), bool(span.link_end_only)
        users = [("annotation", "INITIAL_CAS"), *[("annotation", "mei")] * (of_mei != "NEW")]
        for top, user in users + [("curation", "CURATION_USER")] * state.startswith("CURATION"):
            files = {f"{user}.xmi": cas.to_xmi(), "TypeSystem.xml": cas.typesystem.to_xml()}
            entries |= {f"{top}/{name}/{user}.zip": zipped(files), f"{top}_ser/{name}/{user}.ser": b"\xac\xed"}
    (export := path.with_name("export.zip")).write_bytes(
        zipped(entries | ({"exportedproject.json": json.dumps(settings)} if whole else {}))
    )
    return export


@pytest.fixture
def drafts(folder, tmp_path):
    table = f"DocId,Date,Title,Source,Genre,Text\nvol.1/p&3,1931-05-02,沈鶴汀,名人錄,biography,{ENTRY}\n"
    (folder / "texts.csv").write_text(table, encoding="utf-8")
    [path] = kg.tag(folder, tmp_path / "annotation" / "project.zip", to="inception").files
    return path


def test_the_settings_are_what_the_importer_requires(drafts):
    settings, _, _ = imported(drafts)
    assert (settings["mode"], settings["version"]) == ("ANNOTATION", 1) and settings["name"]
    layers, tag_sets = ({one["name"]: one for one in settings[key]} for key in ("layers", "tag_sets"))
    assert [name for name, layer in layers.items() if layer["built_in"]] == [SEGMENTS + "Token"]
    assert (layers[ENTITY]["overlap_mode"], layers[ENTITY]["anchoring_mode"]) == ("ANY_OVERLAP", "CHARACTERS")
    tag, mark = layers[ENTITY]["features"][:2]
    assert tag["visible"] and (mark["name"], mark["type"]) == ("machine", "uima.cas.Boolean")
    assert {"pers.ind", "org.asso"} <= {one["tag_name"] for one in tag_sets[tag["tag_set"]["name"]]["tags"]}
    assert [one["create_tag"] for one in tag_sets.values()] == [True, True]


@pytest.mark.parametrize(
    ("state", "of_mei", "machine"),
    [
        (None, None, True),
        ("NEW", "NEW", True),
        ("ANNOTATION_IN_PROGRESS", "IN_PROGRESS", True),
        ("ANNOTATION_IN_PROGRESS", "FINISHED", False),
        ("CURATION_IN_PROGRESS", "IN_PROGRESS", True),
        ("CURATION_IN_PROGRESS", "FINISHED", False),
        ("CURATION_FINISHED", "IN_PROGRESS", False),
    ],
)
def test_drafts_are_machine_made_until_somebody_finishes_them(drafts, built, state, of_mei, machine):
    graph = built(exported(drafts, state, of_mei) if state else drafts)
    assert column(graph, "SELECT DISTINCT machine FROM mentions") == [machine]
    assert tenures(graph, "document, title, machine") == [("vol.1/p&3", "協理", machine)]
    assert rows(graph, "SELECT date, title, source, genre FROM documents") == [
        ("1931-05-02", "沈鶴汀", "名人錄", "biography")
    ]
    assert column(graph, "SELECT kind FROM problems WHERE kind != 'unfinished copy'") == []


def test_a_new_span_in_an_unfinished_document_is_human(drafts):
    def edit(cas):
        cas.add(cas.typesystem.get_type(ENTITY)(begin=15, end=17, value="name"))

    [document], _ = read(exported(drafts, edit=edit))
    assert [(span.start, span.end, span.features) for span in document.spans if not span.machine] == [(15, 17, {})]


def test_a_copy_that_lost_its_details_takes_those_of_the_upload(drafts):
    def edit(cas):
        [details] = cas.select("webanno.custom.DocumentDetails")
        for name in ("docId", "date", "title", "source", "genre", "language"):
            details[name] = None

    [document], _ = read(exported(drafts, edit=edit))
    assert (document.name, document.metadata.date) == ("vol.1/p&3", "1931-05-02")


def test_curated_documents_exported_alone_keep_their_names(drafts):
    [document], _ = read(exported(drafts, "CURATION_FINISHED", whole=False))
    assert (document.name, {span.machine for span in document.spans}) == ("vol.1/p&3", {False})


def test_every_docid_comes_back(folder, tmp_path):
    names = ["a", "A", "a:", "a?", "a_", "-1", ".x", "b.txt", "../up", "申報" * 60, "申報" * 61]
    table = "DocId,Text\n" + "".join(f"{name},文{number}\n" for number, name in enumerate(names))
    (folder / "texts.csv").write_text(table, encoding="utf-8")
    kg.convert(folder, path := tmp_path / "p.zip", "inception")
    expected = {document.name: document.text for document in read(folder)[0]}
    assert {document.name: document.text for document in read(exported(path))[0]} == expected and len(expected) == 11


def test_what_inception_would_refuse_is_mended(folder, tmp_path):
    markup = "\u200b𠀀\x01 [\u00a0甲\u200e|LOC] x\u200c \u2060\n\n[ |LOC #o][乙|comp.func >o]"
    (folder / "a.json").write_text(to_cas(markup).to_json(), encoding="utf-8")
    (folder / "b.xmi").write_text(with_chain(BIOGRAPHY, (0, 3), (9, 11)).to_xmi(), encoding="utf-8")
    lost = kg.convert(folder, path := tmp_path / "p.zip", "inception").lost
    first, second = read(exported(path))[0]
    assert [first.text[span.start : span.end] for span in first.spans] == ["甲", "乙"] and len(second.chains) == 1
    assert lost["white space at the edges of spans"] == lost["spans with no text"] == 1


def test_the_example_keeps_its_tenures_and_the_zip_its_bytes(example, built, tmp_path):
    assert not kg.convert(EXAMPLE, path := tmp_path / "a.zip", "inception").lost
    kg.convert(EXAMPLE, tmp_path / "b.zip", "inception")
    assert path.read_bytes() == (tmp_path / "b.zip").read_bytes()
    assert tenures(built(exported(path))) == tenures(example)


def test_only_an_unchanged_project_is_replaced(folder, drafts):
    kg.convert(folder, drafts, "inception")
    export = exported(drafts)
    with pytest.raises(kg.KgError, match="one of the inputs"):
        kg.convert(drafts, drafts, "inception")
    with zipfile.ZipFile(drafts, "a") as archive:
        archive.writestr("guidelines/ours.txt", "…")
    for path in (export, drafts):
        before = path.read_bytes()
        with pytest.raises(kg.KgError, match="not overwritten"):
            kg.convert(folder, path, "inception")
        assert path.read_bytes() == before


def test_a_project_inside_the_input_folder_is_not_read_again(folder, drafts):
    for _ in range(2):
        kg.tag(folder, folder / "project.zip", to="inception")
    assert (folder / "project.zip").read_bytes() == drafts.read_bytes()
