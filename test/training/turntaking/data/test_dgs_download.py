import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sign_translation.common.errors import InputError
from training.turntaking.data import dgs
from training.turntaking.data.dgs_download import download

KEYPOINTS = bytes(range(256)) * 400


def row(name, task, cameras):
    links = [
        f"eaf/{name}.eaf",
        f"openpose/{name}_openpose.json.gz",
        *(f"videos/{name}/{name}_1{c}1.mp4" for c in cameras),
    ]
    return f"<tr><td>{name}<td>{task}" + "".join(f'<td><a href="../{link}">x</a>' for link in links)


ROWS = (
    row("1", "Discussion", "ab")
    + row("2", "Joke", "ab")
    + row("3", "Discussion", "a")
    + row("4", "Discussion", "ab")
)
FILES = {
    "/ling/license_en.html": b"<p>Only for linguists.</p>",
    "/ling/start-name_en.html": f"<table><tr><th>Transcript<th>Format{ROWS}</table>".encode(),
    "/eaf/1.eaf": b"<ANNOTATION_DOCUMENT/>",
    "/openpose/1_openpose.json.gz": KEYPOINTS,
}


@pytest.fixture
def site():
    """A local stand-in for the corpus's site, whose first large transfer breaks half way."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, self.headers["Range"]))
            if self.path not in FILES:
                self.send_error(404)
                return
            start = int((self.headers["Range"] or "bytes=0-")[6:-1])
            body = FILES[self.path][start:]
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body[:50_000] if len(body) == len(KEYPOINTS) else body)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}", requests
    server.shutdown()


def test_without_consent_only_the_licence_is_fetched(site, tmp_path, command):
    url, requests = site
    config = "training/configs/paper.yaml"
    status, output, error = command(
        "training", "download", config, f"corpus.folder={tmp_path}", "--site", url
    )
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "Only for linguists." in output
    assert "not accepted" in error
    assert requests == [("/ling/license_en.html", None)]


def test_a_broken_download_is_never_a_whole_file_and_resumes(site, tmp_path):
    url, requests = site
    target = tmp_path / dgs.OPENPOSE.format(name="1")
    with pytest.raises(InputError, match="run it again to resume"):
        download(tmp_path, dgs.Selection(), url, lambda licence: True)
    assert not target.exists()
    requests.clear()
    missing = download(tmp_path, dgs.Selection(), url, lambda licence: True)
    assert target.read_bytes() == KEYPOINTS
    assert missing == ["eaf/4.eaf", "openpose/4_openpose.json.gz"]
    ((path, resumed_at),) = [request for request in requests[2:] if "4" not in request[0]]
    assert path.endswith(target.name)
    assert resumed_at.startswith("bytes=4")
    assert dgs.left_out(tmp_path, dgs.Selection()).keys() == {"2", "3", "4"}
