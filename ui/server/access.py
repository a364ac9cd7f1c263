"""Who may use a shared instance, and which of them is asking."""

import hashlib
import hmac
import os
import secrets
import time
from collections import OrderedDict

from starlette.requests import HTTPConnection

from index_store.errors import CitewellError

COOKIE = "citewell"
VARIABLES = ("CITEWELL_PASSWORD", "CITEWELL_TOKEN")
MIN_LENGTH = 8
MAX_FAILURES, FAILURE_SECONDS = 10, 60
_ADDRESSES_REMEMBERED = 1000


class Access:
    """One secret, or a password and a token that do the same. A person is a browser that has signed in."""

    def __init__(self, *known: str) -> None:
        if any(len(secret) < MIN_LENGTH for secret in known):
            raise CitewellError(f"The password or token is too short. Use at least {MIN_LENGTH} characters.")
        self._secrets = [secret.encode(errors="replace") for secret in known]
        # Slow to derive, so that a copied cookie is no quick way to guess the password.
        self._key = known and hashlib.pbkdf2_hmac("sha256", b"\0".join(self._secrets), b"citewell", 200_000)
        self._failures: OrderedDict[str, list[float]] = OrderedDict()

    @classmethod
    def from_environment(cls) -> "Access":
        # There is no flag: other users of a machine can read a command's arguments.
        return cls(*filter(None, map(os.environ.get, VARIABLES)))

    @property
    def is_open(self) -> bool:
        return not self._secrets

    def owner(self, request: HTTPConnection) -> str | None:
        """Whose chats a request may see. None if it is not let in."""
        if self.is_open:
            return ""
        person, _, signature = request.cookies.get(COOKIE, "").partition(".")
        if hmac.compare_digest(signature.encode(), self._signature(person).encode()):
            return hashlib.sha256(person.encode()).hexdigest()
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        is_known = scheme.lower() == "bearer" and self.accepts(token.encode("latin-1"), request)
        return "token" if is_known else None

    def accepts(self, secret: bytes, request: HTTPConnection) -> bool:
        if self.is_locked_out(request):
            return False
        if any(hmac.compare_digest(secret, known) for known in self._secrets):
            return True
        self._failures[_address(request)] = [*self._recent(request), time.monotonic()]
        if len(self._failures) > _ADDRESSES_REMEMBERED:
            self._failures.popitem(last=False)
        return False

    def is_locked_out(self, request: HTTPConnection) -> bool:
        return len(self._recent(request)) >= MAX_FAILURES

    def cookie(self, request: HTTPConnection) -> str:
        """For a browser that gave the secret. After a change of password, it is the same person still."""
        person = request.cookies.get(COOKIE, "").partition(".")[0]
        person = person if len(person) == 32 and person.isalnum() else secrets.token_hex(16)
        return f"{person}.{self._signature(person)}"

    def _signature(self, person: str) -> str:
        return hmac.new(self._key or b"", person.encode(), "sha256").hexdigest()

    def _recent(self, request: HTTPConnection) -> list[float]:
        return [
            at for at in self._failures.get(_address(request), ()) if time.monotonic() - at < FAILURE_SECONDS
        ]


def _address(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
