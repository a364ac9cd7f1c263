"""Printing. Abstracts, file names and models' replies pass through here, and stay text."""

import json
import re
import shutil
import sys
import textwrap
from typing import Any, TextIO

from tqdm import tqdm

# Escape sequences can rewrite a terminal's screen or clipboard, and direction overrides reorder its text.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
MAX_WIDTH = 100


def harmless(text: str) -> str:
    return CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def tell(message: str) -> None:
    """One line on standard error, above any progress bar."""
    tqdm.write(one_line(message), file=sys.stderr)


class Output:
    """Standard output, for results alone."""

    def __init__(self, stream: TextIO, as_json: bool) -> None:
        self.stream = stream
        self.as_json = as_json

    def json(self, value: dict[str, Any]) -> None:
        print(json.dumps(value), file=self.stream, flush=True)

    def line(self, text: str = "", indent: int = 0, hang: int = 0, faint: bool = False) -> None:
        """One line of text, which a terminal gets wrapped between words."""
        text = " " * indent + harmless(re.sub(r"[\r\n]+", " ", text))
        if self.stream.isatty():
            width = max(40, min(MAX_WIDTH, shutil.get_terminal_size().columns))
            margin = " " * (indent + hang)
            text = textwrap.fill(
                text, width, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
            )
            text = f"\x1b[2m{text}\x1b[0m" if faint else text
        print(text, file=self.stream, flush=True)

    def result(self, value: dict[str, Any], text: str) -> None:
        if self.as_json:
            self.json(value)
        else:
            self.line(text)

    def document(self, text: str) -> None:
        """A file's content: byte for byte in UTF-8, unless it goes to a terminal."""
        if self.stream.isatty():
            self.stream.write(harmless(text.replace("\r\n", "\n")))
        else:
            self.stream.buffer.write(text.encode())
        self.stream.flush()
