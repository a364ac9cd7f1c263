"""Downloading one file, from where an earlier attempt broke off."""

import re
from contextlib import closing
from pathlib import Path

import httpx
from filelock import FileLock

from index_store.errors import CitewellError
from index_store.progress import Progress, no_progress
from index_store.readers import limits
from index_store.sources import arxiv
from index_store.sources.pages import name_for, saving_in
from index_store.sources.web import Service, TryAgain


def download(url: str, folder: Path, progress: Progress = no_progress) -> Path:
    """The same address always gives the same path, so adding it again updates its papers."""
    if paper := re.fullmatch(r"https?://(?:www\.)?arxiv\.org/(?:abs|pdf)/([\w./-]+?)(?:\.pdf)?/?", url):
        url = f"{arxiv.API}?id_list={paper[1]}"
    try:
        address = httpx.URL(url)
        if address.scheme not in ("http", "https") or not address.host:
            raise httpx.InvalidURL(url)
    except (httpx.InvalidURL, UnicodeError):
        raise CitewellError("That is not a web address. Give one that starts with https://.") from None
    target = folder / name_for(address.path.rpartition("/")[2], url)
    service = Service(address.host, url, progress=progress)
    with saving_in(folder), closing(service.client), FileLock(folder / f".{target.name}.lock"):
        part = _PartialFile(target, address.host, progress)
        service.retrying(lambda: service.once("GET", url, part.receive, headers=part.headers()))
        part.path.replace(target)
        part.discard()
    return target


class _PartialFile:
    def __init__(self, target: Path, host: str, progress: Progress) -> None:
        self.path = target.with_name(f".{target.name}.part")
        self._version = target.with_name(f".{target.name}.version")  # The server's mark for that content.
        self._host, self._progress = host, progress

    def headers(self) -> dict[str, str]:
        headers = {"Accept-Encoding": "identity"}  # Offsets must count the bytes that are saved.
        if self.path.exists() and self._version.exists() and (version := self._version.read_text()):
            headers |= {"Range": f"bytes={self.path.stat().st_size}-", "If-Range": version}
        return headers

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._version.unlink(missing_ok=True)

    def receive(self, reply: httpx.Response) -> None:
        size = self.path.stat().st_size if reply.status_code == 206 and self.path.exists() else 0
        resumes = reply.headers.get("Content-Range", "").startswith(f"bytes {size}-")
        if reply.status_code == 416 or (reply.status_code == 206 and not resumes):
            self.discard()
            raise TryAgain("could not resume the download", 0)
        if not reply.is_success:
            raise CitewellError(
                f"{self._host} answered HTTP {reply.status_code}. "
                "Check the address, or download the file in a browser and add that."
            )
        length = reply.headers.get("Content-Length", "")
        total = size + int(length) if length.isdecimal() else 0
        self._require_fit(total)
        with self.path.open("ab" if size else "wb") as file:
            version = reply.headers.get("ETag") or reply.headers.get("Last-Modified") or ""
            self._version.write_text(
                version * (version.isascii() and "Content-Encoding" not in reply.headers)
            )
            for chunk in reply.iter_bytes():
                size += file.write(chunk)
                self._progress(f"Downloading from {self._host}", size, total)
                if size > limits.MAX_FILE_BYTES:
                    break
        self._require_fit(size)

    def _require_fit(self, size: int) -> None:
        if size > limits.MAX_FILE_BYTES:
            self.discard()
            raise limits.file_too_large()
