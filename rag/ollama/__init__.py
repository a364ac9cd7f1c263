"""Ollama as the engine's writer."""

from rag.ollama.catalog import ModelError
from rag.ollama.managed import ManagedWriter, WriterState
from rag.ollama.writer import OllamaWriter

__all__ = ["ManagedWriter", "ModelError", "OllamaWriter", "WriterState"]
