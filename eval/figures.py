"""Add graded replies up."""

from collections.abc import Sequence
from typing import Any

from eval.grading import Graded, given_papers
from eval.sampling import by_kind
from eval.stats import Figure, block, median, share


def summarise(graded: Sequence[Graded]) -> dict[str, Any]:
    """The headline figures, then those of each kind. Lists are measured apart from other answers."""
    figures = _answer_figures([g for g in graded if g.kind != "list"]) | _common_figures(graded)
    return {
        "questions": len(graded),
        "replayed": sum(g.reply.replayed for g in graded),
        **block(figures),
        "by_kind": {
            kind: {"questions": len(group), **block(_answer_figures(group) | _common_figures(group))}
            for kind, group in by_kind(graded).items()
        },
    }


def _answer_figures(graded: Sequence[Graded]) -> dict[str, Figure]:
    sentences = [sentence for g in graded for sentence in g.sentences]
    figures = {
        "correct": share(g.correct for g in graded),
        "right_paper": share(c.right_paper for sentence in sentences for c in sentence.citations),
        # A question that failed is a miss either way.
        "unanswerable_declined": share(
            g.reply.declined and not g.reply.error for g in graded if g.question.gold == []
        ),
        "answerable_declined": share(
            g.reply.declined or bool(g.reply.error) for g in graded if g.question.gold
        ),
    }
    for prefix, origins in ("model_", {"model"}), ("quote_", {"quote"}), ("", {"model", "quote"}):
        chosen = [sentence for sentence in sentences if sentence.origin in origins]
        figures[f"{prefix}citation_recall"] = share(sentence.entailed for sentence in chosen)
        figures[f"{prefix}citation_precision"] = share(c.precise for s in chosen for c in s.citations)
    attempted = [g for g in graded if g.reply.error or not g.reply.declined]
    given = [g.reply for g in attempted if not g.reply.error]
    timed = [reply for reply in given if not reply.replayed]
    withheld = sum(len(g.reply.withheld) for g in graded if not g.reply.error)
    return figures | {
        "with_model_sentence": share(any(s.origin == "model" for s in g.sentences) for g in attempted),
        "withheld": share([True] * withheld + [False for s in sentences if s.origin == "model"]),
        "median_words": median(reply.words for reply in given),
        "median_seconds_evidence": median(reply.seconds_evidence for reply in timed),
        "median_seconds_first_token": median(reply.seconds_first_token for reply in timed),
        "median_seconds": median(reply.seconds for reply in timed),
    }


def _common_figures(graded: Sequence[Graded]) -> dict[str, Figure]:
    found, wanted = [], []
    for g in graded:
        if g.kind == "list" and (gold := g.question.gold) is not None:
            members = given_papers(g.question, g.reply)
            found += [paper in members for paper in gold]
            wanted += [paper in gold for paper in members if paper in gold or paper not in g.question.also_ok]
    return {
        "list_recall": share(found),
        "list_precision": share(wanted),
        "failed": share(bool(g.reply.error) for g in graded),
    }
