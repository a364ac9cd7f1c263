import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from index_store import sources


def test_add_counts_each_record_and_adding_again_changes_nothing(citewell, jsonl):
    file = jsonl("Naps improved recall.", {"title": "No abstract here"})
    first = citewell("add", file, "--json").json
    assert (first["added"], first["updated"], first["unchanged"]) == (1, 0, 0)
    assert [set(skipped) for skipped in first["skipped"]] == [{"file", "where", "reason"}]
    again = citewell("add", file)
    assert again.out == "0 added, 0 updated, 1 unchanged, 1 skipped. The library holds 1 paper.\n"
    assert "line 2" in again.err


def test_records_skipped_for_one_reason_share_a_line(citewell, jsonl):
    file = jsonl("Naps improved recall.", *({"title": f"No abstract {n}"} for n in range(3)))
    [line] = citewell("add", file).err.splitlines()
    assert line.startswith(f"Skipped {file}, line 2 and 2 more: ")


@pytest.mark.parametrize("content", [None, b"", b"\x00\x01\x02\xff" * 100])
def test_a_missing_empty_or_binary_file_is_one_line_and_loses_nothing(citewell, ids, tmp_path, content):
    file = tmp_path / "bad.txt"
    if content is not None:
        file.write_bytes(content)
    ran = citewell("add", file, "--json")
    assert "bad.txt" in ran.error
    assert "bad.txt" in ran.json["error"]
    assert len(citewell("papers", "--json").json["papers"]) == len(ids)


def test_add_downloads_a_url(citewell, jsonl, tmp_path):
    jsonl("Naps improved recall.", name="site/naps.jsonl")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        ran = citewell("add", f"http://127.0.0.1:{site.server_port}/naps.jsonl", "--json")
        site.shutdown()
    assert ran.json["added"] == 1


def test_a_fetch_that_falls_short_keeps_its_papers_and_fails(citewell, jsonl, monkeypatch):
    fetched = sources.Fetched([jsonl("Naps improved recall.")], 1, 5, "Only 1 of 5 came. Try again.")
    monkeypatch.setattr(sources, "fetch_arxiv", lambda *arguments: fetched)
    ran = citewell("fetch", "arxiv", "naps", "--json")
    assert "Only 1 of 5" in ran.error
    assert (ran.json["added"], ran.json["received"], ran.json["expected"]) == (1, 1, 5)


def test_the_openreview_password_comes_from_the_environment_and_is_not_kept(
    citewell, jsonl, monkeypatch, home
):
    calls = []
    fetched = sources.Fetched([jsonl("Naps improved recall.")], 1, 1, None)
    monkeypatch.setattr(sources, "fetch_openreview", lambda *arguments: calls.append(arguments) or fetched)
    command = ("fetch", "openreview", "Venue/2025", "--username", "author@example.org")
    monkeypatch.delenv("OPENREVIEW_PASSWORD", raising=False)
    assert "OPENREVIEW_PASSWORD" in citewell(*command).error
    monkeypatch.setenv("OPENREVIEW_PASSWORD", "placeholder-password")
    ran = citewell(*command)
    assert calls[0][:3] == ("Venue/2025", "author@example.org", "placeholder-password")
    assert "placeholder" not in ran.out + ran.err
    assert not any(b"placeholder" in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_papers_have_the_fields_of_the_contract(citewell, ids):
    naps, fish = citewell("papers", "--json").json["papers"]
    assert set(naps) == {"id", "title", "label", "authors", "year", "venue", "url", "doi", "abstract"}
    assert (fish["authors"], fish["year"]) == ([], None)
    assert citewell("papers").out.splitlines()[1] == f"{ids[1]}  Zebrafish fins"


def test_the_option_picks_the_library_before_the_environment(citewell, ids, home, tmp_path, monkeypatch):
    monkeypatch.setenv("CITEWELL_LIBRARY", str(tmp_path / "other"))
    assert citewell("papers", "--json").json == {"papers": []}
    assert len(citewell("papers", "--library", home / "library", "--json").json["papers"]) == 2


def test_remove_by_id_and_by_source(citewell, ids, tmp_path):
    assert "'nope'" in citewell("remove", ids[0], "nope").error
    assert citewell("remove", ids[0], ids[0], "--json").json == {"removed": 1}
    assert citewell("remove", "--source", tmp_path / "two.jsonl").out == "Removed 1 paper.\n"
    assert citewell("papers", "--json").json == {"papers": []}


def test_export_picks_the_format_by_suffix_and_reads_back(citewell, ids, tmp_path):
    file = tmp_path / "naps.ris"
    assert citewell("export", ids[0], "--out", file, "--json").json["exported"] == 1
    assert file.read_text().startswith("TY  - ")
    assert citewell("add", file, "--library", tmp_path / "copy", "--json").json["added"] == 1
    assert citewell("export").out.count("\n@") == 1
    assert "Zebrafish" in citewell("export", "--format", "csv", "--json").json["text"]
    assert "No such file" in citewell("export", "--out", tmp_path / "nowhere" / "all.bib").error


def test_reindex_changes_the_embedder(citewell, ids):
    assert citewell("reindex", "--embedder", "other", "--json").json == {"reindexed": 2, "embedder": "other"}
    assert citewell("reindex").out == "Indexed 2 papers with other.\n"


@pytest.mark.parametrize("command", ["add a.txt", "chat a.txt", "remove x", "reindex", "fetch arxiv naps"])
def test_the_sample_cannot_be_changed(citewell, command):
    assert "sample cannot be changed" in citewell(*command.split(), "--sample").error
