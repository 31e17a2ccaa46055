"""The web server, with clients that are slow, silent or greedy. Its limits are set low here."""

import contextlib
import resource
import select
import socket
import sys
from types import SimpleNamespace

import httpx
import pytest

from tests.support.processes import wait_for
from tests.support.site import Site

SERVER = """
import itertools, resource, socket, sys, time, django
django.setup()
from ladder.ops import turns, web
site = web.load_site()

def application(environ, start_response):
    if environ["PATH_INFO"] == "/stuck":
        time.sleep(600)
    parts = {{"/parts": [b"part"] * 100, "/endless": itertools.repeat(bytes(2**16))}}
    if environ["PATH_INFO"] not in parts:
        return site(environ, start_response)
    start_response("200 OK", [])
    return environ[web.IN_TURNS](parts[environ["PATH_INFO"]])

{limits}
resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
listener = web.listen("127.0.0.1", 0)
print("port", listener.getsockname()[1], flush=True)
web.serve(application, listener)
"""
HALF_THE_HEADERS = b"GET / HTTP/1.1\r\nHost: localhost\r\n"
HALF_AN_UPLOAD = b"POST /upload/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\nx"


@contextlib.contextmanager
def serving(folder, limits=""):
    Site(folder).prepare()
    variables = {"DJANGO_SETTINGS_MODULE": "ladder.settings", "OPENBLAS_NUM_THREADS": "1"}
    site = Site(folder, command=sys.executable, **variables)
    with site.running("-c", SERVER.format(limits=limits)), contextlib.ExitStack() as stack:
        port = int(wait_for(lambda: "\n" in site.log() and site.log(), "the port").split()[1])

        def connect(data, address="127.0.0.1"):
            client = socket.create_connection(("127.0.0.1", port), 60, (address, 0))
            stack.enter_context(client).sendall(data)
            return client

        http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)
        yield SimpleNamespace(connect=connect, http=stack.enter_context(http))
    assert "Traceback" not in site.log()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with serving(tmp_path_factory.mktemp("web"), "web.SILENCE_SECONDS = 600") as server:
        yield server


def is_closed(client):
    poll = select.poll()
    poll.register(client, select.POLLRDHUP)
    return bool(poll.poll(0))


def test_pages_are_served_while_500_clients_are_silent(server):
    silent = [server.connect(half) for half in [HALF_THE_HEADERS, HALF_AN_UPLOAD] * 250]
    assert server.http.get("/").status_code == 200
    assert not any(map(is_closed, silent))


def test_a_large_body_is_refused_before_it_is_sent(server):
    client = server.connect(
        b"POST /api/v1/tokens/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000000\r\n\r\n"
    )
    assert client.recv(1000).startswith(b"HTTP/1.1 413 ")


@pytest.mark.parametrize(
    ("path", "megabytes", "limit"),
    [("/api/v1/tokens/", 5, "64 KB"), ("/accounts/login/", 5, "64 KB"), ("/upload/", 30, "10 MB")],
)
def test_a_client_that_sends_it_all_the_same_reads_the_limit(server, path, megabytes, limit):
    answer = server.http.post(path, content=bytes(megabytes * 2**20))
    assert answer.status_code == 413
    assert limit in answer.text
    assert server.http.get("/api/v1/games/").status_code == 200


def test_a_body_full_of_slips_gets_a_short_answer(server):
    body = {"long" * 5000: 1} | {str(name): 1 for name in range(4000)}
    answer = server.http.post("/api/v1/tokens/", json=body)
    assert (answer.status_code, len(answer.json()["errors"])) == (400, 20)
    assert len(answer.content) < 4000


def test_headers_have_a_limit(server):
    assert server.http.get("/", params={"q": "x" * 40_000}).status_code == 431


def test_a_scraper_may_call_the_site_by_any_name(server):
    statuses = [
        server.http.get(path, headers={"Host": "web:8000"}).status_code
        for path in ("/healthz", "/metrics", "/")
    ]
    assert statuses == [200, 403, 400]


def test_a_range_of_a_file_is_that_range(server):
    whole = server.http.get("/static/css/base.css")
    part = server.http.get("/static/css/base.css", headers={"Range": "bytes=0-999"})
    assert whole.headers["Content-Encoding"] == "gzip"
    assert "Content-Encoding" not in part.headers
    assert (part.status_code, part.content) == (206, whole.content[:1000])


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_file_is_sent_again_only_if_it_has_changed(server, encoding):
    def get(etag):
        path = "/static/viewer/replay.js"
        return server.http.get(path, headers={"Accept-Encoding": encoding, "If-None-Match": etag})

    first = get('W/"another"')
    again = get(first.headers["ETag"])
    assert (first.status_code, again.status_code) == (200, 304)
    assert again.headers["ETag"] == first.headers["ETag"]


def test_a_compressed_file_leaves_the_connection_open_for_the_next(server):
    file = server.http.get("/static/css/base.css")
    assert int(file.headers["Content-Length"]) == file.num_bytes_downloaded < len(file.content)
    assert file.headers.get("Connection") != "close"


@pytest.mark.parametrize("path", ["/", "/static/css/base.css"])
def test_the_answer_to_head_has_no_body_to_be_taken_for_the_next_answer(server, path):
    request = f"HEAD {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n"
    client = server.connect(f"{request}\r\n{request}Connection: close\r\n\r\n".encode())
    with client.makefile("rb") as stream:
        *answers, rest = stream.read().split(b"\r\n\r\n")
    assert ([answer[:12] for answer in answers], rest) == ([b"HTTP/1.1 200"] * 2, b"")


def test_a_long_answer_takes_turns_and_comes_whole(server):
    assert server.http.get("/parts").content == b"part" * 100


@pytest.mark.servers
def test_clients_that_stop_sending_or_reading_are_dropped(tmp_path):
    with serving(tmp_path, "web.SILENCE_SECONDS = 1; turns.THREADS = 1") as server:
        reader = server.connect(b"GET /endless HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert reader.recv(100)  # so it has the only thread
        senders = [server.connect(HALF_THE_HEADERS), server.connect(HALF_AN_UPLOAD)]
        assert server.http.get("/healthz").status_code == 200
        wait_for(lambda: all(map(is_closed, senders)), "the silent clients to be dropped")


@pytest.mark.servers
def test_whoever_holds_most_connections_or_bytes_loses_some(tmp_path):
    limits = "web.SILENCE_SECONDS = 600; web.MOST_CONNECTIONS = 20; web.MOST_BUFFERED = 2**20"
    with serving(tmp_path, limits) as server:
        modest = server.connect(HALF_AN_UPLOAD)
        many = [server.connect(HALF_THE_HEADERS, "127.0.0.2") for _ in range(30)]
        wait_for(lambda: sum(map(is_closed, many)) == 11, "the greedy address to lose eleven")
        heavy = server.connect(HALF_AN_UPLOAD + bytes(2**20), "127.0.0.3")
        wait_for(lambda: is_closed(heavy), "the heavy upload to be dropped")
        assert server.http.get("/healthz").status_code == 200
        assert not is_closed(modest)


@pytest.mark.servers
def test_pages_are_served_while_more_forms_wait_than_there_are_threads(tmp_path):
    with serving(tmp_path) as server:
        for number in range(12):
            form = b"POST /stuck HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n"
            server.connect(form, f"127.0.0.{1 + number}")
        for _ in range(3):
            assert server.http.get("/").status_code == 200


@pytest.mark.servers
@pytest.mark.parametrize(
    ("proxies", "forwarded"),
    [(0, [f"10.0.0.{number}" for number in range(13)]), (1, ["10.0.0.1"] * 12 + ["10.0.0.2"])],
)
def test_a_caller_cannot_take_every_thread_by_any_name(tmp_path, proxies, forwarded):
    limits = f"web.settings.ALLAUTH_TRUSTED_PROXY_COUNT = {proxies}"
    *greedy, polite = forwarded
    with serving(tmp_path, limits) as server:
        for number, address in enumerate(greedy):
            names = f"X-Forwarded-For: 10.1.0.{number}, {address}\r\nCookie: sessionid={number}"
            server.connect(f"GET /stuck HTTP/1.1\r\nHost: localhost\r\n{names}\r\n\r\n".encode())
        assert server.http.get("/", headers={"X-Forwarded-For": polite}).status_code == 200
