"""A server on loopback that stands in for the host of Universal Dependencies."""

import contextlib
import http.server
import io
import threading
import zipfile

from tests.toy_treebank import toy_conllu

GSD = "/UD_German-GSD/archive/refs/tags/r2.14.zip"


def zipped(files, top="UD_German-GSD-r2.14/"):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(top + name, text)
    return packed.getvalue()


def toy_archive():
    """The invented language, under the names of a real treebank's files."""
    train, test = toy_conllu(30), toy_conllu(8, seed=1)
    return zipped({"de_gsd-ud-train.conllu": train, "de_gsd-ud-test.conllu": test})


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        body = server.answers.get(self.path)
        if body is None:
            self.send_error(404)
            return
        if isinstance(body, str):  # another address, as the real host gives
            self.send_response(302)
            self.send_header("Location", body)
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + server.missing_bytes))
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(body)
        if server.stalls:
            server.closing.wait()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answers, server.asked, server.closing = {}, [], threading.Event()
        server.missing_bytes, server.stalls = 0, False
        monkeypatch.setenv("HYPERTAG_TREEBANKS_URL", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
