"""The table of orbits: one mask and one total weight for each, in the order in which they were met."""

import numpy as np

from bnsym.counting.kernel.arithmetic import mix, slot_of
from bnsym.counting.kernel.compiler import entry


@entry
def merge_rows(rows: np.ndarray, primes: np.ndarray, table: np.ndarray, size: int, slots: np.ndarray) -> int:
    """Add `rows` to the first `size` rows of `table`, summing the weights of equal masks; return its size.

    A row is a mask and then a residue for each prime. `slots` is a hash index of `table`, which holds row
    numbers from 1; its length is a power of two.
    """
    words, bits = rows.shape[1] - len(primes), 0
    while 1 << bits < len(slots):
        bits += 1
    for row in range(len(rows)):
        key = 0
        for word in range(words):
            key = mix(key + rows[row, word])
        slot = np.int64(slot_of(key, bits))
        while slots[slot]:
            difference = 0
            for word in range(words):
                difference |= table[slots[slot] - 1, word] ^ rows[row, word]
            if difference == 0:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot]:
            for p in range(len(primes)):
                total = table[slots[slot] - 1, words + p] + rows[row, words + p]
                table[slots[slot] - 1, words + p] = total - primes[p] if total >= primes[p] else total
        else:
            for column in range(rows.shape[1]):
                table[size, column] = rows[row, column]
            size += 1
            slots[slot] = size
    return size


class OrbitTable:
    """A growing table of masks of `words` words, each with its weight modulo each of `primes`."""

    def __init__(self, words: int, primes: np.ndarray) -> None:
        self._primes = primes
        self._table = np.empty((0, words + len(primes)), np.int64)
        self._slots = np.zeros(2, np.uint32)
        self._size = 0

    @property
    def rows(self) -> np.ndarray:
        """The distinct masks so far, each followed by its weight."""
        return self._table[: self._size]

    def _capacity_for(self, more: int) -> int:
        needed = self._size + more
        return len(self._table) if needed <= len(self._table) else 1 << needed.bit_length()

    def bytes_to_add(self, more: int) -> int:
        """The further memory that adding `more` rows may touch."""
        capacity, row_bytes = self._capacity_for(more), 8 * self._table.shape[1]
        growth = 0 if capacity == len(self._table) else 8 * capacity + self._size * row_bytes
        return growth + more * row_bytes

    def add(self, rows: np.ndarray) -> None:
        """Include `rows`, adding each weight to that of an equal mask if there is one."""
        capacity = self._capacity_for(len(rows))
        if capacity > len(self._table):
            table = np.empty((capacity, self._table.shape[1]), np.int64)
            slots = np.zeros(2 * capacity, np.uint32)
            merge_rows(self.rows, self._primes, table, 0, slots)
            self._table, self._slots = table, slots
        self._size = merge_rows(rows, self._primes, self._table, self._size, self._slots)
