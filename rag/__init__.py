"""A question becomes a checked answer. What this module exports is Citewell's public Python API."""

from importlib import import_module
from typing import Any

# Imported on first use, since the engine brings LlamaIndex and `citewell --help` must not wait for it.
_HOMES = {
    "Answer": "rag.answer",
    "Check": "rag.answer",
    "CitewellError": "index_store.errors",
    "Engine": "rag.engine",
    "Filter": "rag.filters",
    "Library": "index_store.library",
    "ManagedWriter": "rag.ollama",
    "Paper": "index_store.paper",
}
__all__ = ["Answer", "Check", "CitewellError", "Engine", "Filter", "Library", "ManagedWriter", "Paper"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rag' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
