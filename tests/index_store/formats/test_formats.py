"""Every format gives the same papers, however the file was saved."""

import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from index_store.clean import clean_text
from index_store.readers import read_path
from tests.index_store.formats.samples import BEES, NAPS, PAPERS, ROWS, SAMPLES, essentials, read

SAVED_AS = {
    "utf-8": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cp1252": lambda text: text.encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac_roman"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_format_reads_the_same_however_it_was_saved(load, name):
    for how, save in SAVED_AS.items():
        records, skipped = load(save(SAMPLES[name]))
        assert essentials(records) == PAPERS, how
        assert [skip.reason for skip in skipped] == ["The record has no abstract."], how


@pytest.mark.parametrize("name", [name for name in SAMPLES if name not in ("german.csv", "notes.md")])
def test_two_exports_joined_into_one_file(load, name):
    records, _ = load(2 * SAMPLES[name].encode("utf-8-sig"))
    assert essentials(records) == 2 * PAPERS


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(list(SAMPLES.values())),
    st.integers(0, 900),
    st.integers(0, 90),
    st.text('{}[]"<>@,\n\\#&: '),
)
def test_damage_is_reported_and_never_raised(load, sample, at, length, inserted):
    records, skipped = load(sample[:at] + inserted + sample[at + length :])
    assert records or skipped
    assert all("\n" not in skip.reason for skip in skipped)


@pytest.mark.parametrize(
    ("name", "before", "after", "where"),
    [
        ("library.bib", "recall},", "recall,", "line 1"),
        ("papers.jsonl", 'recall",', "recall,", "line 1"),
        ("papers.json", 'recall",', "recall,", "line 4"),
        ("papers.csv", 'recall",', "recall,", "line 2"),
        ("pubmed.xml", "recall</ArticleTitle>", "recall", "line 3"),
    ],
)
def test_a_damaged_record_costs_only_itself(load, name, before, after, where):
    records, skipped = load(SAMPLES[name].replace(before, after))
    assert essentials(records) == PAPERS[1:]
    assert skipped[0].where == where


@pytest.mark.parametrize("name", ["library.bib", "library.ris", "pubmed.nbib", "wos.txt"])
def test_stray_text_between_records_is_passed_over(load, name):
    records, _ = load(SAMPLES[name].replace("\n\n", "\n\nchecked by me on Monday\n\n"))
    assert essentials(records) == PAPERS


def test_bibtex_strings_repeats_and_protected_names(load):
    records, skipped = load(r"""
        % A comment.
        @string{j = "Journal of"}
        @comment{nothing}
        @Article{same key, Title = "A {B}ig {\"U}bung", Journal = j # " Naps", Year = {2020a},
          Author = {{Barnes and Noble} and Bj\o rn~Author and others}, note = {a}, note = {b},
          % pages = {1,
          Abstract = {Up 5% and 6\%, p {\textless} 0.05.}, eprint = {2101.00001v3}, url = {https://x.org/a\_b}}
        @misc(same key, abstract = "Second.", date = {2018-05-01})
    """)
    first, second = records
    assert (first.title, first.venue, first.year) == ("A Big Übung", "Journal of Naps", 2020)
    assert first.authors == ("Barnes and Noble", "Bjørn Author")
    assert (first.abstract, first.original) == (
        "Up 5% and 6%, p < 0.05.",
        r"Up 5% and 6\%, p {\textless} 0.05.",
    )
    assert (first.arxiv_id, first.url) == ("2101.00001", "https://x.org/a_b")
    assert (second.year, skipped) == (2018, [])


def test_ris_with_old_tags_two_abstracts_and_no_ends(load):
    records, _ = load(
        "Provider: A site\n\nT1  - Early\nTY  - JOUR\nA1  - Author, A.\nY1  - 2001/05//\nN2  - One\nline.\n"
        "TY  - JOUR\nAB  - Part one.\nAB  - Part two."
    )
    assert essentials(records) == [
        ("Early", ("Author, A.",), 2001, None, "One line."),
        (None, (), None, None, "Part one. Part two."),
    ]


def test_pubmed_xml_keeps_labels_and_powers_and_not_a_cited_doi(load):
    (record,), _ = load(
        '<?xml version="1.0"?><!DOCTYPE PubmedArticleSet SYSTEM "missing.dtd">'
        "<PubmedArticleSet><PubmedArticle>"
        '<MedlineCitation><Article><Abstract><AbstractText Label="AIM">See <i>it</i>.</AbstractText>'
        '<AbstractText Label="RESULTS">10<sup>5</sup>&nbsp;cells & more.</AbstractText></Abstract></Article>'
        "</MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>"
        '<ArticleId IdType="doi">10.1000/other'
        "</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>"
    )
    assert (record.abstract, record.doi) == ("AIM: See it. RESULTS: 10^5 cells & more.", None)


def test_pubmed_abstract_text(load):
    record = (
        "{}. J Naps. 2021 Jan;1(2):3. doi: 10.1000/naps.\n\nNaps and\nrecall.\n\n"
        "Author A(1), Writer BC(2).\n\nAuthor information:\n(1)A place.\n\n"
        "{}\n\n© 2021 A publisher.\n\nDOI: 10.1000/naps\nPMID: 7 [Indexed]\n\n\n"
    )
    records, skipped = load(record.format(1, NAPS) + record.format(2, ""))
    assert essentials(records) == [
        ("Naps and recall.", ("Author A", "Writer BC"), 2021, "10.1000/naps", NAPS)
    ]
    assert [skip.where for skip in skipped] == ["line 19"]


def test_a_workbook_with_title_rows_and_several_sheets(load):
    book = Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet("Papers")
    for row in (["My search"], [], [None, "Study title", "Author(s)", "Year", "DOI", "abstract_en"]):
        sheet.append(row)
    for title, authors, year, doi, abstract in ROWS:
        sheet.append([None, title, "; ".join(authors), float(year), doi, abstract])
    book.save(content := io.BytesIO())
    for saved in (content.getvalue(), gzip.compress(content.getvalue())):
        records, skipped = load(saved)
        assert essentials(records) == PAPERS
        assert [skip.where for skip in skipped] == ["sheet Papers, row 6"]


@pytest.mark.parametrize(
    "content",
    [
        f'abstract\n"{NAPS}"\n"{BEES}"\n',
        f'sep=;\ntitle;abstract\nA;{NAPS}\nB;"{BEES}"\n',
        f'TI\tAB\n"Open quote\t{NAPS}\n"Quoted" start\t{BEES}\n',
        f"| Title | Abstract |\n|---|---|\n| A | {NAPS} |\n| B | {BEES} |\n",
        f'Title,Abstract,Description\nA,"{NAPS}",x\nC,[No abstract available],x\nB,"{BEES}",x\n',
        json.dumps([NAPS, BEES]),
        f"// Saved on Monday\n```json\n{json.dumps([NAPS, BEES])}\n```\n",
        json.dumps({"a": {"text": NAPS}, "b": {"text": BEES}}),
        json.dumps({"title": "My list", "papers": [{"title": "A", "summary": NAPS}, {"abstract": BEES}]}),
        json.dumps(
            {
                "message": {
                    "items": [{"title": ["A"], "abstract": f"<jats:p>{t}</jats:p>"} for t in (NAPS, BEES)]
                }
            }
        ),
    ],
)
def test_other_shapes_of_table_and_json(load, content):
    assert [record.abstract for record in load(content)[0]] == [NAPS, BEES]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Author A., Writer B.C.", ("Author A.", "Writer B.C.")),
        ("Author A, Writer BC.", ("Author A", "Writer BC")),
        ("Author, A., Writer, B. C., & Editor, D.", ("Author, A.", "Writer, B. C.", "Editor, D.")),
        ("Ann Author, Bo Writer and Cy Editor", ("Ann Author", "Bo Writer", "Cy Editor")),
        ("Author, Ann B.", ("Author, Ann B.",)),
        ("['Ann Author', 'Bo Writer']", ("Ann Author", "Bo Writer")),
    ],
)
def test_authors_in_one_cell(load, cell, names):
    assert load(f"Authors\tAbstract\n{cell}\tText.\n")[0][0].authors == names


@pytest.mark.parametrize("cell", ["2021.0", "2,021", "２０２１", "May 3, 2021", "03/05/2021", "20210503"])
def test_a_year_in_any_spelling(load, cell):
    assert load(f"Year\tAbstract\n{cell}\tText.\n")[0][0].year == 2021


@pytest.mark.parametrize("name", ["library.ris", "pubmed.nbib", "wos.txt", "notes.md"])
def test_tags_that_went_through_a_word_processor(load, name):
    assert essentials(load(SAMPLES[name].replace(" - ", " – ").replace(" ", "\xa0"))[0]) == PAPERS


def test_another_script_in_its_own_encoding(load):
    abstract = "Короткий дневной сон улучшает память у студентов, как показало наше новое исследование."
    assert load(f"title;abstract\nСон и память;{abstract}\n".encode("cp1251"))[0][0].abstract == abstract


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name in ("b.txt", "a/c.txt", ".git/d.txt", "~$e.xlsx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("An abstract.")
    assert [path.name for path, _ in read_path(tmp_path)] == ["c.txt", "b.txt"]


def test_real_exports_match_their_manifest(shared_data):
    for export in json.loads((shared_data / "exports/manifest.json").read_text()):
        expected = export["expected"]
        records, skipped = read(shared_data / "exports" / export["path"])
        assert len(records) == expected["records_with_abstract"], export["path"]
        assert len(records) + len(skipped) == max(expected["records"], 1), export["path"]
        if expected["first_abstract_starts"]:
            title = clean_text(expected["first_title"].replace("{", "").replace("}", ""))
            first = (records[0].title, records[0].year, records[0].authors[0])
            assert first == (title, expected["first_year"], expected["first_author"])
