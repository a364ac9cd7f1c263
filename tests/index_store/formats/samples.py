"""The same two papers, and one record without an abstract, in every format."""

import csv
import io
import json
from xml.sax.saxutils import escape

from index_store.paper import Record, Skipped
from index_store.readers import read_path

NAPS = "Naps in a café raised recall by 50% (p < 0.05). They cost $5 and $10, and R&D was “free”."
BEES = "Bees count to four; wasps, however, do not. Größe made no difference."
PAPERS = [
    ("Naps, coffee and recall", ("Müller, A.", "Author, B."), 2021, "10.1000/naps", NAPS),
    ("Can bees count?", ("Writer, C.",), 2019, "10.1000/bees", BEES),
]
ROWS = [*PAPERS, ("An erratum", ("Editor, D.",), 2020, "10.1000/erratum", "")]


def read(path):
    items = [item for _, item in read_path(path)]
    return [i for i in items if isinstance(i, Record)], [i for i in items if isinstance(i, Skipped)]


def essentials(records):
    return [(r.title, r.authors, r.year, r.doi, r.abstract) for r in records]


def each(template, author, joiner="", quote=str, between=""):
    return between.join(
        template.format(n=n, t=quote(t), a=joiner.join(map(author, names)), y=y, d=d, ab=quote(ab))
        for n, (t, names, y, d, ab) in enumerate(ROWS, 1)
    )


def table(separator, header=("Title", "Authors", "Year", "DOI", "Abstract")):
    out = io.StringIO()
    rows = [(t, "; ".join(a) + ";" * (len(a) == 1), y, d, ab) for t, a, y, d, ab in ROWS]
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows([header, *rows])
    return out.getvalue()


def inverted(text):
    words = text.split()
    return {word: [at for at, w in enumerate(words) if w == word] for word in sorted(words)} or None


def dump(value, indent=1):
    return json.dumps(value, ensure_ascii=False, indent=indent)


def pubmed_author(name):
    return "<Author><LastName>{}</LastName><ForeName>{}</ForeName></Author>".format(*name.split(", "))


def csl(title, authors, year, doi, abstract):
    names = [dict(zip(("family", "given"), name.split(", "), strict=True)) for name in authors]
    return {
        "title": title,
        "author": names,
        "issued": {"date-parts": [[year]]},
        "DOI": doi,
        "abstract": abstract,
    }


def openalex(title, authors, year, doi, abstract):
    return {
        "doi": f"https://doi.org/{doi}",
        "title": title,
        "publication_year": year,
        "authorships": [{"author": {"display_name": name}} for name in authors],
        "abstract_inverted_index": inverted(abstract),
    }


def openreview(title, authors, year, doi, abstract):
    content = {
        "title": title,
        "authors": authors,
        "doi": doi,
        "abstract": abstract,
        "venue": f"CONF {year} poster",
    }
    return {"id": doi[8:], "content": {name: {"value": value} for name, value in content.items()}}


OBJECTS = [dict(zip(("title", "authors", "year", "doi", "abstract"), row, strict=True)) for row in ROWS]

SAMPLES = {
    "library.bib": each(
        "@article{{k{n},\n  title = {{{t}}},\n  author = {{{a}}},\n  year = {y},\n  doi = {{{d}}},\n"
        "  abstract = {{{ab}}}\n}}\n\n",
        str,
        " and ",
    ),
    "library.ris": each(
        "TY  - JOUR\nTI  - {t}\n{a}PY  - {y}\nDO  - {d}\nAB  - {ab}\nER  - \n\n", "AU  - {}\n".format
    ),
    "pubmed.nbib": each(
        "PMID- {n}\nDP  - {y} Jan\nTI  - {t}\nLID - {d} [doi]\nAB  - {ab}\n{a}\n", "FAU - {}\n".format
    ),
    "wos.txt": "FN Clarivate Analytics Web of Science\nVR 1.0\n"
    + each("PT J\nAU {a}\nTI {t}\nAB {ab}\nPY {y}\nDI {d}\nER\n\n", str, "\n   ")
    + "EF\n",
    "wos-tab.txt": "PT\tAU\tTI\tID\tAB\tPY\tDI\n" + each("J\t{a}\t{t}\tSLEEP\t{ab}\t{y}\t{d}\t\n", str, "; "),
    "library.enw": each("%0 Journal Article\n%T {t}\n{a}%D {y}\n%R {d}\n%X {ab}\n\n", "%A {}\n".format),
    "refworks.txt": each("RT Journal Article\n{a}T1 {t}\nYR {y}\nDO {d}\nAB {ab}\n\n", "A1 {}\n".format),
    "pubmed.xml": '<?xml version="1.0"?>\n<PubmedArticleSet>\n'
    + each(
        "<PubmedArticle><MedlineCitation><PMID>{n}</PMID><Article><Journal><PubDate><Year>{y}</Year></PubDate>"
        '</Journal><ArticleTitle>{t}</ArticleTitle><ELocationID EIdType="doi">{d}</ELocationID><Abstract>'
        "<AbstractText>{ab}</AbstractText></Abstract><AuthorList>{a}</AuthorList></Article></MedlineCitation>"
        "</PubmedArticle>\n",
        pubmed_author,
        quote=escape,
    )
    + "</PubmedArticleSet>\n",
    "endnote.xml": "<xml><records>\n"
    + each(
        "<record><contributors><authors>{a}</authors></contributors><titles><title><style>{t}</style></title>"
        "</titles><dates><year>{y}</year></dates><electronic-resource-num>{d}</electronic-resource-num>"
        "<abstract>{ab}</abstract></record>\n",
        "<author>{}</author>".format,
        quote=escape,
    )
    + "</records></xml>\n",
    "arxiv.xml": '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">\n'
    + each(
        "<entry><id>http://arxiv.org/abs/2101.0000{n}v2</id><title>{t}</title><summary>{ab}</summary>"
        "<published>{y}-01-02T00:00:00Z</published><arxiv:doi>{d}</arxiv:doi>{a}</entry>\n",
        "<author><name>{}</name></author>".format,
        quote=escape,
    )
    + "</feed>\n",
    "papers.csv": table(","),
    "papers.tsv": table("\t"),
    "german.csv": "Meine Liste;;;;\n;;;;\n"
    + table(";", ("Titel", "Autoren", "Jahr", "DOI", "Zusammenfassung")),
    "papers.json": dump(OBJECTS),
    "papers.jsonl": "".join(dump(item, None) + "\n" for item in OBJECTS),
    "pandas.json": dump(
        {name: {str(n): item[name] for n, item in enumerate(OBJECTS)} for name in OBJECTS[0]}
    ),
    "csl.json": dump([csl(*row) for row in ROWS]),
    "openalex.json": dump({"meta": {"count": 3}, "results": [openalex(*row) for row in ROWS]}),
    "openreview.json": dump({"notes": [openreview(*row) for row in ROWS], "count": 3}),
    "labelled.txt": each("Title: {t}\nAuthors: {a}\nYear: {y}\nDOI: {d}\nAbstract: {ab}\n\n", str, "; "),
    "notes.md": "# Reading list\n\n"
    + each("## {t}\n\n- **Authors:** {a}\n- **Year:** {y}\n- **DOI:** {d}\n\n{ab}\n\n", str, " and "),
}
