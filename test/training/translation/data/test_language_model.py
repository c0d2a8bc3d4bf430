"""The client, against a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sign_translation.common.errors import InputError
from training.translation.data.config import ClipCorpus
from training.translation.data.corpus import read_corpus

ROWS = ["train/a,x,MONTAG,am <tag>", "train/b,x,SONNE,schön", "dev/c,x,WIND,weht"]


def completion(text, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


class Handler(BaseHTTPRequestHandler):
    """It gives the server's `replies`, and then the glosses in lower case."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, request))
        glosses = request["messages"][-1]["content"].splitlines()[0].removeprefix("Glosses: ")
        replies = self.server.replies
        status, body = replies.pop(0) if replies else completion(glosses.lower())
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def read(tmp_path, server):
    (tmp_path / "index.csv").write_text("\n".join(["clip,signer,gloss,text", *ROWS]), "utf-8")
    model = {"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "small"}

    def texts(task):
        corpus = ClipCorpus(kind="table", folder=tmp_path, language_model=model, model_text=task)
        return [(clip.text, clip.model_written) for clip in read_corpus(corpus, tmp_path)]

    return texts


def test_it_is_off_by_default_cached_and_marked(read, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "meant-for-another-address")
    assert (read("none")[0], server.requests) == (("am <tag>", False), [])
    for _ in range(2):
        assert read("fill")[:2] == [("montag", True), ("schön", False)]
    ((path, headers, request),) = server.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", None)
    assert "another-address" not in str(headers)
    assert "temperature" not in request
    assert [text for text, _ in read("translate")] == ["montag", "sonne", "weht"]


def test_it_waits_out_a_rate_limit_and_drops_the_reasoning(read, server):
    server.replies += [(429, {}), (429, {}), completion("<think>\nhm\n</think>\n\nam montag")]
    assert read("fill")[0] == ("am montag", True)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, {"error": {"message": "no model named small"}}), "404.*no model named small"),
        (completion("am mon", "length"), "cut off"),
        (completion("<think>hm"), "cut off"),
        ((200, {"text": "hello"}), "no chat completion"),
    ],
)
def test_a_failure_is_explained_and_not_cached(read, server, reply, cause):
    server.replies.append(reply)
    with pytest.raises(InputError, match=cause):
        read("fill")
    assert read("fill")[0] == ("montag", True)
