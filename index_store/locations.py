"""Where users' data lives. Asking creates nothing."""

import ipaddress
import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    return _from_environment("CITEWELL_HOME") or user_data_path("citewell", appauthor=False)


def default_library() -> Path:
    return _from_environment("CITEWELL_LIBRARY") or data_folder() / "library"


def is_this_machine(host: str) -> bool:
    """Whether a host's name or address is loopback."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _from_environment(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser() if value else None
