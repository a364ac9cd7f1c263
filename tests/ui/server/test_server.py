import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from index_store.errors import CitewellError
from ui import server
from ui.server import listen


def test_a_busy_port_is_one_line_and_without_a_port_the_next_is_taken(monkeypatch):
    with listen(0) as busy:
        host, port = busy.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(CitewellError, match=rf"^Port {port} is in use\. Choose another with --port\.$"):
            listen(port)
        monkeypatch.setattr(server, "USUAL_PORTS", [port, 0])
        with listen(None) as other:
            assert other.getsockname()[1] != port


@pytest.mark.parametrize("port", [-1, 65536])
def test_an_impossible_port_is_one_line(port):
    with pytest.raises(CitewellError, match="There is no port"):
        listen(port)


def test_importing_the_package_loads_no_web_library():
    code = "import sys, ui.server; sys.exit(bool({'gradio', 'fastapi', 'uvicorn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0


def test_only_the_pages_own_origin_is_served(url):
    with httpx.Client(base_url=url, trust_env=False) as client:
        assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
        for headers in [{"Host": "localhost:9000"}, {"Origin": url}]:
            assert client.get("/config", headers=headers).status_code == 200
        for headers in [
            {"Host": "example.org"},
            {"Host": "localhost.example.org"},
            {"Origin": "https://example.org"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
        ]:
            assert client.get("/config", headers=headers).status_code == 403


def test_gradio_publishes_nothing_and_reports_to_nobody(url):
    with httpx.Client(base_url=url, trust_env=False) as client:
        assert client.get("/config").json()["analytics_enabled"] is False
        assert client.get("/gradio_api/info").json()["named_endpoints"] == {}
        [uploaded] = client.post("/gradio_api/upload", files={"files": ("mine.txt", b"Private.")}).json()
        for target in [uploaded, f"{url}/config"]:
            assert client.get(f"/gradio_api/file={target}").json() == {"error": "Citewell serves no files."}
