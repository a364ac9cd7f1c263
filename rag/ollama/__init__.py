"""Ollama as the engine's writer."""

from rag.ollama.writer import OllamaWriter

__all__ = ["OllamaWriter"]
