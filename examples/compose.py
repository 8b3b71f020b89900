"""Write examples/whos-who, an INCEpTION project export, from the marked-up text in entries.txt.

A span is `[text|tag]`, and spans nest. After the tag come any of:

    #name      what links call this span
    >name      a link from a position; `>name:2` numbers it
    =name      coreference
    +name      discontinuity
    @Q8686     a Wikidata id; `@323` is an MCBD id and `@NIL` is NIL
"""

import csv
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from cassis import Cas, TypeSystem

ARROWS = {">": "Relation", "=": "Coreference", "+": "Discontinuity"}


@dataclass
class Marked:
    start: int
    end: int
    tag: str
    marks: list[str]


def parse(markup: str) -> tuple[str, list[Marked]]:
    text, starts, spans = "", [], []
    for found in re.finditer(r"\[|\|([^\[\]|]*)\]|.", markup, re.S):
        if found[0] == "[":
            starts.append(len(text))
        elif found[1] is not None:
            tag, *marks = found[1].split()
            spans.append(Marked(starts.pop(), len(text), tag, marks))
        else:
            text += found[0]
    return text, spans


def arrows(spans: list[Marked]) -> list[tuple[str, int, int, str]]:
    """The sign, source, target and number of each arrow."""
    named = {mark[1:]: n for n, span in enumerate(spans) for mark in span.marks if mark[0] == "#"}
    drawn = [(mark[0], n, *mark[1:].partition(":")[::2]) for n, span in enumerate(spans) for mark in span.marks]
    return [(sign, source, named[target], number) for sign, source, target, number in drawn if sign in ARROWS]


def to_cas(markup: str, entities: str = "NER", layers: dict[str, str] = ARROWS) -> Cas:
    types = TypeSystem()
    entity = types.create_type(f"webanno.custom.{entities}")
    for feature in ("value", "identifier", "mcbd_id"):
        types.create_feature(entity, feature, "uima.cas.String")
    for name in dict.fromkeys(layers.values()):
        layer = types.create_type(f"webanno.custom.{name}")
        for feature, range_ in (("Governor", entity), ("Dependent", entity), ("number", "uima.cas.String")):
            types.create_feature(layer, feature, range_)
    text, spans = parse(markup)
    cas = Cas(types, sofa_string=text, sofa_mime="text")
    annotations = []
    for span in spans:
        annotations.append(annotation := entity(begin=span.start, end=span.end, value=span.tag))
        for link in (mark[1:] for mark in span.marks if mark[0] == "@"):
            if link.isdigit():
                annotation.mcbd_id = link
            else:
                annotation.identifier = f"http://www.wikidata.org/entity/{link}" if link[0] == "Q" else link
        cas.add(annotation)
    for sign, source, target, number in arrows(spans):
        ends = {"Governor": annotations[source], "Dependent": annotations[target]}
        extent = {"begin": annotations[target].begin, "end": annotations[target].end}
        cas.add(types.get_type(f"webanno.custom.{layers[sign]}")(**extent, **ends, number=number or None))
    return cas


def write(project: Path) -> None:
    entries = (Path(__file__).parent / "entries.txt").read_text(encoding="utf-8").split("\n== ")[1:]
    shutil.rmtree(project, ignore_errors=True)
    project.mkdir()
    with open(project / "documents.csv", "w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["DocId", "Date", "Title", "Source", "Genre"])
        for entry in entries:
            header, _, markup = entry.strip().partition("\n")
            table.writerow(row := header.split(" | "))
            (folder := project / "curation" / f"{row[0]}.txt").mkdir(parents=True)
            cas = to_cas(markup)
            cas.to_xmi(folder / "CURATION_USER.xmi", pretty_print=True)
    cas.typesystem.to_xml(project / "TypeSystem.xml")


if __name__ == "__main__":
    write(Path(__file__).parent / "whos-who")
