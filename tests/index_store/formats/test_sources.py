"""The sources against a loopback server that replays scripted replies."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from index_store.errors import CitewellError
from index_store.readers import limits
from index_store.sources import arxiv, download, fetch_arxiv, fetch_openreview, openreview, web
from tests.index_store.formats.samples import read

STALL = None  # In place of a reply: say nothing until the test is over.
TOKEN = (200, '{"token": "secret-token"}')
VENUE = "CONF.cc/2025/Conference"


@pytest.fixture
def site(monkeypatch):
    """Answers with `site.replies` in order, each (status, body[, headers]). Waits are noted, not taken."""
    site = SimpleNamespace(replies=[], requests=[], waits=[])
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            query = dict(parse_qsl(urlsplit(self.path).query))
            site.requests.append(
                SimpleNamespace(path=self.path, query=query, headers=self.headers, body=sent)
            )
            if (reply := site.replies.pop(0)) is STALL:
                over.wait()
                return
            status, body, headers = (*reply, {})[:3]
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(arxiv, "API", site.url)
        monkeypatch.setattr(openreview, "API", site.url)
        monkeypatch.setattr(web, "time", SimpleNamespace(sleep=site.waits.append))
        yield site
        over.set()
        server.shutdown()


def feed(numbers, total):
    entries = "".join(f"<entry><id>abs/{n}</id><summary>Paper {n}.</summary></entry>" for n in numbers)
    return (
        200,
        f'<feed xmlns="urn:atom" xmlns:o="urn:o"><o:totalResults>{total}</o:totalResults>{entries}</feed>',
    )


def notes(numbers, **count):
    items = [{"id": f"n{n}", "content": {"abstract": {"value": f"Paper {n}."}}} for n in numbers]
    return 200, json.dumps({"notes": items, **count})


def numbers_in(fetched):
    return [int(record.abstract[6:-1]) for path in fetched.paths for record in read(path)[0]]


def test_arxiv_pages_by_what_arrived_and_keeps_its_distance(site, tmp_path):
    site.replies = [
        feed([0, 1], 5),
        feed([], 5),
        (429, "", {"Retry-After": "20"}),
        feed([2], 5),
        feed([3, 4], 5),
    ]
    fetched = fetch_arxiv('naps "long term"', tmp_path)
    assert (numbers_in(fetched), fetched.expected, fetched.shortfall) == ([0, 1, 2, 3, 4], 5, None)
    assert [request.query["start"] for request in site.requests] == ["0", "2", "2", "2", "3"]
    assert site.requests[0].query["search_query"] == 'all:naps AND all:"long term"'
    assert site.waits == [3, 3, 20, 3]


def test_a_limit_is_no_shortfall(site, tmp_path):
    site.replies = [feed([0, 1], 900)]
    fetched = fetch_arxiv("cat:cs.CL", tmp_path, 2)
    assert (fetched.received, fetched.expected, fetched.shortfall) == (2, 2, None)
    assert site.requests[0].query == {"search_query": "cat:cs.CL", "start": "0", "max_results": "2"}


def test_a_long_ban_is_a_shortfall_and_the_next_run_resumes(site, tmp_path):
    site.replies = [feed([0, 1], 3), (429, "", {"Retry-After": "3600"}), feed([2], 3)]
    shortfall = fetch_arxiv("naps", tmp_path).shortfall
    assert "Only 2 of 3" in shortfall
    assert "in 60 minutes" in shortfall
    assert numbers_in(fetch_arxiv("naps", tmp_path)) == [0, 1, 2]
    assert [request.query["start"] for request in site.requests] == ["0", "2", "2"]


def test_old_pages_are_fetched_again(site, tmp_path):
    site.replies = [feed([0], 1), feed([7], 1)]
    os.utime(fetch_arxiv("naps", tmp_path).paths[0], (0, 0))
    assert numbers_in(fetch_arxiv("naps", tmp_path)) == [7]


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        (
            [(400, "<feed><entry><id>x/api/errors#a</id><summary>bad date</summary></entry></feed>")],
            "bad date",
        ),
        ([feed([], 0)], "no papers"),
        ([(503, "")] * 4, "HTTP 503"),
        ([(200, "<html>Log in")] * 4, "not a list"),
        ([STALL] * 4, "did not answer"),
    ],
)
def test_arxiv_failures_name_their_cause(site, tmp_path, monkeypatch, replies, message):
    if STALL in replies:
        monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.05)
    site.replies = replies
    with pytest.raises(CitewellError, match=message):
        fetch_arxiv("naps", tmp_path)


def test_openreview_logs_in_again_and_stores_no_secret(site, tmp_path, caplog):
    caplog.set_level("DEBUG")
    site.replies = [TOKEN, notes([0, 1], count=3), (403, "{}"), TOKEN, notes([2])]
    fetched = fetch_openreview(VENUE, "me", "secret-password", tmp_path)
    assert (numbers_in(fetched), fetched.shortfall) == ([0, 1, 2], None)
    assert json.loads(site.requests[0].body) == {"id": "me", "password": "secret-password"}
    assert site.requests[-1].query == {"content.venueid": VENUE, "sort": "id", "limit": "1000", "after": "n1"}
    assert site.requests[-1].headers["Authorization"] == "Bearer secret-token"
    saved = [f"{path}{path.read_text()}" for path in tmp_path.rglob("*") if path.is_file()]
    assert "secret-" not in caplog.text + "".join(saved)


def test_openreview_reports_a_list_that_ends_early(site, tmp_path):
    site.replies = [TOKEN, notes([0], count=3), notes([])]
    assert "Only 1 of 3" in fetch_openreview(VENUE, "me", "pw", tmp_path).shortfall


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([(400, '{"message": "secret-password is wrong"}')], "refused the login"),
        ([(307, "", {"Location": "/elsewhere"})], "refused the login"),
        ([(200, '{"mfaPending": true}')], "second factor"),
        ([TOKEN, (403, "no"), TOKEN, (403, "no")], "HTTP 403"),
        ([TOKEN, notes([], count=0)], "Check the id"),
    ],
)
def test_openreview_failures_name_their_cause(site, tmp_path, replies, message):
    site.replies = replies
    with pytest.raises(CitewellError, match=message) as failure:
        fetch_openreview(VENUE, "me", "secret-password", tmp_path)
    assert "secret" not in str(failure.value)


def test_a_download_follows_a_redirect_and_resumes(site, tmp_path):
    site.replies = [
        (302, "", {"Location": "/real"}),
        (200, "Naps ", {"Content-Length": 10, "ETag": '"v1"'}),
        (206, "help.", {"Content-Range": "bytes 5-9/10"}),
    ]
    path = download(f"{site.url}/..%2Fpapers.txt", tmp_path)
    assert (path.parent, path.read_text()) == (tmp_path, "Naps help.")
    assert (site.requests[-1].headers["Range"], site.requests[-1].headers["If-Range"]) == ("bytes=5-", '"v1"')


def test_a_download_starts_over_if_the_file_changed(site, tmp_path):
    site.replies = [(200, "Old", {"Content-Length": 10, "ETag": '"v1"'}), (200, "New text.")]
    assert download(site.url, tmp_path).read_text() == "New text."


@pytest.mark.parametrize(("reply", "message"), [((404, ""), "HTTP 404"), ((200, "x" * 200), "limit")])
def test_a_failed_download_keeps_the_earlier_copy(site, tmp_path, monkeypatch, reply, message):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    site.replies = [(200, "Naps help."), reply]
    path = download(site.url, tmp_path)
    with pytest.raises(CitewellError, match=message):
        download(site.url, tmp_path)
    assert path.read_text() == "Naps help."


@pytest.mark.parametrize("url", ["https://", "notes.txt"])
def test_what_is_no_address_is_refused(tmp_path, url):
    with pytest.raises(CitewellError, match="not a web address"):
        download(url, tmp_path)
