"""An instance behind a password."""

import httpx
import pytest
from playwright.sync_api import expect

from index_store.errors import CitewellError
from tests.ui.stand_ins import ask, serving
from ui.server import access_for
from ui.server.access import MAX_FAILURES, Access

PASSWORD = "correct horse ä"


@pytest.fixture
def shared(instance):
    with serving(instance, Access(PASSWORD), ["Lab.example"]) as url:
        yield url


@pytest.fixture
def client(shared):
    with httpx.Client(base_url=shared, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "lab.example"])
def test_off_loopback_it_needs_a_password_of_some_length(monkeypatch, host):
    assert access_for("localhost").is_open
    with pytest.raises(CitewellError, match="Set CITEWELL_PASSWORD"):
        access_for(host)
    monkeypatch.setenv("CITEWELL_PASSWORD", "short")
    with pytest.raises(CitewellError, match="too short"):
        access_for(host)
    monkeypatch.setenv("CITEWELL_PASSWORD", PASSWORD)
    assert not access_for(host).is_open


def test_the_password_guards_every_route(client):
    routes = ["/", "/config", "/api/v1/health", "/api/v1/docs", "/api/v1/papers", "/export/library.bib"]
    upload = {"files": {"files": ("mine.txt", b"Owls hunt.")}}

    def statuses(**headers):
        replies = [client.get(route, headers=headers) for route in routes]
        return {
            reply.status_code
            for reply in [*replies, client.post("/gradio_api/upload", headers=headers, **upload)]
        }

    assert statuses() == statuses(Cookie=f"citewell={'a' * 32}.{'0' * 64}") == {401}
    assert statuses(Authorization=f"Bearer {PASSWORD}".encode()) == {200}
    assert client.post("/", data={"password": "wrong"}).status_code == 401
    assert "httponly" in client.post("/", data={"password": PASSWORD}).headers["set-cookie"].lower()
    assert statuses() == statuses(Host="lab.example:7860", Origin="https://lab.example:7860") == {200}
    assert statuses(Host="other.example") == statuses(Origin="http://other.example") == {403}


def test_guessing_is_cut_short(client):
    for _ in range(MAX_FAILURES):
        client.get("/api/v1/health", headers={"Authorization": "Bearer guess"})
    assert client.post("/", data={"password": PASSWORD}).status_code == 429


@pytest.mark.browser
def test_one_person_cannot_read_another_s_chats(shared, visit, client):
    page = visit(shared)

    def sign_in():
        page.get_by_label("password").fill(PASSWORD)
        page.keyboard.press("Enter")

    sign_in()
    ask(page, "What is TideCast?")
    page.wait_for_url("**/#chat=*")
    address, chat = page.url, page.url.partition("=")[2]
    assert "TideCast" in page.request.get(f"{shared}/export/chats/{chat}.md").text()

    page.context.clear_cookies()
    page.goto(shared)
    sign_in()
    page.get_by_role("button", name="Saved").click()
    expect(page.get_by_text("None yet.")).to_be_visible()
    assert page.request.get(f"{shared}/export/chats/{chat}.md").status == 404
    page.goto(address)
    page.reload()
    expect(page.get_by_text("There is no such chat")).to_be_visible()
    expect(page.locator(".turn")).to_have_count(0)
