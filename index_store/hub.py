"""Model files from Hugging Face: fetched once, then used without any request."""

import json
from pathlib import Path

from index_store.errors import CitewellError

# Neither pickled weights nor code: both could run on loading.
_SETTINGS = ["*.json", "*.txt", "*.model", "*.jinja"]
_WEIGHTS = ["model.safetensors", "model-*.safetensors", "*/model.safetensors"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*", "runs/*"]


def model_folder(repo_id: str) -> Path:
    """The folder that holds a model, downloaded if need be. `repo_id` may also be a local folder."""
    return cached_model(repo_id) or _download(repo_id)


def cached_model(repo_id: str) -> Path | None:
    """The model's folder if all of it is on this machine."""
    from huggingface_hub import try_to_load_from_cache

    try:
        if _has_weights(Path(repo_id)):
            return Path(repo_id)
        config = try_to_load_from_cache(repo_id, "config.json")
    except (OSError, ValueError):  # Neither a folder's name nor of the form owner/name.
        return None
    return Path(config).parent if isinstance(config, str) and _has_weights(Path(config).parent) else None


def _has_weights(folder: Path) -> bool:
    shards = folder / "model.safetensors.index.json"
    if shards.is_file():
        return all(
            (folder / name).is_file() for name in json.loads(shards.read_bytes())["weight_map"].values()
        )
    return (folder / "model.safetensors").is_file()


def _download(repo_id: str) -> Path:
    from huggingface_hub import constants, snapshot_download
    from huggingface_hub.utils import enable_progress_bars

    if not constants.HF_HUB_DISABLE_PROGRESS_BARS:
        enable_progress_bars()  # Silencing the loading bars of transformers silences these too.
    try:
        # Weights come last, so that their presence shows a finished download.
        for patterns in (_SETTINGS, _WEIGHTS):
            folder = Path(
                snapshot_download(repo_id, allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES)
            )
    except Exception as error:  # The client raises those of its HTTP library and the file system too.
        raise CitewellError(
            f"Could not download the model {repo_id!r} from Hugging Face ({type(error).__name__}). "
            "Check its name, your connection and the free disk space, then try again."
        ) from error
    if not _has_weights(folder):
        raise CitewellError(f"The model {repo_id!r} has no safetensors weights. Choose one that has.")
    return folder
