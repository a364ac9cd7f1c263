"""Whether two records are one paper. In doubt they are two: a duplicate is a smaller harm than a loss."""

import re
import unicodedata
from collections import Counter
from collections.abc import Set
from functools import cached_property
from hashlib import blake2b
from heapq import nsmallest
from zlib import crc32

from index_store.paper import Record

_NEAR_IDENTICAL = 0.85  # Share of word pairs that two abstracts have in common.
_REVISED = 0.5  # Share of words; abstracts on one subject by different authors stay well below it.
_TELLING_ABSTRACT = 20  # Words. A shorter one may be a stock phrase: "No abstract available."
_FULL_ABSTRACT = 80  # Words.
_TELLING_TITLE = 5  # Words. A shorter one may be a section's name: "Letter to the editor".
_PHRASE_WORDS = 5
_PHRASES_MARKED = 5
_ARXIV_DOI = "10.48550/arxiv."
_ACCENTS = re.compile("[\u0300-\u036f]")


def words(text: str) -> list[str]:
    """Without case, accents or punctuation, which differ between exports of one paper."""
    return re.findall(r"[^\W_]+", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold())


class Profile:
    """A record in the form in which it is compared."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.words = words(record.abstract) or [record.abstract]
        self.text = "".join(self.words)
        self.title_words = words(record.title or "")
        self.title = "".join(self.title_words)
        doi = record.doi or ""
        # A preprint's own DOI does not contradict that of the published paper.
        self.doi = "" if doi.startswith(_ARXIV_DOI) else doi
        self.arxiv_id = record.arxiv_id or ("" if self.doi else doi.removeprefix(_ARXIV_DOI))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(zip(self.words, [*self.words[1:], ""], strict=True))

    @cached_property
    def names(self) -> set[str]:
        """The first author's names in any order, without initials."""
        return {word for author in self.record.authors[:1] for word in words(author) if len(word) > 1}

    def marks(self, source: str) -> list[int]:
        """Hashes of which a record of the same paper almost surely shares one."""
        starts = range(max(1, len(self.words) - _PHRASE_WORDS + 1))
        phrases = {" ".join(self.words[start : start + _PHRASE_WORDS]) for start in starts}
        # The phrases with the lowest hashes are a sample that similar texts share (Broder's MinHash).
        sample = nsmallest(_PHRASES_MARKED, phrases, key=lambda phrase: crc32(phrase.encode()))
        features = [
            *(("phrase", phrase) for phrase in sample),
            ("abstract", self.text),
            ("title", self.title),
            ("doi", self.doi),
            ("arxiv", self.arxiv_id),
            (f"place in {source}", self.record.key or self.record.where),
        ]
        hashes = (blake2b(f"{kind}\0{value}".encode(), digest_size=6) for kind, value in features if value)
        return [int.from_bytes(digest.digest()) for digest in hashes]


def similarity(a: Profile, b: Profile) -> float:
    return 1.0 if a.text == b.text else _shared(a.pairs, b.pairs)


def same_paper(a: Profile, b: Profile, *, in_one_file: bool) -> bool:
    """`in_one_file`: one file lists both, which is a sign that they differ."""
    if _agree(a.doi, b.doi) or _agree(a.arxiv_id, b.arxiv_id):
        # The abstracts of a meeting, or the chapters of a book, can share one DOI.
        return not _differ(a.title, b.title) or _revised(a, b) or _similar_titles(a, b)
    if a.names and b.names and not a.names & b.names:
        return a.text == b.text and _agree(a.title, b.title) and len(a.words) >= _TELLING_ABSTRACT
    if _agree(a.title, b.title):
        return _same_under_one_title(a, b, in_one_file)
    if _other_identifiers(a, b):
        return False
    if _differ(a.title, b.title):
        retitled = a.text == b.text or (bool(a.names & b.names) and _near_identical(a, b))
        return retitled and not in_one_file and len(a.words) >= _TELLING_ABSTRACT
    return a.text == b.text or (not in_one_file and _near_identical(a, b))


def is_edit(old: Profile, new: Profile) -> bool:
    """Whether `new` takes the place of `old`, which the same file held before and holds no longer."""
    same_title = _agree(old.title, new.title)
    if _other_identifiers(old, new):
        return same_title and _revised(old, new)
    # A key alone proves nothing: the next export under the same name may number its rows again.
    if same_title:
        same_key = _agree(old.record.key, new.record.key)
        return same_key or len(new.title_words) >= _TELLING_TITLE or _revised(old, new)
    return similarity(old, new) >= (_NEAR_IDENTICAL if _differ(old.title, new.title) else _REVISED)


def _same_under_one_title(a: Profile, b: Profile, in_one_file: bool) -> bool:
    if a.text == b.text:
        return len(a.words) >= _TELLING_ABSTRACT or not _other_identifiers(a, b)
    if _other_identifiers(a, b):
        return _near_identical(a, b)  # A preprint and its published form.
    telling = len(a.title_words) >= _TELLING_TITLE
    if (telling or not in_one_file) and _near_identical(a, b):
        return True
    same_author = bool(a.names & b.names)
    years_apart = abs(a.record.year - b.record.year) if a.record.year and b.record.year else 0
    if years_apart:  # Yearly reports keep their title and authors.
        return years_apart == 1 and same_author and telling and not in_one_file and _revised(a, b)
    agreeing = same_author + _agree(a.record.year, b.record.year) + _agree(a.record.url, b.record.url)
    if telling:
        return agreeing > 0
    return not in_one_file and agreeing > 0 and (_revised(a, b) or (agreeing > 1 and len(a.title_words) > 2))


def _near_identical(a: Profile, b: Profile) -> bool:
    """Studies written to one template can differ in a number alone, and short bare ones in a word."""
    if similarity(a, b) < _NEAR_IDENTICAL:
        return False
    short_and_bare = not (a.title or b.title) and len(a.words) < _FULL_ABSTRACT
    telling = r"\w+" if short_and_bare else r"\d+"
    ours, theirs = (Counter(re.findall(telling, " ".join(side.words))) for side in (a, b))
    return ours <= theirs or theirs <= ours


def _revised(a: Profile, b: Profile) -> bool:
    return _shared(set(a.words), set(b.words)) >= _REVISED


def _similar_titles(a: Profile, b: Profile) -> bool:
    return _shared(set(a.title_words), set(b.title_words)) >= _REVISED


def _other_identifiers(a: Profile, b: Profile) -> bool:
    return _differ(a.doi, b.doi) or _differ(a.arxiv_id, b.arxiv_id)


def _shared(a: Set[object], b: Set[object]) -> float:
    return 2 * len(a & b) / (len(a) + len(b))


def _agree(a: object, b: object) -> bool:
    return bool(a) and a == b


def _differ(a: object, b: object) -> bool:
    return bool(a) and bool(b) and a != b
