import json
import shutil
import socket
import subprocess
import sys
import threading
import time

import pytest
import rdflib
import uvicorn
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import SPARQLWrapper

import kg
from kg.sparql import cache, triple_store
from kg.web import following, server
from tests.making import BIOGRAPHY, column, command, write_corpus
from tests.web.serving import send, serving

COUNT = "SELECT (COUNT(*) AS ?n) { ?t a <urn:histkg:ontology#Tenure> }"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


@pytest.fixture(scope="module")
def url(example):
    with serving(example, "--timeout", "3", "--max-rows", "500", "--allow-origin", "http://friend.example") as url:
        yield url


@pytest.fixture(scope="module")
def posts(example):
    return column(example, "SELECT count(*) FROM tenures")[0]


def count(text):
    return int(json.loads(text)["results"]["bindings"][0]["n"]["value"])


@pytest.mark.parametrize("method, form", [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")])
def test_sparqlwrapper(url, posts, method, form):
    client = SPARQLWrapper(url, returnFormat="json")
    client.setMethod(method)
    client.setRequestMethod(form)
    client.setQuery(COUNT)
    assert count(client.query().response.read()) == posts


def test_rdflib_store(url, posts):
    assert [row.n.toPython() for row in rdflib.Graph(SPARQLStore(url, context_aware=False)).query(COUNT)] == [posts]


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("accept, header", [("text/csv", "n"), ("text/tab-separated-values", "?n")])
def test_curl(url, posts, accept, header):
    arguments = ["curl", "-s", "-H", f"Accept: {accept}", "--data-urlencode", f"query={COUNT}", url]
    assert subprocess.check_output(arguments, text=True).split() == [header, str(posts)]


def test_a_url_answers_as_the_file_does(url, example):
    assert kg.Endpoint(url).query("career", person="墨耕").equals(example.query("career", person="墨耕"))


@pytest.mark.parametrize("accept", ["text/turtle", "application/rdf+xml", "application/ld+json"])
def test_construct(url, posts, accept):
    _, text, _ = send(url, headers={"Accept": accept}, query="CONSTRUCT WHERE { ?t a kg:Tenure }")
    assert len(rdflib.Graph().parse(data=text, format=accept)) == posts


def test_ask_and_the_service_description(url):
    assert json.loads(send(url, query="ASK { ?t a kg:Tenure }")[1])["boolean"] is True
    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert list(rdflib.Graph().parse(data=send(url)[1]).objects(None, endpoint)) == [rdflib.URIRef(url)]


@pytest.mark.parametrize("keyword", ["SERVICE", "service SILENT", "\\u0053ERVICE"])
def test_service_is_refused(url, keyword):
    status, text, _ = send(url, query=f"SELECT * {{ {keyword} <{url}> {{ ?s a ?o }} }} LIMIT 1")
    assert (status, "SERVICE" in text) == (400, True)


def test_service_as_a_word_is_allowed(url):
    assert "Customs Service" in send(url, query='SELECT ("Customs Service" AS ?service) {}')[1]


def test_limits_refuse_and_leave_the_server_up(url, posts):
    assert send(url, b"update=CLEAR+ALL")[0] == 403
    assert send(url, query="CLEAR ALL")[0] == 400
    assert send(url, query=COUNT + " " * 100_000)[0] == 413
    assert "more than 500 rows" in send(url, query="SELECT * { ?s ?p ?o } LIMIT 501")[1]
    assert send(url, query="SELECT * { ?s ?p ?o } LIMIT 500")[0] == 200
    assert send(url, query=RUNAWAY)[0] == 503
    assert count(send(url, query=COUNT)[1]) == posts


def test_other_hosts_and_origins(url):
    assert send(url, headers={"Host": "other.example"}, query=COUNT)[0] == 403
    assert send(url, headers={"Origin": "http://other.example"}, query=COUNT)[0] == 403
    headers = send(url, headers={"Origin": "http://friend.example"}, query=COUNT)[2]
    assert headers["Access-Control-Allow-Origin"] == "http://friend.example"


def test_a_rebuild_is_served_at_once(graph_of):
    with serving(graph_of(BIOGRAPHY)) as url:
        assert count(send(url, query=COUNT)[1]) == 1
        graph_of(BIOGRAPHY, BIOGRAPHY.replace("沈", "陳"))
        assert count(send(url, query=COUNT)[1]) == 2


@pytest.fixture
def large(graph_of, monkeypatch):
    """The address of a server in this process, which takes its graph for a large one."""
    monkeypatch.setattr(triple_store, "IN_MEMORY_MENTIONS", 0)
    follower = following.Follower(graph_of(BIOGRAPHY).path)
    app = server.application(follower, server.Access("127.0.0.1", 0, [], []), 30, 100)
    running = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=running.run, args=[[listener]])).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        running.should_exit = True
        thread.join()
    follower.close()


def test_a_career_is_served_with_no_store(large, tmp_path, monkeypatch):
    monkeypatch.setattr(triple_store, "_MENTIONS_PER_SCOPE", 0)
    assert "協理" in send(f"{large}/queries/career", person="沈鶴汀")[1]
    assert not cache.stores(tmp_path / "graph.duckdb.sparql")
    assert list(kg.Endpoint(f"{large}/sparql").query("career", person="沈鶴汀").title) == ["協理"]


def test_the_old_graph_is_served_until_the_new_is_ready(large, folder, monkeypatch):
    def shown():
        pages = send(f"{large}/search", q="鶴汀")[1], send(f"{large}/network", kind="affiliation")[1]
        return [count(send(f"{large}/sparql", query=COUNT)[1]), *("陳鶴汀" in page for page in pages)]

    assert shown() == [1, False, False]
    begun, may_end, renewed = threading.Event(), threading.Event(), cache.renewed
    monkeypatch.setattr(cache, "renewed", lambda *given: (begun.set(), may_end.wait(60), renewed(*given))[-1])
    write_corpus(folder, [BIOGRAPHY, BIOGRAPHY.replace("沈", "陳")])
    assert command("build", folder, "-o", folder.with_name("graph.duckdb")).returncode == 0
    assert begun.wait(60) and shown() == [1, False, False]
    assert "協理" in send(f"{large}/queries/career", person="沈鶴汀")[1]
    may_end.set()
    for _ in range(600):
        if count(send(f"{large}/sparql", query=COUNT)[1]) == 2:
            break
        time.sleep(0.1)
    assert shown() == [2, True, True]


def test_a_damaged_store_is_made_again(graph_of):
    graph = graph_of(BIOGRAPHY)
    with serving(graph) as url:
        assert count(send(url, query=COUNT)[1]) == 1
        for path in cache.folder_of(graph.path).rglob("*.sst"):
            path.write_text("damaged")
        assert count(send(url, query=COUNT)[1]) == 1


def test_a_deleted_store_is_made_again(graph_of):
    graph = graph_of(BIOGRAPHY)
    with serving(graph) as url:
        for _ in range(3):
            assert count(send(url, query=COUNT)[1]) == 1
            shutil.rmtree(f"{graph.path}.sparql")


def test_no_error_shows_the_folder_of_the_graph(graph_of):
    graph = graph_of(BIOGRAPHY)
    with serving(graph) as url:
        graph.path.unlink()
        missing = send(url.replace("sparql", "network"), kind="affiliation")
        graph.path.write_text("damaged")
        for status, body, _ in missing, send(url, query=COUNT), send(url.replace("sparql", "problems")):
            assert status >= 400 and "graph.duckdb" in body and str(graph.path.parent) not in body


def test_serving_from_a_notebook_until_it_is_interrupted(example):
    script = f"""import _thread, asyncio, signal, threading, urllib.request, kg
def ask(address):
    print(urllib.request.urlopen(address + "/sparql?query=ASK%7B%7D").status)
    _thread.interrupt_main()
async def cell():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        kg.open({str(example.path)!r}).serve(0, ready=lambda address: threading.Thread(target=ask, args=[address]).start())
    except KeyboardInterrupt:
        print("stopped")
asyncio.run(cell())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("200\nstopped\n", "")
