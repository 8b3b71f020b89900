"""However few triples are loaded, and whatever was kept before, an answer is that of the full dump."""

import os
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, Store

import kg
from kg.export.terms import PREFIXES
from kg.questions.lookup import GraphDirectory
from kg.sparql import cache, library, parts, scopes, triple_store
from kg.sparql.reach import reach_of
from kg.sparql.results import as_rows
from kg.store import database
from tests.making import BIOGRAPHY, column, command
from tests.questions.invented import PEOPLE, Collection

EVERYTHING = "SELECT * { ?s ?p ?o }"
TITLES = "SELECT ?title { ?t a kg:Tenure ; kg:title ?title }"
BOUNDED = [
    TITLES,
    "SELECT * { ?x kg:document ?d }",
    "SELECT ?c (COUNT(*) AS ?n) { ?x a ?c } GROUP BY ?c",
    "SELECT * { VALUES ?c { kg:Mention kg:Degree } ?x a ?c }",
    "SELECT * { ?x a kg:Degree, kg:Study }",
    "SELECT * { ?x a|kg:nativePlace kg:Person }",
    "SELECT * { kg:Place ^a ?x ; }",
    "SELECT * { ?x a kg:Person OPTIONAL { ?x kg:birthPlace/rdfs:label ?born } FILTER NOT EXISTS { ?x kg:deathDate [] } }",
    "SELECT * { ?x a kg:Organization MINUS { [] org:subOrganizationOf ?x } }",
    "SELECT * { ?t org:organization/org:subOrganizationOf* [ rdfs:label ?body ] }",
    "SELECT * { ?x a kg:Place . ?x kg:within* ?y }",
    "SELECT * { ?x a kg:Place OPTIONAL { ?x kg:within? ?y } }",
    "SELECT * { ?x (kg:within|^kg:nativePlace)+ ?y }",
    "SELECT ?x (EXISTS { ?m kg:refersTo ?x } AS ?named) { ?x skos:altLabel ?name }",
    "SELECT ?x { { SELECT ?x (COUNT(*) AS ?n) { ?t org:member ?x } GROUP BY ?x HAVING (COUNT(*) > 2) } ?x kg:courtesyName ?z }",
    "PREFIX kg: <http://www.w3.org/ns/org#> select * where { ?t kg:member ?x. # ?s ?p ?o\n}",
    "SELECT * { ?m <urn:histkg:ontology#start> 0 ; kg:text ?text FILTER (?text != '} ?s ?p ?o {') }",
    "ASK { ?f rdf:predicate kg:nativePlace }",
    "CONSTRUCT { ?x ?y ?x } WHERE { ?x kg:biographyOf ?y }",
    "CONSTRUCT WHERE { ?x kg:genre 'newspaper' }",
]
UNBOUNDED = [
    EVERYTHING,
    "SELECT * { ?x a kg:Person ; $p ?o }",
    "SELECT * { ?x kg:biographyOf [ ?p ?o ] }",
    "SELECT * { ?x a kg:Place FILTER EXISTS { ?s ?p ?x } }",
    "SELECT * { ?x a kg:Place . ?s !kg:place ?x }",
    "SELECT * { ?x kg:within* ?y }",
    "SELECT * { ?x (kg:within?/kg:within*)|kg:place ?y }",
    "SELECT * { kg:Mention kg:within* ?y }",
    "SELECT * { ?x a kg:Place { SELECT ?y { ?x kg:within? ?y } } }",
    "SELECT * { OPTIONAL { ?x kg:within* ?y } ?x a kg:Place }",
    "SELECT * { ?t kg:firstYear ?y FILTER(?y<1920)?t?p?o.FILTER(?y>1900) }",
    "BASE <urn:histkg:ontology> SELECT * { ?x <#tag> ?y }",
    "DESCRIBE ?x { ?x a kg:Place }",
]
CHOICES = {
    "person": "SELECT subject_id FROM claims JOIN entities ON entity_id = subject_id WHERE entities.kind = 'person'",
    "organization": "SELECT entity_id FROM entities WHERE kind = 'organization'",
    "place": "SELECT entity_id FROM entities WHERE kind = 'place'",
    "entity": "SELECT entity_id FROM entities",
    "namesakes": "SELECT label FROM entities",
    "title": "SELECT label FROM roles",
    "item": "SELECT 'Q8686'",
    "year": "SELECT 1920",
}


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    monkeypatch.setattr(triple_store, "IN_MEMORY_MENTIONS", 0)
    monkeypatch.setattr(triple_store, "_MENTIONS_PER_SCOPE", 0)


def counted(rows):
    """SPARQL leaves the order within GROUP_CONCAT open."""
    return Counter(tuple(frozenset(str(value).split(" | ")) for value in row) for row in rows)


def full_dump(graph, folder):
    (store := Store()).load(path=graph.export(folder / "dump.nt"), format=RdfFormat.N_TRIPLES)
    return lambda query: counted(as_rows(store.query(query, prefixes=PREFIXES))[1])


def answer(graph, query):
    return counted(triple_store.TripleStore(graph.path).ask("The query", query)[1])


def write_collection(seed, folder):
    Collection(seed).write(folder)
    first, *others = PEOPLE
    ties = "".join(f"{first},{other},cousin\n" for other in others[:2])
    (folder / "ties.csv").write_text("ego,relative,relation\n" + ties, encoding="utf-8")


def bound(graph, query, chance, times):
    choices = {name: sorted(column(graph, CHOICES[one.type])) for name, one in query.parameters.items()}
    values = {tuple((name, chance.choice(found)) for name, found in choices.items()) for _ in range(times)}
    with database.opened(graph.path) as connection:
        return [query.bound(dict(one), GraphDirectory(connection)) for one in sorted(values)]


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    write_collection(0, folder := tmp_path_factory.mktemp("in"))
    graph = kg.build(folder, (out := tmp_path_factory.mktemp("out")) / "graph.duckdb")
    return graph, full_dump(graph, out)


@pytest.mark.parametrize("name", library.ready_made())
def test_a_ready_made_query_needs_only_its_scope(invented, name):
    graph, expected = invented
    texts = bound(graph, library.find(name), random.Random(name), 12)
    assert all(bool(scopes.scope_of(text)) == (name in scopes.SCOPES) for text in texts)
    assert reach_of(texts[0], PREFIXES)
    for text in sorted(texts, key=lambda text: not expected(text))[:3]:
        shutil.rmtree(cache.folder_of(graph.path), ignore_errors=True)
        assert answer(graph, text) == expected(text)
        assert cache.folder_of(graph.path).exists() == (name not in scopes.SCOPES)


@pytest.mark.parametrize("query", BOUNDED + UNBOUNDED)
def test_an_own_query_needs_only_its_parts(invented, monkeypatch, query):
    monkeypatch.setattr(triple_store, "IN_MEMORY_MENTIONS", 10**6)
    graph, expected = invented
    assert (reach_of(query, PREFIXES) is None) == (query in UNBOUNDED)
    assert answer(graph, query) == expected(query) != Counter()


def test_an_edited_copy_of_a_ready_made_query_has_no_scope(invented, tmp_path):
    graph, _ = invented
    edited = library.find("career").text.replace("?tenure org:member ?holder", "?tenure org:member ?anyone")
    (tmp_path / "career.rq").write_text(edited, encoding="utf-8")
    person = column(graph, "SELECT person_id FROM tenures")[0]
    assert [len(graph.query(tmp_path / "career.rq", person=person))] == column(graph, "SELECT count(*) FROM tenures")


def test_a_scope_that_is_too_large_is_not_cut_short(invented, monkeypatch):
    monkeypatch.setattr(scopes, "_MOST_ROWS", 2)
    graph, expected = invented
    with database.opened(graph.path) as connection:
        text = library.find("career").bound({"person": next(iter(PEOPLE))}, GraphDirectory(connection))
    assert answer(graph, text) == expected(text) and expected(text).total() > 2


def test_a_mistake_in_a_query_leaves_the_store_alone(graph_of):
    graph = graph_of(BIOGRAPHY)
    graph.query(TITLES)
    before = cache.stores(cache.folder_of(graph.path))
    for mistake in ("SELECT * { ?t kg:title ?x FILTER kg:unknown(?x) }", "SELECT * { ?s ?p }"):
        with pytest.raises(kg.KgError):
            graph.query(mistake)
    assert cache.stores(cache.folder_of(graph.path)) == before


def edit(folder, other, chance):
    """Removes a document, gives it other contents, or brings it back."""
    source = chance.choice(sorted(other.glob("*.xmi")))
    if chance.random() < 0.3:
        (folder / source.name).unlink(missing_ok=True)
    else:
        shutil.copyfile(source, folder / source.name)


@pytest.mark.parametrize("seed", [1, 2])
def test_what_is_kept_follows_any_edits(folder, built, tmp_path, monkeypatch, seed):
    chance, loaded, load = random.Random(seed), [], cache.load
    monkeypatch.setattr(cache, "_MOST_CHANGED", 1)
    monkeypatch.setattr(cache, "load", lambda *given: loaded.extend(given[2]) or load(*given))
    write_collection(seed, folder)
    (other := tmp_path / "other").mkdir()
    write_collection(seed + 10, other)
    for step in range(4):
        graph = built()
        expected = full_dump(graph, tmp_path)
        queries = chance.sample(BOUNDED, 2) + [EVERYTHING] * (step > 1)
        for name in chance.sample(sorted(library.ready_made()), 2):
            queries += bound(graph, library.find(name), chance, 1)
        for query in queries:
            assert answer(graph, query) == expected(query)
        assert len(list(cache.folder_of(graph.path).iterdir())) == 1
        edit(folder, other, chance)
    assert loaded and len(loaded) == len(set(loaded))


def test_mentions_are_loaded_only_for_a_query_that_can_touch_them(graph_of):
    graph = graph_of(BIOGRAPHY)
    for query, mentions in ((TITLES, False), ("ASK { ?x kg:start 0 }", True)):
        graph.query(query)
        [kept] = cache.stores(cache.folder_of(graph.path))
        assert bool(Store.read_only(kept.store).query("ASK { ?x kg:start ?at }", prefixes=PREFIXES)) == mentions


def test_a_rebuild_that_changes_everything(graph_of):
    graph = graph_of(BIOGRAPHY)
    assert list(graph.query(TITLES).title) == ["協理"]
    graph_of(BIOGRAPHY.replace("協理", "經理"), settings='base_iri = "https://example.org/id/"')
    assert list(graph.query(TITLES).title) == ["經理"]
    graph_of(BIOGRAPHY.replace("協理", "襄理").replace("沈", "陳"), settings='base_iri = "https://example.org/id/"')
    assert list(graph.query(TITLES).title) == ["襄理"]


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(bytes(path.stat().st_size))])
@pytest.mark.parametrize("pattern", ["*.sst", "MANIFEST*", "contents.txt", "digests.parquet"])
def test_damage_to_what_is_kept_does_no_harm(graph_of, harm, pattern):
    graph = graph_of(BIOGRAPHY)
    assert list(graph.query(TITLES).title) == ["協理"]
    for path in list(cache.folder_of(graph.path).rglob(pattern)):
        harm(path)
    assert list(graph.query(TITLES).title) == ["協理"]
    shutil.rmtree(cache.folder_of(graph.path))
    assert list(graph.query(TITLES).title) == ["協理"]


def test_damage_that_leaves_sizes_and_times_alone(graph_of):
    graph = graph_of(BIOGRAPHY)
    graph.query(TITLES)
    for path in cache.folder_of(graph.path).rglob("*.sst"):
        status = path.stat()
        path.write_bytes(bytes(status.st_size))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert list(kg.open(graph.path).query(TITLES).title) == ["協理"]


def test_a_full_disk_costs_only_time(graph_of, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    graph = graph_of(BIOGRAPHY)
    graph.query(TITLES)
    before = cache.stores(cache.folder_of(graph.path))
    monkeypatch.setattr(cache, "_write_digests", full)
    with pytest.warns(match="No space left"):
        assert list(graph.query("SELECT ?text { ?m kg:tag 'comp.func' ; kg:text ?text }").text) == ["協理"]
    assert [one.folder for one in before] == list(cache.folder_of(graph.path).iterdir())


def test_a_long_load_reports_its_progress(invented, monkeypatch):
    monkeypatch.setattr(parts, "_BATCH_CHARACTERS", 300_000)
    graph, _ = invented
    shutil.rmtree(cache.folder_of(graph.path), ignore_errors=True)
    seen = []
    kg.open(graph.path).query_rows(EVERYTHING, progress=lambda done, total: seen.append(done / total))
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == 1


def test_a_career_imports_no_data_frames(example):
    done = command(
        "query", example.path, "career", "-p", "person=蘭畹", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "院長" in done.stdout and "duckdb" in done.stderr and "pandas" not in done.stderr
