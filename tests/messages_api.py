"""A server on this machine that speaks the streaming and error formats of the Messages API."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.systems import IS_WINE

KEY = "sk-test-not-a-real-key"


def event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def answer(*pieces, stop_reason="end_turn", **counts):
    usage = {"input_tokens": 11, "output_tokens": 1, "cache_read_input_tokens": 700} | counts
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "served", "content": [], "usage": usage}
    return [
        event("message_start", message=message),
        event("content_block_start", index=0, content_block={"type": "text", "text": ""}),
        event("ping"),
        *(event("content_block_delta", index=0, delta={"type": "text_delta", "text": piece}) for piece in pieces),
        event("content_block_stop", index=0),
        event("message_delta", delta={"stop_reason": stop_reason, "stop_sequence": None}, usage={"output_tokens": 5}),
        event("message_stop"),
    ]


def _error(kind, message, **fields):
    return json.dumps({"type": "error", "error": {"type": kind, "message": message, **fields}})


class Api(ThreadingHTTPServer):
    """`chunks` are sent in turn; a callable among them is called instead, and None drops the connection."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests, self.status, self.chunks = [], 200, answer("Fine.")
        self.most_output_tokens = 64_000

    def refuse(self, status, kind, message, **fields):
        self.status, self.chunks = status, [_error(kind, message, **fields)]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = self.headers["x-api-key"] or self.headers["authorization"].removeprefix("Bearer ")
        self.server.requests.append({"path": self.path, "key": key, **body})
        status, chunks = self.server.status, self.server.chunks
        if body["max_tokens"] > self.server.most_output_tokens:
            message = f"max_tokens: {body['max_tokens']} > {self.server.most_output_tokens}"
            status, chunks = 400, [_error("invalid_request_error", message)]
        self.send_response(status)
        self.send_header("content-type", "text/event-stream" if status == 200 else "application/json")
        self.send_header("transfer-encoding", "chunked")
        self.send_header("retry-after-ms", "1")
        self.send_header("connection", "close")
        self.end_headers()
        for chunk in [*chunks, ""]:
            if chunk is None:
                break
            if callable(chunk):
                chunk()
            else:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk.encode()), chunk.encode()))

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(monkeypatch):
    if IS_WINE:  # It refuses these options, which the client sets where Python has them.
        for option in ("TCP_KEEPIDLE", "TCP_KEEPINTVL", "TCP_KEEPCNT"):
            monkeypatch.delattr(socket, option, raising=False)
    with Api() as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{api.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        thread = threading.Thread(target=api.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield api
        finally:
            api.shutdown()
            thread.join()
