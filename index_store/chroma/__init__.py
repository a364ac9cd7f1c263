"""The Chroma index: a copy of SQLite's vectors that can always be thrown away."""

import os

from index_store.chroma.embedded import EmbeddedChroma
from index_store.chroma.index import ChromaIndex
from index_store.chroma.server import ChromaServer
from index_store.database import Database

__all__ = ["ChromaIndex", "open_index"]


def open_index(database: Database) -> ChromaIndex:
    """On the server that CITEWELL_CHROMA names, else in the library's folder. Nothing is contacted yet."""
    url = os.environ.get("CITEWELL_CHROMA")
    return ChromaServer(database, url) if url else EmbeddedChroma(database)
