"""A look for an obstruction of just four points, since a person can check that at a glance."""

from collections.abc import Iterator

import numpy as np

from bnsym.represent.evidence import Weights
from bnsym.represent.system import System

#: Points of each class in a quick look and in a wide one.
_FEW, _MANY = 40, 200
#: Points of the known obstruction around which to take a quick look.
_CENTRES = 8


def _four_that_cancel(system: System, keys: np.ndarray, order: np.ndarray, count: int) -> Weights | None:
    """An obstruction of four among the first `count` rows of each class in `order`.

    Each point gets the sum of the random even `keys` of the entries that it reads. Two pairs of opposite
    classes with equal sums then very likely read the same entries, and an exact check decides.
    """
    is_positive = system.labels[order] > 0
    groups = order[~is_positive][:count], order[is_positive][:count]
    hashes = [keys[system.reads[:, rows]].sum(axis=0) for rows in groups]
    sums = [np.add.outer(own, own) for own in hashes]
    tagged = np.sort(np.concatenate([sums[0].ravel(), sums[1].ravel() | 1]))  # the last bit is the class
    shared = tagged[:-1][tagged[:-1] ^ tagged[1:] == 1]
    if not len(shared):
        return None
    first = sums[0][np.isin(sums[0], shared)][0]
    pairs = [rows[np.argwhere(table == first)[0]] for rows, table in zip(groups, sums, strict=True)]
    return system.refutation(np.concatenate(pairs).tolist(), [1] * 4, ())


def _looks(system: System, rows: list[int], rng: np.random.Generator) -> Iterator[tuple[np.ndarray, int]]:
    """Orders of the points, with how many to take: around each of `rows`, and then `rows` with any others."""
    indices = system.data.indices

    def around(row: int) -> np.ndarray:
        return np.argsort((indices != indices[row]).sum(axis=1, dtype=np.uint16), kind="stable")

    if len(indices) > _MANY:
        for row in rows[:_CENTRES]:
            yield around(row), _FEW
        others = rng.permutation(len(indices))
        yield np.concatenate([rows[:_FEW], others[~np.isin(others, rows[:_FEW])]]), _MANY
    yield around(rows[0]), _MANY


def shortened(system: System, found: Weights) -> Weights:
    """Four points that cancel if some are met, and otherwise those `found`. Only a conflict has fewer."""
    if len(found.rows) <= 4:
        return found
    rng = np.random.default_rng(0)
    keys = 2 * rng.integers(2**63, size=system.size + 1, dtype=np.uint64)
    heaviest_first = [row for _, row in sorted(zip(found.weights, found.rows, strict=True), reverse=True)]
    fours = (_four_that_cancel(system, keys, *look) for look in _looks(system, heaviest_first, rng))
    return next(filter(None, fours), found)
