"""Papers from the network. Every source saves files, which are then added like any others."""

from index_store.sources.arxiv import fetch_arxiv
from index_store.sources.files import download
from index_store.sources.openreview import fetch_openreview
from index_store.sources.pages import Fetched

__all__ = ["Fetched", "download", "fetch_arxiv", "fetch_openreview"]
