"""Questions to get started with, made from the library's own papers."""

from collections.abc import Sequence

from index_store.paper import Paper
from rag.outline import outline

_TEMPLATES = ("What is {}?", "How does {} work?", "Summarise the {} paper")


def example_questions(papers: Sequence[Paper], count: int) -> list[str]:
    """By their methods' names, else by their titles or openings."""
    names = [names[0] for paper in papers if (names := outline(paper).names) and len(names[0]) > 3]
    names = [name for name in names if not name.islower()]
    names = list(dict.fromkeys(names))
    chosen = names[:: max(1, len(names) // max(count, 1))][:count]
    questions = [_TEMPLATES[i % len(_TEMPLATES)].format(name) for i, name in enumerate(chosen)]
    unnamed = [paper for paper in papers if not outline(paper).names and len(paper.label) < 120]
    return questions + [f"Summarise “{paper.label}”" for paper in unnamed[: count - len(questions)]]
