import pytest

from tests.index_store.formats.samples import read


@pytest.fixture
def load(tmp_path):
    """`load(content)` gives the records and the skips of a file whose name says nothing about it."""

    def load(content):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path)

    return load
