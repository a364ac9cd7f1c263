"""--batch: a JSON object a line in, a JSON object a line out."""

import codecs
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from index_store.errors import CitewellError
from ui.cli.failures import Incomplete, explain
from ui.cli.output import Output

Request = dict[str, Any]


def read_batch(name: str) -> list[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As PowerShell writes files.
        data = data.decode("utf-16", "replace").encode()
    lines = [(number, line) for number, line in enumerate(data.splitlines(), 1) if line.strip()]
    if not lines:
        raise CitewellError(f"The batch {name} is empty. Give one JSON object a line.")
    return lines


def run_batch(lines: list[tuple[int, bytes]], respond: Callable[[Request], Request], out: Output) -> None:
    failures = []
    for number, line in lines:
        try:
            reply = respond(_parse(line))
        except Exception as error:
            failures.append(f"Line {number}: {explain(error)[0]}")
            reply = {"error": failures[-1]}
        out.json(reply)
    if failures:
        raise Incomplete(f"{len(failures)} of {len(lines)} lines failed. {failures[0]}")


def text_field(request: Request, name: str) -> str:
    if not isinstance(request.get(name), str):
        raise CitewellError(f'There is no text under "{name}". Write {{"{name}": "..."}}.')
    return valid_text(request[name])


def text_list_field(request: Request, name: str) -> list[str]:
    values = request.get(name) or []
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise CitewellError(f'"{name}" is not a list of strings. Write {{"{name}": ["..."]}}.')
    return [valid_text(value) for value in values]


def valid_text(text: str) -> str:
    """Arguments and JSON can hold lone surrogates, which tokenizers and SQLite refuse."""
    return text.encode(errors="replace").decode()


def _parse(line: bytes) -> Request:
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise CitewellError("This is not a JSON object in UTF-8. Give one object a line.")
    return request
