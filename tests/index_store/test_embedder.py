import json

import numpy as np
import pytest

from index_store.chunks import split_chunks
from index_store.embedder import SentenceEmbedder
from index_store.errors import CitewellError
from index_store.hub import cached_model, model_folder
from index_store.progress import terminal_progress
from tests.index_store.studies import BEES, FISH, NAPS


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """A download of owner/model that has got as far as its settings, and no way to go on."""
    repository = tmp_path / "models--owner--model"
    folder = repository / "snapshots" / ("0" * 40)
    folder.mkdir(parents=True)
    (folder / "config.json").write_text("{}")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(folder.name)

    def offline(*_, **__):
        raise ConnectionError("No route\nto host")

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", offline)
    return folder


def test_a_cached_model_or_a_local_folder_needs_no_request(snapshot):
    (snapshot / "model.safetensors").touch()
    assert model_folder("owner/model") == model_folder(str(snapshot)) == snapshot


def test_a_model_is_cached_only_with_all_its_shards(snapshot):
    index = {"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}
    (snapshot / "model.safetensors.index.json").write_text(json.dumps(index))
    (snapshot / "model-1.safetensors").touch()
    assert cached_model("owner/model") is None
    (snapshot / "model-2.safetensors").touch()
    assert cached_model("owner/model") == snapshot


@pytest.mark.parametrize("name", ["owner/model", "owner/unknown", "not a/model/name", "x" * 300])
def test_a_model_out_of_reach_gives_one_line(snapshot, name):
    with pytest.raises(CitewellError, match=r"\ACould not download the model .*try again\.\Z"):
        model_folder(name)


def test_a_library_keeps_its_embedder_if_the_new_one_does_not_load(snapshot, library):
    with pytest.raises(CitewellError, match="owner/unknown"):
        library.reindex(SentenceEmbedder("owner/unknown"))
    assert library.embedder.name == "toy"


def test_quick_work_shows_no_bar(capsys):
    with terminal_progress() as progress:
        progress("Embedding", 0, 2)
    assert capsys.readouterr() == ("", "")


@pytest.mark.models
def test_the_real_embedder_ranks_by_meaning_and_reads_whole_chunks():
    embedder = SentenceEmbedder()
    rows = embedder.embed([NAPS["abstract"], BEES["abstract"], FISH["abstract"]])
    assert (rows.dtype, np.linalg.norm(rows, axis=1)) == (np.float32, pytest.approx([1, 1, 1], abs=1e-4))
    queries = ["Does dozing help learning?", "insect navigation", "tissue repair"]
    assert [np.argmax(rows @ embedder.embed_query(query)) for query in queries] == [0, 1, 2]
    chunks = split_chunks(NAPS["title"], " ".join([NAPS["abstract"]] * 6), embedder)
    assert len(chunks) == 2
    assert max(embedder.count_tokens([chunk.text for chunk in chunks])) <= embedder.max_tokens
