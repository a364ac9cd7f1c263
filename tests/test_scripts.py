"""./run, with a script in place of Python that records what pip is asked, and the pins that it installs."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
FAKE_PYTHON = """#!/bin/sh
case "$*" in
    "-m venv"*) mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
    "-m pip install"*)
        echo "$*" >> "$PIP_CALLS"
        echo "pip talks"
        ! echo "$*" | grep -q -E -e "$PIP_REFUSES" ;;
    "-P -m ui"*) pwd; printf '%s\\n' "$@"; cat ;;
esac
"""


@pytest.fixture
def run(tmp_path):
    """Calls ./run of a new checkout from another folder. Gives the process and pip's installs."""
    checkout, tools, calls = tmp_path / "a checkout", tmp_path / "bin", tmp_path / "calls"
    shutil.copytree(ROOT / ".ci", checkout / ".ci")
    for name in ("run", "requirements.txt"):
        shutil.copy(ROOT / name, checkout)
    tools.mkdir()

    def call(*argv, system="Linux", gpu=False, refuse="^$"):
        scripts = {
            "python3.11": FAKE_PYTHON,
            "uname": f"#!/bin/sh\necho {system}",
            "nvidia-smi": f"#!/bin/sh\necho {'GPU 0' if gpu else 'No devices'}",
        }
        for name, script in scripts.items():
            (tools / name).write_text(script)
            (tools / name).chmod(0o755)
        calls.write_text("")
        settings = {"PATH": f"{tools}:{os.environ['PATH']}", "PIP_CALLS": str(calls), "PIP_REFUSES": refuse}
        process = subprocess.run(
            ["a checkout/run", *argv],
            cwd=tmp_path,
            env=settings,
            input="input",
            capture_output=True,
            text=True,
        )
        return process, calls.read_text().splitlines()

    return call


def test_set_up_leaves_the_folder_arguments_and_streams_to_the_command(run, tmp_path):
    process, _ = run("ask", "two words")
    assert process.stdout.splitlines() == [str(tmp_path), "-P", "-m", "ui", "ask", "two words", "input"]


def test_pip_runs_again_only_when_the_pins_change(run, tmp_path):
    run()
    process, installs = run()
    assert (process.stderr, installs) == ("", [])
    with (tmp_path / "a checkout" / "requirements.txt").open("a") as pins:
        pins.write("another==1\n")
    assert run()[1] != []


def test_without_a_gpu_the_cpu_build_comes_first_and_from_pips_own_sources(run):
    _, (torch, rest) = run()
    assert torch.endswith("+cpu")
    assert "--index-url" not in torch
    assert rest.endswith("requirements.txt")


def test_where_pip_has_no_cpu_build_it_comes_from_pytorchs_index(run):
    process, (_, torch, _) = run(refuse="--no-deps torch")
    assert "/whl/cpu" in torch
    assert process.returncode == 0


def test_with_no_cpu_build_at_all_cuda_is_not_installed_instead(run):
    process, installs = run(refuse="cpu")
    assert all(install.endswith("+cpu") for install in installs)
    assert (process.returncode, process.stdout) == (1, "")
    assert process.stderr.splitlines()[-1].startswith("citewell: PyTorch's CPU build")


@pytest.mark.parametrize("machine", [{"gpu": True}, {"system": "Darwin"}])
def test_a_gpu_or_a_mac_gets_the_ordinary_build(run, machine):
    _, [install] = run(**machine)
    assert install.endswith("requirements.txt")


def test_a_failed_install_is_tried_again(run):
    assert run(refuse="requirements")[0].returncode == 1
    assert run()[1][-1].endswith("requirements.txt")


def test_every_dependency_is_pinned_to_a_version_that_the_package_allows():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = dict(line.split(";")[0].split("==") for line in lines if not line.startswith("#"))
    assert "openai" not in pins
    for dependency in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        requirement = Requirement(dependency)
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
