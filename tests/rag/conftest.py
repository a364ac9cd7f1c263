"""A small library of made-up abstracts, with the real models."""

import json

import pytest

from index_store.library import Library
from rag.engine import Engine
from rag.models import Models

ABSTRACTS = {
    "naps": "Sleep is thought to consolidate memory. We gave 48 students a short nap after a word list. "
    "Naps improved recall by 71% over quiet rest. The effect was gone after a week.",
    "zebrafish": "Fin regrowth is poorly understood. We track regrowth in zebrafish with a new imaging rig. "
    "Zebrafish regrew their fins within 14 days of injury.",
    "metformin": "Diabetes raises the risk of stroke. We ran a randomised trial of metformin in 412 patients. "
    "The trial found that metformin lowered blood glucose by 18% against placebo.",
    "statin": "Cholesterol builds up in arteries. We ran a randomised trial of a statin in 950 patients. "
    "The trial found that the statin reduced heart attacks by 24%.",
    "lockpick": "Door locks are tested by hand, which is slow. Existing testers drill through the cylinder and "
    "destroy the lock. We introduce LockPick, a robot that opens locks by listening to their pins. LockPick has a "
    "success rate of 91% against Yarrow locks and 94% for Quill locks. It learns from 80,000 recordings.",
    "tidecast": "Harbours need forecasts of water level. We propose TideCast, a model that forecasts tides from "
    "satellite images. We compare it with three baselines. Contrary to common belief, smaller models forecast "
    "tides better than larger ones.",
}


@pytest.fixture(scope="session")
def models():
    return Models()


@pytest.fixture(scope="session")
def small_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    file = folder / "papers.jsonl"
    file.write_text(
        "".join(json.dumps({"id": key, "abstract": text}) + "\n" for key, text in ABSTRACTS.items())
    )
    with Library(folder / "library") as library:
        library.add([file])
        yield library


@pytest.fixture
def paper(small_library):
    """`paper("naps")` is that paper of the small library."""
    return lambda key: small_library.get([small_library.keys()[key]])[0]


@pytest.fixture
def engine(small_library, writer, models):
    return Engine(small_library, writer, models)
