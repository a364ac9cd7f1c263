"""The figures as tables in a terminal."""

from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as Grid

from eval.stats import Figure
from eval.tables import count_text, interval_text, tables, value_text

LOG_WIDTH = 120


def print_tables(section: str, summary: dict[str, Any], page: Path) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = LOG_WIDTH
    for table in tables(section, summary):
        grid = Grid("", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        grid.columns[0].no_wrap = table.dense
        for column in table.columns:
            grid.add_column(column.replace(" ", "\n") if table.dense else column, overflow="fold")
        for label, figures in table.rows:
            grid.add_row(_printable(label), *(_cell(figure, table.dense) for figure in figures))
        console.print(_printable(table.title), style="bold")
        console.print(grid)
        console.print(_printable(" ".join(table.notes)), style="dim", end="\n\n" if table.notes else "\n")
    console.print(_printable(f"Brackets hold 95% intervals. Report: {page}"), soft_wrap=True)


def _cell(figure: Figure, dense: bool) -> str:
    if dense:
        brief = count_text(figure) if figure["unit"] == "share" else value_text(figure)
        return brief if figure["total"] else "-"
    interval = f"[{interval_text(figure)}]" if interval_text(figure) else ""
    return f"{value_text(figure):>5} {count_text(figure):>7} {interval}".rstrip()


def _printable(text: str) -> str:
    # Kinds and names come from files, and an escape sequence could rewrite the screen.
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
