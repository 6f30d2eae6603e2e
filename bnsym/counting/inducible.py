"""With V-structures: which of the functions in sgn(P_G) a BAN induces, decided one orbit at a time."""

import itertools
import time
from collections.abc import Iterator
from pathlib import Path

from bnsym.counting.chambers import signs
from bnsym.counting.checkpoint import INTERVAL
from bnsym.counting.engine import Settings
from bnsym.counting.orbits import orbits, span_masks
from bnsym.counting.pools import open_pool
from bnsym.counting.symmetry import network_symmetries
from bnsym.model.structure import Structure
from bnsym.represent.answers import Representable
from bnsym.represent.decide import representability
from bnsym.support.documents import check_format, check_keys, read_document, write_document
from bnsym.support.errors import InputError, InternalError
from bnsym.support.files import FilePath
from bnsym.support.limits import Budget

FORMAT, VERSION = "bnsym-orbit-checkpoint", 1
_UNIT_ORBITS = 16
_TASK = "deciding functions"


def is_inducible(structure: Structure, mask: int, budget: Budget | None = None) -> bool:
    """Whether a BAN on the structure induces the function that is +1 at the bits of `mask`."""
    answer = representability(structure, signs(mask, structure.grid_size), budget=budget)
    return isinstance(answer, Representable)


def _decide(structure: Structure, masks: list[int]) -> dict[int, bool]:
    return {mask: is_inducible(structure, mask) for mask in masks}


class _Verdicts:
    """Whether each orbit so far is inducible, by its least mask; kept in the file at `path`, if any."""

    def __init__(self, structure: Structure, path: FilePath | None) -> None:
        self.known: dict[int, bool] = {}
        self._path = path
        edges = [list(map(structure.position, edge)) for edge in structure.edges]
        self._header = {"format": FORMAT, "version": VERSION, "sizes": list(structure.sizes), "edges": edges}
        if path is not None and Path(path).exists() and Path(path).stat().st_size:
            self._load(path)
        self.save()

    def _load(self, path: FilePath) -> None:
        document = read_document(path)
        try:
            check_format(document, {FORMAT: VERSION})
            check_keys(document, [*self._header, "induced", "not_induced"], [], "the checkpoint")
            if any(document[key] != self._header[key] for key in ("sizes", "edges")):
                raise InputError("it belongs to another count, as its structure differs")
            for key, verdict in (("induced", True), ("not_induced", False)):
                masks = document[key]
                if not isinstance(masks, list) or any(type(m) is not int or m in self.known for m in masks):
                    raise InputError(f"{key!r} must be a list of whole numbers that the other list lacks")
                self.known |= dict.fromkeys(masks, verdict)
        except InputError as error:
            raise InputError(f"cannot resume from {path}: {error}") from error

    def save(self) -> None:
        start = time.monotonic()
        if self._path is not None:
            induced = [mask for mask, verdict in self.known.items() if verdict]
            others = [mask for mask, verdict in self.known.items() if not verdict]
            write_document(self._path, {**self._header, "induced": induced, "not_induced": others})
        self._due = time.monotonic() + max(INTERVAL, 20 * (time.monotonic() - start))

    def add(self, verdicts: dict[int, bool]) -> None:
        self.known |= verdicts
        if time.monotonic() >= self._due:
            self.save()


def count_inducible(structure: Structure, span_count: int, settings: Settings) -> tuple[int, int]:
    """How many of the `span_count` functions in sgn(P_G) are inducible, and how many orbits they all form."""
    verdicts = _Verdicts(structure, settings.checkpoint)
    masks = span_masks(structure, settings.budget)
    generators = network_symmetries(structure) if settings.symmetry else ()
    sizes: dict[int, int] = {}
    listed = 0

    def report() -> None:
        settings.budget.check(_TASK)
        settings.progress(_TASK, listed, span_count)

    def undecided() -> Iterator[int]:
        nonlocal listed
        for orbit in orbits(masks, generators, structure.grid_size):
            sizes[orbit[0]] = len(orbit)
            listed += len(orbit)
            report()
            if orbit[0] not in verdicts.known:
                yield orbit[0]

    waiting = undecided()
    units = ((structure, batch) for batch in iter(lambda: list(itertools.islice(waiting, _UNIT_ORBITS)), []))
    try:
        with open_pool(settings.jobs, settings.scheduler) as pool:
            for decided in pool.results(_decide, units, report):
                verdicts.add(decided)
    finally:
        verdicts.save()
    if listed != span_count:
        raise InternalError(f"the orbits hold {listed:,} functions, but {span_count:,} were counted")
    return sum(size for mask, size in sizes.items() if verdicts.known[mask]), len(sizes)
