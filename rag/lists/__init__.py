"""Questions such as "Which papers are about X?", answered over the whole library."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from index_store.library import Library
from index_store.paper import Paper
from index_store.plural import counted
from index_store.sentences import sentence_spans
from rag import roles
from rag.answer import Answer, Evidence
from rag.lists.glossary import spelt_out
from rag.lists.members import Finding, find, narrow_qualifiers
from rag.lists.request import Request, read_request
from rag.models import Models
from rag.question import Question
from rag.search import Search

__all__ = ["list_papers", "lists_by_pointing"]

_GROUPS_SHOWN = 8
_OUTLINED = 300
_NARROWED = (
    "“{}” counts only where it is close to the rest of the question. Ask about it alone for all its papers."
)


def list_papers(question: Question, search: Search, models: Models) -> Answer:
    library, within = search.library, search.within
    request = read_request(question.topic, library)
    scope = within.ids(library)
    among = counted(len(scope), "paper") + (f" ({within.describe()})" if within else "")
    if not scope:
        return Answer(question.text, "no_match", lead="The library is empty.")

    # Papers are judged against the whole library, so that a filter only ever removes members.
    allowed = scope - {
        finding.evidence.paper.id
        for finding in _best(find(subject, library, models) for subject in request.excluded)
        if finding.is_member or finding.has_the_words
    }
    by_subject = {subject: find(subject, library, models) for subject in request.subjects}
    qualifiers = narrow_qualifiers(by_subject, library)
    found = _best({**by_subject, **qualifiers}.values()) if by_subject else _everyone(library, allowed)
    found = [finding for finding in found if finding.evidence.paper.id in allowed]
    members = [f for f in found if (f.has_the_words if request.any_mention else f.is_member)]
    mentions = () if request.any_mention else tuple(f.evidence for f in found if not f.is_member)
    passing = _passing(len(mentions), bool(members))
    if not members:
        lead = f"None of the {among} {_predicate(request, 1)}.{passing}"
        return Answer(question.text, "no_match", lead=lead, mentions=mentions)

    evidence = tuple(finding.evidence for finding in members)
    papers = tuple(sentence.paper for sentence in evidence)
    if request.subjects or request.excluded:
        count = f"{len(papers):,} of {among} {_predicate(request, len(papers))}"
    else:
        count = f"The library has {among}"
    return Answer(
        question.text,
        "answered",
        "list",
        lead=f"{count}{_split(papers)}.{passing}",
        claims=tuple(sentence.quote for sentence in evidence),
        papers=papers,
        evidence=evidence,
        mentions=mentions,
        notes=(*_notes(request, members, library), *(_NARROWED.format(subject) for subject in qualifiers)),
    )


def lists_by_pointing(question: Question, library: Library) -> bool:
    """Whether a list's only subject is something said earlier: "Which other papers study this?"."""
    return (
        question.kind == "list"
        and question.points_back
        and not read_request(question.topic, library).subjects
    )


def _best(by_subject: Iterable[list[Finding]]) -> list[Finding]:
    """Each paper's best finding for any of the subjects, the strongest first."""
    findings = [finding for of_one in by_subject for finding in of_one]
    best: dict[str, Finding] = {}
    for finding in sorted(findings, key=lambda f: (not f.is_member, not f.has_the_words, -f.score)):
        best.setdefault(finding.evidence.paper.id, finding)
    return list(best.values())


def _everyone(library: Library, allowed: Collection[str]) -> list[Finding]:
    """Each with its contribution, or where there are too many to read, with its opening."""
    papers = library.get(paper for paper in library.ids() if paper in allowed)
    if len(papers) <= _OUTLINED:
        return [Finding(roles.contribution(paper), 1.0, True) for paper in papers]
    return [Finding(Evidence(p, *sentence_spans(p.abstract)[0]), 1.0, True) for p in papers]


def _predicate(request: Request, count: int) -> str:
    wanted, unwanted = (" or ".join(f"“{s}”" for s in side) for side in (request.subjects, request.excluded))
    one, many = ("mentions", "mention") if request.any_mention else ("is about", "are about")
    if not wanted:
        return f"{'does' if count == 1 else 'do'} not mention {unwanted}"
    return f"{one if count == 1 else many} {wanted}" + (f" and not {unwanted}" if unwanted else "")


def _split(papers: Sequence[Paper]) -> str:
    """Such as ": 8 in ICLR 2025, 5 in ICML 2025"."""
    groups = Counter(paper.published for paper in papers)
    shown = sorted(filter(None, groups), key=lambda name: (-groups[name], name))[:_GROUPS_SHOWN]
    parts = [f"{groups[name]:,} in {name}" for name in shown]
    rest = len(papers) - sum(groups[name] for name in shown)
    return ": " + ", ".join(parts + [f"{rest:,} elsewhere or unknown"] * bool(rest)) if parts else ""


def _passing(count: int, more: bool) -> str:
    verb = "mentions" if count == 1 else "mention"
    return f" {count:,}{' more' * more} {verb} it in passing." if count else ""


def _notes(request: Request, members: Sequence[Finding], library: Library) -> tuple[str, ...]:
    notes = [
        f"“{subject}” was read as “{in_full}”."
        for subject in request.subjects
        if (in_full := spelt_out(subject, library)) != subject
    ]
    if by_meaning := sum(not finding.has_the_words for finding in members):
        notes.append(f"Found by meaning, without the question's exact words: the last {by_meaning:,} listed.")
    return tuple(notes)
