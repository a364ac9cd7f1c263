"""`citewell doctor`: the state of each component, and the fix for what is wrong. It downloads nothing."""

import platform
import shutil
import sqlite3
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from importlib import metadata
from typing import Literal

from index_store import hub
from index_store.embedder import DEFAULT_EMBEDDER
from index_store.errors import CitewellError
from index_store.locations import data_folder
from index_store.plural import counted
from ui.cli.failures import Incomplete
from ui.cli.opening import open_library, open_writer
from ui.cli.output import Output

PACKAGES = ("torch", "sentence-transformers", "chromadb", "llama-index-core", "gradio", "ollama")
LOW_DISK_GB = 1


@dataclass(frozen=True)
class Finding:
    component: str
    state: Literal["ok", "pending", "problem"]  # Pending: Citewell sees to it on first use.
    detail: str


def doctor(args: Namespace, out: Output) -> None:
    probes: dict[str, Callable[[Namespace], Iterator[Finding]]] = {
        "python": _python,
        "disk": _disk,
        "library": _library_and_models,
        "ollama": _ollama_and_writer,
    }
    findings: list[Finding] = []
    for component, probe in probes.items():
        try:
            findings.extend(probe(args))
        except (CitewellError, OSError) as error:
            findings.append(Finding(component, "problem", str(error)))
    problems = [finding.component for finding in findings if finding.state == "problem"]
    if out.as_json:
        out.json({"ok": not problems, "components": [asdict(finding) for finding in findings]})
    else:
        for finding in findings:
            out.line(f"{finding.state:<8} {finding.component:<9} {finding.detail}", hang=19)
    if problems:
        raise Incomplete(f"Not in order: {', '.join(problems)}. The report gives the fix.")


def _python(args: Namespace) -> Iterator[Finding]:
    with closing(sqlite3.connect(":memory:")) as database:
        has_search = database.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]
    if not has_search:
        raise CitewellError("This Python's SQLite lacks FTS5. Use a Python from python.org or conda-forge.")
    yield Finding("python", "ok", f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    try:
        yield Finding("packages", "ok", ", ".join(f"{name} {metadata.version(name)}" for name in PACKAGES))
    except metadata.PackageNotFoundError as error:
        yield Finding(
            "packages", "problem", f"{error.name} is missing. Install Citewell again, or delete .venv."
        )


def _disk(args: Namespace) -> Iterator[Finding]:
    folder = data_folder().absolute()
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free / 10**9
    if free < LOW_DISK_GB:
        raise CitewellError(
            f"Only {free:.1f} GB is free for {folder}. Free some space, or set CITEWELL_HOME."
        )
    yield Finding("disk", "ok", f"{free:.0f} GB free for {folder}")


def _library_and_models(args: Namespace) -> Iterator[Finding]:
    from rag.models import MODELS

    embedder = DEFAULT_EMBEDDER
    try:
        with open_library(args) as library:
            embedder = library.embedder.name
            yield Finding("library", "ok", f"{counted(library.count(), 'paper')} in {library.folder}")
    except (CitewellError, OSError) as error:
        yield Finding("library", "problem", str(error))
    for job, model in {"embedder": embedder, **MODELS}.items():
        if hub.cached_model(model):
            yield Finding(job, "ok", model)
        else:
            yield Finding(job, "pending", f"{model} is downloaded on first use.")


def _ollama_and_writer(args: Namespace) -> Iterator[Finding]:
    from rag.ollama import catalog, client

    with open_writer(args) as writer:
        host = writer.find_server()
        if host is None:
            yield Finding("ollama", "pending", "Ollama is installed from conda-forge on first use.")
            return
        version = (client.raw_json(host, "/api/version") or {}).get("version", "of unknown version")
        cloud_off = (client.raw_json(host, "/api/status") or {}).get("cloud", {}).get("disabled")
        cloud = "off" if cloud_off else "on; start it with OLLAMA_NO_CLOUD=1 to turn them off"
        place = f"runs at {host}" if host == writer.users_host else "is started when needed"
        yield Finding("ollama", "ok", f"Ollama {version} {place}. Its cloud features are {cloud}.")

        model = writer.requested or catalog.installed_default(host) or catalog.DEFAULT_MODEL
        installed = catalog.is_installed(host, model)
        names = ", ".join(client.models(host)) or "none"
        detail = f"{model}." if installed else f"{model} is fetched on first use, if the name is right."
        notes = " ".join([detail, *writer.cautions(host, model), f"Installed models: {names}."])
        yield Finding("writer", "ok" if installed else "pending", notes)
