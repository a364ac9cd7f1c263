"""Requests that time out, keep their distance, and try again when that can help."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx

from index_store.errors import CitewellError
from index_store.progress import Progress, no_progress
from index_store.readers import limits

TIMEOUT_SECONDS = 60.0
ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 120  # Services have asked for hours. Then it is better to stop, and resume later.

T = TypeVar("T")


class TryAgain(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Service:
    """One connection to one site. `name` stands for it in messages, as an address may hold a secret."""

    def __init__(self, name: str, url: str, *, gap: float = 0, progress: Progress = no_progress) -> None:
        self.name, self._gap, self._progress, self._pause = name, gap, progress, 0.0
        try:
            self.client = httpx.Client(
                timeout=TIMEOUT_SECONDS,
                headers={"User-Agent": "citewell"},
                trust_env=httpx.URL(url).host not in ("localhost", "127.0.0.1", "::1"),
            )
        except (ImportError, ValueError, OSError) as error:
            raise CitewellError(
                "The proxy or certificate settings are unusable. Check HTTPS_PROXY and SSL_CERT_FILE."
            ) from error

    def request(self, method: str, url: str, read: Callable[[httpx.Response], T], **options: Any) -> T:
        """What `read` makes of the reply. It may raise TryAgain itself."""
        return self.retrying(lambda: self.once(method, url, read, **options))

    def once(self, method: str, url: str, read: Callable[[httpx.Response], T], **options: Any) -> T:
        try:
            # A redirect must not carry a password elsewhere, so only GET follows one.
            with self.client.stream(method, url, follow_redirects=method == "GET", **options) as reply:
                if reply.status_code == 429:
                    raise TryAgain("is limiting requests (HTTP 429)", _asked_wait(reply))
                if reply.status_code in (408, 500, 502, 503, 504):
                    raise TryAgain(f"is failing (HTTP {reply.status_code})", _asked_wait(reply))
                return read(reply)
        except httpx.TimeoutException:
            raise TryAgain(f"did not answer within {TIMEOUT_SECONDS:g} seconds") from None
        except (httpx.TooManyRedirects, httpx.UnsupportedProtocol, httpx.InvalidURL, UnicodeError):
            raise CitewellError(f"The address at {self.name} does not lead to a file. Check it.") from None
        except (httpx.ConnectError, httpx.ProxyError):
            raise TryAgain("cannot be reached") from None
        except httpx.HTTPError:
            raise TryAgain("broke off its reply") from None

    def retrying(self, attempt: Callable[[], T]) -> T:
        failures = 0
        while True:
            if self._pause:
                time.sleep(self._pause)
            self._pause = self._gap
            try:
                return attempt()
            except TryAgain as failure:
                failures += 1
                wait = max(self._gap, 2 ** (failures - 1) if failure.wait is None else failure.wait)
                if wait > LONGEST_WAIT_SECONDS or failures == ATTEMPTS:
                    when = f"in {wait / 60:.0f} minutes" if wait > LONGEST_WAIT_SECONDS else "later"
                    raise CitewellError(
                        f"{self.name} {failure}. Run the same command {when} to go on."
                    ) from None
                self._progress(f"{self.name} {failure}; waiting {wait:.0f} s", 0, 0)
                self._pause = wait


def body(reply: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in reply.iter_bytes():
        content += chunk
        if len(content) > limits.MAX_FILE_BYTES // 10:
            raise CitewellError("The service's reply is far larger than a page of papers. Try again later.")
    return bytes(content)


def _asked_wait(reply: httpx.Response) -> float | None:
    """Seconds, from a Retry-After header that gives either seconds or a date."""
    value = reply.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value[:9])
    try:
        return max(0, (parsedate_to_datetime(value).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds())
    except ValueError:
        return None
