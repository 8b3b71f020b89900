"""A real server on loopback, and requests to it."""

import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen


@contextmanager
def serving(graph, *options):
    arguments = [sys.executable, "-m", "kg", "serve", graph.path, "--port", "0", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            line = next(line for line in server.stdout if "http://" in line)
            yield "http://127.0.0.1:" + "".join(filter(str.isdigit, line.split("127.0.0.1:")[1][:6])) + "/sparql"
        finally:
            server.terminate()


def send(url, body=None, headers=None, **fields):
    try:
        response = urlopen(Request(url + "?" + urlencode(fields), body, headers or {}), timeout=30)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode(errors="replace"), response.headers
