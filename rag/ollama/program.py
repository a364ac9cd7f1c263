"""Finding the ollama program, and installing it where there is none."""

import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from rag.writer import WriterError

HOW_TO_GET = "Install it from https://ollama.com/download"
MAC_APP = "/Applications/Ollama.app/Contents/Resources/ollama"
PACKAGE = "ollama=*=cpu*"  # The CUDA builds take gigabytes.


def find_program(folder: Path) -> Path | None:
    """The user's own Ollama, else the one that we installed in `folder`."""
    if found := shutil.which("ollama") or shutil.which(MAC_APP):
        return Path(found).absolute()
    ours = folder.absolute() / "program" / "bin" / "ollama"
    return ours if ours.exists() and _finished(folder).exists() else None


def find_installer() -> str:
    # Conda and mamba are often shell functions, whose program only these variables name.
    names = ("micromamba", "mamba", "conda", os.environ.get("MAMBA_EXE"), os.environ.get("CONDA_EXE"))
    for name in filter(None, names):
        if found := shutil.which(name):
            return found
    raise WriterError(f"Ollama is missing. {HOW_TO_GET}.")


def install_program(folder: Path) -> Path:
    """Install Ollama from conda-forge into `folder`."""
    installer = find_installer()
    folder.mkdir(parents=True, exist_ok=True)
    prefix, log = folder.absolute() / "program", folder / "install.log"
    with FileLock(folder / "install.lock"):
        if find_program(folder) is None:
            shutil.rmtree(prefix, ignore_errors=True)
            command = [
                installer,
                "create",
                "-y",
                "-p",
                str(prefix),
                "--override-channels",
                "-c",
                "conda-forge",
            ]
            with log.open("wb") as output:
                run = subprocess.run(
                    [*command, PACKAGE], stdin=subprocess.DEVNULL, stdout=output, stderr=output
                )
            if run.returncode == 0:
                _finished(folder).touch()
    if program := find_program(folder):
        return program
    raise WriterError(
        f"Ollama is missing, and conda-forge's build did not install (see {log}). {HOW_TO_GET}."
    )


def _finished(folder: Path) -> Path:
    return folder / "program" / "installed"
