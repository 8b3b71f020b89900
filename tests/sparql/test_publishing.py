import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import duckdb
import pytest
import rdflib

import kg
from kg.sparql import publishing
from tests.making import BIOGRAPHY, write_corpus

FOREIGN = b"<http://example.org/a> <http://example.org/b> <http://example.org/c> .\n"
TRIPLES = {"Content-Type": "application/n-triples"}
either_graph = pytest.mark.parametrize("named_graph", [None, "urn:g"])


class Store(BaseHTTPRequestHandler):
    def do_GET(self):
        held = self.server.graphs.get(self.path)
        if self.server.answer == "silence":
            self.server.ended.wait()
            return
        status, headers, body = self.server.answer or ((404, {}, b"") if held is None else (200, TRIPLES, held))
        self.send_response(404 if self.path == "/elsewhere" else status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if allowed := self.headers["Authorization"] == self.server.authorization:
            self.server.graphs[self.path] = body
        self.send_response(204 if allowed else 403)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def store():
    with ThreadingHTTPServer(("127.0.0.1", 0), Store) as server:
        server.graphs, server.answer, server.ended = {}, None, threading.Event()
        server.authorization = None
        server.url = f"http://127.0.0.1:{server.server_port}/store"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


def project(folder, *markups, table=None):
    (folder / "in").mkdir(parents=True)
    write_corpus(folder / "in", markups)
    if table:
        (folder / "in" / "posts.csv").write_text(f"NameID,Name,Position,Institution\n{table}", encoding="utf-8")
    return kg.build(folder / "in", folder / "graph.duckdb")


def refused(graph, store, match, **options):
    before = dict(store.graphs)
    with pytest.raises(kg.KgError, match=match) as error:
        graph.publish(store.url, **options)
    assert store.graphs == before
    return str(error.value)


def test_the_whole_graph_is_put(example, store, tmp_path):
    example.publish(store.url, named_graph="urn:g")
    assert store.graphs == {"/store?graph=urn%3Ag": example.export(tmp_path / "x.nt").read_bytes()}


def test_a_store_that_wants_a_token(example, store, monkeypatch):
    store.authorization = "Bearer made-up"
    refused(example, store, "403.*KG_TOKEN")
    monkeypatch.setenv("KG_TOKEN", "made\nup")
    assert "made" not in refused(example, store, "line break")
    monkeypatch.setenv("KG_TOKEN", "made-up\n")
    refused(example, store, "403", user="mei")
    assert example.publish(store.url) == f"{store.url}?default"
    assert list(store.graphs) == ["/store?default"]


def test_further_columns_can_be_left_out(folder, built, store):
    (folder / "posts.csv").write_text("Name,Position,Text\n沈鶴汀,經理,昨日就任", encoding="utf-8")
    built().publish(store.url, text=False)
    published = store.graphs["/store?default"].decode()
    assert "沈鶴汀" in published and "昨日就任" not in published


@either_graph
@pytest.mark.parametrize(
    "answer",
    [
        *((status, {}, b"") for status in (202, 400, 401, 406, 500, 503)),
        (302, {"Location": "/elsewhere"}, b""),
        (200, {"Content-Type": "text/html"}, b""),
        (200, {"Content-Type": "application/json"}, b"{}"),
        (200, TRIPLES, b"Please log in"),
        (200, TRIPLES | {"Content-Length": 500}, b"\n"),
        "silence",
    ],
)
def test_a_graph_that_cannot_be_read_is_not_replaced(example, store, monkeypatch, named_graph, answer):
    store.answer = answer
    if answer == "silence":
        monkeypatch.setattr(publishing, "CHECK_TIMEOUT", 0.05)
    refused(example, store, "could not be checked", named_graph=named_graph)


@pytest.mark.parametrize("answer", [(204, {}, b""), (200, {"Content-Type": "text/turtle"}, b"@prefix a: <a:> . # no")])
def test_an_empty_graph_is_filled(example, store, answer):
    store.answer = answer
    example.publish(store.url)
    assert list(store.graphs) == ["/store?default"]


@either_graph
def test_another_project_is_replaced_only_by_the_address_in_the_message(tmp_path, store, named_graph):
    project(tmp_path / "a", BIOGRAPHY).publish(store.url, named_graph=named_graph)
    other = project(tmp_path / "b", BIOGRAPHY.replace("沈", "陳"))
    other.publish(refused(other, store, "holds other data", named_graph=named_graph).split()[-1])
    (held,) = store.graphs.values()
    assert "陳鶴汀" in held.decode()


def test_a_shared_document_does_not_make_two_projects_one(tmp_path, store):
    project(tmp_path / "a", BIOGRAPHY, BIOGRAPHY.replace("沈", "陳")).publish(store.url)
    refused(project(tmp_path / "b", BIOGRAPHY), store, "holds other data")


def test_nor_does_one_id_for_two_people(tmp_path, store):
    project(tmp_path / "a", table="1,沈鶴汀,經理,華源銀行").publish(store.url)
    store.graphs = {path: held.replace("沈鶴汀".encode(), "陸文淵".encode()) for path, held in store.graphs.items()}
    refused(kg.open(tmp_path / "a" / "graph.duckdb"), store, "holds other data")


def test_projects_with_no_persons_are_told_apart_by_their_mentions(tmp_path, store):
    ours = project(tmp_path / "a", "[華源銀行|org.busi]開業。")
    ours.publish(store.url)
    ours.publish(store.url)
    refused(project(tmp_path / "b", "昨日[華源銀行|org.busi]停業。"), store, "holds other data")


def test_other_data_after_our_own_is_seen(example, store):
    example.publish(store.url)
    store.graphs["/store?default"] += FOREIGN
    refused(example, store, "holds other data")


def test_a_query_in_the_address_is_no_leave_to_replace(example, store):
    store.graphs["/store?key=1&default"] = FOREIGN
    store.url += "?key=1"
    refused(example, store, "holds other data")


def test_two_graphs_cannot_be_named(example, store):
    store.url += "?default"
    refused(example, store, "only one", named_graph="urn:g")


@pytest.mark.parametrize("text", [True, False])
def test_a_project_replaces_itself_through_its_changes(folder, graph_of, built, store, text):
    graph_of(BIOGRAPHY).publish(store.url, text=text)
    graph_of(BIOGRAPHY + "卒。", BIOGRAPHY.replace("沈", "陳")).publish(store.url, text=text)
    (folder / "d2.xmi").rename(folder / "renamed.xmi")
    built().publish(store.url, text=text)
    (folder / "d1.xmi").unlink()
    built().publish(store.url)
    assert "沈鶴汀" not in store.graphs["/store?default"].decode()


def test_a_store_may_answer_in_turtle(example, store):
    example.publish(store.url)
    turtle = rdflib.Graph().parse(store.graphs.pop("/store?default"), format="nt").serialize(encoding="utf-8")
    store.answer = 200, {"Content-Type": "text/turtle; charset=utf-8"}, turtle
    example.publish(store.url)
    assert store.graphs


def test_a_register_that_lies_elsewhere_is_read(tmp_path, folder, graph_of, built, store):
    graph_of(BIOGRAPHY, BIOGRAPHY.replace("沈", "陳"), settings="ids = '../kept/ids.csv'").publish(store.url)
    (folder / "d1.xmi").unlink()
    with duckdb.connect((graph := built()).path) as connection:
        connection.execute("DELETE FROM graph_info WHERE key = 'ids'")
        connection.execute("INSERT INTO graph_info VALUES ('ids', 'kept/ids.csv')")
    graph.publish(store.url)
    assert "沈鶴汀" not in store.graphs["/store?default"].decode()
