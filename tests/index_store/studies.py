"""Made-up papers for the library's tests."""

from random import Random

NAPS = {
    "title": "Short naps and the recall of word lists",
    "authors": ["Author, A.", "Writer, B."],
    "year": 2021,
    "abstract": "Sleep is thought to protect new memories from interference. We asked 120 students to learn "
    "lists of unrelated words and then either to nap or to watch a quiet film. Naps improved recall by 71% "
    "on the following morning, and the gain grew with the time spent in slow-wave sleep.",
}
FISH = {
    "title": "Fin regeneration in adult zebrafish",
    "authors": ["Other, C."],
    "year": 2019,
    "abstract": "Zebrafish regrow an amputated fin within weeks. Tracing single cells through the blastema, "
    "we found that bone returns from mature osteoblasts which lose and later regain their identity.",
}
BEES = {
    "title": "Honeybees count landmarks",
    "abstract": "Foragers trained to a feeder behind the third tent searched there even when we moved the "
    "tents closer together, which suggests that bees count up to four landmarks along a route.",
}


def studies(count, first=0):
    """Unrelated papers; each number always gives the same one."""
    return [_study(number) for number in range(first, first + count)]


def _study(number):
    words = [f"w{word}" for word in Random(number).sample(range(5000), 25)]
    return {"id": f"s{number}", "title": f"Study {number}", "abstract": " ".join(words).capitalize() + "."}


def nearest(library, text, limit=1):
    """The titles that a vector search finds."""
    scores = library.vector_scores(library.embedder.embed_query(text), limit)
    return [paper.title for paper in library.get(scores)]
