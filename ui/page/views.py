"""What takes the chat's place on request: the library, the topic map, and the check of a sentence."""

from dataclasses import dataclass, field

from index_store.errors import CitewellError
from index_store.library import Library
from rag.catalogue import venues
from rag.filters import Filter
from rag.topics import HEIGHT, WIDTH, Topic, topics
from ui.page.render import render
from ui.workspace import Workspace

PAPERS_A_PAGE = 25
_SEARCHED = 100
_TYPICAL = 8


@dataclass(frozen=True)
class Shelf:
    """The part of the library on show."""

    query: str = ""
    within: Filter = field(default_factory=Filter)
    topic: str = ""
    page: int = 0


def library(workspace: Workspace, shelf: Shelf) -> str:
    with workspace.admitted() as engine:
        library = engine.library
        if shelf.query:
            ids = [paper.id for paper in engine.search(shelf.query, _SEARCHED, within=shelf.within)]
        else:
            passing = shelf.within.ids(library)
            in_order = shelf.within.papers or reversed(library.ids())
            ids = [paper for paper in in_order if paper in passing]
    page = min(shelf.page, max(len(ids) - 1, 0) // PAPERS_A_PAGE)
    return render(
        "library",
        shelf=shelf,
        papers=library.get(ids[page * PAPERS_A_PAGE :][:PAPERS_A_PAGE]),
        page=page,
        size=PAPERS_A_PAGE,
        found=len(ids),
        total=library.count(),
        venues=venues(library),
        sample=library.is_sample,
    )


def topic_map(workspace: Workspace) -> str:
    with workspace.admitted() as engine:
        library = engine.library
        found = topics(library)
    examples = [library.get(topic.papers[:3]) for topic in found]
    return render(
        "map", topics=found, examples=examples, width=WIDTH, height=HEIGHT, pending=library.pending()
    )


def topic_of(library: Library, paper: str) -> Topic:
    """The page names a topic by one of its papers, which holds even if the map has been made anew."""
    for found in topics(library):
        if paper in found.papers:
            return found
    raise CitewellError("The library has changed. Open the map again.")


def topic(workspace: Workspace, paper: str) -> str:
    library = workspace.engine().library
    found = topic_of(library, paper)
    return render("topic", topic=found, papers=library.get(found.papers[:_TYPICAL]), sample=library.is_sample)


def check(workspace: Workspace, claim: str) -> str:
    with workspace.admitted() as engine:
        result = engine.check(claim)
        papers = engine.library.get(dict.fromkeys(span.paper for span in result.citations or result.closest))
    return render("check", claim=claim, check=result, papers=papers, sample=engine.library.is_sample)
