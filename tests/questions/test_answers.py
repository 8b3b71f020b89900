"""Each ready-made query, and the same rule in kg/questions, against answers worked out from the invented sources."""

from collections import Counter
from itertools import combinations, permutations, product

import pytest

import kg
from kg.questions.disputes import compare
from kg.sparql import library
from kg.store import database
from tests.making import rows
from tests.questions.invented import (
    BODIES,
    ITEMS,
    PARENTS,
    PEOPLE,
    PLACES,
    REPORTED,
    SCHOOLS,
    WITHIN,
    Collection,
    upwards,
)
from tests.questions.test_relations import ON_RELATIONS

ASKED = {
    "person": list(PEOPLE),
    "organization": sorted({*BODIES, *SCHOOLS}),
    "place": PLACES,
    "title": ["經理", "教員"],
    "year": [1909, 1916, 1921, 1930, 1942],
    "from": [1905, 1916, 1926],
    "until": [1926, 1931],
    "name": ["陸文淵", "華源銀行", "同益紗廠", "上海"],
    "item": ["Q8686", "Q956", "Q16572"],
}
# Ids and offsets are not in the sources. They have a test of their own.
OPAQUE = {"person_id", "entity", "start", "end"}


@pytest.fixture(scope="module", params=range(3))
def invented(request, tmp_path_factory):
    collection, folder = Collection(request.param), tmp_path_factory.mktemp("invented")
    collection.write(folder)
    return Answers(collection), kg.build(folder, tmp_path_factory.mktemp("graph") / "graph.duckdb")


def role(claim):
    return claim.title.replace("敎", "教")


def grade(years, *claims):
    """Goes through the years one at a time. None if there is no year that all the claims allow."""
    if not set(years).intersection(*(one.possible for one in claims)):
        return None
    if not all(one.first for one in claims):
        return "undated"
    return "certain" if set(years).intersection(*(one.certain for one in claims)) else "possible"


def heads(pairs):
    """How many different people each thing has."""
    return Counter(thing for thing, _ in set(pairs)).items()


class Answers:
    """A method for each query, which takes its parameters in order."""

    def __init__(self, collection):
        self.claims, self.facts, self.documents = collection.claims, collection.facts, collection.documents
        self.posts = [one for one in self.claims if one.kind == "tenure"]
        self.degrees = [one for one in self.claims if one.kind == "degree"]
        spellings = Counter(one.title for one in self.claims)
        self.label = {title: title for title in spellings} | dict.fromkeys(
            ["教員", "敎員"], min(["教員", "敎員"], key=lambda one: (-spellings[one], one))
        )

    def under(self, body, claims):
        return [one for one in claims if body in upwards(one.body, PARENTS)]

    def alumni(self, body):
        return [
            (c.person, c.title, c.body, c.first, c.last, c.document, c.passage, None)
            for c in self.under(body, self.degrees)
        ]

    def career(self, person, claims=None):
        return [
            (person, c.title, c.body, c.place, c.first, c.last, c.document, c.passage)
            for c in claims or self.posts
            if c.person == person
        ]

    def education(self, person):
        return [(*row, None) for row in self.career(person, self.degrees)]

    def colleagues(self, person, claims=None):
        return {
            (found, person, b.person, a.body, a.first, b.title, b.first, b.last)
            for a, b in permutations(claims or self.posts, 2)
            if a.person == person != b.person
            and a.body
            and a.body == b.body
            and (found := grade(range(1800, 2000), a, b))
        }

    def classmates(self, person):
        return self.colleagues(person, self.degrees)

    def concurrent_posts(self, person):
        own = [one for one in self.posts if one.person == person and one.body]
        return {
            (person, min(a.certain & b.certain), self.label[a.title], a.body, self.label[b.title], b.body)
            for a, b in permutations(own, 2)
            if a.certain & b.certain and a.body + self.label[a.title] < b.body + self.label[b.title]
        }

    def disputed_dates(self, person):
        started = [one for one in self.claims if one.person == person and one.body and one.shape in ("from", "range")]

        def starts(claim):
            return {
                one.first
                for one in started
                if (one.document, one.body, role(one)) == (claim.document, claim.body, role(claim))
            }

        return [
            (person, a.title, a.body, a.wording, a.document, b.wording, b.document, "start")
            for a, b in permutations(started, 2)
            if (a.body, role(a)) == (b.body, role(b))
            and a.first < b.first
            and not starts(a) & starts(b)
            and not (a.shape == "range" and a.last < b.first)
        ]

    def disputed_lives(self):
        words = {"birthPlace": "birthplace", "nativePlace": "native place", "birthDate": "birth", "deathDate": "death"}
        return [
            (a.person, words[a.what], a.value, a.document, b.value, b.document)
            for a, b in combinations(self.facts, 2)
            if (a.person, a.what) == (b.person, b.what)
            and a.value not in upwards(b.value, WITHIN)
            and b.value not in upwards(a.value, WITHIN)
        ]

    def evidence(self, person, body):
        return [
            (c.title, c.wording, "stated" if c.first else None, "subject", c.document, None, c.passage)
            for c in self.claims
            if (c.person, c.body) == (person, body)
        ]

    def holders(self, title, year):
        return [
            (grade([year], c), c.person, c.body, c.place, c.first, c.last, c.document)
            for c in self.posts
            if role(c) == title and grade([year], c)
        ]

    def in_the_press(self, body):
        return [
            (str(c.first), c.person, c.title, c.body, c.document, c.passage)
            for c in self.under(body, self.posts)
            if c.person in REPORTED
        ]

    def life(self, person):
        return [(person, one.what, one.value, one.document) for one in self.facts if one.person == person]

    def link_coverage(self):
        people, bodies, places = len([*PEOPLE, *REPORTED]), len({*BODIES, *SCHOOLS}), len({*PLACES, *WITHIN.values()})
        return [
            ("person", people, 0, 0, 0, people),
            ("organization", bodies, 0, 0, 0, bodies),
            ("place", places, len(ITEMS), 0, 0, places - len(ITEMS)),
        ]

    def linked_to(self, item):
        return [(place,) for place in ITEMS if ITEMS[place] == item]

    def moves(self, person):
        dated = [one for one in self.posts if one.person == person and one.body and one.first]
        years = sorted({one.first for one in dated})
        return {
            (person, a.first, a.body, b.first, b.body)
            for a, b in permutations(dated, 2)
            if a.body != b.body and years.index(b.first) == years.index(a.first) + 1
        }

    def moves_from(self, body):
        return heads((to, person) for person in PEOPLE for _, _, left, _, to in self.moves(person) if left == body)

    def names(self, name):
        return [
            (name, PEOPLE.get(name), f"http://www.wikidata.org/entity/{ITEMS[name]}" if name in ITEMS else None, None)
        ]

    def homes(self, people):
        return [(one.value, one.person) for one in self.facts if one.what == "nativePlace" and one.person in people]

    def native_places(self):
        within = {"上海": "江蘇", "無錫": "江蘇", "北京": "河北", "吳興": "浙江"} | WITHIN
        return heads((place, person) for home, person in self.homes(PEOPLE) for place in upwards(home, within))

    def natives(self, place):
        words = {"birthPlace": "birthplace", "nativePlace": "native place"}
        return {(one.person, words[one.what], one.value) for one in self.facts if place in upwards(one.value, WITHIN)}

    def posts_in_place(self, place, year):
        return [
            (grade([year], c), c.person, c.title, c.body, c.first, c.last, c.document)
            for c in self.posts
            if place in upwards(c.place, WITHIN) and grade([year], c)
        ]

    def press_mentions(self, name):
        return Counter(one.first for one in self.posts if one.person in REPORTED and one.body == name).items()

    def sources(self):
        for source, number in Counter(one.source for one in self.documents).items():
            years = [one.year for one in self.documents if one.source == source and one.year]
            yield source, number, min(years, default=None), max(years, default=None)

    def staff(self, body, year):
        return self.staff_in_period(body, year, year)

    def staff_in_period(self, body, first, last):
        graded = ((grade(range(first, last + 1), one), one) for one in self.under(body, self.posts))
        return [
            (found, c.person, c.title, c.body, c.first, c.last, c.document, c.passage) for found, c in graded if found
        ]

    def staff_origins(self, body):
        return heads(self.homes({one.person for one in self.under(body, self.posts)}))

    def staff_schools(self, body):
        staff = {one.person for one in self.under(body, self.posts)}
        return heads((one.body, one.person) for one in self.degrees if one.person in staff)

    def successors(self, body, title):
        held = {}
        for c in self.posts:
            if (c.body, role(c)) == (body, title):
                held.setdefault((c.first, c.last, c.person, c.shape), []).append(c)
        return [(*post[:3], *min((c.document, c.passage) for c in own), len(own)) for post, own in held.items()]

    def units(self, body):
        return [
            (unit, parent, len({one.person for one in self.claims if one.body == unit}))
            for unit, parent in PARENTS.items()
            if body in upwards(parent, PARENTS)
        ]


@pytest.mark.parametrize("name", sorted(library.ready_made().keys() - ON_RELATIONS))
def test_whole_rows(invented, name):
    (answers, graph), parameters, total = invented, library.find(name).parameters, 0
    for values in product(*map(ASKED.get, parameters)):
        right = Counter(list(getattr(answers, name.replace("-", "_"))(*values)))
        columns, found = graph.query_rows(name, dict(zip(parameters, values, strict=True)))
        assert (
            Counter(
                tuple(value for column, value in zip(columns, row, strict=True) if column not in OPAQUE)
                for row in found
            )
            == right
        ), values
        total += len(right)
    assert total


def test_ids_and_offsets_lead_back_to_the_source(invented):
    _, graph = invented
    texts, labels = (
        dict(rows(graph, "SELECT document, text FROM documents")),
        dict(rows(graph, "SELECT entity_id, label FROM entities")),
    )
    for person in PEOPLE:
        for name in ("career", "education"):
            assert {labels[one] for one in graph.query(name, person=person).person_id} == {person}
        for row in graph.query("evidence", person=person, organization="華源銀行").itertuples():
            assert texts[row.document][row.start : row.end] == row.title


def test_a_career_folds_the_sources_that_agree(invented):
    answers, graph = invented
    right = {}
    for c in answers.claims:
        right.setdefault((c.person, c.kind, answers.label[c.title], c.body, c.place, c.first, c.last), set()).add(
            c.document
        )
    right = Counter((*post, *sorted(documents)) for post, documents in right.items())
    people = map(graph.person, [*PEOPLE, *REPORTED])
    assert right == Counter(
        (one.label, p.type, p.title, p.organization, p.place, p.first_year, p.last_year, *p.documents)
        for one in people
        for p in one.posts
    )
    view = rows(
        graph, "SELECT person, 'tenure', title, organization, place, first_year, last_year, documents FROM careers"
    )
    assert Counter((*row[:-1], *row[-1]) for row in view) == Counter(post for post in right if post[1] == "tenure")


def test_the_pages_have_the_same_disputes(invented):
    answers, graph = invented
    topics = {"birthplace": "birth place", "native place": "native place", "death": "death date"}
    for person in PEOPLE:
        right = {topics[what] for who, what, *_ in answers.disputed_lives() if who == person}
        right |= {f"{body} · {title.replace('敎', '教')}" for _, title, body, *_ in answers.disputed_dates(person)}
        with database.opened(graph.path) as connection:
            assert {
                one.name.replace("敎", "教") for one in compare(connection, graph.person(person).id) if one.disputed
            } == right


def ties(network, attribute):
    return {(network.label(one), network.label(other)): value for one, other, value in network.edges(data=attribute)}


@pytest.mark.parametrize("period", [(1916, 1916), (1905, 1911), (1925, 1931), (1938, 1950)])
def test_networks_have_the_same_grades(invented, period):
    answers, graph = invented
    years, members, pairs = range(period[0], period[1] + 1), {}, {}
    for one in answers.claims:
        if one.body and (found := grade(years, one)):
            members[one.person, one.body] = min(found, members.get((one.person, one.body), found))
    for a, b in combinations(answers.posts, 2):
        if a.person != b.person and a.body and a.body == b.body and (found := grade(years, a, b)):
            pairs[pair] = min(found, pairs.get(pair := frozenset((a.person, b.person)), found))
    assert ties(graph.network("affiliation", period=period), "grade") == members
    assert {
        frozenset(pair): one for pair, one in ties(graph.network("colleagues", period=period), "grade").items()
    } == pairs


def test_flows_have_the_same_moves(invented):
    answers, graph = invented
    assert ties(graph.network("flows"), "weight") == {
        (body, to): people for body in BODIES for to, people in answers.moves_from(body)
    }
