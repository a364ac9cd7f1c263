"""Papers as BibTeX, RIS, CSL-JSON or CSV. Each reads back to the same papers."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal

from index_store.paper import Paper

Format = Literal["bibtex", "ris", "csl-json", "csv"]
FORMAT_OF_SUFFIX: dict[str, Format] = {".bib": "bibtex", ".ris": "ris", ".json": "csl-json", ".csv": "csv"}

# BibTeX counts braces even after a backslash, so they are spelled out.
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "%&#$_"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
)
_VERBATIM = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C"})


def export(papers: Iterable[Paper], format: Format) -> str:
    """The whole file. Write it as UTF-8, without translating line ends."""
    return _WRITERS[format](papers)


def _bibtex(papers: Iterable[Paper]) -> str:
    return "\n".join(map(_bibtex_entry, papers))


def _bibtex_entry(paper: Paper) -> str:
    names = [name.translate(_LATEX) for name in paper.authors]
    fields = {
        # The second pair of braces keeps a style from changing the capitals.
        "title": paper.title and f"{{{paper.title.translate(_LATEX)}}}",
        "author": " and ".join(f"{{{n}}}" if re.search(r"\band\b|(,.*){3}", n, re.I) else n for n in names),
        "year": paper.year,
        "journal": paper.venue and paper.venue.translate(_LATEX),
        "doi": paper.doi and paper.doi.translate(_VERBATIM),
        "url": paper.url and paper.url.translate(_VERBATIM),
        "abstract": paper.abstract.translate(_LATEX),
    }
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{'article' if paper.venue else 'misc'}{{{paper.id},\n{body}}}\n"


def _ris(papers: Iterable[Paper]) -> str:
    lines = []
    for paper in papers:
        tags = [
            ("TY", "JOUR" if paper.venue else "GEN"),
            ("ID", paper.id),
            ("TI", paper.title),
            *(("AU", name) for name in paper.authors),
            ("PY", paper.year),
            ("T2", paper.venue),
            ("DO", paper.doi),
            ("UR", paper.url),
            ("AB", paper.abstract),
        ]
        lines += [f"{tag}  - {' '.join(str(value).split())}" for tag, value in tags if value] + ["ER  - ", ""]
    return "\r\n".join(lines)


def _csl_json(papers: Iterable[Paper]) -> str:
    return json.dumps([_csl_item(paper) for paper in papers], ensure_ascii=False, indent=2) + "\n"


def _csl_item(paper: Paper) -> dict[str, Any]:
    item = {
        "id": paper.id,
        "type": "article-journal" if paper.venue else "article",
        "title": paper.title,
        "author": [_csl_name(name) for name in paper.authors],
        "issued": paper.year and {"date-parts": [[paper.year]]},
        "container-title": paper.venue,
        "DOI": paper.doi,
        "URL": paper.url,
        "abstract": paper.abstract,
    }
    return {name: value for name, value in item.items() if value}


def _csl_name(name: str) -> dict[str, str]:
    """Only a comma shows for certain which part is the family name."""
    parts = re.fullmatch(r"([^,]*[^, ]), ([^,]+)", name)
    return {"family": parts[1], "given": parts[2]} if parts else {"literal": name}


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A table in which no cell can become a formula."""
    out = io.StringIO()
    out.write("\ufeff")  # Without it, Excel takes the file for Windows-1252.
    # With every cell quoted, a spreadsheet that splits at semicolons cannot start a cell in mid-text.
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(
        [_as_text(str(cell or "")) for cell in row] for row in rows
    )
    return out.getvalue()


def _csv(papers: Iterable[Paper]) -> str:
    header = ["id", "title", "authors", "year", "venue", "doi", "url", "abstract"]
    return csv_text([header, *map(_csv_row, papers)])


def _csv_row(paper: Paper) -> list[object]:
    authors = "; ".join(paper.authors)
    if len(paper.authors) == 1 and re.search(r"[,&|]| and |^\[", authors):
        authors += ";"  # One name, though it looks like a list.
    return [paper.id, paper.title, authors, paper.year, paper.venue, paper.doi, paper.url, paper.abstract]


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell. The table reader takes it off."""
    return "'" + cell if re.match(r"'*[=+@\-\t\r＝＋＠－]", cell) else cell


_WRITERS: dict[str, Callable[[Iterable[Paper]], str]] = {
    "bibtex": _bibtex,
    "ris": _ris,
    "csl-json": _csl_json,
    "csv": _csv,
}
