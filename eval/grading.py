"""Grade one reply: its citations as ALCE does (Gao et al. 2023, arXiv:2305.14627), and its content."""

import re
from dataclasses import dataclass

from eval.judge import Judge
from eval.questions import Question
from eval.replies import Passage, Reply, Sentence


@dataclass(frozen=True)
class Citation:
    passage: Passage
    precise: bool | None  # None: not judged.
    right_paper: bool | None  # None: the question names no papers.


@dataclass(frozen=True)
class GradedSentence:
    text: str
    origin: str
    entailed: bool | None
    citations: list[Citation]


@dataclass(frozen=True)
class Graded:
    question: Question
    reply: Reply
    sentences: list[GradedSentence]
    correct: bool | None  # None: the question has no gold paper.
    problems: list[str]

    @property
    def id(self) -> str:
        return self.question.id

    @property
    def kind(self) -> str:
        return self.question.kind


def grade(question: Question, reply: Reply, judge: Judge | None) -> Graded:
    if reply.error:
        return Graded(question, reply, [], False if question.gold else None, [f"Failed: {reply.error}"])
    sentences = [_grade_sentence(sentence, question, judge) for sentence in reply.sentences]
    misses = _misses(question, reply)
    citations = [citation for sentence in sentences for citation in sentence.citations]
    flaws = {
        "Answered what the library does not say.": question.gold == [] and not reply.declined,
        "A sentence is not entailed by what it cites.": any(s.entailed is False for s in sentences),
        "A citation is not needed.": any(
            s.entailed and not c.precise for s in sentences for c in s.citations
        ),
        "Cites a wrong paper.": any(citation.right_paper is False for citation in citations),
    }
    problems = misses + [flaw for flaw, found in flaws.items() if found]
    return Graded(question, reply, sentences, not misses if question.gold else None, problems)


def _grade_sentence(sentence: Sentence, question: Question, judge: Judge | None) -> GradedSentence:
    passages = sentence.citations
    entailed = judge.entails(passages, sentence.text) if judge else None
    citations = []
    for index, passage in enumerate(passages):
        precise = entailed
        if judge and entailed:
            others = passages[:index] + passages[index + 1 :]
            precise = judge.entails([passage], sentence.text) or not judge.entails(others, sentence.text)
        right = None if question.gold is None else passage.paper in question.gold + question.also_ok
        citations.append(Citation(passage, precise, right))
    return GradedSentence(sentence.text, sentence.origin, entailed, citations)


def given_papers(question: Question, reply: Reply) -> set[str]:
    """The papers that a reply offers as its answer."""
    if reply.error or reply.declined:
        return set()
    if question.kind == "list":
        return set(reply.papers)
    return {passage.paper for sentence in reply.sentences for passage in sentence.citations if passage.paper}


def _misses(question: Question, reply: Reply) -> list[str]:
    """Why the reply to an answerable question is not correct."""
    if not question.gold:
        return []
    if reply.declined:
        return ["Declined an answerable question."]
    text = " ".join(sentence.text for sentence in reply.sentences).casefold()
    for title in filter(None, reply.papers.values()):
        # Naming a paper states none of its facts.
        text = re.sub(rf"(?<!\w){re.escape(title.casefold())}(?!\w)", " ", text)
    given = given_papers(question, reply)
    return [
        f"Lacks the fact {' or '.join(f'“{form}”' for form in fact)}."
        for fact in question.facts
        if not any(form.casefold() in text for form in fact)
    ] + [
        f"Does not cite “{question.labels.get(paper, paper)}”."
        for paper in question.gold
        if paper not in given
    ]
