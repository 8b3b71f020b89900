"""Ids and decisions hold on to what a thing is, never to where it stands."""

import csv
import os
import random
import shutil

import pytest

import kg
from tests.identity.test_merging import groups, man
from tests.identity.test_review import decide, mark
from tests.making import column, problem_kinds, rows, xmi

POSTS = ["1,方靜之,科長,財政廳,1920", "2,陸文淵,科員,教育廳,1925", "3,程子和,科員,財政廳,1921"]


def table(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["NameID,Name,Position,Institution,Start", *lines]), encoding="utf-8")


def renumbered(lines):
    return [f"{number},{line.partition(',')[2]}" for number, line in enumerate(lines, 1)]


def holders(graph):
    return {name: ids for name, *ids in rows(graph, "SELECT person, person_id, organization_id FROM tenures")}


def linked(graph):
    sql = "SELECT person, title, wikidata FROM tenures JOIN entities ON entity_id = person_id WHERE wikidata NOTNULL"
    return rows(graph, sql)


def swap(one, other):
    content = one.read_bytes()
    one.write_bytes(other.read_bytes())
    other.write_bytes(content)


@pytest.mark.parametrize("other", ["王大吉", "李小利"])
def test_an_id_and_a_link_follow_a_biography_to_another_file_name(graph_of, folder, built, tmp_path, other):
    decide(tmp_path, ",王大吉,d1,,,,Q7")
    who = "SELECT title, person_id FROM tenures ORDER BY 1"
    before = rows(graph_of(man(style=""), man(other, "").replace("協理", "經理")), who)
    swap(folder / "d1.xmi", folder / "d2.xmi")
    assert (rows(graph := built(), who), linked(graph)) == (before, [("王大吉", "協理", "Q7")])


def test_a_namesake_in_the_same_file_gets_neither(graph_of, tmp_path):
    decide(tmp_path, ",王大吉,d1,,,,Q7")
    before, graph = holders(graph_of(man())), graph_of(man(style="字[利人|pers.ind =s]"))
    assert holders(graph)["王大吉"][0] != before["王大吉"][0]
    assert (linked(graph), problem_kinds(graph)) == ([], ["decision not applied"])


def test_sorting_renumbering_and_editing_change_no_id_and_no_decision(folder, built, tmp_path):
    table(folder / "posts.csv", POSTS)
    decide(tmp_path, ",方靜之,,,,,Q7")
    built().review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "財政廳", "財政廳", decision="same")
    before = holders(built())
    assert before["方靜之"][1] == before["程子和"][1] != before["陸文淵"][1]
    for lines in (
        [POSTS[0], POSTS[2], POSTS[1]],
        renumbered(POSTS[::-1]),
        [one.replace("科員", "秘書") for one in POSTS],
    ):
        table(folder / "posts.csv", lines)
        assert (holders(graph := built()), linked(graph), problem_kinds(graph)) == (
            before,
            [("方靜之", "科長", "Q7")],
            [],
        )


def test_an_office_does_not_pass_to_the_next_man_in_its_row(folder, built):
    table(folder / "posts.csv", POSTS)
    before = holders(built())["方靜之"][1]
    table(folder / "posts.csv", ["1,黎秉樞,科長,財政廳,1920", *POSTS[1:]])
    assert holders(built())["黎秉樞"][1] != before


def test_an_id_that_two_fit_equally_goes_to_neither(folder, built):
    table(folder / "posts.csv", POSTS)
    before = holders(built())["方靜之"][0]
    table(folder / "posts.csv", ["8,方靜之,科長,財政廳,1930", "9,方靜之,科長,財政廳,1931", *POSTS[1:]])
    assert before not in column(built(), "SELECT entity_id FROM entities")


def test_fresh_ids_depend_on_content_alone(tmp_path):
    table(tmp_path / "a/posts.csv", POSTS)
    table(tmp_path / "b/jobs.csv", renumbered(POSTS[::-1]))
    table(tmp_path / "c/posts.csv", ["1,方靜之,掌櫃,同益號,1880", "2,黎秉樞,科員,教育廳,1925"])
    a, b, c = (holders(kg.build(tmp_path / name, tmp_path / f"{name}.duckdb")) for name in "abc")
    assert a == b
    assert not {id_ for ids in a.values() for id_ in ids} & {id_ for ids in c.values() for id_ in ids}


def test_the_order_of_arguments_changes_nothing(built, tmp_path):
    table(tmp_path / "a/posts.csv", POSTS[:1])
    table(tmp_path / "b/posts.csv", ["1,陸文淵,科員,教育廳,1925"])
    assert holders(built(tmp_path / "a", tmp_path / "b")) == holders(built(tmp_path / "b", tmp_path / "a"))


def test_a_division_follows_its_document(graph_of, folder, built, tmp_path):
    decide(tmp_path, "different,新安,d1,新安,d2")
    who = "SELECT d.text, entity_id FROM records JOIN documents AS d USING (document) ORDER BY 1"
    before = rows(graph_of("生於[新安|loc]", "遷居[新安|loc]", "卒於[新安|loc]"), who)
    swap(folder / "d2.xmi", folder / "d3.xmi")
    (folder / "d1.xmi").rename(folder / "d4.xmi")
    assert (rows(graph := built(), who), groups(graph, "place"), problem_kinds(graph)) == (before, ["24", "3"], [])


def test_an_id_outlives_a_corrected_span(graph_of):
    before = column(
        graph_of("[王大吉字|pers.ind]吉人。任[華源銀行|org #o][協理|comp.func >o]。"), "SELECT person_id FROM tenures"
    )
    after = graph_of("[王大吉|pers.ind]字吉人。任[華源銀行|org #o][協理|comp.func >o]。")
    assert column(after, "SELECT person_id FROM tenures") == before


def test_a_renamed_graph_names_its_files(graph_of, folder, tmp_path):
    decide(tmp_path, ",王大吉,,,,,Q7")
    renamed = graph_of(man()).path.rename(tmp_path / "thesis.duckdb")
    for job in (lambda: kg.build(folder, renamed), lambda: kg.open(renamed).review(tmp_path / "r.csv")):
        with pytest.raises(kg.KgError, match=r"graph\.decisions\.csv, graph\.ids\.csv"):
            job()
    (tmp_path / "elsewhere").mkdir()
    with pytest.raises(kg.KgError, match="built with 1 decision"):
        kg.build(folder, renamed.rename(tmp_path / "elsewhere/thesis.duckdb"))
    assert problem_kinds(kg.build(folder, tmp_path / "other.duckdb")) == ["decisions not used"]


class Project:
    """Texts and tables in which each person, and each 財政廳, has a year of its own by which the test knows it."""

    def __init__(self, chance, folder):
        self.chance, self.folder, self.years = chance, folder, iter(range(1800, 2000))
        self.sources, self.shelved = {}, []
        for _ in range(3):
            self.add_text()
        self.add_table()
        self.add_table()

    def person(self):
        pick = self.chance.choice
        return {
            "year": next(self.years),
            "name": pick(["王大吉", "王大吉", "李小利", "陳文光"]),
            "title": pick(["科長", "科員", "秘書", "廳長", "技正", "參事"]),
            "note": "".join(self.chance.sample("天地玄黃宇宙洪荒日月盈昃辰宿列張寒來暑往秋收冬藏", 12)),
        }

    def free_name(self):
        return next(name for name in self.chance.sample(range(30), 30) if f"s{name}" not in self.sources)

    def add_text(self):
        self.sources[f"s{self.free_name()}"] = ("xmi", [self.person()])

    def add_table(self):
        self.sources[f"s{self.free_name()}"] = ("csv", [self.person() for _ in range(3)])

    def pick(self, ending=None):
        return self.chance.choice([name for name, one in self.sources.items() if ending in (None, one[0])] or [None])

    def rename(self):
        self.sources[f"s{self.free_name()}"] = self.sources.pop(self.pick())

    def swap_names(self):
        one, other = self.pick(), self.pick()
        self.sources[one], self.sources[other] = self.sources[other], self.sources[one]

    def sort(self):
        self.chance.shuffle(self.sources[self.pick()][1])

    def insert_row(self):
        if name := self.pick("csv"):
            self.sources[name][1].insert(0, self.person())

    def fix_typo(self):
        one = self.chance.choice(self.sources[self.pick()][1])
        one["note"] = one["note"][:-1] + self.chance.choice("之乎者也")

    def remove(self):
        if len(self.sources) > 2:
            self.shelved.append(self.sources.pop(self.pick()))

    def put_back(self):
        if self.shelved:
            self.sources[f"s{self.free_name()}"] = self.shelved.pop()

    def move(self):
        self.folder = self.folder.rename(self.folder.with_name(self.folder.name + "x"))

    def build(self):
        shutil.rmtree(sources := self.folder / "sources", ignore_errors=True)
        sources.mkdir(parents=True)
        for name, (ending, people) in self.sources.items():
            if ending == "xmi":
                entry = "[{name}|pers.ind]　[{year}年|time #d]任[財政廳|org #o][{title}|comp.func >o >d]。{note}。"
                (sources / f"{name}.xmi").write_bytes(xmi(entry.format(**people[0])))
            else:
                lines = ["{},{name},{title},財政廳,{year},{note}".format(n, **one) for n, one in enumerate(people, 1)]
                (sources / f"{name}.csv").write_text(
                    "\n".join(["NameID,Name,Position,Institution,Start,Note", *lines]), "utf-8"
                )
        files = list(sources.iterdir())
        self.chance.shuffle(files)
        return kg.build(files, self.folder / "graph.duckdb")


def decide_at_random(graph, project):
    """Gives some people, and some offices, the name of their year. Returns what each row of decisions is about."""
    graph.review(sheet := project.folder / "review.csv")
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    keys = "SELECT split_part(key, '/', 1), kind || first_year FROM records JOIN tenures ON entity_id IN (person_id, organization_id)"
    truth = dict(rows(graph, keys))
    chosen = {truth[line["key"].split("/")[0]]: line for line in project.chance.sample(lines, 8)}
    for name, line in chosen.items():
        line["set_name"] = name
    with open(sheet, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(lines[0]))
        writer.writeheader()
        writer.writerows(lines)
    return set(chosen)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG_SEEDS", 4))))
def test_no_run_of_edits_passes_an_id_or_a_decision_to_another(seed, tmp_path):
    chance, owners, ids = random.Random(seed), {}, {}
    project = Project(chance, tmp_path / "project")
    edits = [
        "rename",
        "swap_names",
        "sort",
        "insert_row",
        "fix_typo",
        "add_text",
        "add_table",
        "remove",
        "put_back",
        "move",
    ]
    decided = decide_at_random(project.build(), project)
    for _ in range(8):
        graph = project.build()
        things = "SELECT kind || first_year, entity_id, label FROM tenures JOIN entities ON entity_id IN (person_id, organization_id)"
        present = set()
        for thing, id_, label in rows(graph, things):
            present.add(thing)
            assert (owners.setdefault(id_, thing), ids.setdefault(thing, id_)) == (thing, id_)
            assert label == thing if thing in decided else not label.isascii()
        assert graph.report.decisions == (len(decided), len(decided & present))
        assert problem_kinds(graph) == ["decision not applied"] * len(decided - present)
        for edit in chance.choices(edits, k=chance.randint(1, 3)):
            getattr(project, edit)()
