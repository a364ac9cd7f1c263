"""The options of `citewell eval`. Importing this is cheap: the work is imported when it is asked for."""

import json
import logging
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eval.thresholds import Threshold, describe
from index_store.errors import CitewellError

if TYPE_CHECKING:
    from index_store.library import Library
    from rag.ollama import ManagedWriter

log = logging.getLogger(__name__)

BASELINE_QUESTIONS = 24
_REPORTING = {"out", "min", "max"}
# Each task, with the part of the report that it makes and the options that it takes.
_TASKS = {
    "questions": (
        "answers",
        _REPORTING | {"limit", "seed", "kinds", "quotes", "baseline", "drafts", "no_judge", "restart"},
    ),
    "rescore": ("answers", {"min", "max", "no_judge"}),
    "claims": ("claims", _REPORTING | {"limit", "seed", "no_judge"}),
    "scifact": ("scifact", _REPORTING | {"limit", "seed", "no_judge", "split"}),
    "beir": ("retrieval", _REPORTING | {"limit", "seed", "split"}),
    "starter": ("", {"limit", "seed"}),
}


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what to do (default: answer the bundled questions on the sample)")
    task = group.add_mutually_exclusive_group().add_argument
    task("--questions", type=_path, metavar="FILE", help="answer these questions from your library")
    task("--rescore", type=_path, metavar="DIR", help="score a saved run again, without a language model")
    task("--claims", type=_path, metavar="FILE", help="test the checker and the judge on labelled sentences")
    task("--scifact", type=_path, metavar="DIR", help="test them on SciFact's human labels")
    task("--beir", type=_path, metavar="DIR", help="score retrieval on a folder in BEIR's format")
    task("--starter", type=_path, metavar="FILE", help="draft questions about your library into a new file")

    option = parser.add_argument
    option(
        "--out", type=_path, metavar="DIR", help="where the answers and report.html go; a run resumes there"
    )
    option("--limit", type=_count, metavar="N", help="a seeded sample of N, with every kind in it")
    option("--seed", type=int, metavar="N", help="of that sample (default: 0)")
    option("--kinds", type=_names, metavar="A,B", help="only questions of these kinds")
    option("--quotes", action="store_true", default=None, help="answer with quotes; use no language model")
    option(
        "--baseline",
        type=_count,
        nargs="?",
        const=BASELINE_QUESTIONS,
        metavar="N",
        help=f"also put N questions to LlamaIndex's CitationQueryEngine (default: {BASELINE_QUESTIONS})",
    )
    option("--drafts", type=_path, metavar="FILE", help="keep the model's replies here, and replay them")
    option("--no-judge", action="store_true", default=None, help="leave out the judge, which is slow")
    option("--restart", action="store_true", default=None, help="set the saved answers aside and ask again")
    option("--split", metavar="NAME", help="of --beir or --scifact (default: test)")
    option("--min", action="append", metavar="NAME=X", help="exit 1 if a figure is lower: --min correct=0.8")
    option("--max", action="append", metavar="NAME=X", help="exit 1 if a figure is higher")


def run(
    args: Namespace, open_library: Callable[[bool], "Library"], open_writer: Callable[[], "ManagedWriter"]
) -> int:
    task = next((name for name in _TASKS if getattr(args, name)), "questions")
    section, allowed = _TASKS[task]
    for name in sorted(set().union(*(options for _, options in _TASKS.values())) - allowed):
        if getattr(args, name) is not None:
            raise CitewellError(f"--{name.replace('_', '-')} does not go with --{task}. Leave it out.")
    if args.quotes and (args.baseline or args.drafts):
        raise CitewellError("--baseline and --drafts need a language model. Leave them out, or --quotes.")
    thresholds = [Threshold.parse(text, "min", section) for text in args.min or ()]
    thresholds += [Threshold.parse(text, "max", section) for text in args.max or ()]

    from eval.tasks import Tasks
    from index_store.progress import terminal_progress

    # Standard output is for the result alone, whatever a model library prints.
    with redirect_stdout(sys.stderr), terminal_progress() as progress:
        tasks = Tasks(args, open_library, open_writer, progress)
        result = getattr(tasks, task)()
    if task == "starter":
        note = f"Wrote {result} model-written questions to {args.starter}. Read and correct them before use."
        print(json.dumps({"questions": result, "file": str(args.starter)}) if args.json else note)
        return 0
    folder, summary, rows = result
    return _report(folder, section, summary, rows, thresholds, as_json=args.json)


def _report(
    folder: Path,
    section: str,
    summary: dict[str, Any],
    rows: list[dict[str, Any]],
    thresholds: list[Threshold],
    *,
    as_json: bool,
) -> int:
    from eval.report import as_json_fields, save_report
    from eval.terminal import print_tables

    page = save_report(folder, section, summary, rows)
    fields = as_json_fields(section, summary)
    results = [threshold.check(fields) for threshold in thresholds]
    if as_json:
        print(json.dumps({**fields, "thresholds": results, "report": str(page)}))
    else:
        print_tables(section, summary, page)
    missed = [describe(result) for result in results if not result["met"]]
    if thresholds and summary.get("unfinished"):
        missed.append("the run is unfinished")
    if missed:
        log.error("Thresholds not met: %s. See %s.", "; ".join(missed), page)
    return 1 if missed else 0


def _path(text: str) -> Path:
    if not text.strip():
        raise ArgumentTypeError("it is empty")
    return Path(text).expanduser()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]
