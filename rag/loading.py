"""How each of the small models is loaded, to be quick on a CPU. Importing this module imports PyTorch."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from sentence_transformers import CrossEncoder
from sentence_transformers.util import get_device_name
from transformers import AutoModelForQuestionAnswering, AutoTokenizer
from transformers.utils.logging import disable_progress_bar

from index_store.linear import quantize, speed_up

# Shows each layer what its input is usually like. Any question and abstract would do.
_EXAMPLE = (
    "How much does RiverNet cut the error of flood forecasts?",
    "Forecasting river levels is hard where gauges are few. Existing models need decades of records from each "
    "basin, and transfer poorly to new ones. We propose RiverNet, a graph neural network that learns from "
    "satellite images and shares what it learns between neighbouring basins. It needs no local calibration. "
    "We also prove a bound on its error under mild assumptions. Experiments on 12 basins show that our method "
    "cuts forecast error by 18% for floods and 7% for droughts, at half the cost of the strongest baseline.",
)


def load(job: str, folder: str, max_tokens: int) -> Any:
    disable_progress_bar()
    return {"ranker": _ranker, "reader": _reader, "checker": _checker}[job](folder, max_tokens)


def _ranker(folder: str, max_tokens: int) -> Any:
    ranker = CrossEncoder(folder, max_length=max_tokens, local_files_only=True)
    quantize(ranker.model.base_model.encoder, lambda: ranker.predict([_EXAMPLE], show_progress_bar=False))
    _release_the_file(ranker.model, folder)
    return ranker


def _reader(folder: str, max_tokens: int) -> Any:
    """Its tokenizer, and the model."""
    tokenizer = AutoTokenizer.from_pretrained(folder, model_max_length=max_tokens)
    model = AutoModelForQuestionAnswering.from_pretrained(folder).to(get_device_name()).eval()
    example = tokenizer(*_EXAMPLE, return_tensors="pt").to(model.device)
    quantize(model.base_model.encoder, lambda: model(**example))
    _release_the_file(model, folder)
    return tokenizer, model


def _checker(folder: str, max_tokens: int) -> Any:
    """It is never quantized: its verdicts are what the reader relies on."""
    checker = CrossEncoder(
        folder, max_length=max_tokens, local_files_only=True, model_kwargs={"dtype": "float16"}
    )
    # A CPU is slow in half precision, but the vocabulary is only looked up: left as stored, it saves 200 MB.
    vocabulary = checker.model.get_input_embeddings()
    vocabulary.register_forward_hook(lambda _module, _ids, vectors: vectors.float())
    for parameter in checker.model.parameters():
        if parameter is not vocabulary.weight:
            parameter.data = parameter.data.float()
    _project_positions_once(checker.model.deberta.encoder)
    speed_up(checker.model)
    _release_the_file(checker.model, folder)
    return checker


def _release_the_file(model: Any, folder: str) -> None:
    """Weights that were converted stay in memory as they were read, for as long as any tensor maps their file.

    So the rest are copied, but for the vocabulary: it is large and little of it is read, and it maps the file anew.
    """
    if model.device.type != "cpu":
        return
    vocabulary, stored = model.get_input_embeddings().weight, load_file(Path(folder) / "model.safetensors")
    for name, tensor in model.state_dict(keep_vars=True).items():
        if name in stored and stored[name].dtype == tensor.dtype:
            tensor.data = stored[name] if tensor is vocabulary else tensor.detach().clone()


@torch.no_grad()
def _project_positions_once(encoder: Any) -> None:
    """DeBERTa projects its fixed table of positions again on every call, which is a third of its time."""
    positions = encoder.get_rel_embedding().unsqueeze(0)
    for layer in encoder.layer:
        attention = layer.attention.self
        keys, queries = attention.key_proj(positions), attention.query_proj(positions)
        attention.share_att_key = False
        attention.pos_key_proj = lambda _, keys=keys: keys
        attention.pos_query_proj = lambda _, queries=queries: queries
