"""The sentences that give an abstract's problem, method, headline result and caveats."""

import re

from index_store.paper import Paper
from rag.answer import Evidence
from rag.numbers import quantities
from rag.outline import Sentence, outline

_OBSTACLE = re.compile(
    r"\b(?:however|but|yet|despite|remains?|lacks?|fails?|struggles?|suffers?|limit\w*|challeng\w*|difficult\w*"
    r"|costly|expensive|unclear|unknown|vulnerab\w*|problems?|gaps?|hinder\w*|risks?|threats?|poorly|little"
    r"|\w*explored|overlook\w*|unfortunately|cannot|insufficient|inefficient)\b",
    re.IGNORECASE,
)
_AIM = re.compile(
    r"\b(?:we (?:study|investigate|consider|ask|examine|address)|aim|objective|purpose)", re.IGNORECASE
)
_FINDING = re.compile(
    r"\b(?:outperform\w*|surpass\w*|achiev\w*|state-of-the-art"
    r"|(?:we|results|experiments|evaluations?|findings|analysis)"
    r"(?: [\w-]+){0,8}?"
    r" (?:finds?|found|show\w*|demonstrat\w*|reveal\w*|prove|confirm\w*|indicat\w*|validat\w*|observe))\b"
    r"|^(?:results?|conclusions?|findings):",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    r"\b(?:improv|reduc|increas|lower|rais|decreas|faster|speed|boost|cut|gain)", re.IGNORECASE
)
_FIGURE = re.compile(r"\d\s?(?:%|×|x\b|times\b|points?\b)|\d\.\d")
_CAVEAT = re.compile(
    r"^(?:however|nevertheless|nonetheless|yet|but|unfortunately)\b"
    r"|\b(?:at the (?:cost|expense) of|albeit|caveats?|(?:a|one|main|key) limitation"
    r"|(?:but|although|though|yet) (?:[\w-]+ ){0,6}(?:not|no|only|still|fail\w*|remains?|limited|worse)"
    r"|(?:further|more|future) (?:work|research|stud\w+) (?:is|are) (?:needed|required)"
    r"|still (?:fail|struggle|lag)\w*)\b",
    re.IGNORECASE,
)
_SHORT_SENTENCE = 24  # Content words. "We propose X, a new method" needs the sentence after it.


def problem(paper: Paper) -> list[Evidence]:
    sentences = outline(paper).sentences
    before = sentences[: _contribution(paper).index]
    obstacles = sorted(before, key=lambda s: (-min(len(_OBSTACLE.findall(s.text)), 2), -s.index))
    stated = [s for s in obstacles if _OBSTACLE.search(s.text)] or [
        s for s in sentences if _AIM.search(s.text)
    ]
    return as_evidence(paper, stated[:1])


def contribution(paper: Paper) -> Evidence:
    """The one sentence that best says what the paper does."""
    return as_evidence(paper, [_contribution(paper)])[0]


def method(paper: Paper) -> list[Evidence]:
    first = _contribution(paper)
    following = [s for s in own_sentences(paper) if s.index == first.index + 1 and not _is_result(s)]
    needs_more = len(first.stems) <= _SHORT_SENTENCE
    return as_evidence(paper, [first, *following[:needs_more]])


def result(paper: Paper) -> list[Evidence]:
    first = _contribution(paper)
    findings = [s for s in own_sentences(paper) if _is_result(s) and (s != first or _FIGURE.search(s.text))]
    findings.sort(key=lambda s: (not _FIGURE.search(s.text), s.index < first.index, s == first, s.introduces))
    return as_evidence(paper, findings[:1])


def caveats(paper: Paper) -> list[Evidence]:
    """What the authors hold against their own work. An obstacle that they go on to remove is none."""
    own = own_sentences(paper)
    last_proposal = max([_contribution(paper).index, *(s.index for s in own if s.introduces)])
    return as_evidence(paper, [s for s in own if s.index > last_proposal and _CAVEAT.search(s.text)])


def _contribution(paper: Paper) -> Sentence:
    own, names = own_sentences(paper), outline(paper).names
    introducing = [s for s in own if s.introduces]
    return next(iter([s for s in introducing if names and names[0] in s.text] or introducing or own))


def own_sentences(paper: Paper) -> list[Sentence]:
    sentences = outline(paper).sentences
    return [s for s in sentences if not (s.background or s.is_link)] or list(sentences)


def _is_result(sentence: Sentence) -> bool:
    return bool(
        _FINDING.search(sentence.text) or (_CHANGE.search(sentence.text) and quantities(sentence.text))
    )


def as_evidence(paper: Paper, sentences: list[Sentence]) -> list[Evidence]:
    return [Evidence(paper, sentence.start, sentence.end) for sentence in sentences]
