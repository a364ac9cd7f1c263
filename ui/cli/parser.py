"""The commands and their options. docs/commands.md describes them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from eval import command as eval_command
from index_store.export import FORMAT_OF_SUFFIX
from ui.cli import bench, library_commands, question_commands
from ui.cli.batch import valid_text
from ui.cli.doctor import doctor
from ui.cli.failures import UsageError

DESCRIPTION = "Ask your paper abstracts questions. Every sentence is checked against the sentence it cites."
EPILOG = (
    "With no command, citewell runs chat. Options follow the command: `citewell COMMAND --help` lists them."
)


class Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break with the next new option.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> Namespace:
    parser = Parser(prog="citewell", description=DESCRIPTION, epilog=EPILOG)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    _add_question_commands(commands)
    _add_library_commands(commands)
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help")):
        if commands.choices.keys() & argv:
            parser.error("options follow the command")
        argv = ["chat", *argv]
    args, rest = parser.parse_known_args(argv)
    if rest:
        hint = " (put text in quotation marks)" if "text" in args and not rest[0].startswith("-") else ""
        commands.choices[argv[0]].error(f"unrecognised arguments: {' '.join(rest)}{hint}")
    return args


def _add_question_commands(commands: Any) -> None:
    chat = _command(
        commands, "chat", question_commands.chat, "open the chat in a browser", model=True, json=False
    )
    chat.add_argument(
        "paths", nargs="*", type=_filled, metavar="PATH", help="files, folders or URLs to add first"
    )
    chat.add_argument("--port", type=_number(0, 65535), metavar="N", help="default: a free one")
    chat.add_argument("--no-browser", action="store_true", help="only print the address")
    chat.add_argument(
        "--host",
        type=_filled,
        default="127.0.0.1",
        metavar="ADDRESS",
        help="to share it; needs CITEWELL_PASSWORD",
    )
    chat.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a further name that it goes by"
    )

    ask = _command(commands, "ask", question_commands.ask, "answer a question, with citations", model=True)
    _text_or_batch(ask, "QUESTION", '{"question": "...", "history": ["earlier question"]}')
    ask.add_argument("--quotes", action="store_true", help="answer in quotes, with no language model")
    _out_option(ask)
    _filter_options(ask)

    compare = _command(commands, "compare", question_commands.compare, "set papers side by side")
    compare.add_argument("ids", nargs="+", type=valid_text, metavar="ID")
    compare.add_argument(
        "--columns",
        type=valid_text,
        default="",
        metavar="A,B",
        help="default: problem, method, headline result",
    )
    _out_option(compare)

    search = _command(commands, "search", question_commands.search, "find papers, best first")
    _text_or_batch(search, "QUERY", '{"query": "..."}')
    search.add_argument("-k", type=_number(1), default=10, metavar="N", help="how many (default: 10)")
    _filter_options(search)

    check = _command(commands, "check", question_commands.check, "check a sentence against the abstracts")
    _text_or_batch(check, "SENTENCE", '{"claim": "...", "paper": "ID"}')
    check.add_argument("--paper", type=valid_text, metavar="ID", help="check against this paper alone")

    evaluate = _command(
        commands, "eval", question_commands.evaluate, "measure answers and citations", model=True
    )
    eval_command.add_arguments(evaluate)

    speed = _command(commands, "bench", bench.bench, "measure speed and memory", model=True)
    speed.add_argument(
        "paths",
        nargs="*",
        type=_path,
        metavar="PATH",
        help="abstracts to import and scale up (default: the sample)",
    )
    speed.add_argument("--only", action="append", choices=bench.PARTS, help="repeatable; default: all")
    speed.add_argument(
        "--questions", type=_path, metavar="FILE", help="about your library; default: the sample's"
    )
    speed.add_argument(
        "--limit", type=_number(1), default=8, metavar="N", help="answers to time (default: 8)"
    )
    speed.add_argument(
        "--keep", type=_path, metavar="DIR", help="keep the scaled-up libraries here, to use again"
    )


def _add_library_commands(commands: Any) -> None:
    add = _command(commands, "add", library_commands.add, "add the abstracts in files, folders or URLs")
    add.add_argument("paths", nargs="+", type=_filled, metavar="PATH")

    services = commands.add_parser("fetch", help="add abstracts from arXiv or OpenReview")
    services = services.add_subparsers(metavar="SERVICE", required=True)
    arxiv = _command(services, "arxiv", library_commands.fetch_arxiv, "add the results of an arXiv search")
    arxiv.add_argument("query", type=valid_text, metavar="QUERY", help="words, or a query in arXiv's syntax")
    arxiv.add_argument(
        "--limit", type=_number(1), default=1000, metavar="N", help="at most N (default: 1000)"
    )
    venue = _command(
        services, "openreview", library_commands.fetch_openreview, "add a venue's accepted papers"
    )
    venue.add_argument("venue", type=valid_text, metavar="VENUE", help="such as ICML.cc/2025/Conference")
    venue.add_argument("--limit", type=_number(1), metavar="N", help="at most N (default: all)")
    venue.add_argument(
        "--username", metavar="EMAIL", help="the password is asked for, or is OPENREVIEW_PASSWORD"
    )

    _command(commands, "papers", library_commands.papers, "list the papers and their ids")

    remove = _command(commands, "remove", library_commands.remove, "remove papers")
    which = remove.add_mutually_exclusive_group(required=True)
    which.add_argument("ids", nargs="*", type=valid_text, default=[], metavar="ID")
    which.add_argument("--source", type=_path, metavar="FILE", help="the papers that came from this file")

    export = _command(
        commands, "export", library_commands.export, "write the library, or some papers, to a file"
    )
    export.add_argument("ids", nargs="*", type=valid_text, metavar="ID", help="default: all")
    formats = list(FORMAT_OF_SUFFIX.values())
    export.add_argument("--format", choices=formats, help="default: by the suffix of --out, else bibtex")
    export.add_argument("--out", type=_path, metavar="FILE", help="default: standard output")

    reindex = _command(
        commands, "reindex", library_commands.reindex, "complete the index, or change the embedder"
    )
    reindex.add_argument("--embedder", metavar="NAME", help="a sentence-transformers model to change to")

    _command(commands, "doctor", doctor, "report each component, and the fix for what is wrong", model=True)


def _command(
    commands: Any, name: str, run: Callable[..., Any], summary: str, model: bool = False, json: bool = True
) -> ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(command=run)
    shared = parser.add_argument_group("shared options")
    library = shared.add_mutually_exclusive_group()
    library.add_argument(
        "--library", type=_path, metavar="DIR", help="the library's folder (CITEWELL_LIBRARY)"
    )
    library.add_argument("--sample", action="store_true", help="use the bundled sample")
    if model:
        shared.add_argument(
            "--model", metavar="NAME", help="an Ollama model, or hf:OWNER/NAME (CITEWELL_MODEL)"
        )
    if json:
        shared.add_argument("--json", action="store_true", help="print JSON alone")
    return parser


def _out_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=_path,
        metavar="FILE",
        help="also write it as .md or .csv, or its papers as .bib, .ris or .json",
    )


def _filter_options(parser: ArgumentParser) -> None:
    option = parser.add_argument_group("filters (repeat one for any of several values)").add_argument
    for name, metavar in (("--venue", "NAME"), ("--author", "NAME"), ("--paper", "ID")):
        option(
            name, action="append", default=[], type=lambda text: valid_text(_filled(text)), metavar=metavar
        )
    for name in ("--year", "--since", "--until"):
        option(name, type=_number(1, 9999), metavar="YEAR")


def _text_or_batch(parser: ArgumentParser, name: str, example: str) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("text", nargs="?", type=lambda text: valid_text(_filled(text)), metavar=name)
    which.add_argument(
        "--batch", type=_filled, metavar="FILE", help=f"lines of {example}; - is standard input"
    )


def _filled(text: str) -> str:
    # An unset shell variable must not come to mean the working directory.
    if not text.strip():
        raise ArgumentTypeError("it is empty")
    return text


def _path(text: str) -> Path:
    return Path(_filled(text)).expanduser()


def _number(low: int, high: int = 1_000_000) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return convert
