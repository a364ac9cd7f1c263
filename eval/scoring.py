"""Score a saved run. This needs neither the library nor a writer."""

from typing import Any

from eval.figures import summarise
from eval.grading import Graded, grade
from eval.judge import Judge
from eval.questions import Question
from eval.replies import System
from eval.run import Run
from index_store.errors import CitewellError
from index_store.progress import Progress


def score(run: Run, judge: Judge | None, progress: Progress) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The figures, and a row for each answer."""
    plan, replies = run.plan(), run.replies()
    planned: list[tuple[System, Question]] = [("citewell", question) for question in plan.questions]
    planned += [("baseline", question) for question in plan.questions[: plan.baseline]]
    saved = [(q, replies[system, q.key]) for system, q in planned if (system, q.key) in replies]
    if not saved:
        raise CitewellError(f"{run.folder} holds no answers yet. Repeat the command that began the run.")
    graded: list[Graded] = []
    for question, reply in saved:
        progress("Judging", len(graded), len(saved))
        graded.append(grade(question, reply, judge))
    progress("Judging", len(saved), len(saved))
    ours = [g for g in graded if g.reply.system == "citewell"]
    stock = [g for g in graded if g.reply.system == "baseline"]
    summary = {
        **summarise(ours),
        "unfinished": len(planned) - len(saved),
        "baseline": _side_by_side(ours, stock) if stock else None,
        "settings": {
            **plan.settings,
            "judge": judge.name if judge else None,
            "questions": plan.source,
            "origin": ", ".join(sorted({q.origin for q in plan.questions if q.origin})) or None,
            "seed": plan.seed,
        },
    }
    return summary, [_row(g) for g in graded]


def _side_by_side(ours: list[Graded], stock: list[Graded]) -> dict[str, Any]:
    shared = {g.id for g in stock}
    return {
        "questions": len(stock),
        "citewell": summarise([g for g in ours if g.id in shared]),
        "stock": summarise(stock),
    }


def _row(graded: Graded) -> dict[str, Any]:
    return {
        "question": graded.question.model_dump(mode="json"),
        "reply": graded.reply.model_dump(mode="json", exclude={"sentences"}),
        "correct": graded.correct,
        "problems": graded.problems,
        "sentences": [
            {
                **vars(sentence),
                "citations": [{**vars(c), "passage": c.passage.model_dump()} for c in sentence.citations],
            }
            for sentence in graded.sentences
        ],
    }
