import os
import socket
import subprocess
import sys

from tests.support.processes import wait_for

# The site's own web server, with a download that has no end and little patience.
SERVER = """
import itertools, socket, sys
import django
django.setup()
from django.core.handlers.wsgi import WSGIRequest
from ladder.core.api import streaming
from ladder.ops.web import WebServer

def endless(environ, start_response):
    start_response("200 OK", [])
    return streaming.long_download(WSGIRequest(environ), itertools.repeat(bytes(2**16)), "", {})

streaming.STALLED_SECONDS = 0.1
server = WebServer(socket.socket(fileno=int(sys.argv[1])), 1)
server.application = endless
server.run()
"""


def test_a_client_that_stops_reading_is_dropped_with_one_line_in_the_log(tmp_path):
    log = tmp_path / "log"
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as client,
        log.open("w") as stderr,
        subprocess.Popen(
            [sys.executable, "-c", SERVER, str(listener.fileno())],
            env=os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"},
            pass_fds=[listener.fileno()],
            stderr=stderr,
        ) as server,
    ):
        try:
            client.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            wait_for(lambda: "\n" in log.read_text(), "a line in the log")
        finally:
            client.close()
            server.terminate()
    [line] = log.read_text().splitlines()
    assert line.endswith("[WARNING] Dropped a client that had stalled.")
