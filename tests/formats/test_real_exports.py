"""Files that INCEpTION itself wrote, against dkpro-cassis's counts and against their twins."""

import csv
from collections import Counter

import pytest

from kg.formats import reading
from kg.formats.files import File
from kg.formats.inception import cas
from kg.problems import Unreadable
from tests.making import DATA, needs_data, read

pytestmark = needs_data
SETS = DATA / "inception"
# TSV trims whitespace from spans, and moves those of no width to the edge of a token.
DIFFER_ON_PURPOSE = ("Whitespace", "testZeroWidthAnnotation")


def layers_of(path):
    outer, *members = str(path).split("!")
    return reading.read_cas(File(outer, 2**20, tuple(members)))


def counted_files():
    for table in sorted(SETS.glob("*/counts.tsv")):
        with open(table, encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                if row["status"] == "ok":
                    yield table.parent / row["file"], row


def test_counts_agree_with_cassis():
    compared = 0
    for path, row in counted_files():
        right = {name: int(n) for name, _, n in (one.partition("=") for one in row["per_layer"].split(";") if one)}
        try:
            found = layers_of(path)
        except Unreadable as error:
            assert "holds no text" in str(error) and b"sofaString" not in path.read_bytes(), path
            continue
        sizes = Counter({cas.short(layer): size for layer, size in found.unread.items()})
        sizes.update(
            {cas.short(layer): len(some) for layer, some in (found.spans | found.links).items() if ":" not in layer}
        )
        for layer, chains in found.chains.items():
            sizes.update({cas.short(layer) + "Chain": len(chains), cas.short(layer) + "Link": sum(map(len, chains))})
        assert {name: sizes[name] for name in right} == right, path
        assert sum(len(links) for layer, links in found.links.items() if ":" in layer) == int(row["slot_links"]), path
        compared += 1
    assert compared > 90


def outline(found):
    def extent(span):
        return span.start, span.end, found.text[span.start : span.end].split()

    def said(one):
        return sorted(filter(None, one.features.values()))

    # The twins were made with different names for their layers and features.
    return (
        sorted((extent(one), said(one)) for spans in found.spans.values() for one in spans),
        sorted((extent(one.source), extent(one.target), said(one)) for links in found.links.values() for one in links),
        sorted([extent(span) for span in chain] for chains in found.chains.values() for chain in chains),
    )


def test_tsv_and_xmi_twins_agree():
    twins = [
        path
        for path in SETS.glob("*/tsv3-suite/*/reference.xmi")
        if not any(word in str(path) for word in DIFFER_ON_PURPOSE)
    ]
    assert len(twins) > 60
    differing = [
        one.parent.name for one in twins if outline(layers_of(one)) != outline(layers_of(one.with_suffix(".tsv")))
    ]
    assert differing == []


@pytest.mark.parametrize(
    ("name", "documents", "causes"),
    [
        ("airec-timeevent", 2, []),
        ("benasch-basel", 4, []),
        ("dai-webanno-tsv", 2, ["disagree with its #Text"] * 2),
        ("gum-bio", 4, []),
        ("inception-example-projects", 3, [".ser files", "no annotator's", *["plain text"] * 4]),
        ("inception-to-r", 1, []),
        ("naturkundemuseum", 6, []),
        ("reichsanzeiger", 7, ["empty"] * 2),
    ],
)
def test_every_set_is_read_or_refused_with_its_cause(name, documents, causes):
    found, problems = read(SETS / name)
    errors = [problem.message for problem in problems if problem.severity == "error"]
    assert len(found) == documents
    assert sorted(next(cause for cause in causes if cause in error) for error in errors) == sorted(causes)
