"""Hashing, exact keys for ratios, and the bounds that keep every product inside its machine word."""

import numpy as np

from bnsym.counting.kernel.compiler import inlined

#: The values of a polynomial at the points stay below this in size; `flats.kernel_of_flat` checks it.
VALUE_LIMIT = 2**10
#: So a 2 × 2 determinant of values is below 2^21 in size.
_DETERMINANT_BITS = 21
_TABULATED = 2**12
#: An odd multiplier with well-spread bits: 2^64 over the golden ratio, as a signed word.
SPREAD = 0x9E3779B97F4A7C15 - 2**64


@inlined
def mix(word: int) -> int:
    """A hash of a word. Products wrap round modulo 2^64, here and in `reciprocal`, on purpose."""
    word = (word ^ (word >> 31)) * SPREAD
    return word ^ (word >> 29)


@inlined
def slot_of(key: int, bits: int) -> np.uint64:
    """Where the search for `key` starts in a hash table of 2^`bits` slots."""
    return np.uint64(key * SPREAD) >> np.uint64(64 - bits)


def _reciprocals() -> np.ndarray:
    numbers = np.arange(-_TABULATED, _TABULATED, dtype=np.int64)
    twos = np.maximum(numbers & -numbers, 1)
    odd = inverse = numbers // twos
    for _ in range(5):
        inverse = inverse * (2 - odd * inverse)
    return inverse * (2**_DETERMINANT_BITS // twos)


_RECIPROCALS = _reciprocals()


@inlined
def reciprocal(number: int) -> int:
    """2^21 / `number` as a residue modulo 2^64, which is even for 0 < |number| < 2^21; and 0 for 0.

    So ``b * reciprocal(a)`` depends only on the ratio b / a. If all are below 2^21 in size, it also
    determines that ratio: equal keys make 2^43 divide ba′ − b′a, which is smaller.
    """
    if np.uint64(number + _TABULATED) < np.uint64(2 * _TABULATED):
        return _RECIPROCALS[np.uint64(number + _TABULATED)]
    odd, scale = np.int64(number), 1 << _DETERMINANT_BITS
    while odd & 1 == 0:
        odd, scale = odd >> 1, scale >> 1
    inverse = odd
    for _ in range(5):  # Newton's iteration doubles the correct bits, from 3
        inverse *= 2 - odd * inverse
    return inverse * scale  # type: ignore[return-value]
