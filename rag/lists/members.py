"""Which papers are about a subject, and which only mention it."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median

from index_store.library import Library
from rag.answer import Evidence
from rag.lists.signs import Signs, gather
from rag.lists.wording import Wording
from rag.models import Models

# A paper whose weighted signs add up to 1 is a member. docs/results.md says what these were tuned on.
_PROMINENCE, _COMPLETE, _LIKE_SUBJECT, _LIKE_EXAMPLES = 0.75, 0.25, 0.8, 0.7
# Everyone's allowance when no paper puts the subject in the question's words. A large library gets less,
# since more of its papers come close by chance.
_OTHER_WORDS, _SMALL_LIBRARY = 0.5, 100
_FAIR_PROMINENCE = 0.5
# The more papers use the question's words, the more it says of a paper that it does not.
_WORDS_AVOIDED, _USUAL_WORDING = 0.6, 60
# Where several papers use the subject's very words, one with only some of them is likely about its sibling.
_SIBLING, _USERS_OF_A_TERM = 0.25, 4
_FACET_MISSING = 0.2
_OWN_USE = 0.55  # The prominence of one exact match in the sentence that says what the paper contributes.
_NARROW, _FAR_BROADER = 50, 5  # Members, and times as many.
_PAPERS_RANKED = 3
_MIN_PROMINENCE, _MIN_LOGIT = 0.1, -5.0
_SURE_LOGIT = 2.0


@dataclass(frozen=True)
class Finding:
    evidence: Evidence
    score: float
    has_the_words: bool

    @property
    def is_member(self) -> bool:
        return self.score >= 1


def find(subject: str, library: Library, models: Models) -> list[Finding]:
    """The members and the passing mentions. Nothing if the library lacks the subject."""
    wording = Wording(subject, library)
    candidates = gather(wording, library)
    if not _is_in_library(wording, candidates, models):
        return []
    best = max(signs.match.prominence for signs in candidates)
    worded = sum(signs.match.complete for signs in candidates)
    allowance = _OTHER_WORDS * (1 - best) * min(_SMALL_LIBRARY / library.count(), 1) ** 0.3
    is_a_term = sum(min(signs.match.facets) == 1 for signs in candidates) >= _USERS_OF_A_TERM
    findings = [
        Finding(
            Evidence(s.paper, s.match.sentence.start, s.match.sentence.end),
            _score(s, best, worded, allowance) - _SIBLING * (is_a_term and 0 < min(s.match.facets) < 0.5),
            s.match.complete,
        )
        for s in candidates
    ]
    return [finding for finding in findings if finding.is_member or finding.has_the_words]


def narrow_qualifiers(by_subject: Mapping[str, list[Finding]], library: Library) -> dict[str, list[Finding]]:
    """In "owl calls, day or night", "night" is no subject, and gives itself away by being far broader than the rest.

    Returns such subjects, each with only the papers that are as near the whole request as the others' members are.
    """
    members = {s: [f.evidence.paper.id for f in found if f.is_member] for s, found in by_subject.items()}
    fewest = min(filter(None, map(len, members.values())), default=0)
    if len(members) < 3 or not 0 < fewest <= _NARROW:
        return {}
    broad = [subject for subject, papers in members.items() if len(papers) > _FAR_BROADER * max(fewest, 5)]
    cosines = library.similarities(library.embedder.embed_query(", ".join(members))) if broad else {}
    bar = median(cosines.get(p, 0.0) for s, papers in members.items() if s not in broad for p in papers)
    return {s: [f for f in by_subject[s] if cosines.get(f.evidence.paper.id, 0.0) >= bar] for s in broad}


def _score(signs: Signs, best_prominence: float, worded: int, allowance: float) -> float:
    if worded and len(signs.match.facets) > 1 and min(signs.match.facets) < _FACET_MISSING:
        return 0.0  # Being very much about A does not make a paper about "A and B".
    score = (
        _PROMINENCE * signs.match.prominence / max(best_prominence, _FAIR_PROMINENCE)
        + (_COMPLETE if signs.match.complete else -_WORDS_AVOIDED * min(worded / _USUAL_WORDING, 1))
        + _LIKE_SUBJECT * signs.like_subject
        + _LIKE_EXAMPLES * signs.like_examples
        + allowance
    )
    is_own_use = min(signs.match.facets) == 1 and round(signs.match.prominence, 2) >= _OWN_USE
    return max(score, 1.0) if is_own_use else score


def _is_in_library(wording: Wording, candidates: list[Signs], models: Models) -> bool:
    """Some paper is always the nearest, so where none has the subject's words, the ranker must agree."""
    if any(signs.match.complete for signs in candidates):
        return True
    nearest = [signs for signs in candidates[:_PAPERS_RANKED] if signs.match.prominence]
    passages = [wording.in_full(f"{s.paper.title or ''} {s.match.sentence.text}", s.paper) for s in nearest]
    logits = models.rank(wording.text, passages) if passages else []
    return any(
        logit
        >= (_SURE_LOGIT if wording.has_unknown_word or s.match.prominence < _MIN_PROMINENCE else _MIN_LOGIT)
        for s, logit in zip(nearest, logits, strict=True)
    )
