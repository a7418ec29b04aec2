"""Loopback servers that keep what they are sent."""

import email
import email.policy
import threading
from contextlib import contextmanager
from socketserver import StreamRequestHandler, TCPServer


class Mailbox(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(
                    email.message_from_bytes(data, policy=email.policy.default)
                )
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


@contextmanager
def serving(handler):
    with TCPServer(("127.0.0.1", 0), handler) as server:
        server.received, server.statuses = [], []
        server.refuses, server.refusal = lambda body: False, 400
        server.place = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
