"""The Whitney numbers of a layout, by walking the orbits of flats rank by rank.

The functions that P_G sign-represents are the chambers of the hyperplanes whose normals are the rows of
the design matrix, so by Zaslavsky's theorem they number Σ |μ(X)| over the flats X. The walk keeps one flat
of each orbit with the sum of |μ| over the orbit, and passes that weight up to the covers by Weisner's
identity. Only ranks up to D − 3 are stored: the last three are counted in a projective plane.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import starmap

import numpy as np
import psutil

from bnsym.counting.checkpoint import Checkpoint, Snapshot
from bnsym.counting.geometry import Geometry
from bnsym.counting.kernel.table import OrbitTable
from bnsym.counting.kernel.units import expand
from bnsym.counting.pools import Pool
from bnsym.counting.residues import whole_number
from bnsym.support.errors import GaveUpError, InternalError
from bnsym.support.limits import Budget
from bnsym.support.progress import Progress

#: A unit holds from the first to the second number of flats, and costs at most the third in flats × points².
_LEAST_FLATS, _MOST_FLATS, _UNIT_COST = 64, 2**13, 2**28
#: A rank that costs no more is done sooner than a thread would wake.
_QUICK_COST = 2**18
#: Bytes of stored flats from which the machine's free memory is watched, and how much is left to others.
_WATCHED, _HEADROOM = 2**26, 2**28


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until the block ends, so that it never finds the state half changed."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    arrived = []
    signal.signal(signal.SIGINT, lambda *arguments: arrived.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if arrived:
        handler(*arrived[0])


class Walk:
    """A walk under way, on a geometry of rank 3 or more. It starts at the empty flat, or from a snapshot."""

    def __init__(self, geometry: Geometry, snapshot: Snapshot | None = None) -> None:
        self._geometry = geometry
        self._rank, self._points = geometry.design.shape
        self._found = OrbitTable(geometry.words, geometry.primes)
        if snapshot is None:
            start = np.array([[0] * geometry.words + [1] * len(geometry.primes)], np.int64)
            snapshot = Snapshot((1,), start, self._found.rows, np.zeros_like(geometry.inverses))
        self._whitney, self._pending, found, self._totals = snapshot
        if len(found):
            self._found.add(found)

    def snapshot(self) -> Snapshot:
        """The present state."""
        return Snapshot(self._whitney, self._pending, self._found.rows, self._totals)

    def run(
        self, pool: Pool, budget: Budget, progress: Progress, checkpoint: Checkpoint | None = None
    ) -> tuple[int, ...]:
        """Walk to the end, and return the Whitney numbers."""
        try:
            while len(self._whitney) <= self._rank:
                self._walk_rank(pool, budget, progress, checkpoint)
                with _uninterrupted():
                    self._close_rank()
        except BaseException as error:
            if checkpoint and not isinstance(error, InternalError):
                checkpoint.save(self.snapshot())
            raise
        if checkpoint:
            checkpoint.save(self.snapshot())
        return self._whitney

    def _walk_rank(
        self, pool: Pool, budget: Budget, progress: Progress, checkpoint: Checkpoint | None
    ) -> None:
        rank, flats = len(self._whitney) - 1, self._pending
        task = (
            f"counting flats of rank {rank} (of {self._rank - 3})" if rank else "loading the counting kernel"
        )

        def report() -> None:
            budget.check(task)
            progress(task, len(flats) - len(self._pending), len(flats))

        even = max(_LEAST_FLATS, len(flats) // (8 * pool.width()))
        step = min(even, _MOST_FLATS, _UNIT_COST // self._points**2)
        units = ((self._geometry, flats[i : i + step], self._rank - rank) for i in range(0, len(flats), step))
        is_quick = pool.is_local and rank > 0 and len(flats) * self._points**2 <= _QUICK_COST
        for covers, totals in starmap(expand, units) if is_quick else pool.results(expand, units, report):
            self._check_memory(task, budget, len(covers))
            after = self._pending[step:], (self._totals + totals) % self._geometry.primes
            with _uninterrupted():
                self._found.add(covers)
                self._pending, self._totals = after
            if checkpoint and checkpoint.is_due():
                checkpoint.save(self.snapshot())

    def _check_memory(self, task: str, budget: Budget, more: int) -> None:
        reserve = self._found.bytes_to_add(more)
        budget.check(task, reserve=reserve)
        if self._found.rows.nbytes > _WATCHED and psutil.virtual_memory().available < reserve + _HEADROOM:
            raise GaveUpError(f"gave up {task}: the machine has too little free memory for the next rank")

    def _whole(self, residues: np.ndarray) -> int:
        return whole_number(residues.tolist(), self._geometry.primes.tolist())

    def _close_rank(self) -> None:
        geometry = self._geometry
        if len(self._whitney) < self._rank - 2:
            self._whitney += (self._whole(self._found.rows[:, geometry.words :].sum(axis=0)),)
            self._pending, self._found = self._found.rows, OrbitTable(geometry.words, geometry.primes)
            return
        by_size = [self._whole(residues) for residues in self._totals * geometry.inverses]
        top, rest = divmod(sum((self._points - size) * w for size, w in enumerate(by_size)), self._points)
        if rest:
            raise InternalError("the weight of the whole grid is not a whole number")
        self._whitney += (self._whole(self._totals[0]), sum(by_size), top)
