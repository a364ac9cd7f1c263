"""Questions that a paper's record answers and its abstract does not: who wrote it, and where it appeared."""

import re

from index_store.paper import Paper
from rag.answer import Answer
from rag.question import Question

_WHO = re.compile(
    r"^(?:and )?(?:who (?:wrote|authored|(?:is|are|was|were) (?:the |its |their )?(?:\w+ )?authors?)"
    r"|(?:list|name) (?:the|its) authors)\b",
    re.IGNORECASE,
)
_WHERE = re.compile(
    r"^(?:and |in |at )?(?:where|when|(?:what|which) (?:year|venue|conference|journal))"
    r" (?:was|is|did) .* (?:published|presented|appear|from)\W*$",
    re.IGNORECASE,
)


def about_the_record(question: Question, paper: Paper) -> Answer | None:
    if _WHO.match(question.text):
        what, link, value = "authors", "is by", "; ".join(paper.authors)
    elif _WHERE.match(question.text):
        what, link, value = "venue or year", "is from", paper.published
    else:
        return None
    if not value:
        return Answer(question.text, "not_stated", lead=f"The library has no {what} for it.", papers=(paper,))
    return Answer(
        question.text, "answered", lead=f"“{paper.label}” {link} {value.rstrip('.')}.", papers=(paper,)
    )
