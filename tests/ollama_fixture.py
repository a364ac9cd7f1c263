"""A real Ollama with the 135M model. Import `real_ollama` into a test file, and mark the test `ollama`."""

import os
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from index_store.progress import no_progress
from rag.ollama import OllamaWriter, catalog
from rag.ollama.program import find_program, install_program
from rag.ollama.server import OwnServer
from rag.writer import WriterError

SMALL_MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
# Kept with the environment: it is made once, and the developer's own Ollama models stay untouched.
FOLDER = Path(sys.prefix) / "ollama"


@pytest.fixture(scope="module")
def real_ollama():
    """An OllamaWriter. For a ManagedWriter, set OLLAMA_HOST to its .host and name SMALL_MODEL."""
    try:
        program = find_program(FOLDER) or install_program(FOLDER)
    except WriterError as error:
        pytest.skip(str(error))
    server = OwnServer(FOLDER)
    try:
        with patch.dict(os.environ, OLLAMA_MODELS=str(FOLDER / "models")):
            host = server.join(program)
        catalog.obtain(host, SMALL_MODEL, no_progress)
        yield OllamaWriter(catalog.ollama_name(SMALL_MODEL), host)
    finally:
        server.leave()
