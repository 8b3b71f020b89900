import gzip
import json
import threading
from contextlib import nullcontext
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pyoxigraph
import pytest

import kg
from kg.sparql import remote
from tests.export.test_rdf import conforms
from tests.identity.test_merging import groups, man
from tests.identity.test_review import mark
from tests.making import DATA, column, needs_data, rows, write_corpus

HEURIST = """"Person H-ID"\t"Full name"\t"Surname (vernacular)"\t"Given name (vernacular)"\t"Alternative names"\t"Zi 字"\t"Birth date"
1\t""\t王\t大吉\t"Wang Daji|T. C. Wang"\t吉人\t1880-01-01
2\t王大吉\t\t\t\t利人\t1920
3\t李甲\t\t\t\t\t
"""


def entity(id_, label, human=True, **claims):
    values = {"P31": {"id": "Q5" if human else "Q515"}} | claims
    statements = {
        name: [{"rank": "normal", "mainsnak": {"datavalue": {"value": value}}}] for name, value in values.items()
    }
    return {"id": id_, "labels": {"zh": {"value": label}, "en": {"value": id_}}, "aliases": [], "claims": statements}


def born(year, precision=9):
    return {"time": f"+{year}-00-00T00:00:00Z", "precision": precision}


ITEMS = [
    entity("Q11", "王大吉", P569=born(1880)),
    entity("Q12", "王大吉", P569=born(1990)),
    entity("Q13", "王大吉", human=False),
    entity("Q14", "漢口", human=False, P625={"latitude": 30.6, "longitude": 114.3}),
]
ENTRIES = [man(age="[1881年|time]生。"), "[漢口|loc @Q14][張三|pers.ind][李甲|pers.ind @9]"]


def proposals(graph):
    return rows(
        graph,
        "SELECT e.label, candidate FROM proposals JOIN entities e USING (entity_id) WHERE kind = 'person' ORDER BY 1, rank",
    )


def test_a_heurist_export(graph_of, built, tmp_path):
    (authority := tmp_path / "mcbd.tsv").write_text(HEURIST, encoding="utf-8")
    graph = graph_of(*ENTRIES)
    graph.link(authority)
    assert proposals(graph) == proposals(built()) == [("張三", "NIL"), ("王大吉", "mcbd:1")]
    assert column(graph, "SELECT mcbd FROM entities WHERE mcbd NOTNULL") == [9]
    assert conforms(graph.rdflib()) is True


@pytest.mark.parametrize(("decision", "linked"), [("same", [1, 9]), ("different", [9])])
def test_a_proposal_counts_only_once_confirmed(graph_of, built, tmp_path, decision, linked):
    (authority := tmp_path / "mcbd.tsv").write_text(HEURIST, encoding="utf-8")
    graph = graph_of(*ENTRIES)
    graph.link(authority)
    graph.review(sheet := tmp_path / "review.xlsx")
    mark(sheet, "王大吉", "Wang Daji", decision=decision)
    assert column(graph := built(), "SELECT mcbd FROM entities WHERE mcbd NOTNULL ORDER BY 1") == linked
    assert proposals(graph) == [("張三", "NIL")]


@pytest.mark.parametrize("own_id", ["H-ID", "Person H-ID"])
def test_heurist_pointers_describe_other_records(graph_of, tmp_path, own_id):
    (authority := tmp_path / "mcbd.csv").write_text(
        f"{own_id},rec_Title,Father H-ID (Person),Father Record Title,Institution H-ID,Name type ID,Name type StdCode\n"
        "1,Wang Daji 王大吉,2,張三,77,5,張三\n",
        encoding="utf-8",
    )
    graph = graph_of(*ENTRIES)
    assert graph.link(authority).notes == [f"columns: mcbd={own_id}, name=rec_Title"]
    assert proposals(graph) == [("張三", "NIL"), ("王大吉", "mcbd:1")]


def test_a_name_that_is_only_a_little_alike_is_nil(graph_of, tmp_path):
    lines = ["id,name", "1,Ted Herman", "2,Li Shu", "3,Kong Xiangxi", "4,Wang Daji", "4,汪達基"]
    (authority := tmp_path / "a.csv").write_text("\n".join(lines), encoding="utf-8")
    graph = graph_of(*(f"[{name}|pers.ind]" for name in ("歐陽子詳", "李兆煇", "孔祥熙", "王大吉")))
    graph.link(authority)
    assert dict(proposals(graph)) == {"歐陽子詳": "NIL", "李兆煇": "NIL", "孔祥熙": "a:3", "王大吉": "NIL"}


@needs_data
def test_an_authority_of_other_people_proposes_few(built):
    graph = built(DATA / "historians/mgzf-1944/MGZF_JapAll_Main.xlsx")
    assert graph.link(DATA / "historians/wikidata-readact/Person.csv").proposed <= 20


def test_any_table_adds_coordinates(graph_of, tmp_path):
    (authority := tmp_path / "places.csv").write_text(
        "place_name;lat;long;wikidata_id\n漢口;30,6;114,3;Q14\n", encoding="utf-8"
    )
    graph = graph_of(*ENTRIES)
    graph.link(authority)
    assert rows(graph, "SELECT item, latitude, longitude FROM authority_records") == [("Q14", 30.6, 114.3)]


def test_two_chosen_columns_may_both_hold_names(graph_of, tmp_path):
    (authority := tmp_path / "places.csv").write_text("Then,Now,qid\n漢口,Wuhan,Q14\n", encoding="utf-8")
    linked = graph_of(*ENTRIES).link(authority, columns={"name": "Then", "other_name": "Now"})
    assert linked.notes == ["columns: name=Then+Now, wikidata=qid"]


@pytest.mark.parametrize(("columns", "fault"), [({"brith": "Year"}, "brith"), ({"birth": "Yaer"}, "no header “Yaer”")])
def test_a_mistyped_column_is_refused(graph_of, tmp_path, columns, fault):
    (authority := tmp_path / "people.csv").write_text("Name,Year,qid\n張三,1880,Q14\n", encoding="utf-8")
    with pytest.raises(kg.KgError, match=fault):
        graph_of(*ENTRIES).link(authority, columns=columns)


def test_a_linked_corpus_is_an_authority(graph_of, tmp_path):
    (other := tmp_path / "linked").mkdir()
    write_corpus(other, [man(link="@Q11"), "[張三|pers.ind @Q21]"])
    graph = graph_of(man(), "[張三|pers.ind @NIL]")
    graph.link(other)
    assert proposals(graph) == [("王大吉", "Q11")]


@pytest.mark.parametrize("cut", [0, 30])
def test_a_dump_or_part_of_one(graph_of, tmp_path, cut):
    dump = "[\n" + ",\n".join(map(json.dumps, [*ITEMS, entity("Q15", "他人")])) + "\n]\n"
    (authority := tmp_path / "dump.json.gz").write_bytes(gzip.compress(dump[: len(dump) - cut].encode()))
    graph = graph_of(*ENTRIES)
    assert bool(graph.link(authority).notes) == bool(cut)
    assert proposals(graph) == [("張三", "NIL"), ("王大吉", "Q11"), ("王大吉", "Q12")]
    assert rows(graph, "SELECT labels, latitude FROM authority_records") == [(["zh:漢口", "en:Q14"], 30.6)]


class Wikidata(BaseHTTPRequestHandler):
    """Runs our queries on pyoxigraph and replays saved entities, after failing in each way that it is told to."""

    def answer(self, body, status=200, length=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": length or len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def serve(self, body):
        self.server.agents.append(self.headers["User-Agent"])
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "429":
            self.answer(b"", 429, Retry_After=7)
        elif fault in ("cut", "cut unnoticed"):
            self.answer(body[:-9], length=len(body) if fault == "cut" else None)
        elif fault:
            self.answer({"lag": b'{"error": {"code": "maxlag"}}', "page": b"<html>busy</html>"}[fault])
        else:
            self.answer(body)

    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"][0]
        self.serve(self.server.store.query(query).serialize(format=pyoxigraph.QueryResultsFormat.JSON))

    def do_GET(self):
        ids = parse_qs(urlsplit(self.path).query)["ids"][0].split("|")
        known = len(ids) <= 50 and self.server.entities.keys() >= set(ids)
        found = (
            {"entities": {one: self.server.entities[one] for one in ids}}
            if known
            else {"error": {"code": "no-such-entity"}}
        )
        self.serve(json.dumps(found).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def wikidata(folder, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Wikidata)
    server.store, server.entities, server.faults, server.agents, server.waits = pyoxigraph.Store(), {}, [], [], []

    def add(item, asked=None):
        server.entities[asked or item["id"]] = item
        lines = [
            f"<http://www.w3.org/2000/01/rdf-schema#label> {pyoxigraph.Literal(label['value'], language=language)}"
            for language, label in item["labels"].items()
            if language in ("zh", "zh-hant", "en")
        ]
        lines += [
            f"<http://www.wikidata.org/prop/direct/P31> <http://www.wikidata.org/entity/{one['mainsnak']['datavalue']['value']['id']}>"
            for one in item["claims"].get("P31", [])
        ]
        server.store.load(
            "".join(f"<http://www.wikidata.org/entity/{item['id']}> {line} .\n" for line in lines),
            pyoxigraph.RdfFormat.N_TRIPLES,
        )

    server.add = add
    for item in ITEMS:
        add(item)
    url = f"http://127.0.0.1:{server.server_port}"
    server.config = folder.parent / "online.toml"
    server.config.write_text(f'[wikidata]\nsparql_url = "{url}/sparql"\napi_url = "{url}/api"')
    monkeypatch.setattr(remote, "sleep", server.waits.append)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def online(graph, wikidata, contact="mei@example.org"):
    return graph.link("wikidata", config=wikidata.config, contact=contact)


def test_wikidata_needs_a_contact(graph_of, wikidata):
    with pytest.raises(kg.KgError, match="--contact"):
        online(graph_of(*ENTRIES), wikidata, None)
    assert wikidata.agents == []


def test_wikidata_is_asked_patiently_and_once(graph_of, built, wikidata):
    wikidata.faults += ["429", "page", "cut unnoticed", None, None, "lag", "cut", "429"]
    graph = graph_of(*ENTRIES, "[某地|loc @Q999]")
    online(graph, wikidata)
    assert proposals(graph) == [("張三", "NIL"), ("王大吉", "Q11"), ("王大吉", "Q12")]
    assert wikidata.waits.count(7) == 2 and all("mei@example.org" in agent for agent in wikidata.agents)
    wikidata.agents.clear()
    online(graph := built(), wikidata)
    assert (wikidata.agents, column(graph, "SELECT longitude FROM authority_records")) == ([], [114.3])


@pytest.mark.parametrize("lags", [15, 99])
def test_lag_is_waited_out_for_half_an_hour(graph_of, wikidata, lags):
    wikidata.faults += [None, None] + ["lag"] * lags  # two searches come first
    graph = graph_of(man())
    with pytest.raises(kg.KgError, match="lagging") if lags == 99 else nullcontext():
        online(graph, wikidata)
    assert min(wikidata.waits) >= 5 and 600 < sum(wikidata.waits) <= 1800
    assert len(proposals(graph)) == (0 if lags == 99 else 2)


def test_a_service_that_keeps_failing_changes_nothing(graph_of, wikidata):
    wikidata.faults += ["page"] * 9
    graph = graph_of(*ENTRIES)
    before = graph.path.read_bytes()
    with pytest.raises(kg.KgError, match="Try again later"):
        online(graph, wikidata)
    assert graph.path.read_bytes() == before


@needs_data
def test_saved_answers_and_a_redirect(graph_of, built, wikidata):
    def saved(name):
        return next(iter(json.loads((DATA / "wikidata" / name).read_bytes())["entities"].values()))

    wikidata.add(saved("Q8646_hong_kong.json"))
    wikidata.add(moved := saved("Q16231742_redirect.json"))
    wikidata.add(moved, "Q16231742")
    online(
        graph_of("[香港|loc][甲乙|pers.ind @Q16231742]", "[丙丁|pers.ind @Q3571994][Hong Kong|loc @Q8646]"), wikidata
    )
    graph = built()
    assert groups(graph, "person") == ["12"]
    assert groups(graph, "place") == ["12"]
    assert rows(graph, "SELECT round(latitude), point_from FROM places") == [(22, "wikidata")]
    assert set(rows(graph, "SELECT birth_year, round(latitude) FROM authority_records")) == {(1987, None), (None, 22)}
    assert column(graph, "SELECT birth_year FROM entities WHERE kind = 'person'") == [None]
