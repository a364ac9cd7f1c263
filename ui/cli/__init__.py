"""The `citewell` command."""

import atexit
import logging
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from ui.cli.failures import Incomplete, explain
from ui.cli.output import Output, tell

QUIET_LIBRARIES = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
    "TRANSFORMERS_VERBOSITY": "error",
}


def main() -> NoReturn:
    """The program's entry point: it takes over the process's signals, logging and streams."""
    signal.signal(signal.SIGTERM, _interrupt)
    if not sys.flags.dev_mode:
        _quieten_libraries()
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    # An ordinary exit would wait for a model's download to finish, and can crash a thread that is in torch.
    try:
        atexit._run_exitfuncs()
        sys.stdout.flush()
    finally:
        os._exit(status)


def run(argv: Sequence[str]) -> int:
    out = Output(sys.stdout, as_json=any(word.split("=")[0] in ("--json", "--batch") for word in argv))
    try:
        from ui.cli.parser import parse  # Here, so that an early Ctrl-C is one line too.

        args = parse(argv)
        return args.command(args, out) or 0
    except (Exception, KeyboardInterrupt) as error:
        if sys.flags.dev_mode:
            raise
        message, status = explain(error)
        tell(f"citewell: {message}")
        if out.as_json and not isinstance(error, Incomplete):
            with suppress(OSError):
                out.json({"error": message})
        return status


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


class _TellHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def _quieten_libraries() -> None:
    """Leave standard error to our own warnings and progress."""
    for name, value in QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)
    warnings.simplefilter("ignore")
    logging.getLogger().addHandler(logging.NullHandler())
    for package in ("index_store", "rag", "eval", "ui"):
        logging.getLogger(package).addHandler(_TellHandler(logging.WARNING))
