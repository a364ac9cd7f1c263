"""Commands that put questions to the engine: search, ask and check, and the chat and the eval."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from rag.answer import Answer, Check
from ui.cli import library_commands
from ui.cli.batch import Request, read_batch, run_batch, text_field, text_list_field
from ui.cli.opening import open_engine, open_library, open_library_to_change, open_writer
from ui.cli.output import Output, tell
from ui.cli.render import show_answer, show_check, show_papers


def search(args: Namespace, out: Output) -> None:
    reply = _json_replies(args, out, {"query": args.text})
    with open_engine(args) as engine:

        def respond(request: Request) -> Request:
            return {
                "papers": [paper.to_json() for paper in engine.search(text_field(request, "query"), args.k)]
            }

        if out.as_json:
            reply(respond)
        else:
            show_papers(out, engine.search(args.text, args.k))


def check(args: Namespace, out: Output) -> None:
    reply = _json_replies(args, out, {"claim": args.text})
    with open_engine(args) as engine:
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()  # The embedder does this as it loads, but a check of one paper needs none.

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

    reply = _json_replies(args, out, {"question": args.text})
    with open_engine(args) as engine, ExitStack() as stack:
        writer = None if args.quotes else OnDemandWriter(stack.enter_context(open_writer(args)))
        engine.writer = writer

        def stream(question: str, history: list[Answer]) -> Iterator[Answer]:
            snapshots = engine.stream(question, history, quotes=args.quotes)
            return writer.without_set_up_time(snapshots) if writer else snapshots

        def respond(request: Request) -> Request:
            chat: list[Answer] = []
            for question in [*text_list_field(request, "history"), text_field(request, "question")]:
                *_, answer = stream(question, list(chat))
                chat.append(answer)
            return chat[-1].to_json()

        if out.as_json:
            reply(respond)
        else:
            show_answer(out, stream(args.text, []))


def chat(args: Namespace, out: Output) -> None:
    with open_library_to_change(args) if args.paths else open_library(args, sample=False) as library:
        if args.paths:
            report = library_commands.add_sources(library, args.paths)
            tell(library_commands.summarise(report, library))
            library_commands.tell_skipped(report)
        from ui.page import serve

        with open_writer(args) as writer:
            serve(library, writer, port=args.port, open_browser=not args.no_browser, sample=args.sample)


def evaluate(args: Namespace, out: Output) -> int:
    from eval import command

    return command.run(
        args, lambda sample: open_library(args, sample or args.sample), lambda: open_writer(args)
    )


def _json_replies(
    args: Namespace, out: Output, single: Request
) -> Callable[[Callable[[Request], Request]], None]:
    """Reads any batch now, before the models load. The result prints a responder's reply to each request."""
    if args.batch is None:
        return lambda respond: out.json(respond(single))
    lines = read_batch(args.batch)
    return lambda respond: run_batch(lines, respond, out)
