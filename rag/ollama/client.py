"""Connections to Ollama that go to its address and nowhere else."""

import os
import ssl
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx

from index_store.locations import is_this_machine
from rag.writer import WriterError

# The import makes a client that we never use, and fails on a mistyped host or a SOCKS proxy.
_hidden = {
    name: os.environ.pop(name)
    for name in list(os.environ)
    if name == "OLLAMA_HOST" or name.lower().endswith("_proxy")
}
try:
    import ollama
finally:
    os.environ.update(_hidden)

DEFAULT_PORT = 11434
# The wait between two lines of a reply. A CPU may read a full prompt for minutes before its first token.
TIMEOUT = httpx.Timeout(600, connect=5)
# Whatever the official client raises for a server that is down, fails, or is not Ollama.
FAULTS = (ollama.ResponseError, httpx.HTTPError, ConnectionError, ValueError, TypeError, AttributeError)


def normalise_host(host: str | None) -> str:
    """The URL for a value of OLLAMA_HOST, read by Ollama's own rules."""
    value = (host or "").strip().strip("\"'")
    has_scheme = "://" in value
    try:
        url = urlsplit(value if has_scheme else f"http://{value}")
        port = url.port or ({"http": 80, "https": 443}.get(url.scheme) if has_scheme else DEFAULT_PORT)
        if url.scheme not in ("http", "https") or any(character.isspace() for character in value):
            raise ValueError(value)
    except ValueError:
        raise WriterError(f"OLLAMA_HOST is {host!r}, which is not an address. Set it to HOST:PORT.") from None
    name = url.hostname or "127.0.0.1"
    # These two tell a server where to listen; a client finds it on loopback.
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(name, name)
    return f"{url.scheme}://{f'[{name}]' if ':' in name else name}:{port}{url.path.rstrip('/')}"


def is_loopback(host: str) -> bool:
    return is_this_machine(urlsplit(host).hostname or "")


def connect(host: str) -> ollama.Client:
    return ollama.Client(host, **_settings(_drop_api_key))


def connect_async(host: str) -> ollama.AsyncClient:
    async def drop_api_key(request: httpx.Request) -> None:
        _drop_api_key(request)

    return ollama.AsyncClient(host, **_settings(drop_api_key))


def _settings(hook: Any) -> dict[str, Any]:
    # Left alone, the client sends even loopback traffic through HTTP_PROXY and follows redirects.
    return {
        "trust_env": False,
        "follow_redirects": False,
        "timeout": TIMEOUT,
        "verify": _certificates(),
        "event_hooks": {"request": [hook]},
    }


@cache
def _certificates() -> ssl.SSLContext:
    # Each client would load them anew, even for plain HTTP, and that takes longer than the request.
    return httpx.create_ssl_context()


def _drop_api_key(request: httpx.Request) -> None:
    # The client attaches OLLAMA_API_KEY to every request and has no switch for it.
    request.headers.pop("authorization", None)


def raw_json(host: str, path: str) -> dict[str, Any] | None:
    """A reply with the fields that the official client hides, or None if there is none."""
    try:
        response = httpx.get(host + path, trust_env=False, timeout=15, verify=_certificates())
        reply = response.raise_for_status().json()
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):
        return None
    return reply if isinstance(reply, dict) else None


def answers(host: str) -> bool:
    return "models" in (raw_json(host, "/api/tags") or {})


def models(host: str) -> dict[str, dict[str, Any]]:
    """Ollama's entries for the models that it has, by name. That of a cloud model holds `remote_host`."""
    entries = (raw_json(host, "/api/tags") or {}).get("models") or []
    return {(entry.get("name") or entry.get("model") or "").lower(): entry for entry in entries}


def find_model(host: str, name: str) -> dict[str, Any] | None:
    installed = models(host)
    return installed.get(name.lower()) or installed.get(f"{name.lower()}:latest")


def cause(fault: Exception) -> str:
    """One of FAULTS in a few words."""
    if isinstance(fault, ollama.ResponseError):
        return " ".join(str(fault.error).split())[:200].rstrip(".") or f"HTTP status {fault.status_code}"
    if isinstance(fault, httpx.TimeoutException):
        return "it did not answer in time"
    if isinstance(fault, ConnectionError | httpx.ConnectError):
        return "it is not running"
    if isinstance(fault, httpx.HTTPError):
        return "the connection broke"
    return "its reply could not be read"
