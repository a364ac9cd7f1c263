from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from index_store.chunks import split_chunks
from tests.doubles import ToyEmbedder

SENTENCE = "Four words stand here."


class LetterEmbedder(ToyEmbedder):
    """Each letter is a token, so a single word can be too long."""

    def count_tokens(self, texts):
        return [len("".join(text.split())) for text in texts]


def test_a_short_abstract_is_one_chunk_under_its_title():
    (chunk,) = split_chunks("A title", "One. Two.", ToyEmbedder())
    assert (chunk.start, chunk.end, chunk.text) == (0, 9, "A title One. Two.")


def test_a_long_abstract_is_cut_evenly_between_sentences():
    chunks = split_chunks(None, " ".join([SENTENCE] * 6), ToyEmbedder(max_tokens=20))
    assert [chunk.text for chunk in chunks] == [" ".join([SENTENCE] * 3)] * 2


TEXT = st.text("aB .?é語", min_size=1, max_size=200).map(lambda text: " ".join(text.split())).filter(bool)


@given(st.none() | TEXT, TEXT, st.integers(4, 60))
def test_chunks_fit_and_hold_every_character_once(title, abstract, max_tokens):
    embedder = LetterEmbedder(max_tokens=max_tokens)
    chunks = split_chunks(title, abstract, embedder)
    assert max(embedder.count_tokens([chunk.text for chunk in chunks])) <= max_tokens
    assert all(a.start < a.end <= b.start for a, b in pairwise(chunks))
    assert all(chunk.text.endswith(abstract[chunk.start : chunk.end]) for chunk in chunks)
    assert "".join(abstract[c.start : c.end] for c in chunks).replace(" ", "") == abstract.replace(" ", "")
