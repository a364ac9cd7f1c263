"""Every way of failing, as one line and an exit status."""

import errno

from index_store.errors import CitewellError


class UsageError(CitewellError):
    """The command line itself is wrong."""


class Incomplete(CitewellError):
    """Part of the work failed, and the result that was printed already says which."""


def explain(error: BaseException) -> tuple[str, int]:
    match error:
        case UsageError():
            return str(error), 2
        case CitewellError():
            return str(error), 1
        case KeyboardInterrupt():
            return "Interrupted. Nothing is lost; run the same command to finish.", 130
        case BrokenPipeError():
            return "The output was closed before its end. Write it to a file to get all of it.", 141
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return "The disk is full. Free some space, then run the same command.", 1
        case OSError(filename=name) if name:
            return f"{name}: {error.strerror}. Check the path and its permissions.", 1
    return f"Unexpected {type(error).__name__}: {error}. Set PYTHONDEVMODE=1 for the traceback.", 1
