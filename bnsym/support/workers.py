"""How many workers to use."""

import os

from bnsym.support.errors import InputError


def worker_count(jobs: int | None) -> int:
    """`jobs` itself, or for `None` the number of cores that this process may use."""
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(jobs, int) or jobs < 1:
        raise InputError(f"jobs must be a whole number from 1 up, not {jobs!r}")
    return jobs
