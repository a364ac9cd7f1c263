"""Commands that put questions to the engine: search, ask and check, and the chat and the eval."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from index_store.errors import CitewellError
from index_store.library import Library
from rag.answer import Answer, Check
from rag.filters import Filter
from ui.cli import library_commands
from ui.cli.batch import Request, read_batch, run_batch, text_field, text_list_field
from ui.cli.failures import UsageError
from ui.cli.opening import open_engine, open_library, open_library_to_change, open_writer
from ui.cli.output import Output, tell
from ui.cli.render import show_answer, show_check, show_papers
from ui.documents import ANSWER_SUFFIXES, SAMPLE_NOTE, answer_file


def search(args: Namespace, out: Output) -> None:
    reply = _json_replies(args, out, {"query": args.text})
    with open_engine(args) as engine:
        find = partial(engine.search, k=args.k, within=_filter(args, engine.library))
        if out.as_json:
            reply(
                lambda request: {"papers": [paper.to_json() for paper in find(text_field(request, "query"))]}
            )
        elif found := find(args.text):
            show_papers(out, found)
        else:
            tell("No paper passes the filter.")


def check(args: Namespace, out: Output) -> None:
    reply = _json_replies(args, out, {"claim": args.text})
    with open_engine(args) as engine:

        def checked(request: Request) -> Check:
            paper = args.paper if request.get("paper") is None else text_field(request, "paper")
            return engine.check(text_field(request, "claim"), paper)

        if out.as_json:
            reply(lambda request: checked(request).to_json())
        else:
            found = checked({"claim": args.text})
            cited = engine.library.get(list(dict.fromkeys(span.paper for span in found.citations)))
            show_check(out, found, cited)


def ask(args: Namespace, out: Output) -> None:
    from ui.cli.on_demand import OnDemandWriter

    if args.out and args.batch:
        raise UsageError("--out takes one answer. Leave out --batch, or redirect the output.")
    _require_format(args.out)
    reply = _json_replies(args, out, {"question": args.text})
    with open_engine(args) as engine, ExitStack() as stack:
        within = _filter(args, engine.library)
        writer = None if args.quotes else OnDemandWriter(stack.enter_context(open_writer(args)))
        engine.writer = writer

        def stream(question: str, history: list[str]) -> Iterator[Answer]:
            snapshots = engine.stream(question, history, quotes=args.quotes, within=within)
            return _saving(writer.without_set_up_time(snapshots) if writer else snapshots, args)

        def respond(request: Request) -> Request:
            *_, answer = stream(text_field(request, "question"), text_list_field(request, "history"))
            return answer.to_json()

        if out.as_json:
            reply(respond)
        else:
            show_answer(out, stream(args.text, []), [SAMPLE_NOTE] * args.sample)


def compare(args: Namespace, out: Output) -> None:
    from rag.comparison import read_columns

    _require_format(args.out)
    with open_engine(args) as engine:
        (answer,) = _saving([engine.compare(args.ids, read_columns(args.columns))], args)
    if out.as_json:
        out.json(answer.to_json())
    else:
        show_answer(out, [answer], [SAMPLE_NOTE] * args.sample)


def chat(args: Namespace, out: Output) -> None:
    from ui.server import access_for, listen, serve

    access = access_for(args.host)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(args.port, args.host))
        library = stack.enter_context(
            open_library_to_change(args) if args.paths else open_library(args, False)
        )
        if args.paths:  # The chat embeds them while it serves.
            report = library_commands.store_sources(library, args.paths)
            tell(library_commands.summarise(report, library))
            library_commands.tell_skipped(report)
        writer = stack.enter_context(open_writer(args))
        names = [args.host, *args.allow_host]
        serve(
            library,
            writer,
            listener,
            access,
            names=names,
            open_browser=not args.no_browser,
            sample=args.sample,
        )


def evaluate(args: Namespace, out: Output) -> int:
    from eval import command

    return command.run(
        args, lambda sample: open_library(args, sample or args.sample), lambda: open_writer(args)
    )


def _filter(args: Namespace, library: Library) -> Filter:
    years = (args.since or args.year, args.until or args.year)
    papers = [paper.id for paper in library.require(args.paper)]
    return Filter(tuple(args.venue), years, tuple(args.author), tuple(papers))


def _require_format(file: Path | None) -> None:
    if file and file.suffix.lower() not in ANSWER_SUFFIXES:
        raise CitewellError(f"The format of {file} is unknown. End its name in {', '.join(ANSWER_SUFFIXES)}.")
    if file and not file.parent.is_dir():
        raise CitewellError(f"There is no folder {file.parent}. Make it, or choose another --out.")


def _saving(snapshots: Iterable[Answer], args: Namespace) -> Iterator[Answer]:
    for answer in snapshots:
        yield answer
        if answer.done and args.out:
            args.out.write_bytes(answer_file(answer, args.out.suffix.lower(), sample=args.sample).encode())


def _json_replies(
    args: Namespace, out: Output, single: Request
) -> Callable[[Callable[[Request], Request]], None]:
    """Reads any batch now, before the models load. The result prints a responder's reply to each request."""
    if args.batch is None:
        return lambda respond: out.json(respond(single))
    lines = read_batch(args.batch)
    return lambda respond: run_batch(lines, respond, out)
