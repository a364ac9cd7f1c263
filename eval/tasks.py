"""What `citewell eval` can be asked to do. Each task checks its input before it loads a model."""

import logging
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from eval.agreement import Pair, measure_agreement, read_claims, read_scifact
from eval.asking import ask_engine
from eval.digest import digest
from eval.drafts import Drafts, DraftWriter
from eval.judge import Judge, NliModel
from eval.questions import BUNDLED, of_kinds, read_questions, tie_to_library
from eval.retrieval import measure_retrieval, read_queries
from eval.run import Plan, Run, settings_of
from eval.sampling import sample
from eval.scoring import score
from eval.starter import draft_questions
from index_store.errors import CitewellError
from index_store.library import Library
from index_store.locations import data_folder
from index_store.progress import Progress
from rag.answer import Check
from rag.ollama import ManagedWriter
from rag.writer import Writer, WriterError

if TYPE_CHECKING:
    from rag.engine import Engine

log = logging.getLogger(__name__)

STARTER_QUESTIONS = 20
Result = tuple[Path, dict[str, Any], list[dict[str, Any]]]  # The folder, the figures, a row for each item.


def make_engine(library: Library, writer: Writer | None = None) -> "Engine":
    from rag.engine import Engine

    return Engine(library, writer)


class Tasks:
    def __init__(
        self,
        args: Namespace,
        open_library: Callable[[bool], Library],
        open_writer: Callable[[], ManagedWriter],
        progress: Progress,
    ) -> None:
        self._args = args
        self._open_library = open_library
        self._open_writer = open_writer
        self._progress = progress
        self._seed = args.seed or 0
        self._split = args.split or "test"
        self._home = data_folder() / "eval"

    def questions(self) -> Result:
        args = self._args
        path = args.questions or BUNDLED
        questions = of_kinds(read_questions(path), args.kinds)
        drafts = Drafts(args.drafts)
        if args.out:
            _make_folder(args.out)
        if args.library and not args.questions:
            log.warning("The bundled questions run on the sample. Give --questions to test your library.")
        with ExitStack() as held:
            # The library and the writer are let go before the judge, which needs the memory, is loaded.
            with self._library(use_sample=not args.questions) as library, ExitStack() as writing:
                questions = sample(tie_to_library(questions, library, path), args.limit, self._seed)
                managed = None if args.quotes else self._writer(writing, drafts)
                plan = Plan(
                    settings=settings_of(library, managed.name if managed else None),
                    source=path.name if args.questions else "bundled, model-written",
                    seed=self._seed,
                    questions=questions,
                    baseline=args.baseline or 0,
                )
                run = Run(args.out or self._home / "runs" / digest(plan.settings, plan.source)[:8])
                held.enter_context(_alone_in(run.folder))
                run.begin(plan, restart=bool(args.restart))
                self._answer(run, plan, library, managed, drafts)
            return run.folder, *score(run, self._judge(), self._progress)

    def rescore(self) -> Result:
        run = Run(self._args.rescore)
        return run.folder, *score(run, self._judge(), self._progress)

    def claims(self) -> Result:
        with self._library() as library:
            pairs = read_claims(self._args.claims, library)
            engine = make_engine(library)
            return self._agreement(self._args.claims.name, pairs, lambda p: engine.check(p.claim, p.paper.id))

    def scifact(self) -> Result:
        pairs = read_scifact(self._args.scifact, self._split)
        with Library(self._home / "empty") as library:
            engine = make_engine(library)
            return self._agreement(self._split, pairs, lambda p: engine.check_against(p.claim, p.paper))

    def beir(self) -> Result:
        args = self._args
        queries = sample(read_queries(args.beir, self._split), args.limit, self._seed)
        corpus = args.beir / "corpus.jsonl"
        folder = self._folder()
        # A benchmark's corpus is never added to a library of the user's.
        own = self._home / "corpora" / digest(str(corpus.resolve()))[:8]
        with self._library() if args.library or args.sample else Library(own) as library:
            if library.folder == own.absolute():
                library.add([corpus], self._progress)
            summary = measure_retrieval(make_engine(library), corpus, queries, self._progress)
        return folder, {"source": f"{args.beir}, {self._split}", **summary}, []

    def starter(self) -> int:
        path, count = self._args.starter, self._args.limit or STARTER_QUESTIONS
        if path.exists():
            raise CitewellError(f"{path} exists already. Give --starter the name of a new file.")
        _make_folder(path.parent)
        with self._library() as library, self._open_writer() as writer:
            writer.prepare(self._progress)
            return draft_questions(library, writer, path, count, self._seed, self._progress)

    def _answer(
        self, run: Run, plan: Plan, library: Library, managed: ManagedWriter | None, drafts: Drafts
    ) -> None:
        def ready() -> ManagedWriter:
            assert managed is not None
            managed.prepare(self._progress)
            if managed.name != plan.settings["writer"]:
                raise WriterError(f"{plan.settings['writer']} is not available. Name a model with --model.")
            return managed

        def watching(connect: Callable[[], Writer]) -> DraftWriter:
            return DraftWriter(plan.settings["writer"], connect, drafts)

        pending = run.pending("citewell", plan.questions)
        if saved := len({question.key for question in plan.questions}) - len(pending):
            log.warning("Using %d saved answers from %s; --restart asks again.", saved, run.folder)
        if pending:
            writer = watching(ready) if managed else None
            engine = make_engine(library, writer)
            engine.warm()
            run.answer(pending, partial(ask_engine, engine, writer), "Answering", self._progress)
        if pending := run.pending("baseline", plan.questions[: plan.baseline]):
            from eval.baseline import Baseline, wide_writer

            baseline = Baseline(library, watching(lambda: wide_writer(ready())))
            run.answer(pending, baseline.ask, "Answering (baseline)", self._progress)

    def _writer(self, stack: ExitStack, drafts: Drafts) -> ManagedWriter | None:
        """The writer, started unless there are drafts of its to play. None if the run goes on with quotes."""
        args = self._args
        writer = stack.enter_context(self._open_writer())
        try:
            if not drafts.has_model(writer.name):
                writer.prepare(self._progress)
        except WriterError as fault:
            if (
                args.baseline or args.drafts or args.min or args.max
            ):  # Quotes would pass for the model's work.
                raise CitewellError(f"{fault} To measure without a language model, pass --quotes.") from fault
            log.warning("%s Measuring answers made of quotes instead.", fault)
            return None
        return writer

    def _agreement(self, source: str, pairs: list[Pair], check: Callable[[Pair], Check]) -> Result:
        folder = self._folder()
        pairs = sample(pairs, self._args.limit, self._seed)
        summary, rows = measure_agreement(pairs, check, self._judge(), self._progress)
        return folder, {"source": source, **summary}, rows

    @contextmanager
    def _library(self, use_sample: bool = False) -> Iterator[Library]:
        with self._open_library(use_sample) as library:
            if not library.count():
                raise CitewellError(f"{library.folder} holds no papers. Add some with `citewell add PATH`.")
            yield library

    def _judge(self) -> Judge | None:
        return None if self._args.no_judge else Judge(NliModel(), self._home / "verdicts.jsonl")

    def _folder(self) -> Path:
        return _make_folder(self._args.out or self._home / "benchmarks")


def _make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as fault:
        raise CitewellError(f"Cannot use {folder} as a folder: {fault.strerror}. Choose another.") from fault
    return folder


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    try:
        lock = FileLock(_make_folder(folder) / "run.lock").acquire(blocking=False)
    except Timeout:
        raise CitewellError(f"Another run is using {folder}. Wait for it, or choose another --out.") from None
    with lock:
        yield
