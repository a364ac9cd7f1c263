"""The API over a real engine and a mock Ollama."""

import gc
import json
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from tests.conference import PAPERS, TIDECAST
from tests.ollama_mock import HANG, says
from ui import workspace as workspace_module
from ui.api import schema

QUESTION = {"question": "What is TideCast?"}


@pytest.fixture
def api(site):
    with httpx.Client(base_url=f"{site}/api/v1", trust_env=False, timeout=60) as client:
        yield client


def events(response):
    lines = (line for line in response.iter_lines() if line.startswith(("event: ", "data: ")))
    for name in lines:
        yield name.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))


def until(condition):
    for _ in range(1500):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("It never came about")


@pytest.mark.parametrize(
    ("route", "body", "model"),
    [
        ("ask", QUESTION, schema.Answer),
        ("ask", {"question": "Compare TideCast and SurgeNet"}, schema.Answer),
        ("ask", {"question": "only ICLR", "history": ["Which papers study owls?"]}, schema.Answer),
        ("search", {"query": "floods", "k": 2}, schema.Papers),
        ("check", {"claim": "TideCast cuts error by 18%."}, schema.Check),
        ("papers", None, schema.Papers),
        ("health", None, schema.Health),
    ],
)
def test_each_reply_is_as_the_openapi_page_says(api, route, body, model):
    reply = api.request("POST" if body else "GET", route, json=body)
    assert model.model_validate(reply.json()).model_fields_set == set(model.model_fields)
    (operation,) = api.get("openapi.json").json()["paths"][f"/{route}"].values()
    assert operation["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith(
        model.__name__
    )


def test_the_json_is_the_engine_s(api, conference):
    assert api.post("ask", json=QUESTION).json() | {"seconds": 0} == conference.ask(**QUESTION).to_json() | {
        "seconds": 0
    }
    (second,) = api.get("papers", params={"offset": 1, "limit": 1}).json()["papers"]
    assert second == api.get(f"papers/{second['id']}").json() == conference.library.papers()[1].to_json()
    found = api.post("search", json={"query": "floods", "filter": {"years": [2024, None]}}).json()["papers"]
    assert found[0]["title"] == TIDECAST["title"]
    assert api.get("health").json()["papers"] == len(PAPERS)


@pytest.mark.parametrize(
    ("route", "content", "status"),
    [
        ("ask", '{"question": " "}', 400),
        ("ask/stream", '{"question": "a", "history": ["?"]}', 400),
        ("ask", json.dumps({"question": "why " * 300}), 400),
        ("ask", '{"question": "a", "qoutes\\ud800": true}', 400),
        ("ask", "{", 400),
        ("ask", "[" * 50_000, 400),
        ("search", '{"query": "a", "k": 0}', 400),
        ("check", '{"claim": "a b", "paper": "nobody"}', 400),
        ("nowhere", "{}", 404),
        ("ask", " " * 1_000_001, 413),
        ("ask", [b" " * 600_000] * 2, 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_one_line(api, route, content, status):
    reply = api.post(route, content=content, headers={"Content-Type": "application/json"})
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_those_who_wait_see_their_evidence_and_place_and_leaving_frees_the_writer(api, ollama, monkeypatch):
    reply, ollama.reply = ollama.reply, [HANG]
    with ExitStack() as stack:
        streams = []
        for place in range(3):
            response = stack.enter_context(api.stream("POST", "ask/stream", json=QUESTION))
            streams.append((response, stream := events(response)))
            assert next(stream)[1]["papers"][0]["title"] == TIDECAST["title"]
            assert next(stream) == ("queue", {"place": place}) if place else ollama.waiting.wait(30)
        (first, _), (second, _), (_, third) = streams

        monkeypatch.setattr(workspace_module, "MAX_QUESTIONS", 3)
        for route, body in [("ask", QUESTION), ("ask/stream", QUESTION), ("search", {"query": "owls"})]:
            assert api.post(route, json=body).status_code == 429

        second.close()
        assert next(third) == ("queue", {"place": 1})
        ollama.reply = reply
        first.close()
        assert ollama.hung_up.wait(30)
        name, answer = list(third)[-1]
    assert (name, answer["claims"][0]["origin"]) == ("answer", "model")
    assert len(ollama.bodies("/api/chat")) == 2


def test_a_caller_who_gives_up_on_a_whole_answer_frees_the_writer(api, ollama):
    ollama.reply = [HANG]
    with pytest.raises(httpx.ReadTimeout):
        api.post("ask", json=QUESTION, timeout=2)
    until(lambda: not api.get("health").json()["questions"])


def test_twenty_users_at_once_each_get_their_own_answer(api, instance, jsonl, monkeypatch):
    names = [f"Probe{letter}X" for letter in "ABCDEFGHIJKLMNOPQRST"]
    instance.engine().library.add([jsonl(*(f"We present {name}, a gauge for rivers." for name in names))])
    monkeypatch.setattr(
        "tests.ollama_mock.Handler.chat",
        lambda _, body: says(f"{body['messages'][-1]['content'].split()[-1][:-1]} is a gauge for rivers."),
    )
    with ThreadPoolExecutor(20) as users:
        answers = users.map(lambda name: api.post("ask", json={"question": f"What is {name}?"}).json(), names)
    assert [answer["text"] for answer in answers] == [f"{name} is a gauge for rivers. [1]" for name in names]


def test_ollama_dying_in_mid_answer_gives_quotes_and_the_next_answer_is_written(api, ollama):
    reply, ollama.reply = ollama.reply, says("Harbour floods are", ending=None)
    broken = api.post("ask", json=QUESTION).json()
    assert {claim["origin"] for claim in broken["claims"]} == {"quote"}
    assert "cut off" in broken["notes"][0]
    ollama.reply = reply
    assert api.post("ask", json=QUESTION).json()["claims"][0]["origin"] == "model"


def test_answered_questions_leave_nothing_behind(api, instance, writer):
    instance.engine().writer = writer

    def held_after(numbers):
        for number in numbers:
            writer.will_say("Harbour floods are forecast by TideCast.")
            assert api.post(
                "ask", json={"question": f"How does TideCast forecast floods{' ' * number}?"}
            ).is_success
        writer.prompts.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(range(10))
    tracemalloc.start()
    try:
        before, after = held_after(range(10, 30)), held_after(range(30, 90))
    finally:
        tracemalloc.stop()
    assert after - before < 100_000  # An answer and its request take about 10 kB.


@pytest.mark.browser
def test_the_openapi_page_needs_no_other_origin(site, visit):
    page = visit(site, path="/api/v1/docs")
    page.get_by_text("Check a sentence against the abstracts").wait_for()
    assert page.locator(".opblock").count() == 7
