"""The web server: gunicorn, on a socket opened first so that a taken port is a plain error."""

import errno
import gc
import os
import socket
from typing import Any

from django.core.servers.basehttp import get_internal_wsgi_application
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from ladder.core.errors import Refused
from ladder.ops.supervisor import die_with_parent

THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused(f"Port {port} is taken. Choose another with --port.") from error
        raise Refused(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


class WebServer(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket, processes: int) -> None:
        self.listener, self.processes = listener, processes
        self.application = get_internal_wsgi_application()
        get_resolver().check()  # imports every view now, into memory that the processes share
        gc.freeze()  # or a full collection would now and then add 100 ms to a request
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener.fileno()}",
            "workers": self.processes,
            "worker_class": "gthread",
            "threads": THREADS,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "forwarded_allow_ips": "",  # Django decides which proxies to believe
            "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
            "control_socket_disable": True,
            "post_fork": lambda server, worker: die_with_parent(),
        }
        for name, value in options.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> Any:
        return self.application
