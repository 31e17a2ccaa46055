"""A small server for the viewer's page parts, under a policy as strict as the site's."""

import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from engine.log import game_of
from ladder.viewer.data import is_long, replay_data

HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Replay</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/static/css/tokens.css">
<link rel="stylesheet" href="/static/css/base.css">
<link rel="stylesheet" href="/static/css/layout.css">
<link rel="stylesheet" href="/static/css/components.css">
<link rel="stylesheet" href="/static/css/forms.css">
<svg height="137"><title>As high as the site's header and a match's heading</title></svg>"""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        url, log = urlsplit(self.path), self.server.log
        if url.path.startswith("/static/"):
            return super().do_GET()
        if url.path == "/data":
            asked = {name: int(value) for name, [value] in parse_qs(url.query).items()}
            kind, body = (
                "application/json",
                json.dumps(replay_data(log, self.server.reports, **asked)),
            )
        else:
            context = {"game": game_of(log), "data_url": "/data", "download_url": "/data"}
            context["analysis_url"] = "/analysis" if url.query == "reviewed" else None
            context["is_long"] = is_long(len(log["steps"]))
            kind, body = "text/html", HEAD + render_to_string(f"viewer{url.path}.html", context)
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Security-Policy", "default-src 'self'; img-src data:")
        self.end_headers()
        return self.wfile.write(body.encode())

    def translate_path(self, path):
        return finders.find(path.removeprefix("/static/"))

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def watch(page, server):
    """Open a log in the viewer, by default paused at its opening."""

    def watch(log, fragment="#step=0", *, reports=None, part="replay", ready=".rv-board"):
        server.log, server.reports = log, reports
        page.goto(f"http://127.0.0.1:{server.server_port}/{part}{fragment}")
        page.wait_for_selector(ready)

    return watch
