"""Files that cannot be read, and the limits."""

import gzip
import io
import json
import random
import zipfile

import pytest

from index_store.readers import limits
from tests.index_store.formats.samples import SAMPLES, read


def zipped(name, content="x"):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


REFUSED = [
    ("is empty", b""),
    ("is empty", b"\xef\xbb\xbf \r\n"),
    ("binary", random.Random(1).randbytes(5000)),
    ("binary", bytes(100)),
    ("PDF", b"%PDF-1.7\n"),
    ("PDF", gzip.compress(b"%PDF-1.7\n")),
    ("Word", zipped("word/document.xml")),
    ("zip archive", zipped("a.ris")),
    ("damaged", zipped("xl/workbook.xml")),
    ("damaged", gzip.compress(b"An abstract." * 50)[:-12]),
    ("old Excel", b"\xd0\xcf\x11\xe0\xa1\xb1"),
    ("RTF", rb"{\rtf1 text}"),
    ("web page", b"<!DOCTYPE html><html><body>Log in</body></html>"),
    ("<rdf:RDF>", b'<rdf:RDF xmlns:rdf="x">\n<item/></rdf:RDF>'),
    ("entities", b'<!DOCTYPE xml [<!ENTITY a "b">]><xml><record><abstract>&a;</abstract></record></xml>'),
    ('format "PubMed"', b"PMID,Title,Authors\n1,A title,Author A\n"),
    ("header row", b"A title,2020,Some text.\nAnother,2021,More text.\n"),
    ("error reply (Slow down)", b'{"name": "RateLimitError", "message": "Slow down", "status": 429}'),
    ("cut off at line 1", b'[{"abstract": "Some te'),
    ("no records", b"[]"),
    ("nested deeper", b"[" * 100_000),
    ("nested deeper", b'{"abstract":' * 200 + b"1" + b"}" * 200),
    ("nested deeper", b"<xml><record>" + b"<a>" * 200),
    ("limit of 50,000", json.dumps({"abstract": "Text.", "authors": "Ann Author, " * 60_000})),
    ("limit of 100,000", json.dumps({"abstract": "word " * 30_000})),
]


@pytest.mark.parametrize(("cause", "content"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_the_cause_is_named(load, cause, content):
    records, (skip,) = load(content)
    assert not records
    assert cause in skip.reason


def test_a_missing_file_and_an_empty_folder(tmp_path):
    assert "no such file" in read(tmp_path / "absent")[1][0].reason
    assert "folder is empty" in read(tmp_path)[1][0].reason


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda content: zipped("xl/workbook.xml", content)])
def test_the_size_limit_holds_packed_and_unpacked(load, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    records, (skip,) = load(pack(b"An abstract.\n\n" * 1000))
    assert not records
    assert "larger than the limit" in skip.reason


@pytest.mark.parametrize(
    "name", ["library.bib", "library.ris", "pubmed.xml", "papers.csv", "csl.json", "notes.md"]
)
def test_a_record_over_the_limit_is_refused(load, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 5000)
    filler = "x" * 2_000_000 if "json" in name else "more words\n      " * 1000
    _, skipped = load(SAMPLES[name].replace("difference", filler))
    assert any("limit" in skip.reason for skip in skipped)


def test_the_number_of_records_is_limited(load, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORDS", 2)
    assert "limit of 2 records" in load(SAMPLES["papers.jsonl"])[1][-1].reason


def test_bibtex_strings_cannot_multiply(load):
    strings = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    assert "limit" in load('@string{s0 = "word"}\n' + strings)[1][0].reason


@pytest.mark.parametrize("indent", [None, 1])
def test_a_json_document_larger_than_the_window_is_read_whole(load, monkeypatch, indent):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARS", 5000)
    items = [{"abstract": f"Paper {n}.", "notes": "x" * 3000} for n in range(800)]
    records, skipped = load(json.dumps({"id": 1, "meta": {"count": 800}, "results": items}, indent=indent))
    assert ([record.abstract for record in records], skipped) == ([item["abstract"] for item in items], [])
