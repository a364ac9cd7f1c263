"""arXiv's search API, which needs no account."""

import re
from contextlib import closing
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import ParseError

import httpx
from defusedxml.ElementTree import fromstring

from index_store.errors import CitewellError
from index_store.progress import Progress, no_progress
from index_store.sources.pages import Fetched, Page, fetch_pages, name_for
from index_store.sources.web import Service, TryAgain, body

API = "https://export.arxiv.org/api/query"
PAGE_SIZE = 200
_GAP_SECONDS = 3  # From arXiv's terms of use.
_MOST_RESULTS = 30_000  # arXiv serves no more for one query.


def fetch_arxiv(
    query: str, folder: Path, limit: int | None = None, progress: Progress = no_progress
) -> Fetched:
    """Plain words must all occur. arXiv's own syntax, such as "cat:cs.CL AND ti:citation", passes through."""
    if not query.strip():
        raise CitewellError("The query is empty. Give some words to search arXiv for.")
    if not re.search(r"\b(?:ti|au|abs|co|jr|cat|rn|id|all|submittedDate):|\b(?:AND|OR|ANDNOT)\b", query):
        query = " AND ".join(f"all:{term}" for term in re.findall(r'"[^"]+"|[^\s"]+', query))
    service = Service("arXiv", API, gap=_GAP_SECONDS, progress=progress)

    def request(ids: list[str], wanted: int | None) -> Page:
        size = min(PAGE_SIZE, wanted or PAGE_SIZE, _MOST_RESULTS - len(ids))
        if size < 1:
            raise CitewellError(f"arXiv serves at most {_MOST_RESULTS:,} results. Narrow the query.")
        params = {"search_query": query, "start": len(ids), "max_results": size}
        return service.request("GET", API, partial(_read, is_first=not ids), params=params)

    with closing(service.client):
        pages = folder / name_for(f"arxiv {query}", f"{query} {limit}")
        fetched = fetch_pages(pages, limit, progress, service="arXiv", request=request, parse=_parse)
    if not fetched.received:
        raise CitewellError(f"arXiv has no papers for {query!r}. Try fewer or other words.")
    return fetched


def _read(reply: httpx.Response, *, is_first: bool) -> Page:
    try:
        page = _parse(body(reply))
    except ValueError:
        if reply.is_success:
            raise TryAgain("sent a reply that is not a list of papers") from None
        raise CitewellError(
            f"arXiv refused the request (HTTP {reply.status_code}). Try again later."
        ) from None
    if not page.ids and (page.total or not is_first):  # It does this now and then, well before the end.
        raise TryAgain("sent an empty page")
    return page


def _parse(content: bytes) -> Page:
    try:
        feed = fromstring(content)
    except ParseError as error:
        raise ValueError("not XML") from error
    ids = [entry.findtext("{*}id", "") for entry in feed.iterfind("{*}entry")]
    if ids and "/api/errors" in ids[0]:
        message = " ".join(feed.findtext("{*}entry/{*}summary", "").split())[:200]
        raise CitewellError(f"arXiv refused the query ({message}). Correct it.")
    return Page(content, ids, int(feed.findtext("{*}totalResults", "")))
