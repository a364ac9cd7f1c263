"""A loopback server that answers like Ollama, from a script.

Run as `python ollama_mock.py serve`, it also stands in for the ollama program.
"""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = "hang"


def says(*pieces, ending="stop"):
    """The lines of a chat reply. With no ending, the stream just stops."""
    lines = [{"message": {"role": "assistant", "content": piece}, "done": False} for piece in pieces]
    if ending:
        lines.append({"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": ending})
    return lines


def is_warm_up(body):
    return (body or {}).get("options", {}).get("num_predict") == 1


class MockOllama(ThreadingHTTPServer):
    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.host = f"http://127.0.0.1:{self.server_port}"
        self.models = {}  # Name -> further fields of its entry in /api/tags.
        self.registry = set()  # What can be pulled. None: the registry is out of reach.
        self.reply = says("Hello.")
        self.redirect = None
        self.requests = []  # (path, headers, JSON body)
        self.waiting = threading.Event()
        self.hung_up = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def bodies(self, path):
        return [body for asked, _, body in self.requests if asked == path and not is_warm_up(body)]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.requests.append((self.path, self.headers, None))
        models = [{"name": name, "model": name, **more} for name, more in self.server.models.items()]
        replies = {
            "/api/version": {"version": "0.24.0", "pid": os.getpid()},
            "/api/status": {"cloud": {"disabled": os.environ.get("OLLAMA_NO_CLOUD") == "1"}},
            "/api/tags": {"models": models},
        }
        self.send([replies[self.path]])

    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        body = None if "/blobs/" in self.path else json.loads(data)
        self.server.requests.append((self.path, self.headers, body))
        if self.server.redirect:
            self.send_response(307)
            self.send_header("Location", self.server.redirect + self.path)
            self.end_headers()
        else:
            self.send(getattr(self, self.path.split("/")[2])(body))

    def chat(self, body):
        return says(ending="length") if is_warm_up(body) else self.server.reply

    def pull(self, body):
        if self.server.registry is None:
            return [{"status": "pulling manifest"}, {"error": "pull model manifest: dial tcp: no such host"}]
        if body["model"] not in self.server.registry:
            return [{"status": "pulling manifest"}, {"error": "pull model manifest: file does not exist"}]
        self.server.models[body["model"]] = {}
        layer = {"status": "pulling 1a2b", "digest": "sha256:1a2b", "total": 10**9}
        return [
            layer,
            {**layer, "completed": 4 * 10**8},
            {**layer, "completed": 10**9},
            {"status": "success"},
        ]

    def blobs(self, body):
        return [{}]

    def create(self, body):
        self.server.models[body["model"]] = {}
        return [{"status": "converting model"}, {"status": "success"}]

    def send(self, lines):
        for number, line in enumerate(lines):
            if line == HANG:
                self.server.waiting.set()
                self.rfile.read(1)  # Returns when the client closes the connection.
                self.server.hung_up.set()
                return
            if number == 0:
                self.send_response(500 if "error" in line else 200)
                self.end_headers()
            self.wfile.write((line if isinstance(line, str) else json.dumps(line)).encode() + b"\n")


if __name__ == "__main__":
    server = MockOllama(int(os.environ["OLLAMA_HOST"].rsplit(":", 1)[1]))
    server.models["tiny:latest"] = {}
    server.serve_forever()
