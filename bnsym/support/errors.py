"""The errors that bnsym raises, and the exit status that each gives on the command line."""


class BnsymError(Exception):
    """Base of every error that bnsym raises on purpose. Its text is one sentence that names the cause."""

    exit_status = 2


class InputError(BnsymError, ValueError):
    """The input is malformed, or breaks a hypothesis of the result that was asked for."""


class LimitError(BnsymError):
    """The request is past a stated limit, and was refused before the work began."""


class GaveUpError(BnsymError):
    """A budget ended before the answer was known. This never means "no"."""

    exit_status = 3


class MissingExtraError(BnsymError, ImportError):
    """An optional dependency is not installed."""


class InternalError(BnsymError):
    """A result failed bnsym's own exact check, so it was withheld. This is a fault in bnsym."""

    exit_status = 1


class BnsymWarning(UserWarning):
    """A note on how the input was read, such as a column that had to be normalised."""
