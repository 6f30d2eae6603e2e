"""How long computations report their progress. The library never prints; the caller decides what to show."""

from collections.abc import Callable

#: Called with the name of the current task, the units done, and the units in all (`None` if unknown).
Progress = Callable[[str, int, int | None], None]


def silent(task: str, done: int, total: int | None) -> None:
    """The `Progress` that shows nothing."""
