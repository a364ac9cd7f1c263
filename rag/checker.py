"""Does a paper support a sentence? An inference model decides, within rules for what it is known to miss."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from index_store.paper import Paper
from rag.answer import Check, Span
from rag.models import Models
from rag.numbers import Quantity, quantities
from rag.outline import EARLIER_WORK, Outline, Sentence, outline
from rag.pairing import misplaced_number
from rag.words import bare_name, mentions, names, stems, third_person, words

ENTAILED = 0.8
CONTRADICTED = 0.8
_MAX_WINDOW = 3
_MAX_TRIES = 4

Window = tuple[Sentence, ...]

_THE_PAPERS_METHOD = re.compile(
    r"\b(?:proposed|(?:our|their|authors'|authors’|paper's|paper’s|this|new) (?:\w+ )?(?:method|approach|model"
    r"|framework|algorithm))\b",
    re.IGNORECASE,
)
_ANSWERS_A_PROBLEM = re.compile(
    r"\b(?:address|overcom|solv|tackl|fix|avoid|mitigat|unlike|instead|rather|because|motivat)", re.IGNORECASE
)
_REPORTING = re.compile(
    r"^(?:according to (?:the|this) \w+, |(?:the|this|their) (?:authors|paper|study|abstract|researchers|work|results)"
    r" (?:also )?(?:finds?|found|shows?|showed|reports?|states?|says?|notes?|observes?|demonstrates?) that,? )",
    re.IGNORECASE,
)
# A capital proves nothing at the start of a sentence, but a singular subject with no article is a name.
_BARE_SUBJECT = re.compile(
    r"([A-Z][a-z]+(?<!s)(?<!ing)) (?:\w+ly )?(?:[a-z]+(?:s|ed)|can)\b(?! (?:are|were|have|can|may|do|of)\b)"
)
_POINTS_BACK = re.compile(r"\b(?:this|these|it|its|they|their|such|thus|therefore)\b", re.IGNORECASE)


class Checker:
    def __init__(self, models: Models) -> None:
        self._models = models

    def check(self, claim: str, papers: Sequence[Paper]) -> Check:
        """Support from the first paper that gives it; failing that, a contradiction before a mere absence."""
        failures = []
        for paper in papers:
            result = self._check_paper(claim, paper)
            if result.verdict == "supported":
                return result
            failures.append(result)
        absent = Check("not_found", reason="No abstract says this.")
        return max(failures, key=lambda failure: failure.verdict == "contradicted", default=absent)

    def _check_paper(self, claim: str, paper: Paper) -> Check:
        parts = outline(paper)
        if copied := [s for s in parts.sentences if s.text.rstrip(".") == claim.strip().rstrip(".")]:
            return Check("supported", _spans(paper, copied[:1]), score=1.0)
        statement = _REPORTING.sub("", claim.strip())
        failures = []
        for window in _windows(statement, parts):
            result = self._check_window(statement, window, paper)
            if result.verdict == "supported":
                return result
            failures.append(result)
            if result.verdict == "contradicted" and len(window) > 1:
                break  # With its context, the closest sentence says otherwise; a vaguer one cannot undo that.
        if not failures:
            return Check("not_found", reason="The abstract does not say this.")
        return replace(failures[0], score=max(failure.score for failure in failures))

    def _check_window(self, claim: str, window: Window, paper: Paper) -> Check:
        premise = " ".join(sentence.text for sentence in window)
        spans = _spans(paper, window)
        if number := misplaced_number(claim, [sentence.text for sentence in window]):
            return Check("contradicted", spans, f"The abstract gives {number} for something else.")
        inference = self._models.infer(third_person(premise), third_person(claim))
        missing = _missing_detail(claim, premise, paper)
        if inference.entailment >= ENTAILED and not missing:
            return Check("supported", spans, score=inference.entailment)
        score = 0.0 if missing else inference.entailment
        if inference.contradiction >= CONTRADICTED:
            return Check("contradicted", spans, "The abstract says otherwise.", score)
        what = f"“{missing}” here" if missing else "this"
        return Check("not_found", reason=f"The abstract does not say {what}.", score=score, closest=spans)


def _windows(claim: str, parts: Outline) -> list[Window]:
    """The few sets of sentences that could support a claim, likeliest first."""
    sentences = list(parts.sentences)
    own_names = [name for name in parts.names if mentions(claim, name)]
    about_own_work = bool(own_names or _THE_PAPERS_METHOD.search(claim))
    if about_own_work and not (EARLIER_WORK.search(claim) or _ANSWERS_A_PROBLEM.search(claim)):
        # What earlier work does is no evidence of what this paper's method does.
        first = parts.first_to_mention(own_names[0]) if own_names else None
        sentences = [
            sentence
            for sentence in sentences
            if not sentence.background
            and not (first and sentence.index < first.index and EARLIER_WORK.search(sentence.text))
        ]
    named = (_with_names(window, claim, parts) for window in _covers(claim, sentences))
    return list(dict.fromkeys(named))[:_MAX_TRIES]


def _covers(claim: str, sentences: list[Sentence]) -> Iterator[Window]:
    wanted = _features(claim)
    held = {sentence: _features(sentence.text) & wanted for sentence in sentences}
    # A word that many sentences share says little about which one is meant.
    weight = {
        feature: sum(feature in h for h in held.values()) ** -0.5 for h in held.values() for feature in h
    }

    def gain(sentence: Sentence, window: Window = ()) -> float:
        return sum(weight[feature] for feature in held[sentence].difference(*(held[s] for s in window)))

    ranked = sorted((sentence for sentence in sentences if held[sentence]), key=gain, reverse=True)
    if not ranked:
        return
    window: Window = (ranked[0],)
    yield window
    while len(window) < _MAX_WINDOW:
        extra = max(ranked, key=lambda sentence: gain(sentence, window))
        if not gain(extra, window):
            break
        window = (*window, extra)
        yield window
    if _POINTS_BACK.search(ranked[0].text):
        yield (*(sentence for sentence in sentences if sentence.index == ranked[0].index - 1), ranked[0])
    yield from ((sentence,) for sentence in ranked[1:2])


def _features(text: str) -> set[object]:
    return {*(stem for stem in stems(text) if not stem.isdigit()), *(q.value for q in quantities(text))}


def _with_names(window: Window, claim: str, parts: Outline) -> Window:
    """Add the sentence that says who "our method" is, since the citation has to show that too."""
    chosen = set(window)
    for name in parts.names:
        unexplained = mentions(claim, name) and not any(mentions(s.text, name) for s in chosen)
        if unexplained and (source := parts.first_to_mention(name)):
            chosen.add(source)
    return tuple(sorted(chosen, key=lambda sentence: sentence.index))


def _missing_detail(claim: str, premise: str, paper: Paper) -> str | None:
    """A number that the premise lacks, or a name that the whole paper lacks."""
    given = quantities(premise)
    for quantity in quantities(claim):
        written = claim[quantity.start : quantity.end]
        if not any(map(quantity.same_as, given)) and not _is_part_of_a_name(claim, quantity, premise):
            return written
    whole = f"{paper.title or ''} {paper.abstract}"
    subject = _BARE_SUBJECT.match(claim)
    if subject and not stems(subject[1]) <= stems(whole):
        return subject[1]
    for name in names(claim):
        if not mentions(whole, bare_name(name)):
            return name
    return None


def _is_part_of_a_name(claim: str, quantity: Quantity, premise: str) -> bool:
    """ "Llama 3" or "the 7B model", where the premise has "Llama3-7B"."""
    written = re.escape(claim[quantity.start : quantity.end]) + r"(?![.,]?\d)"
    before = [re.escape(word) for word in words(claim[: quantity.start])[-1:]]
    lead = r"\w[-‑]" if claim[quantity.end - 1].isalpha() else rf"\b{before[0]}[-‑@]?" if before else None
    return bool(lead and re.search(lead + written, premise, re.IGNORECASE))


def _spans(paper: Paper, window: Sequence[Sentence]) -> tuple[Span, ...]:
    """One span for each run of neighbouring sentences."""
    spans: list[Span] = []
    for previous, sentence in zip([None, *window], window, strict=False):
        start = spans.pop().start if previous and previous.index + 1 == sentence.index else sentence.start
        spans.append(Span(paper.id, start, sentence.end))
    return tuple(spans)
