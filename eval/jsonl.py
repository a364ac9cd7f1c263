"""Files of one JSON object a line: a user's, checked before use, and ours, which only grow."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from index_store.errors import CitewellError

T = TypeVar("T")
Row = TypeVar("Row", bound=BaseModel)
MAX_NAMED = 8


def read_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as fault:
        raise CitewellError(f"Cannot read {path}: {fault.strerror}. Check the path.") from fault
    except UnicodeDecodeError:
        raise CitewellError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from None
    # Not splitlines(): JSON strings may hold U+2028.
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def read_checked(path: Path, parse: Callable[[dict[str, Any], int], T]) -> list[T]:
    """Parse every line, or raise one error that names the bad ones. `parse` raises ValueError."""
    items, faults = [], []
    for number, line in read_lines(path):
        try:
            items.append(parse(_object(line), number))
        except ValueError as fault:
            faults.append(f"line {number}: {_describe(fault)}")
    require_no_faults(path, faults, "Correct the file; docs/eval.md gives its format.")
    if not items:
        raise CitewellError(f"{path} is empty. Put one JSON object on each line; see docs/eval.md.")
    return items


def require_no_faults(path: Path, faults: list[str], remedy: str) -> None:
    if faults:
        more = f"; and {len(faults) - MAX_NAMED} more" if len(faults) > MAX_NAMED else ""
        raise CitewellError(f"{path}, {'; '.join(faults[:MAX_NAMED])}{more}. {remedy}")


def _object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
        json.dumps(value, ensure_ascii=False).encode()  # A lone surrogate could never be saved or shown.
    except (ValueError, RecursionError):
        raise ValueError("not valid JSON") from None
    if not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def _describe(fault: ValueError) -> str:
    if not isinstance(fault, ValidationError):
        return str(fault)
    first = fault.errors()[0]
    message = first["msg"].removeprefix("Value error, ")
    return f"`{first['loc'][0]}`: {message[0].lower()}{message[1:]}" if first["loc"] else message


class Journal(Generic[Row]):
    """Rows saved one at a time. A kill in mid-write costs only the row being written."""

    def __init__(self, path: Path, row: type[Row]) -> None:
        self.path = path
        self._row = row

    def read(self) -> list[Row]:
        rows = []
        for number, line in read_lines(self.path) if self.path.exists() else []:
            try:
                rows.append(self._row.model_validate_json(line))
            except ValidationError as fault:
                torn = line.startswith("{") and fault.errors()[0]["type"] == "json_invalid"
                if not torn:
                    raise CitewellError(
                        f"{self.path}, line {number}, is not a saved {self._row.__name__.lower()}. "
                        "Move the file away, or choose another path."
                    ) from None
        return rows

    def append(self, row: Row) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            after_torn_line = file.read(1) not in (b"", b"\n")
            # ASCII, so that a torn line cannot end inside a character.
            file.write(b"\n" * after_torn_line + json.dumps(row.model_dump(mode="json")).encode() + b"\n")


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.write_text(text, encoding="utf-8", errors="replace")
    partial.replace(path)
