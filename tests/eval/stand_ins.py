"""A judge's model and an engine that are simple enough to work out by hand."""

import re
from threading import Event

from index_store.sentences import sentence_spans
from rag.answer import Answer, Check, Claim, Evidence, Seconds, Withheld
from rag.writer import Message, WriterError

PAPERS = [
    {"title": "Naps and memory", "abstract": "Sleep is poorly understood. Naps improved recall by 71%."},
    {"title": "Zebrafish fins", "abstract": "Zebrafish regrow their fins in 14 days. Cold water slows it."},
    {"title": "Fern routing", "abstract": "Fern finds paths by annealing. It was tested on 48 maps."},
]
NAPS = {"question": "How much did naps improve recall?", "gold": ["Naps and memory"], "facts": [["71"]]}
FINS = {"question": "How fast do zebrafish regrow fins?", "gold": ["Zebrafish fins"], "facts": [["14"]]}
MOON = {"question": "Who owns Jupiter?", "kind": "unanswerable"}


def words(text):
    return set(re.findall(r"\w+", text.lower()))


class WordEntailer:
    """A premise entails a sentence when it holds all of its words."""

    name = "words"

    def __init__(self):
        self.pairs = []

    def entailment(self, premise, sentence):
        self.pairs.append((premise, sentence))
        return 0.9 if words(sentence) <= words(premise) else 0.1


class WordEngine:
    """Cites the sentence that shares most words with the question, for whatever the writer says."""

    def __init__(self, library, writer=None):
        self.library, self.writer = library, writer

    def warm(self):
        pass

    def search(self, query, k=10, method="full"):
        if method == "vectors":
            return []
        return self.library.get(self.library.keywords.scores(sorted(words(query)), k))

    def check(self, claim, paper):
        return self.check_against(claim, self.library.get([paper])[0])

    def check_against(self, claim, paper):
        share = len(words(claim) & words(paper.abstract)) / len(words(claim))
        return Check("supported" if share > 0.7 else "not_found", score=share)

    def ask(self, question, history=(), *, quotes=False):
        if "crash" in question:
            raise RuntimeError("the engine broke")
        asked = words(" ".join([*(turn.question for turn in history), question]))
        found = [Evidence(p, *span) for p in self.library.papers() for span in sentence_spans(p.abstract)]
        best = max(found, key=lambda sentence: len(asked & words(sentence.text)))
        if len(asked & words(best.text)) < 2:
            return Answer(question, "no_match", lead="The abstracts do not say.")
        draft, notes = "", ()
        try:
            draft = "" if quotes else "".join(self.writer.write([Message("user", question)], 50, Event()))
        except WriterError as error:
            notes = (str(error),)
        withheld = (Withheld(draft, "It says maybe."),) if "maybe" in draft else ()
        text, origin = (draft, "model") if draft and not withheld else (best.text, "quote")
        return Answer(
            question,
            "answered",
            claims=(Claim(text, origin, (best.span,)),),
            withheld=withheld,
            papers=(best.paper,),
            evidence=(best,),
            notes=notes,
            draft=draft,
            seconds=Seconds(1, 2),
        )
