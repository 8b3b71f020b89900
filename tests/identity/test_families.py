"""People whom entries, a table of their subjects and a list of kin each name in their own way."""

import pytest

import kg
from tests.making import column, rows, write_corpus

OTHERS = [surname + "明遠" for surname in "趙錢孫李周吳鄭馮陳褚衛蔣韓楊朱秦尤許何呂"]


def entry(name, rest=""):
    return f"[[{name}|comp.name]|pers.ind]　{rest}任[華源銀行|org.busi #o][協理|comp.func >o]。"


ENTRIES = [
    entry("沈鶴汀", "年三十歲。父[守拙|pers.ind]。弟[鶴年|pers.ind]。叔[守愚|pers.ind]。"),
    entry("祝頌堯", "兄[頌舜|pers.ind]。父[丙君|pers.ind]。"),
    entry("祝頌舜", "弟[頌堯|pers.ind]。"),
    "[祝頌舜[夫人|comp.title]|pers.ind #w]　名[靜宜|pers.ind =w]。任[明道女塾|org.edu #o][教員|comp.func >o]。",
    entry("林伯安", "叔[仲和|pers.ind]。"),
    entry("沈竹溪", "父[守拙|pers.ind]。"),
    *map(entry, OTHERS),
]
# The first has a birth year ten years off, and the fifth bears his uncle's name.
PEOPLE = ["沈鶴汀,1897", "祝頌堯,", "祝頌舜,", "祝頌舜(夫人),", "林仲和,", "沈竹溪,", *(f"{name}," for name in OTHERS)]
KIN = ["沈鶴汀,沈守拙,father", "沈鶴汀,沈守愚,cousin", "祝頌堯,祝丙君,father", "林伯安,林仲和,uncle"]
KIN += ["祝頌舜,祝頌舜(夫人),wife"]


def build(folder, people, kin=()):
    (sources := folder / "in").mkdir(exist_ok=True)
    write_corpus(sources, ENTRIES[: len(people)], "1917", "biography")
    lines = ["DocId,Name,Birth", *(f"d{number},{line}" for number, line in enumerate(people, 1))]
    (sources / "people.csv").write_text("\n".join(lines), encoding="utf-8")
    if kin:
        (sources / "kin.csv").write_text("\n".join(["ego,relative,relation", *kin]), encoding="utf-8")
    return kg.build(sources, folder / "graph.duckdb")


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return build(tmp_path_factory.mktemp("families"), PEOPLE, KIN)


def sources(graph, name):
    """For each person who has this name in some document, all that person's documents."""
    named = f"SELECT entity_id FROM records WHERE name = '{name}'"
    documents = "string_agg(DISTINCT document, ' ' ORDER BY document)"
    return sorted(column(graph, f"SELECT {documents} FROM records WHERE entity_id IN ({named}) GROUP BY entity_id"))


def test_there_are_as_many_subjects_as_entries(graph):
    assert graph.count_rows("persons", []).rows == [(len(ENTRIES), len(ENTRIES))]


def test_a_relative_is_one_person_only_where_the_family_is_one(graph):
    assert sources(graph, "沈守拙") == ["d1 kin", "d6"]
    assert sources(graph, "沈守愚") == ["d1 kin"]
    assert sources(graph, "祝丙君") == ["d2 kin"]


def test_a_disputed_birth_does_not_keep_a_man_from_his_kin(graph):
    assert sources(graph, "沈鶴汀") == ["d1 kin people"]


def test_a_wife_joins_her_entry_and_is_never_offered_as_her_husband(graph):
    assert sources(graph, "祝頌舜(夫人)") == ["d4 kin people"]
    assert not rows(graph, "FROM relations WHERE subject_id = object_id")
    assert not [one for one in graph.suggestions().itertuples() if "祝頌舜" in (one.name, one.other_name)]


def test_a_slip_in_a_table_of_subjects_goes_with_its_entry_and_is_reported(graph):
    assert sources(graph, "林仲和") == ["d5 kin", "d5 kin people"]
    assert column(
        graph, "SELECT label FROM entities JOIN documents ON subject_id = entity_id WHERE document = 'd5'"
    ) == ["林伯安"]
    [message] = column(graph, "SELECT message FROM problems WHERE kind = 'not the subject''s name'")
    assert "“林仲和” is taken for 林伯安" in message


def test_a_short_table_may_mean_the_uncle_and_brothers_need_no_table(tmp_path):
    graph = build(tmp_path, PEOPLE[:5])
    assert sources(graph, "林伯安") == ["d5"]
    assert sources(graph, "祝頌堯") == sources(graph, "祝頌舜")[:1] == ["d2 d3 people"]
