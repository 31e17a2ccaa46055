"""The client, against a server that fails in each way in turn."""

import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ladder.cli.remote import client
from ladder.cli.terminal import Failure


def test_it_outlasts_a_lost_reply_and_an_outage_but_not_a_revoked_token(monkeypatch):
    answers, slept = iter([None, 502, 429, 200, 401]), []
    monkeypatch.setattr(client.time, "sleep", slept.append)

    class Flaky(BaseHTTPRequestHandler):
        def do_POST(self):
            if status := next(answers):
                self.send_response(status)
                if status == 429:
                    self.send_header("Retry-After", "40")
                self.end_headers()
                self.wfile.write(b'{"turns": []}')

    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with closing(client.Site(f"http://127.0.0.1:{server.server_port}", "token")) as site:
            assert site.insist("POST", "poll/") == {"turns": []}
            with pytest.raises(Failure, match="did not accept your token"):
                site.insist("POST", "poll/")
        server.shutdown()
    assert [0 < seconds < 1 for seconds in slept] == [True, True, False]
    assert slept[-1] == 40
