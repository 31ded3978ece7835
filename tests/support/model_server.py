"""Serves the current folder on a loopback port, which it writes to the file `port`.

A path that starts with /cut, /stalled, /endless or /moved misbehaves in that way. Paths are noted in `requests`.
"""

import contextlib
import http.server
import pathlib


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        with open("requests", "a") as requests:
            print(self.path, file=requests)
        _, way, rest = self.path.split("/", 2)
        if way == "moved":
            self.send_response(302)
            self.send_header("Location", "/" + rest)
            self.end_headers()
        elif way in ("cut", "stalled", "endless"):
            with contextlib.suppress(ConnectionError):
                self.misbehave(way)
            pathlib.Path("hung-up").touch()
        else:
            super().do_GET()

    def misbehave(self, way):
        self.send_response(200)
        if way != "endless":
            self.send_header("Content-Length", "3")
        self.end_headers()
        self.wfile.write(b"ab")
        while way == "endless":
            self.wfile.write(bytes(65536))
        if way == "stalled":
            pathlib.Path("waiting").touch()
            self.rfile.read(1)


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
pathlib.Path("port.draft").write_text(str(server.server_port))
pathlib.Path("port.draft").rename("port")
server.serve_forever()
