"""`citewell bench`: which benchmarks to run, and on what."""

import os
import platform
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from eval.bench.measure import Measure, timed
from index_store.errors import CitewellError
from index_store.progress import Progress, terminal_progress
from index_store.sample import SAMPLE_FILE
from ui.cli.opening import open_library, open_writer, require_papers
from ui.cli.output import Output

PARTS = ("start", "soak", "answers", "import", "scale")
MODEL_LIBRARIES = {"torch", "transformers", "sentence_transformers", "llama_index", "chromadb", "gradio"}


def bench(args: Namespace, out: Output) -> None:
    for path in args.paths:
        if not path.exists():
            raise CitewellError(f"There is no {path}. Name files or folders of abstracts.")
    machine = f"{platform.machine()}, {os.cpu_count()} cores, {platform.system()}"
    measures = []
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="citewell-bench-")))
        for measure in _measures(args, scratch, stack.enter_context(terminal_progress())):
            measures.append(measure.to_json())
            if not out.as_json:
                out.line(f"{measure.what}: {measure.value:.3g} {measure.unit}{_target(measure)}")
                out.line(measure.detail, indent=4, faint=True)
    out.result({"machine": machine, "measures": measures}, f"On {machine}.")


def _measures(args: Namespace, scratch: Path, progress: Progress) -> Iterator[Measure]:
    from eval.questions import BUNDLED, read_questions

    parts, paths = args.only or PARTS, args.paths or [SAMPLE_FILE]
    questions = read_questions(args.questions or BUNDLED)
    texts, on_sample = [question.question for question in questions], args.sample or not args.questions
    if "start" in parts:
        yield _start(scratch)
    if "soak" in parts:  # First, since another part's peak would hide its own.
        from eval.bench.soak import measure_soak

        with open_library(args, on_sample) as library:
            require_papers(library)
            yield measure_soak(library, texts, progress)
    if "answers" in parts:
        from eval.bench.answers import measure_answers

        with open_library(args, on_sample) as library, open_writer(args) as writer:
            require_papers(library)
            yield from measure_answers(library, writer, questions, args.limit, progress)
    if "import" in parts:
        from eval.bench.importing import measure_import

        yield from measure_import(paths, scratch / "import", progress)
    if "scale" in parts:
        from eval.bench.scale import measure_scale

        yield from measure_scale(paths, texts, args.keep or scratch / "scale", progress)


def _start(scratch: Path) -> Measure:
    from eval.bench.stand_ins import StandInEmbedder
    from index_store.library import Library

    with Library(scratch / "start", StandInEmbedder()) as library:
        library.store([SAMPLE_FILE])
    loaded: set[str] = set()

    def run(command: str) -> None:
        line = [sys.executable, "-P", "-X", "importtime", "-m", "ui", command]
        environment = {
            **os.environ,
            "CITEWELL_LIBRARY": str(library.folder),
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        log = subprocess.run(line, env=environment, capture_output=True, text=True, check=True).stderr
        loaded.update(MODEL_LIBRARIES & {entry.rpartition("|")[2].strip() for entry in log.splitlines()})

    times = ", ".join(f"{command} {timed(run, command):.2f} s" for command in ("--help", "papers", "export"))
    what = "Model libraries that --help, papers and export load"
    return Measure("start", what, len(loaded), "", " ".join([times, *sorted(loaded)]), at_most=0)


def _target(measure: Measure) -> str:
    bounds = {"at least": measure.at_least, "at most": measure.at_most}
    stated = [f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None]
    return f" (target: {stated[0]}; {'met' if measure.met else 'missed'})" if stated else ""
