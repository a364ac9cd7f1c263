"""The `citewell` command. Every way of failing ends here, as one line and an exit status."""

import errno
import logging
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType

from index_store.errors import CitewellError
from ui.cli.output import Incomplete, Output, tell
from ui.cli.parser import UsageError, parse

QUIET_LIBRARIES = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
    "TRANSFORMERS_VERBOSITY": "error",
}


def main() -> int:
    """The program's entry point: it takes over the process's signals, logging and streams."""
    signal.signal(signal.SIGTERM, _interrupt)
    if not sys.flags.dev_mode:
        _quieten_libraries()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        # Already reported. Python would try again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def run(argv: Sequence[str]) -> int:
    out = Output(sys.stdout, as_json=any(word.split("=")[0] in ("--json", "--batch") for word in argv))
    try:
        args = parse(argv)
        return args.command(args, out) or 0
    except (Exception, KeyboardInterrupt) as error:
        if sys.flags.dev_mode:
            raise
        message, status = _explain(error)
        tell(f"citewell: {message}")
        if out.as_json and not isinstance(error, Incomplete):
            with suppress(OSError):
                out.json({"error": message})
        return status


def _explain(error: BaseException) -> tuple[str, int]:
    match error:
        case UsageError():
            return str(error), 2
        case CitewellError():
            return str(error), 1
        case KeyboardInterrupt():
            return "Interrupted. Nothing is lost; run the same command to finish.", 130
        case BrokenPipeError():
            return "The output was closed before its end. Write it to a file to get all of it.", 141
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return "The disk is full. Free some space, then run the same command.", 1
        case OSError(filename=name) if name:
            return f"{name}: {error.strerror}. Check the path and its permissions.", 1
    return f"Unexpected {type(error).__name__}: {error}. Set PYTHONDEVMODE=1 for the traceback.", 1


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
