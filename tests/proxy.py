"""A loopback proxy before the real search server, to add TLS, credentials and faults."""

import json
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def endpoint(self):
        """Such as "_bulk"."""
        return next((p for p in urlsplit(self.path).path.split("/") if p.startswith("_")), "")


@dataclass
class Reply:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        self.server.log.append(request)
        reply = self.server.answer(request)
        if reply is None:
            self.close_connection = True
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "application/json"} | reply.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = answer

    def handle(self):
        with suppress(OSError):  # a client that refuses the certificate
            super().handle()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`answer` turns a request into a reply, or into None to hang up."""

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.answer, self.log = answer, []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Proxy(Server):
    def __init__(self, store_url, tls=None):
        super().__init__(self.forward, tls)
        self.behind = urlsplit(store_url.removeprefix("opensearch+"))
        flavour = "opensearch+" * store_url.startswith("opensearch+")
        self.url = f"{flavour}{self.origin}?{self.behind.query}"

    def forward(self, request):
        kind = "x-ndjson" if request.endpoint == "_bulk" else "json"
        with closing(HTTPConnection(self.behind.netloc)) as server:
            headers = {"Content-Type": f"application/{kind}"}
            server.request(request.method, request.path, request.body, headers)
            response = server.getresponse()
            product = {n: v for n, v in response.getheaders() if n.lower() == "x-elastic-product"}
            return Reply(response.status, response.read(), product)
