"""Commands that fill, list, export and change the library."""

import getpass
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from index_store.embedder import SentenceEmbedder
from index_store.errors import CitewellError
from index_store.export import FORMAT_OF_SUFFIX
from index_store.export import export as export_papers
from index_store.library import AddReport, Library
from index_store.plural import counted
from index_store.progress import Progress, terminal_progress
from index_store.sample import for_export
from ui.cli.failures import Incomplete
from ui.cli.opening import open_library, open_library_to_change, require_papers
from ui.cli.output import Output, tell
from ui.cli.render import show_papers

if TYPE_CHECKING:
    from index_store.sources import Fetched

SKIPS_SHOWN = 20
PASSWORD_VARIABLE = "OPENREVIEW_PASSWORD"


def add(args: Namespace, out: Output) -> None:
    with open_library_to_change(args) as library:
        report = store_sources(library, args.paths)
        with terminal_progress() as progress:
            library.index(progress)
        out.result(report.to_json(), summarise(report, library))
        if not out.as_json:
            tell_skipped(report)


def store_sources(library: Library, sources: Sequence[str]) -> AddReport:
    with terminal_progress() as progress:
        return library.store([_local_copy(source, library, progress) for source in sources], progress)


def summarise(report: AddReport, library: Library) -> str:
    return (
        f"{report.added:,} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
        f"{len(report.skipped):,} skipped. The library holds {counted(library.count(), 'paper')}."
    )


def tell_skipped(report: AddReport) -> None:
    skips = report.skips_in_brief()
    for place, reason in skips[:SKIPS_SHOWN]:
        tell(f"Skipped {place}: {reason}")
    if len(skips) > SKIPS_SHOWN:
        tell(f"These are the first {SKIPS_SHOWN}; `citewell add --json` lists them all.")


def fetch_arxiv(args: Namespace, out: Output) -> None:
    from index_store import sources

    _fetch(args, out, lambda folder, progress: sources.fetch_arxiv(args.query, folder, args.limit, progress))


def fetch_openreview(args: Namespace, out: Output) -> None:
    from index_store import sources

    user, password = _openreview_login(args.username)
    _fetch(
        args,
        out,
        lambda folder, progress: sources.fetch_openreview(
            args.venue, user, password, folder, args.limit, progress
        ),
    )


def papers(args: Namespace, out: Output) -> None:
    with open_library(args) as library:
        found = library.papers()
    if out.as_json:
        out.json({"papers": [paper.to_json() for paper in found]})
    elif found:
        show_papers(out, found)
    else:
        tell("The library is empty. Add abstracts with `citewell add PATH`.")


def remove(args: Namespace, out: Output) -> None:
    with open_library_to_change(args) as library:
        if args.source:
            removed = library.remove_source(args.source)
        else:
            removed = library.remove([paper.id for paper in library.require(args.ids)])
    out.result({"removed": removed}, f"Removed {counted(removed, 'paper')}.")
    if not removed:
        tell(f"No paper came from {args.source} alone. Give the path that it was added with, or ids.")


def export(args: Namespace, out: Output) -> None:
    with open_library(args) as library:
        require_papers(library)
        chosen = library.require(args.ids) if args.ids else library.papers()
    kind = args.format or FORMAT_OF_SUFFIX.get(args.out.suffix.lower() if args.out else "", "bibtex")
    text = export_papers(for_export(chosen, args.sample), kind)
    result = {"exported": len(chosen), "format": kind}
    if args.out:
        args.out.write_bytes(text.encode())
        out.result({**result, "file": str(args.out)}, f"Wrote {counted(len(chosen), 'paper')} to {args.out}.")
    elif out.as_json:
        out.json({**result, "text": text})
    else:
        out.document(text)


def reindex(args: Namespace, out: Output) -> None:
    with open_library_to_change(args) as library:
        with terminal_progress() as progress:
            library.reindex(SentenceEmbedder(args.embedder) if args.embedder else library.embedder, progress)
        size, embedder = library.count(), library.embedder.name
    out.result(
        {"reindexed": size, "embedder": embedder}, f"Indexed {counted(size, 'paper')} with {embedder}."
    )


def _local_copy(source: str, library: Library, progress: Progress) -> Path:
    if not source.lower().startswith(("http://", "https://")):
        return Path(source)
    from index_store.sources import download

    return download(source, library.folder / "downloads", progress)


def _fetch(args: Namespace, out: Output, fetch: Callable[[Path, Progress], "Fetched"]) -> None:
    with open_library_to_change(args) as library:
        with terminal_progress() as progress:
            fetched = fetch(library.folder / "downloads", progress)
            report = library.add(fetched.paths, progress)
        numbers = {"received": fetched.received, "expected": fetched.expected, "shortfall": fetched.shortfall}
        out.result(report.to_json() | numbers, summarise(report, library))
    if not out.as_json:
        tell_skipped(report)
    if fetched.shortfall:
        raise Incomplete(fetched.shortfall)


def _openreview_login(username: str | None) -> tuple[str, str]:
    # There is no flag for the password: other users of a machine can read a command's arguments.
    username = username or os.environ.get("OPENREVIEW_USERNAME")
    password = os.environ.get(PASSWORD_VARIABLE)
    try:
        if sys.stdin.isatty():
            if not username:
                print("OpenReview e-mail: ", end="", file=sys.stderr, flush=True)
                username = sys.stdin.readline().strip()
            password = password or getpass.getpass("OpenReview password (not stored): ")
    except EOFError:
        pass
    if not (username and password):
        raise CitewellError(
            f"OpenReview needs your login. Use a terminal, or give --username and set {PASSWORD_VARIABLE}."
        )
    return username, password
