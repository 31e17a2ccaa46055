"""A small SMTP server that keeps what it is sent."""

import socketserver
import threading


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 here\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.letters.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            refused = line.upper().startswith(b"RCPT") and b"<nobody@" in line
            self.wfile.write(self.server.refusal if refused else b"250 ok\r\n")


class MailServer(socketserver.TCPServer):
    allow_reuse_address = True

    def __init__(self, port, *, refusal=b"550 unknown\r\n", tls=None):
        super().__init__(("127.0.0.1", port), Session)
        self.letters, self.refusal = [], refusal
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
