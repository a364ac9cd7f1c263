"""A venue's accepted papers from OpenReview's API v2. The login stays in memory, for one run."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import httpx

from index_store.errors import CitewellError
from index_store.progress import Progress, no_progress
from index_store.sources.pages import Fetched, Page, fetch_pages, name_for
from index_store.sources.web import Service, TryAgain, body

API = "https://api2.openreview.net"
PAGE_SIZE = 1000

_USE_A_FILE = "Save the papers with OpenReview's own client, as JSON, and add that file."


def fetch_openreview(
    venue: str,
    username: str,
    password: str,
    folder: Path,
    limit: int | None = None,
    progress: Progress = no_progress,
) -> Fetched:
    """`venue` is an id such as ICML.cc/2025/Conference, or the address of the venue's page."""
    venue = venue.strip().rpartition("group?id=")[2].partition("#")[0].partition("&")[0].replace("%2F", "/")
    service = Service("OpenReview", API, progress=progress)

    def request(ids: list[str], wanted: int | None) -> Page:
        params = {"content.venueid": venue, "sort": "id", "limit": min(PAGE_SIZE, wanted or PAGE_SIZE)}
        params |= {"after": ids[-1]} if ids else {"count": "true"}
        for _ in range(2):  # A token that has expired is refused like none at all.
            if "Authorization" not in service.client.headers:
                login = {"id": username, "password": password}
                token = service.request("POST", f"{API}/login", _read_token, json=login)
                service.client.headers["Authorization"] = f"Bearer {token}"
            if page := service.request("GET", f"{API}/notes", _read_notes, params=params):
                return page
            del service.client.headers["Authorization"]
        raise CitewellError(f"OpenReview does not let this account list {venue} (HTTP 403). {_USE_A_FILE}")

    with closing(service.client):
        pages = folder / name_for(f"openreview {venue}", f"{venue} {limit}")
        fetched = fetch_pages(pages, limit, progress, service="OpenReview", request=request, parse=_parse)
    if not fetched.received:
        raise CitewellError(
            f"OpenReview lists no accepted papers for {venue!r}. Check the id, such as "
            "ICML.cc/2025/Conference; most venues before 2024 are on an older API, which Citewell cannot use."
        )
    return fetched


def _read_token(reply: httpx.Response) -> str:
    # The service's own words are not passed on, as they may repeat the login.
    if not reply.is_success:
        raise CitewellError(
            f"OpenReview refused the login (HTTP {reply.status_code}). Check the user name and the password."
        )
    try:
        answer = _object(body(reply))
    except ValueError:
        answer = {}
    if answer.get("mfaPending"):
        raise CitewellError(f"This account needs a second factor, which Citewell cannot give. {_USE_A_FILE}")
    if not (isinstance(token := answer.get("token"), str) and token.isascii() and token.isprintable()):
        raise TryAgain("answered the login without a token")
    return token


def _read_notes(reply: httpx.Response) -> Page | None:
    """None if the token was refused."""
    if reply.status_code in (401, 403):
        return None
    if not reply.is_success:
        raise CitewellError(
            f"OpenReview refused the request (HTTP {reply.status_code}). Check the venue's id."
        )
    try:
        return _parse(body(reply))
    except ValueError:
        raise TryAgain("sent a reply that is not a list of papers") from None


def _parse(content: bytes) -> Page:
    answer = _object(content)
    notes, count = answer.get("notes"), answer.get("count")
    if not isinstance(notes, list) or not all(isinstance(note, dict) and "id" in note for note in notes):
        raise ValueError("no notes")
    return Page(content, [str(note["id"]) for note in notes], count if isinstance(count, int) else None)


def _object(content: bytes) -> dict[str, Any]:
    try:
        value = json.loads(content)
    except RecursionError:
        value = None
    if not isinstance(value, dict):
        raise ValueError("not an object")
    return value
