"""The one error that is shown to users as it is."""


class CitewellError(Exception):
    """A fault that the user can fix. Its message is one line: the cause, then the remedy."""
