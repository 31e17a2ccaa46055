"""What the client does when the other end is not a healthy Escalera site."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from ladder.cli.remote.credentials import is_on_the_internet, save_login, site_address
from tests.support.processes import free_port


@pytest.fixture
def serve():
    """Starts a server that gives these (status, headers, body) in turn, and then empty answers."""
    servers = []

    def start(*answers):
        waiting, tokens = list(answers), []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                tokens.append(self.headers["Authorization"])
                status, headers, body = waiting.pop(0) if waiting else (200, {}, b"")
                self.send_response_only(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                self.do_GET()

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{server.server_port}", tokens

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("Ladder.example.org/bots/3/", "https://ladder.example.org"),
        ("https://ana:secret@ladder.example.org:443/api/v1/", "https://ladder.example.org"),
        ("localhost:8000", "http://localhost:8000"),
    ],
)
def test_a_site_has_one_address_however_it_is_typed(typed, address):
    assert site_address(typed) == address


def test_a_classrooms_addresses_are_not_on_the_internet(monkeypatch):
    def resolve(host, port):
        return [(None, None, None, "", (host, port))]

    monkeypatch.setattr("socket.getaddrinfo", resolve)
    hosts = ["192.168.1.20", "10.1.2.3", "[fd00::1]", "150.150.150.150"]
    assert [is_on_the_internet(f"http://{host}") for host in hosts] == [False, False, False, True]


def test_a_password_crosses_the_internet_unencrypted_only_if_asked(escalera, serve, monkeypatch):
    monkeypatch.setattr("ladder.cli.remote.login.is_this_machine", lambda address: False)
    monkeypatch.setattr("ladder.cli.remote.login.is_on_the_internet", lambda address: True)
    address, requests = serve((201, {}, b'{"token": "t"}'))
    assert "--unencrypted" in escalera("login", address, stdin="ana\nsecret\n").failed_with(2)
    assert not requests
    assert escalera("login", address, "--unencrypted", stdin="ana\nsecret\n").status == 0


def test_a_saved_token_goes_to_its_own_site_alone(escalera, serve, monkeypatch):
    other, seen_by_other = serve()
    own, seen_by_own = serve((307, {"Location": f"{other}/api/v1/logs/"}, b""))
    save_login(own, "secret")
    assert f"redirects to {other}" in escalera("logs").failed_with(1)
    monkeypatch.setenv("ESCALERA_URL", other)
    assert escalera("logs").status == 0
    assert (seen_by_own, seen_by_other) == (["Bearer secret"], [None])


def test_logs_waits_when_told_to_and_asks_until_there_are_no_more(escalera, serve):
    one, two = b'{"sequence":1}\n', b'{"sequence":2}\n'
    save_login(serve((200, {}, one), (429, {"Retry-After": "0"}, b""), (200, {}, two))[0], "t")
    assert escalera("logs") == (0, (one + two).decode(), "")


def test_a_download_that_breaks_off_keeps_its_whole_lines(escalera, serve):
    save_login(serve((200, {}, b'{"sequence":1}\n{"seq'))[0], "t")
    assert "broke off" in escalera("logs", "-o", "a").failed_with(1)
    assert Path("a").read_text() == '{"sequence":1}\n'


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((200, {}, b"<html>\n"), "does not answer like an Escalera site"),
        ((404, {}, b"<html>\n"), "does not answer like an Escalera site"),
        ((502, {}, b"<html>\n"), "answered 502 Bad Gateway"),
    ],
)
def test_an_answer_from_something_else_is_one_line(escalera, serve, answer, words):
    save_login(serve(answer)[0], "t")
    assert words in escalera("logs").failed_with(1)


def test_a_site_that_is_down_is_one_line(escalera):
    done = escalera("login", f"127.0.0.1:{free_port()}", stdin="ana\nsecret\n")
    assert "Connection refused" in done.failed_with(1)
