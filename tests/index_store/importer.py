"""A second process for the tests: `python -m tests.index_store.importer LIBRARY FILE [MISHAP]`.

It adds the file, and prints the report and the number of texts that it embedded.
"""

import json
import os
import resource
import signal
import sys
import time
from pathlib import Path

from index_store import merge
from index_store.errors import CitewellError
from index_store.library import Library
from tests.doubles import ToyEmbedder

# A damaged Chroma index can grow a file until the disk is full.
FILE_SIZE_CAP = 200_000_000


def die_when_written(folder, pattern):
    """Watch from a process of its own, since Chroma holds this one's interpreter lock."""
    victim = os.getpid()

    def stamps():
        return [(file, file.stat().st_mtime_ns) for file in folder.glob(pattern)]

    before = stamps()
    if os.fork() == 0:
        while os.getppid() == victim:
            if stamps() != before:
                os.kill(victim, signal.SIGKILL)
                break
        os._exit(0)


def main(folder, file, mishap=""):
    kind, _, when = mishap.partition(":")
    cap = int(when) if kind == "full" else FILE_SIZE_CAP
    resource.setrlimit(resource.RLIMIT_FSIZE, (cap, cap))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    merge._RECORDS_A_COMMIT = 100
    if kind == "flush":
        die_when_written(Path(folder), when)

    def progress(what, done, total):
        if kind in ("SIGKILL", "SIGINT") and what.startswith(when) and done:
            os.kill(os.getpid(), signal.Signals[kind])

    embedder = ToyEmbedder()
    try:
        with Library(Path(folder), embedder) as library:
            report = library.add([Path(file)], progress)
    except CitewellError as error:
        sys.exit(str(error))
    if kind == "flush":
        time.sleep(10)  # The watcher may be late on a busy machine.
    print(json.dumps({**report.to_json(), "embedded": len(embedder.embedded)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
