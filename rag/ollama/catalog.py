"""Which model writes, and how it gets into Ollama."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from index_store.errors import CitewellError
from index_store.hub import model_folder
from index_store.progress import Progress
from rag.ollama import client
from rag.writer import WriterError

if TYPE_CHECKING:
    from ollama import Client

DEFAULT_MODEL = "qwen3:4b-instruct"
FALLBACK_MODEL = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"
HUB_PREFIX = "hf:"
QUANTIZATION = "q8_0"  # On a CPU it reads a prompt faster than q4_K_M, and the prompt is the cost.
CHATML_END = "<|im_end|>"
CHATML = """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


class ModelError(WriterError):
    """Ollama runs, but the model cannot be had."""


def ollama_name(model: str) -> str:
    if not model.startswith(HUB_PREFIX):
        return model
    return f"{re.sub(r'[^a-z0-9.]+', '-', model.lower())[:80]}:{QUANTIZATION}"


def is_installed(host: str, model: str) -> bool:
    return client.find_model(host, ollama_name(model)) is not None


def is_cloud(host: str, model: str) -> bool:
    """Whether Ollama passes this model's prompts on to another machine. Any name may be such a stub."""
    entry = client.find_model(host, ollama_name(model)) or {}
    return model.lower().endswith((":cloud", "-cloud")) or bool(entry.get("remote_host"))


def installed_default(host: str) -> str | None:
    # The fallback shows that the registry was out of reach; asking that again would slow each start.
    return next((model for model in (DEFAULT_MODEL, FALLBACK_MODEL) if is_installed(host, model)), None)


def obtain_default(host: str, progress: Progress) -> str:
    """Make sure that Ollama has the default model, or failing that the fallback. Returns which."""
    if model := installed_default(host):
        return model
    try:
        obtain(host, DEFAULT_MODEL, progress)
    except ModelError:
        obtain(host, FALLBACK_MODEL, progress)
        return FALLBACK_MODEL
    return DEFAULT_MODEL


def obtain(host: str, model: str, progress: Progress) -> None:
    """Make sure that Ollama has `model`."""
    if is_installed(host, model):
        return
    try:
        with client.connect(host) as server:
            (_create if model.startswith(HUB_PREFIX) else _pull)(server, model, progress)
    except CitewellError as error:
        raise ModelError(str(error)) from error
    except client.FAULTS as fault:
        if not client.answers(host):
            raise WriterError(f"Ollama stopped while it fetched {model}. Try again.") from fault
        raise ModelError(
            f"Ollama does not have the model {model!r} and could not get it ({client.cause(fault)}). "
            "Check the name and the network; `citewell doctor` lists the installed models."
        ) from fault
    if not is_installed(host, model):
        raise ModelError(f"The download of {model} ended early. Try again.")


def _pull(server: "Client", model: str, progress: Progress) -> None:
    layers: dict[str, tuple[int, int]] = {}
    for step in server.pull(model, stream=True):
        if step.digest and step.total:
            layers[step.digest] = (step.completed or 0, step.total)
            done, total = (sum(sizes) // 10**6 for sizes in zip(*layers.values(), strict=True))
            progress(f"Downloading {model} (MB)", done, total)


def _create(server: "Client", model: str, progress: Progress) -> None:
    progress(f"Downloading {model}", 0, 0)
    folder = model_folder(model.removeprefix(HUB_PREFIX))
    if not _speaks_chatml(folder):
        raise ModelError(f"{model} is not a ChatML chat model, as `hf:` needs. Name one of Ollama's instead.")
    files = [path for path in sorted(folder.iterdir()) if path.suffix in (".safetensors", ".json", ".model")]
    progress(f"Converting {model}, once; this takes minutes", 0, 0)
    steps = server.create(
        ollama_name(model),
        files={path.name: server.create_blob(path) for path in files},
        quantize=QUANTIZATION,
        template=CHATML,
        parameters={"stop": [CHATML_END]},
        stream=True,
    )
    for step in steps:
        if step.total and step.completed:
            progress(f"Quantizing {model} (MB)", step.completed // 10**6, step.total // 10**6)


def _speaks_chatml(folder: Path) -> bool:
    return any(CHATML_END.encode() in path.read_bytes() for path in folder.glob("tokenizer_config.json"))
