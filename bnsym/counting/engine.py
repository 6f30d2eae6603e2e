"""Counts the chambers of one layout: chooses the method, and refuses what is out of reach."""

import math
from dataclasses import dataclass, field
from typing import Any

from bnsym.counting.chain import MAX_DEGREE
from bnsym.counting.chambers import whitney_numbers
from bnsym.counting.geometry import build_geometry, cell_group
from bnsym.counting.layout import Layout
from bnsym.exact.orthants import orthant_bound
from bnsym.support.files import FilePath
from bnsym.support.limits import Budget, check_limit
from bnsym.support.progress import Progress, silent

#: Points and dimension of a layout that is walked. The first also keeps the kernel's hash tables half empty.
MAX_WALK_POINTS, MAX_WALK_DIMENSION = 1024, 64
#: The estimate of the work: subsets of D − 2 points, over the order of the group.
MAX_WALK_WORK = 5 * 10**11

DELETION, WALK = "deletion and restriction", "walk over orbits of flats"


@dataclass(frozen=True)
class Settings:
    """How a count is run. None of this changes its result; `count_functions` describes the fields."""

    jobs: int | None = None
    budget: Budget = field(default_factory=Budget)
    progress: Progress = silent
    checkpoint: FilePath | None = None
    scheduler: Any = None
    symmetry: bool = True
    #: The C(M, D) up to which deletion and restriction is used. A loaded kernel is quicker above it.
    plain_reach: int = 2**22


def _checked_dimension(layout: Layout) -> int:
    check_limit(layout.grid_size, MAX_WALK_POINTS, "the number of points")
    dimension = layout.space.dimension
    check_limit(dimension, MAX_WALK_DIMENSION, "the dimension")
    return dimension


def walk_flats(layout: Layout, settings: Settings) -> tuple[int, ...]:
    """The Whitney numbers of a layout of dimension 3 or more, by the compiled walk."""
    dimension = _checked_dimension(layout)
    check_limit(sum(layout.cell_counts()), MAX_DEGREE, "the number of table entries")
    group = cell_group(layout, symmetry=settings.symmetry)
    subsets = math.comb(layout.grid_size, min(dimension - 2, layout.grid_size // 2))
    check_limit(subsets // group.order, MAX_WALK_WORK, "the estimate of the work")

    from bnsym.counting.checkpoint import Checkpoint
    from bnsym.counting.pools import open_pool

    geometry = build_geometry(layout, group)
    checkpoint = None if settings.checkpoint is None else Checkpoint(settings.checkpoint, layout, geometry)
    snapshot = checkpoint.load() if checkpoint else None
    with open_pool(settings.jobs, settings.scheduler) as pool:
        from bnsym.counting.walk import Walk

        walk = Walk(geometry, snapshot)
        if checkpoint and not snapshot:
            checkpoint.save(walk.snapshot())
        return walk.run(pool, settings.budget, settings.progress, checkpoint)


def whitney_of(layout: Layout, settings: Settings) -> tuple[tuple[int, ...], str]:
    """The Whitney numbers of a layout, with no closed form, and the name of the method that gave them."""
    dimension = _checked_dimension(layout)
    is_plain = settings.checkpoint is None and settings.scheduler is None
    if dimension < 3 or (is_plain and orthant_bound(layout.grid_size, dimension) <= settings.plain_reach):
        return whitney_numbers(layout.space.design_matrix(), budget=settings.budget), DELETION
    return walk_flats(layout, settings), WALK
