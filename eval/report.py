"""Save what was measured as JSON and as one HTML page that needs no other file."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from eval import tables
from eval.jsonl import write_whole

SECTIONS = ("answers", "claims", "scifact", "retrieval")


def as_json_fields(section: str, summary: dict[str, Any]) -> dict[str, Any]:
    return summary if section == "answers" else {section: summary}


def save_report(folder: Path, section: str, summary: dict[str, Any], rows: list[dict[str, Any]]) -> Path:
    """Put this section in the folder's report, beside those that earlier commands left there."""
    details = folder / "details"
    details.mkdir(exist_ok=True)
    measured = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
    write_whole(
        details / f"{section}.json", json.dumps({"measured": measured, "summary": summary, "rows": rows})
    )
    parts = {name: part for name in SECTIONS if (part := _read(details / f"{name}.json"))}
    fields: dict[str, Any] = {}
    for name, part in parts.items():
        fields |= as_json_fields(name, part["summary"])
    write_whole(folder / "report.json", json.dumps(fields, indent=1))
    page = folder.absolute() / "report.html"
    write_whole(page, _render(parts))
    return page


def _read(path: Path) -> dict[str, Any] | None:
    try:
        part = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return part if isinstance(part, dict) and part.keys() == {"measured", "summary", "rows"} else None


def _render(parts: dict[str, dict[str, Any]]) -> str:
    environment = Environment(
        loader=PackageLoader("eval", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = parts["answers"]["rows"] if "answers" in parts else []
    rows = sorted(rows, key=_worst_first)
    return environment.get_template("report.html").render(
        parts=parts,
        layout=tables,
        ours=[row for row in rows if row["reply"]["system"] == "citewell"],
        stock=[row for row in rows if row["reply"]["system"] == "baseline"],
        disagreements={
            name: [row for row in parts[name]["rows"] if _disagrees(row)]
            for name in ("claims", "scifact")
            if name in parts
        },
    )


def _worst_first(row: dict[str, Any]) -> tuple[bool, ...]:
    return not row["reply"]["error"], row["correct"] is not False, not row["problems"]


def _disagrees(row: dict[str, Any]) -> bool:
    return any(row[role] and row[role]["accepted"] != row["supported"] for role in ("checker", "judge"))
