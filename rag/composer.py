"""Step 5: from a model's sentences and the evidence to what the reader sees."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rag.answer import Answer, Claim, Withheld
from rag.checker import Checker
from rag.evidence import Choice
from rag.numbers import quantities
from rag.words import content_words, stems, words

_MIN_WORDS = 3
_NO_ANSWER = re.compile(
    r"\b(?:notes?|text|passage|question|information)\b.*\b(?:not|no)\b (?:\w+ )?(?:provid|mention|say|stat|specif|giv)"
    r"|^(?:I(?=[ '’])|Sorry|Question|Notes)\b|\?$"
)


def with_sentence(answer: Answer, sentence: str, checker: Checker) -> Answer:
    """The answer with one more of the model's sentences: as a claim if it passes, else withheld."""
    if any(c.text == sentence for c in answer.claims) or any(w.text == sentence for w in answer.withheld):
        return answer
    # "91%." would pass against any sentence with that figure, whatever it was given for.
    if len(words(sentence)) < _MIN_WORDS or len(content_words(sentence)) < 2:
        return _withhold(answer, sentence, "It is too short to be checked.")
    if _NO_ANSWER.search(sentence):
        return _withhold(answer, sentence, "It says nothing about a paper.")
    papers = list(dict.fromkeys(evidence.paper for evidence in answer.evidence))
    papers.sort(key=lambda paper: -len(stems(sentence) & stems(paper.abstract)))
    check = checker.check(sentence, papers)
    if check.verdict != "supported":
        return _withhold(answer, sentence, check.reason)
    source = next(paper for paper in papers if paper.id == check.citations[0].paper)
    # A sentence that the model only copied is the authors' own, and is shown as theirs.
    copied = any(source.abstract[span.start : span.end] == sentence for span in check.citations)
    return _with_claim(answer, Claim(sentence, "quote" if copied else "model", check.citations))


def with_quotes(answer: Answer, choices: Sequence[Choice]) -> Answer:
    """Quote the evidence that the model left out or got wrong."""
    papers = [evidence.paper for evidence in answer.evidence]
    missing = [choice.evidence for choice in choices if not _is_told(choice, answer.claims)]
    for evidence in sorted(missing, key=lambda evidence: (papers.index(evidence.paper), evidence.start)):
        answer = _with_claim(answer, evidence.quote)
    return answer


def _is_told(choice: Choice, claims: Sequence[Claim]) -> bool:
    """Whether claims that cite this sentence give what answers the question in it."""
    span = choice.evidence.span
    told = " ".join(
        claim.text
        for claim in claims
        if any(c.paper == span.paper and c.start <= span.start < c.end for c in claim.citations)
    )
    said, whole = stems(told), stems(choice.evidence.text)
    if len(whole & said) >= 0.75 * len(whole):
        return bool(told)
    return bool(told and choice.extracts) and all(_gives(told, extract) for extract in choice.extracts)


def _gives(told: str, extract: str) -> bool:
    numbers = quantities(extract)
    if not all(any(map(number.same_as, quantities(told))) for number in numbers):
        return False
    return bool(numbers) or len(stems(extract) & stems(told)) >= 0.75 * len(stems(extract))


def _with_claim(answer: Answer, claim: Claim) -> Answer:
    """Papers are numbered in the order in which they are first cited."""
    cited = [e.paper for e in answer.evidence if e.paper.id == claim.citations[0].paper]
    return replace(
        answer, claims=(*answer.claims, claim), papers=tuple(dict.fromkeys([*answer.papers, *cited]))
    )


def _withhold(answer: Answer, sentence: str, reason: str) -> Answer:
    return replace(answer, withheld=(*answer.withheld, Withheld(sentence, reason)))
